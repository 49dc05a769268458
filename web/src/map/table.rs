//! The map in words: its faults and its cores, folded away beside the canvas.

use ascend_report::view::{Answer, CoreRow, CoreTable, FaultRun, Query};
use ascend_spec::Grouped;
use leptos::prelude::*;

use crate::i18n::{pick, say, t, tr};
use crate::state::{App, Selection};

/// The Cores tab has the rest.
const MOST_BLOCKS: u32 = 64;
/// The limit of [`Query::Faults`].
const MOST_FAULTS: usize = 200;

pub fn table(app: App, open: RwSignal<bool>) -> impl IntoView {
    let faults = RwSignal::new(None);
    let cores = RwSignal::new(None);
    let blocks = move || app.with_plan(|plan| plan.launch.num_blocks).unwrap_or(0);
    app.keep_answered(
        faults,
        move || open.get().then_some(Query::Faults),
        |answer| if let Answer::Faults(faults) = answer { Some(faults) } else { None },
    );
    app.keep_answered(
        cores,
        move || open.get().then(|| Query::Cores(0..blocks().min(MOST_BLOCKS))),
        |answer| if let Answer::Cores(cores) = answer { Some(cores) } else { None },
    );

    let completed = move || app.overview.get().is_some_and(|overview| overview.completed);
    let fault_note = move || match faults.with(|faults| faults.as_ref().map(Vec::len)) {
        _ if !completed() => {
            pick("The run stopped early, so the output was not checked.", "运行提前终止，未检查输出。")
        }
        Some(0) => pick("None found.", "未发现。"),
        Some(MOST_FAULTS..) => pick("The first 200 stretches:", "前 200 段："),
        _ => "",
    };
    let core_note = move || {
        let blocks = Grouped(blocks().into());
        (blocks.0 > MOST_BLOCKS.into()).then(|| {
            tr!(
                "The first {MOST_BLOCKS} of {blocks}. The Cores tab lists them all.",
                "共 {blocks} 个，此处列出前 {MOST_BLOCKS} 个，其余见“核”标签页。"
            )
        })
    };
    view! {
        <section
            class="map-table"
            id="map-table"
            tabindex="0"
            aria-label=t("The map as a table", "分块图的表格形式")
            hidden=move || !open.get()
        >
            <h2>{t("Faulty elements", "有问题的元素")}</h2>
            <p class="faint">{fault_note}</p>
            {move || faults.get().filter(|faults| completed() && !faults.is_empty()).map(|faults| fault_table(app, faults))}
            <h2>{t("Cores", "核")}</h2>
            <p class="faint">{core_note}</p>
            {move || cores.get().map(|cores| core_table(app, cores))}
        </section>
    }
}

fn fault_table(app: App, faults: Vec<FaultRun>) -> AnyView {
    let row = |FaultRun { elements, fault }| {
        let start = elements.start;
        let end = elements.end;
        let cells = vec![Grouped(end - start).to_string(), say(&fault)];
        table_row(format!("[{start}, {end})"), cells, Box::new(move || app.show_on_map(start)))
    };
    let columns = [pick("Elements", "元素"), pick("Count", "个数"), pick("Fault", "问题")];
    table_of(columns.map(String::from).into(), faults.into_iter().map(row).collect())
}

fn core_table(app: App, cores: CoreTable) -> AnyView {
    let row = |CoreRow { block, cells }| {
        let mut cells = cells.into_iter();
        let select = move || app.selection.set(Some(Selection::Core(block)));
        table_row(cells.next().unwrap_or_default(), cells.collect(), Box::new(select))
    };
    table_of(cores.columns.iter().map(say).collect(), cores.rows.into_iter().map(row).collect())
}

fn table_of(columns: Vec<String>, rows: Vec<AnyView>) -> AnyView {
    let columns = columns.into_iter().map(|name| view! { <th scope="col">{name}</th> }).collect_view();
    view! {
        <table class="table">
            <thead><tr>{columns}</tr></thead>
            <tbody>{rows}</tbody>
        </table>
    }
    .into_any()
}

/// A row whose first cell is a button that leads to its place on the map.
fn table_row(name: String, cells: Vec<String>, show: Box<dyn Fn()>) -> AnyView {
    view! {
        <tr>
            <td><button class="link" on:click=move |_| show()>{name}</button></td>
            {cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}
        </tr>
    }
    .into_any()
}
