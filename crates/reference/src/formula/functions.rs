//! The functions that a formula can call.

use alloc::{string::String, vec, vec::Vec};
use core::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};

use ascend_device::DType;

use super::build::Builder;
use super::index::Triangle;
use super::{Binary, Error, Operation, Reduction, Stream};

type Unary = fn(f64) -> f64;
type Dyadic = fn(f64, f64) -> f64;

/// Each entry has its names, with spaces between them.
const UNARY: &[(&str, Unary)] = &[
    ("abs fabs", f64::abs),
    ("sign", |x| if x == 0.0 { 0.0 } else { x.signum() }),
    ("floor", libm::floor),
    ("ceil", libm::ceil),
    ("trunc", libm::trunc),
    ("round rint", libm::rint),
    ("frac", |x| x - libm::trunc(x)),
    ("square", |x| x * x),
    ("reciprocal", |x| 1.0 / x),
    ("sqrt", libm::sqrt),
    ("rsqrt", |x| 1.0 / libm::sqrt(x)),
    ("cbrt", libm::cbrt),
    ("exp", libm::exp),
    ("exp2", libm::exp2),
    ("log ln", libm::log),
    ("log2", libm::log2),
    ("log10", libm::log10),
    ("isnan", |x| x.is_nan().into()),
    ("isinf", |x| x.is_infinite().into()),
    ("isfinite", |x| x.is_finite().into()),
    ("relu", |x| maximum(x, 0.0)),
];

/// Those that a kernel puts together from several instructions.
const COMPOUND: &[(&str, Unary)] = &[
    ("expm1", libm::expm1),
    ("log1p", libm::log1p),
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("asin arcsin", libm::asin),
    ("acos arccos", libm::acos),
    ("atan arctan", libm::atan),
    ("sinh", libm::sinh),
    ("cosh", libm::cosh),
    ("tanh", libm::tanh),
    ("asinh arcsinh", libm::asinh),
    ("acosh arccosh", libm::acosh),
    ("atanh arctanh", libm::atanh),
    ("erf", libm::erf),
    ("erfc", libm::erfc),
    ("lgamma", libm::lgamma),
    ("sigmoid", sigmoid),
    ("logsigmoid", |x| -softplus(-x)),
    ("silu swish", |x| x * sigmoid(x)),
    ("softplus", softplus),
    ("mish", |x| x * libm::tanh(softplus(x))),
    ("gelu", |x| 0.5 * x * libm::erfc(-x * FRAC_1_SQRT_2)),
    ("gelu_tanh", |x| x * sigmoid(2.0 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2 * (x + 0.044715 * x * x * x))),
];

/// With the second operand's default, if it has one.
const BINARY: &[(&str, Dyadic, Option<f64>)] = &[
    ("maximum fmax", maximum, None),
    ("minimum fmin", minimum, None),
    ("pow power", libm::pow, None),
    ("atan2 arctan2", libm::atan2, None),
    ("hypot", libm::hypot, None),
    ("fmod", libm::fmod, None),
    ("mod", modulo, None),
    ("xor", |a, b| (a as i64 ^ b as i64) as f64, None),
    ("leaky_relu leakyrelu", |x, slope| if x < 0.0 { slope * x } else { x }, Some(0.01)),
    ("elu", |x, alpha| if x < 0.0 { alpha * libm::expm1(x) } else { x }, Some(1.0)),
];

const OTHERS: &str = "where clip clamp sum prod mean var max min argmax argmin cumsum softmax log_softmax matmul \
                      transpose reshape concatenate cat take take_along_axis tril triu arange";

pub(super) const CONCATENATE_USAGE: &str = "([x, y], axis=0)";

/// The name of every function. Those of the types, which round to that type, come last.
pub fn names() -> impl Iterator<Item = &'static str> {
    let unary = UNARY.iter().chain(COMPOUND).map(|it| it.0);
    let listed = unary.chain(BINARY.iter().map(|it| it.0)).chain([OTHERS]);
    listed.flat_map(|names| names.split(' ')).chain(DType::ALL.iter().map(|dtype| dtype.name()))
}

/// As in NumPy, a NaN wins.
pub(super) fn maximum(a: f64, b: f64) -> f64 {
    if a > b || a.is_nan() { a } else { b }
}

pub(super) fn minimum(a: f64, b: f64) -> f64 {
    if a < b || a.is_nan() { a } else { b }
}

/// With the sign of `b`.
pub(super) fn modulo(a: f64, b: f64) -> f64 {
    let rest = libm::fmod(a, b);
    if rest != 0.0 && (rest < 0.0) != (b < 0.0) { rest + b } else { rest }
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

fn softplus(x: f64) -> f64 {
    maximum(x, 0.0) + libm::log1p(libm::exp(-x.abs()))
}

/// In C `max(x, 1)` is the larger of the two. In `np.max(x, 1)` and `x.max(1)`, 1 is an axis.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    C,
    Arrays,
}

