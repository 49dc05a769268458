//! Formulas against values worked out by other means, and the errors of those that cannot be read.

use alloc::{format, rc::Rc, string::String, vec, vec::Vec};

use ascend_device::DType;
use rand_core::Rng;

use super::{Error, Evaluation, Formula, Names, function_names};
use crate::TensorSpec;

fn spec(name: &'static str, shape: &[u64]) -> TensorSpec {
    TensorSpec { name: name.into(), dtype: DType::Float, shape: shape.into() }
}

/// Element `i` of each tensor is `i % 7 - 2`.
fn evaluate_on(text: &str, tensors: &[TensorSpec], shape: &[u64]) -> Result<Vec<f32>, Error> {
    let scalars = [("alpha".into(), 0.5)];
    let formula = Formula::new(text, Names { tensors, scalars: &scalars }, &spec("z", shape))?;
    let bytes = |tensor: &TensorSpec| {
        (0..tensor.elements()).flat_map(|i| ((i % 7) as f32 - 2.0).to_le_bytes()).collect()
    };
    let mut evaluation =
        Evaluation::new(formula, tensors.iter().map(|tensor| Rc::new(bytes(tensor))).collect());
    while evaluation.advance(100) < 1.0 {}
    Ok(evaluation.into_bytes().as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes)).collect())
}

/// x is [[-2, -1, 0], [1, 2, 3]], row is [-2, -1, 0], and column is [[-2], [-1]].
fn evaluate(text: &str, shape: &[u64]) -> Result<Vec<f32>, Error> {
    let tensors = [spec("x", &[2, 3]), spec("row", &[3]), spec("column", &[2, 1]), spec("none", &[0, 3])];
    evaluate_on(text, &tensors, shape)
}

#[test]
fn operators_bind_as_in_python_and_c() {
    for (text, value) in [
        ("1+2*3", 7.0),
        ("-2**2", -4.0),
        ("2**3**2", 512.0),
        ("2**-1", 0.5),
        ("7//2", 3.0),
        ("-7%3", 2.0),
        ("8/4/2", 1.0),
        ("1-2-3", -4.0),
        ("1e-1+.5f", 0.6),
        ("1<2&&2<1||3>=3", 1.0),
        ("0?1:0?2:3", 3.0),
        ("not 1==2", 1.0),
        ("6&3|8", 10.0),
        ("1<<3", 8.0),
        ("np.round(2.5)", 2.0),
        ("int8(200)", -56.0),
        ("half(2049)", 2048.0),
        ("4*alpha", 2.0),
    ] {
        assert_eq!(evaluate(text, &[1]), Ok(vec![value]), "{text}");
    }
}

#[test]
fn shapes_follow_numpy() {
    let cases: &[(&str, &[f32])] = &[
        ("x+row", &[-4.0, -2.0, 0.0, -1.0, 1.0, 3.0]),
        ("row*column", &[4.0, 2.0, -0.0, 2.0, 1.0, -0.0]),
        ("where(x>0,x,alpha*x)", &[-1.0, -0.5, 0.0, 1.0, 2.0, 3.0]),
        ("max(x,1)", &[1.0, 1.0, 1.0, 1.0, 2.0, 3.0]),
        ("max(x,axis=1)", &[0.0, 3.0]),
        ("np.max(x,1)", &[0.0, 3.0]),
        ("x.min(0)", &[-2.0, -1.0, 0.0]),
        ("sum(x,0)", &[-1.0, 1.0, 3.0]),
        ("x.sum()", &[3.0]),
        ("x-mean(x,axis=-1,keepdims=True)", &[-1.0, 0.0, 1.0, -1.0, 0.0, 1.0]),
        ("var(x,axis=0)", &[2.25; 3]),
        ("(x+row).T", &[-4.0, -1.0, -2.0, 1.0, 0.0, 3.0]),
        ("sum(reshape(x,3,-1),1)", &[-3.0, 1.0, 5.0]),
        ("reshape(x.T,2,3)+0*row", &[-2.0, 1.0, -1.0, 2.0, 0.0, 3.0]),
        ("sum(np.reshape(x,(3,-1)),1)", &[-3.0, 1.0, 5.0]),
        ("sum(x.reshape((1+2),-1),1)", &[-3.0, 1.0, 5.0]),
        ("x@x.T", &[5.0, -4.0, -4.0, 14.0]),
        ("sum(none,0)", &[0.0; 3]),
        ("none+row", &[]),
    ];
    for (text, values) in cases {
        assert_eq!(evaluate(text, &[values.len() as u64]).as_deref(), Ok(*values), "{text}");
    }
    assert_eq!(evaluate("row", &[2, 3]), Ok(vec![-2.0, -1.0, 0.0, -2.0, -1.0, 0.0]));
}

