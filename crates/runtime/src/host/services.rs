//! What all host code can ask for: printing, and the facts of the chip.

use alloc::{format, string::String, vec::Vec};

use ascend_device::{Chip, Memory};
use cxx_base::Position;
use cxx_base::diagnostic::Result;
use cxx_vm::Thread;

use super::platform::fact;
use crate::binding::{RawPointer, enumeration};
use crate::journal::{Journal, append};
use crate::operands::Parameter;

pub struct Services {
    pub chip: Chip,
    pub journal: Journal,
    pub printed: String,
    /// The first few errors that have been logged and the last, each with where.
    pub logged_errors: Vec<(Position, String)>,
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
        Self {
            chip,
            journal,
            printed: String::new(),
            logged_errors: Vec::new(),
            pins: pins.into(),
            cube_tiling: Vec::new(),
        }
    }

    pub(crate) fn memory_bytes(&mut self, _: &mut Thread, memory: ReportedMemory) -> u64 {
        match memory {
            ReportedMemory::Local(memory) => self.chip.capacity(memory),
            ReportedMemory::Ub => self.chip.reported_ub(),
            ReportedMemory::L1 => self.chip.reported_l1(),
            ReportedMemory::L2 => self.chip.l2_bytes,
        }
    }

    /// A string, or null if it is not known.
    pub(crate) fn platform_fact(
        &mut self,
        thread: &mut Thread,
        section: String,
        key: String,
    ) -> Result<RawPointer> {
        fact(&self.chip, &section, &key).map_or(Ok(RawPointer::default()), |text| place_text(thread, &text))
    }

    /// An error or a warning of the operator's.
    pub(crate) fn log_line(&mut self, thread: &mut Thread, is_error: bool, text: String) {
        const MOST_ERRORS: usize = 4;
        let level = if is_error { "ERROR" } else { "WARNING" };
        append(&mut self.printed, format!("[{level}] {}\n", text.trim_end()).as_bytes());
        if is_error {
            self.logged_errors.truncate(MOST_ERRORS - 1);
            self.logged_errors.push((thread.position(), text.trim().into()));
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

/// A copy that lives as long as the program.
pub(super) fn place_bytes(thread: &mut Thread, bytes: &[u8]) -> Result<RawPointer> {
    let memory = &mut thread.memory;
    let copy = memory.allocate_static(bytes.len() as u64).and_then(|to| memory.write(to, bytes).map(|()| to));
    copy.map(RawPointer).map_err(|trap| trap.diagnostic(thread.position()))
}

pub(super) fn place_text(thread: &mut Thread, text: &str) -> Result<RawPointer> {
    place_bytes(thread, &[text.as_bytes(), &[0]].concat())
}
