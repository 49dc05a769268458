//! A file as text, and the words for a value in it that is refused.

use alloc::string::String;

use ascend_engine::files::invalid_file;
use ascend_report::Finding;
use ascend_spec::text::{Grouped, Text, text};

pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Finding> {
    ascend_formats::text::decode(bytes).ok_or_else(|| {
        let size = Grouped(bytes.len() as u64);
        let fact = text!(
            "its {size} bytes are neither text nor a 200-byte TCubeTiling.",
            "这 {size} 字节既不是文本，也不是 200 字节的 TCubeTiling。"
        );
        invalid_file(
            name,
            &fact,
            Text::new("For a struct of your own, write its fields as name = value lines. Text may be UTF-8, UTF-16 or GBK.", "自定义结构体请写成“名称 = 值”的文本。文本可以是 UTF-8、UTF-16 或 GBK 编码。"),
        )
    })
}

/// A value in a file that its key refuses.
pub(crate) fn bad_value(name: &str, line: usize, refusal: &Finding) -> Finding {
    let message = &refusal.message;
    let fact = if line == 0 {
        message.clone()
    } else {
        text!("line {line}: {message}", "第 {line} 行：{message}"; message)
    };
    invalid_file(name, &fact, refusal.hint.clone())
}
