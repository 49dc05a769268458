//! `tune --vary`: runs each combination of some keys' values, and ranks those that still give the right result.

mod grid;
mod standings;

use alloc::{format, string::String, vec, vec::Vec};

use ascend_report::search::Found;
use ascend_report::{Code, Finding, Status};
use ascend_spec::Scenario;
use ascend_spec::text::{Text, text};

use self::grid::Grid;
use self::standings::Standings;
use crate::bench::Procedure;
use crate::bench::lab::Lab;
use crate::bench::outcome::{Job, Outcome};

/// Runs that are asked for at once may all be under way at once. Together they may have about this many bytes.
const MOST_BYTES: u64 = 1 << 31;
const MOST_TOGETHER: u64 = 128;

/// Each line of `keys` is `KEY=A,B,C` or `KEY=FROM..TO:STEP`.
pub fn tune(scenario: Scenario, keys: &str) -> Procedure {
    let keys = String::from(keys);
    Procedure::new(|lab| async move {
        search(&lab, scenario, &keys).await.unwrap_or_else(|refusal| Found::refusal(vec![refusal]))
    })
}

async fn search(lab: &Lab, mut base: Scenario, keys: &str) -> Result<Found, Finding> {
    base.release_auto();
    let grid = Grid::read(keys, &base)?;
    let combinations = grid.combinations();
    lab.expect(1 + combinations);
    let mut standings = Standings::default();
    let mut given = lab.run(standings.job(base.clone())).await;
    if grid.keys().next().is_none() {
        return Err(nothing_to_vary(&given));
    }
    if given.interface.entry == "main" && !can_keep_main(&grid, &given) {
        given.choose_kernel(&mut base)?;
        given = lab.run(standings.job(base.clone())).await;
        standings.runs_without_main = Some(given.interface.entry.clone());
    }
    let given_label = grid.present_label(&base, &given.interface);
    let mut waiting = (0..combinations).filter(|number| grid.label(*number) != given_label).peekable();
    standings.is_given_a_candidate = (0..combinations).any(|number| grid.label(number) == given_label);
    let overruled = overruled_constant(&grid, &given);
    standings.begin(given_label.clone(), given);
    while waiting.peek().is_some() {
        // Until one has passed, there is nothing to hold the others against.
        let together =
            standings.bytes().map_or(1, |bytes| (MOST_BYTES / bytes.max(1)).clamp(1, MOST_TOGETHER));
        let numbers: Vec<usize> = waiting.by_ref().take(together as usize).collect();
        let jobs = numbers.iter().map(|number| Ok(standings.job(grid.scenario(&base, *number)?)));
        let jobs = jobs.collect::<Result<Vec<Job>, Finding>>()?;
        for (number, outcome) in numbers.into_iter().zip(lab.run_all(jobs).await) {
            check_macros(&grid, &outcome, &standings)?;
            standings.enter(grid.label(number), outcome);
        }
    }
    if let Some(name) = overruled.filter(|_| standings.has_dropped_all_for(Code::CompileError)) {
        return Err(Finding::new(
            Code::InvalidScenario,
            text!(
                "Nothing compiles with define.{name}: the source defines {name} itself.",
                "使用 define.{name} 时均无法编译：源码自己定义了 {name}。"
            ),
            text!("Vary const.{name}, which edits that line.", "请改调 const.{name}，它会直接修改那一行。"),
        ));
    }
    Ok(standings.found(lab.runs()))
}

/// A constant of the source that is varied as a macro, which would replace the name in its very declaration.
fn overruled_constant(grid: &Grid, given: &Outcome) -> Option<String> {
    let constants = given.interface.constants.iter().filter(|constant| !constant.is_default);
    constants.map(|constant| constant.name.clone()).find(|name| grid.varies_macro(name))
}

/// `main` makes its own launch. Only its macros and constants can be varied, and what it asks the matmul tiler.
fn can_keep_main(grid: &Grid, given: &Outcome) -> bool {
    let is_of_launch = |key: &str| {
        key == "numBlocks"
            || key.starts_with("arg.")
            || (key.starts_with("tiling.") && !given.interface.uses_our_tiler)
    };
    let lacks_input = given.findings.first().is_some_and(|root| root.code == Code::MissingFile);
    grid.keys().any(|key| key == "entry") || !(lacks_input || grid.keys().any(is_of_launch))
}

fn nothing_to_vary(given: &Outcome) -> Finding {
    if let Some(root) =
        given.findings.first().filter(|_| given.knobs.is_empty() && given.status != Status::Pass)
    {
        return root.clone();
    }
    let flags = given.knobs.iter().map(|knob| format!("--vary {}={}", knob.key, knob.choices.join(",")));
    let flags = flags.collect::<Vec<_>>().join(" ");
    let hint = if flags.is_empty() {
        Text::new(
            "Name numBlocks, or a key such as define.NAME, const.NAME, tiling.FIELD or arg.NAME, as in --vary numBlocks=8,16,24.",
            "请指定 numBlocks，或 define.名称、const.名称、tiling.字段、arg.名称 之类的参数，如 --vary numBlocks=8,16,24。",
        )
    } else {
        text!("These may be worth a try: {flags}", "可以试试：{flags}")
    };
    let message = Text::new("To tune a source, say which keys to vary.", "要调优源码，请指定要改变的参数。");
    Finding::new(Code::InvalidScenario, message, hint)
}

/// Refuses a macro that has no effect, since all its values would take the same time. The first candidate shows that.
fn check_macros(grid: &Grid, outcome: &Outcome, standings: &Standings) -> Result<(), Finding> {
    let unused = outcome.interface.unused_defines.iter().find(|define| grid.varies_macro(&define.name));
    let Some(unused) = unused.filter(|_| standings.candidates() == 0) else { return Ok(()) };
    let name = &unused.name;
    let (message, hint) = if unused.is_replaced {
        (
            text!(
                "define.{name} has no effect: the source defines {name} itself.",
                "define.{name} 不起作用：源码自己定义了 {name}。"
            ),
            text!(
                "Vary const.{name}, which edits that line; or put the line under #ifndef {name}.",
                "请改调 const.{name}（它会直接修改那一行），或把那一行放在 #ifndef {name} 之下。"
            ),
        )
    } else {
        (
            text!(
                "define.{name} has no effect: the source never names {name}.",
                "define.{name} 不起作用：源码中没有 {name}。"
            ),
            ascend_spec::suggest::nearest(name, outcome.interface.macro_names.iter().map(String::as_str)),
        )
    };
    Err(Finding::new(Code::InvalidScenario, message, hint))
}
