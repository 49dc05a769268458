//! Chooses among the functions of one name ([over.match]).

use alloc::{boxed::Box, string::String, vec::Vec};

use super::conversions::Rank;
use super::deduction::Deduction;
use super::expr::{Category, Expr};
use super::functions::{Declaration, DeclarationId, ObjectCategory, Side, Signature};
use super::ordering::{Conversion, Viable};
use super::scopes::ScopeId;
use super::templates::Argument;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::syntax::{Position, Token, sym};
use crate::vm::FunctionId;

/// Why a function cannot take a call. The greatest of a set's is the one to tell.
#[derive(Debug)]
pub enum Mismatch {
    TooFew,
    TooMany,
    /// The argument of this index does not convert.
    Argument(usize, Option<Type>),
    Faulty(Box<Diagnostic>),
    /// The method cannot be called on an object that is const, or of this category.
    Object,
    /// A template parameter is deduced as two types.
    Conflict(Type, Type),
}

impl Mismatch {
    fn weight(&self) -> usize {
        match self {
            Self::TooFew => 0,
            Self::TooMany => 1,
            Self::Argument(index, _) => 2 + index,
            Self::Object => usize::MAX - 2,
            Self::Faulty(_) => usize::MAX - 1,
            Self::Conflict(..) => usize::MAX,
        }
    }
}

type Choice<T> = core::result::Result<T, Mismatch>;

impl Compiler {
    /// The best of `declarations` for a call.
    pub(super) fn choose(
        &mut self,
        declarations: &[DeclarationId],
        explicit: Option<&[Argument]>,
        object: Option<&Expr>,
        arguments: &[Expr],
    ) -> Result<Choice<FunctionId>> {
        let at = self.wanted_at;
        let (viable, closest) = self.viable(declarations, explicit, object, arguments)?;
        let operands: Vec<_> = object.into_iter().chain(arguments).collect();
        Ok(self.best(viable, &operands, at)?.map(|best| best.function).ok_or(closest))
    }

    /// Those of `declarations` that can take a call, and why the closest of the others cannot.
    pub(super) fn viable(
        &mut self,
        declarations: &[DeclarationId],
        explicit: Option<&[Argument]>,
        object: Option<&Expr>,
        arguments: &[Expr],
    ) -> Result<(Vec<Viable>, Mismatch)> {
        let mut viable = Vec::new();
        let mut closest = Mismatch::TooFew;
        let at = self.wanted_at;
        for declaration in declarations {
            let candidate = self.nested(|this| this.candidate(*declaration, explicit, object, arguments));
            self.wanted_at = at;
            match candidate {
                Ok(Ok(candidate)) => viable.push(candidate),
                Ok(Err(mismatch)) if mismatch.weight() > closest.weight() => closest = mismatch,
                Ok(Err(_)) => {}
                // One that cannot be read might have been the best, unless its very shape rules it out.
                Err(error)
                    if error.kind == Kind::OverBudget || self.may_take(*declaration, arguments.len()) =>
                {
                    return Err(error);
                }
                Err(error) => closest = Mismatch::Faulty(error),
            }
        }
        Ok((viable, closest))
    }

    /// Whether the tokens of a function's parameters leave it open that it takes `count` arguments.
    fn may_take(&self, id: DeclarationId, count: usize) -> bool {
        let head = &self.declaration_of(id).head;
        let end = self.after(head.parameters) - 1;
        let tokens = &self.tokens[head.parameters + 1..end];
        let has = |symbol| tokens.iter().any(|it| it.symbol == symbol);
        let most = 1 + tokens.iter().filter(|it| it.symbol == sym::COMMA).count();
        let mut least = usize::from(!tokens.is_empty() && !has(sym::VOID));
        let mut index = head.parameters + 1;
        while index < end {
            match self.token(index).symbol {
                sym::COMMA => least += 1,
                sym::ASSIGN | sym::ELLIPSIS => {
                    least = least.saturating_sub(1);
                    break;
                }
                _ => {}
            }
            index = self.after_angles(index).unwrap_or(self.after(index));
        }
        let is_for_lacking_type = self.declaration_of(id).header.is_none()
            && tokens.iter().any(|it| self.is_lacking_type(it.symbol));
        count >= least && (count <= most || has(sym::ELLIPSIS)) && !is_for_lacking_type
    }

