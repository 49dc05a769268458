//! The words for a call that fits no function, or several: each candidate, and why it fails.

use alloc::{rc::Rc, string::String, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::{Wording, say};
use cxx_base::dialect::ArgumentKind;
use cxx_syntax::sym;
use cxx_syntax::tree::{Declarator, Span, Word};
use cxx_vm::FunctionId;

use super::{Choice, Chosen, Rejection, Viable};
use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::entity::{Entity, ScopeId, Subject};
use crate::check::failure::{Failure, Result};
use crate::types::Argument;

const MOST_CANDIDATES_TOLD: usize = 8;

impl Rejection {
    /// How near the call came to fitting.
    fn nearness(&self) -> usize {
        match self {
            Self::NoTemplate | Self::TooMany => 0,
            Self::TooFew | Self::Explicit => 1,
            Self::Object => 2,
            Self::Argument(index, _) => 3 + index,
            Self::Undeduced(_) | Self::Substitution(_) => 1000,
            Self::Conflict(..) => 1001,
        }
    }
}

/// A call, as a message speaks of it.
struct Failed<'a> {
    name: Rc<str>,
    word: Word,
    operands: &'a [Operand],
}

impl Failed<'_> {
    fn at(&self, index: usize) -> Position {
        self.operands.get(index).map(Operand::at).filter(|at| at.is_users()).unwrap_or(self.word.at)
    }
}

impl Checker {
    /// The best function, or the error that says why there is none.
    pub(in crate::check) fn chosen(
        &self,
        choice: Choice,
        word: Word,
        operands: &[Operand],
    ) -> Result<Chosen> {
        match choice {
            Choice::Best(Viable { function: Some(function), access, .. }) => Ok(Chosen { function, access }),
            Choice::Best(_) => Err(Failure::Dependent),
            Choice::Ambiguous(rivals) => Err(self.ambiguous(&rivals, word, operands)),
            Choice::None(rejected) => Err(self.no_match(rejected, word, operands)),
        }
    }

    pub(in crate::check) fn describe_all(&self, operands: &[Operand]) -> String {
        operands.iter().take(12).map(|operand| self.describe(operand)).collect::<Vec<_>>().join(", ")
    }

    #[cold]
    fn ambiguous(&self, rivals: &[Viable], word: Word, operands: &[Operand]) -> Failure {
        let functions: Vec<FunctionId> = rivals.iter().filter_map(|it| it.function).collect();
        let name = functions
            .first()
            .map_or_else(|| self.callable_name(word.symbol, None), |first| self.function_name(*first));
        let types = self.describe_all(operands);
        let message = say!(
            "This use of `{name}` with ({types}) is ambiguous: several functions fit equally well.",
            "以 ({types}) 使用 `{name}` 有歧义：有多个函数同样合适。"
        );
        // The real headers may be written so that one is better.
        let is_ours = functions.iter().any(|function| !self[*function].name.at.is_users())
            && !(self.dialect.is_modelled_whole)(&name, &self.argument_kinds(operands));
        let failure = if is_ours { self.unknown(word.at, message) } else { self.invalid(word.at, message) };
        functions.into_iter().take(MOST_CANDIDATES_TOLD).fold(failure, |failure, function| {
            let (signature, at) = self.candidate(&Entity::Function(function));
            failure.note(at, say!("`{signature}` fits.", "`{signature}` 可以匹配。"))
        })
    }

    fn home_of(&self, entity: &Entity) -> (ScopeId, Word) {
        match *entity {
            Entity::Function(function) => (self[function].home, self[function].name),
            Entity::Template(template) => (self[template].home, self[template].name),
            _ => (ScopeId::GLOBAL, super::constructor_word(Position::NOWHERE)),
        }
    }

    #[cold]
    fn no_match(&self, mut rejected: Vec<(Entity, Rejection)>, word: Word, operands: &[Operand]) -> Failure {
        rejected.sort_by_key(|(entity, rejection)| {
            (self.is_implicit(entity), core::cmp::Reverse(rejection.nearness()))
        });
        let class = rejected.first().and_then(|it| self.scopes.class(self.home_of(&it.0).0));
        let call = Failed { name: self.callable_name(word.symbol, class), word, operands };
        if self.context.is_substituting {
            let name = &call.name;
            return self.invalid(
                word.at,
                say!("No `{name}` takes these arguments.", "没有接受这些实参的 `{name}`。"),
            );
        }
        let failure = self.mismatch(&rejected, &call);
        let told = rejected.iter().filter(|it| !self.is_implicit(&it.0)).take(MOST_CANDIDATES_TOLD);
        told.fold(failure, |failure, (entity, rejection)| {
            let (signature, at) = self.candidate(entity);
            let Wording { en, zh } = self.reason(entity, rejection, &call);
            failure.note(at, say!("`{signature}` does not fit: {en}", "`{signature}` 不匹配：{zh}"))
        })
    }

