//! Text as people save it: UTF-8, UTF-16, GBK or another code page, with any line ends, full-width punctuation and
//! terminal colours.

use alloc::{string::String, vec::Vec};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

/// The guess is slow, and this much after the first byte that is not ASCII settles it.
const SAMPLE_BYTES: usize = 1 << 16;

/// The text with `\n` line ends and no colour codes, or `None` if the bytes are no text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = without_colour_codes(&decode_as_written(bytes)?);
    Some(text.chars().filter_map(|c| if c == '\n' { Some(c) } else { narrow(c) }).collect())
}

/// The same with every character as it was written, for source code.
pub fn decode_as_written(bytes: &[u8]) -> Option<String> {
    let (decoded, ..) = encoding_of(bytes).decode(bytes);
    // Editors and crashes leave NUL or Ctrl-Z at the end of a file that is otherwise sound.
    let text = decoded.trim_end_matches(['\0', '\u{1a}']).trim_start_matches('\u{feff}');
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// For bytes with no byte-order mark; decoding heeds one by itself.
fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    match bytes {
        // The detector never answers UTF-16.
        [1..=255, 0, 1..=255, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, 1..=255, ..] => UTF_16BE,
        _ => {
            let sample = &bytes[..bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
            let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
            // A log may end in the middle of a character.
            detector.feed(sample, false);
            // Where little speaks for any code page, China's is the likeliest.
            detector.guess(Some(b"cn"), Utf8Detection::Allow)
        }
    }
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
