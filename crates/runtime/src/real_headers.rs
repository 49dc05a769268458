//! Which headers CANN has.

use cxx_base::dialect::Explanation;
use cxx_base::say;

/// The error for a header that is named like those of CANN's kernel API, but is none of them.
pub fn invented(path: &str) -> Option<Explanation> {
    // Without `kernel_` and `.h`, and without the inner ones, which end in `_impl`.
    let real = || include_str!("../include/real_headers.txt").split_ascii_whitespace();
    let stem = path.strip_prefix("kernel_")?.strip_suffix(".h")?;
    if stem.contains('/') || stem.contains("_impl") || real().any(|name| name == stem) {
        return None;
    }
    let message = say!(
        "{path} is neither among the files nor a header of CANN's.",
        "{path} 既不在所给的文件中，也不是 CANN 的头文件。"
    );
    let hint = match near_name::nearest(stem, real()) {
        Some((near, 0..=2)) => say!("Did you mean kernel_{near}.h?", "是不是想写 kernel_{near}.h？"),
        _ => say!(
            "kernel_operator.h declares the whole API. If the header is your own, add it.",
            "kernel_operator.h 已声明全部 API。如果这是你自己的头文件，请一并提供。"
        ),
    };
    Some(Explanation { message, hint })
}
