//! A host program's own `aclrt` calls, on bytes that have no name or type yet.

use alloc::vec::Vec;
use core::ops::Range;

use super::Device;
use crate::chip::Memory;
use crate::dtype::DType;
use crate::fault::BufferGroup;
use crate::launch::Stream;
use crate::machine::Machine;
use crate::memory::{Allocation, GmAddr, POISON};
use crate::site::Name;

/// A copy that does not lie within one allocation. Nothing was copied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutsideAllocation {
    /// The allocation's bytes, if there is one.
    pub size: Option<u64>,
}

impl Machine {
    fn host_range(&self, at: GmAddr, bytes: u64) -> Result<Range<u64>, OutsideAllocation> {
        let size = self.gm.get(at.allocation as usize).map(|allocation| allocation.size);
        let end = at.offset.checked_add(bytes).filter(|end| size.is_some_and(|size| *end <= size));
        Ok(at.offset..end.ok_or(OutsideAllocation { size })?)
    }

    fn patch(
        &mut self,
        to: GmAddr,
        bytes: u64,
        write: impl FnOnce(&mut [u8]),
    ) -> Result<(), OutsideAllocation> {
        let range = self.host_range(to, bytes)?;
        if !range.is_empty() {
            self.gm[to.allocation as usize].patch(range, self.has_values, write);
        }
        Ok(())
    }
}

#[doc(hidden)]
impl Device {
    /// `aclrtMalloc`. The bytes count as `uint8_t` until [`Self::adopt`], and take no memory until they are touched.
    pub fn malloc_bytes(&mut self, name: &str, bytes: u64) -> GmAddr {
        let address = self.malloc(name, DType::UInt8, bytes);
        self.machine.borrow_mut().gm[address.allocation as usize].is_untyped = true;
        address
    }

    /// Drops all that it holds of an allocation which the host has freed, and which no launch can still use.
    pub fn release(&mut self, allocation: u32) {
        if let Some(held) = self.machine.borrow_mut().gm.get_mut(allocation as usize) {
            *held = Allocation::new(held.name.clone(), held.dtype, 0, 0, Some(Vec::new()), POISON);
        }
    }

    /// Names and types what [`Self::malloc_bytes`] gave. Only the first call counts, and only before a kernel writes.
    pub fn adopt(&mut self, allocation: u32, name: &str, dtype: DType) {
        self.machine.borrow_mut().adopt(allocation, name, dtype);
    }

    /// The name, type and bytes of an allocation.
    pub fn allocation(&self, allocation: u32) -> Option<(Name, DType, u64)> {
        let machine = self.machine.borrow();
        machine.gm.get(allocation as usize).map(|found| (found.name.clone(), found.dtype, found.size))
    }

    /// Lets a device without values remember the scalars that kernels store in an allocation, such as a workspace.
    pub fn keep_bytes(&mut self, allocation: u32) {
        if let Some(allocation) = self.machine.borrow_mut().gm.get_mut(allocation as usize) {
            allocation.keep_bytes();
        }
    }

    /// Says that an allocation is a workspace. With `guards_system_part`, a kernel may not write to that part while
    /// Matmul uses it.
    pub fn mark_workspace(&mut self, allocation: u32, guards_system_part: bool) {
        let machine = &mut *self.machine.borrow_mut();
        if let Some(allocation) = machine.gm.get_mut(allocation as usize) {
            allocation.system_part = machine.chip.arch.system_workspace();
            allocation.is_system_part_apart = guards_system_part;
            allocation.guard = None;
        }
    }

    /// The allocation that has been marked as a workspace.
    pub fn workspace(&self) -> Option<u32> {
        self.machine.borrow().gm.iter().position(|it| it.system_part > 0).map(|number| number as u32)
    }

    /// `aclrtMemcpy` to the device. A device without values keeps the bytes too.
    pub fn write_bytes(&mut self, to: GmAddr, bytes: &[u8]) -> Result<(), OutsideAllocation> {
        self.machine.borrow_mut().patch(to, bytes.len() as u64, |held| held.copy_from_slice(bytes))
    }

    /// `aclrtMemset`.
    pub fn fill_bytes(&mut self, to: GmAddr, byte: u8, bytes: u64) -> Result<(), OutsideAllocation> {
        self.machine.borrow_mut().patch(to, bytes, |held| held.fill(byte))
    }

    /// `aclrtMemcpy` to the host, or `None` if the run does not know the bytes. Never-written bytes that a kernel
    /// has put there are reported.
    pub fn read_bytes(&mut self, from: GmAddr, bytes: u64) -> Result<Option<Vec<u8>>, OutsideAllocation> {
        let machine = &mut *self.machine.borrow_mut();
        let range = machine.host_range(from, bytes)?;
        let size = machine.gm[from.allocation as usize].dtype.size();
        machine.check_download(from.allocation, range.start / size..range.end.div_ceil(size));
        let allocation = &mut machine.gm[from.allocation as usize];
        let is_known = machine.has_values || allocation.knows(range.clone());
        let held = is_known.then(|| allocation.bytes()).flatten();
        Ok(held.map(|held| held[range.start as usize..range.end as usize].to_vec()))
    }

    /// For each on-chip memory in use, the buffers of the core that has filled it most.
    pub fn buffers(&self) -> Vec<(Memory, Vec<BufferGroup>)> {
        let fullest = Memory::ALL.into_iter().zip(self.machine.borrow().fullest.clone());
        fullest.filter(|(_, buffers)| !buffers.is_empty()).collect()
    }

    /// The library function that came nearest to the end of the stack, if any has used it.
    pub fn stack_use(&self) -> Option<crate::fault::StackUse> {
        self.machine.borrow().stack_use
    }

    /// Whether a launch has not ended, in `stream` or else in any.
    pub fn has_pending(&self, stream: Option<Stream>) -> bool {
        self.pending.iter().any(|executor| stream.is_none_or(|stream| executor.launch.stream == stream))
    }

    /// Stops the device with no diagnostic.
    pub fn halt(&mut self) {
        self.machine.borrow_mut().faults.stopped = true;
    }
}
