//! Costs that only a rewrite removes: a scalar loop, idle cores, and small or unaligned copies. Their gain is a bound,
//! except where the kernel runs on more cores as it is.

use alloc::vec::Vec;

use ascend_device::record::{Account, Copies, Line};
use ascend_report::profile::Advice;

use super::changes::Changes;
use super::subject::{Subject, Worth, copy_pipe};
use super::trials::Trials;
use super::words;

/// A line belongs to a scalar loop if it takes this share of what the loop's costliest line does.
const PART_OF_A_LOOP: f64 = 0.03;
/// A copy of fewer bytes spends longer on its latency than on them.
const SMALL_COPY_BYTES: u64 = 4096;
/// A shorter row wastes much of the line of GM that it lies in.
const SHORT_ROW_BYTES: u64 = 256;
/// A core has to make so many transfers for larger ones to be possible.
const MANY_TRANSFERS: f64 = 8.0;
/// One more block is of use only if it gets about this much of the traffic.
const LEAST_BYTES_PER_BLOCK: u64 = 1024;

/// The lines of `accounts`, the costliest first.
fn ranked<'a>(accounts: impl Iterator<Item = &'a Account>, cost: impl Fn(&Account) -> f64) -> Vec<Line> {
    let mut accounts: Vec<&Account> = accounts.collect();
    accounts.sort_by(|a, b| cost(b).total_cmp(&cost(a)));
    let mut lines = Vec::new();
    for account in accounts {
        if !lines.contains(&account.line) {
            lines.push(account.line);
        }
    }
    lines
}

fn copy_time(account: &Account) -> f64 {
    account.busy[copy_pipe(account) as usize]
}

/// The copies that a user writes. Those of a Matmul object follow from its tiling.
fn own_copies(subject: &Subject) -> impl Iterator<Item = &Account> + Clone {
    subject.accounts().filter(|it| it.copies.count > 0 && subject.text(it.line).contains("DataCopy"))
}

fn sum<'a>(accounts: impl Iterator<Item = &'a Account>) -> Copies {
    accounts.fold(Copies::default(), |all, Account { copies, .. }| Copies {
        count: all.count + copies.count,
        bytes: all.bytes + copies.bytes,
        rows: all.rows + copies.rows,
        unaligned: all.unaligned + copies.unaligned,
        at_peak: all.at_peak + copies.at_peak,
    })
}

pub(super) async fn scalar_loop(trials: &mut Trials<'_>) -> Option<Advice> {
    let subject = trials.subject;
    let cost = |account: &Account| account.scalar_accesses + account.scalar_code;
    let costliest = subject.accounts().map(cost).fold(0.0, f64::max);
    let in_loop = subject.accounts().filter(|it| cost(it) > 0.0 && cost(it) >= PART_OF_A_LOOP * costliest);
    let mean: f64 = in_loop.clone().map(|it| cost(it) / subject.cores_of(it)).sum();
    let accesses: f64 = in_loop.clone().map(|it| it.scalar_accesses).sum();
    let all: f64 = in_loop.clone().map(cost).sum();
    // Where only some cores run the loop, its mean says too little.
    let on_working_cores = mean * f64::from(subject.launched_blocks()) / f64::from(subject.working_blocks());
    let most = subject.total() - subject.floor_without_scalar_work();
    let is_a_loop = accesses >= 0.1 * all || costliest >= 0.3 * all;
    if !is_a_loop || !subject.is_worth(most.min(all), Worth::OF_A_BOUND) {
        return None;
    }
    let lines = ranked(in_loop, cost);
    // Where the loop is nearly all of the run, no trial makes the bound closer.
    let gain = if on_working_cores >= 0.8 * subject.total() {
        most
    } else {
        let changes = Changes { free_scalar_work: lines.clone(), ..Changes::default() };
        match trials.time(&changes).await {
            Some(cycles) => most.min(subject.total() - cycles),
            None => most.min(on_working_cores),
        }
    };
    let work =
        if accesses >= 0.1 * all { words::ScalarWork::Elements } else { words::ScalarWork::Arithmetic };
    subject.is_worth(gain, Worth::OF_A_BOUND).then(|| words::scalar_loop(subject, &lines, work, gain))
}

