//! Times and sizes, to three digits and with their units.

use ascend_spec::Grouped;

fn three_digits(value: f64, unit: &str) -> String {
    let decimals = usize::from(value < 99.95) + usize::from(value < 9.995);
    format!("{value:.decimals$} {unit}")
}

pub fn duration(us: f64) -> String {
    match us {
        0.0 => "0".into(),
        ..0.9995 => three_digits(us * 1e3, "ns"),
        ..999.5 => three_digits(us, "µs"),
        ..999_500.0 => three_digits(us / 1e3, "ms"),
        _ => three_digits(us / 1e6, "s"),
    }
}

pub fn size(bytes: u64) -> String {
    match bytes.checked_ilog2().unwrap_or(0) / 10 {
        0 => format!("{} B", Grouped(bytes)),
        1 => three_digits(bytes as f64 / 1024.0, "KB"),
        2 => three_digits((bytes >> 10) as f64 / 1024.0, "MB"),
        _ => three_digits((bytes >> 20) as f64 / 1024.0, "GB"),
    }
}

#[cfg(test)]
mod tests {
    use super::{duration, size};

    #[test]
    fn figures_keep_three_digits_across_units() {
        let times = [0.0123, 0.9996, 9.996, 123.4, 999.6].map(duration);
        assert_eq!(times, ["12.3 ns", "1.00 µs", "10.0 µs", "123 µs", "1.00 ms"]);
        assert_eq!([0, 1023, 1536, 3 << 30].map(size), ["0 B", "1,023 B", "1.50 KB", "3.00 GB"]);
    }
}
