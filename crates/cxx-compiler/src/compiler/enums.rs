//! Enumerations.

use alloc::vec::Vec;

use super::scopes::{Entity, ScopeKind};
use super::types::Enum;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::sym;
use crate::vm::Scalar;

impl Compiler {
    pub(super) fn enum_specifier(&mut self) -> Result<Type> {
        self.bump();
        let is_scoped = self.eat(sym::CLASS) || self.eat(sym::STRUCT);
        if self.starts_name() && !matches!(self.ahead(1), sym::LBRACE | sym::COLON | sym::SEMICOLON) {
            let specifiers = self.specifiers()?;
            return self.required_type(&specifiers);
        }
        let name = self.peek().is_name().then(|| self.bump());
        let mut fixed = is_scoped.then_some(Scalar::I32);
        let mut fixed_type = is_scoped.then_some(Type::INT);
        if self.eat(sym::COLON) {
            let at = self.peek().at;
            let ty = self.required_type_id()?;
            fixed_type = Some(ty.plain());
            let integer = self.types.arithmetic(ty).filter(|scalar| !scalar.is_float());
            fixed = Some(integer.ok_or_else(|| {
                self.error(at, say!("An enum is based on an integer type.", "枚举的底层类型必须是整数类型。"))
            })?);
        }
        let outer = self.context.scope;
        let symbol = name.map_or(sym::EMPTY, |name| name.symbol);
        let number = match self
            .own(outer, symbol)
            .map(|entity| if let Entity::Type(ty) = entity { self.types.shape(ty) } else { &Shape::Void })
        {
            // It was declared without its values.
            Some(&Shape::Enum(number)) if self.types.enums[number as usize].values.is_empty() => {
                number as usize
            }
            _ => {
                let scope = self.new_scope(outer, ScopeKind::Block);
                let underlying = fixed.unwrap_or(Scalar::I32);
                self.types.enums.push(Enum {
                    name: symbol,
                    scope,
                    underlying,
                    is_scoped,
                    fixed: fixed_type,
                    values: Vec::new(),
                });
                self.types.enums.len() - 1
            }
        };
        let scope = self.types.enums[number].scope;
        let ty = self.types.intern(Shape::Enum(number as u32));
        name.map(|name| self.declare(name, Entity::Type(ty))).transpose()?;
        if self.is(sym::SEMICOLON) {
            return Ok(ty);
        }
        // Inside the braces even a scoped enum's values are plain integers.
        self.types.enums[number].is_scoped = false;
        self.expect(sym::LBRACE)?;

        let mut next = 0_u64;
        let mut has_negative = false;
        self.context.scope = scope;
        let values = self.separated(sym::RBRACE, |this| {
            let name = this.expect_name()?;
            let value = if this.eat(sym::ASSIGN) { this.constant_integer()? } else { next };
            let value = fixed.map_or(value, |fixed| fixed.wrap(value));
            has_negative |= (value as i64) < 0;
            let underlying = &mut this.types.enums[number].underlying;
            if underlying.wrap(value) != value {
                *underlying =
                    if has_negative || value > u64::from(u32::MAX) { Scalar::I64 } else { Scalar::U32 };
            }
            next = value.wrapping_add(1);
            this.declare(name, Entity::Constant(ty, value)).map(|()| (name, value))
        });
        self.context.scope = outer;
        for (name, value) in values? {
            self.types.enums[number].values.push((name.symbol, value));
            if !is_scoped {
                self.declare(name, Entity::Constant(ty, value))?;
            }
        }
        self.types.enums[number].is_scoped = is_scoped;
        Ok(ty)
    }
}
