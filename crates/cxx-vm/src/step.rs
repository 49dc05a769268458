//! The instructions that a thread executes. The common types have their own, so that one dispatch does the work.
//!
//! Every operand is a register: constants and the addresses of variables are put in registers when a frame is entered.

use cxx_base::{Binary, IntrinsicId, Scalar};

use crate::builtin::Builtin;
use crate::code::FunctionId;
use crate::cost::Charge;
use crate::ir::{Label, Register};
use crate::value::Taint;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Unary {
    pub to: Register,
    pub a: Register,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Dyadic {
    pub to: Register,
    pub a: Register,
    pub b: Register,
}

/// Goes to `target` unless a test holds of `a` and `b`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unless {
    pub a: Register,
    pub b: Register,
    pub target: u32,
}

/// A register, and bytes of the frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Direct {
    pub value: Register,
    pub offset: u32,
}

/// A register, and the bytes that lie `offset` after where another points.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Indirect {
    pub value: Register,
    pub pointer: Register,
    pub offset: u32,
}

/// The registers of a call's arguments are `count` of `Code::argument_registers`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Passing {
    pub to: Register,
    pub first: u32,
    pub count: u8,
}

/// See [`Action`](crate::ir::Action) for what they mean.
#[derive(Clone, Copy, Debug)]
#[repr(u8)]
pub(crate) enum Step {
    Count(u32),
    Bill(u32, Charge),
    Statement(Option<u32>),
    Move(Unary),
    Unset(Register),
    Truncate(Scalar, Unary),
    /// Between integers.
    Narrow(Scalar, Scalar, Unary),
    Convert(Scalar, Scalar, Unary),
    Negate(Scalar, Unary),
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
    Index {
        operands: Dyadic,
        stride: u32,
        bound: u32,
    },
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
    Copy {
        to: Register,
        from: Register,
        len: u32,
    },
    Fill {
        taint: Taint,
        pointer: Register,
        len: u32,
    },
    FillFrame {
        taint: Taint,
        offset: u32,
        len: u32,
    },
    Jump(u32),
    /// A jump back, at which the fuel is checked.
    Loop(u32),
    /// The same in plain code, which may go on at this label of the optimised.
    PlainLoop(u32, Label),
    UnlessEqual(Unless),
    UnlessNotEqual(Unless),
    UnlessLess(Unless),
    UnlessLessEqual(Unless),
    /// These two compare 64 bits without a sign.
    UnlessBelow(Unless),
    UnlessBelowEqual(Unless),
    UnlessLessF32(Unless),
    UnlessLessEqualF32(Unless),
    Unless(Binary, Scalar, Unless),
    Call(FunctionId, Passing),
    CallPointer(Register, Passing),
    Builtin(Builtin, Passing),
    Intrinsic(IntrinsicId, Passing),
    Launch(FunctionId, Passing),
    Return(Register),
    Trap(u32),
}
