//! Structured bindings ([dcl.struct.bind]).

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{Declarator, Name, Word};

use super::Checker;
use super::convert::Operand;
use super::entity::{Alias, Entity};
use super::failure::Result;
use super::initialize::Init;
use super::lookup::{Bases, Binding, Found, Want};
use super::overload::Overloads;
use super::template::Given;
use crate::typed::{Category, Expr, Stmt};
use crate::types::{Argument, ReferenceKind, Type};

impl Checker {
    pub(super) fn structured_binding(
        &mut self,
        declarator: &Declarator,
        given: Option<Init>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let at = declarator.word().at;
        let operand = match given.map_or_else(|| self.init(&declarator.initializer), Ok)? {
            Init::Copy(operand) => operand,
            Init::Direct(mut operands) if operands.len() == 1 => operands.remove(0),
            Init::DirectList(mut list) if list.items.len() == 1 => list.items.remove(0),
            _ => {
                return Err(self.invalid(
                    at,
                    say!("A structured binding needs one value.", "结构化绑定需要一个初始值。"),
                ));
            }
        };
        let mut declared = self.type_id(&declarator.ty)?;
        let is_lvalue = self.types.is_reference(declared)
            && operand.as_expr().is_some_and(|it| it.category == Category::Lvalue);
        if let Some(array) = operand
            .as_expr()
            .filter(|it| self.types.elements(it.ty).is_some() && !self.types.is_reference(declared))
        {
            declared = array.ty.with(declared.qualifiers);
        }
        let whole = self.hidden_variable(declared, operand, out)?;
        let parts = self.parts(
            Expr { category: if is_lvalue { Category::Lvalue } else { Category::Xvalue }, ..whole },
            declarator.word(),
            out,
        )?;
        if parts.len() != declarator.bindings.len() {
            let count = parts.len();
            return Err(self.invalid(
                at,
                say!(
                    "This value has {count} parts, and each needs a name.",
                    "这个值由 {count} 部分组成，每部分都需要一个名称。"
                ),
            ));
        }
        for (word, part) in declarator.bindings.iter().zip(parts) {
            let alias = Alias {
                declared: part.ty,
                expr: Expr { category: Category::Lvalue, ..part },
                function: self.context.function,
            };
            self.bind_new(*word, Binding::new(Entity::Alias(Rc::new(alias)), word.index))?;
        }
        Ok(())
    }

    fn parts(&mut self, whole: Expr, word: Word, out: &mut Vec<Stmt>) -> Result<Vec<Expr>> {
        const MOST_PARTS: u64 = 256;
        if let Some((element, Some(len))) = self.types.elements(whole.ty) {
            return Ok((0..len.min(MOST_PARTS))
                .map(|index| whole.clone().part(index * self.types.size(element), element))
                .collect());
        }
        let Some(mut class) = self.types.class(whole.ty) else { return Ok(Vec::new()) };
        self.require_complete(whole.ty, word.at)?;
        let Some(count) = self.tuple_size(whole.ty.plain(), word)? else {
            while let (true, [base]) = (self[class].fields.is_empty(), &self[class].bases[..]) {
                class = base.class;
            }
            return (0..self[class].fields.len())
                .map(|index| self.field(whole.clone(), class, index))
                .collect();
        };
        let get = Word { symbol: sym::GET, ..word };
        let forwarding = self.types.reference(Type::AUTO, ReferenceKind::Rvalue);
        let mut parts = Vec::new();
        for index in 0..count.min(MOST_PARTS) {
            let given = Some([Given::Operand(Expr::constant(Type::SIZE, index, word.at).into())].into());
            let mut found = self.find_in_class(class, get, Want::Any, Bases::All)?;
            let mut operands = Vec::from_iter(found.is_empty().then(|| whole.clone().into()));
            let object = operands.is_empty().then(|| whole.clone());
            if object.is_none() {
                self.add_associated(get, &operands, &mut found.bindings)?;
            }
            let callee =
                Operand::Overloads(Box::new(Overloads { given, ..Overloads::new(get, found, object) }));
            let part = self.call_operand(callee, core::mem::take(&mut operands))?;
            parts.push(self.hidden_variable(forwarding, part.into(), out)?);
        }
        Ok(parts)
    }

    fn tuple_size(&mut self, ty: Type, word: Word) -> Result<Option<u64>> {
        if self.std_entity(sym::TUPLE_SIZE).is_none() {
            return Ok(None);
        }
        let size = self.std_instance(sym::TUPLE_SIZE, &[Argument::Type(ty)], word.at)?;
        let (true, Some(class)) = (self.is_complete(size, word.at)?, self.types.class(size)) else {
            return Ok(None);
        };
        let value = Word { symbol: sym::VALUE, ..word };
        let found: Found = self.find_in_class(class, value, Want::Any, Bases::All)?;
        let operand = self.found_operand(found, &Name::from(value), None)?;
        self.operand_value(operand)
            .and_then(|value| self.integer_value(value))
            .map(|count| Some(count as u64))
    }
}
