//! Vector instructions, against values worked out by hand or with the standard library.

mod support;

use ascend_device::isa::{
    Address, CmpMode, Extent, Loaded, Mask, Mode, Op, ReduceOrder, RoundMode, SelMode, SetVectorRegister,
    Source, Stride, VectorCall,
};
use ascend_device::record::{Fault, Use, VectorFault};
use ascend_device::{Bytes, Chip, Core, DType, DataCopyExtParams, Device, bf16, f16};
use strum::VariantArray;
use support::{Shorthand, faults, on_one_core, scratch};

use DType::{BFloat16, Float, Half, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32};
use Extent::Count;

/// The size of each of the four buffers.
const BYTES: u64 = 2048;

fn encode(dtype: DType, values: impl IntoIterator<Item = f64>) -> Vec<u8> {
    let each = |value: f64| match dtype {
        Float => (value as f32).to_le_bytes().to_vec(),
        Half => f16::from_f64(value).to_le_bytes().to_vec(),
        BFloat16 => bf16::from_f64(value).to_le_bytes().to_vec(),
        _ => (value as i64).to_le_bytes()[..dtype.size() as usize].to_vec(),
    };
    values.into_iter().flat_map(each).collect()
}

fn floats(values: impl IntoIterator<Item = i32>) -> Vec<u8> {
    encode(Float, values.into_iter().map(f64::from))
}

fn scalar(dtype: DType, value: f64) -> Source {
    let bits = encode(dtype, [value]).iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
    Source::Scalar(Loaded { bits: Some(bits), origin: None })
}

fn call(op: Op, dtype: DType, dst: Address, sources: &[Address], extent: Extent) -> VectorCall {
    VectorCall::new(op, dtype, dst, sources.iter().copied().map(Source::Tensor), extent)
}

struct Outcome {
    faults: Vec<Fault>,
    values: Vec<f64>,
    /// The first never-written element of the result, and how many there are.
    unwritten: Option<(u64, u64)>,
}

/// Copies `inputs` into the first buffers, runs `body`, and reads `count` elements of `dtype` from the last buffer.
/// The run without values must find the same but for what only values show, or say that it needs them.
fn run(
    chip: &str,
    inputs: &[Vec<u8>],
    (dtype, count): (DType, u64),
    body: impl Fn(&Core, [Address; 4]) + Clone + 'static,
) -> Outcome {
    let [(found, bytes), (without_values, _)] = [Device::new, Device::without_values].map(|build| {
        let mut device = build(Chip::named(chip).expect("a known chip"));
        let body = body.clone();
        let upload = |bytes: &Vec<u8>| {
            let address = device.malloc_bytes("x", bytes.len() as u64);
            device.write_bytes(address, bytes).expect("they fit");
            (address, bytes.len() as u32)
        };
        let inputs: Vec<_> = inputs.iter().map(upload).collect();
        let z = device.malloc("z", dtype, count);
        on_one_core(&mut device, move |core| {
            let buffers = [(); 4].map(|()| scratch(core, BYTES));
            for ((x, bytes), buffer) in inputs.iter().zip(buffers) {
                let params = DataCopyExtParams::one_burst(Bytes((*bytes).into()));
                core.copy_pad(UInt8, buffer, (*x).into(), params);
            }
            core.pipe_barrier_all();
            body(core, buffers);
            core.pipe_barrier_all();
            let params = DataCopyExtParams::one_burst(Bytes(count * dtype.size()));
            core.copy_pad(UInt8, z.into(), buffers[3], params);
        });
        let bytes = device.memcpy_to_host(z);
        (faults(&mut device), bytes)
    });
    let of_values = |fault: &&Fault| {
        matches!(fault, Fault::Vector(VectorFault::Flushed | VectorFault::InputRange { .. }))
    };
    assert!(
        without_values.iter().eq(found.iter().filter(|fault| !of_values(fault)))
            || without_values == [Fault::NeedsValues],
        "{without_values:?} {found:?}"
    );
    let unwritten = |fault: &Fault| match fault {
        Fault::Uninitialized { reaches: Use::Output { first, count, .. }, .. } => Some((*first, *count)),
        _ => None,
    };
    Outcome {
        values: (0..count).filter_map(|index| dtype.get(bytes.as_ref()?, index)).collect(),
        unwritten: found.iter().find_map(unwritten),
        faults: found.into_iter().filter(|fault| unwritten(fault).is_none()).collect(),
    }
}

