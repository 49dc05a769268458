//! A thread: its frames and registers, its calls, and what it hands control back for.

mod general;
mod quick;

use alloc::{rc::Rc, vec::Vec};

use cxx_base::limits::{MAX_CALL_DEPTH, MAX_STACK_BYTES};
use cxx_base::{IntrinsicId, Position, Scalar};

pub use self::general::FloatStep;
use self::quick::Pause;
use crate::assemble::Code;
use crate::code::FunctionId;
use crate::cost::Tally;
use crate::ir::{Site, Tier};
use crate::memory::Memory;
use crate::pointer::{Pointer, relocation};
use crate::port::{Closed, Port};
use crate::routines::{Callable, Routines};
use crate::step::WINDOW;
use crate::trap::Trap;
use crate::value::{Sink, Taint, Value};
use crate::wraps::Wraps;

/// Fuel runs out at the end of a loop's turn, which is the same place with and without inlining. Only a thread that
/// owes this many steps is stopped at a call, as one in a recursion may be.
const OVERDRAFT: i64 = 1 << 16;
/// Of all frames together.
const MAX_REGISTERS: usize = 1 << 22;

/// Why a thread hands control back. After all but the first two it can be run again.
#[derive(Debug)]
pub enum Exit {
    Returned(Value),
    /// After a division by zero it can go on too, if it is given an answer.
    Trapped(Trap),
    OutOfFuel,
    /// It has so many [`Thread::arguments`], and needs an answer.
    Intrinsic(IntrinsicId, u8),
    Launch(FunctionId, u8),
    /// Through a pointer into the device's memory. It needs an answer.
    Load(u64, Scalar),
    Store(u64, Scalar, Value),
    /// With the device's memory on at least one side.
    Copy {
        to: u64,
        from: u64,
        len: u64,
    },
    /// The thread goes on as if the value could be trusted.
    Tainted(Taint, Sink),
    /// A call of a function that has to be compiled first.
    Missing(FunctionId),
    /// Only while it is watched.
    Statement(Option<u32>),
}

/// What a thread notes beside running.
#[derive(Debug, Default)]
struct Observer {
    watches_statements: bool,
    float_steps: Option<Vec<FloatStep>>,
    wraps: Option<Wraps>,
    /// The thread has exited for the tainted value of the instruction that it is about to perform again.
    is_excused: bool,
}

#[derive(Debug)]
pub(crate) struct Frame {
    pub code: Rc<Code>,
    pub next: usize,
    /// Where its variables start in the stack.
    pub base: usize,
    pub first_register: usize,
    pub caller: Caller,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Caller {
    /// The innermost place in the user's source among the calls that lead here.
    pub at: Position,
    /// How many calls those are, with the inlined ones.
    pub depth: usize,
    /// The register that gets the result.
    pub result: usize,
}

#[derive(Debug)]
pub struct Thread {
    pub memory: Memory,
    /// The steps that it may still take.
    pub fuel: i64,
    pub tally: Tally,
    /// An intrinsic may leave a number here beside its answer, for `__second_result()`.
    pub second_result: u32,
    /// Its fuel when a [`Meter`](crate::Meter) last heard of it.
    pub(crate) fuel_at_pause: i64,
    pub(crate) frames: Vec<Frame>,
    pub(crate) registers: Vec<Value>,
    pub(crate) tier: Tier,
    /// Whether its fuel has last run out at the end of a loop's turn.
    pub(crate) is_at_loop: bool,
    observer: Observer,
    /// What it is to start with.
    start: Option<Rc<Callable>>,
    /// The arguments of that, or of the call that it is making.
    arguments: Vec<Value>,
    /// The register that the result of the present instruction goes to.
    awaited: usize,
    at: Position,
}

impl Thread {
    pub fn new(memory: Memory) -> Self {
        Self {
            memory,
            fuel: 0,
            second_result: 0,
            fuel_at_pause: 0,
            tally: Tally::default(),
            frames: Vec::new(),
            registers: Vec::new(),
            tier: Tier::Plain,
            is_at_loop: false,
            observer: Observer::default(),
            start: None,
            arguments: Vec::new(),
            awaited: 0,
            at: Position::NOWHERE,
        }
    }

