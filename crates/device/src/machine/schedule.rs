//! Gives each instruction its place in time on its pipe, and charges that time to its line.

use super::{Instruction, Machine};
use crate::chip::Pipe;
use crate::clock::{Account, Bar, Clock, Cost, Demand, Direction, Transfer};
use crate::memory::{Operand, Space};
use crate::opcode::Call;
use crate::ranges::Span;
use crate::site::{Line, Site};
use crate::units::BLOCK_BYTES;

impl Machine {
    /// Holds a core until the launch has handed it its block.
    pub fn dispatch(&mut self, slot: usize) {
        let Clock { rates, origin, .. } = &self.clock;
        let core = &mut self.cores[slot];
        let cycles = origin + rates.launch + rates.per_block * f64::from(core.instance.block + 1);
        core.order.times.begin(cycles);
        core.clock = core.clock.max(cycles as u64);
        self.clock.estimate.lines.launches += u32::from(slot == 0 && core.instance.block == 0);
    }

    /// Notes that a core has ended its block.
    pub fn clock_out(&mut self, slot: usize) {
        let estimate = &mut self.clock.estimate;
        estimate.cycles = estimate.cycles.max(self.cores[slot].order.times.moment(Pipe::S).cycles);
    }

    /// Keeps the scalar unit busy.
    #[inline]
    pub fn spend(&mut self, slot: usize, call: Call, cycles: f64) {
        self.spend_on(slot, call, self.cores[slot].line, cycles);
    }

    /// The same, for another line than the one that the core has reached. A scalar loop comes here for every access,
    /// so all that is rare is left to [`Self::spend_in_full`].
    #[inline(always)]
    pub fn spend_on(&mut self, slot: usize, call: Call, line: Option<Line>, cycles: f64) {
        let Clock { estimate, recorder, what_if, .. } = &mut self.clock;
        let core = &mut self.cores[slot];
        if core.order.times.has_waits() || recorder.is_some() || what_if.is_some() {
            return self.spend_in_full(slot, call, line, cycles);
        }
        // Through `i64`, the conversion is one instruction.
        core.clock = core.clock.max(core.order.times.occupy_scalar_unit(cycles) as i64 as u64);
        estimate.count_busy(core.instance.role, Pipe::S, cycles);
        if let Some(line) = line.or(core.last_line) {
            estimate.lines.account(line, core.instance.role).charge(call, Pipe::S, cycles);
        }
    }

    #[inline(never)]
    fn spend_in_full(&mut self, slot: usize, call: Call, line: Option<Line>, cycles: f64) {
        let is_free = match (&self.clock.what_if, line) {
            (Some(what_if), Some(line)) => what_if.is_scalar_work_free(line),
            _ => false,
        };
        let occupancy = if is_free { 0.0 } else { cycles };
        self.occupy(slot, call, line, Pipe::S, Demand { occupancy, ..Demand::default() });
    }

    /// The account of the line that the core has reached.
    pub fn account(&mut self, slot: usize) -> Option<&mut Account> {
        let core = &self.cores[slot];
        Some(self.clock.estimate.lines.account(core.line.or(core.last_line)?, core.instance.role))
    }

    /// Charges the waits of the call that the core is making to that call's line.
    #[inline]
    pub fn charge_waits(&mut self, slot: usize) {
        if let Some(waits) = self.cores[slot].order.times.take_waits()
            && let Some(account) = self.account(slot)
        {
            account.waited.iter_mut().zip(waits).for_each(|(sum, wait)| *sum += wait);
        }
    }

    pub(super) fn schedule(&mut self, slot: usize, instruction: &Instruction) {
        let Instruction { call, pipe, reads, writes, .. } = *instruction;
        let estimate = &mut self.clock.estimate;
        let demand = match &instruction.cost {
            Cost::Nothing => return,
            &Cost::Scalar(cycles) => return self.spend(slot, call, cycles),
            &Cost::Arithmetic { occupancy, latency, at_peak } => {
                *if pipe == Pipe::M { &mut estimate.cube_cycles } else { &mut estimate.vector_cycles } +=
                    at_peak;
                let bytes = writes.first().map_or(0, |to| to.span.size());
                Demand { occupancy, latency, bytes, ..Demand::default() }
            }
            &Cost::LocalCopy { occupancy, at_peak } => {
                let bytes = writes.iter().map(|to| to.span.size()).sum();
                estimate.vector_cycles += at_peak;
                estimate.count_moved(reads[0].memory(), writes[0].memory(), bytes);
                Demand { occupancy, bytes, ..Demand::default() }
            }
            Cost::GmCopy(path) => {
                let mut demand = self.cross_bus(slot, pipe, path, &reads[0], &writes[0]);
                // A copy that rearranges may touch several rectangles of GM.
                let loads = reads[1..]
                    .iter()
                    .map(|from| [from, &writes[0]])
                    .filter(|[from, _]| from.memory().is_none());
                let stores =
                    writes[1..].iter().map(|to| [&reads[0], to]).filter(|[_, to]| to.memory().is_none());
                for [from, to] in loads.chain(stores) {
                    let next = self.cross_bus(slot, pipe, path, from, to);
                    let occupancy = demand.occupancy + next.occupancy;
                    demand = Demand { occupancy, bytes: demand.bytes + next.bytes, ..next };
                }
                demand
            }
        };
        self.occupy(slot, call, self.cores[slot].line, pipe, demand);
    }

