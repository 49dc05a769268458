//! Searches over a source kernel. Its own tiling function makes the tiling of each run.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use ascend_device::Chip;
use ascend_engine::files::Files;
use ascend_formats::number::{self, Suffix};
use ascend_lang::Tensor;
use ascend_report::search::{Found, Trial};
use ascend_report::{Code, Finding, Status};
use ascend_source::settings::choices;
use ascend_source::{Cache, Host, SourceRun};
use ascend_spec::search::can_sweep;
use ascend_spec::text::{quoted, text};
use ascend_spec::{Group, Key, Scenario};

use crate::range::{axis_of, invalid, no_axes, numbers, plain, split, split_axis};
use crate::strategy::Strategy;
use crate::sweep::conclude;

pub(crate) struct SourceSweep {
    base: Scenario,
    name: String,
    keys: Vec<SweptKey>,
    values: Vec<String>,
}

/// A key that takes each value.
struct SweptKey {
    key: String,
    /// What stands round the value, or between the places where it goes.
    around: Vec<String>,
}

impl SweptKey {
    fn plain(key: &str) -> Self {
        Self { key: key.into(), around: vec![String::new(); 2] }
    }

    fn set(&self, scenario: &mut Scenario, value: &str) -> Result<(), Finding> {
        scenario.set_named(&self.key, &self.around.join(value))
    }
}

pub(crate) fn over_chips(mut base: Scenario) -> SourceSweep {
    Key::ALL.iter().filter(|key| key.field().group == Group::CustomChip).for_each(|key| base.unset(*key));
    let name = Key::Chip.name();
    let values = Chip::all().map(|chip| chip.name.into()).collect();
    SourceSweep { base, name: name.into(), keys: vec![SweptKey::plain(name)], values }
}

pub(crate) fn over_range(mut base: Scenario, range: &str, files: &Files) -> Result<SourceSweep, Finding> {
    let range = plain(range);
    let [name, from, to, step] = split(&range)?;
    let (key, axis) = split_axis(name)?;
    let family = key.split_once('.').map_or(key, |(family, _)| family).to_ascii_lowercase();
    // A tensor's length and the count of blocks are not in bytes. Only the source knows what its own numbers count.
    let may_be_bytes = ["arg", "tiling", "define", "chip"].contains(&&*family);
    let whole = |typed: &str| {
        number::whole(typed).filter(|it| may_be_bytes || it.suffix != Suffix::Bytes).map(|it| it.value)
    };
    let end = |typed: &str| {
        let shown = quoted(typed);
        whole(typed)
            .ok_or_else(|| invalid(text!("{shown} is no whole number from 0 up.", "{shown} 不是非负整数。")))
    };
    let from = end(from)?;
    let to = end(to)?;
    let values: Vec<String> = numbers(name, from, to, whole(step))?.iter().map(u64::to_string).collect();
    let keys = match &*family {
        "tensor" | "shape" => tensors(&base, key.split_once('.').map(|(_, tensor)| tensor), axis, files)?,
        _ if axis.is_some() => return Err(no_axes(key)),
        _ if ["arg", "tiling", "define"].contains(&&*family) || Key::named(name).is_some_and(can_sweep) => {
            vec![SweptKey::plain(name)]
        }
        _ => {
            base.set_named(name, &from.to_string())?;
            let name = quoted(name);
            return Err(invalid(text!(
                "{name} cannot be swept: only a tensor's length, an argument, a macro, a tiling field, numBlocks and the chip's sizes can.",
                "{name} 不能扫描：只能扫描张量长度、参数、宏、Tiling 字段、numBlocks 和芯片规格。"
            )));
        }
    };
    for key in &keys {
        [to, from].into_iter().try_for_each(|end| key.set(&mut base, &end.to_string()))?;
    }
    Ok(SourceSweep { base, name: name.into(), keys, values })
}

/// The tensor of this name, or else the first, and all that have its shape; or, for one of its axes, all that have an
/// axis of that extent.
fn tensors(
    base: &Scenario,
    name: Option<&str>,
    axis: Option<i64>,
    files: &Files,
) -> Result<Vec<SweptKey>, Finding> {
    let run = SourceRun::new(base.clone(), files, &Host::default(), &mut Cache::default());
    let all = &run.interface().tensors;
    let Some(swept) = all.iter().find(|tensor| name.is_none_or(|name| name == tensor.name)) else {
        let cause = run.report().findings.into_iter().find(|finding| finding.code.status() != Status::Fail);
        let shown = quoted(name.unwrap_or("shape"));
        let message = text!(
            "There is no tensor {shown} to sweep. A main allocates its own.",
            "没有可供扫描的张量 {shown}。main 的张量由它自己分配。"
        );
        let hint = choices(name.unwrap_or_default(), all.iter().map(|tensor| &*tensor.name));
        return Err(cause.unwrap_or(Finding::new(Code::InvalidScenario, message, hint)));
    };
    let axis = axis.map(|axis| axis_of(&swept.shape, axis)).transpose()?;
    let key = |tensor: &Tensor| {
        let mut around = vec![format!("{}:", tensor.dtype.name())];
        let Some(axis) = axis else {
            around.push(String::new());
            return Some(around).filter(|_| tensor.shape == swept.shape);
        };
        for (place, extent) in tensor.shape.iter().enumerate() {
            around.last_mut()?.push_str(if place == 0 { "" } else { "x" });
            if is_same_axis(&swept.shape, axis, &tensor.shape, place) {
                around.push(String::new());
            } else {
                around.last_mut()?.push_str(&extent.to_string());
            }
        }
        Some(around).filter(|around| around.len() > 1)
    };
    let keys =
        all.iter().filter_map(|it| Some(SweptKey { key: format!("tensor.{}", it.name), around: key(it)? }));
    Ok(keys.collect())
}

/// Axes of one extent change together. Where that says too little, because the extent is 1 or the swept tensor has it
/// twice, they have to lie alike too, counted from the last.
fn is_same_axis(swept: &[u64], axis: usize, other: &[u64], place: usize) -> bool {
    let extent = swept[axis];
    let lies_alike = swept.len() - axis == other.len() - place;
    let is_telling = extent != 1 && swept.iter().filter(|it| **it == extent).count() == 1;
    other[place] == extent && (is_telling || (lies_alike && (extent != 1 || other == swept)))
}

impl Strategy for SourceSweep {
    fn next(&mut self, done: &[Trial]) -> Option<(String, Scenario)> {
        let value = self.values.get(done.len())?;
        let mut scenario = self.base.clone();
        self.keys.iter().try_for_each(|key| key.set(&mut scenario, value)).ok()?;
        Some((value.clone(), scenario))
    }

    fn expected(&self, _: &[Trial]) -> usize {
        self.values.len()
    }

    fn conclude(&self, done: Vec<Trial>) -> Found {
        let mut found = conclude(&self.name, done);
        if self.keys.len() > 1 {
            let keys = self.keys.iter().map(|it| &*it.key).collect::<Vec<_>>().join(", ");
            found.summary = text!("{keys} change together.", "{keys} 同时变化。").then(&found.summary);
        }
        found
    }
}
