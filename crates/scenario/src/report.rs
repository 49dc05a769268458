//! The report of a run. Its JSON form is a public format: fields are added, never changed.

use alloc::{boxed::Box, string::String, vec::Vec};

use serde::{Deserialize, Serialize, Serializer};

use crate::view::SourceView;
use crate::{Basis, Code, Finding, Severity, Text, Value};

/// The outcome of a run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// No error finding, and the values pass or were skipped.
    Pass,
    /// The kernel or its tiling is at fault.
    Fail,
    /// The input cannot be read.
    Invalid,
    /// The run needs something that is not modelled.
    Unsupported,
    /// The run is past a stated limit.
    OverBudget,
}

impl Status {
    /// The status as reports spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Invalid => "invalid",
            Self::Unsupported => "unsupported",
            Self::OverBudget => "over-budget",
        }
    }
}

/// Everything that a run found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The outcome.
    pub status: Status,
    /// The scenario with its chip and whole tiling spelled out. Running it gives this report again.
    pub scenario: String,
    /// The tiling that ran, under the scenario's key names. In JSON a source's fields are here too.
    pub tiling: Vec<(&'static str, Value)>,
    /// Variables that follow from the tiling.
    pub derived: Vec<(String, u64)>,
    /// The comparison with the reference result.
    pub values: Values,
    /// Whose inputs and which reference the verdict rests on.
    pub basis: Basis,
    /// Which output elements were written.
    pub coverage: Coverage,
    /// The bad elements by cause, the largest share first.
    pub blame: Vec<Blame>,
    /// Where a real device's output is wrong, if one was given and is.
    pub breakdown: Option<Breakdown>,
    /// The root cause first.
    pub findings: Vec<Finding>,
    /// What the run would cost on the chip. `None` if it stopped early.
    pub timing: Option<Timing>,
    /// What only a run of `kernel=source` has.
    #[doc(hidden)]
    pub source: Option<Box<SourceView>>,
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
            #[serde(serialize_with = "crate::basis::as_json")]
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
            source: Option<crate::source::json::Summary<'a>>,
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
        return serializer.collect_map(crate::source::json::tiling(source));
    }
    as_object(&report.tiling, serializer)
}

/// An estimate from a cost model. Nothing in it was measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Timing {
    /// From the launch to the end of the last core, in microseconds: msprof's `Task Duration`.
    pub total_us: f64,
    /// Whether the model was fitted on measurements of this very chip.
    pub calibrated: bool,
    /// The bottleneck and the distance from the chip's limit, in an English sentence.
    pub bottleneck: String,
    /// The mean busy time of each pipe in microseconds, under msprof's column names.
    #[serde(serialize_with = "as_object")]
    pub pipes: Vec<(String, f64)>,
    /// The bytes moved on each path.
    #[serde(serialize_with = "as_object")]
    pub bytes: Vec<(String, u64)>,
}

/// The verdict of the samples' `verify_result.py`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// The share of wrong elements is at most `errorTol`.
    Pass,
    /// It is larger.
    Fail,
    /// No values were computed, or the run stopped early.
    #[default]
    Skipped,
}

/// The comparison of the output with the reference result.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Values {
    /// The verdict by the samples' rule.
    pub verdict: Verdict,
    /// The number of output elements.
    pub total: u64,
    /// Those outside the tolerance or never written.
    pub mismatches: u64,
    /// `mismatches / total`.
    pub error_ratio: f64,
    /// The largest finite difference among written elements.
    pub max_abs_error: f64,
    /// The relative tolerance.
    pub rtol: f64,
    /// The absolute tolerance.
    pub atol: f64,
    /// The largest `error_ratio` that passes.
    pub error_tol: f64,
    /// XXH3-64 of the output bytes, as 16 hex digits.
    pub hash: Option<String>,
    /// Up to 100 mismatches, by index.
    pub first_mismatches: Vec<Mismatch>,
}

/// One wrong element. JSON has no NaN or infinity, so those are `None`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Mismatch {
    /// The flat index.
    pub index: u64,
    /// The reference value.
    pub expected: Option<f64>,
    /// What GM holds.
    pub actual: Option<f64>,
    /// `|actual - expected| / |expected|`.
    pub relative_difference: Option<f64>,
    /// Whether any core wrote the element.
    pub written: bool,
}

/// Counts of output elements. All are 0 when the run stopped before it began.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Coverage {
    /// Never written.
    pub unwritten: u64,
    /// Written more than once.
    pub multiply_written: u64,
    /// Written past the tensor's end.
    pub out_of_range: u64,
}

/// Output elements that are wrong or unwritten for one reason. Each bad element is in exactly one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Blame {
    /// The finding to blame.
    pub code: Code,
    /// How many elements.
    pub count: u64,
    /// The flat index of the first.
    pub first: u64,
    /// The reason, to follow the count: "lost to rounded copies".
    pub cause: Text,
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

/// The wrong elements of a real device's output, by the places that the tiling gives them. Each list has its 16
/// largest parts, the largest first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breakdown {
    /// What they all have in common, in a sentence.
    pub summary: Text,
    /// By `block_idx`.
    pub by_core: Vec<Part>,
    /// By the number of the tile or base block within its core.
    pub by_tile: Vec<Part>,
    /// By the kind of tail. These overlap: a tail's last row is also in the tail.
    pub by_tail: Vec<Part>,
    /// By V0 and V1; empty except for SplitM.
    pub by_half: Vec<Part>,
}

/// The wrong elements in one place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Part {
    /// The place.
    pub name: Text,
    /// How many.
    pub count: u64,
    /// The flat index of the first.
    pub first: u64,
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

fn as_object<S: Serializer>(
    pairs: &[(impl Serialize, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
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
        location: Option<&'a crate::Location>,
        #[cfg(feature = "source")]
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        related: &'a [crate::Location],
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
