//! Arguments, attributes and tiling fields, between their text and their bytes.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use ascend_device::DType;
use ascend_formats::number;
use ascend_runtime::Parameter;
use ascend_runtime::host::Attribute;
use cxx_base::diagnostic::{Diagnostic, Result, say};
use cxx_vm::{Scalar, shortest};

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
    let ty = ascend_runtime::DIALECT.type_name(scalar);
    let shown: String = text.escape_debug().take(40).collect();
    bits.ok_or_else(|| {
        Diagnostic::request(say!(
            "{key} is `{ty}`, and “{shown}” is no such value.",
            "{key} 的类型是 `{ty}`，“{shown}”不是这种类型的值。"
        ))
        .about(key)
    })
}

pub fn parse_list(key: &str, text: &str, scalar: Scalar) -> Result<Vec<u64>> {
    let items = number::without_brackets(text)
        .trim_matches(['[', ']', '{', '}', '(', ')'])
        .split([',', '，'])
        .filter(|item| !item.trim().is_empty());
    items.map(|item| parse_scalar(key, item, scalar)).collect()
}

/// The type that a tensor's values begin with, as `int32:1,2,3` do, and the rest.
pub fn typed_values(text: &str) -> (Option<DType>, &str) {
    let named = |name: &str| DType::ALL.iter().copied().find(|dtype| dtype.name() == name.trim());
    let typed = text.split_once(':').and_then(|(name, rest)| Some((Some(named(name)?), rest)));
    typed.unwrap_or((None, text))
}

pub fn spell_list(values: impl IntoIterator<Item = u64>, scalar: Scalar) -> String {
    values.into_iter().map(|bits| shortest(scalar, bits)).collect::<Vec<_>>().join(",")
}

pub fn left_open(key: &str) -> Box<Diagnostic> {
    Diagnostic::request(say!(
        "The source leaves {key} open. Give it a value.",
        "源码没有确定 {key}，请给出它的值。"
    ))
    .about(key)
}

pub fn set_attribute(attribute: &mut Attribute, text: &str) -> Result<()> {
    let key = format!("arg.{}", attribute.name);
    attribute.values = Some(match attribute.scalar {
        Scalar::Char => text.trim().trim_matches('"').bytes().map(u64::from).collect(),
        scalar if attribute.is_list => parse_list(&key, text, scalar)?,
        scalar => [parse_scalar(&key, text, scalar)?].into(),
    });
    Ok(())
}

pub fn attribute_parameter(attribute: &Attribute) -> Parameter {
    let values = attribute.values.iter().flatten().copied();
    let (type_name, value) = match attribute.scalar {
        Scalar::Char => (
            "string".into(),
            String::from_utf8_lossy(&values.map(|byte| byte as u8).collect::<Vec<_>>()).into(),
        ),
        scalar => (
            format!(
                "{}{}",
                ascend_runtime::DIALECT.type_name(scalar),
                if attribute.is_list { "[]" } else { "" }
            ),
            spell_list(values, scalar),
        ),
    };
    Parameter { name: attribute.name.clone(), type_name, value }
}
