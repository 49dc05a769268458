//! Executes the compact form.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::IntrinsicId;
use cxx_base::Position;
use cxx_base::limits::{MAX_CALL_DEPTH, MAX_STACK_BYTES};

use crate::builtin::check_index;
use crate::pointer::advance;
use crate::{Builtin, FunctionId, Memory, Op, Pointer, Routine, Scalar, Taint, Trap, Value};

/// By function; `None` for one that has not been compiled.
pub type Routines = [Option<Rc<Routine>>];

/// Filling or copying this many bytes counts as a step.
const BYTES_PER_STEP: u64 = 32;

/// What a tainted value has reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sink {
    Branch,
    Address,
    /// Of an intrinsic.
    Argument,
}

/// Why a thread hands control back. After all but the first two it can be run again.
#[derive(Debug)]
pub enum Exit {
    Returned(Value),
    Trapped(Trap),
    OutOfFuel,
    /// Its arguments are on the stack, and [`Thread::answer`] replaces them with the result.
    Intrinsic(IntrinsicId, u8),
    Launch(FunctionId, u8),
    /// From the device's memory. It needs an answer.
    Load(Pointer, Scalar),
    Store(Pointer, Scalar, Value),
    /// With the device's memory on at least one side.
    Copy {
        to: u64,
        from: u64,
        len: u64,
    },
    /// The thread goes on as if the value were clean.
    Tainted(Taint, Sink),
    /// A call of a function that has to be compiled first.
    Missing(FunctionId),
    /// Only while it is watched.
    Statement(Option<u32>),
}

#[derive(Debug)]
struct Frame {
    routine: Rc<Routine>,
    next: usize,
    base: usize,
    /// The height of the stack of values below the call's arguments.
    floor: usize,
}

#[derive(Debug)]
pub struct Thread {
    pub memory: Memory,
    pub is_watched: bool,
    values: Vec<Value>,
    frames: Vec<Frame>,
    /// Work that was done for it, which its next run pays for.
    debt: u64,
}

impl Thread {
    pub fn new(memory: Memory) -> Self {
        Self { memory, is_watched: false, values: Vec::new(), frames: Vec::new(), debt: 0 }
    }

    /// Makes `routine` the next to run.
    pub fn call(&mut self, routine: Rc<Routine>, arguments: &[Value]) -> Result<(), Trap> {
        self.values.extend_from_slice(arguments);
        self.enter(routine, arguments.len())
    }

    /// The top `count` values.
    #[inline]
    pub fn arguments(&self, count: u8) -> &[Value] {
        &self.values[self.values.len().saturating_sub(count.into())..]
    }

    /// Replaces `count` arguments with a result.
    #[inline]
    pub fn answer(&mut self, count: u8, result: Value) {
        self.values.truncate(self.values.len().saturating_sub(count.into()));
        self.values.push(result);
    }

    /// Counts the work of an intrinsic as steps.
    pub fn charge(&mut self, steps: u64) {
        self.debt += steps.min(1 << 32);
    }

    /// The innermost place in the user's source that is being executed.
    #[inline]
    pub fn position(&self) -> Position {
        let places =
            self.frames.iter().rev().map(|frame| frame.routine.code[frame.next.saturating_sub(1)].at);
        places.into_iter().find(|at| at.is_users()).unwrap_or(Position::NOWHERE)
    }

    /// The function that is being executed.
    pub fn function(&self) -> Option<FunctionId> {
        self.frames.last()?.routine.function
    }

    /// The address of `size` bytes at `offset` of the innermost frame.
    pub fn variable(&self, offset: u32, size: u32) -> u64 {
        let base = self.frames.last().map_or(0, |frame| frame.base as u32);
        Pointer::Stack { base: base + offset, size, offset: 0 }.bits()
    }

    #[inline]
    fn enter(&mut self, routine: Rc<Routine>, count: usize) -> Result<(), Trap> {
        let base = self.memory.top;
        let floor = self.values.len().saturating_sub(count);
        let top = base + (routine.frame_bytes as usize).max(8 * count);
        let stack = &mut self.memory.stack;
        if top > MAX_STACK_BYTES || self.frames.len() >= MAX_CALL_DEPTH {
            return Err(Trap::StackOverflow);
        }
        if stack.data.len() < top {
            stack.data.resize(top, 0);
            stack.taints.resize(top, Taint::UNSET.0);
        }
        for (slot, value) in self.values[floor..].iter().enumerate() {
            stack.store(base + 8 * slot, Scalar::U64, *value);
        }
        self.values.truncate(floor);
        self.memory.top = top;
        self.frames.push(Frame { routine, next: 0, base, floor });
        Ok(())
    }

