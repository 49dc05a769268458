//! One running copy of a kernel: the interpreter's thread, and the core that it drives.

use alloc::{boxed::Box, rc::Rc, string::String, vec, vec::Vec};

use ascend_device::isa::{Address, CopyTiling, GetValue, Loaded, SetValue};
use ascend_device::record::{Line, Origin, Use};
use ascend_device::{Core, DType};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, Wording, say};
use cxx_vm::{Exit, Pointer, Scalar, Sink, Taint, Thread, Trap, Value, pointer::advance};

use super::Invocation;
use super::matmul::Matmuls;
use crate::dtypes::dtype_of;
use crate::intrinsics::Intrinsic;
use crate::limits::{MAX_IDLE_STEPS, MAX_STEPS};
use crate::snapshot::{Snapshot, Viewer};

/// How many steps the interpreter takes before it lets the device look at its clock.
const SLICE: i64 = 4096;
/// The user's own steps for each cycle of the scalar unit. The library's are in the cost of its calls.
const STEPS_PER_CYCLE: u64 = 4;
/// The most arguments of an intrinsic that has a fixed number.
pub(super) const MAX_ARGUMENTS: usize = 24;

pub(super) struct Instance {
    pub core: Core,
    pub invocation: Rc<Invocation>,
    pub thread: Thread,
    /// The size of the buffer that was last handed out.
    pub buffer_bytes: u64,
    pub matmuls: Matmuls,
    /// What each taint from [`Taint::FIRST_ORIGIN`] on stands for.
    origins: Vec<Origin>,
    tile: u32,
    /// Whether the tile has written to GM, so that the next copy from GM begins another.
    has_stored: bool,
    /// What the last scalar load has read.
    last_load: u64,
    /// [`Core::overruns`] at the last instruction.
    overruns: u64,
}

impl Instance {
    pub fn new(core: Core, invocation: Rc<Invocation>) -> Self {
        let mut thread = Thread::new(invocation.memory.fork());
        thread.is_watched =
            invocation.journal.notes().watch.as_ref().is_some_and(|watch| watch.block == core.block_idx());
        Self {
            core,
            invocation,
            thread,
            buffer_bytes: 0,
            matmuls: Matmuls::default(),
            origins: Vec::new(),
            tile: 0,
            has_stored: false,
            last_load: 0,
            overruns: 0,
        }
    }

    pub async fn run(mut self) {
        if let Err(diagnostic) = self.execute().await {
            if !self.core.has_stopped() {
                self.invocation
                    .journal
                    .report(Diagnostic { core: Some(self.core.get_block_idx()), ..*diagnostic });
            }
            self.core.halt();
            self.core.pause().await;
        }
    }

    async fn execute(&mut self) -> Result<()> {
        let invocation = self.invocation.clone();
        let (routines, mut unbilled) = (&invocation.executable.image.routines, 0);
        let kernel = routines[invocation.kernel.0 as usize].clone().ok_or_else(|| self.trap(&Trap::Wild))?;
        self.thread.call(kernel, &invocation.arguments).map_err(|trap| self.trap(&trap))?;
        self.core.begin_tile(0);
        loop {
            let mut fuel = SLICE;
            let exit = self.thread.run(routines, &mut fuel);
            let steps = (SLICE - fuel) as u64;
            let at = self.thread.position();
            self.core.set_line(Line::new(at.file.into(), at.line));
            self.count(steps, &exit)?;
            // A short stretch between two calls is part of their cost. A long one is scalar work of its own.
            unbilled = if is_instruction(&exit) { 0 } else { unbilled + steps };
            if unbilled >= SLICE as u64 {
                self.core.spend_scalar((core::mem::take(&mut unbilled) / STEPS_PER_CYCLE) as u32);
            }
            match exit {
                Exit::Returned(_) | Exit::Intrinsic(Intrinsic::Exit, _) => return Ok(()),
                Exit::Trapped(trap) => return Err(self.trap(&trap)),
                Exit::OutOfFuel => {}
                Exit::Intrinsic(intrinsic, count) => {
                    let Some(result) = self.intrinsic(intrinsic, count).await? else { return Ok(()) };
                    self.thread.answer(count, result);
                }
                Exit::Load(pointer, scalar) => {
                    let address = self.address(pointer.bits())?;
                    self.note_access(address, false);
                    let value = self
                        .value_of(self.core.issue(GetValue { from: address, size: scalar.size() as u64 }));
                    self.thread.answer(0, Value { bits: scalar.wrap(value.bits), ..value });
                }
                Exit::Store(pointer, scalar, value) => self.store(pointer.bits(), scalar, value)?,
                Exit::Copy { to, from, len } => self.copy_by_scalars(to, from, len)?,
                Exit::Tainted(taint, sink) => self.steer(taint, sink),
                Exit::Statement(variables) => self.snapshot(variables),
                Exit::Missing(_) | Exit::Launch(..) => return Err(self.wrong_side()),
            }
            if self.core.should_pause() {
                self.core.pause().await;
            }
        }
    }

