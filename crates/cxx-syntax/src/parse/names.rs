//! Qualified names and template arguments, and what a name means to the grammar ([temp.names]).

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::diagnostic::Result;

use super::{NameKind, Parser, named};
use crate::tree::{Argument, ExprKind, Mentions, Name, Part, Root, Span, TypeExpr, Word};
use crate::{Symbol, TokenKind, operators, sym};

/// A name that the piece itself declares. A using-directive has the symbol of `using`.
pub(super) struct LocalName {
    symbol: Symbol,
    kind: NameKind,
    /// What an alias or a using-directive stands for, if [`Names`](super::Names) can tell more about that.
    target: Option<Rc<Name>>,
}

#[derive(Clone)]
pub(super) struct ReadName {
    name: Rc<Name>,
    kind: Option<NameKind>,
}

/// Where a name stands, which settles a `<` after one whose meaning is not known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Context {
    Type,
    Expression,
    /// After `.` or `->`.
    Member,
}

/// Whether an `&&` or a `||` joins it, which makes it the middle of two comparisons rather than an argument.
pub(super) fn is_logical(argument: &Argument) -> bool {
    let Argument::Expr(expr) = argument else { return false };
    matches!(&expr.kind, ExprKind::Binary(operator, ..) if matches!(operator.symbol, sym::AND | sym::OR))
}

