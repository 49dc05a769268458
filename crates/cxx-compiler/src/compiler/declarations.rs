//! Declarations in namespaces and classes.

use super::heads::Head;
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::specifiers::Specifiers;
use super::{Compiler, Type};
use crate::diagnostic::{Kind, Result, say};
use crate::syntax::{TokenKind, literal, sym};

impl Compiler {
    pub(super) fn declarations_until(&mut self, end: usize) -> Result<()> {
        while self.context.next < end {
            self.nested(Self::declaration)?;
        }
        Ok(())
    }

    fn declaration(&mut self) -> Result<()> {
        let start = self.context.next;
        match (self.ahead(0), self.ahead(1)) {
            (sym::SEMICOLON, _) => self.expect(sym::SEMICOLON),
            (sym::NAMESPACE, _) | (sym::INLINE, sym::NAMESPACE) => self.namespace(),
            (sym::EXTERN, _)
                if self.token(start + 1).kind == TokenKind::String && self.ahead(2) == sym::LBRACE =>
            {
                self.context.next += 2;
                self.braced_declarations()
            }
            (sym::PUBLIC | sym::PRIVATE | sym::PROTECTED, sym::COLON) if self.current_class().is_some() => {
                self.context.next += 2;
                Ok(())
            }
            (sym::TEMPLATE, sym::LESS) => self.template_declaration(),
            // An explicit instantiation.
            (sym::TEMPLATE, _) | (sym::EXTERN, sym::TEMPLATE) | (sym::FRIEND, sym::CLASS | sym::STRUCT) => {
                self.skip_past_semicolon()
            }
            (sym::STATIC_ASSERT, _) => self.static_assertion(),
            (symbol, _) if &*self.text(symbol) == "__pragma_pack" => self.pragma_pack(),
            (sym::USING, _) => self.deferring_refusal(Self::using),
            _ => match self.scan_head() {
                Some(head) if self.is_function(&head) && !self.is(sym::TYPEDEF) => {
                    self.function_or_macro(head)
                }
                _ => self.deferring_refusal(Self::simple_declaration),
            },
        }
    }

    fn braced_declarations(&mut self) -> Result<()> {
        let end = self.after(self.context.next) - 1;
        self.expect(sym::LBRACE)?;
        self.declarations_until(end)?;
        self.expect(sym::RBRACE)
    }

    /// What is not supported at namespace scope counts only if its name is used, since host code has much of that.
    fn deferring_refusal(&mut self, parse: fn(&mut Self) -> Result<()>) -> Result<()> {
        let context = self.context;
        match parse(self) {
            Err(refusal) if refusal.kind == Kind::Unsupported && self.current_class().is_none() => {
                self.context = context;
                if let Some(head) = self.scan_head() {
                    self.bind(context.scope, head.name.symbol, Entity::Refused(self.refusals.len() as u32));
                    self.refusals.push(*refusal);
                }
                self.skip_past_semicolon()
            }
            result => result,
        }
    }

    /// Outside a class, `NAME(…)` with no type before it is a macro of some framework, which registers something
    /// that a run does not use.
    fn function_or_macro(&mut self, head: Head) -> Result<()> {
        if head.unqualified != head.start || self.current_class().is_some() {
            return self.function_declaration(head, &[]);
        }
        self.context.next = self.after(head.parameters);
        while self.is(sym::DOT) && self.ahead(2) == sym::LPAREN {
            self.context.next = self.after(self.context.next + 2);
        }
        if self.is(sym::LBRACE) {
            self.skip();
        }
        Ok(())
    }

    fn namespace(&mut self) -> Result<()> {
        let is_inline = self.eat(sym::INLINE);
        self.bump();
        let outer = self.context.scope;
        if self.ahead(1) == sym::ASSIGN {
            let alias = self.expect_name()?;
            self.bump();
            let name = self.name()?;
            let scope = self.scope_of(&name)?;
            self.declare(alias, Entity::Namespace(scope))?;
            return self.expect(sym::SEMICOLON);
        }
        while !self.is(sym::LBRACE) {
            let (name, around) = (self.expect_name()?, self.context.scope);
            self.context.scope = match self.own(around, name.symbol) {
                Some(Entity::Namespace(scope)) if self.scope(scope).parent == Some(around) => scope,
                _ => {
                    // A namespace of the library's is extended by one that uses it.
                    let extended = self.find_in(around, name.symbol);
                    let scope = self.new_scope(around, ScopeKind::Namespace);
                    if let Some(Entity::Namespace(extended)) = extended {
                        self.scope_mut(scope).usings.push(extended);
                    }
                    self.declare(name, Entity::Namespace(scope))?;
                    scope
                }
            };
            if self.enclosing(around).count() > crate::limits::MAX_NESTING as usize {
                return Err(self.exhausted());
            }
            if !self.eat(sym::SCOPE) {
                break;
            }
        }
        if is_inline {
            let inner = self.context.scope;
            self.scope_mut(outer).usings.push(inner);
        }
        self.braced_declarations()?;
        self.context.scope = outer;
        Ok(())
    }

