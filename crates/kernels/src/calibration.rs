//! A kernel that only reads, for checking the cost model against published copy timings.
//!
//! Like the sample that was measured, it sends every tile to one buffer and waits for none, so the sanitizer's
//! complaints about it are true and beside the point.

use ascend_device::isa::{Address, Matrix, Nd2Nz};
use ascend_device::{
    Bytes, Core, DType, DataCopyExtParams, Device, GlobalTensor, GmAddr, KernelKind, Launch, LocalTensor,
    Memory, f16,
};

/// Each core reads its band of rows of a half matrix, tile by tile, `passes` times.
#[derive(Clone, Copy, Debug)]
pub struct CopyTest {
    /// UB or L1.
    pub to: Memory,
    pub cores: u32,
    /// Rows and columns.
    pub shape: [u32; 2],
    pub tile: [u32; 2],
    pub passes: u32,
}

impl CopyTest {
    pub fn launch(self, device: &mut Device) {
        let source = device.malloc("x", DType::Half, u64::from(self.shape[0]) * u64::from(self.shape[1]));
        device.mark_uploaded(source);
        let kind = if self.to == Memory::Ub { KernelKind::Vector } else { KernelKind::Cube };
        device.launch(Launch::new(kind, self.cores), move |core| self.run(core, source));
    }

    async fn run(self, core: Core, source: GmAddr) {
        let [m, n] = self.shape;
        let [tile_m, tile_n] = self.tile;
        let band = core.get_block_idx() * (m / self.cores)..(core.get_block_idx() + 1) * (m / self.cores);
        let local = (self.to == Memory::Ub)
            .then(|| LocalTensor::<f16>::at_address(&core, "tile", Bytes(0), tile_m * tile_n));
        for row in (0..self.passes).flat_map(|_| band.clone().step_by(tile_m as usize)) {
            for column in (0..n).step_by(tile_n as usize) {
                let rows = tile_m.min(band.end - row);
                let columns = tile_n.min(n - column);
                let corner = u64::from(row) * u64::from(n) + u64::from(column);
                let Some(local) = local else {
                    let from = Matrix {
                        address: Address::from(source).plus(corner * DType::Half.size()),
                        rows: rows.into(),
                        row_bytes: Bytes::of::<f16>(columns).0,
                        pitch: Bytes::of::<f16>(n).0,
                    };
                    core.issue(Nd2Nz { to: Address::local(Memory::L1, 0), from });
                    core.pause().await;
                    continue;
                };
                let block_len = Bytes::of::<f16>(columns);
                let src_stride = Bytes::of::<f16>(n - columns).0;
                let params =
                    DataCopyExtParams { block_count: rows as u16, block_len, src_stride, dst_stride: 0 };
                core.data_copy_pad_in(
                    local,
                    GlobalTensor::new(source).at(corner),
                    params,
                    Default::default(),
                )
                .await;
            }
        }
    }
}
