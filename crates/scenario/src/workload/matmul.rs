//! `kernel=splitm`.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use ascend_device::record::{BufferGroup, ElementSet, Fault, Instance, Role};
use ascend_device::{Chip, DType, Device, GmAddr, KernelKind, Launch, MatmulConfig, Memory, TCubeTiling};
use ascend_kernels::matmul::{Arguments, CoreTile, Pinned, Tiler, tile_count, tile_grid};
use ascend_kernels::splitm::{self, CopyOut};

use super::{Formulas, Workload, gauge, queue_buffers};
use crate::data::MatmulShape;
use crate::fix::{Edits, set};
use crate::text::{Grouped, Text, text};
use crate::view::{Formula, Gauge, Layout, MatmulGrid, Patch, Tile, Vocabulary, Writer};
use crate::{Code, Finding, Key, Scenario, Value, messages};

pub(super) struct Matmul {
    chip: Chip,
    config: MatmulConfig,
    k: u32,
    tiling: TCubeTiling,
}

impl Matmul {
    pub fn new(scenario: &Scenario, shape: &MatmulShape) -> Self {
        let given = |key| scenario.given_integer(key);
        let pinned = Pinned {
            used_core_num: given(Key::UsedCoreNum),
            single_core_m: given(Key::SingleCoreM),
            single_core_n: given(Key::SingleCoreN),
            base_m: given(Key::BaseM),
            base_n: given(Key::BaseN),
            base_k: given(Key::BaseK),
            step_m: given(Key::StepM),
            step_n: given(Key::StepN),
            step_ka: given(Key::StepKa),
            step_kb: given(Key::StepKb),
            depth_a1: given(Key::DepthA1),
            depth_b1: given(Key::DepthB1),
            db_l0a: given(Key::DbL0a),
            db_l0b: given(Key::DbL0b),
            db_l0c: given(Key::DbL0c),
            iterate_order: given(Key::IterateOrder),
        };
        let (chip, config) =
            (scenario.chip(), splitm::config(scenario.dtype(), shape.trans_a, shape.trans_b));
        let [m, n, k] = [shape.m, shape.n, shape.k].map(|extent| extent as u32);
        let dim = scenario.integer(Key::Dim).min(chip.mix_groups());
        let mut tiling =
            Tiler { chip: &chip, config, shape: [m, n, k], is_bias: shape.is_bias, dim, pinned }.tiling();
        [tiling.single_core_k, tiling.ka, tiling.kb] =
            [Key::SingleCoreK, Key::Ka, Key::Kb].map(|key| given(key).unwrap_or(k));
        Self { chip, config, k, tiling }
    }

    fn core_tile(&self, index: u32) -> CoreTile {
        CoreTile::new(&self.tiling, &self.config, index)
    }

    /// The tiling's fields by their names in Ascend C, for formulas.
    fn variables(&self) -> Vec<(&'static str, u64)> {
        { self.tiling }.fields_mut().map(|(_, name, value)| (name, u64::from(*value))).collect()
    }

    fn ub_buffers(&self) -> Vec<BufferGroup> {
        queue_buffers(&["vecin", "vecout"], 1, splitm::buffer_size(&self.tiling).0)
    }

    fn check_k(&self) -> Option<Finding> {
        let (tiling, k) = (&self.tiling, self.k);
        let fields = [("singleCoreK", tiling.single_core_k), ("Ka", tiling.ka), ("Kb", tiling.kb)];
        let (name, value) = fields.into_iter().find(|(_, value)| *value != k)?;
        let hint = text!("Make {name} auto, or equal to K.", "请把 {name} 改回自动，或设为与 K 相等。");
        Some(if name != "singleCoreK" && value > k {
            let message = text!(
                "{name} is {value} and K is {k}: multiplying part of a larger stored matrix is not modelled.",
                "{name} = {value}，而 K = {k}：尚未建模“只取大矩阵的一部分做乘法”的情形。"
            );
            Finding::new(Code::NotModelled, message, hint)
        } else {
            let message = text!(
                "{name} is {value}, but each core sums all of K = {k}.",
                "{name} = {value}，但每个核都要累加完整的 K = {k}。"
            );
            Finding::new(Code::IllegalTiling, message, hint)
        })
    }

