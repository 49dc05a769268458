//! The acl runtime: device memory, copies and streams, with the mistakes that a host can make with them.

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};

use ascend_device::OutsideAllocation;
use ascend_device::{Device, GmAddr, Stream};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::limits::MAX_HEAP_BYTES;
use cxx_base::{Position, Scalar};
use cxx_vm::image::Entry;
use cxx_vm::pointer::advance;
use cxx_vm::{FunctionId, Image, Pointer, Taint, Thread, Trap, Value};
use hashbrown::HashMap;

use super::files::WrittenFile;
use super::members::pointer_members;
use super::order::{Point, Ticket};
use super::unset::{freed_early, set_parts};
use super::{Folder, Services};
use crate::binding::{Call, Declarations, RawPointer, Word, enumeration, record};
use crate::invocation::Passed;

/// The most streams, and the most events.
const MAX_HANDLES: usize = 4096;
/// The most device memory at one time, and the most calls of `aclrtMalloc` in all.
const MAX_DEVICE_BYTES: u64 = 2 * MAX_HEAP_BYTES;
const MAX_ALLOCATIONS: usize = 65_536;
/// The values in `<<<…>>>`, which come before the kernel's arguments.
const LAUNCH_PARAMETERS: usize = 3;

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

#[derive(Clone, Default)]
struct OpenStream {
    stream: Stream,
    end: Point,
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

/// An `aclrtStream`. Null is the default stream.
#[derive(Clone, Copy)]
pub(crate) struct StreamHandle(u64);

impl Word for StreamHandle {
    const SCALAR: Scalar = Scalar::U64;

    fn cxx_type(_: &mut Declarations) -> String {
        "void*".into()
    }

    fn from_bits(bits: u64, _: &Call) -> Result<Self> {
        Ok(Self(bits))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Host,
    Device,
}

/// Where a copy says that its two ends lie. Without a side, the pointer tells.
#[derive(Clone, Copy)]
struct CopyKind {
    from: Option<Side>,
    to: Option<Side>,
}

enumeration!(CopyKind as enum aclrtMemcpyKind {
    ACL_MEMCPY_HOST_TO_HOST => CopyKind { from: Some(Side::Host), to: Some(Side::Host) },
    ACL_MEMCPY_HOST_TO_DEVICE => CopyKind { from: Some(Side::Host), to: Some(Side::Device) },
    ACL_MEMCPY_DEVICE_TO_HOST => CopyKind { from: Some(Side::Device), to: Some(Side::Host) },
    ACL_MEMCPY_DEVICE_TO_DEVICE => CopyKind { from: Some(Side::Device), to: Some(Side::Device) },
    ACL_MEMCPY_DEFAULT => CopyKind { from: None, to: None },
});

record! {
    pub(crate) struct Memcpy as __Memcpy {
        to: RawPointer,
        /// The bytes that the destination is said to hold.
        room: u64,
        from: RawPointer,
        count: u64,
        kind: CopyKind,
    }
}

record! {
    pub(crate) struct Memset as __Memset {
        to: RawPointer,
        room: u64,
        byte: u8,
        count: u64,
    }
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

    /// The streams with launches that the host has not waited for: all of them, or those that end `before` a point.
    pub(crate) fn busy_streams(&self, before: Option<&Point>) -> Vec<Stream> {
        let tickets = self.unsynchronized.iter().map(|launch| launch.ticket);
        tickets.filter(|it| before.is_none_or(|point| point.follows(*it))).map(|it| it.stream).collect()
    }

    /// Puts a launch or a copy at the end of `stream`.
    pub(crate) fn issue(&mut self, stream: Stream) -> Ticket {
        self.issued += 1;
        let ticket = Ticket { stream, number: self.issued };
        if let Some(open) = self.streams.iter_mut().flatten().find(|open| open.stream == stream) {
            open.end.add(ticket);
        }
        ticket
    }

    pub(crate) fn create_stream(&mut self, thread: &mut Thread) -> Result<RawPointer> {
        if self.streams.len() >= MAX_HANDLES {
            return Err(too_many_handles("aclrtCreateStream", MAX_HANDLES, thread.position()));
        }
        self.streams.push(Some(OpenStream { stream: self.device.create_stream(), end: Point::default() }));
        Ok(RawPointer(self.streams.len() as u64 - 1))
    }

    /// The default stream stays.
    pub(crate) fn destroy_stream(&mut self, thread: &mut Thread, handle: StreamHandle) -> Result<()> {
        self.synchronize_stream(thread, handle)?;
        if handle.0 != 0 {
            self.streams[handle.0 as usize] = None;
        }
        Ok(())
    }

    /// Whoever runs the thread has let the stream's launches end before it calls this.
    pub(crate) fn synchronize_stream(&mut self, thread: &mut Thread, handle: StreamHandle) -> Result<()> {
        let end = self.end_of(handle, thread.position())?.clone();
        self.synchronized(thread, Some(&end))
    }

    pub(crate) fn synchronize_device(&mut self, thread: &mut Thread) -> Result<()> {
        self.synchronized(thread, None)
    }

