//! What Huawei's compiler refuses in device code, although C++ allows it.
//!
//! A rule for some chips comes from public reports, and is applied only to those that it was seen for. One for all is
//! in Huawei's guide, under the limits of its C++.

use ascend_device::{Arch, DType};
use cxx_base::Scalar;
use cxx_base::diagnostic::say;
use cxx_base::dialect::{DeviceUse, Explanation, TemplateArgument};

use crate::dtypes::dtype_of;

/// The target for which no rule holds: SIMT code has all of C++'s arithmetic.
pub const SIMT_TARGET: u32 = u32::MAX;

pub fn target_of(arch: Arch) -> u32 {
    arch as u32
}

fn is_unsigned(scalar: Scalar) -> bool {
    matches!(scalar, Scalar::U8 | Scalar::U16 | Scalar::U32 | Scalar::U64)
}

/// Whether the 910B's headers have a `Cast` between two types (`CastIntrinsicsImpl` in `impl/basic_api/dav_c220`).
fn has_cast_on_2201(from: Scalar, to: Scalar) -> bool {
    use Scalar::{Bf16, F16, F32, I8, I16, I32, I64, U8};
    matches!(
        (from, to),
        (I8 | U8, F16)
            | (I16, I8 | U8 | F16 | F32)
            | (I32, I16 | I64 | F16 | F32)
            | (I64, I32 | F32)
            | (F16, I8 | U8 | I16 | I32 | F32)
            | (Bf16, I32 | F32)
            | (F32, I16 | I32 | I64 | F16 | Bf16 | F32)
    )
}

