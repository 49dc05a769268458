//! The report's JSON. It is a public format: fields are added, never changed.

#[cfg(feature = "source")]
mod source;

use alloc::{string::String, vec::Vec};

use ascend_finding::{Code, Finding, Severity, Status, Text};
use serde::{Serialize, Serializer};

use crate::basis::{InputBasis, OutputBasis, OwnCheck};
use crate::report::as_object;
use crate::{Blame, Breakdown, Coverage, Report, Timing, Values};

/// What compiling a source has found, when nothing is run.
#[cfg(feature = "source")]
#[derive(Clone, Debug, Serialize)]
pub struct Checked {
    pub status: Status,
    #[serde(serialize_with = "with_plain_strings")]
    pub findings: Vec<Finding>,
}

#[cfg(feature = "source")]
impl Checked {
    /// The errors come first among `findings`.
    pub fn new(findings: Vec<Finding>) -> Self {
        Self { status: Status::of(&findings), findings }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Plain<'a> {
            status: Status,
            scenario: &'a str,
            #[serde(serialize_with = "whole_tiling")]
            tiling: &'a Report,
            #[serde(serialize_with = "as_object")]
            derived: &'a [(String, u64)],
            values: &'a Values,
            #[serde(serialize_with = "basis_as_json")]
            basis: &'a Report,
            coverage: Coverage,
            #[serde(serialize_with = "blame_with_plain_strings")]
            blame: &'a [Blame],
            #[serde(serialize_with = "breakdown_with_plain_strings")]
            breakdown: &'a Option<Breakdown>,
            #[serde(serialize_with = "with_plain_strings")]
            findings: &'a [Finding],
            timing: &'a Option<Timing>,
            #[cfg(feature = "source")]
            #[serde(skip_serializing_if = "Option::is_none")]
            source: Option<source::Summary<'a>>,
        }

        let Self { status, scenario, derived, values, coverage, blame, breakdown, findings, timing, .. } =
            self;
        let plain = Plain {
            status: *status,
            scenario,
            tiling: self,
            derived,
            values,
            basis: self,
            coverage: *coverage,
            blame,
            breakdown,
            findings,
            timing,
            #[cfg(feature = "source")]
            source: self.source.as_deref().map(Into::into),
        };
        plain.serialize(serializer)
    }
}

fn whole_tiling<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    #[cfg(feature = "source")]
    if let Some(source) = &report.source {
        return serializer.collect_map(self::source::tiling(source));
    }
    as_object(&report.tiling, serializer)
}

/// The report's field `basis`.
fn basis_as_json<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Plain<'a> {
        verified: bool,
        doubt: Option<&'a str>,
        summary: &'a str,
        seed: Option<u32>,
        inputs: &'a [InputBasis],
        outputs: &'a [OutputBasis],
        own_check: Option<OwnCheck>,
        #[serde(skip_serializing_if = "<[u32]>::is_empty")]
        sampled_blocks: &'a [u32],
    }

    let basis = &report.basis;
    let line = report.basis_line();
    let plain = Plain {
        verified: line.is_verified,
        doubt: line.doubt.as_ref().map(Text::en),
        summary: line.summary.en(),
        seed: basis.inputs.iter().any(InputBasis::is_random).then_some(basis.seed),
        inputs: &basis.inputs,
        outputs: &basis.outputs,
        own_check: basis.own_check,
        sampled_blocks: &basis.sampled_blocks,
    };
    plain.serialize(serializer)
}

fn blame_with_plain_strings<S: Serializer>(blame: &[Blame], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Plain<'a> {
        code: Code,
        count: u64,
        first: u64,
        cause: &'a str,
    }

    serializer.collect_seq(blame.iter().map(|it| Plain {
        code: it.code,
        count: it.count,
        first: it.first,
        cause: it.cause.en(),
    }))
}

fn breakdown_with_plain_strings<S: Serializer>(
    breakdown: &Option<Breakdown>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Plain<'a> {
        summary: &'a str,
        by_core: Vec<PlainPart<'a>>,
        by_tile: Vec<PlainPart<'a>>,
        by_tail: Vec<PlainPart<'a>>,
        by_half: Vec<PlainPart<'a>>,
    }

    #[derive(Serialize)]
    struct PlainPart<'a> {
        name: &'a str,
        count: u64,
        first: u64,
    }

    let plain = breakdown.as_ref().map(|it| {
        let [by_core, by_tile, by_tail, by_half] =
            [&it.by_core, &it.by_tile, &it.by_tail, &it.by_half].map(|parts| {
                parts
                    .iter()
                    .map(|part| PlainPart { name: part.name.en(), count: part.count, first: part.first })
                    .collect()
            });
        Plain { summary: it.summary.en(), by_core, by_tile, by_tail, by_half }
    });
    plain.serialize(serializer)
}

/// In JSON a finding's words are English strings, with the Chinese beside them under `zh`.
fn with_plain_strings<S: Serializer>(findings: &[Finding], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Chinese<'a> {
        message: &'a str,
        hint: &'a str,
        place: Option<&'a str>,
        rule: Option<&'a str>,
        on_chip: Option<&'a str>,
    }

    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Plain<'a> {
        code: Code,
        severity: Severity,
        count: u64,
        message: &'a str,
        hint: &'a str,
        place: Option<&'a str>,
        rule: Option<&'a str>,
        on_chip: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        block: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        tile: Option<u32>,
        #[serde(skip_serializing_if = "Option::is_none")]
        element: Option<u64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        fix: Option<&'a str>,
        #[cfg(feature = "source")]
        #[serde(flatten)]
        location: Option<&'a ascend_finding::Location>,
        #[cfg(feature = "source")]
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        related: &'a [ascend_finding::Location],
        zh: Chinese<'a>,
    }

    serializer.collect_seq(findings.iter().map(|finding| Plain {
        code: finding.code,
        severity: finding.severity,
        count: finding.count,
        message: finding.message.en(),
        hint: finding.hint.en(),
        place: finding.place.as_ref().map(Text::en),
        rule: finding.rule.as_ref().map(Text::en),
        on_chip: finding.on_chip.as_ref().map(Text::en),
        block: finding.block,
        tile: finding.tile,
        element: finding.element,
        fix: finding.fix.as_deref(),
        #[cfg(feature = "source")]
        location: finding.locations.first(),
        #[cfg(feature = "source")]
        related: finding.locations.get(1..).unwrap_or_default(),
        zh: Chinese {
            message: finding.message.zh(),
            hint: finding.hint.zh(),
            place: finding.place.as_ref().map(Text::zh),
            rule: finding.rule.as_ref().map(Text::zh),
            on_chip: finding.on_chip.as_ref().map(Text::zh),
        },
    }))
}
