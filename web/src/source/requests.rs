//! What the source editor asks of the page. `Page` in `web/source/bridge.ts` lists the same.

use std::cell::Cell;
use std::rc::Rc;

use ascend_report::view::{Answer, Export, Pointed};
use ascend_spec::work::Imported;
use ascend_spec::{Key, Scenario, Text};
use ascend_worker::protocol::{Question, Reply, WorkerRequest, from_bytes, to_bytes};
use futures_channel::oneshot;
use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;

use super::Source;
use crate::attachments::Notice;
use crate::client::Errand;
use crate::editor::{Arrival, Visit};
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
        let work =
            || from_bytes(request.get(1)).expect_throw("the script gives work that a module has encoded");
        match text(0).as_str() {
            "open" => self.editor.open(&text(1)),
            "type" => self.editor.apply(Scenario::salvage(&text(1)).0),
            "halfType" => match (Key::named(&text(1)), request.get(2).as_string()) {
                (Some(key), Some(typed)) => self.editor.type_in(key, typed),
                (Some(key), None) => self.editor.forget_typing(key),
                (None, _) => {}
            },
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
            "work" => {
                let Visit { number, arrival } = self.editor.visit.get();
                let is_link = arrival == Arrival::Link;
                return Array::of3(&to_bytes(&self.editor.work()), &number.into(), &is_link.into()).into();
            }
            "openWork" => self.editor.open_work(work(), Arrival::Draft),
            "revise" => self.editor.revise(work()),
            "import" => return future_to_promise(self.import(request.get(1))).into(),
            "statements" => {
                return self.json(Question::Statements { block: number(1) as u32, from: number(2) as u64 });
            }
            "advice" => return self.json(Question::Advice { is_full: request.get(1).is_truthy() }),
            "fractals" => {
                let [station, row, column] = [3, 4, 5].map(|position| number(position) as u32);
                let pointed = (request.length() > 3).then_some(Pointed { station, row, column });
                return self.json(Question::Fractals {
                    block: number(1) as u32,
                    call: number(2) as u64,
                    pointed,
                });
            }
            _ => {}
        }
        JsValue::NULL
    }

    /// A promise of the answer's text, or of null if the question is superseded.
    fn json(self, question: Question) -> JsValue {
        let answer = self.app.put(question);
        let json = async move {
            Ok(if let Some(Answer::Text(json)) = answer.await { json.into() } else { JsValue::NULL })
        };
        future_to_promise(json).into()
    }

    /// Has a worker make a change of files, and says what came of it. It gives the new work, or null.
    async fn import(self, job: JsValue) -> Result<JsValue, JsValue> {
        let (sender, receiver) = oneshot::channel();
        let sender = Cell::new(Some(sender));
        let notify = Rc::new(move |reply| {
            if let Some(sender) = sender.take() {
                sender.send(reply).ok();
            }
        });
        let _errand = Errand::start(Box::pin(async { Some(WorkerRequest::Import(job)) }), notify);
        let (notice, work) = match receiver.await {
            Ok(Some(Reply::Imported(Ok(Imported { work, notes })))) => {
                ((!notes.is_empty()).then_some(Notice::Notes(notes)), to_bytes(&work))
            }
            Ok(Some(Reply::Imported(Err(refusal)))) => {
                (Some(Notice::Refused(refusal.message.clone(), refusal.hint.clone())), JsValue::NULL)
            }
            _ => {
                let message = Text::new("The files could not be read.", "无法读取这些文件。");
                let hint = Text::new("Try fewer at once.", "请减少一次导入的文件。");
                (Some(Notice::Refused(message, hint)), JsValue::NULL)
            }
        };
        self.attachments.notice.set(notice);
        Ok(work)
    }
}
