//! Steps: the common cases of instructions, each in a form that takes one dispatch. A step that meets anything else,
//! such as a taint, an overflow or a trap, leaves its instruction to the general path.

use cxx_base::{Binary, IntrinsicId, Scalar};

use crate::pointer::checked_advance;
use crate::value::Taint;

/// How many of a frame's registers steps can name. Constants and the addresses of variables are put in those that the
/// instructions leave free.
pub(crate) const WINDOW: usize = 1 << u8::BITS;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unary {
    pub to: u8,
    pub a: u8,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dyadic {
    pub to: u8,
    pub a: u8,
    pub b: u8,
}

/// The address of an element whose index is from 0 to `most`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Element {
    pub operands: Dyadic,
    pub stride: u32,
    pub most: u32,
}

impl Element {
    #[inline(always)]
    pub fn address(&self, start: u64, index: u64) -> Option<u64> {
        (index <= self.most.into()).then_some(())?;
        checked_advance(start, index * u64::from(self.stride))
    }
}

/// Goes to `target` unless a test holds of `a` and `b`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unless {
    pub a: u8,
    pub b: u8,
    pub target: u32,
}

/// A register, and bytes of the frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Direct {
    pub value: u8,
    pub offset: u32,
}

/// A register, and the bytes that lie `offset` after where another points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Indirect {
    pub value: u8,
    pub pointer: u8,
    pub offset: u32,
}

/// See [`Action`](crate::ir::Action) for what they mean.
#[derive(Clone, Copy, Debug)]
#[repr(u8, align(16))]
pub(crate) enum Step {
    /// The instruction has no common case.
    General,
    Count(u32),
    Bill {
        steps: u32,
        charge: u32,
    },
    BillAfterJump {
        steps: u32,
        charge: u32,
    },
    Statement,
    Move(Unary),
    SecondResult(u8),
    /// Its arguments are in `count` of the registers that `Code::arguments` names.
    Intrinsic {
        intrinsic: IntrinsicId,
        to: u8,
        count: u8,
        first: u32,
    },
    Truncate(Scalar, Unary),
    /// A conversion to an integer type whose values are `span` or less after `least`.
    Narrow {
        operands: Unary,
        least: i32,
        span: u32,
    },
    /// From or to a float.
    Convert(Scalar, Scalar, Unary),
    AddI32(Dyadic),
    AddU32(Dyadic),
    AddI64(Dyadic),
    AddU64(Dyadic),
    SubtractI32(Dyadic),
    SubtractU32(Dyadic),
    SubtractI64(Dyadic),
    SubtractU64(Dyadic),
    MultiplyI32(Dyadic),
    MultiplyU32(Dyadic),
    Multiply64(Dyadic),
    AddF32(Dyadic),
    SubtractF32(Dyadic),
    MultiplyF32(Dyadic),
    DivideF32(Dyadic),
    /// Any other on integers.
    Integer(Binary, Scalar, Dyadic),
    Float(Binary, Scalar, Dyadic),
    Offset(Unary, u32),
    Index(Element),
    /// These three also perform the next instruction, which accesses the element with this register.
    IndexAndLoadI32(u8, Element),
    IndexAndLoadU32(u8, Element),
    IndexAndStore32(u8, Element),
    CheckIndex(Dyadic),
    LoadFrame64(Direct),
    LoadFrameI32(Direct),
    LoadFrameU32(Direct),
    LoadFrame(Scalar, Direct),
    StoreFrame64(Direct),
    StoreFrame32(Direct),
    StoreFrame(Scalar, Direct),
    Load64(Indirect),
    LoadI32(Indirect),
    LoadU32(Indirect),
    Load(Scalar, Indirect),
    Store64(Indirect),
    Store32(Indirect),
    Store(Scalar, Indirect),
    FillFrame {
        taint: Taint,
        offset: u32,
        len: u32,
    },
    Jump(u32),
    /// A jump back, while there is fuel.
    Loop(u32),
    /// The same, with the `BillAfterJump` at its `head`, and the `UnlessLess` after that if it does not jump.
    CountingLoop {
        counter: u8,
        bound: u8,
        head: u32,
        steps: u32,
        charge: u32,
    },
    UnlessEqual(Unless),
    UnlessNotEqual(Unless),
    UnlessLess(Unless),
    UnlessLessEqual(Unless),
    /// These two compare 64 bits without a sign.
    UnlessBelow(Unless),
    UnlessBelowEqual(Unless),
    UnlessLessF32(Unless),
    UnlessLessEqualF32(Unless),
    UnlessFloats(Binary, Scalar, Unless),
}
