//! The figures beside the timeline: one run's bottleneck, busy times and traffic, or the difference between two runs.

use ascend_report::Status;
use ascend_report::view::{Overview, Performance, PipeTime};
use ascend_spec::Scenario;
use leptos::prelude::*;

use crate::figures::{duration, size};
use crate::i18n::{pick, say, tr};
use crate::widgets::span;

/// `head` holds the columns' names, with `|` between them.
pub fn table(id: &'static str, head: &'static str, rows: Vec<Vec<String>>) -> AnyView {
    let row = |cells: Vec<String>| {
        view! { <tr>{cells.into_iter().map(|cell| view! { <td>{cell}</td> }).collect_view()}</tr> }
    };
    view! {
        <table class="table" id=id>
            <thead><tr>{head.split('|').map(|name| view! { <th scope="col">{name}</th> }).collect_view()}</tr></thead>
            <tbody>{rows.into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

pub fn paragraph(class: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <p class=class>{parts}</p> }.into_any()
}

pub fn sentence(class: &'static str, words: &str) -> AnyView {
    paragraph(class, vec![span("", words.into())])
}

/// What kind of figure the time is.
pub fn caveat(performance: &Performance) -> &'static str {
    if performance.is_calibrated {
        pick(
            "An estimate, from a model fitted to published measurements. Confirm it with msprof.",
            "这是估算值，模型依据公开的实测数据拟合。请以 msprof 上板结果为准。",
        )
    } else {
        pick(
            "An uncalibrated estimate: no published measurement covers this chip. Trust comparisons more than the figure.",
            "这是未校准的估算值：该芯片没有公开的实测数据。相对快慢比绝对数值更可信。",
        )
    }
}

pub fn summary(performance: &Performance) -> Vec<AnyView> {
    let kind = if performance.is_calibrated {
        pick("estimated", "估算耗时")
    } else {
        pick("estimated, uncalibrated", "估算耗时，未校准")
    };
    let busy = |pipe: &PipeTime| {
        let share = format!("--share:{:.1}%", pipe.ratio * 100.0);
        let cells = vec![
            span("mono", pipe.column.clone()),
            span("mono", format!("{:.3}", pipe.us)),
            span("faint", format!("{:.0}%", pipe.ratio * 100.0)),
        ];
        view! { <li style=share title=say(&pipe.role)>{cells}</li> }
    };
    let traffic = performance.traffic.iter().map(|it| vec![say(&it.path), size(it.bytes)]).collect();
    vec![
        paragraph("figure", vec![span("big", duration(performance.total_us)), span("faint", kind.into())]),
        sentence("bottleneck", &say(&performance.bottleneck)),
        sentence("caption", pick("Busy time by pipe, mean of the cores", "各流水耗时（各核平均）")),
        view! { <ul id="pipes">{performance.pipes.iter().map(busy).collect_view()}</ul> }.into_any(),
        table("traffic", pick("Data moved|All cores", "数据搬运|所有核合计"), traffic),
        sentence("faint", caveat(performance)),
    ]
}

/// The fields whose values differ, the tiler's choices included.
fn changed_fields(pinned: &Overview, current: &Overview) -> Option<Vec<Vec<String>>> {
    let pair = [Scenario::parse(&pinned.scenario).ok()?, Scenario::parse(&current.scenario).ok()?];
    let mut keys: Vec<_> = pair[1].keys().collect();
    keys.extend(pair[0].keys().filter(|key| !pair[1].keys().any(|it| it == *key)));
    let rows = keys.into_iter().filter_map(|key| {
        let [before, after] = pair.each_ref().map(|scenario| {
            let value = scenario.get(key).filter(|_| scenario.keys().any(|it| it == key));
            value.map_or_else(|| "–".into(), |value| value.to_string())
        });
        (before != after).then(|| vec![key.name().into(), before, after])
    });
    let mut rows: Vec<_> = rows.collect();
    for (key, _) in pair[1].named_keys().chain(pair[0].named_keys()) {
        let [before, after] = pair.each_ref().map(|scenario| scenario.named(key).unwrap_or("–"));
        if before != after && rows.iter().all(|row| row[0] != key) {
            rows.push(vec![key.into(), before.into(), after.into()]);
        }
    }
    if pair[0].packed_source() != pair[1].packed_source() {
        rows.push(vec![pick("source", "源码").into(), "–".into(), pick("changed", "已修改").into()]);
    }
    Some(rows)
}

fn figures(performance: &Performance) -> Vec<(String, String)> {
    let mut figures = vec![(pick("Estimated time", "估算耗时").into(), duration(performance.total_us))];
    figures.extend(performance.pipes.iter().map(|pipe| (pipe.column.clone(), format!("{:.3}", pipe.us))));
    figures.extend(performance.traffic.iter().map(|it| (say(&it.path), size(it.bytes))));
    figures
}

pub fn comparison(pinned: &Overview, current: &Overview) -> Option<Vec<AnyView>> {
    let before = pinned.performance.as_ref()?;
    let after = current.performance.as_ref()?;
    let gap = duration((after.total_us - before.total_us).abs());
    let ratio = after.total_us / before.total_us;
    let percent = (ratio - 1.0).abs() * 100.0;
    let speedup = 1.0 / ratio;
    let (tone, headline, detail) = match ratio {
        ..0.9995 => (
            "big faster",
            tr!("{speedup:.2}× as fast", "加速 {speedup:.2} 倍"),
            tr!("{gap} less (−{percent:.1}%)", "少用 {gap}（−{percent:.1}%）"),
        ),
        1.0005.. => (
            "big slower",
            tr!("{ratio:.2}× as long", "耗时 {ratio:.2} 倍"),
            tr!("{gap} more (+{percent:.1}%)", "多用 {gap}（+{percent:.1}%）"),
        ),
        _ => ("big", pick("The same time", "耗时相同").into(), String::new()),
    };
    let mut parts = vec![paragraph("figure", vec![span(tone, headline), span("faint", detail)])];
    if pinned.status != Status::Pass || current.status != Status::Pass {
        let words = pick(
            "At least one of the two fails its checks, so it may do less than the whole job.",
            "至少有一次运行未通过检查，它可能并未完成全部工作。",
        );
        parts.push(sentence("caveat", words));
    }
    parts.push(match changed_fields(pinned, current)? {
        rows if rows.is_empty() && before != after => sentence(
            "",
            pick("The fields are the same, but the attached files differ.", "参数相同，但附带的文件不同。"),
        ),
        rows if rows.is_empty() => sentence(
            "",
            pick("This is the pinned run. Now change a field.", "当前运行就是基准。请修改一个参数。"),
        ),
        rows => table("changed", pick("Changed|Pinned|Current", "改动的参数|基准|当前"), rows),
    });
    parts.push(sentence("bottleneck", &say(&after.bottleneck)));
    let mut rows: Vec<_> = figures(before).into_iter().map(|(name, it)| vec![name, it, "–".into()]).collect();
    for (name, value) in figures(after) {
        match rows.iter_mut().find(|row| row[0] == name) {
            Some(row) => row[2] = value,
            None => rows.push(vec![name, "–".into(), value]),
        }
    }
    parts.push(table("difference", pick("Figure|Pinned|Current", "指标|基准|当前"), rows));
    if before.bottleneck != after.bottleneck {
        let bottleneck = say(&before.bottleneck);
        parts.push(sentence("", &tr!("The pinned run: {bottleneck}", "基准：{bottleneck}")));
    }
    parts.push(sentence("faint", caveat(if before.is_calibrated { after } else { before })));
    Some(parts)
}
