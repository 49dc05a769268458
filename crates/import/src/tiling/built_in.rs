//! A tiling file's fields as the keys of a built-in kernel.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_device::DType;
use ascend_engine::files::{Manner, invalid_file};
use ascend_formats::assignments::{Assignment, folded};
use ascend_formats::number;
use ascend_report::Finding;
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::typed::{shape, to_ascii};
use ascend_spec::{Group, Kernel, Key, Scenario};

use super::TilingFile;
use crate::import::Import;

/// With fewer fields before it, one that comes again contradicts them, and begins no second tiling.
const FIELDS_OF_A_TILING: usize = 10;

type Field<'a> = (Key, &'a Assignment);

/// The scenario key for a name in a tiling.
fn key_for(field: &Assignment) -> Option<Key> {
    match folded(field.name()).as_str() {
        // What the export of a source says of its own tensors and arguments.
        _ if ["tensor.", "arg."].iter().any(|family| field.path.starts_with(family)) => None,
        "kernel" if field.written == Kernel::Source.name() => None,
        "totallength" => Some(Key::Shape),
        "usecorenum" => Some(Key::NumBlocks),
        part @ ("aic" | "aiv" | "ub" | "l1" | "l0a" | "l0b" | "l0c") => Key::named(&["chip.", part].concat()),
        // A report's list of keys that the tiler chose, and its tolerances, are no part of a tiling.
        name => Key::named(name).filter(|key| key.field().group != Group::Verification),
    }
}

pub(crate) fn holds_a_tiling(bytes: &[u8]) -> bool {
    let is_tiling_field = |field| key_for(field).is_some_and(|key| key.field().is_tiling());
    TilingFile::read("", bytes).as_ref().is_ok_and(|file| file.found.fields.iter().any(is_tiling_field))
}

fn has(fields: &[Field], key: Key) -> bool {
    fields.iter().any(|field| field.0 == key)
}

/// A field's number, or the product of its extents.
fn size(field: &Assignment) -> Option<u64> {
    let plain = to_ascii(field.value.as_deref().ok()?).to_ascii_lowercase();
    let product = || shape::read(&plain, DType::Int8).ok()?.into_iter().try_fold(1, u64::checked_mul);
    let is_list = field.name().eq_ignore_ascii_case("shape") && plain.contains(',');
    number::whole(&plain).filter(|_| !is_list).map(|whole| whole.value).or_else(product)
}

fn agree(one: &Assignment, other: &Assignment) -> bool {
    one.value == other.value || (size(one).is_some() && size(one) == size(other))
}

impl Import {
    pub(super) fn pin_built_in(&mut self, file: &TilingFile) -> Result<(), Finding> {
        let mut fields = self.last_tiling(file)?;
        // Beside a matmul's fields, the block count of the launch is usedCoreNum.
        if [Key::BaseM, Key::BaseN, Key::SingleCoreM].into_iter().any(|key| has(&fields, key)) {
            let has_count = has(&fields, Key::UsedCoreNum);
            fields.retain(|(key, _)| *key != Key::NumBlocks || !has_count);
            fields
                .iter_mut()
                .filter(|field| field.0 == Key::NumBlocks)
                .for_each(|field| field.0 = Key::UsedCoreNum);
        }
        let Some(kernels) =
            fields.iter().find(|(key, _)| key.field().is_tiling()).map(|(key, _)| key.field().kernels)
        else {
            self.notes.extend(file.unused_note(|_| false));
            let fact = Text::new("it holds no tiling field.", "其中没有任何 Tiling 字段。");
            let hint = Text::new(
                "CANN logs a tiling with ASCEND_GLOBAL_LOG_LEVEL=1 and ASCEND_SLOG_PRINT_TO_STDOUT=1. Lines such as baseM = 128 or tileLength = 2048 work too.",
                "设置 ASCEND_GLOBAL_LOG_LEVEL=1 和 ASCEND_SLOG_PRINT_TO_STDOUT=1 后，CANN 会在日志中打印 Tiling；也可以直接写 baseM = 128 或 tileLength = 2048 这样的行。",
            );
            return file.holds_none(&fact, hint);
        };
        let typed = self.scenario.clone();
        self.require_kernel(if kernels.contains(&Kernel::Add) { Kernel::Add } else { Kernel::Matmul });
        self.scenario.unpin_all();
        self.add_context(file, &mut fields, (self.files.manner == Manner::Command).then_some(&typed));
        // An export names these unless they have their defaults.
        if self.files.manner == Manner::Page && has(&fields, Key::Kernel) && has(&fields, Key::Chip) {
            let implied = |key: &&Key| key.field().group == Group::CustomChip || **key == Key::OffsetStep;
            Key::ALL.iter().filter(implied).for_each(|key| self.scenario.unset(*key));
        }

        if let Some(&(_, ka)) =
            fields.iter().find(|(key, _)| *key == Key::Ka).filter(|_| !has(&fields, Key::K))
        {
            fields.push((Key::K, ka));
        }
        if has(&fields, Key::TileNum) && !has(&fields, Key::Scheme) {
            self.settle_tile_num(file, &mut fields)?;
        }
        // Whether a key applies depends on those declared before it.
        fields.sort_by_key(|(key, _)| *key);
        fields.iter().try_for_each(|(key, field)| self.pin(file, *key, field))?;
        self.explain_gaps(file, &fields);
        Ok(())
    }

