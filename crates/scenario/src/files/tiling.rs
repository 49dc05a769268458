//! A tiling from CANN's log, from the binary struct, or from `name = value` lines or JSON.

use alloc::{string::String, string::ToString, vec::Vec};

use ascend_device::TCubeTiling;
use ascend_formats::assignments::{self, Assignment};

use super::{Import, bad_value, decode, invalid_file};
use crate::text::{Text, quoted, text};
use crate::{Finding, Kernel, Key, Scenario};

/// Fields of `TCubeTiling` that say nothing about how the work is cut.
const BOOKKEEPING: &[&str] =
    &["translength", "share", "used", "depthal1", "depthbl1", "ratio", "layoutinfo", "mxtype", "batch"];

/// More than one tiling has of fields whose names begin with `batch`.
const BATCH_FIELDS: usize = 16;

/// What CANN's tiler puts before the reason why it failed.
const TILER_MARK: &str = "MatmulApi Tiling";

/// The scenario key for a name in a tiling.
fn key_for(name: &str) -> Option<Key> {
    match name.replace('_', "").to_ascii_lowercase().as_str() {
        "totallength" => Some(Key::Shape),
        "usecorenum" => Some(Key::NumBlocks),
        // A name is read from its last dot on, so `chip.ub` arrives as `ub`.
        part @ ("aic" | "aiv" | "ub" | "l1" | "l0a" | "l0b" | "l0c") => Key::named(&["chip.", part].concat()),
        // A report's list of keys that the tiler chose, and its tolerances, are no part of a tiling.
        name => Key::named(name).filter(|key| key.field().group != crate::Group::Verification),
    }
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.len() == TCubeTiling::BYTES
        && ascend_formats::text::decode(bytes).is_none_or(|text| assignments::read(&text).is_empty())
        && bytes.contains(&0)
}

pub(super) fn holds_a_tiling(bytes: &[u8]) -> bool {
    let is_tiling_field =
        |found: &Assignment| key_for(&found.name).is_some_and(|key| key.field().is_tiling());
    is_binary(bytes)
        || ascend_formats::text::decode(bytes)
            .is_some_and(|text| assignments::read(&text).iter().any(is_tiling_field))
}

fn from_struct(bytes: &[u8]) -> Option<Vec<Assignment>> {
    let bytes = bytes.first_chunk().filter(|_| is_binary(bytes))?;
    let field =
        |name: &str, value: u32| Assignment { name: name.into(), value: (value as i32).to_string(), line: 0 };
    let batches = [("batchM", 22), ("batchN", 23), ("BatchNum", 48)]
        .map(|(name, index)| field(name, u32::from_le_bytes(bytes.as_chunks().0[index])));
    Some(
        TCubeTiling::from_bytes(bytes)
            .fields_mut()
            .map(|(_, name, value)| field(name, *value))
            .chain(batches)
            .collect(),
    )
}

pub(crate) fn read(name: &str, bytes: &[u8]) -> Result<Vec<Assignment>, Finding> {
    from_struct(bytes).map_or_else(|| Ok(assignments::read(&decode(name, bytes)?)), Ok)
}

/// Looks at each batch field's last value, which is that of the tiling that is used.
fn refuse_batches(name: &str, found: &[Assignment]) -> Result<(), Finding> {
    let mut seen = Vec::new();
    let batches = found.iter().rev().filter(|field| field.name.to_ascii_lowercase().starts_with("batch"));
    let mut last = batches.take(BATCH_FIELDS).filter(|field| {
        let is_new = !seen.contains(&&field.name);
        seen.push(&field.name);
        is_new
    });
    let Some(field) = last.find(|field| !["0", "1"].contains(&field.value.as_str())) else { return Ok(()) };
    let (field, value) = (quoted(&field.name), quoted(&field.value));
    let fact = text!(
        "{field} is {value}, and batch matmul is not modelled.",
        "{field} 为 {value}，而批量矩阵乘尚未建模。"
    );
    let hint = Text::new("Give the tiling of one matrix.", "请提供单个矩阵的 Tiling。");
    let mut refusal = invalid_file(name, &fact, hint);
    refusal.code = crate::Code::NotModelled;
    Err(refusal)
}

