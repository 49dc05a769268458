//! Reads logs, code and typed lines, which one text may mix.

use alloc::collections::BTreeSet;
use alloc::{string::String, vec::Vec};

use super::comments::{Comments, Stripped};
use super::conditions::{Flow, Preprocessor, Truth, split_name};
use super::expression::{Constants, Dialect};
use super::heads::{self, Sign};
use super::value::{Written, work_out};
use super::{Assignment, Doubt, Found, LAUNCH, folded, last_name};
use crate::number::{self, Suffix};

/// What CANN puts before each field of a tiling in its log.
const LOG_MARK: &str = "matmultiling:";

/// How surely an assignment is a tiling's, the least first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Mark {
    /// In a line of a log, with nothing more to it.
    Noise,
    Plain,
    /// A setter's argument, or a member of something that is called a tiling.
    Member,
    /// After `tiling.`
    Field,
    /// After CANN's mark.
    Logged,
}

/// An assignment whose value may go on in the next line.
struct Pending {
    assignment: Assignment,
    written: Written,
    mark: Mark,
    doubt: Option<Doubt>,
    /// The number after a `//` that follows the value.
    divisor: Option<i128>,
    is_macro: bool,
    /// Whether it is declared as a floating-point variable, with which division is another.
    is_real: bool,
}

#[derive(Default)]
struct Reader {
    /// Whether any line ends as a statement does. Elsewhere `if` is a word.
    is_code: bool,
    /// Whether there is an `#endif`. Elsewhere `# if` begins a comment.
    has_directives: bool,
    line: usize,
    comments: Comments,
    preprocessor: Preprocessor,
    flow: Flow,
    constants: Constants,
    /// The names that were given a value by themselves, and not as members.
    variables: BTreeSet<String>,
    pending: Option<Pending>,
    found: Vec<(Mark, Assignment)>,
    context: Vec<Assignment>,
}

pub fn read(text: &str) -> Found {
    let is_endif =
        |line: &str| line.trim_start().strip_prefix('#').is_some_and(|it| split_name(it).0 == "endif");
    let mut reader = Reader {
        is_code: text.lines().any(|line| line.contains(';') && !is_log_line(line)),
        has_directives: text.lines().any(is_endif),
        ..Reader::default()
    };
    text.lines().for_each(|line| reader.read_line(line));
    reader.finish_value();
    reader.into_found()
}

/// Whether it starts as `[INFO]` does.
fn is_log_line(line: &str) -> bool {
    let level = line.trim_start().strip_prefix('[').map(split_name);
    level
        .is_some_and(|(level, rest)| rest.starts_with(']') && level.bytes().all(|it| it.is_ascii_uppercase()))
}

/// What follows CANN's mark, unless the line is a comment or the code that logs it.
fn logged(line: &str) -> Option<&str> {
    let start = line
        .as_bytes()
        .windows(LOG_MARK.len())
        .position(|it| it.eq_ignore_ascii_case(LOG_MARK.as_bytes()))?;
    let before = line[..start].trim_start();
    let is_comment = ["#", ";", "//", "/*"].iter().any(|sign| before.starts_with(sign));
    (!is_comment && !before.ends_with("(\"")).then(|| &line[start + LOG_MARK.len()..])
}

/// The pairs of the comment that an exported tiling starts with.
fn context(remark: &str, line: usize) -> Option<Vec<Assignment>> {
    let pair = |pair: &str| pair.split_once('=').map(|(name, value)| Assignment::new(name, value, line));
    let pairs: Vec<Assignment> = remark.split_whitespace().map(pair).collect::<Option<_>>()?;
    matches!(&pairs[..], [kernel, chip, ..] if kernel.path == "kernel" && chip.path == "chip")
        .then_some(pairs)
}

fn mark_of(path: &str, sign: Sign) -> Mark {
    let owner = path[..path.len() - last_name(path).len()].to_ascii_lowercase();
    match sign {
        // As in the `add_tiling.cpp:45` of a log line.
        Sign::Colon => Mark::Noise,
        _ if owner.contains("tiling.") => Mark::Field,
        _ if owner.contains("tiling") || (sign == Sign::Bracket && !owner.is_empty()) => Mark::Member,
        _ => Mark::Noise,
    }
}

impl Reader {
    fn read_line(&mut self, line: &str) {
        self.line += 1;
        let logged = logged(line);
        if !self.comments.is_inside() && (logged.is_some() || is_log_line(line)) {
            // A line of a log stands alone: it opens no comment, and continues nothing.
            self.finish_value();
            let code = Comments::default().strip(logged.unwrap_or(line)).code;
            self.read_assignments(&code, if logged.is_some() { Mark::Logged } else { Mark::Noise });
            return self.finish_value();
        }
        let Stripped { code, remark } = self.comments.strip(line);
        if let Some(directive) = code.trim_start().strip_prefix('#') {
            return self.read_directive(directive);
        }
        if self.preprocessor.is_live() == Truth::No {
            return;
        }
        if code.trim().is_empty() {
            if let Some(pairs) = context(remark, self.line) {
                self.context = pairs;
            }
            return;
        }
        self.flow.begin_line(&code);
        self.read_assignments(&code, Mark::Plain);
        if let Some(pending) = self.pending.as_mut().filter(|it| it.written.is_open() && !remark.is_empty()) {
            let operand = remark.split('#').next().unwrap_or_default().trim_end_matches([' ', ',', '}']);
            pending.divisor = self.constants.evaluate(operand, Dialect::Typed);
        }
        if self.pending.as_ref().is_some_and(|it| it.is_macro) && !code.trim_end().ends_with('\\') {
            self.finish_value();
        }
    }

