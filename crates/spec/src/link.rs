//! Finds the scenario in a link, as a browser, a chat program or a terminal has passed it on, and escapes
//! what they would change.

use alloc::{string::String, vec::Vec};
use core::fmt::{self, Write};

use ascend_formats::text::without_colour_codes;
use percent_encoding::percent_decode_str;

use crate::Key;
use crate::typed::to_ascii;

const MAX_TEXT_BYTES: usize = 1 << 16;
/// With source: what is left when the largest source cannot be compressed at all.
const MAX_TEXT_BYTES_WITH_SOURCE: usize = 3 << 19;

pub(crate) fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

/// The `key=value&…` part of `text`, which is that part itself or a link to any host.
pub(crate) fn fragment(text: &str) -> String {
    let mut text = to_ascii(&without_colour_codes(text).replace(['\r', '\n'], ""));
    // A redirector encodes the whole link, sometimes more than once.
    for _ in 0..3 {
        let lower = text.to_ascii_lowercase();
        let hidden_fragment = !text.contains('#') && lower.contains("%23") && !lower.starts_with("v=1&");
        let pairs = lower.rsplit('#').next().unwrap_or_default();
        let hidden_pairs =
            (!pairs.contains('=') && lower.contains('%')) || (!pairs.contains('&') && pairs.contains("%26"));
        if hidden_fragment || hidden_pairs {
            text = to_ascii(&decode(&text));
        }
    }
    let text = text.replace("&amp;", "&");
    let pairs = match text.rsplit_once('#') {
        Some((address, pairs)) if address.contains("://") => end_of_link(pairs),
        Some((_, pairs)) => pairs,
        None if text.contains("://") => {
            text.split_once('?').map_or(text.as_str(), |(_, query)| end_of_link(query))
        }
        None => &text,
    };
    without_closing_punctuation(pairs.trim_start_matches(['?', '"', '\'', '`', '“', '‘'])).into()
}

/// Cuts off the sentence that goes on after a link. A space inside a link, left by wrapping or inside a shape, has
/// more pairs or a digit after it.
fn end_of_link(pairs: &str) -> &str {
    let is_prose = |(at, c): &(usize, char)| {
        let before = pairs[..*at].trim_end();
        let after = pairs[*at..].trim_start();
        let goes_on =
            after.contains('=') || after.starts_with(|c: char| c.is_ascii_digit()) || before.ends_with('=');
        !c.is_ascii() || (*c == ' ' && !goes_on)
    };
    pairs.char_indices().find(is_prose).map_or(pairs, |(at, _)| &pairs[..at])
}

fn without_closing_punctuation(mut pairs: &str) -> &str {
    while let Some(last) = pairs.chars().next_back() {
        let unmatched = |open: char| pairs.matches(open).count() < pairs.matches(last).count();
        let is_punctuation = match last {
            ')' => unmatched('('),
            ']' => unmatched('['),
            '>' => pairs
                .rsplit('&')
                .next()
                .is_some_and(|pair| pair.matches('<').count() < pair.matches('>').count()),
            _ => " .,;:!?\"'`”’》」".contains(last),
        };
        if !is_punctuation {
            break;
        }
        pairs = &pairs[..pairs.len() - last.len_utf8()];
    }
    pairs
}

pub(crate) fn most_bytes(text: &str) -> usize {
    if text.contains("source") { MAX_TEXT_BYTES_WITH_SOURCE } else { MAX_TEXT_BYTES }
}

/// Splits at each `&`, except where a formula goes on after it.
pub(crate) fn split_pairs(fragment: &str) -> Vec<String> {
    let mut pairs: Vec<String> = Vec::new();
    for piece in fragment.split('&') {
        let is_pair = piece
            .split_once('=')
            .is_some_and(|(name, value)| !value.starts_with('=') && !name.contains(['<', '>', '!', '(']));
        match pairs.last_mut() {
            Some(last) if !is_pair && last.starts_with("expect.") => *last = [last, "&", piece].concat(),
            _ => pairs.push(piece.into()),
        }
    }
    pairs
}

pub(crate) fn key_name(escaped: &str) -> String {
    to_ascii(&decode(escaped)).replace(' ', "")
}

/// Whether pasted `text` is meant as a scenario or a link to one, even a damaged one.
#[doc(hidden)]
pub fn looks_like_scenario(text: &str) -> bool {
    text.len() <= most_bytes(text)
        && fragment(text).split('&').filter_map(|pair| pair.split_once('=')).any(|(name, _)| {
            let name = name.trim();
            name.eq_ignore_ascii_case("v") || Key::named(name).is_some()
        })
}

/// The user's text inside a link. What a browser, a chat program or a quoted shell word would change is `%XX`.
pub(crate) struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bytes = self.0.as_bytes();
        bytes.iter().enumerate().try_for_each(|(at, &byte)| {
            let is_plain = match byte {
                b'.' | b',' | b':' | b'(' => at + 1 < bytes.len(),
                b'/' => !bytes[..at].ends_with(b":"),
                _ => byte.is_ascii_alphanumeric() || b"_-+*)".contains(&byte),
            };
            if is_plain { f.write_char(byte.into()) } else { write!(f, "%{byte:02X}") }
        })
    }
}
