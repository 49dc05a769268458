//! The register form: what the optimiser works on, and what the search for endless loops reads.
//!
//! A frame has the same bytes at the same places whether or not its calls are inlined. So a pointer is the same number
//! and passes the same checks either way, and a running loop can change over to optimised code.

use alloc::vec::Vec;
use core::ops::Range;

use cxx_base::{Binary, IntrinsicId, Position, Scalar};

use crate::builtin::Builtin;
use crate::code::FunctionId;
use crate::cost::Charge;
use crate::pointer::Pointer;
use crate::trap::Trap;
use crate::value::Taint;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tier {
    /// Every variable is in memory at every statement.
    Plain,
    Optimised,
}

/// The first ones hold the arguments.
pub(crate) type Register = u32;
/// The function's own blocks have their numbers. In assembled code it is the index of an instruction.
pub(crate) type Label = u32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operand {
    Register(Register),
    Constant(u64),
    /// `offset` bytes into one of [`Body::variables`].
    Address {
        variable: u32,
        offset: u32,
    },
}

impl Operand {
    pub const NONE: Self = Self::Constant(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Callee {
    Function(FunctionId),
    /// The one that `a` points to.
    Pointer,
    Builtin(Builtin),
    Intrinsic(IntrinsicId),
    Launch(FunctionId),
}

/// What an instruction does with its operands `a` and `b`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    Label {
        label: Label,
        is_loop_head: bool,
    },
    /// A block of the compact form begins.
    Bill {
        steps: u32,
        charge: Option<Charge>,
    },
    Statement(Option<u32>),
    /// The variable at `a` holds nothing of use. That only matters to the optimiser.
    Begin,
    Move,
    /// Gives what a variable without a value has.
    Unset,
    /// Gives what an intrinsic has left beside its answer.
    SecondResult,
    /// Gives what storing `a` and loading it as this type would.
    Truncate(Scalar),
    Convert(Scalar, Scalar),
    Negate(Scalar),
    Binary(Binary, Scalar),
    Offset(u32),
    /// The index `b` must be below `bound`, unless that is 0.
    Index {
        stride: u32,
        bound: u32,
    },
    /// Gives `a`, which must be below `b`.
    CheckIndex,
    /// From `offset` bytes after `a`.
    Load {
        scalar: Scalar,
        offset: u32,
    },
    Store {
        scalar: Scalar,
        offset: u32,
    },
    /// To `a` from `b`.
    Copy(u32),
    /// With zeros.
    Fill {
        len: u32,
        taint: Taint,
    },
    Jump(Label),
    JumpUnless {
        test: Binary,
        scalar: Scalar,
        label: Label,
    },
    /// With `count` of [`Body::arguments`].
    Call {
        callee: Callee,
        first: u32,
        count: u8,
    },
    Return,
    /// One of [`Body::traps`].
    Trap(u32),
}

/// Where an instruction stands among the calls that were inlined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// The innermost place in the user's source, if there is one.
    pub at: Position,
    /// Where the innermost function's variables end in the frame.
    pub top: u32,
    pub depth: u8,
    /// The instruction is itself the user's.
    pub is_users: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Instruction {
    pub action: Action,
    pub to: Option<Register>,
    pub a: Operand,
    pub b: Operand,
    pub site: Site,
}

impl Instruction {
    /// Its part of [`Body::arguments`].
    pub fn arguments(&self) -> Range<usize> {
        match self.action {
            Action::Call { first, count, .. } => first as usize..first as usize + usize::from(count),
            _ => 0..0,
        }
    }

    pub fn for_each_operand(&self, arguments: &[Operand], mut visit: impl FnMut(Operand)) {
        visit(self.a);
        visit(self.b);
        arguments[self.arguments()].iter().copied().for_each(visit);
    }

    pub fn for_each_read(&self, arguments: &[Operand], mut visit: impl FnMut(Register)) {
        self.for_each_operand(arguments, |operand| {
            if let Operand::Register(register) = operand {
                visit(register);
            }
        });
    }

    /// The bytes that it loads or writes, if they are known to lie inside a variable that is alive.
    pub fn access(&self, variables: &[Variable]) -> Option<Access> {
        let (offset, len) = match self.action {
            Action::Load { scalar, offset } | Action::Store { scalar, offset } => {
                (offset, scalar.size() as u32)
            }
            Action::Copy(len) | Action::Fill { len, .. } => (0, len),
            _ => return None,
        };
        Access::of(self.a, offset, len, self.site, variables)
    }
}

/// Bytes of a variable.
#[derive(Clone, Debug)]
pub(crate) struct Access {
    pub variable: u32,
    pub bytes: Range<u32>,
}

impl Access {
    pub fn of(address: Operand, further: u32, len: u32, site: Site, variables: &[Variable]) -> Option<Self> {
        let Operand::Address { variable, offset } = address else { return None };
        let Variable { base, size } = variables[variable as usize];
        let start = offset.checked_add(further)?;
        let end = start.checked_add(len)?;
        (end <= size && base.saturating_add(size) <= site.top).then_some(Self { variable, bytes: start..end })
    }

    pub fn start_in_frame(&self, variables: &[Variable]) -> u32 {
        variables[self.variable as usize].base + self.bytes.start
    }
}

/// A slot of the function, or of one that was inlined.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub base: u32,
    pub size: u32,
}

impl Variable {
    pub fn address(self, frame: usize, offset: u32) -> u64 {
        Pointer::Stack { base: frame as u32 + self.base, size: self.size, offset: offset.into() }.bits()
    }
}

/// A register that stands for a scalar in one of the function's own variables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Home {
    pub register: Register,
    /// In the frame.
    pub offset: u32,
    pub scalar: Scalar,
}

#[derive(Debug, Default)]
pub(crate) struct Body {
    pub instructions: Vec<Instruction>,
    pub arguments: Vec<Operand>,
    pub traps: Vec<Trap>,
    /// The function's own come first.
    pub variables: Vec<Variable>,
    pub own_variables: usize,
    pub registers: u32,
    pub labels: u32,
    pub homes: Vec<Home>,
    /// The heads of the loops at which only homes hold anything, so that a frame can enter there.
    pub entrances: Vec<Label>,
}

impl Body {
    pub fn new_register(&mut self) -> Register {
        self.registers += 1;
        self.registers - 1
    }
}
