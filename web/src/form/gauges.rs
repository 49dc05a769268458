//! How full each on-chip memory is, buffer by buffer.

use ascend_report::view::{Buffers, Gauge, Scratch};
use ascend_spec::Grouped;
use leptos::prelude::*;

use crate::i18n::{t, tr};
use crate::state::use_app;

/// Equal buffers that are each a smaller percentage of the bar are drawn as one, or they would overstate their share.
const THINNEST: f64 = 1.5;

#[component]
pub fn Gauges() -> impl IntoView {
    let app = use_app();
    view! {
        <section id="gauges" hidden=move || app.with_plan(|plan| plan.gauges.is_empty()) == Some(true)>
            <h2>{t("On-chip memory of one core", "单核片上存储")}</h2>
            {move || app.with_plan(|plan| plan.gauges.iter().map(gauge).collect_view())}
        </section>
    }
}

fn colour(position: usize) -> String {
    format!("background:var(--data-{})", position % 8)
}

fn share(used: u64, capacity: u64) -> String {
    match used as f64 * 100.0 / capacity.max(1) as f64 {
        percent if percent > 0.0 && percent < 0.1 => "<0.1%".into(),
        percent if percent >= 1000.0 => format!("{}%", Grouped(percent as u64)),
        // Only a memory that is full to the byte reads 100.0%.
        percent if used < capacity => format!("{:.1}%", ((percent * 10.0).round() / 10.0).min(99.9)),
        percent if used > capacity => format!("{:.1}%", percent.max(100.1)),
        _ => "100.0%".into(),
    }
}

fn gauge(gauge: &Gauge) -> impl IntoView + use<> {
    let (used, capacity) = (gauge.used(), gauge.capacity);
    let usable = capacity.saturating_sub(gauge.reserved);
    let with_scratch = used.saturating_add(gauge.scratch.as_ref().map_or(0, |scratch| scratch.least));
    // When the buffers overflow, the bar is as long as they are and the memory ends part of the way along.
    let percent = |bytes: u64| bytes as f64 * 100.0 / with_scratch.max(capacity).max(1) as f64;
    let zone = |class: &'static str, from: u64, to: u64| {
        let style = format!("left:{:.3}%;width:{:.3}%", percent(from), percent(to.saturating_sub(from)));
        (to > from).then(|| view! { <span class=class style=style></span> })
    };
    let in_use =
        || gauge.buffers.iter().enumerate().filter(|(_, buffers)| buffers.count > 0 && buffers.bytes > 0);
    let segments = in_use().flat_map(|(position, &Buffers { count, bytes, .. })| {
        let (count, bytes) =
            if percent(bytes) < THINNEST { (1, count.saturating_mul(bytes)) } else { (count, bytes) };
        let style = format!("width:{:.3}%;{}", percent(bytes), colour(position));
        (0..count).map(move |_| view! { <span class="segment" style=style.clone()></span> })
    });
    let key = |class: &'static str, style: String, words: String| {
        view! { <li><i class=class style=style></i>{words}</li> }
    };
    let mut legend: Vec<_> = in_use()
        .map(|(position, Buffers { name, count, bytes })| {
            let times = if *count == 1 { String::new() } else { format!("{count} × ") };
            key("", colour(position), format!("{name}: {times}{}", Grouped(*bytes)))
        })
        .collect();
    if let Some(scratch) = &gauge.scratch {
        let Scratch { function, least, room } = scratch;
        let least = Grouped(*least);
        let room = Grouped(*room);
        let words = tr!(
            "scratch of {function}: needs {least}, has {room}",
            "{function} 的临时空间：需要 {least}，可用 {room}"
        );
        legend.push(key("scratch", String::new(), words));
    }
    if gauge.reserved > 0 {
        let bytes = Grouped(gauge.reserved);
        legend.push(key("reserved", String::new(), tr!("reserved: {bytes}", "预留：{bytes}")));
    }
    if used > capacity {
        let bytes = Grouped(used - capacity);
        legend.push(key("overflow", String::new(), tr!("over by {bytes}", "超出 {bytes}")));
    }
    let state = match used {
        _ if used > capacity => "overflows",
        _ if gauge.scratch.as_ref().is_some_and(|scratch| scratch.least > scratch.room) => "overflows",
        _ if used > usable => "in-reserve",
        _ => "fits",
    };
    view! {
        <div class="gauge" data-memory=gauge.memory.clone() data-state=state>
            <strong>{gauge.memory.clone()}</strong>
            <div class="bar" aria-hidden="true">
                {segments.collect_view()}
                {zone("reserved", usable, capacity)}
                {zone("scratch", used, with_scratch)}
                {zone("overflow", capacity, used)}
            </div>
            <span class="share">{share(used, capacity)}</span>
            <ul>
                {legend}
                <li class="total">{format!("{} / {} B", Grouped(used), Grouped(capacity))}</li>
            </ul>
        </div>
    }
}
