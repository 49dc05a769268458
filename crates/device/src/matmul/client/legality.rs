//! What a Matmul object's types, options and shapes have to meet. Each rule is from the page that names the option:
//! `Matmul使用说明`, `MatmulConfig`, `MatmulPolicy`, or that of the call.

use alloc::{format, vec::Vec};

use super::form::{Declaration, Form, Format, Home, Layout, Policy};
use super::narrow;
use super::operands::Operands;
use super::{Given, Purpose};
use crate::chip::{Arch, Chip, FRACTAL, Feature, Memory, Role};
use crate::dtype::DType;
use crate::fault::{BrokenRule, Fault, Gap, MatmulFault};
use crate::isa::{Issuer, OperandOrder};
use crate::matmul::engine::Engine;
use crate::matmul::{MatmulConfig, MatmulTemplate, TCubeTiling};
use crate::memory::Address;
use crate::units::BLOCK_BYTES;

/// The largest M and N, and the largest K.
const MAX_SIDE: u32 = 1 << 26;
const MAX_DEPTH: u32 = 1 << 20;
/// The longest row that one copy into L1 can step over.
const MAX_ROW: u64 = u16::MAX as u64;
/// Under `isA2B2Shared` a base block has half of L0A or L0B.
const SHARED_L0_BYTES: u64 = 32 << 10;
/// `NBuffer33MatmulPolicy` keeps this many blocks of A along each axis.
const KEPT_BLOCKS: u32 = 3;
const SCALE_SETTERS: [&str; 2] = ["SetTensorScaleA", "SetTensorScaleB"];

/// Stops the run with the first fault whose condition holds.
pub(super) fn refuse_first(
    issuer: &mut Issuer,
    rules: impl IntoIterator<Item = (bool, MatmulFault)>,
) -> Option<()> {
    match rules.into_iter().find(|(is_broken, _)| *is_broken) {
        Some((_, fault)) => issuer.refuse(Fault::Matmul(fault)),
        None => Some(()),
    }
}

pub(super) fn needs(what: &'static str, needs: &'static str) -> MatmulFault {
    MatmulFault::Needs { what, needs }
}

pub(super) fn excludes(what: &'static str, with: &'static str) -> MatmulFault {
    MatmulFault::Excludes { what, with }
}

/// The objects of one `REGIST_MATMUL_OBJ` have to agree in some options.
pub(super) fn check_company(issuer: &mut Issuer, objects: &[Declaration]) -> Option<()> {
    let differ = |option: fn(&Form) -> bool| {
        objects
            .windows(2)
            .any(|pair| !pair[0].form.is_direct && option(&pair[0].form) != option(&pair[1].form))
    };
    let rules = [
        (
            differ(Form::shares_both),
            excludes("A_TYPE::ibShare && B_TYPE::ibShare", "Matmul<IBSHARE = false>"),
        ),
        (
            differ(|form| form.options.is_dual_master),
            excludes("enableMixDualMaster", "enableMixDualMaster = false"),
        ),
        (differ(|form| form.options.shares_l0), excludes("isA2B2Shared", "isA2B2Shared = false")),
    ];
    refuse_first(issuer, rules)
}

