//! Reads words, types, chips and shapes as people type them, whichever key they are for.

pub mod shape;

use alloc::{string::String, vec::Vec};

use ascend_device::{Chip, DType};
use ascend_finding::suggest;
use ascend_finding::text::{Text, text};

/// Turns what a Chinese keyboard types into ASCII, and drops invisible characters and outer spaces.
pub fn to_ascii(typed: &str) -> String {
    let plain = typed.chars().filter_map(|c| match c {
        '×' | '✕' => Some('x'),
        '、' => Some(','),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        c => ascend_formats::text::narrow(c),
    });
    plain.collect::<String>().trim().into()
}

/// What frameworks and CANN put before a type's name, in the order in which they do.
const TYPE_PREFIXES: &str = "dtype(' torch. np. numpy. tf. ms. mindspore. paddle. ml_dtypes. ge:: ascendc:: matmul_tiling:: datatype:: dt_ acl_";

/// Our name for a type that others call `plain`.
fn type_name(plain: &str) -> &str {
    let bare = TYPE_PREFIXES.split(' ').fold(plain, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    match bare.trim_end_matches("')").trim_end_matches("_t") {
        "float32" | "fp32" | "f32" => "float",
        "float16" | "fp16" | "f16" => "half",
        "bf16" => "bfloat16",
        "float64" | "fp64" | "f64" => "double",
        "int" => "int32",
        "short" => "int16",
        "long" => "int64",
        other => other,
    }
}

pub(crate) fn word(plain: &str, choices: &[&'static str]) -> Result<&'static str, Text> {
    let name = type_name(plain);
    choices.iter().copied().find(|choice| *choice == name).ok_or_else(|| {
        // A type that is spelt right is no slip for another, and `flaot16` is nearer to float16 than to bfloat16.
        let is_a_type = name == "double" || DType::named(name).is_some();
        let others = ["float16", "float32"].into_iter().filter(|other| choices.contains(&type_name(other)));
        let near = others.chain(choices.iter().copied()).filter(|_| !is_a_type);
        let en = choices.join(", ");
        let zh = choices.join("、");
        suggest::nearest(name, near).then(&text!("It takes one of: {en}.", "可选值：{zh}。"))
    })
}

/// Any type, as a source's tensors take it.
pub fn dtype(typed: &str) -> Result<DType, Text> {
    let names: Vec<_> = DType::ALL.iter().map(|dtype| dtype.name()).collect();
    word(&typed.trim().to_ascii_lowercase(), &names).map(|name| DType::named(name).unwrap_or(DType::Float))
}

pub(crate) fn chip(plain: &str) -> Result<&'static str, Text> {
    let name = plain.replace(' ', "");
    Chip::named(&name).map(|chip| chip.name).ok_or_else(|| {
        let full = alloc::format!("ascend{}", name.trim_start_matches("ascend"));
        suggest::nearest(&full, Chip::all().map(|chip| chip.name).filter(|name| *name != "Ascend910B")).then(
            &Text::new(
                "Name a chip such as 910B3, 310P3 or 950PR_9589, or a family: A2, A3, 950PR, 950DT.",
                "请填写芯片名（如 910B3、310P3、950PR_9589）或系列名（A2、A3、950PR、950DT）。",
            ),
        )
    })
}

/// How many elements fill `bytes`.
pub(crate) fn elements(bytes: u64, dtype: DType) -> Result<u64, Text> {
    let name = dtype.name();
    bytes.is_multiple_of(dtype.size()).then_some(bytes / dtype.size()).ok_or_else(|| {
        text!(
            "It counts elements, and that size is no whole number of {name} elements.",
            "该参数按元素计，而这个大小不是整数个 {name} 元素。"
        )
    })
}
