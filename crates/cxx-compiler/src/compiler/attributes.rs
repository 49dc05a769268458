//! The attributes that the compiler only records, for an entry's runtime to read.

use alloc::{string::String, vec::Vec};

use cxx_vm::image::Attribute;

use super::expr::{Category, Expr};
use super::specifiers::Specifiers;
use super::{Compiler, Type};
use crate::diagnostic::Result;
use crate::syntax::{Position, sym};
use crate::vm::Op;

#[derive(Debug)]
pub struct RecordedAttribute {
    pub attribute: Attribute,
    /// The one before it in the same declaration.
    previous: Option<u32>,
}

impl Compiler {
    /// Reads one of the dialect's attribute keywords, with the constants in parentheses that may follow it.
    pub(super) fn attribute_keyword(&mut self, found: &mut Specifiers) -> Result<()> {
        let keyword = self.bump();
        let name = self.text(keyword.symbol);
        let arguments = if self.eat(sym::LPAREN) {
            self.separated(sym::RPAREN, Self::constant_integer)?
        } else {
            Vec::new()
        };
        if let Some(message) = (self.symbols.dialect.check_attribute)(&name, &arguments) {
            return Err(self.error(keyword.at, message));
        }
        found.last_attribute = Some(self.record(Attribute { name, arguments }, found.last_attribute));
        Ok(())
    }

    /// Reads what follows `__attribute_of_entry`: `("name", constants…)`. It is an expression, so that a macro which
    /// stands in a body can say it, and so that one in a discarded branch says nothing.
    pub(super) fn attribute_of_entry(&mut self, at: Position) -> Result<Expr> {
        self.expect(sym::LPAREN)?;
        let name = String::from_utf8_lossy(&self.string_literal()).into();
        self.eat(sym::COMMA);
        let arguments = self.separated(sym::RPAREN, Self::constant_integer)?;
        let number = self.record(Attribute { name, arguments }, None);
        Ok(Expr::of(Type::VOID, Category::Value, Op::Attribute(number), at))
    }

    fn record(&mut self, attribute: Attribute, previous: Option<u32>) -> u32 {
        self.attributes.push(RecordedAttribute { attribute, previous });
        self.attributes.len() as u32 - 1
    }

    /// The attribute keywords among `specifiers`, last first.
    pub(super) fn declared_attributes(&self, specifiers: &Specifiers) -> Vec<Attribute> {
        let recorded = |number: u32| &self.attributes[number as usize];
        core::iter::successors(specifiers.last_attribute.map(recorded), |it| it.previous.map(recorded))
            .map(|it| it.attribute.clone())
            .collect()
    }
}
