//! The acl runtime: device memory, copies and streams, with the mistakes that a host can make with them.

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};

use ascend_device::OutsideAllocation;
use ascend_device::{Device, GmAddr, Stream};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::limits::MAX_HEAP_BYTES;
use cxx_vm::image::Entry;
use cxx_vm::{Exit, FunctionId, Image, Pointer, Taint, Thread, Trap};
use hashbrown::HashMap;

use super::files::WrittenFile;
use super::unset::{freed_early, set_parts};
use super::{Folder, Services, argument_bits};
use crate::intrinsics::Intrinsic;
use crate::kernel::Passed;

/// The most allocations, and the most streams.
const MAX_HANDLES: usize = 4096;

pub struct Acl {
    pub device: Device,
    pub services: Services,
    /// `None` while `main` is only read for its launch: every file then holds zeros.
    pub(super) folder: Option<Box<dyn Folder>>,
    pub(super) written: Vec<WrittenFile>,
    /// The files that the folder has given, by their paths.
    pub(super) read: Vec<(String, Rc<Vec<u8>>)>,
    /// Paths that the program has looked for in vain, and can do without.
    pub(super) optional: Vec<String>,
    /// Files that a stream is writing, each with the taints of the last bytes that it wrote.
    pub(super) open: HashMap<String, Vec<u8>>,
    /// By the address of a host buffer: the file that was last read into it, and the tensor that was copied to it.
    pub(super) file_in_buffer: HashMap<u64, String>,
    pub(super) tensor_in_buffer: HashMap<u64, (GmAddr, u64)>,
    /// By their numbers on the device.
    pub(super) allocations: Vec<Allocation>,
    /// A stream's handle is its index here. One that has been destroyed is `None`.
    streams: Vec<Option<Stream>>,
    /// Launches that the host has not waited for, each with the allocations that it was given.
    pub(super) unsynchronized: Vec<(Stream, Vec<u32>, Rc<str>)>,
    /// Asynchronous copies to the host, which arrive when their stream is synchronised.
    arriving: Vec<(Stream, u64, Vec<u8>)>,
}

#[derive(Debug, Default)]
pub(super) struct Allocation {
    pub bytes: u64,
    pub is_freed: bool,
    pub is_uploaded: bool,
    pub file: Option<String>,
    /// That of the kernel's parameter that it was first passed as.
    pub name: Option<Rc<str>>,
    /// What the host got, if it last copied the whole of it back before a launch had ended.
    pub early_copy: Option<Rc<Vec<u8>>>,
}

pub struct Launched {
    pub kernel: Rc<Entry>,
    pub num_blocks: u32,
    pub dyn_ub_size: u64,
    pub stream: Stream,
    pub arguments: Vec<Passed>,
}

impl Acl {
    pub fn new(device: Device, services: Services, folder: Option<Box<dyn Folder>>) -> Self {
        let (file_in_buffer, tensor_in_buffer, streams) =
            (HashMap::new(), HashMap::new(), [Some(Stream::default())].into());
        Self {
            device,
            services,
            folder,
            written: Vec::new(),
            read: Vec::new(),
            optional: Vec::new(),
            open: HashMap::new(),
            file_in_buffer,
            tensor_in_buffer,
            allocations: Vec::new(),
            streams,
            unsynchronized: Vec::new(),
            arriving: Vec::new(),
        }
    }

    /// The streams that have to be idle before `exit` is served.
    pub(super) fn awaited(&self, thread: &Thread, exit: &Exit) -> Vec<Stream> {
        let handle = match *exit {
            Exit::Intrinsic(Intrinsic::Synchronize | Intrinsic::DestroyStream, count) => {
                argument_bits::<1>(thread, count)[0]
            }
            Exit::Intrinsic(Intrinsic::Memcpy | Intrinsic::Memset, count) => {
                match argument_bits(thread, count) {
                    [0, _] => return Vec::new(),
                    [_, handle] => handle,
                }
            }
            Exit::Returned(_) | Exit::Intrinsic(Intrinsic::Exit, _) => u64::MAX,
            _ => return Vec::new(),
        };
        self.unsynchronized
            .iter()
            .map(|launch| launch.0)
            .filter(|stream| {
                handle == u64::MAX || self.stream(handle, Position::NOWHERE).ok() == Some(*stream)
            })
            .collect()
    }

