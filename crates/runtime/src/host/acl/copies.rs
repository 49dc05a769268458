//! `aclrtMemcpy` and `aclrtMemset`, at once or on a stream.

use alloc::{boxed::Box, rc::Rc};

use ascend_device::{GmAddr, OutsideAllocation};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::limits::MAX_HEAP_BYTES;
use cxx_vm::{Pointer, Taint, Thread, Trap};

use super::Acl;
use super::streams::{OpenStream, StreamHandle};
use crate::binding::{RawPointer, enumeration, record};
use crate::host::unset::set_parts;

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

impl Acl {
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
}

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
