//! The cube by hand. L1, L0A, L0B, L0C and the bias table get the checks that UB does.

mod support;

use ascend_device::isa::{
    Accumulator, Address, CubeOperand, Delivery, Fixpipe, LoadData, Matrix, Mmad, Nd2Nz, OperandOrder, Start,
};
use ascend_device::record::{Call, Fault, Origin, Role, Use};
use ascend_device::{Chip, Core, DType, Device, GmAddr, HardEvent, KernelKind, Launch, Memory, Pipe};
use support::{Shorthand, download, faults, upload};

const M: u64 = 20;
const N: u64 = 24;
const K: u64 = 16;
const FLOAT: u64 = 4;

/// The steps of a hand-written `c = a @ b + bias`, with K in two halves.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Step {
    FetchA,
    FetchB,
    FetchBias,
    Flag(Pipe, Pipe),
    /// Of this half of K.
    LoadA(u64),
    LoadB(u64),
    LoadBias,
    Multiply(u64),
    Store,
}

use Step::*;

const KERNEL: [Step; 16] = [
    FetchA,
    FetchB,
    FetchBias,
    Flag(Pipe::Mte2, Pipe::Mte1),
    LoadA(0),
    LoadB(0),
    LoadBias,
    Flag(Pipe::Mte1, Pipe::M),
    Multiply(0),
    Flag(Pipe::M, Pipe::Mte1),
    LoadA(1),
    LoadB(1),
    Flag(Pipe::Mte1, Pipe::M),
    Multiply(1),
    Flag(Pipe::M, Pipe::Fix),
    Store,
];

fn without(left_out: Step) -> Vec<Step> {
    KERNEL.into_iter().filter(|step| *step != left_out).collect()
}

fn a(index: u64) -> f32 {
    (index % 7) as f32 - 3.0
}

fn b(index: u64) -> f32 {
    (index % 5) as f32 - 1.0
}

fn perform(core: &Core, steps: &[Step], gm: [GmAddr; 4]) {
    let [gm_a, gm_b, gm_bias, gm_c] = gm.map(Address::from);
    let tensor =
        |name, memory, address, floats| core.static_tensor(name, memory, address, floats * FLOAT).address;
    let a1 = tensor("a1", Memory::L1, 0, M * K);
    let b1 = tensor("b1", Memory::L1, 4096, K * N);
    let bias1 = tensor("bias1", Memory::L1, 8192, N);
    let a2 = CubeOperand { operand: tensor("a2", Memory::L0A, 0, M * K / 2), order: OperandOrder::AlongK };
    let b2 = CubeOperand { operand: tensor("b2", Memory::L0B, 0, K / 2 * N), order: OperandOrder::AcrossK };
    let bias2 = tensor("bias2", Memory::BiasTable, 0, N);
    let c = Accumulator { address: tensor("co1", Memory::L0C, 0, 32 * 32), rows: M, columns: N };
    for step in steps {
        match *step {
            FetchA => core.issue(Nd2Nz { to: a1, from: Matrix::packed(gm_a, M, K * FLOAT) }),
            FetchB => core.issue(Nd2Nz { to: b1, from: Matrix::packed(gm_b, K, N * FLOAT) }),
            FetchBias => core.copy(DType::Float, bias1, gm_bias, N as u32),
            Flag(from, to) => {
                core.set_flag(HardEvent(from, to), 0);
                core.wait_flag(HardEvent(from, to), 0);
            }
            LoadA(half) => {
                let row_bytes = K / 2 * FLOAT;
                let from =
                    Matrix { address: a1.plus(half * row_bytes), rows: M, row_bytes, pitch: K * FLOAT };
                core.issue(LoadData { to: a2.operand, from });
            }
            LoadB(half) => {
                let from = Matrix::packed(b1.plus(half * K / 2 * N * FLOAT), K / 2, N * FLOAT);
                core.issue(LoadData { to: b2.operand, from });
            }
            LoadBias => core.issue(LoadData { to: bias2, from: Matrix::packed(bias1, 1, N * FLOAT) }),
            Multiply(half) => {
                let bias = Start::Bias { address: bias2, dtype: DType::Float };
                let start = if half == 0 { bias } else { Start::Accumulator };
                core.issue(Mmad { dtype: DType::Float, c, a: a2, b: b2, depth: K / 2, start });
            }
            Store => {
                let first =
                    Delivery { to: Matrix::packed(gm_c, M, N * FLOAT), receiver: Role::Cube, first_row: 0 };
                core.issue(Fixpipe { dtype: DType::Float, from: c, first, second: None });
            }
        }
    }
}

