//! The Values tab: inputs, output, reference and difference of any element.

use ascend_report::view::{Answer, Element, Patch, PlannedTensor, Query};
use ascend_spec::Grouped;
use leptos::prelude::*;

use super::mismatches::Mismatches;
use crate::attachments::use_attachments;
use crate::i18n::{pick, t, tr};
use crate::state::{App, Selection, use_app};
use crate::typed::plain;
use crate::widgets::{Pager, aria, reveal_current_row, watch};

const PAGE: u64 = 16;

fn element_count(tensor: &PlannedTensor) -> u64 {
    tensor.shape.iter().fold(1, |count, extent| count.saturating_mul(*extent))
}

/// Reads `115`, `[3, 7]` or `C[3][7]`. Any tensor also takes `[row, column]`, with its last axis as the columns.
fn flat_index(typed: &str, tensor: &PlannedTensor) -> Option<u64> {
    let typed = plain(typed);
    // The selection line goes on after the element's name, and may have been copied whole.
    let typed = typed.split([':', '=']).next()?.trim_end();
    let typed = typed.strip_prefix(&plain(&tensor.name)).unwrap_or(typed);
    let parts: Vec<_> = typed.split(['[', ']', '(', ')', ',', ' ']).filter(|part| !part.is_empty()).collect();
    let numbers = parts.iter().map(|part| part.parse().ok()).collect::<Option<Vec<u64>>>()?;
    let is_grouped = parts.len() > 1 && parts[1..].iter().all(|part| part.len() == 3);
    // The page itself writes an index as 2,051. That is a row and a column only where it can well be one.
    let is_bare = typed.chars().all(|c| c.is_ascii_digit() || c == ',');
    let is_padded = parts.iter().skip(1).any(|part| part.starts_with('0'));
    let is_position = || {
        numbers.len() == tensor.shape.len()
            && numbers.iter().zip(&tensor.shape).all(|(at, extent)| at < extent)
    };
    let index = match (numbers.as_slice(), tensor.shape.as_slice()) {
        ([index], _) => *index,
        (_, shape) if is_grouped && (shape.len() == 1 || is_padded || is_bare && !is_position()) => {
            parts.concat().parse().ok()?
        }
        (_, shape) if numbers.len() == shape.len() => {
            numbers.iter().zip(shape).try_fold(0u64, |index, (at, extent)| {
                index.checked_mul(*extent)?.checked_add(*at).filter(|_| at < extent)
            })?
        }
        ([row, column], [.., columns]) if column < columns => {
            row.checked_mul(*columns)?.checked_add(*column)?
        }
        _ => return None,
    };
    (index < element_count(tensor)).then_some(index)
}

fn bracketed(numbers: impl Iterator<Item = u64>) -> String {
    format!("[{}]", numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(", "))
}

#[component]
pub fn Values() -> impl IntoView {
    let app = use_app();
    let attachments = use_attachments();
    let output_title = move || attachments.output_title();
    let output = Memo::new(move |_| app.with_plan(|plan| plan.tensors.last().cloned()).flatten());
    let total = Memo::new(move |_| output.read().as_ref().map_or(0, element_count));
    let first = RwSignal::new(0);
    watch(move || {
        if let Some(Selection::Element(index)) = app.selection.get() {
            first.set(index / PAGE * PAGE);
        }
    });
    let elements = RwSignal::new(None::<Vec<Element>>);
    app.keep_answered(
        elements,
        move || Some(Query::Elements(first.get()..first.get().saturating_add(PAGE).min(total.get()))),
        |answer| if let Answer::Elements(elements) = answer { Some(elements) } else { None },
    );
    reveal_current_row(move || {
        elements.track();
        app.selection.track();
    });

    let typed = RwSignal::new(String::new());
    let wanted = move || flat_index(&typed.read(), output.read().as_ref()?);
    let unreadable = move || !typed.read().trim().is_empty() && wanted().is_none();
    let on_input = move |event| {
        typed.set(event_target_value(&event));
        if let Some(index) = untrack(wanted) {
            app.selection.set(Some(Selection::Element(index)));
        }
    };
    let about = move || {
        let tensor = output.get()?;
        let last = Grouped(total.get().saturating_sub(1));
        let corner = bracketed(tensor.shape.iter().map(|extent| extent.saturating_sub(1)));
        Some(match total.get() {
            0 => pick("The tensor is empty.", "张量为空。").into(),
            _ if unreadable() => {
                tr!(
                    "Give an index up to {last}, or up to {corner}.",
                    "请输入不超过 {last} 的下标，或不超过 {corner} 的坐标。"
                )
            }
            _ => format!("{}: {} {}", tensor.name, tensor.dtype, bracketed(tensor.shape.into_iter())),
        })
    };
    view! {
        <div class="split">
            <div class="table-pane">
                <div class="toolbar">
                    <label for="element-index">{t("Element", "元素")}</label>
                    <input
                        class="input"
                        id="element-index"
                        autocomplete="off"
                        placeholder=t("index or [row, column]", "下标或 [行, 列]")
                        aria-describedby="element-range"
                        aria-invalid=move || aria(unreadable())
                        on:input=on_input
                    />
                    <span id="element-range" class="faint" class:problem=unreadable>{about}</span>
                    <Pager first size=PAGE total />
                </div>
                <div class="scroller" tabindex="0" role="group" aria-label=t("Elements", "元素")>
                    {move || elements.read().as_deref().map(|elements| table(app, elements, output_title()))}
                </div>
            </div>
            <div class="aside-pane">
                {move || app.element.read().as_ref().map(|element| card(element, output_title()))}
                <Mismatches />
            </div>
        </div>
    }
}

