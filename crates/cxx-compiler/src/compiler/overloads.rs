//! Chooses among the functions of one name.

use alloc::{boxed::Box, string::String, vec::Vec};

use super::conversions::Rank;
use super::deduction::Deduction;
use super::expr::Expr;
use super::functions::{DeclarationId, Signature};
use super::templates::Argument;
use super::{Compiler, Shape, Type, substituted};
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::syntax::{Position, Token};
use crate::vm::FunctionId;

/// Why a function cannot take a call. The greatest of a set's is the one to tell.
#[derive(Debug)]
pub enum Mismatch {
    TooFew,
    TooMany,
    /// The argument of this index does not convert.
    Argument(usize, Option<Type>),
    Faulty(Box<Diagnostic>),
    /// A template parameter is deduced as two types.
    Conflict(Type, Type),
}

impl Mismatch {
    fn weight(&self) -> usize {
        match self {
            Self::TooFew => 0,
            Self::TooMany => 1,
            Self::Argument(index, _) => 2 + index,
            Self::Faulty(_) => usize::MAX - 1,
            Self::Conflict(..) => usize::MAX,
        }
    }
}

type Choice<T> = core::result::Result<T, Mismatch>;

struct Candidate {
    function: FunctionId,
    ranks: Vec<Rank>,
    /// The greatest for a function that is no template.
    strictness: i64,
}

impl Compiler {
    /// The best of `declarations` for a call. Of two that are equally good it takes the first.
    pub(super) fn choose(
        &mut self,
        declarations: &[DeclarationId],
        explicit: Option<&[Argument]>,
        object: Option<&Expr>,
        arguments: &[Expr],
    ) -> Result<Choice<FunctionId>> {
        let (mut best, mut closest) = (None::<Candidate>, Mismatch::TooFew);
        for declaration in declarations {
            match self.nested(|this| this.candidate(*declaration, explicit, object, arguments))? {
                Ok(candidate) if best.as_ref().is_none_or(|best| is_better(&candidate, best)) => {
                    best = Some(candidate)
                }
                Err(mismatch) if mismatch.weight() > closest.weight() => closest = mismatch,
                _ => {}
            }
        }
        Ok(best.map(|best| best.function).ok_or(closest))
    }

    fn candidate(
        &mut self,
        id: DeclarationId,
        explicit: Option<&[Argument]>,
        object: Option<&Expr>,
        arguments: &[Expr],
    ) -> Result<Choice<Candidate>> {
        let (mut given, mut strictness) = (Vec::new(), i64::MAX);
        if let Some(header) = self.declaration_of(id).header.clone() {
            let pattern = match self.pattern(id) {
                Err(error) if error.kind != Kind::OverBudget => return Ok(Err(Mismatch::Faulty(error))),
                pattern => pattern?,
            };
            let mut deduction = Deduction::new(header.len(), explicit.unwrap_or_default());
            if let Err(mismatch) =
                count(&pattern, arguments).and_then(|()| self.deduce(&pattern, arguments, &mut deduction))
            {
                return Ok(Err(mismatch));
            }
            strictness =
                self.strictness(pattern.parameters.iter().map(|it| Argument::Type(it.ty)), header.len());
            given = deduction.arguments;
        } else if explicit.is_some() {
            return Ok(Err(Mismatch::TooFew));
        }
        let function = match self.instance(id, &given) {
            Err(error) if error.kind != Kind::OverBudget => return Ok(Err(Mismatch::Faulty(error))),
            function => function?,
        };
        let signature = self.function(function).signature.clone();
        if let Err(mismatch) = count(&signature, arguments) {
            return Ok(Err(mismatch));
        }
        let mut ranks =
            Vec::from([match (object.is_some_and(|object| object.ty.is_const()), signature.is_const) {
                (true, false) => Rank::Doubtful,
                (false, true) => Rank::AddsConst,
                _ => Rank::Exact,
            }]);
        for (index, argument) in arguments.iter().enumerate() {
            match signature.parameters.get(index) {
                None => ranks.push(Rank::ByFunction),
                Some(parameter) => match self.rank(argument, parameter.ty)? {
                    Some(rank) => ranks.push(rank),
                    None => return Ok(Err(Mismatch::Argument(index, Some(parameter.ty)))),
                },
            }
        }
        Ok(Ok(Candidate { function, ranks, strictness }))
    }