    /// The known fields. A log can hold many tilings; a field that comes again with another value is in the next.
    fn last_tiling<'a>(&mut self, file: &'a TilingFile) -> Result<Vec<Field<'a>>, Finding> {
        let mut fields = Vec::<Field>::new();
        let mut tilings = 1;
        file.refuse_batches()?;
        // Fields that came again with the same values: the same tiling once more, or the start of the next.
        let mut again = Vec::<Field>::new();
        for field in &file.found.fields {
            let Some(key) = key_for(field) else { continue };
            if has(&again, key) {
                again.clear();
            }
            let is_one_tiling = fields.len() < FIELDS_OF_A_TILING || field.is_statement;
            match fields.iter_mut().find(|known| known.0 == key) {
                Some((_, earlier)) if agree(earlier, field) => {
                    // The extents say more than their product.
                    if field.name().eq_ignore_ascii_case("shape") {
                        *earlier = field;
                    }
                    again.push((key, field));
                    continue;
                }
                Some((_, earlier)) if is_one_tiling => {
                    file.value(earlier).and(file.value(field))?;
                    let key = key.name();
                    let lines = [earlier.line, field.line].map(|line| line.to_string()).join(", ");
                    let fact = text!(
                        "{key} has two values, in lines {lines}.",
                        "{key} 有两个不同的值，分别在第 {lines} 行。"
                    );
                    return Err(invalid_file(
                        file.name,
                        &fact,
                        Text::new("Keep one of them.", "请只保留一个。"),
                    ));
                }
                Some(_) => (fields, tilings) = (core::mem::take(&mut again), tilings + 1),
                None => {}
            }
            fields.push((key, field));
        }
        if tilings > 1 {
            self.notes.push(text!(
                "The file holds {tilings} tilings; the last is used.",
                "文件中有 {tilings} 份 Tiling，使用最后一份。"
            ));
        }
        Ok(fields)
    }

    /// Adds what the comment above exported C++ says. It yields to the code, which may have been edited since, and to
    /// the keys that `typed` has set.
    fn add_context<'a>(&self, file: &'a TilingFile, fields: &mut Vec<Field<'a>>, typed: Option<&Scenario>) {
        let mut kernel = self.scenario.kernel();
        for pair in &file.found.context {
            let Some(key) = key_for(pair) else { continue };
            let is_typed = typed.is_some_and(|typed| {
                let is_kept = typed.get(key) == self.scenario.get(key);
                typed.is_set(key) && is_kept && !key.field().is_tiling()
            });
            // The result's type goes with that of the inputs.
            if is_typed
                || !key.field().kernels.contains(&kernel)
                || (key == Key::OutType && !has(fields, Key::Dtype))
            {
                continue;
            }
            if key == Key::Kernel {
                kernel = Kernel::ALL.iter().copied().find(|it| it.name() == pair.written).unwrap_or(kernel);
            }
            match fields.iter_mut().find(|known| known.0 == key) {
                Some((Key::Shape, total)) if agree(total, pair) => *total = pair,
                Some(_) => {}
                None => fields.push((key, pair)),
            }
        }
    }

    /// The course's tileNum is not that of the samples with a tail.
    fn settle_tile_num(&mut self, file: &TilingFile, fields: &mut Vec<Field>) -> Result<(), Finding> {
        if file.found.fields.iter().any(|field| folded(field.name()) == "lasttilelength") {
            fields.retain(|(key, _)| *key != Key::TileNum);
            self.notes.push(Text::new(
                "Beside lastTileLength, tileNum follows from tileLength, so it is not pinned.",
                "有 lastTileLength 时，tileNum 可由 tileLength 推出，因此未固定。",
            ));
        } else {
            self.scenario.set(Key::Scheme, "even")?;
            self.notes.push(Text::new(
                "tileNum is taken as the official course counts it, with scheme=even.",
                "tileNum 按官方课程的口径理解，并使用 scheme=even。",
            ));
        }
        Ok(())
    }

    fn pin(&mut self, file: &TilingFile, key: Key, field: &Assignment) -> Result<(), Finding> {
        let mut typed = to_ascii(file.value(field)?);
        // Ka, Kb and singleCoreK follow K, unless they are wrong.
        let is_k =
            number::whole(&typed).is_some_and(|it| it.value == u64::from(self.scenario.integer(Key::K)));
        if is_k && matches!(key, Key::Ka | Key::Kb | Key::SingleCoreK) {
            return Ok(());
        }
        if key == Key::Shape {
            typed = Self::as_extents(file, field, typed)?;
        }
        self.scenario.set(key, &typed).map_err(|refusal| file.refused(field, &refusal))?;
        self.notes.extend(self.scenario.reading(key.name(), &typed));
        Ok(())
    }

    /// A `totalLength` is one number, whatever its spelling. Under `shape` a comma separates extents, as in a link.
    fn as_extents(file: &TilingFile, field: &Assignment, typed: String) -> Result<String, Finding> {
        if field.name().eq_ignore_ascii_case("shape") || typed.starts_with(['[', '(']) {
            return Ok(typed);
        }
        if number::whole(&typed).is_some() {
            return Ok(typed.replace(',', ""));
        }
        let name = field.name();
        let written = quoted(&field.written);
        let message = text!("{name} cannot be {written}.", "{name} 不能取 {written}。");
        Err(file.refusal(field, message, Text::new("It takes one whole number.", "应为一个整数。")))
    }

    fn explain_gaps(&mut self, file: &TilingFile, fields: &[Field]) {
        let scenario = &self.scenario;
        let missing = || scenario.keys().filter(|key| !has(fields, *key));
        let is_choice = |key: &Key| {
            key.field().is_tiling() && !matches!(key, Key::TileNum | Key::Ka | Key::Kb | Key::SingleCoreK)
        };
        let auto = missing().filter(is_choice).map(Key::name).collect::<Vec<_>>().join(", ");
        let kept = missing()
            .filter(|key| key.field().group == Group::Problem || matches!(key, Key::Chip | Key::Scheme));
        let kept = kept.filter_map(|key| Some(format!("{}={}", key.name(), scenario.get(key)?)));
        let kept = kept.collect::<Vec<_>>().join(", ");

        let notes = [
            (&auto, text!("Missing, and left to the tiler: {auto}.", "以下字段缺失，改为自动选择：{auto}。")),
            (&kept, text!("Not in the file, and assumed: {kept}.", "以下内容文件中没有，沿用：{kept}。")),
        ];
        self.notes.push(file.read_note(fields.len()));
        self.notes.extend(notes.into_iter().filter(|(list, _)| !list.is_empty()).map(|(_, note)| note));
        self.notes.extend(file.unused_note(|field| key_for(field).is_some()));
    }
}
