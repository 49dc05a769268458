//! What a kernel's parameters are for, which is guessed from their names and types.

use alloc::string::String;

use ascend_device::DType;
use ascend_runtime::{ParameterRole, WORKSPACE_KEYWORD, dtype_of, stated_tiling_structs};
use cxx_vm::Image;
use cxx_vm::image::{Entry, Parameter, Variable};
use cxx_vm::layout::{LayoutId, Layouts};

pub fn role_of(layouts: &Layouts, parameter: &Parameter) -> ParameterRole {
    let pointee = layouts.pointee(parameter.layout);
    let name = parameter.name.as_deref().unwrap_or_default().to_lowercase();
    let is_pointer_named = |word| pointee.is_some() && name.contains(word);
    let element = pointee.and_then(|pointee| dtype_of(layouts.number(pointee)?));
    let is_marked_workspace = parameter.attribute.as_deref() == Some(WORKSPACE_KEYWORD);
    ParameterRole {
        is_workspace: is_marked_workspace || is_pointer_named("workspace"),
        is_marked_workspace,
        is_tiling: is_pointer_named("tiling") || pointee.is_some_and(|it| layouts.record(it).is_some()),
        // `GM_ADDR` is a pointer to bytes, which says nothing.
        element: element.filter(|dtype| *dtype != DType::UInt8),
    }
}

/// The struct that a pointer to a tiling leads to: as a macro says, or the pointer's type, or a variable of the kernel's.
/// Failing those, it is one that the code casts to elsewhere, and the one that has the `pinned` fields if any does.
pub fn tiling_struct(
    image: &Image,
    kernel: &Entry,
    pointer: LayoutId,
    pinned: &[(String, String)],
) -> Option<LayoutId> {
    let layouts = &image.layouts;
    let is_named_so = |it: &LayoutId| {
        layouts.record(*it).is_some_and(|record| record.name.to_lowercase().contains("tiling"))
    };
    let held = |variable: &Variable| layouts.pointee(variable.layout).unwrap_or(variable.layout);
    let own = image.variables.iter().filter(|variable| variable.function == Some(kernel.function));
    let stated = stated_tiling_structs(kernel)
        .chain(layouts.pointee(pointer))
        .chain(own.map(held).filter(is_named_so))
        .find(|it| layouts.record(*it).is_some());
    let has_pinned = |it: &LayoutId| {
        let has =
            |name: &str| layouts.record(*it).is_some_and(|it| it.fields.iter().any(|it| *it.name == *name));
        !pinned.is_empty() && pinned.iter().all(|(path, _)| has(path.split('.').next().unwrap_or(path)))
    };
    // A struct may be cast to without a variable, or be a member of the kernel's class.
    let members = |it: LayoutId| layouts.record(it).into_iter().flat_map(|record| &record.fields);
    let of_members = |it| members(it).map(|field| layouts.pointee(field.layout).unwrap_or(field.layout));
    let elsewhere = || image.variables.iter().map(held).flat_map(|it| [it].into_iter().chain(of_members(it)));
    let is_users =
        |it: &LayoutId| is_named_so(it) && layouts.record(*it).is_some_and(|it| &*it.name != "TCubeTiling");
    let named = || elsewhere().filter(is_users);
    stated.or_else(|| {
        named().find(has_pinned).or_else(|| named().next()).or_else(|| elsewhere().find(has_pinned))
    })
}
