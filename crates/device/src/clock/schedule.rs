//! Gives each instruction its cost and its place on its pipe.

use super::{Bar, Bus, Rates, Recorder};
use crate::launch::Role;
use crate::machine::{Call, Instruction, Machine, Operand, Space};
use crate::{Chip, Memory, Pipe};

const REPEAT_BYTES: u64 = 256;
/// The on-chip memories, and GM.
const PLACES: usize = Memory::ALL.len() + 1;

/// What the launches so far would cost.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Estimate {
    /// When the last core ends.
    pub cycles: f64,
    /// The bytes that GM itself serves or takes, and those that loads find in L2.
    pub gm_bytes: u64,
    pub l2_hit_bytes: u64,
    /// What the arithmetic would take at the units' peak rates, summed over the cores.
    pub cube_cycles: f64,
    pub vector_cycles: f64,
    /// Summed over the cube cores (0) and over the others (1).
    busy: [[f64; Pipe::ALL.len()]; 2],
    moved: [[u64; PLACES]; PLACES],
}

fn place(memory: Option<Memory>) -> usize {
    memory.map_or(PLACES - 1, |memory| memory as usize)
}

impl Estimate {
    /// The time in which `pipe` works, summed over all cores of this kind.
    pub fn busy(&self, role: Role, pipe: Pipe) -> f64 {
        self.busy[usize::from(role != Role::Cube)][pipe as usize]
    }

    /// The bytes copied from one memory to another. `None` is GM.
    pub fn moved(&self, from: Option<Memory>, to: Option<Memory>) -> u64 {
        self.moved[place(from)][place(to)]
    }
}

#[derive(Debug)]
pub(crate) struct Clock {
    pub rates: Rates,
    /// The time that every core has reached.
    pub now: f64,
    /// When the present launch began.
    pub origin: f64,
    pub estimate: Estimate,
    pub recorder: Option<Recorder>,
    bus: Bus,
}

impl Clock {
    pub fn new(chip: &Chip) -> Self {
        Self {
            rates: chip.rates(),
            now: 0.0,
            origin: 0.0,
            estimate: Estimate::default(),
            recorder: None,
            bus: Bus::new(chip.l2_bytes),
        }
    }
}

/// What an instruction asks of its pipe.
#[derive(Clone, Copy, Default)]
struct Cost {
    /// Until the pipe can take the next one.
    occupancy: f64,
    /// From then until the result is there.
    latency: f64,
    /// The shared bandwidth lets it end no sooner.
    earliest_end: f64,
    bytes: u64,
}

fn memory(operand: &Operand) -> Option<Memory> {
    if let Space::Local { memory, .. } = operand.space { Some(memory) } else { None }
}

impl Machine {
    /// Holds a core until the launch has handed it its block.
    pub(crate) fn dispatch(&mut self, slot: usize) {
        let (Clock { rates, origin, .. }, core) = (&self.clock, &mut self.cores[slot]);
        let cycles = origin + rates.launch + rates.per_block * f64::from(core.instance.block + 1);
        core.order.times.begin(cycles);
        core.clock = core.clock.max(cycles as u64);
    }

    /// Notes that a core has ended its block.
    pub(crate) fn clock_out(&mut self, slot: usize) {
        let estimate = &mut self.clock.estimate;
        estimate.cycles = estimate.cycles.max(self.cores[slot].order.times.moment(Pipe::S).cycles);
    }

    /// Keeps the scalar unit busy.
    #[inline]
    pub(crate) fn spend(&mut self, slot: usize, call: Call, cycles: f64) {
        self.occupy(slot, call, Pipe::S, Cost { occupancy: cycles, ..Cost::default() });
    }