    fn check_surplus(&self) -> Option<Finding> {
        let (tiling, [rows, columns]) = (&self.tiling, tile_grid(&self.tiling));
        let (used, tiles) = (tiling.used_core_num, tile_count(tiling));
        (u64::from(used) > tiles && tiling.single_core_m > 0 && tiling.single_core_n > 0).then(|| {
            Finding::new(
                Code::IllegalTiling,
                text!(
                    "usedCoreNum is {used}, but C has only {rows} × {columns} = {tiles} tiles. The kernel has no guard against surplus groups, which can run far outside B and C.",
                    "usedCoreNum = {used}，但 C 只有 {rows} × {columns} = {tiles} 个分片。核函数没有防范多余的核组，它们可能严重越界访问 B 和 C。"
                ),
                text!("Set usedCoreNum to {tiles}, or make it auto.", "请把 usedCoreNum 设为 {tiles}，或改回自动。"),
            )
        })
    }

    fn check_block_order(&self) -> Option<Finding> {
        let TCubeTiling { iterate_order, step_m, step_n, .. } = self.tiling;
        let CoreTile { m_iter, n_iter, .. } = self.core_tile(0);
        let step = if iterate_order == 0 { format!("stepN = {step_n}") } else { format!("stepM = {step_m}") };
        (!splitm::loop_follows_traversal(&self.tiling)).then(|| {
            Finding::new(
                Code::BlockOrder,
                text!(
                    "The kernel stores its {m_iter} × {n_iter} base blocks column by column, but with iterateOrder = {iterate_order} and {step}, Iterate computes them in another order. Blocks land in each other's places.",
                    "核函数按列依次搬出 {m_iter} × {n_iter} 个基本块，而 iterateOrder = {iterate_order}、{step} 时 Iterate 的计算顺序与之不同，基本块因此放错了位置。"
                ),
                text!(
                    "Use iterateOrder = 0 with stepN = 1, or iterateOrder = 1 with stepM ≥ {m_iter}.",
                    "请使用 iterateOrder = 0 且 stepN = 1，或 iterateOrder = 1 且 stepM ≥ {m_iter}。"
                ),
            )
        })
    }
}

impl Workload for Matmul {
    fn tiling(&self) -> Vec<(Key, Value)> {
        let fields = self
            .variables()
            .into_iter()
            .filter_map(|(name, value)| Some((Key::named(name)?, Value::Integer(value as u32))));
        let mut fields: Vec<_> = fields.filter(|(key, _)| key.field().is_tiling()).collect();
        fields.sort_by_key(|(key, _)| *key);
        fields
    }

    fn launch(&self) -> Launch {
        Launch::new(KernelKind::Mix1To2, self.tiling.used_core_num)
    }

    fn check(&self) -> Vec<Finding> {
        // A wrong K has its own finding, and would only echo through the other rules.
        let mut tiling = self.tiling;
        [tiling.single_core_k, tiling.ka, tiling.kb] = [self.k; 3];
        let mut faults = tiling.check(&self.chip, &self.config);
        let is_supported = !matches!(faults[..], [Fault::Unsupported(_)]);
        let (buffers, capacity) = (self.ub_buffers(), self.chip.capacity(Memory::Ub));
        if is_supported && BufferGroup::total(&buffers) > capacity {
            faults.push(Fault::Capacity { memory: Memory::Ub, capacity, buffers });
        }
        faults.extend(self.launch().check(&self.chip).filter(|_| is_supported));
        let mut findings: Vec<_> =
            faults.into_iter().map(|fault| messages::before_launch(fault, &self.chip)).collect();
        findings
            .extend([self.check_k(), self.check_surplus()].into_iter().flatten().filter(|_| is_supported));
        if findings.is_empty() {
            findings.extend(self.check_block_order());
        }
        findings
    }