/// Runs `kernel` on A, B, the bias and C, and reads C. The run without values must find the same.
fn run_on(kind: KernelKind, kernel: impl Fn(&Core, [GmAddr; 4]) + Clone + 'static) -> (Vec<Fault>, Vec<f32>) {
    let [mut with_values, mut without_values] = [Device::new, Device::without_values].map(|build| {
        let mut device = build(Chip::named("A2").expect("a known chip"));
        let gm = [
            upload(&mut device, "a", (0..M * K).map(a)),
            upload(&mut device, "b", (0..K * N).map(b)),
            upload(&mut device, "bias", (0..N).map(|column| column as f32)),
            device.malloc("c", DType::Float, M * N),
        ];
        let kernel = kernel.clone();
        device.launch(Launch::new(kind, 1), move |core| {
            kernel(&core, gm);
            async {}
        });
        device.synchronize_device();
        device.memcpy_to_host(gm[3]);
        (device, gm[3])
    });
    let found = faults(&mut with_values.0);
    assert_eq!(found, faults(&mut without_values.0));
    (found, download(&mut with_values.0, with_values.1))
}

fn run(steps: Vec<Step>) -> (Vec<Fault>, Vec<f32>) {
    run_on(KernelKind::Cube, move |core, gm| perform(core, &steps, gm))
}

fn faults_of(kernel: fn(&Core, [GmAddr; 4])) -> Vec<Fault> {
    run_on(KernelKind::Cube, kernel).0
}

fn product() -> Vec<f32> {
    let element =
        |row, column| (0..K).map(|k| a(row * K + k) * b(k * N + column)).sum::<f32>() + column as f32;
    (0..M * N).map(|index| element(index / N, index % N)).collect()
}

#[test]
fn a_hand_written_matmul_gives_the_product() {
    assert_eq!(run(KERNEL.into()), (vec![], product()));
}

#[test]
fn the_vector_cores_of_a_mix_kernel_skip_the_cube_instructions() {
    let steps = without(Flag(Pipe::M, Pipe::Fix));
    let (found, c) = run_on(KernelKind::Mix1To2, move |core, gm| perform(core, &steps, gm));
    assert!(
        matches!(&found[..], [Fault::PipeRace(race)] if race.parties[0].site.instance.role == Role::Cube),
        "{found:?}"
    );
    assert_eq!(c, product());
}

#[test]
fn each_missing_flag_is_a_race_in_the_memory_that_it_guards() {
    for (from, to, memory, tensor, calls) in [
        (Pipe::Mte2, Pipe::Mte1, Memory::L1, "a1", [Call::Nd2Nz, Call::LoadData]),
        (Pipe::Mte1, Pipe::M, Memory::L0A, "a2", [Call::LoadData, Call::Mmad]),
        (Pipe::M, Pipe::Mte1, Memory::L0A, "a2", [Call::Mmad, Call::LoadData]),
        (Pipe::M, Pipe::Fix, Memory::L0C, "co1", [Call::Mmad, Call::Fixpipe]),
    ] {
        let (found, c) = run(without(Flag(from, to)));
        let [Fault::PipeRace(race)] = &found[..] else { panic!("{from:?} to {to:?}: {found:?}") };
        assert_eq!((race.memory, &*race.tensor), (Some(memory), tensor));
        assert_eq!(
            race.parties.map(|party| (party.site.call, party.pipe)),
            [(calls[0], from), (calls[1], to)]
        );
        assert_eq!(c, product(), "effects apply in program order");
    }
}

