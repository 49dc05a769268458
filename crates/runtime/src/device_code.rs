//! What Huawei's compiler refuses in device code, although C++ allows it.
//!
//! Each rule is applied only to the chips that public reports have seen it for. None is in Huawei's documents.

use ascend_device::Arch;
use cxx_base::Scalar;
use cxx_base::diagnostic::say;
use cxx_base::dialect::{DeviceUse, Explanation};

/// The target for which no rule holds: SIMT code has all of C++'s arithmetic.
pub const SIMT_TARGET: u32 = u32::MAX;

pub fn target_of(arch: Arch) -> u32 {
    arch as u32
}

fn is_unsigned(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64)
}

pub(crate) fn check(target: u32, what: DeviceUse) -> Option<Explanation> {
    let is_on = |archs: &[Arch]| archs.iter().any(|arch| target_of(*arch) == target);
    let (message, hint) = match what {
        DeviceUse::Operator(Scalar::F16) if is_on(&[Arch::Dav2201]) => (
            say!(
                "Huawei's compiler refuses operators on `half` scalars in device code for this chip.",
                "华为的编译器不允许在该芯片的 Device 侧代码中对 `half` 标量做运算。"
            ),
            say!("Cast both sides to `float` first.", "请先把两侧都转换为 `float`。"),
        ),
        DeviceUse::Operator(Scalar::F64) if is_on(&[Arch::Dav3510]) => (
            say!(
                "Huawei's compiler refuses arithmetic in `double` in device code for this chip.",
                "华为的编译器不允许在该芯片的 Device 侧代码中做 `double` 运算。"
            ),
            say!(
                "A literal without `f` is a `double`: write `100.0f`.",
                "不带 `f` 的浮点字面量是 `double`，请写成 `100.0f`。"
            ),
        ),
        DeviceUse::Conversion { from, to, is_explicit: true }
            if is_on(&[Arch::Dav2002, Arch::Dav2201])
                && ((is_unsigned(from) && to == Scalar::F32) || (from == Scalar::F32 && is_unsigned(to))) =>
        {
            (
                say!(
                    "Huawei's compiler refuses a cast between `float` and an unsigned variable in device code.",
                    "华为的编译器不允许在 Device 侧代码中对变量做 `float` 与无符号整数（unsigned）之间的强制转换。"
                ),
                say!(
                    "Go through a signed type, such as `int32_t`.",
                    "请先转换为有符号类型，例如 `int32_t`。"
                ),
            )
        }
        DeviceUse::Conversion { from: Scalar::Bf16, to: Scalar::F32, .. } if is_on(&[Arch::Dav2201]) => (
            say!(
                "Huawei's compiler cannot convert a `bfloat16_t` scalar to `float` for this chip.",
                "华为的编译器无法在该芯片上把 `bfloat16_t` 标量转换为 `float`。"
            ),
            say!("Use `ToFloat`, or `Cast` on the tensor.", "请使用 `ToFloat`，或对 Tensor 使用 `Cast`。"),
        ),
        DeviceUse::StandardFunction(name @ ("min" | "max" | "sqrtf")) if is_on(&[Arch::Dav3510]) => (
            say!(
                "The standard library's `{name}` is a host function, and device code for this chip cannot call it.",
                "标准库的 `{name}` 是 Host 侧函数，该芯片的 Device 侧代码不能调用它。"
            ),
            say!(
                "Use the API's own `min`, `max` or `sqrt`, without `std::`.",
                "请改用 API 自带的 `min`、`max` 或 `sqrt`，不要加 `std::`。"
            ),
        ),
        DeviceUse::StandardFunction(name @ ("expf" | "logf" | "sqrtf" | "powf" | "fabsf" | "tanhf"))
            if is_on(&[Arch::Dav2201]) =>
        {
            (
                say!(
                    "The C library's `{name}` is a host function, and device code for this chip cannot call it.",
                    "C 库的 `{name}` 是 Host 侧函数，该芯片的 Device 侧代码不能调用它。"
                ),
                say!(
                    "Use the vector instruction on a tensor, or `sqrt` for a scalar's root.",
                    "请对 Tensor 使用相应的矢量指令；标量开方可用 `sqrt`。"
                ),
            )
        }
        DeviceUse::VendorFunction(name @ ("Subs" | "Divs")) if is_on(&[Arch::Dav2201]) => (
            say!(
                "`{name}` is only for the 950, and Huawei's compiler refuses it for this chip.",
                "`{name}` 仅适用于 950，华为的编译器不允许在该芯片上使用它。"
            ),
            say!(
                "Use `Adds` with the negated scalar, or `Muls` with its reciprocal.",
                "请改用 `Adds` 加上相反数，或用 `Muls` 乘以倒数。"
            ),
        ),
        DeviceUse::Variable("block_num") if is_on(&[Arch::Dav3510]) => (
            say!(
                "`block_num` is built into Huawei's compiler, so no variable or parameter can have that name.",
                "`block_num` 是华为编译器的内置变量，不能用作变量名或形参名。"
            ),
            say!("Rename it, to `blockNum` for example.", "请给它改名，例如 `blockNum`。"),
        ),
        _ => return None,
    };
    Some(Explanation { message, hint })
}
