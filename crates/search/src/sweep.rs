//! One key over a range of values, or one tiling over all chips.

use alloc::{string::String, string::ToString, vec::Vec};

use ascend_device::Chip;
use ascend_engine::run::Run;
use ascend_report::search::{Found, Trial};
use ascend_report::{Code, Finding, Status};
use ascend_spec::search::can_sweep;
use ascend_spec::text::{Grouped, Text, plural, quoted, text};
use ascend_spec::{Group, Key, Scenario, Value, unknown_key};

use crate::range::{axis_of, invalid, no_axes, numbers, plain, split, split_axis};
use crate::ranking::sort_by_cost;
use crate::strategy::Strategy;

pub(crate) struct Sweep {
    base: Scenario,
    key: Key,
    /// The one axis of the shape that changes.
    axis: Option<usize>,
    values: Vec<Value>,
}

impl Sweep {
    pub fn over_range(base: Scenario, range: &str) -> Result<Self, Finding> {
        let range = plain(range);
        let [name, from, to, step] = split(&range)?;
        let (name, axis) = split_axis(name)?;
        let key = Key::named(name).ok_or_else(|| unknown_key(name))?;
        let axis = match axis {
            Some(_) if key != Key::Shape => return Err(no_axes(name)),
            axis => axis.map(|axis| axis_of(&base.shape(), axis)).transpose()?,
        };
        let name = key.name();
        if !can_sweep(key) {
            return Err(invalid(text!(
                "{name} cannot be swept: only the whole numbers of the chip, the problem and the tiling can.",
                "{name} 不能扫描：只能扫描芯片、问题和 Tiling 中的整数参数。"
            )));
        }
        let end = |typed: &str| {
            let mut scenario = base.clone();
            // An end is one length, so `16,384` and `0x100` are not the shapes that they would be in a link.
            let is_length =
                key == Key::Shape && (typed.trim().starts_with("0x") || !typed.contains(['x', 'X']));
            match base.count(key, typed).filter(|_| is_length) {
                Some(Ok(length)) => return Ok(length),
                _ => scenario.set(key, typed)?,
            }
            match scenario.get(key) {
                Some(Value::Integer(number)) => Ok(number.into()),
                Some(Value::Shape(extents)) if extents.len() == 1 => Ok(extents[0]),
                _ => Err(invalid(Text::new(
                    "A sweep over shape counts lengths, so each end is one number.",
                    "扫描 shape 时按长度计，两端都应是单个整数。",
                ))),
            }
        };
        let from: u64 = end(from)?;
        let to: u64 = end(to)?;
        let step = base.count(key, step).transpose().map_err(|hint| {
            let step = quoted(step);
            Finding::new(
                Code::InvalidScenario,
                text!("The step cannot be {step}.", "步长不能取 {step}。"),
                hint,
            )
        })?;
        let numbers = numbers(name, from, to, step)?.into_iter();
        let value =
            |number| if key == Key::Shape { Value::Shape([number].into()) } else { (number as u32).into() };
        Ok(Self { base, key, axis, values: numbers.map(value).collect() })
    }

    /// The tiler's choices for the scenario's own chip are pinned, so that every chip runs the same tiling.
    pub fn over_chips(scenario: Scenario) -> Result<Self, Finding> {
        let Run { scenario: mut base, workload, .. } = Run::new(scenario)?;
        for (key, value) in workload.tiling() {
            base.edit(key, Some(value));
        }
        Key::ALL.iter().filter(|key| key.field().group == Group::CustomChip).for_each(|key| base.unset(*key));
        Ok(Self {
            base,
            key: Key::Chip,
            axis: None,
            values: Chip::all().map(|chip| Value::Word(chip.name)).collect(),
        })
    }
}

impl Strategy for Sweep {
    fn next(&mut self, done: &[Trial]) -> Option<(String, Scenario)> {
        let value = self.values.get(done.len())?;
        let mut scenario = self.base.clone();
        let whole = match (self.axis, value) {
            (Some(axis), Value::Shape(length)) => {
                let mut shape = self.base.shape();
                shape[axis] = length[0];
                Value::Shape(shape)
            }
            _ => value.clone(),
        };
        scenario.edit(self.key, Some(whole));
        Some((value.to_string(), scenario))
    }

    fn expected(&self, _: &[Trial]) -> usize {
        self.values.len()
    }

    fn conclude(&self, done: Vec<Trial>) -> Found {
        let axis = self.axis.map(|axis| alloc::format!("[{axis}]")).unwrap_or_default();
        conclude(&[self.key.name(), &axis].concat(), done)
    }
}

/// Sums up the runs over the key `name`.
pub(crate) fn conclude(name: &str, mut done: Vec<Trial>) -> Found {
    let is_chips = name == Key::Chip.name();
    if is_chips {
        sort_by_cost(&mut done, |it| it.total_us.filter(|_| it.status == Status::Pass).unwrap_or(f64::MAX));
    }
    let first_break = done.iter().position(|trial| trial.status != Status::Pass);
    let passed = Grouped(done.iter().filter(|trial| trial.status == Status::Pass).count() as u64);
    let runs = Grouped(done.len() as u64);
    let mut summary = match is_chips {
        true => text!(
            "This tiling passes the checks on {passed} of {runs} chips.",
            "该 Tiling 在 {runs} 款芯片中的 {passed} 款上通过检查。"
        ),
        false => {
            let s = plural(runs.0);
            let verb = Text::new(if passed.0 == 1 { "passes" } else { "pass" }, "通过");
            text!("{passed} of {runs} run{s} {verb} the checks.", "{runs} 次运行中有 {passed} 次{verb}检查{s}。"; s, verb)
        }
    };
    if let (Some(position), false) = (first_break, is_chips) {
        let Trial { label, cause, .. } = &done[position];
        let why = cause.as_ref().map(|(_, message)| message.clone()).unwrap_or_default();
        summary = summary
            .then(&text!("The first that does not is {name}={label}:", "第一个未通过的是 {name}={label}："))
            .then(&why);
    }
    let has_failed = done.iter().any(|trial| trial.status == Status::Fail);
    let status =
        if has_failed { Status::Fail } else { first_break.map_or(Status::Pass, |at| done[at].status) };
    Found { first_break, ..Found::new(status, done, summary) }
}