impl Outcome {
    #[track_caller]
    fn is(&self, expected: impl IntoIterator<Item = impl Into<f64>>) {
        let show = |values: &[f64]| format!("{values:?}");
        let expected: Vec<f64> = expected.into_iter().map(Into::into).collect();
        assert_eq!((&self.faults[..], self.unwritten, show(&self.values)), (&[][..], None, show(&expected)));
    }
}

fn lanewise(chip: &str, op: Op, dtype: DType, a: &[f64], b: &[f64]) -> Outcome {
    let count = a.len() as u32;
    let inputs = [a, b].map(|values| encode(dtype, values.iter().copied()));
    run(chip, &inputs, (dtype, count.into()), move |core, [a, b, _, z]| {
        core.issue(call(op, dtype, z, &[a, b], Count(count)));
    })
}

#[test]
fn arithmetic_follows_the_documented_edges() {
    let inf = f64::INFINITY;
    let nan = f64::NAN;
    lanewise("A2", Op::Sub, Half, &[2048.0, -65504.0], &[-1.0, 65504.0]).is([2048.0, -inf]);
    lanewise("A2", Op::Mul, Int16, &[32767.0, -3.0], &[32767.0, 5.0]).is([1, -15]);
    lanewise("A2", Op::Div, Float, &[1.0, 0.0, 1.0], &[0.0, 0.0, 4.0]).is([inf, nan, 0.25]);
    lanewise("A2", Op::Max, Float, &[nan, 1.0, -0.0], &[1.0, nan, 0.0]).is([nan, nan, 0.0]);
    lanewise("A2", Op::Min, Half, &[0.0, 2.0], &[-0.0, 3.0]).is([-0.0, 2.0]);
    lanewise("A2", Op::Relu, Float, &[-0.0, -1.0, nan], &[0.0]).is([0.0, 0.0, nan]);
    lanewise("A2", Op::Ln, Float, &[0.0, -1.0, 1.0], &[0.0]).is([-inf, nan, 0.0]);
    lanewise("A2", Op::ShiftRight, Int16, &[-16.0, 16.0], &[2.0, 16.0]).is([-4, 0]);
    lanewise("A2", Op::ShiftRight, UInt16, &[65520.0], &[2.0]).is([16380]);
    lanewise("950", Op::Max, UInt32, &[4e9], &[1.0]).is([4e9]);
    let tiny = 2_f64.powi(-20);
    lanewise("A2", Op::Div, Half, &[tiny], &[1.0]).is([tiny]);
    let flushed = lanewise("950", Op::Div, Half, &[tiny], &[1.0]);
    assert_eq!((flushed.values, flushed.faults), (vec![0.0], vec![Fault::Vector(VectorFault::Flushed)]));
}

#[test]
fn functions_agree_with_the_standard_library() {
    type Reference = fn(f64, f64) -> f64;
    let logistic = |x: f64, _| 1.0 / (1.0 + (-x).exp());
    let cases: &[(Op, Reference)] = &[
        (Op::Exp, |x, _| x.exp()),
        (Op::Ln, |x, _| x.ln()),
        (Op::Sqrt, |x, _| x.sqrt()),
        (Op::Rsqrt, |x, _| x.powf(-0.5)),
        (Op::Reciprocal, |x, _| x.recip()),
        (Op::GeGLU, |x, _| x * 0.345_714),
        (Op::ReGlu, |x, y| x * y),
        (Op::LeakyRelu, |x, slope| x.max(x * slope)),
        (Op::Sigmoid, logistic),
        (Op::Tanh, |x, _| x.tanh()),
        (Op::Silu, |x, _| x / (1.0 + (-x).exp())),
        (Op::Gelu, |x, _| {
            0.5 * x * (1.0 + (std::f64::consts::FRAC_2_PI.sqrt() * (x + 0.044715 * x.powi(3))).tanh())
        }),
        (Op::Power, f64::powf),
        (Op::Fmod, |x, y| x % y),
        (Op::Log2, |x, _| x.log2()),
        (Op::Sin, |x, _| x.sin()),
        (Op::Acos, |x, _| x.acos()),
        (Op::Asinh, |x, _| x.asinh()),
        (Op::Ceil, |x, _| x.ceil()),
        (Op::Round, |x, _| x.round_ties_even()),
        (Op::Frac, |x, _| x.fract()),
        (Op::Sign, |x, _| x.signum()),
    ];
    let inputs = [-2.5, -0.625, 0.125, 0.75, 3.5];
    for (op, reference) in cases {
        for (x, ours) in inputs.into_iter().zip(lanewise("950", *op, Float, &inputs, &[0.5; 5]).values) {
            let theirs = reference(x, 0.5);
            assert!(
                (ours - theirs).abs() <= 2e-6 * theirs.abs() || (ours.is_nan() && theirs.is_nan()),
                "{op:?}({x}) = {ours}"
            );
        }
    }
}

