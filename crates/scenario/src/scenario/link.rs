//! Finds the scenario in a link, as a browser, a chat program or a terminal has passed it on.

use alloc::string::String;

use ascend_formats::text::without_colour_codes;
use percent_encoding::percent_decode_str;

use super::{Key, value::to_ascii};

pub(super) fn decode(text: &str) -> String {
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
        let (before, after) = (pairs[..*at].trim_end(), pairs[*at..].trim_start());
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

/// Whether pasted `text` is meant as a scenario or a link to one, even a damaged one.
#[doc(hidden)]
pub fn looks_like_scenario(text: &str) -> bool {
    text.len() <= super::parse::most_bytes(text)
        && fragment(text).split('&').filter_map(|pair| pair.split_once('=')).any(|(name, _)| {
            let name = name.trim();
            name.eq_ignore_ascii_case("v") || Key::named(name).is_some()
        })
}
