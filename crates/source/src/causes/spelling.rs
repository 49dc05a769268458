//! What the spelling of a line adds to the numbers of a run. It only ever chooses between two hints.

use ascend_device::record::Line;

use crate::setup::Setup;

fn without_comment(line: &str) -> &str {
    line.split("//").next().unwrap_or_default()
}

fn code_of(setup: &Setup, line: Option<Line>) -> &str {
    let text =
        line.and_then(|line| setup.sources.get(line.file())?.text.lines().nth(line.number() as usize - 1));
    without_comment(text.unwrap_or_default())
}

fn words(code: &str) -> impl DoubleEndedIterator<Item = &str> {
    code.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether the code of `line` has this identifier or keyword.
pub(super) fn has_word(setup: &Setup, line: Option<Line>, word: &str) -> bool {
    words(code_of(setup, line)).any(|it| it == word)
}

/// Whether the source has a kernel with two vector cores to a block.
pub(super) fn has_two_vector_cores(setup: &Setup) -> bool {
    let mut lines = setup.sources.iter().flat_map(|file| file.text.lines()).map(without_comment);
    lines.any(|line| {
        words(line).any(|word| word == "KERNEL_TYPE_MIX_AIC_1_2")
            || words(line).skip_while(|word| *word != "__mix__").nth(2) == Some("2")
    })
}

/// The bytes of the type whose `sizeof` is in `line`, if that is one of the narrow types by its own name.
pub(super) fn narrow_sizeof(setup: &Setup, line: Option<Line>) -> Option<u64> {
    match words(code_of(setup, line)).skip_while(|word| *word != "sizeof").nth(1)? {
        "int8_t" | "uint8_t" => Some(1),
        "half" | "bfloat16_t" | "int16_t" | "uint16_t" => Some(2),
        "float" | "int32_t" | "uint32_t" => Some(4),
        _ => None,
    }
}

/// Whether the `InitBuffer` in `line` is evidently given bytes: its length has a `sizeof`, is named for bytes, is
/// multiplied by the size of an `element`, or has a variable that is set with a `sizeof`. A call that goes on in the next
/// line gets the benefit of the doubt.
pub(super) fn is_sized_in_bytes(setup: &Setup, line: Line, element: u64) -> bool {
    let code = code_of(setup, Some(line));
    let Some((_, length)) = code.split_once(',').filter(|_| code.contains(';')) else { return true };
    let is_set_with_sizeof = |name: &str| {
        let lines = setup.sources.iter().flat_map(|file| file.text.lines()).map(without_comment);
        let mut assignments = lines.filter_map(|line| line.split_once('='));
        assignments.any(|(target, value)| {
            words(target).next_back() == Some(name) && words(value).any(|word| word == "sizeof")
        })
    };
    let is_factor = |word: &str| length.contains('*') && word.parse::<u64>() == Ok(element);
    words(length).any(|word| {
        word == "sizeof"
            || is_factor(word)
            || word.to_ascii_lowercase().contains("byte")
            || is_set_with_sizeof(word)
    })
}
