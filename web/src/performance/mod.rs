//! The Performance tab: what a run would cost on the chip, where the time goes, and how it compares with another run.

mod chart;
mod input;
mod paint;
mod picture;
mod scene;
mod summary;
mod timeline;
mod trace;
mod track;
mod words;

use std::sync::Arc;

use ascend_report::view::{Layout, Overview};
use ascend_spec::{Kernel, Key, Value};
use leptos::prelude::*;

use self::chart::Chart;
use self::input::ChartGestures;
pub use self::picture::picture;
use self::summary::{paragraph, sentence};
use self::trace::Saving;
use crate::editor::{Editor, use_editor};
use crate::figures::duration;
use crate::i18n::{pick, t, tr};
use crate::proposal;
use crate::search::{Mode, Search};
use crate::state::{Activity, App, Tab, use_app};
use crate::widgets::{action, aria, focus, live, span, watch};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Timeline,
    Compare,
    Search(Mode),
}

const PARTS: [(Part, &str, &str); 5] = [
    (Part::Timeline, "Timeline", "流水图"),
    (Part::Compare, "Compare", "对比"),
    (Part::Search(Mode::Tune), "Tune", "调优"),
    (Part::Search(Mode::Sweep), "Sweep", "扫描"),
    (Part::Search(Mode::Chips), "All chips", "全部芯片"),
];

/// Eight tiles a core through a single buffer: few enough to tell apart, and enough for a second buffer to pay.
const LESSON: &str = "v=1&kernel=add&shape=262144&scheme=even&numBlocks=8&tileLength=4096&bufferNum=1";

#[derive(Clone, Copy)]
struct Panel {
    editor: Editor,
    chart: Chart,
    part: RwSignal<Part>,
    pinned: RwSignal<Option<Arc<Overview>>>,
    saving: RwSignal<Saving>,
}

/// The estimate for the verdict line. It leads to this tab.
pub fn estimate(app: App, overview: &Overview) -> Option<AnyView> {
    let performance = overview.performance.as_ref()?;
    let time = duration(performance.total_us);
    let note = if performance.is_calibrated { "" } else { pick(" (uncalibrated)", "（未校准）") };
    let button = action("link", tr!("Est. {time}{note}", "估算 {time}{note}"), move || {
        app.tab.set(Tab::Performance)
    });
    Some(view! { <p class="claim" id="estimate" title=summary::caveat(performance)>{button}</p> }.into_any())
}

/// It stays mounted while another tab is open, to keep its zoom and its pinned run.
#[component]
pub fn Performance() -> impl IntoView {
    let app = use_app();
    let editor = use_editor();
    let chart = Chart::new(app);
    let part = RwSignal::new(Part::Timeline);
    let panel =
        Panel { editor, chart, part, pinned: RwSignal::new(None), saving: RwSignal::new(Saving::Idle) };
    picture::CHART.set(Some(chart));
    watch(move || {
        app.overview.track();
        if panel.saving.get_untracked() == Saving::Failed {
            panel.saving.set(Saving::Idle);
        }
    });
    let input = ChartGestures::new(chart);
    let all_cores = RwSignal::new(false);
    watch(move || {
        let mut scene = chart.write();
        scene.comparing = part.get() == Part::Compare && panel.pinned.read().is_some();
        scene.all_cores = all_cores.get();
        scene.settle();
    });

    let choice = move |(choice, en, zh): (Part, &'static str, &'static str)| {
        view! {
            <button aria-pressed=move || aria(part.get() == choice) on:click=move |_| part.set(choice)>
                {t(en, zh)}
            </button>
        }
    };
    let has_estimate = move || app.overview.get().is_some_and(|run| run.performance.is_some());
    // While its tab is hidden, a keystroke pays nothing for the figures.
    let while_shown = move |parts: fn(Panel) -> Vec<AnyView>| {
        live(move || if app.tab.get() == Tab::Performance { parts(panel) } else { Vec::new() })
    };
    let is_searching = move || matches!(part.get(), Part::Search(_));
    let lacks_chart = move || is_searching() || !has_estimate();
    let search = move |mode: Mode| {
        view! { <div class="search" hidden=move || part.get() != Part::Search(mode)><Search mode /></div> }
            .into_any()
    };
    view! {
        <div class="perf-toolbar">
            <div class="segmented" role="group" aria-label=t("View", "视图")>{PARTS.map(choice)}</div>
            <span class="map-hint faint" hidden=lacks_chart>
                {t("Scroll to zoom, drag to pan, click a bar", "滚轮缩放，拖动平移，点击查看指令")}
            </span>
            <div class="map-zoom" hidden=lacks_chart>
                <button
                    class="button quiet"
                    hidden=move || part.get() != Part::Timeline
                    aria-pressed=move || aria(all_cores.get())
                    on:click=move |_| all_cores.set(!all_cores.get())
                >
                    {t("All cores", "全部核")}
                </button>
                {timeline::buttons(chart, input)}
            </div>
        </div>
        <div class="perf-body" hidden=lacks_chart>
            {timeline::timeline(chart, input)}
            <section class="perf-figures" tabindex="0" aria-label=t("Estimates", "估算结果")>
                <div>{while_shown(|panel| panel.figures().unwrap_or_default())}</div>
                <div class="perf-actions">{while_shown(|panel| vec![panel.actions()])}</div>
            </section>
        </div>
        {Vec::from([Mode::Tune, Mode::Sweep, Mode::Chips].map(search))}
        <p class="perf-none" hidden=move || is_searching() || has_estimate()>
            {t("The run stopped early, so it has no time to estimate.", "运行提前终止，无法估算耗时。")}
        </p>
    }
}

