//! The constants that are fitted to recorded times of A2 chips. `bench/fit` finds them, and docs/cost-model.md says how.

use core::sync::atomic::{AtomicU32, Ordering};

use strum::{EnumCount, EnumString, IntoStaticStr, VariantArray};

/// A fitted constant. Each is a number of cycles, so that an estimate is close to linear in all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumCount, EnumString, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Fitted {
    /// What a kernel takes to start, beyond what an empty one does.
    KernelStart,
    /// A call of `TPipe` or `TQue`.
    QueueCall,
    Integer,
    Float,
    Branch,
    Loop,
    /// A scalar load from UB that is waited for.
    UbLoad,
    /// One that is under way together with the load before it.
    UbLoadOverlapped,
    UbStore,
    /// A scalar load or store that finds its line in the data cache.
    CacheHit,
    /// A load that does not, on average over lines from L2 and from GM.
    CacheMiss,
    /// One that is under way together with the miss before it.
    CacheMissOverlapped,
    CacheStoreMiss,
    /// A KiB from GM to one core's UB.
    GmToUbKib,
    /// The same from L2.
    L2ToUbKib,
    UbToGmKib,
    L0cToGmKib,
    /// A KiB of L2's bandwidth, times the number of cube cores.
    L2Kib,
    GmLatency,
    L2Latency,
    /// How long a short store keeps its line of L2 from other stores.
    LineTurn,
    /// What a row adds to a copy into L1 if it does not start on a data block.
    UnalignedRow,
    /// A repeat of `ReduceSum`, for which Huawei gives no rate.
    ReductionRepeat,
    /// The scalar unit's part of `ReduceSum`, `ReduceMax` or `ReduceMin`, once the vector unit has done its own.
    ReductionEnd,
}

/// The bits of an `f32` for each constant, or 0 to leave it as it is.
static TRIALS: [AtomicU32; Fitted::COUNT] = [const { AtomicU32::new(0) }; Fitted::COUNT];

impl Fitted {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn cycles(self) -> f64 {
        match TRIALS[self as usize].load(Ordering::Relaxed) {
            0 => self.found(),
            bits => f32::from_bits(bits).into(),
        }
    }

    /// Lets the fit try another positive value, on every device that this process makes from now on.
    pub fn try_out(self, cycles: f32) {
        TRIALS[self as usize].store(cycles.to_bits(), Ordering::Relaxed);
    }

    fn found(self) -> f64 {
        match self {
            Self::KernelStart => 402.0,
            Self::QueueCall => 33.9,
            Self::Integer => 0.511,
            Self::Float => 0.591,
            Self::Branch => 1.03,
            Self::Loop => 0.858,
            Self::UbLoad => 20.3,
            Self::UbLoadOverlapped => 2.48,
            Self::UbStore => 4.84,
            Self::CacheHit => 5.28,
            Self::CacheMiss => 154.0,
            Self::CacheMissOverlapped => 71.1,
            Self::CacheStoreMiss => 78.5,
            Self::GmToUbKib => 11.4,
            Self::L2ToUbKib => 13.1,
            Self::UbToGmKib => 18.2,
            Self::L0cToGmKib => 11.0,
            Self::L2Kib => 9.79,
            Self::GmLatency => 520.0,
            Self::L2Latency => 114.0,
            Self::LineTurn => 83.6,
            Self::UnalignedRow => 6.36,
            Self::ReductionRepeat => 3.09,
            Self::ReductionEnd => 24.1,
        }
    }
}
