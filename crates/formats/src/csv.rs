//! Writes CSV that a spreadsheet opens as it was meant.

use alloc::{format, string::String};

/// Without it Excel reads UTF-8 as the local code page.
pub const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Appends one row. A cell that a spreadsheet would run as a formula is marked as text.
pub fn push_row<'a>(csv: &mut String, cells: impl Iterator<Item = &'a str>) {
    for (column, cell) in cells.enumerate() {
        let is_formula = cell.starts_with(['=', '+', '-', '@', '\t', '\r']) && cell.parse::<i64>().is_err();
        let cell = format!("{}{cell}", if is_formula { "'" } else { "" });
        let cell = if cell.contains([',', '"', '\n', '\r']) {
            format!("\"{}\"", cell.replace('"', "\"\""))
        } else {
            cell
        };
        *csv += if column == 0 { "" } else { "," };
        *csv += &cell;
    }
    *csv += "\r\n";
}
