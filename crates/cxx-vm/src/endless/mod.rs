//! Proves that a thread will never leave a loop.
//!
//! It runs the rest of the program from the thread's present state on sets of values, until those stop growing (abstract
//! interpretation). A branch that could go either way goes both. If no way then leads out of a loop that the thread is
//! in, none will in the real run, unless a fault stops it first.
//!
//! Whatever the device gives could be anything, so a loop that polls is never accused. Anything that is not understood,
//! such as a store through an unknown pointer, ends the search with no result. `recurrence` is a second way, for a
//! thread that repeats itself exactly.

mod cells;
mod fact;
mod recurrence;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{vec, vec::Vec};
use core::ops::RangeInclusive;

use cxx_base::{Binary, IntrinsicId, Position, Scalar};

use self::cells::Cells;
use self::fact::Fact;
pub use self::recurrence::{OutermostLoop, Recurrence};
use crate::assemble::Code;
use crate::builtin::Builtin;
use crate::code::FunctionId;
use crate::ir::{Action, Callee, Instruction, Operand};
use crate::pointer::Pointer;
use crate::routines::Routines;
use crate::thread::{Frame, Thread};
use crate::value::Taint;

const EVERYWHERE: RangeInclusive<usize> = 0..=usize::MAX;
const EXPONENT_OF_F32: i64 = f32::INFINITY.to_bits() as i64;
const MOST_NESTED_CALLS: usize = 32;
/// After so many turns of a loop, a range grows straight to the limit of a type.
const PATIENT_TURNS: u32 = 8;

/// What a call of an intrinsic can do to the thread that makes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It may end the thread, or write to its memory.
    Unknown,
    Gives(u64),
    GivesAnything,
    /// A pointer that does not lead into the thread's own memory.
    GivesForeignPointer,
    /// Gives such a pointer if its first argument is one.
    KeepsForeignPointer,
}

/// The place of the loop, if the thread is proved to be in an endless one within `looks` instructions.
pub(crate) fn endless_loop(
    thread: &Thread,
    routines: &Routines,
    effect_of: &dyn Fn(IntrinsicId) -> Effect,
    looks: u64,
) -> Option<Position> {
    let mut search = Search { thread, routines, effect_of, looks, bounds: BTreeSet::new(), depth: 0 };
    let mut cells = Cells::default();
    let mut returned: Option<(usize, Fact)> = None;
    // Once the outermost loop can be left, there is nothing more to find.
    let in_loop = |(depth, frame): (usize, &Frame)| Some((depth, frame.code.loop_around(frame.next)?));
    let (outermost, fence) = thread.frames.iter().enumerate().find_map(in_loop)?;
    for (depth, frame) in thread.frames.iter().enumerate().skip(outermost).rev() {
        let own = &thread.registers[frame.first_register..][..frame.code.body.registers as usize];
        let mut registers: Vec<Fact> = own.iter().map(|value| Fact::of(*value)).collect();
        if let Some((register, result)) = returned {
            *registers.get_mut(register - frame.first_register)? = result;
        }
        let fence = if depth == outermost { fence.clone() } else { EVERYWHERE };
        let walk = search.walk(&frame.code, frame.base, frame.next, State { registers, cells }, fence)?;
        let Some((result, after)) = walk.returned else {
            let last = frame.code.body.instructions[*walk.reached.end()];
            let at = if last.site.at.is_users() { last.site.at } else { frame.caller.at };
            return (last.action == Action::Jump(*walk.reached.start() as u32) && at.is_users())
                .then_some(at);
        };
        cells = after;
        returned = Some((frame.caller.result, result));
    }
    None
}

/// What a frame and the memory may hold at an instruction.
#[derive(Clone, PartialEq)]
struct State {
    registers: Vec<Fact>,
    cells: Cells,
}

impl State {
    /// What copying it counts as.
    fn looks(&self) -> usize {
        self.registers.len() / 8 + self.cells.len()
    }
}

