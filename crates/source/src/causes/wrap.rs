//! Blames a finding on an integer that wrapped around on its way there.
//!
//! A wrap is no fault by itself. It is named beside a finding: as its likely cause if the value has reached the finding's
//! own line, and as a possibility if the finding is of a kind that shows far from its cause.

use alloc::{format, string::String, vec::Vec};

use ascend_lang::{Scalar, Sink, Wrap, WrapUse, Wrapping};
use ascend_report::{Code, Finding, Location, Severity};
use ascend_spec::text::{Grouped, Text, text};

use super::spelling::has_word;
use crate::findings::locate;
use crate::interface::spec;
use crate::setup::Setup;

/// Whether a wrong count, length or offset in its own line can cause a finding of this code.
fn follows_from_numbers(code: Code) -> bool {
    use Code::{
        AllocationPadding, CapacityExceeded, CopyTruncated, IllegalLaunch, IllegalParameter,
        MisalignedAddress, ScratchTooSmall,
    };
    shows_elsewhere(code)
        || is_trap(code)
        || matches!(
            code,
            AllocationPadding
                | CapacityExceeded
                | CopyTruncated
                | IllegalLaunch
                | IllegalParameter
                | MisalignedAddress
                | ScratchTooSmall
        )
}

/// The interpreter itself finds these, and a condition can cause them as well as an argument.
fn is_trap(code: Code) -> bool {
    matches!(code, Code::BadAccess | Code::DivisionByZero | Code::EndlessLoop | Code::OverBudget)
}

/// Whether a wrong number in another line can cause it.
fn shows_elsewhere(code: Code) -> bool {
    use Code::{CoreOverlap, OutOfBounds, UninitializedRead, UnwrittenOutput, WrongValues};
    matches!(code, OutOfBounds | CoreOverlap | UninitializedRead | UnwrittenOutput | WrongValues)
}

/// No count, pitch or offset of the run is larger than this.
fn largest_size(setup: &Setup) -> i128 {
    const LOCAL_MEMORIES: u64 = 1 << 20;
    setup.interface.tensors.iter().map(|tensor| spec(tensor).bytes()).fold(LOCAL_MEMORIES, u64::max).into()
}

/// Leaves out the products with a factor that cannot be a size, which are hashes and random numbers.
fn suspects<'a>(wraps: &'a [Wrap], setup: &Setup) -> Vec<&'a Wrap> {
    let largest = largest_size(setup);
    let is_hash =
        |wrap: &Wrap| wrap.how == Wrapping::Multiply && wrap.operands.iter().any(|it| it.abs() > largest);
    wraps.iter().filter(|wrap| !is_hash(wrap)).collect()
}

/// An offset that would have been inside a tensor, had it not wrapped to another place there. No check sees that.
pub(crate) fn wrapped_offset(wraps: &[Wrap], setup: &Setup) -> Option<Finding> {
    let mut wraps = suspects(wraps, setup);
    wraps.retain(|wrap| wrap.scalar.size() == 4 && (0..largest_size(setup)).contains(&wrap.exact));
    let (wrap, used) = find(&wraps, |_, used| used.sink != Sink::Branch)?;
    let fact = fact(wrap, setup);
    let line = used.line.number();
    let message = text!(
        "The access in line {line} goes to the wrong place: {fact}",
        "第 {line} 行访问了错误的位置：{fact}"; fact
    );
    let mut finding = Finding::new(Code::WrappedOffset, message, remedy(wrap, used, setup));
    add_places(&mut finding, wrap, used, setup);
    Some(finding)
}

/// Names a wrap in the first of the `findings` that one explains, and returns whether there is one. They are in order,
/// the root cause first.
pub(crate) fn blame_wraps(findings: &mut [Finding], wraps: &[Wrap], setup: &Setup) -> bool {
    let wraps = suspects(wraps, setup);
    let blamed = blame_in_its_line(findings, &wraps, setup)
        .or_else(|| blame_from_afar(findings.first_mut()?, &wraps, setup));
    if blamed.is_none() {
        mention_if_unverified(findings, &wraps, setup);
    }
    blamed.is_some()
}

/// A stride that is cut short reads the wrong elements and breaks no rule, so only a reference would show it.
fn mention_if_unverified(findings: &mut [Finding], wraps: &[&Wrap], setup: &Setup) -> Option<()> {
    let finding = findings.iter_mut().find(|finding| finding.code == Code::NotVerified)?;
    let is_cut = |wrap: &Wrap| wrap.how == Wrapping::Conversion && wrap.exact > 0 && wrap.scalar.size() <= 2;
    let (wrap, used) = find(wraps, |wrap, used| is_cut(wrap) && used.sink == Sink::Argument)?;
    let fact = fact(wrap, setup);
    let line = used.line.number();
    let doubt = text!(
        "The call in line {line} may make the result wrong: {fact}",
        "第 {line} 行的调用可能使结果出错：{fact}"; fact
    );
    finding.message = finding.message.then(&doubt);
    add_places(finding, wrap, used, setup);
    Some(())
}

