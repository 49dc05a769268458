//! What the interpreter computes with: 64 bits, and how far they can be trusted.

/// Why a value cannot be trusted. It passes through arithmetic and memory, and counts only at a [`Sink`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Taint(pub u8);

impl Taint {
    pub const CLEAN: Self = Self(0);
    /// From a variable that was never given a value. Those below it are the marks of [`Wraps`](crate::Wraps).
    pub const UNSET: Self = Self(64);
    /// From the device, in a run without values.
    pub const UNKNOWN: Self = Self(65);
    /// This and those above it come from never-written bytes of the device, and number the origins.
    pub const FIRST_ORIGIN: Self = Self(66);
    /// On the host, which has no origins: from where an asynchronous copy has yet to arrive.
    pub const ARRIVING: Self = Self::FIRST_ORIGIN;

    /// Whether the value is what the program has computed, even if something wrapped around on the way.
    #[inline]
    pub fn is_trusted(self) -> bool {
        self < Self::UNSET
    }

    #[inline]
    pub fn is_wrap(self) -> bool {
        self != Self::CLEAN && self.is_trusted()
    }
}

/// What a tainted value has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    Branch,
    Address,
    /// Of an intrinsic.
    Argument,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Value {
    pub bits: u64,
    pub taint: Taint,
}

impl Value {
    pub(crate) const UNSET: Self = Self { bits: 0, taint: Taint::UNSET };
}

impl From<u64> for Value {
    #[inline]
    fn from(bits: u64) -> Self {
        Self { bits, taint: Taint::CLEAN }
    }
}