    fn count(&mut self, steps: u64, exit: &Exit) -> Result<()> {
        // Reading one element again and again gets nowhere.
        let is_progress = match exit {
            Exit::Load(pointer, _) => {
                core::mem::replace(&mut self.last_load, pointer.bits()) != pointer.bits()
            }
            _ => is_instruction(exit),
        };
        // Nor does a loop whose every access is out of bounds.
        let is_progress =
            is_progress && core::mem::replace(&mut self.overruns, self.core.overruns()) == self.overruns;
        let [idle, most] = [MAX_IDLE_STEPS, MAX_STEPS].map(|steps| steps / 1_000_000);
        let most_tiles = self.invocation.most_tiles;
        let mut notes = self.invocation.journal.notes();
        notes.steps += steps;
        notes.idle_steps = if is_progress { 0 } else { notes.idle_steps + steps };
        let message = match (notes.idle_steps, notes.steps) {
            (MAX_IDLE_STEPS.., _) => say!(
                "The kernel takes {idle} million steps without a useful instruction. This loop may have no end.",
                "核函数连续执行了 {idle}00 万步而没有发出有效的指令，这个循环可能没有终止条件。"
            ),
            (_, MAX_STEPS..) => say!(
                "The kernel takes more than {most} million steps. A loop may have no end, or the tensors are too large for scalar code.",
                "核函数执行超过 {most}00 万步，可能是循环没有终止条件，也可能是 Tensor 对标量代码而言太大。"
            ),
            _ if u64::from(self.tile) > most_tiles => say!(
                "One core copies in and out more than {most_tiles} times, far more often than its tensors have elements. This loop may have no end.",
                "一个核搬入、搬出超过 {most_tiles} 次，远多于 Tensor 的元素个数，这个循环可能没有终止条件。"
            ),
            _ => return Ok(()),
        };
        Err(self.fault(Kind::OverBudget, message))
    }

    /// Gives the result, or `None` if the kernel has nothing more to do on this core.
    async fn intrinsic(&mut self, intrinsic: cxx_base::IntrinsicId, count: u8) -> Result<Option<Value>> {
        if matches!(intrinsic, Intrinsic::Printf | Intrinsic::Fprintf) {
            return self.print(count - u8::from(intrinsic == Intrinsic::Fprintf)).map(Some);
        }
        let arguments = self.steering_arguments(count);
        let bits = match intrinsic {
            Intrinsic::Pipe
            | Intrinsic::DeclareQueue
            | Intrinsic::InitBuffer
            | Intrinsic::TakeBuffer
            | Intrinsic::BufferBytes
            | Intrinsic::EnQue
            | Intrinsic::FreeTensor
            | Intrinsic::QueueStatus
            | Intrinsic::StaticTensor
            | Intrinsic::Adopt => self.buffer_call(intrinsic, &arguments)?,
            Intrinsic::Copy | Intrinsic::CopyBursts | Intrinsic::CopyPad | Intrinsic::SetAtomic => {
                self.copy_call(intrinsic, &arguments).map(|()| 0)?
            }
            Intrinsic::Vector => self.vector_call(&arguments)?,
            Intrinsic::SetVector | Intrinsic::TopOfUb => self.vector_setting(intrinsic, &arguments),
            Intrinsic::Matmul => return Ok(self.matmul_call(&arguments).await?.map(Value::from)),
            Intrinsic::SyncAll | Intrinsic::SyncAllInSoftware => {
                self.sync_all(intrinsic, &arguments).await.map(|()| 0)?
            }
            _ => self.system_call(intrinsic, &arguments)?,
        };
        Ok(Some(bits.into()))
    }

