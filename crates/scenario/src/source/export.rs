//! A source run's tensors, tiling and written files, as files.

use alloc::{format, string::String, vec::Vec};

use ascend_formats::{npy, zip};

use super::{SourceRun, settings};
use crate::data::TensorSpec;
use crate::files::{Export, ExportedFile, base_name};
use crate::text::Text;

/// A tensor under the name that it is asked for by, with the stem that a drop recognises.
struct Entry<'a> {
    name: String,
    stem: String,
    spec: TensorSpec,
    bytes: &'a [u8],
}

impl SourceRun {
    fn entries(&self) -> Result<Vec<Entry<'_>>, Text> {
        let mut entries = Vec::new();
        for output in &self.outputs {
            let simulated = output.run.outcome.as_ref().and_then(|outcome| outcome.simulated.as_ref());
            let (Some((data, bytes)), spec) = (output.values().zip(simulated), output.run.problem.output())
            else {
                continue;
            };
            let suffix = if self.outputs.len() == 1 { String::new() } else { format!("_{}", spec.name) };
            if output.against.is_some() {
                let name = format!("golden{suffix}");
                entries.push(Entry { stem: name.clone(), name, spec: spec.clone(), bytes: data.reference() });
            }
            entries.push(Entry {
                name: spec.name.clone().into(),
                stem: format!("output{suffix}"),
                spec,
                bytes,
            });
        }
        if entries.is_empty() {
            return Err(Text::new(
                "The run has no values: it stopped early, or left them out.",
                "本次运行没有数值：提前中止，或未计算数值。",
            ));
        }
        entries.retain(|entry| !entry.name.is_empty());
        entries.extend(self.inputs.iter().filter_map(|input| {
            let (spec, bytes) = (input.spec.clone(), input.bytes.as_ref()?);
            Some(Entry {
                name: spec.name.clone().into(),
                stem: format!("input_{}", spec.name),
                bytes: &bytes[..spec.bytes() as usize],
                spec,
            })
        }));
        Ok(entries)
    }

    /// The file, or why there is none. Of the user's text, only C++ names and numbers go into one.
    pub(super) fn export(&self, what: &Export) -> Result<ExportedFile, Text> {
        let interface = &self.setup.interface;
        let fields = || {
            interface.tiling.iter().filter(|field| {
                field.value.bytes().all(|c| c.is_ascii_alphanumeric() || b"+-., ".contains(&c))
            })
        };
        let (name, bytes) = match what {
            Export::Written(path) => {
                let file = self.written_files.iter().find(|file| file.0 == *path);
                (
                    base_name(path).into(),
                    file.ok_or(Text::new("No such file was written.", "没有写出过该文件。"))?.1.to_vec(),
                )
            }
            Export::Zip => {
                let entries = self.entries()?;
                let folder =
                    |entry: &Entry| if entry.stem.starts_with("input_") { "input" } else { "output" };
                let paths: Vec<String> =
                    entries.iter().map(|entry| format!("{}/{}.bin", folder(entry), entry.stem)).collect();
                let files: Vec<_> =
                    paths.iter().map(String::as_str).zip(entries.iter().map(|entry| entry.bytes)).collect();
                let refusal =
                    Text::new("The tensors are too large for one zip.", "张量过大，无法放入一个 zip 文件。");
                ("source.zip".into(), zip::write(&files).ok_or(refusal)?)
            }
            Export::Npy(name) | Export::Raw(name) => {
                let entries = self.entries()?;
                let Some(Entry { stem, spec, bytes, .. }) =
                    entries.iter().find(|it| it.name == *name || it.stem == *name)
                else {
                    let known = settings::choices(name, entries.iter().map(|entry| &*entry.name));
                    return Err(Text::new("There is no such tensor.", "没有这个张量。").then(&known));
                };
                match what {
                    Export::Npy(_) => (format!("{stem}.npy"), npy::write(spec.dtype, &spec.shape, bytes)),
                    _ => (format!("{stem}.bin"), bytes.to_vec()),
                }
            }
            Export::TilingJson => {
                let lines: String =
                    fields().map(|it| format!(",\n  \"{}\": \"{}\"", it.name, it.value)).collect();
                (
                    "tiling.json".into(),
                    format!("{{\n  \"numBlocks\": {}{lines}\n}}\n", interface.num_blocks).into(),
                )
            }
            Export::TilingCpp => {
                let braces =
                    |value: &str| if value.contains(',') { format!("{{{value}}}") } else { value.into() };
                let lines: String =
                    fields().map(|it| format!("tiling.{} = {};\n", it.name, braces(&it.value))).collect();
                (
                    "tiling.cpp".into(),
                    format!("uint32_t numBlocks = {};\n{lines}", interface.num_blocks).into(),
                )
            }
            Export::TilingBinary | Export::CoresCsv => {
                return Err(Text::new(
                    "A source's tiling is written as C++ or JSON.",
                    "源码的 Tiling 只能导出为 C++ 或 JSON。",
                ));
            }
        };
        Ok(ExportedFile { name, bytes })
    }
}
