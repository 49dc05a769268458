//! Writes the [`Tape`] while a replay runs.
//!
//! The machine reaches this only through a [`Listener`], so a build that makes no tape has none of its code.

use alloc::{boxed::Box, vec, vec::Vec};
use core::any::Any;
use core::fmt::Debug;

use super::tape::{Area, Entry, Flow, Place, ScalarStep, Tape, TapeRequest};
use super::{Trace, TraceRequest};
use crate::chip::{Memory, Pipe};
use crate::machine::{AtomicMode, Core, Instruction, Machine};
use crate::memory::{Operand, POISON, Space};
use crate::opcode::{Call, Op};
use crate::ranges::{ElementSet, Span, clip};

/// No write that stays in bounds comes near this, since it passes through a core's own memory.
const MOST_ENTRY_BYTES: u64 = 1 << 24;

/// What the code that all kernels share tells a listener.
#[derive(Clone, Copy)]
pub(crate) enum Heard<'a> {
    /// Rows are about to be copied, or combined with those in GM.
    Copy { to: &'a Operand, from: &'a Operand, atomic: Option<AtomicMode> },
    /// An instruction of the core `slot` has taken effect.
    End { slot: usize, instruction: &'a Instruction<'a> },
}

pub(crate) trait Listener: Any + Debug {
    fn hear(&mut self, machine: &mut Machine, heard: Heard);
}

/// A write of the instruction in progress.
#[derive(Debug)]
struct Note {
    written: Place,
    /// `None` if they are read when the instruction ends.
    bytes: Option<Vec<u8>>,
    flow: Flow,
}

#[derive(Debug)]
struct Taper {
    request: TapeRequest,
    tape: Tape,
    notes: Vec<Note>,
}

/// `None` in the cube's memories.
fn place_of(operand: &Operand) -> Option<Place> {
    let area = match operand.space {
        Space::Gm(allocation) => Area::Gm(allocation),
        Space::Local { slot, memory: Memory::Ub } => Area::Ub(slot),
        Space::Local { .. } => return None,
    };
    Some(Place::new(area, operand.span.runs()))
}

impl Listener for Taper {
    fn hear(&mut self, machine: &mut Machine, heard: Heard) {
        match heard {
            Heard::Copy { to, from, atomic } => {
                let Some((written, from)) = place_of(to).zip(place_of(from)) else { return };
                let flow = match atomic {
                    Some(mode) => {
                        let held = machine.bytes_at(&written);
                        let op = match mode.call {
                            Call::SetAtomicMax => Op::Max,
                            Call::SetAtomicMin => Op::Min,
                            _ => Op::Add,
                        };
                        Flow::Atomic { op, dtype: mode.dtype, from, held }
                    }
                    None => Flow::Copy(from),
                };
                self.notes.push(Note { written, bytes: None, flow });
            }
            Heard::End { slot, instruction } => {
                if self.notes.is_empty() || !matches!(instruction.call, Call::Vector(_)) {
                    self.note_the_rest(machine, slot, instruction);
                }
                self.enter_notes(machine, slot, instruction.call);
            }
        }
    }
}

impl Taper {
    /// Notes the accesses of the scalar unit, and the writes that nothing has accounted for.
    fn note_the_rest(&mut self, machine: &mut Machine, slot: usize, instruction: &Instruction) {
        let is_scalar = instruction.pipe == Pipe::S;
        let loads = instruction.reads.iter().filter(|read| is_scalar && read.span.size() <= 8);
        for from in loads.filter_map(place_of) {
            let bytes = Some(machine.bytes_at(&from));
            self.notes.push(Note { written: nowhere(slot), bytes, flow: Flow::Load(from) });
        }
        let noted: ElementSet = self.notes.iter().flat_map(|note| note.written.runs()).collect();
        for whole in instruction.writes.iter().filter_map(place_of) {
            let written = Place::new(whole.area, whole.runs().flat_map(|run| noted.gaps_in(run)));
            let flow = match instruction.call {
                Call::DataCopyPad if !noted.is_empty() => Flow::Padding,
                _ if is_scalar && !instruction.is_atomic => Flow::Store,
                _ => Flow::Unfollowed,
            };
            if written.size() > 0 {
                self.notes.push(Note { written, bytes: None, flow });
            }
        }
    }

