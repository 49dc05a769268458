//! What the source editor asks of the page. `Page` in `web/source/bridge.ts` lists the same.

use ascend_scenario::Scenario;
use ascend_scenario::files::Export;
use ascend_scenario::view::Answer;
use ascend_worker::protocol::Question;
use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::Source;
use crate::state::{Between, Cursor};

impl Source {
    /// A function that takes a request's name and arguments as one array.
    pub(super) fn listener(self) -> JsValue {
        Closure::<dyn Fn(JsValue) -> JsValue>::new(move |request: JsValue| {
            untrack(|| self.serve(request.unchecked_ref()))
        })
        .into_js_value()
    }

    fn serve(self, request: &Array) -> JsValue {
        let text = |position| request.get(position).as_string().unwrap_or_default();
        let number = |position| request.get(position).as_f64().unwrap_or_default();
        match text(0).as_str() {
            "open" => self.editor.open(&text(1)),
            "type" => self.editor.apply(Scenario::salvage(&text(1)).0),
            "finishEdit" => self.editor.finish_edit(),
            "help" => self.help.set(request.get(1).as_string().map(|title| (title, text(2)))),
            "refuse" => self.attachments.refuse_in_words(text(1), text(2)),
            "choose" => self.attachments.choose_any(request.get(1).is_truthy()),
            "download" => self.attachments.download(Export::Written(text(1))),
            "showValues" => self.app.tab.set(crate::state::Tab::Values),
            "showSteps" => self.app.step_through(self.app.cursor.get()),
            "stepTo" => {
                let between = Between { statement: number(2) as u64, calls: number(3) as u64 };
                let last_call = Cursor::at_step(number(1) as u32, between.calls.saturating_sub(1));
                self.app.cursor.set(Cursor { between: Some(between), ..last_call });
            }
            "attach" => {
                let file = |pair: JsValue| {
                    let pair: Array = pair.unchecked_into();
                    (pair.get(0).as_string().unwrap_or_default(), Uint8Array::new(&pair.get(1)).to_vec())
                };
                let files = Array::from(&request.get(1)).iter().map(file).collect();
                self.attachments.fill_folder(files, request.get(2).is_truthy());
            }
            "hasFolder" => return self.attachments.has_folder().into(),
            "runAgain" => self.editor.run_again(),
            "statements" => {
                let answer =
                    self.app.put(Question::Statements { block: number(1) as u32, from: number(2) as u64 });
                let json = async move {
                    Ok(if let Some(Answer::Text(json)) = answer.await { json.into() } else { JsValue::NULL })
                };
                return future_to_promise(json).into();
            }
            _ => {}
        }
        JsValue::NULL
    }
}
