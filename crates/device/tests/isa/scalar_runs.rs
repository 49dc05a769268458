//! The short path for scalar loads and stores, against the long one and against a plain account of who touched what.

use std::cell::RefCell;
use std::rc::Rc;

use ascend_device::isa::{Address, CleanDataCache, GetValue, Loaded, Pointed, ScalarPort, SetValue, Via};
use ascend_device::record::{Diagnostic, ElementSet, Estimate, Fault, Line, MAX_GM_RECORDS, WriteRun};
use ascend_device::{Chip, Core, DType, Device, GmAddr, KernelKind, Launch};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Shorthand, counting, device, download, faults, on_one_core, scratch};

/// The floats in a core's share of each tensor in GM, and in each of its two buffers in UB.
const SHARE: u64 = 1200;
const BLOCKS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Path {
    /// As an interpreter goes: in lanes where it can, and else by permit.
    Port,
    Short,
    Long,
}

/// A walk through a tensor. Tensors 0 to 2 are in GM, and only the first has been uploaded.
#[derive(Clone, Copy, Debug)]
struct Walk {
    tensor: usize,
    start: u64,
    stride: u64,
    size: u64,
    via: Via,
    /// By so many floats it strays into the next core's share, or past the end.
    overshoot: u64,
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Loop { from: Walk, to: Walk, turns: u64 },
    CopyIn { tensor: usize, buffer: usize },
    CopyOut { tensor: usize, buffer: usize },
    Drain,
    Clean,
    SyncAll,
}

fn walk(tensors: std::ops::Range<usize>) -> impl Strategy<Value = Walk> {
    let stride = prop::sample::select(vec![0, 1, 1, 1, 2, 17, 401, SHARE - 1]);
    let size = prop::sample::select(vec![4, 4, 4, 4, 4, 2, 8]);
    let via = prop::sample::select(vec![Via::Accessor, Via::Accessor, Via::Pointer, Via::Subscript]);
    let overshoot = prop_oneof![12 => Just(0_u64), 1 => 1..40_u64];
    (tensors, 0..SHARE, stride, size, via, overshoot).prop_map(
        |(tensor, start, stride, size, via, overshoot)| Walk { tensor, start, stride, size, via, overshoot },
    )
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        4 => (walk(0..1), walk(1..5), 1..900_u64).prop_map(|(from, to, turns)| Step::Loop { from, to, turns }),
        4 => (walk(0..5), walk(0..5), 1..900_u64).prop_map(|(from, to, turns)| Step::Loop { from, to, turns }),
        2 => (0..3_usize, 3..5_usize).prop_map(|(tensor, buffer)| Step::CopyIn { tensor, buffer }),
        1 => (0..3_usize, 3..5_usize).prop_map(|(tensor, buffer)| Step::CopyOut { tensor, buffer }),
        1 => Just(Step::Drain),
        1 => Just(Step::Clean),
        1 => Just(Step::SyncAll),
    ]
}

/// A pointer such as an interpreter has.
fn pointed(address: Address, walk: Walk, line: Line) -> Pointed {
    let (Address::Gm { offset, .. } | Address::Local { offset, .. }) = address;
    let pointer = (walk.tensor as u64) << 40 | (walk.via as u64) << 48 | offset;
    Pointed { pointer, place: line.number().into(), size: walk.size as u8 }
}

/// A core's loads and stores, along a [`Path`].
struct Accessor<'a> {
    core: &'a Core,
    path: Path,
    port: Option<ScalarPort<'a>>,
}

