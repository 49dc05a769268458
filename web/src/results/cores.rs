//! The Cores tab: the launch, and the variables that people printf.

use ascend_report::view::{Answer, CoreRow, CoreTable, Launch, Query, Vocabulary};
use leptos::prelude::*;

use super::tile::TileCard;
use crate::i18n::{say, t};
use crate::state::{App, Selection, use_app};
use crate::typed::plain;
use crate::widgets::{Pager, aria, reveal_current_row, watch};

/// Blocks on a page: as many as the largest chip has vector cores, or a few more.
const PAGE: u64 = 80;

#[component]
pub fn Cores() -> impl IntoView {
    let app = use_app();
    let total = Memo::new(move |_| app.with_plan(|plan| plan.launch.num_blocks.into()).unwrap_or(0u64));
    let selected = Memo::new(move |_| app.selected_place().map(|(block, _)| block));
    let first = RwSignal::new(0);
    watch(move || {
        if let Some(block) = selected.get() {
            first.set(u64::from(block) / PAGE * PAGE);
        }
    });
    let cores = RwSignal::new(None::<CoreTable>);
    app.keep_answered(
        cores,
        move || Some(Query::Cores(first.get() as u32..(first.get() + PAGE).min(total.get()) as u32)),
        |answer| if let Answer::Cores(cores) = answer { Some(cores) } else { None },
    );
    reveal_current_row(move || {
        cores.track();
        selected.track();
    });

    let unreadable = RwSignal::new(false);
    let go_to = move |event| {
        let typed = plain(&event_target_value(&event)).replace(',', "");
        let block = typed.parse::<u32>().ok().filter(|block| u64::from(*block) < total.get_untracked());
        unreadable.set(block.is_none() && !typed.is_empty());
        if let Some(block) = block {
            app.selection.set(Some(Selection::Core(block)));
        }
    };
    view! {
        <div id="launch">{move || app.with_plan(|plan| launch(&plan.launch))}</div>
        <div class="split">
            <div class="table-pane">
                <div class="toolbar" hidden=move || total.get() <= PAGE>
                    <label for="block-index">{t("Go to block_idx", "跳转到 block_idx")}</label>
                    <input
                        class="input"
                        id="block-index"
                        inputmode="numeric"
                        autocomplete="off"
                        placeholder=move || format!("0–{}", total.get().saturating_sub(1))
                        aria-invalid=move || aria(unreadable.get())
                        on:input=go_to
                    />
                    <Pager first size=PAGE total />
                </div>
                <div class="scroller" tabindex="0" role="group" aria-label=t("Cores", "核")>
                    {move || cores.read().as_ref().map(|cores| table(app, cores, selected))}
                </div>
            </div>
            <div class="aside-pane">
                <TileCard />
                <details id="host-calls">
                    <summary>{t("Host calls", "Host 侧调用")}</summary>
                    <pre tabindex="0">{move || app.with_plan(|plan| plan.host_calls.join("\n"))}</pre>
                </details>
                <details id="vocabularies" hidden=move || app.with_plan(|plan| plan.vocabularies.is_empty()) != Some(false)>
                    <summary>{t("This tiling in other vocabularies", "其他命名方式下的 Tiling")}</summary>
                    {move || app.with_plan(|plan| plan.vocabularies.iter().map(vocabulary).collect_view())}
                </details>
            </div>
        </div>
    }
}

fn launch(launch: &Launch) -> impl IntoView + use<> {
    view! {
        <p><code class="tag">{launch.qualifier.clone()}</code> <code>{launch.line.clone()}</code></p>
        <p class="faint">{say(&launch.summary)}</p>
    }
}

fn table(app: App, cores: &CoreTable, selected: Memo<Option<u32>>) -> impl IntoView + use<> {
    let row = |row: &CoreRow| {
        let block = row.block;
        let mut cells = row.cells.iter().cloned();
        view! {
            <tr
                aria-current=move || aria(selected.get() == Some(block))
                on:click=move |_| app.selection.set(Some(Selection::Core(block)))
            >
                <td><button class="link">{cells.next()}</button></td>
                {cells.map(|cell| view! { <td>{cell}</td> }).collect_view()}
            </tr>
        }
    };
    view! {
        <table class="table selectable" id="cores">
            <thead>
                <tr>{cores.columns.iter().map(|column| view! { <th>{say(column)}</th> }).collect_view()}</tr>
            </thead>
            <tbody>{cores.rows.iter().map(row).collect_view()}</tbody>
        </table>
    }
}

fn vocabulary(vocabulary: &Vocabulary) -> impl IntoView + use<> {
    let pair =
        |(name, value): &(String, u64)| view! { <dt><code>{name.clone()}</code></dt><dd>{*value}</dd> };
    view! {
        <section>
            <h3>{say(&vocabulary.name)}</h3>
            <dl class="pairs">{vocabulary.fields.iter().map(pair).collect_view()}</dl>
            <p class="faint">{say(&vocabulary.note)}</p>
        </section>
    }
}
