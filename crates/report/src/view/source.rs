//! What a source run shows beyond its overview. None of it is part of an `Overview` or an `Answer`, so a build
//! without the compiler needs no code to read it.

use alloc::{string::String, vec::Vec};

use ascend_finding::Text;
use serde::{Deserialize, Serialize};

use super::Unit;
use crate::{Coverage, Values};

/// A line of the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// Counts the files in the order in which the scenario carries them.
    pub file: u32,
    /// From 1.
    pub line: u32,
}

impl From<ascend_device::record::Line> for Line {
    fn from(line: ascend_device::record::Line) -> Self {
        Self { file: line.file() as u32, line: line.number() }
    }
}

/// It is filled in as far as the source could be read and run.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SourceView {
    /// The names of the source files, as [`Line::file`] counts them.
    pub files: Vec<String>,
    pub form: Form,
    /// The output that the overview's map, first mismatches and blame are about. The key `map` picks another.
    pub shown: String,
    pub outputs: Vec<OutputSummary>,
    /// What the tiling function or `main` printed.
    pub host_printed: String,
    /// Only the cores that printed.
    pub printed: Vec<Printed>,
    /// What `main` returned.
    pub exit_status: Option<i32>,
    /// `Export::Written` gives the bytes.
    pub written_files: Vec<WrittenFile>,
    /// Those that the program wanted and its folder lacks, also where one was then generated.
    pub missing_files: Vec<MissingFile>,
    /// The folders of its repository that an operator's missing headers likely lie in. It may run without them.
    #[serde(default)]
    pub missing_folders: Vec<String>,
    /// Whether the kernel has a workspace of its own to export.
    #[serde(default)]
    pub has_workspace: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Form {
    /// The key `entry`. Its choices are the kernels, and `main` if there is one.
    pub entry: FormField,
    pub tensors: Vec<FormTensor>,
    /// The keys `arg.NAME`.
    pub arguments: Vec<FormField>,
    /// `numBlocks`, and the keys `tiling.FIELD`.
    pub tiling: Vec<FormField>,
    /// The keys `define.NAME` that are given.
    pub defines: Vec<FormField>,
    /// Keys that are given and name nothing in the source, so that they can be removed.
    pub strays: Vec<FormField>,
    /// Keys that may be worth tuning. Their choices are the values to try, and those that are set are the likeliest.
    pub knobs: Vec<FormField>,
    /// Says so if a matmul's tiling is from this project's tiler.
    pub tiler_notice: Option<Text>,
}

/// One key, for `Scenario::set_named`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FormField {
    /// `tiling.tileNum`
    pub key: String,
    /// `tileNum`
    pub name: String,
    /// As C++ spells it; empty where there is none.
    pub type_name: String,
    /// What this run has: the user's value, or else the source's or the default.
    pub value: String,
    /// The user gave it. For a tiling field this means pinned.
    pub is_set: bool,
    /// For `entry`, its values; for a tensor, the types that it can have.
    pub choices: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FormTensor {
    /// `tensor.NAME`, as `half:8x2048`. A `main` allocates its own, so there it only gives a shape.
    pub tensor: FormField,
    /// `range.NAME`, as `1:10`, for a tensor that is filled with random values.
    pub range: Option<FormField>,
    /// `expect.NAME`, for an output. Its value is empty if there is no formula.
    pub expect: Option<FormField>,
    pub is_input: bool,
    pub is_output: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OutputSummary {
    pub name: String,
    /// The formula or the file's name; `None` if it is not verified.
    pub against: Option<String>,
    /// A match proves nothing of it: it is empty, all below `atol`, or largely NaN or infinite.
    pub is_vacuous: bool,
    pub values: Values,
    pub coverage: Coverage,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Printed {
    pub block: u32,
    /// `AIV 3` or `AIC 1`, numbered as `GetBlockIdx()` does.
    pub core: String,
    pub text: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WrittenFile {
    pub path: String,
    pub bytes: u64,
    /// The output that it is a copy of, which the map and the values show.
    pub tensor: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct MissingFile {
    pub path: String,
    /// The size of the program's buffer.
    pub bytes: u64,
    /// `file.PATH`: the type of the random values that stand in for it. Its value is empty if there are none.
    pub generate: FormField,
    /// The type that a kernel reads its bytes as, if that is known. It is one of `generate`'s choices.
    pub read_as: Option<String>,
    /// False if its bytes reach no tensor, as a golden file's do not. Random values are then of no use.
    pub can_generate: bool,
}

/// Up to 128 consecutive statements of one block, over all its cores.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statements {
    pub block: u32,
    /// The block's statements in all, if this window reaches their end.
    pub total: Option<u64>,
    pub statements: Vec<Statement>,
}

/// A core that is about to execute a statement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Statement {
    pub number: u64,
    pub unit: Unit,
    /// How many device calls this core has made before it.
    pub calls: u64,
    pub line: Line,
    pub function: String,
    /// The function's variables that are in scope, and then the members of its object.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Variable {
    pub name: String,
    pub type_name: String,
    /// `None` if it was never given one.
    pub value: Option<String>,
}
