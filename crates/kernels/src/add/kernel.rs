//! The device side of Add: CopyIn, Compute and CopyOut over three queues.

use ascend_device::{
    Bytes, Core, DataCopyExtParams, DataCopyPadExtParams, Element, GlobalTensor, GmAddr, TPipe, TPosition,
    TQue,
};

use super::{AddTiling, CopyApi, Share};

/// `template <typename T> __global__ __vector__ void add_custom(x, y, z, tiling)`
pub async fn add_custom<T: Element>(core: Core, x: GmAddr, y: GmAddr, z: GmAddr, tiling: AddTiling) {
    let share = tiling.share(core.get_block_idx());
    if share.tile_count == 0 {
        return;
    }
    let pipe = TPipe::new(&core);
    KernelAdd::<T>::init(&core, &pipe, [x, y, z], tiling, share).process().await;
}

struct KernelAdd<'a, T> {
    core: &'a Core,
    tiling: AddTiling,
    share: Share,
    x_gm: GlobalTensor<T>,
    y_gm: GlobalTensor<T>,
    z_gm: GlobalTensor<T>,
    in_queue_x: TQue,
    in_queue_y: TQue,
    out_queue_z: TQue,
}

impl<'a, T: Element> KernelAdd<'a, T> {
    fn init(core: &'a Core, pipe: &TPipe, tensors: [GmAddr; 3], tiling: AddTiling, share: Share) -> Self {
        let [x_gm, y_gm, z_gm] = tensors.map(|address| GlobalTensor::new(address).at(share.offset));
        let in_queue_x = TQue::new(core, TPosition::VecIn, tiling.depth, "inQueueX");
        let in_queue_y = TQue::new(core, TPosition::VecIn, tiling.depth, "inQueueY");
        let out_queue_z = TQue::new(core, TPosition::VecOut, tiling.depth, "outQueueZ");
        for queue in [&in_queue_x, &in_queue_y, &out_queue_z] {
            pipe.init_buffer(queue, tiling.buffer_num, Bytes::of::<T>(tiling.tile_length));
        }
        Self { core, tiling, share, x_gm, y_gm, z_gm, in_queue_x, in_queue_y, out_queue_z }
    }

    async fn process(&self) {
        for progress in 0..self.share.tile_count {
            let tile = self.tiling.tile(&self.share, progress);
            let offset = tile.start;
            let length = (tile.end - tile.start) as u32;
            self.core.begin_tile(progress as u32);
            self.copy_in(offset, length).await;
            self.compute(length).await;
            self.copy_out(offset, length).await;
        }
    }

    async fn copy_in(&self, offset: u64, length: u32) {
        let x_local = self.in_queue_x.alloc_tensor::<T>();
        let y_local = self.in_queue_y.alloc_tensor::<T>();
        match self.tiling.copy {
            CopyApi::DataCopy => {
                self.core.data_copy(x_local, self.x_gm.at(offset), length).await;
                self.core.data_copy(y_local, self.y_gm.at(offset), length).await;
            }
            CopyApi::DataCopyPad => {
                let params = DataCopyExtParams::one_burst(Bytes::of::<T>(length));
                let padding = DataCopyPadExtParams::default();
                self.core.data_copy_pad_in(x_local, self.x_gm.at(offset), params, padding).await;
                self.core.data_copy_pad_in(y_local, self.y_gm.at(offset), params, padding).await;
            }
        }
        self.in_queue_x.en_que(x_local);
        self.in_queue_y.en_que(y_local);
    }

    async fn compute(&self, length: u32) {
        let x_local = self.in_queue_x.de_que::<T>();
        let y_local = self.in_queue_y.de_que::<T>();
        let z_local = self.out_queue_z.alloc_tensor::<T>();
        self.core.add(z_local, x_local, y_local, length).await;
        self.out_queue_z.en_que(z_local);
        self.in_queue_x.free_tensor(x_local);
        self.in_queue_y.free_tensor(y_local);
    }

    async fn copy_out(&self, offset: u64, length: u32) {
        let z_local = self.out_queue_z.de_que::<T>();
        match self.tiling.copy {
            CopyApi::DataCopy => self.core.data_copy(self.z_gm.at(offset), z_local, length).await,
            CopyApi::DataCopyPad => {
                let params = DataCopyExtParams::one_burst(Bytes::of::<T>(length));
                self.core.data_copy_pad_out(self.z_gm.at(offset), z_local, params).await;
            }
        }
        self.out_queue_z.free_tensor(z_local);
    }
}
