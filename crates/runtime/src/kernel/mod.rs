//! Runs a compiled kernel on the cores of the device. The library's headers reduce the Ascend C API to intrinsics,
//! which become the device's calls here.

mod buffers;
mod copies;
mod instance;
mod matmul;
mod system;
mod vector;

use alloc::{rc::Rc, vec::Vec};

use ascend_device::{Chip, Device, Launch};
use cxx_vm::pointer::advance;
use cxx_vm::{FunctionId, Memory, Pointer, Trap, Value};

use crate::executable::Executable;
use crate::journal::Journal;
use crate::limits::MAX_SPARE_TILES;

/// An argument of a launch.
#[derive(Clone, Debug)]
pub enum Passed {
    /// A scalar, or a pointer to GM.
    Bits(u64),
    Struct(Vec<u8>),
}

/// The part of a workspace that the library keeps for itself: `GetLibApiWorkSpaceSize`.
pub fn system_workspace(chip: &Chip) -> u64 {
    if chip.arch.is_split() { 16 << 20 } else { 2 << 20 }
}

/// What `GetSysWorkSpacePtr` and `GetUserWorkspace` give. Both are null without a workspace.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workspaces {
    pub system: u64,
    pub user: u64,
}

impl Workspaces {
    /// Splits the `bytes` at `pointer`. A workspace that is too small for both parts is all the user's.
    pub fn within(pointer: u64, bytes: u64, chip: &Chip) -> Self {
        let reserved = Some(system_workspace(chip)).filter(|reserved| bytes >= *reserved).unwrap_or(0);
        Self { system: pointer, user: advance(pointer, reserved as i64) }
    }
}

/// A kernel with its arguments, as all its instances start.
pub struct Invocation {
    pub executable: Rc<Executable>,
    pub kernel: FunctionId,
    pub arguments: Vec<Value>,
    /// The globals, and the structs among the arguments.
    pub memory: Memory,
    pub tiling_key: u64,
    pub workspaces: Workspaces,
    /// What the allocations among the arguments are called.
    pub names: Vec<(u32, Rc<str>)>,
    /// The run only finds out how the tensors are used, and takes a value that it does not know for 0.
    pub is_probe: bool,
    pub journal: Journal,
    /// The most tiles that one core may begin.
    pub most_tiles: u64,
}

impl Invocation {
    pub fn new(executable: Rc<Executable>, kernel: FunctionId, journal: Journal) -> Self {
        let memory = executable.image.memory.fork();
        Self {
            executable,
            kernel,
            arguments: Vec::new(),
            memory,
            tiling_key: 0,
            workspaces: Workspaces::default(),
            names: Vec::new(),
            is_probe: false,
            journal,
            most_tiles: MAX_SPARE_TILES,
        }
    }

    /// Adds the next argument.
    pub fn pass(&mut self, passed: &Passed) -> Result<(), Trap> {
        let bits = match passed {
            Passed::Bits(bits) => *bits,
            Passed::Struct(bytes) => {
                let address = self.memory.allocate_static(bytes.len() as u64)?;
                self.memory.write(address, bytes).map(|()| address)?
            }
        };
        self.arguments.push(bits.into());
        Ok(())
    }

    pub fn launch(mut self, device: &mut Device, launch: Launch) {
        let is_workspace = |number| {
            let is_it = |bits: &u64| matches!(Pointer::from_bits(*bits), Pointer::Device { allocation, .. } if allocation == number);
            [self.workspaces.system, self.workspaces.user].iter().any(is_it)
        };
        let tensors =
            self.names.iter().filter(|it| !is_workspace(it.0)).filter_map(|it| device.allocation(it.0));
        self.most_tiles = tensors.fold(self.most_tiles, |most, (_, _, bytes)| most.saturating_add(bytes));
        let invocation = Rc::new(self);
        device.launch(launch, move |core| instance::Instance::new(core, invocation.clone()).run());
    }
}