    fn instructions(&self) -> u64 {
        // Each step along K is two loads into L0 and an Mmad; each block then needs a Fixpipe and its copies.
        let per_block = 3 * u64::from(self.k.div_ceil(self.tiling.base_k)) + 4;
        let tiles = (0..self.tiling.used_core_num).map(|index| self.core_tile(index));
        tiles
            .map(|tile| u64::from(tile.m_iter) * u64::from(tile.n_iter))
            .sum::<u64>()
            .saturating_mul(per_block)
    }

    fn submit(&self, device: &mut Device, launch: Launch, tensors: &[GmAddr]) {
        let tiling = device.malloc("tiling", DType::Int32, self.tiling_bytes() / 4);
        device.memcpy_to_device(tiling, self.tiling.to_bytes().to_vec().into());
        // Without a bias there is no third input, and the kernel never follows that pointer.
        let arguments = Arguments {
            a: tensors[0],
            b: tensors[1],
            bias: tensors[2],
            c: tensors[tensors.len() - 1],
            tiling,
        };
        splitm::launch(device, launch, arguments, self.config);
    }

    fn explain(&self, finding: &mut Finding) {
        let ([rows, columns], used, tiles) =
            (tile_grid(&self.tiling), self.tiling.used_core_num, Grouped(tile_count(&self.tiling)));
        if finding.code == Code::UnwrittenOutput && u64::from(used) < tiles.0 {
            finding.message = finding.message.then(&text!(
                "C has {rows} × {columns} = {tiles} tiles and a group computes one, but usedCoreNum is {used}.",
                "C 有 {rows} × {columns} = {tiles} 个分片，每组核只算一个，而 usedCoreNum 只有 {used}。"
            ));
            finding.hint = text!(
                "Raise usedCoreNum to {tiles}, or make it auto.",
                "请把 usedCoreNum 增大到 {tiles}，或改回自动。"
            );
        }
    }

    fn unplanned(&self) -> Vec<(ElementSet, Text)> {
        // Every tile that is launched is stored whole, so whatever is unwritten lies in another.
        let all = core::iter::once(0..u64::from(self.tiling.m) * u64::from(self.tiling.n)).collect();
        vec![(all, Text::new("in tiles that no group computes", "位于没有核组计算的分片中"))]
    }

    fn occupancy(&self) -> Option<(u32, u32)> {
        let (cores, busy) = (
            self.launch().kind.blocks_per_round(&self.chip),
            tile_count(&self.tiling).min(self.tiling.used_core_num.into()) as u32,
        );
        let shape = [self.tiling.m, self.tiling.n, self.k];
        let free = Tiler {
            chip: &self.chip,
            config: self.config,
            shape,
            is_bias: false,
            dim: cores,
            pinned: Pinned::default(),
        };
        (2 * busy <= cores && 2 * free.tiling().used_core_num > cores).then_some((busy, cores))
    }

    fn remedies(&self, code: Code) -> Vec<Edits> {
        let tiling = &self.tiling;
        let aligned = |key, base: u32, unit: u32| {
            (!base.is_multiple_of(unit)).then(|| set(key, (base / unit * unit).max(unit)))
        };
        match code {
            Code::UnsupportedOnChip => vec![set(Key::Chip, Value::Word("Ascend950PR_9589"))],
            Code::UnwrittenOutput => vec![vec![(Key::UsedCoreNum, None)]],
            Code::IdleCores => vec![vec![(Key::Dim, None)]],
            Code::BlockOrder => {
                let order = set(Key::IterateOrder, 0);
                vec![order.clone(), set(Key::StepN, 1), [order, set(Key::StepN, 1)].concat()]
            }
            Code::IllegalTiling => {
                let depths = [Key::DepthA1, Key::DepthB1].map(|key| Some(vec![(key, None)]));
                let bases = [
                    aligned(Key::BaseM, tiling.base_m, 16),
                    aligned(Key::BaseN, tiling.base_n, 16),
                    aligned(Key::BaseK, tiling.base_k, self.config.base_k_alignment()),
                ];
                bases.into_iter().chain(depths).flatten().collect()
            }
            Code::CapacityExceeded => vec![vec![(Key::BaseK, None)]],
            _ => Vec::new(),
        }
    }

