//! CANN's `platform_config` files.
//!
//! As in Huawei's own parser, an empty value counts as absent and the first of a repeated key wins. Letter case,
//! stray spaces and comments after a value are forgiven, since people edit these files.

/// A decoded .ini text.
#[derive(Clone, Copy, Debug)]
pub struct Ini<'a>(pub &'a str);

impl<'a> Ini<'a> {
    /// The value of `key` under `[section]`, and its line.
    pub fn get(self, section: &str, key: &str) -> Option<(&'a str, usize)> {
        let mut is_inside = false;
        self.0.lines().enumerate().find_map(|(number, line)| {
            let line = line.split(['#', ';']).next().unwrap_or_default().trim();
            if let Some(header) = line.strip_prefix('[').and_then(|line| line.strip_suffix(']')) {
                is_inside = header.trim().eq_ignore_ascii_case(section);
            }
            let (name, value) = line.split_once('=')?;
            let value = value.trim().trim_matches(['"', '\'']);
            (is_inside && name.trim().eq_ignore_ascii_case(key) && !value.is_empty())
                .then_some((value, number + 1))
        })
    }
}
