//! Sums up where a real device's output is wrong: by core, tile, tail and half block.

use alloc::{collections::BTreeMap, vec::Vec};
use core::ops::Range;

use ascend_device::DType;
use ascend_device::record::ElementSet;
use ascend_report::view::{Layout, MatmulGrid, Patch};
use ascend_report::{Breakdown, Part};
use ascend_spec::text::{Grouped, Text, text};

use crate::workload::Workload;

/// Each list keeps its largest parts.
const MOST_PARTS: usize = 16;

/// Places that a kernel's tail handling gets wrong, the narrowest first. An element can lie in several.
static TAILS: [Text; 9] = [
    Text::new("the last row of the M tail", "M 方向尾块的最后一行"),
    Text::new("the last column of the N tail", "N 方向尾块的最后一列"),
    Text::new("the corner where both tails meet", "M、N 双向尾块"),
    Text::new("the M tail", "M 方向尾块"),
    Text::new("the N tail", "N 方向尾块"),
    Text::new("the last, partial 32 bytes of a tile", "Tiling 块末尾不足 32 字节的部分"),
    Text::new("a core's short last tile", "各核的尾块"),
    Text::new("the remainder that no tile covers", "没有任何 Tiling 块覆盖的剩余部分"),
    Text::new("no tail", "非尾块区域"),
];
const UNPLANNED: u32 = 7;
const NO_TAIL: u32 = 8;

/// For each core, tile or place: its count of wrong elements, and the first.
#[derive(Default)]
struct Tally(BTreeMap<u32, (u64, u64)>);

impl Tally {
    fn add(&mut self, key: u32, elements: Range<u64>) {
        if !elements.is_empty() {
            self.0.entry(key).or_insert((0, elements.start)).0 += elements.end - elements.start;
        }
    }

    fn parts(&self, name: impl Fn(u32) -> Text) -> Vec<Part> {
        let mut largest: Vec<(u32, u64, u64)> = Vec::new();
        for (&key, &(count, first)) in &self.0 {
            largest.insert(largest.partition_point(|other| other.1 >= count), (key, count, first));
            largest.truncate(MOST_PARTS);
        }
        largest.into_iter().map(|(key, count, first)| Part::new(name(key), count, first)).collect()
    }
}

/// Whether the block that holds `at` is short along this axis, and the last index in that block.
fn tail(at: u64, whole: u64, single: u64, base: u64) -> (bool, u64) {
    let corner = at - at % single;
    let start = at - (at - corner) % base;
    let end = (start + base).min(corner + single).min(whole);
    (end - start < base, end - 1)
}

