//! Function bodies and statements ([stmt.stmt]).

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::diagnostic::Result;

use super::names::{Context, is_logical};
use super::specifiers::is_type_keyword;
use super::{NameKind, Parser};
use crate::sym;
use crate::tree::{
    Condition, Declaration, Declarator, Expr, ExprKind, FunctionBody, Initializer, LayoutAttributes,
    MemberInitializer, Statement, StatementKind,
};

impl Parser<'_> {
    /// Reads a function's member initialisers and its block.
    pub fn function_body(&mut self) -> FunctionBody {
        self.is_in_block = true;
        let end = self.token(self.end).at;
        self.recovering(Self::body).unwrap_or_else(|broken| {
            let kind = StatementKind::Declaration(Declaration::Broken(broken));
            FunctionBody { initializers: Vec::new(), statements: [Statement { kind, at: end }].into(), end }
        })
    }

    pub(super) fn body(&mut self) -> Result<FunctionBody> {
        let mut initializers = Vec::new();
        while self.eat(if initializers.is_empty() { sym::COLON } else { sym::COMMA }) {
            let start = self.next;
            let name = self.name(Context::Type)?;
            let initializer = self.direct_initializer()?;
            if matches!(initializer, Initializer::None) {
                return Err(self.missing(sym::LPAREN));
            }
            initializers.push(MemberInitializer { name, initializer, pack: self.ellipsis(start) });
        }
        let statements = self.block()?;
        Ok(FunctionBody { initializers, statements, end: self.token(self.next - 1).at })
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        self.expect(sym::LBRACE)?;
        let close = self.source.after(self.next - 1) - 1;
        let outer = core::mem::replace(&mut self.is_in_angles, false);
        let statements = self.scoped(|this| {
            let mut statements = Vec::new();
            while this.next < close {
                let at = this.peek().at;
                let kind = match this.recovering(Self::statement_kind) {
                    Ok(kind) => kind,
                    Err(broken) if broken.error.kind == cxx_base::diagnostic::Kind::OverBudget => {
                        return Err(broken.error);
                    }
                    Err(broken) => StatementKind::Declaration(Declaration::Broken(broken)),
                };
                statements.push(Statement { kind, at });
            }
            Ok(statements)
        });
        self.is_in_angles = outer;
        self.next = close + 1;
        statements
    }

    /// The body of a branch or a loop, which is a scope even without braces.
    fn substatement(&mut self) -> Result<Box<Statement>> {
        let at = self.peek().at;
        let outer = self.locals.len();
        // A chain of `else if` can be long.
        let kind = if self.is(sym::IF) {
            self.deepen(2).and_then(|()| self.if_statement())
        } else {
            self.nested(Self::labelled)
        };
        self.locals.truncate(outer);
        Ok(Box::new(Statement { kind: kind?, at }))
    }

    /// A statement together with the labels before it.
    fn labelled(&mut self) -> Result<StatementKind> {
        let mut statements = Vec::new();
        loop {
            let at = self.peek().at;
            let kind = self.statement_kind()?;
            let is_label = matches!(kind, StatementKind::Case(_) | StatementKind::Label(_));
            if !is_label && statements.is_empty() {
                return Ok(kind);
            }
            statements.push(Statement { kind, at });
            if !is_label {
                return Ok(StatementKind::Block(statements));
            }
        }
    }

    fn statement_kind(&mut self) -> Result<StatementKind> {
        if self.is(sym::LBRACKET) {
            self.attributes(&mut LayoutAttributes::default())?;
        }
        match self.ahead(0) {
            sym::LBRACE => self.block().map(StatementKind::Block),
            sym::IF => self.scoped(Self::if_statement),
            sym::FOR => self.scoped(Self::for_statement),
            sym::WHILE | sym::SWITCH => self.scoped(|this| {
                let keyword = this.bump().symbol;
                let condition = this.parenthesised_condition()?;
                let body = this.substatement()?;
                Ok(match keyword {
                    sym::WHILE => StatementKind::For { condition, step: None, body },
                    _ => StatementKind::Switch(condition, body),
                })
            }),
            sym::DO => self.do_statement(),
            sym::TRY => self.try_statement(),
            sym::CASE | sym::DEFAULT => {
                let value =
                    if self.bump().symbol == sym::CASE { Some(Box::new(self.conditional()?)) } else { None };
                if self.is(sym::ELLIPSIS) {
                    return Err(self.unsupported("case A ... B"));
                }
                self.expect(sym::COLON).map(|()| StatementKind::Case(value))
            }
            sym::BREAK | sym::CONTINUE | sym::GOTO | sym::RETURN => self.jump(),
            _ if self.peek().is_name() && self.ahead(1) == sym::COLON => {
                self.next += 2;
                Ok(StatementKind::Label(self.word(self.next - 2)))
            }
            _ => self.declaration_or_expression(),
        }
    }

    fn jump(&mut self) -> Result<StatementKind> {
        let kind = match self.bump().symbol {
            sym::BREAK => StatementKind::Break,
            sym::CONTINUE => StatementKind::Continue,
            sym::GOTO => StatementKind::Goto(self.identifier()?),
            _ if self.is(sym::SEMICOLON) => StatementKind::Return(None),
            _ if self.is(sym::LBRACE) => StatementKind::Return(Some(self.initializer_clause()?)),
            _ => StatementKind::Return(Some(self.expression()?)),
        };
        self.expect(sym::SEMICOLON).map(|()| kind)
    }

    fn if_statement(&mut self) -> Result<StatementKind> {
        self.bump();
        let is_constexpr = self.eat(sym::CONSTEXPR);
        let condition = self.parenthesised_condition()?;
        let then = self.substatement()?;
        let otherwise = if self.eat(sym::ELSE) { Some(self.substatement()?) } else { None };
        Ok(StatementKind::If { is_constexpr, condition, then, otherwise })
    }

    fn do_statement(&mut self) -> Result<StatementKind> {
        self.bump();
        let body = self.substatement()?;
        self.expect(sym::WHILE)?;
        self.expect(sym::LPAREN)?;
        let test = self.enclosed(sym::RPAREN, Self::expression)?;
        self.expect(sym::SEMICOLON).map(|()| StatementKind::DoWhile(body, Box::new(test)))
    }

    /// A run ends at a `throw`, so no handler is ever entered.
    fn try_statement(&mut self) -> Result<StatementKind> {
        let at = self.bump().at;
        let block = Statement { kind: StatementKind::Block(self.block()?), at };
        while self.is(sym::CATCH) && self.ahead(1) == sym::LPAREN {
            self.bump();
            self.skip();
            if !self.is(sym::LBRACE) {
                return Err(self.missing(sym::LBRACE));
            }
            self.skip();
        }
        Ok(StatementKind::Try(Box::new(block)))
    }

    /// How many `;` stand directly in the parentheses at the cursor.
    fn semicolons_inside(&self) -> usize {
        let close = self.source.after(self.next) - 1;
        core::iter::successors(Some(self.next + 1), |index| Some(self.source.after(*index)))
            .take_while(|index| *index < close)
            .filter(|index| self.token(*index).symbol == sym::SEMICOLON)
            .count()
    }

    fn parenthesised_condition(&mut self) -> Result<Box<Condition>> {
        let has_first = self.semicolons_inside() > 0;
        self.expect(sym::LPAREN)?;
        self.enclosed(sym::RPAREN, |this| {
            let first = if has_first { Some(this.first_statement()?) } else { None };
            this.condition(first)
        })
    }

    fn first_statement(&mut self) -> Result<Statement> {
        let at = self.peek().at;
        Ok(Statement { kind: self.declaration_or_expression()?, at })
    }

    fn condition(&mut self, first: Option<Statement>) -> Result<Box<Condition>> {
        let mut variable = None;
        if self.may_start_declaration()? {
            variable = self.attempt(|this| {
                let mut declarator = this.single_declarator()?;
                this.variable_initializer(&mut declarator)?;
                Ok(matches!(declarator.initializer, Initializer::Copy(_) | Initializer::Braces(_))
                    .then(|| Rc::new(declarator)))
            })?;
        }
        let test = match &variable {
            Some(variable) => Expr {
                kind: ExprKind::Name(variable.name.clone()),
                at: variable.word().at,
                span: variable.name.span,
            },
            None => self.expression()?,
        };
        Ok(Box::new(Condition { first, variable, test: Some(test) }))
    }

    fn single_declarator(&mut self) -> Result<Declarator> {
        let start = self.next;
        let read = self.typed_specifiers()?;
        self.declared(start, &Rc::new(read.specifiers), &read.ty)
    }

    fn for_statement(&mut self) -> Result<StatementKind> {
        self.bump();
        let is_range = self.semicolons_inside() == 0;
        self.expect(sym::LPAREN)?;
        if is_range {
            let variable = Rc::new(self.single_declarator()?);
            self.expect(sym::COLON)?;
            let range = Box::new(self.enclosed(sym::RPAREN, Self::initializer_clause)?);
            return Ok(StatementKind::RangeFor { variable, range, body: self.substatement()? });
        }
        let first = Some(self.first_statement()?);
        let condition = match self.is(sym::SEMICOLON) {
            true => Box::new(Condition { first, variable: None, test: None }),
            false => self.condition(first)?,
        };
        self.expect(sym::SEMICOLON)?;
        let step = if self.is(sym::RPAREN) { None } else { Some(Box::new(self.expression()?)) };
        self.expect(sym::RPAREN)?;
        Ok(StatementKind::For { condition, step, body: self.substatement()? })
    }

    /// What can be a declaration is one ([stmt.ambig]).
    fn declaration_or_expression(&mut self) -> Result<StatementKind> {
        let is_declaration = matches!(
            self.ahead(0),
            sym::SEMICOLON | sym::USING | sym::NAMESPACE | sym::STATIC_ASSERT | sym::ASM | sym::PRAGMA_PACK
        );
        if is_declaration {
            return self.declaration().map(StatementKind::Declaration);
        }
        if self.may_start_declaration()? {
            if !self.may_start_cast()? {
                return self.simple_declaration().map(StatementKind::Declaration);
            }
            if let Some(declaration) = self.attempt(|this| this.simple_declaration().map(Some))? {
                return Ok(StatementKind::Declaration(declaration));
            }
        }
        let expr = self.expression()?;
        self.expect(sym::SEMICOLON).map(|()| StatementKind::Expression(expr))
    }

    fn may_start_declaration(&mut self) -> Result<bool> {
        if self.starts_specifier() {
            return Ok(true);
        }
        if !self.starts_name() || matches!(self.ahead(1), sym::NEW | sym::DELETE) {
            return Ok(false);
        }
        let start = self.next;
        let name = self.name(Context::Expression)?;
        let is_followed_by_name =
            self.peek().is_name() && self.peek().at.line == self.token(self.next - 1).at.line;
        let may = match self.kind_of(&name) {
            NameKind::Type | NameKind::TypeTemplate => true,
            NameKind::Unresolved => {
                self.peek().is_name()
                    || self.starts_specifier()
                    || self.starts_pointer_declarator()
                    || self.starts_template_type()
            }
            _ => is_followed_by_name,
        };
        self.next = start;
        Ok(may)
    }

    /// Whether `* name =` or the like is next, which would be of no use as an expression.
    fn starts_pointer_declarator(&self) -> bool {
        let stars = (0..8)
            .take_while(|distance| matches!(self.ahead(*distance), sym::STAR | sym::AMP | sym::CONST))
            .count() as u32;
        stars > 0
            && self.token(self.next + stars).is_name()
            && matches!(self.ahead(stars + 1), sym::ASSIGN | sym::SEMICOLON | sym::COMMA | sym::LBRACE)
    }

    /// Whether `<…> name` is next, at the start of a statement, where two comparisons would be of no use.
    fn starts_template_type(&mut self) -> bool {
        let start = self.next;
        let is_type = self.is(sym::LESS)
            && self.template_arguments().is_ok_and(|arguments| !arguments.iter().any(is_logical))
            && (self.peek().is_name() || self.starts_pointer_declarator());
        self.next = start;
        is_type
    }

    /// Whether `Type(` or `Type{` is next.
    fn may_start_cast(&mut self) -> Result<bool> {
        let start = self.next;
        if is_type_keyword(self.ahead(0)) {
            self.bump();
        } else if self.is(sym::DECLTYPE) {
            return Ok(true);
        } else if self.starts_name() {
            self.name(Context::Type)?;
        }
        let may = self.next > start && matches!(self.ahead(0), sym::LPAREN | sym::LBRACE);
        self.next = start;
        Ok(may)
    }
}