fn blame_in_its_line(findings: &mut [Finding], wraps: &[&Wrap], setup: &Setup) -> Option<()> {
    let is_in = |finding: &Finding, used: &WrapUse| {
        let file = setup.sources.get(used.line.file()).map(|file| &file.name);
        finding.locations.iter().any(|at| at.line == used.line.number() && Some(&at.file) == file)
    };
    for finding in findings.iter_mut().filter(|finding| follows_from_numbers(finding.code)) {
        let counts = |used: &WrapUse| used.sink != Sink::Branch || is_trap(finding.code);
        if let Some((wrap, used)) = find(wraps, |_, used| counts(used) && is_in(finding, used)) {
            let fact = fact(wrap, setup);
            let cause = text!("The likely cause: {fact}", "原因很可能是：{fact}"; fact);
            finding.message = finding.message.then(&cause);
            finding.hint = remedy(wrap, used, setup);
            add_places(finding, wrap, used, setup);
            return Some(());
        }
    }
    None
}

fn blame_from_afar(root: &mut Finding, wraps: &[&Wrap], setup: &Setup) -> Option<()> {
    if root.severity != Severity::Error || !shows_elsewhere(root.code) {
        return None;
    }
    // An access is where its own arguments put it, so from afar only a condition or a loop's bound can move it.
    let is_misplaced = matches!(root.code, Code::OutOfBounds | Code::CoreOverlap);
    let in_call = find(wraps, |_, used| used.sink != Sink::Branch && !is_misplaced);
    // `i - first < count` tests a range, and `i < count; --i` counts down. Both mean to go below zero.
    let is_idiom = |wrap: &Wrap, used: &WrapUse| {
        is_below_zero(wrap) && wrap.place.is_some_and(|place| place.line == used.line.number())
    };
    let in_condition =
        |wrap: &Wrap, used: &WrapUse| used.sink == Sink::Branch && (is_misplaced || !is_idiom(wrap, used));
    let (wrap, used) = in_call.or_else(|| find(wraps, in_condition))?;

    let fact = fact(wrap, setup);
    let line = used.line.number();
    let reach = match used.sink {
        _ if wrap.place.is_some_and(|place| place.line == line) => Text::default(),
        Sink::Branch => text!("That decides a condition in line {line}.", "该值决定了第 {line} 行的条件。"),
        _ => text!("That goes into the call in line {line}.", "该值传入了第 {line} 行的调用。"),
    };
    let suspicion = text!("A possible cause: {fact}", "可能的原因：{fact}"; fact);
    root.message = root.message.then(&suspicion).then(&reach);
    let hint = &root.hint;
    let otherwise = text!("If the wrap is harmless: {hint}", "如果这次回绕无害：{hint}"; hint);
    root.hint = remedy(wrap, used, setup).then(&otherwise);
    add_places(root, wrap, used, setup);
    Some(())
}

fn find<'a>(wraps: &[&'a Wrap], fits: impl Fn(&Wrap, &WrapUse) -> bool) -> Option<(&'a Wrap, &'a WrapUse)> {
    wraps.iter().find_map(|&wrap| Some((wrap, wrap.uses.iter().find(|used| fits(wrap, used))?)))
}

fn origin(wrap: &Wrap, setup: &Setup) -> Option<Location> {
    let place = wrap.place?;
    locate(ascend_device::record::Line::new(place.file, place.line)?, "", &setup.sources)
}

/// They come right after the finding's own place, since a report keeps only the first few.
fn add_places(finding: &mut Finding, wrap: &Wrap, used: &WrapUse, setup: &Setup) {
    for place in [locate(used.line, "", &setup.sources), origin(wrap, setup)].into_iter().flatten() {
        if !finding.locations.iter().any(|it| it.file == place.file && it.line == place.line) {
            let after_own = finding.locations.len().min(1);
            finding.locations.insert(after_own, place);
        }
    }
}

fn number(value: i128) -> String {
    let sign = if value < 0 { "-" } else { "" };
    match u64::try_from(value.unsigned_abs()) {
        Ok(magnitude) => format!("{sign}{}", Grouped(magnitude)),
        Err(_) => format!("{value}"),
    }
}

fn type_name(scalar: Scalar) -> String {
    format!("{}int{}_t", if scalar.is_signed() { "" } else { "u" }, 8 * scalar.size())
}

