//! Deduces template arguments by matching patterns against types ([temp.deduct.type]).

use alloc::vec::Vec;

use cxx_syntax::tree::Word;

use super::Given;
use crate::check::Checker;
use crate::check::entity::Form;
use crate::check::failure::Result;
use crate::check::lookup::ScopeKind;
use crate::types::{Argument, Arguments, FunctionType, Placeholder, Qualifiers, Shape, Type, flattened};

/// What is known so far of one template's arguments.
#[derive(Clone)]
pub struct Deduction {
    owner: u32,
    slots: Vec<Slot>,
    /// The headers' templates see no address spaces.
    pub ignores_address_spaces: bool,
    /// The first two values that one parameter was deduced as.
    pub conflict: Option<(Argument, Argument)>,
}

#[derive(Clone, Default)]
struct Slot {
    value: Option<Argument>,
    is_pack: bool,
    /// For a pack, its first elements. Otherwise its value, if that was given.
    explicit: Vec<Argument>,
}

/// How far an argument's type may differ from its pattern ([temp.deduct.call]/4).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Fit {
    Exact,
    /// The pattern may have more qualifiers.
    Qualified,
    /// And may be a base.
    Derived,
    /// And may be a pointer to a base.
    Argument,
}

impl Deduction {
    pub fn of(form: &Form) -> Self {
        let slots =
            form.header.iter().map(|parameter| Slot { is_pack: parameter.is_pack, ..Slot::default() });
        Self { owner: form.owner(), slots: slots.collect(), ignores_address_spaces: false, conflict: None }
    }

    /// For `auto` and `decltype(auto)`.
    pub(super) fn of_auto() -> Self {
        Self {
            owner: Placeholder::AUTO.owner,
            slots: alloc::vec![Slot::default(); 2],
            ignores_address_spaces: false,
            conflict: None,
        }
    }

    /// What `auto` has been deduced as.
    pub(super) fn auto(&self) -> Option<&Argument> {
        self.slots[0].value.as_ref()
    }

    pub(super) fn slot(&self, placeholder: Placeholder) -> Option<usize> {
        Some(placeholder.index as usize)
            .filter(|index| placeholder.owner == self.owner && *index < self.slots.len())
    }

    fn set(&mut self, slot: usize, value: Argument) -> bool {
        match &self.slots[slot].value {
            Some(known) if are_equal(known, &value) => true,
            Some(known) => {
                self.conflict.get_or_insert((known.clone(), value));
                false
            }
            None => {
                self.slots[slot].value = Some(value);
                true
            }
        }
    }

    pub(super) fn is_explicit(&self, slot: usize) -> bool {
        !self.slots[slot].is_pack && !self.slots[slot].explicit.is_empty()
    }
}

/// An array's bound is a `size_t` whatever the parameter's type, so only the bits of values count.
fn are_equal(a: &Argument, b: &Argument) -> bool {
    match (a, b) {
        (Argument::Value(_, a), Argument::Value(_, b)) => a == b,
        (Argument::Pack(a), Argument::Pack(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| are_equal(a, b))
        }
        _ => a == b,
    }
}

impl Checker {
    /// Starts from the arguments that a call writes out. `None` if there are too many.
    pub(in crate::check) fn explicit_deduction(
        &mut self,
        form: &Form,
        given: &[Given],
        word: Word,
    ) -> Result<Option<Deduction>> {
        let mut deduction = Deduction::of(form);
        if given.is_empty() {
            return Ok(Some(deduction));
        }
        let scope = self.scopes.open(ScopeKind::Template, form.scope);
        let mut given = given.iter().cloned();
        self.in_scope(scope, |this| {
            for (parameter, slot) in form.header.iter().zip(&mut deduction.slots) {
                for next in given.by_ref().take(if parameter.is_pack { usize::MAX } else { 1 }) {
                    slot.explicit.push(this.fit(parameter, next, word)?);
                }
                if let Some(value) = slot.explicit.first().filter(|_| !parameter.is_pack) {
                    this.bind_argument(scope, parameter, value);
                    slot.value = Some(value.clone());
                }
            }
            Ok(())
        })?;
        Ok(given.next().is_none().then_some(deduction))
    }

