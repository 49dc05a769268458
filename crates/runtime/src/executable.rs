//! A compiled program as Ascend C reads it: what its entries' attributes and intrinsics say about their launches.

use alloc::rc::Rc;

use ascend_device::{DType, KernelKind};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::Image;
use cxx_vm::image::{Attribute, Entry, Parameter};
use cxx_vm::layout::{LayoutId, Layouts};

use crate::dialect::{CUBE_KEYWORD, MIX_KEYWORD, VECTOR_KEYWORD};
use crate::intrinsics::{Group, Intrinsic};

/// An image, and what its build has found out beside it.
pub struct Executable {
    pub image: Rc<Image>,
    /// Whether [`CUBE_ONLY`](crate::headers::CUBE_ONLY) was defined.
    pub is_cube_only: bool,
    /// Where the source asks whether it is being compiled for the cube core, which needs a second compilation.
    pub core_macro: Option<Position>,
    /// Source seldom says what a kernel's parameter is for, so this is the build's guess.
    pub role_of: fn(&Layouts, &Parameter) -> ParameterRole,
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
    /// What cores a kernel runs on: as its qualifier says, or a macro in it, or else what it does.
    pub fn kernel_kind(&self, kernel: &Entry, tiling_key: u64) -> Result<KernelKind> {
        let qualified = kernel.attributes.iter().find_map(qualified_kind);
        let uses_matmul =
            kernel.intrinsics.iter().any(|id| Intrinsic::of(*id).group() == Some(Group::Matmul));
        let kind = match qualified.or_else(|| stated_kind(kernel, tiling_key)) {
            Some(kind) => kind,
            None if uses_matmul && self.is_cube_only => KernelKind::Cube,
            None if uses_matmul => KernelKind::Mix1To2,
            None if kernel.intrinsics.contains(&Intrinsic::sync_all.id()) => KernelKind::Mix0To1,
            None => KernelKind::Vector,
        };
        match self.core_macro {
            Some(at) if !matches!(kind, KernelKind::Vector | KernelKind::Mix0To1) => {
                let message = say!(
                    "Choosing the cube's or the vector core's code with the preprocessor is not supported.",
                    "暂不支持用预处理指令区分 Cube 核与 Vector 核的代码。"
                );
                Err(Diagnostic::new(Kind::Unsupported, at, message)
                    .hint(say!("Write `if ASCEND_IS_AIC`.", "请改用 `if ASCEND_IS_AIC`。")))
            }
            _ => Ok(kind),
        }
    }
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

/// Whether the kernel's blocks can differ from one another.
pub fn asks_block_index(kernel: &Entry) -> bool {
    [Intrinsic::block_idx, Intrinsic::get_block_idx].iter().any(|it| kernel.intrinsics.contains(&it.id()))
}

pub fn uses_matmul_tiler(entry: &Entry) -> bool {
    entry.intrinsics.contains(&Intrinsic::matmul_tiling.id())
}