    fn cross_bus(
        &mut self,
        slot: usize,
        pipe: Pipe,
        path: &Transfer,
        from: &Operand,
        to: &Operand,
    ) -> Demand {
        let (direction, allocation, span) = match (from.space, to.space) {
            (Space::Gm(allocation), _) => (Direction::Load, allocation, from.span),
            (_, Space::Gm(allocation)) => (Direction::Store, allocation, to.span),
            _ => return Demand::default(),
        };
        let span = self.charge_copy(slot, path, span);
        let demand = self.clock.cross_bus(path, direction, allocation, span);
        self.clock.estimate.count_moved(from.memory(), to.memory(), demand.bytes);
        // The executor runs the cores in the order of their loads. A store is issued about a tile ahead of its time,
        // and would hold back the loads that follow it.
        if direction == Direction::Load {
            let core = &mut self.cores[slot];
            let reached =
                demand.earliest_end.max(core.order.times.next_start(pipe).cycles + demand.occupancy);
            core.clock = core.clock.max(reached as u64);
        }
        demand
    }

    /// Counts a transfer of `span` in GM for its line, and gives the span that the clock is to time.
    fn charge_copy(&mut self, slot: usize, path: &Transfer, span: Span) -> Span {
        let gm_line = self.clock.rates.line;
        let Some(Account { line, copies, .. }) = self.account(slot) else { return span };
        let line = *line;
        let aligned = aligned(span, gm_line);
        copies.count += 1;
        copies.bytes += span.size();
        copies.rows += if span.is_contiguous() { 1 } else { span.rows };
        copies.unaligned += u64::from(aligned != span);
        copies.at_peak += span.size() as f64 / path.bytes_per_cycle;
        if self.clock.what_if.as_ref().is_some_and(|it| it.is_aligned(line)) { aligned } else { span }
    }

    #[inline]
    fn occupy(&mut self, slot: usize, call: Call, line: Option<Line>, pipe: Pipe, demand: Demand) {
        // At its end every kernel waits for the work that is left, which is no line's doing.
        if call == Call::Return {
            self.cores[slot].order.times.take_waits();
        }
        self.charge_waits(slot);
        let core = &mut self.cores[slot];
        let start = core.order.times.next_start(pipe);
        let alone = start.cycles + demand.occupancy;
        let free = if demand.earliest_end > alone { demand.earliest_end } else { alone };
        let placed = core.order.times.occupy(pipe, start.cycles, free, demand.latency);
        let busy = if pipe == Pipe::S { demand.occupancy } else { placed.end - placed.start };
        self.clock.estimate.count_busy(core.instance.role, pipe, busy);
        if pipe == Pipe::S {
            core.clock = core.clock.max(free as u64);
        }
        if let Some(line) = line.or(core.last_line) {
            self.clock.estimate.lines.account(line, core.instance.role).charge(call, pipe, busy);
        }
        if let Some(what_if) = &self.clock.what_if {
            what_if.note_call(Site { line, ..core.site(call) }, pipe);
        }
        if let Some(recorder) = &mut self.clock.recorder {
            let bytes = demand.bytes as u32;
            let waited = placed.waited as f32;
            let contended = (free - alone) as f32;
            let bar = Bar {
                start: placed.start,
                end: placed.end,
                busy,
                count: 1,
                site: Site { line, ..core.site(call) },
                bytes,
                waited,
                cause: start.cause,
                contended,
            };
            recorder.push(slot, pipe, bar);
        }
    }
}

/// The nearest span whose rows lie whole data blocks apart, and begin on a line of GM if they are long enough to fill one.
fn aligned(span: Span, gm_line: u64) -> Span {
    let stretch = if span.is_contiguous() { span.size() } else { span.len };
    let is_long = stretch >= gm_line;
    let unit = if is_long && !span.is_contiguous() { gm_line } else { BLOCK_BYTES };
    let start = if is_long { span.start & !(gm_line - 1) } else { span.start };
    let pitch = if span.rows > 1 { span.pitch.next_multiple_of(unit) } else { span.pitch };
    Span { start, pitch, ..span }
}
