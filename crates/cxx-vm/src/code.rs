//! The compact form, which the compiler gives: operations on a stack of values, with variables in a frame of bytes.
//! Each operation is one step, whatever becomes of it before it runs.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::IntrinsicId;
use cxx_base::Position;
use cxx_base::diagnostic::Diagnostic;

use crate::{Binary, Builtin, Scalar};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FunctionId(pub u32);

/// The bytes of a frame that one variable or temporary has. Slots that are never alive together may overlap.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub base: u32,
    pub size: u32,
}

/// `offset` bytes into one of [`Routine::slots`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    pub slot: u32,
    pub offset: u32,
}

/// A comment `a b → c` gives what an operation takes from the top of the stack and what it leaves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Constant(u64),
    /// The address of a global that can change, which is therefore no constant.
    Global(u64),
    Function(FunctionId),
    /// `→ address`
    Frame(Spot),
    /// `address → address`
    Offset(u32),
    /// `address index → address`. The index must be below `bound`, unless that is 0.
    Index {
        stride: u32,
        bound: u32,
    },
    /// `address → value`
    Load(Scalar),
    /// `Frame` and `Load` in one.
    LoadFrame(Scalar, Spot),
    /// `LoadFrame` of a pointer, `Offset` and `Load` in one.
    LoadMember {
        scalar: Scalar,
        pointer: Spot,
        offset: u32,
    },
    /// `value address → address`
    Store(Scalar),
    /// `Frame`, `Store` and `Pop` in one.
    StoreFrame(Scalar, Spot),
    /// `source destination → destination`
    Copy(u32),
    /// `address → address`
    Zero(u32),
    /// `address → address`. The bytes count as never given a value.
    Unset(u32),
    Binary(Binary, Scalar),
    /// `Constant` and `Binary` in one.
    BinaryWith(Binary, Scalar, u64),
    Negate(Scalar),
    Convert(Scalar, Scalar),
    Pop,
    /// Distances count from the next operation.
    Jump(i32),
    JumpIfZero(i32),
    /// `arguments → result`. Every call leaves a result, also that of a void function.
    Call(FunctionId, u8),
    /// `arguments function → result`
    CallPointer(u8),
    Builtin(Builtin, u8),
    Intrinsic(IntrinsicId, u8),
    /// `configuration arguments → result`, where the configuration is what stands in `<<<…>>>`.
    Launch(FunctionId, u8),
    Return,
    /// `→ 0`. It marks its routine with an attribute, which the compiler gives to each entry that reaches it.
    Attribute(u32),
    /// The start of a statement of the user's, with the last variable that is in scope.
    Statement(Option<u32>),
    /// The end of a function that has to return a value.
    MissingReturn,
    /// Stands for code that could not be compiled. The number is that of one of [`Routine::faults`].
    Fault(u32),
    /// A branch that is never taken, or a variable of an enclosing function, which there is no way to reach.
    Unreachable,
}

#[derive(Clone, Copy, Debug)]
pub struct Instruction {
    pub op: Op,
    pub at: Position,
}

/// A compiled function. Its arguments are the first slots of its frame, eight bytes each.
#[derive(Clone, Debug)]
pub struct Routine {
    /// `None` for an expression that is evaluated while compiling.
    pub function: Option<FunctionId>,
    pub code: Vec<Instruction>,
    pub slots: Vec<Slot>,
    pub parameters: u32,
    pub frame_bytes: u32,
    pub faults: Vec<Rc<Diagnostic>>,
}

impl Routine {
    /// What it calls, launches or takes the address of.
    pub fn callees(&self) -> impl Iterator<Item = FunctionId> {
        self.code.iter().filter_map(|instruction| match instruction.op {
            Op::Call(callee, _) | Op::Function(callee) | Op::Launch(callee, _) => Some(callee),
            _ => None,
        })
    }
}
