//! Classes, structs and unions: their declaration, and their layout when something first needs it.

use alloc::{rc::Rc, vec::Vec};

use core::ops::Range;

use super::access::Access;
use super::lookup::Sight;
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::specifiers::Specifiers;
use super::substitution::tentative;
use super::templates::{Argument, TemplateId};
use super::types::{Class, ClassId, Copying, Field, Progress};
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
            has_dependent_base: false,
            hides_base: false,
            has_friends: false,
            access: Access::Public,
            fields: Vec::new(),
            inner_fields: Vec::new(),
            size: 0,
            data_size: 0,
            is_pod: true,
            align: 1,
            packing: u64::MAX,
            has_defaulted_constructor: false,
            copy_constructors: Copying::default(),
            copy_assignments: Copying::default(),
            declares_destructor: false,
            needs_construction: false,
            needs_copying: false,
            needs_destruction: false,
            has_users_destructor: false,
            has_users_copying: false,
            may_point_to_itself: false,
        });
        (class, self.types.intern(Shape::Class(class)))
    }

    /// `struct Name`, with or without a definition.
    pub(super) fn class_specifier(&mut self) -> Result<Type> {
        let keyword = self.bump();
        let mut attributes = Specifiers::default();
        while self.attribute(&mut attributes)? {}
        let is_declared_here =
            matches!(self.ahead(1), sym::LBRACE | sym::COLON | sym::FINAL | sym::SEMICOLON);
        if self.peek().is_name() && !is_declared_here && self.peek_name(self.ahead(0)).is_some() {
            let name = self.name()?;
            let undefined = |ty| {
                self.types
                    .class_id(ty)
                    .filter(|it| self.types[*it].body.is_none() && self.types[*it].origin.is_none())
            };
            return match name.entity {
                Some(Entity::Type(ty)) if !matches!(self.ahead(0), sym::LBRACE | sym::COLON) => Ok(ty),
                // `struct Outer::Inner { … }`
                Some(Entity::Type(ty))
                    if attributes.align == 0 && !attributes.is_packed && undefined(ty).is_some() =>
                {
                    if let Some(class) = undefined(ty) {
                        self.types[class].is_union = keyword.symbol == sym::UNION;
                        self.types[class].body = Some(self.skip_class_body()?);
                    }
                    Ok(ty)
                }
                _ => Err(self.unsupported(name.token.at, "This way of naming a class", "这种类名写法")),
            };
        }
        let name = if self.peek().is_name() { self.bump() } else { Token { symbol: sym::EMPTY, ..keyword } };
        // `struct Name* pointer` in a class or a parameter list declares the name in the namespace.
        let is_mention = name.symbol != sym::EMPTY && !is_declared_here;
        if is_mention && let Some(Entity::Type(ty)) = self.find_with(Sight::Later, None, name.symbol) {
            return Ok(ty);
        }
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
            class.is_union = keyword.symbol == sym::UNION;
            class.align = attributes.align.max(1);
            if attributes.is_packed {
                class.packing = 1;
            }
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
            && let Some((body, bindings)) =
                self.outside_substitution(|this| this.specialization(template, &arguments))?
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
        let ty = self.types.intern(Shape::Class(class));
        let fresh = self.types[class].clone();
        self.types[class].progress = Progress::Underway;
        self.bind(scope, name, Entity::Type(ty));
        let result =
            self.outside_substitution(|this| this.elsewhere(body, scope, |this| this.class_body(class)));
        if result.is_err() {
            // Whoever needs it next meets the same fault, in a scope without the members so far.
            let parent = self.scope(scope).parent.unwrap_or(ScopeId::GLOBAL);
            self.types[class] = Class { scope: self.new_scope(parent, ScopeKind::Class(class)), ..fresh };
            return result;
        }
        let class = &mut self.types[class];
        let end_of_data = class.size;
        class.size = end_of_data.max(1).next_multiple_of(class.align);
        class.is_pod &= !class.needs_construction;
        let lends_padding = end_of_data == 0 || (!class.is_pod && class.at.is_users());
        class.data_size = if lends_padding { end_of_data } else { class.size };
        class.progress = Progress::Done;
        Ok(())
    }

    /// Completes a class for what that may bring into sight. A use that needs it will meet its fault again.
    pub(super) fn complete_if_possible(&mut self, class: ClassId) -> Result<()> {
        let substitution = self.substitution;
        let result = tentative(self.complete(class, self.wanted_at));
        self.substitution = substitution;
        result.map(drop)
    }

    /// The bases and members at the cursor.
    fn class_body(&mut self, class: ClassId) -> Result<()> {
        let start = self.context.next;
        let is_key =
            |index: &usize| matches!(self.token(*index).symbol, sym::CLASS | sym::STRUCT | sym::UNION);
        let key = (0..start).rfind(is_key).unwrap_or(start);
        if self.types[class].origin.is_some() {
            // A template's attributes may depend on its arguments.
            let mut attributes = Specifiers::default();
            self.context.next = key + 1;
            while self.attribute(&mut attributes)? {}
            self.context.next = start;
            self.types[class].align = attributes.align.max(1);
            self.types[class].packing = if attributes.is_packed { 1 } else { u64::MAX };
        }
        let pragma = self.packings.iter().rfind(|(token, _)| *token < start);
        self.types[class].packing = self.types[class].packing.min(pragma.map_or(u64::MAX, |it| it.1));
        if self.token(key).symbol == sym::CLASS {
            self.types[class].access = Access::Private;
        }
        self.eat(sym::FINAL);
        if self.eat(sym::COLON) {
            self.base_class(class)?;
        }
        let members = self.context.next..self.after(self.context.next) - 1;
        self.expect(sym::LBRACE)?;
        if self.types[class].at.is_users() {
            self.types[class].has_friends =
                self.tokens[members.clone()].iter().any(|it| it.symbol == sym::FRIEND);
        }
        self.declarations_until(members.end)?;
        if self.types[class].at.is_users() && self.may_keep_own_address(class, members) {
            self.types[class].may_point_to_itself = true;
        }
        Ok(())
    }

    /// Whether a pointer or reference in `class` may be made to point into the same object. The signs are that the
    /// class uses `this` as a value, or sets such a field to the address of another.
    fn may_keep_own_address(&self, id: ClassId, members: Range<usize>) -> bool {
        let class = &self.types[id];
        let is_address = |ty| self.types.is_address(ty) || self.types.referent(ty).is_some();
        let symbol = |index: usize| self.token(index).symbol;
        let names_storage = |index: usize| {
            class
                .fields
                .iter()
                .filter(|field| field.name == symbol(index))
                .any(|field| symbol(index - 1) == sym::AMP || self.types.elements(field.ty).is_some())
        };
        let is_set_inwards = |index: usize| {
            class.fields.iter().any(|field| field.name == symbol(index) && is_address(field.ty))
                && matches!(symbol(index + 1), sym::LPAREN | sym::LBRACE | sym::ASSIGN)
                && (names_storage(index + 2) || (symbol(index + 2) == sym::AMP && names_storage(index + 3)))
        };
        let is_own_address = |index: usize| {
            symbol(index) == sym::THIS
                && matches!(symbol(index - 1), sym::LPAREN | sym::LBRACE | sym::ASSIGN)
                && matches!(symbol(index + 1), sym::RPAREN | sym::RBRACE | sym::SEMICOLON)
        };
        class.fields.iter().any(|field| is_address(field.ty))
            && members.into_iter().any(|index| is_own_address(index) || is_set_inwards(index))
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
        let mut access = self.types[class].access;
        if matches!(self.ahead(0), sym::PUBLIC | sym::PRIVATE | sym::PROTECTED) {
            access = Access::spelled(self.bump().symbol);
        }
        self.types[class].hides_base = access != Access::Public;
        let start = self.context.next;
        let at = self.peek().at;
        if self.is(sym::VIRTUAL) {
            return Err(self.unsupported(at, "A virtual base", "虚基类"));
        }
        let base = self.required_type_id()?.plain();
        if self.is(sym::COMMA) {
            return Err(self.unsupported(at, "Multiple inheritance", "多重继承"));
        }
        let align = self.layout_of(base, at)?.1;
        let Some(&Class { scope, data_size, .. }) = self.types.class(base) else {
            return Err(self.error(at, say!("A base must be a class.", "基类必须是类。")));
        };
        // A member of the enclosing template stands for what depends on its parameters.
        let is_member = self.locate(self.token(start).symbol, |_| true).is_some_and(|(home, _)| {
            matches!(self.scope(home).kind, ScopeKind::Class(_)) && self.is_in_template(home)
        });
        let is_dependent = at.is_users()
            && (self.names_template_parameter(start..self.context.next)
                || (is_member && self.is_in_template(scope)));
        self.scope_mut(self.types[class].scope).usings.push(scope);
        self.inherit_needs(class, base);
        let class = &mut self.types[class];
        class.base = Some(base);
        class.has_dependent_base = is_dependent;
        class.is_pod = false;
        class.size = data_size;
        class.align = class.align.max(align.min(class.packing));
        Ok(())
    }

    pub(super) fn names_template_parameter(&self, tokens: Range<usize>) -> bool {
        self.is_instantiating()
            && tokens.into_iter().any(|index| {
                self.token(index).is_name()
                    && !matches!(self.token(index - 1).symbol, sym::SCOPE | sym::DOT | sym::ARROW)
                    && self.is_template_parameter(self.token(index).symbol)
            })
    }

    /// `using Base::Base;`
    pub(super) fn inherit_constructors(&mut self, class: ClassId) -> Result<()> {
        let at = self.peek().at;
        let base = self.types[class].base.unwrap_or(Type::VOID);
        if !self.constructors(base, at)?.is_empty() {
            return Err(self.unsupported(at, "Inheriting constructors", "继承构造函数"));
        }
        self.skip_past_semicolon()
    }

    pub(super) fn inherit_needs(&mut self, class: ClassId, part: Type) {
        if let Some(&Class {
            needs_construction,
            needs_copying,
            needs_destruction,
            has_users_destructor,
            has_users_copying,
            may_point_to_itself,
            is_pod,
            ..
        }) = self.types.innermost_class(part)
        {
            let class = &mut self.types[class];
            class.needs_construction |= needs_construction;
            class.needs_copying |= needs_copying;
            class.needs_destruction |= needs_destruction;
            class.has_users_destructor |= has_users_destructor;
            class.has_users_copying |= has_users_copying;
            class.may_point_to_itself |= may_point_to_itself;
            class.is_pod &= is_pod;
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
        let is_reference = self.types.referent(ty).is_some();
        // Two objects of one type never share an address, even if one is an empty base.
        let meets_base = self.types[id].size == 0 && self.starts_with_base_of(id, ty);
        let class = &mut self.types[id];
        let align = if specifiers.is_packed { 1 } else { align.min(class.packing) }.max(specifiers.align);
        let start = class.size + u64::from(meets_base);
        let offset = if class.is_union { 0 } else { start.next_multiple_of(align) };
        class.size = class.size.max(offset + size);
        class.align = class.align.max(align);
        class.is_pod &= class.access == Access::Public && !is_reference;
        class.needs_construction |= initializer.is_some();
        class.fields.push(Field { name: name.symbol, ty, offset, initializer });
        if class.size > u64::from(u32::MAX >> 1) {
            return Err(self.diagnostic(
                Kind::OverBudget,
                name.at,
                say!("This class is larger than 2 GiB.", "这个类超过了 2 GiB。"),
            ));
        }
        self.declare(name, Entity::Field(id, name.symbol))?;
        if let Some(member) = self.members.get_mut(&(self.context.scope, name.symbol)) {
            member.is_mutable = specifiers.is_mutable;
            member.is_dependent = specifiers.is_dependent;
        }
        Ok(())
    }

    /// Whether an object of type `ty` has a part at its start whose class is a base of `class`.
    fn starts_with_base_of(&self, class: ClassId, ty: Type) -> bool {
        let mut parts = alloc::vec![ty];
        while let Some(part) = parts.pop() {
            let Some(inner) = self.types.innermost_class(part) else { continue };
            if self.lineage(class).skip(1).any(|base| self.types[base].scope == inner.scope) {
                return true;
            }
            parts.extend(
                inner
                    .fields
                    .first()
                    .filter(|it| it.offset == 0)
                    .map(|it| it.ty)
                    .into_iter()
                    .chain(inner.base),
            );
        }
        false
    }
}
