//! Works out what dropped files are, from their names and their contents.

mod texts;

use alloc::{string::String, vec::Vec};

use ascend_device::TCubeTiling;
use ascend_engine::data;
use ascend_engine::files::{Manner, name_hint, nameless, stem_and_extension};
use ascend_formats::npy;
use ascend_report::{Code, Finding};
use ascend_spec::work::Role;
use ascend_spec::{Kernel, Text};

use crate::import::Import;
use crate::text::decode;

/// The samples' file names and the tensors' own. The output's name depends on the kernel.
const STEMS: &[(&[&str], Role, &str)] = &[
    (&["input_x", "x"], Role::Input, "x"),
    (&["input_y", "y"], Role::Input, "y"),
    (&["x1_gm", "input_a", "a"], Role::Input, "a"),
    (&["x2_gm", "input_b", "b"], Role::Input, "b"),
    (&["bias_gm", "input_bias", "bias"], Role::Input, "bias"),
    (&["golden", "golden_z", "golden_c"], Role::Golden, ""),
    (&["output", "output_z", "output_c", "actual", "z", "c"], Role::Actual, ""),
];

/// The tensor that a file's name stands for, also with the ` (1)` or ` - 副本` that a copy gets.
fn tensor_of(path: &str) -> Option<(Role, &'static str)> {
    let (stem, extension) = stem_and_extension(path);
    let stem = stem
        .split(|c: char| !c.is_ascii() || " (".contains(c))
        .map(|part| part.trim_matches(['_', '-']))
        .find(|part| !part.is_empty())?;
    let known = STEMS
        .iter()
        .find(|(stems, ..)| stems.contains(&stem))
        .filter(|_| extension == "bin" || extension == "npy");
    known.map(|(_, role, tensor)| (*role, *tensor))
}

/// Whether a drop would take a file of this name for a tensor.
pub fn is_tensor_name(path: &str) -> bool {
    tensor_of(path).is_some()
}

/// Whether a file that came inside a folder may be of use. The rest need not be read.
pub fn is_worth_reading(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let is_a_tool_s = path.split(['/', '\\']).any(|part| {
        ["CMakeFiles", "__MACOSX"].contains(&part) || (part.starts_with('.') && !part.ends_with('.'))
    });
    let is_a_tiling = stem.contains("tiling") && ["json", "txt"].contains(&extension.as_str());
    // It cannot be read, but it must not be left out in silence.
    let is_a_result = ["golden", "output", "actual", "input"].iter().any(|start| stem.starts_with(start))
        && ["dat", "data", "raw", "npz", "pt", "pth", "pkl", "safetensors", "txt", "csv"]
            .contains(&extension.as_str());
    !is_a_tool_s && (is_a_tiling || is_a_result || ["bin", "npy", "ini", "log"].contains(&extension.as_str()))
}

/// Whether a file is meant as a tensor, whichever that is. A lone one has only its contents to go by.
fn is_data(path: &str, bytes: &[u8], is_alone: bool) -> bool {
    let (stem, extension) = stem_and_extension(path);
    let is_a_struct = stem.contains("tiling") || (is_alone && bytes.len() == TCubeTiling::BYTES);
    match extension.as_str() {
        "npy" => true,
        "bin" => !is_a_struct || npy::is_npy(bytes),
        "ini" | "log" | "txt" | "json" => false,
        _ => !is_a_struct && decode(path, bytes).is_err(),
    }
}

/// A path with its contents.
type Dropped = (String, Vec<u8>);

/// What a file came with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Company {
    /// It is meant to be read, whatever its name.
    None,
    /// Some of them have to be of use.
    Files,
    Source,
}

impl Import {
    /// Reads what was dropped or pasted. Tensors are attached, also those whose names give them no role; chips and
    /// tilings become keys; and the rest is named in a note.
    ///
    /// # Errors
    /// The first file that is wrong or ambiguous; or none is of any use.
    pub fn dropped(self, files: Vec<Dropped>) -> Result<Self, Finding> {
        let company = if files.len() == 1 { Company::None } else { Company::Files };
        self.dropped_in(company, files)
    }

    pub(crate) fn dropped_in(self, company: Company, files: Vec<Dropped>) -> Result<Self, Finding> {
        let is_alone = company == Company::None;
        let is_for_source = self.scenario.kernel() == Kernel::Source;
        let (data, texts): (Vec<_>, Vec<_>) = files.into_iter().partition(|(path, bytes)| {
            (!is_for_source && tensor_of(path).is_some()) || is_data(path, bytes, is_alone)
        });
        let has_data = !data.is_empty();
        let read_texts = |mut import: Self| {
            let has_read = import.read_texts(company, &texts)?;
            if has_data || has_read || company == Company::Source {
                Ok(import)
            } else {
                Err(nothing_of_use())
            }
        };
        if is_for_source {
            // A source's tiling function may need the shapes that the tensors give.
            let by_path = data.into_iter().map(|(path, bytes)| (Role::Folder, path.clone(), path, bytes));
            read_texts(self.attach_tensors(by_path.collect())?)
        } else {
            // Raw values have to fit the shape that a log gives.
            read_texts(self)?.attach_by_name(data, texts.is_empty())
        }
    }

    fn attach_by_name(mut self, data: Vec<Dropped>, is_all_there_is: bool) -> Result<Self, Finding> {
        // Beside files with the samples' names, an `a.bin` is more likely a build's leftover.
        let is_bare = |path: &str| stem_and_extension(path).0.len() == 1;
        let spelled_out: Vec<_> =
            data.iter().filter(|(path, _)| !is_bare(path)).map(|(path, _)| tensor_of(path)).collect();
        let mut named = Vec::new();
        let mut nameless_files = Vec::new();
        for (path, bytes) in data {
            match tensor_of(&path).filter(|it| !is_bare(&path) || !spelled_out.contains(&Some(*it))) {
                Some((role, tensor)) => named.push((role, tensor, path, bytes)),
                None => nameless_files.push((path, bytes)),
            }
        }
        // The page can give such a file its role afterwards. The command would have nothing to go on.
        if let Some((path, _)) = nameless_files.first()
            && (is_all_there_is && named.is_empty() && self.files.manner == Manner::Command)
        {
            return Err(nameless(path));
        }
        if let Some((_, input, ..)) = named.iter().find(|(role, ..)| *role == Role::Input) {
            self.require_kernel(if ["x", "y"].contains(input) { Kernel::Add } else { Kernel::Matmul });
        }
        let output = data::problem(&self.scenario).output().name;
        let named = named.into_iter().map(|(role, tensor, path, bytes)| {
            (role, if tensor.is_empty() { &output } else { tensor }.into(), path, bytes)
        });
        let mut import = self.attach_tensors(named.collect())?;
        for (path, bytes) in nameless_files {
            import.files.remove(&path);
            import.files.attach(Role::Folder, &path, &path, bytes);
        }
        Ok(import)
    }
}

fn nothing_of_use() -> Finding {
    let message = Text::new(
        "None of these files is a tensor, a tiling or a chip.",
        "这些文件中没有张量、Tiling 或芯片配置。",
    );
    Finding::new(Code::InvalidFile, message, name_hint())
}
