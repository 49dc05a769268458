//! What the source editor calls. `web/source/bridge.ts` has the same from its side.

use ascend_scenario::source::{self, SourceFile};
use ascend_scenario::work::{Attachment, Origin, Origins, Purpose, Work};
use ascend_scenario::{Finding, Kernel, Key, Scenario};
use ascend_worker::plain_object;
use ascend_worker::protocol::{SourceExample, from_bytes, to_bytes};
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
    chip: &'static str,
    given: Vec<(&'a str, &'a str)>,
    half_typed: &'a [(String, String)],
    origins: &'a Origins,
    from_files: Vec<(&'a str, String, &'a Origin)>,
    attachments: &'a [Attachment],
    aside: &'a [Attachment],
}

/// The page's work in its parts: the packed source, the rest of the scenario, the keys of the source's form that it
/// gives, and its files.
#[wasm_bindgen]
pub fn split(work: JsValue) -> JsValue {
    let work: Work = from_bytes(work).expect_throw("the page gives its own work");
    let scenario = work.scenario();
    let mut settings = scenario.clone();
    if scenario.kernel() == Kernel::Source {
        settings.set_packed_source("");
    }
    let blocks = settings.get(Key::NumBlocks).map(|value| value.to_string());
    let blocks = blocks.as_deref().map(|value| (Key::NumBlocks.name(), value));
    plain_object(&Parts {
        is_source: scenario.kernel() == Kernel::Source,
        settings: settings.to_string(),
        packed: scenario.packed_source(),
        chip: scenario.chip().name,
        given: settings.named_keys().chain(blocks).collect(),
        half_typed: work.half_typed(),
        origins: work.origins(),
        from_files: work.origins().list(scenario).collect(),
        attachments: work.attachments(),
        aside: work.aside(),
    })
}

/// The work that a draft holds, for the page.
#[wasm_bindgen]
pub fn compose(scenario: &str, origins: JsValue, attachments: JsValue) -> JsValue {
    let origins = serde_wasm_bindgen::from_value(origins).unwrap_or_default();
    let attachments = serde_wasm_bindgen::from_value(attachments).unwrap_or_default();
    to_bytes(&Work::from_parts(Scenario::salvage(scenario).0, origins, attachments))
}

/// What the file dialog was opened for, from the page's postcard.
#[wasm_bindgen]
pub fn purpose(bytes: JsValue) -> JsValue {
    plain_object(&from_bytes(bytes).unwrap_or(Purpose::ByName))
}

/// The keys that a scenario spells out, auto or not, with their values.
#[wasm_bindgen(js_name = valuesOf)]
pub fn values_of(scenario: &str, keys: Vec<String>) -> JsValue {
    let scenario = Scenario::salvage(scenario).0;
    let value = |key: &str| match Key::named(key) {
        Some(key) => scenario.get(key).map(|value| value.to_string()),
        None => scenario.named(key).map(String::from),
    };
    plain_object(&keys.iter().filter_map(|key| Some((key, value(key)?))).collect::<Vec<_>>())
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

fn source_files(names: Vec<String>, texts: Vec<String>) -> Vec<SourceFile> {
    names.into_iter().zip(texts).map(|(name, text)| SourceFile { name, text }).collect()
}

fn names_and_texts(files: &[SourceFile]) -> JsValue {
    plain_object(&files.iter().map(|file| (&file.name, &file.text)).collect::<Vec<_>>())
}

#[wasm_bindgen]
pub fn pack(names: Vec<String>, texts: Vec<String>) -> Result<String, JsValue> {
    source::pack(&source_files(names, texts)).map_err(thrown)
}

/// The first operator among these files, and what it needs of the others.
#[wasm_bindgen]
pub fn gather(names: Vec<String>, texts: Vec<String>) -> Result<JsValue, JsValue> {
    Ok(names_and_texts(&source::gather_dropped(&source_files(names, texts)).map_err(thrown)?))
}

/// The name of the file in which [`gather`] lists the include folders.
#[wasm_bindgen(js_name = flagsFile)]
pub fn flags_file() -> String {
    source::FLAGS_FILE.into()
}

#[wasm_bindgen]
pub fn unpack(packed: &str) -> Result<JsValue, JsValue> {
    Ok(names_and_texts(&source::unpack(packed).map_err(thrown)?))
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

#[wasm_bindgen(js_name = isWorthReading)]
pub fn is_worth_reading(path: &str) -> bool {
    ascend_scenario::files::is_worth_reading(path)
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
