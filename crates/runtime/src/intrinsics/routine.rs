//! The rows behind the calls that take views of their operands, behind sorting and `TransDataTo5HD`, and behind the
//! checks that their headers make.

use alloc::{string::String, vec::Vec};

use ascend_device::isa::{
    Address, BlockList, BrokenRule, Element, GetSpecial, Merge, Mode, Op, RoundMode, Routine, Special,
    TransDataTo5Hd, View,
};
use ascend_device::record::Harm;
use ascend_device::{DType, Memory};
use cxx_base::Scalar;
use cxx_base::diagnostic::Result;
use cxx_vm::Sink;

use super::library::Setting;
use super::vector::{Operand, OperandKind, Rows};
use crate::binding::{Argument, Call, Declarations, RawPointer, Word, address_at, enumeration, record};
use crate::dtypes::scalar_of;
use crate::instance::Instance;

record! {
    /// A [`View`]. `bits` is 1 or 4 for elements that share a byte, and else 0.
    pub(super) struct ViewFields as __View {
        pointer: RawPointer,
        kind: OperandKind,
        dtype: DType,
        bits: u32,
        offset: u32,
        extent0: u32,
        stride0: u32,
        extent1: u32,
        stride1: u32,
        extent2: u32,
        stride2: u32,
        extent3: u32,
        stride3: u32,
    }
}

/// `sizeof(__View)`.
const VIEW_BYTES: u64 = 56;

/// An array of them, which C++ passes as its first element and its length.
pub(super) struct Views(Vec<ViewFields>);

impl Argument for Views {
    fn declare(parameters: &mut Vec<String>, declarations: &mut Declarations) {
        parameters.push(ViewFields::cxx_type(declarations));
        u8::declare(parameters, declarations);
    }

    fn decode(call: &mut Call) -> Result<Self> {
        let (first, count): (u64, u8) = Argument::decode(call)?;
        let views =
            (0..count.into()).map(|number: u64| ViewFields::from_bits(first + number * VIEW_BYTES, call));
        views.collect::<Result<_>>().map(Self)
    }
}

record! {
    /// How a routine rounds to integers, and whether it sorts upwards.
    pub(super) struct Manner as __Manner {
        rounding: RoundMode,
        is_ascending: bool,
    }
}

record! {
    /// A [`BlockList`], whose `starts` are an array of 16 `uint64_t`.
    pub(super) struct Blocks as __Blocks {
        starts: RawPointer,
        stride: u16,
        is_upper_half: bool,
    }
}

record! {
    pub(super) struct MergedList as __MergedList {
        start: Option<Address>,
        length: u16,
    }
}

record! {
    pub(super) struct MergeParams as __MergeParams {
        valid: u16,
        stops_early: bool,
        repeats: u8,
    }
}

record! {
    /// The values that a parameter may have. If it is not `binding`, Huawei's code survives others.
    pub(super) struct Allowed as __Allowed {
        least: u32,
        most: u32,
        multiple_of: u32 = 1,
        is_binding: bool = true,
    }
}

enumeration!(Special as enum class __Special {
    Sum => Special::Sum,
    Extreme => Special::Extreme,
    Merged => Special::Merged,
    Kept => Special::Kept,
});

impl Instance {
    fn views(&self, Views(views): Views) -> Result<Vec<View>> {
        let view = |it: ViewFields| {
            Ok(View {
                source: self.source(it.dtype, Operand::new(it.kind, it.pointer))?,
                element: match it.bits {
                    1 => Element::Bit,
                    4 => Element::Nibble,
                    _ => Element::Whole(it.dtype),
                },
                offset: it.offset,
                extents: [it.extent0, it.extent1, it.extent2, it.extent3],
                strides: [it.stride0, it.stride1, it.stride2, it.stride3],
            })
        };
        views.into_iter().map(view).collect()
    }

    pub(super) fn routine(
        &mut self,
        op: Op,
        (outputs, inputs): (Views, Views),
        rows: Rows,
        manner: Manner,
        setting: Setting,
    ) -> Result<()> {
        self.core.issue(Routine {
            op,
            outputs: self.views(outputs)?,
            inputs: self.views(inputs)?,
            extent: rows.extent(),
            mode: if manner.is_ascending { Mode::Ascending } else { Mode::Round(manner.rounding) },
            scratch: setting.scratch(),
            options: setting.options(),
        });
        Ok(())
    }

    /// An address that has been cut to 32 bits, or worked out as a number, is a byte of UB.
    fn block_list(&self, Blocks { starts: array, stride, is_upper_half }: Blocks) -> Result<BlockList> {
        let mut starts = [Address::local(Memory::Ub, 0); 16];
        for (start, pointer) in starts.iter_mut().zip((array.0..).step_by(8)) {
            let word = self.thread.memory.load(pointer, Scalar::U64).map_err(|trap| self.trap(&trap))?;
            self.steer(word.taint, Sink::Address);
            let is_number = word.bits >> 32 == 0;
            *start = if is_number {
                Address::local(Memory::Ub, word.bits)
            } else {
                address_at(word.bits, &self.thread)?
            };
        }
        Ok(BlockList { starts, stride, is_upper_half })
    }

    pub(super) fn transpose_blocks(
        &mut self,
        dtype: DType,
        dst: Blocks,
        src: Blocks,
        repeats: u8,
    ) -> Result<()> {
        self.core.issue(TransDataTo5Hd {
            dtype,
            dst: self.block_list(dst)?,
            src: self.block_list(src)?,
            repeats,
        });
        Ok(())
    }

    pub(super) fn merge(
        &mut self,
        op: Op,
        dtype: DType,
        dst: Address,
        lists: (MergedList, MergedList, MergedList, MergedList),
        MergeParams { valid, stops_early, repeats }: MergeParams,
    ) {
        let all: [MergedList; 4] = lists.into();
        let lists = all.each_ref().map(|list| list.start);
        let lengths = all.map(|list| list.length);
        self.core.issue(Merge { op, dtype, dst, lists, lengths, valid, stops_early, repeats });
    }

    /// Stores a register's bytes from `offset` on in `variable`, which follows them if they were never written.
    pub(super) fn get_special(
        &mut self,
        register: Special,
        offset: u8,
        dtype: DType,
        variable: RawPointer,
    ) -> Result<()> {
        let loaded = self.core.issue(GetSpecial { register, offset, bytes: dtype.size() as u8 });
        let mut value = self.value_of(loaded);
        value.bits = scalar_of(dtype).wrap(value.bits);
        self.thread.memory.store(variable.0, scalar_of(dtype), value).map_err(|trap| self.trap(&trap))
    }

    /// Reports a parameter that is not as `allowed`. Gives whether the call can go on.
    pub(super) fn require(&mut self, op: Op, name: String, value: i64, allowed: Allowed) -> bool {
        let Allowed { least, most, multiple_of, is_binding } = allowed;
        let allowed = u64::from(least)..u64::from(most) + 1;
        let multiple_of = u64::from(multiple_of.max(1));
        if u64::try_from(value)
            .is_ok_and(|value| allowed.contains(&value) && value.is_multiple_of(multiple_of))
        {
            return true;
        }
        let harm = if is_binding { Harm::Certain } else { Harm::Unproven };
        self.core.issue(BrokenRule::Parameter { op, name: name.into(), value, allowed, multiple_of, harm });
        !is_binding
    }

    pub(super) fn lacks_form(&mut self, op: Op, arguments: String, allowed: String) {
        self.core.issue(BrokenRule::Form { op, arguments: arguments.into(), allowed: allowed.into() });
    }
}
