//! Serves a host program's `MultiCoreMatmulTiling` or `MatmulApiTiling` from this project's [`Tiler`].
//!
//! Kernels in the wild assume more than a tiling promises: no tails where the shape divides, one tile for each core,
//! and blocks that come column by column. So this tiler gives them that wherever it can.

use alloc::{string::String, vec::Vec};

use ascend_device::record::{BrokenRule, Fault};
use ascend_device::{Chip, MatmulClient, MatmulConfig, MatmulPolicy, MatmulTemplate, Memory, TCubeTiling};

use super::{Pinned, Tiler};

/// No chip has more cores.
const MOST_CORES: u32 = 1024;
/// K is not cut into slices shorter than this.
const LEAST_SLICE: u32 = 512;
/// `NBuffer33MatmulPolicy` keeps this many blocks of A along each axis.
const KEPT_BLOCKS: u32 = 3;
/// The longest side of a base block that is chosen here, and not by [`Tiler`].
const LONGEST_SIDE: u32 = 128;
/// The room in L1 for the quantisation parameters of the widest block.
const QUANT_BYTES: u64 = 256 * 8;

/// What the setters of a tiling object have been told. `None` is their -1.
#[derive(Clone, Debug)]
pub struct TilingRequest {
    pub chip: Chip,
    /// The types, and the transposes.
    pub config: MatmulConfig,
    /// Whether `SetCType` names a position in UB.
    pub is_c_in_ub: bool,
    /// Whether C is in NZ or `ND_ALIGN`, so that a block has to end where a data block does.
    pub is_c_padded: bool,
    /// Of A and B.
    pub is_nz: [bool; 2],
    /// The kernel keeps all of the operand in L1, so it is not cut among the cores.
    pub is_in_l1: [bool; 2],
    /// `SetDequantType(DequantType::TENSOR)`.
    pub has_quant_vector: bool,
    /// `ScheduleType::N_BUFFER_33`: a core's A stays in L1, as at most 3 x 3 blocks.
    pub keeps_a: bool,
    /// `SetSingleRange`.
    pub least_single: [Option<u32>; 3],
    pub most_single: [Option<u32>; 3],
    /// `SetDim`. `MatmulApiTiling` has 1.
    pub dim: u32,
    /// `SetOrgShape`: M, N, Ka and Kb.
    pub org_shape: [Option<u32>; 4],
    /// `SetShape`: M, N and K, as in the next two.
    pub shape: [Option<u32>; 3],
    pub single_shape: [Option<u32>; 3],
    pub fix_split: [Option<u32>; 3],
    /// `SetAlignSplit`: what a core's extents are multiples of, where they are not the whole.
    pub align_split: [Option<u32>; 3],
    /// `SetTraverse`: 0 for `FIRSTM` and 1 for `FIRSTN`.
    pub iterate_order: Option<u32>,
    pub is_bias: bool,
    /// `SetBufferSpace`: L1, L0C, UB and the bias table.
    pub buffer_space: [Option<u32>; 4],
    /// `EnableMultiCoreSplitK`.
    pub may_split_k: bool,
    /// Fields that the user has fixed, by their names in `TCubeTiling`. Other names are ignored.
    pub pinned: Vec<(String, u32)>,
}

impl TilingRequest {
    pub fn new(chip: Chip, config: MatmulConfig) -> Self {
        Self {
            chip,
            config,
            is_c_in_ub: false,
            is_c_padded: false,
            is_nz: [false; 2],
            is_in_l1: [false; 2],
            has_quant_vector: false,
            keeps_a: false,
            least_single: [None; 3],
            most_single: [None; 3],
            dim: 1,
            org_shape: [None; 4],
            shape: [None; 3],
            single_shape: [None; 3],
            fix_split: [None; 3],
            align_split: [None; 3],
            iterate_order: None,
            is_bias: false,
            buffer_space: [None; 4],
            may_split_k: false,
            pinned: Vec::new(),
        }
    }

