//! The bytes that a call works in beside its operands: a library function's buffer or the stack, and the reserved
//! part of UB. They are written like any others, and hold nothing of use afterwards.

use alloc::vec::Vec;

use super::lanes::Region;
use super::overlap::overlap;
use super::unit::Unit;
use super::{Extent, Mode, SelMode, Source, VectorCall};
use crate::chip::{Arch, Memory};
use crate::fault::{Breach, Fault, Harm, Origin, ScratchPlace, StackUse};
use crate::isa::{Issue, LocalBuffer};
use crate::library::{Layout, layout, spoils_source, stack_end, tmp_size};
use crate::machine::{Core, Machine};
use crate::memory::{Address, Operand, POISON};
use crate::opcode::{Effect, Op, Scope};
use crate::ranges::{Span, clip};
use crate::units::BLOCK_BYTES;

/// `TMP_UB_SIZE`.
const RESERVED_BYTES: u64 = 8 * 1024;

/// Where a library function works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scratch {
    /// In the UB that the buffers of the `TPipe` leave free.
    Stack,
    /// In its `sharedTmpBuffer`, which has no `address` if it was never given a buffer.
    Buffer { address: Option<Address>, bytes: u32 },
}

/// What a call overwrites before it has read all its sources, and what after.
#[derive(Default)]
pub(super) struct Claim {
    pub before: Vec<Operand>,
    pub after: Vec<Operand>,
}

/// Where the stack starts, and its size unless the buffers have passed its end.
fn stack_of(machine: &Machine, slot: usize) -> (u64, Option<u64>) {
    let buffers = &machine.cores[slot].buffers;
    let start = buffers.pipe_end(buffers.latest_pipe, Memory::Ub);
    (start, stack_end(&machine.chip).checked_sub(start))
}

#[doc(hidden)]
impl Core {
    /// `PopStackBuffer`.
    pub fn stack(&self) -> LocalBuffer {
        let (start, room) = stack_of(&self.machine(), self.slot);
        LocalBuffer { address: Address::local(Memory::Ub, start), bytes: room.unwrap_or(0) }
    }
}

