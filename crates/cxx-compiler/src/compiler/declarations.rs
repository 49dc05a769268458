//! Declarations in namespaces and classes.

use super::access::Access;
use super::heads::Head;
use super::scopes::{Directive, Entity, ScopeId, ScopeKind};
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
        if self.current_class().is_none() {
            self.declaration_start = start;
        }
        match (self.ahead(0), self.ahead(1)) {
            (sym::SEMICOLON, _) => self.expect(sym::SEMICOLON),
            (sym::NAMESPACE, _) | (sym::INLINE, sym::NAMESPACE) => self.namespace(),
            (sym::EXTERN, _)
                if self.token(start + 1).kind == TokenKind::String && self.ahead(2) == sym::LBRACE =>
            {
                self.context.next += 2;
                self.braced_declarations()
            }
            (keyword @ (sym::PUBLIC | sym::PRIVATE | sym::PROTECTED), sym::COLON) => {
                let class = self.current_class().ok_or_else(|| self.expected("a type", "类型"))?;
                self.types[class].access = Access::spelled(keyword);
                self.context.next += 2;
                Ok(())
            }
            (sym::TEMPLATE, sym::LESS) => self.template_declaration(),
            // An explicit instantiation.
            (sym::TEMPLATE, _) | (sym::EXTERN, sym::TEMPLATE) | (sym::FRIEND, sym::CLASS | sym::STRUCT) => {
                self.skip_past_semicolon()
            }
            (sym::STATIC_ASSERT, _) => self.static_assertion(),
            (sym::FRIEND, _) if self.ahead(2) == sym::SEMICOLON => self.skip_past_semicolon(),
            (symbol, _) if &*self.text(symbol) == "__pragma_pack" => {
                self.bump();
                self.skip();
                Ok(())
            }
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
                    self.note_unread_variable(&head, &refusal);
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

    pub(super) fn namespace(&mut self) -> Result<()> {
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
            let name = self.expect_name()?;
            let around = self.context.scope;
            self.context.scope = match self.own(around, name.symbol) {
                Some(Entity::Namespace(scope)) if self.scope(scope).parent == Some(around) => scope,
                _ => {
                    // A namespace of the library's is extended by one that uses it.
                    let extended = self.find_in(around, name.symbol);
                    let scope = self.new_scope(around, ScopeKind::Namespace);
                    if let Some(Entity::Namespace(extended)) = extended
                        && self.is_in_library_scope(extended)
                    {
                        self.scope_mut(scope).usings.push(extended);
                        self.scope_mut(extended).extension = Some(scope);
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
            let namespace = self.scope_of(&name)?;
            let token = self.context.next;
            let scope = self.scope_mut(self.context.scope);
            if !name.token.at.is_users() {
                scope.usings.push(namespace);
            } else if scope.directives.iter().all(|known| known.namespace != namespace) {
                scope.directives.push(Directive { namespace, token });
            }
        } else if self.ahead(1) == sym::ASSIGN {
            let name = self.expect_name()?;
            self.bump();
            let start = self.context.next;
            let ty = self.required_type_id().and_then(|ty| self.function_type(ty))?;
            if self.types.pointee(ty).is_none() {
                self.refuse_volatile(start..self.context.next)?;
            }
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
                    self.note_declaration(self.context.scope, name.token, self.context.next);
                    for declaration in self.members_of(name.entity) {
                        // The access is now that of this declaration, which is not followed.
                        self.declarations[declaration.0 as usize].access = Access::Public;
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

    /// Reads every `#pragma pack` ahead, since a class is laid out long after its text was passed.
    pub(super) fn read_packings(&mut self) {
        let Some(pragma) = self.symbols.find("__pragma_pack") else { return };
        let mut pushed = alloc::vec::Vec::new();
        let mut current = u64::MAX;
        for index in 0..self.tokens.len() {
            if self.tokens[index].symbol != pragma || self.token(index + 1).symbol != sym::LPAREN {
                continue;
            }
            let words = &self.tokens[index + 2..self.after(index + 1) - 1];
            if words.is_empty() {
                current = u64::MAX;
            }
            for word in words {
                match &*self.text(word.symbol) {
                    "push" => pushed.push(current),
                    "pop" => current = pushed.pop().unwrap_or(u64::MAX),
                    number => {
                        current =
                            number.parse().ok().filter(|it: &u64| it.is_power_of_two()).unwrap_or(current)
                    }
                }
            }
            self.packings.push((index, current));
        }
    }

    /// Types, globals and fields.
    fn simple_declaration(&mut self) -> Result<()> {
        let start = self.context.next;
        let mut specifiers = self.specifiers()?;
        specifiers.is_dependent = self.is_dependent_type(start);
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
            self.declared_name(specifiers, base)?;
            if !self.eat(sym::COMMA) {
                return self.expect(sym::SEMICOLON);
            }
        }
    }

    fn declared_name(&mut self, mut specifiers: Specifiers, base: Type) -> Result<()> {
        let (name, mut ty) = self.declarator(base, true)?;
        if self.is(sym::COLON) {
            return Err(self.unsupported(name.unwrap_or(self.peek()).at, "A bit-field", "位域"));
        }
        let name = name.ok_or_else(|| self.expected("a name", "名字"))?;
        if specifiers.is_typedef {
            ty = self.function_type(ty)?;
        }
        if self.is(sym::SCOPE) {
            return self.static_member_definition(name);
        }
        while self.attribute(&mut specifiers)? {}
        if specifiers.is_typedef && (specifiers.align != 0 || specifiers.is_packed) {
            return Err(self.unsupported(
                name.at,
                "An alias with an alignment of its own",
                "带对齐属性的类型别名",
            ));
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
                &specifiers,
            ),
            None => self.declare_global(name, ty, initializer, &specifiers),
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
