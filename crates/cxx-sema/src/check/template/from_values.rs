//! Deduces from the arguments of a call, and from the initialiser of an `auto` ([temp.deduct.call], [dcl.type.auto.deduct]).

use alloc::vec::Vec;

use cxx_base::diagnostic::say;

use super::deduce::{Deduction, Fit};
use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::failure::Result;
use crate::typed::Category;
use crate::types::{Argument, Qualifiers, ReferenceKind, Shape, Type};

impl Checker {
    /// Deduces from a call's arguments. The error is the index of one that does not match.
    pub(in crate::check) fn deduce_from_call(
        &mut self,
        deduction: &mut Deduction,
        parameters: &[Type],
        operands: &[Operand],
    ) -> Result<Option<usize>> {
        for (index, parameter) in parameters.iter().enumerate() {
            let matches = match (self.types.shape(*parameter), operands.get(index)) {
                (Shape::Expansion(_), _) if index + 1 < parameters.len() => break,
                (&Shape::Expansion(pattern), _) => {
                    let rest = operands.get(index..).unwrap_or_default();
                    self.unify_expansion(
                        deduction,
                        &Argument::Type(pattern),
                        rest,
                        |this, deduction, operand| this.deduce_from(deduction, pattern, operand),
                    )?
                }
                (_, Some(operand)) => self.deduce_from(deduction, *parameter, operand)?,
                (_, None) => break,
            };
            if !matches {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn deduce_from(&mut self, deduction: &mut Deduction, parameter: Type, operand: &Operand) -> Result<bool> {
        let mut slots = Vec::new();
        self.slots_in(deduction, &Argument::Type(parameter), &mut slots);
        // With nothing left to deduce, the argument may be converted.
        if slots.iter().all(|slot| deduction.is_explicit(*slot)) {
            return Ok(true);
        }
        let pattern = self.types.without_reference(parameter);
        let (ty, category) = match operand {
            Operand::Expr(value) => (value.ty, value.category),
            Operand::Braces(list) => return self.deduce_from_braces(deduction, pattern, &list.items),
            Operand::Designated(..) => return Ok(true),
            Operand::Overloads(overloads) => match self.only_function(overloads)? {
                Some(function) => {
                    let category = if overloads.is_address { Category::Prvalue } else { Category::Lvalue };
                    (self.address_type(function, overloads)?, category)
                }
                None => return Ok(true),
            },
        };
        let ty = ty.without(ty.qualifiers.address_space());
        let is_own = |this: &Self| matches!(this.types.shape(pattern), Shape::Placeholder(it) if deduction.slot(*it).is_some());
        match self.types.referent(parameter) {
            Some((_, ReferenceKind::Rvalue))
                if pattern.qualifiers == Qualifiers::NONE && is_own(self) && category == Category::Lvalue =>
            {
                let forwarded = self.types.reference(ty, ReferenceKind::Lvalue);
                self.unify(deduction, pattern, forwarded, Fit::Exact)
            }
            Some(_) => self.unify(deduction, pattern, ty, Fit::Argument),
            None => {
                let decayed = self.types.decayed(ty);
                self.unify(deduction, pattern.plain(), decayed, Fit::Argument)
            }
        }
    }

    fn deduce_from_braces(
        &mut self,
        deduction: &mut Deduction,
        pattern: Type,
        items: &[Operand],
    ) -> Result<bool> {
        let element = match self.types.shape(pattern).clone() {
            _ if items.is_empty() => return Ok(true),
            Shape::Specialization(Argument::Template(template), arguments)
                if self.is_initializer_list(template) =>
            {
                match arguments.first() {
                    Some(Argument::Type(element)) => *element,
                    _ => return Ok(true),
                }
            }
            Shape::Array(element, _) => element,
            Shape::DependentArray(element, len) => {
                if !self.unify_argument(deduction, &len, &Argument::Value(Type::SIZE, items.len() as u64))? {
                    return Ok(false);
                }
                element
            }
            _ => return Ok(true),
        };
        for item in items {
            if !self.nested(|this| this.deduce_from(deduction, element, item))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The type that one with `auto` in it is, for an initialiser ([dcl.type.auto.deduct]).
    pub(in crate::check) fn deduce_auto(&mut self, declared: Type, operand: &Operand) -> Result<Type> {
        if let (Type::DECLTYPE_AUTO, Operand::Expr(value)) = (declared, operand) {
            return Ok(self.type_with_category(value.ty, value.category));
        }
        let mut deduction = Deduction::of_auto();
        let matches = match operand {
            Operand::Braces(list) => {
                let array = self.types.array(Type::AUTO, None);
                self.deduce_from_braces(&mut deduction, array, &list.items)?
            }
            _ => self.deduce_from(&mut deduction, declared, operand)?,
        };
        let Some(Argument::Type(mut deduced)) = deduction.auto().cloned().filter(|_| matches) else {
            if let Operand::Overloads(overloads) = operand {
                return Err(self.uncalled(overloads));
            }
            let declared = self.spell(declared);
            let actual = self.describe(operand);
            return Err(self.invalid(
                operand.at(),
                say!(
                    "`{declared}` cannot be deduced from `{actual}`.",
                    "无法由 `{actual}` 推导出 `{declared}`。"
                ),
            ));
        };
        if matches!(operand, Operand::Braces(_)) {
            deduced = self.initializer_list_of(deduced, operand.at())?;
        }
        Ok(self.with_auto_as(declared, deduced))
    }

    fn with_auto_as(&mut self, declared: Type, deduced: Type) -> Type {
        let ty = match self.types.shape(declared).clone() {
            Shape::Pointer(inner) => {
                let inner = self.with_auto_as(inner, deduced);
                self.types.pointer(inner)
            }
            Shape::Reference(inner, kind) => {
                let inner = self.with_auto_as(inner, deduced);
                self.types.reference(inner, kind)
            }
            _ => deduced,
        };
        self.types.qualified(ty, declared.qualifiers)
    }
}
