//! Runs a program on the device.

use std::rc::Rc;

use ascend_device::record::{Fault, Party};
use ascend_device::{
    Bytes, Chip, Core, DType, DataBlocks, DataCopyParams, Device, GlobalTensor, GmAddr, HardEvent,
    KernelKind, Launch, TBuf, TPipe, TPosition, TQue,
};

use crate::program::{BUFFER_BLOCKS, GM_BLOCKS, Home, Op, Place, Program, Rows};

/// The two accesses of each race that the device reports. Any other fault panics.
pub fn run(program: &Program, has_values: bool) -> Vec<[Place; 2]> {
    let chip = Chip::named("950").expect("a known chip");
    let mut device = if has_values { Device::new(chip) } else { Device::without_values(chip) };
    let gm = ["a", "b", "c"].map(|name| device.malloc(name, DType::Int8, GM_BLOCKS * 32));
    let (kind, per_block) =
        if program.is_paired { (KernelKind::Mix1To2, 2) } else { (KernelKind::Mix0To1, 1) };
    let launch = Launch::new(kind, (program.cores.len() / per_block) as u32);
    let shared = Rc::new(program.clone());
    device.launch(launch, move |core| kernel(core, shared.clone(), gm));
    device.synchronize_device();

    let place = |Party { site, .. }: Party| Place {
        core: launch.get_block_idx(site.instance) as usize,
        index: site.tile.expect("each op is labelled") as usize,
    };
    let races = device.diagnostics().into_iter().map(|found| match found.fault {
        Fault::PipeRace(race) if race.parties[0].site.instance == race.parties[1].site.instance => race,
        Fault::CoreOverlap(race) if race.parties[0].site.instance != race.parties[1].site.instance => race,
        fault => panic!("{fault:?}"),
    });
    races.map(|race| race.parties.map(place)).collect()
}

async fn kernel(core: Core, program: Rc<Program>, gm: [GmAddr; 3]) {
    if core.is_aic() {
        return;
    }
    let (pipe, size) = (TPipe::new(&core), Bytes(BUFFER_BLOCKS * 32));
    let queues = [
        TQue::new(&core, TPosition::VecIn, 1, "input"),
        TQue::new(&core, TPosition::VecOut, 1, "output"),
        TQue::bind_in_to_out(&core, 1, "bound"),
    ];
    queues.iter().zip(program.buffers).for_each(|(queue, count)| pipe.init_buffer(queue, count as u32, size));
    let scratch = ["first", "second"].map(|name| {
        let buffer = TBuf::new(&core, name);
        pipe.init_tbuf(&buffer, size);
        buffer.get::<i8>()
    });
    let mut held = [scratch[0]; 3];

    for (index, op) in (0..).zip(&program.cores[core.get_block_idx() as usize]) {
        core.begin_tile(index);
        let local = move |home| match home {
            Home::Scratch(number) => scratch[number],
            Home::Queue(number) => held[number],
            Home::Gm(_) => unreachable!("GM is not local"),
        };
        match *op {
            Op::Copy { to, from, rows, len, is_atomic } => {
                let gap = |side: Rows| DataBlocks((side.pitch - len) as u16);
                let (block_count, block_len) = (rows as u16, DataBlocks(len as u16));
                let params = DataCopyParams { block_count, block_len, src_gap: gap(from), dst_gap: gap(to) };
                let ub = |side: Rows| local(side.home).at(side.start * 32);
                let global = |number: usize, side: Rows| GlobalTensor::new(gm[number]).at(side.start * 32);
                if is_atomic {
                    core.set_atomic_add::<i8>();
                }
                match (to.home, from.home) {
                    (Home::Gm(number), _) => {
                        core.data_copy_bursts(global(number, to), ub(from), params).await
                    }
                    (_, Home::Gm(number)) => {
                        core.data_copy_bursts(ub(to), global(number, from), params).await
                    }
                    _ => core.data_copy_bursts(ub(to), ub(from), params).await,
                }
                core.disable_dma_atomic();
            }
            Op::Add { to, from } => core.add(local(to), local(from), local(from), size.0 as u32).await,
            Op::Scalar { scratch: number, byte, is_write: true } => {
                core.set_value(scratch[number], byte, 1).await
            }
            Op::Scalar { scratch: number, byte, .. } => _ = core.get_value(scratch[number], byte).await,
            Op::Alloc(queue) => held[queue] = queues[queue].alloc_tensor(),
            Op::Pass(queue) => {
                queues[queue].en_que(held[queue]);
                held[queue] = queues[queue].de_que();
            }
            Op::Free(queue) => queues[queue].free_tensor(held[queue]),
            Op::Flag(from, to) => {
                let id = core.fetch_event_id(HardEvent(from, to));
                core.set_flag(HardEvent(from, to), id);
                core.wait_flag(HardEvent(from, to), id);
            }
            Op::Barrier(pipe) => core.pipe_barrier(pipe),
            Op::BarrierAll => core.pipe_barrier_all(),
            Op::SyncAll => core.sync_all(true).await,
        }
    }
}
