//! `<<<numBlocks, dynUBufSize, stream>>>`, and which core runs which block.

use strum::IntoStaticStr;

use crate::chip::{Arch, Chip, Memory, Role};
use crate::fault::Fault;
use crate::site::Instance;
use crate::units::Bytes;

const MAX_BLOCKS: u32 = 65_535;

/// The execution-space qualifier of a kernel. A coupled chip ignores it: each block is one AI Core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[non_exhaustive]
pub enum KernelKind {
    /// `__vector__`: each block is a vector core.
    #[strum(serialize = "__vector__")]
    Vector,
    /// `__cube__`: each block is a cube core.
    #[strum(serialize = "__cube__")]
    Cube,
    /// `__mix__(0, 1)`: vector cores that may call `SyncAll`.
    #[strum(serialize = "__mix__(0, 1)")]
    Mix0To1,
    /// `__mix__(1, 0)`: cube cores that may call `SyncAll`.
    #[strum(serialize = "__mix__(1, 0)")]
    Mix1To0,
    /// `__mix__(1, 1)`: each block is a cube core and a vector core.
    #[strum(serialize = "__mix__(1, 1)")]
    Mix1To1,
    /// `__mix__(1, 2)`: each block is a cube core and two vector cores.
    #[strum(serialize = "__mix__(1, 2)")]
    Mix1To2,
}

impl KernelKind {
    /// The qualifier as source spells it.
    pub fn qualifier(self) -> &'static str {
        self.into()
    }

    /// The cores of one block.
    #[doc(hidden)]
    pub fn roles(self, chip: &Chip) -> &'static [Role] {
        match self {
            _ if !chip.arch.is_split() => &[Role::Coupled],
            Self::Vector | Self::Mix0To1 => &[Role::Vector(0)],
            Self::Cube | Self::Mix1To0 => &[Role::Cube],
            Self::Mix1To1 => &[Role::Cube, Role::Vector(0)],
            Self::Mix1To2 => &[Role::Cube, Role::Vector(0), Role::Vector(1)],
        }
    }

    /// How many blocks `chip` runs at once.
    pub fn blocks_per_round(self, chip: &Chip) -> u32 {
        match self {
            Self::Vector | Self::Mix0To1 => chip.vector_cores,
            Self::Cube | Self::Mix1To0 => chip.cube_cores,
            Self::Mix1To1 => chip.cube_cores.min(chip.vector_cores),
            Self::Mix1To2 => chip.mix_groups(),
        }
    }
}

/// A queue of launches that run one after another. The default is the null stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stream(pub(crate) u32);

/// The configuration between `<<<` and `>>>`, and the kernel's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Launch {
    /// The kernel's qualifier.
    pub kind: KernelKind,
    /// How many blocks run the kernel.
    pub num_blocks: u32,
    /// Dynamically allocated UB. It does not limit what a `TPipe` takes.
    pub dyn_ub_size: Bytes,
    /// The stream that it runs in.
    pub stream: Stream,
}

impl Launch {
    /// `<<<num_blocks, 0, nullptr>>>`.
    pub fn new(kind: KernelKind, num_blocks: u32) -> Self {
        Self { kind, num_blocks, dyn_ub_size: Bytes(0), stream: Stream::default() }
    }

    /// Why `chip` refuses this launch, if it does.
    #[doc(hidden)]
    pub fn check(&self, chip: &Chip) -> Option<Fault> {
        let asked = self.num_blocks;
        let groups = self.kind.blocks_per_round(chip);
        if !(1..=MAX_BLOCKS).contains(&asked) {
            Some(Fault::BlockCount { asked })
        } else if groups == 0 || (self.has_surplus_groups(chip) && chip.arch != Arch::Dav2201) {
            Some(Fault::MixGroups { asked, groups })
        } else if self.dyn_ub_size.0 > chip.capacity(Memory::Ub) {
            Some(Fault::DynamicUb { asked: self.dyn_ub_size.0, capacity: chip.capacity(Memory::Ub) })
        } else {
            None
        }
    }

    /// Whether it is a mix kernel with more blocks than run at once. The documents forbid that, but on A2 such kernels
    /// have given right results.
    pub(crate) fn has_surplus_groups(&self, chip: &Chip) -> bool {
        let is_mix = chip.arch.is_split() && !matches!(self.kind, KernelKind::Vector | KernelKind::Cube);
        is_mix && self.num_blocks > self.kind.blocks_per_round(chip)
    }

    /// `GetTaskRatio()`, which is also `GetSubBlockNum()`.
    #[doc(hidden)]
    pub fn task_ratio(&self, role: Role) -> u32 {
        if self.kind == KernelKind::Mix1To2 && matches!(role, Role::Vector(_)) { 2 } else { 1 }
    }

    /// `GetBlockIdx()`.
    #[doc(hidden)]
    pub fn get_block_idx(&self, instance: Instance) -> u32 {
        instance.block * self.task_ratio(instance.role) + u32::from(instance.sub_block())
    }

    /// The physical core of its kind that runs `instance`, and the round in which it does. The real placement is
    /// not documented; the model deals blocks out in turn.
    #[doc(hidden)]
    pub fn placement(&self, chip: &Chip, instance: Instance) -> (u32, u32) {
        let at_once = self.kind.blocks_per_round(chip).max(1);
        (
            self.get_block_idx(Instance { block: instance.block % at_once, ..instance }),
            instance.block / at_once,
        )
    }
}
