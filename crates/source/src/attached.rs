//! Tensors from files, under the source's own names.

use alloc::{format, string::String, vec::Vec};

use ascend_device::DType;
use ascend_engine::files::{Files, Manner, TensorFile, invalid_file, stem_and_extension};
use ascend_lang::{Direction, Request, Tensor, TensorRequest};
use ascend_report::Finding;
use ascend_spec::Scenario;
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::work::Role;

use crate::settings;

/// The files that were given for a tensor by its name.
pub(crate) fn named(files: &Files) -> Result<Files, Finding> {
    let mut named = files.clone();
    named.tensors.retain(|file| file.role != Role::Folder);
    named.sift(TensorFile::unpacked)?;
    Ok(named)
}

/// The files that go by their names or paths.
pub(crate) fn loose(files: &Files) -> impl DoubleEndedIterator<Item = &TensorFile> {
    files.tensors.iter().filter(|file| file.role == Role::Folder)
}

/// What a file's name says that it is to `tensor`, of a kernel with this many known outputs.
fn role_for(path: &str, tensor: &Tensor, outputs: usize) -> Option<Role> {
    let (stem, extension) = stem_and_extension(path);
    let name = tensor.name.to_ascii_lowercase();
    let is = |word: &str| stem == format!("{word}_{name}") || (outputs == 1 && stem == word);
    match tensor.direction {
        _ if extension != "bin" && extension != "npy" => None,
        Direction::Input | Direction::InPlace
            if [name.clone(), format!("input_{name}"), format!("{name}_gm")].contains(&stem) =>
        {
            Some(Role::Input)
        }
        // Until something names an output, any tensor may be one.
        Direction::Input if outputs > 0 => None,
        _ if is("golden") => Some(Role::Golden),
        _ => (is("output") || is("actual")).then_some(Role::Actual),
    }
}

/// The role and the tensor that a file's name stands for.
pub(crate) fn role_of<'a>(path: &str, tensors: &'a [Tensor]) -> Option<(Role, &'a str)> {
    let outputs = tensors.iter().filter(|tensor| tensor.direction != Direction::Input).count();
    tensors.iter().find_map(|tensor| Some((role_for(path, tensor, outputs)?, &*tensor.name)))
}

/// Gives a loose file its role among `files`, unless another file has that already.
pub(crate) fn assign(files: &mut Files, file: &TensorFile, role: Role, tensor: &str) {
    match files.tensors.iter().find(|known| (known.role, &*known.tensor) == (role, tensor)) {
        None => files.tensors.push(TensorFile { role, tensor: tensor.into(), ..file.clone() }),
        Some(other) => {
            let other = quoted(&other.file_name);
            let fact = text!("{other} stands for {tensor} in its place.", "{tensor} 已由 {other} 提供。");
            files.pass_over_because(&file.path, &fact);
        }
    }
}

/// Adds to `files` the loose ones among `given` whose names say what they are to a kernel. On the page the newest of
/// two for one tensor counts.
pub(crate) fn sort(given: &Files, tensors: &[Tensor], files: &mut Files) -> Result<(), Finding> {
    let mut taken = Vec::new();
    for file in loose(given).rev() {
        if given.tensors.iter().any(|other| other.path == file.path && other.role != Role::Folder) {
            continue;
        }
        let Some((role, name)) = role_of(&file.tensor, tensors) else {
            files.pass_over_nameless(&file.path);
            continue;
        };
        let is_overruled = given.get(role, name).is_some();
        if files.manner == Manner::Command && taken.contains(&(role, name)) && !is_overruled {
            let fact = text!("another file stands for {name} too.", "另一个文件也对应 {name}。");
            let hint = Text::new("Give one file for each tensor.", "每个张量请只提供一个文件。");
            return Err(invalid_file(&file.path, &fact, hint));
        }
        taken.push((role, name));
        assign(files, file, role, name);
    }
    files.tensors.sort_by_key(|file| given.tensors.iter().position(|it| it.path == file.path));
    files.unused.reverse();
    files.sift(TensorFile::unpacked)
}

