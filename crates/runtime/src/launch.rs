//! Runs a kernel on the cores of the device: each core runs a thread in slices, and serves whatever it exits for.

use alloc::{rc::Rc, string::String, vec};

use ascend_device::isa::{CopyTiling, GetValue, SetValue};
use ascend_device::record::Line;
use ascend_device::{Device, Launch, MatmulClient};
use cxx_base::diagnostic::{Kind, Result, say};
use cxx_base::limits::MAX_VARIABLE_BYTES;
use cxx_vm::pointer::advance;
use cxx_vm::{Exit, Pointer, Scalar, Taint, Trap, Value};

use crate::binding::{address_at, unmarked};
use crate::instance::Instance;
use crate::intrinsics::Intrinsic;
use crate::invocation::{Build, Invocation};
use crate::limits::{MAX_IDLE_STEPS, MAX_STEPS};
use crate::printing::format_call;
use crate::snapshot::{Snapshot, Viewer};

/// How many steps the interpreter takes before it lets the device look at its clock.
const SLICE: i64 = 4096;
/// The user's own steps for each cycle of the scalar unit. The library's are in the cost of its calls.
const STEPS_PER_CYCLE: u64 = 4;

impl Invocation {
    pub fn launch(mut self, device: &mut Device, launch: Launch) {
        let is_workspace = |number| {
            let is_it = |bits: &u64| matches!(Pointer::from_bits(*bits), Pointer::Device { allocation, .. } if allocation == number);
            [self.workspaces.system, self.workspaces.user].iter().any(is_it)
        };
        let tensors =
            self.names.iter().filter(|it| !is_workspace(it.0)).filter_map(|it| device.allocation(it.0));
        self.most_tiles = tensors.fold(self.most_tiles, |most, (_, _, bytes)| most.saturating_add(bytes));
        let invocation = Rc::new(self);
        device.launch(launch, move |core| Instance::new(core, invocation.clone()).run());
    }
}

/// What tells a kernel that gets somewhere from one that only spins.
#[derive(Default)]
struct Progress {
    /// What the last scalar load has read.
    last_load: u64,
    /// [`Core::overruns`](ascend_device::Core::overruns) at the last instruction.
    overruns: u64,
}

impl Instance {
    async fn run(mut self) {
        if let Err(diagnostic) = self.execute().await {
            self.stop(*diagnostic);
            self.core.pause().await;
        } else if let Some(at) = self.divided_by_zero {
            self.core.report_unused_quotient(Line::new(at.file.into(), at.line));
        }
    }

