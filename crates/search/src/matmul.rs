//! The tilings worth trying for SplitM and plain matmul.
//!
//! The cut of C, the base block and the template are ranked first, with a rough share of L1. For the best of those
//! the tiler then completes each order and each pair of steps along K, which honours whatever else is pinned.

use alloc::{vec, vec::Vec};

use ascend_device::{MatmulPolicy, MatmulTemplate, Memory, TCubeTiling};
use ascend_engine::workload::matmul::{tiler, tiling_keys};
use ascend_kernels::matmul::{Pinned, Tiler, tile_count};
use ascend_kernels::splitm;
use ascend_reference::MatmulShape;
use ascend_spec::{Key, Scenario};

use crate::matmul_cost::Cost;
use crate::ranking::{Ranking, options, sort_by_cost};

const BASE_SIDES: [u32; 8] = [512, 256, 192, 128, 96, 64, 32, 16];
const BASE_DEPTHS: [u32; 6] = [512, 256, 128, 64, 32, 16];
/// How many outlines are kept for one cut of C, and in all. The first keeps the list from being ten near copies.
const OUTLINES_PER_CUT: usize = 3;
const OUTLINES: usize = 60;
/// The formula is least sure of the steps along K, so the simulator gets to choose.
const COMPLETIONS_PER_OUTLINE: usize = 2;

#[derive(Clone, Copy)]
struct Scored {
    cycles: f64,
    template: MatmulTemplate,
    tiling: TCubeTiling,
}

struct Space<'a> {
    tiler: Tiler<'a>,
    cost: Cost<'a>,
    templates: Vec<MatmulTemplate>,
    ranked: usize,
}

pub(crate) fn rank(scenario: &Scenario, shape: &MatmulShape) -> Ranking {
    let chip = scenario.chip();
    let tiler = tiler(scenario, &chip, shape);
    let mut templates = vec![tiler.config.template];
    if tiler.config.policy != MatmulPolicy::SplitM && !scenario.is_set(Key::Template) {
        templates.push(MatmulTemplate::Mdl);
    }
    let cost = Cost { chip: &chip, rates: chip.rates(), config: tiler.config };
    let mut space = Space { tiler, cost, templates, ranked: 0 };

    let mut outlines = Vec::new();
    for cut in space.cuts() {
        outlines.extend(best(space.outlines(cut), OUTLINES_PER_CUT));
    }
    let mut complete = Vec::new();
    for outline in best(outlines, OUTLINES) {
        let mut completions = best(space.completions(&outline), usize::MAX);
        // Equal costs are one tiling spelled twice, as both orders are for a single row of blocks.
        completions.dedup_by_key(|scored| scored.cycles as u64);
        complete.extend(completions.into_iter().take(COMPLETIONS_PER_OUTLINE));
    }
    let keys = |Scored { template, tiling, .. }: Scored| {
        let mut config = tiler.config;
        config.template = template;
        let mut keys = tiling_keys(&tiling, &config);
        // These only repeat K, and pinning them would break the tiling at the next edit of K.
        keys.retain(|(key, _)| ![Key::SingleCoreK, Key::Ka, Key::Kb].contains(key));
        keys
    };
    Ranking { choices: best(complete, OUTLINES).into_iter().map(keys).collect(), ranked: space.ranked }
}

fn best(mut all: Vec<Scored>, count: usize) -> Vec<Scored> {
    sort_by_cost(&mut all, |scored| scored.cycles);
    all.truncate(count);
    all
}

/// Each of `limits`, and the extent that covers `single` in as many but more equal blocks.
fn base_options(pinned: Option<u32>, single: u32, limits: &[u32], unit: u32) -> Vec<u32> {
    let mut extents = Vec::new();
    for &limit in limits {
        let both = [limit.min(single), single.div_ceil(single.div_ceil(limit))];
        extents.extend(both.map(|extent| extent.next_multiple_of(unit)));
    }
    options(pinned, &extents)
}

