//! `kernel=add`.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use ascend_device::record::{BufferGroup, ElementSet, Fault, Instance};
use ascend_device::{Chip, DType, Device, Feature, GmAddr, KernelKind, Launch, Memory};
use ascend_kernels::add::{self, AddTiling, CopyApi, OffsetStep, Pinned, Scheme};
use ascend_report::view::{Band, Formula, Gauge, Layout, Patch, Strips, Tile, Vocabulary, Writer};
use ascend_report::{Code, Finding, messages};
use ascend_spec::text::{Grouped, Text, text};
use ascend_spec::{Key, Scenario, Value};

use super::{Formulas, Workload, add_vocabulary, gauge, queue_buffers};
use crate::edits::{Edits, set};

/// The guide advises copies of at least this size, so a core with less to do is hardly worth starting.
pub const EFFICIENT_COPY_BYTES: u64 = 16 << 10;

pub(super) struct Add {
    pub chip: Chip,
    pub dtype: DType,
    pub scheme: Scheme,
    shape: Vec<u64>,
    pub tiling: AddTiling,
}

impl Add {
    pub fn new(scenario: &Scenario, total_length: u32) -> Self {
        let scheme = match scenario.word(Key::Scheme) {
            "even" => Scheme::Even,
            "half-ub" => Scheme::HalfUb,
            _ => Scheme::Balanced,
        };
        let pinned = Pinned {
            num_blocks: scenario.given_integer(Key::NumBlocks),
            tile_length: scenario.given_integer(Key::TileLength),
            tile_num: scenario.given_integer(Key::TileNum),
            buffer_num: scenario.given_integer(Key::BufferNum),
            depth: scenario.given_integer(Key::Depth),
            copy: match scenario.word(Key::Copy) {
                "plain" => Some(CopyApi::DataCopy),
                "pad" => Some(CopyApi::DataCopyPad),
                _ => None,
            },
            offset_step: if scenario.word(Key::OffsetStep) == "current" {
                OffsetStep::CurrentLength
            } else {
                OffsetStep::TileLength
            },
        };
        let chip = scenario.chip();
        let dtype = scenario.dtype();
        let tiling = AddTiling::new(scheme, &chip, dtype, total_length, &pinned);
        Self { chip, dtype, scheme, shape: scenario.shape(), tiling }
    }

    fn buffers(&self) -> Vec<BufferGroup> {
        let bytes = u64::from(self.tiling.tile_length) * self.dtype.size();
        queue_buffers(&["inQueueX", "inQueueY", "outQueueZ"], self.tiling.buffer_num.into(), bytes)
    }

    fn zero_tile(&self) -> Finding {
        let AddTiling { total_length, num_blocks, former_length, .. } = self.tiling;
        let total = Grouped(total_length.into());
        let (cause, hint) = if former_length == 0 {
            (
                text!(
                    "{total} / {num_blocks} blocks leaves each block nothing.",
                    "{total} 个元素分给 {num_blocks} 个核，向下取整后每核为 0。"
                ),
                Text::new("Launch no more blocks than there are elements.", "核数不要多于元素个数。"),
            )
        } else if self.scheme.max_tile_length(&self.chip, self.dtype, self.tiling.buffer_num) == 0 {
            let size = Grouped(self.chip.reported_ub());
            (
                text!(
                    "The scheme finds no room for a tile in a UB of {size} B.",
                    "按该方案，{size} B 的 UB 放不下任何 Tiling 块。"
                ),
                Text::new("Raise chip.ub, or pin tileLength.", "请增大 chip.ub，或手动指定 tileLength。"),
            )
        } else if self.tiling.tile_num.is_some() {
            (
                Text::default(),
                text!(
                    "Choose tileNum × bufferNum from 1 to {former_length}, a block's share.",
                    "tileNum × bufferNum 应在 1 到单核长度 {former_length} 之间。"
                ),
            )
        } else {
            (
                Text::default(),
                Text::new(
                    "Give tileLength a positive value that fits UB.",
                    "请把 tileLength 设为 UB 放得下的正数。",
                ),
            )
        };
        let fact = Text::new(
            "tileLength is 0, and InitBuffer needs a positive length.",
            "tileLength 为 0，而 InitBuffer 的长度必须为正。",
        );
        Finding::new(Code::IllegalTiling, fact.then(&cause), hint)
    }
}

