//! Where a real device's output is wrong. Each part leads to its first element.

use ascend_report::view::Overview;
use ascend_report::{Breakdown, Code};
use ascend_spec::Grouped;
use leptos::prelude::AnyView;

use crate::i18n::{pick, say, tr};
use crate::state::App;
use crate::widgets::{action, group, span};

pub fn breakdown(app: App, breakdown: &Breakdown, run: &Overview) -> AnyView {
    let mut rows = Vec::new();
    // The first finding is open, and this one has the summary in it.
    if run.findings.first().is_none_or(|finding| finding.code != Code::DeviceMismatch) {
        rows.push(span("summary", say(&breakdown.summary)));
    }
    for (title, parts) in [
        (pick("By core", "按核"), &breakdown.by_core),
        (pick("By tile", "按 Tiling 块"), &breakdown.by_tile),
        (pick("By tail", "按尾块"), &breakdown.by_tail),
        (pick("By V0/V1", "按 V0/V1"), &breakdown.by_half),
    ] {
        let mut row = vec![span("faint", title.into())];
        for part in parts {
            let name = say(&part.name);
            let count = Grouped(part.count);
            let first = part.first;
            let words = tr!("{name} ({count})", "{name}（{count}）");
            row.push(action("link", words, move || app.show_on_map(first)));
        }
        if !parts.is_empty() {
            rows.push(group("parts", row));
        }
    }
    group("breakdown", rows)
}
