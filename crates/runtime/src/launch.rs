//! Runs a kernel on the cores of the device: each core runs a thread in slices, and serves whatever it exits for.

use alloc::{rc::Rc, string::String, vec};

use ascend_device::isa::{Address, CopyTiling, GetValue, SetValue};
use ascend_device::record::Line;
use ascend_device::{Device, Launch, MatmulClient};
use cxx_base::diagnostic::Result;
use cxx_base::limits::MAX_VARIABLE_BYTES;
use cxx_vm::pointer::advance;
use cxx_vm::{Exit, Pointer, Scalar, Taint, Trap, Value};

use crate::binding::{address_at, unmarked};
use crate::instance::Instance;
use crate::intrinsics::Intrinsic;
use crate::invocation::{Build, Invocation};
use crate::port::CorePort;
use crate::printing::format_call;
use crate::snapshot::{Snapshot, Viewer};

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

/// Why an instance cannot go on at once.
enum Halt {
    Ended,
    TurnIsOver,
    /// It has called an intrinsic that may wait for other cores, with so many arguments.
    MayWait(Intrinsic, u8),
}

impl Instance {
    async fn run(mut self) {
        let outcome = self.execute().await;
        self.invocation.journal.notes().meter.collect(&mut self.thread);
        if let Err(diagnostic) = outcome {
            self.stop(*diagnostic);
            self.core.pause().await;
        } else if let Some(at) = self.divided_by_zero {
            self.core.report_unused_quotient(Line::new(at.file.into(), at.line));
        }
    }

    async fn execute(&mut self) -> Result<()> {
        let invocation = self.invocation.clone();
        let build = invocation.build_for(&self.core);
        let kernel = build.image.routines.get(build.kernel).cloned().ok_or_else(|| self.trap(&Trap::Wild))?;
        self.thread.start(kernel, &build.arguments);
        self.core.begin_tile(0);
        loop {
            match self.take_turn(build)? {
                Halt::Ended => return Ok(()),
                Halt::TurnIsOver => {}
                Halt::MayWait(intrinsic, count) => {
                    self.has_waited = true;
                    let bits = self.call_waiting(intrinsic, count).await?;
                    if self.has_finished {
                        return Ok(());
                    }
                    self.thread.answer(count, bits.into());
                }
            }
            if self.core.should_pause() {
                invocation.journal.notes().meter.note_pause(&mut self.thread);
                self.core.pause().await;
                invocation.journal.notes().meter.choose_code(&mut self.thread);
            }
        }
    }

    /// Runs the thread and serves its exits, for as long as that needs no waiting.
    fn take_turn(&mut self, build: &Build) -> Result<Halt> {
        let routines = &build.image.routines;
        loop {
            let exit = if let Some(exit) = self.deferred.take() {
                exit
            } else if self.billing.is_in_plain_run()
                && !self.has_marks_in_gm
                && !self.repetition.is_suspected()
            {
                let unknown = self.unknown();
                let mut port =
                    CorePort { device: self.core.scalar_port(), traffic: &mut self.traffic, unknown };
                let exit = self.thread.run_with(routines, &mut port);
                drop(port);
                // The port's last access may have ended the turn. A replay, which has no port, pauses right there.
                if self.core.should_pause() {
                    self.deferred = Some(exit);
                    return Ok(Halt::TurnIsOver);
                }
                exit
            } else {
                self.thread.run(routines)
            };
            let at = self.thread.position();
            self.core.set_line(Line::new(at.file.into(), at.line));
            if self.repetition.is_suspected() {
                self.follow_exit(&exit);
            }
            match exit {
                Exit::Load(pointer, scalar) => {
                    self.billing.before_access(&self.core, &mut self.thread, routines);
                    self.traffic.count_load(pointer);
                    self.load(pointer, scalar)?;
                }
                Exit::Store(pointer, scalar, value) => {
                    self.billing.before_access(&self.core, &mut self.thread, routines);
                    self.traffic.instructions += 1;
                    self.store(pointer, scalar, value)?;
                }
                Exit::Copy { to, from, len } => {
                    self.billing.before_access(&self.core, &mut self.thread, routines);
                    self.traffic.instructions += 1;
                    self.copy_by_scalars(to, from, len)?;
                }
                Exit::Intrinsic(id, count) => {
                    self.billing.before_call(&self.core, &mut self.thread, routines);
                    let intrinsic = Intrinsic::of(id);
                    self.traffic.instructions += u64::from(intrinsic.is_instruction());
                    let bits = match intrinsic {
                        Intrinsic::exit => return Ok(Halt::Ended),
                        Intrinsic::printf => self.print(count)?,
                        _ if intrinsic.may_wait() => return Ok(Halt::MayWait(intrinsic, count)),
                        _ => self.call(intrinsic, count)?,
                    };
                    if self.has_finished {
                        return Ok(Halt::Ended);
                    }
                    self.thread.answer(count, bits.into());
                }
                Exit::OutOfFuel => {
                    self.billing.between_slices(&self.core, &mut self.thread, routines);
                    self.end_slice(routines)?;
                }
                Exit::Returned(_) => {
                    self.billing.before_call(&self.core, &mut self.thread, routines);
                    self.matmuls.iter_mut().for_each(MatmulClient::finish);
                    return Ok(Halt::Ended);
                }
                Exit::Trapped(Trap::DivisionByZero) => self.divide_by_zero(),
                Exit::Trapped(trap) => return Err(self.trap(&trap)),
                Exit::Tainted(taint, sink) => self.steer(taint, sink),
                // A watched run must take its turns where any other does.
                Exit::Statement(variables) => {
                    self.snapshot(variables);
                    continue;
                }
                Exit::Missing(_) | Exit::Launch(..) => return Err(self.wrong_side()),
            }
            if self.core.should_pause() {
                return Ok(Halt::TurnIsOver);
            }
        }
    }

