//! Hints that fit the case. The device's faults have words that hold for any kernel; here the numbers of one run, its
//! other faults and its source say which mistake it was.

mod atomic;
mod between_cores;
mod overrun;
mod race;
mod retyped;
mod spelling;
mod wrap;

use alloc::vec::Vec;
use core::mem::discriminant;

use ascend_device::Chip;
use ascend_device::isa::Op;
use ascend_device::record::{Call, Diagnostic, Fault, Line, Origin, Overrun, Site};
use ascend_report::{Finding, messages};
use ascend_spec::text::{Grouped, Text, text};

pub(crate) use self::retyped::note_retyped;
pub(crate) use self::wrap::{blame_wraps, wrapped_offset};
use crate::findings::locate;
use crate::setup::Setup;

/// All that is known of a run.
#[derive(Clone, Copy)]
struct Scene<'a> {
    diagnostics: &'a [Diagnostic],
    setup: &'a Setup,
}

/// A next step, and the line that it speaks of beside those of the fault.
struct Advice {
    hint: Text,
    line: Option<Line>,
}

impl From<Text> for Advice {
    fn from(hint: Text) -> Self {
        Self { hint, line: None }
    }
}

impl<'a> Scene<'a> {
    /// In the order in which they first happened.
    fn overruns(self) -> impl Iterator<Item = (Site, &'a Overrun)> {
        self.diagnostics.iter().filter_map(|diagnostic| match &diagnostic.fault {
            Fault::OutOfBounds(overrun) => Some((diagnostic.site?, overrun)),
            _ => None,
        })
    }

    /// The fault that has left bytes from `origin` unwritten, if they are only its consequence.
    fn behind(self, origin: &Origin) -> Option<Site> {
        let tensor = match origin {
            Origin::PastEnd(tensor) => {
                return self.overruns().find(|(_, it)| it.tensor == *tensor).map(|(site, _)| site);
            }
            Origin::SomeBits(_, whole) => return self.behind(whole),
            Origin::Tensor(tensor) | Origin::PaddedRow { tensor, .. } | Origin::Uncleared { tensor, .. } => {
                tensor
            }
            _ => return None,
        };
        self.diagnostics.iter().find_map(|diagnostic| match &diagnostic.fault {
            Fault::OutOfBounds(overrun) if overrun.is_write && overrun.tensor == *tensor => diagnostic.site,
            Fault::CopyTruncated { tensor: cut, .. } if cut == tensor => diagnostic.site,
            Fault::CoreOverlap(race) if race.tensor == *tensor && between_cores::may_read_too_early(race) => {
                diagnostic.site
            }
            _ => None,
        })
    }
}

/// The number of a call's line, for a message.
fn line_of(site: Site) -> u32 {
    site.line.map_or(0, Line::number)
}

/// The device's diagnostics as findings, with their places in the source.
pub(crate) fn of_device(diagnostics: &[Diagnostic], setup: &Setup) -> Vec<Finding> {
    let scene = Scene { diagnostics, setup };
    let chip = setup.scenario.chip();
    let mut told = Vec::new();
    let mut findings = Vec::new();
    for diagnostic in diagnostics {
        let mut finding = messages::describe(diagnostic, &chip);
        let sites = diagnostic.site.into_iter().chain(diagnostic.fault.related_sites());
        finding.locations =
            sites.filter_map(|site| locate(site.line?, site.call.name(), &setup.sources)).collect();
        let advice = match (&diagnostic.fault, diagnostic.site) {
            (Fault::OutOfBounds(overrun), Some(site)) if overrun.system_part == 0 => {
                // The overruns of a run fold into one finding, which names each kind of mistake once.
                let mistake =
                    overrun::judge(scene, site, overrun).filter(|it| !told.contains(&discriminant(it)));
                told.extend(mistake.as_ref().map(discriminant));
                Some(mistake.map_or(Text::default().into(), |it| it.advice(site.call, overrun)))
            }
            (Fault::PipeRace(race) | Fault::CoreOverlap(race), _) => race::advise(scene, race),
            (Fault::Uninitialized { origin, reaches }, Some(site)) => match scene.behind(origin) {
                Some(cause) => {
                    finding.message = plain_effect(diagnostic, &chip).unwrap_or(finding.message.clone());
                    Some(consequence_of(cause).into())
                }
                None => atomic::explain(scene, &mut finding, site, origin, reaches)
                    .or_else(|| how_to_fill(origin).map(Advice::from)),
            },
            (
                Fault::Parameter { name: "srcOffset" | "dstOffset", multiple_of: size @ 2.., .. },
                Some(site),
            ) if matches!(site.call, Call::Vector(Op::Gather | Op::Scatter)) => {
                Some(offsets_are_bytes(*size).into())
            }
            (Fault::Parameter { name: "count", value, allowed, multiple_of: unit @ 2.. }, _)
                if allowed.contains(value) =>
            {
                Some(round_up(*value, *unit).into())
            }
            _ => None,
        };
        if let Some(Advice { hint, line }) = advice {
            finding.hint = hint;
            finding.locations.extend(line.and_then(|line| locate(line, "", &setup.sources)));
        }
        if let Fault::Uninitialized { origin: Origin::Scratch { op, line: Some(line) }, .. } =
            diagnostic.fault
        {
            finding.locations.extend(locate(line, op.api_name(), &setup.sources));
        }
        findings.push(finding);
    }
    findings
}

/// The message without its guess at a cause, which is that the kernel has overlooked the padding of rows.
fn plain_effect(diagnostic: &Diagnostic, chip: &Chip) -> Option<Text> {
    let Fault::Uninitialized { origin: Origin::PaddedRow { tensor, .. }, reaches } = &diagnostic.fault else {
        return None;
    };
    let fault = Fault::Uninitialized { origin: Origin::Tensor(tensor.clone()), reaches: reaches.clone() };
    Some(messages::describe(&Diagnostic { fault, ..*diagnostic }, chip).message.clone())
}

/// `None` where the fault's own hint fits.
fn how_to_fill(origin: &Origin) -> Option<Text> {
    match origin {
        Origin::Tensor(tensor) => Some(text!(
            "Write every element of {tensor} before it is used: compare the count and the offset of the call that fills it with those of the call that reads it, or clear it first.",
            "请先写入 {tensor} 再使用：对照写入与读取它的两次调用，核对个数和偏移，或先将其初始化。"
        )),
        Origin::Padding => Some(Text::new(
            "Leave the padding out of the count or the mask, or give it a value: DataCopyPad has isPad and paddingValue for that.",
            "请不要让填充区参与计算（调整个数或 mask），或为它指定数值：DataCopyPad 可通过 isPad 和 paddingValue 指定。",
        )),
        _ => None,
    }
}

fn offsets_are_bytes(size: u64) -> Text {
    text!(
        "The offsets count bytes: multiply each index by {size}, and see that none is negative or left unset.",
        "偏移的单位是字节：请把每个下标乘以 {size}，并确认其中没有负数或未赋值的元素。"
    )
}

fn round_up(count: u64, unit: u64) -> Text {
    let rounded = Grouped(count.next_multiple_of(unit));
    text!(
        "Round this call's count up to {rounded}, size its buffers for that, and use only the results that you need.",
        "请把这次调用的个数向上对齐到 {rounded}，按此大小申请缓冲，并只使用所需的那部分结果。"
    )
}

fn consequence_of(cause: Site) -> Text {
    let line = line_of(cause);
    text!(
        "This only follows from the error in line {line}: mend that first.",
        "这只是第 {line} 行错误的后果，请先修复它。"
    )
}