    fn deduce(&mut self, pattern: &Signature, arguments: &[Expr], deduction: &mut Deduction) -> Choice<()> {
        for (index, (parameter, argument)) in pattern.parameters.iter().zip(arguments).enumerate() {
            let referent = self.types.referent(parameter.ty);
            let wanted = referent.unwrap_or(parameter.ty.plain());
            let (wanted, actual) = match (argument.items(), self.types.shape(wanted).clone()) {
                _ if !self.types.is_dependent(wanted) => continue,
                (Some([(_, first), ..]), Shape::Instance(template, inner))
                    if &*self.text(self.template_name(template).symbol) == "initializer_list" =>
                {
                    (
                        inner.first().and_then(|element| element.as_type()).unwrap_or(Type::OPAQUE),
                        self.decayed(first.ty),
                    )
                }
                (Some(_), _) => continue,
                (None, Shape::Pointer(_)) if argument.ty == Type::NULL => continue,
                (None, _) if referent.is_some() => (wanted, argument.ty),
                (None, _) => (wanted, self.decayed(argument.ty)),
            };
            // Its base may be what matches.
            if let (Shape::Instance(..), Some(class)) =
                (self.types.shape(wanted), self.types.class_id(actual))
            {
                let _ = substituted(self.complete(class, argument.at));
            }
            if !self.unify(wanted, actual, deduction) {
                return Err(match deduction.conflict {
                    Some((_, Argument::Type(first), Argument::Type(second))) => {
                        Mismatch::Conflict(first, second)
                    }
                    _ => Mismatch::Argument(index, None),
                });
            }
        }
        Ok(())
    }

    /// A call that the library has no form for may still be right, since the library is not all of CANN.
    #[cold]
    pub(super) fn no_match(
        &self,
        name: Token,
        declarations: &[DeclarationId],
        arguments: &[Expr],
        mismatch: Mismatch,
    ) -> Box<Diagnostic> {
        let (text, given) = (self.text(name.symbol), arguments.len());
        let types: String =
            arguments.iter().take(12).map(|argument| self.describe(argument)).collect::<Vec<_>>().join(", ");
        let is_librarys = declarations.iter().all(|it| !self.declaration_of(*it).head.name.at.is_users());
        let at = |index: usize| {
            arguments
                .get(index)
                .map(|argument| argument.at)
                .filter(|at: &Position| at.is_users())
                .unwrap_or(name.at)
        };
        if let Mismatch::Argument(index, _) = mismatch
            && is_librarys
            && let Some(known) =
                (self.symbols.dialect.explain_argument)(&text, &self.describe(&arguments[index]))
        {
            return self.error(at(index), known.message).hint(known.hint);
        }
        match mismatch {
            Mismatch::Faulty(error) => error,
            Mismatch::Conflict(first, second) => {
                let (first, second) = (self.spell(first), self.spell(second));
                self.error(
                    name.at,
                    say!(
                        "The arguments of `{text}` must have one type, but have `{first}` and `{second}`.",
                        "`{text}` 的实参类型必须一致，这里却是 `{first}` 和 `{second}`。"
                    ),
                )
            }
            Mismatch::TooFew => self.error(
                name.at,
                say!(
                    "`{text}` needs more than these {given} arguments, or other ones: ({types}).",
                    "`{text}` 不能只用这 {given} 个实参调用：({types})。"
                ),
            ),
            _ if is_librarys => self.diagnostic(
                Kind::Unsupported,
                name.at,
                say!(
                    "No supported form of `{text}` takes ({types}).",
                    "`{text}` 已支持的各种形式都不接受 ({types})。"
                ),
            ),
            Mismatch::TooMany => self.error(
                name.at,
                say!(
                    "`{text}` is given {given} arguments, which is too many.",
                    "传给 `{text}` 的 {given} 个实参太多了。"
                ),
            ),
            Mismatch::Argument(index, Some(wanted)) if declarations.len() == 1 => {
                let (number, actual, wanted) =
                    (index + 1, self.describe(&arguments[index]), self.spell(wanted));
                self.error(
                    at(index),
                    say!(
                        "Argument {number} of `{text}` is `{actual}`, but has to be `{wanted}`.",
                        "`{text}` 的第 {number} 个实参是 `{actual}`，而形参是 `{wanted}`。"
                    ),
                )
            }
            Mismatch::Argument(..) => self.error(
                name.at,
                say!("No form of `{text}` takes ({types}).", "`{text}` 的各个重载都不接受 ({types})。"),
            ),
        }
    }
}

fn count(signature: &Signature, arguments: &[Expr]) -> Choice<()> {
    match signature.parameters.get(arguments.len()) {
        Some(next) if next.default.is_none() => Err(Mismatch::TooFew),
        None if arguments.len() > signature.parameters.len() && !signature.is_variadic => {
            Err(Mismatch::TooMany)
        }
        _ => Ok(()),
    }
}

fn is_better(new: &Candidate, old: &Candidate) -> bool {
    // Whether a reference adds `const` matters less than anything else about two templates.
    let coarse = |candidate: &Candidate| {
        candidate.ranks.iter().map(|rank| (*rank).max(Rank::AddsConst) as u32).sum::<u32>()
    };
    let fine = |candidate: &Candidate| candidate.ranks.iter().map(|rank| *rank as u32).sum::<u32>();
    (coarse(new), old.strictness, fine(new)) < (coarse(old), new.strictness, fine(old))
}
