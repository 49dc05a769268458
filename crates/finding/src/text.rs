//! Words for people, in English and Simplified Chinese.

use alloc::{borrow::Cow, format, string::String};
use core::fmt;

use serde::{Deserialize, Serialize};

/// A language that messages come in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// English.
    #[default]
    English,
    /// Simplified Chinese.
    Chinese,
}

/// One message in every language. It cannot be built with a translation missing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Text {
    en: Cow<'static, str>,
    zh: Cow<'static, str>,
}

impl Text {
    /// A fixed message.
    pub const fn new(en: &'static str, zh: &'static str) -> Self {
        Self { en: Cow::Borrowed(en), zh: Cow::Borrowed(zh) }
    }

    /// The message in `language`.
    pub fn get(&self, language: Language) -> &str {
        match language {
            Language::English => &self.en,
            Language::Chinese => &self.zh,
        }
    }

    /// A message whose wording `write` gives for each language.
    #[doc(hidden)]
    pub fn with(write: impl Fn(Language) -> String) -> Self {
        Self { en: write(Language::English).into(), zh: write(Language::Chinese).into() }
    }

    #[doc(hidden)]
    pub fn owned(en: String, zh: String) -> Self {
        Self { en: en.into(), zh: zh.into() }
    }

    /// Code or a name, which reads the same in every language.
    #[doc(hidden)]
    pub fn code(code: impl fmt::Display) -> Self {
        Self::with(|_| format!("{code}"))
    }

    /// This sentence and then another.
    #[doc(hidden)]
    pub fn then(&self, next: &Self) -> Self {
        let gap = if self.en.is_empty() || next.en.is_empty() { "" } else { " " };
        Self::owned(format!("{}{gap}{}", self.en, next.en), format!("{}{}", self.zh, next.zh))
    }

    /// As [`Self::then`], unless these words have said that already.
    #[doc(hidden)]
    pub fn then_once(&self, next: &Self) -> Self {
        if self.en.contains(&*next.en) { self.clone() } else { self.then(next) }
    }

    /// This clause, a semicolon, and another that loses its capital.
    #[doc(hidden)]
    pub fn then_clause(&self, next: &Self) -> Self {
        let (initial, rest) = next.en.split_at_checked(1).unwrap_or(("", &next.en));
        let en = format!("{}; {}{rest}", self.en, initial.to_ascii_lowercase());
        Self::owned(en, format!("{}；{}", self.zh, next.zh))
    }

    #[doc(hidden)]
    pub fn en(&self) -> &str {
        &self.en
    }

    #[doc(hidden)]
    pub fn zh(&self) -> &str {
        &self.zh
    }
}

/// Formats a [`Text`] from an English and a Chinese format string. Each `name` after the semicolon is itself a
/// `Text`, and stands for its wording in the same language.
#[doc(hidden)]
#[macro_export]
macro_rules! __text {
    ($en:literal, $zh:literal $(; $($name:ident),+)?) => {
        $crate::text::Text::owned(
            alloc::format!($en $($(, $name = $name.en())+)?),
            alloc::format!($zh $($(, $name = $name.zh())+)?),
        )
    };
}
#[doc(inline)]
pub use __text as text;

/// A count with its thousands separated: `196,608`.
#[doc(hidden)]
#[derive(Clone, Copy, Debug)]
pub struct Grouped(pub u64);

impl fmt::Display for Grouped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            small @ ..1000 => write!(f, "{small}"),
            large => write!(f, "{},{:03}", Self(large / 1000), large % 1000),
        }
    }
}

/// The user's own words inside a message: short, and free of control characters.
pub fn quoted(words: &str) -> String {
    const LONGEST: usize = 40;
    let shown: String =
        words.chars().take(LONGEST).map(|c| if c.is_control() { '\u{fffd}' } else { c }).collect();
    format!("“{shown}{}”", if words.chars().nth(LONGEST).is_some() { "…" } else { "" })
}

/// The English plural ending for `count` things.
pub fn plural(count: u64) -> Text {
    Text::new(if count == 1 { "" } else { "s" }, "")
}
