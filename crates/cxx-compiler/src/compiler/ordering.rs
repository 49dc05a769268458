//! Which of two functions that can take a call is the better ([over.match.best]), and which of two templates is the
//! more specialised ([temp.deduct.partial]). `Ordering::Less` means that the first is better.

use alloc::vec::Vec;
use core::cmp::Ordering;

use super::conversions::Rank;
use super::deduction::{Deduction, is_same};
use super::expr::Expr;
use super::templates::Argument;
use super::{Compiler, Shape, Type};
use crate::diagnostic::Result;
use crate::vm::FunctionId;

/// A function that can take a call.
pub struct Viable {
    pub function: FunctionId,
    /// One for each operand: the object if there is one, and then the arguments.
    pub conversions: Vec<Conversion>,
    /// For a template, its parameters with placeholders, as far as they have arguments.
    pub patterns: Option<Vec<Argument>>,
    /// The greatest for a function that is no template.
    pub strictness: i64,
}

#[derive(Clone, Copy)]
pub struct Conversion {
    pub rank: Rank,
    /// `void` for the object of a static method, and for what `...` takes.
    pub to: Type,
}

impl Viable {
    /// The library's overloads only approximate the real ones, and are written for this plain sum of ranks.
    pub fn has_better_score(&self, other: &Self) -> bool {
        // Whether a reference adds `const` matters less than anything else about two templates.
        let score = |it: &Self| {
            let ranks = it.conversions.iter().map(|conversion| conversion.rank);
            let coarse: u32 = ranks.clone().map(|rank| rank.max(Rank::AddsConst) as u32).sum();
            (coarse, core::cmp::Reverse(it.strictness), ranks.map(|rank| rank as u32).sum::<u32>())
        };
        score(self) < score(other)
    }
}

impl Compiler {
    /// [over.match.best]/1.
    pub(super) fn is_better(&mut self, a: &Viable, b: &Viable, operands: &[&Expr]) -> Result<bool> {
        let mut is_ahead = false;
        for (operand, (first, second)) in operands.iter().zip(a.conversions.iter().zip(&b.conversions)) {
            match self.compare_conversions(operand, *first, *second)? {
                Ordering::Greater => return Ok(false),
                order => is_ahead |= order.is_lt(),
            }
        }
        Ok(is_ahead
            || match (&a.patterns, &b.patterns) {
                (Some(_), Some(_)) => self.compare_templates(a, b) == Some(Ordering::Less),
                (first, second) => first.is_none() && second.is_some(),
            })
    }

    /// [over.ics.rank].
    fn compare_conversions(&mut self, operand: &Expr, a: Conversion, b: Conversion) -> Result<Ordering> {
        if a.to == Type::VOID || b.to == Type::VOID {
            return Ok((a.rank == Rank::Ellipsis).cmp(&(b.rank == Rank::Ellipsis)));
        }
        let target = |it: Conversion| self.types.referent(it.to).unwrap_or(it.to).plain();
        let [first, second] = [a, b].map(target);
        let is_list = |ty| operand.items().is_some() && self.listed_type(ty).is_some();
        let order = is_list(second)
            .cmp(&is_list(first))
            .then(a.rank.max(Rank::AddsConst).cmp(&b.rank.max(Rank::AddsConst)));
        if order.is_ne() {
            return Ok(order);
        }
        if first == second {
            let key = |it: Conversion| match *self.types.shape(it.to) {
                Shape::Reference { to, is_rvalue } => Some((!is_rvalue, to.is_const())),
                _ => None,
            };
            return Ok(key(a).zip(key(b)).map_or(Ordering::Equal, |(a, b)| a.cmp(&b)));
        }
        if a.rank != Rank::ByFunction {
            let from = self.decayed(operand.ty);
            return Ok(self.remoteness(from, first).cmp(&self.remoteness(from, second)));
        }
        // Two conversions by functions compare only if the function is the same.
        if operand.items().is_some() {
            return Ok(Ordering::Equal);
        }
        match (self.implicit_function(operand, first)?, self.implicit_function(operand, second)?) {
            (Some(function), Some(other)) if function == other => {
                let result = self.declared(self.function(function).returns, Vec::new(), operand.at);
                Ok(self.rank(&result, first)?.cmp(&self.rank(&result, second)?))
            }
            _ => Ok(Ordering::Equal),
        }
    }

    /// Orders two standard conversions of one rank: the nearer base first, and then the one that adds no `const`.
    fn remoteness(&self, from: Type, to: Type) -> (usize, bool) {
        let steps = |from: Type, to: Type| {
            let mut bases = core::iter::successors(Some(from), |ty| self.types.class(*ty)?.base);
            bases.position(|base| base.plain() == to.plain()).unwrap_or(usize::MAX)
        };
        match (self.types.pointee(from), self.types.pointee(to), self.types.shape(from)) {
            (Some(from), Some(to), _) => (steps(from, to), to.is_const() && !from.is_const()),
            // An enum prefers the type that it is based on.
            (_, _, Shape::Enum(number)) => {
                let underlying = self.types.enums[*number as usize].underlying;
                (usize::from(underlying.size() < 4 && to == Type::INT), false)
            }
            (_, _, Shape::Class(_)) => (steps(from, to), false),
            _ => (0, false),
        }
    }

