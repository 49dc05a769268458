//! The acl runtime: device memory and launches, with the mistakes that a host can make with them.

mod copies;
mod streams;

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};

use ascend_device::{Device, GmAddr, Stream};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::limits::MAX_HEAP_BYTES;
use cxx_base::{Position, Scalar};
use cxx_vm::image::Entry;
use cxx_vm::pointer::advance;
use cxx_vm::{FunctionId, Image, Pointer, Taint, Thread, Trap, Value};
use hashbrown::HashMap;

use self::streams::OpenStream;
pub(crate) use self::streams::StreamHandle;
use super::files::WrittenFile;
use super::members::pointer_members;
use super::order::{Point, Ticket};
use super::{Folder, Services};
use crate::binding::{Call, RawPointer};
use crate::invocation::Passed;

/// The most device memory at one time, and the most calls of `aclrtMalloc` in all.
const MAX_DEVICE_BYTES: u64 = 2 * MAX_HEAP_BYTES;
const MAX_ALLOCATIONS: usize = 65_536;
/// The values in `<<<…>>>`, which come before the kernel's arguments.
const LAUNCH_PARAMETERS: usize = 3;
const ACL_ERROR_INVALID_PARAM: i32 = 100_000;

pub struct Acl {
    pub device: Device,
    pub services: Services,
    /// `None` while `main` is only read for its launch: every file then holds zeros.
    pub(crate) folder: Option<Box<dyn Folder>>,
    pub(crate) written: Vec<WrittenFile>,
    /// The files that the folder has given, by their paths.
    pub(crate) read: Vec<(String, Rc<Vec<u8>>)>,
    /// Paths that the program has looked for in vain, and can do without.
    pub(crate) optional: Vec<String>,
    /// Files that a stream is writing, each with the taints of the last bytes that it wrote.
    pub(crate) open: HashMap<String, Vec<u8>>,
    /// By the address of a host buffer: the file that was last read into it, and the tensor that was copied to it.
    pub(crate) file_in_buffer: HashMap<u64, String>,
    pub(crate) tensor_in_buffer: HashMap<u64, (GmAddr, u64)>,
    /// By their numbers on the device.
    pub(crate) allocations: Vec<Allocation>,
    /// The bytes of all that the device holds.
    held_bytes: u64,
    /// Those of them that have been freed, in that order. They are kept for the report while there is room.
    freed: Vec<u32>,
    /// A stream's handle is its index here. One that has been destroyed is `None`.
    streams: Vec<Option<OpenStream>>,
    /// Where each event was last recorded.
    events: Vec<Point>,
    issued: u64,
    pub(crate) unsynchronized: Vec<Unsynchronized>,
    /// Asynchronous copies to the host, which arrive when their stream is synchronised.
    arriving: Vec<(Ticket, u64, Vec<u8>)>,
}

#[derive(Debug, Default)]
pub(crate) struct Allocation {
    pub bytes: u64,
    pub is_freed: bool,
    pub is_uploaded: bool,
    pub file: Option<String>,
    /// That of the kernel's parameter that it was first passed as.
    pub name: Option<Rc<str>>,
    /// What the host got, if it last copied the whole of it back before a launch had ended.
    pub early_copy: Option<Rc<Vec<u8>>>,
}

/// A launch that the host has not waited for.
pub(crate) struct Unsynchronized {
    pub ticket: Ticket,
    /// Those that it was given.
    pub allocations: Vec<u32>,
    pub kernel: Rc<str>,
}

/// A launch that `main` has made.
pub struct Launched {
    pub kernel: Rc<Entry>,
    pub num_blocks: u32,
    pub dyn_ub_size: u64,
    pub stream: Stream,
    pub arguments: Vec<Passed>,
    /// The allocations that the structs among the arguments point to.
    pub(crate) inner_allocations: Vec<u32>,
}

fn too_many_handles(call: &str, most: usize, at: Position) -> Box<Diagnostic> {
    let message = say!(
        "The program calls {call} more than {most} times, which is the simulator's limit.",
        "程序调用 {call} 超过 {most} 次，超出了仿真器的上限。"
    );
    Diagnostic::new(Kind::OverBudget, at, message)
}

impl Acl {
    pub fn new(device: Device, services: Services, folder: Option<Box<dyn Folder>>) -> Self {
        Self {
            device,
            services,
            folder,
            written: Vec::new(),
            read: Vec::new(),
            optional: Vec::new(),
            open: HashMap::new(),
            file_in_buffer: HashMap::new(),
            tensor_in_buffer: HashMap::new(),
            allocations: Vec::new(),
            held_bytes: 0,
            freed: Vec::new(),
            streams: [Some(OpenStream::default())].into(),
            events: Vec::new(),
            issued: 0,
            unsynchronized: Vec::new(),
            arriving: Vec::new(),
        }
    }

