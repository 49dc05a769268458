//! Statements.

use alloc::vec::Vec;

use super::expr::{Category, Code, Expr};
use super::initializers::Initializer;
use super::scopes::{Entity, ScopeKind};
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::runtime::Intrinsic;
use crate::syntax::{Position, sym};
use crate::vm::{Binary, Instruction, Op, Scalar};

/// The jumps out of a loop or a switch that still need their targets.
#[derive(Debug, Default)]
pub struct Jumps {
    /// How many cleanups lie outside it.
    cleanups: usize,
    breaks: Vec<usize>,
    continues: Vec<usize>,
    /// For a switch: where each value leads, and the default under `None`.
    cases: Option<Vec<(Option<u64>, usize)>>,
}

impl Compiler {
    /// Gives the operation's index.
    pub(super) fn emit(&mut self, op: Op, at: Position) -> usize {
        self.body().code.push(Instruction { op, at });
        self.here() - 1
    }

    pub(super) fn append(&mut self, mut code: Code) {
        self.work += code.len() as u64;
        self.body().code.append(&mut code);
    }

    fn here(&mut self) -> usize {
        self.body().code.len()
    }

    fn aim(&mut self, jump: usize, target: usize) {
        if let Op::Jump(distance) | Op::JumpIfZero(distance) = &mut self.body().code[jump].op {
            *distance = target as i32 - jump as i32 - 1;
        }
    }

    fn land(&mut self, jump: usize) {
        let here = self.here();
        self.aim(jump, here);
    }

    fn jump_unless(&mut self, condition: Expr) -> usize {
        self.append(condition.code);
        self.emit(Op::JumpIfZero(0), condition.at)
    }

    /// Ends the objects above the first `kept`.
    fn clean_up(&mut self, kept: usize) {
        let code = self.body().cleanups[kept..].iter().rev().flatten().copied().collect();
        self.append(code);
    }

    fn scoped(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let (outer, kept, last_local) =
            (self.context.scope, self.body().cleanups.len(), self.body().last_local);
        self.context.scope = self.new_scope(outer, ScopeKind::Block);
        self.nested(parse)?;
        self.clean_up(kept);
        self.body().cleanups.truncate(kept);
        (self.context.scope, self.body().last_local) = (outer, last_local);
        Ok(())
    }

    pub(super) fn block(&mut self) -> Result<()> {
        self.expect(sym::LBRACE)?;
        self.scoped(|this| {
            while !this.eat(sym::RBRACE) {
                this.statement()?;
            }
            Ok(())
        })
    }

    /// Marks a place where stepping by line stops.
    fn mark(&mut self, at: Position) {
        if at.is_users() {
            let variables = self.body().last_local;
            self.emit(Op::Statement(variables), at);
        }
    }

    fn statement(&mut self) -> Result<()> {
        while self.attribute(&mut Default::default())? {}
        let token = self.peek();
        if !matches!(
            token.symbol,
            sym::LBRACE
                | sym::SEMICOLON
                | sym::CASE
                | sym::DEFAULT
                | sym::WHILE
                | sym::DO
                | sym::USING
                | sym::TYPEDEF
                | sym::CONSTEXPR
        ) {
            self.mark(token.at);
        }
        match token.symbol {
            sym::LBRACE => self.block(),
            sym::IF => self.scoped(Self::if_statement),
            sym::WHILE => self.scoped(Self::while_statement),
            sym::DO => self.do_statement(),
            sym::FOR => self.scoped(Self::for_statement),
            sym::SWITCH => self.scoped(Self::switch_statement),
            sym::CASE | sym::DEFAULT => self.case_label(),
            sym::BREAK | sym::CONTINUE => self.leave(),
            sym::RETURN => self.return_statement(),
            sym::USING => self.using(),
            sym::STATIC_ASSERT => self.static_assertion(),
            sym::GOTO | sym::TRY => Err(self.unsupported_keyword()),
            _ if token.is_name() && self.ahead(1) == sym::COLON => {
                Err(self.unsupported(token.at, "A label", "标号"))
            }
            _ => self.simple_statement(),
        }
    }

    /// Whether a declaration stands at the cursor.
    fn is_declaration(&mut self) -> Result<bool> {
        let start = self.context.next;
        if matches!(
            self.ahead(0),
            sym::STRUCT
                | sym::CLASS
                | sym::UNION
                | sym::ENUM
                | sym::TYPEDEF
                | sym::CONST
                | sym::CONSTEXPR
                | sym::STATIC
        ) {
            return Ok(true);
        }
        let has_type = self.specifiers()?.ty.is_some();
        let is_cast =
            self.is(sym::LBRACE) || (self.is(sym::LPAREN) && !matches!(self.ahead(1), sym::STAR | sym::AMP));
        self.context.next = start;
        Ok(has_type && !is_cast)
    }

