//! Whether a place in a text counts: `#if` and its kin, and the branches and loops of C++ and Python.

use alloc::collections::BTreeSet;
use alloc::{string::String, vec::Vec};

use super::expression::{Constants, Dialect};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Truth {
    No,
    /// It depends on what the text does not say, such as a compiler's flags.
    Open,
    Yes,
}

impl Truth {
    fn negated(self) -> Self {
        match self {
            Self::No => Self::Yes,
            Self::Open => Self::Open,
            Self::Yes => Self::No,
        }
    }
}

/// From an `#if` to its `#endif`.
struct Group {
    around: Truth,
    /// Whether a branch before the present one was taken.
    earlier: Truth,
    present: Truth,
}

#[derive(Default)]
pub struct Preprocessor {
    groups: Vec<Group>,
    defined: BTreeSet<String>,
    /// The name in an `#ifndef`, if that was the last directive.
    guard: Option<String>,
}

/// The name at the start of `text`, and the rest.
pub fn split_name(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(text.len()))
}

impl Preprocessor {
    pub fn is_live(&self) -> Truth {
        self.groups
            .last()
            .map_or(Truth::Yes, |group| group.around.min(group.earlier.negated()).min(group.present))
    }

    /// `rest` is what follows `#word`.
    pub fn follow(&mut self, word: &str, rest: &str, constants: &Constants) {
        let name = split_name(rest).0;
        let is_defined = if self.defined.contains(name) { Truth::Yes } else { Truth::Open };
        let condition = match (word, constants.evaluate(rest, Dialect::Cpp)) {
            ("ifdef", _) => is_defined,
            ("ifndef", _) => is_defined.negated(),
            ("else", _) => Truth::Yes,
            (_, Some(0)) => Truth::No,
            (_, Some(_)) => Truth::Yes,
            (_, None) => Truth::Open,
        };
        let guard = core::mem::replace(&mut self.guard, (word == "ifndef").then(|| name.into()));
        let around = self.is_live();
        match (word, self.groups.last_mut()) {
            ("if" | "ifdef" | "ifndef", _) => {
                self.groups.push(Group { around, earlier: Truth::No, present: condition });
            }
            ("elif" | "else", Some(group)) => {
                group.earlier = group.earlier.max(group.present);
                group.present = condition;
            }
            ("endif", _) => drop(self.groups.pop()),
            // An include guard, or a macro's default.
            ("define", Some(group)) if guard.as_deref() == Some(name) && group.present == Truth::Open => {
                group.present = Truth::Yes;
            }
            ("undef", _) if around != Truth::No => drop(self.defined.remove(name)),
            _ => {}
        }
        if word == "define" && self.is_live() == Truth::Yes {
            self.defined.insert(name.into());
        }
    }
}

/// Follows code far enough to tell what runs exactly once.
#[derive(Default)]
pub struct Flow {
    /// For each open brace, whether a condition governs what is inside.
    blocks: Vec<bool>,
    /// Whether one governs the present statement.
    is_governed: bool,
    open_brackets: usize,
    /// The indentation of the Python line whose branch or loop this is.
    suite: Option<usize>,
}

const GOVERNING: [&str; 7] = ["if", "elif", "else", "for", "while", "switch", "do"];

impl Flow {
    pub fn is_conditional(&self) -> bool {
        self.is_governed || self.blocks.last() == Some(&true) || self.suite.is_some()
    }

    /// Called with each line that is not blank.
    pub fn begin_line(&mut self, line: &str) {
        let indentation = line.len() - line.trim_start().len();
        self.suite.take_if(|outer| indentation <= *outer);
        let is_header = GOVERNING.contains(&split_name(line).0) && line.trim_end().ends_with(':');
        self.suite = self.suite.or(is_header.then_some(indentation));
    }

    /// Goes over the next piece of C++.
    pub fn pass(&mut self, code: &str) {
        for piece in code.split_inclusive([';', '{', '}', '(', ')']) {
            let (word, rest) = split_name(piece);
            let is_bare = ["else", "do"].contains(&word);
            let has_condition = rest.trim_start().trim_start_matches("constexpr").trim_start() == "(";
            self.is_governed |= GOVERNING.contains(&word) && (is_bare || has_condition);
            match piece.bytes().last() {
                Some(b'(') => self.open_brackets += 1,
                Some(b')') => self.open_brackets = self.open_brackets.saturating_sub(1),
                Some(b';') if self.open_brackets == 0 => self.is_governed = false,
                Some(b'{') if self.open_brackets == 0 => {
                    self.blocks.push(self.is_conditional());
                    self.is_governed = false;
                }
                Some(b'}') if self.open_brackets == 0 => drop(self.blocks.pop()),
                _ => {}
            }
        }
    }
}
