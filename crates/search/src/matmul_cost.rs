//! The quick formula for a matmul: the cycles of the busiest core's slowest pipe, or of the shared memory if that is
//! slower. It only has to put good tilings near the top, since those are then simulated.

use ascend_device::record::Rates;
use ascend_device::{Chip, MatmulConfig, MatmulPolicy, MatmulTemplate, TCubeTiling};
use ascend_kernels::matmul::tile_count;

use crate::ranking::overlapped;

pub(crate) struct Cost<'a> {
    pub chip: &'a Chip,
    pub rates: Rates,
    pub config: MatmulConfig,
}

/// What loading one operand costs for one tile.
struct Loads {
    cycles: f64,
    transfers: f64,
    /// Bytes asked of L2, with what short and straddling rows waste.
    traffic: f64,
    /// The cycles of the first transfer, which nothing hides.
    first: f64,
    /// The cycles for which the cube waits because L1 has no second buffer.
    exposed: f64,
}

impl Cost<'_> {
    /// No extent, step or count of `tiling` may be 0.
    pub fn cycles(&self, t: &TCubeTiling) -> f64 {
        let rates = &self.rates;
        let config = &self.config;
        let single = [t.single_core_m, t.single_core_n, t.single_core_k];
        let base = [t.base_m, t.base_n, t.base_k];
        let iters = [0, 1, 2].map(|axis| single[axis].div_ceil(base[axis]));
        let [m, n, k] = single.map(f64::from);
        let [m_iter, n_iter, k_iter] = iters.map(f64::from);
        let steps = m_iter * n_iter * k_iter;
        let size = config.input.size() as f64;
        let [a, b] = [0, 1].map(|operand| self.loads(t, operand, iters));

        let scalar = steps * rates.matmul_step[usize::from(config.template == MatmulTemplate::Mdl)];
        let to_l0 = k * size * (m * n_iter / rates.l1_to_l0[0] + n * m_iter / rates.l1_to_l0[1])
            + 2.0 * steps * rates.l1_startup;
        let stored = m * n * config.output.size() as f64;
        let store = stored / rates.l0c_to_gm.bytes_per_cycle;
        let mut cube = rates.cube_cycles(config.input, single.map(u64::from)) + steps * rates.mmad_startup;
        // A short chunk that queues behind the other operand's long one arrives late, about half of the time.
        let lateness = a.first + b.first - cube / a.transfers.max(b.transfers);
        cube += a.exposed + b.exposed + (a.transfers.min(b.transfers) - 1.0) * lateness.max(0.0) / 2.0;
        if (t.db_l0a, t.db_l0b) != (2, 2) {
            cube += to_l0 + steps * rates.mmad_latency;
        }
        if t.db_l0c == 1 || config.policy == MatmulPolicy::SplitM {
            cube += store * (1.0 - 1.0 / (m_iter * n_iter));
        }

        let tiles = tile_count(t);
        let cores = u64::from(t.used_core_num);
        let turns = tiles.div_ceil(cores.min(self.chip.cube_cores.into())) as f64;
        let core = turns * overlapped(&[scalar, a.cycles + b.cycles, to_l0, cube, store]);
        let [whole_m, whole_n] = [t.m, t.n].map(f64::from);
        let full_tiles = whole_m * whole_n / (m * n);
        let l2 = full_tiles * (a.traffic + b.traffic + stored) / rates.l2_bytes_per_cycle;
        let gm = (whole_m + whole_n) * k * size / rates.gm_bytes_per_cycle;
        let ends = a.first + b.first + store / (m_iter * n_iter);
        overlapped(&[core, l2, gm]) + ends + cores as f64 * rates.per_block
    }

    fn loads(&self, t: &TCubeTiling, operand: usize, iters: [u32; 3]) -> Loads {
        let [whole, lanes, base, step, step_k, depth] = [
            [t.m, t.single_core_m, t.base_m, t.step_m, t.step_ka, t.depth_a1],
            [t.n, t.single_core_n, t.base_n, t.step_n, t.step_kb, t.depth_b1],
        ][operand]
            .map(u64::from);
        let [own_iter, other_iter, k_iter] = [iters[operand], iters[1 - operand], iters[2]].map(u64::from);
        let k = u64::from(t.single_core_k);
        let size = self.config.input.size();
        let is_inner = (operand == 1) == (t.iterate_order == 0);
        let (blocks_per_load, stays) = match self.config.template {
            MatmulTemplate::Mdl => (step_k, step_k >= k_iter && (is_inner || step >= own_iter)),
            _ => (1, is_inner && depth >= step * k_iter),
        };
        let passes = if stays { 1.0 } else { other_iter as f64 };
        let load_lanes = base.min(lanes);
        let load_depth = k.min(blocks_per_load * u64::from(t.base_k));

        let depth_is_contiguous = [!self.config.trans_a, self.config.trans_b][operand];
        let (row, starts) = if depth_is_contiguous { (load_depth, k) } else { (load_lanes, whole | lanes) };
        let row_bytes = row * size;
        let line = self.rates.line;
        let alignment = 1 << (row_bytes | (starts * size) | line).trailing_zeros();
        let straddles = ((row_bytes - 1) % line + 1).saturating_sub(alignment) as f64 / line as f64;

        let path = &self.rates.gm_to_l1;
        let rows = passes * (lanes * k / row) as f64;
        let cycles = rows * (row_bytes as f64 / path.bytes_per_cycle + path.cycles_per_row);
        let transfers = passes * (own_iter * k.div_ceil(load_depth)) as f64;
        let first = cycles / transfers + self.rates.load_latency[0] / 2.0;
        let is_single = depth < 2 * step * blocks_per_load;
        Loads {
            cycles,
            transfers,
            traffic: rows
                * (row_bytes as f64 + path.wasted_per_row + straddles * self.rates.wasted_per_straddle),
            first,
            exposed: if is_single { (transfers - 1.0) * first } else { 0.0 },
        }
    }
}
