//! What the scalar unit's own work costs: arithmetic, loads and stores, and the misses of its data cache.
//!
//! The unit runs in order. A compiler moves the loads of a straight stretch of code together, so that only the first
//! of them is waited for in full. A jump or a store ends such a stretch.

use alloc::vec::Vec;

use strum::VariantArray;

use super::{Clock, Direction, Fitted};

/// The data cache has 32 KiB in lines of 64 bytes (Huawei's page on cache coherence). Its four ways are our guess.
const LINE_BYTES: u64 = 64;
const WAYS: usize = 4;
const SETS: usize = 32 * 1024 / LINE_BYTES as usize / WAYS;

/// A class of operations in the user's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, VariantArray)]
pub enum ScalarOp {
    /// A sum, a comparison, a shift or a logical operation of integers.
    Integer,
    Multiply,
    /// A quotient or a remainder of integers.
    Divide,
    /// A sum, a product or a comparison of floats.
    Float,
    /// A quotient or a root of floats.
    FloatDivide,
    /// To, from or between floats.
    Convert,
    Branch,
    /// One turn of a loop.
    Loop,
    /// A load or a store of an array on the stack.
    Memory,
}

impl ScalarOp {
    pub const ALL: &[Self] = Self::VARIANTS;
}

/// The cycles of the scalar unit's work. The fields mean what the [`Fitted`] constants of their names do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ScalarRates {
    integer: f64,
    float: f64,
    branch: f64,
    loop_turn: f64,
    ub_load: f64,
    ub_load_overlapped: f64,
    ub_store: f64,
    cache_hit: f64,
    cache_miss: f64,
    cache_miss_overlapped: f64,
    cache_store_miss: f64,
}

impl ScalarRates {
    pub fn new() -> Self {
        Self {
            integer: Fitted::Integer.cycles(),
            float: Fitted::Float.cycles(),
            branch: Fitted::Branch.cycles(),
            loop_turn: Fitted::Loop.cycles(),
            ub_load: Fitted::UbLoad.cycles(),
            ub_load_overlapped: Fitted::UbLoadOverlapped.cycles(),
            ub_store: Fitted::UbStore.cycles(),
            cache_hit: Fitted::CacheHit.cycles(),
            cache_miss: Fitted::CacheMiss.cycles(),
            cache_miss_overlapped: Fitted::CacheMissOverlapped.cycles(),
            cache_store_miss: Fitted::CacheStoreMiss.cycles(),
        }
    }

    pub fn of(&self, op: ScalarOp) -> f64 {
        match op {
            ScalarOp::Integer => self.integer,
            ScalarOp::Float => self.float,
            ScalarOp::Branch => self.branch,
            ScalarOp::Loop => self.loop_turn,
            // The stack is behind the data cache.
            ScalarOp::Memory => self.cache_hit,
            // Huawei's table of instruction performance, for a scalar `Cast`.
            ScalarOp::Convert => 1.0,
            // No recorded time depends much on these. They are guesses, of the size that is usual for a small core.
            ScalarOp::Multiply => 2.0 * self.integer,
            ScalarOp::Divide | ScalarOp::FloatDivide => 16.0,
        }
    }
}

/// The load that the next one can overlap with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum UnderWay {
    #[default]
    Nothing,
    UbLoad,
    Miss,
}

/// The scalar unit of one core.
#[derive(Clone, Debug, Default)]
pub(super) struct ScalarUnit {
    under_way: UnderWay,
    /// The lines of each set, the latest used first. Empty until GM is touched.
    sets: Vec<[LineTag; WAYS]>,
}

/// An allocation and a line of it. The default is no line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct LineTag(u64);

impl LineTag {
    fn of(allocation: u32, offset: u64) -> Self {
        Self(((u64::from(allocation) + 1) << 48) ^ (offset / LINE_BYTES))
    }

    /// Where allocations lie is not known. They are taken to start in different sets.
    fn set(self) -> usize {
        self.0.wrapping_add(40 * (self.0 >> 48)) as usize % SETS
    }
}

impl ScalarUnit {
    /// Brings in the line that was not the latest of its set. Returns whether the cache held it.
    fn fetch(&mut self, line: LineTag) -> bool {
        self.sets.resize(SETS, Default::default());
        let set = &mut self.sets[line.set()];
        let way = set.iter().position(|held| *held == line);
        let mut moved = line;
        for held in &mut set[..=way.unwrap_or(WAYS - 1)] {
            moved = core::mem::replace(held, moved);
        }
        way.is_some()
    }
}

impl Clock {
    /// The cycles of a scalar load from UB or store to it, by the core `slot`.
    #[inline]
    pub fn ub_access(&mut self, slot: usize, direction: Direction) -> f64 {
        let rates = &self.rates.scalar;
        let under_way = &mut self.scalar_units[slot].under_way;
        if direction == Direction::Store {
            *under_way = UnderWay::Nothing;
            return rates.ub_store;
        }
        match core::mem::replace(under_way, UnderWay::UbLoad) {
            UnderWay::UbLoad => rates.ub_load_overlapped,
            _ => rates.ub_load,
        }
    }

    /// The same for GM, through the data cache.
    #[inline]
    pub fn gm_access(&mut self, slot: usize, allocation: u32, offset: u64, direction: Direction) -> f64 {
        let rates = &self.rates.scalar;
        let unit = &mut self.scalar_units[slot];
        let line = LineTag::of(allocation, offset);
        let before = core::mem::take(&mut unit.under_way);
        if unit.sets.get(line.set()).is_some_and(|set| set[0] == line) || unit.fetch(line) {
            return rates.cache_hit;
        }
        if direction == Direction::Store {
            return rates.cache_store_miss;
        }
        unit.under_way = UnderWay::Miss;
        if before == UnderWay::Miss { rates.cache_miss_overlapped } else { rates.cache_miss }
    }

    /// The core `slot` has passed a branch or a turn of a loop.
    #[inline]
    pub fn note_jump(&mut self, slot: usize) {
        self.scalar_units[slot].under_way = UnderWay::Nothing;
    }

    /// Drops one line from the data cache, and gives the cycles of writing it back.
    pub fn clean_cache_line(&mut self, slot: usize, allocation: u32, offset: u64) -> f64 {
        let line = LineTag::of(allocation, offset);
        let set = self.scalar_units[slot].sets.get_mut(line.set());
        let Some(held) = set.and_then(|set| set.iter_mut().find(|held| **held == line)) else { return 0.0 };
        *held = LineTag::default();
        self.rates.scalar.cache_miss_overlapped
    }

    /// Empties the data cache, at a guessed cycle for each of its sets.
    pub fn clean_cache(&mut self, slot: usize) -> f64 {
        self.scalar_units[slot].sets.clear();
        SETS as f64
    }
}
