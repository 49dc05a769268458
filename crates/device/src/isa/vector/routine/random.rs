//! `PhiloxRandom`: the generator Philox 4x32 of Salmon, Moraes, Dror and Shaw (2011).

use alloc::{vec, vec::Vec};

use super::super::unit::Pack;
use super::{Operands, Outcome};
use crate::dtype::DType;
use crate::math::integers;

const MULTIPLIERS: [u64; 2] = [0xD251_1F53, 0xCD9E_8D57];
const KEY_STEPS: [u32; 2] = [0x9E37_79B9, 0xBB67_AE85];
const MOST_ROUNDS: u32 = 10;

fn block(counter: u128, mut key: [u32; 2], rounds: u32) -> [u32; 4] {
    let mut words = [0, 32, 64, 96].map(|shift| (counter >> shift) as u32);
    for _ in 0..rounds.min(MOST_ROUNDS) {
        let first = MULTIPLIERS[0] * u64::from(words[0]);
        let second = MULTIPLIERS[1] * u64::from(words[2]);
        let high = |product: u64| (product >> 32) as u32;
        words =
            [high(second) ^ words[1] ^ key[0], second as u32, high(first) ^ words[3] ^ key[1], first as u32];
        key = [0, 1].map(|half| key[half].wrapping_add(KEY_STEPS[half]));
    }
    words
}

/// The inputs are scalars of `uint32_t`: the key's two words, the counter's four, the rounds, the numbers from one row
/// to the next, and whether to make floats from 0 to 1.
pub(super) fn philox(it: &Operands) -> Option<Vec<Outcome>> {
    let inputs = (0..9).map(|number| it.array(number));
    let mark = inputs.clone().flatten().map(|input| input.pack.mark(0, input.size())).fold(0, Ord::max);
    let word = |number: usize| {
        let values = it.array(number).map(|input| integers(DType::UInt32, &input.pack.bytes));
        values.and_then(|values| values.first().copied()).unwrap_or(0) as u32
    };
    let key = [word(0), word(1)];
    let counter = (2..6).rev().fold(0, |counter, number| counter << 32 | u128::from(word(number)));
    let [rounds, stride, as_floats] = [6, 7, 8].map(word);
    let mut bytes = Vec::new();
    for index in 0..it.wanted(0) {
        let number = (index / it.pitch) as u128 * u128::from(stride) + (index % it.pitch) as u128;
        let bits = block(counter.wrapping_add(number / 4), key, rounds)[number as usize % 4];
        let fraction = f32::from_bits(1_f32.to_bits() | bits & 0x7f_ffff) - 1.0;
        bytes.extend(if as_floats == 0 { bits } else { fraction.to_bits() }.to_le_bytes());
    }
    let marks = vec![mark; bytes.len()];
    Some(vec![Outcome::Elements(Pack { bytes, marks })])
}

#[cfg(test)]
mod tests {
    /// A known answer of the authors' Random123 library.
    #[test]
    fn ten_rounds_of_zeros() {
        assert_eq!(super::block(0, [0, 0], 10), [0x6627_e8d5, 0xe169_c58d, 0xbc57_ac4c, 0x9b00_dbd8]);
    }
}
