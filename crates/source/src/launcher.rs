//! Starts a compiled program: once for the run, and again for each replay.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use ascend_device::{Chip, Device, GmAddr, Launch};
use ascend_engine::execution::Execution;
use ascend_lang::{Direction, HostRun, Journal, Prepared, Program};

use crate::folder::Folder;
use crate::interface::spec;

#[derive(Clone)]
pub(crate) struct Launcher {
    pub prepared: Rc<Prepared>,
    pub chip: Chip,
    pub zeroes_gm: bool,
    pub is_l2_warm: bool,
    /// A kernel's path can depend on them, so a replay has values if the run had.
    pub has_values: bool,
    /// The bytes of each of a kernel's tensors that has some to begin with.
    pub inputs: Vec<Option<Rc<Vec<u8>>>>,
    pub folder: Folder,
}

pub(crate) enum Started {
    Kernel { device: Box<Device>, launch: Launch, journal: Journal, tensors: Vec<GmAddr> },
    Main(Box<HostRun>),
}

impl Launcher {
    /// `None` if the source gave no program.
    pub fn start(&self) -> Option<Started> {
        let mut device =
            if self.has_values { Device::new(self.chip) } else { Device::without_values(self.chip) };
        if self.zeroes_gm {
            device.zero_fresh_gm();
        }
        if self.is_l2_warm {
            device.warm_l2();
        }
        let kernel = match self.prepared.program.as_ref().ok()? {
            Program::Main(main) => {
                return Some(Started::Main(Box::new(main.start(device, Box::new(self.folder.clone())))));
            }
            Program::Kernel(kernel) => kernel,
        };
        let mut launch = kernel.launch();
        launch.stream = device.create_stream();
        let mut tensors = Vec::new();
        for (tensor, bytes) in self.prepared.interface.tensors.iter().zip(&self.inputs) {
            let address = device.malloc(&tensor.name, tensor.dtype, spec(tensor).elements());
            match bytes {
                Some(bytes) => device.memcpy_to_device(address, bytes.clone()),
                None if tensor.direction != Direction::Output => device.mark_uploaded(address),
                None => {}
            }
            tensors.push(address);
        }
        let journal = kernel.submit(&mut device, launch, &tensors);
        Some(Started::Kernel { device: Box::new(device), launch, journal, tensors })
    }
}

impl Started {
    pub fn journal(&self) -> Journal {
        match self {
            Self::Kernel { journal, .. } => journal.clone(),
            Self::Main(host) => host.journal(),
        }
    }

    /// The last launch.
    pub fn launch(&self) -> Option<Launch> {
        match self {
            Self::Kernel { launch, .. } => Some(*launch),
            Self::Main(host) => host.launch(),
        }
    }
}

impl Execution for Started {
    fn advance(&mut self, budget: u64) -> bool {
        match self {
            Self::Kernel { device, launch, .. } => device.advance(launch.stream, budget),
            Self::Main(host) => host.advance(budget),
        }
    }

    fn device(&mut self) -> &mut Device {
        match self {
            Self::Kernel { device, .. } => device,
            Self::Main(host) => host.device(),
        }
    }
}