fn cast(chip: &str, from: DType, to: DType, mode: RoundMode, values: &[f64]) -> Outcome {
    let mode = Mode::Round(mode);
    let count = values.len() as u32;
    run(chip, &[encode(from, values.iter().copied())], (to, count.into()), move |core, [x, _, _, z]| {
        core.issue(VectorCall { dst_dtype: to, mode, ..call(Op::Cast, from, z, &[x], Count(count)) });
    })
}

#[test]
fn casts_round_and_saturate_in_each_mode() {
    for (mode, expected) in
        RoundMode::VARIANTS[1..].iter().copied().zip([[2, -2], [2, -2], [3, -1], [3, -2], [2, -1]])
    {
        cast("A2", Float, Int32, mode, &[2.5, -1.5]).is(expected);
    }
    let inf = f64::INFINITY;
    // Halves near 2048 are 2 apart.
    let halves = [
        [2048.0, -2052.0, inf],
        [2048.0, -2052.0, inf],
        [2048.0, -2052.0, 65504.0],
        [2050.0, -2050.0, inf],
        [2050.0, -2052.0, inf],
        [2048.0, -2050.0, 65504.0],
        [2050.0, -2050.0, 65504.0],
    ];
    for (mode, expected) in RoundMode::VARIANTS.iter().copied().zip(halves) {
        cast("A2", Float, Half, mode, &[2049.0, -2051.0, 1e6]).is(expected);
    }
    cast("A2", Float, Half, RoundMode::Ceil, &[1e-30]).is([2_f64.powi(-24)]);
    cast("A2", Float, BFloat16, RoundMode::Round, &[257.0]).is([258]);
    cast("A2", Half, Int8, RoundMode::None, &[300.0, -300.0, f64::NAN]).is([127, -128, 0]);
    cast("A2", Half, UInt8, RoundMode::None, &[300.0, -3.0]).is([255, 0]);
    cast("A2", Int32, Int16, RoundMode::None, &[40000.0]).is([32767]);
    cast("A2", Int64, Float, RoundMode::Ceil, &[2_f64.powi(60) + 256.0])
        .is([2_f64.powi(60) + 2_f64.powi(37)]);
    cast("310B1", Int32, Half, RoundMode::None, &[7.0]).is([7]);
}

#[test]
fn a_type_or_mode_that_the_chip_lacks_names_what_it_has() {
    let form = |outcome: Outcome| match &outcome.faults[..] {
        [Fault::NoSuchForm { form, allowed }] => format!("{form}: {allowed}"),
        other => panic!("{other:?}"),
    };
    assert_eq!(form(lanewise("A2", Op::Div, Int32, &[1.0], &[1.0])), "Div(int32_t): float, half");
    assert_eq!(
        form(cast("A2", Half, Float, RoundMode::Rint, &[1.0])),
        "Cast(half → float, CAST_RINT): CAST_NONE"
    );
    assert_eq!(form(cast("A2", Int8, Float, RoundMode::None, &[1.0])), "Cast(int8_t → float): int8_t → half");
    assert!(Op::ALL.iter().all(|op| op.name().parse().ok() == Some(*op) && op.name() == format!("{op:?}")));
}

/// With no copies around it, which the oldest chips would refuse.
fn faults_of_cast(chip: &str, from: DType, to: DType, mode: RoundMode) -> Vec<Fault> {
    let mut device = Device::without_values(Chip::named(chip).expect("a known chip"));
    on_one_core(&mut device, move |core| {
        let cast = call(Op::Cast, from, scratch(core, BYTES), &[scratch(core, BYTES)], Count(1));
        core.issue(VectorCall { dst_dtype: to, mode: Mode::Round(mode), ..cast });
    })
}

