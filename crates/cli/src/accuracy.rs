//! `ascend-sim accuracy`: the cost model against published measurements.
//!
//! Each row of `measurements.tsv` is a scenario, or `copy CHIP MEMORY cores rows columns tileRows tileColumns passes`.
//! The rows of a series are one problem on one chip, tiled differently.

use std::io::{self, Write};

use ascend_device::record::Fitted;
use ascend_device::{Chip, Device, Memory};
use ascend_kernels::calibration::CopyTest;

/// Repeated measurements differ by about this much, so a smaller gap is a tie.
const NOISE: f64 = 0.03;

struct Row {
    id: &'static str,
    series: &'static str,
    measured: f64,
    estimated: f64,
}

impl Row {
    fn read(line: &'static str) -> Option<Self> {
        let [id, series, measured, setup] = line.split('\t').collect::<Vec<_>>()[..] else { return None };
        Some(Self { id, series, measured: measured.parse().ok()?, estimated: estimate(setup)? })
    }

    fn error(&self) -> f64 {
        self.estimated / self.measured - 1.0
    }
}

fn estimate(setup: &str) -> Option<f64> {
    let ["copy", chip, memory, ref numbers @ ..] = setup.split(' ').collect::<Vec<_>>()[..] else {
        return ascend_scenario::run(&format!("{setup}&values=off")).timing.map(|timing| timing.total_us);
    };
    let numbers: Vec<u32> = numbers.iter().map_while(|number| number.parse().ok()).collect();
    let [cores, m, n, tile_m, tile_n, passes] = numbers[..] else { return None };
    let (mut device, to) =
        (Device::without_values(Chip::named(chip)?), if memory == "UB" { Memory::Ub } else { Memory::L1 });
    CopyTest { to, cores, shape: [m, n], tile: [tile_m, tile_n], passes }.launch(&mut device);
    device.synchronize_device();
    (!device.has_stopped()).then(|| device.estimated_microseconds())
}

/// Reads the `NAME=CYCLES` of `--try-constant`, by which `bench/fit` tries other values without a build.
pub fn trial(text: &str) -> Result<(Fitted, f32), String> {
    let (name, cycles) = text.split_once('=').ok_or("it is not NAME=CYCLES")?;
    let constant = name.parse().map_err(|_| {
        let names: Vec<_> = Fitted::ALL.iter().map(|constant| constant.name()).collect();
        format!("the constants are {}", names.join(", "))
    })?;
    let cycles = cycles.parse().ok().filter(|cycles| (0.001..=1e6).contains(cycles));
    Ok((constant, cycles.ok_or("the cycles are not a number from 0.001 to 1000000")?))
}

/// Prints a Markdown table, a row at a time, and then its summary.
pub fn print(out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "| Case | Measured (µs) | Estimated (µs) | Error |\n|---|--:|--:|--:|")?;
    let mut rows = Vec::new();
    for line in include_str!("measurements.tsv").lines().skip(1) {
        let row = Row::read(line).ok_or_else(|| io::Error::other(format!("no estimate for {line}")))?;
        writeln!(
            out,
            "| {} | {:.1} | {:.1} | {:+.1}% |",
            row.id,
            row.measured,
            row.estimated,
            100.0 * row.error()
        )?;
        rows.push(row);
    }
    let mut errors: Vec<f64> = rows.iter().map(|row| 100.0 * row.error().abs()).collect();
    errors.sort_by(f64::total_cmp);
    let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
    let pairs = rows.iter().flat_map(|fast| rows.iter().map(move |slow| (fast, slow)));
    let pairs = pairs.filter(|(fast, slow)| {
        fast.series != "-" && fast.series == slow.series && slow.measured > fast.measured * (1.0 + NOISE)
    });
    let in_order = pairs.clone().filter(|(fast, slow)| fast.estimated < slow.estimated).count();
    writeln!(out, "\nMedian error {median:.1}%, worst {worst:.1}%, over {} cases.", rows.len())?;
    writeln!(
        out,
        "Pairs of one series that are over 3% apart and in the right order: {in_order} of {}.",
        pairs.count()
    )
}