    /// Memory that holds nothing yet.
    pub(crate) fn host_malloc(&mut self, thread: &mut Thread, bytes: u64) -> Result<RawPointer> {
        thread.charge(bytes.min(MAX_HEAP_BYTES) / 16);
        let memory = &mut thread.memory;
        let unset =
            memory.allocate(bytes).and_then(|to| memory.fill(to, bytes, 0, Taint::UNSET).map(|()| to));
        unset.map(RawPointer).map_err(|trap| trap.diagnostic(thread.position()))
    }

    pub(crate) fn device_malloc(&mut self, thread: &mut Thread, bytes: u64) -> Result<RawPointer> {
        let at = thread.position();
        if self.allocations.len() >= MAX_ALLOCATIONS {
            return Err(too_many_handles("aclrtMalloc", MAX_ALLOCATIONS, at));
        }
        if !self.make_room(bytes) {
            let most = MAX_DEVICE_BYTES >> 20;
            let message = say!(
                "The program holds more than {most} MiB of device memory at one time, which is the simulator's limit.",
                "程序同时占用的 Device 内存超过 {most} MiB，超出了仿真器的上限。"
            );
            return Err(Diagnostic::new(Kind::OverBudget, at, message));
        }
        self.held_bytes += bytes;
        let (allocation, _) =
            self.device.malloc_bytes(&format!("GM #{}", self.allocations.len()), bytes).parts();
        self.allocations.resize_with(allocation as usize, Allocation::default);
        self.allocations.push(Allocation { bytes, ..Allocation::default() });
        Ok(RawPointer(Pointer::Device { allocation, offset: 0 }.bits()))
    }

    /// Forgets freed allocations, the latest first, until so many more `bytes` fit. Returns whether they do.
    fn make_room(&mut self, bytes: u64) -> bool {
        while self.held_bytes.saturating_add(bytes) > MAX_DEVICE_BYTES {
            let is_idle = |number: &u32| self.user_of(*number, None).is_none();
            let Some(place) = self.freed.iter().rposition(is_idle) else { return false };
            let number = self.freed.remove(place);
            let forgotten = Allocation { is_freed: true, ..Allocation::default() };
            self.held_bytes -= core::mem::replace(&mut self.allocations[number as usize], forgotten).bytes;
            self.device.release(number);
        }
        true
    }

    /// The device memory that `pointer` leads into. `role` says what it is for.
    fn device_address(&self, pointer: u64, role: &str, at: Position) -> Result<GmAddr> {
        match Pointer::from_bits(pointer) {
            Pointer::Device { allocation, offset } => match self.allocations.get(allocation as usize) {
                Some(Allocation { is_freed: false, .. }) => Ok(GmAddr::from_parts(allocation, offset as u64)),
                Some(_) => Err(Diagnostic::new(
                    Kind::UseAfterFree,
                    at,
                    say!(
                        "`{role}` points to device memory that aclrtFree has freed.",
                        "`{role}` 指向的 Device 内存已被 aclrtFree 释放。"
                    ),
                )),
                None => Err(Trap::Wild.diagnostic(at)),
            },
            Pointer::Stack { .. } | Pointer::Heap { .. } => {
                let message = say!(
                    "`{role}` points to host memory, where device memory is needed.",
                    "`{role}` 指向 Host 内存，而此处需要 Device 内存。"
                );
                Err(Diagnostic::new(Kind::WrongSide, at, message).hint(say!(
                    "Device memory comes from aclrtMalloc.",
                    "Device 内存要用 aclrtMalloc 申请。"
                )))
            }
            Pointer::Null => Err(Trap::Null.diagnostic(at)),
            _ => Err(Trap::Wild.diagnostic(at)),
        }
    }

    /// A launch that may still be using `allocation` when the host, or the next work `on` a stream, gets to it.
    fn user_of(&self, allocation: u32, on: Option<&OpenStream>) -> Option<&Unsynchronized> {
        let may_run = |ticket| on.is_none_or(|open| !open.end.follows(ticket));
        self.unsynchronized
            .iter()
            .find(|launch| launch.allocations.contains(&allocation) && may_run(launch.ticket))
    }