    /// Fills in the defaults. The error is the index of a parameter that has no argument.
    pub(in crate::check) fn finish_deduction(
        &mut self,
        forms: &[Form],
        deduction: Deduction,
        word: Word,
    ) -> Result<core::result::Result<Arguments, usize>> {
        let form = &forms[0];
        let mut arguments = Vec::with_capacity(form.header.len());
        for (parameter, slot) in form.header.iter().zip(deduction.slots) {
            let given = match slot.value {
                Some(value @ (Argument::Type(_) | Argument::Pack(_))) => {
                    arguments.push(value);
                    continue;
                }
                None if parameter.is_pack => {
                    arguments.push(Argument::Pack(slot.explicit.into()));
                    continue;
                }
                Some(value) => Given::Argument(value),
                None => match self.default_argument(forms, &arguments)? {
                    Some(default) => default,
                    None => return Ok(Err(arguments.len())),
                },
            };
            let scope = self.bind_header(&form.header, &arguments, form.scope);
            arguments.push(self.in_scope(scope, |this| this.fit(parameter, given, word))?);
        }
        Ok(Ok(arguments.into()))
    }

    /// The parameters that a pattern can deduce.
    pub(super) fn slots_in(&self, deduction: &Deduction, pattern: &Argument, slots: &mut Vec<usize>) {
        let mut visit = |ty: &Type| self.slots_in(deduction, &Argument::Type(*ty), slots);
        let ty = match pattern {
            Argument::Placeholder(placeholder) => return slots.extend(deduction.slot(*placeholder)),
            Argument::Expansion(inner) => return self.slots_in(deduction, inner, slots),
            Argument::Pack(elements) => {
                return elements.iter().for_each(|it| self.slots_in(deduction, it, slots));
            }
            Argument::Type(ty) if self.types.is_dependent(*ty) => *ty,
            _ => return,
        };
        match self.types.shape(ty) {
            Shape::Placeholder(placeholder) => slots.extend(deduction.slot(*placeholder)),
            Shape::Pointer(inner)
            | Shape::Reference(inner, _)
            | Shape::Array(inner, _)
            | Shape::Expansion(inner) => visit(inner),
            Shape::MemberPointer { class, member } => [class, member].into_iter().for_each(visit),
            Shape::Function(function) => {
                function.parameters.iter().chain([&function.returns]).for_each(visit)
            }
            Shape::DependentArray(element, len) => {
                visit(element);
                self.slots_in(deduction, len, slots);
            }
            Shape::Specialization(template, arguments) => {
                arguments.iter().chain([template]).for_each(|it| self.slots_in(deduction, it, slots));
            }
            _ => {}
        }
    }

    pub(in crate::check) fn has_auto(&self, ty: Type) -> bool {
        let deduction = Deduction::of_auto();
        let mut slots = Vec::new();
        self.slots_in(&deduction, &Argument::Type(ty), &mut slots);
        !slots.is_empty()
    }

    pub(in crate::check) fn unify(
        &mut self,
        deduction: &mut Deduction,
        pattern: Type,
        actual: Type,
        fit: Fit,
    ) -> Result<bool> {
        let actual = if deduction.ignores_address_spaces {
            actual.without(actual.qualifiers.address_space())
        } else {
            actual
        };
        if !self.types.is_dependent(pattern) {
            return Ok(if fit == Fit::Exact {
                pattern == actual
            } else {
                pattern.plain() == actual.plain() || !self.types.is_dependent(actual)
            });
        }
        let shape = self.types.shape(pattern).clone();
        if let Shape::Placeholder(placeholder) = shape
            && let Some(slot) = deduction.slot(placeholder)
        {
            let has_qualifiers = fit != Fit::Exact || actual.qualifiers.contains(pattern.qualifiers);
            // `const T` with a `T` that is given as `const` itself.
            let is_given = deduction.slots[slot].value.as_ref().is_some_and(|it| matches!(it, Argument::Type(known) if known.with(pattern.qualifiers) == actual.with(pattern.qualifiers)));
            return Ok(has_qualifiers
                && (is_given || deduction.set(slot, Argument::Type(actual.without(pattern.qualifiers)))));
        }
        let is_array = matches!(shape, Shape::Array(..) | Shape::DependentArray(..));
        if fit == Fit::Exact
            && !is_array
            && !matches!(shape, Shape::Opaque(_))
            && pattern.qualifiers != actual.qualifiers
        {
            return Ok(false);
        }
        self.nested(|this| this.unify_parts(deduction, (pattern, shape), actual, fit))
    }

