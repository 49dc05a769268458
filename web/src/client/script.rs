//! `window.playground.run(text)`: runs for scripts and outside checks, through the same worker as the form.

use ascend_report::{Code, Coverage, Severity, Status, Values};
use ascend_spec::{Language, Text};
use ascend_worker::protocol::WorkerRequest;
use js_sys::{Function, Object, Promise, Reflect};
use leptos::prelude::window;
use serde::Serialize;
use wasm_bindgen::prelude::*;

use super::{Client, ScriptRun};

impl Client {
    pub(super) fn offer_to_scripts(&self) {
        let client = self.clone();
        let run = Closure::<dyn Fn(JsValue) -> Promise>::new(move |text: JsValue| {
            // Anything but a string is read as its JSON, so that it gets an `invalid` report that quotes it.
            let text = text.as_string().or_else(|| js_sys::JSON::stringify(&text).ok()?.as_string());
            let text = text.unwrap_or_else(|| "undefined".into());
            Promise::new(&mut |resolve, _| client.report(text.clone(), resolve))
        });
        let playground = Object::new();
        Reflect::set(&playground, &"run".into(), &run.into_js_value()).unwrap_throw();
        Reflect::set(&window(), &"playground".into(), &playground).unwrap_throw();
    }

    fn report(&self, text: String, resolve: Function) {
        let mut state = self.0.state.borrow_mut();
        let id = state.new_id();
        state.send(&WorkerRequest::Report { id, text: text.clone() });
        state.scripts.push_back(ScriptRun { id, text, resolve, failures: 0 });
        drop(state);
        self.connect();
    }
}

/// A report in the contract's shape for a run that no worker could finish.
#[derive(Serialize)]
struct Abandoned<'a> {
    status: Status,
    scenario: &'a str,
    tiling: Empty,
    derived: Empty,
    values: Values,
    coverage: Coverage,
    findings: [Reason<'a>; 1],
}

#[derive(Serialize)]
struct Empty {}

#[derive(Serialize)]
struct Reason<'a> {
    code: Code,
    severity: Severity,
    count: u32,
    message: &'a str,
    hint: &'a str,
    zh: Chinese<'a>,
}

#[derive(Serialize)]
struct Chinese<'a> {
    message: &'a str,
    hint: &'a str,
}

impl ScriptRun {
    pub(super) fn finish(self, report: &JsValue) {
        self.resolve.call1(&JsValue::NULL, report).unwrap_throw();
    }

    /// Its workers have died, one after another.
    pub(super) fn give_up(self) {
        self.abandon(
            Text::new(
                "The simulator could not finish this run, perhaps for lack of memory.",
                "仿真器未能完成这次运行，可能是内存不足。",
            ),
            Text::new("Try values=off or a smaller shape.", "请改用 values=off 或更小的形状。"),
        );
    }

    /// There is no worker that could run it.
    pub(super) fn do_without_worker(self) {
        self.abandon(
            Text::new("The simulator could not be loaded.", "无法加载仿真器。"),
            Text::new("Check the connection, and run it again.", "请检查网络连接，然后重新运行。"),
        );
    }

    fn abandon(self, message: Text, hint: Text) {
        let report = Abandoned {
            status: Status::OverBudget,
            scenario: &self.text,
            tiling: Empty {},
            derived: Empty {},
            values: Values::default(),
            coverage: Coverage::default(),
            findings: [Reason {
                code: Code::OverBudget,
                severity: Severity::Error,
                count: 1,
                message: message.get(Language::English),
                hint: hint.get(Language::English),
                zh: Chinese { message: message.get(Language::Chinese), hint: hint.get(Language::Chinese) },
            }],
        };
        let report = report.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw();
        self.finish(&report);
    }
}
