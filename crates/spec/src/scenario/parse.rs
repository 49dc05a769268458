//! Reads a scenario's text form.

use alloc::{string::String, vec, vec::Vec};
use core::fmt;

use ascend_finding::text::{Grouped, Text, quoted, text};
use ascend_finding::{Code, Finding, suggest};

use super::{FORMAT_VERSION, named};
use crate::link::{self, key_name, most_bytes, split_pairs};
use crate::typed::to_ascii;
use crate::{Kernel, Key, Scenario};

/// More than this many problems say nothing new.
const MAX_PROBLEMS: usize = 8;
const MAX_NAMED_KEYS: usize = 4096;

fn invalid(message: Text, hint: Text) -> Finding {
    Finding::new(Code::InvalidScenario, message, hint)
}

fn given_twice(name: &str, earlier: &dyn fmt::Display, value: &dyn fmt::Display) -> Finding {
    invalid(
        text!(
            "{name} is given twice, as {earlier} and as {value}.",
            "{name} 出现了两次：{earlier} 和 {value}。"
        ),
        Text::new("Keep one of them.", "请只保留一个。"),
    )
}

impl Scenario {
    /// Reads a scenario or a link to one.
    ///
    /// # Errors
    /// Everything that is wrong with the text, each with the key named.
    pub fn parse(text: &str) -> Result<Self, Vec<Finding>> {
        let (scenario, problems) = Self::salvage(text);
        if problems.is_empty() { Ok(scenario) } else { Err(problems) }
    }

    /// Reads what can be read of a scenario or a link, and lists what cannot.
    pub fn salvage(text: &str) -> (Self, Vec<Finding>) {
        Self::default().salvage_onto(text)
    }

    /// As [`Self::salvage`], where some keys are settled already.
    #[doc(hidden)]
    pub fn salvage_onto(self, text: &str) -> (Self, Vec<Finding>) {
        let mut scenario = self;
        if text.len() > most_bytes(text) {
            let size = Grouped(text.len() as u64);
            let most = Grouped(most_bytes(text) as u64);
            let problem = invalid(
                text!(
                    "The scenario is {size} bytes long; the limit is {most}.",
                    "场景文本长 {size} 字节，上限为 {most}。"
                ),
                Text::new("Check that only the link was pasted.", "请确认只粘贴了链接。"),
            );
            return (scenario, vec![problem]);
        }

        let mut pairs = Vec::new();
        let mut auto = Vec::new();
        let mut problems = Vec::new();
        let mut own = Vec::new();
        for pair in split_pairs(&link::fragment(text)).iter().filter(|pair| !pair.trim().is_empty()) {
            let Some((name, value)) = pair.split_once('=') else {
                problems.push(not_a_pair(pair));
                continue;
            };
            let name = key_name(name);
            let value = link::decode(value);
            if name.eq_ignore_ascii_case("v") {
                problems.extend(check_version(&to_ascii(&value)).err());
            } else if name.eq_ignore_ascii_case("auto") {
                auto.extend(to_ascii(&value).replace(' ', "").split(',').map(String::from));
            } else if let Some(key) = Key::named(&name) {
                pairs.push((key, value));
            } else if name.eq_ignore_ascii_case("source") {
                own.push(("source".into(), value));
                if !pairs.iter().any(|(key, _)| *key == Key::Kernel) {
                    pairs.push((Key::Kernel, "source".into()));
                }
            } else if let Some(key) = named::canonical(&name) {
                own.push((key, to_ascii(&value).trim_end_matches('&').into()));
            } else {
                problems.push(unknown_key(&name));
            }
        }

        // Whether a key applies depends only on keys declared before it.
        crate::order::sort_by_number(&mut pairs, |(key, _)| *key as u128);
        for (key, value) in pairs {
            problems.extend(scenario.read_pair(key, &value).err());
        }
        for (key, value) in own.into_iter().take(MAX_NAMED_KEYS + 1) {
            problems.extend(scenario.read_named(key, value).err());
        }
        for name in auto.iter().filter(|name| !name.is_empty()) {
            problems.extend(scenario.read_auto(name).err());
        }
        problems.truncate(MAX_PROBLEMS);
        (scenario, problems)
    }

    fn read_pair(&mut self, key: Key, typed: &str) -> Result<(), Finding> {
        let value = self.read(key, typed)?;
        match self.given.entry(key).or_insert_with(|| value.clone()) {
            earlier if *earlier == value => Ok(()),
            earlier => Err(given_twice(key.name(), earlier, &value).about(key.name())),
        }
    }