/// The values are NumPy's.
#[test]
fn elements_are_picked_as_in_numpy() {
    let cases: &[(&str, &[f32])] = &[
        ("x[1]", &[1.0, 2.0, 3.0]),
        ("x[:,-1]", &[0.0, 3.0]),
        ("x[...,1:]", &[-1.0, 0.0, 2.0, 3.0]),
        ("x[::-1,::2]", &[1.0, 3.0, -2.0, 0.0]),
        ("x[:,5:-9:-2]", &[0.0, -2.0, 3.0, 1.0]),
        ("x[:,2:1]", &[]),
        ("(x+row)[1,2]", &[3.0]),
        ("x[:,1:].T", &[-1.0, 2.0, 0.0, 3.0]),
        ("row[:2,None]*row[None,:2]", &[4.0, 2.0, 2.0, 1.0]),
        ("argmax(x,axis=1)", &[2.0, 2.0]),
        ("argmin(abs(x))", &[2.0]),
        ("argmax(x*0,0)", &[0.0; 3]),
        ("argmin(sqrt(-x),axis=-1)", &[2.0, 0.0]),
        ("cumsum(x,axis=1)", &[-2.0, -3.0, -3.0, 1.0, 3.0, 6.0]),
        ("cumsum(x,0)", &[-2.0, -1.0, 0.0, -1.0, 1.0, 3.0]),
        ("x.cumsum()", &[-2.0, -3.0, -3.0, -2.0, 0.0, 3.0]),
        ("tril(x)", &[-2.0, 0.0, 0.0, 1.0, 2.0, 0.0]),
        ("triu(x+5,k=1)", &[0.0, 4.0, 5.0, 0.0, 0.0, 8.0]),
        ("concatenate([x,column],axis=1)", &[-2.0, -1.0, 0.0, -2.0, 1.0, 2.0, 3.0, -1.0]),
        ("cat((row[1:],row[:1],row[2:]))", &[-1.0, 0.0, -2.0, 0.0]),
        ("concatenate([none,x[1:]],0)", &[1.0, 2.0, 3.0]),
        ("take(x,row,axis=1)", &[-1.0, 0.0, -2.0, 2.0, 3.0, 1.0]),
        ("take(x,column,0)", &[-2.0, -1.0, 0.0, 1.0, 2.0, 3.0]),
        ("take(x,arange(2)*4)", &[-2.0, 2.0]),
        ("take_along_axis(x,column,1)", &[-1.0, 3.0]),
        ("isnan(take(row,arange(5)))", &[0.0, 0.0, 0.0, 1.0, 1.0]),
    ];
    for (text, values) in cases {
        assert_eq!(evaluate(text, &[values.len() as u64]).as_deref(), Ok(*values), "{text}");
    }
    for (text, error) in [
        ("x[2]", Error::Index(2, 2)),
        ("x[0,0,0]", Error::Axis(2, vec![2, 3])),
        ("x[x>0]", Error::Subscript),
        ("x[::0]", Error::Subscript),
        ("x[...,...]", Error::Unexpected("...".into())),
        ("tril(row)", Error::Axis(-2, vec![3])),
        ("concatenate([x,column])", Error::Concatenate(vec![2, 3], vec![2, 1])),
    ] {
        assert_eq!(evaluate(text, &[6]), Err(error), "{text}");
    }
}

