//! What people type into the boxes that only move about the page.

/// The text in lower case, with what a Chinese keyboard types for ASCII turned into that.
pub fn plain(typed: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(c as u32 - 0xfee0).unwrap_or(c),
        '　' => ' ',
        '、' => ',',
        '【' => '[',
        '】' => ']',
        c => c,
    };
    typed.trim().chars().map(|c| narrow(c).to_ascii_lowercase()).collect()
}
