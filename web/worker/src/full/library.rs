//! What the source editor calls. `web/source/bridge.ts` has the same from its side.

use ascend_scenario::source::{self, SourceFile};
use ascend_scenario::{Finding, Kernel, Key, Scenario};
use ascend_worker::plain_object;
use ascend_worker::protocol::{SourceExample, to_bytes};
use serde::Serialize;
use wasm_bindgen::prelude::*;

fn thrown(finding: Finding) -> JsValue {
    plain_object(&finding)
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Parts<'a> {
    is_source: bool,
    settings: String,
    packed: &'a str,
    given: Vec<(&'a str, &'a str)>,
}

/// A scenario as its packed source, the rest of its text, and the keys of the source's form that it gives.
#[wasm_bindgen]
pub fn split(text: &str) -> JsValue {
    let scenario = Scenario::salvage(text).0;
    let mut settings = scenario.clone();
    settings.set_packed_source("");
    let blocks = settings.get(Key::NumBlocks).map(|value| value.to_string());
    let blocks = blocks.as_deref().map(|value| (Key::NumBlocks.name(), value));
    plain_object(&Parts {
        is_source: scenario.kernel() == Kernel::Source,
        settings: settings.to_string(),
        packed: scenario.packed_source(),
        given: settings.named_keys().chain(blocks).collect(),
    })
}

#[wasm_bindgen]
pub fn join(settings: &str, packed: &str) -> String {
    let mut scenario = Scenario::salvage(settings).0;
    scenario.set_packed_source(packed);
    scenario.to_string()
}

/// An empty value unsets the key.
#[wasm_bindgen(js_name = withKey)]
pub fn with_key(settings: &str, key: &str, value: &str) -> Result<String, JsValue> {
    let mut scenario = Scenario::salvage(settings).0;
    scenario.set_named(key, value).map_err(thrown)?;
    Ok(scenario.to_string())
}

#[wasm_bindgen]
pub fn pack(names: Vec<String>, texts: Vec<String>) -> Result<String, JsValue> {
    let files: Vec<_> = names.into_iter().zip(texts).map(|(name, text)| SourceFile { name, text }).collect();
    source::pack(&files).map_err(thrown)
}

#[wasm_bindgen]
pub fn unpack(packed: &str) -> Result<JsValue, JsValue> {
    let files = source::unpack(packed).map_err(thrown)?;
    Ok(plain_object(&files.iter().map(|file| (&file.name, &file.text)).collect::<Vec<_>>()))
}

/// `None` if the texts are too large for a zip.
#[wasm_bindgen]
pub fn zip(paths: Vec<String>, texts: Vec<String>) -> Option<Vec<u8>> {
    let entries: Vec<_> = paths.iter().zip(&texts).map(|(path, text)| (&**path, text.as_bytes())).collect();
    ascend_formats::zip::write(&entries)
}

#[wasm_bindgen]
pub fn decode(path: &str, bytes: &[u8]) -> Result<String, JsValue> {
    source::decode(path, bytes).map(|file| file.text).map_err(thrown)
}

#[wasm_bindgen(js_name = isSourcePath)]
pub fn is_source_path(path: &str) -> bool {
    source::is_source_path(path)
}

/// Refuses a file that is too large, before it is read.
#[wasm_bindgen(js_name = checkSize)]
pub fn check_size(path: &str, size: f64) -> Result<(), JsValue> {
    ascend_scenario::files::check_size(path, size as u64).map_err(thrown)
}

#[wasm_bindgen(js_name = editAsSource)]
pub fn edit_as_source(scenario: &str) -> Result<String, JsValue> {
    source::edit_as_source(scenario).map_err(thrown)
}

/// For the page's menu, as postcard.
#[wasm_bindgen]
pub fn examples() -> JsValue {
    let example = |it: source::Example| SourceExample {
        title: it.title,
        description: it.description,
        scenario: it.scenario,
        mistake: it.code.zip(it.repaired),
    };
    to_bytes(&source::examples().into_iter().map(example).collect::<Vec<_>>())
}
