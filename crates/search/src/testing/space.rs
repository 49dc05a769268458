//! What a test can vary of one kernel, and the scenario of each choice.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};

use ascend_device::{Chip, DType};
use ascend_source::constants::{self, Constants};
use ascend_spec::{Key, Scenario};

use crate::bench::outcome::{Job, Task};

/// An extent that several tensors may share.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Extent {
    pub given: u64,
    /// Indices reach up to here.
    pub least: u64,
    pub is_fixed: bool,
}

/// A product of extents, by their numbers, and shared among `parts` blocks.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Size {
    pub extents: Vec<usize>,
    pub parts: u64,
}

impl Size {
    pub fn of(extents: impl Into<Vec<usize>>) -> Self {
        Self { extents: extents.into(), parts: 1 }
    }

    fn whole(&self, extents: &[u64]) -> u64 {
        self.extents.iter().fold(1, |product, number| product.saturating_mul(extents[*number]))
    }

    pub fn value(&self, extents: &[u64]) -> u64 {
        self.whole(extents) / self.parts
    }
}

/// A key whose value follows from the extents: a tensor, or a number that tells the kernel a length.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct SizedKey {
    pub key: String,
    /// For a source's tensor, its place in a combination of types.
    pub tensor: Option<usize>,
    pub axes: Vec<Size>,
}

/// An input whose values may be chosen.
#[derive(Clone, Debug)]
pub(super) struct FreeInput {
    pub key: String,
    /// Its place in a combination of types.
    pub tensor: usize,
}

pub(super) struct Space {
    pub base: Scenario,
    pub chip: Chip,
    pub extents: Vec<Extent>,
    pub sized: Vec<SizedKey>,
    /// The source, if some of those are its constants.
    pub constants: Option<Constants>,
    /// The combinations of the tensors' types, the given one first. A built-in kernel's have only its `dtype`.
    pub types: Vec<Vec<DType>>,
    pub free_inputs: Vec<FreeInput>,
    /// For each combination, as far as they are known: the numbers in its tiling that may be a tile's length.
    pub tiles: Vec<Vec<u64>>,
    /// The most elements that a tensor is given, so that a run ends in time.
    pub most_elements: u64,
    /// The work of the given run.
    pub given_work: u64,
}

/// One choice.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Case {
    /// The number of a combination of types.
    pub types: usize,
    pub extents: Vec<u64>,
    /// For each free input, its `range.` unless that is the default.
    pub ranges: Vec<Option<&'static str>>,
    /// A single wrong element fails it, which the samples' rule would let pass in a large tensor.
    pub counts_every_element: bool,
}

impl Case {
    pub fn has_chosen_values(&self) -> bool {
        self.ranges.iter().any(Option::is_some)
    }
}

/// What one run may take, in units of about a nanosecond, unless the given one took more.
const MOST_WORK: u64 = 600_000_000;
/// A small one may take less, so that a kernel which loops for ever does not hold the test up.
const LEAST_WORK: u64 = 20_000_000;
const WORK_PER_ELEMENT: u64 = 20_000;
/// A matmul's work is the product of all its extents. It may be this many times the most elements.
const PRODUCTS_PER_ELEMENT: u64 = 16;

impl Space {
    pub fn given(&self) -> Case {
        Case {
            types: 0,
            extents: self.extents.iter().map(|extent| extent.given).collect(),
            ranges: vec![None; self.free_inputs.len()],
            counts_every_element: !self.base.is_set(Key::ErrorTol),
        }
    }

    /// The first tensor's type in a combination.
    pub fn dtype(&self, types: usize) -> DType {
        self.types[types].first().copied().unwrap_or(DType::Float)
    }

    /// The numbers of the extents that can change.
    pub fn varying(&self) -> Vec<usize> {
        (0..self.extents.len()).filter(|number| !self.extents[*number].is_fixed).collect()
    }