#[test]
fn activations_have_their_known_values() {
    for (text, value) in [
        ("gelu(1)", 0.841_344_7),
        ("gelu_tanh(1)", 0.841_192),
        ("silu(1)", 0.731_058_6),
        ("mish(1)", 0.865_098_4),
        ("softplus(-1)", 0.313_261_7),
        ("elu(-1)", -0.632_120_6),
        ("leaky_relu(-2, 0.1)", -0.2),
        ("logsigmoid(1)", -0.313_261_7),
        ("max(softmax(1000*x+row))", 1.0),
        ("min(softmax(x))", 0.090_030_57),
        ("max(log_softmax(row))", -0.407_606),
    ] {
        assert!((evaluate(text, &[1]).unwrap()[0] - value).abs() < 1e-6, "{text}");
    }
    assert!(
        function_names()
            .all(|name| !matches!(evaluate(&format!("{name}(x)"), &[6]), Err(Error::UnknownFunction(_))))
    );
}

#[test]
fn a_batched_matmul_agrees_with_a_triple_loop() {
    let m = 35;
    let n = 131;
    let k = 259;
    let c = evaluate_on("matmul(a, transpose(b))", &[spec("a", &[2, m, k]), spec("b", &[n, k])], &[2, m, n])
        .unwrap();
    let at = |index: u64| (index % 7) as f32 - 2.0;
    for (row, column) in (0..2 * m * n).map(|index| (index / n, index % n)) {
        let sum: f32 = (0..k).map(|depth| at(row * k + depth) * at(column * k + depth)).sum();
        assert_eq!(c[(row * n + column) as usize], sum);
    }
}

#[test]
fn each_mistake_is_named() {
    for (text, error) in [
        ("x+", Error::Unexpected(String::new())),
        ("x^2", Error::Unexpected("^".into())),
        ("0<x<1", Error::Unexpected("<".into())),
        ("2x", Error::Unexpected("2x".into())),
        ("X", Error::UnknownName("X".into())),
        ("sine(x)", Error::UnknownFunction("sine".into())),
        ("exp(x,x)", Error::Arguments("exp".into(), "(x)")),
        ("x+x.T", Error::Broadcast(vec![2, 3], vec![3, 2])),
        ("x@x", Error::Matmul(vec![2, 3], vec![2, 3])),
        ("sum(x,2)", Error::Axis(2, vec![2, 3])),
        ("reshape(x,4)", Error::Reshape(vec![2, 3], vec![4])),
        ("row", Error::Result(vec![3])),
        (&"(".repeat(100), Error::TooLong),
        (&"x+".repeat(2000), Error::TooLong),
    ] {
        assert_eq!(evaluate(text, &[6]), Err(error), "{text}");
    }
    let huge = [spec("a", &[1 << 20, 1]), spec("b", &[1 << 20])];
    assert_eq!(evaluate_on("sum(a*b)", &huge, &[1]), Err(Error::TooLarge));
}

#[test]
fn no_random_formula_panics() {
    let pieces = [
        "x",
        "row",
        "column",
        "none",
        "1",
        "-1",
        "0",
        "1e300",
        "+",
        "*",
        "@",
        ".T",
        ",",
        ")",
        ")",
        "(",
        "sum(",
        "softmax(",
        "var(",
        "reshape(",
        "transpose(",
        "max(",
        "axis=",
        "keepdims=",
        "?",
        ":",
        "é",
        "[",
        "]",
        "x[",
        "...",
        "None",
        "take(",
        "cumsum(",
        "argmax(",
        "tril(",
        "cat([",
        "**",
    ];
    let mut rng = rand_pcg::Pcg32::new(7, 7);
    let mut accepted = 0;
    for _ in 0..200_000 {
        let text: String =
            (0..=rng.next_u32() % 8).map(|_| pieces[rng.next_u32() as usize % pieces.len()]).collect();
        accepted +=
            [&[2, 3][..], &[0]].map(|shape| u32::from(evaluate(&text, shape).is_ok())).iter().sum::<u32>();
    }
    assert!(accepted > 1000);
}
