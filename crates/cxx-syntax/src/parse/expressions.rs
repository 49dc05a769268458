//! Expressions ([expr]).

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::Result;

use super::names::Context;
use super::specifiers::is_type_keyword;
use super::{NameKind, Parser};
use crate::tree::{Argument, CastStyle, Expr, ExprKind, Fold, FoldSide, Span, TypeExpr, Word};
use crate::{Symbol, TokenKind, literal, operators, sym};

const MEMBER_POINTER_PRECEDENCE: u8 = 11;

impl Parser<'_> {
    fn node(&self, kind: ExprKind, at: Position, start: u32) -> Expr {
        Expr { kind, at, span: self.since(start) }
    }

    fn joined(&mut self, operator: Word, left: Expr, right: Expr) -> Result<Expr> {
        self.deepen(1)?;
        let start = left.span.start;
        Ok(self.node(ExprKind::Binary(operator, Box::new(left), Box::new(right)), operator.at, start))
    }

    pub(super) fn expression(&mut self) -> Result<Expr> {
        let mut left = self.assignment()?;
        while self.is(sym::COMMA) && self.ahead(1) != sym::ELLIPSIS {
            let comma = self.bump();
            let right = self.assignment()?;
            left = self.joined(comma, left, right)?;
        }
        Ok(left)
    }

    /// An expression, or a list in braces.
    pub(super) fn initializer_clause(&mut self) -> Result<Expr> {
        if !self.is(sym::LBRACE) {
            return self.assignment();
        }
        let open = self.bump();
        let items = self.separated(sym::RBRACE, |this| {
            let is_index =
                this.is(sym::LBRACKET) && this.token(this.source.after(this.next)).symbol == sym::ASSIGN;
            if is_index || (this.peek().is_name() && this.ahead(1) == sym::COLON) {
                return Err(this.unsupported(if is_index { "{[index] = value}" } else { "{name: value}" }));
            }
            if !this.is(sym::DOT) {
                return this.expandable();
            }
            let dot = this.bump();
            let field = this.identifier()?;
            this.eat(sym::ASSIGN);
            let value = Box::new(this.initializer_clause()?);
            Ok(this.node(ExprKind::Designated(field, value), field.at, dot.index))
        })?;
        Ok(self.node(ExprKind::Braces(items), open.at, open.index))
    }

    fn expandable(&mut self) -> Result<Expr> {
        let start = self.next;
        let expr = self.initializer_clause()?;
        let at = expr.at;
        Ok(match self.ellipsis(start) {
            Some(mentions) => self.node(ExprKind::Expansion(Box::new(expr), mentions), at, start),
            None => expr,
        })
    }

    pub(super) fn call_arguments(&mut self) -> Result<Vec<Expr>> {
        self.expect(sym::LPAREN)?;
        self.separated(sym::RPAREN, Self::expandable)
    }

    pub(super) fn assignment(&mut self) -> Result<Expr> {
        let left = self.conditional()?;
        let symbol = self.ahead(0);
        if (symbol != sym::ASSIGN && operators::compounded(symbol).is_none())
            || self.ahead(1) == sym::ELLIPSIS
        {
            return Ok(left);
        }
        let operator = self.bump();
        let right = self.nested(Self::initializer_clause)?;
        self.joined(operator, left, right)
    }

    pub(super) fn conditional(&mut self) -> Result<Expr> {
        let test = self.binary(1)?;
        if !self.is(sym::QUESTION) {
            return Ok(test);
        }
        let at = self.bump().at;
        if self.is(sym::COLON) {
            return Err(self.unsupported("a ?: b"));
        }
        let then = self.enclosed(sym::COLON, Self::expression)?;
        let otherwise = self.nested(Self::assignment)?;
        let start = test.span.start;
        Ok(self.node(ExprKind::Conditional(Box::new([test, then, otherwise])), at, start))
    }

    /// The infix operator at the cursor, and how many tokens it takes.
    fn infix(&self) -> (Symbol, u32) {
        match (self.ahead(0), self.ahead(1)) {
            (sym::DOT, sym::STAR) => (sym::DOT_STAR, 2),
            (sym::ARROW, sym::STAR) => (sym::ARROW_STAR, 2),
            (sym::GREATER, _) if self.is_in_angles => (sym::EMPTY, 0),
            _ => {
                let (symbol, len) =
                    operators::infix(self.source.tokens(Span { start: self.next, end: self.end }));
                (symbol, len as u32)
            }
        }
    }

    fn binary(&mut self, least: u8) -> Result<Expr> {
        let mut left = self.unary()?;
        loop {
            let (symbol, len) = self.infix();
            let precedence = match symbol {
                sym::DOT_STAR | sym::ARROW_STAR => Some(MEMBER_POINTER_PRECEDENCE),
                _ => operators::precedence(symbol),
            };
            let Some(precedence) = precedence.filter(|it| *it >= least && self.ahead(len) != sym::ELLIPSIS)
            else {
                return Ok(left);
            };
            let operator = Word { symbol, ..self.word(self.next) };
            self.next += len;
            let right = self.nested(|this| this.binary(precedence + 1))?;
            left = self.joined(operator, left, right)?;
        }
    }

    fn unary(&mut self) -> Result<Expr> {
        let first = self.word(self.next);
        let kind = match first.symbol {
            sym::PLUS
            | sym::MINUS
            | sym::NOT
            | sym::TILDE
            | sym::STAR
            | sym::AMP
            | sym::INCREMENT
            | sym::DECREMENT => {
                self.bump();
                ExprKind::Prefix(first, Box::new(self.nested(Self::unary)?))
            }
            sym::SIZEOF | sym::ALIGNOF => self.size_of()?,
            sym::NEW | sym::DELETE => self.new_or_delete()?,
            sym::SCOPE if matches!(self.ahead(1), sym::NEW | sym::DELETE) => self.new_or_delete()?,
            sym::NOEXCEPT => {
                self.bump();
                self.expect(sym::LPAREN)?;
                ExprKind::Noexcept(Box::new(self.enclosed(sym::RPAREN, Self::expression)?))
            }
            sym::THROW => {
                self.bump();
                let is_bare = matches!(self.ahead(0), sym::SEMICOLON | sym::RPAREN | sym::COLON);
                ExprKind::Throw(if is_bare { None } else { Some(Box::new(self.nested(Self::assignment)?)) })
            }
            sym::LPAREN => match self.cast_type()? {
                Some(ty) if self.is(sym::LBRACE) => {
                    let literal = ExprKind::Construct(ty, Box::new(self.direct_initializer()?));
                    return self.postfix(self.node(literal, first.at, first.index));
                }
                Some(ty) => ExprKind::Cast(CastStyle::C, ty, Box::new(self.nested(Self::unary)?)),
                None => return self.primary().and_then(|primary| self.postfix(primary)),
            },
            _ => return self.primary().and_then(|primary| self.postfix(primary)),
        };
        Ok(self.node(kind, first.at, first.index))
    }

    /// Reads `(type)`, if that is next.
    fn cast_type(&mut self) -> Result<Option<Rc<TypeExpr>>> {
        let start = self.next;
        let follower = self.token(self.source.after(start));
        let is_operand = !matches!(follower.kind, TokenKind::Punctuation | TokenKind::End)
            || matches!(follower.symbol, sym::NOT | sym::TILDE);
        let may_be_operand = is_operand
            || matches!(
                follower.symbol,
                sym::LPAREN
                    | sym::LBRACE
                    | sym::LBRACKET
                    | sym::PLUS
                    | sym::MINUS
                    | sym::STAR
                    | sym::AMP
                    | sym::SCOPE
                    | sym::INCREMENT
                    | sym::DECREMENT
            );
        self.bump();
        let mut may_be_type = may_be_operand && self.starts_specifier() && !self.starts_decltype_qualifier();
        if may_be_operand && !may_be_type && self.starts_name() {
            let name = self.nested(|this| this.name(Context::Expression))?;
            let ends_in_pointer = matches!(self.ahead(0), sym::STAR | sym::AMP)
                && matches!(self.ahead(1), sym::RPAREN | sym::STAR);
            may_be_type = match self.kind_of(&name) {
                NameKind::Type => true,
                NameKind::Unresolved => is_operand || ends_in_pointer,
                _ => false,
            };
        }
        self.next = start;
        if !may_be_type {
            return Ok(None);
        }
        self.attempt(|this| {
            this.bump();
            let ty = this.enclosed(sym::RPAREN, Self::type_id)?;
            Ok((!matches!(*ty, TypeExpr::Function { .. })).then_some(ty))
        })
    }

    fn size_of(&mut self) -> Result<ExprKind> {
        let keyword = self.bump();
        if self.eat(sym::ELLIPSIS) {
            self.expect(sym::LPAREN)?;
            let pack = self.enclosed(sym::RPAREN, Self::identifier)?;
            self.expanded.push(self.since(keyword.index));
            return Ok(ExprKind::SizeOfPack(pack));
        }
        let is_whole =
            !matches!(self.token(self.source.after(self.next)).symbol, sym::LBRACKET | sym::DOT | sym::ARROW);
        let operand = match is_whole && self.eat(sym::LPAREN) {
            true => self.enclosed(sym::RPAREN, Self::argument)?,
            false => Argument::Expr(self.nested(Self::unary)?),
        };
        Ok(if keyword.symbol == sym::SIZEOF {
            ExprKind::SizeOf(Box::new(operand))
        } else {
            ExprKind::AlignOf(Box::new(operand))
        })
    }

    fn new_or_delete(&mut self) -> Result<ExprKind> {
        self.eat(sym::SCOPE);
        if self.bump().symbol == sym::DELETE {
            let is_array = self.is(sym::LBRACKET) && self.ahead(1) == sym::RBRACKET;
            self.next += 2 * u32::from(is_array);
            return Ok(ExprKind::Delete { is_array, pointer: Box::new(self.nested(Self::unary)?) });
        }
        let has_placement =
            self.is(sym::LPAREN) && self.token(self.source.after(self.next)).kind == TokenKind::Word;
        let placement = if has_placement { self.call_arguments()? } else { Vec::new() };
        let ty = if self.eat(sym::LPAREN) {
            self.enclosed(sym::RPAREN, Self::type_id)?
        } else {
            self.allocated_type()?
        };
        Ok(ExprKind::New { placement, ty, initializer: Box::new(self.direct_initializer()?) })
    }

    fn postfix(&mut self, mut expr: Expr) -> Result<Expr> {
        let start = expr.span.start;
        loop {
            let operator = self.word(self.next);
            let at = if matches!(operator.symbol, sym::LPAREN | sym::LAUNCH) { expr.at } else { operator.at };
            expr = match operator.symbol {
                sym::LPAREN => {
                    let arguments = self.call_arguments()?;
                    self.node(ExprKind::Call(Box::new(expr), arguments), at, start)
                }
                sym::LBRACKET => {
                    self.bump();
                    let index = self.enclosed(sym::RBRACKET, |this| {
                        if this.is(sym::LBRACE) { this.initializer_clause() } else { this.expression() }
                    })?;
                    self.joined(Word { symbol: sym::SUBSCRIPT, ..operator }, expr, index)?
                }
                sym::DOT | sym::ARROW if self.ahead(1) != sym::STAR => {
                    self.bump();
                    let name = self.name(Context::Member)?;
                    let at = name.last.word.at;
                    self.node(ExprKind::Member { object: Box::new(expr), operator, name }, at, start)
                }
                sym::INCREMENT | sym::DECREMENT => {
                    self.bump();
                    self.node(ExprKind::Postfix(operator, Box::new(expr)), at, start)
                }
                sym::LAUNCH => {
                    self.bump();
                    let configuration = self.separated(sym::GREATER, Self::assignment)?;
                    self.expect(sym::GREATER)?;
                    self.expect(sym::GREATER)?;
                    let arguments = self.call_arguments()?;
                    self.node(
                        ExprKind::Launch { kernel: Box::new(expr), configuration, arguments },
                        at,
                        start,
                    )
                }
                _ => return Ok(expr),
            };
            self.deepen(1)?;
        }
    }

    fn primary(&mut self) -> Result<Expr> {
        let first = self.word(self.next);
        let mut at = first.at;
        let is_literal = matches!(self.token(self.next + 1).kind, TokenKind::String | TokenKind::Character);
        let kind = match (self.peek().kind, first.symbol) {
            (TokenKind::Number, _) => ExprKind::Number(self.bump().symbol),
            (TokenKind::Character, _) => ExprKind::Character(self.bump().symbol),
            (TokenKind::String, _) => {
                let bytes = self.string_literal();
                if self.peek().is_name() && !self.peek().follows_space {
                    return Err(self.unsupported(&alloc::format!("\"…\"{}", self.source.text(self.ahead(0)))));
                }
                ExprKind::String(bytes)
            }
            (_, sym::TRUE | sym::FALSE) => ExprKind::Bool(self.bump().symbol == sym::TRUE),
            (_, sym::NULLPTR) => {
                self.bump();
                ExprKind::Null
            }
            (_, sym::THIS) => ExprKind::This(self.bump()),
            (_, sym::LPAREN) if self.ahead(1) == sym::LBRACE => return Err(self.unsupported("({ … })")),
            (_, sym::LPAREN) => {
                self.bump();
                self.enclosed(sym::RPAREN, Self::parenthesised)?
            }
            (_, sym::LBRACKET) => ExprKind::Lambda(self.scoped(Self::lambda)?),
            (_, sym::STATIC_CAST) => self.named_cast(CastStyle::Static)?,
            (_, sym::CONST_CAST) => self.named_cast(CastStyle::Const)?,
            (_, sym::REINTERPRET_CAST) => self.named_cast(CastStyle::Reinterpret)?,
            (_, sym::DYNAMIC_CAST) => self.named_cast(CastStyle::Dynamic)?,
            (_, symbol) if symbol.is_trait() && self.ahead(1) == sym::LPAREN => {
                self.next += 2;
                ExprKind::Trait(first, self.separated(sym::RPAREN, Self::expandable_argument)?)
            }
            (_, symbol) if is_literal && matches!(self.source.text(symbol), "L" | "u" | "U" | "u8") => {
                return Err(self.unsupported(&alloc::format!("{}\"…\"", self.source.text(symbol))));
            }
            (_, symbol)
                if is_type_keyword(symbol)
                    || (symbol == sym::DECLTYPE && !self.starts_decltype_qualifier()) =>
            {
                let ty = self.typed_specifiers()?.ty;
                self.construction(ty)?
            }
            _ if self.starts_name() || self.is(sym::DECLTYPE) => {
                let name = self.name(Context::Expression)?;
                self.note_mention(&name);
                at = name.last.word.at;
                let is_type =
                    name.has_typename || (self.is(sym::LBRACE) && self.kind_of(&name) != NameKind::Value);
                if is_type {
                    self.construction(Rc::new(TypeExpr::Named(name)))?
                } else {
                    ExprKind::Name(name)
                }
            }
            _ => return Err(self.expected("an expression", "表达式")),
        };
        Ok(self.node(kind, at, first.index))
    }

    fn construction(&mut self, ty: Rc<TypeExpr>) -> Result<ExprKind> {
        if !matches!(self.ahead(0), sym::LPAREN | sym::LBRACE) {
            return Err(self.missing(sym::LPAREN));
        }
        Ok(ExprKind::Construct(ty, Box::new(self.direct_initializer()?)))
    }

    fn named_cast(&mut self, style: CastStyle) -> Result<ExprKind> {
        self.bump();
        self.expect(sym::LESS)?;
        let ty = self.enclosed(sym::GREATER, Self::type_id)?;
        self.expect(sym::LPAREN)?;
        Ok(ExprKind::Cast(style, ty, Box::new(self.enclosed(sym::RPAREN, Self::expression)?)))
    }

    /// What stands in parentheses, which may be a fold ([expr.prim.fold]).
    fn parenthesised(&mut self) -> Result<ExprKind> {
        let left = if self.is(sym::ELLIPSIS) { None } else { Some(self.expression()?) };
        let mut operator = match left {
            Some(inner) if self.is(sym::RPAREN) || self.ahead(self.infix().1) != sym::ELLIPSIS => {
                return Ok(ExprKind::Parenthesised(Box::new(inner)));
            }
            Some(_) => self.fold_operator(),
            None => self.word(self.next),
        };
        self.expect(sym::ELLIPSIS)?;
        let mut right = None;
        if !self.is(sym::RPAREN) {
            operator = self.fold_operator();
            right = Some(self.unary()?);
        }
        let mut side =
            |expr: Option<Expr>| expr.map(|expr| FoldSide { mentions: self.expansion_of(expr.span), expr });
        Ok(ExprKind::Fold(Box::new(Fold { operator, left: side(left), right: side(right) })))
    }

    fn fold_operator(&mut self) -> Word {
        let (symbol, len) = self.infix();
        let operator = Word { symbol, ..self.word(self.next) };
        self.next += len;
        operator
    }

    /// Joins adjacent string literals.
    pub(super) fn string_literal(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        while self.peek().kind == TokenKind::String {
            let symbol = self.bump().symbol;
            bytes.extend(literal::unescape(self.source.text(symbol)));
        }
        bytes
    }
}
