//! Where the values of a replay come from: for each write to GM or UB, its bytes and what they were made of.
//!
//! The tape only records. Following an element back through it, and computing that again, is for its reader.

use alloc::{collections::BTreeMap, collections::VecDeque, vec::Vec};
use core::ops::Range;

use crate::dtype::DType;
use crate::opcode::Op;
use crate::opcode::mode::{CmpMode, RoundMode};
use crate::ranges::ElementSet;
use crate::site::{Line, Site};

/// What to record, and for how long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TapeRequest {
    /// The replay ends with the last of so many `writes` to this byte of this allocation.
    pub allocation: u32,
    pub byte: u64,
    pub writes: u64,
    /// The block whose calls are numbered.
    pub block: u32,
    /// Without it, only the places that the other blocks write in GM are kept.
    pub has_all_blocks: bool,
    /// Beyond this size the oldest entries are dropped.
    pub most_bytes: usize,
}

/// A memory that the tape follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Area {
    /// An allocation, by its number.
    Gm(u32),
    /// That of a physical core.
    Ub(u16),
}

/// Some bytes of one memory, in the order of an instruction's lanes.
#[derive(Clone, Debug)]
pub struct Place {
    pub area: Area,
    /// Each with the number of bytes in those before it.
    runs: Vec<(Range<u64>, u64)>,
    is_ascending: bool,
}

impl Place {
    pub(crate) fn new(area: Area, ranges: impl IntoIterator<Item = Range<u64>>) -> Self {
        let mut runs: Vec<(Range<u64>, u64)> = Vec::new();
        let mut size = 0;
        for range in ranges.into_iter().filter(|range| !range.is_empty()) {
            let len = range.end - range.start;
            match runs.last_mut() {
                Some((last, _)) if last.end == range.start => last.end = range.end,
                _ => runs.push((range, size)),
            }
            size += len;
        }
        runs.shrink_to_fit();
        let is_ascending = runs.is_sorted_by(|a, b| a.0.end <= b.0.start);
        Self { area, runs, is_ascending }
    }

    pub fn runs(&self) -> impl Iterator<Item = Range<u64>> {
        self.runs.iter().map(|(run, _)| run.clone())
    }

    pub fn size(&self) -> u64 {
        self.runs.last().map_or(0, |(run, before)| before + run.end - run.start)
    }

    /// The address of its byte number `offset`.
    pub fn address(&self, offset: u64) -> Option<u64> {
        let (run, before) = self.runs[..self.runs.partition_point(|(_, before)| *before <= offset)].last()?;
        Some(run.start + (offset - before)).filter(|address| *address < run.end)
    }

    /// The number of its last byte at `address`.
    pub fn offset(&self, address: u64) -> Option<u64> {
        let holds_it = |(run, _): &&(Range<u64>, u64)| run.contains(&address);
        let (run, before) = if self.is_ascending {
            self.runs.get(self.runs.partition_point(|(run, _)| run.end <= address)).filter(holds_it)?
        } else {
            self.runs.iter().rfind(holds_it)?
        };
        Some(before + (address - run.start))
    }

    fn weight(&self) -> usize {
        size_of_val(&self.runs[..])
    }
}

/// A source of a vector instruction.
#[derive(Clone, Debug)]
pub enum Feed {
    Tensor(Place, DType),
    /// Its bits.
    Scalar(u64, DType),
    /// A library function's input that is left out.
    Absent,
    /// One whose elements are smaller than a byte.
    Packed,
}

/// One operation of the scalar unit on floats.
#[derive(Clone, Copy, Debug)]
pub struct ScalarStep {
    /// `+`, `-`, `*`, `/`, `neg`, `convert`, or the name of a function of the C library.
    pub operation: &'static str,
    pub operands: [f64; 2],
    pub result: f64,
    /// That of the result; `None` for a double.
    pub dtype: Option<DType>,
    pub line: Option<Line>,
}

/// An instruction whose lane *n* comes from lane *n* of each source.
#[derive(Clone, Debug)]
pub struct Lanewise {
    pub op: Op,
    /// That of the result.
    pub dtype: DType,
    /// What the destination held is the third, if the instruction reads it.
    pub feeds: Vec<Feed>,
    pub mode: RoundMode,
    /// A bit for each mode that a `Cast` has for these types.
    pub modes: u8,
}

#[derive(Clone, Debug)]
pub struct Reduction {
    pub op: Op,
    pub dtype: DType,
    pub feed: Feed,
    /// The lanes of each result.
    pub groups: Vec<Vec<u32>>,
    /// A result may have an index beside its value, which then starts at `value_offset`.
    pub result_bytes: u64,
    pub value_offset: u64,
}

