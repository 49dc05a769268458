//! The keys of a source that may be worth tuning, each with some values. Their names are all that there is to go by.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_device::KernelKind;
use ascend_lang::{Parameter, Program};
use ascend_report::view::FormField;
use ascend_spec::Key;

use crate::constants;
use crate::setup::Setup;

const MOST_KNOBS: usize = 6;
/// The knobs that are ticked to begin with have at most this many combinations.
const MOST_COMBINATIONS: usize = 100;

const OF_BUFFERS: [&str; 2] = ["buf", "stage"];
const OF_CORES: [&str; 5] = ["corenum", "numcore", "blockdim", "blocknum", "numblock"];
const OF_TILES: [&str; 7] = ["tile", "chunk", "base", "split", "buf", "ubsize", "perloop"];
/// These follow from the chip or from other numbers.
const NO_CHOICE: [&str; 8] = ["align", "byte", "total", "tail", "last", "remain", "big", "small"];

struct Knob {
    key: String,
    now: String,
    values: Vec<u64>,
    /// The source is likely to follow a change of it alone.
    is_free: bool,
}

/// Some counts up to `cores`, with the present one.
fn counts(cores: u64, now: u64) -> Vec<u64> {
    let mut counts: Vec<u64> =
        [8, 16, 32, cores / 2, cores].into_iter().filter(|it| *it <= cores).chain([now]).collect();
    counts.retain(|count| *count > 0);
    counts.sort_unstable();
    counts.dedup();
    counts
}

fn has_word(key: &str, words: &[&str]) -> bool {
    let name = key.rsplit('.').next().unwrap_or(key).replace('_', "").to_ascii_lowercase();
    words.iter().any(|word| name.contains(word))
}

/// `None` if the name does not sound like a choice.
fn values(name: &str, now: u64, cores: u64) -> Option<Vec<u64>> {
    let has = |words: &[&str]| has_word(name, words);
    if now == 0 || has(&NO_CHOICE) {
        None
    } else if has(&OF_BUFFERS) && now <= 2 {
        Some([1, 2].into())
    } else if has(&OF_CORES) && now <= cores {
        Some(counts(cores, now))
    } else {
        let smaller = [4, 2].into_iter().filter(|part| now.is_multiple_of(*part)).map(|part| now / part);
        has(&OF_TILES).then(|| smaller.chain([1, 2, 4].map(|times| now.saturating_mul(times))).collect())
    }
}

/// A field's `choices` are the values. It `is_set` if it is among the first to try.
pub(crate) fn of(setup: &Setup) -> Vec<FormField> {
    let interface = &setup.interface;
    let chip = setup.scenario.chip();
    let is_on_vector_cores = match setup.prepared.as_ref().map(|prepared| &prepared.program) {
        Some(Ok(Program::Kernel(kernel))) => {
            matches!(kernel.launch().kind, KernelKind::Vector | KernelKind::Mix0To1)
        }
        _ => !setup.is_matmul(),
    };
    let cores = u64::from(if is_on_vector_cores { chip.vector_cores } else { chip.cube_cores });
    let is_operator = interface.tensors.iter().any(|tensor| !tensor.dtypes.is_empty());

    let constants = interface.constants.iter().filter_map(|constant| {
        let family = if constant.is_default { "define." } else { constants::FAMILY };
        let key = format!("{family}{}", constant.name);
        let now = setup.scenario.named(&key).map_or(Some(constant.value), |given| given.parse().ok())?;
        Some(Knob { values: values(&constant.name, now, cores)?, now: now.to_string(), key, is_free: true })
    });
    let of_launch = |family: &str, parameter: &Parameter| {
        // The matmul tiler fits its other fields to these. An operator's tiling function has already run.
        let is_base = ["baseM", "baseN", "baseK"].iter().any(|end| parameter.name.ends_with(end));
        let values = match parameter.value.parse().ok()? {
            _ if is_base && interface.uses_our_tiler => [64, 128, 256].into(),
            now => values(&parameter.name, now, cores).filter(|_| !setup.is_matmul())?,
        };
        let key = format!("{family}{}", parameter.name);
        Some(Knob { key, now: parameter.value.clone(), values, is_free: is_base || !is_operator })
    };
    let arguments = interface.arguments.iter().filter_map(|it| of_launch("arg.", it));
    let fields = interface.tiling.iter().filter_map(|it| of_launch("tiling.", it));
    let mut knobs: Vec<Knob> = constants.chain(arguments).chain(fields).collect();

    let now = u64::from(interface.num_blocks);
    // Where the source has a number for its blocks, that is what to change, unless the scenario overrules it.
    let is_of_blocks = |knob: &Knob| has_word(&knob.key, &OF_CORES);
    if setup.scenario.is_set(Key::NumBlocks) {
        knobs.retain(|knob| !is_of_blocks(knob));
    }
    let has_own = knobs.iter().any(|knob| knob.is_free && is_of_blocks(knob) && knob.now == now.to_string());
    if !interface.entry.is_empty() && !setup.is_matmul() && !has_own {
        let is_free = setup.sources.iter().any(|file| file.text.contains("GetBlockNum"));
        let now_in_words = if now == 0 { String::new() } else { now.to_string() };
        knobs.insert(
            0,
            Knob { key: "numBlocks".into(), now: now_in_words, values: counts(cores, now), is_free },
        );
    }
    knobs.sort_by_key(|knob| !knob.is_free);
    let mut combinations = 1;
    let field = |(place, knob): (usize, Knob)| {
        combinations *= knob.values.len();
        FormField {
            name: knob.key.split_once('.').map_or(&*knob.key, |(_, name)| name).into(),
            is_set: place == 0 || (knob.is_free && combinations <= MOST_COMBINATIONS),
            choices: knob.values.iter().map(u64::to_string).collect(),
            key: knob.key,
            value: knob.now,
            ..FormField::default()
        }
    };
    knobs.into_iter().take(MOST_KNOBS).enumerate().map(field).collect()
}