    /// The user's functions are ordered by the standard's rules. The library's are scored, and lose a tie.
    pub(super) fn best(
        &mut self,
        viable: Vec<Viable>,
        operands: &[&Expr],
        at: Position,
    ) -> Result<Option<Viable>> {
        let (mut users, mut librarys): (Vec<_>, Vec<_>) =
            viable.into_iter().partition(|it| self.function(it.function).name.at.is_users());
        // The library's global templates stand for built-ins of the device.
        if !users.is_empty() && self.body().side == Side::Host {
            librarys.retain(|it| {
                it.patterns.is_none()
                    || self.declaration_of(self.function(it.function).declaration).scope != ScopeId::LIBRARY
            });
        }
        if users.len() > 1 {
            let best = self.best_of_users(&users, operands, at)?;
            users = [users.swap_remove(best)].into();
        }
        Ok(users
            .into_iter()
            .chain(librarys)
            .reduce(|best, it| if it.has_better_score(&best) { it } else { best }))
    }

    /// The index of the best of several.
    fn best_of_users(&mut self, viable: &[Viable], operands: &[&Expr], at: Position) -> Result<usize> {
        self.work += (viable.len() as u64).pow(2);
        let mut unbeaten = Vec::new();
        for (index, candidate) in viable.iter().enumerate() {
            let mut is_beaten = false;
            for other in viable {
                is_beaten = is_beaten || self.nested(|this| this.is_better(other, candidate, operands))?;
            }
            if !is_beaten {
                unbeaten.push(index);
            }
        }
        let declaration = |this: &Self, index: usize| {
            this.declaration_of(this.function(viable[index].function).declaration).clone()
        };
        let has_bodies =
            (0..viable.len()).filter(|index| declaration(self, *index).head.body.is_some()).count() > 1;
        if has_bodies || viable.iter().any(|it| !self.has_same_parameters(it, &viable[0])) {
            for head in (0..viable.len()).map(|index| declaration(self, index).head) {
                self.refuse_volatile(head.parameters..self.end_of_declarator(&head))?;
            }
        }
        let first = unbeaten.first().copied().unwrap_or(0);
        let are_alike =
            unbeaten.iter().all(|index| self.has_same_parameters(&viable[*index], &viable[first]));
        if are_alike {
            // A method hides its base's. A file's own function hides another file's, and a side's the other side's.
            let depth =
                |index: usize| declaration(self, index).owner.map_or(0, |class| self.lineage(class).count());
            let deepest = unbeaten.iter().map(|index| depth(*index)).max();
            unbeaten.retain(|index| Some(depth(*index)) == deepest);
            let is_host = |side| side == Side::Host;
            let side = self.bodies.last().map_or(Side::Both, |body| body.side);
            prefer(&mut unbeaten, |index| {
                is_host(self.function(viable[index].function).side) == is_host(side)
            });
            let mut defined: Vec<_> =
                unbeaten.iter().copied().filter(|it| declaration(self, *it).head.body.is_some()).collect();
            if defined.len() <= 1 {
                // They declare one function. A default argument may stand in any of them.
                return Ok(unbeaten.first().copied().unwrap_or(first));
            }
            let file = |index: usize| declaration(self, index).head.name.at.file;
            prefer(&mut defined, |index| file(index) == at.file);
            let is_rival = |index: &usize| {
                file(*index) == file(defined[0]) && viable[*index].function != viable[defined[0]].function
            };
            if !defined.iter().any(is_rival) {
                return Ok(defined[0]);
            }
        } else if let [only] = *unbeaten {
            return Ok(only);
        }
        let tied: Vec<_> = unbeaten.into_iter().map(|index| &viable[index]).collect();
        Err(self.tie(&tied, operands, at))
    }

    fn has_same_parameters(&self, a: &Viable, b: &Viable) -> bool {
        let [first, second] = [a, b].map(|it| &self.function(it.function).signature);
        first.has_same_parameters(second)
            && match (&a.patterns, &b.patterns) {
                (Some(_), Some(_)) => self.compare_templates(a, b).is_some_and(|order| order.is_eq()),
                (first, second) => first.is_none() && second.is_none(),
            }
    }