    /// `Equal` if each covers the other, and `None` if neither does.
    pub(super) fn compare_templates(&self, a: &Viable, b: &Viable) -> Option<Ordering> {
        let (first, second) =
            a.patterns.as_ref().zip(b.patterns.as_ref()).filter(|(a, b)| a.len() == b.len())?;
        let bare = |patterns: &[Argument]| -> Vec<Argument> {
            let types = patterns.iter().filter_map(|it| it.as_type());
            types.map(|ty| Argument::Type(self.types.referent(ty).unwrap_or(ty).plain())).collect()
        };
        let parameters = |it: &Viable| self.function(it.function).arguments.len();
        let is_special = self.covers(&bare(second), parameters(b), &bare(first));
        let is_general = self.covers(&bare(first), parameters(a), &bare(second));
        if !is_special || !is_general {
            return (is_special || is_general).then(|| is_general.cmp(&is_special));
        }
        // [temp.deduct.partial]/9: `T&` is more special than `T&&`, and `const T&` than `T&`.
        let key = |pattern: &Argument| match *self.types.shape(pattern.as_type()?) {
            Shape::Reference { to, is_rvalue } => Some((is_rvalue, !to.is_const())),
            _ => None,
        };
        let orders = first.iter().zip(second).filter_map(|(a, b)| Some(key(a)?.cmp(&key(b)?)));
        let mut orders = orders.filter(|order| order.is_ne());
        let order = orders.next().unwrap_or(Ordering::Equal);
        orders.all(|other| other == order).then_some(order)
    }

    /// Whether `general`, with so many parameters, matches whatever `special` does.
    pub(super) fn covers(&self, general: &[Argument], parameters: usize, special: &[Argument]) -> bool {
        self.covers_all(general, special, &mut Deduction::new(parameters, &[]))
    }

    fn covers_all(&self, general: &[Argument], special: &[Argument], deduction: &mut Deduction) -> bool {
        // What a pattern leaves out are defaults, which only a parameter is sure to match.
        let is_free = |it: &Argument| match it {
            Argument::Type(ty) => matches!(self.types.shape(*ty), Shape::Placeholder(_)),
            other => matches!(other, Argument::Placeholder(_)),
        };
        special.iter().skip(general.len()).all(|it| !is_free(it))
            && general.iter().zip(special).all(|pair| match pair {
                (Argument::Type(Type::OPAQUE), _) => true,
                (Argument::Type(general), Argument::Type(special)) => {
                    self.covers_type(*general, *special, deduction)
                }
                (Argument::Placeholder(number), special) => deduction.learn(*number, *special),
                (general, special) => is_same(*general, *special),
            })
    }

    /// As [`Self::unify`], but `special` has placeholders of its own, and `const` has to agree.
    fn covers_type(&self, general: Type, special: Type, deduction: &mut Deduction) -> bool {
        match (self.types.shape(general), self.types.shape(special)) {
            _ if !self.types.is_dependent(general) => general == special,
            (Shape::Opaque, _) => true,
            (Shape::Placeholder(number), _) if general.is_const() => {
                special.is_const() && deduction.learn(*number, Argument::Type(special.plain()))
            }
            (Shape::Placeholder(number), _) => deduction.learn(*number, Argument::Type(special)),
            _ if general.is_const() != special.is_const() => false,
            (Shape::Pointer(general), Shape::Pointer(special))
            | (Shape::ArrayOf(general, _), Shape::ArrayOf(special, _) | Shape::Array(special, _)) => {
                self.covers_type(*general, *special, deduction)
            }
            (
                Shape::Reference { to: general, is_rvalue },
                Shape::Reference { to: special, is_rvalue: other },
            ) => is_rvalue == other && self.covers_type(*general, *special, deduction),
            (Shape::Instance(template, general), Shape::Instance(other, special)) => {
                template == other && self.covers_all(general, special, deduction)
            }
            (Shape::Instance(template, general), Shape::Class(class)) => {
                self.types[*class].origin.as_ref().is_some_and(|(other, special)| {
                    template == other && self.covers_all(general, special, deduction)
                })
            }
            (Shape::Function(..), Shape::Function(..)) => self.unify(general, special, deduction),
            _ => false,
        }
    }

    /// Whether the patterns have a part that is not understood well enough to call two templates ambiguous.
    pub(super) fn has_opaque(&self, patterns: &[Argument]) -> bool {
        patterns.iter().filter_map(|it| it.as_type()).any(|ty| match self.types.shape(ty) {
            Shape::Opaque | Shape::ArrayOf(..) | Shape::Function(..) => true,
            Shape::Pointer(to) | Shape::Reference { to, .. } => self.has_opaque(&[Argument::Type(*to)]),
            Shape::Instance(template, inner) => {
                inner.len() < self.templates[template.0 as usize].header.len() || self.has_opaque(inner)
            }
            _ => false,
        })
    }
}
