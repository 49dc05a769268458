//! The page's own words, in English and Simplified Chinese.
//!
//! Each message is written where it is used, in both languages at once, so none can lack a translation. All of
//! these read the language signal: inside a closure of a view they follow the language switch.

use std::cell::OnceCell;

use ascend_spec::{Language, Text};
use leptos::prelude::*;

thread_local! {
    // Not in context, because event handlers and finished futures have none.
    static LANGUAGE: OnceCell<ArcRwSignal<Language>> = const { OnceCell::new() };
}

pub fn language() -> ArcRwSignal<Language> {
    LANGUAGE.with(|language| language.get_or_init(ArcRwSignal::default).clone())
}

pub fn is_chinese() -> bool {
    language().get() == Language::Chinese
}

/// One of two wordings, in the present language.
pub fn pick(en: &'static str, zh: &'static str) -> &'static str {
    if is_chinese() { zh } else { en }
}

/// A fixed message for a view, as a child or an attribute: `{t("Values", "数值")}`.
pub fn t(en: &'static str, zh: &'static str) -> impl Fn() -> &'static str + Copy + Send + Sync + 'static {
    move || pick(en, zh)
}

/// A message of the simulator's, in the present language.
pub fn say(text: &Text) -> String {
    text.get(language().get()).into()
}

/// Formats a message in the present language: `tr!("Core {block}", "核 {block}")`.
macro_rules! tr {
    ($en:literal, $zh:literal) => {
        if $crate::i18n::is_chinese() { format!($zh) } else { format!($en) }
    };
}
pub(crate) use tr;
