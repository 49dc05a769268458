//! Random kernels, as lists of calls.

use ascend_device::Pipe::{self, Mte2, Mte3, S, V};

/// Sizes and addresses count data blocks of 32 bytes.
pub const BUFFER_BLOCKS: u64 = 16;
pub const GM_BLOCKS: u64 = 320;
/// The producer and the consumer of queues 0 to 2: VECIN, VECOUT, and a `TQueBind` from one to the other.
pub const QUEUES: [(Pipe, Pipe); 3] = [(Mte2, V), (V, Mte3), (Mte2, Mte3)];

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % limit
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Home {
    Gm(usize),
    Scratch(usize),
    /// The buffer that this queue last handed out.
    Queue(usize),
}

/// Rows that start at `start`, `pitch` apart.
#[derive(Clone, Copy, Debug)]
pub struct Rows {
    pub home: Home,
    pub start: u64,
    pub pitch: u64,
}

#[derive(Clone, Copy, Debug)]
pub enum Op {
    Copy {
        to: Rows,
        from: Rows,
        rows: u64,
        len: u64,
        is_atomic: bool,
    },
    /// Over whole buffers.
    Add {
        to: Home,
        from: Home,
    },
    /// On one byte of a `TBuf`.
    Scalar {
        scratch: usize,
        byte: u64,
        is_write: bool,
    },
    Alloc(usize),
    /// `EnQue`, then `DeQue`.
    Pass(usize),
    Free(usize),
    /// `SetFlag`, then `WaitFlag`.
    Flag(Pipe, Pipe),
    Barrier(Pipe),
    BarrierAll,
    SyncAll,
}

/// An op, by its core and its index there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub core: usize,
    pub index: usize,
}

#[derive(Clone, Debug)]
pub struct Program {
    /// Whether the cores are paired in `__mix__(1, 2)` groups.
    pub is_paired: bool,
    /// For each queue.
    pub buffers: [usize; 3],
    pub cores: Vec<Vec<Op>>,
}

/// How one phase cuts a tensor into tiles: side by side in a matrix, or one after another.
#[derive(Clone, Copy)]
struct Layout {
    rows: u64,
    len: u64,
    gm_pitch: u64,
    ub_pitch: u64,
    tile_stride: u64,
}

impl Program {
    /// Phases between `SyncAll` calls. In each, every core works through its own tiles of one tensor, from any
    /// tiles of another, or in place.
    pub fn random(random: &mut Random) -> Self {
        let is_paired = random.below(3) == 0;
        let count = if is_paired { 2 + 2 * random.below(2) } else { 1 + random.below(4) };
        let mut cores = vec![Vec::new(); count as usize];
        for _ in 0..=random.below(3) {
            let (tiles, rows, len) = (1 + random.below(6), 1 + random.below(3), 1 + random.below(3));
            let (total, gap) = (tiles * count, random.below(2));
            let (gm_pitch, tile_stride) =
                if random.below(2) == 0 { (total * len + gap, len) } else { (len + gap, rows * (len + gap)) };
            let layout = Layout { rows, len, gm_pitch, ub_pitch: len + random.below(2), tile_stride };
            let (source, target) = (random.below(3) as usize, random.below(3) as usize);
            let is_atomic = source != target && random.below(5) == 0;
            let shift = if source == target { 0 } else { random.below(total) };
            let (is_interleaved, is_backwards) = (random.below(2) == 0, random.below(4) == 0);
            for (core, ops) in (0..).zip(&mut cores) {
                let (style, repeats) = (random.below(4), random.below(5) == 0);
                // One seed for all its tiles makes the loop regular.
                let (seed, is_regular) = (random.below(u64::MAX), random.below(4) > 0);
                for tile in 0..tiles {
                    let tile = if is_backwards { tiles - 1 - tile } else { tile };
                    let own = if is_interleaved { tile * count + core } else { core * tiles + tile };
                    let from = layout.gm(source, (own + shift) % total);
                    let to = layout.gm(target, if is_atomic { tile } else { own });
                    let random = &mut Random(if is_regular { seed } else { seed ^ tile });
                    layout.tile(ops, random, style, [to, from], is_atomic, repeats);
                }
                ops.push(Op::SyncAll);
            }
        }
        Self { is_paired, buffers: [0; 3].map(|_| 1 + random.below(2) as usize), cores }
    }

