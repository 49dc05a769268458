//! `GetTiling` of a matmul's tiling object.

use alloc::string::ToString;

use ascend_device::record::BufferGroup;
use ascend_device::{DType, MatmulConfig, Memory};
use ascend_kernels::matmul::TilingRequest;
use cxx_base::diagnostic::Result;
use cxx_vm::Thread;

use super::Services;
use crate::binding::{RawPointer, record};
use crate::operands::Parameter;

/// What one run of the tiler costs the program's budget.
const TILER_STEPS: u64 = 100_000;
/// The places of `shareL1Size` and `shareL0CSize` in `TCubeTiling`, which say what the tiling takes of these memories.
const USED_SIZES: [(usize, Memory); 2] = [(19, Memory::L1), (20, Memory::L0C)];

record! {
    /// What the setters of a `MatmulApiTiling` have been told. A negative number leaves the choice to the tiler.
    pub(crate) struct TilerSettings as __TilerSettings {
        input: Option<DType> = -1,
        output: Option<DType> = -1,
        bias: Option<DType> = -1,
        trans_a: bool = false,
        trans_b: bool = false,
        is_int4: bool = false,
        is_sparse: bool = false,
        is_a_nz: bool = false,
        is_b_nz: bool = false,
        is_a_in_l1: bool = false,
        is_b_in_l1: bool = false,
        is_c_in_ub: bool = false,
        is_c_padded: bool = false,
        has_quant_vector: bool = false,
        keeps_a: bool = false,
        has_bias: bool = false,
        may_split_k: bool = false,
        cores: i32 = 1,
        iterate_order: i32 = -1,
        org_m: i32 = -1,
        org_n: i32 = -1,
        org_ka: i32 = -1,
        org_kb: i32 = -1,
        m: i32 = -1,
        n: i32 = -1,
        k: i32 = -1,
        single_m: i32 = -1,
        single_n: i32 = -1,
        single_k: i32 = -1,
        least_m: i32 = -1,
        least_n: i32 = -1,
        least_k: i32 = -1,
        most_m: i32 = -1,
        most_n: i32 = -1,
        most_k: i32 = -1,
        base_m: i32 = -1,
        base_n: i32 = -1,
        base_k: i32 = -1,
        align_m: i32 = -1,
        align_n: i32 = -1,
        align_k: i32 = -1,
        l1_bytes: i32 = -1,
        l0c_bytes: i32 = -1,
        ub_bytes: i32 = -1,
        bias_table_bytes: i32 = -1,
    }
}

impl Services {
    /// Writes a `TCubeTiling` to `to`, and returns whether the tiler has found one.
    pub(crate) fn matmul_tiling(
        &mut self,
        thread: &mut Thread,
        settings: TilerSettings,
        to: RawPointer,
    ) -> Result<bool> {
        thread.charge(TILER_STEPS);
        let request = self.tiling_request(&settings);
        let Some(mut tiling) = request.tiling() else { return Ok(false) };
        let mut bytes = tiling.to_bytes();
        for (index, memory) in USED_SIZES {
            let used = BufferGroup::total(&tiling.buffers(&request.config, memory)) as u32;
            bytes.as_chunks_mut().0[index] = used.to_le_bytes();
        }
        thread.memory.write(to.0, &bytes).map_err(|trap| trap.diagnostic(thread.position()))?;
        let parameter = |(_, name, value): (_, &str, &mut u32)| Parameter {
            name: name.into(),
            type_name: "int32_t".into(),
            value: value.to_string(),
        };
        self.cube_tiling = tiling.fields_mut().map(parameter).collect();
        Ok(true)
    }

    fn tiling_request(&self, set: &TilerSettings) -> TilingRequest {
        let given = |number: i32| u32::try_from(number).ok();
        let mut config = MatmulConfig::new(set.input.unwrap_or(DType::Float));
        config.output = set.output.unwrap_or(DType::Float);
        config.bias = set.bias.unwrap_or(DType::Float);
        config.trans_a = set.trans_a;
        config.trans_b = set.trans_b;
        config.is_packed = [set.is_int4, set.is_int4 || set.is_sparse];
        // A pin may name the tiling's place in a larger struct first.
        let pinned = self
            .pins
            .iter()
            .filter_map(|(name, value)| Some((name.rsplit('.').next()?.into(), value.trim().parse().ok()?)));
        TilingRequest {
            is_nz: [set.is_a_nz, set.is_b_nz],
            is_in_l1: [set.is_a_in_l1, set.is_b_in_l1],
            is_c_in_ub: set.is_c_in_ub,
            is_c_padded: set.is_c_padded,
            has_quant_vector: set.has_quant_vector,
            keeps_a: set.keeps_a,
            least_single: [set.least_m, set.least_n, set.least_k].map(given),
            most_single: [set.most_m, set.most_n, set.most_k].map(given),
            dim: given(set.cores).unwrap_or(0),
            iterate_order: given(set.iterate_order),
            is_bias: set.has_bias,
            may_split_k: set.may_split_k,
            org_shape: [set.org_m, set.org_n, set.org_ka, set.org_kb].map(given),
            shape: [set.m, set.n, set.k].map(given),
            single_shape: [set.single_m, set.single_n, set.single_k].map(given),
            fix_split: [set.base_m, set.base_n, set.base_k].map(given),
            align_split: [set.align_m, set.align_n, set.align_k].map(given),
            buffer_space: [set.l1_bytes, set.l0c_bytes, set.ub_bytes, set.bias_table_bytes].map(given),
            pinned: pinned.collect(),
            ..TilingRequest::new(self.chip, config)
        }
    }
}