    fn read_directive(&mut self, directive: &str) {
        let (word, rest) = split_name(directive);
        let is_certain = directive.starts_with(word) && (word == "define" || rest.trim() == "0");
        if !self.has_directives && !is_certain {
            return;
        }
        self.preprocessor.follow(word, rest, &self.constants);
        let (name, text) = split_name(rest);
        let is_constant =
            word == "define" && !name.is_empty() && text.starts_with(' ') && !text.trim().is_empty();
        if is_constant && self.preprocessor.is_live() != Truth::No {
            self.finish_value();
            let mut pending = Pending { is_macro: true, ..self.begin_value(name, Sign::Equals, Mark::Plain) };
            pending.assignment.is_statement = true;
            pending.written.push(text);
            self.pending = Some(pending);
            if !text.trim_end().ends_with('\\') {
                self.finish_value();
            }
        }
    }

    /// `mark` is the line's own.
    fn read_assignments(&mut self, code: &str, mut mark: Mark) {
        if self.preprocessor.is_live() == Truth::No {
            return;
        }
        let is_code = self.is_code && mark == Mark::Plain;
        let is_statement = is_code && code.contains(';');
        let heads = heads::find(code, is_statement);
        let start = &code[..heads.first().map_or(code.len(), |head| head.start)];
        let is_undecided = self.preprocessor.is_live() == Truth::Open;
        match &mut self.pending {
            Some(pending) if pending.written.takes(start, code) => {
                pending.written.push(start);
                pending.assignment.is_statement |= is_statement;
                pending.doubt = pending.doubt.or(is_undecided.then_some(Doubt::Conditional));
            }
            _ if heads.is_empty() => self.finish_value(),
            _ => {}
        }
        if is_code {
            self.flow.pass(start);
        }
        for (number, head) in heads.iter().enumerate() {
            self.pending.take_if(|it| it.written.is_label() && (number > 0 || it.written.doubt().is_some()));
            self.finish_value();
            let own = mark.max(mark_of(&head.path, head.sign));
            // As in `tiling.M = 64, N = 32`.
            mark = if own == Mark::Field && !is_statement { own } else { mark };
            let end = heads.get(number + 1).map_or(code.len(), |next| next.start);
            let mut pending = self.begin_value(&head.path, head.sign, own);
            pending.assignment.is_statement = is_statement;
            pending.is_real = ["float ", "double "].iter().any(|it| code[..head.start].ends_with(it));
            pending.written.push(&code[head.end..end]);
            self.pending = Some(pending);
            if is_code {
                self.flow.pass(&code[head.start..end]);
            }
        }
    }

    fn begin_value(&self, path: &str, sign: Sign, mark: Mark) -> Pending {
        let is_conditional = self.preprocessor.is_live() == Truth::Open
            || (mark != Mark::Logged && self.flow.is_conditional());
        Pending {
            assignment: Assignment::new(path, "", self.line),
            written: Written::new(last_name(path), sign),
            mark,
            doubt: is_conditional.then_some(Doubt::Conditional),
            divisor: None,
            is_macro: false,
            is_real: false,
        }
    }

    fn finish_value(&mut self) {
        let Some(Pending { mut assignment, written, mark, doubt, divisor, is_macro, is_real }) =
            self.pending.take()
        else {
            return;
        };
        let dialect = if assignment.is_statement { Dialect::Cpp } else { Dialect::Typed };
        let value = work_out(assignment.name(), written.text(), &self.constants, dialect);
        let number = value.as_ref().ok().and_then(|value| {
            let typed =
                || number::whole(value).filter(|it| it.suffix != Suffix::Bytes).map(|it| it.value.into());
            value.parse::<i128>().ok().or_else(typed)
        });
        // In `2048 // 16 * 128` the comment says how the value came about.
        let may_divide = dialect == Dialect::Typed && divisor.is_some() && divisor != number;
        let doubt = doubt.or(written.doubt()).or(may_divide.then_some(Doubt::Ambiguous));
        assignment.written = written.text().into();
        assignment.value = doubt.map_or(value, Err);

        let number = number.filter(|_| doubt.is_none() && !is_real);
        if is_macro && doubt.is_none() {
            self.constants.define(&assignment.path, written.text());
        } else {
            self.constants.set(&assignment.path, number);
        }
        if assignment.name() == assignment.path {
            self.variables.insert(assignment.path.clone());
        } else if !self.variables.contains(assignment.name()) && !assignment.is_statement {
            self.constants.set(assignment.name(), number);
        }
        self.found.push((mark, assignment));
    }

    fn into_found(self) -> Found {
        let surest = self.found.iter().map(|(mark, _)| *mark).max().unwrap_or(Mark::Plain);
        let has_launch = self.found.iter().any(|(_, it)| it.path == LAUNCH);
        let members = self.found.iter().filter(|(mark, _)| *mark >= Mark::Member);
        let members: BTreeSet<String> = members.map(|(_, it)| folded(it.name())).collect();
        let is_export = self.found.iter().any(|(_, it)| it.is_statement);
        let mut found =
            Found { context: if is_export { self.context } else { Vec::new() }, ..Found::default() };
        for (mark, assignment) in self.found {
            let is_field = match surest {
                Mark::Logged => mark >= Mark::Field,
                _ if mark >= Mark::Member => true,
                _ if assignment.is_block_count() => !has_launch,
                Mark::Field => false,
                // A variable yields to the member of its name, which is what the kernel gets.
                _ => !members.contains(&folded(assignment.name())),
            };
            if is_field {
                found.fields.push(assignment);
            } else if mark != Mark::Noise && !members.contains(&folded(assignment.name())) {
                found.beside.push(assignment);
            }
        }
        found
    }
}
