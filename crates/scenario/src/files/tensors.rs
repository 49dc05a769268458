//! Tensors from raw `.bin` and from `.npy`, and whether they fit the scenario.

use alloc::{rc::Rc, string::String, string::ToString, vec::Vec};

use ascend_device::DType;
use ascend_formats::npy;

use super::{Files, Import, Role, Stated, TensorFile, base_name, invalid_file};
use crate::data::{self, Problem, TensorSpec};
use crate::text::{Grouped, Text, quoted, text};
use crate::{Code, Finding, Kernel, Key, Value};

impl Import {
    /// Attaches tensors, each as its role, the tensor's name, the file's path and its contents. A `.npy` gives the
    /// scenario its type and shape.
    ///
    /// # Errors
    /// A file cannot be read, or does not fit the scenario or the other files.
    pub fn tensors(mut self, given: Vec<(Role, String, String, Vec<u8>)>) -> Result<Self, Finding> {
        let (mut read, mut paths) = (Vec::<TensorFile>::new(), Vec::<String>::new());
        for (role, tensor, path, bytes) in given {
            let tensor = tensor.trim().to_ascii_lowercase();
            if let Some(other) = read.iter().position(|known| (known.role, &known.tensor) == (role, &tensor))
            {
                let (other, this) = (quoted(&paths[other]), quoted(&path));
                let fact = text!(
                    "{other} and {this} stand for the same tensor.",
                    "{other} 和 {this} 对应同一个张量。"
                );
                let hint = Text::new("Give one file for each tensor.", "每个张量请只提供一个文件。");
                return Err(invalid_file(&path, &fact, hint));
            }
            let (stated, bytes) = self.unpack(&path, bytes)?;
            read.push(TensorFile {
                role,
                tensor,
                file_name: base_name(&path).into(),
                stated,
                bytes: Rc::new(bytes),
            });
            paths.push(path);
        }
        // Inputs come last, and so have the last word; a file that disagrees with them is then named.
        let before = self.scenario.clone();
        self.infer_flags(&read);
        for is_input in [false, true] {
            read.iter()
                .filter(|file| (file.role == Role::Input) == is_input)
                .try_for_each(|file| self.adopt(file))?;
        }
        let changed = self.scenario.keys().filter(|key| {
            self.scenario.get(*key) != before.get(*key) && key.field().group == crate::Group::Problem
        });
        let changed: Vec<String> = changed
            .filter_map(|key| Some(alloc::format!("{}={}", key.name(), self.scenario.get(key)?)))
            .collect();
        if !changed.is_empty() {
            let changed = changed.join(", ");
            self.notes.push(text!("The files set {changed}.", "已按文件设置 {changed}。"));
        }

        let problem = data::problem(&self.scenario);
        let deciding = read
            .iter()
            .rfind(|file| file.role == Role::Input && file.stated.is_some() && file.tensor != "bias");
        let deciding = deciding.map(|file| file.file_name.clone());
        // The operands are judged first: a bias or a result that misfits may only follow from their quarrel.
        let (operands, rest): (Vec<_>, Vec<_>) =
            read.into_iter().partition(|file| file.role == Role::Input && file.tensor != "bias");
        for file in operands.into_iter().chain(rest) {
            let spec = spec_for(&file, &problem).ok_or_else(|| no_such_tensor(&file, &problem))?;
            check_fit(&file, &spec).map_err(|mut misfit| {
                if let Some(other) = deciding.as_deref().filter(|name| *name != file.file_name).map(quoted) {
                    misfit.message =
                        misfit.message.then(&text!("That follows from {other}.", "这是由 {other} 决定的。"));
                    misfit.hint = Text::new(
                        "Check that the files belong together. NumPy's astype changes a file's type.",
                        "请确认这些文件属于同一次运行；数据类型可用 NumPy 的 astype 转换。",
                    );
                }
                misfit
            })?;
            self.files.tensors.retain(|old| (old.role, &old.tensor) != (file.role, &file.tensor));
            self.files.tensors.push(file);
        }
        for stale in self
            .files
            .tensors
            .extract_if(.., |old| spec_for(old, &problem).is_some_and(|spec| check_fit(old, &spec).is_err()))
        {
            let name = quoted(&stale.file_name);
            self.notes.push(text!(
                "{name} no longer fits, and is not used.",
                "{name} 与新的形状或类型不符，已不再使用。"
            ));
        }
        Ok(self)
    }

