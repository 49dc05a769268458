//! Classes, structs and unions: their declaration, and their layout when something first needs it.

use alloc::{rc::Rc, vec::Vec};

use super::scopes::{Entity, ScopeId, ScopeKind};
use super::specifiers::Specifiers;
use super::templates::{Argument, TemplateId};
use super::types::{Class, ClassId, Field, Progress};
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Kind, Result, say};
use crate::syntax::{Position, Token, sym};

impl Compiler {
    pub(super) fn new_class(
        &mut self,
        name: Token,
        parent: ScopeId,
        origin: Option<(TemplateId, Rc<[Argument]>)>,
    ) -> (ClassId, Type) {
        let class = ClassId(self.types.classes.len() as u32);
        let scope = self.new_scope(parent, ScopeKind::Class(class));
        self.types.classes.push(Class {
            name: name.symbol,
            at: name.at,
            scope,
            origin,
            body: None,
            progress: Progress::Waiting,
            is_union: false,
            base: None,
            fields: Vec::new(),
            inner_fields: Vec::new(),
            size: 0,
            align: 1,
            packing: self.packing.last().copied().unwrap_or(u64::MAX),
            has_defaulted_constructor: false,
            has_copy_constructor: false,
            needs_construction: false,
            needs_copying: false,
            needs_destruction: false,
            has_users_destructor: false,
        });
        (class, self.types.intern(Shape::Class(class)))
    }

    /// `struct Name`, with or without a definition.
    pub(super) fn class_specifier(&mut self) -> Result<Type> {
        let (keyword, mut attributes) = (self.bump(), Specifiers::default());
        while self.attribute(&mut attributes)? {}
        let is_declared_here =
            matches!(self.ahead(1), sym::LBRACE | sym::COLON | sym::FINAL | sym::SEMICOLON);
        if self.peek().is_name() && !is_declared_here && self.peek_name(self.ahead(0)).is_some() {
            let name = self.name()?;
            return match name.entity {
                Some(Entity::Type(ty)) if !self.is(sym::LBRACE) => Ok(ty),
                _ => Err(self.unsupported(name.token.at, "This way of naming a class", "这种类名写法")),
            };
        }
        let name = if self.peek().is_name() { self.bump() } else { Token { symbol: sym::EMPTY, ..keyword } };
        let declared = match self.own(self.context.scope, name.symbol) {
            Some(Entity::Type(ty)) => self.types.class_id(ty).map(|class| (class, ty)),
            _ => None,
        };
        let is_definition = matches!(self.ahead(0), sym::LBRACE | sym::COLON | sym::FINAL);
        let (class, ty) =
            match declared.filter(|(class, _)| !is_definition || self.types[*class].body.is_none()) {
                Some(declared) => declared,
                None => self.new_class(name, self.context.scope, None),
            };
        if name.symbol != sym::EMPTY {
            self.declare(name, Entity::Type(ty))?;
        }
        if is_definition {
            self.types[class].body = Some(self.skip_class_body()?);
            while self.attribute(&mut attributes)? {}
            let class = &mut self.types[class];
            (class.is_union, class.align) = (keyword.symbol == sym::UNION, attributes.align.max(1));
            class.packing =
                if attributes.is_packed { 1 } else { self.packing.last().copied().unwrap_or(u64::MAX) };
            if !self.is(sym::SEMICOLON)
                && self.peek().at.line > self.token(self.context.next - 1).at.line
                && !matches!(self.ahead(1), sym::SEMICOLON | sym::COMMA)
            {
                self.expect(sym::SEMICOLON)?;
            }
        }
        Ok(ty)
    }

    /// Moves past a class's bases and members, and gives where they start.
    pub(super) fn skip_class_body(&mut self) -> Result<usize> {
        let start = self.context.next;
        while !self.is(sym::LBRACE) && !self.is_boundary(self.context.next) {
            self.skip();
        }
        if !self.is(sym::LBRACE) {
            return Err(self.expected("`{`", " `{`"));
        }
        self.skip();
        Ok(start)
    }

    /// Reads the members of a class, unless that is done or under way.
    pub(super) fn complete(&mut self, class: ClassId, at: Position) -> Result<()> {
        if self.types[class].progress != Progress::Waiting {
            return Ok(());
        }
        self.blame(at);
        if let Some((template, arguments)) = self.types[class].origin.clone()
            && let Some((body, bindings)) = self.specialization(template, &arguments)?
        {
            self.types[class].body = Some(body);
            self.scope_mut(self.types[class].scope).parent = Some(bindings);
        }
        let Class { name, scope, body: Some(body), .. } = self.types[class] else {
            let name = self.text(self.types[class].name);
            return Err(self.error(
                at,
                say!("`{name}` is declared but never defined.", "`{name}` 只有声明，没有定义。"),
            ));
        };
        let (ty, fresh) = (self.types.intern(Shape::Class(class)), self.types[class].clone());
        self.types[class].progress = Progress::Underway;
        self.bind(scope, name, Entity::Type(ty));
        let result = self.elsewhere(body, scope, |this| {
            this.eat(sym::FINAL);
            if this.eat(sym::COLON) {
                this.base_class(class)?;
            }
            let end = this.after(this.context.next) - 1;
            this.expect(sym::LBRACE)?;
            this.declarations_until(end)
        });
        if result.is_err() {
            // Whoever needs it next meets the same fault, in a scope without the members so far.
            let parent = self.scope(scope).parent.unwrap_or(ScopeId::GLOBAL);
            self.types[class] = Class { scope: self.new_scope(parent, ScopeKind::Class(class)), ..fresh };
            return result;
        }
        let class = &mut self.types[class];
        (class.size, class.progress) = (class.size.max(1).next_multiple_of(class.align), Progress::Done);
        Ok(())
    }

