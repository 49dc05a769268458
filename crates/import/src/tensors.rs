//! Attaches tensors, and takes from them what they say of a built-in kernel's problem.

use alloc::{string::String, string::ToString, vec::Vec};

use ascend_engine::data;
use ascend_engine::files::{Manner, TensorFile, invalid_file};
use ascend_reference::Problem;
use ascend_report::Finding;
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::work::{Origin, Role};
use ascend_spec::{Group, Kernel, Key, Scenario, Value};

use crate::import::Import;
use crate::text::bad_value;

/// A tensor's role and name, and its file's path and contents.
pub type GivenTensor = (Role, String, String, Vec<u8>);

impl Import {
    /// Attaches tensors, each as its role, the tensor's name, the file's path and its contents. For a built-in kernel
    /// a `.npy` gives the scenario its type and shape, and the flags that follow from the files are inferred again.
    ///
    /// # Errors
    /// A file cannot be read, or does not fit the scenario or the other files.
    pub fn attach_tensors(mut self, given: Vec<GivenTensor>) -> Result<Self, Finding> {
        let read = self.unpack_all(given)?;
        self.make_room_for(&read);
        if self.scenario.kernel() == Kernel::Source {
            // Only the run knows a source's tensors, so it checks these.
            read.into_iter().for_each(|file| self.files.put(file));
            return Ok(self);
        }
        let before = self.scenario.clone();
        self.infer_flags(&read);
        // Inputs come last, and so have the last word; a file that disagrees with them is then named.
        let (inputs, results): (Vec<_>, Vec<_>) = read.iter().partition(|file| file.role == Role::Input);
        results.into_iter().chain(inputs).try_for_each(|file| self.adopt(file))?;
        self.infer_output_type(&read);
        self.note_changes(&before);

        let problem = data::problem(&self.scenario);
        check_together(&read, &problem)?;
        if !read.is_empty() {
            self.drop_misfits(&problem);
        }
        read.into_iter().for_each(|file| self.files.put(file));
        Ok(self)
    }

    fn unpack_all(&self, given: Vec<GivenTensor>) -> Result<Vec<TensorFile>, Finding> {
        let is_built_in = self.scenario.kernel() != Kernel::Source;
        let mut read = Vec::<TensorFile>::new();
        for (role, tensor, path, bytes) in given {
            let tensor = if is_built_in { tensor.trim().to_ascii_lowercase() } else { tensor };
            if let Some(other) = read.iter().find(|known| (known.role, &known.tensor) == (role, &tensor)) {
                let other = quoted(&other.path);
                let this = quoted(&path);
                let fact = text!(
                    "{other} and {this} stand for the same tensor.",
                    "{other} 和 {this} 对应同一个张量。"
                );
                let hint = Text::new("Give one file for each tensor.", "每个张量请只提供一个文件。");
                return Err(invalid_file(&path, &fact, hint));
            }
            let file = TensorFile::new(role, &tensor, &path, bytes);
            // A `main` reads its files as they are.
            read.push(if role == Role::Folder { file } else { file.unpacked()? });
        }
        Ok(read)
    }

    /// Takes out the files that `read` takes the place of. On the page, new files for both of a built-in kernel's
    /// operands begin another run, to which the last one's bias and results do not belong.
    fn make_room_for(&mut self, read: &[TensorFile]) {
        let is_new_set = self.files.manner == Manner::Page
            && self.scenario.kernel() != Kernel::Source
            && read.iter().filter(|file| is_operand(file)).count() == 2
            && self.files.tensors.iter().any(is_operand);
        if is_new_set {
            self.files.tensors.clear();
        }
        for file in read {
            self.files.tensors.retain(|old| (old.role, &old.tensor) != (file.role, &file.tensor));
            if self.files.manner == Manner::Page && file.role == Role::Folder {
                self.files
                    .tensors
                    .retain(|old| old.role != Role::Folder || !is_same_file(&old.tensor, &file.tensor));
            }
            // It may have been there without a role, or on the page with another.
            let is_on_page = self.files.manner == Manner::Page;
            self.files
                .tensors
                .retain(|old| old.path != file.path || !(is_on_page || old.role == Role::Folder));
            self.files.unused.retain(|old| old.path != file.path);
        }
    }

    /// Sets a matmul's flags that the user has left open, by the operands and the bias that there now are.
    fn infer_flags(&mut self, read: &[TensorFile]) {
        self.origins.retract_inferences(&mut self.scenario);
        if self.scenario.kernel() == Kernel::Add {
            return;
        }
        let input = |name: &str| {
            let mut all = read.iter().chain(&self.files.tensors);
            all.find(|file| file.role == Role::Input && file.tensor == name)
        };
        let is_open = |key| !self.scenario.is_set(key);
        let mut flags = Vec::new();
        if let (Some(a), Some(b)) = (input("a"), input("b")) {
            let axes = |file: &TensorFile| matrix_extents(&file.stated.as_ref()?.1);
            let is_b_turned = axes(a).zip(axes(b)).is_some_and(|(a, b)| {
                let k = a[usize::from(!self.scenario.flag(Key::TransA))];
                b[0] != k && b[1] == k
            });
            flags.extend((is_b_turned && is_open(Key::TransB)).then_some((Key::TransB, "1")));
            flags.extend((input("bias").is_none() && is_open(Key::IsBias)).then_some((Key::IsBias, "0")));
        }
        if read.iter().any(|file| file.tensor == "bias") && !self.scenario.flag(Key::IsBias) {
            flags.push((Key::IsBias, "1"));
        }
        flags.into_iter().for_each(|(key, value)| self.infer(key, value));
    }

