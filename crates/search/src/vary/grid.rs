//! The keys that a tuner varies, the values of each, and the scenario of each combination.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use ascend_formats::number;
use ascend_lang::Interface;
use ascend_report::{Code, Finding};
use ascend_source::constants::{self, Constants};
use ascend_spec::search::MAX_RUNS;
use ascend_spec::text::{Grouped, Text, quoted, text};
use ascend_spec::{Group, Kernel, Key, Scenario};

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

fn usage() -> Text {
    Text::new(
        "A key to vary reads like numBlocks=8,16,24, or define.TILE=256..2048:256 for a range with a step.",
        "待调参数的写法如 numBlocks=8,16,24；带步长的范围如 define.TILE=256..2048:256。",
    )
}

fn invalid(message: Text) -> Finding {
    Finding::new(Code::InvalidScenario, message, usage())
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

/// For a key that a source cannot have. Most often it is a name without its family.
fn keys_of_source(key: &str, base: &Scenario) -> Text {
    if Constants::of(base).is_ok_and(|constants| constants.check(key).is_ok()) {
        return text!("Did you mean const.{key}?", "是否想写 const.{key}？");
    }
    Text::new(
        "A source has numBlocks, define.NAME, const.NAME, tiling.FIELD and arg.NAME.",
        "源码可调的参数有 numBlocks、define.名称、const.名称、tiling.字段 和 arg.名称。",
    )
}

/// A value as a scenario spells it, so that two spellings are one candidate. `probe` is left with it.
fn settled(key: &str, typed: String, probe: &mut Scenario) -> Result<String, Finding> {
    if key.starts_with(constants::FAMILY) {
        let shown = quoted(&typed);
        return number::whole(&typed).map(|it| it.value.to_string()).ok_or_else(|| {
            invalid(text!(
                "{key} takes whole numbers, not {shown}.",
                "{key} 只能取非负整数，不能是 {shown}。"
            ))
        });
    }
    let known = Key::named(key);
    if let Err(mut refusal) = probe.set_named(key, &typed) {
        if known.is_none() && probe.kernel() == Kernel::Source {
            refusal.hint = keys_of_source(key, probe);
        } else if typed.starts_with(|first: char| first.is_ascii_digit()) {
            refusal.hint = refusal.hint.then(&usage());
        }
        return Err(refusal);
    }
    let value = known.filter(|key| probe.is_set(*key)).and_then(|key| probe.get(key));
    Ok(value.map_or(typed, |value| value.to_string()))
}

impl Axis {
    fn read(line: &str, probe: &mut Scenario) -> Result<Self, Finding> {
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
                    "{key} sets the problem, or how it is run and verified, so it cannot be tuned.",
                    "{key} 决定的是问题本身或运行、验证的方式，不能用来调优。"
                ),
                Text::new(
                    "Give it one value in the scenario. For the time of each length, use a sweep.",
                    "请在场景中为它指定一个值；要查看各长度的耗时，请使用扫描。",
                ),
            ));
        }
        let mut values = Vec::new();
        for item in listed(items) {
            for typed in spelled_out(&key, item)? {
                let value = settled(&key, typed, probe)?;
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
        let mut probe = base.clone();
        for line in text.lines().map(plain).filter(|line| !line.trim().is_empty()) {
            let axis = Axis::read(&line, &mut probe)?;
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
        if let Some(constants) = &constants {
            let mut names = axes.iter().filter_map(|axis| axis.key.strip_prefix(constants::FAMILY));
            names.try_for_each(|name| constants.check(name))?;
        }
        Ok(Self { axes, constants })
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.axes.iter().map(|axis| &*axis.key)
    }

    pub fn varies_macro(&self, name: &str) -> bool {
        self.keys().any(|key| key.strip_prefix("define.") == Some(name))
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
