//! The mathematical side of a run: its tensors, seeded inputs, reference result and verification. Nothing here
//! depends on the chip or the tiling, and nothing shares arithmetic with the device.
//!
//! It is a crate of its own so that the page can compile these loops for speed and `ascend-engine` for size. Its
//! items only join the workspace's crates, and may change.

#![no_std]

extern crate alloc;

mod dot_products;
mod enclosure;
pub mod exact;
pub mod formula;
mod golden;
mod inputs;
mod numbers;
pub mod perturbation;
mod reference;
mod verify;

use alloc::{borrow::Cow, rc::Rc, vec, vec::Vec};

use ascend_device::DType;

pub use self::enclosure::{Enclosure, Precision};
use self::golden::Golden;
pub use self::inputs::{Generator, Interval};
pub use self::verify::{Comparison, Tolerances, has_non_finite, hash_all};

/// What is computed. Two scenarios with equal problems share their inputs and their reference.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub operation: Operation,
    pub input: DType,
    pub output: DType,
    pub seed: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Operation {
    Add {
        shape: Vec<u64>,
    },
    Matmul(MatmulShape),
    /// One output of the user's own kernel, and its inputs. All bytes are supplied.
    Own {
        inputs: Vec<TensorSpec>,
        output: TensorSpec,
    },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MatmulShape {
    pub m: u64,
    pub n: u64,
    pub k: u64,
    pub trans_a: bool,
    pub trans_b: bool,
    pub is_bias: bool,
}

impl MatmulShape {
    /// The flat index of `a[row, k]`, however A is stored.
    pub fn a_index(&self, row: u64, k: u64) -> u64 {
        if self.trans_a { k * self.m + row } else { row * self.k + k }
    }

    /// The flat index of `b[k, column]`, however B is stored.
    pub fn b_index(&self, k: u64, column: u64) -> u64 {
        if self.trans_b { column * self.k + k } else { k * self.n + column }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TensorSpec {
    pub name: Cow<'static, str>,
    pub dtype: DType,
    pub shape: Vec<u64>,
}

impl TensorSpec {
    /// Saturates, since the shape is the user's.
    pub fn elements(&self) -> u64 {
        self.shape.iter().fold(1, |product, extent| product.saturating_mul(*extent))
    }

    pub fn bytes(&self) -> u64 {
        self.elements() * self.dtype.size()
    }

    /// The index in the tensor's own shape.
    pub fn coordinates(&self, mut index: u64) -> Vec<u64> {
        let mut coordinates = vec![0; self.shape.len()];
        for (coordinate, extent) in coordinates.iter_mut().zip(&self.shape).rev() {
            (*coordinate, index) = (index % extent, index / extent);
        }
        coordinates
    }
}

impl Problem {
    /// The type that products are summed in, which is also the bias's.
    pub fn accumulator(&self) -> DType {
        if self.input.is_integer() { DType::Int32 } else { DType::Float }
    }

    pub fn inputs(&self) -> Vec<TensorSpec> {
        let tensor = |name: &'static str, shape: &[u64]| TensorSpec {
            name: name.into(),
            dtype: self.input,
            shape: shape.into(),
        };
        match &self.operation {
            Operation::Add { shape } => vec![tensor("x", shape), tensor("y", shape)],
            &Operation::Matmul(MatmulShape { m, n, k, trans_a, trans_b, is_bias }) => {
                let a = tensor("a", &if trans_a { [k, m] } else { [m, k] });
                let b = tensor("b", &if trans_b { [n, k] } else { [k, n] });
                let bias = TensorSpec { dtype: self.accumulator(), ..tensor("bias", &[n]) };
                [a, b].into_iter().chain(is_bias.then_some(bias)).collect()
            }
            Operation::Own { inputs, .. } => inputs.clone(),
        }
    }

    pub fn output(&self) -> TensorSpec {
        match &self.operation {
            Operation::Add { shape } => {
                TensorSpec { name: "z".into(), dtype: self.output, shape: shape.clone() }
            }
            Operation::Matmul(shape) => {
                TensorSpec { name: "c".into(), dtype: self.output, shape: vec![shape.m, shape.n] }
            }
            Operation::Own { output, .. } => output.clone(),
        }
    }

    /// The inputs, then the output.
    pub fn tensors(&self) -> Vec<TensorSpec> {
        self.inputs().into_iter().chain([self.output()]).collect()
    }

    /// M x N x K, or 0 for an element-wise operation.
    pub fn products(&self) -> u64 {
        match &self.operation {
            Operation::Add { .. } | Operation::Own { .. } => 0,
            Operation::Matmul(shape) => (shape.m * shape.n).saturating_mul(shape.k),
        }
    }
}

/// A problem's inputs and reference result, made a piece at a time. It outlives the run that began it.
pub struct Data {
    pub problem: Problem,
    pub inputs: Vec<Rc<Vec<u8>>>,
    /// For each input and then for the reference, the user's own bytes if there are any.
    supplied: Vec<Option<Rc<Vec<u8>>>>,
    generator: Option<Generator>,
    reference: Golden,
}

impl Data {
    pub fn new(problem: Problem) -> Self {
        Self::with_supplied(problem, Vec::new())
    }

    /// `supplied` has an entry for each input and then one for the reference, each of its tensor's size.
    pub fn with_supplied(problem: Problem, supplied: Vec<Option<Rc<Vec<u8>>>>) -> Self {
        Self { inputs: Vec::new(), supplied, generator: None, reference: Golden::default(), problem }
    }

    /// Whether it was made for this problem from these very buffers.
    pub fn serves(&self, problem: &Problem, supplied: &[Option<Rc<Vec<u8>>>]) -> bool {
        let address = |bytes: &Option<Rc<Vec<u8>>>| bytes.as_ref().map(Rc::as_ptr);
        self.problem == *problem && self.supplied.iter().map(address).eq(supplied.iter().map(address))
    }

    fn supplied_reference(&self) -> Option<&[u8]> {
        self.supplied.last()?.as_ref().map(|bytes| &bytes[..])
    }

    /// Generates inputs for about `budget` units of work. Returns the share that is done: exactly 1 at the end.
    pub fn generate(&mut self, budget: u64) -> f32 {
        let specs = self.problem.inputs();
        let number = self.inputs.len();
        let Some(spec) = specs.get(number) else { return 1.0 };
        if let Some(Some(bytes)) = self.supplied.get(number) {
            self.inputs.push(bytes.clone());
            return share(self.inputs.len() as f64, specs.len() as f64, self.inputs.len() == specs.len());
        }
        let generator =
            self.generator.get_or_insert_with(|| Generator::for_problem(&self.problem, spec, number));
        let done = generator.advance(budget);
        if done == 1.0 {
            self.inputs.extend(self.generator.take().map(|generator| Rc::new(generator.into_bytes())));
        }
        share(number as f64 + f64::from(done), specs.len() as f64, self.inputs.len() == specs.len())
    }

    /// The same for the reference result, once the inputs are there.
    pub fn compute_reference(&mut self, budget: u64) -> f32 {
        if self.supplied_reference().is_some() {
            1.0
        } else {
            self.reference.advance(&self.problem, &self.inputs, budget)
        }
    }

    pub fn reference(&self) -> &[u8] {
        self.supplied_reference().unwrap_or(self.reference.bytes())
    }
}

/// `done / total`, but 1 only when the work is finished, however the division rounds.
pub fn share(done: f64, total: f64, is_finished: bool) -> f32 {
    if is_finished { 1.0 } else { ((done / total.max(1.0)) as f32).min(0.999) }
}
