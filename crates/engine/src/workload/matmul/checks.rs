//! What is wrong with a matmul's tiling before anything runs.

use alloc::{format, vec::Vec};

use ascend_device::record::{BufferGroup, Fault};
use ascend_device::{DType, Memory, TCubeTiling};
use ascend_kernels::matmul::{CoreTile, tile_count, tile_grid};
use ascend_kernels::splitm;
use ascend_report::{Code, Finding, messages};
use ascend_spec::text::{Grouped, Text, text};

use super::{Matmul, Workload};

impl Matmul {
    pub(super) fn findings(&self) -> Vec<Finding> {
        // A wrong K has its own finding, and would only echo through the other rules.
        let mut tiling = self.tiling;
        [tiling.single_core_k, tiling.ka, tiling.kb] = [self.k; 3];
        let mut faults = tiling.check(&self.chip, &self.config);
        let is_supported = !matches!(faults[..], [Fault::Unsupported(_)]);
        let buffers = self.ub_buffers();
        let capacity = self.chip.capacity(Memory::Ub);
        if is_supported && BufferGroup::total(&buffers) > capacity {
            faults.push(Fault::Capacity { memory: Memory::Ub, capacity, buffers });
        }
        faults.extend(self.launch().check(&self.chip).filter(|_| is_supported));
        let mut findings: Vec<_> = faults.into_iter().map(|fault| self.describe(fault)).collect();
        let surplus = self.check_surplus().filter(|_| self.is_split_m());
        findings.extend([self.check_k(), surplus].into_iter().flatten().filter(|_| is_supported));
        if findings.is_empty() && self.is_split_m() {
            findings.extend(self.check_block_order());
        }
        findings
    }

    fn describe(&self, fault: Fault) -> Finding {
        let hint =
            if let Fault::Capacity { memory, .. } = fault { self.hint_for_overflow(memory) } else { None };
        let mut finding = messages::before_launch(fault, &self.chip);
        if let Some(hint) = hint {
            finding.hint = hint;
        }
        finding
    }

    /// Where the general advice, to use smaller or fewer buffers, cannot be followed.
    fn hint_for_overflow(&self, memory: Memory) -> Option<Text> {
        let depth = self.config.base_k_alignment().max(self.config.input.per_block() as u32);
        let mut smallest = self.tiling;
        [smallest.base_m, smallest.base_n, smallest.base_k] = [16, 16, depth];
        [smallest.depth_a1, smallest.depth_b1, smallest.db_l0a, smallest.db_l0b, smallest.db_l0c] = [1; 5];
        let least = match memory {
            Memory::Ub => 2 * splitm::buffer_size(&smallest).0,
            _ => BufferGroup::total(&smallest.buffers(&self.config, memory)),
        };
        if self.chip.capacity(memory) < least {
            let name = memory.name();
            let key = name.to_ascii_lowercase();
            let least = Grouped(least);
            return Some(text!(
                "No tiling fits: the smallest base block needs {least} B of {name}. Raise chip.{key} to at least that.",
                "任何 Tiling 都放不下：最小的基本块也需要 {least} B 的 {name}。请把 chip.{key} 增大到至少这个值。"
            ));
        }
        let most = Grouped(self.chip.usable_ub() / DType::Float.size());
        (memory == Memory::Ub).then(|| {
            text!(
                "Each of the two buffers holds half a base block as float. Lower baseM or baseN, so that baseM × baseN is at most {most}.",
                "两块缓冲各存放半个 float 基本块。请减小 baseM 或 baseN，使 baseM × baseN 不超过 {most}。"
            )
        })
    }

    fn check_k(&self) -> Option<Finding> {
        let tiling = &self.tiling;
        let k = self.k;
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
                "{name} is {value}, but in this kernel each core sums all of K = {k}. A kernel that splits K among cores is not modelled.",
                "{name} = {value}，但本核函数中每个核都要累加完整的 K = {k}。多核切 K 的核函数尚未建模。"
            );
            Finding::new(Code::IllegalTiling, message, hint)
        })
    }

    fn check_surplus(&self) -> Option<Finding> {
        let tiling = &self.tiling;
        let [rows, columns] = tile_grid(&self.tiling);
        let used = tiling.used_core_num;
        let tiles = tile_count(tiling);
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
