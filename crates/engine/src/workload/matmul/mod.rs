//! `kernel=splitm` and `kernel=matmul`, which share their keys, their tiler and most of their views.

mod base_blocks;
mod checks;

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use ascend_device::record::{BufferGroup, ElementSet, Instance, Role};
use ascend_device::{
    Chip, DType, Device, GmAddr, KernelKind, Launch, MatmulConfig, MatmulPolicy, MatmulTemplate, Memory,
    TCubeTiling,
};
use ascend_kernels::matmul::{Arguments, CoreTile, Pinned, Tiler, tile_count, tile_grid};
use ascend_kernels::plain::{self, Schedule};
use ascend_kernels::splitm;
use ascend_reference::MatmulShape;
use ascend_report::view::{Formula, Gauge, Layout, MatmulGrid, Patch, Tile, Vocabulary};
use ascend_report::{Code, Finding};
use ascend_spec::order::sort_by_number;
use ascend_spec::text::{Grouped, Text, text};
use ascend_spec::{Kernel, Key, Scenario, Value};

use super::{Formulas, Workload, gauge, queue_buffers};
use crate::edits::{Edits, set};

pub(super) struct Matmul {
    chip: Chip,
    config: MatmulConfig,
    k: u32,
    tiling: TCubeTiling,
}

/// The tiler, set up with the scenario's problem and pins.
pub fn tiler<'a>(scenario: &Scenario, chip: &'a Chip, shape: &MatmulShape) -> Tiler<'a> {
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
    let (mut config, cores) = match scenario.kernel() {
        Kernel::SplitM => (splitm::config(scenario.dtype(), shape.trans_a, shape.trans_b), chip.mix_groups()),
        _ => (MatmulConfig::new(scenario.dtype()), chip.cube_cores),
    };
    config.output = scenario.output_dtype();
    config.trans_a = shape.trans_a;
    config.trans_b = shape.trans_b;
    // Whatever MDL accepts, Norm accepts too, so no pin makes the tiler leave the kernel's default.
    if scenario.word(Key::Template) == "mdl" {
        config.template = MatmulTemplate::Mdl;
    }
    let dim = scenario.integer(Key::Dim).min(cores);
    let is_bias = shape.is_bias;
    Tiler {
        chip,
        config,
        shape: [shape.m, shape.n, shape.k].map(|extent| extent as u32),
        is_bias,
        dim,
        pinned,
    }
}

/// Every tiling field, under its scenario key.
pub fn tiling_keys(tiling: &TCubeTiling, config: &MatmulConfig) -> Vec<(Key, Value)> {
    let mut tiling = *tiling;
    let fields =
        tiling.fields_mut().filter_map(|(_, name, value)| Some((Key::named(name)?, Value::Integer(*value))));
    let mut fields: Vec<_> = fields.filter(|(key, _)| key.field().is_tiling()).collect();
    let template = if config.template == MatmulTemplate::Mdl { "mdl" } else { "norm" };
    fields.extend((config.policy != MatmulPolicy::SplitM).then_some((Key::Template, Value::Word(template))));
    sort_by_number(&mut fields, |(key, _)| *key as u128);
    fields
}

impl Matmul {
    pub fn new(scenario: &Scenario, shape: &MatmulShape) -> Self {
        let given = |key| scenario.given_integer(key);
        let chip = scenario.chip();
        let tiler = tiler(scenario, &chip, shape);
        let config = tiler.config;
        let k = tiler.shape[2];
        let mut tiling = tiler.tiling();
        [tiling.single_core_k, tiling.ka, tiling.kb] =
            [Key::SingleCoreK, Key::Ka, Key::Kb].map(|key| given(key).unwrap_or(k));
        Self { chip, config, k, tiling }
    }

    fn is_split_m(&self) -> bool {
        self.config.policy == MatmulPolicy::SplitM
    }

    /// The plain kernel's plan.
    fn schedule(&self) -> Schedule<'_> {
        Schedule { tiling: &self.tiling, config: &self.config }
    }

    fn core_tile(&self, index: u32) -> CoreTile {
        CoreTile::new(&self.tiling, &self.config, index)
    }

    /// The tiling's fields by their names in Ascend C, for formulas.
    fn variables(&self) -> Vec<(&'static str, u64)> {
        { self.tiling }.fields_mut().map(|(_, name, value)| (name, u64::from(*value))).collect()
    }

    fn ub_buffers(&self) -> Vec<BufferGroup> {
        let queues: &[&str] = if self.is_split_m() { &["vecin", "vecout"] } else { &[] };
        queue_buffers(queues, 1, splitm::buffer_size(&self.tiling).0)
    }
}

impl Workload for Matmul {
    fn tiling(&self) -> Vec<(Key, Value)> {
        tiling_keys(&self.tiling, &self.config)
    }