    /// The arguments of an intrinsic, all of which decide what the device does.
    pub fn steering_arguments(&self, count: u8) -> [u64; MAX_ARGUMENTS] {
        let mut arguments = [0; MAX_ARGUMENTS];
        for (bits, value) in arguments.iter_mut().zip(self.thread.arguments(count)) {
            *bits = value.bits;
            self.steer(value.taint, Sink::Address);
        }
        arguments
    }

    /// Reports a value that decides something, if it cannot be trusted.
    #[inline]
    pub fn steer(&self, taint: Taint, sink: Sink) {
        match taint {
            Taint::CLEAN => {}
            _ if self.invocation.is_probe => {}
            Taint::UNSET => {
                self.invocation.journal.report_unset(self.thread.position(), Some(self.core.get_block_idx()))
            }
            Taint::UNKNOWN => self.core.report_needs_values(),
            _ => self.origin(taint).into_iter().for_each(|origin| {
                self.core
                    .report_unwritten(origin, if sink == Sink::Branch { Use::Branch } else { Use::Address });
            }),
        }
    }

    fn origin(&self, taint: Taint) -> Option<Origin> {
        self.origins.get(usize::from(taint.0.checked_sub(Taint::FIRST_ORIGIN.0)?)).cloned()
    }

    /// A value that the device has given.
    pub fn value_of(&mut self, loaded: Loaded) -> Value {
        let taint = match loaded.origin {
            None if loaded.bits.is_some() => Taint::CLEAN,
            None => Taint::UNKNOWN,
            Some(origin) => {
                let most = usize::from(u8::MAX - Taint::FIRST_ORIGIN.0);
                let number = self
                    .origins
                    .iter()
                    .position(|known| *known == origin)
                    .unwrap_or(self.origins.len())
                    .min(most);
                if number == self.origins.len() {
                    self.origins.push(origin);
                }
                Taint(Taint::FIRST_ORIGIN.0 + number as u8)
            }
        };
        Value { bits: loaded.bits.unwrap_or(0), taint }
    }

    /// A value as data for the device, which follows it on if it was never written.
    pub fn data_of(&self, value: Value) -> Loaded {
        let origin = if value.taint == Taint::UNSET {
            Some(Origin::Tensor("(variable)".into()))
        } else {
            self.origin(value.taint)
        };
        Loaded { bits: (value.taint != Taint::UNKNOWN).then_some(value.bits), origin }
    }

    fn store(&mut self, pointer: u64, scalar: Scalar, value: Value) -> Result<()> {
        let address = self.address(pointer)?;
        self.note_access(address, true);
        self.core.issue(SetValue { to: address, size: scalar.size() as u64, value: self.data_of(value) });
        Ok(())
    }

    /// A struct is copied from or to GM or UB.
    fn copy_by_scalars(&mut self, to: u64, from: u64, len: u64) -> Result<()> {
        if len > cxx_base::limits::MAX_VARIABLE_BYTES {
            return Err(self.trap(&Trap::OutOfMemory));
        }
        let (mut bytes, mut taint) = (vec![0; len as usize], Taint::CLEAN);
        match self.thread.memory.read(from, len) {
            Ok(own) => bytes.copy_from_slice(own),
            Err(Trap::DeviceMemory) => {
                let address = self.address(from)?;
                self.note_access(address, false);
                let loaded = self.core.issue(CopyTiling { from: address, bytes: &mut bytes });
                taint = self.value_of(loaded).taint;
            }
            Err(trap) => return Err(self.trap(&trap)),
        }
        for (offset, word) in (0..).step_by(8).zip(bytes.chunks(8)) {
            let (scalar, parts) =
                if word.len() == 8 { (Scalar::U64, word.chunks(8)) } else { (Scalar::U8, word.chunks(1)) };
            for (step, part) in (0..).zip(parts) {
                let (target, bits) = (
                    advance(to, offset + step),
                    part.iter().rfold(0, |bits, byte| bits << 8 | u64::from(*byte)),
                );
                match self.thread.memory.store(target, scalar, Value { bits, taint }) {
                    Err(Trap::DeviceMemory) => self.store(target, scalar, Value { bits, taint })?,
                    stored => stored.map_err(|trap| self.trap(&trap))?,
                }
            }
        }
        Ok(())
    }