/// The template arguments by themselves.
pub(super) fn check_form(issuer: &mut Issuer, form: &Form) -> Option<()> {
    narrow::check_form(issuer, form)?;
    check_types(issuer, form)?;
    check_chip(issuer, form)?;
    let Form { config, inputs: [a, b], c, policy, options, .. } = *form;
    let is_mdl = config.template == MatmulTemplate::Mdl;
    let cores = issuer.machine.group(issuer.slot).len();
    let is_served = cores > 1 && !form.is_direct;
    let is_split = matches!(policy, Policy::SplitM | Policy::SplitN);
    let splits =
        is_served && cores == 3 && form.shares_both() && c.home == Home::Ub && issuer.arch() == Arch::Dav3510;
    let is_by_rows = matches!(c.format, Format::Nd | Format::NdAlign);
    let in_l1 = |input: &&super::MatrixType| input.home == Home::L1;
    let cube_only = "ASCENDC_CUBE_ONLY";
    let rules = [
        (
            matches!(a.format, Format::Inner | Format::NdAlign),
            needs("A_TYPE::format", "CubeFormat::ND / NZ / VECTOR / COLUMN_MAJOR"),
        ),
        (
            !matches!(b.format, Format::Nd | Format::Nz | Format::ColumnMajor),
            needs("B_TYPE::format", "CubeFormat::ND / NZ / COLUMN_MAJOR"),
        ),
        (
            matches!(c.format, Format::Inner | Format::Scalar | Format::Vector),
            needs("C_TYPE::format", "CubeFormat::ND / NZ / ND_ALIGN / COLUMN_MAJOR"),
        ),
        (
            a.home == Home::L0C || b.home == Home::L0C,
            needs("A_TYPE::pos, B_TYPE::pos", "TPosition::GM / VECOUT / TSCM"),
        ),
        (
            [a, b].iter().filter(in_l1).any(|input| input.format == Format::Vector),
            MatmulFault::NotModelled("CubeFormat::VECTOR (TSCM)"),
        ),
        (
            [a, b, c].iter().any(|matrix| matrix.format == Format::ColumnMajor && matrix.home != Home::Gm),
            needs("CubeFormat::COLUMN_MAJOR", "TPosition::GM"),
        ),
        (
            c.home == Home::L0C && (c.format != Format::Nz || config.output != form.accumulator()),
            needs("C_TYPE::pos == TPosition::CO1", "CubeFormat::NZ, GetMmDstType<A>"),
        ),
        (c.home == Home::L0C && is_served, needs("C_TYPE::pos == TPosition::CO1", cube_only)),
        (
            options.splits_channels
                && (c.format != Format::Nz || config.output != DType::Float || c.home != Home::Gm),
            needs("isEnableChannelSplit", "MatmulType<GM, NZ, float>"),
        ),
        (options.is_partial && !is_mdl, needs("isPartialOutput", "CFG_MDL")),
        (options.rotates_k && !is_mdl, needs("enableKdimReorderLoad", "CFG_MDL")),
        (
            options.rotates_k && options.is_partial,
            MatmulFault::NotModelled("isPartialOutput (enableKdimReorderLoad)"),
        ),
        (
            options.is_dual_master && is_served && cores == 3 && !form.shares_both(),
            needs("enableMixDualMaster", "A_TYPE::ibShare && B_TYPE::ibShare"),
        ),
        (
            options.is_dual_master && (a.home != Home::Gm || b.home != Home::Gm),
            needs("enableMixDualMaster", "A_TYPE::pos == TPosition::GM && B_TYPE::pos == TPosition::GM"),
        ),
        (policy == Policy::NBuffer33 && !is_mdl, needs("NBuffer33MatmulPolicy", "CFG_MDL")),
        (policy == Policy::NBuffer33 && is_served, needs("NBuffer33MatmulPolicy", cube_only)),
        (
            form.is_sparse() && !(is_mdl && config.trans_b),
            needs("SparseMatmulType", "CFG_MDL, ISTRANS = true"),
        ),
        (form.is_sparse() && is_served, needs("SparseMatmulType", cube_only)),
        (
            form.is_sparse() && b.format != Format::Nd,
            MatmulFault::NotModelled("SparseMatmulType (CubeFormat::NZ)"),
        ),
        (
            is_split && !(form.shares_both() && c.home == Home::Ub),
            needs(
                "SplitMMatmulPolicy, SplitNMatmulPolicy",
                "A_TYPE::ibShare && B_TYPE::ibShare && C_TYPE::pos == TPosition::VECIN",
            ),
        ),
        (
            splits && (is_mdl || config.output != DType::Float),
            needs(
                "A_TYPE::ibShare && B_TYPE::ibShare && C_TYPE::pos == TPosition::VECIN",
                "CFG_NORM, C_TYPE::T = float",
            ),
        ),
        (
            splits && options.rectifies,
            excludes("A_TYPE::ibShare && B_TYPE::ibShare && C_TYPE::pos == TPosition::VECIN", "enableRelu"),
        ),
        (splits && !is_by_rows, MatmulFault::NotModelled("SplitM (CubeFormat::NZ)")),
        (
            splits && (options.is_partial || options.is_dual_master),
            MatmulFault::NotModelled("SplitM (isPartialOutput, enableMixDualMaster)"),
        ),
    ];
    refuse_first(issuer, rules)?;
    if is_split && !splits {
        issuer.refuse(Fault::NotModelled(Gap::SplitMKernel))?;
    }
    Some(())
}

