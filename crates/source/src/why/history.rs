//! Finds on a tape the write that a read has seen, and the load or operation that a scalar has come from.

use alloc::{collections::BTreeMap, vec::Vec};

use ascend_device::DType;
use ascend_device::record::tape::{Area, Entry, Flow, Tape};

/// Writes are listed under the pages of this size that they touch.
const PAGE_BYTES: u64 = 256;

/// A byte of an entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub time: usize,
    pub offset: u64,
}

/// The entry of a load with the type that it is read as, or that of an operation.
pub(super) type ScalarSource = (usize, Option<DType>);

pub(super) struct History {
    tape: Tape,
    pages: BTreeMap<(Area, u64), Vec<usize>>,
    /// By core and by the bits of an `f64`: what has given that value there.
    scalars: BTreeMap<(u16, u64), Vec<ScalarSource>>,
    /// When each core first loaded what may be an element of a tensor.
    first_loads: BTreeMap<u16, usize>,
}

/// The types that a load of so many bytes is likely to have.
fn types_of(bytes: usize) -> &'static [DType] {
    match bytes {
        1 => &[DType::Int8, DType::UInt8],
        2 => &[DType::Half, DType::BFloat16, DType::Int16],
        4 => &[DType::Float, DType::Int32],
        _ => &[DType::Int64],
    }
}

/// All NaNs are one value, and so are the two zeros.
fn key(value: f64) -> u64 {
    if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() }
}

impl History {
    /// `holds_data` says whether an allocation is a tensor, as a tiling is not.
    pub fn new(tape: Tape, holds_data: &dyn Fn(u32) -> bool) -> Self {
        let mut pages: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        let mut scalars: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let mut first_loads = BTreeMap::new();
        for (time, entry) in tape.entries.iter().enumerate() {
            for page in
                entry.written.runs().flat_map(|run| run.start / PAGE_BYTES..run.end.div_ceil(PAGE_BYTES))
            {
                let writes = pages.entry((entry.written.area, page)).or_default();
                if writes.last() != Some(&time) {
                    writes.push(time);
                }
            }
            let types = match &entry.flow {
                Flow::Scalar(step) => {
                    scalars.entry((entry.core, key(step.result))).or_default().push((time, None));
                    continue;
                }
                Flow::Load(from) if matches!(from.area, Area::Gm(number) if !holds_data(number)) => continue,
                Flow::Load(_) => types_of(entry.bytes.len()),
                Flow::Register => &[DType::Float, DType::Half],
                _ => continue,
            };
            first_loads.entry(entry.core).or_insert(time);
            for dtype in types {
                if let Some(value) = dtype.get(&entry.bytes, 0) {
                    scalars.entry((entry.core, key(value))).or_default().push((time, Some(*dtype)));
                }
            }
        }
        Self { tape, pages, scalars, first_loads }
    }

    pub fn entry(&self, time: usize) -> &Entry {
        &self.tape.entries[time]
    }

    pub fn end(&self) -> usize {
        self.tape.entries.len()
    }

    /// The last write to a byte before the entry `before`.
    pub fn writer(&self, area: Area, address: u64, before: usize) -> Option<Spot> {
        let writes = self.pages.get(&(area, address / PAGE_BYTES))?;
        let earlier = writes[..writes.partition_point(|time| *time < before)].iter();
        earlier.rev().find_map(|&time| Some(Spot { time, offset: self.entry(time).written.offset(address)? }))
    }

    /// Whether a write to this byte has been dropped from the tape.
    pub fn has_lost(&self, area: Area, address: u64) -> bool {
        self.tape.dropped.get(&area).is_some_and(|dropped| dropped.contains(address))
    }

    pub fn is_cut_short(&self) -> bool {
        !self.tape.dropped.is_empty()
    }

    /// The element at a spot, read as `dtype`.
    pub fn value(&self, spot: Spot, dtype: DType) -> Option<f64> {
        dtype.get(self.entry(spot.time).bytes.get(spot.offset as usize..)?, 0)
    }

    /// The loads and the operations that have given this value on the core of the entry `user`, the latest first.
    pub fn scalar_sources(&self, value: f64, user: usize) -> impl Iterator<Item = ScalarSource> {
        let entry = self.entry(user);
        let all = self.scalars.get(&(entry.core, key(value))).map_or(&[][..], |all| all);
        let earlier = all[..all.partition_point(|(time, _)| *time < user)].iter().rev().copied();
        earlier.take_while(move |(time, _)| self.entry(*time).site.instance == entry.site.instance)
    }

    /// Whether the core of the entry `user` may have loaded an element by then.
    pub fn has_loaded(&self, user: usize) -> bool {
        self.first_loads.get(&self.entry(user).core).is_some_and(|first| *first < user)
    }

    /// The latest reduction on the core of the entry `reader`.
    pub fn last_reduction(&self, reader: usize) -> Option<usize> {
        let core = self.entry(reader).core;
        (0..reader).rfind(|time| {
            let entry = self.entry(*time);
            entry.core == core && matches!(entry.flow, Flow::Reduction(_))
        })
    }
}
