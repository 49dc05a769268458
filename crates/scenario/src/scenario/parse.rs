//! Reads a scenario's text form.

use alloc::{string::String, vec, vec::Vec};

use super::{FORMAT_VERSION, Key, MAX_TEXT_BYTES, Scenario, link, suggest, value::to_ascii};
use crate::text::{Grouped, Text, quoted, text};
use crate::{Code, Finding};

/// More than this many problems say nothing new.
const MAX_PROBLEMS: usize = 8;

fn invalid(message: Text, hint: Text) -> Finding {
    Finding::new(Code::InvalidScenario, message, hint)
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
        let mut scenario = Self::default();
        if text.len() > MAX_TEXT_BYTES {
            let (size, most) = (Grouped(text.len() as u64), Grouped(MAX_TEXT_BYTES as u64));
            let problem = invalid(
                text!(
                    "The scenario is {size} bytes long; the limit is {most}.",
                    "场景文本长 {size} 字节，上限为 {most}。"
                ),
                Text::new("Check that only the link was pasted.", "请确认只粘贴了链接。"),
            );
            return (scenario, vec![problem]);
        }

        let (mut pairs, mut auto, mut problems) = (Vec::new(), Vec::new(), Vec::new());
        for pair in link::fragment(text).split('&').filter(|pair| !pair.trim().is_empty()) {
            let Some((name, value)) = pair.split_once('=') else {
                problems.push(not_a_pair(pair));
                continue;
            };
            let (name, value) = (to_ascii(&link::decode(name)).replace(' ', ""), link::decode(value));
            if name.eq_ignore_ascii_case("v") {
                problems.extend(check_version(&to_ascii(&value)).err());
            } else if name.eq_ignore_ascii_case("auto") {
                auto.extend(to_ascii(&value).replace(' ', "").split(',').map(String::from));
            } else if let Some(key) = Key::named(&name) {
                pairs.push((key, value));
            } else {
                problems.push(unknown_key(&name));
            }
        }

        // Whether a key applies depends only on keys declared before it.
        pairs.sort_by_key(|(key, _)| *key);
        for (key, value) in pairs {
            problems.extend(scenario.read_pair(key, &value).err());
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
            earlier => {
                let name = key.name();
                Err(invalid(
                    text!(
                        "{name} is given twice, as {earlier} and as {value}.",
                        "{name} 出现了两次：{earlier} 和 {value}。"
                    ),
                    Text::new("Keep one of them.", "请只保留一个。"),
                ))
            }
        }
    }

    fn read_auto(&mut self, name: &str) -> Result<(), Finding> {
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
            self.auto.insert(key);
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

pub(crate) fn unknown_key(name: &str) -> Finding {
    let shown = quoted(name);
    invalid(
        text!("There is no key {shown}.", "没有名为 {shown} 的参数。"),
        suggest::nearest(name, Key::ALL.iter().map(|key| key.name()))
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
