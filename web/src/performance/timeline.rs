//! The timeline's canvas, with its buttons, tooltip, caption and table.

use ascend_report::view::Layout;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{HtmlCanvasElement, PointerEvent, ResizeObserver};

use super::chart::Chart;
use super::input::ChartGestures;
use super::scene::{Scene, Spot};
use super::summary::table;
use super::words::{delays, describe, lane_name};
use crate::figures::duration;
use crate::i18n::{language, pick, t};
use crate::pointer::{ZOOM_STEP, tooltip_style};
use crate::state::App;
use crate::widgets::{aria, live, span, watch};

/// The most bars of one lane that the table lists.
const LISTED: usize = 20;

pub fn buttons(chart: Chart, input: ChartGestures) -> AnyView {
    let button = |en: &'static str, zh: &'static str, icon: &'static str, act: fn(Chart, ChartGestures)| {
        view! {
            <button class="button quiet" title=t(en, zh) aria-label=t(en, zh) on:click=move |_| act(chart, input)>
                <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
                    <path d=icon />
                </svg>
            </button>
        }
        .into_any()
    };
    let whole = "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10";
    vec![
        button("Previous core", "上一个核", "M4.5 9.5L8 6l3.5 3.5", |chart, _| {
            chart.write().scroll(-1.0)
        }),
        button("Next core", "下一个核", "M4.5 6.5L8 10l3.5-3.5", |chart, _| chart.write().scroll(1.0)),
        button("Zoom out", "缩小", "M3 8h10", |_, input| input.zoom_by(1.0 / ZOOM_STEP)),
        button("Zoom in", "放大", "M3 8h10M8 3v10", |_, input| input.zoom_by(ZOOM_STEP)),
        button("Show the whole run", "显示全程", whole, |_, input| input.zoom_by(0.0)),
    ]
    .into_any()
}

pub fn timeline(chart: Chart, input: ChartGestures) -> AnyView {
    let app = chart.app;
    let canvas = NodeRef::<leptos::html::Canvas>::new();
    canvas.on_load(move |canvas| observe_size(chart, canvas));
    watch(move || {
        app.dark.track();
        language().track();
        chart.restyle();
    });
    watch(move || {
        app.overview.track();
        chart.is_current.set(false);
        chart.redraw();
    });
    watch(move || chart.light(app.selected_place()));

    let is_listed = RwSignal::new(false);
    // Memos, so that a frame which changes no words changes nothing that a screen reader would announce.
    let words = |read: fn(&Scene) -> Vec<Vec<String>>, wanted: Option<RwSignal<bool>>| {
        Memo::new(move |_| {
            chart.drawn.track();
            if wanted.is_none_or(|it| it.get()) { read(&chart.read()) } else { Vec::new() }
        })
    };
    let pointed = words(|scene| spot_words(scene, &scene.pointed), None);
    let picked = words(|scene| spot_words(scene, &scene.picked), None);
    let listed = words(list, Some(is_listed));
    let tooltip = move || {
        chart.drawn.track();
        let tooltip = |words| {
            let style =
                canvas.get().map(|canvas| tooltip_style(&canvas, input.resting())).unwrap_or_default();
            view! { <div class="map-tooltip perf-words" role="tooltip" style=style>{lines(words)}</div> }
                .into_any()
        };
        match pointed.get().pop() {
            _ if !chart.is_current.get() => {
                let waiting = pick("Working out the timeline…", "正在生成流水图……");
                vec![span("perf-waiting", app.why_unanswered().unwrap_or(waiting).into())]
            }
            words => words.map(tooltip).into_iter().collect(),
        }
    };
    let bar_table = move || {
        let head =
            pick("Pipe|Call|Tile|Start (µs)|Length|Delays", "流水|调用|Tiling 块|开始（µs）|用时|等待");
        let note = pick(
            "The topmost core's bars in view, at most 20 a pipe.",
            "视图中最上方那个核的指令，每条流水最多列出 20 条。",
        );
        vec![span("faint", note.into()), table("bars", head, listed.get())]
    };
    let pointer = move |event: PointerEvent| input.pointer(&event);
    view! {
        <div class="perf-chart">
            <div class="map-stage">
                <canvas
                    node_ref=canvas
                    tabindex="0"
                    role="application"
                    aria-label=t(
                        "Timeline. Arrow keys move from bar to bar, and pan with Shift. Plus and minus zoom, 0 shows the whole run.",
                        "流水图。方向键在指令间移动，按住 Shift 则平移；加号、减号缩放，0 显示全程。",
                    )
                    class:stale=move || !chart.is_current.get()
                    on:pointerdown=pointer
                    on:pointermove=pointer
                    on:pointerup=pointer
                    on:pointercancel=pointer
                    on:pointerleave=pointer
                    on:dblclick=move |event| input.double_click(&event)
                    on:wheel=move |event| input.wheel(&event)
                    on:keydown=move |event| input.key(&event)
                ></canvas>
                {live(tooltip)}
                <section id="bar-table" tabindex="0" aria-labelledby="list-bars" hidden=move || !is_listed.get()>
                    {live(bar_table)}
                </section>
            </div>
            <div class="map-foot">
                <p id="bar-detail" class="perf-words" role="status">
                    {live(move || picked.get().pop().map_or_else(|| legend(chart.app), lines))}
                </p>
                <button
                    class="map-fold"
                    id="list-bars"
                    aria-controls="bar-table"
                    aria-expanded=move || aria(is_listed.get())
                    on:click=move |_| is_listed.set(!is_listed.get())
                >
                    {t("As a table", "表格")}
                </button>
            </div>
        </div>
    }
    .into_any()
}