    fn is_implicit(&self, entity: &Entity) -> bool {
        matches!(entity, Entity::Function(function) if self[*function].declarations.is_empty())
    }

    /// The main message, by the candidate that came nearest.
    fn mismatch(&self, rejected: &[(Entity, Rejection)], call: &Failed) -> Failure {
        let name = &call.name;
        let types = self.describe_all(call.operands);
        let general =
            || say!("No form of `{name}` takes ({types}).", "`{name}` 的各种形式都不接受 ({types})。");
        let Some((entity, nearest)) = rejected.first() else { return self.invalid(call.word.at, general()) };
        let homes = || rejected.iter().map(|it| self.home_of(&it.0));
        let is_librarys = homes().any(|(_, word)| !word.at.is_users());
        let is_standard = homes()
            .any(|(home, word)| !word.at.is_users() && (self.is_in_std(home) || home == ScopeId::GLOBAL));
        if let Rejection::Argument(index, _) = nearest
            && is_librarys
            && let Some(known) = call.operands.get(*index).and_then(|it| {
                (self.dialect.explain_argument)(name, self.describe(it).trim_start_matches("const "))
            })
        {
            return self.invalid(call.at(*index), known.message).hint(known.hint);
        }
        // These fail in the same way for any function that is worth the name.
        let is_certain = match nearest {
            Rejection::Conflict(..) => true,
            Rejection::Object if is_standard => {
                homes().all(|(home, word)| self.always_changes_object(home, word))
            }
            Rejection::Object | Rejection::Undeduced(_) | Rejection::TooFew => !is_standard,
            _ => false,
        };
        let mut kinds = self.argument_kinds(call.operands);
        if let (sym::ASSIGN, Some(class)) = (call.word.symbol, self.scopes.class(self.home_of(entity).0)) {
            kinds.insert(0, ArgumentKind::Class(self.source.text(self[class].name.symbol)));
        }
        if is_librarys && !is_certain && (is_standard || !(self.dialect.is_modelled_whole)(name, &kinds)) {
            return self.unknown(
                call.word.at,
                say!(
                    "No supported form of `{name}` takes ({types}).",
                    "`{name}` 已支持的各种形式都不接受 ({types})。"
                ),
            );
        }
        let is_only = rejected.iter().filter(|it| !self.is_implicit(&it.0)).count() == 1;
        let Wording { en, zh } = self.reason(entity, nearest, call);
        let particular = say!("`{name}` cannot be called so: {en}", "不能这样调用 `{name}`：{zh}");
        match nearest {
            Rejection::Argument(index, _) if is_only => self.invalid(call.at(*index), particular),
            Rejection::TooFew if !is_only => self.invalid(call.word.at, general()),
            _ if is_only || is_certain => self.invalid(call.word.at, particular),
            _ => self.invalid(call.word.at, general()),
        }
    }