/// Lets `.npy` files give their tensors' types and shapes, where the user has not, and names the outputs.
pub(crate) fn inform(request: &mut Request, scenario: &Scenario, files: &Files) {
    /// A tiling function reads shapes and lengths, not data.
    const MOST_BYTES_FOR_HOST: usize = 16 << 10;
    for file in &files.tensors {
        let name = file.tensor.clone();
        if file.role != Role::Input && !request.outputs.contains(&name) {
            request.outputs.push(name.clone());
        }
        let key = format!("tensor.{name}");
        let stated = file.stated.as_ref().filter(|_| scenario.named_keys().all(|(given, _)| given != key));
        if let Some((dtype, shape)) =
            stated.and_then(|(dtype, shape)| Some((DType::named(dtype)?, shape.clone())))
        {
            request.tensors.retain(|tensor| tensor.name != name);
            request.tensors.push(TensorRequest {
                name,
                dtype,
                shape: if shape.is_empty() { [1].into() } else { shape },
            });
        }
        let is_as_requested = |tensor: &TensorRequest| {
            let stated = file.stated.as_ref();
            tensor.name == file.tensor && stated.is_none_or(|it| DType::named(&it.0) == Some(tensor.dtype))
        };
        let is_small_input = file.role == Role::Input && file.bytes.len() <= MOST_BYTES_FOR_HOST;
        if is_small_input && request.tensors.iter().any(is_as_requested) {
            request.values.push((file.tensor.clone(), file.bytes.to_vec()));
        }
    }
}

/// The tensor that `file` stands for.
fn tensor_of<'a>(file: &TensorFile, tensors: &'a [Tensor]) -> Result<&'a Tensor, Finding> {
    let (other, kind) = match file.role {
        Role::Input => (Direction::Output, Text::new("input", "输入")),
        _ => (Direction::Input, Text::new("output", "输出")),
    };
    let fitting = tensors.iter().filter(move |tensor| tensor.direction != other);
    fitting.clone().find(|tensor| tensor.name == file.tensor).ok_or_else(|| {
        let name = quoted(&file.tensor);
        let fact = text!("this kernel has no {kind} {name}.", "该核函数没有名为 {name} 的{kind}。"; kind);
        invalid_file(&file.file_name, &fact, settings::choices(&file.tensor, fitting.map(|it| &*it.name)))
    })
}

/// Keeps the files whose tensors' names are still in the source.
pub(crate) fn keep_known(files: &mut Files, tensors: &[Tensor]) -> Result<(), Finding> {
    files.sift(|file| match tensors.iter().any(|tensor| tensor.name == file.tensor) {
        true => Ok(file.clone()),
        false => tensor_of(file, tensors).map(|_| file.clone()),
    })
}

/// Keeps the files that have a tensor, and its size and type.
pub(crate) fn fit(files: &mut Files, tensors: &[Tensor]) -> Result<(), Finding> {
    files.sift(|file| match file.role {
        Role::Folder => Ok(file.clone()),
        _ => file.fitted(&crate::interface::spec(tensor_of(file, tensors)?)),
    })
}

/// Says of each formula that a golden file takes its place.
pub(crate) fn note_overruled_formulas(files: &mut Files, scenario: &Scenario) {
    for file in files.tensors.iter().filter(|file| file.role == Role::Golden) {
        let tensor = &file.tensor;
        if scenario.named(&format!("expect.{tensor}")).is_some() {
            let name = quoted(&file.file_name);
            files.notes.push(text!(
                "The formula for {tensor} is not used: {name} is its reference.",
                "{tensor} 的公式未被使用：其真值取自 {name}。"
            ));
        }
    }
}

/// What a file can be to a kernel with these tensors.
pub(crate) fn roles(tensors: &[Tensor]) -> Vec<(Role, String)> {
    let with = |role: Role, other: Direction| {
        let fitting = tensors.iter().filter(move |tensor| tensor.direction != other);
        fitting.map(move |tensor| (role, tensor.name.clone()))
    };
    let results = with(Role::Golden, Direction::Input).chain(with(Role::Actual, Direction::Input));
    with(Role::Input, Direction::Output).chain(results).collect()
}