pub(super) async fn idle_cores(trials: &mut Trials<'_>) -> Option<Advice> {
    let subject = trials.subject;
    let working = subject.working_blocks();
    let available = subject.available_blocks();
    if subject.is_sampled || subject.estimate.lines.launches != 1 || 4 * working > 3 * available {
        return None;
    }
    // Blocks that write nothing may still do their share of a reduction.
    let members = subject.launch.kind.roles(&subject.launcher.chip).len();
    let traffic = subject
        .summaries
        .chunks(members)
        .map(|cores| cores.iter().map(|core| core.gm_bytes_read + core.gm_bytes_written).sum::<u64>());
    let heaviest = traffic.clone().max()?;
    let working = working.max(traffic.clone().filter(|bytes| 4 * bytes >= heaviest).count() as u32);
    let most_blocks = (traffic.sum::<u64>() / LEAST_BYTES_PER_BLOCK).min(available.into()) as u32;
    let work = (subject.total() - subject.starting(working)) * f64::from(working);
    let time_on =
        |blocks: u32| subject.starting(blocks) + (work / f64::from(blocks)).max(subject.on_the_bus());
    let most = subject.total() - (working + 1..=most_blocks).map(time_on).reduce(f64::min)?;
    if 4 * working > 3 * available || !subject.is_worth(most, Worth::OF_A_CLOSE_BOUND) {
        return None;
    }
    match try_more_blocks(trials, working).await {
        Some((blocks, cycles)) => Some(words::more_blocks(subject, working, blocks, cycles)),
        None => subject.is_worth(most, Worth::OF_A_BOUND).then(|| words::idle_cores(subject, working, most)),
    }
}

/// The best number of blocks on which the unchanged kernel gives the same outputs, and its cycles. Only values can show
/// that it shares its work out by `GetBlockNum()`.
async fn try_more_blocks(trials: &mut Trials<'_>, working: u32) -> Option<(u32, f64)> {
    let subject = trials.subject;
    if !subject.has_output_values() || working < subject.launch.num_blocks {
        return None;
    }
    let available = subject.available_blocks();
    let powers_of_two = (1..=available.ilog2()).rev().map(|power| 1 << power).filter(|it| *it < available);
    let mut best: Option<(u32, f64)> = None;
    for blocks in [available].into_iter().chain(powers_of_two).take_while(|it| *it > working).take(3) {
        let outcome = trials.compare(&Changes { num_blocks: Some(blocks), ..Changes::default() }).await;
        if let Some(cycles) = outcome.cycles().filter(|cycles| best.is_none_or(|(_, least)| *cycles < least))
        {
            best = Some((blocks, cycles));
        }
    }
    best.filter(|(_, cycles)| subject.is_worth(subject.total() - cycles, Worth::OF_A_CLOSE_BOUND))
}

pub(super) async fn unaligned_copies(trials: &mut Trials<'_>) -> Option<Advice> {
    let subject = trials.subject;
    let unaligned = own_copies(subject).filter(|it| 2 * it.copies.unaligned >= it.copies.count);
    let lines = ranked(unaligned.clone(), copy_time);
    let time: f64 = unaligned.map(|it| copy_time(it) / subject.cores_of(it)).sum();
    if !subject.is_worth(time.min(subject.total() - subject.floor()), Worth::OF_A_CLOSE_BOUND) {
        return None;
    }
    let cycles = trials.time(&Changes { aligned: lines.clone(), ..Changes::default() }).await?;
    let gain = subject.total() - cycles;
    subject.is_worth(gain, Worth::OF_A_CLOSE_BOUND).then(|| words::unaligned_copies(subject, &lines, gain))
}

pub(super) fn small_copies(subject: &Subject) -> Option<Advice> {
    let is_small = |account: &&Account| {
        let Copies { count, bytes, rows, .. } = account.copies;
        let cores = subject.cores_of(account);
        (bytes < count * SMALL_COPY_BYTES && count as f64 >= MANY_TRANSFERS * cores)
            || (bytes < rows * SHORT_ROW_BYTES && rows as f64 >= MANY_TRANSFERS * MANY_TRANSFERS * cores)
    };
    let small = own_copies(subject).filter(is_small);
    let beyond_peak: f64 =
        small.clone().map(|it| (copy_time(it) - it.copies.at_peak) / subject.cores_of(it)).sum();
    // Larger tiles also save on vector instructions and scalar work, so only the floor bounds the gain.
    let most = subject.total() - subject.floor();
    subject
        .is_worth(most.min(beyond_peak), Worth::OF_A_BOUND)
        .then(|| words::small_copies(subject, &ranked(small.clone(), copy_time), sum(small), most))
}
