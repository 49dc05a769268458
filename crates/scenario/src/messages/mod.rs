//! Puts the device's faults into words, with the user's own numbers.

mod launch;
mod memory;
mod output;
mod queue;
mod tiling;

use alloc::vec::Vec;

use ascend_device::Chip;
use ascend_device::record::{Diagnostic, Fault, Instance, Role, Site};

pub(crate) use self::output::{coverage, script, wrong_values};
use crate::Finding;
use crate::text::{Text, text};

/// A fault that is known from the tiling alone.
pub(crate) fn before_launch(fault: Fault, chip: &Chip) -> Finding {
    describe(&Diagnostic { fault, site: None, count: 1 }, chip)
}

pub(crate) fn describe(diagnostic: &Diagnostic, chip: &Chip) -> Finding {
    let call = diagnostic.site.map_or("", |site| site.call.name());
    let mut finding = match &diagnostic.fault {
        Fault::BlockCount { asked } => launch::block_count(*asked),
        Fault::MixGroups { asked, groups } => launch::mix_groups(*asked, *groups, chip),
        Fault::DynamicUb { asked, capacity } => launch::dynamic_ub(*asked, *capacity),
        Fault::Unsupported(feature) => launch::unsupported(*feature, chip),
        Fault::NotModelled(what) => launch::not_modelled(what),
        Fault::OverBudget(limit) => launch::over_budget(*limit),
        Fault::Tiling(rule) => tiling::broken_rule(*rule),
        Fault::Capacity { memory, capacity, buffers } => memory::capacity(*memory, *capacity, buffers, chip),
        Fault::ReservedUb { used, usable } => memory::reserved_ub(*used, *usable),
        Fault::Parameter { name, value, allowed, multiple_of } => {
            memory::parameter(call, name, *value, allowed, *multiple_of)
        }
        Fault::CopyTruncated { dtype, count } => memory::copy_truncated(*dtype, *count, chip),
        Fault::OutOfBounds(overrun) => memory::out_of_bounds(call, overrun),
        Fault::Padding(overrun) => memory::padding(call, overrun),
        Fault::Misaligned { tensor, address, offset } => memory::misaligned(call, tensor, *address, *offset),
        Fault::Queue { queue, fault } => queue::misuse(call, queue, fault),
        Fault::MatmulOrder { missing } => queue::matmul_order(call, missing),
        Fault::Deadlock { waiting } => queue::deadlock(waiting),
    };
    finding.count = diagnostic.count;
    finding.block = diagnostic.site.map(|site| site.instance.block);
    finding
}

/// Folds findings of one code into one, and puts the root cause first.
pub(crate) fn fold(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| (finding.severity, finding.code));
    findings.dedup_by(|later, first| {
        let repeats = later.code == first.code;
        if repeats {
            first.count += later.count;
            first.message = first.message.then(&later.message);
            if !first.hint.en().contains(later.hint.en()) {
                first.hint = first.hint.then(&later.hint);
            }
        }
        repeats
    });
    findings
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

/// `core 3, tile 2`.
fn place(site: &Site) -> Text {
    let core = core(site.instance);
    match site.tile {
        Some(tile) => text!("{core}, tile {tile}", "{core}，数据块 {tile}"; core),
        None => core,
    }
}

/// The items with semicolons between them.
fn list(items: impl Iterator<Item = Text>) -> Text {
    items.reduce(|all, next| text!("{all}; {next}", "{all}；{next}"; all, next)).unwrap_or_default()
}
