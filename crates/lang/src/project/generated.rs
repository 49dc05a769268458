//! What an operator's build generates for its kernel from the tiling header.

use alloc::{format, string::String};

use ascend_device::DType;

use super::Project;
use super::layout::Layout;
use super::units::Parts;
use crate::compiler::{Compiler, Type};
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::syntax::Position;

impl Project<'_> {
    /// The struct for `GET_TILING_DATA` and the `DTYPE_` macros, for an operator's kernel that comes without its host.
    pub(super) fn tiling_without_host(&self, layout: &Layout) -> Result<String> {
        let mut generated = String::new();
        let Some(text) =
            layout.kernel.first().map(|file| &self.files[*file].text).filter(|_| layout.reads_tiling)
        else {
            return Ok(generated);
        };
        let tensors = &self.request.tensors;
        let pointers =
            text.split("GM_ADDR").skip(1).filter_map(|rest| rest.split([',', ')']).next()).map(str::trim);
        for name in pointers.filter(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')) {
            let model = tensors.iter().find(|tensor| tensor.name == name).or(tensors.first());
            let ty = model.map_or(DType::Float, |tensor| tensor.dtype).cpp_name();
            generated += &format!("#define DTYPE_{} {ty}\n", name.to_uppercase());
        }
        let mentions = |word: &str| self.files.iter().any(|file| file.text.contains(word));
        if !layout.tiling_headers.is_empty() {
            generated +=
                &tiling_structs(&mut self.compile(&layout.tiling_headers, "", Parts::OPERATOR_HOST)?, None)?;
        } else if !mentions("REGISTER_TILING")
            && !mentions("define GET_TILING_DATA")
            && !mentions("_WITH_STRUCT")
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

/// A plain struct for each `BEGIN_TILING_DATA_DEF`.
pub fn tiling_structs(host: &mut Compiler, saved: Option<Type>) -> Result<String> {
    let (mut text, mut default) = (String::new(), None);
    for function in host.functions_named("__tiling_class")? {
        let parameter = host
            .function(function)
            .signature
            .parameters
            .first()
            .and_then(|first| host.types.pointee(first.ty));
        let Some(ty) = parameter else { continue };
        host.layout_of(ty, Position::NOWHERE)?;
        let Some(class) = host.types.class(ty) else { continue };
        let field = |field: &crate::compiler::Field| match host.types.elements(field.ty) {
            Some((element, len)) => format!("{} {}[{len}];", host.spell(element), host.text(field.name)),
            None => format!("{} {};", host.spell(field.ty), host.text(field.name)),
        };
        text += &format!(
            "struct {} {{ typedef void __is_whole; {} }};\n",
            host.text(class.name),
            class.fields.iter().map(field).collect::<String>()
        );
        default = default.filter(|default| Some(*default) == saved).or(Some(ty));
    }
    Ok(default.map_or(String::new(), |ty| format!("{text}typedef {} __TilingData;\n", host.spell(ty))))
}
