//! The keys that a tuner varies, the values of each, and the scenario of each combination.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use ascend_formats::number;
use ascend_lang::Interface;
use ascend_report::{Code, Finding};
use ascend_source::constants::{self, Constants};
use ascend_spec::search::MAX_RUNS;
use ascend_spec::text::{Grouped, Text, quoted, text};
use ascend_spec::{Group, Key, Scenario};

use crate::range::{numbers, plain};

/// Keys that say what is computed. Times of different problems cannot be ranked.
const OF_THE_PROBLEM: [&str; 6] = ["tensor.", "range.", "expect.", "file.", "format.", "map"];

struct Axis {
    key: String,
    values: Vec<String>,
}

pub(super) struct Grid {
    axes: Vec<Axis>,
    /// The source, if a key is one of its constants.
    constants: Option<Constants>,
}

fn invalid(message: Text) -> Finding {
    let hint = Text::new(
        "A key to vary reads like numBlocks=8,16,24, or define.TILE=256..2048:256 for a range with a step.",
        "待调参数的写法如 numBlocks=8,16,24；带步长的范围如 define.TILE=256..2048:256。",
    );
    Finding::new(Code::InvalidScenario, message, hint)
}

fn too_many() -> Finding {
    let most = Grouped(MAX_RUNS);
    Finding::new(
        Code::OverBudget,
        text!(
            "These values have more than {most} combinations, which is the limit.",
            "这些取值的组合超过了上限 {most} 种。"
        ),
        Text::new(
            "Give a range a step, as in 256..8192:256, or tune a few keys at a time.",
            "请给范围加上步长（如 256..8192:256），或每次只调少数几个参数。",
        ),
    )
}

/// The parts between the commas that are not inside a template's arguments.
fn listed(values: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0_i32;
    let separates = move |character| {
        depth += i32::from(character == '<') - i32::from(character == '>');
        character == ',' && depth <= 0
    };
    values.split(separates).map(str::trim).filter(|value| !value.is_empty())
}

/// One value, or those of `FROM..TO:STEP`.
fn spelled_out(key: &str, item: &str) -> Result<Vec<String>, Finding> {
    let Some((from, rest)) = item.split_once("..") else { return Ok(vec![item.into()]) };
    let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let [from, to, step] = [from, to, step].map(|typed| number::whole(typed.trim()).map(|it| it.value));
    let shown = quoted(item);
    let (from, to) = from.zip(to).ok_or_else(|| {
        invalid(text!("{shown} is no range of whole numbers.", "{shown} 不是非负整数的范围。"))
    })?;
    match numbers(key, from, to, step) {
        Ok(values) => Ok(values.iter().map(u64::to_string).collect()),
        Err(refusal) if refusal.code == Code::OverBudget => Err(too_many()),
        Err(refusal) => Err(invalid(refusal.message.clone())),
    }
}

impl Axis {
    fn read(line: &str) -> Result<Self, Finding> {
        let shown = quoted(line);
        let (key, items) =
            line.split_once('=').filter(|(_, items)| listed(items).next().is_some()).ok_or_else(|| {
                invalid(text!(
                    "{shown} is not of the form KEY=A,B,C or KEY=FROM..TO.",
                    "{shown} 不是 KEY=A,B,C 或 KEY=FROM..TO 的形式。"
                ))
            })?;
        let key = match (Key::named(key.trim()), key.trim().split_once('.')) {
            (Some(key), _) => key.name().into(),
            (None, Some((family, name))) => format!("{}.{name}", family.to_ascii_lowercase()),
            (None, None) => key.trim().to_string(),
        };
        let is_of_problem = |key: Key| {
            key == Key::Kernel || matches!(key.field().group, Group::Problem | Group::Verification)
        };
        if OF_THE_PROBLEM.iter().any(|start| key.starts_with(start))
            || Key::named(&key).is_some_and(is_of_problem)
        {
            let key = quoted(&key);
            return Err(Finding::new(
                Code::InvalidScenario,
                text!(
                    "{key} says what is computed or how that is verified, so it cannot be tuned.",
                    "{key} 决定的是计算内容或验证方式，不能用来调优。"
                ),
                Text::new("A sweep gives the time of each length.", "要查看各长度的耗时，请使用扫描。"),
            ));
        }
        let mut values = Vec::new();
        for item in listed(items) {
            for value in spelled_out(&key, item)? {
                if !values.contains(&value) {
                    values.push(value);
                }
            }
            if values.len() as u64 > MAX_RUNS {
                return Err(too_many());
            }
        }
        Ok(Self { key, values })
    }
}