    /// The type and the shape, if the file states them, and the values.
    fn unpack(&self, path: &str, bytes: Vec<u8>) -> Result<(Option<Stated>, Vec<u8>), Finding> {
        let Some(array) = read_array(path, &bytes)? else { return Ok((None, bytes)) };
        // NumPy has no bfloat16, so PyTorch users save its bits as 16-bit integers.
        let dtype = match (array.dtype, self.scenario.dtype()) {
            (DType::Int16 | DType::UInt16, DType::BFloat16) => DType::BFloat16,
            (dtype, _) => dtype,
        };
        Ok((Some((dtype.name().into(), array.shape)), array.bytes))
    }

    /// With both operands of a matmul at hand, sets the flags that the user has left open.
    fn infer_flags(&mut self, read: &[TensorFile]) {
        let input = |name: &str| {
            read.iter()
                .chain(&self.files.tensors)
                .find(|file| file.role == Role::Input && file.tensor == name)
        };
        let (Some(a), Some(b), false) = (input("a"), input("b"), self.scenario.kernel() == Kernel::Add)
        else {
            return;
        };
        let axes = |file: &TensorFile| matrix_extents(&file.stated.as_ref()?.1);
        let is_b_turned = axes(a).zip(axes(b)).is_some_and(|(a, b)| {
            let k = a[usize::from(!self.scenario.flag(Key::TransA))];
            b[0] != k && b[1] == k
        });
        let flags = [(Key::IsBias, input("bias").is_none(), "0"), (Key::TransB, is_b_turned, "1")];
        for (key, applies, value) in flags {
            if applies && !self.scenario.is_set(key) {
                // Both matmul kernels take both values of both flags.
                self.scenario.set(key, value).ok();
            }
        }
    }

    /// Takes from a file what it says of the problem.
    fn adopt(&mut self, file: &TensorFile) -> Result<(), Finding> {
        let scenario = &mut self.scenario;
        let is_add = scenario.kernel() == Kernel::Add;
        let mut settings: Vec<(Key, String)> = Vec::new();
        if !is_add && file.tensor == "bias" {
            settings.push((Key::IsBias, "1".into()));
        }
        if let Some((dtype, shape)) = &file.stated {
            let axes = match file.tensor.as_str() {
                "a" if scenario.flag(Key::TransA) => Some([Key::K, Key::M]),
                "a" => Some([Key::M, Key::K]),
                "b" if scenario.flag(Key::TransB) => Some([Key::N, Key::K]),
                "b" => Some([Key::K, Key::N]),
                "c" => Some([Key::M, Key::N]),
                _ => None,
            };
            if is_add {
                let shape =
                    if shape.is_empty() { "1".into() } else { Value::Shape(shape.clone()).to_string() };
                settings.extend([(Key::Dtype, dtype.clone()), (Key::Shape, shape)]);
            } else if let Some(axes) = axes {
                let has_out_type = scenario.kernel() == Kernel::Matmul && dtype != "int32";
                let type_key = if file.role == Role::Input {
                    Some(Key::Dtype)
                } else {
                    has_out_type.then_some(Key::OutType)
                };
                settings.extend(type_key.map(|key| (key, dtype.clone())));
                settings.extend(
                    axes.into_iter()
                        .zip(matrix_extents(shape).into_iter().flatten())
                        .map(|(key, extent)| (key, extent.to_string())),
                );
            }
        }
        for (key, value) in settings {
            if scenario.get(key).is_none_or(|present| present.to_string() != value) {
                scenario
                    .set(key, &value)
                    .map_err(|refusal| super::bad_value(&file.file_name, 0, &refusal))?;
            }
        }
        Ok(())
    }
}

impl Files {
    /// The bytes that stand for `tensor` in this role.
    pub(crate) fn get(&self, role: Role, tensor: &str) -> Option<Rc<Vec<u8>>> {
        self.tensors
            .iter()
            .find(|file| file.role == role && file.tensor == tensor)
            .map(|file| file.bytes.clone())
    }

