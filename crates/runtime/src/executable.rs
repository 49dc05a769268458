//! A compiled program as Ascend C reads it: what its entries' attributes and intrinsics say about their launches.

use alloc::{rc::Rc, vec::Vec};

use ascend_device::{DType, KernelKind};
use cxx_vm::image::{Attribute, Entry, Parameter};
use cxx_vm::layout::{LayoutId, Layouts};
use cxx_vm::{FunctionId, Image};

use crate::intrinsics::{Group, Intrinsic};
use crate::invocation::{Build, Invocation};
use crate::journal::Journal;
use crate::keywords::{CUBE_KEYWORD, MIX_KEYWORD, VECTOR_KEYWORD};

/// An image, and what its build has found out beside it.
pub struct Executable {
    /// For the host and the vector cores, and for the cube cores too unless they have a build of their own.
    pub image: Rc<Image>,
    pub cube: Option<CubeBuild>,
    /// Whether [`CUBE_ONLY`](crate::headers::CUBE_ONLY) was defined.
    pub is_cube_only: bool,
    /// Source seldom says what a kernel's parameter is for, so this is the build's guess.
    pub role_of: fn(&Layouts, &Parameter) -> ParameterRole,
}

#[derive(Clone)]
pub struct CubeBuild {
    pub image: Rc<Image>,
    /// Each after the function that it is in the other image.
    pub kernels: Vec<(FunctionId, Rc<Entry>)>,
}

#[derive(Clone, Copy, Debug)]
pub struct ParameterRole {
    pub is_workspace: bool,
    /// It has `__kfc_workspace__`, and so points at the user's part, as Huawei's samples rely on. One that only has the
    /// name does so only in a build with `HAVE_WORKSPACE`.
    pub is_marked_workspace: bool,
    pub is_tiling: bool,
    /// What its type says that its tensor holds.
    pub element: Option<DType>,
}

/// In the order of the headers' `KernelMetaType`.
const KERNEL_TYPES: [KernelKind; 6] = [
    KernelKind::Vector,
    KernelKind::Cube,
    KernelKind::Mix0To1,
    KernelKind::Mix1To0,
    KernelKind::Mix1To1,
    KernelKind::Mix1To2,
];

impl Executable {
    /// A launch of `kernel`, still without its arguments.
    pub fn invocation(&self, kernel: &Entry, journal: Journal) -> Invocation {
        let for_cube = self.cube.as_ref().zip(self.twin(kernel));
        let cube_build = for_cube.map(|(cube, twin)| Build::new(&cube.image, twin));
        let mut invocation = Invocation::new(Build::new(&self.image, kernel), cube_build, journal);
        invocation.serves_matmuls = self.serves_matmuls(kernel);
        invocation
    }

    /// `kernel` as the cube cores have it, if they have a build of their own.
    pub(crate) fn twin(&self, kernel: &Entry) -> Option<&Entry> {
        self.cube.as_ref()?.kernels.iter().find(|(own, _)| *own == kernel.function).map(|(_, twin)| &**twin)
    }

    /// What cores a kernel runs on: as its qualifier says, or a macro in it, or else what it does.
    pub fn kernel_kind(&self, kernel: &Entry, tiling_key: u64) -> KernelKind {
        let mut builds = [kernel].into_iter().chain(self.twin(kernel));
        builds
            .find_map(|build| declared_kind(build, tiling_key))
            .unwrap_or_else(|| self.inferred_kind(kernel))
    }

