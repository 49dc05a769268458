//! Variables, each as its formula with the user's numbers.

use ascend_report::view::Formula;
use ascend_spec::Grouped;
use leptos::prelude::*;

pub fn formulas(formulas: &[Formula]) -> impl IntoView + use<> {
    let row = |formula: &Formula| {
        let steps = [&formula.symbols, &formula.numbers].into_iter().filter(|step| !step.is_empty());
        let steps = steps.map(|step| view! { <span>{format!("= {step}")}</span>" " }).collect_view();
        view! {
            <div>
                <dt>{formula.name.clone()}</dt>
                <dd class="value">{Grouped(formula.value).to_string()}</dd>
                <dd class="working">{steps}</dd>
            </div>
        }
    };
    view! { <dl class="formulas">{formulas.iter().map(row).collect_view()}</dl> }
}
