//! What a `main` leaves behind: its tensors, the files that it wrote, and the files that its results are held against.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use ascend_device::GmAddr;
use ascend_engine::files::{TensorFile, Usage, base_name};
use ascend_lang::{Direction, HostRun, Tensor};
use ascend_report::Finding;
use ascend_spec::text::{Text, text};
use ascend_spec::work::Role;

use super::{SavedFile, SourceRun};
use crate::folder::Folder;
use crate::interface::spec;
use crate::outputs::InputTensor;
use crate::setup::Setup;
use crate::{attached, settings};

impl SourceRun {
    /// Learns a `main`'s tensors, and gives their addresses.
    pub(crate) fn collect_host(&mut self, host: &mut HostRun, has_stopped: bool) -> Vec<GmAddr> {
        let setup = &mut self.setup;
        host.complete(&mut setup.interface);
        setup.interface.printed += &host.printed();
        self.exit_status = host.exit_status();
        let mut tensors = Vec::new();
        let mut addresses = Vec::new();
        for (mut tensor, address, path) in host.tensors() {
            if let Some(typed) = setup.scenario.named(&format!("tensor.{}", tensor.name)) {
                setup.findings.extend(reshape(&mut tensor, typed).err());
            }
            let bytes = match tensor.direction {
                Direction::Input => host.device().memcpy_to_host(address),
                Direction::InPlace => path.and_then(|path| setup.folder.as_ref()?.given(&path)),
                Direction::Output => None,
            };
            if bytes.as_ref().is_some_and(|bytes| bytes.len() as u64 >= spec(&tensor).bytes()) {
                self.inputs.push(InputTensor { spec: spec(&tensor), bytes });
            }
            tensors.push(tensor);
            addresses.push(address);
        }
        let named = |(path, bytes, from): (String, Rc<Vec<u8>>, Option<GmAddr>)| {
            let tensor = addresses.iter().position(|address| Some(*address) == from);
            SavedFile { path, bytes, tensor: tensor.map(|tensor| tensors[tensor].name.clone()) }
        };
        self.written_files = host.written_files().into_iter().map(named).collect();
        setup.interface.tensors = tensors;

        if !has_stopped {
            self.place_results();
            if let Err(refusal) = self.setup.check_names() {
                self.setup.files.tensors.clear();
                self.setup.findings.push(refusal);
            }
        }
        let Setup { folder, files, .. } = &mut self.setup;
        files.tensors.extend(folder.iter().flat_map(|folder| folder.reads.borrow().opened.clone()));
        addresses
    }

    /// Finds the golden files and a real device's outputs among those that came along. They are named as the program
    /// names its own: the device wrote output_y.bin too, and golden_y.bin goes with it.
    fn place_results(&mut self) {
        let Setup { folder: Some(folder), files, interface, .. } = &mut self.setup else { return };
        let opened = folder.reads.borrow().opened.clone();
        let is_opened = |file: &TensorFile| opened.iter().any(|it| it.path == file.path);
        let mut results: Vec<(&TensorFile, Role, &str)> = Vec::new();
        for SavedFile { path, tensor, .. } in &self.written_files {
            let is_output = |name: &&String| {
                interface.tensors.iter().any(|it| it.name == **name && it.direction != Direction::Input)
            };
            let Some(tensor) = tensor.as_ref().filter(is_output) else { continue };
            let (place, name) = path.split_at(path.len() - base_name(path).len());
            let names = [
                name.contains("output").then(|| name.replace("output", "golden")),
                (self.written_files.len() == 1).then(|| "golden.bin".into()),
            ];
            let golden =
                names.into_iter().flatten().find_map(|name| folder.attached(&[place, &name].concat()));
            results.extend(golden.map(|file| (file, Role::Golden, tensor.as_str())));
            let actual = folder.attached(path).filter(|file| !is_opened(file));
            results.extend(actual.map(|file| (file, Role::Actual, tensor.as_str())));
        }
        for file in folder.attached.iter().filter(|file| !is_opened(file)) {
            if results.iter().any(|(placed, ..)| placed.path == file.path) {
                continue;
            }
            match attached::role_of(&file.tensor, &interface.tensors).filter(|(role, _)| *role != Role::Input)
            {
                Some((role, tensor)) => results.push((file, role, tensor)),
                None => {
                    let fact = Text::new(
                        "main does not read it, and its name is that of no result.",
                        "main 没有读取它，文件名也不对应任何结果。",
                    );
                    files.pass_over_because(&file.path, &fact);
                }
            }
        }
        results.into_iter().for_each(|(file, role, tensor)| attached::assign(files, file, role, tensor));
    }

    /// What the run has made of its files.
    pub fn usage(&self) -> Usage {
        let Setup { folder, files, interface, .. } = &self.setup;
        let mut roles = attached::roles(&interface.tensors);
        if self.setup.is_main() {
            roles.retain(|(role, _)| *role != Role::Input);
            let paths = folder.iter().flat_map(Folder::paths);
            roles.splice(..0, paths.map(|path| (Role::Folder, path)));
        }
        if roles.is_empty() { Usage::default() } else { files.usage(roles) }
    }
}

/// A `main`'s tensors are flat until their keys give them shapes.
fn reshape(tensor: &mut Tensor, typed: &str) -> Result<(), Finding> {
    let given = settings::tensor(&tensor.name, typed)?;
    let own = settings::spell(tensor.dtype, &tensor.shape);
    let shaped = Tensor { shape: given.shape, ..tensor.clone() };
    if given.dtype != tensor.dtype || spec(&shaped).elements() != spec(tensor).elements() {
        let hint = text!(
            "main allocates it as {own}. The key can only give those elements a shape.",
            "main 把它分配为 {own}；该参数只能为这些元素指定形状。"
        );
        return Err(settings::cannot_be(&format!("tensor.{}", tensor.name), typed, hint));
    }
    *tensor = shaped;
    Ok(())
}