    /// A tie is the user's fault only where types and conversions are modelled exactly.
    #[cold]
    fn tie(&self, tied: &[&Viable], operands: &[&Expr], at: Position) -> Box<Diagnostic> {
        let first = tied[0];
        let second =
            tied.iter().find(|it| !self.has_same_parameters(it, first)).unwrap_or(&tied[tied.len() - 1]);
        let text = self.function_name(first.function);
        let [line, other] = [first, second].map(|it| self.function(it.function).name.at.line);
        let is_exact_type = |ty: Type| {
            let ty = self.types.referent(ty).unwrap_or(ty);
            !matches!(self.types.shape(ty), Shape::Pointer(_) | Shape::Enum(_) | Shape::Void)
                && self.types.scalar(ty).is_none_or(|scalar| !scalar.is_float() || scalar.size() > 2)
        };
        let is_exact = |it: &&Viable| {
            it.patterns.as_ref().is_none_or(|patterns| !self.has_opaque(patterns))
                && it.conversions.iter().all(|it| it.rank < Rank::Doubtful && is_exact_type(it.to))
                && self.function(it.function).name.at.file == self.function(first.function).name.at.file
        };
        let is_operator = self
            .token(self.declaration_of(self.function(first.function).declaration).head.unqualified)
            .symbol
            == sym::OPERATOR;
        if tied.iter().all(is_exact)
            && operands.iter().all(|it| is_exact_type(it.ty))
            && !is_operator
            && !self.context.is_converting
        {
            let message = say!(
                "The call of `{text}` is ambiguous: the forms on lines {line} and {other} fit equally well.",
                "对 `{text}` 的调用有歧义：第 {line} 行和第 {other} 行的重载同样匹配。"
            );
            return self.error(at, message).hint(say!(
                "Cast the arguments to the types of one.",
                "请把实参转换为其中一个重载的形参类型。"
            ));
        }
        let message = say!(
            "Choosing between the forms of `{text}` on lines {line} and {other} is not supported.",
            "暂不支持在 `{text}` 第 {line} 行和第 {other} 行的重载之间做出选择。"
        );
        self.diagnostic(Kind::Unsupported, at, message)
    }

    fn candidate(
        &mut self,
        id: DeclarationId,
        explicit: Option<&[Argument]>,
        object: Option<&Expr>,
        arguments: &[Expr],
    ) -> Result<Choice<Viable>> {
        let Declaration { head, ref header, .. } = *self.declaration_of(id);
        let mut given = Vec::new();
        let mut strictness = i64::MAX;
        let mut patterns = None;
        if let Some(parameters) = header.as_ref().map(|header| header.len()) {
            let pattern = match self.outside_substitution(|this| this.pattern(id)) {
                Err(error) if error.kind != Kind::OverBudget && !head.name.at.is_users() => {
                    return Ok(Err(Mismatch::Faulty(error)));
                }
                pattern => pattern?,
            };
            if let Err(mismatch) = count(&pattern, arguments) {
                return Ok(Err(mismatch));
            }
            let mut deduction = Deduction::new(parameters, explicit.unwrap_or_default());
            if let Err(mismatch) = self.deduce(&pattern, arguments, &mut deduction, head.name.at)? {
                return Ok(Err(mismatch));
            }
            let types = pattern.parameters.iter().map(|it| Argument::Type(it.ty));
            strictness = self.strictness(types.clone(), parameters);
            patterns = Some(types.take(arguments.len()).collect());
            given = deduction.arguments;
        } else if explicit.is_some() {
            return Ok(Err(Mismatch::TooFew));
        }
        let function = if patterns.is_some() || !head.name.at.is_users() {
            match self.substitute(head.name.at, |this| this.instance(id, &given))? {
                Ok(function) => function,
                Err(error) => return Ok(Err(Mismatch::Faulty(error))),
            }
        } else {
            self.outside_substitution(|this| this.instance(id, &given))?
        };
        let signature = self.function(function).signature.clone();
        if let Err(mismatch) = count(&signature, arguments) {
            return Ok(Err(mismatch));
        }
        let mut conversions = Vec::with_capacity(1 + arguments.len());
        for (index, argument) in arguments.iter().enumerate() {
            conversions.push(match signature.parameters.get(index) {
                None => Conversion { rank: Rank::Ellipsis, to: Type::VOID },
                Some(parameter) => match self.rank(argument, parameter.ty)? {
                    Some(rank) => Conversion { rank, to: parameter.ty },
                    None => return Ok(Err(Mismatch::Argument(index, Some(parameter.ty)))),
                },
            });
        }
        if let Some(object) = object {
            let Some(conversion) = self.object_conversion(function, object) else {
                return Ok(Err(Mismatch::Object));
            };
            conversions.insert(0, conversion);
        }
        Ok(Ok(Viable { function, conversions, patterns, strictness }))
    }

