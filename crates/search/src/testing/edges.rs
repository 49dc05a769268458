//! The cases that a test tries: each kind of awkward values, and then shapes at the edges of the chip and the tiling.

use alloc::{vec, vec::Vec};
use core::iter::repeat;

use ascend_spec::Key;
use rand_core::Rng;
use rand_pcg::Pcg32;

use super::space::{Case, Space};
use super::values::Values;

/// Other extents give way so that a case has no more elements than this, and one about values than the second.
const USUAL_ELEMENTS: u64 = 1 << 17;
const FEW_ELEMENTS: u64 = 1 << 14;
/// An extent above this is tried only once, since the others have to give way to it in any case.
const LONG: u64 = 40_000;
/// The first inputs are also given each kind of values alone.
const MOST_SINGLE_INPUTS: usize = 3;
/// One shape in this many is drawn at random.
const RANDOM_EVERY: usize = 5;

/// The lengths at which something changes with a combination of types, the likeliest to find something first.
fn edges(space: &Space, types: usize) -> Vec<u64> {
    let dtype = space.dtype(types);
    // Copies move blocks of 32 bytes, and a vector instruction takes up to 255 repeats of 8 of them.
    let block = dtype.per_block();
    let repeat = 8 * block;
    let cores = u64::from(space.chip.vector_cores).max(2);
    let tiles = space.tiles.get(types).filter(|tiles| !tiles.is_empty()).unwrap_or(&space.tiles[0]);
    let tile = tiles.first().copied().unwrap_or(1024);
    let other_tile = tiles.get(1).copied().unwrap_or(2 * tile);
    let ub = space.chip.reported_ub() / dtype.size();
    let whole_blocks = |length: u64| length.next_multiple_of(block);
    vec![
        1,
        block + 1,
        repeat + block,
        whole_blocks(tile + 1),
        cores + 1,
        257,
        256 * repeat + block,
        (1 << 16) + block,
        block,
        2 * tile,
        3,
        4097,
        cores * block + block,
        whole_blocks(ub + 1),
        repeat - 1,
        1009,
        2,
        whole_blocks(other_tile + 1),
        tile - 1,
        whole_blocks(ub / 4 + 1),
        cores * tile + 1,
        (1 << 16) - 1,
        cores - 1,
        256,
        2 * tile + 1,
    ]
}

fn with_values(space: &Space, mut case: Case, values: Values, only: Option<usize>) -> Case {
    for (number, input) in space.free_inputs.iter().enumerate() {
        if only.is_none_or(|only| only == number) {
            case.ranges[number] = values.range(space.types[case.types][input.tensor]);
        }
    }
    case
}

fn distinct(space: &Space, cases: impl Iterator<Item = Case>) -> impl Iterator<Item = Case> {
    let mut seen = Vec::new();
    cases.filter(move |case| {
        let is_new = space.allows(&case.extents) && !seen.contains(case);
        seen.extend(is_new.then(|| case.clone()));
        is_new
    })
}

/// The given shape, made smaller if it is large, in one combination of types.
pub(super) fn plain_case(space: &Space, types: usize) -> Case {
    let mut case = Case { types, ..space.given() };
    space.fit(&mut case.extents, None, FEW_ELEMENTS.min(space.most_elements));
    if space.allows(&case.extents) { case } else { Case { types, ..space.given() } }
}

/// A small shape that fills no block. What padding does to a result depends on the values beside it.
pub(super) fn ragged_case(space: &Space, types: usize) -> Option<Case> {
    let mut case = Case { types, ..space.given() };
    for (number, length) in space.varying().into_iter().rev().zip([37, 5, 11].into_iter().chain(repeat(3))) {
        case.extents[number] = space.extents[number].least.max(length);
    }
    Some(case).filter(|case| space.allows(&case.extents) && !space.varying().is_empty())
}

/// `plain` with each kind of values in all its inputs. With the given types, then in one at a time.
pub(super) fn value_cases(space: &Space, plain: &Case) -> Vec<Case> {
    let inputs = space.free_inputs.len();
    let is_quick = space.elements(&plain.extents) <= USUAL_ELEMENTS;
    let has_singles = inputs > 1 && is_quick && *plain == plain_case(space, 0);
    let singles = (0..inputs.min(MOST_SINGLE_INPUTS)).filter(|_| has_singles).map(Some);
    let choices = [None].into_iter().chain(singles).flat_map(|only| Values::ALL.map(|values| (values, only)));
    let cases = choices.map(|(values, only)| with_values(space, plain.clone(), values, only));
    distinct(space, cases.filter(Case::has_chosen_values)).collect()
}