impl Workload for Add {
    fn tiling(&self) -> Vec<(Key, Value)> {
        let tiling = &self.tiling;
        let mut fields = vec![
            (Key::NumBlocks, tiling.num_blocks.into()),
            (Key::TileLength, tiling.tile_length.into()),
            (Key::BufferNum, tiling.buffer_num.into()),
            (Key::Depth, tiling.depth.into()),
            (Key::Copy, Value::Word(if tiling.copy == CopyApi::DataCopy { "plain" } else { "pad" })),
        ];
        fields.extend(tiling.tile_num.map(|tiles| (Key::TileNum, tiles.into())));
        fields
    }

    fn launch(&self) -> Launch {
        Launch::new(KernelKind::Vector, self.tiling.num_blocks)
    }

    fn check(&self) -> Vec<Finding> {
        // These would not compile for the chip, so they are faults even if no tile runs.
        let pad = (self.tiling.copy == CopyApi::DataCopyPad).then_some(Feature::DataCopyPad);
        let missing = [Feature::Add(self.dtype)]
            .into_iter()
            .chain(pad)
            .filter(|feature| !self.chip.arch.supports(*feature));
        let launch = self.launch().check(&self.chip);
        let has_zero_tile = launch.is_none() && self.tiling.tile_length == 0 && self.tiling.total_length > 0;
        let faults = missing
            .map(Fault::Unsupported)
            .chain(launch)
            .map(|fault| messages::before_launch(fault, &self.chip));
        faults.chain(has_zero_tile.then(|| self.zero_tile())).collect()
    }

    fn instructions(&self) -> u64 {
        let blocks = 0..self.tiling.num_blocks;
        blocks.fold(0_u64, |sum, block| sum.saturating_add(4 * self.tiling.share(block).tile_count))
    }

    fn submit(&self, device: &mut Device, launch: Launch, tensors: &[GmAddr]) {
        add::launch(device, launch, self.dtype, [tensors[0], tensors[1], tensors[2]], self.tiling);
    }

    fn explain(&self, finding: &mut Finding) {
        self.explain_finding(finding);
    }

    fn unplanned(&self) -> Vec<(ElementSet, Text)> {
        self.unplanned_elements()
    }

    fn occupancy(&self) -> Option<(u32, u32)> {
        let cores = self.chip.vector_cores;
        let busy =
            (0..self.tiling.num_blocks.min(cores)).filter(|block| self.tiling.share(*block).tile_count > 0);
        let could_fill = u64::from(self.tiling.total_length) * self.dtype.size()
            >= u64::from(cores) * EFFICIENT_COPY_BYTES;
        could_fill.then(|| (busy.count() as u32, cores))
    }

    fn remedies(&self, code: Code) -> Vec<Edits> {
        self.remedies_for(code)
    }

    fn safe_scheme(&self) -> Edits {
        set(Key::Scheme, Value::Word("balanced"))
    }

    fn signature(&self) -> (String, String) {
        (format!("add_custom<{}>", self.dtype.cpp_name()), "x, y, z, tiling".into())
    }

    fn cube_tiling(&self) -> Option<ascend_device::TCubeTiling> {
        None
    }

    fn layout(&self) -> Layout {
        let tiling = &self.tiling;
        // An illegal launch still gets a map of its plan, but one that can be drawn.
        let blocks = u64::from(tiling.num_blocks.min(1 << 16));
        let formers = blocks.min(tiling.former_num.into());
        let mut bands = Vec::new();
        let mut left = u64::from(tiling.total_length);
        for (rows, length) in [(formers, tiling.former_length), (blocks - formers, tiling.tail_length)] {
            let whole = left.checked_div(length).map_or(rows, |whole| whole.min(rows));
            left -= whole * length;
            bands.push(Band { rows: whole, length, assigned: true });
            if whole < rows {
                bands.push(Band { rows: 1, length: core::mem::take(&mut left), assigned: true });
                bands.push(Band { rows: rows - whole - 1, length: 0, assigned: true });
            }
        }
        bands.push(Band { rows: left.min(1), length: left, assigned: false });
        bands.retain(|band| band.rows > 0);
        Layout::Strips(Strips { bands, tile_length: tiling.tile_length.into() })
    }