    fn unify_parts(
        &mut self,
        deduction: &mut Deduction,
        (pattern, shape): (Type, Shape),
        actual: Type,
        fit: Fit,
    ) -> Result<bool> {
        let inner = match fit {
            Fit::Exact => Fit::Exact,
            Fit::Argument => Fit::Derived,
            _ => Fit::Qualified,
        };
        let elements = |this: &mut Self, deduction: &mut Deduction, p: Type, a: Type| {
            this.unify(
                deduction,
                p.with(pattern.qualifiers),
                a.with(actual.qualifiers),
                if fit == Fit::Exact { fit } else { Fit::Qualified },
            )
        };
        Ok(match (shape, self.types.shape(actual).clone()) {
            (Shape::Opaque(_), _) => true,
            (Shape::Pointer(p), Shape::Pointer(a))
                if p.qualifiers != Qualifiers::NONE && self.types.function(a).is_some() =>
            {
                false
            }
            (Shape::Pointer(p), Shape::Pointer(a)) => self.unify(deduction, p, a, inner)?,
            (Shape::Reference(p, wanted), Shape::Reference(a, kind)) => {
                wanted == kind && self.unify(deduction, p, a, Fit::Exact)?
            }
            (Shape::Array(p, wanted), Shape::Array(a, len)) => {
                wanted == len && elements(self, deduction, p, a)?
            }
            (Shape::DependentArray(p, wanted), Shape::Array(a, Some(len))) => {
                elements(self, deduction, p, a)?
                    && self.unify_argument(deduction, &wanted, &Argument::Value(Type::SIZE, len))?
            }
            (Shape::DependentArray(p, wanted), Shape::DependentArray(a, len)) => {
                elements(self, deduction, p, a)? && self.unify_argument(deduction, &wanted, &len)?
            }
            (Shape::MemberPointer { class: pc, member: pm }, Shape::MemberPointer { class, member }) => {
                self.unify(deduction, pc, class, Fit::Exact)?
                    && self.unify(deduction, pm, member, Fit::Exact)?
            }
            (Shape::Function(p), Shape::Function(a)) => {
                (a.is_noexcept || !p.is_noexcept) && self.unify_functions(deduction, &p, &a)?
            }
            (Shape::Specialization(wanted, patterns), Shape::Specialization(template, arguments)) => {
                self.unify_argument(deduction, &wanted, &template)?
                    && self.unify_lists(deduction, &patterns, &arguments)?
            }
            (Shape::Specialization(wanted, patterns), Shape::Class(class)) => {
                let mut classes = Vec::from([class]);
                while let Some(class) = classes.pop() {
                    let mut trial = deduction.clone();
                    if let Some((template, arguments)) = self[class].origin.clone()
                        && self.unify_argument(&mut trial, &wanted, &Argument::Template(template))?
                        && self.unify_lists(&mut trial, &patterns, &arguments)?
                    {
                        *deduction = trial;
                        return Ok(true);
                    }
                    deduction.conflict = deduction.conflict.take().or(trial.conflict);
                    if matches!(fit, Fit::Derived | Fit::Argument)
                        && self.complete(class, self.context.blame)?
                    {
                        classes.extend(self[class].bases.iter().map(|base| base.class));
                    }
                }
                false
            }
            _ => pattern.plain() == actual.plain(),
        })
    }

    pub(in crate::check) fn unify_functions(
        &mut self,
        deduction: &mut Deduction,
        pattern: &FunctionType,
        actual: &FunctionType,
    ) -> Result<bool> {
        let list =
            |this: &Self, types: &[Type]| types.iter().map(|ty| this.as_argument(*ty)).collect::<Vec<_>>();
        Ok((pattern.is_variadic, pattern.qualifiers, pattern.reference)
            == (actual.is_variadic, actual.qualifiers, actual.reference)
            && (self.has_auto(pattern.returns)
                || self.unify(deduction, pattern.returns, actual.returns, Fit::Exact)?)
            && self.unify_lists(
                deduction,
                &list(self, &pattern.parameters),
                &list(self, &actual.parameters),
            )?)
    }