    pub fn serve(&mut self, thread: &mut Thread, exit: Exit) -> Result<()> {
        let Exit::Intrinsic(intrinsic, count) = exit else { return self.services.serve(thread, exit) };
        let ([a, b, c, d, e, f, g], at) = (argument_bits(thread, count), thread.position());
        let result = match intrinsic {
            Intrinsic::DeviceMalloc => self.malloc(a, at)?,
            Intrinsic::HostMalloc => {
                thread.charge(a.min(MAX_HEAP_BYTES) / 16);
                let memory = &mut thread.memory;
                let unset =
                    memory.allocate(a).and_then(|to| memory.fill(to, a, 0, Taint::UNSET).map(|()| to));
                unset.map_err(|trap| trap.diagnostic(at))?
            }
            Intrinsic::DeviceFree => self.free(a, at)?,
            Intrinsic::Memcpy => {
                self.memcpy(thread, if a != 0 { Some(self.stream(b, at)?) } else { None }, [c, d, e, f, g])?
            }
            Intrinsic::Memset => {
                self.memset(thread, (a != 0).then(|| self.stream(b, at)).transpose()?, [c, d, e, f])?
            }
            Intrinsic::CreateStream if self.streams.len() >= MAX_HANDLES => {
                return Err(Trap::OutOfMemory.diagnostic(at));
            }
            Intrinsic::CreateStream => {
                self.streams.push(Some(self.device.create_stream()));
                self.streams.len() as u64 - 1
            }
            Intrinsic::Synchronize | Intrinsic::DestroyStream => {
                self.synchronized(thread, if a == u64::MAX { None } else { Some(self.stream(a, at)?) })?;
                if intrinsic == Intrinsic::DestroyStream && (1..u64::MAX).contains(&a) {
                    self.streams[a as usize] = None;
                }
                0
            }
            Intrinsic::ReadFile => self.read_file(thread, [a, b, c, d])?,
            Intrinsic::HasFile => self.has_file(thread, a)?.into(),
            Intrinsic::HoldFile => self.hold_file(thread, [a, b])?,
            Intrinsic::WriteAt => self.write_at(thread, [a, b, c, d])?,
            Intrinsic::WriteFile => self.write_file(thread, [a, b, c])?,
            _ => return self.services.serve(thread, exit),
        };
        thread.answer(count, result.into());
        Ok(())
    }