    fn safe_scheme(&self) -> Edits {
        Vec::new()
    }

    fn signature(&self) -> (String, &'static str) {
        (
            "matmul_splitm_custom".into(),
            if self.tiling.is_bias == 1 { "a, b, bias, c, tiling" } else { "a, b, nullptr, c, tiling" },
        )
    }

    fn tiling_bytes(&self) -> u64 {
        TCubeTiling::BYTES as u64
    }

    fn layout(&self) -> Layout {
        let tiling = &self.tiling;
        Layout::Matmul(MatmulGrid {
            m: tiling.m.into(),
            n: tiling.n.into(),
            k: self.k.into(),
            single_core_m: tiling.single_core_m.into(),
            single_core_n: tiling.single_core_n.into(),
            base_m: tiling.base_m.into(),
            base_n: tiling.base_n.into(),
            base_k: tiling.base_k.into(),
            num_blocks: tiling.used_core_num,
            split_m: true,
        })
    }

    fn derived(&self) -> Vec<Formula> {
        let (tiling, [rows, columns]) = (&self.tiling, tile_grid(&self.tiling));
        let mut formulas = Formulas::given(&self.variables());
        let blocks = |extent: u32, base: u32| if base == 0 { 0 } else { extent.div_ceil(base).into() };
        let last = CoreTile::new(tiling, &self.config, (tile_count(tiling) - 1) as u32);
        formulas.push("mSingleBlocks", "ceil(M / singleCoreM)", rows.into());
        formulas.push("nSingleBlocks", "ceil(N / singleCoreN)", columns.into());
        formulas.push("tailM", "M − (mSingleBlocks − 1) × singleCoreM", last.tail_m.into());
        formulas.push("tailN", "N − (nSingleBlocks − 1) × singleCoreN", last.tail_n.into());
        formulas.push("mIter", "ceil(singleCoreM / baseM)", blocks(tiling.single_core_m, tiling.base_m));
        formulas.push("nIter", "ceil(singleCoreN / baseN)", blocks(tiling.single_core_n, tiling.base_n));
        formulas.push("kIter", "ceil(singleCoreK / baseK)", blocks(tiling.single_core_k, tiling.base_k));
        formulas.push("halfBaseSize", "baseM / 2 × baseN", splitm::half_base_size(tiling));
        formulas.list
    }

    fn gauges(&self) -> Vec<Gauge> {
        let cube = [Memory::L1, Memory::L0A, Memory::L0B, Memory::L0C];
        let cube = cube.map(|memory| gauge(&self.chip, memory, self.tiling.buffers(&self.config, memory)));
        cube.into_iter().chain([gauge(&self.chip, Memory::Ub, self.ub_buffers())]).collect()
    }

    fn vocabularies(&self) -> Vec<Vocabulary> {
        vec![Vocabulary {
            name: Text::code("TCubeTiling"),
            note: Text::new(
                "Auto fields come from this playground's own tiler. Huawei's MultiCoreMatmulTiling can choose differently.",
                "自动字段由本工具自己的 Tiling 算法给出，可能与华为 MultiCoreMatmulTiling 的结果不同。",
            ),
            fields: self.variables().into_iter().map(|(name, value)| (name.into(), value)).collect(),
        }]
    }

