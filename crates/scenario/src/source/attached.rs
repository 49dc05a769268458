//! Tensors from files, under the source's own names.

use alloc::{format, rc::Rc};

use ascend_device::DType;
use ascend_lang::{Direction, Interface, Request, Tensor, TensorRequest};

use super::settings;
use crate::files::sorting::stem_and_extension;
use crate::files::tensors::{check_fit, read_array};
use crate::files::{Files, Role, TensorFile, invalid_file};
use crate::text::{Text, quoted, text};
use crate::{Finding, Scenario};

fn unpacked(file: &TensorFile, role: Role, tensor: &str) -> Result<TensorFile, Finding> {
    let mut unpacked = TensorFile { role, tensor: tensor.into(), ..file.clone() };
    if let (Some(array), None) = (read_array(&file.file_name, &file.bytes)?, &file.stated) {
        (unpacked.stated, unpacked.bytes) =
            (Some((array.dtype.name().into(), array.shape)), Rc::new(array.bytes));
    }
    Ok(unpacked)
}

/// The files that were given for a tensor by its name.
pub(super) fn named(files: &Files) -> Result<Files, Finding> {
    let named = files.tensors.iter().filter(|file| file.role != Role::Folder);
    let tensors = named.map(|file| unpacked(file, file.role, &file.tensor)).collect::<Result<_, _>>()?;
    Ok(Files { tensors, notes: files.notes.clone() })
}

/// What a file's name says that it is to `tensor`.
fn role_of(path: &str, tensor: &Tensor, is_only_output: bool) -> Option<Role> {
    let ((stem, extension), name) = (stem_and_extension(path), tensor.name.to_ascii_lowercase());
    let is = |word: &str| stem == format!("{word}_{name}") || (is_only_output && stem == word);
    match tensor.direction {
        _ if extension != "bin" && extension != "npy" => None,
        Direction::Input | Direction::InPlace
            if [name.clone(), format!("input_{name}"), format!("{name}_gm")].contains(&stem) =>
        {
            Some(Role::Input)
        }
        Direction::Input => None,
        _ if is("golden") => Some(Role::Golden),
        _ => (is("output") || is("actual")).then_some(Role::Actual),
    }
}

/// Adds to `tensors` the loose files whose names say what they are to a kernel.
pub(super) fn sort(files: &Files, interface: &Interface, tensors: &mut Files) -> Result<(), Finding> {
    let outputs = interface.tensors.iter().filter(|tensor| tensor.direction != Direction::Input).count();
    let given = tensors.tensors.len();
    for file in files.tensors.iter().filter(|file| file.role == Role::Folder) {
        let found = interface
            .tensors
            .iter()
            .find_map(|it| Some((role_of(&file.tensor, it, outputs == 1)?, &it.name)));
        let Some((role, name)) = found else {
            if ["bin", "npy"].contains(&&*stem_and_extension(&file.tensor).1) {
                let path = quoted(&file.tensor);
                tensors.notes.push(text!(
                    "{path} is not used: its name is that of no tensor.",
                    "{path} 未被使用：文件名不对应任何张量。"
                ));
            }
            continue;
        };
        match tensors.tensors.iter().position(|known| (known.role, &known.tensor) == (role, name)) {
            None => tensors.tensors.push(unpacked(file, role, name)?),
            Some(other) if other < given => {}
            Some(_) => {
                let fact = text!("another file stands for {name} too.", "另一个文件也对应 {name}。");
                let hint = Text::new("Give one file for each tensor.", "每个张量请只提供一个文件。");
                return Err(invalid_file(&file.tensor, &fact, hint));
            }
        }
    }
    Ok(())
}

/// Lets `.npy` files give their tensors' types and shapes, where the user has not, and names the outputs.
pub(super) fn inform(request: &mut Request, scenario: &Scenario, tensors: &Files) {
    for file in &tensors.tensors {
        let (name, key) = (file.tensor.clone(), format!("tensor.{}", file.tensor));
        if file.role != Role::Input && !request.outputs.contains(&name) {
            request.outputs.push(name.clone());
        }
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
    }
}

/// Whether each file has a tensor, and its size and type.
pub(super) fn check(files: &Files, tensors: &[Tensor]) -> Result<(), Finding> {
    for file in &files.tensors {
        let (other, kind) = match file.role {
            Role::Input => (Direction::Output, Text::new("input", "输入")),
            _ => (Direction::Input, Text::new("output", "输出")),
        };
        let fitting = tensors.iter().filter(|tensor| tensor.direction != other);
        let Some(tensor) = fitting.clone().find(|tensor| tensor.name == file.tensor) else {
            let name = quoted(&file.tensor);
            let fact = text!("this kernel has no {kind} {name}.", "该核函数没有名为 {name} 的{kind}。"; kind);
            return Err(invalid_file(
                &file.file_name,
                &fact,
                settings::choices(&file.tensor, fitting.map(|it| &*it.name)),
            ));
        };
        let mut file = file.clone();
        // NumPy has no bfloat16, so PyTorch users save its bits as 16-bit integers.
        file.stated.take_if(|(dtype, _)| tensor.dtype == DType::BFloat16 && dtype.ends_with("int16"));
        check_fit(&file, &super::setup::spec(tensor))?;
    }
    Ok(())
}