    fn stream(&self, handle: u64, at: Position) -> Result<Stream> {
        let stream = usize::try_from(handle).ok().and_then(|handle| *self.streams.get(handle)?);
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

    fn synchronized(&mut self, thread: &mut Thread, stream: Option<Stream>) -> Result<()> {
        let is_it = |other: Stream| stream.is_none_or(|stream| stream == other);
        self.unsynchronized.retain(|launch| !is_it(launch.0));
        self.deliver(thread, is_it)
    }

    fn deliver(&mut self, thread: &mut Thread, is_it: impl Fn(Stream) -> bool) -> Result<()> {
        for (_, to, bytes) in self.arriving.extract_if(.., |copy| is_it(copy.0)) {
            thread.memory.write(to, &bytes).map_err(|trap| freed_early(&trap, thread.position()))?;
        }
        Ok(())
    }

    fn malloc(&mut self, bytes: u64, at: Position) -> Result<u64> {
        let total =
            self.allocations.iter().fold(bytes, |sum, allocation| sum.saturating_add(allocation.bytes));
        if total > 2 * MAX_HEAP_BYTES || self.allocations.len() >= MAX_HANDLES {
            let most = (2 * MAX_HEAP_BYTES) >> 20;
            let message = say!(
                "The program allocates more than {most} MiB of device memory, or more than {MAX_HANDLES} times.",
                "程序申请的 Device 内存超过 {most} MiB，或申请次数超过 {MAX_HANDLES} 次。"
            );
            return Err(Diagnostic::new(Kind::OverBudget, at, message));
        }
        let (allocation, _) =
            self.device.malloc_bytes(&format!("GM #{}", self.allocations.len()), bytes).parts();
        self.allocations.resize_with(allocation as usize, Allocation::default);
        self.allocations.push(Allocation { bytes, ..Allocation::default() });
        Ok(Pointer::Device { allocation, offset: 0 }.bits())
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

    /// Reports the host's use of memory that a launch may still be using.
    fn check_idle(&self, address: GmAddr, call: &str, except: Option<Stream>, at: Position) {
        let allocation = address.parts().0;
        if let Some((_, _, kernel)) = self
            .unsynchronized
            .iter()
            .find(|launch| Some(launch.0) != except && launch.1.contains(&allocation))
        {
            let name = self.allocations[allocation as usize].name.clone().unwrap_or_default();
            let message = say!(
                "{call} touches `{name}` while `{kernel}` may still be running: a launch returns at once.",
                "`{kernel}` 可能仍在运行，{call} 就访问了 `{name}`：核函数的调用是异步的。"
            );
            let hint = say!("Call aclrtSynchronizeStream first.", "请先调用 aclrtSynchronizeStream。");
            self.services.journal.report(*Diagnostic::new(Kind::NotSynchronized, at, message).hint(hint));
        }
    }

    fn free(&mut self, pointer: u64, at: Position) -> Result<u64> {
        // The runtime answers a null pointer with an error code, which programs do not look at.
        if pointer == 0 {
            return Ok(ACL_ERROR_INVALID_PARAM);
        }
        let address = self.device_address(pointer, "aclrtFree", at)?;
        if address.parts().1 != 0 {
            return Err(Trap::BadFree.diagnostic(at));
        }
        self.check_idle(address, "aclrtFree", None, at);
        self.allocations[address.parts().0 as usize].is_freed = true;
        Ok(0)
    }

    fn memcpy(
        &mut self,
        thread: &mut Thread,
        stream: Option<Stream>,
        [to, room, from, count, kind]: [u64; 5],
    ) -> Result<u64> {
        let at = thread.position();
        check_room("aclrtMemcpy", count, room, at)?;
        thread.charge(count / 16);
        let is_on_device = |pointer, bit: u64| {
            if kind < 4 {
                kind & bit != 0
            } else {
                matches!(Pointer::from_bits(pointer), Pointer::Device { .. })
            }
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
        let source = is_on_device(from, 2).then(|| self.device_address(from, "src", at)).transpose()?;
        let target = is_on_device(to, 1).then(|| self.device_address(to, "dst", at)).transpose()?;
        source.iter().chain(&target).for_each(|address| self.check_idle(*address, "aclrtMemcpy", stream, at));
        match source {
            Some(source) if target.is_none() => self.check_filled(source, at),
            Some(_) => {}
            // A stream keeps its copies in order.
            None if thread.memory.taints(from, count).contains(&Taint::ARRIVING.0) => {
                self.deliver(thread, |other| Some(other) == stream)?;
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
            return Ok(0);
        }
        if let Some((number, 0)) = source.map(GmAddr::parts) {
            let is_early = self
                .unsynchronized
                .iter()
                .any(|launch| Some(launch.0) != stream && launch.1.contains(&number));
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
                self.arriving.push((stream, to, bytes));
            }
            None => thread.memory.write(to, &bytes).map_err(on_host)?,
        }
        Ok(0)
    }

    fn memset(
        &mut self,
        thread: &mut Thread,
        stream: Option<Stream>,
        [to, room, byte, count]: [u64; 4],
    ) -> Result<u64> {
        let at = thread.position();
        check_room("aclrtMemset", count, room, at)?;
        thread.charge(count / 16);
        if !matches!(Pointer::from_bits(to), Pointer::Device { .. }) {
            return thread
                .memory
                .fill(to, count, byte as u8, Default::default())
                .map(|()| 0)
                .map_err(|trap| trap.diagnostic(at));
        }
        let target = self.device_address(to, "aclrtMemset", at)?;
        self.check_idle(target, "aclrtMemset", stream, at);
        self.allocations[target.parts().0 as usize].is_uploaded = true;
        self.device
            .fill_bytes(target, byte as u8, count)
            .map(|()| 0)
            .map_err(|outside| past_end(outside, target, count, at))
    }

    /// Takes a launch's arguments off the stack, and checks that its pointers are the device's.
    pub fn launched(
        &mut self,
        image: &Image,
        thread: &mut Thread,
        kernel: FunctionId,
        count: u8,
    ) -> Result<Launched> {
        let ([num_blocks, dyn_ub_size, stream], at) = (argument_bits(thread, count), thread.position());
        let kernel = image.entry(kernel).ok_or_else(|| Trap::Wild.diagnostic(at))?.clone();
        let mut arguments = Vec::new();
        for (parameter, value) in kernel.parameters.iter().zip(&thread.arguments(count)[3..]) {
            let name = parameter.name.clone().unwrap_or_default();
            if value.taint != Default::default() {
                // Samples pass an unset pointer for a tensor that they do not use. Using it is reported as null.
                if image.layouts.is_pointer(parameter.layout) {
                    arguments.push(Passed::Bits(0));
                    continue;
                }
                self.services.journal.report_unset(at, None);
            }
            if image.layouts.is_pointer(parameter.layout) && value.bits != 0 {
                let (allocation, _) = self.device_address(value.bits, &name, at)?.parts();
                self.allocations[allocation as usize].name.get_or_insert(name);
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
        Ok(Launched {
            kernel,
            num_blocks: num_blocks as u32,
            dyn_ub_size,
            stream: self.stream(stream, at)?,
            arguments,
        })
    }
}

const ACL_ERROR_INVALID_PARAM: u64 = 100_000;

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
