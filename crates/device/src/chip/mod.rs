//! The hardware as data: chips and their sizes, architectures, and the parts of a core.

mod arch;
mod parts;
mod table;

use self::arch::Design;
pub(crate) use self::arch::{ADD_TYPES, ByArch};
pub use self::arch::{Arch, Feature};
pub(crate) use self::parts::{ACCUMULATOR_BYTES, FRACTAL, REPEAT_BYTES};
pub use self::parts::{HardEvent, Memory, Pipe, Role, TPosition};

const KIB: u64 = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Atlas200I,
    Inference,
    Training,
    A2,
    A3,
    Pr950,
    Dt950,
}

impl Family {
    fn product_and_arch(self) -> (&'static str, Arch) {
        match self {
            Self::Atlas200I => ("Atlas 200I/500 A2", Arch::Dav3002),
            Self::Inference => ("Atlas inference series (310P)", Arch::Dav2002),
            Self::Training => ("Atlas training series (910)", Arch::Dav1001),
            Self::A2 => ("Atlas A2", Arch::Dav2201),
            Self::A3 => ("Atlas A3", Arch::Dav2201),
            Self::Pr950 => ("Ascend 950PR", Arch::Dav3510),
            Self::Dt950 => ("Ascend 950DT", Arch::Dav3510),
        }
    }
}

/// A chip. Start from [`Chip::named`]; a custom chip changes its core counts and memory sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Chip {
    /// The SoC name, such as `Ascend910B1`.
    pub name: &'static str,
    /// The product family.
    pub product: &'static str,
    /// The architecture.
    pub arch: Arch,
    /// What `GetCoreNumAic` answers.
    pub cube_cores: u32,
    /// What `GetCoreNumAiv` answers. On a coupled chip both counts are the number of AI Cores.
    pub vector_cores: u32,
    /// The core clock in MHz.
    pub megahertz: u32,
    /// The size of the shared L2 cache in bytes.
    pub l2_bytes: u64,
    /// The peak GM bandwidth in GB/s.
    pub gm_gigabytes_per_second: u32,
    /// Bytes per core, in the order of [`Memory::ALL`].
    capacities: [u64; Memory::ALL.len()],
    /// The top of UB that the compiler and some APIs use as scratch.
    reserved_ub: u64,
    /// The part of `reserved_ub` that `GetCoreMemSize` leaves out.
    hidden_ub: u64,
}

const ALIASES: &[(&str, &[&str])] = &[
    ("Ascend310B1", &["310B", "dav-3002", "Ascend310B"]),
    ("Ascend310P3", &["310P", "dav-2002", "Ascend310P"]),
    ("Ascend910A", &["dav-1001"]),
    ("Ascend910B1", &["910B", "A2", "dav-2201", "AtlasA2"]),
    ("Ascend910_9391", &["A3", "AtlasA3"]),
    ("Ascend950PR_9589", &["950", "950PR", "dav-3510", "Ascend950", "Ascend950PR"]),
    ("Ascend950DT_9581", &["950DT", "Ascend950DT"]),
];

impl Chip {
    /// Every known chip.
    pub fn all() -> impl Iterator<Item = Self> {
        table::ROWS.iter().map(Self::from_row)
    }

    /// The chip of this name, in any letter case, with or without `Ascend` or `昇腾`, or of this family alias.
    ///
    /// `910B` is the A2 family, as everyone uses it; only the full `Ascend910B` is the first-generation chip.
    #[cold]
    pub fn named(name: &str) -> Option<Self> {
        let name = name.strip_prefix("昇腾").unwrap_or(name);
        let is = |known: &str| known.eq_ignore_ascii_case(name);
        let row = match ALIASES.iter().find(|(_, aliases)| aliases.iter().copied().any(is)) {
            Some((soc, _)) => table::ROWS.iter().find(|row| row.0 == *soc),
            None => table::ROWS.iter().find(|row| is(row.0) || is(row.0.trim_start_matches("Ascend"))),
        };
        row.map(Self::from_row)
    }