    /// [over.match.funcs]/4. The library does not mark all its methods that are `const`.
    pub(super) fn object_conversion(&mut self, id: FunctionId, object: &Expr) -> Option<Conversion> {
        let function = self.function(id);
        let Signature { is_const, object: category, .. } = *function.signature;
        if !function.has_this {
            return Some(Conversion { rank: Rank::Exact, to: Type::VOID });
        }
        let rank = match (object.ty.is_const(), is_const) {
            (true, false) if function.name.at.is_users() && self.peek().at.is_users() => return None,
            (true, false) => Rank::Doubtful,
            (false, true) => Rank::AddsConst,
            _ => Rank::Exact,
        };
        let fits = match category {
            ObjectCategory::Any => true,
            ObjectCategory::Lvalue => object.is_place() || is_const,
            ObjectCategory::Rvalue => !object.is_place(),
        };
        let to =
            self.types.reference(object.ty.plain().with_const(is_const), category == ObjectCategory::Rvalue);
        fits.then_some(Conversion { rank, to })
    }

    /// [temp.deduct.call]. `template` is where the function is declared.
    fn deduce(
        &mut self,
        pattern: &Signature,
        arguments: &[Expr],
        deduction: &mut Deduction,
        template: Position,
    ) -> Result<Choice<()>> {
        for (index, (parameter, argument)) in pattern.parameters.iter().zip(arguments).enumerate() {
            let referent = self.types.referent(parameter.ty);
            let wanted = referent.unwrap_or(parameter.ty.plain());
            let is_forwarding =
                !wanted.is_const() && matches!(self.category_of(parameter.ty), Category::Expiring);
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
                (Some(items @ [(_, first), ..]), Shape::ArrayOf(element, _)) if template.is_users() => {
                    let element =
                        if self.types.is_dependent(element) { self.decayed(first.ty) } else { element };
                    (wanted, self.types.array(element, items.len() as u64))
                }
                (Some(_), _) => continue,
                (None, Shape::Pointer(_)) if argument.ty == Type::NULL => continue,
                (None, Shape::Placeholder(_)) if is_forwarding && argument.is_place() => {
                    (wanted, self.types.reference(argument.ty, false))
                }
                (None, _) if referent.is_some() => (wanted, argument.ty),
                (None, _) => (wanted, self.decayed(argument.ty)),
            };
            // Its base may be what matches.
            let inner = |ty| self.types.pointee(ty).unwrap_or(ty);
            if let (Shape::Instance(..), Some(class)) =
                (self.types.shape(inner(wanted)), self.types.class_id(inner(actual)))
            {
                self.complete_if_possible(class)?;
            }
            // What explicit arguments settle is converted to, like any other parameter.
            if template.is_users() && self.is_given(Argument::Type(wanted), deduction) {
                continue;
            }
            if !self.unify(wanted, actual, deduction) {
                return Ok(Err(match deduction.conflict {
                    Some((_, Argument::Type(first), Argument::Type(second))) => {
                        Mismatch::Conflict(first, second)
                    }
                    _ => Mismatch::Argument(index, None),
                }));
            }
        }
        Ok(Ok(()))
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
        let text = self.text(name.symbol);
        let given = arguments.len();
        let types: String =
            arguments.iter().take(12).map(|argument| self.describe(argument)).collect::<Vec<_>>().join(", ");
        let is_librarys = declarations.iter().all(|it| !self.declaration_of(*it).head.name.at.is_users());
        let is_standard =
            is_librarys && declarations.iter().any(|it| self.is_in_std(self.declaration_of(*it).scope));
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
            Mismatch::Object => self.error(
                name.at,
                say!(
                    "`{text}` cannot be called on this object: its `const`, `&` or `&&` does not allow it.",
                    "不能对这个对象调用 `{text}`：它的 `const`、`&` 或 `&&` 限定与对象不符。"
                ),
            ),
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
            Mismatch::TooFew if !is_standard => self.error(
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
            _ => self.error(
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

/// Keeps those that are `preferred`, if there are any.
fn prefer(indices: &mut Vec<usize>, preferred: impl Fn(usize) -> bool) {
    if indices.iter().any(|index| preferred(*index)) {
        indices.retain(|index| preferred(*index));
    }
}
