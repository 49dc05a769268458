//! Tells a template that does not fit from one that cannot be read.
//!
//! Only ill-formed code in the immediate context of a substitution rules a template out ([temp.deduct]/8). What is not
//! supported might have fitted, so it ends the compilation. The library's templates are known to be readable, and any
//! failure rules one of them out.

use alloc::boxed::Box;

use super::Compiler;
use crate::diagnostic::{Diagnostic, Kind, Result};
use crate::syntax::Position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Substitution {
    Outside,
    /// In the immediate context of one of the user's templates.
    Immediate,
    /// A class, function or variable that the substitution needed has a fault of its own.
    Broken,
}

/// The result of a substitution, or why it rules its template out.
pub type Substituted<T> = core::result::Result<T, Box<Diagnostic>>;

impl Compiler {
    /// Substitutes into the template that is declared at `template`.
    pub(super) fn substitute<T>(
        &mut self,
        template: Position,
        attempt: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Substituted<T>> {
        let state = if template.is_users() { Substitution::Immediate } else { Substitution::Outside };
        let outer = core::mem::replace(&mut self.substitution, state);
        let result = attempt(self);
        let is_broken = core::mem::replace(&mut self.substitution, outer) == Substitution::Broken;
        match result {
            Err(error) if error.kind == Kind::OverBudget => Err(error),
            Err(error)
                if template.is_users()
                    && (is_broken || !matches!(error.kind, Kind::Compile | Kind::DivisionByZero)) =>
            {
                self.break_substitution();
                Err(error)
            }
            result => Ok(result),
        }
    }

    /// Reads a definition, whose faults are errors even if a substitution asked for it.
    pub(super) fn outside_substitution<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = core::mem::replace(&mut self.substitution, Substitution::Outside);
        let result = read(self);
        self.substitution = outer;
        if result.is_err() {
            self.break_substitution();
        }
        result
    }

    pub(super) fn is_substituting(&self) -> bool {
        self.substitution != Substitution::Outside
    }

    fn break_substitution(&mut self) {
        if self.is_substituting() {
            self.substitution = Substitution::Broken;
        }
    }
}

/// `None` for a failure that will be met again if it matters. A spent budget always does.
pub fn tentative<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.kind == Kind::OverBudget => Err(error),
        result => Ok(result.ok()),
    }
}
