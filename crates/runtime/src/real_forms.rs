//! Which functions we model with all their overloads.

use alloc::string::String;

use ascend_device::isa::Op;

/// Whether the headers have every overload of this function, or every constructor of this struct, that Huawei's have
/// for arguments like these. A call that fits none is then the user's mistake, and not something that is missing here.
pub fn has_every_form(name: &str, argument_types: &[String]) -> bool {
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
    const OTHERS: [&str; 12] = [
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
    let is_into_local = argument_types.first().is_some_and(|ty| ty.contains("LocalTensor"));
    let may_be_struct = |ty: &String| ["Params", "SliceInfo", "{"].iter().any(|mark| ty.contains(mark));
    match name {
        "Max" | "Min" => is_into_local,
        "Fill" => is_into_local && argument_types.len() == 3,
        // All the copies that are missing take a struct.
        "DataCopy" | "DataCopyPad" => !argument_types.iter().any(may_be_struct),
        "GetAttrNum" => true,
        _ => OTHERS.contains(&name) || name.parse().is_ok_and(|op| !PARTIAL.contains(&op)),
    }
}