    fn from_row(&(name, family, cores, megahertz, l2_mebibytes, bandwidth): &table::Row) -> Self {
        let (product, arch) = family.product_and_arch();
        let Design { capacities, reserved_ub, hidden_ub, .. } = *arch.design();
        Self {
            name,
            product,
            arch,
            cube_cores: cores,
            vector_cores: if arch.is_split() { 2 * cores } else { cores },
            megahertz,
            l2_bytes: u64::from(l2_mebibytes) * KIB * KIB,
            gm_gigabytes_per_second: bandwidth,
            capacities,
            reserved_ub,
            hidden_ub,
        }
    }

    /// The physical size of `memory` in one core, in bytes.
    pub fn capacity(&self, memory: Memory) -> u64 {
        self.capacities[memory as usize]
    }

    /// Gives `memory` another size. A custom UB has no reserved part. The chip's own size, physical or as
    /// [`Self::reported_ub`] gives it, is not custom, and leaves the usable bytes as they are.
    pub fn set_capacity(&mut self, memory: Memory, bytes: u32) {
        let bytes = u64::from(bytes);
        if memory == Memory::Ub && bytes != self.capacity(memory) {
            self.reserved_ub = if bytes == self.reported_ub() { bytes - self.usable_ub() } else { 0 };
            self.hidden_ub = 0;
        }
        self.capacities[memory as usize] = bytes;
    }

    /// The bytes of UB below its reserved part.
    pub fn usable_ub(&self) -> u64 {
        self.capacity(Memory::Ub) - self.reserved_ub
    }

    /// The bytes of `memory` that buffers can take without harm.
    pub(crate) fn usable(&self, memory: Memory) -> u64 {
        if memory == Memory::Ub { self.usable_ub() } else { self.capacity(memory) }
    }

    /// What `GetCoreMemSize(CoreMemType::UB)` answers. On A2 and A3 that is 8 KiB more than is usable.
    pub fn reported_ub(&self) -> u64 {
        self.capacity(Memory::Ub) - self.hidden_ub
    }

    /// What `GetCoreMemSize(CoreMemType::L1)` answers. On A2 and A3 it keeps back as much as it does of UB.
    #[doc(hidden)]
    pub fn reported_l1(&self) -> u64 {
        let hidden = if self.arch == Arch::Dav2201 { self.arch.design().hidden_ub } else { 0 };
        self.capacity(Memory::L1).saturating_sub(hidden)
    }

    /// How many groups of one cube core and two vector cores the chip can form.
    pub fn mix_groups(&self) -> u32 {
        if self.arch.is_split() { self.cube_cores.min(self.vector_cores / 2) } else { self.cube_cores }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_chip_answers_to_its_own_name() {
        assert_eq!(Chip::all().count(), 61);
        for chip in Chip::all() {
            assert_eq!(Chip::named(&chip.name.to_lowercase()), Some(chip));
        }
    }

    #[test]
    fn only_the_full_name_means_the_first_910b() {
        assert_eq!(Chip::named("910B").unwrap().name, "Ascend910B1");
        assert_eq!(Chip::named("Ascend910B").unwrap().arch, Arch::Dav1001);
        assert_eq!(Chip::named("910Z"), None);
    }

    #[test]
    fn every_architecture_names_a_chip_of_its_own() {
        for chip in Chip::all() {
            assert_eq!(Chip::named(chip.arch.name()).map(|it| it.arch), Some(chip.arch));
        }
    }

    #[test]
    fn a_chips_own_ub_size_keeps_its_reserved_part() {
        for chip in Chip::all() {
            for bytes in [chip.capacity(Memory::Ub), chip.reported_ub()] {
                let mut retyped = chip;
                retyped.set_capacity(Memory::Ub, bytes as u32);
                assert_eq!(retyped.usable_ub(), chip.usable_ub());
                assert_eq!(retyped.reported_ub(), chip.reported_ub());
            }
        }
    }

    #[test]
    fn ub_budgets_are_the_documented_ones() {
        let budget = |name| {
            let chip = Chip::named(name).unwrap();
            (chip.capacity(Memory::Ub), chip.reported_ub(), chip.usable_ub())
        };
        assert_eq!(budget("A2"), (196_608, 196_352, 188_160));
        assert_eq!(budget("950"), (262_144, 253_952, 253_952));
        assert_eq!(budget("310P3"), (262_144, 262_144, 253_952));
        assert_eq!(budget("310B1"), (253_952, 253_952, 253_952));
        assert_eq!(budget("910A"), (262_144, 262_144, 262_144));
    }
}
