//! A kernel with its arguments, as a launch hands it to the cores.

use alloc::{rc::Rc, vec::Vec};

use ascend_device::{Chip, Core};
use cxx_vm::image::Entry;
use cxx_vm::pointer::advance;
use cxx_vm::{FunctionId, Image, Memory, Scalar, Taint, Trap, Value};

use crate::journal::Journal;
use crate::limits::MAX_SPARE_TILES;
use crate::wraps::mark_of;

/// An argument of a launch.
#[derive(Clone, Debug)]
pub enum Passed {
    /// A scalar, or a pointer to GM.
    Bits(u64),
    Struct(Vec<u8>),
}

/// What `GetSysWorkSpacePtr` and `GetUserWorkspace` give. Both are null without a workspace.
#[derive(Clone, Copy, Debug, Default)]
pub struct Workspaces {
    pub system: u64,
    pub user: u64,
}

impl Workspaces {
    /// The user's part begins behind the system's, however small the allocation at `pointer` is.
    pub fn at(pointer: u64, chip: &Chip) -> Self {
        Self { system: pointer, user: advance(pointer, chip.arch.system_workspace() as i64) }
    }
}

/// A kernel with its arguments, as one kind of core has it.
pub(crate) struct Build {
    pub image: Rc<Image>,
    pub kernel: FunctionId,
    pub arguments: Vec<Value>,
    /// The globals, and the structs among the arguments.
    pub memory: Memory,
}

impl Build {
    pub fn new(image: &Rc<Image>, kernel: &Entry) -> Self {
        Self {
            image: image.clone(),
            kernel: kernel.function,
            arguments: Vec::new(),
            memory: image.memory.fork(),
        }
    }

    fn pass(&mut self, passed: &Passed) -> Result<(), Trap> {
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

    fn mark_last(&mut self, own: Taint, of_bytes: &[u8]) -> Result<(), Trap> {
        let Some(argument) = self.arguments.last_mut() else { return Ok(()) };
        argument.taint = mark_of(&[own.0], 0);
        for index in (0..of_bytes.len()).filter(|index| mark_of(of_bytes, *index) != Taint::CLEAN) {
            let address = advance(argument.bits, index as i64);
            let byte = Value { taint: mark_of(of_bytes, index), ..self.memory.load(address, Scalar::U8)? };
            self.memory.store(address, Scalar::U8, byte)?;
        }
        Ok(())
    }
}

/// A kernel with its arguments, as all its instances start.
pub struct Invocation {
    build: Build,
    cube_build: Option<Build>,
    /// Whether the cube cores run Matmul objects for the vector cores.
    pub(crate) serves_matmuls: bool,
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
    pub(crate) fn new(build: Build, cube_build: Option<Build>, journal: Journal) -> Self {
        Self {
            build,
            cube_build,
            serves_matmuls: false,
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
        self.cube_build.iter_mut().chain([&mut self.build]).try_for_each(|build| build.pass(passed))
    }

    /// Gives the last argument the marks of wraps that it had on the host: its own, and a struct's bytes'.
    pub(crate) fn mark_last(&mut self, own: Taint, of_bytes: &[u8]) -> Result<(), Trap> {
        self.cube_build
            .iter_mut()
            .chain([&mut self.build])
            .try_for_each(|build| build.mark_last(own, of_bytes))
    }

    #[inline]
    pub(crate) fn build_for(&self, core: &Core) -> &Build {
        self.cube_build.as_ref().filter(|_| core.is_aic()).unwrap_or(&self.build)
    }
}
