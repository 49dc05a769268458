//! Declarations, in namespaces, classes and blocks ([dcl.dcl], [temp]).

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::diagnostic::Result;

use super::declarators::Naming;
use super::names::Context;
use super::tags::access;
use super::{NameKind, Parser, named};
use crate::tree::{
    Argument, Declaration, Declarator, Deferred, Definition, Initializer, LayoutAttributes, Name, Specifiers,
    Tag, TemplateHeader, TemplateParameter, TemplateParameterKind, TypeExpr, UsedName, Word,
};
use crate::{Symbol, TokenKind, sym};

impl Parser<'_> {
    /// Reads one declaration of a namespace.
    pub fn next_declaration(&mut self) -> Declaration {
        self.recovering(Self::declaration).unwrap_or_else(Declaration::Broken)
    }

    /// Reads all the members of the class of that name.
    pub fn members(&mut self, class: Symbol) -> Vec<Declaration> {
        self.class = Some(class);
        let mut members = Vec::new();
        while !self.is_at_end() {
            members.push(self.next_declaration());
        }
        members
    }

    pub(super) fn declaration(&mut self) -> Result<Declaration> {
        match (self.ahead(0), self.ahead(1)) {
            (sym::SEMICOLON, _) => {
                self.bump();
                Ok(Declaration::Empty)
            }
            (sym::PRAGMA_PACK, sym::LPAREN) => {
                self.bump();
                Ok(Declaration::Pack(self.skip()))
            }
            (sym::NAMESPACE, _) | (sym::INLINE, sym::NAMESPACE) => self.namespace(),
            (sym::USING, _) => self.using(),
            (sym::STATIC_ASSERT, _) => self.static_assertion(),
            (sym::ASM, _) => Err(self.unsupported("asm")),
            (sym::TEMPLATE, sym::LESS) => self.template(),
            (sym::TEMPLATE, _) | (sym::EXTERN, sym::TEMPLATE) => {
                self.eat(sym::EXTERN);
                self.bump();
                Ok(Declaration::Instantiation(Box::new(self.simple_declaration()?)))
            }
            (sym::EXTERN, _)
                if self.token(self.next + 1).kind == TokenKind::String && self.ahead(2) == sym::LBRACE =>
            {
                self.next += 2;
                Ok(Declaration::Linkage(self.skip()))
            }
            (symbol, sym::COLON) if self.class.is_some() && access(symbol).is_some() => {
                self.next += 2;
                Ok(access(symbol).map_or(Declaration::Empty, Declaration::Access))
            }
            _ => self.simple_declaration(),
        }
    }

    fn namespace(&mut self) -> Result<Declaration> {
        let is_inline = self.eat(sym::INLINE);
        self.bump();
        self.attributes(&mut LayoutAttributes::default())?;
        let mut path = Vec::from([if self.is(sym::LBRACE) { self.invented() } else { self.identifier()? }]);
        if self.eat(sym::ASSIGN) {
            let target = self.name(Context::Type)?;
            self.expect(sym::SEMICOLON)?;
            self.declare_alias(path[0], NameKind::Namespace, Some(&target));
            return Ok(Declaration::NamespaceAlias { name: path[0], target });
        }
        while self.eat(sym::SCOPE) {
            path.push(self.identifier()?);
        }
        self.attributes(&mut LayoutAttributes::default())?;
        if !self.is(sym::LBRACE) || self.is_in_block || self.class.is_some() {
            return Err(self.missing(if self.is(sym::LBRACE) { sym::ASSIGN } else { sym::LBRACE }));
        }
        Ok(Declaration::Namespace { path, is_inline, body: self.skip() })
    }

    fn using(&mut self) -> Result<Declaration> {
        let keyword = self.bump();
        let declaration = if self.eat(sym::NAMESPACE) {
            let target = self.name(Context::Type)?;
            self.declare_alias(keyword, NameKind::Namespace, Some(&target));
            Declaration::UsingDirective(target)
        } else if matches!(self.ahead(1), sym::ASSIGN | sym::LBRACKET | sym::ATTRIBUTE) {
            let name = self.identifier()?;
            self.attributes(&mut LayoutAttributes::default())?;
            self.expect(sym::ASSIGN)?;
            let ty = self.type_id()?;
            self.declare_type(name, &ty);
            Declaration::Alias { name, ty }
        } else {
            let mut names = Vec::new();
            while names.is_empty() || self.eat(sym::COMMA) {
                let name = self.name(Context::Type)?;
                let kind = self.kind_of(&name);
                self.declare_alias(name.last.word, kind, Some(&name));
                names.push(UsedName { pack: self.ellipsis(name.span.start), name });
            }
            Declaration::Using(names)
        };
        self.expect(sym::SEMICOLON).map(|()| declaration)
    }

    fn declare_type(&mut self, name: Word, ty: &TypeExpr) {
        let target = if let TypeExpr::Named(target) = ty { Some(target) } else { None };
        self.declare_alias(name, NameKind::Type, target);
    }

    fn static_assertion(&mut self) -> Result<Declaration> {
        let at = self.bump().at;
        self.expect(sym::LPAREN)?;
        let declaration = self.enclosed(sym::RPAREN, |this| {
            let condition = this.assignment()?;
            let message = if this.eat(sym::COMMA) { this.string_literal() } else { Vec::new() };
            Ok(Declaration::StaticAssert { at, condition, message })
        })?;
        self.expect(sym::SEMICOLON).map(|()| declaration)
    }

    fn template(&mut self) -> Result<Declaration> {
        let mut headers = Vec::new();
        let declaration = self.scoped(|this| {
            while this.is(sym::TEMPLATE) {
                headers.push(this.template_header()?);
            }
            if this.is(sym::USING) { this.using() } else { this.simple_declaration() }
        })?;
        match &declaration {
            Declaration::Alias { name, .. } => self.declare(*name, NameKind::TypeTemplate),
            Declaration::Simple { tag: Some(Tag::Class(class)), .. } => {
                self.declare(class.name.last.word, NameKind::TypeTemplate)
            }
            Declaration::Simple { declarators, .. } => {
                for declarator in declarators.iter().filter(|it| !it.specifiers.lacks_type) {
                    self.declare(declarator.word(), NameKind::ValueTemplate);
                }
            }
            _ => {}
        }
        Ok(Declaration::Template { headers, declaration: Box::new(declaration) })
    }

    fn template_header(&mut self) -> Result<TemplateHeader> {
        self.bump();
        self.expect(sym::LESS)?;
        self.separated(sym::GREATER, Self::template_parameter).map(Rc::from)
    }

    fn template_parameter(&mut self) -> Result<TemplateParameter> {
        let is_template = self.is(sym::TEMPLATE);
        if is_template {
            self.scoped(Self::template_header)?;
        }
        let after_name = self.ahead(1 + u32::from(self.token(self.next + 1).is_name()));
        let is_type = matches!(self.ahead(0), sym::CLASS | sym::TYPENAME)
            && matches!(after_name, sym::COMMA | sym::GREATER | sym::ASSIGN | sym::ELLIPSIS);
        let unnamed = self.invented();
        let mut parameter = TemplateParameter {
            name: unnamed,
            kind: TemplateParameterKind::Type,
            is_pack: false,
            default: None,
        };
        let mut kind = NameKind::Type;
        if is_type {
            self.bump();
            parameter.is_pack = self.eat(sym::ELLIPSIS);
            if self.peek().is_name() {
                parameter.name = self.bump();
            }
            if is_template {
                parameter.kind = TemplateParameterKind::Template;
                kind = NameKind::TypeTemplate;
            }
        } else {
            let base = self.typed_specifiers()?.ty;
            let mut declared = self.declarator(Naming::Optional)?;
            parameter.name = declared.name.as_ref().map_or(unnamed, |name| name.last.word);
            parameter.is_pack = declared.is_pack;
            parameter.kind = TemplateParameterKind::Value(declared.ty(base));
            kind = NameKind::Value;
        }
        if self.eat(sym::ASSIGN) {
            parameter.default = Some(match kind {
                NameKind::Type => Argument::Type(self.type_id()?),
                _ => Argument::Expr(self.assignment()?),
            });
        }
        self.declare(parameter.name, kind);
        Ok(parameter)
    }

    pub(super) fn simple_declaration(&mut self) -> Result<Declaration> {
        let start = self.next;
        let read = self.specifiers(true)?;

        if self.eat(sym::SEMICOLON) {
            return Ok(match &*read.ty {
                TypeExpr::Named(name) | TypeExpr::Elaborated(name) if read.specifiers.is_friend => {
                    Declaration::FriendClass(name.clone())
                }
                _ => Declaration::Simple { tag: read.tag, declarators: Vec::new() },
            });
        }
        if read.specifiers.lacks_type && !self.starts_name() && !self.is(sym::TILDE) {
            return Err(self.expected("a declaration", "声明"));
        }
        let specifiers = Rc::new(read.specifiers);
        let mut declarators = Vec::new();
        loop {
            let mut declarator = self.declared(start, &specifiers, &read.ty)?;
            match declarator.prototype() {
                Some(_) => self.function_definition(&mut declarator)?,
                None => self.variable_initializer(&mut declarator)?,
            }
            let has_body = matches!(declarator.definition, Definition::Body(_));
            declarators.push(Rc::new(declarator));
            if has_body || !self.eat(sym::COMMA) {
                if !has_body {
                    self.expect(sym::SEMICOLON)?;
                }
                return Ok(Declaration::Simple { tag: read.tag, declarators });
            }
        }
    }

    /// Reads a declarator up to its initialiser or its body.
    pub(super) fn declared(
        &mut self,
        start: u32,
        specifiers: &Rc<Specifiers>,
        base: &Rc<TypeExpr>,
    ) -> Result<Declarator> {
        let unnamed = named(self.invented());
        let bracket = u32::from(matches!(self.ahead(0), sym::AMP | sym::AND));
        let is_binding = self.ahead(bracket) == sym::LBRACKET && self.ahead(bracket + 1) != sym::LBRACKET;
        let mut declarator = Declarator {
            specifiers: specifiers.clone(),
            name: unnamed,
            ty: base.clone(),
            initializer: Initializer::None,
            bindings: Vec::new(),
            bit_width: None,
            layout: specifiers.layout.clone(),
            is_override: false,
            is_final: false,
            definition: Definition::None,
            span: self.since(start),
        };
        if is_binding {
            self.structured_binding(&mut declarator)?;
        } else if !(self.is(sym::COLON) && self.class.is_some()) {
            let mut declared = self.declarator(Naming::Required)?;
            declarator.ty = declared.ty(base.clone());
            declarator.name = declared.name.unwrap_or(declarator.name);
            declarator.layout.is_packed |= declared.layout.is_packed;
            declarator.layout.alignment = declared.layout.alignment.or(declarator.layout.alignment);
        }
        declarator.span = self.since(start);
        self.declare_declarator(&declarator);
        Ok(declarator)
    }

    fn declare_declarator(&mut self, declarator: &Declarator) {
        let Name { last, qualifiers, .. } = &*declarator.name;
        let is_overload = declarator.prototype().is_some() && self.class.is_some();
        if declarator.specifiers.is_typedef {
            self.declare_type(last.word, &declarator.ty);
        } else if qualifiers.is_empty() && !is_overload && last.arguments.is_none() {
            // A survey reads a function's body before it is known whether that is a template.
            let is_open = self.survey.is_some() && declarator.prototype().is_some();
            self.declare(last.word, if is_open { NameKind::Unresolved } else { NameKind::Value });
        } else if self.survey.is_some() {
            self.declaring_tokens.push(last.word.index);
        }
    }

    fn structured_binding(&mut self, declarator: &mut Declarator) -> Result<()> {
        use crate::tree::ReferenceKind::{Lvalue, Rvalue};
        if !self.is(sym::LBRACKET) {
            let kind = if self.bump().symbol == sym::AMP { Lvalue } else { Rvalue };
            declarator.ty = Rc::new(TypeExpr::Reference(declarator.ty.clone(), kind));
        }
        self.bump();
        declarator.bindings = self.separated(sym::RBRACKET, Self::identifier)?;
        for word in &declarator.bindings {
            self.declare(*word, NameKind::Value);
        }
        Ok(())
    }

    pub(super) fn variable_initializer(&mut self, declarator: &mut Declarator) -> Result<()> {
        if self.class.is_some() && !self.is_in_block && self.eat(sym::COLON) {
            declarator.bit_width = Some(Box::new(self.conditional()?));
        }
        declarator.initializer = match self.eat(sym::ASSIGN) {
            true => Initializer::Copy(self.nested(Self::initializer_clause)?),
            false => self.direct_initializer()?,
        };
        Ok(())
    }

    /// `(…)`, `{…}` or nothing.
    pub(super) fn direct_initializer(&mut self) -> Result<Initializer> {
        Ok(match self.ahead(0) {
            sym::LPAREN => Initializer::Parentheses(self.call_arguments()?),
            sym::LBRACE => Initializer::Braces(self.initializer_clause()?),
            _ => Initializer::None,
        })
    }

    fn function_definition(&mut self, declarator: &mut Declarator) -> Result<()> {
        while matches!(self.ahead(0), sym::OVERRIDE | sym::FINAL) {
            declarator.is_override |= self.eat(sym::OVERRIDE);
            declarator.is_final |= self.eat(sym::FINAL);
        }
        self.attributes(&mut LayoutAttributes::default())?;
        let start = self.next;
        declarator.definition = match (self.ahead(0), self.ahead(1)) {
            (sym::ASSIGN, sym::DEFAULT) => Definition::Defaulted,
            (sym::ASSIGN, sym::DELETE) => Definition::Deleted,
            (sym::ASSIGN, sym::ZERO) => Definition::Pure,
            (sym::TRY, _) => return Err(self.unsupported("f() try { … }")),
            (sym::LBRACE | sym::COLON, _) if !self.is_in_block => {
                self.skip_member_initializers();
                if !self.is(sym::LBRACE) {
                    return Err(self.missing(sym::LBRACE));
                }
                self.skip();
                declarator.definition = Definition::Body(Deferred::new(self.since(start)));
                self.survey_body(self.since(start), declarator.prototype().map_or(&[], |it| &it.parameters));
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.next += 2;
        Ok(())
    }

    /// The body's brace is the first that follows no name and no `>`.
    fn skip_member_initializers(&mut self) {
        while !self.is_at_end() && !self.is(sym::SEMICOLON) {
            let previous = self.token(self.next - 1);
            let is_initializer = (previous.is_name()
                && !matches!(previous.symbol, sym::OVERRIDE | sym::FINAL))
                || previous.symbol == sym::GREATER;
            let is_last = !matches!(
                self.token(self.source.after(self.next)).symbol,
                sym::COMMA | sym::LBRACE | sym::ELLIPSIS
            );
            if self.is(sym::LBRACE) && (!is_initializer || is_last) {
                return;
            }
            self.skip();
        }
    }
}
