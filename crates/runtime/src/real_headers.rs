//! Which headers CANN has.

use cxx_base::diagnostic::Wording;
use cxx_base::dialect::Explanation;
use cxx_base::say;

/// The headers `kernel_NAME.h`, by their `NAME`.
const KERNEL_HEADERS: &str = include_str!("../include/real_headers.txt");
/// Lines `folder: name…` for the include folders that are known whole, without the `.h`.
const FOLDERS: &str = include_str!("../include/real_folders.txt");

/// The error for a header that was not found, and that is named like one of CANN's but is none.
pub fn invented(path: &str) -> Option<Explanation> {
    let stem = path.strip_suffix(".h")?;
    // The inner headers are not listed.
    if ["_impl", "/detail/", "/internal/", "/hccl", "/hcomm"].iter().any(|mark| stem.contains(mark)) {
        return None;
    }
    let hint = match (stem.rsplit_once('/'), stem.strip_prefix("kernel_")) {
        (Some((folder, name)), _) => misspelt(path).or_else(|| not_in_folder(folder, name))?,
        (None, Some(name)) => not_a_kernel_header(name)?,
        // It may be the user's own, even if one in CANN's folders has that name.
        (None, None) => return None,
    };
    let message = say!(
        "{path} is neither among the files nor a header of CANN's.",
        "{path} 既不在所给的文件中，也不是 CANN 的头文件。"
    );
    Some(Explanation { message, hint, is_missing_on_chip: false })
}

/// Each listed header's folder and name.
fn listed() -> impl Iterator<Item = (&'static str, &'static str)> {
    let rows = FOLDERS.lines().filter_map(|line| line.split_once(':'));
    rows.flat_map(|(folder, names)| names.split_ascii_whitespace().map(move |name| (folder, name)))
}

fn usual_hint() -> Wording {
    say!(
        "kernel_operator.h declares the whole API. If the header is your own, add it.",
        "kernel_operator.h 已声明全部 API。如果这是你自己的头文件，请一并提供。"
    )
}

fn not_a_kernel_header(name: &str) -> Option<Wording> {
    match near_name::nearest(name, KERNEL_HEADERS.split_ascii_whitespace()) {
        _ if KERNEL_HEADERS.split_ascii_whitespace().any(|real| real == name) => None,
        Some((near, 0..=2)) => Some(say!("Did you mean kernel_{near}.h?", "是不是想写 kernel_{near}.h？")),
        _ => Some(usual_hint()),
    }
}

/// The folders of these are not known whole, but no real header's path is that near to theirs.
fn misspelt(path: &str) -> Option<Wording> {
    const COMMON: [&str; 5] = [
        "lib/matmul_intf.h",
        "register/op_def_registry.h",
        "register/tilingdata_base.h",
        "tiling/platform/platform_ascendc.h",
        "tiling/tiling_api.h",
    ];
    let (near, _) =
        near_name::nearest(path, COMMON.into_iter()).filter(|(near, slips)| *near != path && *slips <= 2)?;
    Some(say!("Did you mean {near}?", "是不是想写 {near}？"))
}

/// Headers move between subfolders from one version of CANN to the next, so only the name counts.
fn not_in_folder(folder: &str, name: &str) -> Option<Wording> {
    let top = folder.split('/').next();
    let siblings = || listed().filter(|(folder, _)| folder.split('/').next() == top);
    if siblings().next().is_none() || name.ends_with("_intf") || siblings().any(|(_, real)| real == name) {
        return None;
    }
    let near = near_name::nearest(name, siblings().map(|(_, name)| name)).filter(|(_, slips)| *slips <= 2);
    Some(match near.and_then(|(near, _)| siblings().find(|(_, name)| *name == near)) {
        Some((folder, near)) => say!("Did you mean {folder}/{near}.h?", "是不是想写 {folder}/{near}.h？"),
        None => usual_hint(),
    })
}

/// Whether a unit with just these includes certainly lacks `<float.h>` or `<math.h>`. Recorded builds have failed for
/// want of them with the usual headers of a kernel and of an operator's host; any other header may bring them.
pub fn lacks_c_header(header: &str, includes: &[&str]) -> bool {
    const PLAIN: [&str; 8] =
        ["algorithm", "climits", "cstdint", "cstring", "limits", "stdint.h", "string.h", "vector"];
    let usual: &[&str] = match header {
        "float.h" => &["kernel_operator.h"],
        _ => &[
            "register/op_def_registry.h",
            "register/tilingdata_base.h",
            "tiling/platform/platform_ascendc.h",
        ],
    };
    includes.contains(&usual[0]) && includes.iter().all(|path| usual.contains(path) || PLAIN.contains(path))
}