    /// Gives a new thread the function that it is to run.
    pub fn start(&mut self, callable: Rc<Callable>, arguments: &[Value]) {
        self.start = Some(callable);
        self.arguments = arguments.into();
    }

    /// Before it runs: makes it exit at each statement of the user's.
    pub fn watch_statements(&mut self) {
        self.observer.watches_statements = true;
    }

    /// Before it runs: makes it keep its operations on floats, until they are taken.
    pub fn watch_floats(&mut self) {
        self.observer.float_steps = Some(Vec::new());
    }

    pub fn take_float_steps(&mut self) -> impl Iterator<Item = FloatStep> {
        self.observer.float_steps.iter_mut().flat_map(|steps| steps.drain(..))
    }

    /// Makes it mark the integers that wrap around.
    pub fn follow_wraps(&mut self, wraps: Wraps) {
        self.observer.wraps = Some(wraps);
    }

    pub fn wraps(&self) -> Option<&Wraps> {
        self.observer.wraps.as_ref()
    }

    /// Notes that a value with the mark of a wrap has reached a sink of whoever serves the exit.
    pub fn note_use(&self, mark: Taint, sink: Sink) {
        self.wraps().into_iter().for_each(|wraps| wraps.note_use(mark, sink, self.at));
    }

    /// From now on it runs optimised code, unless it is watched.
    pub(crate) fn optimise(&mut self) {
        if !self.observer.watches_statements && self.observer.float_steps.is_none() {
            self.tier = Tier::Optimised;
        }
    }

    /// The last `count` arguments of the exit.
    #[inline]
    pub fn arguments(&self, count: u8) -> &[Value] {
        &self.arguments[self.arguments.len().saturating_sub(count.into())..]
    }

    /// Replaces `count` arguments with a result.
    #[inline]
    pub fn answer(&mut self, count: u8, result: Value) {
        self.arguments.truncate(self.arguments.len().saturating_sub(count.into()));
        if let Some(register) = self.registers.get_mut(self.awaited) {
            *register = result;
        }
    }

    /// Counts the work of an intrinsic as steps.
    pub fn charge(&mut self, steps: u64) {
        self.fuel -= steps.min(1 << 32) as i64;
    }

    /// The innermost place in the user's source that is being executed.
    #[inline]
    pub fn position(&self) -> Position {
        self.at
    }

    /// The function that a watched thread is executing.
    pub fn function(&self) -> Option<FunctionId> {
        self.frames.last()?.code.function
    }

    /// The address of `size` bytes at `offset` of a watched thread's innermost frame.
    pub fn variable(&self, offset: u32, size: u32) -> u64 {
        let base = self.frames.last().map_or(0, |frame| frame.base as u32);
        Pointer::Stack { base: base + offset, size, offset: 0 }.bits()
    }

    /// Runs until something concerns the world outside, or until a little after its fuel is used up.
    #[inline]
    pub fn run(&mut self, routines: &Routines) -> Exit {
        self.run_with(routines, &mut Closed)
    }

    /// The same, with no exit for the accesses that `port` makes.
    #[inline]
    pub fn run_with(&mut self, routines: &Routines, port: &mut dyn Port) -> Exit {
        loop {
            let index = match self.take_steps(port) {
                Pause::Intrinsic(intrinsic, count) => return Exit::Intrinsic(intrinsic, count),
                Pause::General(index) => index,
            };
            if let Err(exit) = self.perform(index as usize, routines) {
                return exit;
            }
        }
    }

    #[cold]
    fn enter_first(&mut self, routines: &Routines) -> Result<(), Exit> {
        let callable = self.start.take().ok_or(Exit::Returned(Value::default()))?;
        let caller = Caller { at: Position::NOWHERE, depth: 0, result: 0 };
        Ok(self.push_frame(callable.code(routines, self.tier), self.memory.top, 0, caller)?)
    }

