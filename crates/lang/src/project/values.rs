//! Arguments and tiling fields, between their text and their bytes.

use alloc::{boxed::Box, string::String, vec::Vec};

use ascend_formats::number;

use super::Project;
use crate::Parameter;
use crate::compiler::{Compiler, Type};
use crate::diagnostic::{Diagnostic, Result, say};
use crate::vm::{Scalar, shortest};

pub fn find<'a>(pairs: &'a [(String, String)], name: &str) -> Option<&'a str> {
    pairs.iter().rev().find(|pair| pair.0 == name).map(|pair| &*pair.1)
}

/// The value of `key`, which has to be one that `scalar` can hold.
pub fn parse_scalar(key: &str, text: &str, scalar: Scalar) -> Result<u64> {
    let word = number::without_brackets(text).trim().to_ascii_lowercase();
    let (digits, sign) =
        word.strip_prefix('-').map_or((word.trim_start_matches('+'), 1), |digits| (digits, -1));
    let bits = match &*word {
        "true" | "false" => Some(Scalar::Bool.convert(scalar, (word == "true").into())),
        _ if scalar.is_float() => number::real(&word).map(|value| scalar.nearest(value)),
        _ => {
            let held = |bits: u64| if scalar.is_signed() { i128::from(bits as i64) } else { bits.into() };
            number::whole(digits)
                .map(|magnitude| sign * i128::from(magnitude.value))
                .filter(|value| held(scalar.wrap(*value as u64)) == *value)
                .map(|value| value as u64)
        }
    };
    let (ty, shown) = (scalar.name(), text.escape_debug().take(40).collect::<String>());
    bits.ok_or_else(|| {
        Diagnostic::request(say!(
            "{key} is `{ty}`, and “{shown}” is no such value.",
            "{key} 的类型是 `{ty}`，“{shown}”不是这种类型的值。"
        ))
    })
}

pub fn parse_list(key: &str, text: &str, scalar: Scalar) -> Result<Vec<u64>> {
    let items = number::without_brackets(text)
        .trim_matches(['[', ']', '{', '}', '(', ')'])
        .split([',', '，'])
        .filter(|item| !item.trim().is_empty());
    items.map(|item| parse_scalar(key, item, scalar)).collect()
}

pub fn spell_list(values: impl IntoIterator<Item = u64>, scalar: Scalar) -> String {
    values.into_iter().map(|bits| shortest(scalar, bits)).collect::<Vec<_>>().join(",")
}

pub fn left_open(key: &str) -> Box<Diagnostic> {
    Diagnostic::request(say!(
        "The source leaves {key} open. Give it a value.",
        "源码没有确定 {key}，请给出它的值。"
    ))
}

impl Project<'_> {
    /// Writes the pinned fields into a struct of type `ty`, and lists all its fields in the interface.
    pub(super) fn pin_fields(&mut self, compiler: &Compiler, ty: Type, bytes: &mut Vec<u8>) -> Result<()> {
        /// Longer arrays are tables, which a form cannot show.
        const LONGEST: u64 = 256;
        bytes.resize(bytes.len().max(compiler.types.layout(ty).0 as usize), 0);
        let mut result = Ok(());
        for (name, ty, offset) in compiler.leaves(ty) {
            let (element, len) = compiler.types.elements(ty).unwrap_or((ty, 1));
            let Some(scalar) = compiler
                .types
                .scalar(element)
                .filter(|_| len <= LONGEST && !compiler.types.is_address(element))
            else {
                continue;
            };
            let (field, key) = (
                &mut bytes[offset as usize..][..len as usize * scalar.size()],
                alloc::format!("tiling.{name}"),
            );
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
                    )))
                }
                Some(Err(error)) => result = Err(error),
                None => {}
            }
            let values = field
                .chunks(scalar.size())
                .map(|value| scalar.wrap(value.iter().rfold(0, |bits, byte| bits << 8 | u64::from(*byte))));
            self.interface.tiling.push(Parameter {
                name,
                type_name: compiler.spell(ty),
                value: spell_list(values, scalar),
            });
        }
        result
    }

    /// Refuses a name in the request that the interface does not have. `with_tiling` once its fields are known.
    pub(super) fn check_names(&self, with_tiling: bool) -> Result<()> {
        let (request, interface) = (self.request, &self.interface);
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
                let known = if known.is_empty() {
                    "—".into()
                } else {
                    known.iter().take(24).cloned().collect::<Vec<_>>().join(", ")
                };
                return Err(Diagnostic::request(say!(
                    "The source has no {group}.{name}. It has: {known}.",
                    "源码中没有 {group}.{name}，现有的是：{known}。"
                )));
            }
        }
        Ok(())
    }
}
