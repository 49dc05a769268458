//! The specifiers of classes and enumerations ([class], [dcl.enum]). A class's members are only stepped over.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::Result;

use super::names::Context;
use super::{NameKind, Parser, named};
use crate::tree::{
    Access, Base, ClassKey, ClassSpecifier, Deferred, EnumSpecifier, LayoutAttributes, Name, Tag, TypeExpr,
};
use crate::{Symbol, sym};

pub(super) fn access(symbol: Symbol) -> Option<Access> {
    match symbol {
        sym::PUBLIC => Some(Access::Public),
        sym::PROTECTED => Some(Access::Protected),
        sym::PRIVATE => Some(Access::Private),
        _ => None,
    }
}

impl Parser<'_> {
    /// Reads from `class`, `struct`, `union` or `enum` on. Gives the type, and its declaration if this is one.
    pub(super) fn tag(&mut self, is_friend: bool) -> Result<(TypeExpr, Option<Tag>)> {
        let unnamed = self.invented();
        let keyword = self.bump().symbol;
        let is_scoped = keyword == sym::ENUM && (self.eat(sym::CLASS) || self.eat(sym::STRUCT));
        let mut layout = LayoutAttributes::default();
        self.attributes(&mut layout)?;
        let name = if self.starts_name() { self.name(Context::Type)? } else { named(unnamed) };
        let is_final = matches!(self.ahead(1), sym::LBRACE | sym::COLON) && self.eat(sym::FINAL);
        if is_friend || !matches!(self.ahead(0), sym::LBRACE | sym::COLON | sym::SEMICOLON) {
            if name.last.word.symbol.is_invented() {
                return Err(self.expected("a name", "名称"));
            }
            return Ok((TypeExpr::Elaborated(name), None));
        }

        if let Some(word) = name.identifier() {
            self.declare(word, NameKind::Type);
        }
        let key = match keyword {
            sym::CLASS => ClassKey::Class,
            sym::STRUCT => ClassKey::Struct,
            _ => ClassKey::Union,
        };
        let tag = match keyword {
            sym::ENUM => Tag::Enum(self.enumeration(name.clone(), is_scoped, layout)?),
            _ => Tag::Class(Rc::new(ClassSpecifier {
                is_final,
                ..self.class_specifier(key, name.clone(), layout)?
            })),
        };
        Ok((TypeExpr::Elaborated(name), Some(tag)))
    }

    fn class_specifier(
        &mut self,
        key: ClassKey,
        name: Rc<Name>,
        mut layout: LayoutAttributes,
    ) -> Result<ClassSpecifier> {
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { sym::COLON } else { sym::COMMA }) {
            bases.push(self.base()?);
        }
        let mut members = None;
        if self.is(sym::LBRACE) {
            let span = self.skip();
            self.survey_members(name.last.word.symbol, span);
            members = Some(Deferred::new(span));
            self.attributes(&mut layout)?;
        } else if !bases.is_empty() {
            return Err(self.missing(sym::LBRACE));
        }
        Ok(ClassSpecifier { key, name, is_final: false, bases, layout, members })
    }

    fn base(&mut self) -> Result<Base> {
        let mut is_virtual = self.eat(sym::VIRTUAL);
        let access = access(self.ahead(0));
        self.next += u32::from(access.is_some());
        is_virtual |= self.eat(sym::VIRTUAL);
        let first = self.word(self.next);
        let ty = match self.is(sym::DECLTYPE) && !self.starts_decltype_qualifier() {
            true => self.decltype_type()?,
            false => {
                TypeExpr::Named(Rc::new(Name { has_typename: true, ..(*self.name(Context::Type)?).clone() }))
            }
        };
        Ok(Base { ty: Rc::new(ty), at: first.at, access, is_virtual, pack: self.ellipsis(first.index) })
    }

    fn enumeration(
        &mut self,
        name: Rc<Name>,
        is_scoped: bool,
        mut layout: LayoutAttributes,
    ) -> Result<Rc<EnumSpecifier>> {
        let underlying =
            if self.eat(sym::COLON) { Some(self.nested(Self::typed_specifiers)?.ty) } else { None };
        let outer = self.locals.len();
        let mut enumerators = None;
        if self.eat(sym::LBRACE) {
            enumerators = Some(self.separated(sym::RBRACE, |this| {
                let word = this.identifier()?;
                this.attributes(&mut LayoutAttributes::default())?;
                let value = if this.eat(sym::ASSIGN) { Some(this.assignment()?) } else { None };
                this.declare(word, NameKind::Value);
                Ok((word, value))
            })?);
        }
        if is_scoped {
            self.locals.truncate(outer);
        }
        self.attributes(&mut layout)?;
        Ok(Rc::new(EnumSpecifier { name, is_scoped, is_packed: layout.is_packed, underlying, enumerators }))
    }
}