/// The table of types in `Matmul使用说明`.
fn check_types(issuer: &mut Issuer, form: &Form) -> Option<()> {
    use DType::{BFloat16, Float, Half, Int8, Int32, UInt8};
    let MatmulConfig { input, output, .. } = form.config;
    let outputs: &[DType] = match input {
        _ if form.inputs[0].narrow.is_some() => &[Float, Half, BFloat16],
        _ if form.is_int4() => &[Int32, Half],
        Int8 if issuer.arch() == Arch::Dav3510 => &[Int32, Half, BFloat16, Int8, UInt8],
        Int8 => &[Int32, Half, Int8, UInt8],
        Half | BFloat16 | Float => &[Float, Half, BFloat16, Int8, UInt8],
        _ => return issuer.refuse_form(input.cpp_name(), "half, bfloat16_t, float, int8_t, int4b_t"),
    };
    if outputs.contains(&output) {
        return Some(());
    }
    let input = input_name(form);
    let allowed: Vec<_> = outputs.iter().map(|output| output.cpp_name()).collect();
    issuer.refuse_form(&format!("{input}, C_TYPE::T = {}", output.cpp_name()), &allowed.join(", "))
}

fn input_name(form: &Form) -> &'static str {
    match form.inputs[0].narrow {
        Some(narrow) => narrow.cpp_name(),
        None if form.is_int4() => "int4b_t",
        None => form.config.input.cpp_name(),
    }
}

/// What only some chips have.
fn check_chip(issuer: &mut Issuer, form: &Form) -> Option<()> {
    let arch = issuer.arch();
    if matches!(form.policy, Policy::SplitM | Policy::SplitN) {
        issuer.require(Feature::SplitM)?;
    }
    let is_by_columns =
        form.inputs.iter().chain([&form.c]).any(|matrix| matrix.format == Format::ColumnMajor);
    let is_local = form.inputs.iter().any(|input| input.home != Home::Gm);
    let lacking = [
        ("int4b_t", form.is_int4() && arch != Arch::Dav2201),
        ("SparseMatmulType", form.is_sparse() && arch != Arch::Dav2201),
        ("CubeFormat::COLUMN_MAJOR", is_by_columns && arch != Arch::Dav3510),
        ("enableRelu", form.options.rectifies && arch != Arch::Dav3510),
        ("TPosition::VECOUT, TPosition::TSCM", is_local && arch == Arch::Dav3002),
        ("MatmulPolicy", form.policy != Policy::Default && arch == Arch::Dav3002),
    ];
    match lacking.into_iter().find(|(_, is_lacking)| *is_lacking) {
        Some((what, _)) => issuer.refuse_form(what, ""),
        None => Some(()),
    }
}

