//! The request's names and values against the source's: pinned tiling fields, and names that the source lacks.

use alloc::{format, string::String, vec, vec::Vec};

use ascend_runtime::Parameter;
use cxx_base::diagnostic::{Diagnostic, Result, say};
use cxx_vm::layout::{Form, LayoutId, Layouts};

use super::Project;
use crate::values::{find, parse_list, parse_scalar, spell_list};

/// A scalar or an array of scalars inside a struct.
struct Leaf {
    /// As a form names it: `outer.inner`.
    name: String,
    layout: LayoutId,
    offset: u64,
}

/// The first leaves of a struct, in the order of their declarations.
fn leaves(layouts: &Layouts, root: LayoutId) -> Vec<Leaf> {
    const MOST_LEAVES: usize = 1024;
    const MOST_STRUCTS_OF_AN_ARRAY: u64 = 64;
    let mut leaves = Vec::new();
    let mut pending = vec![Leaf { name: String::new(), layout: root, offset: 0 }];
    for _ in 0..4 * MOST_LEAVES {
        let Some(part) = pending.pop().filter(|_| leaves.len() < MOST_LEAVES) else { break };
        match layouts.form(part.layout) {
            Form::Record(record) => {
                let dot = if part.name.is_empty() { "" } else { "." };
                let fields = record.fields.iter().rev().filter(|field| !field.is_internal());
                pending.extend(fields.map(|field| Leaf {
                    name: format!("{}{dot}{}", part.name, field.name),
                    layout: field.layout,
                    offset: part.offset + field.offset,
                }));
                pending.extend(record.base.map(|base| Leaf { layout: base, ..part }));
            }
            Form::Array { element, len } if layouts.scalar(*element).is_none() => {
                pending.extend((0..MOST_STRUCTS_OF_AN_ARRAY.min(*len)).rev().map(|index| Leaf {
                    name: format!("{}.{index}", part.name),
                    layout: *element,
                    offset: part.offset + index * layouts.size(*element),
                }));
            }
            _ => leaves.push(part),
        }
    }
    leaves
}

impl Project<'_> {
    /// Writes the pinned fields into a struct of that layout, and lists all its fields in the interface.
    pub(super) fn pin_fields(
        &mut self,
        layouts: &Layouts,
        root: LayoutId,
        bytes: &mut Vec<u8>,
    ) -> Result<()> {
        /// Longer arrays are tables, which a form cannot show.
        const LONGEST: u64 = 256;
        bytes.resize(bytes.len().max(layouts.size(root) as usize), 0);
        let mut result = Ok(());
        for Leaf { name, layout, offset } in leaves(layouts, root) {
            let (element, len) = layouts.elements(layout).unwrap_or((layout, 1));
            let Some(scalar) = layouts.number(element).filter(|_| len <= LONGEST) else { continue };
            let field = &mut bytes[offset as usize..][..len as usize * scalar.size()];
            let key = format!("tiling.{name}");
            // In a field of one value, `1,024` is one number.
            let parse = |text| match parse_scalar(&key, text, scalar) {
                Ok(value) if len == 1 => Ok([value].into()),
                _ => parse_list(&key, text, scalar),
            };
            match find(&self.request.tiling, &name).map(parse) {
                Some(Ok(values)) if (1..=len).contains(&(values.len() as u64)) => {
                    field
                        .chunks_mut(scalar.size())
                        .zip(values)
                        .for_each(|(to, bits)| to.copy_from_slice(&bits.to_le_bytes()[..scalar.size()]));
                }
                Some(Ok(_)) => {
                    result = Err(Diagnostic::request(say!(
                        "{key} takes 1 to {len} values.",
                        "{key} 应有 1 至 {len} 个值。"
                    ))
                    .about(&key))
                }
                Some(Err(error)) => result = Err(error),
                None => {}
            }
            let values = field
                .chunks(scalar.size())
                .map(|value| scalar.wrap(value.iter().rfold(0, |bits, byte| bits << 8 | u64::from(*byte))));
            self.interface.tiling.push(Parameter {
                name,
                type_name: layouts.name(layout).into(),
                value: spell_list(values, scalar),
            });
        }
        result
    }

    /// Refuses a name in the request that the interface does not have. `with_tiling` once its fields are known.
    pub(super) fn check_names(&self, with_tiling: bool) -> Result<()> {
        let Self { request, interface, .. } = self;
        let names =
            |parameters: &[Parameter]| parameters.iter().map(|it| it.name.clone()).collect::<Vec<_>>();
        let given = |pairs: &[(String, String)]| pairs.iter().map(|pair| pair.0.clone()).collect::<Vec<_>>();
        let tensors =
            request.tensors.iter().map(|it| it.name.clone()).chain(request.outputs.iter().cloned()).collect();
        let groups = [
            ("tensor", tensors, interface.tensors.iter().map(|it| it.name.clone()).collect()),
            ("arg", given(&request.arguments), names(&interface.arguments)),
            (
                "tiling",
                if with_tiling { given(&request.tiling) } else { Vec::new() },
                names(&interface.tiling),
            ),
        ];
        for (group, given, known) in groups {
            if let Some(name) = given.iter().find(|name| !known.contains(name)) {
                let known = known.iter().take(24).cloned().collect::<Vec<_>>().join(", ");
                let message = if known.is_empty() {
                    say!(
                        "The source has no {group}.{name}, nor any other {group} key.",
                        "源码中没有 {group}.{name}，也没有其他 {group} 参数。"
                    )
                } else {
                    say!(
                        "The source has no {group}.{name}. It has: {known}.",
                        "源码中没有 {group}.{name}，现有的是：{known}。"
                    )
                };
                return Err(Diagnostic::request(message).about_unknown(group, name));
            }
        }
        Ok(())
    }
}