pub(crate) fn check(target: u32, what: DeviceUse) -> Option<Explanation> {
    let is_on = |archs: &[Arch]| archs.iter().any(|arch| target_of(*arch) == target);
    let is_missing_on_chip = matches!(
        what,
        DeviceUse::VendorFunction { name: "Copy" | "Cast" | "PipeBarrier" | "Subs" | "Divs", .. }
    );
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
        DeviceUse::Conversion { from, to, is_explicit }
            if is_on(&[Arch::Dav3510]) && from == Scalar::F64 && (is_explicit || to.is_float()) =>
        {
            (
                say!(
                    "Huawei's compiler refuses to convert a `double` variable in device code for this chip.",
                    "华为的编译器不允许在该芯片的 Device 侧代码中转换 `double` 变量。"
                ),
                say!("Make it a `float` on the host.", "请在 Host 侧就把它转换为 `float`。"),
            )
        }
        // An operator may still convert its operand, as in `1.0f / count`.
        DeviceUse::Conversion { from, to, is_explicit }
            if (is_on(&[Arch::Dav2201]) || (is_explicit && is_on(&[Arch::Dav2002])))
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
        DeviceUse::KeptConversion { from: Scalar::Bf16, to: Scalar::F32 } if is_on(&[Arch::Dav2201]) => (
            say!(
                "Huawei's compiler cannot convert a `bfloat16_t` scalar to `float` for this chip.",
                "华为的编译器无法在该芯片上把 `bfloat16_t` 标量转换为 `float`。"
            ),
            say!("Use `ToFloat`, or `Cast` on the tensor.", "请使用 `ToFloat`，或对 Tensor 使用 `Cast`。"),
        ),
        DeviceUse::KeptConversion { from: Scalar::F32, to: Scalar::Bf16 } if is_on(&[Arch::Dav2201]) => (
            say!(
                "Huawei's compiler cannot convert a `float` scalar to `bfloat16_t` for this chip.",
                "华为的编译器无法在该芯片上把 `float` 标量转换为 `bfloat16_t`。"
            ),
            say!(
                "Use `ToBfloat16`, or `Cast` on the tensor.",
                "请使用 `ToBfloat16`，或对 Tensor 使用 `Cast`。"
            ),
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
        DeviceUse::VendorFunction { name: "Copy", parameters: 3, .. }
            if is_on(&[Arch::Dav2002, Arch::Dav2201]) =>
        {
            (
                say!(
                    "`Copy` with a count is only for the 950, and Huawei's compiler refuses it for this chip.",
                    "按元素个数调用的 `Copy` 仅适用于 950，华为的编译器不允许在该芯片上使用它。"
                ),
                say!(
                    "Use `DataCopy`, or `Copy` with a mask and repeats.",
                    "请改用 `DataCopy`，或使用带 mask 和重复次数的 `Copy`。"
                ),
            )
        }
        DeviceUse::VendorFunction {
            name: "Cast",
            template_arguments: &[TemplateArgument::Number(to), TemplateArgument::Number(from), ..],
            ..
        } if is_on(&[Arch::Dav2201]) && !has_cast_on_2201(from, to) => {
            let [from, to] = [from, to].map(|scalar| dtype_of(scalar).map_or("char", DType::cpp_name));
            (
                say!(
                    "This chip has no `Cast` from `{from}` to `{to}`, so Huawei's compiler refuses the call.",
                    "该芯片没有从 `{from}` 到 `{to}` 的 `Cast`，华为的编译器不接受这个调用。"
                ),
                say!(
                    "Cast in steps, through `half` or `float`. Between equal types, copy. An unsigned type wider than 8 bits has no `Cast`: `ReinterpretCast` it to the signed one.",
                    "请经由 `half` 或 `float` 分步转换；类型相同时请直接复制。宽于 8 位的无符号类型没有 `Cast`，请先用 `ReinterpretCast` 转为对应的有符号类型。"
                ),
            )
        }
        DeviceUse::VendorFunction {
            name: "PipeBarrier",
            template_arguments: [TemplateArgument::Enumerator("PIPE_S")],
            ..
        } if is_on(&[Arch::Dav3510]) => (
            say!(
                "Huawei's compiler refuses `PipeBarrier<PIPE_S>` for this chip.",
                "华为的编译器不允许在该芯片上使用 `PipeBarrier<PIPE_S>`。"
            ),
            say!("Leave it out: scalar code runs in order.", "请去掉它：标量代码本来就按顺序执行。"),
        ),
        DeviceUse::UnmarkedConstexpr { name, unit } if is_on(&[Arch::Dav2201]) && unit.ends_with(".asc") => (
            say!(
                "`{name}` is a host function even though it is `constexpr`, and device code cannot call it.",
                "`{name}` 虽然是 `constexpr` 的，仍是 Host 侧函数，Device 侧代码不能调用它。"
            ),
            say!(
                "A function for the device is marked `__aicore__`.",
                "Device 侧函数需要用 `__aicore__` 修饰。"
            ),
        ),
        DeviceUse::PlainPointerForGlobalMemory if target != SIMT_TARGET => (
            say!(
                "A `__gm__` pointer is wanted here, and this one is plain: the address space is part of the type.",
                "此处需要 `__gm__` 指针，传入的却是普通指针：地址空间是类型的一部分。"
            ),
            say!(
                "Keep `__gm__` in every cast and declaration, as in `(__gm__ float*)x`.",
                "请在每处类型转换和声明中都保留 `__gm__`，例如 `(__gm__ float*)x`。"
            ),
        ),
        DeviceUse::VirtualCall if target != SIMT_TARGET => (
            say!("Device code cannot call a virtual function.", "Device 侧代码不能调用虚函数。"),
            say!("Choose the class with a template parameter.", "请改用模板形参来选择类。"),
        ),
        DeviceUse::Heap
        | DeviceUse::StandardFunction("malloc" | "calloc" | "realloc" | "free")
        | DeviceUse::VendorFunction { name: "malloc" | "calloc" | "realloc" | "free", .. } => (
            say!("Device code has no heap.", "Device 侧代码不能使用堆内存。"),
            say!("Use a `TBuf`, or an array of a fixed length.", "请使用 `TBuf` 或定长数组。"),
        ),
        DeviceUse::StandardClass(
            name @ ("vector" | "string" | "map" | "set" | "unordered_map" | "unordered_set" | "list"
            | "deque" | "function" | "unique_ptr" | "shared_ptr" | "ostream" | "cout" | "cerr"),
        ) => (
            say!(
                "`std::{name}` belongs to the host, and device code cannot use it.",
                "`std::{name}` 属于 Host 侧，Device 侧代码不能使用它。"
            ),
            say!(
                "A device has tensors, arrays of a fixed length, and `printf`.",
                "Device 侧可以使用 Tensor、定长数组和 `printf`。"
            ),
        ),
        DeviceUse::VendorFunction { name: name @ ("Subs" | "Divs"), .. } if is_on(&[Arch::Dav2201]) => (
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
    Some(Explanation { message, hint, is_missing_on_chip })
}
