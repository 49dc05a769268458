//! A search or an import has a worker to itself, so an edit never waits for it, and ending that worker cancels it.

use std::cell::OnceCell;
use std::pin::Pin;
use std::rc::Rc;

use ascend_worker::protocol::{Reply, WorkerRequest};
use leptos::task::spawn_local;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker};

use super::{Connection, spawn};
use crate::on_demand;

/// A request that is being worked on. Dropping this cancels it.
pub struct Errand {
    /// Empty while the full module is on its way.
    _connection: Rc<OnceCell<Connection>>,
}

impl Errand {
    /// `notify` gets each reply, or `None` if the worker has died or would not start, or there is no `request`.
    pub fn start(
        request: Pin<Box<dyn Future<Output = Option<WorkerRequest>>>>,
        notify: Rc<dyn Fn(Option<Reply>)>,
    ) -> Self {
        let connection = Rc::new(OnceCell::new());
        let wanted = Rc::downgrade(&connection);
        spawn_local(async move {
            let module = on_demand::full_module().await;
            let request = request.await.as_ref().map(WorkerRequest::encode);
            let Some(connection) = wanted.upgrade() else { return };
            let Some(request) = request else { return notify(None) };
            match module.and_then(|module| spawn::spawn(Some(&module))) {
                Ok(worker) => _ = connection.set(connect(worker, request, notify)),
                Err(_) => notify(None),
            }
        });
        Self { _connection: connection }
    }
}

fn connect(worker: Worker, request: JsValue, notify: Rc<dyn Fn(Option<Reply>)>) -> Connection {
    let recipient = worker.clone();
    let mourner = Rc::clone(&notify);
    let on_message = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| {
        match Reply::decode(event.unchecked_into::<MessageEvent>().data()) {
            Some(Reply::Ready) => recipient.post_message(&request).unwrap_throw(),
            reply => notify(reply),
        }
    });
    let on_error = Closure::<dyn Fn(JsValue)>::new(move |_| mourner(None));
    worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
    worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
    Connection { worker, ready: true, _handlers: [on_message, on_error] }
}
