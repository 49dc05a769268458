//! Reads the values of the keys that name things in a source.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_device::DType;
use ascend_formats::number;
use ascend_lang::{Request, TensorRequest};
use ascend_reference::Interval;
use ascend_report::{Code, Finding};
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::typed::shape;
use ascend_spec::{Key, Scenario, Value, suggest};

pub(crate) use ascend_spec::typed::dtype;

/// The names and values of the keys that begin with `prefix`.
pub fn family<'a>(scenario: &'a Scenario, prefix: &'a str) -> impl Iterator<Item = (&'a str, &'a str)> {
    scenario.all_named_keys().filter_map(move |(key, value)| Some((key.strip_prefix(prefix)?, value)))
}

pub(crate) fn cannot_be(key: &str, typed: &str, hint: Text) -> Finding {
    let shown = quoted(key);
    let typed = quoted(typed);
    let message = text!("{shown} cannot be {typed}.", "{shown} 不能取 {typed}。");
    Finding::new(Code::InvalidScenario, message, hint).about(key)
}

/// The nearest of `known`, and all of them.
pub fn choices<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> Text {
    let names = known.clone().take(24).collect::<Vec<_>>().join(", ");
    if names.is_empty() {
        return Text::new("There are none.", "没有可选项。");
    }
    suggest::nearest(typed, known).then(&text!("There are: {names}.", "可选：{names}。"))
}

pub(crate) fn tensor(name: &str, typed: &str) -> Result<TensorRequest, Finding> {
    let read = || {
        let (type_name, extents) = shape::split_type(typed).ok_or(Text::new(
            "Write the type and the shape, such as half:8x2048.",
            "请写出数据类型和形状，如 half:8x2048。",
        ))?;
        let dtype = dtype(type_name)?;
        Ok(TensorRequest {
            name: name.into(),
            dtype,
            shape: shape::read(&extents.to_ascii_lowercase(), dtype)?,
        })
    };
    read().map_err(|hint| cannot_be(&format!("tensor.{name}"), typed, hint))
}

/// As `tensor.NAME` takes it.
pub fn spell(dtype: DType, shape: &[u64]) -> String {
    format!("{}:{}", dtype.name(), Value::Shape(if shape.is_empty() { [1].into() } else { shape.into() }))
}

/// The value of `range.NAME`, given or by default. Positive values suit most kernels, but a matmul's sums of them
/// would soon overflow, and indices have to fit an axis of any length.
pub(crate) fn range<'a>(scenario: &'a Scenario, name: &str, dtype: DType, is_matmul: bool) -> &'a str {
    let is_index = names_indices(name);
    scenario.named(&format!("range.{name}")).unwrap_or(match dtype {
        DType::Bool => "0:2",
        _ if is_index && dtype.is_integer() => "0:2",
        DType::Int8 if is_matmul => "-128:128",
        _ if is_matmul && !dtype.is_integer() => "-1:1",
        _ => "1:10",
    })
}

/// Whether integers under this name are taken for indices.
pub fn names_indices(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["index", "indices", "idx", "target", "label"].iter().any(|word| name.contains(word))
}

pub(crate) fn interval(name: &str, typed: &str, dtype: DType) -> Result<Interval, Finding> {
    let refuse = |hint| cannot_be(&format!("range.{name}"), typed, hint);
    if let Some((ends, step)) = typed.rsplit_once(':').filter(|(ends, _)| ends.contains(':')) {
        let interval = interval(name, ends, dtype)?;
        return number::real(step).and_then(|step| interval.in_steps(dtype, step)).ok_or_else(|| {
            refuse(Text::new(
                "The third number is the step, as in -4:4:0.5. It is above 0, whole for an integer type, and gives at most 2^32 values.",
                "第三个数是步长，如 -4:4:0.5。步长须大于 0，对整数类型须为整数，且取值最多 2^32 个。",
            ))
        });
    }
    let bracketed =
        typed.strip_prefix(['[', '(']).and_then(|ends| ends.strip_suffix([']', ')'])?.split_once(','));
    let ends = bracketed.or_else(|| [":", "..", "~"].into_iter().find_map(|sign| typed.split_once(sign)));
    let (low, high) =
        ends.and_then(|(low, high)| number::real(low).zip(number::real(high))).ok_or_else(|| {
            refuse(Text::new("Write the two ends, such as -1:1.", "请写出范围的两端，如 -1:1。"))
        })?;
    let dtype_name = dtype.name();
    Interval::new(dtype, low, high).ok_or_else(|| {
        refuse(text!(
            "The values run from the first end up to, but not including, the second. {dtype_name} must reach that far, and have a value there.",
            "取值包含起点、不含终点；范围不能超出 {dtype_name} 的表示范围，且其中至少有一个 {dtype_name} 值。"
        ))
    })
}

/// A number in the digits that the compiler reads. Whatever is no number stays as it is.
pub fn in_digits(typed: &str) -> String {
    let typed = typed.trim();
    let (sign, magnitude) = typed.split_at(usize::from(typed.starts_with('-')));
    // `1e3` is the same number to a float. `8x8` may be a string attribute, or a shape.
    match number::whole(magnitude).filter(|_| magnitude.starts_with("0x") || !magnitude.contains(['x', 'X']))
    {
        Some(whole) if !magnitude.bytes().all(|byte| byte.is_ascii_digit()) => {
            format!("{sign}{}", whole.value)
        }
        _ => typed.into(),
    }
}

/// What the scenario asks of the compiler.
pub(crate) fn request(scenario: &Scenario) -> Result<Request, Finding> {
    let pairs = |prefix| family(scenario, prefix).map(|(name, value)| (name.into(), value.into())).collect();
    let mut request = Request::new(scenario.chip());
    request.entry = scenario.named("entry").map(String::from);
    request.num_blocks = scenario.given_integer(Key::NumBlocks);
    request.defines = pairs("define.");
    request.arguments = pairs("arg.");
    request.argv = scenario.named("argv").unwrap_or_default().split_whitespace().map(String::from).collect();
    request.formats = pairs("format.");
    request.tiling = pairs("tiling.");
    request.tensors =
        family(scenario, "tensor.").map(|(name, typed)| tensor(name, typed)).collect::<Result<_, _>>()?;
    request.outputs = family(scenario, "expect.").map(|(name, _)| name.to_string()).collect();
    Ok(request)
}