    /// Reports the host's use of memory that a launch may still be using.
    fn check_idle(&self, address: GmAddr, call: &str, on: Option<&OpenStream>, at: Position) {
        let allocation = address.parts().0;
        if let Some(Unsynchronized { kernel, .. }) = self.user_of(allocation, on) {
            let name = self.allocations[allocation as usize].name.clone().unwrap_or_default();
            let message = say!(
                "{call} touches `{name}` while `{kernel}` may still be running: a launch returns at once.",
                "`{kernel}` 可能仍在运行，{call} 就访问了 `{name}`：核函数的调用是异步的。"
            );
            let hint = say!("Call aclrtSynchronizeStream first.", "请先调用 aclrtSynchronizeStream。");
            self.services.journal.report(*Diagnostic::new(Kind::NotSynchronized, at, message).hint(hint));
        }
    }

    /// Gives an `aclError`.
    pub(crate) fn device_free(
        &mut self,
        thread: &mut Thread,
        RawPointer(pointer): RawPointer,
    ) -> Result<i32> {
        let at = thread.position();
        // The runtime answers a null pointer with an error code, which programs do not look at.
        if pointer == 0 {
            return Ok(ACL_ERROR_INVALID_PARAM);
        }
        let address = self.device_address(pointer, "aclrtFree", at)?;
        if address.parts().1 != 0 {
            return Err(Trap::BadFree.diagnostic(at));
        }
        // Huawei's own samples do this with their workspace and tiling, so the launch still sees the bytes.
        if let Some(Unsynchronized { kernel, .. }) = self.user_of(address.parts().0, None) {
            let name = self.allocations[address.parts().0 as usize].name.clone().unwrap_or_default();
            let message = say!(
                "aclrtFree frees `{name}` while `{kernel}` may still be using it.",
                "`{kernel}` 可能仍在使用 `{name}`，aclrtFree 就释放了它。"
            );
            let hint = say!("Call aclrtSynchronizeStream first.", "请先调用 aclrtSynchronizeStream。");
            self.services.journal.report(*Diagnostic::new(Kind::FreedEarly, at, message).hint(hint));
        }
        self.allocations[address.parts().0 as usize].is_freed = true;
        self.freed.push(address.parts().0);
        Ok(0)
    }

    /// Takes a launch's arguments off the stack, and checks that its pointers are the device's.
    pub fn launched(
        &mut self,
        image: &Image,
        thread: &mut Thread,
        kernel: FunctionId,
        count: u8,
    ) -> Result<Launched> {
        let (num_blocks, dyn_ub_size, stream) = Call::arguments(thread, count, &|_| ())?;
        let at = thread.position();
        let kernel = image.entry(kernel).ok_or_else(|| Trap::Wild.diagnostic(at))?.clone();
        let mut arguments = Vec::new();
        let mut inner_allocations = Vec::new();
        for (parameter, value) in kernel.parameters.iter().zip(&thread.arguments(count)[LAUNCH_PARAMETERS..])
        {
            let name = parameter.name.clone().unwrap_or_default();
            if !value.taint.is_trusted() {
                // Samples pass an unset pointer for a tensor that they do not use. Using it is reported as null.
                if image.layouts.is_pointer(parameter.layout) {
                    arguments.push(Passed::Bits(0));
                    continue;
                }
                self.services.journal.report_unset(at, None);
            }
            if image.layouts.is_pointer(parameter.layout) && value.bits != 0 {
                let (allocation, _) = self.device_address(value.bits, &name, at)?.parts();
                self.allocations[allocation as usize].name.get_or_insert(name.clone());
            }
            if image.layouts.record(parameter.layout).is_some() {
                for member in pointer_members(&image.layouts, parameter.layout, &name) {
                    let held = thread.memory.load(advance(value.bits, member.offset as i64), Scalar::U64);
                    // The kernel may never look at a member, so one that leads nowhere is no fault yet.
                    if let Ok(Value { bits, taint }) = held
                        && taint.is_trusted()
                        && let Ok(address) = self.device_address(bits, &member.name, at)
                    {
                        self.allocations[address.parts().0 as usize].name.get_or_insert(member.name);
                        inner_allocations.push(address.parts().0);
                    }
                }
            }
            arguments.push(match image.layouts.record(parameter.layout) {
                Some(_) => Passed::Struct(
                    thread
                        .memory
                        .read(value.bits, image.layouts.size(parameter.layout))
                        .map_err(|trap| trap.diagnostic(at))?
                        .into(),
                ),
                None => Passed::Bits(value.bits),
            });
        }
        thread.answer(count, 0.into());
        let stream = self.stream(stream, at)?.stream;
        Ok(Launched { kernel, num_blocks, dyn_ub_size, stream, arguments, inner_allocations })
    }
}
