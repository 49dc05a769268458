//! Which of a source's tiling fields each name in a file stands for.

use alloc::collections::BTreeMap;
use alloc::{format, string::String, vec::Vec};

use ascend_engine::files::Manner;
use ascend_formats::assignments::{Assignment, LAUNCH, folded, last_name};
use ascend_formats::number;
use ascend_lang::{Interface, Parameter};
use ascend_report::Finding;
use ascend_source::settings;
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::typed::to_ascii;
use ascend_spec::{Key, Scenario};

use super::context::is_context;
use crate::tiling::TilingFile;

pub(super) const NUM_BLOCKS: &str = "numBlocks";

/// A key, and the assignment that gives its value.
pub(super) struct Pin<'a> {
    pub key: String,
    pub field: &'a Assignment,
}

/// What a tiling can set in one source.
pub(super) struct Fields<'a> {
    interface: &'a Interface,
    /// The tiling's fields, by the [`folded`] last part of their names.
    by_name: BTreeMap<String, Vec<&'a Parameter>>,
    /// Whether the file names a block count as a member too, beside any that stands alone.
    has_two_counts: bool,
}

impl<'a> Fields<'a> {
    pub fn new(interface: &'a Interface, file: &TilingFile) -> Self {
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for field in &interface.tiling {
            by_name.entry(folded(last_name(&field.name))).or_default().push(field);
        }
        let has_two_counts = file.found.fields.iter().any(|it| it.is_block_count() && it.path.contains('.'));
        Self { interface, by_name, has_two_counts }
    }

    fn is_main(&self) -> bool {
        self.interface.entry == "main"
    }

    /// The keys that `found` can mean. There are several where nested structs have fields of one name, and the file
    /// does not say which. A `main` makes its tiling as it runs, so there they are those of `TCubeTiling`.
    fn keys(&self, found: &Assignment) -> Vec<String> {
        if is_context(found) {
            return Vec::new();
        }
        if self.is_main() {
            let key = Key::named(&folded(found.name()));
            let key = key.filter(|key| (Key::UsedCoreNum..=Key::SingleCoreK).contains(key));
            return key.map(|key| format!("tiling.{}", key.name())).into_iter().collect();
        }
        let namesakes = self.by_name.get(&folded(found.name())).map_or(&[][..], Vec::as_slice);
        // An export gives the launch's count first, and may then give a field of the same name.
        let is_launch = found.path == LAUNCH || (found.path == NUM_BLOCKS && self.has_two_counts);
        if found.is_block_count() && (namesakes.is_empty() || is_launch) {
            return [NUM_BLOCKS.into()].into();
        }
        let likeness = |field: &Parameter| {
            let parts = field.name.rsplit('.').zip(found.path.rsplit('.'));
            let shared = parts.take_while(|(own, given)| folded(own) == folded(given)).count();
            (shared, last_name(&field.name) == found.name(), shared == field.name.split('.').count())
        };
        let best = namesakes.iter().map(|field| likeness(field)).max();
        namesakes
            .iter()
            .filter(|it| Some(likeness(it)) == best)
            .map(|it| format!("tiling.{}", it.name))
            .collect()
    }

