//! What Ascend C adds to C++, as the preprocessor and the compiler are told it.

use cxx_base::diagnostic::{Wording, say};
use cxx_base::dialect::{Explanation, Keywords};
use cxx_base::{Dialect, Scalar};

use crate::intrinsics::Intrinsic;
use crate::keywords::{CUBE_KEYWORD, MIX_KEYWORD, VECTOR_KEYWORD, WORKSPACE_KEYWORD};

pub static DIALECT: Dialect = Dialect {
    keywords: Keywords {
        kernel: "__global__",
        device: "__aicore__",
        host: "__host__",
        global_memory: "__gm__",
        local_memory: "__ubuf__",
        attributes: &[VECTOR_KEYWORD, CUBE_KEYWORD, MIX_KEYWORD, WORKSPACE_KEYWORD],
    },
    float16_name: "half",
    bfloat16_name: "bfloat16_t",
    launch_parameters: &[("numBlocks", Scalar::U32), ("dynUBufSize", Scalar::U64), ("stream", Scalar::U64)],
    launch_example: "<<<numBlocks, 0, stream>>>(…)",
    namespace: "AscendC",
    variables: &[("block_idx", "__block_idx"), ("block_num", "__block_num")],
    is_built_in_header: crate::headers::stand_for,
    real_names: include_str!("../include/real_names.txt"),
    real_members: include_str!("../include/real_members.txt"),
    real_prefixes: &[
        "__",
        "GET_TILING_",
        "REGISTER_",
        "acl",
        "ACL_",
        "asc_",
        "ASC_",
        "ASCENDC_",
        "KERNEL_",
        "Hccl",
        "HCCL",
        "OP_",
        "TORCH_",
        "ICPU_",
        "fp8_",
        "fp4",
        "vector_",
        "mspti",
    ],
    lacking_types: &["int4b_t", "int2b_t", "fp8_", "fp4", "float8_", "hifloat8_t", "complex32", "complex64"],
    intrinsic: |name| Intrinsic::named(name).map(Intrinsic::id),
    // The real compiler builds a kernel once for each kind of core.
    late_constant: Intrinsic::core_type.id(),
    check_attribute,
    explain_argument,
    is_modelled_whole: crate::real_forms::has_every_form,
    lacks_c_header: crate::real_headers::lacks_c_header,
    check_device_code: crate::device_code::check,
    kernel_result_hint: || say!("Write the result to a tensor in GM.", "请把结果写入 GM 上的 Tensor。"),
};

fn check_attribute(keyword: &str, arguments: &[u64]) -> Option<Wording> {
    match (keyword, arguments) {
        (MIX_KEYWORD, [0, 1] | [1, 0..=2]) => None,
        (MIX_KEYWORD, _) => Some(say!(
            "The ratio of __mix__ is (0, 1), (1, 0), (1, 1) or (1, 2).",
            "__mix__ 的比例只能是 (0, 1)、(1, 0)、(1, 1) 或 (1, 2)。"
        )),
        (_, []) => None,
        _ => Some(say!("`{keyword}` takes no arguments.", "`{keyword}` 不接受参数。")),
    }
}

/// Only the copies take a tensor in GM.
fn explain_argument(function: &str, argument_type: &str) -> Option<Explanation> {
    (!function.contains("Copy") && argument_type.starts_with("GlobalTensor")).then(|| Explanation {
        is_missing_on_chip: false,
        message: say!(
            "`{function}` is given a GlobalTensor, where it needs a LocalTensor.",
            "`{function}` 在此处需要 LocalTensor，传入的却是 GlobalTensor。"
        ),
        hint: say!("Bring the data into UB with DataCopy first.", "请先用 DataCopy 把数据搬入 UB。"),
    })
}