    /// Runs for at most about `fuel` steps, and takes those that it used from it.
    pub fn run(&mut self, routines: &Routines, fuel: &mut i64) -> Exit {
        *fuel -= core::mem::take(&mut self.debt) as i64;
        loop {
            let Some(frame) = self.frames.last() else {
                return Exit::Returned(self.values.pop().unwrap_or_default());
            };
            let (routine, base, mut next, mut left) = (frame.routine.clone(), frame.base, frame.next, *fuel);
            let transfer = self.run_frame(&routine, base, &mut next, &mut left);
            *fuel = left;
            let Some(frame) = self.frames.last_mut() else { continue };
            frame.next = next;
            match transfer {
                Err(exit) => return exit,
                Ok(None) => {
                    let result = self.values.pop().unwrap_or_default();
                    self.values.truncate(frame.floor);
                    self.values.push(result);
                    self.memory.top = base;
                    self.frames.pop();
                }
                Ok(Some((function, count, is_indirect))) => {
                    let callee = match routines.get(function.0 as usize) {
                        Some(Some(callee)) => callee.clone(),
                        Some(None) => {
                            frame.next -= 1;
                            return Exit::Missing(function);
                        }
                        None => return Exit::Trapped(Trap::Wild),
                    };
                    self.values.truncate(self.values.len() - usize::from(is_indirect));
                    if let Err(trap) = self.enter(callee, count.into()) {
                        return Exit::Trapped(trap);
                    }
                    if *fuel <= 0 {
                        return Exit::OutOfFuel;
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn pop(&mut self) -> Value {
        self.values.pop().unwrap_or_default()
    }

    /// Runs until the function returns, which gives `None`, or calls: the callee, its number of arguments, and
    /// whether a pointer to it lies above them.
    #[inline(always)]
    fn run_frame(
        &mut self,
        routine: &Routine,
        base: usize,
        next: &mut usize,
        fuel: &mut i64,
    ) -> Result<Option<(FunctionId, u8, bool)>, Exit> {
        // Pops a value that steers. A tainted one is reported, and the operation then starts again on a clean one.
        macro_rules! steering {
            ($sink:expr) => {{
                let value = self.pop();
                if value.taint != Taint::CLEAN {
                    self.values.push(value.bits.into());
                    *next -= 1;
                    return Err(Exit::Tainted(value.taint, $sink));
                }
                value.bits
            }};
        }
        macro_rules! change_top {
            (|$bits:ident| $changed:expr) => {{
                if let Some(top) = self.values.last_mut() {
                    let $bits = top.bits;
                    top.bits = $changed;
                }
                continue;
            }};
        }
        let code = &routine.code[..];
        loop {
            let Some(instruction) = code.get(*next) else { return Ok(None) };
            *next += 1;
            *fuel -= 1;
            let result = match instruction.op {
                Op::Constant(bits) | Op::Global(bits) => bits.into(),
                Op::Function(function) => Pointer::Function(function.0).bits().into(),
                Op::Frame { base: start, size, offset } => {
                    Pointer::Stack { base: base as u32 + start, size, offset: offset.into() }.bits().into()
                }
                Op::Offset(bytes) => change_top!(|address| advance(address, bytes.into())),
                Op::Index { stride, bound } => {
                    let (index, address) = (self.pop(), self.pop());
                    if bound != 0 && index.bits >= bound.into() && index.taint == Taint::CLEAN {
                        return Err(Exit::Trapped(Trap::Index {
                            index: index.bits as i64,
                            bound: bound.into(),
                        }));
                    }
                    let bytes = (index.bits as i64).saturating_mul(stride.into());
                    Value { bits: advance(address.bits, bytes), taint: address.taint.max(index.taint) }
                }
                Op::Load(scalar) => {
                    let address = steering!(Sink::Address);
                    self.load(address, scalar)?
                }
                Op::LoadFrame(scalar, offset) => self.memory.stack.load(base + offset as usize, scalar),
                Op::LoadMember { scalar, slot, offset } => {
                    let object = self.memory.stack.load(base + slot as usize, Scalar::U64);
                    if object.taint != Taint::CLEAN {
                        self.memory.stack.store(base + slot as usize, Scalar::U64, object.bits.into());
                        *next -= 1;
                        return Err(Exit::Tainted(object.taint, Sink::Address));
                    }
                    self.load(advance(object.bits, offset.into()), scalar)?
                }
                Op::Store(scalar) => {
                    let (address, value) = (steering!(Sink::Address), self.pop());
                    self.values.push(address.into());
                    match self.memory.store(address, scalar, value) {
                        Ok(()) => continue,
                        Err(Trap::DeviceMemory) => {
                            return Err(Exit::Store(Pointer::from_bits(address), scalar, value));
                        }
                        Err(trap) => return Err(Exit::Trapped(trap)),
                    }
                }
                Op::StoreFrame(scalar, offset) => {
                    let value = self.pop();
                    self.memory.stack.store(base + offset as usize, scalar, value);
                    continue;
                }
                Op::Copy(len) => {
                    let (to, from, len) = (steering!(Sink::Address), self.pop().bits, len.into());
                    self.values.push(to.into());
                    *fuel -= (len / BYTES_PER_STEP) as i64;
                    match self.memory.copy(to, from, len) {
                        Ok(()) => continue,
                        Err(Trap::DeviceMemory) => return Err(Exit::Copy { to, from, len }),
                        Err(trap) => return Err(Exit::Trapped(trap)),
                    }
                }
                Op::Zero(len) | Op::Unset(len) => {
                    let address = self.pop();
                    let taint = if instruction.op == Op::Zero(len) { Taint::CLEAN } else { Taint::UNSET };
                    *fuel -= (u64::from(len) / BYTES_PER_STEP) as i64;
                    self.memory.fill(address.bits, len.into(), 0, taint).map_err(Exit::Trapped)?;
                    address
                }
                Op::Binary(op, scalar) => {
                    let (right, left) = (self.pop(), self.pop());
                    let bits = match op.apply(scalar, left.bits, right.bits) {
                        Some(bits) => bits,
                        None if right.taint > Taint::UNSET => 0,
                        None if right.taint == Taint::UNSET => {
                            self.values.extend([left, 0.into()]);
                            *next -= 1;
                            return Err(Exit::Tainted(Taint::UNSET, Sink::Branch));
                        }
                        // One value stays in the quotient's place, so that the caller may answer and go on.
                        None => {
                            self.values.push(left);
                            return Err(division_by_zero());
                        }
                    };
                    Value { bits, taint: left.taint.max(right.taint) }
                }
                Op::BinaryWith(op, scalar, right) => {
                    change_top!(|left| op.apply(scalar, left, right).ok_or_else(division_by_zero)?)
                }
                Op::Negate(scalar) => change_top!(|bits| scalar.negate(bits)),
                Op::Convert(from, to) => change_top!(|bits| from.convert(to, bits)),
                Op::Pop => {
                    self.pop();
                    continue;
                }
                Op::Jump(distance) => {
                    *next = next.wrapping_add_signed(distance as isize);
                    if *fuel <= 0 {
                        return Err(Exit::OutOfFuel);
                    }
                    continue;
                }
                Op::JumpIfZero(distance) => {
                    if steering!(Sink::Branch) == 0 {
                        *next = next.wrapping_add_signed(distance as isize);
                    }
                    continue;
                }
                Op::Statement(variables) if self.is_watched => return Err(Exit::Statement(variables)),
                Op::Statement(_) => continue,
                Op::Call(function, count) => return Ok(Some((function, count, false))),
                Op::CallPointer(count) => {
                    return match Pointer::from_bits(self.values.last().map_or(0, |callee| callee.bits)) {
                        Pointer::Function(function) => Ok(Some((FunctionId(function), count, true))),
                        Pointer::Null => Err(Exit::Trapped(Trap::Null)),
                        _ => Err(Exit::Trapped(Trap::Wild)),
                    };
                }
                // Every subscript of a container comes here.
                Op::Builtin(Builtin::CheckIndex, 2) => {
                    let (bound, index) = (self.pop().bits, self.pop().bits);
                    check_index(index, bound).map_err(Exit::Trapped)?.into()
                }
                Op::Builtin(builtin, count) => {
                    let floor = self.values.len().saturating_sub(count.into());
                    let (result, bytes) =
                        builtin.apply(&self.values[floor..], &mut self.memory).map_err(Exit::Trapped)?;
                    self.values.truncate(floor);
                    *fuel -= (bytes / BYTES_PER_STEP) as i64;
                    result
                }
                Op::Intrinsic(intrinsic, count) => return Err(Exit::Intrinsic(intrinsic, count)),
                Op::Launch(kernel, count) => return Err(Exit::Launch(kernel, count)),
                Op::Attribute(_) => 0.into(),
                Op::Return => return Ok(None),
                Op::MissingReturn => return Err(Exit::Trapped(Trap::MissingReturn)),
                Op::Fault(number) => {
                    let fault = routine.faults.get(number as usize).cloned();
                    return Err(Exit::Trapped(fault.map_or(Trap::Unreachable, Trap::Uncompiled)));
                }
                Op::Unreachable => return Err(Exit::Trapped(Trap::Unreachable)),
            };
            self.values.push(result);
        }
    }

    #[inline(always)]
    fn load(&self, address: u64, scalar: Scalar) -> Result<Value, Exit> {
        self.memory.load(address, scalar).map_err(|trap| match trap {
            Trap::DeviceMemory => Exit::Load(Pointer::from_bits(address), scalar),
            trap => Exit::Trapped(trap),
        })
    }
}

#[cold]
fn division_by_zero() -> Exit {
    Exit::Trapped(Trap::DivisionByZero)
}
