//! A kernel's workspace as a file. A run keeps none, so it is read off a replay, also after a fault has stopped that.

use alloc::{format, vec::Vec};

use ascend_device::{Chip, DType, Device, GmAddr};
use ascend_engine::inspect::replay::SLICE;
use ascend_formats::npy;
use ascend_report::view::{Answer, Export, ExportedFile, WORKSPACE};
use ascend_spec::text::{Text, quoted, text};

use crate::run::{SourceRun, workspace};

impl SourceRun {
    /// `None` unless it is the workspace that is asked for.
    pub(super) fn export_workspace(&self, what: &Export) -> Option<Answer> {
        let (Export::Npy(name) | Export::Raw(name)) = what else { return None };
        let (name, type_name) = name.split_once(':').unwrap_or((name, "uint8"));
        if name != WORKSPACE {
            return None;
        }
        let refuse = |why: Text| Some(Answer::File(Err(why)));
        let Some(dtype) = DType::named(type_name) else {
            let typed = quoted(type_name);
            return refuse(text!("There is no type {typed}.", "没有名为 {typed} 的数据类型。"));
        };
        let Some(output) = self.outputs.first().filter(|output| output.run.has_values) else {
            return refuse(Text::new(
                "The run has no values: it never launched, or left them out.",
                "本次运行没有数值：未启动核函数，或未计算数值。",
            ));
        };
        let running = &mut *output.workspace_replay.borrow_mut();
        if !running.get_or_insert_with(|| output.run.replay(None)).advance(SLICE) {
            return Some(Answer::Pending);
        }
        let Some(mut bytes) = own_part(running.take()?.device(), &output.run.chip) else {
            return refuse(Text::new(
                "The kernel has no workspace of its own.",
                "该核函数没有自己的 workspace。",
            ));
        };
        let elements = bytes.len() as u64 / dtype.size();
        bytes.truncate((elements * dtype.size()) as usize);
        Some(Answer::File(Ok(match what {
            Export::Npy(_) => ExportedFile {
                name: format!("{WORKSPACE}.npy"),
                bytes: npy::write(dtype, &[elements], &bytes),
            },
            _ => ExportedFile { name: format!("{WORKSPACE}.bin"), bytes },
        })))
    }
}

/// From where `GetUserWorkspace` points, unless the kernel has written before that: then all of it.
fn own_part(device: &mut Device, chip: &Chip) -> Option<Vec<u8>> {
    let allocation = workspace::allocation(device)?;
    let (_, dtype, size) = device.allocation(allocation)?;
    let address = GmAddr::from_parts(allocation, 0);
    let bytes = device.memcpy_to_host(address)?;
    let system = chip.arch.system_workspace();
    let is_used_whole =
        device.take_writes(address).written.first().is_some_and(|first| first * dtype.size() < system);
    let start = if is_used_whole || size < system { 0 } else { system };
    bytes.get(start as usize..).filter(|own| !own.is_empty()).map(Vec::from)
}
