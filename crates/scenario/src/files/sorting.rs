//! Works out what dropped files are, from their names and their contents.

use alloc::{string::String, string::ToString, vec::Vec};

use ascend_device::TCubeTiling;
use ascend_formats::npy;

use super::{Import, Role, base_name, decode, invalid_file};
use crate::text::{Grouped, Text, text};
use crate::{Finding, Kernel, Key, Scenario};

/// The largest tensor that runs with values, and room for a header.
pub const MAX_FILE_BYTES: u64 = (4 << 26) + (1 << 16);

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

/// Refuses a file before it is read.
///
/// # Errors
/// It is larger than any tensor that can run with values.
pub fn check_size(path: &str, size: u64) -> Result<(), Finding> {
    if size <= MAX_FILE_BYTES {
        return Ok(());
    }
    let (size, most) = (Grouped(size), Grouped(MAX_FILE_BYTES));
    let fact = text!("it has {size} bytes; the limit is {most}.", "文件有 {size} 字节，上限为 {most}。");
    Err(invalid_file(
        path,
        &fact,
        Text::new(
            "Values are computed for up to 2^26 elements in a tensor.",
            "数值计算最多支持每个张量 2^26 个元素。",
        ),
    ))
}

pub(crate) fn stem_and_extension(path: &str) -> (String, String) {
    let name = base_name(path).trim().to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    (stem.trim().into(), extension.into())
}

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

/// Whether a file that came inside a folder, or among others, may be of use. The rest need not be read.
pub fn is_worth_reading(path: &str) -> bool {
    let (stem, extension) = stem_and_extension(path);
    tensor_of(path).is_some()
        || ["ini", "log"].contains(&extension.as_str())
        || (stem.contains("tiling") && ["bin", "json", "txt"].contains(&extension.as_str()))
}

impl Import {
    /// Reads what was dropped or pasted, as paths with their contents. A lone file is judged by its contents; among
    /// several, those that [`is_worth_reading`] turns down and logs with no tiling are passed over.
    ///
    /// # Errors
    /// The first file that is wrong, ambiguous or of no known kind.
    pub fn dropped(mut self, mut files: Vec<(String, Vec<u8>)>) -> Result<Self, Finding> {
        let is_alone = files.len() == 1;
        files.retain(|(path, _)| is_alone || is_worth_reading(path));
        // Beside files with the samples' names, an `a.bin` is more likely a build's leftover.
        let is_bare = |path: &str| stem_and_extension(path).0.len() == 1;
        let named: Vec<_> =
            files.iter().filter(|(path, _)| !is_bare(path)).map(|(path, _)| tensor_of(path)).collect();
        files.retain(|(path, _)| {
            !is_bare(path) || tensor_of(path).is_none() || !named.contains(&tensor_of(path))
        });
        let (mut tensors, mut has_read) = (Vec::<(Role, &str, String, Vec<u8>)>::new(), false);
        for (path, bytes) in files {
            let Some((role, tensor)) = tensor_of(&path) else {
                has_read |= self.other_file(&path, &bytes, is_alone)?;
                continue;
            };
            tensors.push((role, tensor, path, bytes));
        }
        if tensors.is_empty() && !has_read {
            let message = Text::new(
                "None of these files is a tensor, a tiling or a chip.",
                "这些文件中没有张量、Tiling 或芯片配置。",
            );
            return Err(Finding::new(crate::Code::InvalidFile, message, name_hint()));
        }
        if let Some((_, input, ..)) = tensors.iter().find(|(role, ..)| *role == Role::Input) {
            self.require_kernel(if ["x", "y"].contains(input) { Kernel::Add } else { Kernel::Matmul });
        }
        let output = crate::data::problem(&self.scenario).output().name;
        self.tensors(
            tensors
                .into_iter()
                .map(|(role, tensor, path, bytes)| {
                    (role, if tensor.is_empty() { &output } else { tensor }.into(), path, bytes)
                })
                .collect(),
        )
    }

    /// Returns whether the file held anything.
    fn other_file(&mut self, path: &str, bytes: &[u8], must_hold_something: bool) -> Result<bool, Finding> {
        let extension = stem_and_extension(path).1;
        if npy::is_npy(bytes)
            || (extension == "bin"
                && bytes.len() != TCubeTiling::BYTES
                && !stem_and_extension(path).0.contains("tiling"))
        {
            let fact = Text::new("its name does not say which tensor it is.", "从文件名看不出它是哪个张量。");
            return Err(invalid_file(path, &fact, name_hint()));
        }
        if (extension == "ini" && must_hold_something)
            || decode(path, bytes).is_ok_and(|text| super::chip::is_platform_file(&text))
        {
            self.chip(path, bytes)?;
        } else if must_hold_something || super::tiling::holds_a_tiling(bytes) {
            self.tiling(path, bytes)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Changes to `kernel` unless the present one takes the same tensors. What was chosen stays, if the new kernel takes it.
    pub(super) fn require_kernel(&mut self, kernel: Kernel) {
        if (self.scenario.kernel() == Kernel::Add) != (kernel == Kernel::Add) {
            let mut changed = Scenario::new(kernel);
            for key in self.scenario.keys().filter(|key| *key != Key::Kernel && self.scenario.is_set(*key)) {
                if let Some(value) = self.scenario.get(key).filter(|_| key.field().kernels.contains(&kernel))
                {
                    // A refusal leaves the new kernel's default, as for a dtype that it lacks.
                    changed.set(key, &value.to_string()).ok();
                }
            }
            let name = kernel.name();
            self.notes.push(text!("Changed to kernel={name}.", "已切换到 kernel={name}。"));
            self.scenario = changed;
        }
    }
}

fn name_hint() -> Text {
    Text::new(
        "Tensors are named as in the samples: input_x, input_y, x1_gm, x2_gm, bias_gm, golden or output, with .bin or .npy.",
        "张量文件请按样例命名：input_x、input_y、x1_gm、x2_gm、bias_gm、golden 或 output，扩展名为 .bin 或 .npy。",
    )
}
