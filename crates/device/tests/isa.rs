//! The calls that an interpreter makes.

#[cfg(not(target_arch = "wasm32"))]
#[path = "isa/scalar_runs.rs"]
mod scalar_runs;
mod support;

use std::cell::RefCell;
use std::rc::Rc;

use ascend_device::isa::{Address, Atomic, Loaded, QueueKind, SetAtomic};
use ascend_device::record::{Call, Fault, Line, TraceRequest, Use};
use ascend_device::{
    Chip, Core, DType, Device, GmAddr, HardEvent, KernelKind, Launch, Memory, OutsideAllocation, Pipe,
    TPosition,
};
use support::{Shorthand, counting, device, download, faults, on_one_core, scratch, upload};

fn known(bits: u64) -> Loaded {
    Loaded { bits: Some(bits), origin: None }
}

#[test]
fn both_ends_of_a_race_and_each_write_know_their_line() {
    let mut device = device("A2");
    let x = counting(&mut device, "x", 8);
    let z = device.malloc("z", DType::Float, 24);
    let found = on_one_core(&mut device, move |core| {
        let ub = scratch(core, 32);
        core.set_line(Line::new(1, 10));
        core.copy(DType::Float, ub, x.into(), 8);
        for (line, offset) in [(20, 0), (20, 32), (30, 64)] {
            core.set_line(Line::new(1, line));
            core.copy(DType::Float, Address::from(z).plus(offset), ub, 8);
        }
    });
    let [Fault::PipeRace(race)] = &found[..] else { panic!("{found:?}") };
    assert_eq!(race.parties.map(|party| party.site.line), [Line::new(1, 10), Line::new(1, 20)]);
    let runs = device.take_writes(z).runs;
    assert!(runs.iter().map(|run| (run.line.unwrap().number(), run.count)).eq([(20, 2), (30, 1)]));
}

#[test]
fn without_values_only_what_the_host_or_a_known_store_wrote_is_known() {
    let mut device = Device::without_values(Chip::named("A2").unwrap());
    let tiling = device.malloc_bytes("tiling", 32);
    let input = device.malloc("x", DType::Int64, 4);
    device.mark_uploaded(input);
    device.write_bytes(tiling, &0x1122_3344_5566_7788_u64.to_le_bytes()).unwrap();
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = seen.clone();
    let found = on_one_core(&mut device, move |core| {
        let tiling = Address::from(tiling);
        let unknown = core.read(input.into(), 8);
        core.write(tiling.plus(8), 2, known(0xabcdef));
        core.write(tiling, 1, unknown.clone());
        let loaded =
            [core.read(tiling.plus(4), 4), core.read(tiling.plus(8), 2), core.read(tiling, 2), unknown];
        log.borrow_mut().extend(loaded.map(|value| value.bits));
    });
    assert_eq!((found, seen.take()), (vec![], vec![Some(0x1122_3344), Some(0xcdef), None, None]));
}

#[test]
fn an_address_in_no_tensor_or_before_one_stops_the_run() {
    let stop = |address: fn(Address, Address) -> Address| {
        let mut device = device("A2");
        let x = counting(&mut device, "x", 8);
        on_one_core(&mut device, move |core| {
            scratch(core, 32);
            core.read(address(x.into(), scratch(core, 32)), 4);
        })
    };
    assert_eq!(stop(|x, _| x.plus(4_u64.wrapping_neg())), [Fault::WildAddress(Some("x".into()))]);
    assert_eq!(stop(|_, ub| ub.plus(4_u64.wrapping_neg())), [Fault::WildAddress(Some("scratch".into()))]);
    assert_eq!(stop(|_, _| Address::Gm { allocation: 1, offset: 0 }), [Fault::WildAddress(None)]);
    assert_eq!(
        stop(|_, _| Address::Local { memory: Memory::Ub, offset: 0, buffer: Some(2) }),
        [Fault::WildAddress(None)]
    );
}

#[test]
fn atomic_modes_combine_with_gm() {
    for (atomic, expected) in
        [(Atomic::Add, [3.0, 8.0]), (Atomic::Max, [3.0, 5.0]), (Atomic::Min, [0.0, 3.0])]
    {
        let mut device = device("A2");
        let x = counting(&mut device, "x", 8);
        let z = upload(&mut device, "z", [3.0; 8]);
        let found = on_one_core(&mut device, move |core| {
            let ub = scratch(core, 32);
            core.copy(DType::Float, ub, x.into(), 8);
            core.pipe_barrier_all();
            core.issue(SetAtomic { atomic, dtype: DType::Float });
            core.copy(DType::Float, z.into(), ub, 8);
            core.disable_dma_atomic();
        });
        let z = download(&mut device, z);
        assert_eq!((found, [z[0], z[5]]), (vec![], expected));
    }
}