    fn launch(&self) -> Launch {
        let kind = if self.is_split_m() { KernelKind::Mix1To2 } else { KernelKind::Cube };
        Launch::new(kind, self.tiling.used_core_num)
    }

    fn check(&self) -> Vec<Finding> {
        self.findings()
    }

    fn instructions(&self) -> u64 {
        // Each step along K is two loads into L0 and an Mmad; each block then needs a Fixpipe and its copies.
        let copies = if self.is_split_m() { 3 } else { 0 };
        let per_block = 3 * u64::from(self.k.div_ceil(self.tiling.base_k)) + 1 + copies;
        let blocks: u64 = (0..self.tiling.used_core_num).map(|block| self.base_blocks(block)).sum();
        blocks.saturating_mul(per_block)
    }

    fn submit(&self, device: &mut Device, launch: Launch, tensors: &[GmAddr]) {
        let tiling = device.malloc("tiling", DType::Int32, TCubeTiling::BYTES as u64 / 4);
        device.memcpy_to_device(tiling, self.tiling.to_bytes().to_vec().into());
        // Without a bias there is no third input, and the kernel never follows that pointer.
        let arguments = Arguments {
            a: tensors[0],
            b: tensors[1],
            bias: tensors[2],
            c: tensors[tensors.len() - 1],
            tiling,
        };
        let launch_kernel = if self.is_split_m() { splitm::launch } else { plain::launch };
        launch_kernel(device, launch, arguments, self.config);
    }

    fn explain(&self, finding: &mut Finding) {
        let [rows, columns] = tile_grid(&self.tiling);
        let used = self.tiling.used_core_num;
        let tiles = Grouped(tile_count(&self.tiling));
        if finding.code == Code::UnwrittenOutput && self.is_split_m() && u64::from(used) < tiles.0 {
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
        let cores = self.launch().kind.blocks_per_round(&self.chip);
        let busy = tile_count(&self.tiling).min(self.tiling.used_core_num.into()) as u32;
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
            Code::UnsupportedOnChip if self.is_split_m() => {
                vec![set(Key::Kernel, Value::Word("matmul")), set(Key::Chip, Value::Word("Ascend950PR_9589"))]
            }
            Code::NotModelled if !self.chip.arch.is_split() => {
                vec![set(Key::Chip, Value::Word("Ascend910B1"))]
            }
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

    fn signature(&self) -> (String, String) {
        let input = self.config.input.name();
        let output = self.config.output.name();
        (
            if self.is_split_m() {
                "matmul_splitm_custom".into()
            } else {
                format!("matmul_custom<{input}, {output}>")
            },
            if self.tiling.is_bias == 1 {
                "a, b, bias, c, tiling".into()
            } else {
                "a, b, nullptr, c, tiling".into()
            },
        )
    }

    fn cube_tiling(&self) -> Option<TCubeTiling> {
        Some(self.tiling)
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
            split_m: self.is_split_m(),
        })
    }

    fn derived(&self) -> Vec<Formula> {
        let tiling = &self.tiling;
        let [rows, columns] = tile_grid(&self.tiling);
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
        if self.is_split_m() {
            formulas.push("halfBaseSize", "baseM / 2 × baseN", splitm::half_base_size(tiling));
        } else {
            let most = self.schedule().tiles(0);
            formulas.push("tilesPerCore", "ceil(mSingleBlocks × nSingleBlocks / usedCoreNum)", most);
        }
        formulas.list
    }

    fn gauges(&self) -> Vec<Gauge> {
        let cube = [Memory::L1, Memory::L0A, Memory::L0B, Memory::L0C];
        let cube = cube.map(|memory| gauge(&self.chip, memory, self.tiling.buffers(&self.config, memory)));
        let ub = self.is_split_m().then(|| gauge(&self.chip, Memory::Ub, self.ub_buffers()));
        cube.into_iter().chain(ub).collect()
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
        // Under SplitM the cube core only serves requests. In a plain matmul these are a core's first tile, if any.
        let tiles = self.schedule().tiles(instance.block);
        let is_blank = if self.is_split_m() { instance.role == Role::Cube } else { tiles == 0 };
        let count = (!self.is_split_m()).then(|| (Text::new("tiles", "分片数"), tiles.to_string()));
        let variables =
            variables.map(|(name, value)| (Text::code(name), if is_blank { String::new() } else { value }));
        count.into_iter().chain(variables).collect()
    }

    fn tile(&self, block: u32, number: u32) -> Option<Tile> {
        self.describe_base_block(block, number)
    }

    fn planned(&self, row: u64, column: u64) -> Option<Patch> {
        self.planned_patch(row, column)
    }
}
