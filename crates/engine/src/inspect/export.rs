//! A run's tensors, tiling and core table as files. No text of the user's goes into any of them.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_formats::{csv, npy, zip};
use ascend_reference::{Data, TensorSpec};
use ascend_report::view::{Export, ExportedFile};
use ascend_spec::text::{Text, text};
use ascend_spec::{Group, Key, Value};

use super::cores;
use crate::run::Run;

/// The name that the samples give a tensor's file.
fn stem(tensor: &str) -> &str {
    match tensor {
        "x" => "input_x",
        "y" => "input_y",
        "a" => "x1_gm",
        "b" => "x2_gm",
        "bias" => "bias_gm",
        "golden" => "golden",
        _ => "output",
    }
}

/// The file, or why there is none. `data` is there if the run ended with values.
pub(crate) fn export(run: &Run, data: Option<&Data>, what: &Export) -> Result<ExportedFile, Text> {
    let kernel = run.scenario.kernel().name();
    let (name, bytes) = match what {
        Export::Zip => {
            let tensors = tensors(run, data)?;
            let zipped = tensors.iter().map(|(spec, bytes)| {
                let stem = stem(&spec.name);
                Zipped { stem, bytes, of_device: device_output(run).filter(|_| stem == "output") }
            });
            (format!("{kernel}.zip"), zip_of(zipped)?)
        }
        Export::Npy(name) | Export::Raw(name) => {
            let tensors = tensors(run, data)?;
            let Some((spec, bytes)) = tensors.iter().find(|(spec, _)| spec.name.eq_ignore_ascii_case(name))
            else {
                let names = tensors.iter().map(|(spec, _)| &*spec.name).collect::<Vec<_>>().join(", ");
                return Err(text!(
                    "There is no such tensor; the names are {names}.",
                    "没有这个张量；可选：{names}。"
                ));
            };
            match what {
                Export::Npy(_) => {
                    (format!("{}.npy", stem(&spec.name)), npy::write(spec.dtype, &spec.shape, bytes))
                }
                _ => (format!("{}.bin", stem(&spec.name)), bytes.to_vec()),
            }
        }
        Export::TilingCpp => ("tiling.cpp".into(), cpp(run).into()),
        Export::TilingJson => {
            let entry = |(name, value): (&str, Value)| match value {
                Value::Integer(number) => format!("  \"{name}\": {number}"),
                word => format!("  \"{name}\": \"{word}\""),
            };
            let entries: Vec<String> = context(run).chain(fields(run)).map(entry).collect();
            ("tiling.json".into(), format!("{{\n{}\n}}\n", entries.join(",\n")).into())
        }
        Export::TilingBinary => {
            let tiling = run
                .workload
                .cube_tiling()
                .ok_or(Text::new("Only a matmul has a TCubeTiling.", "只有矩阵乘才有 TCubeTiling。"))?;
            ("tiling.bin".into(), tiling.to_bytes().into())
        }
        Export::CoresCsv => ("cores.csv".into(), cores_csv(run).into()),
        Export::Written(_) => return Err(Text::new("No such file was written.", "没有写出过该文件。")),
    };
    Ok(ExportedFile { name, bytes })
}

/// A tensor in a zip.
pub struct Zipped<'a> {
    pub stem: &'a str,
    pub bytes: &'a [u8],
    /// For an output, what a real device gave in its place.
    pub of_device: Option<&'a [u8]>,
}

/// The output that was verified in place of the simulated one.
pub fn device_output(run: &Run) -> Option<&[u8]> {
    let outcome = run.outcome.as_ref().filter(|outcome| outcome.output != outcome.simulated)?;
    outcome.output.as_ref().map(|bytes| &bytes[..])
}

/// A device's output takes the output's name, so that the zip gives the same verdict when it is read again. The
/// simulated one then gets a name that stands for no tensor.
pub fn zip_of<'a>(tensors: impl Iterator<Item = Zipped<'a>>) -> Result<Vec<u8>, Text> {
    let mut files = Vec::new();
    for Zipped { stem, bytes, of_device } in tensors {
        let folder =
            if stem.starts_with("golden") || stem.starts_with("output") { "output" } else { "input" };
        files.push((format!("{folder}/{stem}.bin"), of_device.unwrap_or(bytes)));
        files.extend(
            of_device.map(|_| (format!("{folder}/{}.bin", stem.replacen("output", "simulated", 1)), bytes)),
        );
    }
    let entries: Vec<_> = files.iter().map(|(path, bytes)| (path.as_str(), *bytes)).collect();
    zip::write(&entries)
        .ok_or(Text::new("The tensors are too large for one zip.", "张量过大，无法放入一个 zip 文件。"))
}