    pub(super) fn using(&mut self) -> Result<()> {
        self.bump();
        if self.eat(sym::NAMESPACE) {
            let name = self.name()?;
            let (used, scope) = (self.scope_of(&name)?, self.context.scope);
            self.scope_mut(scope).usings.retain(|known| *known != used);
            self.scope_mut(scope).usings.push(used);
        } else if self.ahead(1) == sym::ASSIGN {
            let name = self.expect_name()?;
            self.bump();
            let ty = self.required_type_id().and_then(|ty| self.function_type(ty))?;
            self.declare(name, Entity::Type(ty))?;
        } else {
            self.eat(sym::TYPENAME);
            if let Some(class) =
                self.current_class().filter(|_| self.ahead(1) == sym::SCOPE && self.ahead(0) == self.ahead(2))
            {
                return self.inherit_constructors(class);
            }
            let name = self.name()?;
            match name.entity.ok_or_else(|| self.undeclared(&name))? {
                Entity::Functions(_) => {
                    for declaration in self.members_of(name.entity) {
                        self.add_overload(self.context.scope, name.token.symbol, declaration);
                    }
                }
                entity => self.declare(name.token, entity)?,
            }
        }
        self.expect(sym::SEMICOLON)
    }

    pub(super) fn static_assertion(&mut self) -> Result<()> {
        let at = self.bump().at;
        let end = self.after(self.context.next);
        self.expect(sym::LPAREN)?;
        let condition = self.assignment()?;
        let condition = self.condition(condition)?;
        if self.required_constant(&condition)? == 0 {
            let reason = self.token(self.context.next + 1);
            let reason = if reason.kind == TokenKind::String {
                literal::unescape(&self.text(reason.symbol))
            } else {
                [].into()
            };
            let reason = alloc::string::String::from_utf8_lossy(&reason);
            return Err(self.diagnostic(
                Kind::Compile,
                at,
                say!("A static assertion fails. {reason}", "静态断言失败。{reason}"),
            ));
        }
        self.context.next = end;
        self.expect(sym::SEMICOLON)
    }

    fn pragma_pack(&mut self) -> Result<()> {
        self.bump();
        self.expect(sym::LPAREN)?;
        let words = self.separated(sym::RPAREN, |this| Ok(this.bump()).map(|word| this.text(word.symbol)))?;
        if words.first().is_none_or(|first| &**first != "push") {
            self.packing.pop();
        }
        let current = self.packing.last().copied().unwrap_or(u64::MAX);
        match words.last().map(|last| (last.parse::<u64>(), &**last)) {
            Some((Ok(packing), _)) if packing.is_power_of_two() => self.packing.push(packing),
            Some((_, "push")) => self.packing.push(current),
            _ => {}
        }
        Ok(())
    }

    /// Types, globals and fields.
    fn simple_declaration(&mut self) -> Result<()> {
        let mut specifiers = self.specifiers()?;
        let base = self.required_type(&specifiers)?;
        if self.eat(sym::SEMICOLON) {
            return match (
                self.types.class_id(base).filter(|inner| self.types[*inner].name == sym::EMPTY),
                self.current_class(),
            ) {
                (Some(inner), Some(class)) => self.add_anonymous_member(class, inner, base),
                _ => Ok(()),
            };
        }
        loop {
            self.declared_name(&mut specifiers, base)?;
            if !self.eat(sym::COMMA) {
                return self.expect(sym::SEMICOLON);
            }
        }
    }

    fn declared_name(&mut self, specifiers: &mut Specifiers, base: Type) -> Result<()> {
        let (name, ty) = self.declarator(base, true)?;
        let name = name.ok_or_else(|| self.expected("a name", "名字"))?;
        if self.is(sym::SCOPE) {
            return self.static_member_definition(name);
        }
        while self.attribute(specifiers)? {}
        if self.is(sym::COLON) {
            return Err(self.unsupported(name.at, "A bit-field", "位域"));
        }
        if specifiers.is_typedef {
            if let Some(class) = self.types.class_id(ty).filter(|class| self.types[*class].name == sym::EMPTY)
            {
                self.types[class].name = name.symbol;
            }
            return self.declare(name, Entity::Type(ty));
        }
        let initializer = self.context.next;
        self.skip_initializer();
        match self.current_class().filter(|_| !specifiers.is_static) {
            Some(class) => self.add_field(
                class,
                name,
                ty,
                (initializer < self.context.next).then_some(initializer),
                specifiers,
            ),
            None => self.declare_global(name, ty, initializer, specifiers),
        }
    }

    pub(super) fn skip_initializer(&mut self) {
        match self.ahead(0) {
            sym::ASSIGN => self.skip_expression(),
            sym::LPAREN | sym::LBRACE => self.skip(),
            _ => {}
        }
    }

    /// The namespace that `scope` is or lies in.
    pub(super) fn namespace_around(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope)
            .find(|scope| self.scope(*scope).kind == ScopeKind::Namespace)
            .unwrap_or(ScopeId::GLOBAL)
    }
}
