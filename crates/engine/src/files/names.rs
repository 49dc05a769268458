//! The parts of a file's name, and the words for a name that says nothing.

use alloc::string::String;

use ascend_report::Finding;
use ascend_spec::Text;

use super::invalid_file;

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

pub fn stem_and_extension(path: &str) -> (String, String) {
    let name = base_name(path).trim().to_ascii_lowercase();
    let (stem, extension) = name.rsplit_once('.').unwrap_or((&name, ""));
    (stem.trim().into(), extension.into())
}

/// Why a file has no role.
pub fn nameless(path: &str) -> Finding {
    let fact = Text::new("its name does not say which tensor it is.", "从文件名看不出它是哪个张量。");
    invalid_file(path, &fact, name_hint())
}

pub fn name_hint() -> Text {
    Text::new(
        "Tensors are named as in the samples: input_x, input_y, x1_gm, x2_gm, bias_gm, golden or output, with .bin or .npy.",
        "张量文件请按样例命名：input_x、input_y、x1_gm、x2_gm、bias_gm、golden 或 output，扩展名为 .bin 或 .npy。",
    )
}
