//! The pointers inside a struct that a launch passes by value, as CATLASS passes all of its tensors.

use alloc::{rc::Rc, vec::Vec};

use cxx_vm::layout::{Form, LayoutId, Layouts};

/// A pointer, with the name of its field and its offset in the whole.
pub(super) struct PointerMember {
    pub name: Rc<str>,
    pub offset: u64,
}

/// Those of an object of `layout` that is called `name`, however deep they lie. Tilings may have long arrays of
/// numbers, which cost one look each.
pub(super) fn pointer_members(layouts: &Layouts, layout: LayoutId, name: &Rc<str>) -> Vec<PointerMember> {
    let moved = |member: &PointerMember, by: u64| PointerMember {
        name: member.name.clone(),
        offset: member.offset + by,
    };
    match layouts.form(layout) {
        Form::Pointer(_) => [PointerMember { name: name.clone(), offset: 0 }].into(),
        Form::Array { element, len } => {
            let (stride, in_first) = (layouts.size(*element), pointer_members(layouts, *element, name));
            in_first
                .iter()
                .flat_map(|member| (0..*len).map(move |index| moved(member, index * stride)))
                .collect()
        }
        Form::Record(record) => {
            let mut all = record.base.map_or_else(Vec::new, |base| pointer_members(layouts, base, name));
            for field in &record.fields {
                let inner = pointer_members(layouts, field.layout, &field.name);
                all.extend(inner.iter().map(|member| moved(member, field.offset)));
            }
            all
        }
        _ => Vec::new(),
    }
}