/// What the rules of `TCubeTiling` leave open.
pub(super) fn check_tiling(issuer: &mut Issuer, form: &Form, tiling: &TCubeTiling) -> Option<()> {
    let bias = form.config.bias;
    let accumulator = form.accumulator();
    let is_narrow = bias == DType::Half || (bias == DType::BFloat16 && issuer.arch() == Arch::Dav3510);
    if tiling.is_bias == 1 && bias != accumulator && (accumulator.is_integer() || !is_narrow) {
        let form = format!("{}, BIAS_TYPE::T = {}", input_name(form), bias.cpp_name());
        issuer.refuse_form(&form, accumulator.cpp_name())?;
    }
    check_sides(issuer, &[("M", tiling.m), ("N", tiling.n), ("Ka", tiling.ka), ("Kb", tiling.kb)])
        .then_some(())?;
    check_extents(issuer, [tiling.single_core_m, tiling.single_core_n, tiling.single_core_k]).then_some(())?;
    let TCubeTiling { base_m, base_n, base_k, .. } = *tiling;
    let values = || format!("baseM = {base_m}, baseN = {base_n}, baseK = {base_k}").into();
    let shape = |what, rule| MatmulFault::Shape { what, rule, values: values() };
    let block_bytes =
        (u64::from(base_m.max(base_n)) * u64::from(base_k)).saturating_mul(form.config.bits(0)) / 8;
    let rules = [
        (
            form.options.shares_l0 && block_bytes > SHARED_L0_BYTES,
            shape("isA2B2Shared", "max(baseM, baseN) × baseK × sizeof(T) ≤ 32 KiB"),
        ),
        (
            form.is_sparse() && base_k < tiling.single_core_k && !base_k.is_multiple_of(64),
            shape("SparseMatmulType", "baseK % 64 = 0"),
        ),
    ];
    refuse_first(issuer, rules)
}

/// `dbL0A`, `dbL0B` and `dbL0C` may only be 1 or 2, but the library makes one of those of any value, and Huawei's sample
/// `matmul_s4` counts on it: `tbuf_pool_l0_base.h` and `cube_out_buffer_no_unit_flag.h`.
pub(super) fn settle_buffering(issuer: &mut Issuer, tiling: &mut TCubeTiling) {
    let given = [tiling.db_l0a, tiling.db_l0b, tiling.db_l0c];
    if given.iter().all(|count| matches!(*count, 1 | 2)) {
        return;
    }
    let are_operands_doubled = (tiling.db_l0a.wrapping_sub(1) & tiling.db_l0b.wrapping_sub(1)) != 0;
    tiling.db_l0a = if are_operands_doubled { 2 } else { 1 };
    tiling.db_l0b = tiling.db_l0a;
    tiling.db_l0c = if tiling.db_l0c == 2 { 2 } else { 1 };
    let taken = [tiling.db_l0a, tiling.db_l0b, tiling.db_l0c];
    issuer.report(Fault::Matmul(MatmulFault::OddBuffering { given: given.map(u32::cast_signed), taken }));
}

/// The tiling with which the engine gives the same results. It computes one block at a time, so where the library
/// pairs blocks along N without holding all of K, it holds one.
pub(super) fn as_modelled(form: &Form, mut tiling: TCubeTiling) -> TCubeTiling {
    let holds_k = u64::from(tiling.step_kb) * u64::from(tiling.base_k) >= tiling.single_core_k.into();
    if form.options.pairs_blocks && !holds_k && tiling.step_n == 2 && tiling.depth_b1.is_multiple_of(2) {
        tiling.step_n = 1;
        tiling.depth_b1 /= 2;
    }
    tiling
}

/// The faults of a tiling: those that shapes of the kernel's own would mend, and the others.
pub(super) fn tiling_faults(
    chip: &Chip,
    config: &MatmulConfig,
    tiling: &TCubeTiling,
) -> (Vec<Fault>, Vec<Fault>) {
    let mut faults = tiling.check(chip, config);
    // The library's loops need only that one step divides the other, whatever K is.
    let [shorter, longer] = [tiling.step_ka.min(tiling.step_kb), tiling.step_ka.max(tiling.step_kb)];
    if longer.is_multiple_of(shorter) {
        faults.retain(|fault| !matches!(fault, Fault::Tiling(BrokenRule::MdlChunks { .. })));
    }
    faults.into_iter().partition(|fault| matches!(fault, Fault::Tiling(BrokenRule::Exceeds { .. })))
}

