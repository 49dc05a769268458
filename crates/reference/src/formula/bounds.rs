//! Works a formula out with [`Enclosure`]s, to tell a wrong element from one that rounding has moved.

use alloc::{rc::Rc, vec, vec::Vec};

use super::functions::{maximum, minimum};
use super::matmul::Product;
use super::{Binary, Formula, Operation, Origin, Reduction, Step, Stream, elements};
use crate::enclosure::{Enclosure, Precision, growth};

/// What a kernel that computes a formula can get for each element.
pub struct Bounds {
    formula: Formula,
    inputs: Vec<Rc<Vec<u8>>>,
    precision: Precision,
    /// The results of all steps but the last.
    kept: Vec<Vec<Enclosure>>,
}

/// A sum so far, with the sums of its terms' ends.
#[derive(Clone, Copy)]
struct Sum {
    total: Enclosure,
    /// Of the magnitudes of the lower ends, and of the upper ones.
    magnitudes: [f64; 2],
    terms: u64,
}

impl Sum {
    fn new() -> Self {
        Self { total: Enclosure::whole(0.0), magnitudes: [0.0; 2], terms: 0 }
    }

    fn add(&mut self, term: Enclosure) {
        self.total.value += term.value;
        self.total.low += term.low;
        self.total.high += term.high;
        self.total.is_whole &= term.is_whole;
        self.magnitudes[0] += term.low.abs();
        self.magnitudes[1] += term.high.abs();
        self.terms += 1;
    }

    fn result(self, precision: Precision) -> Enclosure {
        if self.total.is_whole || (self.total.is_exact() && self.total.value.is_infinite()) {
            return self.total;
        }
        let [below, above] = self.magnitudes.map(|magnitude| magnitude * precision.of_sum(self.terms));
        Enclosure::around(self.total.value, [self.total.low - below, self.total.high + above])
    }
}

impl Bounds {
    /// `inputs` has the bytes of each tensor that the formula could name.
    pub fn new(formula: Formula, inputs: Vec<Rc<Vec<u8>>>, precision: Precision) -> Self {
        let mut bounds = Self { formula, inputs, precision, kept: Vec::new() };
        for number in 1..bounds.formula.steps.len() {
            let result = bounds.result_of(&bounds.formula.steps[number - 1]);
            bounds.kept.push(result);
        }
        bounds
    }

    /// These elements of the output, before they are rounded to its type.
    pub fn at(&self, indices: impl Iterator<Item = u64>) -> impl Iterator<Item = (u64, Enclosure)> {
        let Some(Step::Fill(stream)) = self.formula.steps.last() else {
            unreachable!("a formula ends by filling its output")
        };
        let mut stack = Vec::new();
        indices.map(move |index| (index, self.element(stream, index, &mut stack)))
    }

    fn all(&self, stream: &Stream) -> impl Iterator<Item = Enclosure> {
        let mut stack = Vec::new();
        (0..elements(&stream.shape)).map(move |index| self.element(stream, index, &mut stack))
    }

    fn result_of(&self, step: &Step) -> Vec<Enclosure> {
        let precision = self.precision;
        match step {
            Step::Fill(stream) => self.all(stream).collect(),
            Step::Reduce { of, with: Reduction::Sum, extents } => {
                let sums = self.fold(of, *extents, Sum::new(), Sum::add);
                sums.into_iter().map(|sum| sum.result(precision)).collect()
            }
            Step::Reduce { of, with: Reduction::Product, extents } => {
                self.fold(of, *extents, Enclosure::whole(1.0), |all, next| {
                    *all = all.multiply(next, precision)
                })
            }
            Step::Reduce { of, with, extents } => {
                let is_max = *with == Reduction::Max;
                let pick = if is_max { maximum } else { minimum };
                let start = Enclosure::whole(if is_max { f64::NEG_INFINITY } else { f64::INFINITY });
                self.fold(of, *extents, start, |best, next| {
                    best.value = pick(best.value, next.value);
                    best.low = pick(best.low, next.low);
                    best.high = pick(best.high, next.high);
                    best.is_whole &= next.is_whole;
                })
            }
            Step::Accumulate { of, extents } => {
                let mut running = Vec::new();
                self.fold(of, *extents, Sum::new(), |sum, term| {
                    sum.add(term);
                    running.push(sum.result(precision));
                });
                running
            }
            Step::Matmul(product) => self.multiply(product),
        }
    }