    /// A declaration or an expression, and its `;`.
    fn simple_statement(&mut self) -> Result<()> {
        if self.is_declaration()? {
            self.local_declaration()?;
        } else if !self.is(sym::SEMICOLON) {
            let expr = self.expression()?;
            self.append(expr.discarded());
        }
        self.expect(sym::SEMICOLON)
    }

    fn local_declaration(&mut self) -> Result<()> {
        let mut specifiers = self.specifiers()?;
        let base = self.required_type(&specifiers)?;
        while !self.is(sym::SEMICOLON) {
            let (name, ty) = self.declarator(base, true)?;
            let Some(name) = name else {
                let is_binding = self.types.elements(ty).is_some() || self.is(sym::LBRACKET);
                return Err(if is_binding {
                    self.unsupported(self.peek().at, "A structured binding", "结构化绑定")
                } else {
                    self.expected("a name", "名字")
                });
            };
            while self.attribute(&mut specifiers)? {}
            if specifiers.is_typedef {
                self.declare(name, Entity::Type(ty))?
            } else {
                self.local_variable(name, ty, &specifiers)?
            }
            if !self.eat(sym::COMMA) {
                break;
            }
        }
        Ok(())
    }

    /// Whether the group that the cursor is in has `symbol` on its own level before any `;`.
    fn lies_ahead(&self, symbol: crate::syntax::Symbol) -> bool {
        let mut index = self.context.next;
        while self.token(index).symbol != symbol && !self.is_boundary(index) {
            index = self.after(index);
        }
        self.token(index).symbol == symbol
    }

    /// `(value)`, where a statement may come first and the value may be a variable's declaration.
    fn parenthesised_condition(&mut self) -> Result<Expr> {
        self.expect(sym::LPAREN)?;
        if self.lies_ahead(sym::SEMICOLON) {
            self.simple_statement()?;
        }
        let (at, is_declaration) = (self.peek().at, self.is_declaration()?);
        if is_declaration {
            self.local_declaration()?;
        }
        let value = match self.body().last_local.filter(|_| is_declaration) {
            Some(variable) => self.local(variable, at)?,
            None => self.expression()?,
        };
        self.expect(sym::RPAREN)?;
        Ok(value)
    }

    fn if_statement(&mut self) -> Result<()> {
        self.bump();
        let is_constexpr = self.eat(sym::CONSTEXPR);
        let condition = self.parenthesised_condition()?;
        let condition = self.condition(condition)?;
        // The real compiler builds a kernel once for each kind of core, so there the kind is a constant.
        let asks_core_kind =
            condition.code.iter().any(|it| matches!(it.op, Op::Intrinsic(Intrinsic::CoreType, _)));
        if is_constexpr && !asks_core_kind {
            let holds = self.required_constant(&condition)? != 0;
            let branch = |this: &mut Self, is_taken| {
                if is_taken { this.scoped(Self::statement) } else { this.skip_statement() }
            };
            branch(self, holds)?;
            return if self.eat(sym::ELSE) { branch(self, !holds) } else { Ok(()) };
        }
        let mut jump = self.jump_unless(condition);
        self.scoped(Self::statement)?;
        if self.is(sym::ELSE) {
            let at = self.bump().at;
            let to_else = core::mem::replace(&mut jump, self.emit(Op::Jump(0), at));
            self.land(to_else);
            self.scoped(Self::statement)?;
        }
        self.land(jump);
        Ok(())
    }

    fn skip_statement(&mut self) -> Result<()> {
        match self.ahead(0) {
            sym::LBRACE => self.skip(),
            keyword @ (sym::IF | sym::FOR | sym::WHILE | sym::SWITCH) => {
                self.bump();
                self.eat(sym::CONSTEXPR);
                self.skip();
                self.nested(Self::skip_statement)?;
                if keyword == sym::IF && self.eat(sym::ELSE) {
                    self.nested(Self::skip_statement)?;
                }
            }
            sym::DO => {
                self.bump();
                self.nested(Self::skip_statement)?;
                self.skip_past_semicolon()?;
            }
            _ => self.skip_past_semicolon()?,
        }
        Ok(())
    }