    fn core_variables(&self, instance: Instance) -> Vec<(Text, String)> {
        let tile = self.core_tile(instance.block);
        let numbers = [
            ("mCoreIndex", tile.m_core_index.into()),
            ("nCoreIndex", tile.n_core_index.into()),
            ("offsetA", tile.offset_a),
            ("offsetB", tile.offset_b),
            ("offsetC", tile.offset_c),
            ("offsetBias", tile.offset_bias),
            ("tailM", tile.tail_m.into()),
            ("tailN", tile.tail_n.into()),
        ];
        let set_tail =
            if tile.needs_set_tail { format!("({}, {})", tile.tail_m, tile.tail_n) } else { "–".into() };
        let variables =
            numbers.into_iter().map(|(name, value)| (name, value.to_string())).chain([("SetTail", set_tail)]);
        // The cube core only serves requests; the kernel's own code runs on the vector cores.
        variables
            .map(|(name, value)| {
                (Text::code(name), if instance.role == Role::Cube { String::new() } else { value })
            })
            .collect()
    }

    fn tile(&self, block: u32, number: u32) -> Option<Tile> {
        let (tiling, tile) = (&self.tiling, self.core_tile(block));
        let count = tile.m_iter.saturating_mul(tile.n_iter);
        if block >= tiling.used_core_num || number >= count {
            return None;
        }
        let (i, j) = (number % tile.m_iter, number / tile.m_iter);
        let copy = CopyOut::new(tiling, &tile, i, j);
        let (rows, columns) = (u64::from(copy.block_count[0] + copy.block_count[1]), copy.block_len.0 / 4);
        let mut formulas = Formulas::given(&self.variables());
        formulas.variables.extend([("tailM", tile.tail_m.into()), ("tailN", tile.tail_n.into())]);
        formulas.push("i", "", i.into());
        formulas.push("j", "", j.into());
        formulas.push("halfBaseSize", "baseM / 2 × baseN", splitm::half_base_size(tiling));
        formulas.push("rows", if copy.is_last[0] { "tailM − i × baseM" } else { "baseM" }, rows);
        formulas.push("columns", if copy.is_last[1] { "tailN − j × baseN" } else { "baseN" }, columns);
        formulas.push("blockCountV0", "(rows + 1) / 2", copy.block_count[0].into());
        formulas.push("blockCountV1", "rows / 2", copy.block_count[1].into());
        formulas.push("blockLen", "columns × 4", copy.block_len.0);
        formulas.push("dstStride", "(N − columns) × 4", copy.dst_stride.0);
        formulas.push("cGlobalOffsetV0", "j × baseN + i × baseM × N", copy.c_global_offset[0]);
        formulas.push("cGlobalOffsetV1", "cGlobalOffsetV0 + blockCountV0 × N", copy.c_global_offset[1]);
        let case = match (rows < tiling.base_m.into(), columns < tiling.base_n.into()) {
            (false, false) => Text::new("a full block", "整块"),
            (true, false) => Text::new("tail in M", "M 方向尾块"),
            (false, true) => Text::new("tail in N", "N 方向尾块"),
            (true, true) => Text::new("tail in M and N", "M、N 双向尾块"),
        };
        let corner = tile.offset_c + copy.c_global_offset[0];
        let (row, column) = (corner / u64::from(tiling.n), corner % u64::from(tiling.n));
        Some(Tile {
            title: text!("Core {block}, base block {number} ({count} in all): {case}", "核 {block}，基本块 {number}（共 {count} 个）：{case}"; case),
            tile_count: count,
            rows: row..row + rows,
            columns: column..column + columns,
            variables: formulas.list,
        })
    }

    fn planned(&self, row: u64, column: u64) -> Option<Patch> {
        let Layout::Matmul(grid) = self.layout() else { return None };
        let block = grid.block_at(row, column)?;
        let i = (row % grid.single_core_m).checked_div(grid.base_m)?;
        let j = (column % grid.single_core_n).checked_div(grid.base_n)?;
        let tile = (j * u64::from(self.core_tile(block).m_iter) + i) as u32;
        let Tile { rows, columns, .. } = self.tile(block, tile)?;
        let cut = rows.start + (rows.end - rows.start).div_ceil(2);
        let (sub_block, rows) = if row < cut { (0, rows.start..cut) } else { (1, cut..rows.end) };
        Some(Patch { writer: Writer { block, sub_block }, tile, rows, columns })
    }
}
