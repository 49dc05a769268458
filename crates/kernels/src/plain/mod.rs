//! `c = a @ b + bias` on the cube cores alone: `IterateAll` stores each tile of C straight into GM.

mod schedule;

use ascend_device::{Core, DType, Device, GlobalTensor, GmAddr, Launch, Matmul, MatmulConfig};

pub use self::schedule::{BaseBlock, Schedule};
use crate::matmul::{Arguments, CoreTile, tile_count};

/// `matmul_custom<<<…>>>(a, b, bias, c, tiling)`
pub fn launch(device: &mut Device, launch: Launch, arguments: Arguments, config: MatmulConfig) {
    device.launch(launch, move |core| matmul_custom(core, arguments, config));
}

/// `__global__ __cube__ void matmul_custom(a, b, bias, c, workspace, tilingGm)`
async fn matmul_custom(core: Core, arguments: Arguments, config: MatmulConfig) {
    let tiling = core.copy_tiling(arguments.tiling);
    let mine = (u64::from(core.get_block_idx())..tile_count(&tiling)).step_by(core.get_block_num() as usize);
    if u64::from(core.get_block_idx()) >= tile_count(&tiling) {
        return;
    }
    let Some(mut matmul) = Matmul::regist(&core, config, tiling).await else { return };

    // SetTail lasts until the next one, so a full tile after a short one needs it too.
    let mut extents = (tiling.single_core_m, tiling.single_core_n);
    for index in mine {
        let tile = CoreTile::new(&tiling, &config, index as u32);
        matmul.set_tensor_a(at(arguments.a, config.input, tile.offset_a), config.trans_a);
        matmul.set_tensor_b(at(arguments.b, config.input, tile.offset_b), config.trans_b);
        if tiling.is_bias == 1 {
            // An int32 bias is as wide as a float one.
            matmul.set_bias(GlobalTensor::<f32>::new(arguments.bias).at(tile.offset_bias));
        }
        if extents != (tile.tail_m, tile.tail_n) {
            extents = (tile.tail_m, tile.tail_n);
            matmul.set_tail(Some(tile.tail_m), Some(tile.tail_n), None);
        }
        matmul.iterate_all(at(arguments.c, config.output, tile.offset_c)).await;
    }
    matmul.end();
}

/// `tensor[offset]`. The Matmul object takes its types from its configuration, so counting in bytes lets one copy of
/// the kernel serve all ten pairs of them.
fn at(tensor: GmAddr, dtype: DType, offset: u64) -> GlobalTensor<i8> {
    GlobalTensor::new(tensor).at(offset * dtype.size())
}