    fn enter_notes(&mut self, machine: &mut Machine, slot: usize, call: Call) {
        let request = &mut self.request;
        let mut site = machine.cores[slot].site(call);
        let is_numbered = site.instance.block == request.block;
        let call_number = machine.trace.as_ref().filter(|_| is_numbered).map(|trace| trace.steps);
        for (number, Note { written, bytes, flow }) in self.notes.drain(..).enumerate() {
            if written.area == Area::Gm(request.allocation) && written.offset(request.byte).is_some() {
                request.writes = request.writes.saturating_sub(1);
            }
            let (bytes, flow) = match written.area {
                _ if is_numbered || request.has_all_blocks => {
                    (bytes.unwrap_or_else(|| machine.bytes_at(&written)), flow)
                }
                Area::Gm(_) => (Vec::new(), Flow::Elsewhere),
                Area::Ub(_) => continue,
            };
            if let Flow::Scalar(step) = &flow {
                site.line = step.line.or(site.line);
            }
            let siblings = if matches!(flow, Flow::Library(_)) { number as u8 } else { 0 };
            // Keeping them is work too, which a slice of the replay has to count.
            machine.work += bytes.len() as u64 / 2 + 200;
            let entry = Entry { site, core: slot as u16, call_number, written, bytes, flow, siblings };
            self.tape.push(entry, request.most_bytes);
        }
        if let Some(trace) = machine.trace.as_mut().filter(|_| request.writes == 0) {
            trace.is_full = true;
        }
    }
}

fn nowhere(slot: usize) -> Place {
    Place::new(Area::Ub(slot as u16), [])
}

impl Trace {
    /// One that keeps no calls, and makes a tape.
    pub(crate) fn taping(request: TapeRequest) -> Self {
        let counting = TraceRequest {
            block: request.block,
            runs_all_blocks: true,
            from_step: u64::MAX,
            from_tile: None,
            most_events: 1,
            is_brief: false,
        };
        let taper = Taper { request, tape: Tape::default(), notes: Vec::new() };
        Self { listener: Some(Box::new(taper)), ..Self::new(counting) }
    }

    pub fn into_tape(self) -> Option<Tape> {
        let listener: Box<dyn Any> = self.listener?;
        listener.downcast::<Taper>().ok().map(|taper| taper.tape)
    }
}

impl Machine {
    #[inline]
    pub fn keeps_tape(&self) -> bool {
        self.trace.as_ref().is_some_and(|trace| trace.listener.is_some() && !trace.is_full)
    }

    #[inline]
    pub fn tell_listener(&mut self, heard: Heard) {
        if self.keeps_tape() {
            self.with_listener(&mut |listener, machine| listener.hear(machine, heard));
        }
    }

    #[cold]
    fn with_listener(&mut self, act: &mut dyn FnMut(&mut dyn Listener, &mut Self)) {
        let Some(mut listener) = self.trace.as_mut().and_then(|trace| trace.listener.take()) else { return };
        act(&mut *listener, self);
        if let Some(trace) = &mut self.trace {
            trace.listener = Some(listener);
        }
    }

    fn with_taper(&mut self, act: impl FnOnce(&mut Taper, &mut Self)) {
        let mut act = Some(act);
        self.with_listener(&mut |listener, machine| {
            let listener: &mut dyn Any = listener;
            if let Some((taper, act)) = listener.downcast_mut().zip(act.take()) {
                act(taper, machine);
            }
        });
    }

    /// Says what the bytes that the instruction in progress has just `written` were made of.
    pub fn note_flow(&mut self, written: Place, flow: Flow) {
        self.with_taper(|taper, machine| {
            taper.notes.push(Note { bytes: Some(machine.bytes_at(&written)), written, flow });
        });
    }

    /// Enters something that the scalar unit does with no instruction.
    pub fn note_scalar_flow(&mut self, slot: usize, bytes: Vec<u8>, flow: Flow) {
        if self.keeps_tape() {
            self.with_taper(|taper, machine| {
                taper.notes.push(Note { written: nowhere(slot), bytes: Some(bytes), flow });
                taper.enter_notes(machine, slot, Call::Scalar);
            });
        }
    }

    /// Those past the end of the memory are poison.
    fn bytes_at(&mut self, place: &Place) -> Vec<u8> {
        let hull = Span::run(0, place.runs().map(|run| run.end).max().unwrap_or(0));
        let memory = self.source(&match place.area {
            Area::Gm(allocation) => {
                Operand { space: Space::Gm(allocation), ..Operand::local(0, Memory::Ub, hull) }
            }
            Area::Ub(slot) => Operand::local(slot.into(), Memory::Ub, hull),
        });
        let mut bytes = vec![POISON; place.size().min(MOST_ENTRY_BYTES) as usize];
        let mut rest = &mut bytes[..];
        for run in place.runs() {
            let (own, later) = rest.split_at_mut((run.end - run.start).min(rest.len() as u64) as usize);
            let held = &memory[clip(run.start..run.start + own.len() as u64, memory.len())];
            own[..held.len()].copy_from_slice(held);
            rest = later;
        }
        bytes
    }
}

#[doc(hidden)]
impl Core {
    /// Whether the run wants to hear of [`Self::note_scalar`].
    pub fn keeps_tape(&self) -> bool {
        self.machine().keeps_tape()
    }

    pub fn note_scalar(&self, step: ScalarStep) {
        self.machine().note_scalar_flow(self.slot, Vec::new(), Flow::Scalar(step));
    }
}