pub(super) struct Call {
    /// In lower case.
    pub name: String,
    pub dialect: Dialect,
    pub operands: Vec<Stream>,
    /// Such as `axis=1`.
    pub options: Vec<(String, Stream)>,
}

pub(super) fn whole(operand: &Stream) -> Option<i64> {
    operand.as_constant().filter(|value| libm::trunc(*value) == *value).map(|value| value as i64)
}

/// With no axis, NumPy works along the flattened tensor.
fn along(builder: &mut Builder, x: Stream, axis: Option<i64>) -> Result<(Stream, usize), Error> {
    match axis {
        Some(axis) => x.axis(axis).map(|axis| (x, axis)),
        None => Ok((builder.reshape(x, &[-1])?, 0)),
    }
}

impl Call {
    pub fn build(mut self, builder: &mut Builder) -> Result<Stream, Error> {
        let name = self.name.clone();
        let is_named = |names: &str| names.split(' ').any(|known| known == name);
        if let Some((_, function)) = UNARY.iter().find(|it| is_named(it.0)) {
            return self.exactly("(x)").map(|[x]| x.map(*function));
        }
        if let Some(&(_, function)) = COMPOUND.iter().find(|it| is_named(it.0)) {
            let [x] = self.exactly("(x)")?;
            return match x.as_constant() {
                Some(_) => Ok(x.map(function)),
                None => Stream::join(vec![x], Operation::Compound(function)),
            };
        }
        if let Some((_, function, default)) = BINARY.iter().find(|it| is_named(it.0)) {
            self.operands.extend(default.filter(|_| self.operands.len() == 1).map(Stream::constant));
            let [x, y] = self.exactly("(x, y)")?;
            return x.combine(Binary::Other(*function), y);
        }
        match name.as_str() {
            "where" => Stream::join(self.exactly::<3>("(condition, x, y)")?.into(), Operation::Select),
            "clip" | "clamp" => {
                let [x, low, high] = self.exactly("(x, low, high)")?;
                x.combine(Binary::Other(maximum), low)?.combine(Binary::Other(minimum), high)
            }
            "max" | "min"
                if self
                    .operands
                    .get(1)
                    .is_some_and(|it| self.dialect == Dialect::C || whole(it).is_none()) =>
            {
                let [x, y] = self.exactly("(x, y) | (x, axis=-1, keepdims=1)")?;
                x.combine(Binary::Other(if name == "max" { maximum } else { minimum }), y)
            }
            "sum" | "prod" | "mean" | "var" | "max" | "min" | "argmax" | "argmin" | "softmax"
            | "log_softmax" => self.reduce(builder),
            "cumsum" => {
                const USAGE: &str = "(x, axis=-1)";
                let axis = self.number(1, &["axis", "dim"], USAGE)?;
                let [x] = self.exactly(USAGE)?;
                let (x, axis) = along(builder, x, axis)?;
                builder.accumulate(x, axis)
            }
            "take" => {
                const USAGE: &str = "(x, indices, axis=0)";
                let axis = self.number(2, &["axis", "dim"], USAGE)?;
                let [x, indices] = self.exactly(USAGE)?;
                let (x, axis) = along(builder, x, axis)?;
                builder.take(x, indices, axis)
            }
            "take_along_axis" => self.take_along_axis(builder),
            "concatenate" | "cat" => self.concatenate(builder),
            "tril" | "triu" => {
                const USAGE: &str = "(x, k=0)";
                let diagonal = self.number(1, &["k", "diagonal"], USAGE)?.unwrap_or(0);
                let side = if name == "tril" { Triangle::Lower } else { Triangle::Upper };
                self.exactly(USAGE).and_then(|[x]| x.triangle(side, diagonal))
            }
            "arange" => {
                const USAGE: &str = "(8)";
                let [count] = self.exactly(USAGE)?;
                let count = whole(&count).and_then(|count| u32::try_from(count).ok());
                Ok(Stream::positions(vec![count.ok_or(Error::Arguments(name, USAGE))?.into()]))
            }
            "matmul" => self.exactly("(a, b)").and_then(|[a, b]| builder.matmul(a, b)),
            "transpose" => self.transpose(),
            "reshape" => {
                self.with_numbers("(x, 8, -1)").and_then(|(x, extents)| builder.reshape(x, &extents))
            }
            _ => {
                let dtype = match name.as_str() {
                    "float32" => Some(DType::Float),
                    "float16" => Some(DType::Half),
                    name => DType::named(name),
                };
                let dtype = dtype.ok_or(Error::UnknownFunction(name))?;
                self.exactly("(x)").and_then(|[x]| Stream::join(vec![x], Operation::Round(dtype)))
            }
        }
    }

    fn exactly<const N: usize>(self, usage: &'static str) -> Result<[Stream; N], Error> {
        self.operands
            .try_into()
            .ok()
            .filter(|_| self.options.is_empty())
            .ok_or(Error::Arguments(self.name, usage))
    }