    /// Takes the elements in order, each into the result that it has along the middle one of the three extents.
    fn fold<T: Clone>(
        &self,
        of: &Stream,
        [outer, length, inner]: [u64; 3],
        start: T,
        mut take: impl FnMut(&mut T, Enclosure),
    ) -> Vec<T> {
        let mut results = vec![start; (outer * inner) as usize];
        for (index, element) in (0..).zip(self.all(of)) {
            take(&mut results[(index / inner / length * inner + index % inner) as usize], element);
        }
        results
    }

    /// The cube sums in float, or in integers.
    fn multiply(&self, product: &Product) -> Vec<Enclosure> {
        let operands = [&self.kept[product.a], &self.kept[product.b]];
        let product_of = |part: fn(Enclosure) -> f64| {
            let parts = operands.map(|operand| operand.iter().copied().map(part).collect());
            let product = Product { a: 0, b: 1, extents: product.extents };
            let mut sums = vec![0.0; elements(&product.extents[..3]) as usize];
            let mut slab = Vec::new();
            (0..product.pieces().0).for_each(|piece| product.do_piece(piece, &parts, &mut slab, &mut sums));
            sums
        };
        let values = product_of(|it| it.value);
        if operands.iter().copied().flatten().all(|it| it.is_whole) {
            return values.into_iter().map(Enclosure::whole).collect();
        }
        let sizes = product_of(|it| it.value.abs());
        let is_exact = operands.iter().copied().flatten().all(|it| it.is_exact());
        let widest = if is_exact { sizes.clone() } else { product_of(|it| it.value.abs() + it.radius()) };
        let share = growth(product.extents[3] + 1, f32::EPSILON.into());
        let errors = widest.into_iter().zip(sizes).map(|(widest, size)| widest - size + share * widest);
        values.into_iter().zip(errors).map(|(value, error)| Enclosure::exact(value).widened(error)).collect()
    }

    fn element(&self, stream: &Stream, index: u64, stack: &mut Vec<Enclosure>) -> Enclosure {
        let precision = self.precision;
        let pop = |stack: &mut Vec<Enclosure>| stack.pop().expect("an operation follows its operands");
        for operation in &stream.operations {
            let result = match operation {
                Operation::Constant(value) => Enclosure::constant(*value, precision),
                Operation::Load(view) => {
                    let (position, _) =
                        view.axes.iter().rev().fold((0, index), |(position, left), (extent, stride)| {
                            (position + left % extent * stride, left / extent)
                        });
                    self.read(view.of, position)
                }
                Operation::Unary(function) => pop(stack).map(*function, precision),
                Operation::Compound(function) => pop(stack).map_compound(*function, precision),
                Operation::Round(dtype) => pop(stack).converted(*dtype),
                Operation::Binary(with) => {
                    let right = pop(stack);
                    let left = pop(stack);
                    match with {
                        Binary::Add => left.add(right, precision),
                        Binary::Subtract => left.add(right.negated(), precision),
                        Binary::Multiply => left.multiply(right, precision),
                        Binary::Divide => left.divide(right, precision),
                        Binary::Other(function) => left.combine(right, *function, precision),
                    }
                }
                Operation::Select => {
                    let otherwise = pop(stack);
                    let then = pop(stack);
                    pop(stack).select(then, otherwise)
                }
                &Operation::LookUp { of, count } => match pop(stack) {
                    at if !(0.0..count as f64).contains(&at.value) => Enclosure::unbounded(f64::NAN),
                    at if at.is_exact() => self.read(of, at.value as u64),
                    at => Enclosure::unbounded(self.read(of, at.value as u64).value),
                },
            };
            stack.push(result);
        }
        pop(stack)
    }