impl Accessor<'_> {
    async fn load(&mut self, from: Address, walk: Walk, line: Line) -> Loaded {
        let core = self.core;
        let load = GetValue { from, size: walk.size, via: walk.via };
        if self.path == Path::Port {
            let pointed = pointed(from, walk, line);
            let port = self.port.get_or_insert_with(|| core.scalar_port());
            let in_lane = port.load_in_lane(pointed, false);
            if let Some(bits) =
                in_lane.or_else(|| port.reach(line, false).and_then(|()| port.load(load, pointed)))
            {
                return Loaded { bits, origin: None };
            }
        }
        self.leave_port(line).await;
        if self.path == Path::Long { core.issue(load) } else { core.load(load) }
    }

    async fn store(&mut self, to: Address, walk: Walk, line: Line, value: Loaded) {
        let core = self.core;
        let store = SetValue { to, size: walk.size, via: walk.via, value };
        if self.path == Path::Port && store.value.origin.is_none() {
            let pointed = pointed(to, walk, line);
            let port = self.port.get_or_insert_with(|| core.scalar_port());
            let in_lane = port.store_in_lane(pointed, store.value.bits);
            if in_lane
                .or_else(|| port.reach(line, false).and_then(|()| port.store(&store, pointed)))
                .is_some()
            {
                return;
            }
        }
        self.leave_port(line).await;
        if self.path == Path::Long { core.issue(store) } else { core.store(store) }
    }

    async fn leave_port(&mut self, line: Line) {
        self.port = None;
        if self.core.should_pause() {
            self.core.pause().await;
        }
        self.core.set_line(Some(line));
    }
}

async fn kernel(core: Core, steps: Vec<Step>, gm: [GmAddr; 3], path: Path, log: Rc<RefCell<Vec<Loaded>>>) {
    let share = 4 * SHARE * u64::from(core.get_block_idx());
    let mut tensors = gm.map(|tensor| Address::from(tensor).plus(share)).to_vec();
    tensors.extend([scratch(&core, 4 * SHARE), scratch(&core, 4 * SHARE)]);
    let address = |walk: Walk, turn: u64| {
        let offset = 4 * ((walk.start + turn * walk.stride) % SHARE + walk.overshoot);
        tensors[walk.tensor].plus(offset - offset % walk.size)
    };
    for (number, step) in (1..).zip(steps) {
        core.set_line(Line::new(0, 2 * number));
        match step {
            Step::Loop { from, to, turns } => {
                let lines = [2 * number, 2 * number + 1]
                    .map(|number| Line::new(0, number).expect("lines begin at 1"));
                let mut accessor = Accessor { core: &core, path, port: None };
                for turn in 0..turns {
                    let value = accessor.load(address(from, turn), from, lines[0]).await;
                    log.borrow_mut().push(value.clone());
                    accessor.store(address(to, turn), to, lines[1], value).await;
                }
                accessor.leave_port(lines[1]).await;
            }
            Step::CopyIn { tensor, buffer } => core.copy(DType::Float, tensors[buffer], tensors[tensor], 800),
            Step::CopyOut { tensor, buffer } => {
                core.copy(DType::Float, tensors[tensor], tensors[buffer], 800)
            }
            Step::Drain => core.pipe_barrier_all(),
            Step::Clean => core.issue(CleanDataCache::Entire),
            Step::SyncAll => core.sync_all(true).await,
        }
    }
}

#[derive(Debug, PartialEq)]
struct Aftermath {
    diagnostics: Vec<Diagnostic>,
    estimate: Estimate,
    instructions: u64,
    loaded: Vec<Loaded>,
    bytes: [Option<Rc<Vec<u8>>>; 3],
    writes: [(Vec<WriteRun>, [ElementSet; 4]); 3],
}

