//! A kernel with its arguments, and the short trial run that tells its inputs from its outputs.

use alloc::{rc::Rc, vec, vec::Vec};

use ascend_device::{Chip, DType, Device, GmAddr, Launch};
use ascend_runtime::{Executable, Invocation, Journal, Passed, Tensor, TilingWraps, Usage, Workspaces};
use cxx_base::SourceFile;
use cxx_vm::Pointer;
use cxx_vm::image::Entry;

/// What the trial run may take, in the device's units of work, and in how many slices.
const PROBE_SLICE: u64 = 50_000;
const PROBE_SLICES: usize = 200;

/// What the trial run has seen.
pub(crate) struct Probe {
    /// By tensor.
    pub usages: Vec<Usage>,
    /// The kernel has run to its end, so a tensor that it has not touched is not just late.
    pub is_complete: bool,
}

#[derive(Clone, Debug)]
pub enum Argument {
    /// An index into the interface's tensors.
    Tensor(usize),
    /// An output that is set to zero before the launch.
    Cleared {
        index: usize,
        bytes: u64,
    },
    Workspace {
        bytes: u64,
        part: WorkspacePart,
    },
    /// A pointer to these bytes in GM.
    Bytes(Vec<u8>),
    /// The same for what a tiling function has left.
    Tiling {
        bytes: Vec<u8>,
        wraps: TilingWraps,
    },
    /// A pointer to a list of tensors in GM: these bytes, and then the address of each of these tensors.
    List {
        head: Vec<u8>,
        tensors: Vec<(usize, Rc<str>)>,
    },
    Value(Passed),
}

/// What a kernel's workspace parameter points at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WorkspacePart {
    /// Behind the system's part, as an operator's does, and one with `__kfc_workspace__`.
    User,
    /// It depends on the build. It is given the start, and may use all that follows.
    Unsaid,
}

/// One kernel with its arguments. It can be submitted any number of times.
pub struct KernelProgram {
    pub(crate) executable: Rc<Executable>,
    pub(crate) kernel: Rc<Entry>,
    pub(crate) launch: Launch,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) tiling_key: u64,
    pub(crate) chip: Chip,
    pub(crate) files: Rc<[SourceFile]>,
}

impl KernelProgram {
    pub fn launch(&self) -> Launch {
        self.launch
    }

    /// Allocates the workspace and the tiling, and launches on `tensors`, which follow [`crate::Interface::tensors`].
    pub fn submit(&self, device: &mut Device, launch: Launch, tensors: &[GmAddr]) -> Journal {
        let invocation = self.invocation(device, tensors);
        let journal = invocation.journal.clone();
        invocation.launch(device, launch);
        journal
    }

    fn invocation(&self, device: &mut Device, tensors: &[GmAddr]) -> Invocation {
        let mut invocation = self.executable.invocation(&self.kernel, Journal::new(self.files.clone()));
        invocation.tiling_key = self.tiling_key;
        for (argument, parameter) in self.arguments.iter().zip(&self.kernel.parameters) {
            let name = parameter.name.clone().unwrap_or_default();
            let address = match argument {
                Argument::Tensor(index) => tensors.get(*index).copied(),
                Argument::Cleared { index, bytes } => tensors
                    .get(*index)
                    .copied()
                    .filter(|tensor| device.fill_bytes(*tensor, 0, *bytes).is_ok()),
                Argument::Workspace { bytes: 0, .. } | Argument::Value(_) => None,
                Argument::Workspace { bytes, .. } => Some(device.malloc_bytes(&name, *bytes)),
                Argument::List { head, tensors: members } => {
                    let mut bytes = head.clone();
                    for (index, member) in members {
                        let Some(allocation) = tensors.get(*index).map(|it| it.parts().0) else { continue };
                        bytes.extend(Pointer::Device { allocation, offset: 0 }.bits().to_le_bytes());
                        invocation.names.push((allocation, member.clone()));
                    }
                    let address = device.malloc(&name, DType::UInt8, bytes.len() as u64);
                    device.memcpy_to_device(address, Rc::new(bytes));
                    Some(address)
                }
                Argument::Bytes(bytes) | Argument::Tiling { bytes, .. } => {
                    let address = device.malloc(&name, DType::UInt8, bytes.len() as u64);
                    if let Argument::Tiling { wraps, .. } = argument {
                        invocation.journal.inherit_wraps(wraps, address, bytes);
                    }
                    device.memcpy_to_device(address, Rc::new(bytes.clone()));
                    Some(address)
                }
            };
            let allocation = address.map(|address| address.parts().0);
            let mut pointer =
                allocation.map_or(0, |allocation| Pointer::Device { allocation, offset: 0 }.bits());
            if let (Argument::Workspace { part, .. }, Some(allocation)) = (argument, allocation) {
                device.keep_bytes(allocation);
                device.mark_workspace(allocation, *part != WorkspacePart::Unsaid);
                invocation.workspaces = Workspaces::at(pointer, &self.chip);
                if *part == WorkspacePart::User {
                    pointer = invocation.workspaces.user;
                }
            }
            invocation.names.extend(allocation.map(|allocation| (allocation, name)));
            let passed =
                if let Argument::Value(passed) = argument { passed.clone() } else { Passed::Bits(pointer) };
            if let Err(trap) = invocation.pass(&passed) {
                invocation.journal.report(*trap.diagnostic(self.kernel.at));
                device.halt();
            }
        }
        invocation
    }

    /// Runs the start of the kernel without values, to see what it does with each tensor.
    pub(crate) fn probe(&self, tensors: &[Tensor]) -> Probe {
        let mut device = Device::without_values(self.chip);
        let allocate = |tensor: &Tensor| {
            let address = device.malloc(
                &tensor.name,
                DType::UInt8,
                tensor.shape.iter().fold(8, |bytes, extent| extent.saturating_mul(bytes)).min(1 << 35),
            );
            device.mark_uploaded(address);
            address
        };
        let addresses: Vec<_> = tensors.iter().map(allocate).collect();
        let mut invocation = self.invocation(&mut device, &addresses);
        invocation.is_probe = true;
        let journal = invocation.journal.clone();
        let mut usages = vec![Usage::default(); tensors.len()];
        invocation.launch(&mut device, self.launch);
        let mut last_slice = PROBE_SLICES;
        for slice in 1..=PROBE_SLICES {
            let has_ended = device.advance(self.launch.stream, PROBE_SLICE);
            usages = addresses.iter().map(|address| *journal.usage(address.parts().0)).collect();
            let has_seen_all =
                usages.iter().all(|it| it.is_read || it.is_written) && usages.iter().any(|it| it.is_written);
            if has_seen_all {
                // Another block may be about to read what seems an output, so it goes on for as long again.
                last_slice = last_slice.min(if self.launch.num_blocks > 1 { 2 * slice } else { slice });
            }
            if has_ended || slice == last_slice {
                break;
            }
        }
        Probe { usages, is_complete: !device.has_pending(None) && !device.has_stopped() }
    }
}
