//! The interpreter. A [`Thread`] keeps its call stack as data and hands control back, with an [`Exit`], for
//! everything that concerns the world outside its own memory.

mod builtin;
mod code;
mod format;
mod memory;
pub mod pointer;
mod scalar;
mod thread;
mod trap;

pub use self::builtin::Builtin;
pub use self::code::{FunctionId, Instruction, Op, Routine};
pub use self::format::{format, shortest};
pub use self::memory::Memory;
pub use self::pointer::Pointer;
pub use self::scalar::{Binary, Scalar};
pub use self::thread::{Exit, Sink, Thread};
pub use self::trap::Trap;

/// Why a value cannot be trusted. It passes through arithmetic and memory, and counts only at a [`Sink`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Taint(pub u8);

impl Taint {
    pub const CLEAN: Self = Self(0);
    /// From a variable that was never given a value.
    pub const UNSET: Self = Self(1);
    /// From a tensor, in a run without values.
    pub const UNKNOWN: Self = Self(2);
    /// This and those above it come from never-written bytes of a tensor, and number the origins.
    pub const FIRST_ORIGIN: Self = Self(3);
    /// On the host, which has no origins: from where an asynchronous copy has yet to arrive.
    pub const ARRIVING: Self = Self::FIRST_ORIGIN;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    pub bits: u64,
    pub taint: Taint,
}

impl From<u64> for Value {
    fn from(bits: u64) -> Self {
        Self { bits, taint: Taint::CLEAN }
    }
}

/// Declares an enum of the library's functions that have no body, with the name that each has there.
macro_rules! named_functions {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }
    };
}
pub(crate) use named_functions;