    /// `GetTiling`, or `None` for its -1. Pinned fields are kept even when they are wrong, and so is a chip that
    /// has no modelled Matmul: the kernel then reports that.
    pub fn tiling(&self) -> Option<TCubeTiling> {
        let extent = |axis: usize| self.shape[axis].or(self.org_shape[axis]).or(self.single_shape[axis]);
        let [m, n, k] = [extent(0)?, extent(1)?, extent(2)?];
        if ![m, n, k].iter().all(|extent| (1..1 << 30).contains(extent)) || self.dim == 0 {
            return None;
        }
        let pin = |name: &str| self.pinned.iter().rfind(|(own, _)| own == name).map(|(_, value)| *value);
        let or_pin = |names: [&str; 3], set: [Option<u32>; 3]| -> [Option<u32>; 3] {
            core::array::from_fn(|axis| pin(names[axis]).or(set[axis]).map(|value| value.min(1 << 30)))
        };
        let mut single = or_pin(["singleCoreM", "singleCoreN", "singleCoreK"], self.single_shape);
        for axis in (0..2).filter(|axis| self.is_in_l1[*axis]) {
            single[axis].get_or_insert([m, n][axis]);
        }
        let mut base = or_pin(["baseM", "baseN", "baseK"], self.fix_split);
        let cores = pin("usedCoreNum").unwrap_or(self.dim).clamp(1, MOST_CORES);
        let units = [0, 1].map(|axis| self.unit(axis, base[axis].unwrap_or(self.fractal(axis))));
        let even = cut([m, n], [single[0], single[1]], units, cores, self.is_c_in_ub);
        let [rows, columns] =
            [0, 1].map(|axis| single[axis].unwrap_or_else(|| self.in_range(axis, even[axis], [m, n][axis])));
        let tiles = m.div_ceil(rows.max(1)).saturating_mul(n.div_ceil(columns.max(1)));
        let depth = single[2].unwrap_or_else(|| self.in_range(2, self.slice_of_k(k, cores / tiles), k));
        for (axis, extent) in [rows, columns, depth].into_iter().enumerate() {
            base[axis] = base[axis].or_else(|| self.required_base(axis, extent));
        }
        if self.is_c_in_ub {
            [base[0], base[1]] = self.base_for_ub([rows, columns], [base[0], base[1]]).map(Some);
        }

        let mut chip = MatmulClient::ruling_chip(&self.chip);
        for (memory, bytes) in [(Memory::L1, 0), (Memory::L0C, 1), (Memory::BiasTable, 3)]
            .map(|(memory, at)| (memory, self.buffer_space[at]))
        {
            bytes.into_iter().for_each(|bytes| {
                chip.set_capacity(memory, u64::from(bytes).min(chip.capacity(memory)) as u32)
            });
        }
        if self.has_quant_vector {
            chip.set_capacity(Memory::L1, chip.capacity(Memory::L1).saturating_sub(QUANT_BYTES) as u32);
        }
        // What is legal under MDL is legal under Norm, and the kernel may use either.
        let mut config = self.config;
        config.template = MatmulTemplate::Mdl;
        config.policy = MatmulPolicy::Default;
        let kept = |axis: usize, extent: u32| {
            base[axis].filter(|_| self.keeps_a).map(|base| extent.div_ceil(base.max(1)))
        };
        let pinned = Pinned {
            used_core_num: None,
            single_core_m: Some(rows),
            single_core_n: Some(columns),
            base_m: base[0],
            base_n: base[1],
            base_k: base[2],
            step_m: pin("stepM").or(kept(0, rows)).or(Some(1)),
            step_n: pin("stepN").or(Some(1)),
            step_ka: pin("stepKa").or(kept(2, depth)),
            step_kb: pin("stepKb").or(kept(2, depth)),
            depth_a1: pin("depthA1"),
            depth_b1: pin("depthB1"),
            db_l0a: pin("dbL0A"),
            db_l0b: pin("dbL0B"),
            // Programs enlarge the base block afterwards, and count on all of L0C for it.
            db_l0c: pin("dbL0C").or(Some(1)),
            iterate_order: pin("iterateOrder").or(self.iterate_order).or(Some(0)),
        };
        let shape = [m, n, depth.max(1)];
        let mut tiling =
            Tiler { chip: &chip, config, shape, is_bias: self.is_bias, dim: cores, pinned }.tiling();
        let [org_m, org_n, ka, kb] = self.org_shape;
        tiling.m = org_m.unwrap_or(m);
        tiling.n = org_n.unwrap_or(n);
        tiling.ka = ka.unwrap_or(k);
        tiling.kb = kb.unwrap_or(k);
        let is_set = self.single_shape[..2].iter().all(Option::is_some);
        tiling.used_core_num =
            if is_set { cores } else { tiles.saturating_mul(k.div_ceil(shape[2])).min(cores) };

        let mut is_pinned = false;
        for (_, name, value) in tiling.fields_mut() {
            is_pinned |= pin(name).is_some();
            *value = pin(name).unwrap_or(*value);
        }
        // Like Huawei's, it lets blocks and a core's part exceed the shape: such a kernel sets its own shapes.
        let is_harmless = |fault: &Fault| matches!(fault, Fault::Tiling(BrokenRule::Exceeds { .. }));
        let fits = !(self.keeps_a && tiling.step_m.max(tiling.step_ka) > KEPT_BLOCKS);
        let is_legal =
            (fits && tiling.check(&chip, &config).iter().all(is_harmless)) || !chip.arch.is_split();
        (is_legal || is_pinned).then_some(tiling)
    }

