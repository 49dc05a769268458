//! Which of two function templates is the more specialised ([temp.func.order], [temp.deduct.partial]).

use alloc::vec::Vec;

use cxx_base::say;

use super::Deduction;
use crate::check::Checker;
use crate::check::failure::Result;
use crate::types::{Argument, ReferenceKind, Shape, TemplateId, Type};

impl Checker {
    /// Whether `a` is more specialised than `b`, by these parameters of theirs, which take the same arguments.
    pub(in crate::check) fn is_more_specialized(
        &mut self,
        a: (TemplateId, &[Type]),
        b: (TemplateId, &[Type]),
    ) -> Result<bool> {
        if !self.covers(b, a.1)? {
            return Ok(false);
        }
        if !self.covers(a, b.1)? {
            if a.1.iter().zip(b.1).any(|(mine, theirs)| self.is_disputed(*mine, *theirs)) {
                let message = say!(
                    "Compilers disagree on which of two function templates this call means.",
                    "对于这个调用应选择两个函数模板中的哪一个，不同编译器的结论不一致。"
                );
                return Err(self.unknown(self[b.0].name.at, message));
            }
            return Ok(true);
        }
        // They are alike but for their references (/9), or for a pack that takes no argument (/11).
        let mut is_better = false;
        for (mine, theirs) in a.1.iter().zip(b.1) {
            let (Some(mine), Some(theirs)) = (self.types.referent(*mine), self.types.referent(*theirs))
            else {
                continue;
            };
            let beats = |x: (Type, ReferenceKind), y: (Type, ReferenceKind)| match x.1 == y.1 {
                true => x.0.qualifiers != y.0.qualifiers && x.0.qualifiers.contains(y.0.qualifiers),
                false => x.1 == ReferenceKind::Lvalue,
            };
            if beats(theirs, mine) {
                return Ok(false);
            }
            is_better |= beats(mine, theirs);
        }
        let inner_packs = |types: &[Type]| {
            self.expansions_in(&types.iter().map(|ty| self.compared(*ty)).collect::<Vec<_>>())
        };
        is_better |= inner_packs(a.1) < inner_packs(b.1);
        Ok(is_better || (self.ends_in_pack(b.0)? && !self.ends_in_pack(a.0)?))
    }

    /// By [temp.deduct.type]/9 `Box<H, T...>` is more specialised than `C<T>`, and g++ finds neither so.
    fn is_disputed(&self, mine: Type, theirs: Type) -> bool {
        let Argument::Type(pattern) = self.compared(theirs) else { return false };
        let takes_template =
            matches!(self.types.shape(pattern), Shape::Specialization(Argument::Placeholder(_), _));
        takes_template
            && self.expansions_in(&[self.compared(mine)]) > self.expansions_in(&[Argument::Type(pattern)])
    }

    fn ends_in_pack(&mut self, template: TemplateId) -> Result<bool> {
        let pattern = self.function_pattern(template)?;
        Ok(pattern
            .parameters
            .last()
            .is_some_and(|last| matches!(self.types.shape(*last), Shape::Expansion(_))))
    }

    /// Whether a template's arguments can be deduced from another's parameters.
    fn covers(&mut self, (template, patterns): (TemplateId, &[Type]), actuals: &[Type]) -> Result<bool> {
        let mut patterns: Vec<Argument> = patterns.iter().map(|ty| self.compared(*ty)).collect();
        let actuals: Vec<Argument> = actuals.iter().map(|ty| self.compared(*ty)).collect();
        for (pattern, actual) in patterns.iter_mut().zip(&actuals) {
            if !self.types.is_dependent_argument(pattern) && !self.types.is_dependent_argument(actual) {
                *pattern = actual.clone();
            }
        }
        let mut deduction = Deduction::of(&self[template].forms[0]);
        self.unify_lists(&mut deduction, &patterns, &actuals)
    }

    /// A parameter without its reference and qualifiers (/5, /7).
    fn compared(&self, ty: Type) -> Argument {
        match *self.types.shape(ty) {
            Shape::Expansion(pattern) => Argument::Expansion(self.compared(pattern).into()),
            _ => Argument::Type(self.types.without_reference(ty).plain()),
        }
    }
}
