//! Lays an output out on the map as its writes suggest, since a source kernel has no plan.

use alloc::{collections::BTreeMap, vec, vec::Vec};
use core::ops::Range;

use ascend_device::record::WriteRun;
use ascend_device::{KernelKind, Launch};
use ascend_lang::Interface;
use ascend_reference::Problem;
use ascend_report::view::{Band, Layout, MatmulGrid, Strips};

use crate::interface::cube_field;

/// Finding a place on the map looks at every band.
const MOST_BANDS: usize = 256;

/// From the first element that a run of writes touches to past its last.
pub(crate) fn hull(run: &WriteRun) -> Range<u64> {
    run.first.start..run.nth(u64::from(run.count) - 1).end()
}

pub(crate) fn choose(problem: &Problem, interface: &Interface, launch: &Launch, runs: &[WriteRun]) -> Layout {
    let output = problem.output();
    let tile_length = runs.first().map_or(0, |run| run.first.len.max(run.stride));
    let total = output.elements();
    if let Some(grid) = matmul_grid(problem, interface, launch, runs) {
        return Layout::Matmul(grid);
    }
    // Scalar stores come one element at a time, which is no tile.
    let tile_length = if tile_length > 1 { tile_length } else { 0 };
    if let Some(bands) = block_rows(total, launch.num_blocks, runs) {
        return Layout::Strips(Strips { bands, tile_length });
    }
    let width = match output.shape[..] {
        [_, .., last] if last > 1 => last,
        _ => cube_field(interface, "N").unwrap_or(tile_length.max(total.isqrt().next_power_of_two())).max(1),
    };
    let rows =
        [(total / width, width), (1, total % width)].into_iter().filter(|(rows, length)| rows * length > 0);
    let bands = rows.map(|(rows, length)| Band { rows, length, assigned: false }).collect();
    Layout::Strips(Strips { bands, tile_length: if tile_length < width { tile_length } else { 0 } })
}

/// The cut of the tiling, if every write begins in the share of the core that made it.
fn matmul_grid(
    problem: &Problem,
    interface: &Interface,
    launch: &Launch,
    runs: &[WriteRun],
) -> Option<MatmulGrid> {
    let field = |name| cube_field(interface, name).filter(|value| (1..1 << 32).contains(value));
    let grid = MatmulGrid {
        m: field("M")?,
        n: field("N")?,
        k: field("Ka")?,
        single_core_m: field("singleCoreM")?,
        single_core_n: field("singleCoreN")?,
        base_m: field("baseM")?,
        base_n: field("baseN")?,
        base_k: field("baseK")?,
        num_blocks: launch.num_blocks,
        split_m: launch.kind == KernelKind::Mix1To2 && runs.iter().any(|run| run.instance.sub_block() == 1),
    };
    let inputs = problem.inputs();
    let sizes = [inputs.first()?, inputs.get(1)?, &problem.output()].map(|tensor| tensor.elements());
    let is_own = |run: &WriteRun| {
        grid.block_at(run.first.start / grid.n, run.first.start % grid.n) == Some(run.instance.block)
    };
    (sizes == [grid.m * grid.k, grid.k * grid.n, grid.m * grid.n] && runs.iter().all(is_own)).then_some(grid)
}

/// A row for each block, if the blocks take their shares one after another. A row ends where the next begins.
fn block_rows(total: u64, blocks: u32, runs: &[WriteRun]) -> Option<Vec<Band>> {
    let mut hulls: BTreeMap<u32, Range<u64>> = BTreeMap::new();
    for (block, written) in
        runs.iter().map(|run| (run.instance.block, hull(run))).filter(|(_, it)| it.start < total)
    {
        let all = hulls.entry(block).or_insert(written.clone());
        *all = all.start.min(written.start)..all.end.max(written.end);
    }
    let hulls: Vec<(u32, Range<u64>)> = hulls.into_iter().collect();
    // A block may run on into its neighbour's share, but not interleave with it.
    let follows = |pair: &[(u32, Range<u64>)]| {
        let this = &pair[0].1;
        let next = &pair[1].1;
        this.start < next.start && this.end - this.start <= 2 * (next.start - this.start)
    };
    if hulls.is_empty() || !hulls.windows(2).all(follows) {
        return None;
    }
    let mut lengths = vec![0; blocks.min(1 << 16) as usize];
    let mut start = 0;
    let mut share = 0;
    for (position, (block, written)) in hulls.iter().enumerate() {
        let end = match hulls.get(position + 1) {
            Some((_, next)) => next.start,
            // What lies past the last block's share was left to no block.
            None if position > 0 => total.min(written.end.max(start + share)),
            None => total,
        };
        share = end - start;
        *lengths.get_mut(*block as usize)? = share;
        start = end;
    }
    let rows = lengths.chunk_by(|a, b| a == b).map(|same| Band {
        rows: same.len() as u64,
        length: same[0],
        assigned: true,
    });
    let bands: Vec<Band> = rows
        .chain((start < total).then(|| Band { rows: 1, length: total - start, assigned: false }))
        .collect();
    (bands.len() <= MOST_BANDS).then_some(bands)
}