    /// Huawei's build looks for cube instructions in the one binary, and for vector instructions in the other
    /// (`get_code_channel` in its `ascendc_compile_v220.py`).
    fn inferred_kind(&self, kernel: &Entry) -> KernelKind {
        use Intrinsic::{copy, copy_bursts, set_core_flag, sync_all, wait_core_flag};
        let on_cube = self.twin(kernel).unwrap_or(kernel);
        let is_cubes =
            |it: Intrinsic| matches!(it.group(), Some(Group::Cube | Group::Matmul)) && !it.serves_both();
        let uses_cube = reached(on_cube).any(is_cubes);
        // A plain copy fills L1 if it stands among the cube's code.
        let is_mixed_in = reached(kernel).any(is_cubes);
        let uses_vector = reached(kernel).any(|it| match it {
            copy | copy_bursts | set_core_flag => !is_mixed_in,
            _ => it.is_instruction() && !is_cubes(it) && !it.serves_both(),
        });
        let synchronises = reached(kernel)
            .chain(reached(on_cube))
            .any(|it| [sync_all, set_core_flag, wait_core_flag].contains(&it));
        match (uses_cube, synchronises) {
            (true, _) if uses_vector || self.serves_matmuls(kernel) => KernelKind::Mix1To2,
            (true, true) => KernelKind::Mix1To0,
            (true, false) => KernelKind::Cube,
            (false, true) => KernelKind::Mix0To1,
            (false, false) => KernelKind::Vector,
        }
    }

    /// Whether the kernel's cube cores run Matmul objects for its vector cores.
    pub(crate) fn serves_matmuls(&self, kernel: &Entry) -> bool {
        !self.is_cube_only && reached(kernel).any(|it| it == Intrinsic::regist_matmuls)
    }

    /// Whether the kernel's blocks can differ from one another.
    pub fn asks_block_index(&self, kernel: &Entry) -> bool {
        let mut all = reached(kernel).chain(self.twin(kernel).into_iter().flat_map(reached));
        all.any(|it| matches!(it, Intrinsic::block_idx | Intrinsic::get_block_idx))
    }
}

impl Intrinsic {
    /// Whether it is a copy that tells nothing of the kind of core.
    fn serves_both(self) -> bool {
        matches!(self, Self::copy_to_nz | Self::copy_from_nz | Self::scalar_atomic)
    }
}

fn reached(kernel: &Entry) -> impl Iterator<Item = Intrinsic> {
    kernel.intrinsics.iter().map(|id| Intrinsic::of(*id))
}

/// What a kernel's qualifier says, or else a macro in it.
pub fn declared_kind(kernel: &Entry, tiling_key: u64) -> Option<KernelKind> {
    kernel.attributes.iter().find_map(qualified_kind).or_else(|| stated_kind(kernel, tiling_key))
}

fn qualified_kind(attribute: &Attribute) -> Option<KernelKind> {
    Some(match (&*attribute.name, &*attribute.arguments) {
        (VECTOR_KEYWORD, _) => KernelKind::Vector,
        (CUBE_KEYWORD, _) => KernelKind::Cube,
        (MIX_KEYWORD, [0, 1]) => KernelKind::Mix0To1,
        (MIX_KEYWORD, [1, 0]) => KernelKind::Mix1To0,
        (MIX_KEYWORD, [1, 1]) => KernelKind::Mix1To1,
        (MIX_KEYWORD, [1, 2]) => KernelKind::Mix1To2,
        _ => return None,
    })
}

/// What `KERNEL_TASK_TYPE` says for this key, or else `KERNEL_TASK_TYPE_DEFAULT`.
fn stated_kind(kernel: &Entry, tiling_key: u64) -> Option<KernelKind> {
    let for_key = kernel.attributes_named("kernel_type").find_map(|it| it.strip_prefix(&[tiling_key]));
    let stated = for_key.or_else(|| kernel.attributes_named("default_kernel_type").next())?;
    KERNEL_TYPES.get(usize::try_from(*stated.first()?).ok()?).copied()
}

/// The structs that `GET_TILING_DATA` and its kin read the tiling as.
pub fn stated_tiling_structs(kernel: &Entry) -> impl Iterator<Item = LayoutId> {
    kernel.attributes_named("tiling_struct").flatten().map(|number| LayoutId(*number as u32))
}

pub fn uses_matmul_tiler(entry: &Entry) -> bool {
    entry.intrinsics.contains(&Intrinsic::matmul_tiling.id())
}
