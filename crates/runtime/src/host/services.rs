//! What all host code can ask for: printing, and the facts of the chip.

use alloc::{string::String, vec::Vec};

use ascend_device::{Chip, Memory};
use cxx_vm::Thread;

use crate::binding::enumeration;
use crate::journal::Journal;
use crate::operands::Parameter;

pub struct Services {
    pub chip: Chip,
    pub journal: Journal,
    pub printed: String,
    /// The request's tiling fields, for the matmul tiler.
    pub pins: Vec<(String, String)>,
    /// The last tiling that the matmul tiler made.
    pub cube_tiling: Vec<Parameter>,
}

/// A memory whose size the platform tells.
#[derive(Clone, Copy)]
pub(crate) enum ReportedMemory {
    Local(Memory),
    /// This and the next may be reported smaller than they are.
    Ub,
    L1,
    L2,
}

enumeration!(ReportedMemory as enum class __Memory {
    L0A => ReportedMemory::Local(Memory::L0A),
    L0B => ReportedMemory::Local(Memory::L0B),
    L0C => ReportedMemory::Local(Memory::L0C),
    L1 => ReportedMemory::L1,
    BiasTable => ReportedMemory::Local(Memory::BiasTable),
    Ub => ReportedMemory::Ub,
    L2 => ReportedMemory::L2,
});

impl Services {
    pub fn new(chip: Chip, pins: &[(String, String)], journal: Journal) -> Self {
        Self { chip, journal, printed: String::new(), pins: pins.into(), cube_tiling: Vec::new() }
    }

    pub(crate) fn memory_bytes(&mut self, _: &mut Thread, memory: ReportedMemory) -> u64 {
        match memory {
            ReportedMemory::Local(memory) => self.chip.capacity(memory),
            ReportedMemory::Ub => self.chip.reported_ub(),
            ReportedMemory::L1 => self.chip.reported_l1(),
            ReportedMemory::L2 => self.chip.l2_bytes,
        }
    }

    pub(crate) fn cube_cores(&mut self, _: &mut Thread) -> u32 {
        self.chip.cube_cores
    }

    pub(crate) fn vector_cores(&mut self, _: &mut Thread) -> u32 {
        self.chip.vector_cores
    }

    pub(crate) fn system_workspace_bytes(&mut self, _: &mut Thread) -> u64 {
        self.chip.arch.system_workspace()
    }

    /// As `__NPU_ARCH__` numbers it.
    pub(crate) fn architecture(&mut self, _: &mut Thread) -> u32 {
        self.chip.arch.name().trim_start_matches("dav-").parse().unwrap_or(0)
    }
}