/// Makes shapes, with values that the kernel is known to get right at the given one. Padding that is read as zero
/// shows only beside negative values, so some faults need both.
pub(super) struct Shapes<'a> {
    pub space: &'a Space,
    /// The combinations of types that are worth trying.
    pub types: Vec<usize>,
    /// The cases that have passed so far.
    pub sound: &'a [Case],
}

impl Shapes<'_> {
    /// At most `count` different ones. Those past the edges are random, by the scenario's seed.
    pub fn cases(&self, count: usize) -> Vec<Case> {
        let varying = self.space.varying();
        if varying.is_empty() || self.types.is_empty() {
            return Vec::new();
        }
        let mut rng = Pcg32::new(self.space.base.integer(Key::Seed).into(), 0);
        let mut at_edges = self.at_edges(&varying).into_iter();
        // A small space has fewer than `count`, so the draws end.
        let all = (1..8 * count).filter_map(|number| {
            let at_edge = if number % RANDOM_EVERY == 0 { None } else { at_edges.next() };
            let case = at_edge.unwrap_or_else(|| self.at_random(&varying, &mut rng));
            (self.space.elements(&case.extents) <= self.space.most_elements).then_some(case)
        });
        distinct(self.space, all).take(count).collect()
    }

    fn case(&self, turn: usize, values: Option<Values>) -> Case {
        let plain = Case { types: self.types[turn % self.types.len()], ..self.space.given() };
        let wanted = values.map(|values| with_values(self.space, plain.clone(), values, None));
        let sound = || self.sound.iter().filter(|it| it.types == plain.types).map(|it| &it.ranges);
        // The first is the default, unless that lies outside the formula's domain.
        let ranges =
            sound().find(|it| wanted.as_ref().is_some_and(|wanted| wanted.ranges == **it)).or(sound().next());
        Case { ranges: ranges.unwrap_or(&plain.ranges).clone(), ..plain }
    }

    /// Each edge for each extent: once beside the given extents, which are likely to be aligned, and once alone.
    fn at_edges(&self, varying: &[usize]) -> Vec<Case> {
        let space = self.space;
        let mut cases = Vec::new();
        for edge in 0..edges(space, 0).len() {
            for (place, &number) in varying.iter().enumerate() {
                let ways = [(None, USUAL_ELEMENTS), (Some(Values::Negative), 0)];
                for (way, (values, most)) in ways.into_iter().enumerate() {
                    let mut case = self.case(edge + place + way, values);
                    case.extents[number] = edges(space, case.types)[edge].max(space.extents[number].least);
                    space.fit(&mut case.extents, Some(number), most.min(space.most_elements));
                    if case.extents[number] <= LONG || way == 0 {
                        cases.push(case);
                    }
                }
            }
        }
        cases.insert(cases.len() / 3, self.large(varying));
        cases
    }

    /// One in which each core has more elements than 16 bits count, if a run of that ends in time.
    fn large(&self, varying: &[usize]) -> Case {
        let space = self.space;
        let widest = (0..self.types.len()).max_by_key(|turn| space.dtype(self.types[*turn]).size());
        let mut case = self.case(widest.unwrap_or(0), None);
        let wanted = (u64::from(space.chip.vector_cores) * ((1 << 16) + 256)).min(space.most_elements);
        let number = varying[0];
        let step = space.elements(&case.extents).div_ceil(case.extents[number]).max(1);
        case.extents[number] = (wanted / step).max(1);
        case
    }

    fn at_random(&self, varying: &[usize], rng: &mut Pcg32) -> Case {
        let mut below = |count: usize| rng.next_u32() as usize % count;
        let values = Values::ALL.get(below(Values::ALL.len() + 2)).copied();
        let mut case = self.case(below(self.types.len()), values);
        let block = self.space.dtype(case.types).per_block();
        for &number in varying {
            let bits = 2 + below(11);
            let length = 1 + below(1 << bits) as u64;
            let length = if below(3) == 0 { length.next_multiple_of(block) } else { length };
            case.extents[number] = length.max(self.space.extents[number].least);
        }
        self.space.fit(&mut case.extents, None, USUAL_ELEMENTS.min(self.space.most_elements));
        case
    }
}
