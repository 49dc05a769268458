//! Works out, from one run's tensors and numbers, which extents a kernel has and which keys follow from them.
//!
//! Axes of equal extent are taken to be one extent. Where a coincidence cannot be told from a rule, the extent is
//! left as it is: that costs a few shapes, where a wrong guess would blame the kernel for tensors that do not fit.

use alloc::{format, string::String, vec, vec::Vec};

use ascend_lang::{Direction, Interface, Tensor};
use ascend_source::constants;
use ascend_spec::Scenario;

use super::space::{Extent, Size, SizedKey};

/// Words in the names of numbers that say how work is cut up, and so equal an extent by chance.
const OF_TILES: [&str; 9] = ["tile", "block", "core", "buf", "loop", "repeat", "chunk", "base", "step"];
/// Words in the names of numbers that tell a kernel an extent.
const OF_LENGTHS: [&str; 12] =
    ["len", "size", "row", "col", "total", "count", "num", "width", "height", "hidden", "batch", "elem"];

/// An argument, a tiling field or a constant that is a whole number.
#[derive(Clone)]
pub(super) struct Number {
    pub key: String,
    pub value: u64,
}

impl Number {
    fn has_word(&self, words: &[&str]) -> bool {
        let name = self.key.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
        words.iter().any(|word| name.contains(word))
    }

    pub fn is_of_tiles(&self) -> bool {
        self.has_word(&OF_TILES)
    }

    pub fn is_a_length(&self) -> bool {
        let is_a_letter = self.key.rsplit('.').next().is_some_and(|name| name.len() == 1);
        !self.is_of_tiles() && (is_a_letter || self.has_word(&OF_LENGTHS))
    }
}

/// The whole numbers among the arguments and the tiling fields. Each in a list counts.
pub(super) fn numbers(interface: &Interface) -> Vec<Number> {
    let families = [("arg.", &interface.arguments), ("tiling.", &interface.tiling)];
    let parameters = families.into_iter().flat_map(|(family, all)| all.iter().map(move |it| (family, it)));
    let is_real = |type_name: &str| ["float", "double", "half"].iter().any(|real| type_name.contains(real));
    let numbers = parameters.filter(|(_, it)| !is_real(&it.type_name)).flat_map(|(family, it)| {
        let values = it.value.split(',').filter_map(|value| value.trim().parse().ok());
        values.map(move |value| Number { key: format!("{family}{}", it.name), value })
    });
    numbers.filter(|number| number.value > 1).collect()
}

#[derive(Default)]
pub(super) struct Layout {
    pub extents: Vec<Extent>,
    pub sized: Vec<SizedKey>,
    /// Numbers that follow from the extents only if runs bear that out.
    pub doubtful: Vec<SizedKey>,
}

impl Layout {
    /// `told` are the numbers that nothing computes from the shapes, so that the test has to.
    pub fn of(interface: &Interface, scenario: &Scenario, told: &[Number]) -> Self {
        let mut layout = Self::default();
        let tensors = &interface.tensors;
        let has_inputs = tensors.iter().any(|tensor| tensor.direction == Direction::Input);
        let is_source = |it: &Tensor| {
            it.direction == Direction::Input || (!has_inputs && it.direction == Direction::InPlace)
        };
        for tensor in tensors.iter().filter(|it| is_source(it) && it.shape.len() > 1) {
            tensor.shape.iter().for_each(|extent| _ = layout.extent(*extent));
        }
        let mut flat: Vec<&Tensor> =
            tensors.iter().filter(|it| is_source(it) && it.shape.len() <= 1).collect();
        flat.sort_by_key(|tensor| tensor.shape.first().copied());
        let mut lengths: Vec<(u64, Size)> = Vec::new();
        for length in flat.iter().filter_map(|tensor| tensor.shape.first().copied()) {
            if lengths.iter().all(|(known, _)| *known != length) {
                let size =
                    layout.size(length, tensors).unwrap_or_else(|| layout.unfold(length, tensors, told));
                lengths.push((length, size));
            }
        }
        for (place, tensor) in tensors.iter().enumerate() {
            let size = |extent: &u64| {
                let flat = lengths.iter().find(|(length, _)| length == extent).map(|(_, size)| size.clone());
                flat.or_else(|| layout.size(*extent, tensors))
            };
            let axes: Vec<Option<Size>> = tensor.shape.iter().map(size).collect();
            layout.add_tensor(tensor, place, axes, scenario);
        }
        told.iter().for_each(|number| layout.add_number(number, interface));
        layout
    }