fn tensors<'a>(run: &'a Run, data: Option<&'a Data>) -> Result<Vec<(TensorSpec, &'a [u8])>, Text> {
    let simulated = run.outcome.as_ref().and_then(|outcome| outcome.simulated.as_ref());
    let Some((data, output)) = data.zip(simulated) else {
        return Err(Text::new(
            "The run has no values: it stopped early, or left them out.",
            "本次运行没有数值：提前中止，或未计算数值。",
        ));
    };
    let inputs = run.problem.inputs().into_iter().zip(data.inputs.iter().map(|bytes| &bytes[..]));
    let golden = TensorSpec { name: "golden".into(), ..run.problem.output() };
    Ok(inputs.chain([(golden, data.reference()), (run.problem.output(), output)]).collect())
}

/// What the tiling is for, as far as its own fields do not say.
fn context(run: &Run) -> impl Iterator<Item = (&'static str, Value)> {
    let words = run.workload.tiling().into_iter().filter(|(_, value)| matches!(value, Value::Word(_)));
    let keys = [Key::Kernel, Key::Chip, Key::Dtype, Key::OutType, Key::TransA, Key::TransB, Key::Scheme];
    let is_chosen = |key: Key| match key {
        // `totalLength` is only the product of the extents, and K is Ka unless that is wrong.
        Key::Shape => run.scenario.shape().len() > 1 && !run.scenario.shape().contains(&0),
        Key::K => run.workload.cube_tiling().is_some_and(|tiling| tiling.ka != run.scenario.integer(key)),
        Key::OffsetStep | Key::Dim => run.scenario.is_set(key),
        _ => key.field().group == Group::CustomChip && run.scenario.is_set(key),
    };
    let keys = run.scenario.keys().filter(move |key| keys.contains(key) || is_chosen(*key));
    keys.filter_map(|key| Some((key, run.scenario.get(key)?)))
        .chain(words)
        .map(|(key, value)| (key.name(), value))
}

/// The numbers that a host program passes to its kernel.
fn fields(run: &Run) -> Vec<(&'static str, Value)> {
    if let Some(mut tiling) = run.workload.cube_tiling() {
        return tiling.fields_mut().map(|(_, name, value)| (name, Value::Integer(*value))).collect();
    }
    let numbers = run.workload.tiling().into_iter().filter(|(_, value)| matches!(value, Value::Integer(_)));
    let total = ("totalLength", Value::Integer(run.problem.output().elements() as u32));
    [total].into_iter().chain(numbers.map(|(key, value)| (key.name(), value))).collect()
}

fn cpp(run: &Run) -> String {
    let about: Vec<String> = context(run).map(|(name, value)| format!("{name}={value}")).collect();
    let mut fields: Vec<(String, String)> =
        fields(run).into_iter().map(|(name, value)| (name.into(), value.to_string())).collect();
    let declaration = if run.workload.cube_tiling().is_some() {
        fields.extend(
            ["batchM", "batchN", "singleBatchM", "singleBatchN"].map(|name| (name.into(), "1".into())),
        );
        "// transLength and the share* sizes, which Huawei's tiler also fills in, stay 0.\nTCubeTiling tiling{};".into()
    } else {
        let derived =
            run.workload.derived().into_iter().filter(|formula| {
                ["formerNum", "blockLength", "tailLength"].contains(&formula.name.as_str())
            });
        fields.extend(derived.map(|formula| (formula.name, formula.value.to_string())));
        let members: String = fields.iter().map(|(name, _)| format!("    uint32_t {name};\n")).collect();
        format!("struct AddTiling {{\n{members}}};\n\nAddTiling tiling{{}};")
    };
    let lines: String = fields.iter().map(|(name, value)| format!("tiling.{name} = {value};\n")).collect();
    format!("// {}\n{declaration}\n{lines}", about.join(" "))
}

fn cores_csv(run: &Run) -> String {
    let mut file = String::from(csv::BYTE_ORDER_MARK);
    for first in (0..run.workload.launch().num_blocks.clamp(1, 1 << 16)).step_by(1000) {
        let table = cores::table(run, &(first..first + 1000));
        if first == 0 {
            csv::push_row(&mut file, table.columns.iter().map(Text::en));
        }
        table.rows.iter().for_each(|row| csv::push_row(&mut file, row.cells.iter().map(String::as_str)));
    }
    file
}