    fn derived(&self) -> Vec<Formula> {
        let tiling = &self.tiling;
        let chip = &self.chip;
        let block_length = tiling.former_length;
        let tile_length = u64::from(tiling.tile_length);
        let mut formulas = Formulas::given(&[
            ("numBlocks", tiling.num_blocks.into()),
            ("tileLength", tile_length),
            ("bufferNum", tiling.buffer_num.into()),
            ("alignNum", self.dtype.per_block()),
            ("ubSize", chip.reported_ub()),
            ("usableUb", chip.usable_ub()),
        ]);
        let extents: Vec<String> = self.shape.iter().map(u64::to_string).collect();
        formulas.push("totalLength", "", tiling.total_length.into());
        if extents.len() > 1 {
            formulas.list[0].symbols = "∏ shape".into();
            formulas.list[0].numbers = extents.join(" × ");
        }
        if self.scheme == Scheme::Balanced {
            formulas.push(
                "dataBlocks",
                "ceil(totalLength / alignNum)",
                u64::from(tiling.total_length).div_ceil(self.dtype.per_block()),
            );
            formulas.push("formerNum", "dataBlocks % numBlocks", tiling.former_num.into());
            formulas.push("blockLength", "ceil(dataBlocks / numBlocks) × alignNum", block_length);
            formulas.push("tailLength", "dataBlocks / numBlocks × alignNum", tiling.tail_length);
        } else {
            formulas.push("blockLength", "totalLength / numBlocks", block_length);
        }
        let fitting = if self.scheme == Scheme::HalfUb {
            "(ubSize − 1024) / 2 / 32 × alignNum"
        } else {
            "usableUb / (3 × bufferNum) / 32 × alignNum"
        };
        formulas.push(
            "maxTileLength",
            fitting,
            self.scheme.max_tile_length(chip, self.dtype, tiling.buffer_num),
        );
        let tiles = if tile_length == 0 { 0 } else { block_length.div_ceil(tile_length) };
        formulas.push("tileNum", if tiles == 0 { "" } else { "ceil(blockLength / tileLength)" }, tiles);
        let last = if tiles == 0 { 0 } else { block_length - (tiles - 1) * tile_length };
        formulas.push(
            "lastTileLength",
            if tiles == 0 { "" } else { "blockLength − (tileNum − 1) × tileLength" },
            last,
        );
        formulas.list
    }

    fn gauges(&self) -> Vec<Gauge> {
        vec![gauge(&self.chip, Memory::Ub, self.buffers())]
    }

    fn vocabularies(&self) -> Vec<Vocabulary> {
        add_vocabulary::all(&self.tiling)
    }

    fn core_variables(&self, instance: Instance) -> Vec<(Text, String)> {
        let share = self.tiling.share(instance.block);
        vec![
            (Text::new("range", "范围"), format!("[{}, {})", share.offset, share.offset + share.length)),
            (Text::code("blockLength"), share.length.to_string()),
            (Text::new("tiles", "Tiling 块数"), share.tile_count.to_string()),
        ]
    }

    fn tile(&self, block: u32, tile: u32) -> Option<Tile> {
        let share = self.tiling.share(block);
        if block >= self.tiling.num_blocks || u64::from(tile) >= share.tile_count {
            return None;
        }
        let elements = self.tiling.tile(&share, tile.into());
        let length = elements.end - elements.start;
        let size = self.dtype.size();
        let mut formulas = Formulas::given(&[
            ("tileLength", self.tiling.tile_length.into()),
            ("size", size),
            ("blockOffset", share.offset),
        ]);
        formulas.push("progress", "", tile.into());
        formulas.push("currentTileLength", "", length);
        let step = if self.tiling.offset_step == OffsetStep::TileLength {
            "progress × tileLength"
        } else {
            "progress × currentTileLength"
        };
        formulas.push("offset", step, elements.start);
        formulas.push("gmOffset", "blockOffset + offset", share.offset.saturating_add(elements.start));
        match self.tiling.copy {
            CopyApi::DataCopy => {
                formulas.push("bytesMoved", "currentTileLength × size / 32 × 32", length * size / 32 * 32)
            }
            CopyApi::DataCopyPad => formulas.push("blockLen", "currentTileLength × size", length * size),
        }
        let count = Grouped(share.tile_count);
        Some(Tile {
            title: text!(
                "Core {block}, tile {tile} ({count} in all)",
                "核 {block}，Tiling 块 {tile}（共 {count} 个）"
            ),
            tile_count: share.tile_count.min(u32::MAX.into()) as u32,
            rows: block.into()..u64::from(block) + 1,
            columns: elements,
            variables: formulas.list,
        })
    }

    fn planned(&self, row: u64, column: u64) -> Option<Patch> {
        let block = u32::try_from(row).ok()?;
        let tile_length = u64::from(self.tiling.tile_length);
        let share = self.tiling.share(block);
        let tile = column.checked_div(tile_length)?;
        (block < self.tiling.num_blocks.min(1 << 16) && tile < share.tile_count).then(|| Patch {
            writer: Writer { block, sub_block: 0 },
            tile: tile as u32,
            rows: row..row + 1,
            columns: tile * tile_length..share.length.min((tile + 1) * tile_length),
        })
    }
}
