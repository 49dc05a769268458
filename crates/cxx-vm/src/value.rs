//! What the interpreter computes with: 64 bits, and how far they can be trusted.

/// Why a value cannot be trusted. It passes through arithmetic and memory, and counts only at a [`Sink`](crate::Sink).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Taint(pub u8);

impl Taint {
    pub const CLEAN: Self = Self(0);
    /// From a variable that was never given a value.
    pub const UNSET: Self = Self(1);
    /// From the device, in a run without values.
    pub const UNKNOWN: Self = Self(2);
    /// This and those above it come from never-written bytes of the device, and number the origins.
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
    #[inline]
    fn from(bits: u64) -> Self {
        Self { bits, taint: Taint::CLEAN }
    }
}