    /// Makes the present instruction the next.
    fn repeat(&mut self) {
        if let Some(frame) = self.frames.last_mut() {
            frame.next -= 1;
        }
    }

    fn call(
        &mut self,
        own: &Code,
        function: FunctionId,
        site: &Site,
        routines: &Routines,
    ) -> Result<(), Exit> {
        let Some(callee) = routines.get(function) else {
            self.repeat();
            return Err(if routines.exists(function) { Exit::Missing(function) } else { Trap::Wild.into() });
        };
        let Some(frame) = self.frames.last() else { return Ok(()) };
        let first_register = frame.first_register + own.registers();
        let depth = frame.caller.depth + 1 + usize::from(site.depth);
        let caller = Caller { at: self.at, depth, result: self.awaited };
        self.push_frame(callee.code(routines, self.tier), self.memory.top, first_register, caller)?;
        if self.fuel < -OVERDRAFT {
            self.is_at_loop = false;
            return Err(Exit::OutOfFuel);
        }
        Ok(())
    }

    /// Its first registers get the arguments.
    #[inline]
    fn push_frame(
        &mut self,
        code: &Rc<Code>,
        base: usize,
        first_register: usize,
        caller: Caller,
    ) -> Result<(), Trap> {
        let top = base + code.frame_bytes;
        let end = first_register + code.registers().max(WINDOW);
        if base + code.own_bytes > MAX_STACK_BYTES || caller.depth >= MAX_CALL_DEPTH || end > MAX_REGISTERS {
            return Err(Trap::StackOverflow);
        }
        let stack = &mut self.memory.stack;
        if stack.data.len() < top {
            stack.data.resize(top, 0);
            stack.taints.resize(top, Taint::UNSET.0);
        }
        if self.registers.len() < end {
            self.registers.resize(end, Value::UNSET);
        }
        let registers = &mut self.registers[first_register..][..code.registers()];
        for (index, register) in registers[..code.parameters].iter_mut().enumerate() {
            *register = self.arguments.get(index).copied().unwrap_or(Value::UNSET);
        }
        let constants = &mut registers[code.body.registers as usize..];
        constants.copy_from_slice(&code.constants);
        for index in &code.addresses {
            constants[usize::from(*index)].bits += relocation(base);
        }
        self.frames.push(Frame { code: code.clone(), next: 0, base, first_register, caller });
        Ok(())
    }

    fn leave(&mut self, result: Value) -> Result<(), Exit> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        if self.frames.is_empty() {
            self.memory.top = frame.base;
            self.at = Position::NOWHERE;
            return Err(Exit::Returned(result));
        }
        self.registers[frame.caller.result] = result;
        Ok(())
    }

    /// Jumps back to the head of a loop.
    fn jump(&mut self, code: &Code, head: usize, routines: &Routines) -> Result<(), Exit> {
        self.frames.last_mut().ok_or(Trap::Unreachable)?.next = head;
        if self.fuel <= 0 {
            self.is_at_loop = true;
            return Err(Exit::OutOfFuel);
        }
        let callable =
            code.function.filter(|_| code.tier != self.tier).and_then(|function| routines.get(function));
        let Some(optimised) = callable.map(|callable| callable.code(routines, self.tier)) else {
            return Ok(());
        };
        match optimised.entrance_for(code, head) {
            Some(next) => self.change_code(optimised, next),
            None => Ok(()),
        }
    }

    /// Lets a plain frame, which has its variables in memory, go on in optimised code.
    #[cold]
    fn change_code(&mut self, code: &Rc<Code>, next: usize) -> Result<(), Exit> {
        let Frame { base, first_register, caller, .. } = self.frames.pop().ok_or(Trap::Unreachable)?;
        self.push_frame(code, base, first_register, caller)?;
        for home in &code.body.homes {
            self.registers[first_register + home.register as usize] =
                self.memory.stack.load(base + home.offset as usize, home.scalar);
        }
        self.frames.last_mut().ok_or(Trap::Unreachable)?.next = next;
        Ok(())
    }
}