    pub(crate) fn has_inputs(&self, problem: &Problem) -> bool {
        problem.inputs().iter().all(|input| self.get(Role::Input, &input.name).is_some())
    }

    /// The files that `problem` has tensors for.
    ///
    /// # Errors
    /// One of them has another size or type.
    pub(crate) fn for_problem(&self, problem: &Problem) -> Result<Self, Finding> {
        let used = self
            .tensors
            .iter()
            .filter_map(|file| Some(check_fit(file, &spec_for(file, problem)?).map(|()| file.clone())));
        Ok(Self { tensors: used.collect::<Result<_, _>>()?, notes: self.notes.clone() })
    }

    /// The note of a run that depends on these files.
    pub(crate) fn note(&self, problem: &Problem) -> Option<Finding> {
        let mut message = self.notes.iter().fold(Text::default(), |all, note| all.then(note));
        let mut hint = Text::new("Check these against your host program.", "请对照 Host 程序核对以上内容。");
        if !self.tensors.is_empty() {
            let names =
                self.tensors.iter().map(|file| quoted(&file.file_name)).collect::<Vec<_>>().join(", ");
            message = message.then(&text!("This run depends on {names}.", "本次运行依赖文件 {names}。"));
            hint = Text::new(
                "A link cannot carry files: send them along with it.",
                "链接无法携带文件，请把文件一并发送。",
            );
            let has = |role| self.get(role, &problem.output().name).is_some();
            let has_some = self.tensors.iter().any(|file| file.role == Role::Input);
            if !self.has_inputs(problem)
                && (has(Role::Golden) != has(Role::Actual) || (has_some && has(Role::Golden)))
            {
                message = message.then(&Text::new(
                    "Inputs without a file are random, so they match that result only if it was made from the same seed.",
                    "未提供文件的输入是随机生成的；除非该结果来自相同的随机种子，否则不会一致。",
                ));
            }
        }
        (message != Text::default()).then(|| Finding::new(Code::FromFiles, message, hint))
    }
}

/// `None` for a file of raw values.
pub(crate) fn read_array(path: &str, bytes: &[u8]) -> Result<Option<npy::Array>, Finding> {
    if bytes.starts_with(b"PK\x03\x04") && !path.to_ascii_lowercase().ends_with(".bin") {
        let fact =
            Text::new("it is a zip, as .npz and .pt files are.", "它是 zip 压缩包（.npz、.pt 都是）。");
        let hint = Text::new("Save each array with numpy.save.", "请用 numpy.save 分别保存每个数组。");
        return Err(invalid_file(path, &fact, hint));
    }
    if !npy::is_npy(bytes) && !path.to_ascii_lowercase().ends_with(".npy") {
        return Ok(None);
    }
    npy::read(bytes).map(Some).map_err(|error| npy_error(path, error))
}

/// A matrix's two extents, also behind a batch axis of 1.
fn matrix_extents(shape: &[u64]) -> Option<[u64; 2]> {
    let (batch, extents) = shape.split_last_chunk()?;
    batch.iter().all(|extent| *extent == 1).then_some(*extents)
}

fn spec_for(file: &TensorFile, problem: &Problem) -> Option<TensorSpec> {
    let specs = if file.role == Role::Input { problem.inputs() } else { alloc::vec![problem.output()] };
    specs.into_iter().find(|spec| spec.name == file.tensor && file.role != Role::Folder)
}

fn no_such_tensor(file: &TensorFile, problem: &Problem) -> Finding {
    let inputs = problem.inputs().iter().map(|spec| &*spec.name).collect::<Vec<_>>().join(", ");
    let (tensor, output) = (quoted(&file.tensor), problem.output().name);
    let kind =
        if file.role == Role::Input { Text::new("input", "输入") } else { Text::new("output", "输出") };
    let fact = text!("this kernel has no {kind} {tensor}.", "该核函数没有名为 {tensor} 的{kind}。"; kind);
    invalid_file(
        &file.file_name,
        &fact,
        text!(
            "Its inputs are {inputs}, and its output is {output}.",
            "它的输入是 {inputs}，输出是 {output}。"
        ),
    )
}