    /// The size that is the extent of this value, which is added if it is new. An axis of 1 stays so.
    fn extent(&mut self, given: u64) -> Size {
        if given == 1 {
            return Size::of([]);
        }
        let number = self.number_of(given).unwrap_or_else(|| {
            self.extents.push(Extent { given, least: 1, is_fixed: given == 0 });
            self.extents.len() - 1
        });
        Size::of([number])
    }

    fn number_of(&self, value: u64) -> Option<usize> {
        self.extents.iter().position(|extent| extent.given == value)
    }

    /// `value` as an extent, as the product of neighbouring axes of a tensor, or as that of two extents.
    fn size(&self, value: u64, tensors: &[Tensor]) -> Option<Size> {
        let of_values = |values: &[u64]| {
            let numbers = values.iter().filter(|it| **it != 1).map(|it| self.number_of(*it));
            let is_product = values.iter().fold(1, |product: u64, it| product.saturating_mul(*it)) == value;
            numbers.collect::<Option<Vec<_>>>().filter(|_| is_product).map(Size::of)
        };
        let shapes = tensors.iter().map(|tensor| &tensor.shape);
        let mut neighbours =
            shapes.flat_map(|shape| (2..=shape.len()).flat_map(|count| shape.windows(count)));
        let givens = || self.extents.iter().map(|extent| extent.given);
        let mut pairs = givens().flat_map(|left| givens().map(move |right| [left, right]));
        of_values(&[value])
            .or_else(|| neighbours.find_map(of_values))
            .or_else(|| pairs.find_map(|it| of_values(&it)))
    }

    /// A flat tensor may be a matrix, whose extents only a shorter tensor or the arguments tell.
    fn unfold(&mut self, length: u64, tensors: &[Tensor], told: &[Number]) -> Size {
        let of_tensors = tensors.iter().flat_map(|tensor| tensor.shape.iter().copied());
        let of_numbers = told.iter().filter(|number| number.is_a_length()).map(|number| number.value);
        let is_factor = |factor: &u64| (2..length).contains(factor) && length.is_multiple_of(*factor);
        let factors: Vec<u64> = of_numbers.chain(of_tensors).filter(is_factor).collect();
        let paired = factors.iter().find(|factor| factors.contains(&(length / **factor)));
        match paired.or(factors.first()) {
            Some(factor) => {
                Size::of([self.extent(length / factor).extents, self.extent(*factor).extents].concat())
            }
            None => self.extent(length),
        }
    }

    /// An axis with no size is an output's that follows from the inputs by a rule that is not known.
    fn add_tensor(&mut self, tensor: &Tensor, place: usize, axes: Vec<Option<Size>>, scenario: &Scenario) {
        let key = format!("tensor.{}", tensor.name);
        let is_inferred = !tensor.dtypes.is_empty() && scenario.named(&key).is_none();
        if axes.contains(&None) {
            // It may come from any extent that the output does not have itself.
            let own: Vec<usize> = axes.iter().flatten().flat_map(|size| size.extents.clone()).collect();
            for (number, extent) in self.extents.iter_mut().enumerate() {
                extent.is_fixed |= !own.contains(&number) && !is_inferred;
            }
            if is_inferred {
                return;
            }
        }
        let fixed = |layout: &mut Self, given: u64| {
            layout.extents.push(Extent { given, least: given, is_fixed: true });
            Size::of([layout.extents.len() - 1])
        };
        let axes = axes
            .into_iter()
            .zip(&tensor.shape)
            .map(|(size, given)| size.unwrap_or_else(|| fixed(self, *given)));
        let mut axes: Vec<Size> = axes.collect();
        if axes.is_empty() {
            axes.push(Size::of([]));
        }
        self.sized.push(SizedKey { key, tensor: Some(place), axes });
    }

    fn add_number(&mut self, number: &Number, interface: &Interface) {
        let blocks = u64::from(interface.num_blocks).max(1);
        let whole = self.size(number.value, &interface.tensors);
        // A source has many constants, so one is changed only if the kernel needs that.
        let is_certain = whole.as_ref().is_some_and(|size| number.is_a_length() || size.extents.len() > 1)
            && !number.key.starts_with(constants::FAMILY);
        let of_a_block = || {
            Some(Size { parts: blocks, ..self.size(number.value.checked_mul(blocks)?, &interface.tensors)? })
        };
        let Some(size) = whole.or_else(of_a_block) else { return };
        let sized = SizedKey { key: number.key.clone(), tensor: None, axes: vec![size] };
        if is_certain { &mut self.sized } else { &mut self.doubtful }.push(sized);
    }

    /// Keeps the extents that a number which is not varied may stand for.
    pub fn fix(&mut self, value: u64, tensors: &[Tensor]) {
        for number in self.size(value, tensors).map(|size| size.extents).unwrap_or_default() {
            self.extents[number].is_fixed = true;
        }
    }
}
