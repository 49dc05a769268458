//! Declarators: the stars, brackets and parameter lists around a declared name.

use alloc::{string::String, vec::Vec};

use super::scopes::Entity;
use super::specifiers::Specifiers;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Kind, Result, say};
use crate::syntax::{Position, Symbol, Token, sym};

/// The most pointers, arrays and parameters that one type is made of.
const MAX_TYPE_PARTS: u32 = 200;

#[derive(Clone, Copy, Debug)]
pub struct Parameter {
    pub name: Option<Token>,
    pub ty: Type,
    /// The first token of its default argument.
    pub default: Option<usize>,
    /// One of the dialect's attribute keywords.
    pub attribute: Option<Symbol>,
}

impl Compiler {
    /// A type without a name, as in a cast. It is `None`, and nothing is read, if no type stands here.
    pub(super) fn type_id(&mut self) -> Result<Option<Type>> {
        let start = self.context.next;
        let specifiers = self.specifiers()?;
        match specifiers.ty {
            Some(base) => Ok(Some(self.declarator(base, false)?.1)),
            None if self.tokens[start..self.context.next].iter().any(|it| it.symbol == sym::TYPENAME) => {
                self.required_type(&specifiers).map(Some)
            }
            None => {
                self.context.next = start;
                Ok(None)
            }
        }
    }

    pub(super) fn required_type_id(&mut self) -> Result<Type> {
        let specifiers = self.specifiers()?;
        let base = self.required_type(&specifiers)?;
        Ok(self.declarator(base, false)?.1)
    }

    /// The `*` and `&` before a name, with their qualifiers.
    pub(super) fn indirections(&mut self, mut ty: Type) -> Result<Type> {
        loop {
            ty = match self.ahead(0) {
                sym::STAR if self.types.referent(ty).is_some() && self.is_substituting() => {
                    return Err(self.malformed_type(ty));
                }
                sym::AMP | sym::AND if ty.plain() == Type::VOID && self.is_substituting() => {
                    return Err(self.malformed_type(ty));
                }
                sym::STAR => self.types.pointer(self.types.referent(ty).unwrap_or(ty)),
                sym::AMP => self.types.reference(ty, false),
                sym::AND => self.types.reference(ty, true),
                sym::CONST => ty.with_const(true),
                sym::VOLATILE | sym::LOCAL_MEMORY | sym::DEVICE => ty,
                keyword if keyword.is_attribute_keyword() => ty,
                _ => return self.bounded(ty),
            };
            self.bump();
        }
    }

    /// [temp.deduct]/8 lists the types whose forming rules a template out.
    fn malformed_type(&self, part: Type) -> alloc::boxed::Box<crate::diagnostic::Diagnostic> {
        let part = self.spell(part);
        self.error(
            self.peek().at,
            say!("This type cannot be formed from `{part}`.", "不能用 `{part}` 构成这个类型。"),
        )
    }

    pub(super) fn bounded(&self, ty: Type) -> Result<Type> {
        if self.types.depth(ty) > MAX_TYPE_PARTS {
            let message = say!(
                "This type is made of more than {MAX_TYPE_PARTS} parts.",
                "这个类型的组成部分超过 {MAX_TYPE_PARTS} 个。"
            );
            return Err(self.diagnostic(Kind::OverBudget, self.peek().at, message));
        }
        Ok(ty)
    }

    /// Reads a declarator, and gives its name and type. A `(` after the name is left, as an initialiser.
    pub(super) fn declarator(&mut self, base: Type, may_be_named: bool) -> Result<(Option<Token>, Type)> {
        let ty = self.indirections(base)?;
        let name = self.context.next + usize::from(self.is(sym::LPAREN));
        let after_name = self.after_angles(name + 1).unwrap_or(name + 1);
        if self.token(after_name).symbol == sym::SCOPE && self.token(after_name + 1).symbol == sym::STAR {
            return Err(self.unsupported_member_pointer(self.token(name).at));
        }
        let after_group = self.after(self.context.next);
        let is_grouped = self.is(sym::LPAREN)
            && matches!(self.ahead(1), sym::STAR | sym::AMP | sym::AND)
            && matches!(self.token(after_group).symbol, sym::LPAREN | sym::LBRACKET);
        if !is_grouped {
            let name = (may_be_named && self.peek().is_name()).then(|| self.bump());
            return Ok((name, self.bounds(ty)?));
        }
        // In `int (*name)[4]` what follows the group applies first.
        let inner = core::mem::replace(&mut self.context.next, after_group);
        let ty = self.function_type(ty).and_then(|ty| self.bounds(ty))?;
        let end = core::mem::replace(&mut self.context.next, inner + 1);
        let declared = self.nested(|this| this.declarator(ty, may_be_named))?;
        self.expect(sym::RPAREN)?;
        self.context.next = end;
        Ok(declared)
    }

