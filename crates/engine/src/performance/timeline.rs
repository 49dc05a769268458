//! The timeline. A run keeps none of it: the first request runs it again without values, and for a long run each
//! deeper zoom does so once more.

use alloc::{boxed::Box, string::String, vec::Vec};

use ascend_device::record::{self, Cause, Recorder};
use ascend_report::view::{Answer, Bar, TimeWindow, Timeline, WaitedFor};

use super::{chrome_trace, groups, lanes};
use crate::execution::Execution;
use crate::run::Run;

/// About 8 ms of work.
const SLICE: u64 = 8_000_000;
/// A run with no more calls than this is kept whole. A longer one is kept in about as many bars.
const MOST_BARS: u64 = 1 << 18;
const MOST_CELLS: u32 = 1 << 17;
const MOST_COLUMNS: u32 = 4096;

/// The recordings of one run.
#[derive(Default)]
pub(crate) struct Recordings {
    /// The window that is being recorded, as an empty recorder.
    running: Option<(Recorder, Box<dyn Execution>)>,
    whole: Option<Recorder>,
    closer: Option<Recorder>,
}

fn serves(have: &Recorder, wanted: &Recorder) -> bool {
    have.resolution <= wanted.resolution
        && (have.window.start <= wanted.window.start && wanted.window.end <= have.window.end)
        && (have.slots.start <= wanted.slots.start && wanted.slots.end <= have.slots.end)
}

impl Recordings {
    /// Records for a slice. It goes on with a recording that will serve `wanted`, and else begins `generous`.
    fn record(&mut self, run: &Run, wanted: &Recorder, generous: Recorder) -> Option<Recorder> {
        self.running.take_if(|(running, ..)| !serves(running, wanted));
        let (_, replay) = self.running.get_or_insert_with(|| {
            let mut replay = run.replay(None);
            replay.device().start_recording(generous.clone());
            (generous, replay)
        });
        let recording = replay.advance(SLICE).then(|| replay.device().take_recording())?;
        self.running = None;
        recording
    }

    /// The whole run, or `None` if it needs more slices.
    fn whole(&mut self, run: &Run, total: f64) -> Option<&Recorder> {
        if self.whole.is_none() {
            let calls: u64 =
                run.outcome.iter().flat_map(|outcome| &outcome.summaries).map(|core| core.calls).sum();
            let lanes = f64::from(groups(run)) * lanes(run).len() as f64;
            let resolution =
                if calls <= MOST_BARS { 0.0 } else { total / (MOST_BARS as f64 / lanes).min(32_768.0) };
            let slots = groups(run) as usize * run.workload.launch().kind.roles(&run.chip).len();
            let all = Recorder::new(0.0..total, resolution, 0..slots);
            self.whole = self.record(run, &all, all.clone());
        }
        self.whole.as_ref()
    }

    pub fn chrome_trace(&mut self, run: &Run) -> Answer {
        let Some(outcome) = &run.outcome else { return Answer::Nothing };
        self.whole(run, outcome.estimate.cycles)
            .map_or(Answer::Pending, |whole| Answer::Text(chrome_trace::write(run, whole)))
    }

    pub fn timeline(&mut self, run: &Run, window: &TimeWindow) -> Answer {
        let Some(total) = run.outcome.as_ref().map(|outcome| outcome.estimate.cycles) else {
            return Answer::Nothing;
        };
        let kinds = lanes(run);
        let megahertz = f64::from(run.chip.running_megahertz());
        let per_group = kinds.len() as u32;
        let members = run.workload.launch().kind.roles(&run.chip).len();
        let shown = window.lanes.start..window.lanes.end.min(groups(run) * per_group);
        let start = (window.us.start * megahertz).max(0.0);
        let end = (window.us.end * megahertz).min(total);
        let mut timeline = Timeline { calls: Vec::new(), bars: Vec::new() };
        if shown.is_empty() || start >= end {
            return Answer::Timeline(timeline);
        }
        let columns = window.width.min(MOST_COLUMNS).min(MOST_CELLS / shown.len() as u32).max(1);
        let slots =
            (shown.start / per_group) as usize * members..shown.end.div_ceil(per_group) as usize * members;
        let length = end - start;
        let resolution = (end - start) / f64::from(columns);
        // Bars up to two columns wide are still as fine as an eye can tell.
        let wanted = Recorder::new(start..end, 2.0 * resolution, slots.clone());

        let Some(whole) = self.whole(run, total) else { return Answer::Pending };
        if !serves(whole, &wanted) && !self.closer.as_ref().is_some_and(|closer| serves(closer, &wanted)) {
            // Wider and finer than asked, so that the next pan or zoom finds it there.
            let generous = Recorder::new(start - length..end + length, resolution / 2.0, slots);
            let Some(closer) = self.record(run, &wanted, generous) else { return Answer::Pending };
            self.closer = Some(closer);
        }
        let Some(source) = self.whole.iter().chain(&self.closer).find(|have| serves(have, &wanted)) else {
            return Answer::Nothing;
        };

        let mut merged = Recorder::new(start..end, resolution, wanted.slots);
        for lane in shown {
            let (member, _, pipe) = kinds[(lane % per_group) as usize];
            let slot = (lane / per_group) as usize * members + member;
            let bars = source.bars(slot, pipe);
            let in_view =
                bars[bars.partition_point(|bar| bar.end < start)..].iter().take_while(|bar| bar.start <= end);
            in_view.for_each(|bar| merged.push(slot, pipe, *bar));
            for bar in merged.bars(slot, pipe) {
                let waited_for = match bar.cause {
                    _ if bar.waited == 0.0 => WaitedFor::Nothing,
                    Cause::Launch => WaitedFor::Launch,
                    Cause::Barrier => WaitedFor::Barrier,
                    Cause::Pipe(role, pipe) => {
                        let lane = kinds.iter().position(|kind| (kind.1, kind.2) == (role, pipe));
                        lane.map_or(WaitedFor::Nothing, |lane| WaitedFor::Lane(lane as u8))
                    }
                };
                let bar = view(bar, lane, waited_for, megahertz, &mut timeline.calls);
                timeline.bars.push(bar);
            }
        }
        Answer::Timeline(timeline)
    }
}

fn view(bar: &record::Bar, lane: u32, waited_for: WaitedFor, megahertz: f64, calls: &mut Vec<String>) -> Bar {
    let name = bar.site.call.name();
    let call = calls.iter().position(|known| known == name).unwrap_or_else(|| {
        calls.push(name.into());
        calls.len() - 1
    });
    Bar {
        lane,
        start: bar.start / megahertz,
        end: bar.end / megahertz,
        count: bar.count,
        density: if bar.end > bar.start { (bar.busy / (bar.end - bar.start)) as f32 } else { 1.0 },
        call: call as u8,
        block: bar.site.instance.block,
        tile: bar.site.tile,
        bytes: bar.bytes,
        waited_us: bar.waited / megahertz as f32,
        waited_for,
        contended_us: bar.contended / megahertz as f32,
        line: bar.site.line.map(Into::into),
    }
}
