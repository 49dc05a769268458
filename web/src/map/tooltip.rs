//! Says what is under the mouse.

use ascend_report::view::{Answer, Query};
use ascend_spec::Grouped;
use leptos::html::Canvas;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::camera::Operand;
use super::request::tensor_name;
use super::target::Target;
use crate::geometry::Point;
use crate::i18n::{say, tr};
use crate::pointer::tooltip_style;
use crate::state::App;

pub fn tooltip(
    app: App,
    pointing: RwSignal<Option<(Point, Target)>>,
    canvas: NodeRef<Canvas>,
) -> impl IntoView {
    let target = Memo::new(move |_| pointing.get().map(|(_, target)| target));
    let words = RwSignal::new(None::<String>);
    let asking = StoredValue::new(false);
    // One question at a time, so that a sweep of the mouse leaves no queue in front of the next picture.
    Effect::new(move || {
        if target.with(Option::is_none) {
            return words.set(None);
        }
        if std::mem::replace(&mut *asking.write_value(), true) {
            return;
        }
        spawn_local(async move {
            let mut described = None;
            while let Some(next) = target.get_untracked().filter(|next| described.as_ref() != Some(next)) {
                let description = describe(app, &next).await;
                words.set(description.filter(|_| target.with_untracked(Option::is_some)));
                described = Some(next);
            }
            asking.set_value(false);
        });
    });

    let position = move || Some(tooltip_style(&canvas.get()?, pointing.get()?.0));
    view! {
        <div class="map-tooltip" role="tooltip" hidden=move || words.with(Option::is_none) style=position>
            {move || words.get()}
        </div>
    }
}

async fn describe(app: App, target: &Target) -> Option<String> {
    let overview = app.overview.get_untracked()?;
    let plan = overview.plan.as_ref()?;
    match *target {
        Target::Core(block) => {
            let elements = plan.layout.row(block.into());
            let start = elements.start;
            let end = elements.end;
            let count = Grouped(elements.end - elements.start);
            Some(untrack(|| {
                tr!(
                    "Core {block}: [{start}, {end}), length {count}",
                    "核 {block}：[{start}, {end})，长度 {count}"
                )
            }))
        }
        Target::Element(operand @ (Operand::A | Operand::B), row, column) => {
            let tensor = tensor_name(plan, operand)?;
            let rows = row..row + 1;
            let columns = column..column + 1;
            let name = format!("{}[{row}, {column}]", if operand == Operand::A { "A" } else { "B" });
            Some(match app.ask(Query::Numbers { tensor, rows, columns }).await? {
                Answer::Numbers(texts) if texts.first().is_some_and(|text| !text.is_empty()) => {
                    format!("{name} = {}", texts[0])
                }
                _ => name,
            })
        }
        _ => {
            let (row, column) = target.output_place(app).await?;
            let index = plan.layout.index(row, column)?;
            let Answer::Elements(elements) = app.ask(Query::Elements(index..index + 1)).await? else {
                return None;
            };
            elements.first().map(|element| untrack(|| say(&element.summary)))
        }
    }
}