    pub(crate) fn create_event(&mut self, thread: &mut Thread) -> Result<u64> {
        if self.events.len() >= MAX_HANDLES {
            return Err(too_many_handles("aclrtCreateEvent", MAX_HANDLES, thread.position()));
        }
        self.events.push(Point::default());
        Ok(self.events.len() as u64 - 1)
    }

    pub(crate) fn record_event(
        &mut self,
        thread: &mut Thread,
        event: u64,
        handle: StreamHandle,
    ) -> Result<()> {
        self.event(event, thread.position())?;
        self.events[event as usize] = self.end_of(handle, thread.position())?.clone();
        Ok(())
    }

    /// Whoever runs the thread has let the launches before the event end, for this and the next.
    pub(crate) fn synchronize_event(&mut self, thread: &mut Thread, event: u64) -> Result<()> {
        let point = self.event(event, thread.position())?.clone();
        self.synchronized(thread, Some(&point))
    }

    /// The stream waits, and the host does not.
    pub(crate) fn wait_for_event(
        &mut self,
        thread: &mut Thread,
        event: u64,
        handle: StreamHandle,
    ) -> Result<()> {
        let mut open = self.stream(handle, thread.position())?.clone();
        open.end.join(self.event(event, thread.position())?);
        self.streams[handle.0 as usize] = Some(open);
        Ok(())
    }

    pub(crate) fn event(&self, event: u64, at: Position) -> Result<&Point> {
        let point = usize::try_from(event).ok().and_then(|event| self.events.get(event));
        point.ok_or_else(|| Trap::Wild.diagnostic(at))
    }

    /// `aclrtGetSocName`.
    pub(crate) fn chip_name(
        &mut self,
        thread: &mut Thread,
        RawPointer(to): RawPointer,
        room: u64,
    ) -> Result<()> {
        let name = self.services.chip.name.bytes().take(room.saturating_sub(1) as usize);
        let text: Vec<u8> = name.chain([0]).collect();
        thread.memory.write(to, &text).map_err(|trap| trap.diagnostic(thread.position()))
    }

    pub(crate) fn end_of(&self, handle: StreamHandle, at: Position) -> Result<&Point> {
        self.stream(handle, at).map(|open| &open.end)
    }

    fn stream(&self, handle: StreamHandle, at: Position) -> Result<&OpenStream> {
        let stream = usize::try_from(handle.0).ok().and_then(|handle| self.streams.get(handle)?.as_ref());
        stream.ok_or_else(|| {
            Diagnostic::new(
                Kind::UseAfterFree,
                at,
                say!(
                    "This stream was never created, or has been destroyed.",
                    "这个 Stream 从未创建，或已被销毁。"
                ),
            )
        })
    }

    fn synchronized(&mut self, thread: &mut Thread, up_to: Option<&Point>) -> Result<()> {
        let is_it = |ticket: Ticket| up_to.is_none_or(|point| point.follows(ticket));
        self.unsynchronized.retain(|launch| !is_it(launch.ticket));
        self.deliver(thread, is_it)
    }