impl Panel {
    fn figures(self) -> Option<Vec<AnyView>> {
        let current = self.chart.app.overview.get()?;
        match (self.part.get(), self.pinned.get()) {
            (Part::Compare, Some(pinned)) => summary::comparison(&pinned, &current),
            (Part::Compare, None) => Some(vec![sentence(
                "bottleneck",
                pick(
                    "Pin this run, then change a field. Both timelines appear on one time scale, with the difference.",
                    "先把本次运行设为基准，再修改参数。两张流水图将以同一时间刻度显示，并给出差值。",
                ),
            )]),
            _ => current.performance.as_ref().map(summary::summary),
        }
    }

    /// Keeps the timeline that is on the canvas, since the worker forgets a run when the next one starts.
    fn pin(self) {
        let mut scene = self.chart.write();
        (scene.pinned, scene.picked) = (scene.current.clone(), None);
        self.pinned.set(scene.pinned.as_ref().map(|track| track.overview.clone()));
        self.part.set(Part::Compare);
    }

    fn actions(self) -> AnyView {
        let Self { editor, chart, .. } = self;
        let pin = pick("Pin this run", "设为基准");
        let mut buttons = vec![action("button", pin.into(), move || self.when_drawn(Self::pin))];
        match self.pinned.get().filter(|_| self.part.get() == Part::Compare) {
            Some(pinned) => {
                let restore = pick("Go back to the pinned run", "恢复为基准").into();
                buttons.push(action("button", restore, move || proposal::restore(editor, &pinned.scenario)));
            }
            None => {
                let words = match self.saving.get() {
                    Saving::Writing => pick("Writing the trace…", "正在生成……"),
                    Saving::Idle | Saving::Failed => pick("Download trace", "下载 Trace"),
                };
                buttons.push(action("button", words.into(), move || trace::download(chart.app, self.saving)));
                if self.saving.get() == Saving::Failed {
                    let reason = chart.app.why_unanswered().unwrap_or(pick(
                        "The trace was not saved. Let the run finish, check the connection, and try again.",
                        "Trace 未能保存。请等运行结束，检查网络连接，然后重试。",
                    ));
                    buttons.push(span("problem", reason.into()));
                }
                buttons.extend(self.buffering_link());
            }
        }
        paragraph("", buttons)
    }

    /// For Add, one click to both timelines. With a single tile a core there is nothing to overlap, so it opens a lesson.
    fn buffering_link(self) -> Option<AnyView> {
        if self.editor.kernel.get() != Kernel::Add {
            return None;
        }
        let has_tiles = self.chart.app.with_plan(|plan| match &plan.layout {
            Layout::Strips(strips) => Some(plan.layout.size().1 > strips.tile_length),
            Layout::Matmul(_) => None,
        })??;
        let words = match (has_tiles, self.is_single_buffered()) {
            (false, _) => pick("Example: why double buffering helps", "示例：DoubleBuffer 为什么更快"),
            (true, true) => pick("Compare with double buffering", "与开启 DoubleBuffer 对比"),
            (true, false) => pick("Compare with a single buffer", "与关闭 DoubleBuffer 对比"),
        };
        Some(action("link", words.into(), move || {
            if !has_tiles {
                self.editor.open(LESSON);
            }
            self.when_drawn(Self::flip_buffers);
        }))
    }

    fn is_single_buffered(self) -> bool {
        self.editor.value(Key::BufferNum) == Some(Value::Integer(1))
    }

    fn flip_buffers(self) {
        self.pin();
        self.editor.choose(Key::BufferNum, if untrack(|| self.is_single_buffered()) { "2" } else { "1" });
    }

    /// Acts once the form's run has its timeline, and not at all if that never comes.
    fn when_drawn(self, act: fn(Self)) {
        let app = self.chart.app;
        let is_open = app.tab.get_untracked() == Tab::Performance;
        match app.activity.get_untracked() {
            Activity::Finished
                if app.overview.get_untracked().is_none_or(|run| run.performance.is_none()) => {}
            Activity::Finished if self.chart.is_current.get_untracked() => {
                act(self);
                // The button that was pressed is about to be rebuilt.
                focus(".perf-figures");
            }
            Activity::Finished | Activity::Running(_) if is_open => {
                request_animation_frame(move || self.when_drawn(act))
            }
            _ => {}
        }
    }
}
