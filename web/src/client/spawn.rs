//! Starts a worker on a module that the page has already compiled.

use js_sys::{Array, JsString};
use wasm_bindgen::prelude::*;
use web_sys::{Blob, BlobPropertyBag, Url, Worker};

/// The worker's whole script. A rejected promise would not reach the page; `reportError` raises an `error` event.
const LOADER: &str = "onmessage = ({ data: [url, module] }) => import(url).then((it) => it.initSync({ module })).catch(reportError)";

#[wasm_bindgen]
extern "C" {
    /// The address of the script that wasm-bindgen generates. In the single file it is a `data:` address.
    #[wasm_bindgen(thread_local_v2, js_namespace = ["import", "meta"], js_name = url)]
    static BINDINGS_URL: JsString;
}

thread_local! {
    static LOADER_URL: Result<String, JsValue> = {
        let options = BlobPropertyBag::new();
        options.set_type("text/javascript");
        Blob::new_with_str_sequence_and_options(&Array::of1(&LOADER.into()), &options)
            .and_then(|blob| Url::create_object_url_with_blob(&blob))
    };
}

/// On the full module if that is given, and else on the page's own.
pub(super) fn spawn(full: Option<&JsValue>) -> Result<Worker, JsValue> {
    let worker = Worker::new(&LOADER_URL.with(Clone::clone)?)?;
    let own = || BINDINGS_URL.with(|url| Array::of2(url, &wasm_bindgen::module())).into();
    worker.post_message(&full.cloned().unwrap_or_else(own))?;
    Ok(worker)
}
