//! What the compiler, the interpreter and a formula have to say, as findings with their places in the source.

use alloc::{string::String, vec::Vec};

use ascend_device::record::Line;
use ascend_lang::{
    Destination, Diagnostic, Interface, Kind, Place, RequestError, SourceFile, UnusedDefine, Wording,
};
use ascend_reference::TensorSpec;
use ascend_reference::formula::{self, Error, Names};
use ascend_report::{Code, Finding, Location};
use ascend_spec::suggest;
use ascend_spec::text::{Grouped, Language, Text, quoted, text};

use crate::settings;

pub(crate) const STAND_IN_TILER: Text = Text::new(
    "The matmul's tiling comes from this playground's own tiler, not Huawei's.",
    "矩阵乘的 Tiling 由本工具自己的算法给出，并非华为的算法。",
);

pub fn of_source(diagnostic: &Diagnostic, sources: &[SourceFile]) -> Finding {
    let code = match diagnostic.kind {
        Kind::Compile if diagnostic.is_missing_on_chip => Code::UnsupportedOnChip,
        Kind::Compile => Code::CompileError,
        Kind::Request => Code::InvalidScenario,
        Kind::Unsupported => Code::NotModelled,
        Kind::OverBudget => Code::OverBudget,
        Kind::EndlessLoop => Code::EndlessLoop,
        Kind::DivisionByZero => Code::DivisionByZero,
        Kind::BadAccess => Code::BadAccess,
        Kind::Uninitialized => Code::UninitializedVariable,
        Kind::Aborted => Code::Aborted,
        Kind::TilingFailed => Code::TilingFailed,
        Kind::WrongSide => Code::WrongSide,
        Kind::UseAfterFree => Code::UseAfterFree,
        Kind::NotSynchronized => Code::NotSynchronized,
        Kind::FreedEarly => Code::FreedEarly,
        Kind::PathRefused => Code::PathRefused,
        Kind::MissingFile => Code::MissingFile,
    };
    let words = |Wording { en, zh }: &Wording| Text::owned(en.clone(), zh.clone());
    let mut finding = Finding::new(code, words(&diagnostic.message), words(&diagnostic.hint));
    finding.place = diagnostic
        .core
        .map(|core| text!("the core whose GetBlockIdx() is {core}", "GetBlockIdx() 为 {core} 的核"));
    let locate = |place: Option<Place>| {
        let place = place?;
        Some(Location::new(sources.get(place.file)?.name.clone(), place.line, place.column, place.length))
    };
    finding.locations.extend(locate(diagnostic.place));
    finding.keys.extend(diagnostic.request_error.as_ref().map(|error| match error {
        RequestError::UnknownName { family: "entry", .. } => "entry".into(),
        RequestError::UnknownName { family, name } => alloc::format!("{family}.{name}"),
        RequestError::Value { key } => key.clone(),
    }));
    if diagnostic.hint == Wording::default() {
        finding.hint = next_step(code);
    }
    for note in &diagnostic.notes {
        let location = locate(note.place);
        add_note(&mut finding, &note.message, location.as_ref());
        finding.locations.extend(location.filter(|_| diagnostic.place.is_some()));
    }
    finding
}

/// Each note is a line of the hint, after its file and line if it has them.
fn add_note(finding: &mut Finding, note: &Wording, location: Option<&Location>) {
    let place = location.map(|it| alloc::format!("{}:{}: ", it.file, it.line)).unwrap_or_default();
    let line = |before: &str, words: &str| {
        [before, if before.is_empty() { "" } else { "\n" }, &place, &words.replace('\n', " ")].concat()
    };
    finding.hint = Text::owned(line(finding.hint.en(), &note.en), line(finding.hint.zh(), &note.zh));
    finding.notes += 1;
}

/// Adds to the hint's own words, which its notes follow.
pub(crate) fn add_to_hint(finding: &mut Finding, more: &Text) {
    let own = Text::with(|language| finding.hint_and_notes(language).0.into()).then(more);
    let with_notes = |language: Language| {
        let mut lines = finding.hint_and_notes(language).1;
        lines.splice(0..0, Some(own.get(language)).filter(|own| !own.is_empty()));
        lines.join("\n")
    };
    finding.hint = Text::with(with_notes);
}

