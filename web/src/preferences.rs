//! Language and theme. They follow the browser and the system until the user switches them, and are then remembered.

use ascend_spec::Language;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

use crate::embed::is_embedded;
use crate::i18n;

const LANGUAGE_KEY: &str = "ascend-playground.language";
const THEME_KEY: &str = "ascend-playground.theme";

/// Storage can be forbidden or full. A preference then lasts as long as the page.
fn recall(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

fn remember(key: &str, value: Option<&str>) -> Option<()> {
    let storage = window().local_storage().ok()?.filter(|_| !is_embedded())?;
    value.map_or_else(|| storage.remove_item(key), |value| storage.set_item(key, value)).ok()
}

fn set_on_root(attribute: &str, value: &str) {
    if let Some(root) = document().document_element() {
        root.set_attribute(attribute, value).unwrap_throw();
    }
}

fn apply_language(chinese: bool) -> &'static str {
    let (language, tag) = if chinese { (Language::Chinese, "zh-CN") } else { (Language::English, "en") };
    set_on_root("lang", tag);
    i18n::language().set(language);
    tag
}

pub fn restore_language() {
    let tag = recall(LANGUAGE_KEY).or_else(|| window().navigator().language()).unwrap_or_default();
    apply_language(tag.starts_with("zh"));
}

pub fn switch_language() {
    remember(LANGUAGE_KEY, Some(apply_language(i18n::language().get_untracked() != Language::Chinese)));
}

fn system_query() -> Option<web_sys::MediaQueryList> {
    window().match_media("(prefers-color-scheme: dark)").ok()?
}

fn system_is_dark() -> bool {
    system_query().is_some_and(|query| query.matches())
}

fn theme_name(dark: bool) -> &'static str {
    if dark { "dark" } else { "light" }
}

/// The attribute changes before the signal, so whoever reads the CSS variables in an effect gets the new ones.
fn apply_theme(signal: RwSignal<bool>, dark: bool) {
    set_on_root("data-theme", theme_name(dark));
    signal.set(dark);
}

/// Whether the theme is dark.
pub fn restore_theme() -> RwSignal<bool> {
    let dark = RwSignal::new(false);
    let follow = move || {
        apply_theme(dark, recall(THEME_KEY).map_or_else(system_is_dark, |theme| theme == "dark"));
    };
    follow();
    if let Some(query) = system_query() {
        query.set_onchange(Some(Closure::<dyn Fn()>::new(follow).into_js_value().unchecked_ref()));
    }
    dark
}

/// Switching back to the system's own theme follows the system again.
pub fn switch_theme(signal: RwSignal<bool>) {
    let dark = !signal.get_untracked();
    remember(THEME_KEY, (dark != system_is_dark()).then(|| theme_name(dark)));
    apply_theme(signal, dark);
}