/// One output of a library function on a matrix. Its elements and those of its inputs are in the order of their views.
#[derive(Clone, Debug)]
pub struct LibraryOutput {
    pub op: Op,
    pub dtype: DType,
    pub output: usize,
    pub feeds: Vec<Feed>,
    pub rows: u64,
    /// Of every `pitch` elements, the first `columns` are not padding.
    pub columns: u64,
    pub pitch: u64,
    pub is_by_column: bool,
    pub mode: RoundMode,
}

/// What the bytes of an entry were made of.
#[derive(Clone, Debug)]
pub enum Flow {
    /// The tape does not say.
    Unfollowed,
    /// It was another block's write, and has no bytes here.
    Elsewhere,
    /// What a `DataCopyPad` puts around its bursts.
    Padding,
    /// They depend on no tensor.
    Counted,
    Copy(Place),
    /// Element *n*, of `size` bytes, is element `indices[n]` of the source.
    Permutation {
        from: Place,
        size: u64,
        indices: Vec<u32>,
    },
    /// A copy that `op` has combined with the bytes that GM `held`.
    Atomic {
        op: Op,
        dtype: DType,
        from: Place,
        held: Vec<u8>,
    },
    Lanewise(Lanewise),
    Reduction(Reduction),
    /// Lane *n* of the sources gives bit `bits[n]`.
    Comparison {
        mode: CmpMode,
        feeds: Vec<Feed>,
        bits: Vec<u32>,
    },
    /// For each lane, its bit of the `mask`, and whether that has picked the first source.
    Selection {
        dtype: DType,
        feeds: Vec<Feed>,
        mask: Option<Place>,
        picks: Vec<(u32, bool)>,
    },
    Library(LibraryOutput),
    /// The scalar unit has stored them.
    Store,
    /// It has loaded them. This and the next two write nothing.
    Load(Place),
    /// It has read the register in which a reduction leaves its result.
    Register,
    Scalar(ScalarStep),
}

impl Flow {
    fn weight(&self) -> usize {
        let of_feed = |feed: &Feed| match feed {
            Feed::Tensor(place, _) => size_of::<Feed>() + place.weight(),
            _ => size_of::<Feed>(),
        };
        let of_feeds = |feeds: &[Feed]| feeds.iter().map(of_feed).sum::<usize>();
        match self {
            Self::Copy(from) | Self::Load(from) => from.weight(),
            Self::Permutation { from, indices, .. } => from.weight() + size_of_val(&indices[..]),
            Self::Atomic { from, held, .. } => from.weight() + held.len(),
            Self::Lanewise(Lanewise { feeds, .. }) | Self::Library(LibraryOutput { feeds, .. }) => {
                of_feeds(feeds)
            }
            Self::Reduction(Reduction { feed, groups, .. }) => {
                let of_group = |group: &Vec<u32>| size_of_val(group) + size_of_val(&group[..]);
                of_feed(feed) + groups.iter().map(of_group).sum::<usize>()
            }
            Self::Comparison { feeds, bits, .. } => of_feeds(feeds) + size_of_val(&bits[..]),
            Self::Selection { feeds, picks, .. } => of_feeds(feeds) + size_of_val(&picks[..]),
            _ => 0,
        }
    }
}

/// One write. An instruction may make several.
#[derive(Clone, Debug)]
pub struct Entry {
    pub site: Site,
    /// The physical core.
    pub core: u16,
    /// Its call's number, in the block that was asked for.
    pub call_number: Option<u64>,
    pub written: Place,
    /// Those that were written, or loaded.
    pub bytes: Vec<u8>,
    pub flow: Flow,
    /// So many entries before it are outputs of the same call, and its sources were read before those were written.
    pub siblings: u8,
}

impl Entry {
    fn weight(&self) -> usize {
        size_of::<Self>() + self.written.weight() + self.bytes.len() + self.flow.weight()
    }
}

#[derive(Debug, Default)]
pub struct Tape {
    /// In the order in which they took effect.
    pub entries: VecDeque<Entry>,
    /// The bytes that the dropped entries wrote.
    pub dropped: BTreeMap<Area, ElementSet>,
    weight: usize,
}

impl Tape {
    pub(super) fn push(&mut self, entry: Entry, most_bytes: usize) {
        self.weight += entry.weight();
        self.entries.push_back(entry);
        while self.weight > most_bytes
            && let Some(oldest) = self.entries.pop_front()
        {
            self.weight -= oldest.weight();
            let dropped = self.dropped.entry(oldest.written.area).or_default();
            oldest.written.runs().for_each(|run| dropped.insert(run));
        }
    }
}