#[test]
fn each_mode_that_a_refused_cast_proposes_works_for_its_types() {
    let pairs = DType::ALL.iter().flat_map(|from| DType::ALL.iter().map(move |to| (*from, *to)));
    let mut proposals = 0;
    for (from, to) in pairs {
        for chip in ["Ascend910B", "310P3", "310B1", "A2", "950"] {
            let refused = faults_of_cast(chip, from, to, RoundMode::Hybrid);
            let [Fault::NoSuchForm { allowed, .. }] = &refused[..] else { panic!("{refused:?}") };
            for mode in RoundMode::VARIANTS.iter().filter(|mode| allowed.contains(<&str>::from(**mode))) {
                proposals += 1;
                match &faults_of_cast(chip, from, to, *mode)[..] {
                    [Fault::NoSuchForm { allowed, .. }] if (from, to) == (Int32, Half) => {
                        assert!(*mode == RoundMode::None && allowed.starts_with("SetDeqScale"));
                    }
                    faults => assert_eq!(faults, [], "{chip}: {from:?} to {to:?}, {mode:?}"),
                }
            }
        }
    }
    assert!(proposals > 200, "{proposals}");
    let on_the_950 = faults_of_cast("950", Half, Int8, RoundMode::Odd);
    assert!(matches!(&on_the_950[..], [Fault::NoSuchForm { allowed, .. }] if !allowed.contains("CAST_NONE")));
    let to_itself = faults_of_cast("A2", Float, Float, RoundMode::None);
    assert_eq!(to_itself, [Fault::Vector(VectorFault::CastToItself(Float))]);
}

fn repeats(mask: Mask, repeats: u32, strides: [[u16; 2]; 3]) -> Extent {
    Extent::Repeats { mask, repeats, strides: strides.map(|[block, repeat]| Stride { block, repeat }) }
}

#[test]
fn masks_and_strides_pick_their_lanes_and_leave_the_rest() {
    let masked = |mask, strides, before: fn(&Core)| {
        run("A2", &[floats(0..512)], (Float, 80), move |core, [x, _, _, z]| {
            core.issue(VectorCall::new(Op::Duplicate, Float, z, [scalar(Float, -1.0)], Count(80)));
            before(core);
            let sources = [Source::Tensor(x), scalar(Float, 2.0)];
            core.issue(VectorCall::new(Op::Muls, Float, z, sources, repeats(mask, 2, strides)));
        })
    };
    let plain = [[1, 8]; 3];
    let only = |is_on: fn(i32) -> bool| (0..80).map(move |lane| if is_on(lane) { 2 * lane } else { -1 });
    masked(Mask::Lanes(3), plain, |_| ()).is(only(|lane| lane % 64 < 3));
    masked(Mask::Bits([0b1010, 0]), plain, |_| ()).is(only(|lane| [1, 3].contains(&(lane % 64))));
    masked(Mask::Register, plain, |core| core.issue(SetVectorRegister::Mask { high: 0, low: 1 << 9 }))
        .is(only(|lane| lane % 64 == 9));
    masked(Mask::Lanes(70), plain, |core| core.issue(SetVectorRegister::MaskCount))
        .is(only(|lane| lane < 70));
    let every_other_block =
        (0..80).map(|lane| if lane < 32 { 2 * (lane / 16 * 32 + lane % 16 / 8 * 16 + lane % 8) } else { -1 });
    masked(Mask::Lanes(16), [[1, 2], [2, 4], [0, 0]], |_| ()).is(every_other_block);
}

#[test]
fn a_repeat_stride_of_zero_accumulates() {
    let sums = run("A2", &[floats(0..192)], (Float, 2), |core, [x, _, _, z]| {
        core.issue(VectorCall::new(Op::Duplicate, Float, z, [scalar(Float, 0.0)], Count(64)));
        core.issue(call(Op::Add, Float, z, &[x, z], repeats(Mask::Lanes(64), 3, [[1, 0], [1, 8], [1, 0]])));
    });
    sums.is([64 + 128, 1 + 65 + 129]);
}

#[test]
fn widening_in_place_is_reported_and_narrowing_is_not() {
    let in_place = |from, to| {
        run("A2", &[floats([0; 256])], (Float, 0), move |core, [x, ..]| {
            core.issue(VectorCall { dst_dtype: to, ..call(Op::Cast, from, x, &[x], Count(128)) });
        })
    };
    assert_eq!(in_place(Half, Float).faults, [Fault::OperandOverlap("scratch".into())]);
    assert_eq!(in_place(Float, Half).faults, []);
}