    fn reason(&self, entity: &Entity, rejection: &Rejection, call: &Failed) -> Wording {
        let count = call.operands.len();
        match rejection {
            Rejection::TooFew => {
                say!("it needs more arguments than {count}.", "它需要的实参多于 {count} 个。")
            }
            Rejection::TooMany => {
                say!("it takes fewer arguments than {count}.", "它接受的实参少于 {count} 个。")
            }
            Rejection::NoTemplate => {
                say!("it does not take these template arguments.", "它不接受这些模板实参。")
            }
            Rejection::Explicit => say!("it is `explicit`.", "它是 `explicit` 的。"),
            Rejection::Object => say!(
                "its `const`, `&` or `&&` does not allow this object.",
                "它的 `const`、`&` 或 `&&` 限定与对象不符。"
            ),
            Rejection::Argument(index, wanted) => {
                let number = index + 1;
                let operand = call.operands.get(*index);
                let actual = operand.map(|it| self.describe(it)).unwrap_or_default();
                let is_temporary = |wanted| {
                    operand.and_then(Operand::as_expr).is_some_and(|it| {
                        !it.is_glvalue() && it.ty.plain() == self.types.without_reference(wanted)
                    })
                };
                let is_private = |ty| {
                    self.types
                        .class(self.types.without_reference(ty))
                        .is_some_and(|class| self.text(self[class].name.symbol).starts_with("__"))
                };
                match wanted
                    .filter(|wanted| !is_private(*wanted))
                    .map(|wanted| (self.spell(wanted), is_temporary(wanted)))
                {
                    Some((wanted, true)) => say!(
                        "argument {number} is a temporary, which `{wanted}` cannot bind to.",
                        "第 {number} 个实参是临时对象，不能绑定到 `{wanted}`。"
                    ),
                    Some((wanted, false)) => say!(
                        "argument {number} is `{actual}`, but has to be `{wanted}`.",
                        "第 {number} 个实参是 `{actual}`，但应为 `{wanted}`。"
                    ),
                    None => say!(
                        "argument {number} is `{actual}`, which does not match its parameter.",
                        "第 {number} 个实参是 `{actual}`，与形参不符。"
                    ),
                }
            }
            Rejection::Conflict(first @ Argument::Value(..), second) => {
                let first = self.spell_argument(first);
                let second = self.spell_argument(second);
                say!(
                    "a template argument would have to be both `{first}` and `{second}`.",
                    "同一个模板实参不能既是 `{first}` 又是 `{second}`。"
                )
            }
            Rejection::Conflict(first, second) => {
                let first = self.spell_argument(first);
                let second = self.spell_argument(second);
                say!(
                    "its arguments must have one type, but have `{first}` and `{second}`.",
                    "它的实参类型必须一致，这里却是 `{first}` 和 `{second}`。"
                )
            }
            Rejection::Undeduced(index) => {
                let parameter = if let Entity::Template(template) = entity {
                    self[*template].forms[0].header.get(*index)
                } else {
                    None
                };
                let parameter = parameter.map(|it| self.text(it.name.symbol)).unwrap_or_default();
                say!(
                    "its template argument `{parameter}` cannot be deduced, and has to be written in `<…>`.",
                    "无法推导它的模板实参 `{parameter}`，需要在 `<…>` 中写出。"
                )
            }
            Rejection::Substitution(failure) if self.home_of(entity).1.at.is_users() => {
                failure.diagnostic().message.clone()
            }
            Rejection::Substitution(_) => {
                say!("it does not take these types or template arguments.", "它不接受这些类型或模板实参。")
            }
        }
    }

    /// A function's name and parameters as they are declared, and where.
    fn candidate(&self, entity: &Entity) -> (String, Position) {
        let declarator: Option<&Rc<Declarator>> = match entity {
            Entity::Function(function) => self[*function].declarations.first().map(|it| &it.declarator),
            Entity::Template(template) => {
                if let Subject::Function(declarator) = &self[*template].forms[0].subject {
                    Some(declarator)
                } else {
                    None
                }
            }
            _ => None,
        };
        let (home, word) = self.home_of(entity);
        let Some(declarator) = declarator else {
            return (String::from(&*self.callable_name(word.symbol, self.scopes.class(home))), word.at);
        };
        let mut span = Span { start: declarator.word().index, end: declarator.span.end };
        if word.at.is_users() {
            return (self.source.spell(span), word.at);
        }
        // What the headers add for their own use comes last.
        let hidden =
            (span.start..span.end).find(|index| self.source.token(*index).symbol == sym::DECLARED_NAME);
        let opens = |index: &u32| matches!(self.source.token(*index).symbol, sym::COMMA | sym::LPAREN);
        span.end = hidden
            .and_then(|hidden| (span.start..hidden).rev().find(opens))
            .map_or(span.end, |index| index + 1);
        let text = self.source.spell(span);
        (without_private_names(text.trim_end_matches(',')) + if hidden.is_some() { ")" } else { "" }, word.at)
    }
}

/// Takes out of a declaration of the headers the names that start with two underscores.
fn without_private_names(mut text: &str) -> String {
    let mut public = String::new();
    while let Some((before, rest)) = text.split_once("__") {
        public += before;
        text = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        // A wrapper such as `__same<T>` stands for its last argument.
        match text.strip_prefix('<').and_then(|inner| inner.split_once('>')) {
            Some((inner, after)) => {
                public += inner.rsplit(", ").next().unwrap_or(inner);
                text = after;
            }
            // Before a parameter's name, a type of our own stands for several of the vendor's.
            None if text.starts_with(' ') && public.ends_with(", ") => text = &text[1..],
            None => public.push('…'),
        }
    }
    public + text
}