    /// Those of the largest tensor, or what a matmul's work is worth in them.
    pub fn elements(&self, extents: &[u64]) -> u64 {
        let product = |numbers: &mut dyn Iterator<Item = u64>| numbers.fold(1, u64::saturating_mul);
        let sizes =
            self.sized.iter().map(|key| product(&mut key.axes.iter().map(|axis| axis.value(extents))));
        let largest = sizes.max().unwrap_or(1);
        let is_like_a_matmul = extents.len() == 3;
        largest.max(if is_like_a_matmul {
            product(&mut extents.iter().copied()) / PRODUCTS_PER_ELEMENT
        } else {
            0
        })
    }

    /// After this a run with so many elements is given up.
    pub fn most_work(&self, elements: u64) -> u64 {
        let by_size = elements.saturating_mul(WORK_PER_ELEMENT).clamp(LEAST_WORK, MOST_WORK);
        by_size.max(self.given_work.saturating_mul(4))
    }

    /// Whether the kernel can be told of these extents.
    pub fn allows(&self, extents: &[u64]) -> bool {
        let is_allowed = |(extent, value): (&Extent, &u64)| {
            *value == extent.given || (!extent.is_fixed && *value >= extent.least)
        };
        let mut sizes = self.sized.iter().flat_map(|key| &key.axes);
        // A launch of more blocks than cores would be the test's own doing.
        let mut blocks =
            self.sized.iter().filter(|sized| sized.key == Key::NumBlocks.name()).flat_map(|it| &it.axes);
        let given = self.given().extents;
        self.extents.iter().zip(extents).all(is_allowed)
            && sizes.all(|size| size.whole(extents).is_multiple_of(size.parts))
            && blocks.all(|size| size.value(extents) <= size.value(&given).max(self.chip.vector_cores.into()))
    }

    /// Halves the largest extents but the one that is `kept`, until there are at most `most` elements or none can be.
    pub fn fit(&self, extents: &mut [u64], kept: Option<usize>, most: u64) {
        while self.elements(extents) > most {
            let can_halve =
                |number: &usize| Some(*number) != kept && extents[*number] / 2 >= self.extents[*number].least;
            let Some(largest) = self.varying().into_iter().filter(can_halve).max_by_key(|it| extents[*it])
            else {
                return;
            };
            extents[largest] /= 2;
        }
    }

    /// The keys of a case, with their values.
    fn keys(&self, case: &Case) -> Vec<(String, String)> {
        let dtypes = &self.types[case.types];
        let sized = self.sized.iter().map(|sized| {
            let axes: Vec<String> =
                sized.axes.iter().map(|axis| axis.value(&case.extents).to_string()).collect();
            let dtype = sized.tensor.map(|tensor| format!("{}:", dtypes[tensor].name())).unwrap_or_default();
            (sized.key.clone(), dtype + &axes.join("x"))
        });
        let has_dtype = self.base.keys().any(|key| key == Key::Dtype);
        let dtype = has_dtype.then(|| (Key::Dtype.name().into(), dtypes[0].name().into()));
        let ranges = self.free_inputs.iter().zip(&case.ranges);
        let ranges = ranges.filter_map(|(input, range)| Some((input.key.clone(), String::from((*range)?))));
        let error_tol = case.counts_every_element.then(|| (Key::ErrorTol.name().into(), "0".into()));
        dtype.into_iter().chain(sized).chain(ranges).chain(error_tol).collect()
    }

    /// The keys of a case, as a scenario spells them.
    pub fn label(&self, case: &Case) -> String {
        let keys: Vec<String> = self.keys(case).iter().map(|(key, value)| format!("{key}={value}")).collect();
        keys.join("&")
    }

    pub fn job(&self, case: &Case) -> Job {
        let mut scenario = self.base.clone();
        let keys = self.keys(case);
        let mut edits = Vec::new();
        for (key, value) in &keys {
            match key.strip_prefix(constants::FAMILY) {
                Some(name) => edits.push((name, &**value)),
                // These are the scenario's own keys, with values that are well within their limits.
                None => _ = scenario.set_named(key, value),
            }
        }
        if let Some(Ok(packed)) = self.constants.as_ref().map(|constants| constants.packed_with(&edits)) {
            scenario.set_packed_source(&packed);
        }
        Job {
            scenario,
            task: Task::Run {
                most_work: self.most_work(self.elements(&case.extents)),
                has_chosen_values: case.has_chosen_values(),
            },
        }
    }
}
