//! A source run's tensors, tiling and written files, as files.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_engine::files::base_name;
use ascend_engine::inspect::export::{Zipped, device_output, zip_of};
use ascend_formats::npy;
use ascend_reference::TensorSpec;
use ascend_report::view::{Export, ExportedFile};
use ascend_spec::text::Text;
use ascend_spec::{Group, Key};

use crate::run::SourceRun;
use crate::settings;

/// A tensor under the name that it is asked for by, with the stem that a drop recognises.
struct ExportedTensor<'a> {
    name: String,
    stem: String,
    spec: TensorSpec,
    bytes: &'a [u8],
    of_device: Option<&'a [u8]>,
}

/// Whether `text` means nothing else in a comment, in a JSON string or in an expression.
fn is_plain(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|c| c.is_ascii_alphanumeric() || b"+-.,:_".contains(&c))
}

impl SourceRun {
    fn tensors(&self) -> Result<Vec<ExportedTensor<'_>>, Text> {
        let mut tensors = Vec::new();
        for output in &self.outputs {
            let simulated = output.run.outcome.as_ref().and_then(|outcome| outcome.simulated.as_ref());
            let (Some((data, bytes)), spec) = (output.values().zip(simulated), output.run.problem.output())
            else {
                continue;
            };
            let suffix = if self.outputs.len() == 1 { String::new() } else { format!("_{}", spec.name) };
            if output.against.is_some() {
                let name = format!("golden{suffix}");
                tensors.push(ExportedTensor {
                    stem: name.clone(),
                    name,
                    spec: spec.clone(),
                    bytes: data.reference(),
                    of_device: None,
                });
            }
            tensors.push(ExportedTensor {
                name: spec.name.clone().into(),
                stem: format!("output{suffix}"),
                spec,
                bytes,
                of_device: device_output(&output.run),
            });
        }
        if tensors.is_empty() {
            return Err(Text::new(
                "The run has no values: it stopped early, or left them out.",
                "本次运行没有数值：提前中止，或未计算数值。",
            ));
        }
        tensors.retain(|tensor| !tensor.name.is_empty());
        tensors.extend(self.inputs.iter().filter_map(|input| {
            let spec = input.spec.clone();
            let bytes = input.bytes.as_ref()?;
            Some(ExportedTensor {
                name: spec.name.clone().into(),
                stem: format!("input_{}", spec.name),
                bytes: &bytes[..spec.bytes() as usize],
                spec,
                of_device: None,
            })
        }));
        Ok(tensors)
    }

    /// What the tiling is for, as keys and their values.
    fn context(&self) -> Vec<(String, String)> {
        let scenario = &self.setup.scenario;
        let interface = &self.setup.interface;
        let keys = scenario.keys().filter(|key| match key.field().group {
            Group::CustomChip => scenario.is_set(*key),
            group => group == Group::Target,
        });
        let keys = keys.filter_map(|key| Some((key.name().into(), scenario.get(key)?.to_string())));
        let tensors = interface.tensors.iter().filter(|_| !self.setup.is_main());
        let tensors = tensors.map(|it| (format!("tensor.{}", it.name), settings::spell(it.dtype, &it.shape)));
        let arguments = interface.arguments.iter().map(|it| (format!("arg.{}", it.name), it.value.clone()));
        keys.chain(tensors).chain(arguments).filter(|(key, value)| is_plain(key) && is_plain(value)).collect()
    }

    /// The file, or why there is none. Of the user's text, only C++ names and numbers go into one.
    pub(crate) fn export(&self, what: &Export) -> Result<ExportedFile, Text> {
        let interface = &self.setup.interface;
        let fields = || interface.tiling.iter().filter(|field| is_plain(&field.value));
        let (name, bytes) = match what {
            Export::Written(path) => {
                let file = self.written_files.iter().find(|file| file.path == *path);
                (
                    base_name(path).into(),
                    file.ok_or(Text::new("No such file was written.", "没有写出过该文件。"))?.bytes.to_vec(),
                )
            }
            Export::Zip => {
                let tensors = self.tensors()?;
                let zipped = tensors.iter().map(|it| Zipped {
                    stem: &it.stem,
                    bytes: it.bytes,
                    of_device: it.of_device,
                });
                ("source.zip".into(), zip_of(zipped)?)
            }
            Export::Npy(name) | Export::Raw(name) => {
                let tensors = self.tensors()?;
                let Some(ExportedTensor { stem, spec, bytes, .. }) =
                    tensors.iter().find(|it| it.name == *name || it.stem == *name)
                else {
                    let known = settings::choices(name, tensors.iter().map(|tensor| &*tensor.name));
                    return Err(Text::new("There is no such tensor.", "没有这个张量。").then(&known));
                };
                match what {
                    Export::Npy(_) => (format!("{stem}.npy"), npy::write(spec.dtype, &spec.shape, bytes)),
                    _ => (format!("{stem}.bin"), bytes.to_vec()),
                }
            }
            Export::TilingJson => {
                // A field that has the name of one of the other members is told from it by its family.
                let others = [Key::Kernel, Key::Chip, Key::NumBlocks].map(Some);
                let family = |name: &str| if others.contains(&Key::named(name)) { "tiling." } else { "" };
                let fields =
                    fields().map(|it| (format!("{}{}", family(&it.name), it.name), it.value.clone()));
                let lines: String = fields
                    .chain(self.context())
                    .map(|(name, value)| format!(",\n  \"{name}\": \"{value}\""))
                    .collect();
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
                let about: String =
                    self.context().iter().map(|(key, value)| format!(" {key}={value}")).collect();
                (
                    "tiling.cpp".into(),
                    format!("//{about}\nuint32_t numBlocks = {};\n{lines}", interface.num_blocks).into(),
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
