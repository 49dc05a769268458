//! A report has one finding for each code, apart from the compiler's errors. This folds the repeats into the first.

use alloc::vec::Vec;

use ascend_finding::{Code, Finding, Location};
use ascend_spec::order::sort_by_number;

const MOST_LOCATIONS: usize = 8;

/// Folds findings of one code into one that has the words of all, and puts the root cause first.
pub fn fold(mut findings: Vec<Finding>) -> Vec<Finding> {
    sort_by_number(&mut findings, |finding| (finding.severity as u128) << 32 | finding.code as u128);
    findings.dedup_by(|later, first| {
        // Each of the compiler's errors is a mistake of its own, with its own notes.
        let repeats = later.code == first.code && later.code != Code::CompileError;
        if repeats {
            first.message = first.message.then(&later.message);
            first.hint = first.hint.then_once(&later.hint);
            count_in(first, later);
        }
        repeats
    });
    findings.iter_mut().for_each(|finding| shorten(&mut finding.locations));
    findings
}

/// Adds `finding`, but only its count and its places if its code is there already. This suits a forgotten step, which
/// shows in many places in much the same words.
pub fn tell_once(findings: &mut Vec<Finding>, mut finding: Finding) {
    match findings.iter_mut().find(|first| first.code == finding.code) {
        Some(first) => count_in(first, &mut finding),
        None => findings.push(finding),
    }
}

fn count_in(first: &mut Finding, repeat: &mut Finding) {
    first.count += repeat.count;
    first.locations.append(&mut repeat.locations);
    first.keys.append(&mut repeat.keys);
}

/// Keeps the first few that differ.
fn shorten(locations: &mut Vec<Location>) {
    for location in core::mem::take(locations) {
        if locations.len() < MOST_LOCATIONS && !locations.contains(&location) {
            locations.push(location);
        }
    }
}
