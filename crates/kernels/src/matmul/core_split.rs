//! The tiler's first step: cutting C among the cores.

use super::Tiler;

/// Rough rates of one cube core, per cycle, and the cycles that starting one more block costs. They only have to
/// rank the cuts.
const PRODUCTS_PER_CYCLE: f64 = 4096.0;
const BYTES_PER_CYCLE: f64 = 64.0;
const CYCLES_PER_BLOCK: f64 = 60.0;
/// No chip has more cores, so a larger pinned count is an illegal launch whatever the cut.
const MOST_CORES: u32 = 1024;

impl Tiler<'_> {
    /// `singleCoreM` and `singleCoreN`: the cut with the least work on the busiest core.
    pub(super) fn split_among_cores(&self) -> [u32; 2] {
        let [m, n, _] = self.shape;
        let pinned = &self.pinned;
        if let (Some(rows), Some(columns)) = (pinned.single_core_m, pinned.single_core_n) {
            return [rows, columns];
        }
        let cores = pinned.used_core_num.unwrap_or(self.dim).clamp(1, MOST_CORES);
        let cuts =
            (1..=cores).flat_map(|m_parts| (1..=cores / m_parts).map(move |n_parts| (m_parts, n_parts)));
        let candidates = cuts.flat_map(|(m_parts, n_parts)| {
            let rows = extents(m, m_parts, pinned.single_core_m, pinned.base_m);
            let columns = extents(n, n_parts, pinned.single_core_n, pinned.base_n);
            rows.into_iter().flat_map(move |rows| columns.map(|columns| [rows, columns]))
        });
        let rank = |&[rows, columns]: &[u32; 2]| {
            let tiles = u64::from(m.div_ceil(rows.max(1))) * u64::from(n.div_ceil(columns.max(1)));
            // A pinned core count is to be met; `dim` is only a limit. A kernel that loops takes more tiles in rounds.
            let too_few = pinned.used_core_num.map_or(0, |_| u64::from(cores).saturating_sub(tiles));
            let (too_many, rounds) = if self.loops_over_tiles() {
                (0, tiles.div_ceil(cores.into()))
            } else {
                (tiles.saturating_sub(cores.into()), 1)
            };
            let ragged = |single: u32, whole: u32| u32::from(single != whole && !single.is_multiple_of(16));
            let cycles = rounds as f64 * self.cycles(rows, columns, tiles / rounds);
            (too_few + too_many, ragged(rows, m) + ragged(columns, n), cycles as u64)
        };
        candidates.min_by_key(rank).unwrap_or([m, n])
    }

    fn cycles(&self, rows: u32, columns: u32, tiles: u64) -> f64 {
        let padded = |extent: u32| u64::from(extent).next_multiple_of(16) as f64;
        let m = padded(rows);
        let n = padded(columns);
        let k = padded(self.shape[2]);
        let loaded = k * (m * f64::from(columns.div_ceil(256)) + n * f64::from(rows.div_ceil(128)));
        let bytes = loaded * self.config.input.size() as f64 + m * n * self.config.output.size() as f64;
        m * n * k / PRODUCTS_PER_CYCLE + bytes / BYTES_PER_CYCLE + tiles as f64 * CYCLES_PER_BLOCK
    }
}

/// Ways to cut `whole` into `parts`: in whole base blocks if those are pinned, in whole fractals, and exactly.
fn extents(whole: u32, parts: u32, pinned: Option<u32>, base: Option<u32>) -> [u32; 3] {
    let in_units = |unit: u32| {
        u64::from(whole.div_ceil(parts)).next_multiple_of(unit.max(1).into()).min(whole.into()) as u32
    };
    pinned.map_or([in_units(base.unwrap_or(16)), in_units(16), in_units(1)], |pinned| [pinned; 3])
}
