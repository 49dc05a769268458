//! The scalar work of the user's code: what an optimising compiler would leave of each block, by line.
//!
//! It is read off the compact form, so it is the same whatever this crate's own optimiser does. Free are constants,
//! moves of variables and members, conversions between integers, calls, the headers' own code, what does not change in
//! its loop, and the counting of a short loop that is unrolled. What inlining would make constant is not known.

use alloc::{boxed::Box, vec, vec::Vec};
use core::ops::Range;

use cxx_base::{Binary, Position, Scalar};

use crate::code::{Instruction, Op, Routine, Spot};
use crate::flow::{Flow, target_of};

/// A loop that counts up to a constant of at most this is unrolled.
const MOST_UNROLLED: u64 = 16;

/// A class of scalar operations that take about as long as each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// Also a product or a quotient with a constant power of 2.
    Integer,
    /// Also a quotient with any other constant.
    Multiply,
    Divide,
    Float,
    /// Also a mathematical function.
    FloatDivide,
    /// From or to a float.
    Convert,
    Branch,
    /// A turn of a loop, with the jump of its test.
    Loop,
    /// An element of an array, at an index that is no constant.
    Memory,
}

impl Work {
    pub const ALL: [Self; 9] = [
        Self::Integer,
        Self::Multiply,
        Self::Divide,
        Self::Float,
        Self::FloatDivide,
        Self::Convert,
        Self::Branch,
        Self::Loop,
        Self::Memory,
    ];
}

/// What a block does on one line.
#[derive(Clone, Copy, Debug)]
pub struct LineWork {
    pub file: u16,
    pub line: u32,
    /// In the order of [`Work::ALL`].
    pub counts: [u32; Work::ALL.len()],
}

/// The work of each block that has some, by the number that its [`Charge`] has.
pub(crate) type Prices = Vec<Box<[LineWork]>>;

/// What running one of the user's blocks adds to a [`Tally`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Charge {
    pub number: u32,
    /// A branch or a loop leads to the block.
    pub follows_jump: bool,
}

/// How often a thread has run each of the user's blocks, since that was last settled.
#[derive(Debug, Default)]
pub struct Tally {
    times: Vec<u32>,
    /// Those that have run, in the order of their first time.
    owed: Vec<u32>,
    /// Whether the user's code has branched. Whoever wants to know clears it.
    pub has_jumped: bool,
}

impl Tally {
    #[inline(always)]
    pub(crate) fn add(&mut self, number: u32) {
        match self.times.get_mut(number as usize) {
            Some(times) if *times > 0 => *times = times.wrapping_add(1),
            _ => self.add_first(number),
        }
    }

    #[cold]
    fn add_first(&mut self, number: u32) {
        if self.times.len() <= number as usize {
            self.times.resize(number as usize + 1, 0);
        }
        self.times[number as usize] = 1;
        self.owed.push(number);
    }

    #[inline]
    pub fn is_settled(&self) -> bool {
        self.owed.is_empty()
    }

    pub(crate) fn settle(&mut self, prices: &Prices, mut pay: impl FnMut(&LineWork, u32)) {
        for number in self.owed.drain(..) {
            let times = core::mem::take(&mut self.times[number as usize]);
            prices[number as usize].iter().for_each(|work| pay(work, times));
        }
    }
}