impl Space<'_> {
    fn is_split_m(&self) -> bool {
        self.tiler.config.policy == MatmulPolicy::SplitM
    }

    /// Tilings that have only their problem, their tile of C and their core count.
    fn cuts(&self) -> Vec<TCubeTiling> {
        let Tiler { shape: [m, n, k], pinned, dim, chip, .. } = self.tiler;
        let mut cuts = Vec::new();
        let cores = pinned.used_core_num.unwrap_or(dim).min(chip.cube_cores);
        // Whole fractals, or whole base blocks, which also keep rows aligned in GM.
        let extents = |pinned, whole: u32, parts: u32| {
            options(
                pinned,
                &[16, 128, 256].map(|unit| whole.div_ceil(parts).next_multiple_of(unit).min(whole)),
            )
        };
        let mut cut = TCubeTiling::default();
        cut.m = m;
        cut.n = n;
        cut.single_core_k = k;
        for (m_parts, n_parts) in
            (1..=cores).flat_map(|m_parts| (1..=cores / m_parts).map(move |it| (m_parts, it)))
        {
            for rows in extents(pinned.single_core_m, m, m_parts) {
                for columns in extents(pinned.single_core_n, n, n_parts) {
                    cut.single_core_m = rows;
                    cut.single_core_n = columns;
                    let tiles = tile_count(&cut);
                    cut.used_core_num = pinned.used_core_num.unwrap_or(tiles.min(cores.into()) as u32);
                    if (!self.is_split_m() || tiles == u64::from(cut.used_core_num)) && !cuts.contains(&cut) {
                        cuts.push(cut);
                    }
                }
            }
        }
        cuts
    }

    /// `cut` with each base block that fits, under each template.
    fn outlines(&mut self, mut cut: TCubeTiling) -> Vec<Scored> {
        let Tiler { chip, config, pinned, is_bias, shape: [.., k], .. } = self.tiler;
        let size = config.input.size();
        let unit = config.base_k_alignment().max(config.input.per_block() as u32);
        let depths = base_options(pinned.base_k, k, &BASE_DEPTHS, unit);
        let all_columns = base_options(pinned.base_n, cut.single_core_n, &BASE_SIDES, 16);
        let room_for_c =
            if self.is_split_m() { chip.usable_ub() } else { u64::MAX }.min(chip.capacity(Memory::L0C)) / 4;
        let mut outlines = Vec::new();
        for rows in base_options(pinned.base_m, cut.single_core_m, &BASE_SIDES, 16) {
            for &columns in &all_columns {
                let [m, n] = [rows, columns].map(u64::from);
                let accumulators = room_for_c / (m * n);
                if accumulators < pinned.db_l0c.unwrap_or(1).max(1).into()
                    || (is_bias && 4 * n > chip.capacity(Memory::BiasTable))
                {
                    continue;
                }
                let deepest = (chip.capacity(Memory::L0A) / m).min(chip.capacity(Memory::L0B) / n) / size;
                // The two deepest that leave room for double buffers, and any one that does not.
                let doubled = depths.iter().filter(|depth| 2 * u64::from(**depth) <= deepest).take(2);
                let single =
                    depths.iter().find(|depth| (deepest / 2 + 1..=deepest).contains(&u64::from(**depth)));
                for &depth in doubled.chain(single) {
                    let buffers = (deepest / u64::from(depth)).min(2) as u32;
                    let step_k = |lanes: u64| {
                        let fit = chip.capacity(Memory::L1) / 4 / size / lanes / u64::from(depth);
                        k.div_ceil(depth).min(1 << fit.clamp(1, 8).ilog2())
                    };
                    cut.base_m = rows;
                    cut.base_n = columns;
                    cut.base_k = depth;
                    cut.db_l0a = buffers;
                    cut.db_l0b = buffers;
                    cut.db_l0c = accumulators.min(2) as u32;
                    cut.step_m = 1;
                    cut.step_ka = step_k(m);
                    cut.depth_a1 = 2 * step_k(m);
                    cut.step_n = 1;
                    cut.step_kb = step_k(n);
                    cut.depth_b1 = 2 * step_k(n);
                    if buffers >= pinned.db_l0a.min(pinned.db_l0b).unwrap_or(1) {
                        for position in 0..self.templates.len() {
                            outlines.push(self.score(self.templates[position], cut));
                        }
                    }
                }
            }
        }
        outlines
    }

    /// The legal tilings that have the outline's cut, base block and template.
    fn completions(&mut self, outline: &Scored) -> Vec<Scored> {
        let t = &outline.tiling;
        let pinned = self.tiler.pinned;
        let mut tiler = self.tiler;
        tiler.config.template = outline.template;
        let k_iter = t.single_core_k.div_ceil(t.base_k);
        // With a pinned depth, the tiler finds the step that goes with it.
        let step_ks = |step_k: Option<u32>, depth: Option<u32>| match step_k.or(depth) {
            Some(_) => vec![step_k],
            None => {
                options(None, &[k_iter, 8, 4, 2, 1].map(|it| it.min(k_iter))).into_iter().map(Some).collect()
            }
        };
        let mut complete = Vec::new();
        for order in pinned.iterate_order.map_or(0..=1, |order| order..=order) {
            for step_ka in step_ks(pinned.step_ka, pinned.depth_a1) {
                for step_kb in step_ks(pinned.step_kb, pinned.depth_b1) {
                    tiler.pinned = Pinned {
                        used_core_num: Some(t.used_core_num),
                        single_core_m: Some(t.single_core_m),
                        single_core_n: Some(t.single_core_n),
                        base_m: Some(t.base_m),
                        base_n: Some(t.base_n),
                        base_k: Some(t.base_k),
                        iterate_order: Some(order),
                        step_ka,
                        step_kb,
                        ..pinned
                    };
                    let tiling = tiler.tiling();
                    let is_in_order = !self.is_split_m() || splitm::loop_follows_traversal(&tiling);
                    if is_in_order && tiling.check(tiler.chip, &tiler.config).is_empty() {
                        complete.push(self.score(outline.template, tiling));
                    }
                }
            }
        }
        complete
    }

    fn score(&mut self, template: MatmulTemplate, tiling: TCubeTiling) -> Scored {
        self.ranked += 1;
        self.cost.config.template = template;
        Scored { cycles: self.cost.cycles(&tiling), template, tiling }
    }
}
