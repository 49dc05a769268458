//! The device side of SplitM. It keeps the published sample's loop, which never reads `iterateOrder`.

use ascend_device::{
    Core, DataCopyExtParams, Element, GlobalTensor, LocalTensor, Matmul, MatmulConfig, TCubeTiling, TPipe,
    TPosition, TQue,
};

use super::{CopyOut, buffer_size, half_base_size};
use crate::matmul::{Arguments, CoreTile};

/// `__global__ __mix__(1, 2) void matmul_splitm_custom(a, b, bias, c, workspace, tilingGm)`
pub async fn matmul_splitm_custom<T: Element>(core: Core, arguments: Arguments, config: MatmulConfig) {
    let tiling = core.copy_tiling(arguments.tiling);
    let pipe = TPipe::new(&core);
    let Some(mut matmul) = Matmul::regist(&core, config, tiling).await else { return };

    // V0 and V1 share A and B, so both belong to the tile of their group.
    let tile = CoreTile::new(&tiling, &config, core.get_block_idx() / 2);
    let kernel = MatmulKernel::init(&core, &pipe, tiling, tile, GlobalTensor::new(arguments.c));
    matmul.set_tensor_a(GlobalTensor::<T>::new(arguments.a).at(tile.offset_a), config.trans_a);
    matmul.set_tensor_b(GlobalTensor::<T>::new(arguments.b).at(tile.offset_b), config.trans_b);
    if tiling.is_bias == 1 {
        matmul.set_bias(GlobalTensor::<f32>::new(arguments.bias).at(tile.offset_bias));
    }
    if tile.needs_set_tail {
        matmul.set_tail(Some(tile.tail_m), Some(tile.tail_n), None);
    }
    kernel.process(&mut matmul).await;
    matmul.end();
}

struct MatmulKernel<'a> {
    core: &'a Core,
    tiling: TCubeTiling,
    tile: CoreTile,
    c_global: GlobalTensor<f32>,
    vecin: TQue,
    vecout: TQue,
}

impl<'a> MatmulKernel<'a> {
    fn init(core: &'a Core, pipe: &TPipe, tiling: TCubeTiling, tile: CoreTile, c: GlobalTensor<f32>) -> Self {
        let vecin = TQue::new(core, TPosition::VecIn, 1, "vecin");
        let vecout = TQue::new(core, TPosition::VecOut, 1, "vecout");
        pipe.init_buffer(&vecin, 1, buffer_size(&tiling));
        pipe.init_buffer(&vecout, 1, buffer_size(&tiling));
        Self { core, tiling, tile, c_global: c.at(tile.offset_c), vecin, vecout }
    }

    async fn process(&self, matmul: &mut Matmul) {
        for j in 0..self.tile.n_iter {
            for i in 0..self.tile.m_iter {
                self.core.begin_tile(j * self.tile.m_iter + i);
                matmul.iterate().await;
                let vecin_tensor = self.vecin.alloc_tensor::<f32>();
                matmul.get_tensor_c(vecin_tensor, true).await;
                self.vecin.en_que(vecin_tensor);

                let vecin_local = self.vecin.de_que::<f32>();
                let vecout_tensor = self.vecout.alloc_tensor::<f32>();
                self.core.data_copy(vecout_tensor, vecin_local, half_base_size(&self.tiling) as u32).await;
                self.vecout.en_que(vecout_tensor);
                let vecout_local = self.vecout.de_que::<f32>();
                self.vecin.free_tensor(vecin_local);

                self.copy_out(vecout_local, &CopyOut::new(&self.tiling, &self.tile, i, j)).await;
                self.vecout.free_tensor(vecout_local);
            }
        }
    }

    async fn copy_out(&self, half: LocalTensor<f32>, copy: &CopyOut) {
        let sub_block = self.core.get_sub_block_idx() as usize;
        let block_count = copy.block_count[sub_block] as u16;
        if block_count > 0 {
            // Both sides pad a row in UB to 32 bytes, so the source needs no stride, even for a narrow tail.
            let params = DataCopyExtParams {
                block_count,
                block_len: copy.block_len,
                src_stride: 0,
                dst_stride: copy.dst_stride.0,
            };
            self.core
                .data_copy_pad_out(self.c_global.at(copy.c_global_offset[sub_block]), half, params)
                .await;
        }
    }
}