/// The charge of each block of `routine`, whose work is added to `prices`. Empty for a routine of the headers.
pub(crate) fn charges(routine: &Routine, flow: &Flow, prices: &mut Prices) -> Vec<Option<Charge>> {
    let code = &routine.code[..];
    if routine.function.is_none() || !code.iter().any(|instruction| instruction.at.is_users()) {
        return Vec::new();
    }
    let loops: Vec<Loop> = flow.loops.iter().map(|ops| Loop::of(code, ops.clone())).collect();
    let mut follows_jump = vec![false; flow.blocks.len()];
    let mut works = Vec::with_capacity(flow.blocks.len());
    for (number, block) in flow.blocks.iter().enumerate() {
        let within = block.in_loop.map(|number| &loops[number]);
        let mut counter = Counter { code, within, stack: Vec::new(), lines: Vec::new(), jumps: false };
        block.ops.clone().filter(|_| block.is_reachable).for_each(|index| counter.count(index));
        if counter.jumps {
            let last = block.ops.end - 1;
            follows_jump[number + 1] |= matches!(code[last].op, Op::JumpIfZero(_));
            follows_jump[target_of(code, last).map_or(0, |target| flow.block_at(target))] = true;
        }
        works.push(counter.lines);
    }
    let charge = |(lines, follows_jump): (Vec<LineWork>, bool)| {
        (follows_jump || !lines.is_empty()).then(|| {
            prices.push(lines.into());
            Charge { number: prices.len() as u32 - 1, follows_jump }
        })
    };
    works.into_iter().zip(follows_jump).map(charge).collect()
}

/// How much a compiler knows of a value.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Change {
    Constant,
    /// It is computed before its loop.
    Invariant,
    Varying,
    /// The address of an array's element, at an index that varies.
    Element,
}

struct Loop {
    ops: Range<usize>,
    /// The slots that it assigns or takes the address of, in order.
    changed: Vec<u32>,
    stores_elsewhere: bool,
    /// Its counter, if it is unrolled.
    unrolled: Option<Spot>,
}

impl Loop {
    fn of(code: &[Instruction], ops: Range<usize>) -> Self {
        let inside = || code[ops.clone()].iter().map(|instruction| instruction.op);
        let slot_changed = |op| match op {
            Op::StoreFrame(_, spot) | Op::Frame(spot) => Some(spot.slot),
            _ => None,
        };
        let mut changed: Vec<u32> = inside().filter_map(slot_changed).collect();
        changed.sort_unstable();
        let stores_elsewhere = inside().any(|op| matches!(op, Op::Store(_) | Op::Copy(_)));
        let unrolled = Self::short_counter(code, ops.start).filter(|counter| {
            // Only its own step changes it.
            changed.iter().filter(|slot| **slot == counter.slot).count() == 1
        });
        Self { ops, changed, stores_elsewhere, unrolled }
    }

    /// The `i` of `for (i = a; i < b; …)` with small constants.
    fn short_counter(code: &[Instruction], head: usize) -> Option<Spot> {
        let around: &[Instruction; 5] = code[head.checked_sub(2)?..].first_chunk()?;
        match around.map(|instruction| instruction.op) {
            [
                Op::Constant(..=MOST_UNROLLED),
                Op::StoreFrame(_, set),
                Op::LoadFrame(_, tested),
                Op::BinaryWith(Binary::Less | Binary::LessEqual, _, ..=MOST_UNROLLED),
                Op::JumpIfZero(_),
            ] if set == tested => Some(set),
            _ => None,
        }
    }
}

/// Goes through one block.
struct Counter<'a> {
    code: &'a [Instruction],
    within: Option<&'a Loop>,
    /// What earlier blocks have left below these is taken to vary.
    stack: Vec<Change>,
    lines: Vec<LineWork>,
    /// Whether the block ends in a jump that costs something.
    jumps: bool,
}

