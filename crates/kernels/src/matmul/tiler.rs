//! A multi-core matmul tiler. It is this project's own, not Huawei's `MultiCoreMatmulTiling`, and can choose
//! differently.
//!
//! It follows the documented advice: large base blocks, double buffers in L0, and L1 spent on K first. Pinned fields
//! are kept even when they are wrong; the rest is then chosen to break as few rules as possible, so that the findings
//! are about what was pinned.

use alloc::vec::Vec;

use ascend_device::{Chip, MatmulConfig, MatmulPolicy, MatmulTemplate, Memory, TCubeTiling};

use super::halves;
use super::tile_count;

const BASE_SIDES: [u32; 8] = [256, 192, 128, 96, 64, 48, 32, 16];
const BASE_DEPTHS: [u32; 5] = [128, 64, 32, 16, 8];
/// What starting an Mmad and its loads costs, in bytes that could have been loaded meanwhile.
const BYTES_PER_MMAD: f64 = 4096.0;

/// The fields of `TCubeTiling` that the user has fixed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pinned {
    pub used_core_num: Option<u32>,
    pub single_core_m: Option<u32>,
    pub single_core_n: Option<u32>,
    pub base_m: Option<u32>,
    pub base_n: Option<u32>,
    pub base_k: Option<u32>,
    pub step_m: Option<u32>,
    pub step_n: Option<u32>,
    pub step_ka: Option<u32>,
    pub step_kb: Option<u32>,
    pub depth_a1: Option<u32>,
    pub depth_b1: Option<u32>,
    pub db_l0a: Option<u32>,
    pub db_l0b: Option<u32>,
    pub db_l0c: Option<u32>,
    pub iterate_order: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Tiler<'a> {
    pub chip: &'a Chip,
    pub config: MatmulConfig,
    /// M, N and K, each at least 1.
    pub shape: [u32; 3],
    pub is_bias: bool,
    /// `SetDim`: the most cores to use.
    pub dim: u32,
    pub pinned: Pinned,
}

/// One operand's share of L1.
#[derive(Clone, Copy, Debug)]
struct L1Plan {
    step: u32,
    step_k: u32,
    depth: u32,
}