    pub(crate) fn schedule(&mut self, slot: usize, instruction: &Instruction) {
        let Instruction { call, pipe, reads, writes, peak_cycles, stall_cycles, .. } = *instruction;
        let (Clock { rates, now, estimate, bus, .. }, core) = (&mut self.clock, &self.cores[slot]);
        let (from, to) = match (reads.first(), writes.first()) {
            // The strips that `Iterate` declares are loaded by instructions of their own.
            _ if call == Call::Iterate => return,
            _ if matches!(call, Call::Vector(_)) => {
                estimate.vector_cycles += peak_cycles;
                let occupancy = rates.vector_startup + peak_cycles + stall_cycles;
                let bytes = writes.first().map_or(0, |to| to.span.size());
                return self.occupy(slot, call, pipe, Cost { occupancy, bytes, ..Cost::default() });
            }
            (Some(from), Some(to)) => (from, to),
            _ => {
                let cycles =
                    if call == Call::CopyTiling { rates.load_latency[0] } else { rates.scalar_access };
                return self.spend(slot, call, cycles);
            }
        };
        let in_gm = [from, to]
            .into_iter()
            .find_map(|end| if let Space::Gm(number) = end.space { Some((number, end.span)) } else { None });
        let bytes =
            in_gm.map_or_else(|| writes.iter().map(|to| to.span.size()).sum(), |(_, span)| span.size());
        if reads.len() == 1 {
            estimate.moved[place(memory(from))][place(memory(to))] += bytes;
        }

        let mut cost = Cost { bytes, ..Cost::default() };
        match (pipe, in_gm) {
            (_, Some((number, span))) => {
                let is_store = pipe != Pipe::Mte2;
                let path = match pipe {
                    Pipe::Mte2 if memory(to) == Some(Memory::Ub) => &rates.gm_to_ub,
                    Pipe::Mte2 => &rates.gm_to_l1,
                    Pipe::Mte3 => &rates.ub_to_gm,
                    _ => &rates.l0c_to_gm,
                };
                cost.occupancy = path
                    .spacing
                    .max(bytes as f64 / path.bytes_per_cycle + span.rows as f64 * path.cycles_per_row);
                if bytes > 0 {
                    let passage = bus.pass(*now, rates, path, number, span, is_store);
                    *if passage.is_hit { &mut estimate.l2_hit_bytes } else { &mut estimate.gm_bytes } +=
                        bytes;
                    cost.earliest_end = passage.earliest_end;
                    cost.latency = if is_store {
                        rates.store_latency
                    } else {
                        rates.load_latency[usize::from(passage.is_hit)]
                    };
                }
                // The executor runs the cores in the order of their loads. A store is issued about a tile ahead of
                // its time, and would hold back the loads that follow it.
                if !is_store {
                    let reached =
                        cost.earliest_end.max(core.order.times.next_start(pipe).cycles + cost.occupancy);
                    self.cores[slot].clock = core.clock.max(reached as u64);
                }
            }
            (Pipe::M, _) => {
                estimate.cube_cycles += peak_cycles;
                (cost.occupancy, cost.latency) = (peak_cycles + rates.mmad_startup, rates.mmad_latency);
            }
            (Pipe::Mte1, _) => {
                let path =
                    [Memory::L0A, Memory::L0B].iter().position(|l0| Some(*l0) == memory(to)).unwrap_or(2);
                cost.occupancy = rates.l1_startup + bytes as f64 / rates.l1_to_l0[path];
            }
            (Pipe::Fix, _) => cost.occupancy = rates.l0c_to_gm.spacing.max(bytes as f64 / rates.l0c_to_ub),
            _ => {
                let repeats = bytes.div_ceil(REPEAT_BYTES) as f64;
                estimate.vector_cycles += repeats;
                cost.occupancy = rates.vector_startup
                    + repeats * if reads.len() > 1 { rates.cycles_per_binary_repeat } else { 1.0 };
            }
        }
        self.occupy(slot, call, pipe, cost);
    }

    #[inline]
    fn occupy(&mut self, slot: usize, call: Call, pipe: Pipe, cost: Cost) {
        let core = &mut self.cores[slot];
        let start = core.order.times.next_start(pipe);
        let alone = start.cycles + cost.occupancy;
        let free = if cost.earliest_end > alone { cost.earliest_end } else { alone };
        let placed = core.order.times.occupy(pipe, start.cycles, free, cost.latency);
        let busy = placed.end - placed.start;
        self.clock.estimate.busy[usize::from(core.instance.role != Role::Cube)][pipe as usize] += busy;
        if pipe == Pipe::S {
            core.clock = core.clock.max(free as u64);
        }
        if let Some(recorder) = &mut self.clock.recorder {
            let (bytes, waited, contended) = (cost.bytes as u32, placed.waited as f32, (free - alone) as f32);
            let bar = Bar {
                start: placed.start,
                end: placed.end,
                busy,
                count: 1,
                site: core.site(call),
                bytes,
                waited,
                cause: start.cause,
                contended,
            };
            recorder.push(slot, pipe, bar);
        }
    }
}
