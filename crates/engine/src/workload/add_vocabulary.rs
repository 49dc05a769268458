//! One element-wise tiling in the words of the teaching material that is in use.

use alloc::{vec, vec::Vec};

use ascend_kernels::add::AddTiling;
use ascend_report::view::Vocabulary;
use ascend_spec::Text;

fn vocabulary(name: Text, note: Text, fields: &[(&str, u64)]) -> Vocabulary {
    Vocabulary { name, note, fields: fields.iter().map(|(name, value)| ((*name).into(), *value)).collect() }
}

pub(super) fn all(tiling: &AddTiling) -> Vec<Vocabulary> {
    let total = u64::from(tiling.total_length);
    let blocks = u64::from(tiling.num_blocks);
    let tile = u64::from(tiling.tile_length);
    let formers = u64::from(tiling.former_num);
    let big = tiling.former_length;
    let small = tiling.tail_length;
    if tile == 0 {
        return Vec::new();
    }
    let last_tile = |length: u64| length - length.div_ceil(tile).saturating_sub(1) * tile;
    // The lessons' schemes have only equal cores and equal tiles.
    let even = |name: Text, note: Text, count: &str, tiles_per_count: u64| {
        let group = tile * tiles_per_count.max(1);
        let counted = match tiling.tile_num {
            Some(tiles) => Some(u64::from(tiles) * u64::from(tiling.buffer_num) / tiles_per_count.max(1)),
            None => (formers == 0 && small.is_multiple_of(group)).then_some(small / group),
        };
        match counted {
            Some(counted) => vocabulary(
                name,
                note,
                &[("totalLength", total), ("blockDim", blocks), (count, counted), ("tileLength", tile)],
            ),
            None => {
                let why = Text::new(
                    "It cannot express this tiling: its cores and tiles are all equal.",
                    "无法表示当前 Tiling：该写法要求各核、各 Tiling 块等长。",
                );
                vocabulary(name, why, &[])
            }
        }
    };
    vec![
        even(
            Text::new("Even (first lessons)", "均分（入门课程）"),
            Text::new("A core loops tileNum × BUFFER_NUM times.", "每个核循环 tileNum × BUFFER_NUM 次。"),
            "tileNum",
            tiling.buffer_num.into(),
        ),
        even(
            Text::new("Even (newer lesson)", "均分（新版课程）"),
            Text::new(
                "The number of buffers does not divide the tile.",
                "缓冲个数不参与 Tiling 块长度的计算。",
            ),
            "tileCount",
            1,
        ),
        vocabulary(
            Text::new("Big and small cores (official course)", "大核 / 小核（官方课程）"),
            Text::new("tailBlockNum counts the big cores.", "tailBlockNum 是大核的个数。"),
            &[
                ("bigCoreDataNum", big),
                ("smallCoreDataNum", small),
                ("finalBigTileNum", big.div_ceil(tile)),
                ("finalSmallTileNum", small.div_ceil(tile)),
                ("tileDataNum", tile),
                ("bigTailDataNum", last_tile(big)),
                ("smallTailDataNum", last_tile(small)),
                ("tailBlockNum", formers),
            ],
        ),
        vocabulary(
            Text::new("Former and tail cores (official guide)", "整核 / 尾核（官方指南）"),
            Text::new(
                "tailNum counts the small cores, and the tile counts leave out a short last tile.",
                "tailNum 是尾核（小核）的个数；各 TileNum 不含尾块。",
            ),
            &[
                ("formerNum", formers),
                ("formerLength", big),
                ("formerTileNum", big / tile),
                ("formerTileLength", if big < tile { 0 } else { tile }),
                ("formerLastTileLength", big % tile),
                ("tailNum", blocks - formers),
                ("tailLength", small),
                ("tailTileNum", small / tile),
                ("tailTileLength", if small < tile { 0 } else { tile }),
                ("tailLastTileLength", small % tile),
            ],
        ),
        vocabulary(
            Text::new("Contest style", "竞赛写法"),
            Text::new(
                "block_size is the tile, not a core's share; the last core also takes core_remain.",
                "block_size 指 Tiling 块而非单核长度；最后一个核还要处理 core_remain。",
            ),
            &[
                ("block_size", tile),
                ("core_size", small),
                ("core_remain", total.saturating_sub(small * blocks)),
            ],
        ),
    ]
}