    /// The first operand, and the whole numbers after it.
    fn with_numbers(self, usage: &'static str) -> Result<(Stream, Vec<i64>), Error> {
        let mut operands = self.operands.into_iter();
        let found = operands.next().zip(operands.map(|operand| whole(&operand)).collect());
        found.filter(|_| self.options.is_empty()).ok_or(Error::Arguments(self.name, usage))
    }

    /// Takes out the whole number that is the last operand, at `place`, or that has one of `names`.
    fn number(&mut self, place: usize, names: &[&str], usage: &'static str) -> Result<Option<i64>, Error> {
        let named = self.options.iter().position(|(name, _)| names.contains(&name.as_str()));
        let given = match named {
            Some(at) => Some(self.options.remove(at).1),
            None if self.operands.len() == place + 1 => self.operands.pop(),
            None => None,
        };
        given.map(|it| whole(&it).ok_or(Error::Arguments(self.name.clone(), usage))).transpose()
    }

    fn take_along_axis(mut self, builder: &mut Builder) -> Result<Stream, Error> {
        const USAGE: &str = "(x, indices, axis=-1)";
        let axis = self.number(2, &["axis", "dim"], USAGE)?.unwrap_or(-1);
        let name = self.name.clone();
        let [x, indices] = self.exactly(USAGE)?;
        if indices.shape.len() != x.shape.len() {
            return Err(Error::Arguments(name, USAGE));
        }
        let axis = x.axis(axis)?;
        builder.take_along(x, indices, axis)
    }

    fn concatenate(mut self, builder: &mut Builder) -> Result<Stream, Error> {
        // A number cannot be one of the parts, so it is the axis.
        let parts = self.operands.iter().take_while(|operand| operand.as_constant().is_none()).count();
        let axis = self.number(parts, &["axis", "dim"], CONCATENATE_USAGE)?.unwrap_or(0);
        let mut parts = self.operands.into_iter();
        let first = parts
            .next()
            .filter(|_| self.options.is_empty())
            .ok_or(Error::Arguments(self.name, CONCATENATE_USAGE))?;
        let axis = first.axis(axis)?;
        parts.try_fold(first, |joined, part| builder.concatenate(joined, part, axis))
    }

    fn transpose(self) -> Result<Stream, Error> {
        const USAGE: &str = "(x) | (x, 0, 2, 1)";
        let (x, axes) = self.with_numbers(USAGE)?;
        let (rank, given) =
            (x.shape.len(), axes.iter().map(|axis| x.axis(*axis)).collect::<Result<Vec<_>, _>>()?);
        let order = if given.is_empty() { (0..rank).rev().collect() } else { given };
        if order.len() != rank || (0..rank).any(|axis| !order.contains(&axis)) {
            return Err(Error::Arguments("transpose".into(), USAGE));
        }
        Ok(x.permute(&order))
    }

    fn reduce(mut self, builder: &mut Builder) -> Result<Stream, Error> {
        const USAGE: &str = "(x, axis=-1, keepdims=1)";
        let name = self.name.clone();
        let mut axis = None;
        let mut keeps_axes = false;
        for (option, value) in core::mem::take(&mut self.options) {
            match (option.as_str(), whole(&value)) {
                ("axis" | "dim", Some(number)) => axis = Some(number),
                ("keepdims" | "keepdim", Some(number)) => keeps_axes = number != 0,
                _ => return Err(Error::Arguments(name, USAGE)),
            }
        }
        let (x, numbers) = self.with_numbers(USAGE)?;
        if numbers.len() > usize::from(axis.is_none()) {
            return Err(Error::Arguments(name, USAGE));
        }
        let axis = axis.or(numbers.first().copied());
        let mean = |builder: &mut Builder, x, keeps_axes| {
            let (sum, count) = builder.reduce(x, Reduction::Sum, axis, keeps_axes)?;
            sum.combine(Binary::Divide, Stream::constant(count))
        };
        let with = match name.as_str() {
            "sum" => Reduction::Sum,
            "prod" => Reduction::Product,
            "max" => Reduction::Max,
            "min" => Reduction::Min,
            "argmax" => return builder.position_of(Reduction::Max, x, axis, keeps_axes),
            "argmin" => return builder.position_of(Reduction::Min, x, axis, keeps_axes),
            "mean" => return mean(builder, x, keeps_axes),
            "var" => {
                let x = builder.shared(x)?;
                let deviation = x.clone().combine(Binary::Subtract, mean(builder, x, true)?)?;
                return mean(builder, deviation.map(|x| x * x), keeps_axes);
            }
            _ => {
                let x = builder.shared(x)?;
                let axis = axis.or(Some(-1));
                let shifted =
                    x.clone().combine(Binary::Subtract, builder.reduce(x, Reduction::Max, axis, true)?.0)?;
                let (sum, _) = builder.reduce(shifted.clone().map(libm::exp), Reduction::Sum, axis, true)?;
                return if name == "softmax" {
                    shifted.map(libm::exp).combine(Binary::Divide, sum)
                } else {
                    shifted.combine(Binary::Subtract, sum.map(libm::log))
                };
            }
        };
        Ok(builder.reduce(x, with, axis, keeps_axes)?.0)
    }
}