#[test]
fn queues_and_event_ids_answer_queries() {
    let found = on_one_core(&mut device("A2"), |core| {
        let queue = core.declare_queue("q", QueueKind::Queue(TPosition::VecIn), 1);
        core.init_buffer(core.open_pipe(), queue, 1, 33);
        let status = || {
            let status = core.queue_status(queue);
            (status.queued, status.is_vacant, status.has_idle_buffer)
        };
        assert_eq!(status(), (0, true, true));
        let tensor = core.alloc_tensor(queue);
        core.en_que(queue, tensor.address, None);
        assert_eq!((tensor.bytes, status()), (64, (1, false, false)));
        core.free_tensor(queue, core.de_que(queue, None).address);

        let event = HardEvent(Pipe::V, Pipe::Mte3);
        assert_eq!(
            [core.alloc_event_id(event), core.fetch_event_id(event), core.alloc_event_id(event)],
            [0, 1, 1]
        );
        core.release_event_id(event, 0);
        assert_eq!(core.fetch_event_id(event), 0);
    });
    assert_eq!(found, []);
}

#[test]
fn an_endless_scalar_loop_lets_the_host_in() {
    let mut device = device("A2");
    let launch = Launch::new(KernelKind::Vector, 2);
    device.launch(launch, |core| async move {
        loop {
            core.count_idle_steps(400);
            if core.should_pause() {
                core.pause().await;
            }
        }
    });
    assert!(!device.advance(launch.stream, 100_000) && device.has_pending(None));
    device.halt();
    assert_eq!(faults(&mut device), []);
}

#[test]
fn the_host_copies_at_offsets_and_hears_of_never_written_bytes() {
    let mut device = device("A2");
    let x = device.malloc_bytes("?", 32);
    let z = device.malloc_bytes("?", 32);
    let at = |address: GmAddr, offset| GmAddr::from_parts(address.parts().0, offset);
    device.write_bytes(at(x, 16), &[7; 8]).unwrap();
    device.fill_bytes(at(x, 24), 9, 8).unwrap();
    assert_eq!(device.write_bytes(at(x, 30), &[0; 3]), Err(OutsideAllocation { size: Some(32) }));
    on_one_core(&mut device, move |core| {
        core.adopt(x.parts().0, "x", DType::Int32);
        core.adopt(z.parts().0, "z", DType::Int32);
        let ub = scratch(core, 32);
        core.copy(DType::Int32, ub, x.into(), 8);
        core.pipe_barrier_all();
        core.copy(DType::Int32, z.into(), ub, 8);
    });
    assert_eq!(device.read_bytes(at(z, 22), 4), Ok(Some(vec![7, 7, 9, 9])));
    assert_eq!(faults(&mut device), []);
    device.read_bytes(at(z, 4), 28).unwrap();
    let reached = Use::Output { tensor: "z".into(), first: 1, count: 3 };
    assert!(
        matches!(&faults(&mut device)[..], [Fault::Uninitialized { reaches, .. }] if *reaches == reached)
    );
}

#[test]
fn a_trace_of_all_blocks_passes_sync_all_and_keeps_one_block() {
    let mut device = device("A2");
    let x = device.malloc("x", DType::Int32, 64);
    device.launch(Launch::new(KernelKind::Mix0To1, 3), move |core: Core| async move {
        core.write(
            Address::from(x).plus(64 * u64::from(core.block_idx())),
            4,
            known(core.block_idx().into()),
        );
        core.clean_data_cache();
        core.sync_all(true).await;
        core.read(Address::from(x).plus(128), 4);
    });
    device.start_trace(TraceRequest {
        block: 1,
        runs_all_blocks: true,
        from_step: 0,
        from_tile: None,
        most_events: 9,
        is_brief: false,
    });
    assert_eq!(faults(&mut device), []);
    let events = device.take_trace().unwrap().events;
    assert!(events.iter().map(|event| event.site.call).eq([
        Call::SetValue,
        Call::DataCacheCleanAndInvalid,
        Call::SyncAll,
        Call::GetValue,
        Call::Return
    ]));
    assert_eq!((events[3].site.instance.block, &events[3].reads[0].preview[..]), (1, &[2, 0, 0, 0][..]));
}