/// For a diagnostic that brings none of its own.
fn next_step(code: Code) -> Text {
    let (en, zh) = match code {
        Code::MissingFile => (
            "On the page, drop it or generate it under Files. For the command, name its folder with --dir, or let file.PATH=half stand in for it with seeded values.",
            "在页面中，请拖入该文件，或在“文件”中生成它；在命令行中，请用 --dir 指定文件夹，或用 file.路径=half 以随机数据代替。",
        ),
        Code::DivisionByZero => (
            "Look for a count that an earlier division has rounded down to 0, as a small shape can.",
            "请检查除数是否在之前的除法中被向下取整成了 0，形状较小时常会如此。",
        ),
        Code::BadAccess => {
            ("Step to this line to see the index or the pointer.", "请单步执行到该行，查看下标或指针的值。")
        }
        Code::UseAfterFree => {
            ("Free each allocation once, after its last use.", "每块内存只释放一次，且在最后一次使用之后。")
        }
        Code::Aborted => {
            ("Step to this line to see the values that lead there.", "请单步执行到该行，查看相关变量的值。")
        }
        _ => ("", ""),
    };
    Text::new(en, zh)
}

/// The device knows only lines. The place is the call's name if that is in the line, and else the whole line.
pub(crate) fn locate(line: Line, call: &str, sources: &[SourceFile]) -> Option<Location> {
    let file = sources.get(line.file())?;
    let text = file.text.lines().nth(line.number() as usize - 1)?;
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let named = text.match_indices(call).find(|(at, _)| {
        !call.is_empty() && !text[..*at].ends_with(is_word) && !text[at + call.len()..].starts_with(is_word)
    });
    let (start, part) = named.unwrap_or((text.len() - text.trim_start().len(), text.trim()));
    let column = text[..start].chars().count() as u32 + 1;
    let length = part.chars().count() as u32;
    Some(Location::new(file.name.clone(), line.number(), column, length))
}

pub(crate) fn not_verified(names: &[&str], inputs: &[&str]) -> Finding {
    let formula = match inputs {
        [] => "1".into(),
        [only] => ["2*", only].concat(),
        [first, second, ..] => [first, "+", second].concat(),
    };
    let first = names[0];
    let names = names.join(", ");
    Finding::new(
        Code::NotVerified,
        text!(
            "The values of {names} are not verified. The checks ran.",
            "{names} 的数值未经验证；各项检查照常进行。"
        ),
        text!(
            "Give {first} a formula such as {formula}, in its box or as expect.{first}; or a golden file.",
            "请为 {first} 给出公式（如 {formula}），可填入表单或写作 expect.{first}；也可提供真值文件。"
        ),
    )
}

pub(crate) fn exit_status(status: i32) -> Finding {
    Finding::new(
        Code::ExitStatus,
        text!("main returned {status}.", "main 返回了 {status}。"),
        Text::new("What the program printed may say why.", "原因可能见于程序的输出。"),
    )
}

pub(crate) fn printed_failure(line: &str) -> Finding {
    const LONGEST: usize = 200;
    let line: String = line.trim().chars().filter(|c| !c.is_control()).take(LONGEST).collect();
    Finding::new(
        Code::PrintedFailure,
        text!("main returned 0, but it printed “{line}”.", "main 返回了 0，但打印了“{line}”。"),
        Text::new(
            "Read what the program printed. If it returns another status on a failure, the run fails.",
            "请查看程序的输出。如果程序在失败时返回非 0 值，运行就会判为未通过。",
        ),
    )
}

pub(crate) fn unused_define(define: &UnusedDefine, interface: &Interface) -> Finding {
    let name = &define.name;
    if define.is_replaced {
        return Finding::new(
            Code::UnusedDefine,
            text!(
                "define.{name} has no effect: the source defines or undefines {name} before it uses it.",
                "define.{name} 不起作用：源码在使用 {name} 之前，自行定义或取消了它。"
            ),
            text!(
                "Put the source's line inside #ifndef {name}.",
                "请把源码中的那一行放在 #ifndef {name} 之内。"
            ),
        );
    }
    let nearest = suggest::nearest(name, interface.macro_names.iter().map(String::as_str));
    Finding::new(
        Code::UnusedDefine,
        text!("Nothing in the source uses define.{name}.", "源码中没有任何地方用到 define.{name}。"),
        nearest.then(&Text::new("Correct the key, or remove it.", "请更正或删除该参数。")),
    )
}