impl Unit<'_> {
    /// Finds and checks the scratch of a call with these operands.
    pub fn claim_scratch(&mut self, sources: &[Region], writes: &[Region]) -> Option<Claim> {
        let mut claim = Claim::default();
        if self.call.op.is_library() {
            self.check_library_call(sources, writes.first())?;
        }
        if self.call.op.is_library() || self.call.options.stated.is_some() {
            self.claim_for_library(sources, writes, &mut claim)?;
        }
        if let Some(reserved) = self.reserved_bytes() {
            let place = ScratchPlace::Reserved { start: reserved.start };
            if let Some(source) = sources.iter().find(|source| source.meets(&reserved.row(0))) {
                self.breach(Breach::ScratchOverlap { place, tensor: self.name_of(source) }, Harm::Certain)?;
            }
            claim.before.push(Operand::local(self.slot, Memory::Ub, reserved));
        }
        Some(claim)
    }

    fn claim_for_library(&mut self, sources: &[Region], writes: &[Region], claim: &mut Claim) -> Option<()> {
        let usage = self.usage();
        let layout = layout(&usage);
        // The 950's `Sin` and `Cos` ask for none when they are told their algorithm, and the default one needs none.
        let is_free =
            usage.arch == Arch::Dav3510 && matches!(usage.op, Op::Sin | Op::Cos) && layout == Layout::Unused;
        let asked = usage.options.stated.map_or_else(|| tmp_size(&usage).least, |stated| stated.asked.into());
        let least = if is_free { 0 } else { asked.max(layout.least()) };
        let (place, address, bytes) = match self.call.scratch {
            Scratch::Buffer { address, bytes } => (ScratchPlace::Buffer, address, bytes.into()),
            Scratch::Stack => {
                let (start, room) = stack_of(self.machine, self.slot);
                self.note_stack_use(least, room.unwrap_or(0));
                if room.is_none() && layout == Layout::Measured {
                    // Past the stack's end its size wraps around, which gives a large step.
                    let place = ScratchPlace::Stack { start };
                    return self.breach(Breach::ScratchSize { place, bytes: 0, least }, Harm::Unproven);
                }
                (ScratchPlace::Stack { start }, Some(Address::local(Memory::Ub, start)), room.unwrap_or(0))
            }
        };
        if bytes < least {
            let harm = self.on_this_chip(Harm::certain_if(bytes < layout.least()));
            self.breach(Breach::ScratchSize { place, bytes, least }, harm)?;
        }
        if spoils_source(&usage) {
            // Those that state their scratch take only their first source.
            let taken = if usage.options.stated.is_some() { 1 } else { sources.len() };
            let apart = sources
                .iter()
                .take(taken)
                .filter(|source| !writes.iter().any(|written| overlap(source, written)));
            for source in apart {
                claim.after.extend(source.spans().into_iter().map(|span| source.operand(self.slot, span)));
            }
        }
        if bytes == 0 || bytes < layout.least() {
            return Some(());
        }

        let Some(address) = address else { return self.stop(Fault::WildAddress(None)) };
        let spans = layout.written(bytes, usage.columns).into_iter().filter(|span| !span.is_empty());
        let is_written = spans.clone().next().is_some();
        let start = self.aligned(address, if is_written { BLOCK_BYTES } else { 1 })?;
        claim.before.extend(spans.map(|span| start.operand(self.slot, span)));

        let operands = || sources.iter().chain(writes);
        let is_hit = |operand: &&Region| {
            claim.before.iter().flat_map(|written| written.span.runs()).any(|run| operand.meets(&run))
        };
        let is_inside = |operand: &&Region| {
            place == ScratchPlace::Buffer && operand.meets(&(start.offset..start.offset + bytes))
        };
        let (operand, harm) = match operands().find(is_hit) {
            Some(operand) => (Some(operand), self.on_this_chip(Harm::Certain)),
            None => (operands().find(is_inside), Harm::Unproven),
        };
        if let Some(operand) = operand {
            self.breach(Breach::ScratchOverlap { place, tensor: self.name_of(operand) }, harm)?;
        }
        if self.on_this_chip(Harm::Certain) == Harm::Unproven {
            claim.before.clear();
        }
        Some(())
    }

    fn note_stack_use(&mut self, least: u64, room: u64) {
        let is_tighter = |known: StackUse| least + known.room > known.least + room;
        if least > 0 && self.machine.stack_use.is_none_or(is_tighter) {
            self.machine.stack_use = Some(StackUse { function: self.call.op.api_name(), least, room });
        }
    }

    /// What the call writes from `TMP_UB_OFFSET` on, if any buffer reaches that far. The calls are those that their
    /// pages or `__ASC_USE_RESERVED_UBUF__` name.
    fn reserved_bytes(&self) -> Option<Span> {
        let &VectorCall { op, dtype, mode, extent, .. } = self.call;
        let chip = &self.machine.chip;
        // A form that goes by the compare register leaves loading it to the kernel.
        let selects = |own| mode == Mode::Select(own) && !self.call.sources.contains(&Source::None);
        let bytes = match (chip.arch, op) {
            // 32 copies of the scalar, or of the address of the bits.
            (Arch::Dav2002 | Arch::Dav2201, Op::Select) if selects(SelMode::TensorScalar) => {
                32 * dtype.size()
            }
            (Arch::Dav2002 | Arch::Dav2201, Op::Select) if selects(SelMode::TensorTensor) => 32 * 4,
            (Arch::Dav2201, Op::Power | Op::Sign | Op::Lgamma | Op::Digamma) => 32 * 4,
            (Arch::Dav2002, Op::Brcb) => RESERVED_BYTES,
            // It has no mask register for these, and loads the mask from there.
            (Arch::Dav3510, _) if matches!(extent, Extent::Repeats { .. }) && self.stores_its_mask() => 16,
            _ => return None,
        };
        let start = chip.capacity(Memory::Ub).checked_sub(RESERVED_BYTES)?;
        let is_reserved = chip.usable_ub() <= start;
        (is_reserved && self.machine.cores[self.slot].buffers.top(Memory::Ub) > start)
            .then(|| Span::run(start, bytes))
    }

    fn stores_its_mask(&self) -> bool {
        match self.row.effect {
            Effect::Map { .. } | Effect::Bitwise { .. } | Effect::Move | Effect::Cast => true,
            Effect::Compare => self.call.op != Op::Compare,
            Effect::Reduce(_, scope) => scope != Scope::All,
            Effect::GatherMask => self.call.sources[1] == Source::None,
            _ => false,
        }
    }

    /// Leaves poison in `operands`, which counts as never-written.
    pub fn spoil(&mut self, operands: &[Operand]) {
        for operand in operands {
            let site = self.machine.cores[self.slot].site(self.call.call());
            let origin = Origin::Scratch { op: self.call.op, line: site.line };
            let holes: Vec<_> =
                (0..operand.span.rows).map(|row| (row, 0..operand.span.len, origin.clone())).collect();
            self.machine.fill(site, operand, &holes);
            // Bytes that the memory has not grown to are poison already.
            let end = self.machine.bounds(operand).end as usize;
            let bytes = &mut self.machine.local_mut(self.slot, Memory::Ub).bytes;
            let end = end.min(bytes.len());
            operand.span.runs().for_each(|run| bytes[clip(run, end)].fill(POISON));
        }
    }
}