/// `z = x < 3 ? x : -1` on `count` lanes, through two bitwise instructions. Only five lanes of `x` are written.
fn clip(chip: &str, compared: u32, count: u32) -> Outcome {
    run(chip, &[floats(0..5)], (Float, count.into()), move |core, [five, x, bits, z]| {
        core.issue(call(Op::Abs, Float, x, &[five], Count(5)));
        let sources = [Source::Tensor(x), scalar(Float, 3.0)];
        core.issue(VectorCall {
            mode: Mode::Compare(CmpMode::Ge),
            ..VectorCall::new(Op::CompareScalar, Float, bits, sources, Count(compared))
        });
        core.issue(call(Op::Not, UInt16, bits, &[bits], Count(16)));
        core.issue(call(Op::And, UInt16, bits, &[bits, bits], Count(16)));
        let sources = [Source::Tensor(x), scalar(Float, -1.0), Source::Tensor(bits)];
        core.issue(VectorCall {
            mode: Mode::Select(SelMode::TensorScalar),
            ..VectorCall::new(Op::Select, Float, z, sources, Count(count))
        });
    })
}

#[test]
fn padding_lanes_of_a_comparison_spoil_only_their_own_bits() {
    clip("A2", 64, 5).is([0, 1, 2, -1, -1]);
    assert_eq!(clip("A2", 64, 7).unwritten, Some((5, 2)));
    clip("310B1", 5, 5).is([0, 1, 2, -1, -1]);
    assert!(matches!(clip("A2", 5, 5).faults[..], [Fault::Parameter { name: "count", multiple_of: 64, .. }]));
}

#[test]
fn integers_can_be_cleared_whatever_they_held_and_floats_cannot() {
    let cleared = |dtype, op: Op| {
        run("A2", &[], (dtype, 2), move |core, [other, _, _, z]| {
            core.issue(call(Op::Not, UInt16, other, &[z], Count(2)));
            core.issue(call(op, dtype, z, &[z, if op == Op::And { other } else { z }], Count(2)));
        })
    };
    cleared(Int16, Op::And).is([0, 0]);
    cleared(Int16, Op::Sub).is([0, 0]);
    assert_eq!([cleared(Half, Op::Sub).unwritten, cleared(Int16, Op::Or).unwritten], [Some((0, 2)); 2]);
}

#[test]
fn select_passes_on_only_the_side_that_it_picks() {
    let pick = |bits: u8| {
        run("A2", &[floats(0..4), vec![bits]], (Float, 4), |core, [x, bits, never_written, z]| {
            core.issue(VectorCall {
                mode: Mode::Select(SelMode::TensorTensor),
                ..call(Op::Select, Float, z, &[x, never_written, bits], Count(4))
            });
        })
    };
    pick(0b1111).is(0..4);
    assert_eq!(pick(0b1011).unwritten, Some((2, 1)));
}

#[test]
fn nan_differs_from_itself_except_on_a2() {
    for (chip, expected) in [("A2", 0), ("310B1", 2)] {
        let x = encode(Float, (0..64).map(|lane| if lane == 1 { f64::NAN } else { 0.0 }));
        let bits = run(chip, &[x], (UInt8, 1), |core, [x, _, _, z]| {
            core.issue(VectorCall {
                mode: Mode::Compare(CmpMode::Ne),
                ..call(Op::Compare, Float, z, &[x, x], Count(64))
            });
        });
        bits.is([expected]);
    }
}

fn reduce(op: Op, mode: Mode, extent: Extent, result: (DType, u64)) -> Outcome {
    let x = floats((0..200).map(|lane| if lane == 70 { 500 } else { lane }));
    run("A2", &[x], result, move |core, [x, work, _, z]| {
        core.issue(VectorCall { mode, output: Some(work), ..call(op, Float, z, &[x], extent) });
    })
}

