//! `GetTiling` of a matmul's tiling object.

use alloc::{string::ToString, vec::Vec};

use ascend_device::{DType, MatmulConfig};
use ascend_kernels::matmul::TilingRequest;
use cxx_vm::{Memory, Scalar, Trap};

use super::Services;
use crate::dtypes::dtype_of;
use crate::operands::Parameter;

/// How many `int32_t` settings the library's `MatmulApiTiling` starts with.
const SETTINGS: u64 = 27;

impl Services {
    /// Reads the settings at `settings`, and writes a `TCubeTiling` to `to` if there is one.
    pub(super) fn matmul_tiling(
        &mut self,
        memory: &mut Memory,
        settings: u64,
        to: u64,
    ) -> Result<bool, Trap> {
        let words: Vec<i32> = memory
            .read(settings, 4 * SETTINGS)?
            .as_chunks()
            .0
            .iter()
            .map(|word| i32::from_le_bytes(*word))
            .collect();
        let given = |index: usize| u32::try_from(words[index]).ok();
        let three = |first: usize| core::array::from_fn(|axis| given(first + axis));
        let four = |first: usize| core::array::from_fn(|axis| given(first + axis));
        let dtype = |index: usize| {
            given(index)
                .and_then(|number| dtype_of(*Scalar::ALL.get(number as usize)?))
                .unwrap_or(DType::Float)
        };

        let mut config = MatmulConfig::new(dtype(0));
        (config.output, config.bias, config.trans_a, config.trans_b) =
            (dtype(1), dtype(2), words[3] != 0, words[4] != 0);
        // A pin may name the tiling's place in a larger struct first.
        let pinned = self
            .pins
            .iter()
            .filter_map(|(name, value)| Some((name.rsplit('.').next()?.into(), value.trim().parse().ok()?)));
        let request = TilingRequest {
            is_c_in_ub: words[5] != 0,
            dim: given(6).unwrap_or(0),
            iterate_order: given(7),
            is_bias: words[8] != 0,
            may_split_k: words[9] != 0,
            org_shape: four(10),
            shape: three(14),
            single_shape: three(17),
            fix_split: three(20),
            buffer_space: four(23),
            pinned: pinned.collect(),
            ..TilingRequest::new(self.chip, config)
        };
        let Some(mut tiling) = request.tiling() else { return Ok(false) };
        memory.write(to, &tiling.to_bytes())?;
        let parameter = |(_, name, value): (_, &str, &mut u32)| Parameter {
            name: name.into(),
            type_name: "int32_t".into(),
            value: value.to_string(),
        };
        self.cube_tiling = tiling.fields_mut().map(parameter).collect();
        Ok(true)
    }
}
