//! The tilings worth trying for Add, and their quick formula.

use alloc::{vec, vec::Vec};

use ascend_device::record::Rates;
use ascend_device::{Chip, Feature};
use ascend_kernels::add::Scheme;
use ascend_spec::{Key, Scenario, Value};

use crate::ranking::{Ranking, options, overlapped, sort_by_cost};

/// The list is to offer a choice, and not ten tile lengths for one core count.
const CHOICES_PER_LAUNCH: usize = 3;
/// Each of three queues hands out, queues, delivers and takes back a buffer.
const QUEUE_CALLS_PER_TILE: f64 = 12.0;

pub(crate) fn rank(scenario: &Scenario, length: u64) -> Ranking {
    let chip = scenario.chip();
    let dtype = scenario.dtype();
    let given = |key| scenario.given_integer(key);
    let rates = chip.rates();
    let unit = dtype.per_block();
    let is_balanced = scenario.word(Key::Scheme) == "balanced";
    let can_pad = chip.arch.supports(Feature::DataCopyPad) && scenario.word(Key::Copy) != "plain";
    let cores: Vec<u32> = (1..=chip.vector_cores).collect();
    let mut scored = Vec::new();
    let mut ranked = 0;
    // The other schemes lose the remainder of their division.
    for blocks in options(given(Key::NumBlocks), &cores) {
        let share =
            length.div_ceil(blocks.into()).next_multiple_of(if is_balanced { unit } else { 1 }).max(1);
        let is_ragged = !share.is_multiple_of(unit);
        if !is_balanced && (!length.is_multiple_of(blocks.into()) || (is_ragged && !can_pad)) {
            continue;
        }
        let mut launch = Vec::new();
        for buffers in options(given(Key::BufferNum), &[2, 1]) {
            let most = Scheme::Balanced.max_tile_length(&chip, dtype, buffers);
            let line = rates.line / dtype.size();
            let in_parts =
                |parts: u64| share.div_ceil(parts).next_multiple_of(line).min(share.next_multiple_of(unit));
            let lengths = [1, 2, 4, 8]
                .map(in_parts)
                .into_iter()
                .chain([1, 2, 4].map(|parts| most / parts / line * line));
            let lengths: Vec<u32> = match given(Key::TileNum) {
                Some(tiles) => vec![(share / u64::from(tiles.max(1)) / u64::from(buffers)) as u32],
                None => {
                    lengths.chain([most]).map(|it| if it < share + unit { it as u32 } else { 0 }).collect()
                }
            };
            for tile in
                options(given(Key::TileLength), &lengths).into_iter().filter(|it| u64::from(*it) <= most)
            {
                let mut choice = vec![
                    (Key::NumBlocks, blocks.into()),
                    (Key::BufferNum, buffers.into()),
                    (Key::TileLength, tile.into()),
                ];
                if can_pad && (is_ragged || !u64::from(tile).is_multiple_of(unit)) {
                    choice.push((Key::Copy, Value::Word("pad")));
                }
                let bytes = [share, share.min(tile.into())].map(|elements| elements * dtype.size());
                launch.push((cycles(&chip, &rates, blocks, buffers, bytes), choice));
            }
        }
        ranked += launch.len();
        sort_by_cost(&mut launch, |(cycles, _)| *cycles);
        scored.extend(launch.into_iter().take(CHOICES_PER_LAUNCH));
    }
    sort_by_cost(&mut scored, |(cycles, _)| *cycles);
    Ranking { choices: scored.into_iter().map(|(_, choice)| choice).collect(), ranked }
}

/// The cycles for `blocks` cores that each add `share` bytes in tiles of `tile` bytes.
fn cycles(chip: &Chip, rates: &Rates, blocks: u32, buffers: u32, [share, tile]: [u64; 2]) -> f64 {
    let tiles = share.div_ceil(tile) as f64;
    let rounds = f64::from(blocks.div_ceil(chip.vector_cores));
    let straddle =
        if (share | tile).is_multiple_of(rates.line) { 0.0 } else { rates.wasted_per_straddle / 2.0 };
    let bytes = share as f64 / tiles;
    let load = 2.0 * (bytes / rates.gm_to_ub.bytes_per_cycle).max(rates.gm_to_ub.spacing);
    let add = rates.vector_startup + bytes / 256.0 * rates.cycles_per_binary_repeat;
    let store = bytes / rates.ub_to_gm.bytes_per_cycle + rates.store_latency;
    // A buffer is away from the start of its load to the end of its Add.
    let round_trip = load + rates.load_latency[0] + add;
    let scalar = QUEUE_CALLS_PER_TILE * rates.queue_call;
    let core = (tiles - 1.0) * load.max(scalar).max(round_trip / f64::from(buffers)) + round_trip + store;
    let gm = f64::from(blocks) * tiles * (3.0 * (bytes + straddle) + rates.wasted_per_store)
        / rates.gm_bytes_per_cycle;
    overlapped(&[
        f64::from(blocks) * rates.per_block + rounds * core,
        gm + rates.load_latency[0] + rates.store_latency,
    ])
}
