//! An operator whose host and kernel were pasted into one file. Each side is compiled without the other's declarations.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

const KERNEL_WORDS: [&str; 3] = ["__global__", "__aicore__", "__gm__"];
const HOST_WORDS: [&str; 14] = [
    "namespace optiling",
    "namespace ops",
    "namespace ge",
    "namespace matmul_tiling",
    "platform_ascendc",
    "gert::",
    "TilingContext",
    "OpDef",
    "OP_ADD",
    "IMPL_OP",
    "TILING_DATA_DEF",
    "TILING_DATA_FIELD_DEF",
    "REGISTER_TILING_DATA_CLASS",
    "namespace std",
];
/// These macros need no `;` after their arguments.
const WHOLE_MACROS: [&str; 3] = ["REGISTER_TILING_DATA_CLASS", "BEGIN_TILING_DATA_DEF", "OP_ADD"];

/// `text` with spaces for the other side's declarations, so that every place stays what it was.
pub fn one_side(text: &str, is_host: bool) -> String {
    let (code, mut kept) = (bare_code(text), Vec::from(text));
    for range in declarations(&code) {
        let declaration = String::from_utf8_lossy(&code[range.clone()]);
        let has = |words: &[&str]| words.iter().any(|word| declaration.contains(word));
        let is_hosts = has(&HOST_WORDS) && !has(&KERNEL_WORDS);
        let is_kernels = has(&KERNEL_WORDS) || (!is_hosts && has(&["AscendC", "namespace matmul"]));
        if if is_host { is_kernels } else { is_hosts } {
            range.filter(|at| code[*at] != 0 && code[*at] != b'\n').for_each(|at| kept[at] = b' ');
        }
    }
    String::from_utf8_lossy(&kept).into()
}

/// The bytes of `text`, with zeros for comments and directives, which both sides keep, and spaces for literals.
fn bare_code(text: &str) -> Vec<u8> {
    let (bytes, mut code) = (text.as_bytes(), Vec::with_capacity(text.len()));
    while let rest @ [first, ..] = &bytes[code.len()..] {
        let until = |ends: &[u8]| {
            let mut at = 1;
            while rest.get(at).is_some_and(|byte| !ends.contains(byte)) {
                at += match rest[at..] {
                    [b'\\', b'\r', b'\n', ..] => 3,
                    [b'\\', _, ..] => 2,
                    _ => 1,
                };
            }
            at
        };
        let (len, byte) = match rest {
            [b'#', ..] | [b'/', b'/', ..] => (until(b"\n"), 0),
            [b'/', b'*', inside @ ..] => {
                (inside.windows(2).position(|pair| pair == b"*/").map_or(rest.len(), |end| end + 4), 0)
            }
            // A quote after a digit separates digits.
            [b'\'', ..] if code.last().is_some_and(u8::is_ascii_hexdigit) => (1, b' '),
            [b'"' | b'\'', ..] => (rest.len().min(until(&[*first, b'\n']) + 1), b' '),
            _ => (1, *first),
        };
        code.extend(rest[..len].iter().map(|old| if *old == b'\n' { b'\n' } else { byte }));
    }
    code
}

/// What stands at file scope, each up to its `;` or its `}`.
fn declarations(code: &[u8]) -> Vec<Range<usize>> {
    let is_blank = |byte: &u8| *byte == 0 || byte.is_ascii_whitespace();
    let (mut all, mut start, mut depth) = (Vec::new(), 0, 0_usize);
    for (at, byte) in code.iter().enumerate() {
        match byte {
            b'(' | b'{' => depth += 1,
            b')' | b'}' => depth = depth.saturating_sub(1),
            _ => start += usize::from(start == at && is_blank(byte)),
        }
        let goes_on = || code[at + 1..].iter().find(|byte| !is_blank(byte)) == Some(&b';');
        let is_macro = || WHOLE_MACROS.iter().any(|name| code[start..].starts_with(name.as_bytes()));
        if depth == 0 && (*byte == b';' || ((*byte == b'}' || (*byte == b')' && is_macro())) && !goes_on())) {
            all.push(start..at + 1);
            start = at + 1;
        }
    }
    all
}