impl Counter<'_> {
    fn pop(&mut self) -> Change {
        self.stack.pop().unwrap_or(Change::Varying)
    }

    /// Takes `count` operands, and gives how the result changes.
    fn operands(&mut self, count: u8) -> Change {
        (0..count).map(|_| self.pop()).max().unwrap_or(Change::Constant).min(Change::Varying)
    }

    fn variable(&self, spot: Spot) -> Change {
        match self.within {
            Some(within) if within.unrolled == Some(spot) => Change::Constant,
            Some(within) if within.changed.binary_search(&spot.slot).is_err() => Change::Invariant,
            _ => Change::Varying,
        }
    }

    fn add(&mut self, work: Work, at: Position) {
        if !at.is_users() {
            return;
        }
        self.jumps |= matches!(work, Work::Branch | Work::Loop);
        if self.lines.last().is_none_or(|last| (last.file, last.line) != (at.file, at.line)) {
            self.lines.push(LineWork { file: at.file, line: at.line, counts: [0; Work::ALL.len()] });
        }
        if let Some(last) = self.lines.last_mut() {
            last.counts[work as usize] += 1;
        }
    }

    fn compute(&mut self, work: Option<Work>, operands: u8, at: Position) -> Change {
        let change = self.operands(operands);
        if let Some(work) = work.filter(|_| change == Change::Varying) {
            self.add(work, at);
        }
        change
    }

    fn access(&mut self, at: Position) {
        if self.pop() == Change::Element {
            self.add(Work::Memory, at);
        }
    }

    fn count(&mut self, index: usize) {
        let Instruction { op, at } = self.code[index];
        let result = match op {
            Op::Constant(_) | Op::Global(_) | Op::Function(_) | Op::Frame(_) | Op::Attribute(_) => {
                Change::Constant
            }
            Op::LoadFrame(_, spot) => self.variable(spot),
            Op::LoadMember { pointer, .. } if self.within.is_some_and(|it| !it.stores_elsewhere) => {
                self.variable(pointer)
            }
            Op::LoadMember { .. } => Change::Varying,
            Op::Offset(_) | Op::Zero(_) | Op::Unset(_) => self.pop(),
            Op::Index { bound, .. } => match self.compute(Some(Work::Integer), 2, at) {
                Change::Varying if bound != 0 => Change::Element,
                change => change,
            },
            Op::Load(_) => {
                self.access(at);
                Change::Varying
            }
            Op::Store(_) | Op::Copy(_) => {
                self.access(at);
                self.pop();
                Change::Varying
            }
            Op::Binary(operator, scalar) => self.compute(Some(binary_work(operator, scalar, None)), 2, at),
            Op::BinaryWith(operator, scalar, right) => {
                self.compute(Some(binary_work(operator, scalar, Some(right))), 1, at)
            }
            Op::Negate(_) => self.compute(Some(Work::Integer), 1, at),
            Op::Convert(from, to) => {
                self.compute((from.is_float() || to.is_float()).then_some(Work::Convert), 1, at)
            }
            Op::Builtin(builtin, count) if builtin.is_pure() => {
                self.compute(Some(Work::FloatDivide), count, at)
            }
            Op::Call(_, count) | Op::Builtin(_, count) | Op::Intrinsic(_, count) | Op::Launch(_, count) => {
                self.operands(count);
                Change::Varying
            }
            Op::CallPointer(count) => {
                self.pop();
                self.operands(count);
                Change::Varying
            }
            Op::StoreFrame(..) | Op::Pop => {
                self.pop();
                return;
            }
            Op::Jump(_) | Op::JumpIfZero(_) => return self.jump(index),
            Op::Statement(_) | Op::Return | Op::MissingReturn | Op::Fault(_) | Op::Unreachable => return,
        };
        self.stack.push(result);
    }

    fn jump(&mut self, index: usize) {
        let Instruction { op, at } = self.code[index];
        let target = target_of(self.code, index);
        if let Op::JumpIfZero(_) = op {
            let is_loops_test = self.within.is_some_and(|within| target == Some(within.ops.end));
            if self.pop() != Change::Constant && !is_loops_test {
                self.add(Work::Branch, at);
            }
        } else if target <= Some(index) && self.within.is_none_or(|within| within.unrolled.is_none()) {
            self.add(Work::Loop, at);
        }
    }
}

fn binary_work(operator: Binary, scalar: Scalar, constant: Option<u64>) -> Work {
    match operator {
        Binary::Divide if scalar.is_float() => Work::FloatDivide,
        _ if scalar.is_float() => Work::Float,
        _ if constant.is_some_and(u64::is_power_of_two) => Work::Integer,
        Binary::Divide | Binary::Remainder if constant.is_none() => Work::Divide,
        Binary::Multiply | Binary::Divide | Binary::Remainder => Work::Multiply,
        _ => Work::Integer,
    }
}
