//! What a verdict rests on: whose inputs, which reference, and whether that amounts to a verification.

use alloc::{string::String, vec::Vec};

use serde::{Serialize, Serializer};

use crate::files::{Files, Role};
use crate::view::BasisLine;
use crate::{Code, Finding, Report, Status, Text, messages};

/// What a run's verdict rests on. The report's JSON has more of it: each input's origin and each output's reference.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Basis {
    pub(crate) seed: u32,
    pub(crate) inputs: Vec<Input>,
    /// Empty if the kernel did not run to its end.
    pub(crate) outputs: Vec<Output>,
    pub(crate) has_completed: bool,
    pub(crate) has_values: bool,
    /// `errorTol` allows every element to be wrong.
    pub(crate) tolerates_all: bool,
    /// What `main` has said of its own results.
    pub(crate) own_check: Option<OwnCheck>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(crate) struct Input {
    pub name: String,
    pub origin: Origin,
    /// The file that it comes from, or that it stands in for.
    pub file: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(not(feature = "source"), allow(dead_code))]
pub(crate) enum Origin {
    Random,
    File,
    /// `main` made it.
    Main,
    /// `main` read it from random values that were generated in place of a file.
    StandIn,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Output {
    pub name: String,
    pub reference: Reference,
    /// The formula, or the golden file's name.
    pub against: Option<String>,
    /// The file with a real device's output, if that is verified in place of the simulated one.
    pub device_file: Option<String>,
    pub elements: u64,
    /// Elements that match only as NaN does NaN, or an infinity the same infinity.
    pub not_finite: u64,
    /// It differs from its reference, and matches only because all of that is below `atol`.
    #[serde(skip)]
    pub is_below_atol: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(not(feature = "source"), allow(dead_code))]
pub(crate) enum Reference {
    BuiltIn,
    Formula,
    GoldenFile,
    Simulation,
    /// The check that `main` makes itself.
    Main,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
#[cfg_attr(not(feature = "source"), allow(dead_code))]
pub(crate) enum OwnCheck {
    Pass,
    Fail,
}

impl Input {
    /// An input that is random unless `files` has it.
    pub fn new(name: &str, files: &Files) -> Self {
        let file = file_name(files, Role::Input, name);
        Self { name: name.into(), origin: if file.is_some() { Origin::File } else { Origin::Random }, file }
    }

    pub fn is_random(&self) -> bool {
        matches!(self.origin, Origin::Random | Origin::StandIn)
    }
}

impl Output {
    /// Whether more than two fifths of it match only by being NaN or infinite. Tests of special values have up to a
    /// third or so on purpose, and a function that is given inputs outside its domain has about half.
    pub fn is_largely_not_finite(&self) -> bool {
        5 * self.not_finite > 2 * self.elements
    }
}

pub(crate) fn file_name(files: &Files, role: Role, tensor: &str) -> Option<String> {
    let file = files.tensors.iter().find(|file| file.role == role && file.tensor == tensor)?;
    Some(file.file_name.clone())
}

impl Basis {
    /// Whose inputs and which reference, in a line. It is empty if the kernel did not run to its end.
    pub fn summary(&self) -> Text {
        messages::basis::summary(self)
    }

    /// Why values that show no mismatch still prove nothing, in words that follow "not verified".
    pub fn doubt(&self) -> Option<Text> {
        messages::basis::doubt(self)
    }
}

impl Report {
    /// Whether the run passes, and not for want of anything to compare.
    pub fn is_verified(&self) -> bool {
        self.status == Status::Pass && self.basis.has_completed && self.basis.doubt().is_none()
    }

    pub(crate) fn basis_line(&self) -> BasisLine {
        let is_unused_file = |finding: &Finding| finding.code == Code::UnusedFile;
        let leaves_out_a_file = self.findings.iter().any(is_unused_file);
        let mut summary = self.basis.summary();
        if leaves_out_a_file {
            summary = Text::new("A given file is not used.", "有文件未被使用。").then(&summary);
        }
        BasisLine { is_verified: self.is_verified(), summary, doubt: self.basis.doubt(), leaves_out_a_file }
    }
}

/// The report's field `basis`.
pub(crate) fn as_json<S: Serializer>(report: &Report, serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Plain<'a> {
        verified: bool,
        doubt: Option<&'a str>,
        summary: &'a str,
        seed: Option<u32>,
        inputs: &'a [Input],
        outputs: &'a [Output],
        own_check: Option<OwnCheck>,
    }

    let basis = &report.basis;
    let line = report.basis_line();
    let plain = Plain {
        verified: line.is_verified,
        doubt: line.doubt.as_ref().map(Text::en),
        summary: line.summary.en(),
        seed: basis.inputs.iter().any(Input::is_random).then_some(basis.seed),
        inputs: &basis.inputs,
        outputs: &basis.outputs,
        own_check: basis.own_check,
    };
    plain.serialize(serializer)
}
