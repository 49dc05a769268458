//! What the compiler writes by itself for a class: default construction, copying and destruction, part by part.

use alloc::vec::Vec;

use super::expr::{Category, Code, Expr};
use super::initializers::Initializer;
use super::scopes::{Entity, ScopeKind};
use super::types::{Class, ClassId, Field};
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Token, TokenKind, sym};
use crate::vm::Op;

impl Compiler {
    fn needs(&self, ty: Type, need: fn(&Class) -> bool) -> bool {
        self.types.innermost_class(ty).is_some_and(need)
    }

    /// Joins the code for each element of an array, or for the base and each field of a class: its type and offset.
    fn for_parts(
        &mut self,
        ty: Type,
        is_backwards: bool,
        mut code_for: impl FnMut(&mut Self, Type, u64) -> Result<Code>,
    ) -> Result<Code> {
        let parts: Vec<(Type, u64)> = match self.types.class(ty) {
            Some(class) => class
                .base
                .iter()
                .map(|base| (*base, 0))
                .chain(class.fields.iter().map(|field| (field.ty, field.offset)))
                .collect(),
            None => Vec::new(),
        };
        let array =
            self.types.elements(ty).map(|(element, len)| (element, self.types.layout(element).0, len));
        let (count, mut code) = (array.map_or(parts.len() as u64, |array| array.2), Code::new());
        for step in 0..count {
            let index = if is_backwards { count - 1 - step } else { step };
            let (ty, offset) =
                array.map_or_else(|| parts[index as usize], |(element, size, _)| (element, index * size));
            self.work += 8;
            code.append(&mut self.nested(|this| code_for(this, ty, offset))?);
        }
        Ok(code)
    }

    pub(super) fn construct_default(&mut self, place: &Expr) -> Result<Code> {
        if !self.needs(place.ty, |class| class.needs_construction) {
            return Ok(Code::new());
        }
        let Some(class) = self.types.class_id(place.ty) else {
            return self.for_parts(place.ty, false, |this, ty, offset| {
                this.construct_default(&place.clone().part(ty, offset))
            });
        };
        let constructors = self.constructors(place.ty, place.at)?;
        if constructors.is_empty() || self.types[class].has_defaulted_constructor {
            return self.construct_members(place, class, &mut Vec::new());
        }
        let name = Token::new(TokenKind::Word, self.types[class].name, place.at);
        let chosen = self
            .choose(&constructors, None, None, &[])?
            .map_err(|mismatch| self.no_match(name, &constructors, &[], mismatch))?;
        Ok(self.call(chosen, Some(place.clone()), Vec::new(), place.at)?.discarded())
    }

    /// `given` are a constructor's initialisers, each as its name and the token after that. Those that fit are removed.
    fn construct_members(
        &mut self,
        place: &Expr,
        class: ClassId,
        given: &mut Vec<(Token, usize)>,
    ) -> Result<Code> {
        let (Class { base, ref fields, .. }, scope, mut code) =
            (self.types[class].clone(), self.context.scope, Code::new());
        if let Some(base) = base {
            let found =
                given.iter().position(|(name, _)| fields.iter().all(|field| field.name != name.symbol));
            let initializer = found
                .map(|index| self.elsewhere(given.remove(index).1, scope, Self::initializer))
                .transpose()?;
            code =
                self.initialize(&place.clone().part(base, 0), initializer.unwrap_or(Initializer::Default))?;
        }
        for field in fields {
            self.declaring = field.name;
            code.append(&mut match given.iter().position(|(name, _)| name.symbol == field.name) {
                Some(index) => {
                    let initializer = self.elsewhere(given.remove(index).1, scope, Self::initializer)?;
                    self.initialize(&place.clone().part(field.ty, field.offset), initializer)?
                }
                None => self.construct_field(place, field)?,
            });
        }
        Ok(code)
    }

    /// A field of `object` that no initialiser names.
    pub(super) fn construct_field(&mut self, object: &Expr, field: &Field) -> Result<Code> {
        let part = object.clone().part(field.ty, field.offset);
        self.declaring = field.name;
        let (Some(start), Some(class)) = (field.initializer, self.types.class(object.ty)) else {
            return self.nested(|this| this.construct_default(&part));
        };
        let scope = self.new_scope(class.scope, ScopeKind::Block);
        self.aliases.push(object.clone().retyped(self.types.pointer(object.ty), Category::Value));
        self.bind(scope, sym::THIS, Entity::Alias(self.aliases.len() as u32 - 1));
        let initializer = self.elsewhere(start, scope, Self::initializer)?;
        self.initialize(&part, initializer)
    }

