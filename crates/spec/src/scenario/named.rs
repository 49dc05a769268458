//! The keys of `kernel=source`, whose names come from the source: `tensor.x`, `tiling.tileNum`, `expect.z`.

use alloc::{format, string::String};
use core::fmt;

use ascend_finding::text::{Text, quoted, text};
use ascend_finding::{Code, Finding};

use crate::link::Escaped;
use crate::typed::to_ascii;
use crate::{Kernel, Key, Scenario, Value};

/// Those that end in a dot go on with a name.
pub(super) const FAMILIES: [&str; 11] = [
    "arg.", "argv", "define.", "entry", "expect.", "file.", "format.", "map", "range.", "tensor.", "tiling.",
];

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Named {
    pub key: String,
    pub value: String,
    /// The source chose the value when the link was made.
    pub is_auto: bool,
}

/// `typed` with its family in lower case, if it is one of these keys.
pub(super) fn canonical(typed: &str) -> Option<String> {
    FAMILIES.iter().find_map(|family| {
        let (start, name) = typed.split_at_checked(family.len())?;
        (start.eq_ignore_ascii_case(family) && family.ends_with('.') != name.is_empty())
            .then(|| format!("{family}{name}"))
    })
}

impl Scenario {
    /// The value of a key such as `tensor.x`, `tiling.tileNum` or `entry`, if it is given.
    pub fn named(&self, key: &str) -> Option<&str> {
        self.named.iter().find(|named| named.key == key).map(|named| named.value.as_str())
    }

    /// All such keys that the user gave, with their values.
    pub fn named_keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.named.iter().filter(|it| !it.is_auto).map(|it| (it.key.as_str(), it.value.as_str()))
    }

    /// The same, with those that the source chose when the link was made.
    #[doc(hidden)]
    pub fn all_named_keys(&self) -> impl Iterator<Item = (&str, &str)> {
        self.named.iter().map(|it| (it.key.as_str(), it.value.as_str()))
    }

    /// Forgets the keys that `keep` refuses, by their name and value, whoever chose them.
    #[doc(hidden)]
    pub fn retain_named(&mut self, keep: impl Fn(&str, &str) -> bool) {
        self.named.retain(|named| keep(&named.key, &named.value));
    }

    /// Forgets the keys that begin with `family`, whoever chose them.
    #[doc(hidden)]
    pub fn remove_family(&mut self, family: &str) {
        self.retain_named(|key, _| !key.starts_with(family));
    }

    /// Writes out the source's choice for `key`, in place of an earlier run's. The user's own value stays, and one
    /// that a link could not carry is left out.
    #[doc(hidden)]
    pub fn spell_named(&mut self, key: String, value: &str) {
        self.named.retain(|named| !named.is_auto || named.key != key);
        if !value.is_empty() && to_ascii(value) == value {
            self.insert_named(Named { key, value: value.into(), is_auto: true });
        }
    }

    /// As [`Self::set`], for any key by its name. An empty value returns the key to its default, or makes it auto.
    ///
    /// # Errors
    /// There is no such key for this kernel, or it cannot take that value. The scenario is then unchanged.
    pub fn set_named(&mut self, key: &str, typed: &str) -> Result<(), Finding> {
        let value = to_ascii(typed);
        match Key::named(key) {
            Some(key) if value.is_empty() => self.unset(key),
            Some(key) => self.set(key, typed)?,
            None => {
                let key = canonical(key).ok_or_else(|| super::unknown_key(key))?;
                self.check_is_source(&key)?;
                self.release_auto();
                self.named.retain(|named| named.key != key);
                if !value.is_empty() {
                    self.pin_named(key, value);
                }
            }
        }
        Ok(())
    }

    /// The source files as a link carries them; empty if there are none. It is URL-safe base64, without padding, of
    /// the raw DEFLATE of each file's name and text in UTF-8, with a NUL after each.
    pub fn packed_source(&self) -> &str {
        &self.packed
    }

    /// Replaces the source files, and changes to `kernel=source`. It is an edit, as [`Self::set`] is.
    pub fn set_packed_source(&mut self, packed: &str) {
        self.edit(Key::Kernel, Some(Value::Word("source")));
        self.read_packed(packed);
    }

    /// Wrapping leaves spaces in a long link. Whatever else is no base64 becomes `~`, which no source unpacks from.
    #[doc(hidden)]
    pub fn read_packed(&mut self, packed: &str) {
        let kept = packed.chars().filter(|c| !c.is_whitespace() && *c != '=');
        self.packed =
            kept.map(|c| if c.is_ascii_alphanumeric() || "-_".contains(c) { c } else { '~' }).collect();
    }

    /// Gives `key` the user's value, unless it has one. This is no edit, so what is auto stays as it is.
    #[doc(hidden)]
    pub fn pin_named(&mut self, key: String, value: String) {
        self.insert_named(Named { key, value, is_auto: false });
    }

    fn insert_named(&mut self, new: Named) {
        let place = self.named.partition_point(|named| named.key < new.key);
        if self.named(&new.key).is_none() {
            self.named.insert(place, new);
        }
    }

    pub(super) fn check_is_source(&self, key: &str) -> Result<(), Finding> {
        let key = quoted(key);
        let kernel = self.kernel().name();
        if self.kernel() == Kernel::Source {
            return Ok(());
        }
        Err(Finding::new(
            Code::InvalidScenario,
            text!("{key} is not a key of kernel={kernel}.", "{key} 不是 kernel={kernel} 的参数。"),
            Text::new("Remove it, or use kernel=source.", "请删去它，或改用 kernel=source。"),
        ))
    }
}

impl fmt::Display for Named {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", Escaped(&self.key), Escaped(&self.value))
    }
}
