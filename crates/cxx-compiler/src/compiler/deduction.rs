//! Deduces template arguments, by matching a pattern with placeholders against what is given.

use alloc::{vec, vec::Vec};

use super::scopes::{Entity, ScopeId, ScopeKind};
use super::templates::{Argument, Specialization, TemplateId, TemplateParameter};
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Kind, Result, say};
use crate::syntax::sym;

/// The arguments that have been found so far.
pub struct Deduction {
    pub arguments: Vec<Option<Argument>>,
    /// The first so many were given, and are not deduced.
    explicit: usize,
    /// A parameter that was deduced as two things.
    pub conflict: Option<(usize, Argument, Argument)>,
}

impl Deduction {
    pub fn new(parameters: usize, explicit: &[Argument]) -> Self {
        let mut arguments: Vec<_> = explicit.iter().copied().map(Some).collect();
        arguments.resize(parameters.max(explicit.len()), None);
        Self { arguments, explicit: explicit.len(), conflict: None }
    }

    pub fn learn(&mut self, number: u32, argument: Argument) -> bool {
        let Some(slot) = self.arguments.get_mut(number as usize).filter(|_| number as usize >= self.explicit)
        else {
            return true;
        };
        let known = *slot.get_or_insert(argument);
        if !is_same(known, argument) {
            self.conflict = Some((number as usize, known, argument));
        }
        self.conflict.is_none()
    }
}

pub fn is_same(a: Argument, b: Argument) -> bool {
    a == b || matches!((a, b), (Argument::Value(_, a), Argument::Value(_, b)) if a == b)
}

impl Compiler {
    /// Parses from token `start` with the parameters of `header` as placeholders.
    pub(super) fn as_pattern<T>(
        &mut self,
        header: &[TemplateParameter],
        outer: ScopeId,
        start: usize,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let scope = self.new_scope(outer, ScopeKind::Template);
        self.refuse_packs(header, self.token(start).at)?;
        for (number, parameter) in (0..).zip(header) {
            let entity = if parameter.is_type {
                Entity::Type(self.types.intern(Shape::Placeholder(number)))
            } else if self.token(parameter.start).symbol == sym::TEMPLATE {
                let at = self.token(parameter.start).at;
                self.refusals.push(*self.unsupported(
                    at,
                    "Deducing a template from its instance",
                    "从模板实例推导模板本身",
                ));
                Entity::Refused(self.refusals.len() as u32 - 1)
            } else {
                Entity::Placeholder(number)
            };
            self.bind(scope, parameter.name, entity);
        }
        self.elsewhere(start, scope, |this| {
            this.context.is_pattern = true;
            parse(this)
        })
    }

    /// Whether `actual` has the form of `pattern`. `const` that the pattern has and `actual` lacks is forgiven.
    pub(super) fn unify(&self, pattern: Type, actual: Type, deduction: &mut Deduction) -> bool {
        if !self.types.is_dependent(pattern) {
            return pattern.plain() == actual.plain();
        }
        match (self.types.shape(pattern), self.types.shape(actual)) {
            (Shape::Opaque, _) => true,
            (Shape::Placeholder(number), _) => deduction
                .learn(*number, Argument::Type(if pattern.is_const() { actual.plain() } else { actual })),
            (Shape::Pointer(pattern), Shape::Pointer(actual)) => self.unify(*pattern, *actual, deduction),
            (Shape::Reference { to: pattern, .. }, Shape::Reference { to: actual, .. }) => {
                self.unify(*pattern, *actual, deduction)
            }
            (Shape::ArrayOf(element, length), Shape::Array(actual_element, len)) => {
                self.unify(
                    element.with_const(pattern.is_const()),
                    actual_element.with_const(actual.is_const()),
                    deduction,
                ) && deduction.learn(*length, Argument::Value(Type::SIZE, *len))
            }
            (Shape::Function(returns, patterns), Shape::Function(result, parameters)) => {
                patterns.len() == parameters.len()
                    && patterns
                        .iter()
                        .chain([returns])
                        .zip(parameters.iter().chain([result]))
                        .all(|(a, b)| self.unify(*a, *b, deduction))
            }
            (Shape::Instance(template, patterns), Shape::Class(_)) => {
                let mut classes =
                    core::iter::successors(self.types.class(actual), |class| self.types.class(class.base?));
                let origin =
                    classes.find_map(|class| class.origin.as_ref().filter(|origin| origin.0 == *template));
                origin.is_some_and(|(_, arguments)| self.unify_all(patterns, arguments, deduction))
            }
            _ => false,
        }
    }

    /// Whether every placeholder of `pattern` has an explicit argument.
    pub(super) fn is_given(&self, pattern: Argument, deduction: &Deduction) -> bool {
        let is_given = |number: u32| (number as usize) < deduction.explicit;
        match pattern {
            Argument::Placeholder(number) => is_given(number),
            Argument::Type(ty) => match self.types.shape(ty) {
                Shape::Placeholder(number) => is_given(*number),
                Shape::Pointer(to) => self.is_given(Argument::Type(*to), deduction),
                Shape::Instance(_, inner) => inner.iter().all(|it| self.is_given(*it, deduction)),
                _ => !self.types.is_dependent(ty),
            },
            _ => true,
        }
    }