    fn read(&self, of: Origin, position: u64) -> Enclosure {
        match of {
            Origin::Input(input) => {
                let dtype = self.formula.inputs[input];
                let value = dtype.get(&self.inputs[input], position).unwrap_or(f64::NAN);
                if dtype.is_integer() { Enclosure::whole(value) } else { Enclosure::exact(value) }
            }
            Origin::Kept(step) => self.kept[step][position as usize],
            Origin::Position => Enclosure::whole(position as f64),
        }
    }
}

#[cfg(test)]
mod tests {
    use ascend_device::DType;

    use super::*;
    use crate::formula::Names;
    use crate::{TensorSpec, Tolerances, numbers};

    const NONE: Tolerances = Tolerances { rtol: 0.0, atol: 0.0, error_tol: 0.0 };

    /// The first element of a formula of the one tensor `x`.
    fn first(formula: &str, dtype: DType, x: &[f64]) -> Enclosure {
        let spec = TensorSpec { name: "x".into(), dtype, shape: [x.len() as u64].into() };
        let names = Names { tensors: core::slice::from_ref(&spec), scalars: &[] };
        let formula = Formula::new(formula, names, &spec).unwrap();
        let mut bytes = Vec::new();
        numbers::store(dtype, x, &mut bytes);
        Bounds::new(formula, vec![Rc::new(bytes)], Precision::new(&[dtype], 0.0)).at(0..1).next().unwrap().1
    }

    #[test]
    fn a_long_sum_in_half_is_enclosed_and_a_lost_quarter_is_not() {
        let x: Vec<f64> =
            (0..4096).map(|at| numbers::round(DType::Half, 1.0 + f64::from(at * 37 % 900) / 100.0)).collect();
        let in_half = x.iter().fold(0.0, |sum, term| numbers::round(DType::Half, sum + term));
        let sum = first("sum(x)", DType::Half, &x);
        assert!((in_half - sum.value).abs() > 0.05 * sum.value);
        assert!(sum.admits(in_half, DType::Half, NONE));
        assert!(!sum.admits(0.75 * sum.value, DType::Half, NONE));
        assert!(!first("sum(x)", DType::Float, &x).admits(sum.value - 1.0, DType::Float, NONE));
    }

    #[test]
    fn cancellation_and_underflow_are_rounding_and_overflow_is_not() {
        let admits = |formula, x, actual| first(formula, DType::Half, &[x]).admits(actual, DType::Half, NONE);
        assert!(admits("(x + 0.3) - x", 1000.0, 0.5));
        assert!(!admits("(x + 0.3) - x", 10.0, 0.5));
        assert!(admits("sqrt(x * x)", 1e-4, 0.0));
        assert!(!admits("sqrt(x * x)", 300.0, f64::INFINITY));
        assert!(!admits("softmax(x)", 1000.0, f64::NAN));
        assert!(!admits("x / sqrt(x * x + 1e-6)", 0.0, f64::NAN));
    }

    #[test]
    fn an_exact_tie_has_one_answer_and_a_near_one_two() {
        let admits =
            |formula, x, actual| first(formula, DType::Float, &[x]).admits(actual, DType::Int8, NONE);
        assert!(admits("round(x * 0.5)", 5.0, 2.0));
        assert!(!admits("round(x * 0.5)", 5.0, 3.0));
        assert!([2.0, 3.0].into_iter().all(|actual| admits("round(x / 3)", 7.5, actual)));
        assert!(!first("x", DType::Float, &[200.0]).fits(DType::Int8));
    }
}