    /// What the formats make a base block a multiple of along `axis`, where that is more than 16.
    fn fractal(&self, axis: usize) -> u32 {
        let config = &self.config;
        let c0 = |operand: usize| (256 / config.bits(operand)) as u32;
        let of_c = if self.is_c_padded { config.output.per_block() as u32 } else { 16 };
        let needed = match axis {
            0 if self.is_nz[0] && config.trans_a => c0(0),
            1 if self.is_nz[1] && !config.trans_b => c0(1).max(of_c),
            1 => of_c,
            2 if config.is_packed[1] => c0(1),
            _ => 16,
        };
        needed.max(16)
    }

    /// The base block's side along `axis`, where formats or the policy leave [`Tiler`] no free choice.
    fn required_base(&self, axis: usize, extent: u32) -> Option<u32> {
        let unit = self.fractal(axis);
        if self.keeps_a && axis != 1 {
            let unit = unit.max(self.config.input.per_block() as u32);
            return Some(
                extent.div_ceil(extent.div_ceil(LONGEST_SIDE).clamp(1, KEPT_BLOCKS)).next_multiple_of(unit),
            );
        }
        (unit > 16).then(|| extent.next_multiple_of(unit).min(LONGEST_SIDE))
    }

    /// A core's `extent` along `axis`, brought within `SetSingleRange`.
    fn in_range(&self, axis: usize, extent: u32, whole: u32) -> u32 {
        let may_cut = axis < 2 || self.may_split_k;
        let most = self.most_single[axis].filter(|most| *most > 0 && may_cut).unwrap_or(whole);
        extent.max(self.least_single[axis].unwrap_or(0)).min(most).min(whole)
    }

    /// The K of each core, if `parts` cores can share one tile. Slices are equal, so that no kernel needs a tail.
    fn slice_of_k(&self, k: u32, parts: u32) -> u32 {
        let most = if self.may_split_k && !self.is_bias && !self.is_c_in_ub {
            parts.min(k / LEAST_SLICE)
        } else {
            1
        };
        k / (1..=most).rfind(|parts| k.is_multiple_of(parts.saturating_mul(self.unit(2, 32)))).unwrap_or(1)
    }

    /// The least multiple of `block` that `SetAlignSplit` allows along `axis`.
    fn unit(&self, axis: usize, block: u32) -> u32 {
        let aligned = self.align_split[axis].unwrap_or(1);
        let multiples = (1..=aligned.min(1 << 16)).map_while(|times| block.max(1).checked_mul(times));
        multiples
            .take_while(|unit| *unit <= 1 << 30)
            .find(|unit| unit.is_multiple_of(aligned))
            .unwrap_or(1 << 30)
    }

    /// A base block that divides the tile if one does, and of which the kernel can hold two in UB.
    fn base_for_ub(&self, tile: [u32; 2], fixed: [Option<u32>; 2]) -> [u32; 2] {
        let room = self.buffer_space[2].map_or(u64::MAX, u64::from).min(self.chip.usable_ub()) / 2;
        let side = |axis: usize, most: u32| {
            let dividing = (16..=most).step_by(16).filter(|side| tile[axis].is_multiple_of(*side)).last();
            fixed[axis].or(dividing).unwrap_or(tile[axis].max(1).next_multiple_of(16).min(most))
        };
        let blocks = [128, 64, 32, 16].map(|most| [side(0, most), side(1, most)]);
        blocks
            .into_iter()
            .find(|[rows, columns]| u64::from(*rows) * u64::from(*columns) * 4 <= room)
            .unwrap_or(blocks[3])
    }
}

/// One core's rows and columns, in whole `units`, and with no more tiles than `cores`.
fn cut(whole: [u32; 2], single: [Option<u32>; 2], units: [u32; 2], cores: u32, is_fused: bool) -> [u32; 2] {
    let extent = |axis: usize, parts: u32| {
        single[axis].unwrap_or(whole[axis].div_ceil(parts).next_multiple_of(units[axis]).min(whole[axis]))
    };
    let cuts = (1..=cores).flat_map(|down| (1..=cores / down).map(move |across| [down, across]));
    let cuts: Vec<_> = cuts.map(|[down, across]| [extent(0, down), extent(1, across)]).collect();
    let tiles = |cut: &[u32; 2]| {
        (0..2).map(|axis| u64::from(whole[axis].div_ceil(cut[axis].max(1)))).product::<u64>()
    };
    let most = cuts.iter().map(tiles).max().unwrap_or(1).min(cores.into());
    let rank = |cut: &[u32; 2]| {
        let is_even = (0..2).all(|axis| whole[axis].is_multiple_of(cut[axis])) && 2 * tiles(cut) > most;
        let [rows, columns] = cut.map(u64::from);
        // Huawei's samples for two cores expect a cut of N if C goes to UB, and else of M. More cores get square tiles.
        let outline = if cores > 2 { rows + columns } else { 0 };
        (
            tiles(cut).saturating_sub(cores.into()),
            !is_even,
            rows * columns,
            outline,
            if is_fused { columns } else { rows },
        )
    };
    cuts.iter().copied().min_by_key(rank).unwrap_or(whole)
}
