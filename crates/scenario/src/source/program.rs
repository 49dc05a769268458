//! What a `main` leaves behind: its tensors, the files that it wrote, and their golden files.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use ascend_device::GmAddr;
use ascend_lang::{Direction, HostRun, Tensor};

use super::outputs::Input;
use super::setup::spec;
use super::{SourceRun, settings};
use crate::Finding;
use crate::files::{Role, TensorFile, base_name};
use crate::text::text;

impl SourceRun {
    /// Learns a `main`'s tensors, and gives their addresses.
    pub(super) fn collect_host(&mut self, host: &mut HostRun, has_stopped: bool) -> Vec<GmAddr> {
        let setup = &mut self.setup;
        host.complete(&mut setup.interface);
        setup.interface.printed += &host.printed();
        self.exit_status = host.exit_status();
        let (mut tensors, mut addresses) = (Vec::new(), Vec::new());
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
                self.inputs.push(Input { spec: spec(&tensor), bytes });
            }
            tensors.push(tensor);
            addresses.push(address);
        }
        let named = |(path, bytes, from): (String, Rc<Vec<u8>>, Option<GmAddr>)| {
            let tensor = addresses.iter().position(|address| Some(*address) == from);
            (path, bytes, tensor.map(|tensor| tensors[tensor].name.clone()))
        };
        self.written_files = host.written_files().into_iter().map(named).collect();
        setup.interface.tensors = tensors;

        // The golden file that came along is named as the output's file is: output_y.bin has golden_y.bin.
        for (path, _, tensor) in &self.written_files {
            let Some(tensor) = tensor.clone().filter(|name| setup.files.get(Role::Golden, name).is_none())
            else {
                continue;
            };
            let (folder, name) = path.split_at(path.len() - base_name(path).len());
            let names = [
                name.contains("output").then(|| name.replace("output", "golden")),
                (self.written_files.len() == 1).then(|| "golden.bin".into()),
            ];
            let golden = names
                .into_iter()
                .flatten()
                .find_map(|name| setup.folder.as_ref()?.attached(&[folder, &name].concat()));
            if let (Some(golden), None) = (golden, setup.scenario.named(&format!("expect.{tensor}"))) {
                setup.files.tensors.push(TensorFile { role: Role::Golden, tensor, ..golden.clone() });
            }
        }
        if let Some(refusal) = setup.check_names().err().filter(|_| !has_stopped) {
            setup.files.tensors.clear();
            setup.findings.push(refusal);
        }
        addresses
    }
}

/// A `main`'s tensors are flat until their keys give them shapes.
fn reshape(tensor: &mut Tensor, typed: &str) -> Result<(), Finding> {
    let (given, own) = (settings::tensor(&tensor.name, typed)?, settings::spell(tensor.dtype, &tensor.shape));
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