    /// A pattern may leave out the arguments that have defaults.
    pub(super) fn unify_all(
        &self,
        patterns: &[Argument],
        arguments: &[Argument],
        deduction: &mut Deduction,
    ) -> bool {
        patterns.iter().zip(arguments).all(|pair| match pair {
            (Argument::Type(Type::OPAQUE), _) => true,
            (Argument::Type(pattern), Argument::Type(actual)) => self.unify(*pattern, *actual, deduction),
            (Argument::Placeholder(number), actual) => deduction.learn(*number, *actual),
            (pattern, actual) => is_same(*pattern, *actual),
        })
    }

    /// How much a pattern demands, roughly. It orders the library's overloads, and the definitions of one function.
    pub(super) fn strictness(&self, patterns: impl Iterator<Item = Argument>, parameters: usize) -> i64 {
        let demands = |pattern| match pattern {
            Argument::Type(ty) if self.types.is_dependent(ty) => {
                let ty = self.types.referent(ty).unwrap_or(ty);
                4 * i64::from(self.types.depth(ty)) + i64::from(ty.is_const())
            }
            Argument::Placeholder(_) => 4,
            _ => 64,
        };
        patterns.map(demands).sum::<i64>() - parameters as i64
    }

    /// The body that a template has for `arguments`, and the scope that binds that body's parameters.
    pub(super) fn specialization(
        &mut self,
        id: TemplateId,
        arguments: &[Argument],
    ) -> Result<Option<(usize, ScopeId)>> {
        let template = self.templates[id.0 as usize].clone();
        let mut matches = vec![];
        for special in &template.specializations {
            matches.extend(self.match_specialization(id, special, arguments)?);
        }
        // [temp.class.spec.match]/1
        let is_most_special = |found: &&Match| {
            matches.iter().all(|other| other.body == found.body || self.is_more_special(found, other))
        };
        if let Some(found) = matches.iter().find(is_most_special) {
            return Ok(Some((found.body, found.bindings)));
        }
        let name = self.template_name(id);
        if let [first, second, ..] = &*matches {
            let text = self.text(name.symbol);
            let [line, other] = [first, second].map(|it| self.token(it.body).at.line);
            let is_certain =
                matches.iter().all(|it| !self.has_opaque(&it.patterns)) && first.patterns != second.patterns;
            let (kind, message) = match is_certain {
                true => (
                    Kind::Compile,
                    say!(
                        "`{text}` is ambiguous: the specialisations on lines {line} and {other} both match.",
                        "`{text}` 有歧义：第 {line} 行和第 {other} 行的特化都能匹配。"
                    ),
                ),
                false => (
                    Kind::Unsupported,
                    say!(
                        "Choosing between the specialisations of `{text}` on lines {line} and {other} is not supported.",
                        "暂不支持在 `{text}` 第 {line} 行和第 {other} 行的特化之间做出选择。"
                    ),
                ),
            };
            return Err(self.diagnostic(kind, self.wanted_at, message));
        }
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        let (bindings, _) = self.bind_arguments(&template.header, template.scope, &given, name)?;
        Ok(template.body.map(|body| (body, bindings)))
    }

    fn is_more_special(&self, a: &Match, b: &Match) -> bool {
        match (a.parameters, b.parameters) {
            (_, 0) => false,
            (0, _) => true,
            _ => {
                self.covers(&b.patterns, b.parameters, &a.patterns)
                    && !self.covers(&a.patterns, a.parameters, &b.patterns)
            }
        }
    }

    fn match_specialization(
        &mut self,
        id: TemplateId,
        special: &Specialization,
        arguments: &[Argument],
    ) -> Result<Option<Match>> {
        if self.is_for_lacking_type(special.pattern) {
            return Ok(None);
        }
        let wanted_at = self.wanted_at;
        let patterns =
            self.as_pattern(&special.header, special.scope, special.pattern, Self::template_arguments)?;
        self.wanted_at = wanted_at;
        let mut deduction = Deduction::new(special.header.len(), &[]);
        if !self.unify_all(&patterns, arguments, &mut deduction) {
            return Ok(None);
        }
        // With its parameters bound, the pattern and the template's defaults have to spell the very arguments.
        let name = self.template_name(id);
        let primary = &self.templates[id.0 as usize];
        let header = primary.header.clone();
        let home = primary.scope;
        let spelled = self.substitute(self.token(special.pattern).at, |this| {
            let (bindings, _) =
                this.bind_arguments(&special.header, special.scope, &deduction.arguments, name)?;
            let given = this.elsewhere(special.pattern, bindings, Self::template_arguments)?;
            let given: Vec<_> = given.into_iter().map(Some).collect();
            Ok((bindings, this.bind_arguments(&header, home, &given, name)?.1))
        })?;
        self.wanted_at = wanted_at;
        let Some((bindings, _)) = spelled.ok().filter(|(_, spelled)| **spelled == *arguments) else {
            return Ok(None);
        };
        let patterns = patterns.iter().chain(arguments.iter().skip(patterns.len())).copied().collect();
        Ok(Some(Match { patterns, parameters: special.header.len(), body: special.body, bindings }))
    }

    /// Whether one of the template arguments that open at token `open` is a type that no run can have.
    fn is_for_lacking_type(&self, open: usize) -> bool {
        let end = self.after_angles(open).unwrap_or(open);
        let mut index = open + 1;
        while index < end {
            if self.is_lacking_type(self.token(index).symbol) {
                return true;
            }
            index = self.after_angles(index).unwrap_or(self.after(index));
        }
        false
    }
}

/// A specialisation that fits.
struct Match {
    patterns: Vec<Argument>,
    /// How many it has of its own.
    parameters: usize,
    body: usize,
    bindings: ScopeId,
}