#[test]
fn reductions_cover_their_lanes_and_no_others() {
    let two = |lanes| repeats(Mask::Lanes(lanes), 2, [[1, 1], [1, 8], [0, 0]]);
    reduce(Op::ReduceSum, Mode::Usual, Count(200), (Float, 1)).is([199 * 100 + 430]);
    assert_eq!(reduce(Op::ReduceSum, Mode::Usual, Count(201), (Float, 1)).unwritten, Some((0, 1)));
    reduce(Op::ReduceMax, Mode::Order(ReduceOrder::ValueIndex), Count(200), (Int32, 2))
        .is([500_f32.to_bits(), 70]);
    reduce(Op::WholeReduceSum, Mode::Usual, two(3), (Float, 2)).is([3, 195]);
    reduce(Op::WholeReduceMin, Mode::Order(ReduceOrder::OnlyValue), two(64), (Float, 2)).is([0, 64]);
    reduce(Op::WholeReduceMax, Mode::Order(ReduceOrder::OnlyIndex), two(64), (UInt32, 2)).is([63, 6]);
    reduce(Op::BlockReduceMax, Mode::Usual, two(64), (Float, 10))
        .is([7, 15, 23, 31, 39, 47, 55, 63, 500, 79]);
    reduce(Op::PairReduceSum, Mode::Usual, two(64), (Float, 3)).is([1, 5, 9]);
    let rows = Extent::Rows { rows: 2, columns: 3, pitch: 8 };
    reduce(Op::Sum, Mode::Usual, rows, (Float, 2)).is([3, 27]);
    reduce(Op::RowSum, Mode::ByColumn, rows, (Float, 3)).is([8, 10, 12]);
    reduce(Op::Mean, Mode::Usual, rows, (Float, 2)).is([1, 9]);
}

#[test]
fn a_sum_of_halves_is_a_tree() {
    // One after another, 2048 would swallow each 1.
    let sum = run("A2", &[encode(Half, [2048.0, 0.0, 1.0, 1.0])], (Half, 1), |core, [x, _, _, z]| {
        core.issue(call(Op::ReduceSum, Half, z, &[x], Count(4)));
    });
    sum.is([2050]);
}

#[test]
fn elements_are_rearranged_as_documented() {
    let with = |second: Vec<u8>, count, build: fn([Address; 4]) -> VectorCall| {
        run("A2", &[floats(0..128), second], (Float, count), move |core, buffers| {
            _ = core.issue(build(buffers))
        })
    };
    let offsets = encode(UInt32, [40.0, 0.0, 508.0]);
    with(offsets.clone(), 3, |[x, offsets, _, z]| call(Op::Gather, Float, z, &[x, offsets], Count(3)))
        .is([10, 0, 127]);
    with(offsets.clone(), 3, |[_, _, _, z]| {
        VectorCall::new(Op::CreateVecIndex, Float, z, [scalar(Float, 4.0)], Count(3))
    })
    .is(4..7);
    with(offsets.clone(), 17, |[x, _, _, z]| {
        call(Op::Brcb, Float, z, &[x], repeats(Mask::Register, 1, [[1, 8]; 3]))
    })
    .is((0..17).map(|lane| lane / 8));
    with(offsets.clone(), 32, |[x, _, _, z]| VectorCall {
        mode: Mode::Pattern(4),
        ..call(Op::GatherMask, Float, z, &[x], repeats(Mask::Register, 2, [[1, 8]; 3]))
    })
    .is((1..128).step_by(4));
    with(vec![6, 0, 0, 0, 0, 0, 0, 0], 4, |[x, bits, _, z]| {
        call(Op::GatherMask, Float, z, &[x, bits], repeats(Mask::Register, 2, [[1, 8], [1, 8], [0, 0]]))
    })
    .is([1, 2, 65, 66]);
    with(offsets, 4, |[x, _, _, z]| {
        call(Op::Broadcast, Float, z, &[x], Extent::Rows { rows: 2, columns: 2, pitch: 2 })
    })
    .is([0, 0, 1, 1]);
    let transposed = run("A2", &[encode(Half, (0..256).map(f64::from))], (Half, 3), |core, [x, _, _, z]| {
        core.issue(call(Op::Transpose, Half, z, &[x], Count(0)));
    });
    transposed.is([0, 16, 32]);
}

#[test]
fn scalar_and_vector_work_need_no_flags_between_them() {
    let outcome = run("A2", &[floats(1..9)], (Float, 2), |core, [x, _, _, z]| {
        core.issue(call(Op::ReduceSum, Float, z, &[x], Count(8)));
        let sum = core.read(z, 4);
        core.write(x, 4, sum.clone());
        core.issue(VectorCall::new(Op::Adds, Float, z, [Source::Tensor(x), Source::Scalar(sum)], Count(8)));
    });
    outcome.is([72, 38]);
}

#[test]
fn exp_of_halves_takes_four_times_as_long_as_abs() {
    let cycles = |op| {
        let mut device = support::device("A2");
        on_one_core(&mut device, move |core| {
            let x = scratch(core, 65536);
            core.issue(call(op, Half, x, &[x], Count(32768)));
        });
        device.estimate().vector_cycles
    };
    assert_eq!([Op::Abs, Op::Exp].map(cycles), [256.0, 1024.0]);
}