    fn deliver(&mut self, thread: &mut Thread, is_it: impl Fn(Ticket) -> bool) -> Result<()> {
        for (_, to, bytes) in self.arriving.extract_if(.., |copy| is_it(copy.0)) {
            thread.memory.write(to, &bytes).map_err(|trap| freed_early(&trap, thread.position()))?;
        }
        Ok(())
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

    pub(crate) fn acl_memcpy(&mut self, thread: &mut Thread, copy: Memcpy) -> Result<()> {
        self.memcpy(thread, None, copy)
    }

    pub(crate) fn acl_memcpy_async(
        &mut self,
        thread: &mut Thread,
        handle: StreamHandle,
        copy: Memcpy,
    ) -> Result<()> {
        let stream = self.stream(handle, thread.position())?.clone();
        self.memcpy(thread, Some(&stream), copy)
    }

    fn memcpy(&mut self, thread: &mut Thread, stream: Option<&OpenStream>, copy: Memcpy) -> Result<()> {
        let Memcpy { to: RawPointer(to), room, from: RawPointer(from), count, kind } = copy;
        let at = thread.position();
        check_room("aclrtMemcpy", count, room, at)?;
        thread.charge(count / 16);
        let is_on_device = |pointer, side: Option<Side>| match side {
            Some(side) => side == Side::Device,
            None => matches!(Pointer::from_bits(pointer), Pointer::Device { .. }),
        };
        let on_host = |trap: Trap| {
            trap.diagnostic(at).hint(if trap == Trap::DeviceMemory {
                say!(
                    "Check the order of the pointers and the kind of copy.",
                    "请检查两个指针的顺序以及拷贝方向。"
                )
            } else {
                Default::default()
            })
        };
        let source =
            is_on_device(from, kind.from).then(|| self.device_address(from, "src", at)).transpose()?;
        let target = is_on_device(to, kind.to).then(|| self.device_address(to, "dst", at)).transpose()?;
        source.iter().chain(&target).for_each(|address| self.check_idle(*address, "aclrtMemcpy", stream, at));
        match source {
            Some(source) if target.is_none() => self.check_filled(source, at),
            Some(_) => {}
            // A stream keeps its copies in order.
            None if thread.memory.taints(from, count).contains(&Taint::ARRIVING.0) => {
                self.deliver(thread, |ticket| stream.is_some_and(|open| open.end.follows(ticket)))?;
                self.services.check_arrived(thread.memory.taints(from, count), at);
            }
            None => {}
        }
        let bytes = match source {
            Some(source) => self
                .device
                .read_bytes(source, count)
                .map_err(|outside| past_end(outside, source, count, at))?
                .ok_or_else(|| needs_values(at))?,
            None => thread.memory.read(from, count).map_err(on_host)?.to_vec(),
        };
        if let Some(target) = target {
            // What the host never wrote stays never written on the device.
            let parts = set_parts(thread.memory.taints(from, count), bytes.len());
            self.services.journal.note_upload(target, thread.memory.taints(from, count));
            let (number, offset) = target.parts();
            for part in parts.iter().cloned().chain(core::iter::once(bytes.len()..bytes.len())) {
                self.device
                    .write_bytes(
                        GmAddr::from_parts(number, offset.wrapping_add(part.start as u64)),
                        &bytes[part],
                    )
                    .map_err(|outside| past_end(outside, target, count, at))?;
            }
            let file = self.file_of(from, &bytes);
            let allocation = &mut self.allocations[number as usize];
            allocation.is_uploaded |= !parts.is_empty();
            allocation.file = file;
            return Ok(());
        }
        if let Some((number, 0)) = source.map(GmAddr::parts) {
            let is_early = self.user_of(number, stream).is_some();
            let allocation = &mut self.allocations[number as usize];
            allocation.early_copy = (is_early && count == allocation.bytes).then(|| Rc::new(bytes.clone()));
        }
        match source.filter(|source| source.parts().1 == 0) {
            Some(source) => self.tensor_in_buffer.insert(to, (source, count)),
            None => self.tensor_in_buffer.remove(&to),
        };
        thread.memory.read(to, count).map_err(on_host)?;
        match stream {
            Some(_)
                if self.arriving.iter().map(|copy| copy.2.len() as u64 + 4096).sum::<u64>()
                    > MAX_HEAP_BYTES =>
            {
                return Err(on_host(Trap::OutOfMemory));
            }
            Some(stream) => {
                thread.memory.fill(to, count, 0, Taint::ARRIVING).map_err(on_host)?;
                let ticket = self.issue(stream.stream);
                self.arriving.push((ticket, to, bytes));
            }
            None => thread.memory.write(to, &bytes).map_err(on_host)?,
        }
        Ok(())
    }

    pub(crate) fn acl_memset(&mut self, thread: &mut Thread, fill: Memset) -> Result<()> {
        self.memset(thread, None, fill)
    }

    pub(crate) fn acl_memset_async(
        &mut self,
        thread: &mut Thread,
        handle: StreamHandle,
        fill: Memset,
    ) -> Result<()> {
        let stream = self.stream(handle, thread.position())?.clone();
        self.memset(thread, Some(&stream), fill)
    }

    fn memset(&mut self, thread: &mut Thread, stream: Option<&OpenStream>, fill: Memset) -> Result<()> {
        let Memset { to: RawPointer(to), room, byte, count } = fill;
        let at = thread.position();
        check_room("aclrtMemset", count, room, at)?;
        thread.charge(count / 16);
        if !matches!(Pointer::from_bits(to), Pointer::Device { .. }) {
            return thread
                .memory
                .fill(to, count, byte, Default::default())
                .map_err(|trap| trap.diagnostic(at));
        }
        let target = self.device_address(to, "aclrtMemset", at)?;
        self.check_idle(target, "aclrtMemset", stream, at);
        self.allocations[target.parts().0 as usize].is_uploaded = true;
        self.device.fill_bytes(target, byte, count).map_err(|outside| past_end(outside, target, count, at))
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

const ACL_ERROR_INVALID_PARAM: i32 = 100_000;

fn check_room(call: &str, count: u64, room: u64, at: Position) -> Result<()> {
    if count > room {
        let message = say!(
            "{call} is asked for {count} bytes, but told that the destination holds {room}.",
            "{call} 要处理 {count} 字节，而目的内存的大小被声明为 {room} 字节。"
        );
        return Err(Diagnostic::new(Kind::BadAccess, at, message));
    }
    Ok(())
}

fn past_end(outside: OutsideAllocation, address: GmAddr, len: u64, at: Position) -> Box<Diagnostic> {
    Trap::Outside { offset: address.parts().1 as i64, len, size: outside.size.unwrap_or(0) }.diagnostic(at)
}

fn needs_values(at: Position) -> Box<Diagnostic> {
    Diagnostic::new(
        Kind::Unsupported,
        at,
        say!("A host program needs the tensors' values.", "Host 程序需要 Tensor 的数值。"),
    )
    .hint(say!("Use values=on.", "请使用 values=on。"))
}
