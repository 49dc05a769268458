//! The Block map tab: which core wrote which element, from the whole tensor down to single numbers.

mod camera;
mod input;
mod legend;
pub mod paint;
pub mod palette;
mod picture;
mod plan;
mod request;
mod table;
mod target;
mod toolbar;
mod tooltip;
mod view;

use ascend_report::view::{Answer, Layout, Query};
use leptos::prelude::*;
use wasm_bindgen::{JsCast, closure::Closure};
use web_sys::{HtmlCanvasElement, ResizeObserver};

use self::input::MapGestures;
use self::palette::ColourBy;
use self::view::{Map, View};
use crate::geometry::Area;
use crate::i18n::{language, pick, t};
use crate::state::{App, Selection, use_app};

/// The kind of map on show, which decides the controls and the legend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MapKind {
    Strips,
    Matmul,
    SplitM,
}

/// Fills its panel, a flex column of fixed height. It stays mounted, and hidden, while another tab is open.
#[component]
pub fn BlockMap() -> impl IntoView {
    let app = use_app();
    let map = Map::new(app);
    let input = MapGestures::new(map);
    let kind = Memo::new(move |_| {
        let kind = app.with_plan(|plan| match &plan.layout {
            Layout::Strips(_) => MapKind::Strips,
            Layout::Matmul(grid) if grid.split_m => MapKind::SplitM,
            Layout::Matmul(_) => MapKind::Matmul,
        });
        kind.unwrap_or(MapKind::Strips)
    });
    let chosen = RwSignal::new(ColourBy::Core);
    let colour_by = Memo::new(move |_| match chosen.get() {
        ColourBy::Half if kind.get() != MapKind::SplitM => ColourBy::Core,
        chosen => chosen,
    });
    let table_open = RwSignal::new(false);

    let canvas = NodeRef::<leptos::html::Canvas>::new();
    canvas.on_load(move |canvas| observe_size(map, canvas));
    Effect::new(move || {
        app.dark.track();
        language().track();
        let colour_by = colour_by.get();
        map.change(|view| view.restyle(colour_by));
    });
    follow_run(map, input);
    follow_selection(map);
    follow_pointer(map, input);

    view! {
        <div class="map">
            {toolbar::toolbar(map, input, kind, chosen, colour_by)}
            <div class="map-body">
                <div class="map-stage">
                    <canvas
                        node_ref=canvas
                        tabindex="0"
                        role="application"
                        aria-label=t(
                            "Block map. Arrow keys move the selection, and pan with Shift. Plus and minus zoom, Enter shows numbers, 0 shows everything.",
                            "分块图。方向键移动选中的元素，按住 Shift 则平移；加号、减号缩放，Enter 显示数值，0 显示全部。",
                        )
                        class=move || if map.zoom.get().can_go_out { "zoomed" } else { "" }
                        on:pointerdown=move |event| input.press(&event)
                        on:pointermove=move |event| input.moved(&event)
                        on:pointerup=move |event| input.release(&event)
                        on:pointercancel=move |event| _ = input.lift(&event)
                        on:pointerleave=move |_| input.pointing.set(None)
                        on:dblclick=move |event| input.double_click(&event)
                        on:wheel=move |event| input.wheel(&event)
                        on:keydown=move |event| input.key(&event)
                    ></canvas>
                    <p class="map-empty">{move || why_empty(app)}</p>
                    {tooltip::tooltip(app, input.pointing, canvas)}
                </div>
                {table::table(app, table_open)}
            </div>
            <div class="map-foot">
                {legend::legend(app, kind, colour_by)}
                <button
                    class="map-fold"
                    aria-controls="map-table"
                    aria-expanded=move || if table_open.get() { "true" } else { "false" }
                    on:click=move |_| table_open.update(|open| *open = !*open)
                >
                    {t("As a table", "表格")}
                </button>
            </div>
        </div>
    }
}

fn why_empty(app: App) -> Option<&'static str> {
    let (rows, columns) = app.with_plan(|plan| plan.layout.size())?;
    // A source that has no output is given a nameless one.
    let has_output =
        app.with_plan(|plan| plan.tensors.last().is_some_and(|output| !output.name.is_empty()))?;
    (rows == 0 || columns == 0).then(|| match has_output {
        true => pick("The tensor is empty, so there is nothing to write.", "张量为空，没有需要写入的元素。"),
        false => pick("No kernel wrote an output.", "没有核函数写出任何输出。"),
    })
}

fn observe_size(map: Map, canvas: HtmlCanvasElement) {
    map.change(|view| view.attach(canvas.clone()));
    // Drawing within the callback keeps the browser from showing the old frame stretched.
    let resized = Closure::<dyn Fn()>::new(move || {
        map.change(View::measure);
        map.draw();
    });
    // The map lives as long as the page, and so do these.
    if let Ok(observer) = ResizeObserver::new(resized.into_js_value().unchecked_ref()) {
        observer.observe(&canvas);
    }
    // Moving to a denser screen changes no CSS size.
    window_event_listener(leptos::ev::resize, move |_| map.change(View::measure));
}

fn follow_run(map: Map, input: MapGestures) {
    let app = map.app;
    Effect::new(move || {
        let overview = app.arrived.get();
        input.pointing.set(None);
        let selected = if let Some(Selection::Element(index)) = app.selection.get_untracked() {
            Some(index)
        } else {
            None
        };
        map.change(|view| view.show(overview, selected));
    });
    Effect::new(move || {
        let Some(index) = app.reveal.get() else { return };
        app.reveal.set(None);
        // By the next frame the tab has opened, and the canvas has a size.
        request_animation_frame(move || {
            map.change(|view| {
                view.measure();
                if let Some((row, column)) = view.layout().and_then(|layout| layout.locate(index)) {
                    view.camera.reveal(row, column);
                }
            });
        });
    });
}

fn follow_selection(map: Map) {
    let app = map.app;
    let tile = RwSignal::new(None);
    app.keep_answered(
        tile,
        move || app.selected_place().and_then(|(block, tile)| Some(Query::Tile { block, tile: tile? })),
        |answer| {
            if let Answer::Tile(tile) = answer { Some(Area::new(&tile.rows, &tile.columns)) } else { None }
        },
    );
    Effect::new(move || {
        let element = match app.selection.get() {
            Some(Selection::Element(index)) => app.with_plan(|plan| plan.layout.locate(index)).flatten(),
            _ => None,
        };
        let core = app.selected_place().map(|(block, _)| block);
        let tile = tile.get();
        map.change(|view| {
            let highlights = &mut view.highlights;
            (highlights.element, highlights.tile, highlights.core) = (element, tile, core);
        });
    });
}

fn follow_pointer(map: Map, input: MapGestures) {
    Effect::new(move || {
        let pointed = input.pointing.get().map(|(_, target)| target);
        if map.read().highlights.pointed != pointed {
            map.change(|view| view.highlights.pointed = pointed);
        }
    });
}
