//! The intrinsic behind the Matmul object.

use alloc::vec::Vec;

use ascend_device::isa::Atomic;
use ascend_device::{CubeFormat, MatmulConfig, MatmulPolicy, MatmulTemplate, TCubeTiling};
use ascend_device::{MatmulClient, Output};
use cxx_base::diagnostic::{Kind, Result, say};
use cxx_vm::{Pointer, Scalar, Sink, pointer::advance};

use super::instance::{Instance, MAX_ARGUMENTS};

/// The library's `__MatmulCall`.
const DECLARE: u64 = 0;
const REGIST: u64 = 1;
const INIT: u64 = 2;
const TENSOR_A: u64 = 3;
const TENSOR_B: u64 = 4;
const BIAS: u64 = 5;
const TAIL: u64 = 6;
const ORG_SHAPE: u64 = 7;
const END: u64 = 8;
const ITERATE: u64 = 9;
const TENSOR_C: u64 = 10;

/// The Matmul objects of one instance.
#[derive(Default)]
pub(super) struct Matmuls {
    /// Those of a `REGIST_MATMUL_OBJ` that is under way.
    declared: Vec<(MatmulConfig, Option<TCubeTiling>)>,
    clients: Vec<MatmulClient>,
}

impl Instance {
    /// Gives `None` on the cube core of a mix kernel, once it has served its vector cores.
    pub(super) async fn matmul_call(&mut self, arguments: &[u64; MAX_ARGUMENTS]) -> Result<Option<u64>> {
        let [what, number, pointer, a, b, c, d, e, ..] = *arguments;
        if what == DECLARE {
            return self.declare_matmul(arguments).map(Some);
        }
        if what == REGIST {
            let declared = core::mem::take(&mut self.matmuls.declared);
            let Some(clients) = MatmulClient::regist(&self.core, &declared).await else { return Ok(None) };
            self.matmuls.clients.extend(clients);
            return Ok(Some(0));
        }
        let Some(number) = usize::try_from(number).ok().filter(|number| *number < self.matmuls.clients.len())
        else {
            let message = say!(
                "This Matmul object is used before REGIST_MATMUL_OBJ.",
                "该 Matmul 对象在 REGIST_MATMUL_OBJ 之前就被使用。"
            );
            return Err(self.fault(Kind::BadAccess, message));
        };
        if what == INIT {
            let tiling = self.read_tiling(pointer)?;
            self.matmuls.clients[number].init(tiling);
            return Ok(Some(0));
        }
        let has_tensor = matches!(what, TENSOR_A | TENSOR_B | TENSOR_C..) || (what == BIAS && a != 0);
        let tensor = has_tensor.then(|| self.address(pointer)).transpose()?;
        if let Some(tensor) = tensor {
            if what >= TENSOR_C && matches!(Pointer::from_bits(pointer), Pointer::Local { .. }) {
                self.note_load();
            }
            self.note_access(tensor, what >= TENSOR_C);
        }
        let client = &mut self.matmuls.clients[number];
        match (what, tensor) {
            (BIAS, _) => client.set_bias(tensor),
            (TAIL, _) => client.set_tail([a, b, c].map(|extent| extent as i32)),
            (ORG_SHAPE, _) => client.set_org_shape([a, b, c, d, e].map(|extent| extent as i32)),
            (END, _) => client.end(),
            (TENSOR_A | TENSOR_B, Some(tensor)) => client.set_tensor(what == TENSOR_B, tensor, a != 0),
            (ITERATE, _) | (_, None) => return Ok(Some(client.iterate(a != 0).await.into())),
            (_, Some(to)) => {
                let atomic =
                    [Atomic::Add, Atomic::Max, Atomic::Min].get((a as usize).wrapping_sub(1)).copied();
                let output = Output { to, atomic, is_sequential: b != 0 };
                if what == TENSOR_C {
                    client.get_tensor_c(output).await
                } else {
                    client.iterate_all(output).await
                }
            }
        }
        Ok(Some(0))
    }

    /// Gives the number that the object will have.
    fn declare_matmul(&mut self, arguments: &[u64; MAX_ARGUMENTS]) -> Result<u64> {
        let [_, _, tiling, input, output, bias, trans_a, trans_b, is_aligned, is_mdl, splits_m, ..] =
            *arguments;
        let number = self.matmuls.clients.len() + self.matmuls.declared.len();
        if number >= 4 {
            return Err(self.fault(
                Kind::BadAccess,
                say!(
                    "A kernel can have at most 4 Matmul objects.",
                    "一个核函数最多只能有 4 个 Matmul 对象。"
                ),
            ));
        }
        let mut config = MatmulConfig::new(self.dtype(input)?);
        (config.output, config.bias) = (self.dtype(output)?, self.dtype(bias)?);
        (config.trans_a, config.trans_b) = (trans_a != 0, trans_b != 0);
        config.format = if is_aligned != 0 { CubeFormat::NdAlign } else { CubeFormat::Nd };
        config.template = if is_mdl != 0 { MatmulTemplate::Mdl } else { MatmulTemplate::Norm };
        config.policy = if splits_m != 0 { MatmulPolicy::SplitM } else { MatmulPolicy::Default };
        let tiling = (tiling != 0).then(|| self.read_tiling(tiling)).transpose()?;
        self.matmuls.declared.push((config, tiling));
        Ok(number as u64)
    }

    fn read_tiling(&self, pointer: u64) -> Result<TCubeTiling> {
        let mut tiling = TCubeTiling::default();
        for (index, _, field) in tiling.fields_mut() {
            let value = self
                .thread
                .memory
                .load(advance(pointer, 4 * index as i64), Scalar::U32)
                .map_err(|trap| self.trap(&trap))?;
            self.steer(value.taint, Sink::Address);
            *field = value.bits as u32;
        }
        Ok(tiling)
    }
}
