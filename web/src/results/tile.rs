//! The kernel's variables while it handles the selected tile or base block.

use ascend_report::view::{Answer, Query, Tile};
use leptos::prelude::*;

use crate::i18n::{pick, say, t};
use crate::state::{Cursor, Selection, use_app};
use crate::widgets::{Icon, formulas, reveal_current_row};

/// With nothing selected it shows the first tile of the first core.
#[component]
pub fn TileCard() -> impl IntoView {
    let app = use_app();
    let place =
        Memo::new(move |_| app.selected_place().map_or((0, 0), |(block, tile)| (block, tile.unwrap_or(0))));
    let tile = RwSignal::new(None::<Option<Tile>>);
    app.keep_answered(
        tile,
        move || Some(Query::Tile { block: place.get().0, tile: place.get().1 }),
        |answer| Some(if let Answer::Tile(tile) = answer { Some(tile) } else { None }),
    );
    // The card takes its room from the table above it.
    reveal_current_row(move || tile.track());
    let title = move || {
        let idle = || pick("This core has no such tile.", "该核没有这个 Tiling 块。").into();
        tile.read().as_ref().map(|tile| tile.as_ref().map_or_else(idle, |tile| say(&tile.title)))
    };
    let count = move || tile.read().iter().flatten().next().map_or(0, |tile| tile.tile_count);
    let go = move |by: i32| {
        let (block, tile) = place.get_untracked();
        let tile = tile.saturating_add_signed(by).min(untrack(count).saturating_sub(1));
        app.selection.set(Some(Selection::Tile { block, tile }));
    };
    let step_through = move |_| {
        let (block, tile) = place.get_untracked();
        app.step_through(Cursor::at(block, Some(tile)));
    };
    view! {
        <section id="tile">
            <div class="heading">
                <h2>{title}</h2>
                <button class="link" on:click=step_through>{t("Step through", "单步执行")}</button>
                <button
                    class="button quiet"
                    aria-label=t("Previous tile", "上一块")
                    disabled=move || place.get().1 == 0
                    on:click=move |_| go(-1)
                >
                    {Icon::Left.view()}
                </button>
                <button
                    class="button quiet"
                    aria-label=t("Next tile", "下一块")
                    disabled=move || count().saturating_sub(1) <= place.get().1
                    on:click=move |_| go(1)
                >
                    {Icon::Right.view()}
                </button>
            </div>
            {move || tile.read().iter().flatten().next().map(|tile| formulas(&tile.variables))}
        </section>
    }
}