    /// Where a tensor starts.
    pub fn address(&self, pointer: u64) -> Result<Address> {
        match Pointer::from_bits(pointer) {
            Pointer::Device { allocation, offset } => Ok(Address::Gm { allocation, offset: offset as u64 }),
            Pointer::Local { object, offset } => Ok(Address::Local {
                memory: ascend_device::Memory::Ub,
                buffer: object.checked_sub(1).map(|buffer| buffer as u16),
                offset: offset as u64,
            }),
            Pointer::Null => Err(self.trap(&Trap::Null)),
            Pointer::Stack { .. } | Pointer::Heap { .. } => Err(self.fault(
                Kind::WrongSide,
                say!(
                    "This tensor points at a variable, not into GM or UB.",
                    "这个 Tensor 指向的是普通变量，而不是 GM 或 UB。"
                ),
            )),
            Pointer::Function(_) | Pointer::Wild => Err(self.trap(&Trap::Wild)),
        }
    }

    /// The type that the library's `__scalar_number` stands for.
    pub fn dtype(&self, number: u64) -> Result<DType> {
        let dtype = usize::try_from(number)
            .ok()
            .and_then(|number| Scalar::ALL.get(number))
            .and_then(|scalar| dtype_of(*scalar));
        dtype.ok_or_else(|| {
            self.fault(
                Kind::Unsupported,
                say!("Tensors of this element type are not supported.", "暂不支持这种元素类型的 Tensor。"),
            )
        })
    }

    /// Notes a use of GM, for telling inputs from outputs.
    pub fn note_access(&mut self, address: Address, is_write: bool) {
        if let Address::Gm { allocation, .. } = address {
            let mut usage = self.invocation.journal.usage(allocation);
            usage.is_written |= is_write;
            usage.is_read |= !usage.is_written;
            self.has_stored |= is_write;
        }
    }

    /// Source does not say where its tiles begin. One is taken to begin with the first load after a store.
    pub fn note_load(&mut self) {
        if core::mem::take(&mut self.has_stored) {
            self.tile += 1;
            self.core.begin_tile(self.tile);
        }
    }

    fn snapshot(&mut self, last_variable: Option<u32>) {
        let Invocation { executable, journal, names, .. } = &*self.invocation;
        let image = &executable.image;
        let Some(watch) = &mut journal.notes().watch else { return };
        watch.statements += 1;
        if watch.statements > watch.from && watch.snapshots.len() < watch.count {
            let (at, viewer) = (self.thread.position(), Viewer { image, memory: &self.thread.memory, names });
            watch.snapshots.push(Snapshot {
                number: watch.statements - 1,
                instance: self.core.instance(),
                calls: self.core.calls(),
                file: at.file.into(),
                line: at.line,
                function: self
                    .thread
                    .function()
                    .map(|function| String::from(&*image.function_names[function.0 as usize]))
                    .unwrap_or_default(),
                variables: viewer.variables(&self.thread, last_variable),
            });
        }
    }

    pub fn fault(&self, kind: Kind, message: Wording) -> Box<Diagnostic> {
        Diagnostic::new(kind, self.thread.position(), message)
    }

    pub fn trap(&self, trap: &Trap) -> Box<Diagnostic> {
        match trap {
            Trap::DeviceMemory => self.fault(
                Kind::Unsupported,
                say!("This C function cannot be used on GM or UB.", "这个 C 函数不能用于 GM 或 UB。"),
            ),
            _ => trap.diagnostic(self.thread.position()),
        }
    }

    pub fn wrong_side(&self) -> Box<Diagnostic> {
        self.fault(
            Kind::WrongSide,
            say!("A kernel calls a function that only the host has.", "核函数调用了只有 Host 侧才有的函数。"),
        )
    }
}

/// Whether the device is about to be given work that it counts against a limit of its own.
fn is_instruction(exit: &Exit) -> bool {
    matches!(
        exit,
        Exit::Load(..)
            | Exit::Store(..)
            | Exit::Copy { .. }
            | Exit::Intrinsic(
                Intrinsic::Copy | Intrinsic::CopyBursts | Intrinsic::CopyPad | Intrinsic::Vector,
                _
            )
    )
}

pub(super) fn pointer_to(address: Address) -> u64 {
    match address {
        Address::Gm { allocation, offset } => Pointer::Device { allocation, offset: offset as i64 }.bits(),
        Address::Local { buffer, offset, .. } => {
            Pointer::Local { object: buffer.map_or(0, |buffer| u32::from(buffer) + 1), offset: offset as i64 }
                .bits()
        }
    }
}
