//! Starts a compiled program: once for the run, and again for each replay.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use ascend_device::record::InitialBytes;
use ascend_device::{Chip, Device, GmAddr, Launch};
use ascend_engine::execution::Execution;
use ascend_lang::{Direction, HostRun, Journal, Prepared, Program};
use ascend_reference::{Generator, TensorSpec};
use ascend_spec::Key;

use crate::folder::Folder;
use crate::interface::spec;
use crate::setup::Setup;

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
    /// If it is not empty, it stands in for `inputs`: for each tensor that begins with values, what makes them.
    pub generated: Vec<Option<InitialBytes>>,
    pub blocks: Blocks,
    pub folder: Folder,
}

/// Those of a kernel's blocks that run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blocks {
    All,
    Sampled,
}

pub(crate) enum Started {
    Kernel { device: Box<Device>, launch: Launch, journal: Journal, tensors: Vec<GmAddr> },
    Main(Box<HostRun>),
}

impl Launcher {
    /// With the very inputs that a run with values would have, each part made when the kernel first reads it.
    pub fn with_generated_inputs(self, setup: &Setup) -> Self {
        let seed = setup.scenario.integer(Key::Seed);
        let mut generated = alloc::vec![None; setup.interface.tensors.len()];
        for input in &setup.seeded {
            let whole = spec(&setup.interface.tensors[input.tensor]);
            let interval = input.interval;
            let stream = input.stream;
            let initial: InitialBytes = Rc::new(move |offset: u64, bytes: &mut [u8]| {
                let size = whole.dtype.size();
                let part = TensorSpec { shape: [bytes.len() as u64 / size].into(), ..whole.clone() };
                let mut generator = Generator::new(&part, interval, seed, stream);
                generator.skip(offset / size);
                generator.advance(u64::MAX);
                bytes.copy_from_slice(&generator.into_bytes());
            });
            generated[input.tensor] = Some(initial);
        }
        Self { has_values: true, generated, ..self }
    }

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
        for (number, (tensor, bytes)) in self.prepared.interface.tensors.iter().zip(&self.inputs).enumerate()
        {
            if let Some(initial) = self.generated.get(number).filter(|_| self.has_values) {
                tensors.push(device.malloc_lazily(
                    &tensor.name,
                    tensor.dtype,
                    spec(tensor).elements(),
                    initial.clone(),
                ));
                continue;
            }
            let address = device.malloc(&tensor.name, tensor.dtype, spec(tensor).elements());
            match bytes {
                Some(bytes) => device.memcpy_to_device(address, bytes.clone()),
                None if tensor.direction != Direction::Output => device.mark_uploaded(address),
                None => {}
            }
            tensors.push(address);
        }
        let journal = kernel.submit(&mut device, launch, &tensors);
        if self.blocks == Blocks::Sampled {
            device.sample_blocks();
        }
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