pub(crate) fn check_fit(file: &TensorFile, spec: &TensorSpec) -> Result<(), Finding> {
    let (size, tensor, dtype, shape) =
        (file.bytes.len() as u64, &spec.name, spec.dtype.name(), Value::Shape(spec.shape.clone()));
    let fits_size = spec.elements().checked_mul(spec.dtype.size()) == Some(size);
    let squeezed = |shape: &[u64]| shape.iter().copied().filter(|extent| *extent != 1).collect::<Vec<_>>();
    let fact = match &file.stated {
        // A flattened array says nothing of its axes.
        Some((held, extents))
            if fits_size
                && held == dtype
                && (extents.len() == 1
                    || spec.shape.len() == 1
                    || squeezed(extents) == squeezed(&spec.shape)) =>
        {
            return Ok(());
        }
        None if fits_size => return Ok(()),
        Some((held, extents)) => {
            let extents = Value::Shape(extents.clone());
            text!(
                "it holds {held}[{extents}], but {tensor} is {dtype}[{shape}].",
                "文件是 {held}[{extents}]，而 {tensor} 应为 {dtype}[{shape}]。"
            )
        }
        None => {
            let (bytes, halves, floats, needed) =
                (Grouped(size), Grouped(size / 2), Grouped(size / 4), Grouped(spec.elements()));
            let readings = match size % 4 {
                _ if size == 0 => Text::new("the file is empty", "文件为空"),
                0 => text!(
                    "{bytes} bytes is {halves} halves or {floats} floats",
                    "{bytes} 字节相当于 {halves} 个 half 或 {floats} 个 float"
                ),
                2 => text!("{bytes} bytes is {halves} halves", "{bytes} 字节相当于 {halves} 个 half"),
                _ => text!(
                    "{bytes} bytes is no whole number of halves or floats",
                    "{bytes} 字节不是整数个 half 或 float"
                ),
            };
            text!("{readings}; the shape needs {needed} {dtype} values for {tensor}.", "{readings}；按形状，{tensor} 需要 {needed} 个 {dtype}。"; readings)
        }
    };
    let hint = Text::new(
        "Set the dtype and the shape to those of the files, or leave this file out.",
        "请把数据类型和形状设为与文件一致，或不使用该文件。",
    );
    Err(invalid_file(&file.file_name, &fact, hint))
}

fn npy_error(path: &str, error: npy::Error) -> Finding {
    let save_again = Text::new("Write it again with numpy.save.", "请用 numpy.save 重新保存。");
    let (fact, hint) = match error {
        npy::Error::NotNpy => (
            Text::new("it is no .npy file.", "它不是 .npy 文件。"),
            Text::new("If it holds raw values, name it .bin.", "如果是原始数据，请把扩展名改为 .bin。"),
        ),
        npy::Error::Version(version) => (
            text!(
                "it is .npy version {version}; versions 1 to 3 are read.",
                "它的 .npy 版本为 {version}，只支持 1 到 3。"
            ),
            save_again,
        ),
        npy::Error::Header => {
            (Text::new("its .npy header is damaged.", "它的 .npy 文件头已损坏。"), save_again)
        }
        npy::Error::Size { claimed: u64::MAX, .. } => (
            Text::new(
                "its header claims more bytes than any file can have.",
                "文件头声明的字节数超出了任何文件的可能大小。",
            ),
            save_again,
        ),
        npy::Error::DType(descr) => {
            let name = quoted(match descr.trim_start_matches(['<', '>']) {
                "f8" => "float64",
                _ => &descr,
            });
            (
                text!(
                    "its type is {name}, which no kernel here takes.",
                    "它的数据类型是 {name}，这里的核函数都不支持。"
                ),
                Text::new(
                    "Convert it with astype to float32, float16, int32, int16 or int8.",
                    "请用 astype 转换为 float32、float16、int32、int16 或 int8。",
                ),
            )
        }
        npy::Error::Size { claimed, present } => {
            let (claimed, present) = (Grouped(claimed), Grouped(present));
            (
                text!(
                    "its header claims {claimed} bytes of data, but {present} follow.",
                    "文件头声明有 {claimed} 字节数据，实际只有 {present} 字节。"
                ),
                save_again,
            )
        }
    };
    invalid_file(path, &fact, hint)
}