impl Tiler<'_> {
    /// `GetTiling`.
    pub fn tiling(&self) -> TCubeTiling {
        let [m, n, k] = self.shape;
        let mut tiling = TCubeTiling::default();
        tiling.m = m;
        tiling.n = n;
        tiling.ka = k;
        tiling.kb = k;
        tiling.single_core_k = k;
        tiling.is_bias = self.is_bias.into();
        [tiling.single_core_m, tiling.single_core_n] = self.split_among_cores();
        let most_cores = if self.loops_over_tiles() { self.dim } else { i32::MAX as u32 };
        tiling.used_core_num =
            self.pinned.used_core_num.unwrap_or(tile_count(&tiling).min(most_cores.into()) as u32);

        let mut best = (usize::MAX, tiling);
        for base in self.base_blocks(&tiling) {
            [tiling.base_m, tiling.base_n, tiling.base_k] = base;
            let candidate = self.with_l1(self.with_l0(tiling));
            let faults = self.faults(&candidate);
            if faults < best.0 {
                best = (faults, candidate);
            }
            if faults == 0 {
                break;
            }
        }
        best.1
    }

    /// Whether a core of the kernel takes several tiles. A group of SplitM takes one.
    pub(super) fn loops_over_tiles(&self) -> bool {
        self.config.policy != MatmulPolicy::SplitM
    }

    /// Base blocks worth trying, the one that loads least first.
    fn base_blocks(&self, tiling: &TCubeTiling) -> Vec<[u32; 3]> {
        let pinned = &self.pinned;
        let rows = base_extents(tiling.single_core_m, &BASE_SIDES, 16, pinned.base_m);
        let columns = base_extents(tiling.single_core_n, &BASE_SIDES, 16, pinned.base_n);
        let unit = self.config.base_k_alignment().max(self.config.input.per_block() as u32);
        let depths = base_extents(tiling.single_core_k, &BASE_DEPTHS, unit, pinned.base_k);
        let mut bases = Vec::new();
        for &m in &rows {
            for &n in &columns {
                bases.extend(depths.iter().map(|&k| [m, n, k]));
            }
        }
        bases.sort_by_cached_key(|&base| {
            let extents = [tiling.single_core_m, tiling.single_core_n, tiling.single_core_k];
            let [m, n, k] = extents.map(f64::from);
            let [m_iter, n_iter, k_iter] =
                core::array::from_fn(|axis| f64::from(extents[axis].div_ceil(base[axis].max(1))));
            let loaded = k * (m * n_iter + n * m_iter) * self.config.input.size() as f64;
            (!self.can_double_buffer(base), (loaded + m_iter * n_iter * k_iter * BYTES_PER_MMAD) as u64)
        });
        bases
    }

    fn can_double_buffer(&self, [m, n, k]: [u32; 3]) -> bool {
        let fits = |lanes: u32, memory| {
            u64::from(lanes) * u64::from(k) <= self.chip.capacity(memory) / 2 / self.config.input.size()
        };
        fits(m, Memory::L0A) && fits(n, Memory::L0B)
    }

    fn with_l0(&self, mut tiling: TCubeTiling) -> TCubeTiling {
        let buffers = |double: bool| if double { 2 } else { 1 };
        let operands = buffers(self.can_double_buffer([tiling.base_m, tiling.base_n, tiling.base_k]));
        let has_second_block = tiling.base_m < tiling.single_core_m || tiling.base_n < tiling.single_core_n;
        let two_fit =
            u64::from(tiling.base_m) * u64::from(tiling.base_n) <= self.chip.capacity(Memory::L0C) / 8;
        tiling.db_l0a = self.pinned.db_l0a.unwrap_or(operands);
        tiling.db_l0b = self.pinned.db_l0b.unwrap_or(operands);
        tiling.db_l0c = self.pinned.db_l0c.unwrap_or(buffers(has_second_block && two_fit));
        tiling
    }

    /// Chooses the steps, the depths and the order.
    fn with_l1(&self, tiling: TCubeTiling) -> TCubeTiling {
        let pinned = &self.pinned;
        let blocks = |extent: u32, base: u32| extent.div_ceil(base.max(1)).max(1);
        let m_iter = blocks(tiling.single_core_m, tiling.base_m);
        let k_iter = blocks(tiling.single_core_k, tiling.base_k);
        let a_pins = [pinned.step_m, pinned.step_ka, pinned.depth_a1];
        let b_pins = [pinned.step_n, pinned.step_kb, pinned.depth_b1];
        // MDL's rules are met by holding all of K, or by keeping step with the other operand.
        let in_step_with = |other: [Option<u32>; 3]| match self.config.template {
            MatmulTemplate::Mdl => {
                l1_plans(other, 1, k_iter, &[]).iter().map(|plan| plan.step_k).chain([k_iter]).collect()
            }
            _ => Vec::new(),
        };
        let whole_step = if self.loops_over_tiles() { 1 } else { m_iter };
        let a_plans = l1_plans(a_pins, whole_step, k_iter, &in_step_with(b_pins));
        let b_plans = l1_plans(b_pins, 1, k_iter, &in_step_with(a_pins));
        let [a_bytes, b_bytes] = tiling.l1_block_bytes(&self.config);
        let room =
            self.chip.capacity(Memory::L1).saturating_sub(u64::from(tiling.is_bias * tiling.base_n) * 4);

        let mut best = None;
        for order in pinned.iterate_order.map_or([0, 1], |order| [order; 2]) {
            for (a_rank, a) in a_plans.iter().enumerate() {
                for (b_rank, b) in b_plans.iter().enumerate() {
                    let mut candidate = tiling;
                    candidate.step_m = a.step;
                    candidate.step_ka = a.step_k;
                    candidate.depth_a1 = a.depth;
                    candidate.step_n = b.step;
                    candidate.step_kb = b.step_k;
                    candidate.depth_b1 = b.depth;
                    candidate.iterate_order = order;
                    let bytes = a_bytes
                        .saturating_mul(a.depth.into())
                        .saturating_add(b_bytes.saturating_mul(b.depth.into()));
                    let rank = (
                        bytes.saturating_sub(room),
                        self.misplaces_blocks(&candidate) || self.breaks_mdl(&candidate, k_iter),
                        order,
                        a_rank.max(b_rank),
                        a_rank + b_rank,
                    );
                    if best.is_none_or(|(least, _)| rank < least) {
                        best = Some((rank, candidate));
                    }
                }
            }
        }
        best.map_or(tiling, |(_, tiling)| tiling)
    }

    fn misplaces_blocks(&self, tiling: &TCubeTiling) -> bool {
        self.config.policy == MatmulPolicy::SplitM && !halves::loop_follows_traversal(tiling)
    }

    /// MDL holds several blocks across K only with all of K, and its two operands must change chunks together.
    fn breaks_mdl(&self, tiling: &TCubeTiling, k_iter: u32) -> bool {
        let [a, b] = [tiling.step_ka, tiling.step_kb].map(|step_k| k_iter.div_ceil(step_k.max(1)));
        let is_legal = (a == 1 || tiling.step_m == 1)
            && (b == 1 || tiling.step_n == 1)
            && a.max(b).is_multiple_of(a.min(b));
        self.config.template == MatmulTemplate::Mdl && !is_legal
    }

    fn faults(&self, tiling: &TCubeTiling) -> usize {
        let overflows_ub = self.config.policy == MatmulPolicy::SplitM
            && halves::buffer_size(tiling).0 > self.chip.usable_ub() / 2;
        // A run that is stopped shows less than one that misplaces blocks.
        2 * (tiling.check(self.chip, &self.config).len() + usize::from(overflows_ub))
            + usize::from(self.misplaces_blocks(tiling))
    }
}