impl Grid {
    /// Each line of `text` is a key with its values. All are checked as far as that needs no run.
    pub fn read(text: &str, base: &Scenario) -> Result<Self, Finding> {
        let mut axes: Vec<Axis> = Vec::new();
        let mut combinations = 1;
        for line in text.lines().map(plain).filter(|line| !line.trim().is_empty()) {
            let axis = Axis::read(&line)?;
            if axes.iter().any(|known| known.key == axis.key) {
                let key = quoted(&axis.key);
                return Err(invalid(text!("{key} is varied twice.", "{key} 被指定了两次。")));
            }
            combinations *= axis.values.len() as u64;
            if combinations > MAX_RUNS {
                return Err(too_many());
            }
            axes.push(axis);
        }
        let has_constants = axes.iter().any(|axis| axis.key.starts_with(constants::FAMILY));
        let constants = has_constants.then(|| Constants::of(base)).transpose()?;
        let mut probe = base.clone();
        for Axis { key, values } in &axes {
            match key.strip_prefix(constants::FAMILY).zip(constants.as_ref()) {
                Some((name, constants)) => constants.check(name)?,
                None => values.iter().try_for_each(|value| probe.set_named(key, value))?,
            }
        }
        Ok(Self { axes, constants })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.axes.iter().map(|axis| &*axis.key)
    }

    pub fn combinations(&self) -> usize {
        self.axes.iter().map(|axis| axis.values.len()).product()
    }

    /// The keys and the values of a combination. The last key changes fastest.
    fn choice(&self, mut number: usize) -> Vec<(&str, &str)> {
        let mut choice = Vec::new();
        for Axis { key, values } in self.axes.iter().rev() {
            choice.insert(0, (&**key, &*values[number % values.len()]));
            number /= values.len();
        }
        choice
    }

    pub fn label(&self, number: usize) -> String {
        label(self.choice(number))
    }

    /// The same for the values that the keys have in a run of `base`, as far as they have one.
    pub fn present_label(&self, base: &Scenario, run: &Interface) -> String {
        let value = |key: &str| {
            let (family, name) = key.split_once('.').unwrap_or((key, ""));
            let found = match family {
                "numBlocks" if run.num_blocks > 0 => return Some(run.num_blocks.to_string()),
                "entry" => return Some(run.entry.clone()),
                "arg" => run.arguments.iter().find(|it| it.name == name).map(|it| it.value.clone()),
                "tiling" => run.tiling.iter().find(|it| it.name == name).map(|it| it.value.clone()),
                "define" | "const" => {
                    run.constants.iter().find(|it| it.name == name).map(|it| it.value.to_string())
                }
                _ => Key::named(key).and_then(|key| base.get(key)).map(|value| value.to_string()),
            };
            base.named(key).map(String::from).or(found)
        };
        let known: Vec<(&str, String)> = self.keys().filter_map(|key| Some((key, value(key)?))).collect();
        label(known.iter().map(|(key, value)| (*key, &**value)).collect())
    }

    pub fn scenario(&self, base: &Scenario, number: usize) -> Result<Scenario, Finding> {
        let mut scenario = base.clone();
        let mut edits = Vec::new();
        for (key, value) in self.choice(number) {
            match key.strip_prefix(constants::FAMILY) {
                Some(name) => edits.push((name, value)),
                None => scenario.set_named(key, value)?,
            }
        }
        if let Some(constants) = &self.constants {
            scenario.set_packed_source(&constants.packed_with(&edits)?);
        }
        Ok(scenario)
    }
}

/// Two spaces set the keys apart, as they do the groups of a built-in kernel's tiling.
fn label(choice: Vec<(&str, &str)>) -> String {
    choice.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join("  ")
}
