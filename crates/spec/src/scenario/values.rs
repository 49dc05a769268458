//! Reads what was typed for a key as its value. What a key takes can depend on the others.

use ascend_finding::text::{Grouped, Text, quoted, text};
use ascend_finding::{Code, Finding};
use ascend_formats::number::{self, Suffix, Whole};

use super::Scenario;
use crate::typed::{chip, elements, shape, to_ascii, word};
use crate::{Key, Kind, Unit, Value};

impl Scenario {
    /// Reads `typed` as a value of `key`, beside the keys that this scenario has so far.
    pub(super) fn parse_value(&self, key: Key, typed: &str) -> Result<Value, Finding> {
        let plain = to_ascii(typed).to_ascii_lowercase();
        let parsed = match key.field().kind {
            Kind::Word(_) => word(&plain, self.choices(key)).map(Value::Word),
            Kind::Chip => chip(&plain).map(Value::Word),
            Kind::Shape => shape::read(&plain, self.dtype()).map(Value::Shape),
            Kind::Flag => match plain.as_str() {
                "0" | "0.0" | "false" => Ok(Value::Integer(0)),
                "1" | "1.0" | "true" => Ok(Value::Integer(1)),
                _ => Err(Text::new("It takes 0 or 1.", "只能取 0 或 1。")),
            },
            Kind::Integer(least, most) => self.count(key, &plain).transpose().and_then(|number| {
                let number = number.filter(|number| (least.into()..=most.into()).contains(number));
                number.map(|number| Value::Integer(number as u32)).ok_or_else(|| {
                    let most = Grouped(most.into());
                    text!(
                        "It takes a whole number from {least} to {most}.",
                        "应为 {least} 到 {most} 之间的整数。"
                    )
                })
            }),
            Kind::Real(most) => match number::real(&plain) {
                Some(number) if (0.0..=most).contains(&number) => Ok(Value::Real(number.abs())),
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
            let name = key.name();
            let shown = quoted(typed.trim());
            let message = if plain.is_empty() {
                text!("{name} has no value.", "{name} 没有取值。")
            } else {
                text!("{name} cannot be {shown}.", "{name} 不能取 {shown}。")
            };
            Finding::new(Code::InvalidScenario, message, hint).about(name)
        })
    }

    /// The number that `plain` spells for `key`, in the key's own unit. `None` if it spells none.
    #[doc(hidden)]
    pub fn count(&self, key: Key, plain: &str) -> Option<Result<u64, Text>> {
        let Whole { value, suffix } = number::whole(plain)?;
        Some(match (suffix, key.field().unit) {
            (Suffix::Bytes, _) if matches!(key, Key::Shape | Key::TileLength) => {
                elements(value, self.dtype())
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
}