/// For each of `limits`, the extent that covers `single` in the fewest and most equal blocks.
fn base_extents(single: u32, limits: &[u32], alignment: u32, pinned: Option<u32>) -> Vec<u32> {
    let single = single.max(1);
    let even = |limit: &u32| single.div_ceil(single.div_ceil(*limit)).next_multiple_of(alignment);
    let mut extents: Vec<u32> = limits.iter().map(|limit| pinned.unwrap_or_else(|| even(limit))).collect();
    extents.dedup();
    extents
}

/// An operand's legal shares of L1, the best first. `whole_step` is a step that may be needed for the traversal,
/// and `other_step_ks` are steps along K that may be needed for the template.
fn l1_plans(
    [step, step_k, depth]: [Option<u32>; 3],
    whole_step: u32,
    k_iter: u32,
    other_step_ks: &[u32],
) -> Vec<L1Plan> {
    // Where the depth is pinned, it is one or two times the product of the steps.
    let factors = |other: u32| [2, 1].map(|buffers| depth.unwrap_or(0) / other.max(1) / buffers);
    let [halved, whole] = factors(step_k.unwrap_or(1));
    let mut plans = Vec::new();
    for step in step.map_or([1, whole_step, halved, whole], |step| [step; 4]) {
        let step_ks = match (step_k, depth) {
            (Some(step_k), _) => [step_k; 4],
            (None, Some(_)) => [factors(step)[0], factors(step)[1], 1, 1],
            (None, None) => [8, 4, 2, 1].map(|most| k_iter.min(most)),
        };
        let step_ks = step_ks.iter().chain(if step_k.is_none() { other_step_ks } else { &[] });
        for (buffers, step_k) in
            [2_u32, 1].into_iter().flat_map(|buffers| step_ks.clone().map(move |step_k| (buffers, *step_k)))
        {
            let product = step.saturating_mul(step_k).saturating_mul(buffers);
            let is_new = !plans
                .iter()
                .any(|plan: &L1Plan| (plan.step, plan.step_k, plan.depth) == (step, step_k, product));
            if is_new
                && (1..=i32::MAX as u32).contains(&product)
                && depth.is_none_or(|depth| depth == product)
            {
                plans.push(L1Plan { step, step_k, depth: product });
            }
        }
    }
    if plans.is_empty() {
        plans.push(L1Plan {
            step: step.unwrap_or(1),
            step_k: step_k.unwrap_or(1),
            depth: depth.unwrap_or(1),
        });
    }
    plans
}
