//! Text as people save it: UTF-8, UTF-16 or GBK, with any line ends, full-width punctuation and terminal colours.
//!
//! Every name and number that is read from such a file is ASCII. Chinese only has to stay out of their way, so GBK
//! needs no table: its full-width forms become ASCII, and its other characters become U+FFFD.

use alloc::{string::String, vec::Vec};

/// The text with `\n` line ends and no colour codes, or `None` if the bytes are no text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = without_colour_codes(&decode_as_written(bytes)?);
    Some(text.chars().filter_map(|c| if c == '\n' { Some(c) } else { narrow(c) }).collect())
}

/// The same with every character as it was written, for source code.
pub fn decode_as_written(bytes: &[u8]) -> Option<String> {
    let decoded = match utf16_order(bytes) {
        Some(read) => {
            let units = bytes.as_chunks().0.iter().map(|pair| read(*pair));
            char::decode_utf16(units).map(|unit| unit.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
        }
        // A log can mix encodings, so each line gets its own chance at UTF-8.
        None => {
            let lines = bytes
                .strip_prefix(b"\xef\xbb\xbf")
                .unwrap_or(bytes)
                .split_inclusive(|byte| matches!(byte, b'\n' | b'\r'));
            lines
                .map(|line| String::from_utf8(line.into()).unwrap_or_else(|_| from_gbk(line)))
                .collect::<String>()
        }
    };
    let text = decoded.replace("\r\n", "\n").replace('\r', "\n");
    // Editors and crashes leave NUL or Ctrl-Z at the end of a file that is otherwise sound.
    let text = text.trim_end_matches(['\0', '\u{1a}']);
    (!text.contains('\0')).then(|| text.trim_start_matches('\u{feff}').into())
}

fn utf16_order(bytes: &[u8]) -> Option<fn([u8; 2]) -> u16> {
    let start = bytes[..bytes.len().min(256)].as_chunks::<2>().0;
    let is_ascii_at = |place: usize| {
        2 * start.iter().filter(|pair| pair[place] != 0 && pair[1 - place] == 0).count() > start.len()
    };
    match bytes {
        [0xff, 0xfe, ..] => Some(u16::from_le_bytes),
        [0xfe, 0xff, ..] => Some(u16::from_be_bytes),
        _ if is_ascii_at(0) => Some(u16::from_le_bytes),
        _ if is_ascii_at(1) => Some(u16::from_be_bytes),
        _ => None,
    }
}

fn from_gbk(mut bytes: &[u8]) -> String {
    let mut text = String::new();
    while let [first, rest @ ..] = bytes {
        let (c, rest) = match (*first, rest) {
            (..0x80, _) => (char::from(*first), rest),
            (0xa3, [second @ 0xa1..=0xfe, rest @ ..]) => (char::from(second - 0x80), rest),
            (0xa1, [0xa1, rest @ ..]) => (' ', rest),
            // In Windows-1252 this byte alone is a no-break space.
            (0xa0, [..0x80, ..]) => (' ', rest),
            (_, [0x40..=0xff, rest @ ..]) => (char::REPLACEMENT_CHARACTER, rest),
            _ => (char::REPLACEMENT_CHARACTER, rest),
        };
        text.push(c);
        bytes = rest;
    }
    text
}

/// The ASCII form of a full-width or typographic character; `None` for an invisible one.
pub fn narrow(c: char) -> Option<char> {
    match c {
        '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}' => None,
        '！'..='～' => char::from_u32(c as u32 - 0xfee0),
        '−' | '–' | '‑' => Some('-'),
        c if c.is_whitespace() => Some(' '),
        c => Some(c),
    }
}

/// `text` without the escape sequences that colour a terminal.
pub fn without_colour_codes(text: &str) -> String {
    let mut parts: Vec<&str> = text.split("\u{1b}[").collect();
    for part in &mut parts[1..] {
        *part = part.trim_start_matches(|c: char| c.is_ascii_digit() || ";?".contains(c));
        *part = part.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(part);
    }
    parts.concat()
}