#[test]
fn a_load_after_the_flag_races_in_l0b_or_in_the_bias_table() {
    for (late, memory) in [(LoadB(0), Memory::L0B), (LoadBias, Memory::BiasTable)] {
        let mut steps = without(late);
        let multiply = steps.iter().position(|step| *step == Multiply(0)).unwrap();
        steps.insert(multiply, late);
        let (found, _) = run(steps);
        assert!(matches!(&found[..], [Fault::PipeRace(race)] if race.memory == Some(memory)), "{found:?}");
    }
}

#[test]
fn never_written_bytes_of_each_memory_are_followed_to_the_host() {
    for (left_out, source) in [
        (FetchA, "a1"),
        (FetchB, "b1"),
        (FetchBias, "bias1"),
        (LoadA(0), "a2"),
        (LoadB(0), "b2"),
        (LoadBias, "bias2"),
        (Multiply(0), "co1"),
    ] {
        let reaches = Use::Output { tensor: "c".into(), first: 0, count: M * N };
        let expected = Fault::Uninitialized { origin: Origin::Tensor(source.into()), reaches };
        assert_eq!(run(without(left_out)).0, [expected], "{left_out:?}");
    }
}

#[test]
fn a_short_fetch_spoils_only_its_own_rows_or_columns() {
    let reached = |found: Vec<Fault>| match &found[..] {
        [Fault::Uninitialized { reaches: Use::Output { first, count, .. }, .. }] => (*first, *count),
        _ => panic!("{found:?}"),
    };
    let short_a = faults_of(|core, gm| {
        let from = Matrix::packed(gm[0].into(), M - 3, K * FLOAT);
        core.issue(Nd2Nz { to: Address::local(Memory::L1, 0), from });
        perform(core, &without(FetchA), gm);
    });
    assert_eq!(reached(short_a), ((M - 3) * N, 3 * N));
    let short_bias = faults_of(|core, gm| {
        core.copy(DType::Float, Address::local(Memory::L1, 8192), gm[2].into(), N as u32 - 8);
        perform(core, &without(FetchBias), gm);
    });
    assert_eq!(reached(short_bias), (N - 8, 8 * M));
}

#[test]
fn each_memory_has_its_capacity_its_bounds_and_its_alignment() {
    let too_large = faults_of(|core, _| _ = core.static_tensor("a2", Memory::L0A, 0, 65_537));
    assert!(
        matches!(too_large[..], [Fault::Capacity { memory: Memory::L0A, capacity: 65_536, .. }]),
        "{too_large:?}"
    );

    let past_the_end = faults_of(|core, gm| {
        core.copy(DType::Float, Address::local(Memory::L1, 512 * 1024 - 32), gm[0].into(), 16);
    });
    let [Fault::OutOfBounds(overrun)] = &past_the_end[..] else { panic!("{past_the_end:?}") };
    assert_eq!((overrun.memory, overrun.is_write, overrun.furthest), (Some(Memory::L1), true, 32));

    let misaligned =
        faults_of(|core, gm| core.copy(DType::Float, Address::local(Memory::L1, 4), gm[0].into(), 8));
    assert_eq!(misaligned, [Fault::Misaligned { tensor: "L1".into(), address: 4, offset: 4 }]);
}

#[test]
fn an_operand_in_the_wrong_memory_stops_the_run() {
    let scalar_in_l1 = faults_of(|core, _| _ = core.read(Address::local(Memory::L1, 0), 4));
    assert_eq!(scalar_in_l1, [Fault::NoSuchForm { form: "GetValue(L1)".into(), allowed: "UB".into() }]);

    let buffer_of_another = faults_of(|core, gm| {
        core.static_tensor("a2", Memory::L0A, 0, 64);
        core.copy(
            DType::Float,
            Address::Local { memory: Memory::L1, offset: 0, buffer: Some(0) },
            gm[0].into(),
            8,
        );
    });
    assert_eq!(buffer_of_another, [Fault::WildAddress(None)]);
}
