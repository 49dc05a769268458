//! The kernels that docs/findings.md prints, for the findings that no scenario can show.

use ascend_device::{Bytes, Core, DataCopyExtParams, HardEvent, LocalTensor, Pipe, TPipe, TPosition, TQue};
use ascend_scenario::Code;

use crate::host::{Gm, Outcome, host};

async fn slice_at_element_one(core: Core, gm: Gm, repaired: bool) {
    let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
    core.data_copy(local, gm.x, 64).await;
    core.pipe_barrier_all();
    core.data_copy(gm.z, local.at(if repaired { 8 } else { 1 }), 32).await;
}

async fn length_in_elements(core: Core, gm: Gm, repaired: bool) {
    let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
    core.data_copy(local, gm.x, 64).await;
    core.pipe_barrier_all();
    let block_len = if repaired { Bytes::of::<f32>(63) } else { Bytes(63) };
    core.data_copy_pad_out(gm.z, local, DataCopyExtParams::one_burst(block_len)).await;
}

async fn wait_for_another_id(core: Core, gm: Gm, repaired: bool) {
    let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
    core.data_copy(local, gm.x, 64).await;
    core.set_flag(HardEvent(Pipe::Mte2, Pipe::Mte3), 0);
    core.wait_flag(HardEvent(Pipe::Mte2, Pipe::Mte3), if repaired { 0 } else { 1 });
    core.data_copy(gm.z, local, 64).await;
}

async fn add_without_waiting(core: Core, gm: Gm, repaired: bool) {
    let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
    core.data_copy(local, gm.x, 64).await;
    if repaired {
        core.set_flag(HardEvent(Pipe::Mte2, Pipe::V), 0);
        core.wait_flag(HardEvent(Pipe::Mte2, Pipe::V), 0);
    }
    core.add(local, local, local, 64).await;
    core.pipe_barrier_all();
    core.data_copy(gm.z, local, 64).await;
}

async fn copy_out_more_than_came_in(core: Core, gm: Gm, repaired: bool) {
    let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
    core.data_copy(local, gm.x, if repaired { 64 } else { 48 }).await;
    core.pipe_barrier_all();
    core.data_copy(gm.z, local, 64).await;
}

async fn keep_the_buffer(core: Core, gm: Gm, repaired: bool) {
    let pipe = TPipe::new(&core);
    let queue = TQue::bind_in_to_out(&core, 1, "queue");
    pipe.init_buffer(&queue, 1, Bytes::of::<f32>(64));
    let local = queue.alloc_tensor();
    core.data_copy(local, gm.x, 64).await;
    queue.en_que(local);
    core.data_copy(gm.z, queue.de_que(), 64).await;
    if repaired {
        queue.free_tensor(local);
    }
}

async fn fill_after_en_que(core: Core, gm: Gm, repaired: bool) {
    let pipe = TPipe::new(&core);
    let queue = TQue::new(&core, TPosition::VecIn, 1, "queue");
    pipe.init_buffer(&queue, 1, Bytes::of::<f32>(64));
    let local = queue.alloc_tensor();
    if repaired {
        core.data_copy(local, gm.x, 64).await;
        queue.en_que(local);
    } else {
        queue.en_que(local);
        core.data_copy(local, gm.x, 64).await;
    }
    queue.free_tensor(queue.de_que::<f32>());
}

async fn leave_atomic_add_on(core: Core, gm: Gm, repaired: bool) {
    let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
    core.data_copy(local, gm.x, 64).await;
    core.pipe_barrier_all();
    core.set_atomic_add::<f32>();
    core.data_copy(gm.y, local, 64).await;
    if repaired {
        core.disable_dma_atomic();
    }
}

pub struct KernelExample {
    pub code: Code,
    pub name: &'static str,
    /// Runs it on one vector core with tensors of 64 floats, repaired or not.
    pub run: fn(bool) -> Outcome,
}

macro_rules! examples {
    ($($code:ident $kernel:ident,)*) => {
        &[$(KernelExample {
            code: Code::$code,
            name: stringify!($kernel),
            run: |repaired| host(64).run(async move |core, gm| $kernel(core, gm, repaired).await),
        }),*]
    };
}

pub const KERNEL_EXAMPLES: &[KernelExample] = examples! {
    MisalignedAddress slice_at_element_one,
    IllegalParameter length_in_elements,
    Deadlock wait_for_another_id,
    PipeRace add_without_waiting,
    UninitializedRead copy_out_more_than_came_in,
    BufferLeak keep_the_buffer,
    TensorState fill_after_en_que,
    LeftoverState leave_atomic_add_on,
};

#[test]
fn each_example_has_its_one_finding_until_it_is_repaired() {
    for KernelExample { code, name, run } in KERNEL_EXAMPLES {
        let codes = |repaired| run(repaired).findings.iter().map(|found| found.code).collect::<Vec<_>>();
        assert_eq!([codes(false), codes(true)], [vec![*code], vec![]], "{name}");
    }
}