pub(crate) fn breakdown(workload: &dyn Workload, output: DType, wrong: &ElementSet) -> Breakdown {
    let layout = workload.layout();
    let unit = output.per_block();
    let [mut cores, mut tiles, mut tails, mut halves] = <[Tally; 4]>::default();
    // The planned copies that cross the present row, from left to right.
    let mut patches: Vec<Patch> = Vec::new();
    let mut present_row = 0;
    for mut left in wrong.runs_in(0..u64::MAX) {
        while let Some((row, column)) = layout.locate(left.start).filter(|_| !left.is_empty()) {
            if core::mem::replace(&mut present_row, row) != row {
                patches.retain(|patch| patch.rows.contains(&row));
            }
            let place = patches.partition_point(|patch| patch.columns.end <= column);
            if patches.get(place).is_none_or(|patch| !patch.columns.contains(&column)) {
                patches.splice(
                    place..place,
                    workload.planned(row, column).filter(|patch| patch.columns.contains(&column)),
                );
            }
            let patch = patches.get(place).filter(|patch| patch.columns.contains(&column));
            let origin = left.start - column;
            let piece = left.start
                ..left.end.min(patch.map_or(layout.row(row).end, |patch| origin + patch.columns.end));
            left.start = piece.end;
            let Some(patch) = patch else {
                tails.add(UNPLANNED, piece);
                continue;
            };
            cores.add(patch.writer.block, piece.clone());
            tiles.add(patch.tile, piece.clone());
            let from = |column: u64| piece.start.max(origin + column)..piece.end;
            let places = match &layout {
                Layout::Matmul(grid) => {
                    let MatmulGrid { m, n, single_core_m, single_core_n, base_m, base_n, split_m, .. } =
                        *grid;
                    let (in_m, last_row) = tail(row, m, single_core_m, base_m);
                    let (in_n, last_column) = tail(column, n, single_core_n, base_n);
                    halves.add(patch.writer.sub_block.into(), if split_m { piece.clone() } else { 0..0 });
                    [
                        (0, in_m && row == last_row, 0),
                        (1, in_n, last_column),
                        (2, in_m && in_n, 0),
                        (3, in_m, 0),
                        (4, in_n, 0),
                        (NO_TAIL, !in_m && !in_n, 0),
                    ]
                    .to_vec()
                }
                Layout::Strips(strips) => {
                    let length = patch.columns.end - patch.columns.start;
                    let is_short = length < strips.tile_length;
                    let partial = patch.columns.end - length % unit;
                    tails.add(
                        NO_TAIL,
                        if is_short { 0..0 } else { piece.start..piece.end.min(origin + partial) },
                    );
                    [(5, true, partial), (6, is_short, 0)].to_vec()
                }
            };
            places
                .into_iter()
                .filter(|(_, applies, _)| *applies)
                .for_each(|(place, _, column)| tails.add(place, from(column)));
        }
    }

    let tile_name = |tile| {
        if matches!(layout, Layout::Matmul(_)) {
            text!("base block {tile}", "基本块 {tile}")
        } else {
            text!("tile {tile}", "Tiling 块 {tile}")
        }
    };
    let mut breakdown = Breakdown::new(
        cores.parts(|core| text!("core {core}", "核 {core}")),
        tiles.parts(tile_name),
        tails.parts(|place| TAILS[place as usize].clone()),
        halves.parts(|half| text!("V{half}'s half of a block", "V{half} 负责的半块")),
    );
    breakdown.summary = summary(&breakdown, wrong.len(), &cores, &tiles, workload.launch().num_blocks);
    breakdown
}

/// Names what all the wrong elements have in common.
fn summary(breakdown: &Breakdown, total: u64, by_core: &Tally, by_tile: &Tally, launched: u32) -> Text {
    let cores = by_core.0.len();
    let whole =
        |parts: &[Part]| parts.first().filter(|part| part.count == total).map(|part| part.name.clone());
    let tail = whole(&breakdown.by_tail).filter(|name| *name != TAILS[NO_TAIL as usize]);
    let count = Grouped(total);
    let subject = if total == 1 {
        Text::new("The one wrong element is", "唯一的错误元素")
    } else {
        text!("All {count} wrong elements are", "全部 {count} 个错误元素都")
    };
    // A run of neighbouring cores points at the block count. All the cores, be that only one, point at nothing.
    let in_cores: u64 = by_core.0.values().map(|(count, _)| count).sum();
    let span = by_core.0.keys().next().zip(by_core.0.keys().next_back());
    let span = span.filter(|(low, high)| {
        in_cores == total && cores < launched as usize && (**high - **low) as usize + 1 == cores
    });
    let core = span.map(|(low, high)| match cores {
        1 => text!("core {low}", "核 {low}"),
        _ => text!("cores {low} to {high}", "核 {low} 至 {high}"),
    });
    let mut common = [tail, core, whole(&breakdown.by_half)].into_iter().flatten();
    // Within one core the tile narrows it down; across cores it does so only if there are several tiles to be in.
    let tile = whole(&breakdown.by_tile).filter(|_| cores == 1 || !by_tile.0.contains_key(&0));
    let Some(first) = common.next().or(tile.clone()) else {
        return text!(
            "The {count} wrong elements are spread over {cores} of {launched} cores, with no tile or tail in common.",
            "{count} 个错误元素分布在 {launched} 个核中的 {cores} 个上，不集中于某个 Tiling 块或尾块。"
        );
    };
    let others = common
        .chain(tile.filter(|tile| *tile != first))
        .reduce(|all, next| text!("{all}, {next}", "{all}、{next}"; all, next));
    let others = others.map(|others| text!(" ({others})", "（{others}）"; others)).unwrap_or_default();
    text!("{subject} in {first}{others}.", "{subject}位于：{first}{others}。"; subject, first, others)
}