/// Lists the rest of what the source lacks in the hint of `first`, so that nobody has to find it out run by run.
pub(crate) fn add_other_gaps(first: &mut Finding, gaps: &[Diagnostic], sources: &[SourceFile]) {
    const MOST_LISTED: usize = 12;
    let place = |finding: &Finding| finding.locations.first().cloned();
    let others = gaps.iter().map(|gap| (gap, place(&of_source(gap, sources))));
    let others: Vec<_> = others.filter(|(_, at)| at.is_some() && *at != place(first)).collect();
    if others.is_empty() {
        return;
    }
    let count = others.len();
    let heading = Wording {
        en: alloc::format!("Elsewhere, in code that this run may not need ({count}):"),
        zh: alloc::format!("其他位置还有 {count} 处，本次运行未必用到："),
    };
    add_note(first, &heading, None);
    for (gap, at) in others.iter().take(MOST_LISTED) {
        add_note(first, &gap.message, at.as_ref());
    }
}

/// Empty if an operator has come with all its headers.
pub(crate) fn missing_headers_hint(interface: &Interface) -> Text {
    const MOST_NAMED: usize = 8;
    let listed = |names: &[String]| {
        names[..names.len().min(MOST_NAMED)].join(", ") + if names.len() > MOST_NAMED { ", …" } else { "" }
    };
    let headers = listed(&interface.missing_headers);
    let folders = listed(&interface.missing_folders);
    if headers.is_empty() {
        return Text::default();
    }
    text!(
        "The operator includes headers that are not among the files: {headers}. They likely lie in its repository's {folders}.",
        "该算子包含的这些头文件不在所给的文件中：{headers}。它们可能位于其代码仓的 {folders} 中。"
    )
}

/// The next step for a missing file, if it is known where its bytes go.
pub(crate) fn missing_file_hint(path: &str, destination: Destination, interface: &Interface) -> Option<Text> {
    let kernel = interface.entries.first().map_or("", String::as_str);
    match destination {
        Destination::Tensor(dtype) => {
            let dtype = dtype.name();
            Some(text!(
                "A kernel reads it as {dtype}. On the page, drop it or generate it under Files. For the command, name its folder with --dir, or let file.{path}={dtype} stand in for it with seeded values.",
                "核函数把它当作 {dtype} 读取。在页面中，请拖入该文件，或在“文件”中生成它；在命令行中，请用 --dir 指定文件夹，或用 file.{path}={dtype} 以随机数据代替。"
            ))
        }
        Destination::NoTensor => Some(text!(
            "It never reaches a kernel's tensors, so random values cannot stand in for it. Give it with the inputs that it belongs to, or run the kernel alone with entry={kernel} and a formula.",
            "它不会进入核函数的任何张量，因此不能用随机数据代替。请连同与它配套的输入一起提供，或用 entry={kernel} 单独运行核函数并给出公式。"
        )),
        Destination::Unknown => None,
    }
}

pub(crate) fn stand_in_tiler() -> Finding {
    let hint = Text::new(
        "A chip may run another. Pin fields in the form or with tiling.FIELD, or give CANN's log of the tiling.",
        "上板时的 Tiling 可能不同。可在表单中或用 tiling.FIELD 固定字段，或提供 CANN 打印的 Tiling 日志。",
    );
    Finding::new(Code::StandInTiler, STAND_IN_TILER, hint)
}