fn run(steps: &[Step], mut device: Device, path: Path) -> Aftermath {
    let elements = SHARE as u32 * BLOCKS;
    let input = counting(&mut device, "x", elements);
    let [y, z] = ["y", "z"].map(|name| device.malloc(name, DType::Float, elements.into()));
    let gm = [input, y, z];
    let loaded = Rc::new(RefCell::new(Vec::new()));
    let log = loaded.clone();
    let steps = steps.to_vec();
    let launch = Launch::new(KernelKind::Mix0To1, BLOCKS);
    device.launch(launch, move |core| kernel(core, steps.clone(), gm, path, log.clone()));
    device.synchronize_device();
    let bytes = gm.map(|tensor| device.memcpy_to_host(tensor));
    Aftermath {
        diagnostics: device.diagnostics(),
        estimate: device.estimate(),
        instructions: device.instructions(),
        loaded: loaded.take(),
        bytes,
        writes: gm
            .map(|tensor| device.take_writes(tensor))
            .map(|it| (it.runs, [it.written, it.rewritten, it.raced, it.tainted])),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 150, max_shrink_iters: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default()
    })]

    #[test]
    fn the_short_path_leaves_what_the_long_one_does(
        steps in prop::collection::vec(step(), 1..7),
        has_values in prop::bool::weighted(0.8),
    ) {
        let chip = Chip::named("A2").unwrap();
        let device = || if has_values { Device::new(chip) } else { Device::without_values(chip) };
        let short = run(&steps, device(), Path::Short);
        let long = run(&steps, device(), Path::Long);
        prop_assert_eq!(&short.diagnostics, &long.diagnostics);
        prop_assert_eq!(&short.estimate, &long.estimate);
        prop_assert!(short == long);

        // Lanes add up their cycles in another order.
        let port = run(&steps, device(), Path::Port);
        prop_assert_eq!(&port.diagnostics, &long.diagnostics);
        prop_assert!((port.estimate.cycles - long.estimate.cycles).abs() < 1e-6);
        let busy = |run: &Aftermath| run.estimate.lines.accounts().iter().map(|it| it.scalar_accesses).collect::<Vec<_>>();
        prop_assert!(busy(&port).into_iter().zip(busy(&long)).all(|(port, long)| (port - long).abs() < 1e-6));
        let port = Aftermath { estimate: long.estimate.clone(), ..port };
        prop_assert!(port == long);
    }

    /// With no order between cores, a store races with any other core's access to its cache line.
    #[test]
    fn cores_race_exactly_when_one_stores_to_a_line_that_another_touches(
        ends in prop::collection::vec((0..20_u64, any::<bool>()), 2),
        stride in prop::sample::select(vec![1_u64, 7, 599]),
    ) {
        const OWN: u64 = 600;
        let mut device = device("A2");
        let tensor = counting(&mut device, "x", 3 * OWN as u32);
        let starts = [ends[0].0, OWN + 10 + ends[1].0];
        let stores = [ends[0].1, ends[1].1];
        device.launch(Launch::new(KernelKind::Vector, 2), move |core| async move {
            let block = core.get_block_idx() as usize;
            for turn in 0..OWN {
                let address = Address::from(tensor).plus(4 * (starts[block] + turn * stride % OWN));
                let value = core.load(GetValue { from: address, size: 4, via: Via::Accessor });
                if stores[block] {
                    core.store(SetValue { to: address, size: 4, via: Via::Accessor, value });
                }
            }
        });
        let share_a_line = (starts[0] + OWN - 1) / 16 >= starts[1] / 16;
        let has_race = faults(&mut device).iter().any(|fault| matches!(fault, Fault::CoreOverlap(_)));
        prop_assert_eq!(has_race, share_a_line && stores.contains(&true));
    }
}

#[test]
fn descending_and_scattered_accesses_meet_no_limit() {
    const COUNT: u64 = 3 * MAX_GM_RECORDS as u64 / 2;
    let mut device = device("A2");
    let x = counting(&mut device, "x", COUNT as u32);
    let y = device.malloc("y", DType::Float, COUNT);
    // Down through x, and zigzag through each four elements of y.
    let target = |index: u64| index ^ (index >> 1 & 1);
    let found = on_one_core(&mut device, move |core| {
        for index in (0..COUNT).rev() {
            let value =
                core.load(GetValue { from: Address::from(x).plus(4 * index), size: 4, via: Via::Pointer });
            core.store(SetValue {
                to: Address::from(y).plus(4 * target(index)),
                size: 4,
                via: Via::Pointer,
                value,
            });
        }
    });
    assert_eq!(found, []);
    assert!(download(&mut device, y).into_iter().eq((0..COUNT).map(|index| target(index) as f32)));
    assert_eq!(device.take_writes(y).written.len(), COUNT);
}
