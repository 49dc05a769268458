//! The value of one key, read from what people type.

use alloc::{string::String, vec::Vec};
use core::fmt;

use ascend_device::{Chip, DType};
use ascend_formats::number::{self, Suffix, Whole};
use serde::{Serialize, Serializer};

use super::{Key, Kind, Scenario, Unit, shape, suggest};
use crate::text::{Grouped, Text, quoted, text};
use crate::{Code, Finding};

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
    /// Reads `typed` as a value of `key`, beside the keys that `scenario` has so far.
    pub(super) fn parse(key: Key, typed: &str, scenario: &Scenario) -> Result<Self, Finding> {
        let plain = to_ascii(typed).to_ascii_lowercase();
        let parsed = match key.field().kind {
            Kind::Word(_) => word(&plain, scenario.choices(key)).map(Self::Word),
            Kind::Chip => chip(&plain).map(Self::Word),
            Kind::Shape => shape::read(&plain, scenario.dtype()).map(Self::Shape),
            Kind::Flag => match plain.as_str() {
                "0" | "0.0" | "false" => Ok(Self::Integer(0)),
                "1" | "1.0" | "true" => Ok(Self::Integer(1)),
                _ => Err(Text::new("It takes 0 or 1.", "只能取 0 或 1。")),
            },
            Kind::Integer(least, most) => count(&plain, key, scenario).transpose().and_then(|number| {
                let number = number.filter(|number| (least.into()..=most.into()).contains(number));
                number.map(|number| Self::Integer(number as u32)).ok_or_else(|| {
                    let most = Grouped(most.into());
                    text!(
                        "It takes a whole number from {least} to {most}.",
                        "应为 {least} 到 {most} 之间的整数。"
                    )
                })
            }),
            Kind::Real(most) => match number::real(&plain) {
                Some(number) if (0.0..=most).contains(&number) => Ok(Self::Real(number.abs())),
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

/// What frameworks and CANN put before a type's name, in the order in which they do.
const TYPE_PREFIXES: &str = "dtype(' torch. np. numpy. tf. ms. mindspore. paddle. ml_dtypes. ge:: ascendc:: matmul_tiling:: datatype:: dt_ acl_";

/// Our name for a type that others call `plain`.
fn type_name(plain: &str) -> &str {
    let bare = TYPE_PREFIXES.split(' ').fold(plain, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    match bare.trim_end_matches("')").trim_end_matches("_t") {
        "float32" | "fp32" | "f32" => "float",
        "float16" | "fp16" | "f16" => "half",
        "bf16" => "bfloat16",
        "float64" | "fp64" | "f64" => "double",
        "int" => "int32",
        "short" => "int16",
        "long" => "int64",
        other => other,
    }
}

pub(crate) fn word(plain: &str, choices: &[&'static str]) -> Result<&'static str, Text> {
    let name = type_name(plain);
    choices.iter().copied().find(|choice| *choice == name).ok_or_else(|| {
        // A type that is spelt right is no slip for another, and `flaot16` is nearer to float16 than to bfloat16.
        let is_a_type = name == "double" || DType::named(name).is_some();
        let others = ["float16", "float32"].into_iter().filter(|other| choices.contains(&type_name(other)));
        let near = others.chain(choices.iter().copied()).filter(|_| !is_a_type);
        let (en, zh) = (choices.join(", "), choices.join("、"));
        suggest::nearest(name, near).then(&text!("It takes one of: {en}.", "可选值：{zh}。"))
    })
}

/// Any type, as a source's tensors take it.
pub(crate) fn dtype(typed: &str) -> Result<DType, Text> {
    let names: Vec<_> = DType::ALL.iter().map(|dtype| dtype.name()).collect();
    word(&typed.trim().to_ascii_lowercase(), &names).map(|name| DType::named(name).unwrap_or(DType::Float))
}

fn chip(plain: &str) -> Result<&'static str, Text> {
    let name = plain.replace(' ', "");
    Chip::named(&name).map(|chip| chip.name).ok_or_else(|| {
        let full = alloc::format!("ascend{}", name.trim_start_matches("ascend"));
        suggest::nearest(&full, Chip::all().map(|chip| chip.name).filter(|name| *name != "Ascend910B")).then(
            &Text::new(
                "Name a chip such as 910B3, 310P3 or 950PR_9589, or a family: A2, A3, 950PR, 950DT.",
                "请填写芯片名（如 910B3、310P3、950PR_9589）或系列名（A2、A3、950PR、950DT）。",
            ),
        )
    })
}

/// The number that `plain` spells for `key`, in the key's own unit. `None` if it spells none.
pub(crate) fn count(plain: &str, key: Key, scenario: &Scenario) -> Option<Result<u64, Text>> {
    let Whole { value, suffix } = number::whole(plain)?;
    Some(match (suffix, key.field().unit) {
        (Suffix::Bytes, _) if matches!(key, Key::Shape | Key::TileLength) => {
            elements(value, scenario.dtype())
        }
        (Suffix::Plain | Suffix::Multiple, _)
        | (Suffix::Bytes, Some(Unit::Bytes))
        | (Suffix::Elements, Some(Unit::Elements)) => Ok(value),
        _ => Err(Text::new(
            "It is not counted in that unit. Write the number alone.",
            "该参数不以这种单位计，请只写数字。",
        )),
    })
}

/// How many elements fill `bytes`.
pub(super) fn elements(bytes: u64, dtype: DType) -> Result<u64, Text> {
    let name = dtype.name();
    bytes.is_multiple_of(dtype.size()).then_some(bytes / dtype.size()).ok_or_else(|| {
        text!(
            "It counts elements, and that size is no whole number of {name} elements.",
            "该参数按元素计，而这个大小不是整数个 {name} 元素。"
        )
    })
}
