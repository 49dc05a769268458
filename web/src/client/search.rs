//! A search has a worker to itself, so an edit never waits for it, and ending that worker cancels it.

use ascend_scenario::search::{Found, Goal};
use wasm_bindgen::prelude::*;
use web_sys::MessageEvent;

use super::{Connection, spawn};
use crate::protocol::{Reply, Request};

/// What becomes of a search.
pub enum SearchEvent {
    Progress(f32),
    Finished(Box<Found>),
    /// Its worker died, or would not start.
    Crashed,
}

/// A search that is under way. Dropping this cancels it.
pub struct Searching {
    _connection: Connection,
}

impl Searching {
    /// `None` if the browser refuses a worker.
    pub fn start(text: String, goal: Goal, notify: impl Fn(SearchEvent) + Copy + 'static) -> Option<Self> {
        let worker = spawn::spawn().ok()?;
        let (request, recipient) = (Request::Search { text, goal }.encode(), worker.clone());
        let on_message = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| {
            match Reply::decode(event.unchecked_into::<MessageEvent>().data()) {
                Some(Reply::Ready) => recipient.post_message(&request).unwrap_throw(),
                Some(Reply::Searched(share)) => notify(SearchEvent::Progress(share)),
                Some(Reply::Found(found)) => notify(SearchEvent::Finished(found)),
                _ => notify(SearchEvent::Crashed),
            }
        });
        let on_error = Closure::<dyn Fn(JsValue)>::new(move |_| notify(SearchEvent::Crashed));
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Some(Self { _connection: Connection { worker, ready: true, _handlers: [on_message, on_error] } })
    }
}