    /// The body of a loop or a switch, and the jumps that it makes.
    fn breakable(
        &mut self,
        cases: Option<Vec<(Option<u64>, usize)>>,
        parse: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Jumps> {
        let cleanups = self.body().cleanups.len();
        self.body().jumps.push(Jumps { cleanups, cases, ..Jumps::default() });
        self.scoped(parse)?;
        let mut jumps = self.body().jumps.pop().unwrap_or_default();
        jumps.continues.drain(..).for_each(|jump| self.land(jump));
        Ok(jumps)
    }

    fn close_loop(&mut self, start: usize, exits: impl IntoIterator<Item = usize>, at: Position) {
        let back = self.emit(Op::Jump(0), at);
        self.aim(back, start);
        exits.into_iter().for_each(|jump| self.land(jump));
    }

    fn while_statement(&mut self) -> Result<()> {
        let (at, start) = (self.bump().at, self.here());
        self.mark(at);
        let condition = self.parenthesised_condition()?;
        let exit = self.condition(condition).map(|condition| self.jump_unless(condition))?;
        let jumps = self.breakable(None, Self::statement)?;
        self.close_loop(start, jumps.breaks.into_iter().chain([exit]), at);
        Ok(())
    }

    fn do_statement(&mut self) -> Result<()> {
        let (at, start) = (self.bump().at, self.here());
        let jumps = self.breakable(None, Self::statement)?;
        self.expect(sym::WHILE)?;
        let condition = self.parenthesised()?;
        let exit = self.condition(condition).map(|condition| self.jump_unless(condition))?;
        self.close_loop(start, jumps.breaks.into_iter().chain([exit]), at);
        self.expect(sym::SEMICOLON)
    }

    fn for_statement(&mut self) -> Result<()> {
        let at = self.bump().at;
        self.expect(sym::LPAREN)?;
        if !self.lies_ahead(sym::SEMICOLON) && self.lies_ahead(sym::COLON) {
            return self.range_for(at);
        }
        self.simple_statement()?;
        let (start, mut exit) = (self.here(), None);
        if !self.is(sym::SEMICOLON) {
            let condition = self.expression()?;
            exit = Some(self.condition(condition).map(|condition| self.jump_unless(condition))?);
        }
        self.expect(sym::SEMICOLON)?;
        let step = if self.is(sym::RPAREN) { Code::new() } else { self.expression()?.discarded() };
        self.expect(sym::RPAREN)?;
        let jumps = self.breakable(None, Self::statement)?;
        self.mark(at);
        self.append(step);
        self.close_loop(start, jumps.breaks.into_iter().chain(exit), at);
        Ok(())
    }

    /// A variable without a name that starts as `value`.
    fn hidden_variable(&mut self, value: Expr) -> Result<Expr> {
        let ty = self.decayed(value.ty);
        let place = self.frame_slot(ty, value.at)?;
        let code = self.initialize(&place, Initializer::Copy(value))?;
        self.append(code);
        Ok(place)
    }

    fn range_for(&mut self, at: Position) -> Result<()> {
        let specifiers = self.specifiers()?;
        let base = self.required_type(&specifiers)?;
        let (name, declared) = self.declarator(base, true)?;
        let name = name.ok_or_else(|| self.unsupported(at, "A structured binding", "结构化绑定"))?;
        self.expect(sym::COLON)?;
        let mut range = self.initializer_clause()?;
        self.expect(sym::RPAREN)?;
        if let Some(items @ [(_, first), ..]) = range.items() {
            let element = self.decayed(first.ty);
            let array = self.types.array(element, items.len() as u64);
            range = self.cast(range, array)?;
        }
        let (code, range) = self.remembered(range)?;
        self.append(code);
        let (first, last) = match self.types.elements(range.ty) {
            Some((_, len)) => {
                (range.clone(), self.binary(sym::PLUS, range, Expr::constant(Type::SIZE, len, at), at)?)
            }
            None => {
                let [begin, end] = ["begin", "end"].map(|method| self.symbols.intern(method));
                (self.method(range.clone(), begin, Vec::new(), at)?, self.method(range, end, Vec::new(), at)?)
            }
        };
        let (next, end, start) = (self.hidden_variable(first)?, self.hidden_variable(last)?, self.here());
        let goes_on = self.binary(sym::NOT_EQUAL, next.clone(), end, at)?;
        let (exit, element) = (self.jump_unless(goes_on), self.dereference(next.clone(), at)?);
        let ty = self.deduced(declared, &element);
        let jumps = self.breakable(None, |this| {
            this.define_local(name, ty, Initializer::Copy(element)).and_then(|()| this.statement())
        })?;
        let step = self.increment(sym::INCREMENT, next, false, at)?;
        self.append(step.discarded());
        self.close_loop(start, jumps.breaks.into_iter().chain([exit]), at);
        Ok(())
    }

    fn switch_statement(&mut self) -> Result<()> {
        let (at, value) = (self.bump().at, self.parenthesised_condition()?);
        let value = self.operand(value)?;
        let Some(scalar) =
            self.types.scalar(value.ty).filter(|scalar| !scalar.is_float()).map(Scalar::promoted)
        else {
            return Err(self.cannot_convert(&value, Type::INT));
        };
        let value = self.cast(value, Type::of(scalar))?;
        let value = self.hidden_variable(value)?.loaded(scalar);
        // The comparisons follow the body, since only that gives the cases.
        let dispatch = self.emit(Op::Jump(0), at);
        let mut jumps = self.breakable(Some(Vec::new()), Self::statement)?;
        jumps.breaks.push(self.emit(Op::Jump(0), at));
        self.land(dispatch);
        let cases = jumps.cases.unwrap_or_default();
        for (case, target) in cases.iter().filter_map(|(case, target)| Some(((*case)?, *target))) {
            let differs = value.clone().combined(
                Binary::NotEqual,
                scalar,
                Expr::constant(value.ty, scalar.wrap(case), at),
                Type::BOOL,
                at,
            );
            let jump = self.jump_unless(differs);
            self.aim(jump, target);
        }
        match cases.iter().find(|case| case.0.is_none()) {
            Some((_, default)) => self.close_loop(*default, jumps.breaks, at),
            None => jumps.breaks.into_iter().for_each(|jump| self.land(jump)),
        }
        Ok(())
    }

    fn case_label(&mut self) -> Result<()> {
        let keyword = self.bump();
        let (value, here) =
            (if keyword.symbol == sym::CASE { Some(self.constant_integer()?) } else { None }, self.here());
        self.expect(sym::COLON)?;
        match self.body().jumps.iter_mut().rev().find_map(|jumps| jumps.cases.as_mut()) {
            Some(cases) if cases.iter().all(|case| case.0 != value) => {
                cases.push((value, here));
                self.work += cases.len() as u64 / 16;
                Ok(())
            }
            _ => Err(self.error(
                keyword.at,
                say!(
                    "This label stands outside a switch, or twice in one.",
                    "这个标号不在 switch 中，或在其中重复出现。"
                ),
            )),
        }
    }

    /// `break` or `continue`.
    fn leave(&mut self) -> Result<()> {
        let keyword = self.bump();
        let (is_break, text) = (keyword.symbol == sym::BREAK, self.text(keyword.symbol));
        let target = self.body().jumps.iter().rposition(|jumps| is_break || jumps.cases.is_none());
        let target = target.ok_or_else(|| {
            self.error(keyword.at, say!("`{text}` stands outside any loop.", "`{text}` 不在循环之内。"))
        })?;
        let kept = self.body().jumps[target].cleanups;
        self.clean_up(kept);
        let jump = self.emit(Op::Jump(0), keyword.at);
        let jumps = &mut self.body().jumps[target];
        if is_break { &mut jumps.breaks } else { &mut jumps.continues }.push(jump);
        self.expect(sym::SEMICOLON)
    }

    fn return_statement(&mut self) -> Result<()> {
        let at = self.bump().at;
        let value = match self.ahead(0) {
            sym::SEMICOLON => Expr::constant(Type::VOID, 0, at),
            sym::LBRACE => self.initializer_clause()?,
            _ => self.expression()?,
        };
        if self.body().returns == Type::AUTO {
            let (deduced, function) = (self.decayed(value.ty), self.body().function);
            self.body().returns = deduced;
            function.into_iter().for_each(|function| self.functions[function.0 as usize].returns = deduced);
        }
        let returns = self.body().returns.plain();
        let result = match (returns == Type::VOID, value.ty == Type::VOID && value.items().is_none()) {
            (true, true) => value,
            (true, false) => {
                return Err(self.error(
                    at,
                    say!(
                        "This function is void, and cannot return a value.",
                        "函数的返回类型是 void，不能返回值。"
                    ),
                ));
            }
            (false, true) => {
                return Err(
                    self.error(at, say!("This function has to return a value.", "这个函数必须返回一个值。"))
                );
            }
            _ if self.types.class(returns).is_some() => {
                let place = Expr::of(returns, Category::Place, Op::LoadFrame(Scalar::U64, 0), at);
                let code = self.initialize(&place, Initializer::Copy(value))?;
                place.after(code)
            }
            _ => self.convert(value, returns)?,
        };
        self.append(result.code);
        self.clean_up(0);
        self.emit(Op::Return, at);
        self.expect(sym::SEMICOLON)
    }
}