/// All that can become of a frame.
struct Walk {
    /// From the first to the last instruction that can be reached.
    reached: RangeInclusive<usize>,
    /// `None` if it cannot return.
    returned: Option<(Fact, Cells)>,
}

/// The instructions of a frame at which ways meet.
struct Junctions {
    /// The search is given up if it gets outside these instructions.
    fence: RangeInclusive<usize>,
    is_junction: Vec<bool>,
    /// By instruction, with the number of times that a loop has changed the state.
    states: BTreeMap<usize, (State, u32)>,
    /// Those whose state has changed since they were last followed.
    pending: BTreeSet<usize>,
}

/// Each method gives `None` to give up.
struct Search<'a> {
    thread: &'a Thread,
    routines: &'a Routines,
    effect_of: &'a dyn Fn(IntrinsicId) -> Effect,
    looks: u64,
    /// The numbers that have been compared with, at which a range may well stop growing.
    bounds: BTreeSet<i64>,
    depth: usize,
}

impl Search<'_> {
    fn spend(&mut self, looks: usize) -> Option<()> {
        self.looks = self.looks.checked_sub(looks as u64)?;
        Some(())
    }

    fn walk(
        &mut self,
        code: &Code,
        base: usize,
        start: usize,
        state: State,
        fence: RangeInclusive<usize>,
    ) -> Option<Walk> {
        let instructions = &code.body.instructions;
        self.spend(instructions.len() / 8)?;
        let mut is_junction = vec![false; instructions.len() + 1];
        for instruction in instructions {
            if let Action::Jump(target) | Action::JumpUnless { label: target, .. } = instruction.action {
                is_junction[target as usize] = true;
            }
        }
        let mut junctions =
            Junctions { fence, is_junction, states: [(start, (state, 0))].into(), pending: [start].into() };
        let mut walk = Walk { reached: start..=start, returned: None };
        while let Some(first) = junctions.pending.pop_first() {
            let state = junctions.states.get(&first)?.0.clone();
            self.spend(state.looks())?;
            let last = self.follow(code, base, first, state, &mut junctions, &mut walk.returned)?;
            walk.reached = first.min(*walk.reached.start())..=last.max(*walk.reached.end());
        }
        Some(walk)
    }

    /// Goes on from a junction up to the next, and gives the last instruction on the way.
    fn follow(
        &mut self,
        code: &Code,
        base: usize,
        mut index: usize,
        mut state: State,
        junctions: &mut Junctions,
        returned: &mut Option<(Fact, Cells)>,
    ) -> Option<usize> {
        loop {
            self.spend(1)?;
            let instruction = code.body.instructions.get(index)?;
            let [a, b] = [instruction.a, instruction.b].map(|operand| read(operand, code, base, &state));
            match instruction.action {
                Action::Jump(target) => {
                    return self.arrive(junctions, index, target as usize, state).map(|()| index);
                }
                Action::JumpUnless { test, scalar, label } => {
                    let outcome = self.compare(test, scalar, a, b);
                    if outcome != Some(true) {
                        let mut taken = state.clone();
                        if !scalar.is_float() {
                            narrow(&mut taken, instruction, opposite(test), scalar, [a, b]);
                        }
                        self.arrive(junctions, index, label as usize, taken)?;
                    }
                    if outcome == Some(false) {
                        return Some(index);
                    }
                    narrow(&mut state, instruction, test, scalar, [a, b]);
                }
                Action::Return => {
                    self.spend(state.looks())?;
                    *returned = Some(match returned.take() {
                        Some((result, cells)) => {
                            (result.join(a), cells.join(&state.cells, &self.thread.memory, Fact::join))
                        }
                        None => (a, state.cells),
                    });
                    return Some(index);
                }
                _ => {
                    let result = self.perform(instruction, [a, b], code, base, &mut state)?;
                    instruction.to.into_iter().for_each(|to| state.registers[to as usize] = result);
                }
            }
            if junctions.is_junction[index + 1] {
                return self.arrive(junctions, index, index + 1, state).map(|()| index);
            }
            index += 1;
        }
    }

    fn arrive(&mut self, junctions: &mut Junctions, from: usize, to: usize, state: State) -> Option<()> {
        junctions.fence.contains(&to).then_some(())?;
        self.spend(2 * state.looks())?;
        let Some((old, turns)) = junctions.states.get_mut(&to) else {
            junctions.states.insert(to, (state, 0));
            junctions.pending.insert(to);
            return Some(());
        };
        let is_turn = to <= from;
        let bounds = (*turns < PATIENT_TURNS).then_some(&self.bounds);
        let merge = |old: Fact, new: Fact| if is_turn { old.widen(new, bounds) } else { old.join(new) };
        let registers =
            old.registers.iter().zip(&state.registers).map(|(old, new)| merge(*old, *new)).collect();
        let merged = State { registers, cells: old.cells.join(&state.cells, &self.thread.memory, merge) };
        if merged != *old {
            *old = merged;
            *turns += u32::from(is_turn);
            junctions.pending.insert(to);
        }
        Some(())
    }

    fn compare(&mut self, test: Binary, scalar: Scalar, a: Fact, b: Fact) -> Option<bool> {
        for bound in [a, b].into_iter().filter_map(Fact::bits).filter(|_| !scalar.is_float()) {
            self.bounds.extend([(bound as i64).saturating_sub(1), bound as i64]);
        }
        // A float that grows by too small a step stays at a power of two.
        for bound in [a, b].into_iter().filter_map(Fact::bits).filter(|_| scalar == Scalar::F32) {
            self.bounds.insert(bound.saturating_sub(1) as i64 & EXPONENT_OF_F32);
        }
        Fact::compare(test, scalar, a, b)
    }

    /// Gives the result of an instruction that goes on with the next.
    fn perform(
        &mut self,
        instruction: &Instruction,
        [a, b]: [Fact; 2],
        code: &Code,
        base: usize,
        state: &mut State,
    ) -> Option<Fact> {
        let memory = &self.thread.memory;
        let moved = |bytes: u32| a.indexed(Fact::known(bytes.into()), 1);
        Some(match instruction.action {
            Action::Move => a,
            Action::Truncate(scalar) => a.truncated(scalar),
            Action::Convert(from, to) => a.converted(from, to),
            Action::Negate(scalar) => {
                a.bits().map_or(Fact::ANY.truncated(scalar), |a| Fact::known(scalar.negate(a)))
            }
            Action::Binary(test, scalar) if test.compares() => self
                .compare(test, scalar, a, b)
                .map_or(Fact::ANY.truncated(Scalar::Bool), |it| Fact::known(it.into())),
            Action::Binary(operator, scalar) => Fact::binary(operator, scalar, a, b),
            Action::Offset(bytes) => moved(bytes),
            Action::Index { stride, bound: 0 } => a.indexed(b, stride),
            Action::Index { stride, bound } => a.indexed(b.clipped(0, i64::from(bound) - 1)?, stride),
            Action::CheckIndex => a,
            Action::Load { scalar, offset } => state.cells.load(moved(offset), scalar, memory),
            Action::Store { scalar, offset } => {
                state.cells.store(moved(offset), scalar, b).map(|()| Fact::ANY)?
            }
            Action::Copy(len) => state.cells.copy(a, b, len.into(), memory).map(|()| Fact::ANY)?,
            Action::Fill { len, taint } => {
                let contents = if taint == Taint::CLEAN { Fact::known(0) } else { Fact::ANY };
                state.cells.fill(a, len.into(), contents).map(|()| Fact::ANY)?
            }
            Action::Call { callee, .. } => {
                let operands = &code.body.arguments[instruction.arguments()];
                let arguments: Vec<Fact> = operands.iter().map(|it| read(*it, code, base, state)).collect();
                let top = base + instruction.site.top as usize;
                match callee {
                    Callee::Function(function) => self.call(function, arguments, top, &mut state.cells)?,
                    Callee::Pointer => {
                        let Pointer::Function(function) = Pointer::from_bits(a.bits()?) else { return None };
                        self.call(FunctionId(function), arguments, top, &mut state.cells)?
                    }
                    Callee::Builtin(builtin) => self.builtin(builtin, &arguments, &mut state.cells)?,
                    Callee::Intrinsic(intrinsic) => match (self.effect_of)(intrinsic) {
                        Effect::Unknown => return None,
                        Effect::Gives(bits) => Fact::known(bits),
                        Effect::KeepsForeignPointer if arguments.first()?.is_foreign() => Fact::Foreign,
                        Effect::GivesAnything | Effect::KeepsForeignPointer => Fact::ANY,
                        Effect::GivesForeignPointer => Fact::Foreign,
                    },
                    Callee::Launch(_) => Fact::ANY,
                }
            }
            Action::Trap(_) => return None,
            _ => Fact::ANY,
        })
    }

    /// A callee that cannot return has a loop of its own to blame, which the thread is not in yet.
    fn call(
        &mut self,
        function: FunctionId,
        mut registers: Vec<Fact>,
        base: usize,
        cells: &mut Cells,
    ) -> Option<Fact> {
        let routines = self.routines;
        let code = routines
            .get(function)
            .filter(|_| self.depth < MOST_NESTED_CALLS)?
            .code(routines, self.thread.tier);
        registers.resize(code.body.registers as usize, Fact::ANY);
        self.depth += 1;
        let walk =
            self.walk(code, base, 0, State { registers, cells: core::mem::take(cells) }, EVERYWHERE)?;
        self.depth -= 1;
        let (result, after) = walk.returned?;
        *cells = after;
        cells.forget_stack_from(base);
        Some(result)
    }

    fn builtin(&mut self, builtin: Builtin, arguments: &[Fact], cells: &mut Cells) -> Option<Fact> {
        let [a, b, c] = [0, 1, 2].map(|index| arguments.get(index).copied().unwrap_or(Fact::known(0)));
        let len = |fact: Fact| fact.bits().unwrap_or(u64::MAX);
        Some(match builtin {
            // Nothing that is already known lies in a new block.
            Builtin::Malloc => Fact::Foreign,
            Builtin::Free | Builtin::Memcmp | Builtin::Strlen | Builtin::Strcmp | Builtin::BytesFrom => {
                Fact::ANY
            }
            Builtin::Trusted => a,
            Builtin::Memmove => cells.copy(a, b, len(c), &self.thread.memory).map(|()| a)?,
            Builtin::Memset => cells.fill(a, len(c), Fact::ANY).map(|()| a)?,
            Builtin::Snprintf => cells.fill(a, len(b), Fact::ANY).map(|()| Fact::ANY)?,
            _ if builtin.is_pure() => a.bits().zip(b.bits()).map_or(Fact::ANY, |(a, b)| {
                Fact::known(Scalar::F64.nearest(builtin.maths(f64::from_bits(a), f64::from_bits(b))))
            }),
            _ => return None,
        })
    }
}

fn read(operand: Operand, code: &Code, base: usize, state: &State) -> Fact {
    match operand {
        Operand::Register(register) => state.registers[register as usize],
        Operand::Constant(bits) => Fact::known(bits),
        Operand::Address { variable, offset } => {
            Fact::known(code.body.variables[variable as usize].address(base, offset))
        }
    }
}

/// Keeps of the first operand of a branch the values for which `test` holds.
fn narrow(state: &mut State, branch: &Instruction, test: Binary, scalar: Scalar, [a, b]: [Fact; 2]) {
    if let Operand::Register(register) = branch.a {
        state.registers[register as usize] = a.such_that(test, scalar, b);
    }
}

/// For integers.
fn opposite(test: Binary) -> Binary {
    match test {
        Binary::Equal => Binary::NotEqual,
        Binary::NotEqual => Binary::Equal,
        Binary::Less => Binary::GreaterEqual,
        Binary::LessEqual => Binary::Greater,
        Binary::Greater => Binary::LessEqual,
        _ => Binary::Less,
    }
}
