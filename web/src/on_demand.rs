//! The parts that the first load does without. `index.html` names them, so that the single file can hold them too.

use std::cell::{Cell, RefCell};

use js_sys::{Array, Promise, WebAssembly};
use leptos::prelude::{document, window};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use web_sys::{Response, Url};

#[wasm_bindgen]
extern "C" {
    fn import(address: &str) -> Promise;
}

thread_local! {
    static FULL: RefCell<Option<Promise>> = const { RefCell::new(None) };
    static IMPORTS: Cell<u32> = const { Cell::new(0) };
}

fn address(attribute: &str) -> Result<String, JsValue> {
    let relative = document().body().and_then(|body| body.get_attribute(attribute)).ok_or(JsValue::NULL)?;
    Ok(Url::new_with_base(&relative, &window().location().href()?)?.href())
}

/// The full module, as the address of its script and its compiled code. It is downloaded once, unless that fails.
pub async fn full_module() -> Result<JsValue, JsValue> {
    let loading = FULL.with_borrow_mut(|it| it.get_or_insert_with(|| future_to_promise(compile())).clone());
    JsFuture::from(loading).await.inspect_err(|_| FULL.set(None))
}

async fn compile() -> Result<JsValue, JsValue> {
    let response = JsFuture::from(window().fetch_with_str(&address("data-full-module")?)).await?;
    let bytes = JsFuture::from(response.unchecked_into::<Response>().array_buffer()?).await?;
    let module = JsFuture::from(WebAssembly::compile(&bytes)).await?;
    Ok(Array::of2(&address("data-full-script")?.into(), &module).into())
}

/// Begins to load the source editor's script. A browser remembers a failed import, so each has its own fragment.
pub fn source_editor() -> Result<JsFuture, JsValue> {
    let attempt = IMPORTS.replace(IMPORTS.get() + 1);
    Ok(import(&format!("{}#{attempt}", address("data-source-editor")?)).into())
}