    fn print(&mut self, count: u8) -> Result<u64> {
        self.thread.arguments(count).iter().for_each(|value| self.check_quotient(value.taint));
        let text = format_call(&mut self.thread, count).map_err(|trap| self.trap(&trap))?;
        self.invocation.journal.print(self.core.instance(), &text);
        Ok(text.len() as u64)
    }

    #[inline]
    fn load(&mut self, pointer: u64, scalar: Scalar) -> Result<()> {
        let from = address_at(pointer, &self.thread)?;
        self.note_read(from);
        let load = GetValue { from, size: scalar.size() as u64, via: unmarked(pointer).1 };
        let Value { bits, mut taint } = self.value_of(self.core.load(load));
        if self.repetition.is_suspected() {
            self.follow_load(&load, bits);
        }
        if self.has_marks_in_gm {
            taint = taint.max(self.mark_at(from, 0));
        }
        self.thread.answer(0, Value { bits: scalar.wrap(bits), taint });
        Ok(())
    }

    /// The mark of a wrap that the byte `further` after `address` has brought from the host.
    #[cold]
    fn mark_at(&self, address: Address, further: u64) -> Taint {
        let Address::Gm { allocation, offset } = address else { return Taint::CLEAN };
        self.invocation.journal.notes().marks_in_gm.at(allocation, offset.wrapping_add(further))
    }

    #[inline]
    fn store(&mut self, pointer: u64, scalar: Scalar, value: Value) -> Result<()> {
        let to = address_at(pointer, &self.thread)?;
        self.note_write(to);
        let via = unmarked(pointer).1;
        self.core.store(SetValue { to, size: scalar.size() as u64, via, value: self.data_of(value) });
        Ok(())
    }

    /// A struct is copied from or to GM or UB.
    fn copy_by_scalars(&mut self, to: u64, from: u64, len: u64) -> Result<()> {
        if len > MAX_VARIABLE_BYTES {
            return Err(self.trap(&Trap::OutOfMemory));
        }
        let mut bytes = vec![0; len as usize];
        let mut taint = Taint::CLEAN;
        let mut marked_source = None;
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
                marked_source = self.has_marks_in_gm.then_some(address);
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
        for (offset, byte) in (0..).zip(&bytes).filter(|_| marked_source.is_some() && taint == Taint::CLEAN) {
            let taint = marked_source.map_or(Taint::CLEAN, |source| self.mark_at(source, offset));
            // In the device's memory a mark is lost.
            self.thread.memory.fill(advance(to, offset as i64), 1, *byte, taint).ok();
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
                traced_calls: self.core.traced_calls(),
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