    /// The last assignment to each key: a log can hold many tilings, and the last is the one that ran.
    pub fn pins<'f>(&self, file: &'f TilingFile, notes: &mut Vec<Text>) -> Result<Vec<Pin<'f>>, Finding> {
        let mut last = BTreeMap::<String, &Assignment>::new();
        let mut repeated = Vec::new();
        // A report has other numbers beside its tiling.
        let is_report = file.found.fields.iter().any(|field| field.path == "scenario");
        for field in file.found.fields.iter().filter(|field| !is_report || field.path.starts_with("tiling."))
        {
            let mut keys = self.keys(field);
            if let [one, other, ..] = &keys[..] {
                let name = quoted(&field.path);
                let message =
                    text!("{name} can be {one} or {other}.", "{name} 可能指 {one}，也可能指 {other}。");
                let hint = Text::new("Write the field's whole name.", "请写出字段的完整名称。");
                return Err(file.refusal(field, message, hint));
            }
            let Some(key) = keys.pop() else { continue };
            if last.insert(key, field).is_some_and(|earlier| earlier.value != field.value) {
                repeated.push(field.name());
            }
        }
        notes.extend(TilingFile::listed(repeated.into_iter().map(quoted)).map(|names| {
            text!(
                "Given more than once, and the last is used: {names}.",
                "以下字段出现多次，使用最后一个值：{names}。"
            )
        }));
        let mut pins: Vec<Pin> = last.into_iter().map(|(key, field)| Pin { key, field }).collect();
        pins.sort_by_key(|pin| pin.field.line);
        Ok(pins)
    }

    /// The value as its key takes it. In a file, commas separate values only for an array.
    fn spell(&self, file: &TilingFile, pin: &Pin) -> Result<String, Finding> {
        let typed = to_ascii(file.value(pin.field)?);
        let own = self.interface.tiling.iter().find(|it| pin.key.strip_prefix("tiling.") == Some(&it.name));
        let is_array = own.is_some_and(|it| it.type_name.contains('[') || it.value.contains(','));
        let items: Vec<String> = match is_array {
            true => number::without_brackets(&typed).split(',').map(settings::in_digits).collect(),
            false if pin.key == NUM_BLOCKS => [typed.clone()].into(),
            false => [settings::in_digits(&typed)].into(),
        };
        let is_value = |item: &String| {
            number::real(item).is_some() || ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(item))
        };
        if items.iter().all(is_value) {
            return Ok(items.join(","));
        }
        let name = pin.field.name();
        let written = quoted(&pin.field.written);
        let hint = Text::new("Write the number itself.", "请直接写出数值。");
        Err(file.refusal(pin.field, text!("{name} cannot be {written}.", "{name} 不能取 {written}。"), hint))
    }

    /// Whether the user has pinned `key`. In a `main` a key may name the tiling's place in a larger struct first.
    fn is_pinned(&self, scenario: &Scenario, key: &str) -> bool {
        let is_the_same = |given: &str| {
            given == key
                || (self.is_main() && given.starts_with("tiling.") && last_name(given) == last_name(key))
        };
        if key == NUM_BLOCKS {
            scenario.is_set(Key::NumBlocks)
        } else {
            scenario.named_keys().any(|it| is_the_same(it.0))
        }
    }

    fn none_found(&self, file: &TilingFile) -> Result<(), Finding> {
        let fact =
            Text::new("it holds no field of this kernel's tiling.", "其中没有该核函数的任何 Tiling 字段。");
        let hint = match self.is_main() {
            true => Text::new(
                "In a whole program, only the fields of a matmul's tiling can be pinned. Set entry to the kernel.",
                "运行整个程序时，只能固定 Matmul Tiling 的字段。请把 entry 设为核函数。",
            ),
            false => settings::choices("", self.interface.tiling.iter().map(|it| &*it.name)),
        };
        file.holds_none(&fact, hint)
    }

    /// Pins what the file gives, and returns the pins that took effect.
    pub fn pin<'f>(
        &self,
        file: &'f TilingFile,
        manner: Manner,
        scenario: &mut Scenario,
        notes: &mut Vec<Text>,
    ) -> Result<Vec<Pin<'f>>, Finding> {
        let mut pins = self.pins(file, notes)?;
        let unused = file.unused_note(|field| is_context(field) || !self.keys(field).is_empty());
        if pins.is_empty() {
            notes.extend(unused);
            return self.none_found(file).map(|()| pins);
        }
        if self.is_main() {
            file.refuse_batches()?;
        }
        if manner == Manner::Page {
            let blocks = scenario.given_integer(Key::NumBlocks);
            scenario.unpin_all();
            // Only an operator has a tiling function to choose the count again.
            if self.interface.tensors.iter().all(|tensor| tensor.dtypes.is_empty()) {
                scenario.edit(Key::NumBlocks, blocks.map(Into::into));
            }
        }
        let is_beaten = |pin: &mut Pin| manner == Manner::Command && self.is_pinned(scenario, &pin.key);
        let beaten: Vec<String> = pins.extract_if(.., is_beaten).map(|pin| pin.key).collect();
        for pin in &pins {
            scenario
                .set_named(&pin.key, &self.spell(file, pin)?)
                .map_err(|why| file.refused(pin.field, &why))?;
            notes.extend(scenario.reading(&pin.key, &pin.field.written.replace(',', "")));
        }

        notes.push(file.read_note(pins.len()));
        notes.extend(TilingFile::listed(beaten.into_iter()).map(|keys| {
            text!(
                "Your own keys are kept in place of the file's: {keys}.",
                "以下参数以你指定的值为准，未采用文件中的值：{keys}。"
            )
        }));
        let missing = self
            .interface
            .tiling
            .iter()
            .filter(|it| scenario.named(&format!("tiling.{}", it.name)).is_none());
        notes.extend(TilingFile::listed(missing.map(|it| it.name.clone())).map(|names| {
            text!(
                "Missing, and left to the source, or 0 where it sets none: {names}.",
                "以下字段缺失，沿用源码给出的值，源码未给出时为 0：{names}。"
            )
        }));
        notes.extend(unused);
        Ok(pins)
    }
}
