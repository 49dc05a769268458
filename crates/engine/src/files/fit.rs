//! Whether a file fits its tensor, and its values out of a `.npy`.

use alloc::{rc::Rc, vec::Vec};

use ascend_device::DType;
use ascend_formats::npy;
use ascend_reference::{Problem, TensorSpec};
use ascend_report::Finding;
use ascend_spec::Value;
use ascend_spec::text::{Grouped, Text, quoted, text};
use ascend_spec::work::Role;

use super::{Files, TensorFile, invalid_file};

/// The largest tensor that runs with values, and room for a header.
pub const MAX_FILE_BYTES: u64 = (4 << 26) + (1 << 16);

/// Refuses a file before it is read.
///
/// # Errors
/// It is larger than any tensor that can run with values.
pub fn check_size(path: &str, size: u64) -> Result<(), Finding> {
    if size <= MAX_FILE_BYTES {
        return Ok(());
    }
    let size = Grouped(size);
    let most = Grouped(MAX_FILE_BYTES);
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

impl Files {
    /// Takes the values out of each `.npy` once, so that no run need do it. One that is damaged is left for the run
    /// to report.
    pub fn unpack(&mut self) {
        for file in self.tensors.iter_mut().filter(|file| file.role != Role::Folder) {
            if let Ok(unpacked) = file.unpacked() {
                *file = unpacked;
            }
        }
    }
}

impl TensorFile {
    /// With the type and the shape that it states, and its values alone as its bytes.
    pub fn unpacked(&self) -> Result<Self, Finding> {
        if self.stated.is_some() {
            return Ok(self.clone());
        }
        // A result that NumPy computed in float64 stays as it is until its tensor's type is known.
        if let Some(wide) = self.wide().filter(|wide| DType::named(wide.type_name()).is_none()) {
            return Ok(Self { stated: Some((wide.type_name().into(), wide.shape)), ..self.clone() });
        }
        Ok(match read_array(&self.file_name, &self.bytes)? {
            Some(array) => Self {
                stated: Some((array.dtype.name().into(), array.shape)),
                bytes: Rc::new(array.bytes),
                ..self.clone()
            },
            None => self.clone(),
        })
    }

    /// The type that it states, where the run would otherwise use `expected`.
    pub fn stated_type(&self, expected: DType) -> Option<DType> {
        match DType::named(&self.stated.as_ref()?.0)? {
            // NumPy has no bfloat16, so PyTorch users save its bits as 16-bit integers.
            DType::Int16 | DType::UInt16 if expected == DType::BFloat16 => Some(expected),
            dtype => Some(dtype),
        }
    }

    /// The file as the values of `spec`.
    ///
    /// # Errors
    /// It has another size or type.
    pub fn fitted(&self, spec: &TensorSpec) -> Result<Self, Finding> {
        let file = self.unpacked()?.narrowed(spec.dtype)?;
        check_fit(&file, spec).map(|()| file)
    }

    /// Whether it is a result in NumPy's own default types, which say nothing of the kernel's.
    pub fn is_wide(&self) -> bool {
        self.role != Role::Input
            && self.stated.as_ref().is_some_and(|(held, _)| held == "float64" || held == "int64")
    }

    fn wide(&self) -> Option<npy::Wide> {
        npy::Wide::read(&self.bytes).ok().flatten().filter(|_| self.role != Role::Input)
    }

    /// A wide result, rounded once to `dtype`. Any other file stays as it is.
    fn narrowed(self, dtype: DType) -> Result<Self, Finding> {
        let wide = match (&self.stated, self.stated_type(dtype)) {
            (_, held) if !self.is_wide() || held == Some(dtype) => None,
            (Some((_, shape)), Some(held)) => {
                npy::Wide::read(&npy::write(held, shape, &self.bytes)).ok().flatten()
            }
            _ => self.wide(),
        };
        let Some(wide) = wide else { return Ok(self) };
        let array = wide.to(dtype).map_err(|npy::Misfit { index, value }| {
            let name = dtype.name();
            let fact = text!(
                "its element {index} is {value}, which {name} does not hold.",
                "其第 {index} 个元素为 {value}，{name} 无法表示。"
            );
            let hint =
                Text::new("Convert it with astype, as the kernel would.", "请用 astype 按核函数的方式转换。");
            invalid_file(&self.file_name, &fact, hint)
        })?;
        Ok(Self { stated: Some((dtype.name().into(), array.shape)), bytes: Rc::new(array.bytes), ..self })
    }

    /// The file as the tensor of `problem` that it stands for.
    ///
    /// # Errors
    /// There is no such tensor, or it has another size or type.
    pub fn fitted_to(&self, problem: &Problem) -> Result<Self, Finding> {
        let specs = if self.role == Role::Input { problem.inputs() } else { alloc::vec![problem.output()] };
        let spec = specs.into_iter().find(|spec| spec.name == self.tensor);
        self.fitted(&spec.ok_or_else(|| no_such_tensor(self, problem))?)
    }
}

/// `None` for a file of raw values.
fn read_array(path: &str, bytes: &[u8]) -> Result<Option<npy::Array>, Finding> {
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

fn no_such_tensor(file: &TensorFile, problem: &Problem) -> Finding {
    let inputs = problem.inputs().iter().map(|spec| &*spec.name).collect::<Vec<_>>().join(", ");
    let tensor = quoted(&file.tensor);
    let output = problem.output().name;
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

fn check_fit(file: &TensorFile, spec: &TensorSpec) -> Result<(), Finding> {
    let size = file.bytes.len() as u64;
    let tensor = &spec.name;
    let dtype = spec.dtype.name();
    let shape = Value::Shape(spec.shape.clone());
    let fits_size = spec.elements().checked_mul(spec.dtype.size()) == Some(size);
    let squeezed = |shape: &[u64]| shape.iter().copied().filter(|extent| *extent != 1).collect::<Vec<_>>();
    let fact = match &file.stated {
        // A flattened array says nothing of its axes.
        Some((_, extents))
            if fits_size
                && file.stated_type(spec.dtype) == Some(spec.dtype)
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
            let bytes = Grouped(size);
            let halves = Grouped(size / 2);
            let floats = Grouped(size / 4);
            let needed = Grouped(spec.elements());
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
            let claimed = Grouped(claimed);
            let present = Grouped(present);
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
