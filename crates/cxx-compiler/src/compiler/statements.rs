//! Blocks, declarations, branches and `return`.

use super::expr::{Category, Code, Expr};
use super::initializers::Initializer;
use super::lookup::Sight;
use super::scopes::{Entity, ScopeKind};
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Position, Symbol, sym};
use crate::vm::{Instruction, Op, Scalar};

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

    pub(super) fn here(&mut self) -> usize {
        self.body().code.len()
    }

    pub(super) fn aim(&mut self, jump: usize, target: usize) {
        if let Op::Jump(distance) | Op::JumpIfZero(distance) = &mut self.body().code[jump].op {
            *distance = target as i32 - jump as i32 - 1;
        }
    }

    pub(super) fn land(&mut self, jump: usize) {
        let here = self.here();
        self.aim(jump, here);
    }

    pub(super) fn jump_unless(&mut self, condition: Expr) -> usize {
        self.append(condition.code);
        self.emit(Op::JumpIfZero(0), condition.at)
    }

    /// Ends the objects above the first `kept`.
    pub(super) fn clean_up(&mut self, kept: usize) {
        let code = self.body().cleanups[kept..].iter().rev().flatten().copied().collect();
        self.append(code);
    }

    pub(super) fn scoped(&mut self, parse: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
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
    pub(super) fn mark(&mut self, at: Position) {
        if at.is_users() {
            let variables = self.body().last_local;
            self.emit(Op::Statement(variables), at);
        }
    }

    pub(super) fn statement(&mut self) -> Result<()> {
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
            sym::TRY => {
                self.bump();
                self.block()?;
                while self.eat(sym::CATCH) {
                    self.skip();
                    self.skip();
                }
                Ok(())
            }
            sym::GOTO => Err(self.unsupported_keyword()),
            _ if token.is_name() && self.ahead(1) == sym::COLON => {
                Err(self.unsupported(token.at, "A label", "标号"))
            }
            sym::NAMESPACE if self.ahead(2) == sym::ASSIGN => self.namespace(),
            _ if self.declares_function() => self.local_function_declaration(),
            _ => self.simple_statement(),
        }
    }

    /// It brings a function of the namespace into sight, which may be defined further down.
    fn local_function_declaration(&mut self) -> Result<()> {
        let namespace = self.namespace_around(self.context.scope);
        if let Some(head) = self.scan_head()
            && let Some(functions @ Entity::Functions(_)) =
                self.find_with(Sight::Later, Some(namespace), head.name.symbol)
        {
            self.bind(self.context.scope, head.name.symbol, functions);
        }
        self.skip_past_semicolon()
    }

    fn declares_function(&self) -> bool {
        let Some(head) = self
            .scan_head()
            .filter(|head| head.start < head.qualified && self.token(head.parameters).symbol == sym::LPAREN)
        else {
            return false;
        };
        let is_typed = |token: crate::syntax::Token| {
            matches!(token.symbol, sym::CONST | sym::LONG | sym::SHORT | sym::UNSIGNED)
                || super::specifiers::fundamental(token.symbol).is_some()
        };
        let [first, second] = [1, 2].map(|step| self.token(head.parameters + step));
        self.is(sym::EXTERN)
            || self.is(sym::VOID) && self.ahead(1) != sym::STAR
            || is_typed(first) && !matches!(second.symbol, sym::LPAREN | sym::LBRACE)
    }

    /// Whether a declaration stands at the cursor.
    pub(super) fn is_declaration(&mut self) -> Result<bool> {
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
        let ty = self.specifiers()?.ty;
        let is_name_in_parentheses = self.is(sym::LPAREN)
            && self.token(self.context.next + 1).is_name()
            && self.ahead(2) == sym::RPAREN;
        if is_name_in_parentheses
            && self.ahead(3) == sym::SEMICOLON
            && ty.is_some_and(|ty| self.types.class(ty).is_some())
        {
            return Err(self.unsupported(
                self.peek().at,
                "`Type(name);`, which declares a variable,",
                " `Type(name);` 这种声明变量的写法",
            ));
        }
        let has_type = ty.is_some();
        let is_cast =
            self.is(sym::LBRACE) || (self.is(sym::LPAREN) && !matches!(self.ahead(1), sym::STAR | sym::AMP));
        self.context.next = start;
        Ok(has_type && !is_cast)
    }

    /// A declaration or an expression, and its `;`.
    pub(super) fn simple_statement(&mut self) -> Result<()> {
        if self.is_declaration()? {
            self.local_declaration()?;
        } else if !self.is(sym::SEMICOLON) {
            let expr = self.expression()?;
            self.append(expr.discarded());
        }
        self.expect(sym::SEMICOLON)
    }

    /// [temp.res]/2, for the plainest case: a statement that starts with `T::Name variable`.
    fn check_typename_keyword(&self) -> Result<()> {
        let first = self.peek();
        let is_member = self.ahead(1) == sym::SCOPE && self.token(self.context.next + 3).is_name();
        if !is_member || !first.at.is_users() || !self.is_template_parameter(first.symbol) {
            return Ok(());
        }
        let [parameter, member] = [0, 2].map(|step| self.text(self.ahead(step)));
        Err(self.error(
            first.at,
            say!(
                "`{parameter}::{member}` depends on a template parameter, so it needs `typename` before it.",
                "`{parameter}::{member}` 依赖于模板形参，因此前面需要加 `typename`。"
            ),
        ))
    }

    fn local_declaration(&mut self) -> Result<()> {
        self.check_typename_keyword()?;
        let mut specifiers = self.specifiers()?;
        let base = self.required_type(&specifiers)?;
        if let Some((names, declared)) = self.binding_names(base)? {
            let initializer = self.initializer()?;
            return self.define_bindings(&names, declared, initializer);
        }
        while !self.is(sym::SEMICOLON) {
            if self.variable_length_array(base)? {
                self.eat(sym::COMMA);
                continue;
            }
            let (name, ty) = self.declarator(base, true)?;
            let name = name.ok_or_else(|| self.expected("a name", "名字"))?;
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
    pub(super) fn lies_ahead(&self, symbol: Symbol) -> bool {
        let mut index = self.context.next;
        while self.token(index).symbol != symbol && !self.is_boundary(index) {
            index = self.after(index);
        }
        self.token(index).symbol == symbol
    }

    /// `(value)`, where a statement may come first and the value may be a variable's declaration.
    pub(super) fn parenthesised_condition(&mut self) -> Result<Expr> {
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
        let late_constant = self.symbols.dialect.late_constant;
        let is_decided_late = condition
            .code
            .iter()
            .any(|it| matches!(it.op, Op::Intrinsic(asked, _) if asked == late_constant));
        if is_constexpr && !is_decided_late {
            let holds = self.required_constant(&condition)? != 0;
            let branch = |this: &mut Self, is_taken| {
                if is_taken { this.scoped(Self::statement) } else { this.skip_statement() }
            };
            branch(self, holds)?;
            return if self.eat(sym::ELSE) { branch(self, !holds) } else { Ok(()) };
        }
        let known = condition.bits().map(|bits| bits != 0);
        let mut jump = self.jump_unless(condition);
        self.branch(known == Some(false))?;
        if self.is(sym::ELSE) {
            let at = self.bump().at;
            let to_else = core::mem::replace(&mut jump, self.emit(Op::Jump(0), at));
            self.land(to_else);
            self.branch(known == Some(true))?;
        }
        self.land(jump);
        Ok(())
    }

    /// A branch that is never taken is checked, but what it calls is not needed, and so may be unsupported.
    fn branch(&mut self, is_never_taken: bool) -> Result<()> {
        let labels =
            |this: &mut Self| this.body().jumps.iter().map(super::loops::Jumps::labels).sum::<usize>();
        let (start, labels_before) = (self.here(), labels(self));
        self.scoped(Self::statement)?;
        if is_never_taken && labels(self) == labels_before {
            self.body().code[start..].iter_mut().for_each(|instruction| instruction.op = Op::Unreachable);
        }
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

    /// [class.copy.elision]: a parameter that is returned by name is moved. A local is built in the result's place by
    /// g++ and clang, if no other `return` stands in the way.
    fn returned_variable(&mut self, name: Symbol, value: Expr, returns: Type) -> Result<Expr> {
        let Some(Entity::Local(number)) = self.peek_name(name) else {
            return Ok(value);
        };
        let local = self.locals[number as usize];
        let Some(class) = self
            .types
            .class(local.declared_as)
            .filter(|class| class.at.is_users() || class.has_users_copying)
        else {
            return Ok(value);
        };
        let is_observed = class.has_users_copying;
        let needs_destruction = class.needs_destruction;
        if !class.needs_copying || local.function != self.body().function {
            return Ok(value);
        }
        if local.ty != local.declared_as || value.ty.plain() != returns || !is_observed {
            return Ok(Expr { category: Category::Expiring, ..value });
        }
        let body = self.body().tokens.clone();
        let is_only_result = body
            .filter(|index| self.tokens[*index].symbol == sym::RETURN)
            .all(|index| self.token(index + 1).symbol == local.name);
        if !is_only_result || needs_destruction {
            return Err(self.unsupported(
                value.at,
                "Returning a variable whose copy the compiler may or may not leave out",
                "返回无法确定是否省略复制的局部变量",
            ));
        }
        Ok(Expr { category: Category::Temporary, ..value })
    }

    fn return_statement(&mut self) -> Result<()> {
        let at = self.bump().at;
        let brackets = usize::from(self.is(sym::LPAREN));
        let name = self.token(self.context.next + brackets);
        let is_name = name.is_name() && self.ahead(1 + 2 * brackets) == sym::SEMICOLON;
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
                let value =
                    if is_name { self.returned_variable(name.symbol, value, returns)? } else { value };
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
