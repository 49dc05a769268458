//! `main()`, run in steps beside its device.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use ascend_device::{Bytes, Device, GmAddr, Launch, Stream};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::{Effect, Exit, FunctionId, Meter, Pointer, Thread, Trap, Value};

use crate::binding::{Argument, Call};
use crate::executable::Executable;
use crate::host::{Acl, Destination, Launched, StreamHandle, Unsynchronized, WrittenFile};
use crate::intrinsics::Intrinsic;
use crate::invocation::{Passed, Workspaces};
use crate::journal::Journal;
use crate::limits::MAX_HOST_STEPS;
use crate::operands::{Direction, Parameter, Tensor};

/// A step of the interpreter, in the device's units of work.
const WORK_PER_STEP: u64 = 6;
const MAX_LAUNCHES: usize = 10_000;
/// What a launch counts as, so that a loop of them is soon searched for its end.
const STEPS_PER_LAUNCH: u64 = 10_000;

/// `main()` on its way.
pub struct Process {
    executable: Rc<Executable>,
    acl: Acl,
    thread: Thread,
    /// What the program has asked for, which waits for the device.
    pending: Option<Exit>,
    meter: Meter,
    launches: Vec<Launch>,
    /// Allocations that were passed as a workspace or a tiling.
    workspaces: Vec<u32>,
    /// How many files had been read at the last launch.
    read_before_launch: usize,
    exit_status: Option<i32>,
    has_begun: bool,
    has_ended: bool,
}

impl Process {
    pub fn start(executable: Rc<Executable>, main: FunctionId, arguments: &[Value], acl: Acl) -> Self {
        let mut thread = Thread::new(executable.image.memory.fork());
        thread.follow_wraps(acl.services.journal.notes().wraps.clone());
        let started = executable.image.routines.get(main).map(|main| thread.start(main.clone(), arguments));
        let pending = started.is_none().then_some(Exit::Trapped(Trap::Wild));
        Self {
            executable,
            acl,
            thread,
            pending,
            meter: Meter::default(),
            has_begun: false,
            launches: Vec::new(),
            workspaces: Vec::new(),
            read_before_launch: 0,
            exit_status: None,
            has_ended: false,
        }
    }

    /// Works for about `budget` of the device's units. Returns whether the program has ended or been stopped.
    pub fn advance(&mut self, budget: u64) -> bool {
        if !core::mem::replace(&mut self.has_begun, true) {
            self.meter.optimiser = self.acl.services.journal.notes().meter.optimiser;
            self.meter.refuel(&mut self.thread);
        }
        if !self.has_ended {
            self.has_ended = self.work(budget).unwrap_or_else(|diagnostic| {
                self.acl.services.journal.report(*diagnostic);
                self.acl.device.halt();
                true
            });
        }
        self.has_ended
    }

