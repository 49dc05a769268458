//! Deduces template arguments, by matching a pattern with placeholders against what is given.

use alloc::{vec, vec::Vec};

use super::scopes::{Entity, ScopeId, ScopeKind};
use super::templates::{Argument, TemplateId, TemplateParameter};
use super::{Compiler, Shape, Type, substituted};
use crate::diagnostic::Result;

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

    fn learn(&mut self, number: u32, argument: Argument) -> bool {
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

fn is_same(a: Argument, b: Argument) -> bool {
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
        let scope = self.new_scope(outer, ScopeKind::Block);
        for (number, parameter) in (0..).zip(header) {
            let entity = if parameter.is_type {
                Entity::Type(self.types.intern(Shape::Placeholder(number)))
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

    /// How much a pattern demands. Of two that match, the one that demands more is taken.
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
        let (template, name) = (self.templates[id.0 as usize].clone(), self.template_name(id));
        let mut matches = vec![];
        for special in &template.specializations {
            let patterns =
                self.as_pattern(&special.header, special.scope, special.pattern, Self::template_arguments);
            let Some(patterns) = substituted(patterns)? else { continue };
            let mut deduction = Deduction::new(special.header.len(), &[]);
            if !self.unify_all(&patterns, arguments, &mut deduction) {
                continue;
            }
            // With its parameters bound, the pattern has to spell the very arguments.
            let spelled = self
                .bind_arguments(&special.header, special.scope, &deduction.arguments, name)
                .and_then(|(bindings, _)| {
                    Ok((bindings, self.elsewhere(special.pattern, bindings, Self::template_arguments)?))
                });
            if let Some((bindings, _)) = substituted(spelled)?
                .filter(|(_, spelled)| spelled.iter().zip(arguments).all(|(a, b)| is_same(*a, *b)))
            {
                matches.push((
                    self.strictness(patterns.into_iter(), special.header.len()),
                    special.body,
                    bindings,
                ));
            }
        }
        if let Some((_, body, bindings)) = matches.into_iter().max_by_key(|found| found.0) {
            return Ok(Some((body, bindings)));
        }
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        let (bindings, _) = self.bind_arguments(&template.header, template.scope, &given, name)?;
        Ok(template.body.map(|body| (body, bindings)))
    }
}