    /// Reads a constructor's `: a(1), b{2}`, and constructs the object's parts.
    pub(super) fn member_initializers(&mut self, class: ClassId, constructor: Token) -> Result<()> {
        let mut given = Vec::new();
        while self.eat(if given.is_empty() { sym::COLON } else { sym::COMMA }) {
            let name = self.expect_name()?;
            while !matches!(self.ahead(0), sym::LPAREN | sym::LBRACE) && !self.is_boundary(self.context.next)
            {
                self.skip();
            }
            given.push((name, self.context.next));
            self.skip();
        }
        let object = self.own_object(constructor)?;
        let code = match *given {
            [(name, start)] if name.symbol == self.types[class].name => {
                given.clear();
                let initializer = self.elsewhere(start, self.context.scope, Self::initializer)?;
                self.initialize(&object, initializer)?
            }
            _ => self.construct_members(&object, class, &mut given)?,
        };
        if let Some((name, _)) = given.first() {
            let text = self.text(name.symbol);
            return Err(self.error(
                name.at,
                say!(
                    "`{text}` is not a member that can be initialised here.",
                    "`{text}` 不是可以在此初始化的成员。"
                ),
            ));
        }
        self.append(code);
        Ok(())
    }

    fn copy_bytes(&self, place: &Expr, source: Expr) -> Expr {
        place.clone().after(source.code).then(Op::Copy(self.types.layout(place.ty).0 as u32))
    }

    /// A temporary is moved by its bytes, which is right because nothing destroys it.
    pub(super) fn copy_construct(&mut self, place: &Expr, source: Expr) -> Result<Code> {
        if !source.is_place() || !self.needs(place.ty, |class| class.needs_copying) {
            return Ok(self.copy_bytes(place, source).discarded());
        }
        if self.types.class(place.ty).is_some_and(|class| class.has_copy_constructor) {
            let constructors = self.constructors(place.ty, place.at)?;
            let chosen = self
                .choose(&constructors, None, None, core::slice::from_ref(&source))?
                .map_err(|_| self.cannot_convert(&source, place.ty))?;
            return Ok(self.call(chosen, Some(place.clone()), [source].into(), place.at)?.discarded());
        }
        let (first, source) = self.remembered(source)?;
        let parts = self.for_parts(place.ty, false, |this, ty, offset| {
            this.copy_construct(&place.clone().part(ty, offset), source.clone().part(ty, offset))
        })?;
        Ok([first, parts].concat())
    }

    /// `place = source`, for two objects of one type. It leaves the place.
    pub(super) fn copy_assign(&mut self, place: Expr, source: Expr) -> Result<Expr> {
        if !self.needs(place.ty, |class| class.needs_copying) {
            return Ok(self.copy_bytes(&place, source));
        }
        let at = place.at;
        let (place, source) = match self.try_method(place, sym::ASSIGN, [source].into(), at)? {
            Ok(assigned) => return Ok(assigned),
            Err((place, mut source)) => (place, source.remove(0)),
        };
        let ((first, source), (second, place)) = (self.remembered(source)?, self.remembered(place)?);
        let parts = self.for_parts(place.ty, false, |this, ty, offset| {
            Ok(this.copy_assign(place.clone().part(ty, offset), source.clone().part(ty, offset))?.discarded())
        })?;
        Ok(place.after([first, second, parts].concat()))
    }

    pub(super) fn destroy(&mut self, place: &Expr) -> Result<Code> {
        if !self.needs(place.ty, |class| class.needs_destruction) {
            return Ok(Code::new());
        }
        let mut code = Code::new();
        let own = self.types.class(place.ty).and_then(|class| self.own(class.scope, sym::DESTRUCTOR));
        if let Some(destructor) = self.members_of(own).first() {
            let destructor = self.instance(*destructor, &[])?;
            code = self.call(destructor, Some(place.clone()), Vec::new(), place.at)?.discarded();
        }
        code.append(
            &mut self.for_parts(place.ty, true, |this, ty, offset| {
                this.destroy(&place.clone().part(ty, offset))
            })?,
        );
        Ok(code)
    }
}
