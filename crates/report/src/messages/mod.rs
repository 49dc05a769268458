//! Puts the device's faults into words, with the user's own numbers.

mod basis;
mod chip;
mod conventions;
mod cube;
mod fold;
mod hazards;
mod launch;
mod matmul;
mod memory;
mod output;
mod queue;
mod sync;
mod tiling;
mod vector;

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use ascend_device::record::{Diagnostic, Discouraged, Fault, Instance, Line, Role, Site};
use ascend_device::{Chip, HardEvent};
use ascend_finding::text::{Text, text};
use ascend_finding::{Code, Finding};

pub use self::basis::{empty_tensors, not_finite, random_inputs};
pub use self::chip::first_generation;
pub use self::fold::{fold, tell_once};
pub use self::output::{
    SecondOpinion, count_causes, coverage, device_mismatch, idle_cores, mismatches, wrong_values,
};

/// A fault that is known from the tiling alone.
pub fn before_launch(fault: Fault, chip: &Chip) -> Finding {
    describe(&Diagnostic { fault, site: None, count: 1 }, chip)
}

pub fn describe(diagnostic: &Diagnostic, chip: &Chip) -> Finding {
    let call = diagnostic.site.map_or("", |site| site.call.name());
    let mut finding = match &diagnostic.fault {
        Fault::BlockCount { asked } => launch::block_count(*asked),
        Fault::MixGroups { asked, groups } => launch::mix_groups(*asked, *groups, chip),
        Fault::Unsupported(feature) => launch::unsupported(*feature, chip),
        Fault::NotModelled(what) => launch::not_modelled(*what),
        Fault::OverBudget(limit) => launch::over_budget(*limit),
        Fault::Tiling(rule) => tiling::broken_rule(*rule),
        Fault::Capacity { memory, capacity, buffers } => memory::capacity(*memory, *capacity, buffers, chip),
        Fault::ReservedUb { used, usable } => memory::reserved_ub(*used, *usable),
        Fault::Parameter { name, value, allowed, multiple_of } => {
            memory::parameter(call, name, *value, allowed, *multiple_of)
        }
        Fault::CopyTruncated { dtype, count, .. } => memory::copy_truncated(*dtype, *count, chip),
        Fault::OutOfBounds(overrun) => memory::out_of_bounds(call, overrun),
        Fault::Padding(overrun) => memory::padding(call, overrun),
        Fault::Misaligned { tensor, address, offset } => memory::misaligned(call, tensor, *address, *offset),
        Fault::Queue { queue, fault } => queue::misuse(call, queue, fault),
        Fault::Deadlock { waiting } => queue::deadlock(waiting),
        Fault::PipeRace(race) => hazards::pipe_race(race),
        Fault::CoreOverlap(race) => hazards::core_overlap(race),
        Fault::Uninitialized { origin, reaches } => hazards::uninitialized(origin, reaches),
        Fault::Discouraged(Discouraged::ManyBuffers { position, count, ids }) => {
            conventions::many_buffers(*position, *count, *ids)
        }
        _ if cfg!(not(feature = "source")) => unworded(call),
        Fault::DynamicUb { asked, capacity } => launch::dynamic_ub(*asked, *capacity),
        Fault::NoSuchForm { form, allowed } => launch::no_such_form(form, allowed, chip),
        Fault::WildAddress(tensor) => memory::wild_address(call, tensor.as_deref()),
        Fault::OperandOverlap(tensor) => memory::operand_overlap(call, tensor),
        Fault::MatmulOrder { missing } => queue::matmul_order(call, missing),
        Fault::Leak { held } => queue::leak(held),
        Fault::WrongState { queue, state } => queue::wrong_state(call, queue, *state),
        Fault::NeedsValues => hazards::needs_values(),
        Fault::Flag { event, id, fault } => hazards::flag(*event, *id, *fault),
        Fault::Sync(fault) => sync::describe(diagnostic.site, fault),
        Fault::ScalarBarrier => hazards::scalar_barrier(),
        Fault::AtomicLeftOn => hazards::atomic_left_on(),
        Fault::DataCache { hazard, race, is_certain } => conventions::data_cache(*hazard, race, *is_certain),
        Fault::Discouraged(what) => conventions::discouraged(call, what),
        Fault::Workspace { fault, is_certain } => conventions::workspace(call, fault, *is_certain),
        Fault::UnsignalledWait => conventions::unsignalled_wait(),
        Fault::NoStaging => conventions::no_staging(),
        Fault::Cube(fault) => cube::describe(call, fault),
        Fault::Matmul(fault) => matmul::describe(call, fault),
        Fault::Vector(fault) => vector::describe(diagnostic.site.map(|site| site.call), fault, chip),
    };
    finding.count *= diagnostic.count;
    if let Some(site) = &diagnostic.site {
        finding.block = Some(site.instance.block);
        finding.tile = site.tile;
        finding.place = Some(exact_place(site, &diagnostic.fault));
    }
    finding
}

/// Stands in for the words of a fault that no built-in kernel can have, which would weigh on the page's first load.
fn unworded(call: &'static str) -> Finding {
    Finding::new(Code::NotModelled, Text::code(call), Text::default())
}

/// The device's diagnostics as findings, for kernels that no scenario names.
pub fn explain_diagnostics(diagnostics: &[Diagnostic], chip: &Chip) -> Vec<Finding> {
    fold(diagnostics.iter().map(|diagnostic| describe(diagnostic, chip)).collect())
}

/// `core 3, tile 2, call 17 (DataCopy), bytes [224, 250) of z`.
fn exact_place(site: &Site, fault: &Fault) -> Text {
    let place = place(site);
    let step = site.step + 1;
    let call = site.call.name();
    let place = text!("{place}, call {step} ({call})", "{place}，第 {step} 次调用（{call}）"; place);
    let (tensor, Range { start, end }) = match fault {
        Fault::CopyTruncated { tensor, dropped, .. } => (tensor, dropped),
        Fault::OutOfBounds(overrun) | Fault::Padding(overrun) => (&overrun.tensor, &overrun.bytes),
        Fault::PipeRace(race) | Fault::CoreOverlap(race) | Fault::DataCache { race, .. } => {
            (&race.tensor, &race.bytes)
        }
        _ => return place,
    };
    text!("{place}, bytes [{start}, {end}) of {tensor}", "{place}，{tensor} 的字节 [{start}, {end})"; place)
}

/// `MTE2_V`.
fn event_name(HardEvent(from, to): HardEvent) -> String {
    [from.name(), "_", to.name()].concat()
}

/// `core 3`, or for the cores of a mix group `core 3 (cube)` and `core 3 (V1)`.
fn core(instance: Instance) -> Text {
    let block = instance.block;
    match instance.role {
        Role::Cube => text!("core {block} (cube)", "核 {block}（Cube）"),
        Role::Vector(1..) => text!("core {block} (V1)", "核 {block}（V1）"),
        Role::Vector(0) | Role::Coupled => text!("core {block}", "核 {block}"),
    }
}

/// `core 3, tile 2`, or `core 3, line 41` for a kernel that runs from source.
fn place(site: &Site) -> Text {
    let core = core(site.instance);
    let place = match site.tile {
        Some(tile) => text!("{core}, tile {tile}", "{core}，Tiling 块 {tile}"; core),
        None => core,
    };
    match site.line.map(Line::number) {
        Some(line) => text!("{place}, line {line}", "{place}，第 {line} 行"; place),
        None => place,
    }
}