impl Import {
    /// Pins the tiling that the file gives, in place of the present one, and takes its shape.
    ///
    /// # Errors
    /// The file holds no tiling, or a value that cannot be.
    pub fn tiling(&mut self, name: &str, bytes: &[u8]) -> Result<(), Finding> {
        let found = read(name, bytes)?;
        // A whole report says what ran more exactly than its fields do.
        if let Some(Ok(scenario)) =
            found.iter().find(|field| field.name == "scenario").map(|field| Scenario::parse(&field.value))
        {
            let name = quoted(super::base_name(name));
            self.scenario = scenario;
            self.notes = alloc::vec![text!(
                "{name} is a report, so its whole scenario replaces the present one.",
                "{name} 是一份报告，已用其中的完整场景替换当前场景。"
            )];
            return Ok(());
        }
        let mut fields = self.last_tiling(name, &found)?;
        let has = |fields: &[(Key, &Assignment)], key| fields.iter().any(|field| field.0 == key);
        // Beside a matmul's fields, the block count of the launch is usedCoreNum.
        if [Key::BaseM, Key::BaseN, Key::SingleCoreM].into_iter().any(|key| has(&fields, key)) {
            let has_count = has(&fields, Key::UsedCoreNum);
            fields.retain(|(key, _)| *key != Key::NumBlocks || !has_count);
            fields
                .iter_mut()
                .filter(|field| field.0 == Key::NumBlocks)
                .for_each(|field| field.0 = Key::UsedCoreNum);
        }
        let Some(kernel) =
            fields.iter().find(|(key, _)| key.field().is_tiling()).map(|(key, _)| key.field().kernels)
        else {
            if let Some(reason) = decode(name, bytes)?.lines().find_map(|line| line.split_once(TILER_MARK)) {
                let reason = quoted(reason.1.trim_start_matches([' ', ':']).trim_end());
                let fact = text!(
                    "CANN's tiler gave no tiling. It logged {reason}.",
                    "CANN 的 Tiling 算法没有给出结果，日志为 {reason}。"
                );
                let hint = Text::new(
                    "Mend what the host program passes to it, and run again.",
                    "请修正 Host 程序传入的参数后重新运行。",
                );
                return Err(invalid_file(name, &fact, hint));
            }
            let fact = Text::new("it holds no tiling field.", "其中没有任何 Tiling 字段。");
            let hint = Text::new(
                "CANN logs a tiling with ASCEND_GLOBAL_LOG_LEVEL=1 and ASCEND_SLOG_PRINT_TO_STDOUT=1. Lines such as baseM = 128 or tileLength = 2048 work too.",
                "设置 ASCEND_GLOBAL_LOG_LEVEL=1 和 ASCEND_SLOG_PRINT_TO_STDOUT=1 后，CANN 会在日志中打印 Tiling；也可以直接写 baseM = 128 或 tileLength = 2048 这样的行。",
            );
            return Err(invalid_file(name, &fact, hint));
        };
        self.require_kernel(if kernel.contains(&Kernel::Add) { Kernel::Add } else { Kernel::Matmul });
        self.scenario.unpin_all();

        if let Some(&(_, ka)) =
            fields.iter().find(|(key, _)| *key == Key::Ka).filter(|_| !has(&fields, Key::K))
        {
            fields.push((Key::K, ka));
        }
        if has(&fields, Key::TileNum) && !has(&fields, Key::Scheme) {
            if found.iter().any(|field| field.name.eq_ignore_ascii_case("lastTileLength")) {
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
        }
        // Whether a key applies depends on those declared before it.
        for (key, field) in Key::ALL.iter().filter_map(|key| fields.iter().find(|field| field.0 == *key)) {
            // Ka, Kb and singleCoreK follow K, unless they are wrong.
            let follows_k = matches!(key, Key::Ka | Key::Kb | Key::SingleCoreK)
                && self.scenario.integer(Key::K).to_string() == field.value;
            if !follows_k {
                self.scenario
                    .set(*key, &field.value)
                    .map_err(|refusal| bad_value(name, field.line, &refusal))?;
            }
        }
        self.explain_gaps(name, &fields, &found);
        Ok(())
    }

    /// The known fields. A log can hold many tilings; a field that comes again with another value is in the next.
    fn last_tiling<'a>(
        &mut self,
        name: &str,
        found: &'a [Assignment],
    ) -> Result<Vec<(Key, &'a Assignment)>, Finding> {
        let (mut fields, mut tilings) = (Vec::<(Key, &Assignment)>::new(), 1);
        refuse_batches(name, found)?;
        // Fields that came again with the same values: the same tiling once more, or the start of the next.
        let mut again = Vec::<(Key, &Assignment)>::new();
        for field in found {
            let Some(key) = key_for(&field.name) else { continue };
            if again.iter().any(|known| known.0 == key) {
                again.clear();
            }
            match fields.iter().find(|known| known.0 == key) {
                Some((_, earlier)) if earlier.value == field.value => {
                    again.push((key, field));
                    continue;
                }
                // Too few fields for a tiling came between the two, so this is a contradiction.
                Some((_, earlier)) if fields.len() < 10 => {
                    let (key, lines) =
                        (key.name(), [earlier.line, field.line].map(|line| line.to_string()).join(", "));
                    let fact = text!(
                        "{key} has two values, in lines {lines}.",
                        "{key} 有两个不同的值，分别在第 {lines} 行。"
                    );
                    return Err(invalid_file(name, &fact, Text::new("Keep one of them.", "请只保留一个。")));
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

    fn explain_gaps(&mut self, name: &str, fields: &[(Key, &Assignment)], found: &[Assignment]) {
        let (name, count, scenario) = (quoted(super::base_name(name)), fields.len(), &self.scenario);
        self.notes.push(text!("Read {count} fields from {name}.", "已从 {name} 读取 {count} 个字段。"));
        let missing = || scenario.keys().filter(|key| fields.iter().all(|field| field.0 != *key));
        let is_choice = |key: &Key| {
            key.field().is_tiling() && !matches!(key, Key::TileNum | Key::Ka | Key::Kb | Key::SingleCoreK)
        };
        let auto: Vec<&str> = missing().filter(is_choice).map(Key::name).collect();
        let kept = missing().filter(|key| {
            key.field().group == crate::Group::Problem || matches!(key, Key::Chip | Key::Scheme)
        });
        let kept: Vec<String> =
            kept.filter_map(|key| Some(alloc::format!("{}={}", key.name(), scenario.get(key)?))).collect();
        let is_unknown = |field: &&Assignment| {
            key_for(&field.name).is_none()
                && !BOOKKEEPING.iter().any(|part| field.name.to_ascii_lowercase().contains(part))
        };
        let unknown: Vec<String> =
            found.iter().filter(is_unknown).take(8).map(|field| quoted(&field.name)).collect();

        let (auto, kept, unknown) = (auto.join(", "), kept.join(", "), unknown.join(", "));
        let notes = [
            (&auto, text!("Missing, and left to the tiler: {auto}.", "以下字段缺失，改为自动选择：{auto}。")),
            (&kept, text!("Not in the file, and assumed: {kept}.", "以下内容文件中没有，沿用：{kept}。")),
            (&unknown, text!("Not used: {unknown}.", "未使用：{unknown}。")),
        ];
        self.notes.extend(notes.into_iter().filter(|(list, _)| !list.is_empty()).map(|(_, note)| note));
    }
}
