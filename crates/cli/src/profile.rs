//! The table of time by line, and the advice, for people.

use std::io::{self, Write};

use ascend_scenario::profile::{Advice, LineTime};
use ascend_scenario::source::SourceFile;
use ascend_scenario::{Language, Text, Timing};

/// The short table has the lines that keep a pipe busy longest, and then those that keep one waiting longest.
const BUSY_ROWS: usize = 4;
const WAITING_ROWS: usize = 2;
/// It leaves out what takes less than this share of the costliest.
const LEAST_SHARE: f64 = 0.03;
/// The long table leaves out what would be printed as zero.
const LEAST_US: f64 = 0.0005;
const MOST_CHARACTERS: usize = 72;

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Short,
    /// Every line, and the edits that advice has tried.
    Full,
}

struct Printer<'a> {
    sources: &'a [SourceFile],
    language: Language,
    detail: Detail,
}

pub fn print(
    out: &mut impl Write,
    timing: &Timing,
    sources: &[SourceFile],
    language: Language,
    detail: Detail,
) -> io::Result<()> {
    let printer = Printer { sources, language, detail };
    printer.table(out, timing.lines.as_deref().unwrap_or_default())?;
    let Some(advised) = &timing.advised else { return Ok(()) };
    advised.advice.iter().try_for_each(|advice| printer.advice(out, advice))?;
    if advised.is_complete {
        return Ok(());
    }
    let note = Text::new(
        "The run is too long to try changes on it unasked; --profile tries them.",
        "本次运行较长，未自动试运行各项改动；加上 --profile 即可试运行。",
    );
    writeln!(out, "  {}\n", note.get(language))
}

fn short_list(lines: &[LineTime]) -> Vec<&LineTime> {
    let least = LEAST_SHARE * lines.first().map_or(0.0, |line| line.busy_us + line.wait_us);
    let longest = |time: fn(&LineTime) -> f64, count: usize| {
        let mut lines: Vec<&LineTime> =
            lines.iter().filter(|line| time(line) >= least.max(LEAST_US)).collect();
        lines.sort_by(|a, b| time(b).total_cmp(&time(a)));
        lines.truncate(count);
        lines
    };
    let mut listed = longest(|line| line.busy_us, BUSY_ROWS);
    for line in longest(|line| line.wait_us, WAITING_ROWS) {
        if !listed.contains(&line) {
            listed.push(line);
        }
    }
    listed
}

/// In a terminal a Chinese character is as wide as two others.
fn width(text: &str) -> usize {
    text.chars().map(|character| if character > '\u{2e7f}' { 2 } else { 1 }).sum()
}

impl Printer<'_> {
    fn text(&self, file: &str, line: u32) -> &str {
        let file = self.sources.iter().find(|source| source.name == file);
        file.and_then(|file| file.text.lines().nth((line as usize).checked_sub(1)?)).unwrap_or_default()
    }

    fn excerpt(&self, file: &str, line: u32) -> String {
        let text = self.text(file, line).split_whitespace().collect::<Vec<_>>().join(" ");
        match text.char_indices().nth(MOST_CHARACTERS) {
            Some((end, _)) => format!("{}…", &text[..end]),
            None => text,
        }
    }

    /// A file goes by its last name, unless one of the `others` that are listed has the same.
    fn place<'a>(file: &str, line: u32, mut others: impl Iterator<Item = &'a str>) -> String {
        let last_name = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
        let is_ambiguous = others.any(|other| other != file && last_name(other) == last_name(file));
        format!("{}:{line}", if is_ambiguous { file.to_owned() } else { last_name(file) })
    }

    fn table(&self, out: &mut impl Write, lines: &[LineTime]) -> io::Result<()> {
        let listed = match self.detail {
            Detail::Short => short_list(lines),
            Detail::Full => lines.iter().filter(|line| line.busy_us + line.wait_us >= LEAST_US).collect(),
        };
        let Some(costliest) = lines.first().filter(|_| !listed.is_empty()) else { return Ok(()) };
        let is_mix = lines.iter().any(|line| line.core != costliest.core);
        let decimals = if self.detail == Detail::Short && costliest.busy_us + costliest.wait_us >= 100.0 {
            1
        } else {
            3
        };
        let figure = |us: f64| if us < LEAST_US { "-".into() } else { format!("{us:.decimals$}") };
        let head = [
            Text::new("busy µs", "工作 µs"),
            Text::new("wait µs", "等待 µs"),
            Text::new("pipe", "流水"),
            Text::new("line", "位置"),
            Text::new("(times are means over the cores)", "（耗时为各核平均）"),
        ];
        let mut rows = vec![head.map(|words| words.get(self.language).to_owned())];
        rows.extend(listed.iter().map(|line| {
            [
                figure(line.busy_us),
                figure(line.wait_us),
                if is_mix { format!("{} {}", line.core, line.pipe) } else { line.pipe.into() },
                Self::place(&line.file, line.line, listed.iter().map(|other| &*other.file)),
                self.excerpt(&line.file, line.line),
            ]
        }));
        for row in &rows {
            let [before_busy, before_wait, after_pipe, after_place] = [0, 1, 2, 3].map(|column| {
                let widest = rows.iter().map(|row| width(&row[column])).max().unwrap_or(0);
                " ".repeat(widest - width(&row[column]))
            });
            let [busy, wait, pipe, place, text] = row;
            writeln!(
                out,
                "  {before_busy}{busy}  {before_wait}{wait}  {pipe}{after_pipe}  {place}{after_place}  {text}"
            )?;
        }
        writeln!(out)
    }

    fn advice(&self, out: &mut impl Write, advice: &Advice) -> io::Result<()> {
        let label = Text::new("advice: ", "优化建议：");
        writeln!(out, "{}{}", label.get(self.language), advice.message.get(self.language))?;
        for location in &advice.locations {
            let files = advice.locations.iter().map(|other| &*other.file);
            let place = Self::place(&location.file, location.line, files);
            writeln!(out, "  {place}  {}", self.excerpt(&location.file, location.line))?;
            let edit =
                advice.edits.iter().find(|edit| edit.file == location.file && edit.line == location.line);
            if let Some(edit) = edit.filter(|_| self.detail == Detail::Full) {
                let indent = edit.text.len() - edit.text.trim_start().len();
                edit.text.lines().try_for_each(|text| writeln!(out, "    + {}", &text[indent..]))?;
            }
        }
        writeln!(out, "  {}\n  {}\n", advice.hint.get(self.language), advice.gain.get(self.language))
    }
}