/// `in line 23, 68,004 does not fit uint16_t and wraps to 2,468.`
fn fact(wrap: &Wrap, setup: &Setup) -> Text {
    let place = match origin(wrap, setup) {
        Some(Location { file, line, .. }) if setup.sources.len() > 1 => {
            text!("in line {line} of {file}", "{file} 第 {line} 行")
        }
        Some(Location { line, .. }) => text!("in line {line}", "第 {line} 行"),
        None => Text::new("in a header", "头文件中"),
    };
    let place = if wrap.is_host { text!("on the host, {place}", "Host 侧{place}"; place) } else { place };
    let exact = number(wrap.exact);
    let [left, right] = wrap.operands.map(number);
    let value = match wrap.how {
        Wrapping::Conversion | Wrapping::Negate => exact,
        Wrapping::Add => format!("{left} + {right} = {exact}"),
        Wrapping::Subtract => format!("{left} - {right} = {exact}"),
        Wrapping::Multiply => format!("{left} × {right} = {exact}"),
        Wrapping::Shift => format!("{left} << {right} = {exact}"),
    };
    let kept = number(wrap.kept);
    let name = type_name(wrap.scalar);
    match wrap.how {
        _ if is_below_zero(wrap) => text!(
            "{place}, {value} is below zero, so the unsigned {name} underflows and wraps to {kept}.",
            "{place}，{value} 小于 0，无符号的 {name} 下溢，回绕成了 {kept}。"; place
        ),
        Wrapping::Conversion if was_negative(wrap) => text!(
            "{place}, a value that was probably negative has become a huge unsigned one, as it does when multiplied by a sizeof, and wraps to {kept} in {name}.",
            "{place}，一个很可能为负的值变成了极大的无符号数（与 sizeof 相乘时就会这样），转为 {name} 后回绕成了 {kept}。"; place
        ),
        Wrapping::Conversion => text!(
            "{place}, {value} does not fit {name} and wraps to {kept}.",
            "{place}，{value} 超出了 {name} 的范围，回绕成了 {kept}。"; place
        ),
        _ => text!(
            "{place}, {value} overflows {name} and wraps to {kept}.",
            "{place}，{value} 使 {name} 溢出，回绕成了 {kept}。"; place
        ),
    }
}

fn is_below_zero(wrap: &Wrap) -> bool {
    wrap.exact < 0 && !wrap.scalar.is_signed()
}

/// No size comes near 2⁴⁸, but a negative number in a `size_t` stays beyond it when it is divided by a block's bytes.
fn was_negative(wrap: &Wrap) -> bool {
    wrap.how == Wrapping::Conversion && wrap.exact >= 1 << 48
}

fn remedy(wrap: &Wrap, used: &WrapUse, setup: &Setup) -> Text {
    if is_below_zero(wrap) || was_negative(wrap) {
        return Text::new(
            "Compare before subtracting, and skip the work or clamp to 0 where the result would be negative.",
            "请先比较再相减；结果会是负数时，跳过处理或取 0。",
        );
    }
    let bits = 8 * wrap.scalar.size() as u32;
    let most = Grouped(u64::MAX >> (64 - bits + u32::from(wrap.scalar.is_signed())));
    let calls = |name: &str| has_word(setup, Some(used.line), name);
    let is_argument = !wrap.is_host && used.sink == Sink::Argument;
    match (wrap.how, bits) {
        (_, 64) => Text::new("Check the operands: one is far too large.", "请检查操作数：其中有一个过大。"),
        (Wrapping::Conversion, 16) if is_argument && calls("DataCopyPad") => text!(
            "A field of DataCopyParams holds at most {most}. Use DataCopyExtParams, whose blockLen and strides have 32 bits, and keep the value out of 16-bit variables and casts on its way; or split the copy. If it is blockCount, which has 16 bits there too, only splitting helps.",
            "DataCopyParams 的字段最大为 {most}。请改用 blockLen 和步长都是 32 位的 DataCopyExtParams，且中途不要经过 16 位的变量或类型转换；也可以拆成多次搬运。如果回绕的是 blockCount，它在两种参数中都是 16 位，只能拆分。"
        ),
        (Wrapping::Conversion, 16) if is_argument && calls("DataCopy") => text!(
            "If it is a variable of your own, widen it. A copy's 16-bit fields hold at most {most}: for a wider gap copy row by row, or use DataCopyPad with DataCopyExtParams.",
            "如果是自己定义的变量，请改用更宽的类型。搬运参数的 16 位字段最大为 {most}：间隔更大时，请逐行搬运，或改用 DataCopyPad 与 DataCopyExtParams。"
        ),
        (Wrapping::Conversion, 8) if is_argument => text!(
            "An 8-bit parameter, such as repeatTime or a repeat stride, holds at most {most}. Split the work over several calls, or use the form with a count.",
            "repeatTime、迭代步长等 8 位参数最大为 {most}。请拆成多次调用，或改用按元素个数计算的接口。"
        ),
        (Wrapping::Conversion, _) if wrap.is_host => text!(
            "That type holds at most {most}. Widen the variable or the tiling field, and what the kernel keeps it in.",
            "该类型最大为 {most}。请加宽这个变量或 Tiling 字段，以及核函数中保存它的变量。"
        ),
        (Wrapping::Conversion, _) => text!(
            "That type holds at most {most}. Keep the value in a wider one all the way, or split the work.",
            "该类型最大为 {most}。请全程使用更宽的类型保存该值，或拆分任务。"
        ),
        _ => Text::new(
            "Compute it in 64 bits: cast an operand to int64_t first, since a wider variable for the result comes too late.",
            "请按 64 位计算：先把一个操作数转换为 int64_t；只加宽保存结果的变量是不够的。",
        ),
    }
}
