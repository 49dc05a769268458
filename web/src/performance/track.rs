//! One run's timeline, as far as the worker has told it: a coarse answer for all of it, and a fine one for a part.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use ascend_report::view::{Bar, Overview, Performance, TimeWindow, Timeline};

/// The columns asked for across the whole run.
const WHOLE_COLUMNS: u32 = 1024;
/// The limit of [`TimeWindow`] on lanes times columns.
const MOST_CELLS: u32 = 131_072;
/// A view is sharp enough while a column of its answer is at most this many pixels wide.
const WIDEST_COLUMN: f64 = 3.0;
/// The opening view shows about this many instructions of the busiest lane.
const OPENING_BARS: f64 = 24.0;

pub struct Answered {
    pub window: TimeWindow,
    pub timeline: Timeline,
}

impl Answered {
    /// The bars of `lane` that meet `us`.
    fn bars(&self, lane: u32, us: &Range<f64>) -> &[Bar] {
        let bars = &self.timeline.bars;
        let bars = &bars[bars.partition_point(|bar| (bar.lane, bar.end) < (lane, us.start))..];
        &bars[..bars.partition_point(|bar| (bar.lane, bar.start) <= (lane, us.end))]
    }
}

#[derive(Clone)]
pub struct Track {
    pub overview: Arc<Overview>,
    pub performance: Performance,
    whole: Rc<Answered>,
    /// Every instruction has a bar of its own in `whole`, so there is nothing more to ask.
    is_exact: bool,
    pub detail: Option<Rc<Answered>>,
}

pub fn lane_count(performance: &Performance) -> u32 {
    performance.groups * performance.lanes.len() as u32
}

pub fn whole_window(performance: &Performance) -> TimeWindow {
    let lanes = lane_count(performance);
    let width = (MOST_CELLS / lanes.max(1)).clamp(1, WHOLE_COLUMNS);
    TimeWindow { us: 0.0..performance.total_us, lanes: 0..lanes, width }
}

impl Track {
    pub fn new(overview: Arc<Overview>, whole: Answered) -> Option<Self> {
        Some(Self {
            performance: overview.performance.clone()?,
            overview,
            is_exact: whole.timeline.bars.iter().all(|bar| bar.count == 1),
            whole: Rc::new(whole),
            detail: None,
        })
    }

    pub fn without_detail(self) -> Self {
        Self { detail: None, ..self }
    }

    pub fn lanes_per_group(&self) -> u32 {
        self.performance.lanes.len().max(1) as u32
    }

    /// The group that runs `block`.
    pub fn group_of(&self, block: u32) -> u32 {
        block % self.performance.groups.max(1)
    }

    /// Visits the bars of `lane` that meet `us` in order, each with its call's name and the stretch to draw.
    pub fn visit(&self, lane: u32, us: &Range<f64>, visit: &mut dyn FnMut(&Bar, &str, Range<f64>)) {
        let mut from = |answered: &Answered, limits: Range<f64>| {
            let wanted = us.start.max(limits.start)..us.end.min(limits.end);
            if wanted.start < wanted.end {
                for bar in answered.bars(lane, &wanted) {
                    let call = answered.timeline.calls.get(usize::from(bar.call)).map_or("", String::as_str);
                    visit(bar, call, bar.start.max(limits.start)..bar.end.min(limits.end));
                }
            }
        };
        match self.detail.as_ref().filter(|detail| detail.window.lanes.contains(&lane)) {
            None => from(&self.whole, f64::MIN..f64::MAX),
            Some(detail) => {
                from(&self.whole, f64::MIN..detail.window.us.start);
                from(detail, detail.window.us.clone());
                from(&self.whole, detail.window.us.end..f64::MAX);
            }
        }
    }

    /// What to ask for so as to draw `lanes` over `us` sharply on `pixels`, if that is not at hand.
    pub fn lacks(&self, us: &Range<f64>, lanes: &Range<u32>, pixels: f64) -> Option<TimeWindow> {
        let span = us.end - us.start;
        let total = self.performance.total_us;
        let serves = |TimeWindow { us: known, lanes: known_lanes, width }: &TimeWindow| {
            (known.end - known.start) / f64::from(*width) <= WIDEST_COLUMN * span / pixels
                && (known.start <= us.start.max(0.0) && known.end >= us.end.min(total))
                && (known_lanes.start <= lanes.start && known_lanes.end >= lanes.end)
        };
        let served = serves(&self.whole.window) || self.detail.as_ref().is_some_and(|it| serves(&it.window));
        if self.is_exact || served || lanes.is_empty() || us.start >= total {
            return None;
        }
        // With margins, so that a short pan needs nothing new.
        let margin = self.lanes_per_group();
        Some(TimeWindow {
            us: (us.start - span / 2.0).max(0.0)..(us.end + span / 2.0).min(total),
            lanes: lanes.start.saturating_sub(margin)
                ..(lanes.end + margin).min(lane_count(&self.performance)),
            width: (pixels as u32).clamp(1, 4096),
        })
    }

    /// The first core's first few copies, if the whole run is too dense to read.
    pub fn opening(&self) -> Option<Range<f64>> {
        let lane = self.performance.lanes.iter().position(|lane| lane.pipe == "MTE2")?;
        let bars = self.whole.bars(lane as u32, &(0.0..self.performance.total_us));
        let start = bars.first()?.start;
        let end = bars.last()?.end;
        let count: f64 = bars.iter().map(|bar| f64::from(bar.count)).sum();
        (count > 3.0 * OPENING_BARS).then(|| start..start + (end - start) * OPENING_BARS / count)
    }

    /// When a tile starts, if a bar at hand says so.
    pub fn start_of(&self, block: u32, tile: u32) -> Option<f64> {
        let answers = self.detail.iter().chain([&self.whole]);
        let mut bars = answers.flat_map(|answered| &answered.timeline.bars);
        bars.find(|bar| bar.block == block && bar.tile == Some(tile)).map(|bar| bar.start)
    }
}
