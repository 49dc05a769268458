//! The time of each line of a source, averaged over the cores as the pipes' times are.

use alloc::{string::String, vec::Vec};

use ascend_device::record::Role;
use ascend_report::profile::LineTime;

use super::{column, core_kind, cores_of_kind, used_pipes};
use crate::run::Run;

/// Thousands of lines have to add up to their pipe's time, so they keep more digits than that does.
const STEPS_PER_MICROSECOND: f64 = 1e6;

/// The costliest first, by busy time and wait together. `files` are the names of the source's files.
pub fn lines(run: &Run, files: &[String]) -> Vec<LineTime> {
    let Some(outcome) = &run.outcome else { return Vec::new() };
    let mut lines = Vec::new();
    for (role, pipe) in used_pipes(run, &outcome.estimate) {
        let cycles_per_microsecond = cores_of_kind(run, role) * f64::from(run.chip.running_megahertz());
        let mean = |cycles: f64| {
            (cycles * STEPS_PER_MICROSECOND / cycles_per_microsecond + 0.5) as u64 as f64
                / STEPS_PER_MICROSECOND
        };
        let accounts = outcome.estimate.lines.accounts().iter();
        for account in accounts.filter(|account| account.is_on_cube == (role == Role::Cube)) {
            let busy_us = mean(account.busy[pipe as usize]);
            let wait_us = mean(account.waited[pipe as usize]);
            if let Some(file) = files.get(account.line.file()).filter(|_| busy_us + wait_us > 0.0) {
                let number = account.line.number();
                let mut line =
                    LineTime::new(file.clone(), number, pipe.name(), core_kind(role), column(role, pipe));
                line.busy_us = busy_us;
                line.wait_us = wait_us;
                lines.push(line);
            }
        }
    }
    lines.sort_by(|a, b| (b.busy_us + b.wait_us).total_cmp(&(a.busy_us + a.wait_us)));
    lines
}