    fn read_named(&mut self, key: String, value: String) -> Result<(), Finding> {
        self.check_is_source(&key)?;
        let shown = quoted(&key);
        let earlier =
            if key == "source" { Some(&*self.packed).filter(|it| !it.is_empty()) } else { self.named(&key) };
        match earlier {
            Some(earlier) if earlier != value => {
                return Err(given_twice(&shown, &quoted(earlier), &quoted(&value)).about(&key));
            }
            _ if key == "source" => self.read_packed(&value),
            _ if value.is_empty() => {
                let hint = Text::new("Give it one, or remove it.", "请给出取值，或删去它。");
                return Err(invalid(text!("{shown} has no value.", "{shown} 没有取值。"), hint).about(&key));
            }
            _ if self.named.len() + 1 >= MAX_NAMED_KEYS => {
                let message = text!(
                    "A scenario has fewer than {MAX_NAMED_KEYS} keys.",
                    "场景的参数必须少于 {MAX_NAMED_KEYS} 个。"
                );
                return Err(invalid(message, Text::default()));
            }
            _ => self.pin_named(key, value),
        }
        Ok(())
    }

    fn read_auto(&mut self, name: &str) -> Result<(), Finding> {
        if let Some(key) = named::canonical(name).filter(|_| self.kernel() == Kernel::Source) {
            self.named.iter_mut().filter(|named| named.key == key).for_each(|named| named.is_auto = true);
            return Ok(());
        }
        let tiling_keys = || self.keys().filter(|key| key.field().is_tiling());
        let Some(key) = Key::named(name).filter(|key| tiling_keys().any(|known| known == *key)) else {
            let shown = quoted(name);
            return Err(invalid(
                text!(
                    "auto lists {shown}, which is no tiling key of this kernel.",
                    "auto 中的 {shown} 不是该核函数的 Tiling 参数。"
                ),
                suggest::nearest(name, tiling_keys().map(Key::name))
                    .then(&Text::new("The link may have been cut short.", "链接可能被截断了。")),
            ));
        };
        if self.given.contains_key(&key) {
            self.auto.insert(key, ());
        }
        Ok(())
    }
}

fn not_a_pair(pair: &str) -> Finding {
    if pair.contains("://") {
        return invalid(
            Text::new("This link holds no scenario.", "该链接不包含场景。"),
            Text::new(
                "A playground link has one after its #, such as #kernel=add.",
                "Playground 的链接在 # 之后带有场景，如 #kernel=add。",
            ),
        );
    }
    let shown = quoted(pair.trim());
    invalid(
        text!("{shown} is not of the form key=value.", "{shown} 不是 key=value 的形式。"),
        Text::new(
            "A scenario reads like kernel=add&shape=8x2048. If this is a link, it may have been cut short.",
            "场景的写法如 kernel=add&shape=8x2048。如果这是链接，它可能被截断了。",
        ),
    )
}

pub fn unknown_key(name: &str) -> Finding {
    let shown = quoted(name);
    let own = name.split_once('.').map(|(_, own)| own);
    let named: Vec<String> = named::FAMILIES
        .iter()
        .filter(|family| family.ends_with('.') == own.is_some())
        .map(|family| [family, own.unwrap_or_default()].concat())
        .collect();
    invalid(
        text!("There is no key {shown}.", "没有名为 {shown} 的参数。"),
        suggest::nearest(name, Key::ALL.iter().map(|key| key.name()).chain(named.iter().map(String::as_str)))
            .then(&Text::new("The keys are the names of the form's fields.", "参数名即表单中各字段的名称。")),
    )
}

fn check_version(version: &str) -> Result<(), Finding> {
    let shown = quoted(version);
    match version.parse::<u32>() {
        Ok(FORMAT_VERSION) => Ok(()),
        Ok(later) if later > FORMAT_VERSION => Err(invalid(
            text!(
                "This link has format v={later}; this release reads v={FORMAT_VERSION}.",
                "该链接的格式为 v={later}，当前版本只能读取 v={FORMAT_VERSION}。"
            ),
            Text::new("Open it in a newer release of the playground.", "请用更新版本的 Playground 打开。"),
        )),
        _ => Err(invalid(
            text!("v cannot be {shown}.", "v 不能取 {shown}。"),
            text!("v is the format version: {FORMAT_VERSION}.", "v 是格式版本号，应为 {FORMAT_VERSION}。"),
        )),
    }
}
