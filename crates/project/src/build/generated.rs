//! What an operator's build generates for its kernel from the tiling header.

use alloc::{format, string::String};

use ascend_device::DType;
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::layout::{Field, LayoutId};

use super::Project;
use super::host::{Host, TILING_CLASS};
use crate::layout::Layout;

impl Project<'_> {
    /// The struct for `GET_TILING_DATA` and the `DTYPE_` macros, for an operator's kernel that comes without its host.
    pub(super) fn tiling_without_host(&mut self, layout: &Layout) -> Result<String> {
        let Some(file) = layout.kernel.first().copied() else { return Ok(String::new()) };
        let mut generated = self.kernel_framework(file);
        if !layout.reads_tiling {
            return Ok(generated);
        }
        let tensors = &self.request.tensors;
        for name in self.source.scans[file].kernels.iter().flat_map(|kernel| &kernel.1) {
            let model = tensors.iter().find(|tensor| tensor.name == *name).or(tensors.first());
            let ty = model.map_or(DType::Float, |tensor| tensor.dtype).cpp_name();
            generated += &format!("#define DTYPE_{} {ty}\n", name.to_uppercase());
        }
        let mentions = |start: &str| self.source.scans.iter().any(|scan| scan.has_start(start));
        let is_own_macro =
            self.source.scans.iter().any(|scan| scan.macros.iter().any(|it| &**it == "GET_TILING_DATA"));
        if !layout.tiling_headers.is_empty() {
            generated += &tiling_structs(&self.compile_host(&layout.tiling_headers)?, None)?;
        } else if !mentions("REGISTER_TILING")
            && !is_own_macro
            && self.source.scans[file].has("GET_TILING_DATA")
        {
            let message = say!(
                "The kernel calls GET_TILING_DATA, but no other file defines its tiling struct.",
                "核函数调用了 GET_TILING_DATA，但其他文件中都没有定义它的 Tiling 结构体。"
            );
            return Err(Diagnostic::new(Kind::Compile, Position::NOWHERE, message).hint(say!(
                "Add op_host's .cpp file and its tiling header, each as a file of its own.",
                "请一并提供 op_host 的 .cpp 文件和 Tiling 头文件，各作为一个单独的文件。"
            )));
        }
        Ok(generated)
    }
}

/// The struct that `REGISTER_TILING_DATA_CLASS` names for an operator's key, or else for the operator.
pub(super) fn registered_struct(host: &Host, operator: &str, key: u64) -> Result<Option<LayoutId>> {
    let for_key = host.marked_class(&format!("{TILING_CLASS}_of_{operator}_{key}"))?;
    Ok(for_key.or(host.marked_class(&format!("{TILING_CLASS}_of_{operator}"))?))
}

/// The size of the largest tiling struct, which is what a build makes room for.
pub(super) fn tiling_room(host: &Host) -> Result<usize> {
    Ok(host.tiling_classes()?.iter().map(|class| host.layouts().size(*class) as usize).max().unwrap_or(0))
}

/// A plain struct for each `BEGIN_TILING_DATA_DEF`. `GET_TILING_DATA` reads the `wanted` one, or the last.
pub(super) fn tiling_structs(host: &Host, wanted: Option<LayoutId>) -> Result<String> {
    let classes = host.tiling_classes()?;
    let Some(default) = wanted.filter(|wanted| classes.contains(wanted)).or(classes.last().copied()) else {
        return Ok(String::new());
    };
    let layouts = host.layouts();
    let declare = |field: &Field| match layouts.elements(field.layout) {
        Some((element, len)) => format!("{} {}[{len}];", layouts.name(element), field.name),
        None => format!("{} {};", layouts.name(field.layout), field.name),
    };
    let mut text = String::new();
    let mut names = alloc::vec::Vec::new();
    for record in classes.iter().filter_map(|class| layouts.record(*class)) {
        // Each unit that includes the header has the struct.
        if names.contains(&record.name) {
            continue;
        }
        names.push(record.name.clone());
        let fields: String = record.fields.iter().map(declare).collect();
        text += &format!("struct {} {{ typedef void __is_whole; {fields} }};\n", record.name);
    }
    Ok(format!("{text}typedef {} __TilingData;\n", layouts.name(default)))
}