    /// A function that returns `ty` if a parameter list follows, and else `ty` itself.
    pub(super) fn function_type(&mut self, ty: Type) -> Result<Type> {
        if !self.is(sym::LPAREN) {
            return Ok(ty);
        }
        let parameters =
            self.nested(Self::parameters)?.0.iter().map(|parameter| parameter.ty.plain()).collect();
        let function = self.types.intern(Shape::Function(ty, parameters));
        self.bounded(function)
    }

    fn bounds(&mut self, element: Type) -> Result<Type> {
        if !self.is(sym::LBRACKET) || self.ahead(1) == sym::LBRACKET {
            return Ok(element);
        }
        let at = self.peek().at;
        let start = self.context.next;
        if self.context.is_pattern {
            let length = self.peek_name(self.ahead(1)).filter(|_| self.ahead(2) == sym::RBRACKET);
            self.skip();
            let element = self.nested(|this| this.bounds(element))?;
            return Ok(match length {
                Some(Entity::Placeholder(number)) => {
                    self.types.intern(Shape::ArrayOf(element.plain(), number)).with_const(element.is_const())
                }
                _ => self
                    .types
                    .intern(Shape::ArrayOf(element.plain(), u32::MAX))
                    .with_const(element.is_const()),
            });
        }
        self.bump();
        let len =
            if self.is(sym::RBRACKET) { 0 } else { self.in_angles(false, |this| this.array_length(start))? };
        if len == 0 && self.context.next > start + 1 && self.is_substituting() {
            return Err(self.malformed_type(element));
        }
        self.expect(sym::RBRACKET)?;
        let element = self.nested(|this| this.bounds(element))?;
        if self.layout_of(element, at)?.0.saturating_mul(len) > u64::from(u32::MAX) {
            return Err(self.error(
                at,
                say!("This array's length is negative or far too large.", "数组长度为负数或过大。"),
            ));
        }
        let array = self.types.array(element, len);
        self.bounded(array)
    }

    fn array_length(&mut self, bracket: usize) -> Result<u64> {
        let length = self.assignment()?;
        let length = self.convert(length, Type::SIZE)?;
        self.constant_value(&length)?.ok_or_else(|| {
            self.unsupported(
                self.token(bracket).at,
                "An array whose length is not a constant",
                "长度不是常量的数组",
            )
        })
    }

    /// A parameter list, and whether it ends in `...`.
    pub(super) fn parameters(&mut self) -> Result<(Vec<Parameter>, bool)> {
        self.expect(sym::LPAREN)?;
        if self.is(sym::VOID) && self.ahead(1) == sym::RPAREN {
            self.bump();
        }
        let mut is_variadic = false;
        let parameters = self.separated(sym::RPAREN, |this| {
            is_variadic = this.eat(sym::ELLIPSIS);
            if is_variadic { Ok(None) } else { this.parameter().map(Some) }
        })?;
        Ok((parameters.into_iter().flatten().collect(), is_variadic))
    }

    fn parameter(&mut self) -> Result<Parameter> {
        let start = self.context.next;
        let at = self.peek().at;
        let specifiers = self.specifiers()?;
        let base = self.required_type(&specifiers)?;
        if base.plain() == Type::AUTO {
            return Err(self.unsupported(at, "A parameter of type `auto`", " `auto` 类型的形参"));
        }
        let (name, declared) = self.declarator(base, true)?;
        let declared = self.function_type(declared)?;
        let ty = match *self.types.shape(declared) {
            Shape::Array(element, _) | Shape::ArrayOf(element, _) => {
                self.types.pointer(element.with_const(declared.is_const()))
            }
            Shape::Function(..) => self.types.pointer(declared),
            Shape::Void => {
                return Err(self.error(at, say!("A parameter cannot be void.", "形参不能是 void 类型。")));
            }
            _ => declared,
        };
        while self.attribute(&mut Specifiers::default())? {}
        let mut symbols = self.tokens[start..self.context.next].iter().map(|token| token.symbol);
        let attribute = symbols.find(|symbol| symbol.is_attribute_keyword());
        let default = self.eat(sym::ASSIGN).then_some(self.context.next);
        if default.is_some() {
            self.skip_expression();
        }
        Ok(Parameter { name, ty, default, attribute })
    }

    /// The size and alignment of a type that has to have them.
    pub fn layout_of(&mut self, ty: Type, at: Position) -> Result<(u64, u64)> {
        match *self.types.shape(ty) {
            Shape::Class(class) => self.complete_whole(class, at)?,
            Shape::Void | Shape::Auto | Shape::Function(..) => {
                let name = self.spell(ty);
                return Err(self.error(at, say!("`{name}` has no size.", "`{name}` 没有大小。")));
            }
            _ => {}
        }
        Ok(self.types.layout(ty))
    }

    pub fn spell(&self, ty: Type) -> String {
        self.types.spell(ty, &self.symbols)
    }
}