fn number(value: Option<&String>) -> String {
    value.map_or("–", String::as_str).into()
}

fn writers(element: &Element, has_halves: bool) -> String {
    let describe = |patch: &Patch| {
        let block = patch.writer.block;
        let half = patch.writer.sub_block;
        let tile = patch.tile;
        if has_halves {
            tr!("core {block} V{half}, block {tile}", "核 {block} V{half}，基本块 {tile}")
        } else {
            tr!("core {block}, tile {tile}", "核 {block}，Tiling 块 {tile}")
        }
    };
    match element.writes.as_slice() {
        [] => pick("never written", "未写入").into(),
        writes => writes.iter().map(describe).collect::<Vec<_>>().join(pick("; ", "；")),
    }
}

fn table(app: App, elements: &[Element], output_title: &'static str) -> impl IntoView + use<> {
    let (tensors, has_halves) =
        app.with_plan(|plan| (plan.tensors.clone(), plan.launch.rows_per_block > 1)).unwrap_or_default();
    // An element-wise kernel has one number per input, which fits a column. A matmul's rows go on the card.
    let is_elementwise = tensors.windows(2).all(|pair| pair[0].shape == pair[1].shape);
    let input_count = if is_elementwise { tensors.len().saturating_sub(1) } else { 0 };
    let has_coordinates = elements.first().is_some_and(|element| element.coordinates.len() > 1);
    let row = |element: &Element| {
        let this = Selection::Element(element.index);
        let input = |position: usize| number(element.inputs.get(position).map(|(_, value)| value));
        view! {
            <tr
                class:wrong=element.wrong
                aria-current=move || aria(app.selection.get() == Some(this))
                on:click=move |_| app.selection.set(Some(this))
            >
                <td><button class="link">{element.index}</button></td>
                {has_coordinates.then(|| view! { <td>{bracketed(element.coordinates.iter().copied())}</td> })}
                {(0..input_count).map(|position| view! { <td>{input(position)}</td> }).collect_view()}
                <td class="result">{number(element.actual.as_ref())}</td>
                <td>{number(element.expected.as_ref())}</td>
                <td class="result">{number(element.difference.as_ref())}</td>
                <td class="words">{writers(element, has_halves)}</td>
            </tr>
        }
    };
    view! {
        <table class="table selectable" id="elements">
            <thead>
                <tr>
                    <th>{pick("Index", "下标")}</th>
                    {has_coordinates.then(|| view! { <th>{pick("Position", "坐标")}</th> })}
                    {tensors[..input_count].iter().map(|input| view! { <th>{input.name.clone()}</th> }).collect_view()}
                    <th>{output_title}</th>
                    <th>{pick("Reference", "真值")}</th>
                    <th>{pick("Difference", "误差")}</th>
                    <th class="words">{pick("Written by", "写入者")}</th>
                </tr>
            </thead>
            <tbody>{elements.iter().map(row).collect_view()}</tbody>
        </table>
    }
}

fn card(element: &Element, output_title: &'static str) -> impl IntoView + use<> {
    let results = [
        (output_title, &element.actual),
        (pick("Reference", "真值"), &element.expected),
        (pick("Difference", "误差"), &element.difference),
    ];
    let results = results.map(|(name, value)| (name.to_owned(), number(value.as_ref())));
    let rows = element.inputs.iter().cloned().chain(results);
    let index = Grouped(element.index);
    view! {
        <section id="element">
            <h2>{tr!("Element {index}", "元素 {index}")}</h2>
            <dl class="pairs">{rows.map(|(name, value)| view! { <dt>{name}</dt><dd>{value}</dd> }).collect_view()}</dl>
        </section>
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn index(typed: &str, shape: &[u64]) -> Option<u64> {
        flat_index(typed, &PlannedTensor { name: "z".into(), dtype: "half".into(), shape: shape.into() })
    }

    #[test]
    fn an_element_is_found_however_it_is_written() {
        for typed in [
            "2051",
            "[1, 3]",
            "1,3",
            "z[1][3]",
            "【１，３】",
            " z[2051] ",
            "Z[1,3]",
            "Ｚ［１，３］",
            "z[2051] = 7.25",
        ] {
            assert_eq!(index(typed, &[8, 2048]), Some(2051), "{typed}");
        }
        assert_eq!(index("Z[126,126]", &[127, 127]), Some(16128));
        assert_eq!(index("z[2,051]", &[8, 2048]), Some(2051));
        assert_eq!(index("1,024", &[2048]), Some(1024));
        assert_eq!(index("2,051", &[8, 2048]), Some(2051));
        assert_eq!(index("16,383", &[8, 2048]), Some(16383));
        assert_eq!(index("1,300", &[8, 2048]), Some(2348));
        assert_eq!(index("[1, 2, 3]", &[2, 3, 4]), Some(23));
        assert_eq!(index("[5, 3]", &[2, 3, 4]), Some(23));
    }

    #[test]
    fn a_place_outside_the_tensor_is_refused() {
        for typed in
            ["16384", "[8, 0]", "[0, 2048]", "-1", "x[3]", "1.5", "", "[1, 2, 3]", "99999999999999999999"]
        {
            assert_eq!(index(typed, &[8, 2048]), None, "{typed}");
        }
    }
}