fn observe_size(chart: Chart, canvas: HtmlCanvasElement) {
    chart.attach(canvas.clone());
    // The timeline lives as long as the page, and so does this. It also fires when the tab opens.
    let resized = Closure::<dyn Fn()>::new(move || chart.draw());
    if let Ok(observer) = ResizeObserver::new(resized.into_js_value().unchecked_ref()) {
        observer.observe(&canvas);
    }
}

fn spot_words(scene: &Scene, spot: &Option<Spot>) -> Vec<Vec<String>> {
    let words =
        |spot: &Spot| Some(describe(&scene.track(spot.is_pinned)?.performance, &spot.bar, &spot.call));
    spot.as_ref().and_then(words).map(Vec::from).into_iter().collect()
}

fn lines(words: Vec<String>) -> Vec<AnyView> {
    ["title", "faint", "whole"]
        .into_iter()
        .zip(words)
        .map(|(class, words)| span(class, words + " "))
        .collect()
}

fn has_tiles(app: App) -> bool {
    app.with_plan(|plan| matches!(plan.layout, Layout::Strips(_))) == Some(true)
}

/// The class of each swatch, and its meaning.
pub fn keys(app: App) -> [(&'static str, &'static str); 4] {
    let colours = match has_tiles(app) {
        true => pick("one colour a tile", "每个 Tiling 块一种颜色"),
        false => pick("one colour a base block", "每个基本块一种颜色"),
    };
    [
        ("tiles", colours),
        ("waiting", pick("waiting", "等待")),
        ("contended", pick("slowed by other cores", "被其他核拖慢")),
        ("merged", pick("many instructions: zoom in", "多条指令，放大可见")),
    ]
}

fn legend(app: App) -> Vec<AnyView> {
    let lesson = match has_tiles(app) {
        true => pick(
            "With one buffer, copy in must wait until compute is done. With two, it fetches the next tile meanwhile.",
            "单缓冲时，搬入要等计算结束才能继续；开启 DoubleBuffer 后，计算的同时就能搬入下一块。",
        ),
        false => pick(
            "Data flows down a core's lanes. The lane with no gaps sets the pace, and the others wait for it.",
            "数据沿各条流水自上而下流动。没有空隙的那条流水决定速度，其余流水都在等它。",
        ),
    };
    keys(app).into_iter().chain([("whole", lesson)]).map(|(class, words)| span(class, words.into())).collect()
}

fn list(scene: &Scene) -> Vec<Vec<String>> {
    let mut table = Vec::new();
    for (is_pinned, track) in scene.tracks() {
        let rows = scene.rows().into_iter().filter(|row| row.is_pinned == is_pinned);
        for row in rows.take(track.lanes_per_group() as usize) {
            let ((core, pipe), most) = (lane_name(&track.performance, row.lane), table.len() + LISTED);
            let run = if is_pinned { pick("Pinned: ", "基准：") } else { "" };
            track.visit(row.lane, &scene.us, &mut |bar, call, _| {
                if table.len() < most {
                    table.push(vec![
                        format!("{run}{core} {pipe}"),
                        if bar.count > 1 { format!("{call} +{}", bar.count - 1) } else { call.into() },
                        bar.tile.map(|tile| tile.to_string()).unwrap_or_default(),
                        format!("{:.3}", bar.start),
                        duration(bar.end - bar.start),
                        delays(&track.performance, bar),
                    ]);
                }
            });
        }
    }
    table
}