/// Whether M, N and K can be simulated. If not, the run stops.
pub(super) fn check_extents(issuer: &mut Issuer, [m, n, k]: [u32; 3]) -> bool {
    if check_sides(issuer, &[("singleCoreM", m), ("singleCoreN", n), ("singleCoreK", k)]) && k > MAX_DEPTH {
        issuer.refuse(Fault::NotModelled(Gap::MatmulSize));
    }
    !issuer.machine.faults.stopped
}

/// The same for the sides of matrices, by their names. Each has the bits of an `int32_t`.
pub(super) fn check_sides(issuer: &mut Issuer, sides: &[(&'static str, u32)]) -> bool {
    if let Some(&(name, value)) = sides.iter().find(|(_, value)| value.cast_signed() < 0) {
        issuer.refuse(Fault::Matmul(MatmulFault::NegativeExtent { name, value: value.cast_signed() }));
    } else if sides.iter().any(|(_, value)| *value > MAX_SIDE) {
        issuer.refuse(Fault::NotModelled(Gap::MatmulSize));
    }
    !issuer.machine.faults.stopped
}

/// A setter's tensor has to lie where its `MatmulType` says.
pub(super) fn admit_tensor(
    issuer: &mut Issuer,
    form: &Form,
    purpose: Purpose,
    given: Given,
) -> Option<Address> {
    let address = issuer.admit(given.address)?;
    let home = match address.memory() {
        None => Home::Gm,
        Some(Memory::Ub) => Home::Ub,
        Some(Memory::L1) => Home::L1,
        Some(memory) => return issuer.refuse_form(memory.name(), "GM, UB, L1").and(None),
    };
    let call = issuer.call.name();
    if home == Home::Ub && issuer.core().instance.role == Role::Cube {
        issuer.refuse(Fault::Matmul(excludes("TPosition::VECOUT", "ASCENDC_CUBE_ONLY, MatmulImpl")))?;
    }
    if let Some(operand) = purpose.scaled_operand()
        && form.inputs[operand].scales.is_none_or(|(declared, _)| declared != home)
    {
        let declared = match home {
            Home::Gm => "MatmulTypeWithScale<…, TPosition::GM>",
            Home::Ub => "MatmulTypeWithScale<…, TPosition::VECOUT>",
            Home::L1 | Home::L0C => "MatmulTypeWithScale<…, TPosition::TSCM>",
        };
        issuer.refuse(Fault::Matmul(needs(SCALE_SETTERS[operand], declared)))?;
    }
    let Some(operand) = purpose.operand() else { return Some(address) };
    let declared = form.inputs[operand].home;
    let tensor = match declared {
        Home::Gm => "GlobalTensor (MatmulType<TPosition::GM>)",
        Home::Ub => "LocalTensor<UB> (MatmulType<TPosition::VECOUT>)",
        Home::L1 | Home::L0C => "LocalTensor<L1> (MatmulType<TPosition::TSCM>)",
    };
    let rules = [
        (home != declared, needs(call, tensor)),
        (form.is_int4() && operand == 0 && given.is_transposed, excludes("int4b_t", "isTransposeA = true")),
        (
            form.is_sparse() && operand == 1 && !given.is_transposed,
            needs("SparseMatmulType", "isTransposeB = true"),
        ),
    ];
    refuse_first(issuer, rules)?;
    let is_transposed = given.is_transposed;
    if is_transposed != [form.config.trans_a, form.config.trans_b][operand] && form.config.input.size() != 2 {
        issuer.report(Fault::Matmul(MatmulFault::UndeclaredTranspose { is_transposed }));
    }
    Some(address)
}

/// For `Iterate`, which some objects lack.
pub(super) fn check_iterate(
    issuer: &mut Issuer,
    form: &Form,
    tiling: &TCubeTiling,
    is_paired: bool,
) -> Option<()> {
    let what = "Iterate";
    let rules = [
        (form.options.is_dual_master, excludes(what, "enableMixDualMaster")),
        (form.policy == Policy::NBuffer33, excludes(what, "NBuffer33MatmulPolicy")),
        (
            is_paired && issuer.arch() != Arch::Dav3510,
            needs("A_TYPE::ibShare && B_TYPE::ibShare", "IterateAll(GlobalTensor)"),
        ),
        (
            form.options.pairs_blocks && tiling.step_m.max(tiling.step_n) > 1,
            MatmulFault::NotModelled("Iterate (ScheduleType::OUTER_PRODUCT, doSpecialMDL)"),
        ),
    ];
    refuse_first(issuer, rules)
}

/// The tensors and the shapes that a computation starts with.
pub(super) fn check_computation(issuer: &mut Issuer, form: &Form, engine: &Engine<Operands>) -> Option<()> {
    let operands = &engine.stages;
    for (operand, missing) in ["SetTensorA", "SetTensorB"].into_iter().enumerate() {
        if operands.inputs[operand].source.is_none() && !form.inputs[operand].has_callback {
            issuer.refuse(Fault::MatmulOrder { missing })?;
        }
    }
    for (operand, missing) in SCALE_SETTERS.into_iter().enumerate() {
        if form.inputs[operand].scales.is_some() && operands.scales[operand].source.is_none() {
            issuer.refuse(Fault::MatmulOrder { missing })?;
        }
    }
    if form.is_sparse() && operands.sparse_index.is_none() {
        issuer.refuse(Fault::MatmulOrder { missing: "SetSparseIndex" })?;
    }
    let [m, n, k] = engine.progress.extents;
    let TCubeTiling { base_m, base_n, base_k, step_m, step_ka, step_kb, .. } = engine.tiling;
    // The cores may not cut an operand in NZ inside its fractals.
    let cuts = [
        (("singleCoreM", engine.tiling.single_core_m), engine.tiling.m, m),
        (("singleCoreN", engine.tiling.single_core_n), engine.tiling.n, n),
    ];
    for (input, (field, whole, own)) in form.inputs.iter().zip(cuts) {
        let is_cut = input.home == Home::Gm && field.1 < whole && own == u64::from(field.1);
        if input.format == Format::Nz && is_cut && !field.1.is_multiple_of(16) {
            issuer.refuse(Fault::Tiling(BrokenRule::NotAMultiple { field, of: 16 }))?;
        }
    }
    let mut require = |holds: bool, what, rule, values: &dyn Fn() -> alloc::string::String| {
        if holds {
            Some(())
        } else {
            issuer.refuse(Fault::Matmul(MatmulFault::Shape { what, rule, values: values().into() }))
        }
    };
    let shape = || format!("M = {m}, N = {n}, K = {k}, baseM = {base_m}, baseN = {base_n}, baseK = {base_k}");
    let is_row = matches!(form.inputs[0].format, Format::Vector | Format::Scalar);
    require(!is_row || m <= 1, "CubeFormat::VECTOR", "M = 1", &shape)?;
    require(!form.is_sparse() || k.is_multiple_of(8), "SparseMatmulType", "K % 8 = 0", &shape)?;
    if form.inputs[0].scales.is_some() {
        let what = "MatmulTypeWithScale";
        let depth = u64::from(base_k);
        require(k <= depth || depth.is_multiple_of(narrow::PAIR), what, "baseK % 64 = 0", &shape)?;
        let is_in_gm = form.inputs.iter().all(|input| input.home == Home::Gm);
        require(is_in_gm || k.div_ceil(32).is_multiple_of(2), what, "Ceil(K, 32) % 2 = 0", &shape)?;
    }
    if form.policy == Policy::SplitN {
        let is_one_block = m <= base_m.into() && n <= base_n.into() && k <= base_k.into();
        require(
            is_one_block && n.is_multiple_of(FRACTAL),
            "SplitNMatmulPolicy",
            "M = baseM, N = baseN, K = baseK",
            &shape,
        )?;
    }
    if form.policy == Policy::NBuffer33 {
        let steps = || format!("{}, stepM = {step_m}, stepKa = {step_ka}, stepKb = {step_kb}", shape());
        let holds_a =
            m <= u64::from(step_m) * u64::from(base_m) && engine.k_blocks() <= step_ka.min(step_kb).into();
        let rule = "M ≤ stepM × baseM, K ≤ stepKa × baseK, stepKa = stepKb, stepM ≤ 3, stepKa ≤ 3";
        require(
            holds_a && step_m.max(step_ka).max(step_kb) <= KEPT_BLOCKS,
            "NBuffer33MatmulPolicy",
            rule,
            &steps,
        )?;
    }
    for (operand, feed) in engine.feeds.iter().enumerate() {
        let input = form.inputs[operand];
        let [base, own] = match feed.order {
            OperandOrder::AlongK => [base_k.into(), k],
            OperandOrder::AcrossK => [[base_m, base_n][operand].into(), [m, n][operand]],
        };
        let row = operands.inputs[operand].stored[feed.stored_axes()[1]];
        let is_in_strips = input.format == Format::Nz || input.home == Home::L1 || input.has_callback;
        let starts_strips = own <= base || (base * feed.bits / 8).is_multiple_of(BLOCK_BYTES);
        let rule = match (feed.order, operand) {
            (OperandOrder::AlongK, _) => "baseK % C0 = 0",
            (OperandOrder::AcrossK, 0) => "baseM % C0 = 0",
            (OperandOrder::AcrossK, _) => "baseN % C0 = 0",
        };
        require(
            !is_in_strips || starts_strips,
            ["A_TYPE::format == CubeFormat::NZ", "B_TYPE::format == CubeFormat::NZ"][operand],
            rule,
            &shape,
        )?;
        let lengths =
            || format!("{} = {own} ({row})", if feed.order == OperandOrder::AlongK { "K" } else { "N" });
        let is_even = own.is_multiple_of(2) && (is_in_strips || row.is_multiple_of(2));
        require(!form.config.is_packed[0] || is_even, input_name(form), "K % 2 = 0, N % 2 = 0", &lengths)?;
    }
    check_pitches(issuer, form, engine)?;
    check_row_lengths(issuer, form, engine)
}

/// The rows of an operand in GM may not all start in one place. The library asserts that `SetOrgShape` is given no 0.
fn check_pitches(issuer: &mut Issuer, form: &Form, engine: &Engine<Operands>) -> Option<()> {
    let extents = engine.progress.extents;
    let rules = [0, 1].map(|operand| {
        let input = form.inputs[operand];
        let [across, along] = engine.feeds[operand].stored_axes();
        let is_by_rows = input.home == Home::Gm
            && input.format == Format::Nd
            && input.layout == Layout::None
            && !input.has_callback;
        let has_rows = !extents.contains(&0) && [extents[operand], extents[2]][across] > 1;
        let is_empty = engine.stages.inputs[operand].stored[along] == 0;
        let length = [["orgM", "orgKa"], ["orgN", "orgKb"]][operand][along];
        (is_by_rows && has_rows && is_empty, MatmulFault::EmptyRows { operand: ["A", "B"][operand], length })
    });
    refuse_first(issuer, rules)
}

/// Before the 950, the pitch of a copy from ND has 16 bits, unless `intrinsicsCheck` has the library copy row by row.
fn check_row_lengths(issuer: &mut Issuer, form: &Form, engine: &Engine<Operands>) -> Option<()> {
    if form.options.takes_long_rows || issuer.arch() == Arch::Dav3510 {
        return Some(());
    }
    let rules = [0, 1].map(|operand| {
        let input = form.inputs[operand];
        let feed = &engine.feeds[operand];
        let length = engine.stages.inputs[operand].stored[feed.stored_axes()[1]];
        let is_copied = input.format == Format::Nd && input.home != Home::L1 && !input.has_callback;
        let is_long = length * feed.bits.min(8) / 8 > MAX_ROW;
        (is_copied && is_long, MatmulFault::LongRows { operand: ["A", "B"][operand], length })
    });
    refuse_first(issuer, rules)
}