    /// As [`Self::complete`], for a use that needs the class's size.
    pub(super) fn complete_whole(&mut self, class: ClassId, at: Position) -> Result<()> {
        self.complete(class, at)?;
        if self.types[class].progress == Progress::Underway {
            let name = self.text(self.types[class].name);
            return Err(self.error(
                at,
                say!(
                    "`{name}` is not complete here: it cannot contain itself.",
                    "`{name}` 在此处尚不完整，不能包含自身。"
                ),
            ));
        }
        Ok(())
    }

    fn base_class(&mut self, class: ClassId) -> Result<()> {
        if matches!(self.ahead(0), sym::PUBLIC | sym::PRIVATE | sym::PROTECTED) {
            self.bump();
        }
        let (at, base) = (self.peek().at, self.required_type_id()?.plain());
        if self.is(sym::COMMA) {
            return Err(self.unsupported(at, "Multiple inheritance", "多重继承"));
        }
        let (size, align) = self.layout_of(base, at)?;
        let inherited = self
            .types
            .class(base)
            .ok_or_else(|| self.error(at, say!("A base must be a class.", "基类必须是类。")))?;
        let (scope, is_empty) = (inherited.scope, size == 1 && inherited.fields.is_empty());
        self.scope_mut(self.types[class].scope).usings.push(scope);
        self.inherit_needs(class, base);
        let class = &mut self.types[class];
        (class.base, class.size, class.align) =
            (Some(base), if is_empty { 0 } else { size }, class.align.max(align));
        Ok(())
    }

    /// `using Base::Base;`
    pub(super) fn inherit_constructors(&mut self, class: ClassId) -> Result<()> {
        let (at, base) = (self.peek().at, self.types[class].base.unwrap_or(Type::VOID));
        if !self.constructors(base, at)?.is_empty() {
            return Err(self.unsupported(at, "Inheriting constructors", "继承构造函数"));
        }
        self.skip_past_semicolon()
    }

    fn inherit_needs(&mut self, class: ClassId, part: Type) {
        if let Some(&Class {
            needs_construction,
            needs_copying,
            needs_destruction,
            has_users_destructor,
            ..
        }) = self.types.innermost_class(part)
        {
            let class = &mut self.types[class];
            class.needs_construction |= needs_construction;
            class.needs_copying |= needs_copying;
            class.needs_destruction |= needs_destruction;
            class.has_users_destructor |= has_users_destructor;
        }
    }

    /// `union { … };`. It is a field without a name, and its own fields are found as the class's.
    pub(super) fn add_anonymous_member(&mut self, class: ClassId, inner: ClassId, ty: Type) -> Result<()> {
        let token = Token::new(crate::syntax::TokenKind::Word, sym::EMPTY, self.types[inner].at);
        self.entities.remove(&(self.context.scope, sym::EMPTY));
        self.add_field(class, token, ty, None, &Specifiers::default())?;
        let start = self.types[class].fields.last().map_or(0, |field| field.offset);
        for field in [self.types[inner].fields.clone(), self.types[inner].inner_fields.clone()]
            .concat()
            .into_iter()
            .filter(|it| it.name != sym::EMPTY)
        {
            self.types[class].inner_fields.push(Field { offset: start + field.offset, ..field });
            self.declare(Token { symbol: field.name, ..token }, Entity::Field(class, field.name))?;
        }
        Ok(())
    }

    pub(super) fn add_field(
        &mut self,
        id: ClassId,
        name: Token,
        ty: Type,
        initializer: Option<usize>,
        specifiers: &Specifiers,
    ) -> Result<()> {
        let (size, align) = self.layout_of(ty, name.at)?;
        self.inherit_needs(id, ty);
        let class = &mut self.types[id];
        let align = align.min(class.packing).max(specifiers.align);
        let offset = if class.is_union { 0 } else { class.size.next_multiple_of(align) };
        (class.size, class.align) = (class.size.max(offset + size), class.align.max(align));
        class.needs_construction |= initializer.is_some();
        class.fields.push(Field { name: name.symbol, ty, offset, initializer });
        if class.size > u64::from(u32::MAX >> 1) {
            return Err(self.diagnostic(
                Kind::OverBudget,
                name.at,
                say!("This class is larger than 2 GiB.", "这个类超过了 2 GiB。"),
            ));
        }
        self.declare(name, Entity::Field(id, name.symbol))
    }
}