    /// A plain matmul's result has the type of the file that it is held against.
    fn infer_output_type(&mut self, read: &[TensorFile]) {
        let present = self.scenario.output_dtype();
        // An older file does not overrule a type that was chosen since.
        let older = self.files.tensors.iter().filter(|_| !self.scenario.is_set(Key::OutType));
        let mut results = read.iter().chain(older).filter(|file| file.role != Role::Input && !file.is_wide());
        let stated = results.find_map(|file| file.stated_type(present));
        if let Some(dtype) = stated.filter(|dtype| *dtype != present) {
            self.infer(Key::OutType, dtype.name());
        }
    }

    /// A value that the key cannot take is left out. The file that led to it is then found not to fit.
    fn infer(&mut self, key: Key, value: &str) {
        self.crediting(&Origin::Inferred, |import| import.scenario.set(key, value).ok());
    }

    /// Takes from a file the type and the shape that it states.
    fn adopt(&mut self, file: &TensorFile) -> Result<(), Finding> {
        let Some((_, shape)) = &file.stated else { return Ok(()) };
        let scenario = &self.scenario;
        let axes = match file.tensor.as_str() {
            _ if scenario.kernel() == Kernel::Add => None,
            "a" if scenario.flag(Key::TransA) => Some([Key::K, Key::M]),
            "a" => Some([Key::M, Key::K]),
            "b" if scenario.flag(Key::TransB) => Some([Key::N, Key::K]),
            "b" => Some([Key::K, Key::N]),
            "c" => Some([Key::M, Key::N]),
            _ => return Ok(()),
        };
        let dtype = file
            .stated_type(scenario.dtype())
            .filter(|_| if axes.is_none() { !file.is_wide() } else { file.role == Role::Input });
        let mut settings: Vec<(Key, String)> = Vec::from_iter(dtype.map(|it| (Key::Dtype, it.name().into())));
        match axes {
            Some(axes) => {
                let extents = matrix_extents(shape).into_iter().flatten();
                settings.extend(axes.into_iter().zip(extents.map(|extent| extent.to_string())));
            }
            None if shape.is_empty() => settings.push((Key::Shape, "1".into())),
            None => settings.push((Key::Shape, Value::Shape(shape.clone()).to_string())),
        }
        self.crediting(&Origin::Read(file.file_name.clone()), |import| {
            for (key, value) in settings {
                if import.scenario.get(key).is_none_or(|present| present.to_string() != value) {
                    let outcome = import.scenario.set(key, &value);
                    outcome.map_err(|refusal| bad_value(&file.file_name, 0, &refusal))?;
                }
            }
            Ok(())
        })
    }

    fn note_changes(&mut self, before: &Scenario) {
        let scenario = &self.scenario;
        let changed = scenario
            .keys()
            .filter(|key| key.field().group == Group::Problem && scenario.get(*key) != before.get(*key))
            .filter_map(|key| Some(alloc::format!("{}={}", key.name(), scenario.get(key)?)));
        let changed = changed.collect::<Vec<_>>().join(", ");
        if !changed.is_empty() {
            self.notes.push(text!("The files set {changed}.", "已按文件设置 {changed}。"));
        }
    }

    /// Takes out the older files that the new ones have left without a place.
    fn drop_misfits(&mut self, problem: &Problem) {
        let is_misfit = |old: &mut TensorFile| old.role != Role::Folder && old.fitted_to(problem).is_err();
        for stale in self.files.tensors.extract_if(.., is_misfit).collect::<Vec<_>>() {
            let fact = Text::new("it does not fit the newer files.", "它与较新的文件不符。");
            let misfit = invalid_file(&stale.path, &fact, Text::default());
            match self.files.manner {
                Manner::Command => self.files.pass_over(&stale.path, &misfit),
                Manner::Page => self.notes.push(misfit.message.clone()),
            }
        }
    }
}

/// Whether two paths differ only in how many of the folders above the file they give.
fn is_same_file(one: &str, other: &str) -> bool {
    one.rsplit('/').zip(other.rsplit('/')).all(|(one, other)| one == other)
}

fn is_operand(file: &TensorFile) -> bool {
    file.role == Role::Input && file.tensor != "bias"
}

/// The operands are judged first: a bias or a result that misfits may only follow from their quarrel.
fn check_together(read: &[TensorFile], problem: &Problem) -> Result<(), Finding> {
    let deciding = read.iter().rfind(|file| is_operand(file) && file.stated.is_some());
    let (operands, rest): (Vec<_>, Vec<_>) = read.iter().partition(|file| is_operand(file));
    for file in operands.into_iter().chain(rest) {
        let Err(mut misfit) = file.fitted_to(problem) else { continue };
        if let Some(other) = deciding.filter(|other| other.file_name != file.file_name) {
            let other = quoted(&other.file_name);
            misfit.message =
                misfit.message.then(&text!("That follows from {other}.", "这是由 {other} 决定的。"));
            misfit.hint = Text::new(
                "Check that the files belong together. NumPy's astype changes a file's type.",
                "请确认这些文件属于同一次运行；数据类型可用 NumPy 的 astype 转换。",
            );
        }
        return Err(misfit);
    }
    Ok(())
}

/// A matrix's two extents, also behind a batch axis of 1.
fn matrix_extents(shape: &[u64]) -> Option<[u64; 2]> {
    let (batch, extents) = shape.split_last_chunk()?;
    batch.iter().all(|extent| *extent == 1).then_some(*extents)
}
