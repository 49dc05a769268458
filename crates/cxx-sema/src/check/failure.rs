//! The three ways in which checking can fail, and how they are worded and recorded.

use alloc::{boxed::Box, rc::Rc};

use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Place, Wording, say};
use cxx_base::limits::{MAX_COMPILER_WORK, MAX_NESTING};
use cxx_vm::FunctionId;

use super::Checker;
use crate::types::ClassId;

#[derive(Clone, Debug)]
pub enum Failure {
    /// The program is ill-formed. Only this can be a substitution failure.
    Invalid(Rc<Diagnostic>),
    /// It needs something that we lack, so we cannot tell.
    Unknown(Rc<Diagnostic>),
    OverBudget(Rc<Diagnostic>),
    /// No failure of the program's: an expression in a pattern has met a placeholder, and so deduces nothing.
    Dependent,
}

pub type Result<T> = core::result::Result<T, Failure>;

/// An instantiation of a class that is under way, and where it was asked for.
pub struct Step {
    pub class: ClassId,
    pub at: Position,
}

/// A failure that checking has gone on after.
pub struct Report {
    pub failure: Failure,
    /// The function whose body it is in.
    pub function: Option<FunctionId>,
}

const MOST_STEPS_TOLD: usize = 8;
/// After this many, checking stops.
pub const MOST_ERRORS: usize = 50;

impl From<Box<Diagnostic>> for Failure {
    fn from(diagnostic: Box<Diagnostic>) -> Self {
        match diagnostic.kind {
            Kind::Unsupported => Self::Unknown(diagnostic.into()),
            Kind::OverBudget => Self::OverBudget(diagnostic.into()),
            _ => Self::Invalid(diagnostic.into()),
        }
    }
}

impl From<Failure> for Box<Diagnostic> {
    fn from(failure: Failure) -> Self {
        Box::new(Rc::unwrap_or_clone(failure.diagnostic()))
    }
}

impl Failure {
    pub fn diagnostic(&self) -> Rc<Diagnostic> {
        match self {
            Self::Invalid(diagnostic) | Self::Unknown(diagnostic) | Self::OverBudget(diagnostic) => {
                diagnostic.clone()
            }
            Self::Dependent => {
                let message = say!("This use of a template is not supported.", "暂不支持模板的这种用法。");
                Diagnostic::new(Kind::Unsupported, Position::NOWHERE, message).into()
            }
        }
    }

    pub(super) fn changed(mut self, change: impl FnOnce(&mut Diagnostic)) -> Self {
        if let Self::Invalid(diagnostic) | Self::Unknown(diagnostic) | Self::OverBudget(diagnostic) =
            &mut self
        {
            change(Rc::make_mut(diagnostic));
        }
        self
    }

    pub fn hint(self, hint: Wording) -> Self {
        self.changed(|diagnostic| diagnostic.hint = hint)
    }

    pub fn note(self, at: Position, message: Wording) -> Self {
        self.changed(|diagnostic| {
            diagnostic.notes.push(cxx_base::diagnostic::Note { place: Place::of(at), message })
        })
    }
}

impl Checker {
    /// An error at `at`. One in our own headers is no fault of the user's: they do not cover this use.
    #[cold]
    pub(super) fn invalid(&self, at: Position, message: Wording) -> Failure {
        if at.is_users() || self.context.is_substituting {
            return self.failure(Kind::Compile, at, message);
        }
        let name = self.outermost_library_name();
        let general = say!("This use of `{name}` is not supported.", "暂不支持 `{name}` 的这种用法。");
        let failure = self.failure(Kind::Unsupported, at, general);
        // The reason may have the headers' private names in it.
        if cfg!(debug_assertions) { failure.note(at, message) } else { failure }
    }

    /// An error that the user's types cause in the standard library, however that is written.
    #[cold]
    pub(super) fn invalid_in_any_library(&self, at: Position, message: Wording) -> Failure {
        match self.is_in_std(self.context.scope) {
            true => self.failure(Kind::Compile, at, message),
            false => self.invalid(at, message),
        }
    }

    /// Something that we lack, which is spelled alike in both languages.
    #[cold]
    pub(super) fn lacking(&self, at: Position, what: &str) -> Failure {
        self.unknown(at, say!("`{what}` is not supported.", "暂不支持 `{what}`。"))
    }

    #[cold]
    pub(super) fn unknown(&self, at: Position, message: Wording) -> Failure {
        self.failure(Kind::Unsupported, at, message)
    }

    #[cold]
    pub(super) fn over_budget(&self) -> Failure {
        let message = match self.work > MAX_COMPILER_WORK {
            true => say!(
                "Compiling takes more than {MAX_COMPILER_WORK} steps. A template may expand without end.",
                "编译超过 {MAX_COMPILER_WORK} 步，模板可能在无限展开。"
            ),
            false => say!(
                "Code or instantiations nest more than {MAX_NESTING} deep. A template may use itself without end.",
                "代码或模板实例化嵌套超过 {MAX_NESTING} 层，模板可能在无限递归。"
            ),
        };
        Diagnostic::new(Kind::OverBudget, self.context.blame, message).into()
    }

    /// A diagnostic at the user's nearest place, with the instantiations that have led there.
    #[cold]
    pub(super) fn failure(&self, kind: Kind, at: Position, message: Wording) -> Failure {
        let at = if at.is_users() { at } else { self.context.blame };
        let mut diagnostic = Diagnostic::new(kind, at, message);
        if self.context.is_substituting && kind == Kind::Compile {
            return diagnostic.into();
        }
        let classes = self.trail.iter().rev().filter(|step| self[step.class].name.at.is_users());
        let classes = classes.map(|step| (self.spell_class(step.class), step.at));
        let functions = self.callers().filter(|it| self[*it].name.at.is_users() && self.is_instantiated(*it));
        let functions =
            functions.filter_map(|it| Some((self.qualified_function_name(it), self[it].wanted?.0)));
        for (name, at) in classes.chain(functions).take(MOST_STEPS_TOLD) {
            diagnostic = diagnostic.note(
                at,
                say!("In `{name}`, which is instantiated here.", "位于 `{name}` 中，它在此处被实例化。"),
            );
        }
        diagnostic.into()
    }

    /// The function whose body is being checked, the one that first used it, and so on.
    fn callers(&self) -> impl Iterator<Item = FunctionId> {
        let innermost = self.bodies.last().and_then(|body| body.function);
        core::iter::successors(innermost, |function| self[*function].wanted?.1).take(64)
    }

    /// What the user has named, that has led into the headers.
    fn outermost_library_name(&self) -> Rc<str> {
        let function = self.callers().take_while(|function| !self[*function].name.at.is_users()).last();
        let class = self.trail.iter().find(|step| !self[step.class].name.at.is_users());
        match (function, class) {
            (Some(function), _) => self.function_name(function),
            (None, Some(step)) => self.text(self[step.class].name.symbol),
            (None, None) => "…".into(),
        }
    }

    /// Records a failure, so that checking can go on. It cannot after one that is over budget.
    pub(super) fn report(&mut self, failure: &Failure) -> Result<()> {
        if let Failure::OverBudget(_) = failure {
            return Err(failure.clone());
        }
        self.work += 64;
        let function = self.bodies.last().and_then(|body| body.function);
        self.reports.push(Report { failure: failure.clone(), function });
        Ok(())
    }

    /// Records the failure of `result`, if it is one.
    pub(super) fn reported<T>(&mut self, result: Result<T>) -> Result<Option<T>> {
        match result {
            Ok(value) => Ok(Some(value)),
            Err(failure) => self.report(&failure).map(|()| None),
        }
    }
}
