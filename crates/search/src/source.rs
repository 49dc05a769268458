//! Searches over a source kernel. Its own tiling function makes the tiling of each run.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_device::Chip;
use ascend_engine::files::Files;
use ascend_formats::number::{self, Suffix};
use ascend_report::search::{Found, Trial};
use ascend_report::view::FormTensor;
use ascend_report::{Code, Finding, Status};
use ascend_source::settings::choices;
use ascend_source::{Cache, Host, SourceRun};
use ascend_spec::search::{Goal, can_sweep};
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::{Group, Key, Scenario};

use crate::range::{invalid, numbers, plain, split};
use crate::strategy::Strategy;
use crate::sweep::conclude;

pub(crate) struct SourceSweep {
    base: Scenario,
    name: String,
    /// The keys that take each value, with what comes before it.
    keys: Vec<(String, String)>,
    values: Vec<String>,
}

pub(crate) fn sweep(mut base: Scenario, goal: &Goal, files: &Files) -> Result<SourceSweep, Finding> {
    let range = match goal {
        Goal::Sweep(range) => range,
        Goal::Tune => return Err(no_tuning()),
        Goal::Chips => {
            Key::ALL
                .iter()
                .filter(|key| key.field().group == Group::CustomChip)
                .for_each(|key| base.unset(*key));
            let name = Key::Chip.name();
            let values = Chip::all().map(|chip| chip.name.into()).collect();
            return Ok(SourceSweep {
                base,
                name: name.into(),
                keys: [(name.into(), String::new())].into(),
                values,
            });
        }
    };
    let range = plain(range);
    let [name, from, to, step] = split(&range)?;
    let family = name.split_once('.').map_or(name, |(family, _)| family).to_ascii_lowercase();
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
        "tensor" | "shape" => tensors(&base, name.split_once('.').map(|(_, tensor)| tensor), files)?,
        _ if ["arg", "tiling", "define"].contains(&&*family) || Key::named(name).is_some_and(can_sweep) => {
            [(name.into(), String::new())].into()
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
    for (key, before) in &keys {
        [to, from].into_iter().try_for_each(|end| base.set_named(key, &format!("{before}{end}")))?;
    }
    Ok(SourceSweep { base, name: name.into(), keys, values })
}

/// The tensor of this name, or else the first, and all that have its shape.
fn tensors(base: &Scenario, name: Option<&str>, files: &Files) -> Result<Vec<(String, String)>, Finding> {
    let report = SourceRun::new(base.clone(), files, &Host::default(), &mut Cache::default()).report();
    let all = report.source.map(|source| source.form.tensors).unwrap_or_default();
    let parts = |it: &FormTensor| {
        it.tensor.value.split_once(':').map(|(dtype, shape)| (dtype.to_string(), shape.to_string()))
    };
    let Some((_, shape)) =
        all.iter().find(|it| name.is_none_or(|name| name == it.tensor.name)).and_then(parts)
    else {
        let cause = report.findings.into_iter().find(|finding| finding.code.status() != Status::Fail);
        let shown = quoted(name.unwrap_or("shape"));
        let known = all.iter().map(|it| &*it.tensor.name);
        let message = text!(
            "There is no tensor {shown} to sweep. A main allocates its own.",
            "没有可供扫描的张量 {shown}。main 的张量由它自己分配。"
        );
        return Err(cause.unwrap_or(Finding::new(
            Code::InvalidScenario,
            message,
            choices(name.unwrap_or_default(), known),
        )));
    };
    let alike = all.iter().filter_map(|it| {
        Some((it.tensor.key.clone(), parts(it).filter(|(_, other)| *other == shape)?.0 + ":"))
    });
    Ok(alike.collect())
}

fn no_tuning() -> Finding {
    Finding::new(
        Code::NotModelled,
        Text::new(
            "A source kernel cannot be tuned: only its tiling function knows how its fields depend on one another.",
            "源码核函数无法自动调优：各字段之间的关系只有它自己的 Tiling 函数知道。",
        ),
        Text::new(
            "A sweep gives the time of each value: sweep numBlocks, one field, or a macro that the tiling function reads.",
            "扫描会给出每个取值的耗时：可以扫描 numBlocks、某个字段，或 Tiling 函数用到的宏。",
        ),
    )
}

impl Strategy for SourceSweep {
    fn next(&mut self, done: &[Trial]) -> Option<(String, Scenario)> {
        let value = self.values.get(done.len())?;
        let mut scenario = self.base.clone();
        for (key, before) in &self.keys {
            scenario.set_named(key, &format!("{before}{value}")).ok()?;
        }
        Some((value.clone(), scenario))
    }

    fn expected(&self, _: &[Trial]) -> usize {
        self.values.len()
    }

    fn conclude(&self, done: Vec<Trial>) -> Found {
        let mut found = conclude(&self.name, done);
        if self.keys.len() > 1 {
            let keys = self.keys.iter().map(|(key, _)| &**key).collect::<Vec<_>>().join(", ");
            found.summary = text!("{keys} change together.", "{keys} 同时变化。").then(&found.summary);
        }
        found
    }
}