    fn work(&mut self, budget: u64) -> Result<bool> {
        let end = self.meter.steps_with(&self.thread) + (budget / WORK_PER_STEP).clamp(1, 1 << 24);
        while self.meter.steps_with(&self.thread) < end {
            let exit =
                self.pending.take().unwrap_or_else(|| self.thread.run(&self.executable.image.routines));
            for stream in self.awaited(&exit)? {
                if self.acl.device.has_pending(Some(stream)) {
                    self.acl.device.advance(stream, budget);
                    self.pending = Some(exit);
                    return Ok(self.acl.device.has_stopped());
                }
            }
            match exit {
                _ if self.acl.device.has_stopped() => return Ok(true),
                Exit::Returned(status) => self.exit_status = Some(status.bits as i32),
                Exit::Intrinsic(id, count) if id == Intrinsic::exit.id() => {
                    self.exit_status = Some(self.first_argument(count)?)
                }
                Exit::OutOfFuel => self.end_slice()?,
                Exit::Launch(kernel, count) => {
                    let values = self.thread.arguments(count).to_vec();
                    let launched =
                        self.acl.launched(&self.executable.image, &mut self.thread, kernel, count)?;
                    self.submit(launched, &values)?;
                    self.thread.charge(STEPS_PER_LAUNCH);
                    self.check_limits()?;
                }
                exit => self.acl.serve(&mut self.thread, exit)?,
            }
            if self.exit_status.is_some() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn end_slice(&mut self) -> Result<()> {
        use Intrinsic::{printf, synchronize_device, synchronize_stream};
        self.meter.collect(&mut self.thread);
        // What a wait delivers is tainted until then, and so taken to be anything already.
        self.meter.check_for_end(
            &self.thread,
            &self.executable.image.routines,
            &|id| match Intrinsic::of(id) {
                printf | synchronize_device | synchronize_stream => Effect::GivesAnything,
                _ => Effect::Unknown,
            },
        )?;
        self.check_limits()
    }

    fn check_limits(&self) -> Result<()> {
        if self.meter.steps() <= MAX_HOST_STEPS && self.launches.len() <= MAX_LAUNCHES {
            return Ok(());
        }
        let message = say!(
            "The host program takes more than {MAX_HOST_STEPS} steps or {MAX_LAUNCHES} launches. A loop may have no end.",
            "Host 程序执行超过 {MAX_HOST_STEPS} 步或启动核函数超过 {MAX_LAUNCHES} 次，循环可能没有终止条件。"
        );
        Err(Diagnostic::new(
            Kind::OverBudget,
            self.meter.hottest_loop().unwrap_or(self.thread.position()),
            message,
        ))
    }

    /// The streams that have to be idle before `exit` is served. A stream keeps its work in order, so an asynchronous
    /// copy waits too.
    fn awaited(&self, exit: &Exit) -> Result<Vec<Stream>> {
        use Intrinsic::{acl_memcpy_async, acl_memset_async, destroy_stream, synchronize_stream};
        let at = self.thread.position();
        Ok(match *exit {
            Exit::Returned(_) => self.acl.busy_streams(None),
            Exit::Intrinsic(id, count) => match Intrinsic::of(id) {
                Intrinsic::exit | Intrinsic::synchronize_device => self.acl.busy_streams(None),
                synchronize_stream | destroy_stream | acl_memcpy_async | acl_memset_async => {
                    let stream: StreamHandle = self.first_argument(count)?;
                    self.acl.busy_streams(Some(self.acl.end_of(stream, at)?))
                }
                Intrinsic::synchronize_event | Intrinsic::wait_for_event => {
                    self.acl.busy_streams(Some(self.acl.event(self.first_argument(count)?, at)?))
                }
                _ => Vec::new(),
            },
            _ => Vec::new(),
        })
    }

    fn first_argument<A: Argument>(&self, count: u8) -> Result<A> {
        Call::arguments(&self.thread, count, &|_| ())
    }

    /// The kernel's arguments are the last of the `values`.
    fn submit(&mut self, launched: Launched, values: &[Value]) -> Result<()> {
        let executable = &self.executable;
        let layouts = &executable.image.layouts;
        let kernel = launched.kernel;
        let at = self.thread.position();
        let mut launch = Launch::new(executable.kernel_kind(&kernel, 0), launched.num_blocks);
        launch.dyn_ub_size = Bytes(launched.dyn_ub_size);
        launch.stream = launched.stream;
        let mut invocation = executable.invocation(&kernel, self.acl.services.journal.clone());
        let values = &values[values.len().saturating_sub(launched.arguments.len())..];
        for ((parameter, mut passed), value) in kernel.parameters.iter().zip(launched.arguments).zip(values) {
            if let Passed::Bits(bits) = passed
                && layouts.is_pointer(parameter.layout)
                && let Pointer::Device { allocation, .. } = Pointer::from_bits(bits)
            {
                let held = &self.acl.allocations[allocation as usize];
                invocation.names.push((allocation, held.name.clone().unwrap_or_default()));
                let role = (executable.role_of)(layouts, parameter);
                if role.is_workspace {
                    invocation.workspaces = Workspaces::at(bits, &self.acl.services.chip);
                    self.acl.device.mark_workspace(allocation, role.is_marked_workspace);
                    if role.is_marked_workspace {
                        passed = Passed::Bits(invocation.workspaces.user);
                    }
                }
                if role.is_workspace || role.is_tiling {
                    self.workspaces.push(allocation);
                } else if let Some(dtype) = role.element {
                    self.acl.device.adopt(allocation, &held.name.clone().unwrap_or_default(), dtype);
                }
            }
            let of_bytes = match &passed {
                Passed::Struct(bytes) => self.thread.memory.taints(value.bits, bytes.len() as u64),
                Passed::Bits(_) => &[],
            };
            let given = invocation.pass(&passed).and_then(|()| invocation.mark_last(value.taint, of_bytes));
            given.map_err(|trap| trap.diagnostic(at))?;
        }
        for allocation in launched.inner_allocations {
            let name = self.acl.allocations[allocation as usize].name.clone().unwrap_or_default();
            if name.to_lowercase().contains("workspace") {
                self.workspaces.push(allocation);
            }
            invocation.names.push((allocation, name));
        }
        let ticket = self.acl.issue(launch.stream);
        self.acl.unsynchronized.push(Unsynchronized {
            ticket,
            allocations: invocation.names.iter().map(|name| name.0).collect(),
            kernel: kernel.name.clone(),
        });
        invocation.launch(&mut self.acl.device, launch);
        self.launches.push(launch);
        self.read_before_launch = self.acl.read.len();
        Ok(())
    }

    pub fn journal(&self) -> Journal {
        self.acl.services.journal.clone()
    }

    /// Allocations outlive `aclrtFree`, so that their bytes and writes can be read afterwards.
    pub fn device(&mut self) -> &mut Device {
        &mut self.acl.device
    }

    /// What `main` returned, or `None` if it was stopped.
    pub fn exit_status(&self) -> Option<i32> {
        self.exit_status
    }

    /// What the host printed.
    pub fn printed(&self) -> String {
        self.acl.services.printed.clone()
    }

    /// The files that it wrote, each with the tensor whose bytes it holds if it is a plain copy of one. Those that
    /// were still open when it was stopped are left out, being incomplete.
    pub fn written_files(&self) -> Vec<WrittenFile> {
        let is_complete =
            |file: &&WrittenFile| self.exit_status.is_some() || !self.acl.open.contains_key(&file.0);
        self.acl.written.iter().filter(is_complete).cloned().collect()
    }

    /// The allocations that kernels were given, named after their parameters and typed as the kernels used them.
    /// An input comes with the path of the file that filled it, if one did.
    pub fn tensors(&self) -> Vec<(Tensor, GmAddr, Option<String>)> {
        let mut tensors: Vec<(Tensor, _, _)> = Vec::new();
        for (number, allocation) in
            (0..).zip(&self.acl.allocations).filter(|(number, _)| !self.workspaces.contains(number))
        {
            let (Some(name), Some((_, dtype, bytes))) =
                (&allocation.name, self.acl.device.allocation(number))
            else {
                continue;
            };
            let is_taken = tensors.iter().any(|other| *other.0.name == **name);
            let is_read_back =
                self.acl.tensor_in_buffer.values().any(|(tensor, _)| tensor.parts().0 == number);
            let usage = *self.acl.services.journal.usage(number);
            let direction = match (allocation.is_uploaded, usage.is_written) {
                (true, true) => Direction::InPlace,
                // One that only passes from kernel to kernel need not be written whole.
                (false, true) if !is_read_back => Direction::InPlace,
                (false, _) if is_read_back => Direction::Output,
                _ => Direction::Input,
            };
            let name = if is_taken { format!("{name}_{number}") } else { String::from(&**name) };
            let tensor =
                Tensor { name, dtype, shape: [bytes / dtype.size()].into(), direction, dtypes: Vec::new() };
            tensors.push((tensor, GmAddr::from_parts(number, 0), allocation.file.clone()));
        }
        tensors
    }

    /// The tensors that the host has filled, each with the path of the file that it came from, if one did.
    pub fn uploads(&self) -> Vec<(String, Option<String>)> {
        let is_uploaded = |address: &GmAddr| self.acl.allocations[address.parts().0 as usize].is_uploaded;
        let uploaded = self.tensors().into_iter().filter(|(_, address, _)| is_uploaded(address));
        uploaded.map(|(tensor, _, path)| (tensor.name, path)).collect()
    }

    /// Whether the program has looked for this file only to change it or add to it, and found none.
    pub fn does_without(&self, path: &str) -> bool {
        self.acl.optional.iter().any(|known| known == path)
    }

    /// Where the bytes of the file at `path` have gone so far.
    pub fn destination(&self, path: &str) -> Destination {
        let filled = (0..).zip(&self.acl.allocations).filter(|(number, allocation)| {
            allocation.file.as_deref() == Some(path) && !self.workspaces.contains(number)
        });
        let mut types = filled.map(|(number, _)| {
            // An allocation counts bytes until a parameter gives it a type.
            let declared = self.acl.device.allocation(number).map(|it| it.1).filter(|dtype| dtype.size() > 1);
            self.acl.services.journal.usage(number).dtype.or(declared)
        });
        if let Some(first) = types.next() {
            return first.or(types.flatten().next()).map_or(Destination::Unknown, Destination::Tensor);
        }
        let Some(number) = self.acl.read.iter().position(|(known, _)| known == path) else {
            return Destination::Unknown;
        };
        if self.exit_status.is_none() || self.launches.is_empty() {
            return Destination::Unknown;
        }
        // An input that the host has computed may have been computed from it.
        let is_computed = |(tensor, _, file): &(Tensor, _, Option<String>)| {
            tensor.direction == Direction::Input && file.is_none()
        };
        let may_be_converted = number < self.read_before_launch && self.tensors().iter().any(is_computed);
        if may_be_converted { Destination::Unknown } else { Destination::NoTensor }
    }

    /// What the host took for a tensor's result, if it copied that back too early.
    pub fn early_copy(&self, tensor: GmAddr) -> Option<Rc<Vec<u8>>> {
        self.acl.allocations.get(tensor.parts().0 as usize)?.early_copy.clone()
    }

    /// The last launch.
    pub fn launch(&self) -> Option<Launch> {
        self.launches.last().copied()
    }

    /// The fields of the last tiling that the matmul tiler has made.
    pub fn cube_tiling(&self) -> &[Parameter] {
        &self.acl.services.cube_tiling
    }
}