impl Parser<'_> {
    pub(super) fn declare(&mut self, word: Word, kind: NameKind) {
        self.declare_alias(word, kind, None);
    }

    pub(super) fn declare_alias(&mut self, word: Word, kind: NameKind, target: Option<&Rc<Name>>) {
        let target = target.filter(|target| !self.mentions_local(target.span)).cloned();
        self.locals.push(LocalName { symbol: word.symbol, kind, target });
        self.declaring_tokens.push(word.index);
    }

    fn local(&self, symbol: Symbol) -> Option<&LocalName> {
        self.locals.iter().rev().find(|local| local.symbol == symbol)
    }

    fn mentions_local(&self, span: Span) -> bool {
        !self.locals.is_empty() && self.unqualified_names(span).any(|word| self.local(word.symbol).is_some())
    }

    pub(super) fn unqualified_names(&self, span: Span) -> impl Iterator<Item = Word> {
        let follows_qualifier = |index: u32| {
            let mut before = index.saturating_sub(1);
            before -= u32::from(before > 0 && self.token(before).symbol == sym::TEMPLATE);
            matches!(self.token(before).symbol, sym::DOT | sym::ARROW | sym::SCOPE)
        };
        (span.start..span.end)
            .filter(move |index| self.token(*index).is_name() && !follows_qualifier(*index))
            .map(|index| self.word(index))
    }

    /// The names that a `...` after `pattern` may expand.
    pub(super) fn expansion_of(&mut self, pattern: Span) -> Mentions {
        let is_inner =
            |inner: &&Span| **inner != pattern && pattern.start <= inner.start && inner.end <= pattern.end;
        let inner: Vec<Span> = self.expanded.iter().rev().take(64).filter(is_inner).copied().collect();
        let is_free = |word: &Word| !inner.iter().any(|inner| (inner.start..inner.end).contains(&word.index));
        let mentions = self.unqualified_names(pattern).filter(is_free).collect();
        self.expanded.push(pattern);
        mentions
    }

    /// Reads the `...` that may follow the pattern that began at `start`.
    pub(super) fn ellipsis(&mut self, start: u32) -> Option<Mentions> {
        let pattern = self.since(start);
        self.eat(sym::ELLIPSIS).then(|| self.expansion_of(pattern))
    }

    /// What a name that has been read means, with its template arguments.
    pub(super) fn kind_of(&mut self, name: &Name) -> NameKind {
        if name.has_typename {
            return NameKind::Type;
        }
        let is_it = |read: &&ReadName| read.name.span == name.span;
        if let Some(kind) = self.read_names.get(&name.span.start).filter(is_it).and_then(|read| read.kind) {
            return kind;
        }
        let kind = match self.classify(name) {
            NameKind::TypeTemplate if name.last.arguments.is_some() => NameKind::Type,
            NameKind::ValueTemplate if name.last.arguments.is_some() => NameKind::Value,
            kind => kind,
        };
        if let Some(read) =
            self.read_names.get_mut(&name.span.start).filter(|read| read.name.span == name.span)
        {
            read.kind = Some(kind);
        }
        kind
    }

    fn classify(&mut self, name: &Name) -> NameKind {
        if !self.token(name.last.word.index).is_name() {
            return NameKind::Value;
        }
        let first = name.qualifiers.first().unwrap_or(&name.last);
        let local = self.local(first.word.symbol).filter(|_| matches!(name.root, Root::Here));
        match local {
            Some(local) if !name.is_qualified() => return local.kind,
            Some(LocalName { target: Some(target), .. }) if first.arguments.is_none() => {
                let target = target.clone();
                return self.classify_inside(&target, &name.qualifiers[1..], name);
            }
            _ if self.mentions_local(Span { start: name.span.start, end: name.last.word.index }) => {
                return NameKind::Unresolved;
            }
            _ => {}
        }
        let mut kind = self.names.classify(name);
        for index in 0..self.locals.len() {
            let local = &self.locals[index];
            if let (NameKind::Unresolved, sym::USING, Some(target)) = (kind, local.symbol, &local.target) {
                kind = self.classify_inside(&target.clone(), &name.qualifiers, name);
            }
        }
        kind
    }

    /// The meaning of `outer::qualifiers::name`.
    fn classify_inside(&mut self, outer: &Name, qualifiers: &[Part], name: &Name) -> NameKind {
        if qualifiers.iter().any(|part| part.arguments.is_some()) {
            return NameKind::Unresolved;
        }
        let qualifiers = outer.qualifiers.iter().chain([&outer.last]).chain(qualifiers).cloned().collect();
        self.names.classify(&Name { root: outer.root.clone(), qualifiers, ..name.clone() })
    }

    /// Whether `decltype(…)::` is next.
    pub(super) fn starts_decltype_qualifier(&self) -> bool {
        self.is(sym::DECLTYPE) && self.token(self.source.after(self.next + 1)).symbol == sym::SCOPE
    }

    pub(super) fn starts_name(&self) -> bool {
        self.peek().is_name() || matches!(self.ahead(0), sym::SCOPE | sym::OPERATOR | sym::TYPENAME)
    }

    /// Reads a name. It stops before the `::*` of a pointer to a member.
    pub(super) fn name(&mut self, context: Context) -> Result<Rc<Name>> {
        let start = self.next;
        let is_reusable =
            |read: &&ReadName| context != Context::Type || self.token(read.name.span.end).symbol != sym::LESS;
        if let Some(read) = self.read_names.get(&start).filter(is_reusable) {
            self.next = read.name.span.end;
            return Ok(read.name.clone());
        }
        let has_typename = self.eat(sym::TYPENAME);
        let context = if has_typename { Context::Type } else { context };
        let root = match self.ahead(0) {
            sym::DECLTYPE => Root::Decltype(self.decltype_operand()?),
            sym::SCOPE => Root::Global,
            _ => Root::Here,
        };
        if !matches!(root, Root::Here) {
            self.expect(sym::SCOPE)?;
        }
        let mut name =
            Name { root, qualifiers: Vec::new(), last: self.part()?, span: self.since(start), has_typename };
        loop {
            if self.is(sym::LESS) {
                name.last.arguments = self.arguments_after(&name, context)?;
            }
            if !self.is(sym::SCOPE)
                || self.ahead(1) == sym::STAR
                || !self.token(name.last.word.index).is_name()
            {
                break;
            }
            self.bump();
            let part = self.part()?;
            name.qualifiers.push(core::mem::replace(&mut name.last, part));
        }
        name.span = self.since(start);
        let name = Rc::new(name);
        if context != Context::Type || name.span.end - start > 3 {
            self.read_names.insert(start, ReadName { name: name.clone(), kind: None });
        }
        Ok(name)
    }

    fn part(&mut self) -> Result<Part> {
        let has_template_keyword = self.eat(sym::TEMPLATE);
        let word = self.word(self.next);
        let part = match word.symbol {
            sym::OPERATOR => self.operator_name()?,
            sym::TILDE => {
                self.bump();
                let class = self.identifier()?;
                if self.is(sym::LESS) {
                    self.template_arguments()?;
                }
                let ty = Some(Rc::new(TypeExpr::Named(named(class))));
                Part { ty, ..Word { symbol: sym::DESTRUCTOR, ..word }.into() }
            }
            _ => self.identifier()?.into(),
        };
        Ok(Part { has_template_keyword, ..part })
    }

    fn operator_name(&mut self) -> Result<Part> {
        let keyword = self.bump();
        let (symbol, len) = match (self.ahead(0), self.ahead(1)) {
            (sym::LPAREN, sym::RPAREN) => (sym::CALL, 2),
            (sym::LBRACKET, sym::RBRACKET) => (sym::SUBSCRIPT, 2),
            (sym::ARROW, sym::STAR) => (sym::ARROW_STAR, 2),
            (symbol @ (sym::NEW | sym::DELETE), sym::LBRACKET) => (symbol, 3),
            (symbol @ (sym::NEW | sym::DELETE), _) => (symbol, 1),
            _ if self.peek().kind == TokenKind::String => return Err(self.unsupported("operator\"\"")),
            (symbol, _) if self.peek().kind == TokenKind::Punctuation && symbol != sym::SCOPE => {
                operators::infix(self.source.tokens(Span { start: self.next, end: self.end }))
            }
            _ => {
                let ty = Some(self.conversion_type()?);
                return Ok(Part { ty, ..Word { symbol: sym::CONVERSION, ..keyword }.into() });
            }
        };
        self.next += len as u32;
        Ok(Word { symbol, ..keyword }.into())
    }

    /// Reads the `<…>` at the cursor, unless its `<` is an operator.
    fn arguments_after(&mut self, name: &Name, context: Context) -> Result<Option<Rc<[Argument]>>> {
        let is_operator = !self.token(name.last.word.index).is_name();
        if context == Context::Type || name.last.has_template_keyword || is_operator {
            return self.template_arguments().map(Some);
        }
        match if context == Context::Member { NameKind::Unresolved } else { self.classify(name) } {
            NameKind::TypeTemplate | NameKind::ValueTemplate => self.template_arguments().map(Some),
            // A class template's own name is both.
            NameKind::Type => self.template_arguments().map(Some),
            NameKind::Unresolved if self.may_close_angles() => self.attempt(|this| {
                let arguments = this.template_arguments()?;
                Ok(this.are_plainly_arguments(&arguments, context).then_some(arguments))
            }),
            _ => Ok(None),
        }
    }

    /// Whether a `>` follows before the phrase ends. It spares most comparisons a failed attempt.
    fn may_close_angles(&self) -> bool {
        let mut index = self.next;
        for _ in 0..256 {
            match self.token(index).symbol {
                sym::GREATER => return true,
                sym::SEMICOLON | sym::RPAREN | sym::RBRACKET | sym::RBRACE | sym::EMPTY => break,
                _ => index = self.source.after(index),
            }
        }
        false
    }

    /// Whether the `<…>` before the cursor would make no sense as two comparisons.
    fn are_plainly_arguments(&self, arguments: &[Argument], context: Context) -> bool {
        if arguments.is_empty() || arguments.iter().any(|argument| matches!(argument, Argument::Type(_))) {
            return true;
        }
        let token = self.peek();
        let is_declarator = || {
            token.is_name()
                && matches!(
                    self.ahead(1),
                    sym::SEMICOLON | sym::ASSIGN | sym::LBRACE | sym::LPAREN | sym::COMMA | sym::LBRACKET
                )
                && arguments.len() == 1
        };
        !arguments.iter().any(is_logical)
            && match token.symbol {
                sym::LPAREN | sym::SCOPE | sym::LAUNCH => true,
                _ if context == Context::Member => false,
                sym::LBRACE
                | sym::RPAREN
                | sym::COMMA
                | sym::SEMICOLON
                | sym::AND
                | sym::OR
                | sym::QUESTION => true,
                sym::GREATER => self.is_in_angles,
                _ => is_declarator(),
            }
    }

    /// Reads `<…>`.
    pub fn template_arguments(&mut self) -> Result<Rc<[Argument]>> {
        self.expect(sym::LESS)?;
        self.separated(sym::GREATER, Self::expandable_argument).map(Rc::from)
    }

    pub(super) fn expandable_argument(&mut self) -> Result<Argument> {
        let start = self.next;
        let argument = self.argument()?;
        Ok(match self.ellipsis(start) {
            Some(mentions) => Argument::Expansion(Box::new(argument), mentions),
            None => argument,
        })
    }

    /// Whether it has the form `bool(T::value)`. Without `typename`, a member of an unknown class is no type.
    fn takes_unknown_member(&mut self, ty: &TypeExpr) -> bool {
        let TypeExpr::Function { returns, prototype } = ty else { return false };
        match (&**returns, &prototype.parameters[..]) {
            (TypeExpr::Void, _) => false,
            (_, [only]) => {
                matches!(&*only.ty, TypeExpr::Named(name) if name.is_qualified() && self.kind_of(name) == NameKind::Unresolved)
            }
            _ => false,
        }
    }

    /// A type or an expression. What can be both is a type ([temp.arg]/2), but a bare name is left open.
    pub(super) fn argument(&mut self) -> Result<Argument> {
        let ends = |symbol| {
            matches!(symbol, sym::COMMA | sym::GREATER | sym::RPAREN | sym::ELLIPSIS | sym::SEMICOLON)
        };
        let start = self.next;
        let may_be_type = if self.starts_name() || self.starts_decltype_qualifier() {
            let name = self.name(Context::Expression)?;
            let after = self.ahead(0);
            let is_type = match after {
                _ if name.has_typename => true,
                _ if ends(after) => false,
                sym::STAR | sym::AMP | sym::AND if ends(self.ahead(1)) || self.ahead(1) == sym::CONST => true,
                sym::CONST | sym::VOLATILE | sym::SCOPE => true,
                _ => self.kind_of(&name) == NameKind::Type,
            };
            self.next = start;
            is_type
        } else {
            self.starts_specifier()
        };
        if may_be_type
            && let Some(ty) = self.attempt(|this| {
                let ty = this.type_id()?;
                // `Kind(value)` is a cast, and no function's type.
                let is_cast = matches!(*ty, TypeExpr::Function { .. })
                    && (this.starts_with_value(&ty) || this.takes_unknown_member(&ty));
                Ok((!is_cast && ends(this.ahead(0))).then_some(ty))
            })?
        {
            return Ok(Argument::Type(ty));
        }
        self.assignment().map(Argument::Expr)
    }
}