    /// Removes one `SyncAll` from all cores, or from one core one other ordering call or all that are like it.
    pub fn remove_synchronisation(&mut self, random: &mut Random) {
        let mut pick = |ops: &[Op], wanted: fn(&Op) -> bool| {
            let found: Vec<_> = (0..ops.len()).filter(|index| wanted(&ops[*index])).collect();
            (!found.is_empty())
                .then(|| random.below(found.len() as u64) as usize)
                .map(|nth| (nth, found[nth]))
        };
        let is_barrier: fn(&Op) -> bool = |op| matches!(op, Op::SyncAll);
        let barrier = pick(&self.cores[0], is_barrier);
        let orders: fn(&Op) -> bool =
            |op| matches!(op, Op::Pass(_) | Op::Flag(..) | Op::Barrier(_) | Op::BarrierAll);
        let calls: Vec<_> = self.cores.iter().map(|ops| pick(ops, orders)).collect();
        let core = random.below(self.cores.len() as u64) as usize;
        match (random.below(5), barrier, calls[core]) {
            (0 | 1, Some((nth, _)), _) => {
                for ops in &mut self.cores {
                    let index = (0..ops.len()).filter(|index| is_barrier(&ops[*index])).nth(nth);
                    ops.remove(index.expect("all cores have the same barriers"));
                }
            }
            (2, _, Some((_, index))) => {
                let kind = std::mem::discriminant(&self.cores[core][index]);
                self.cores[core].retain(|op| std::mem::discriminant(op) != kind);
            }
            (_, _, Some((_, index))) => _ = self.cores[core].remove(index),
            _ => {}
        }
    }
}

impl Layout {
    fn gm(&self, tensor: usize, tile: u64) -> Rows {
        Rows { home: Home::Gm(tensor), start: tile * self.tile_stride, pitch: self.gm_pitch }
    }

    /// Moves one tile from GM to GM, in one of four styles. `repeats` makes the copy out twice.
    fn tile(
        &self,
        ops: &mut Vec<Op>,
        random: &mut Random,
        style: u64,
        gm: [Rows; 2],
        is_atomic: bool,
        repeats: bool,
    ) {
        let (Self { rows, len, .. }, start) = (*self, random.below(4));
        let ub = |home| Rows { home, start, pitch: self.ub_pitch };
        let load = |home| Op::Copy { to: ub(home), from: gm[1], rows, len, is_atomic: false };
        let store = |home| {
            let copy = Op::Copy { to: gm[0], from: ub(home), rows, len, is_atomic };
            if repeats { vec![copy, Op::Barrier(Mte3), copy] } else { vec![copy] }
        };
        let [a, b] = [0, 1].map(Home::Scratch);
        let [input, output, bound] = [0, 1, 2].map(Home::Queue);
        match style {
            0 => {
                ops.extend([Op::Alloc(0), load(input), Op::Pass(0), Op::Alloc(1)]);
                ops.extend([Op::Add { to: output, from: input }, Op::Pass(1), Op::Free(0)]);
                ops.extend(store(output).into_iter().chain([Op::Free(1)]));
            }
            1 => {
                ops.extend([Op::Alloc(2), load(bound), Op::Pass(2)]);
                ops.extend(store(bound).into_iter().chain([Op::Free(2)]));
            }
            2 => {
                ops.push(load(a));
                order(ops, random, Mte2, V);
                let within_ub = Op::Copy { to: ub(b), from: ub(a), rows, len, is_atomic: false };
                ops.push(if random.below(2) == 0 { within_ub } else { Op::Add { to: b, from: a } });
                ops.push(Op::Scalar { scratch: 1, byte: random.below(256), is_write: random.below(2) == 0 });
                order(ops, random, V, Mte3);
                ops.extend(store(b));
                order(ops, random, Mte3, Mte2);
            }
            _ => {
                ops.extend([load(a), Op::Barrier(Mte2), load(a)]);
                ops.push(Op::Scalar { scratch: 0, byte: random.below(256), is_write: random.below(2) == 0 });
                order(ops, random, Mte2, Mte3);
                ops.extend(store(a));
                order(ops, random, Mte3, Mte2);
            }
        }
    }
}

/// One of the ways to make `to` wait for `from`.
fn order(ops: &mut Vec<Op>, random: &mut Random, from: Pipe, to: Pipe) {
    let third = [Mte2, V, Mte3].into_iter().find(|pipe| ![from, to].contains(pipe)).expect("three pipes");
    match random.below(6) {
        0 => ops.push(Op::BarrierAll),
        1 => ops.push(Op::Flag(from, S)),
        2 => ops.extend([Op::Flag(from, third), Op::Flag(third, to)]),
        _ => ops.push(Op::Flag(from, to)),
    }
}
