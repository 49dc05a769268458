//! Which functions we model with all their overloads.

use ascend_device::isa::Op;
use cxx_base::dialect::ArgumentKind;

/// Whether the headers have every overload of this function, or every constructor of this struct, that Huawei's have
/// for arguments like these. A call that fits none is then the user's mistake, and not something that is missing here.
pub fn has_every_form(name: &str, arguments: &[ArgumentKind]) -> bool {
    // Huawei's have further forms of these, or other functions of the same name.
    const PARTIAL: [Op; 11] = [
        Op::Abs,
        Op::Max,
        Op::Min,
        Op::Cast,
        Op::Select,
        Op::Transpose,
        Op::Broadcast,
        Op::Fill,
        Op::AscendQuant,
        Op::AscendDequant,
        Op::AscendAntiQuant,
    ];
    const OTHERS: [&str; 13] = [
        "Sort",
        "UnaryRepeatParams",
        "BinaryRepeatParams",
        "CopyRepeatParams",
        "BrcbRepeatParams",
        "GatherMaskParams",
        "DataCopyParams",
        "DataCopyExtParams",
        "DataCopyPadParams",
        "DataCopyPadExtParams",
        "FreeTensor",
        "InitGlobalMemory",
        "InitOutput",
    ];
    let is_into_local = arguments.first() == Some(&ArgumentKind::Class("LocalTensor"));
    let is_tensor =
        |argument: &ArgumentKind| matches!(argument, ArgumentKind::Class("LocalTensor" | "GlobalTensor"));
    let may_be_struct = |argument: &ArgumentKind| *argument != ArgumentKind::Other && !is_tensor(argument);
    match name {
        "Max" | "Min" => is_into_local,
        "Fill" => is_into_local && arguments.len() == 3,
        // All the copies that are missing take a struct.
        "DataCopyPad"
            if matches!(
                arguments,
                [ArgumentKind::Class("LocalTensor"), ArgumentKind::Class("GlobalTensor"), _]
            ) =>
        {
            true
        }
        "DataCopy" | "DataCopyPad" => {
            let has_two_tensors = arguments.iter().take(2).all(is_tensor);
            !has_two_tensors || !arguments.iter().any(may_be_struct)
        }
        "GetAttrNum" | "AllocTensor" | "SetGlobalBuffer" | "PipeBarrier" => true,
        // Its other form takes tuples of addresses.
        "InitBuffer" => arguments.iter().skip(1).all(|argument| *argument == ArgumentKind::Other),
        // The first is the object.
        "operator=" => matches!(arguments, [tensor, ArgumentKind::Other] if is_tensor(tensor)),
        _ => OTHERS.contains(&name) || name.parse().is_ok_and(|op| !PARTIAL.contains(&op)),
    }
}