    pub(super) fn as_argument(&self, ty: Type) -> Argument {
        match *self.types.shape(ty) {
            Shape::Expansion(pattern) => Argument::Expansion(Argument::Type(pattern).into()),
            _ => Argument::Type(ty),
        }
    }

    pub(super) fn unify_argument(
        &mut self,
        deduction: &mut Deduction,
        pattern: &Argument,
        actual: &Argument,
    ) -> Result<bool> {
        Ok(match (pattern, actual) {
            (Argument::Type(pattern), Argument::Type(actual)) => {
                self.unify(deduction, *pattern, *actual, Fit::Exact)?
            }
            (Argument::Opaque(_), _) => true,
            (Argument::Placeholder(placeholder), _) => match deduction.slot(*placeholder) {
                Some(slot) => deduction.set(slot, actual.clone()),
                None => are_equal(pattern, actual),
            },
            _ => are_equal(pattern, actual),
        })
    }

    /// [temp.deduct.type]/9.
    pub(in crate::check) fn unify_lists(
        &mut self,
        deduction: &mut Deduction,
        patterns: &[Argument],
        actuals: &[Argument],
    ) -> Result<bool> {
        let patterns = flattened(patterns);
        let actuals = flattened(actuals);
        for (index, pattern) in patterns.iter().enumerate() {
            match (pattern, actuals.get(index)) {
                (Argument::Expansion(_), _) if index + 1 < patterns.len() => return Ok(true),
                (Argument::Expansion(inner), _) => {
                    return self.unify_expansion(
                        deduction,
                        inner,
                        &actuals[index..],
                        |this, deduction, actual| match actual {
                            Argument::Expansion(actual) => this.unify_argument(deduction, inner, actual),
                            _ => this.unify_argument(deduction, inner, actual),
                        },
                    );
                }
                (_, None | Some(Argument::Expansion(_))) => return Ok(false),
                (_, Some(actual)) if !self.unify_argument(deduction, pattern, actual)? => return Ok(false),
                _ => {}
            }
        }
        Ok(matches!(actuals[patterns.len()..], [] | [Argument::Expansion(_)]))
    }

    /// Deduces one element of the packs in `pattern` from each of `actuals`.
    pub(super) fn unify_expansion<T>(
        &mut self,
        deduction: &mut Deduction,
        pattern: &Argument,
        actuals: &[T],
        mut unify: impl FnMut(&mut Self, &mut Deduction, &T) -> Result<bool>,
    ) -> Result<bool> {
        let mut slots = Vec::new();
        self.slots_in(deduction, pattern, &mut slots);
        slots.retain(|slot| deduction.slots[*slot].is_pack);
        slots.sort_unstable();
        slots.dedup();
        let earlier: Vec<Slot> = slots.iter().map(|slot| deduction.slots[*slot].clone()).collect();
        let mut elements = alloc::vec![Vec::new(); slots.len()];
        for (index, actual) in actuals.iter().enumerate() {
            for (slot, earlier) in slots.iter().zip(&earlier) {
                let value = earlier.explicit.get(index).cloned();
                deduction.slots[*slot] =
                    Slot { explicit: value.iter().cloned().collect(), value, is_pack: false };
            }
            if !unify(self, deduction, actual)? {
                return Ok(false);
            }
            for (slot, elements) in slots.iter().zip(&mut elements) {
                elements.extend(deduction.slots[*slot].value.take());
            }
        }
        let mut agrees = true;
        for ((slot, earlier), elements) in slots.into_iter().zip(earlier).zip(elements) {
            agrees &= elements.len() == actuals.len() && elements.len() >= earlier.explicit.len();
            deduction.slots[slot] = earlier;
            agrees &= deduction.set(slot, Argument::Pack(elements.into()));
        }
        Ok(agrees)
    }
}