    async fn execute(&mut self) -> Result<()> {
        let invocation = self.invocation.clone();
        let Build { image, kernel, arguments, .. } = invocation.build_for(&self.core);
        let kernel = image.routine(*kernel).cloned().ok_or_else(|| self.trap(&Trap::Wild))?;
        self.thread.call(kernel, arguments).map_err(|trap| self.trap(&trap))?;
        self.core.begin_tile(0);
        let mut progress = Progress::default();
        let mut unbilled = 0;
        loop {
            let mut fuel = SLICE;
            let exit = self.thread.run(&image.routines, &mut fuel);
            let steps = (SLICE - fuel) as u64;
            let at = self.thread.position();
            self.core.set_line(Line::new(at.file.into(), at.line));
            self.count(steps, &exit, &mut progress)?;
            // A short stretch between two calls is part of their cost. A long one is scalar work of its own.
            unbilled = if is_instruction(&exit) { 0 } else { unbilled + steps };
            if unbilled >= SLICE as u64 {
                self.core.spend_scalar((core::mem::take(&mut unbilled) / STEPS_PER_CYCLE) as u32);
            }
            match exit {
                Exit::Returned(_) => {
                    self.matmuls.iter_mut().for_each(MatmulClient::finish);
                    return Ok(());
                }
                Exit::Trapped(Trap::DivisionByZero) => self.divide_by_zero(),
                Exit::Trapped(trap) => return Err(self.trap(&trap)),
                Exit::OutOfFuel => {}
                Exit::Intrinsic(id, count) => {
                    let bits = match Intrinsic::of(id) {
                        Intrinsic::exit => return Ok(()),
                        Intrinsic::printf => self.print(count)?,
                        intrinsic if intrinsic.may_wait() => self.call_waiting(intrinsic, count).await?,
                        intrinsic => self.call(intrinsic, count)?,
                    };
                    if self.has_finished {
                        return Ok(());
                    }
                    self.thread.answer(count, bits.into());
                }
                Exit::Load(pointer, scalar) => self.load(pointer.bits(), scalar)?,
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

    fn count(&mut self, steps: u64, exit: &Exit, progress: &mut Progress) -> Result<()> {
        // Reading one element again and again gets nowhere.
        let is_progress = match exit {
            Exit::Load(pointer, _) => {
                core::mem::replace(&mut progress.last_load, pointer.bits()) != pointer.bits()
            }
            _ => is_instruction(exit),
        };
        // Nor does a loop whose every access is out of bounds.
        let is_progress = is_progress
            && core::mem::replace(&mut progress.overruns, self.core.overruns()) == progress.overruns;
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

    fn print(&mut self, count: u8) -> Result<u64> {
        self.thread.arguments(count).iter().for_each(|value| self.check_quotient(value.taint));
        let text = format_call(&mut self.thread, count).map_err(|trap| self.trap(&trap))?;
        self.invocation.journal.print(self.core.instance(), &text);
        Ok(text.len() as u64)
    }

    fn load(&mut self, pointer: u64, scalar: Scalar) -> Result<()> {
        let from = address_at(pointer, &self.thread)?;
        self.note_read(from);
        let load = GetValue { from, size: scalar.size() as u64, via: unmarked(pointer).1 };
        let value = self.value_of(self.core.issue(load));
        self.thread.answer(0, Value { bits: scalar.wrap(value.bits), ..value });
        Ok(())
    }

    fn store(&mut self, pointer: u64, scalar: Scalar, value: Value) -> Result<()> {
        let address = address_at(pointer, &self.thread)?;
        self.note_write(address);
        let via = unmarked(pointer).1;
        self.core.issue(SetValue {
            to: address,
            size: scalar.size() as u64,
            via,
            value: self.data_of(value),
        });
        Ok(())
    }

    /// A struct is copied from or to GM or UB.
    fn copy_by_scalars(&mut self, to: u64, from: u64, len: u64) -> Result<()> {
        if len > MAX_VARIABLE_BYTES {
            return Err(self.trap(&Trap::OutOfMemory));
        }
        let mut bytes = vec![0; len as usize];
        let mut taint = Taint::CLEAN;
        match self.thread.memory.read(from, len) {
            Ok(own) => {
                bytes.copy_from_slice(own);
                self.thread
                    .memory
                    .taints(from, len)
                    .iter()
                    .for_each(|taint| self.check_quotient(Taint(*taint)));
            }
            Err(Trap::DeviceMemory) => {
                let address = address_at(from, &self.thread)?;
                self.note_read(address);
                let loaded = self.core.issue(CopyTiling { from: address, bytes: &mut bytes });
                taint = self.value_of(loaded).taint;
            }
            Err(trap) => return Err(self.trap(&trap)),
        }
        for (offset, word) in (0..).step_by(8).zip(bytes.chunks(8)) {
            let (scalar, parts) =
                if word.len() == 8 { (Scalar::U64, word.chunks(8)) } else { (Scalar::U8, word.chunks(1)) };
            for (step, part) in (0..).zip(parts) {
                let target = advance(to, offset + step);
                let bits = part.iter().rfold(0, |bits, byte| bits << 8 | u64::from(*byte));
                match self.thread.memory.store(target, scalar, Value { bits, taint }) {
                    Err(Trap::DeviceMemory) => self.store(target, scalar, Value { bits, taint })?,
                    stored => stored.map_err(|trap| self.trap(&trap))?,
                }
            }
        }
        Ok(())
    }

    fn snapshot(&mut self, last_variable: Option<u32>) {
        let Invocation { journal, names, .. } = &*self.invocation;
        let image = &self.invocation.build_for(&self.core).image;
        let Some(watch) = &mut journal.notes().watch else { return };
        watch.statements += 1;
        if watch.statements > watch.from && watch.snapshots.len() < watch.count {
            let at = self.thread.position();
            let viewer = Viewer { image, memory: &self.thread.memory, names };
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
}

/// Whether the device is about to be given work that it counts against a limit of its own.
fn is_instruction(exit: &Exit) -> bool {
    match exit {
        Exit::Load(..) | Exit::Store(..) | Exit::Copy { .. } => true,
        Exit::Intrinsic(id, _) => Intrinsic::of(*id).is_instruction(),
        _ => false,
    }
}