pub(crate) fn of_formula(key: &str, error: Error, names: Names, output: &TensorSpec) -> Finding {
    let show = |shape: &[u64]| alloc::format!("{shape:?}");
    let shapes = Text::new(
        "Shapes follow NumPy. reshape(x, 8, -1) changes one, and keepdims=1 keeps a reduced axis.",
        "形状规则同 NumPy。可用 reshape(x, 8, -1) 改变形状，用 keepdims=1 保留被归约的轴。",
    );
    let is_too_large = matches!(error, Error::TooLong | Error::TooLarge);
    let (fact, hint) = match error {
        Error::Unexpected(token) => {
            let hint = match token.as_str() {
                "^" => Text::new("A power is x**2.", "乘方请写作 x**2。"),
                "<" | "<=" | ">" | ">=" => {
                    Text::new("Join two comparisons with &&.", "两个比较之间请用 && 连接。")
                }
                _ => Text::new(
                    "A formula reads like where(x > 0, x, 0.1 * x).",
                    "公式的写法如 where(x > 0, x, 0.1 * x)。",
                ),
            };
            match quoted(&token) {
                _ if token.is_empty() => (Text::new("it ends too early.", "公式不完整。"), hint),
                token => (text!("{token} cannot stand here.", "此处不能出现 {token}。"), hint),
            }
        }
        Error::UnknownName(name) => {
            let known = names.tensors.iter().map(|it| &*it.name).chain(names.scalars.iter().map(|it| &*it.0));
            let shown = quoted(&name);
            (
                text!("{shown} is no input and no scalar.", "{shown} 既不是输入，也不是标量。"),
                settings::choices(&name, known),
            )
        }
        Error::UnknownFunction(name) => {
            let shown = quoted(&name);
            let all = formula::function_names().collect::<Vec<_>>().join(", ");
            let hint = suggest::nearest(&name, formula::function_names())
                .then(&text!("There are: {all}.", "可选：{all}。"));
            (text!("there is no function {shown}.", "没有名为 {shown} 的函数。"), hint)
        }
        Error::Arguments(name, usage) => {
            let forms: Vec<String> = usage.split(" | ").map(|form| [&name, form].concat()).collect();
            let en = forms.join(" or ");
            let zh = forms.join(" 或 ");
            (
                text!("{name} does not take these arguments.", "{name} 的参数有误。"),
                text!("Write {en}.", "应写作 {zh}。"),
            )
        }
        Error::Broadcast(left, right) => {
            let left = show(&left);
            let right = show(&right);
            (
                text!("the shapes {left} and {right} do not broadcast.", "形状 {left} 与 {right} 无法广播。"),
                shapes,
            )
        }
        Error::Matmul(left, right) => {
            let left = show(&left);
            let right = show(&right);
            (
                text!(
                    "the shapes {left} and {right} do not multiply.",
                    "形状 {left} 与 {right} 无法做矩阵乘。"
                ),
                Text::new(
                    "Give a flat tensor its shape, in its box or as in tensor.a=half:127x63.",
                    "请为一维张量指定形状：可填入表单，或写作 tensor.a=half:127x63。",
                )
                .then(&shapes),
            )
        }
        Error::Concatenate(left, right) => {
            let left = show(&left);
            let right = show(&right);
            let problem = text!(
                "the shapes {left} and {right} differ along more than the axis that joins them.",
                "形状 {left} 与 {right} 在拼接轴以外的轴上不一致。"
            );
            (problem, shapes)
        }
        Error::Subscript => (
            Text::new(
                "a subscript is a whole number, or a slice whose step is not 0.",
                "下标须为整数，或步长不为 0 的切片。",
            ),
            Text::new(
                "To pick by a tensor, write take(x, indices, axis=0).",
                "若要按张量取值，请写作 take(x, indices, axis=0)。",
            ),
        ),
        Error::Index(index, extent) => (
            text!(
                "index {index} is outside an axis of {extent}.",
                "下标 {index} 超出了长度为 {extent} 的轴。"
            ),
            shapes,
        ),
        Error::Axis(axis, shape) => {
            let shape = show(&shape);
            (text!("the shape {shape} has no axis {axis}.", "形状 {shape} 没有第 {axis} 轴。"), shapes)
        }
        Error::Reshape(from, to) => {
            let from = show(&from);
            let to = show(&to);
            (text!("the shape {from} cannot become {to}.", "形状 {from} 无法变为 {to}。"), shapes)
        }
        Error::Result(shape) => {
            let shape = show(&shape);
            let name = &output.name;
            let wanted = show(&output.shape);
            (
                text!(
                    "its result has shape {shape}, but {name} has {wanted}.",
                    "结果的形状为 {shape}，而 {name} 为 {wanted}。"
                ),
                shapes,
            )
        }
        Error::TooLong => {
            let most = Grouped(formula::MAX_CHARACTERS as u64);
            let deepest = formula::MAX_DEPTH;
            (
                text!(
                    "it is past the limit of {most} characters, nested {deepest} deep.",
                    "公式超出了上限：{most} 个字符、{deepest} 层嵌套。"
                ),
                Text::new("Use a golden file.", "请改用真值文件。"),
            )
        }
        Error::TooLarge => (
            Text::new(
                "it is past the limit of 2^26 elements kept at once, or of 2^36 operations.",
                "公式超出了上限：同时保留 2^26 个元素，或 2^36 次运算。",
            ),
            Text::new("Use smaller shapes, or a golden file.", "请减小形状，或改用真值文件。"),
        ),
    };
    let code = if is_too_large { Code::OverBudget } else { Code::InvalidScenario };
    Finding::new(code, text!("{key}: {fact}", "{key}：{fact}"; fact), hint).about(key)
}
