//! The value of one key, read from what people type.

use alloc::{string::String, vec::Vec};
use core::fmt;

use ascend_device::Chip;
use serde::{Serialize, Serializer};

use super::{Key, Kind, suggest};
use crate::text::{Grouped, Text, quoted, text};
use crate::{Code, Finding};

/// Ascend C tensors have at most this many dimensions.
const MAX_RANK: usize = 8;

/// The value of a scenario key. It prints as links spell it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// A word or a chip's name, in its canonical spelling.
    Word(&'static str),
    /// A whole number or a flag.
    Integer(u32),
    /// A tolerance.
    Real(f64),
    /// Extents.
    Shape(Vec<u64>),
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::Integer(number)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Integer(number) => write!(f, "{number}"),
            Self::Real(number) if *number == 0.0 || (1e-4..1e6).contains(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:e}"),
            Self::Shape(extents) => extents
                .iter()
                .enumerate()
                .try_for_each(|(axis, extent)| write!(f, "{}{extent}", if axis == 0 { "" } else { "x" })),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Integer(number) => serializer.serialize_u32(*number),
            Self::Real(number) => serializer.serialize_f64(*number),
            Self::Word(_) | Self::Shape(_) => serializer.collect_str(self),
        }
    }
}

/// Turns what a Chinese keyboard types into ASCII, and drops invisible characters and outer spaces.
pub(crate) fn to_ascii(typed: &str) -> String {
    let plain = typed.chars().filter_map(|c| match c {
        '×' | '✕' => Some('x'),
        '、' => Some(','),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        c => ascend_formats::text::narrow(c),
    });
    plain.collect::<String>().trim().into()
}

impl Value {
    /// Reads `typed` as a value of `key`; a word must be among `choices`.
    pub(super) fn parse(key: Key, typed: &str, choices: &[&'static str]) -> Result<Self, Finding> {
        let plain = to_ascii(typed).to_ascii_lowercase();
        let parsed = match key.field().kind {
            Kind::Word(_) => word(&plain, choices).map(Self::Word),
            Kind::Chip => chip(&plain).map(Self::Word),
            Kind::Shape => shape(&plain).map(Self::Shape),
            Kind::Flag => match plain.as_str() {
                "0" | "false" => Ok(Self::Integer(0)),
                "1" | "true" => Ok(Self::Integer(1)),
                _ => Err(Text::new("It takes 0 or 1.", "只能取 0 或 1。")),
            },
            Kind::Integer(least, most) => integer(&plain, least, most).map(Self::Integer),
            Kind::Real(most) => match plain.parse::<f64>() {
                Ok(number) if (0.0..=most).contains(&number) => Ok(Self::Real(number.abs())),
                _ if most == 1.0 => {
                    Err(Text::new("It takes a number from 0 to 1.", "应为 0 到 1 之间的数。"))
                }
                _ => Err(text!(
                    "It takes a number from 0 to {most:e}, such as 0.001 or 1e-3.",
                    "应为 0 到 {most:e} 之间的数，如 0.001 或 1e-3。"
                )),
            },
        };
        parsed.map_err(|hint| {
            let (name, shown) = (key.name(), quoted(typed.trim()));
            let message = if plain.is_empty() {
                text!("{name} has no value.", "{name} 没有取值。")
            } else {
                text!("{name} cannot be {shown}.", "{name} 不能取 {shown}。")
            };
            Finding::new(Code::InvalidScenario, message, hint)
        })
    }
}

pub(crate) fn word(plain: &str, choices: &[&'static str]) -> Result<&'static str, Text> {
    let canonical = match plain.trim_end_matches("_t") {
        "float32" | "fp32" => "float",
        "float16" | "fp16" => "half",
        "bf16" => "bfloat16",
        other => other,
    };
    choices.iter().copied().find(|choice| *choice == canonical).ok_or_else(|| {
        let (en, zh) = (choices.join(", "), choices.join("、"));
        suggest::nearest(plain, choices.iter().copied())
            .then(&text!("It takes one of: {en}.", "可选值：{zh}。"))
    })
}

fn chip(plain: &str) -> Result<&'static str, Text> {
    let name = plain.replace(' ', "");
    let meant = match name.trim_start_matches("ascend") {
        "310b" => "310b1",
        "310p" | "dav-2002" => "310p3",
        _ => &name,
    };
    Chip::named(meant).map(|chip| chip.name).ok_or_else(|| {
        let full = alloc::format!("ascend{}", name.trim_start_matches("ascend"));
        suggest::nearest(&full, Chip::all().map(|chip| chip.name).filter(|name| *name != "Ascend910B")).then(
            &Text::new(
                "Name a chip such as 910B3, 310P3 or 950PR_9589, or a family: A2, A3, 950PR, 950DT.",
                "请填写芯片名（如 910B3、310P3、950PR_9589）或系列名（A2、A3、950PR、950DT）。",
            ),
        )
    })
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Accepts thousands separators only where they belong, so `1,024` is read and `1,5` is not.
fn integer(plain: &str, least: u32, most: u32) -> Result<u32, Text> {
    let mut groups = plain.split([',', '_']);
    let grouped =
        groups.next().is_some_and(is_digits) && groups.all(|group| group.len() == 3 && is_digits(group));
    let number = plain.replace([',', '_'], "").parse().ok();
    number.filter(|number| grouped && (least..=most).contains(number)).ok_or_else(|| {
        let most = Grouped(most.into());
        text!("It takes a whole number from {least} to {most}.", "应为 {least} 到 {most} 之间的整数。")
    })
}

pub(crate) fn shape(plain: &str) -> Result<Vec<u64>, Text> {
    let bracketed = [('[', ']'), ('(', ')'), ('{', '}')]
        .into_iter()
        .find_map(|(open, close)| plain.strip_prefix(open)?.strip_suffix(close));
    // Python prints a one-dimensional shape as `(8,)`.
    let inner = bracketed.map_or(plain, |inner| inner.trim_end().strip_suffix(',').unwrap_or(inner));
    let extents = inner.split(['x', '*', ',']).map(str::trim).map(|extent| {
        if extent.len() == 3 && extent.starts_with('0') && inner.contains(',') {
            return Err(Text::new(
                "In a shape a comma separates extents. Write thousands without one: 1000, not 1,000.",
                "形状中的逗号用于分隔维度，请不要加千位分隔符：写 1000，而不是 1,000。",
            ));
        }
        extent.parse().ok().filter(|_| is_digits(extent)).ok_or(Text::new(
            "Write the extents as whole numbers below 2^64, such as 8x2048 or [8, 2048].",
            "各维度应为小于 2^64 的整数，如 8x2048 或 [8, 2048]。",
        ))
    });
    let extents = extents.take(MAX_RANK + 1).collect::<Result<Vec<_>, _>>()?;
    if extents.len() > MAX_RANK {
        return Err(text!("A shape has at most {MAX_RANK} extents.", "形状最多 {MAX_RANK} 维。"));
    }
    Ok(extents)
}
