//! The key under the canvas. It lists only what this map has on it.

use ascend_report::Verdict;
use ascend_report::view::{Layout, Overview};
use ascend_spec::Grouped;
use leptos::prelude::*;

use super::MapKind;
use super::palette::ColourBy;
use super::picture::Fault;
use super::plan::Cut;
use crate::i18n::{pick, tr};
use crate::state::App;

pub fn legend(app: App, kind: Memo<MapKind>, colour_by: Memo<ColourBy>) -> impl IntoView {
    let items = move || {
        let is_source = app.source_run.read().is_some();
        let entries = app
            .overview
            .get()
            .and_then(|overview| entries(&overview, kind.get(), colour_by.get(), is_source));
        let item = |(swatch, words): LegendItem| view! { <li><i class=swatch></i>{words}</li> };
        entries.into_iter().flatten().map(item).collect_view()
    };
    view! { <ul class="map-legend">{items}</ul> }
}

/// The class of a swatch, and its meaning.
type LegendItem = (&'static str, String);

fn entries(
    overview: &Overview,
    kind: MapKind,
    colour_by: ColourBy,
    is_source: bool,
) -> Option<Vec<LegendItem>> {
    let layout = &overview.plan.as_ref()?.layout;
    if matches!(layout.size(), (0, _) | (_, 0)) {
        return None;
    }
    let mut entries = Vec::new();
    let mut add = |swatch, en, zh| entries.push((swatch, pick(en, zh).to_owned()));
    match colour_by {
        _ if !overview.completed && is_source => add("planned", "no result", "没有结果"),
        _ if !overview.completed => add("planned", "planned, not run", "仅为计划，未运行"),
        ColourBy::Core => add("hues", "core that wrote it", "写入的核"),
        ColourBy::Tile => add("hues", "order within its core", "核内顺序"),
        ColourBy::Half => {
            add("v0", "V0", "V0");
            add("v1", "V1", "V1");
        }
        ColourBy::Error if overview.values.verdict == Verdict::Skipped => {
            add("quiet", "written, not verified", "已写入，未验证");
        }
        ColourBy::Error => add("quiet", "within tolerance", "在容差内"),
    }
    if let Layout::Matmul(grid) = layout {
        add("core-edge", "core edge", "核边界");
        if kind == MapKind::SplitM && overview.completed && colour_by != ColourBy::Half {
            add("half-edge", "V0 above, V1 below", "上 V0，下 V1");
        }
        let several_blocks = |cut: &Cut| cut.base < cut.core.min(cut.count);
        if overview.completed && colour_by != ColourBy::Half && Cut::of(grid)[..2].iter().any(several_blocks)
        {
            add("order", "iteration order", "迭代顺序");
        }
        let has_tail = |cut: &Cut| {
            let last_core = cut.core_at(cut.count - 1);
            [cut.core.min(cut.count), last_core.end - last_core.start]
                .iter()
                .any(|share| share % cut.base > 0)
        };
        if overview.completed && Cut::of(grid)[..2].iter().any(has_tail) {
            add("tail", "tail block", "尾块");
        }
    }
    for fault in Fault::ALL.into_iter().rev() {
        let count = Grouped(fault.count(overview));
        entries.push(match fault {
            _ if count.0 == 0 => continue,
            Fault::Unwritten => ("unwritten", tr!("{count} never written", "{count} 个从未写入")),
            Fault::Rewritten => ("rewritten", tr!("{count} written twice", "{count} 个重复写入")),
            Fault::Wrong => ("wrong", tr!("{count} wrong", "{count} 个数值错误")),
        });
    }
    Some(entries)
}
