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

    /// The same, for Chinese that has [`Inset`]s.
    #[doc(hidden)]
    pub fn with_insets(en: String, zh: String) -> Self {
        let mut spaced = String::with_capacity(zh.len());
        zh.split(SEAM).for_each(|part| append_chinese(&mut spaced, part));
        Self::owned(en, spaced)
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

/// Marks the ends of an [`Inset`]. It is no character of any text.
const SEAM: char = '\u{ffff}';

/// Chinese words inside other Chinese words. The format string cannot know how they begin and end, so the spaces
/// around them are settled afterwards.
#[doc(hidden)]
pub struct Inset<'a>(pub &'a str);

impl fmt::Display for Inset<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SEAM}{}{SEAM}", self.0)
    }
}

/// One space parts a Chinese character from a Latin letter or a digit. None stands between two Chinese characters, or
/// beside a full-width mark.
fn append_chinese(words: &mut String, next: &str) {
    let is_han = |c: char| matches!(c, '\u{4e00}'..='\u{9fff}');
    let is_mark = |c: char| matches!(c, '\u{3001}'..='\u{303f}' | '\u{ff01}'..='\u{ff5e}');
    let is_latin = |c: char| c.is_ascii_alphanumeric() || matches!(c, '`' | '[' | ']' | ')' | '>' | '%');
    let before = words.trim_end_matches(' ');
    let after = next.trim_start_matches(' ');
    let gap = match (before.chars().next_back(), after.chars().next()) {
        (Some(a), Some(b)) if is_mark(a) || is_mark(b) || (is_han(a) && is_han(b)) => "",
        (Some(a), Some(b)) if (is_han(a) && is_latin(b)) || (is_latin(a) && is_han(b)) => " ",
        _ => return words.push_str(next),
    };
    words.truncate(before.len());
    words.push_str(gap);
    words.push_str(after);
}

/// Formats a [`Text`] from an English and a Chinese format string. Each `name` after the semicolon is itself a
/// `Text`, and stands for its wording in the same language.
#[doc(hidden)]
#[macro_export]
macro_rules! __text {
    ($en:literal, $zh:literal) => {
        $crate::text::Text::owned(alloc::format!($en), alloc::format!($zh))
    };
    ($en:literal, $zh:literal; $($name:ident),+) => {
        $crate::text::Text::with_insets(
            alloc::format!($en $(, $name = $name.en())+),
            alloc::format!($zh $(, $name = $crate::text::Inset($name.zh()))+),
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
