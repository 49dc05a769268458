//! The row above the canvas: what the colours mean, and the zoom buttons.

use leptos::prelude::*;

use super::MapKind;
use super::input::MapGestures;
use super::palette::ColourBy;
use super::view::Map;
use crate::i18n::{pick, t};
use crate::pointer::ZOOM_STEP;

pub fn toolbar(
    map: Map,
    input: MapGestures,
    kind: Memo<MapKind>,
    chosen: RwSignal<ColourBy>,
    colour_by: Memo<ColourBy>,
) -> impl IntoView {
    let choice = move |by: ColourBy| {
        let name = move || match by {
            ColourBy::Core => pick("Core", "核"),
            ColourBy::Tile if kind.get() == MapKind::Strips => pick("Tile", "Tiling 块"),
            ColourBy::Tile => pick("Base block", "基本块"),
            ColourBy::Half => "V0/V1",
            ColourBy::Error => pick("Error", "错误"),
        };
        view! {
            <button
                hidden=move || by == ColourBy::Half && kind.get() != MapKind::SplitM
                aria-pressed=move || if colour_by.get() == by { "true" } else { "false" }
                on:click=move |_| chosen.set(by)
            >
                {name}
            </button>
        }
    };
    let zoom_button = move |en: &'static str, zh: &'static str, icon: &'static str, factor: Option<f64>| {
        let possible = move || match factor {
            Some(..1.0) => map.zoom.get().can_go_out,
            _ => map.zoom.get().can_go_in,
        };
        // A button that became `disabled` under the keyboard's focus would lose it.
        view! {
            <button
                class="button quiet"
                title=t(en, zh)
                aria-label=t(en, zh)
                aria-disabled=move || if possible() { "false" } else { "true" }
                on:click=move |_| factor.map_or_else(|| input.zoom_to_numbers(), |factor| input.zoom_by(factor))
            >
                <svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
                    <path d=icon />
                </svg>
            </button>
        }
    };
    let planned = move || map.app.overview.get().is_some_and(|run| !run.completed && run.plan.is_some());
    // A source has no plan apart from what its run does.
    let why = move || match *map.app.source_run.read() {
        Some(_) => pick("The run did not finish", "运行未完成"),
        None => pick("Planned, not run", "仅为计划，未运行"),
    };

    view! {
        <div class="map-toolbar">
            <span class="map-planned" hidden=move || !planned()>{why}</span>
            <div class="map-colours" hidden=planned>
                <span class="faint" id="map-colour-by">{t("Colour by", "着色依据")}</span>
                <div class="segmented" role="group" aria-labelledby="map-colour-by">
                    {[ColourBy::Core, ColourBy::Tile, ColourBy::Half, ColourBy::Error].map(choice)}
                </div>
            </div>
            <span class="map-hint faint">
                {t("Scroll to zoom, drag to pan, click to select", "滚轮缩放，拖动平移，点击选中")}
            </span>
            <div class="map-zoom">
                {zoom_button("Zoom out", "缩小", "M3 8h10", Some(1.0 / ZOOM_STEP))}
                {zoom_button("Zoom in", "放大", "M3 8h10M8 3v10", Some(ZOOM_STEP))}
                {zoom_button("Zoom to numbers", "放大到数值", "M6.5 2.5l-2 11M11.5 2.5l-2 11M3 6h11M2 10h11", None)}
                {zoom_button("Show everything", "显示全部", "M2.5 6V2.5H6M10 2.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10", Some(0.0))}
            </div>
        </div>
    }
}
