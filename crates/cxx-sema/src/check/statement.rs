//! Statements other than loops and declarations ([stmt.stmt]).
//!
//! A statement that fails is recorded and becomes a trap, so one run finds all errors, and what we lack costs the
//! verdict only if it is reached.

use alloc::vec::Vec;

use cxx_base::diagnostic::say;
use cxx_base::{Binary, Position, Scalar};
use cxx_syntax::Symbol;
use cxx_syntax::tree::{self, Condition, Declaration, ExprKind, Statement, StatementKind, Word};
use cxx_vm::FunctionId;

use super::constant::{Evaluated, Need};
use super::convert::Operand;
use super::entity::Entity;
use super::failure::{Failure, Result};
use super::jumps::Jumps;
use super::lookup::{ScopeKind, Want};
use super::{Checker, Context};
use crate::typed::{Category, Expr, Label, LocalId, Stmt};
use crate::types::{Shape, Type};

/// What is known of a body while it is checked.
pub struct BodyState {
    pub function: Option<FunctionId>,
    /// It has `auto` in it until a `return` has told.
    pub returns: Type,
    /// Holds the address of a result that is a class.
    pub result: LocalId,
    /// The name that every `return` gives, and that is declared once.
    pub returned_name: Option<Word>,
    pub named_result: Option<LocalId>,
    pub last_variable: Option<u32>,
    pub exits: Exits,
    /// Why a statement was not read to its end, if one was not.
    pub unread: Option<Failure>,
    switches: Vec<Switch>,
    pub jumps: Jumps,
    /// For each array of variable length, the local that holds its size in bytes.
    pub array_sizes: Vec<(LocalId, LocalId)>,
}

/// Where `break` and `continue` go.
#[derive(Clone, Copy, Default)]
pub struct Exits {
    pub end: Option<Label>,
    pub next: Option<Label>,
}

struct Switch {
    ty: Type,
    /// The token after its condition.
    start: u32,
    /// `None` is `default`.
    cases: Vec<(Option<u64>, Label)>,
}

impl BodyState {
    pub fn new(function: Option<FunctionId>, result: LocalId) -> Self {
        Self {
            function,
            returns: Type::VOID,
            result,
            returned_name: None,
            named_result: None,
            last_variable: None,
            exits: Exits::default(),
            unread: None,
            switches: Vec::new(),
            jumps: Jumps::default(),
            array_sizes: Vec::new(),
        }
    }
}

/// The variable that can be built in the result's place ([class.copy.elision]/1), by the rule that g++ follows.
pub fn returned_name(statements: &[Statement]) -> Option<Word> {
    let mut returned: Vec<Option<Word>> = Vec::new();
    let mut declared: Vec<Word> = Vec::new();
    let mut pending: Vec<&Statement> = statements.iter().collect();
    while let Some(statement) = pending.pop() {
        match &statement.kind {
            StatementKind::Return(Some(tree::Expr { kind: ExprKind::Name(name), .. })) => {
                returned.push(name.identifier())
            }
            StatementKind::Return(_) => return None,
            StatementKind::Declaration(declaration) => {
                declared.extend(super::declare::declared_names(declaration))
            }
            StatementKind::Block(inner) => pending.extend(inner),
            StatementKind::If { condition, then, otherwise, .. } => {
                declared.extend(condition.variable.as_ref().map(|it| it.word()));
                pending.extend(condition.first.iter().chain([&**then]).chain(otherwise.as_deref()));
            }
            StatementKind::Switch(condition, body) | StatementKind::For { condition, body, .. } => {
                declared.extend(condition.variable.as_ref().map(|it| it.word()));
                pending.extend(condition.first.iter().chain([&**body]));
            }
            StatementKind::RangeFor { variable, body, .. } => {
                declared.extend(variable.bindings.iter().copied().chain([variable.word()]));
                pending.push(body);
            }
            StatementKind::DoWhile(body, _) | StatementKind::Try(body) => pending.push(body),
            _ => {}
        }
    }
    let symbol: Symbol = (*returned.first()?)?.symbol;
    declared.retain(|word| word.symbol == symbol);
    let [only] = declared[..] else { return None };
    let is_outermost = |it: &Statement| matches!(&it.kind, StatementKind::Declaration(it) if super::declare::declared_names(it).iter().any(|word| word.index == only.index));
    let is_it =
        |word: &Option<Word>| word.is_some_and(|word| word.symbol == symbol && word.index > only.index);
    (returned.iter().all(is_it) && statements.iter().any(is_outermost)).then_some(only)
}

impl Checker {
    pub(super) fn body(&mut self) -> &mut BodyState {
        if self.bodies.is_empty() {
            self.bodies.push(BodyState::new(None, LocalId(0)));
        }
        let last = self.bodies.len() - 1;
        &mut self.bodies[last]
    }

    pub(super) fn statements(&mut self, statements: &[Statement], out: &mut Vec<Stmt>) -> Result<()> {
        statements.iter().try_for_each(|statement| self.statement(statement, out))
    }

    /// Checks something in a block of its own.
    pub(super) fn block(
        &mut self,
        check: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Result<()>,
    ) -> Result<Vec<Stmt>> {
        let scope = self.scopes.open(ScopeKind::Block, self.context.scope);
        let last_variable = self.body().last_variable;
        let mut out = Vec::new();
        let result = self.within(Context { scope, ..self.context }, |this| check(this, &mut out));
        self.body().last_variable = last_variable;
        result.map(|()| out)
    }

    pub(super) fn substatement(&mut self, statement: &Statement) -> Result<Vec<Stmt>> {
        self.block(|this, out| match &statement.kind {
            StatementKind::Block(inner) => this.statements(inner, out),
            _ => this.statement(statement, out),
        })
    }

    /// Marks a place where stepping by line stops.
    pub(super) fn mark(&mut self, at: Position, out: &mut Vec<Stmt>) {
        if at.is_users() {
            out.push(Stmt::Mark(self.body().last_variable, at));
        }
    }

    pub(super) fn statement(&mut self, statement: &Statement, out: &mut Vec<Stmt>) -> Result<()> {
        let at = statement.at;
        self.blame(at);
        self.context.declaring = cxx_syntax::sym::EMPTY;
        let is_step = match &statement.kind {
            StatementKind::Declaration(declaration) => {
                matches!(declaration, Declaration::Simple { declarators, .. } if declarators.iter().any(|it| !it.specifiers.is_typedef))
            }
            kind => !matches!(
                kind,
                StatementKind::Block(_)
                    | StatementKind::Try(_)
                    | StatementKind::Case(_)
                    | StatementKind::Label(_)
            ),
        };
        if is_step {
            self.mark(at, out);
        }
        if let Err(failure) = self.nested(|this| this.statement_kind(statement, out)) {
            if !matches!(statement.kind, StatementKind::Expression(_)) {
                self.body().unread.get_or_insert(failure.clone());
            }
            out.push(Stmt::Evaluate(self.fault(&failure, at)?));
        }
        Ok(())
    }

    fn statement_kind(&mut self, statement: &Statement, out: &mut Vec<Stmt>) -> Result<()> {
        let at = statement.at;
        let checked = match &statement.kind {
            StatementKind::Expression(expr) => {
                Stmt::Evaluate(self.expr(expr).and_then(|value| self.discarded(value))?)
            }
            StatementKind::Declaration(declaration) => return self.local_declaration(declaration, at, out),
            StatementKind::Block(_) => Stmt::Block(self.substatement(statement)?),
            StatementKind::Try(body) => Stmt::Block(self.block(|this, out| this.try_block(body, out))?),
            StatementKind::If { is_constexpr: true, condition, then, otherwise } => Stmt::Block(
                self.block(|this, out| this.constexpr_if(condition, then, otherwise.as_deref(), out))?,
            ),
            StatementKind::If { condition, then, otherwise, .. } => {
                Stmt::Block(self.block(|this, out| {
                    let test = this.test(condition, out)?;
                    this.branches(test, then, otherwise.as_deref(), out)
                })?)
            }
            StatementKind::Switch(condition, body) => {
                Stmt::Block(self.block(|this, out| this.switch(condition, body, out))?)
            }
            StatementKind::For { condition, step, body } => {
                Stmt::Block(self.block(|this, out| this.for_loop(condition, step.as_deref(), body, at, out))?)
            }
            StatementKind::DoWhile(body, test) => Stmt::Block(self.do_loop(body, test)?),
            StatementKind::RangeFor { variable, range, body } => {
                Stmt::Block(self.block(|this, out| this.range_loop(variable, range, body, out))?)
            }
            StatementKind::Case(value) => Stmt::Label(self.case(value.as_deref(), at)?),
            StatementKind::Label(word) => Stmt::Label(self.define_label(*word)?),
            StatementKind::Goto(word) => Stmt::Goto(self.goto_label(*word), at),
            StatementKind::Break | StatementKind::Continue => {
                let exits = self.body().exits;
                let target =
                    if matches!(statement.kind, StatementKind::Break) { exits.end } else { exits.next };
                Stmt::Goto(
                    target.ok_or_else(|| {
                        self.invalid(at, say!("This stands outside any loop.", "这条语句不在任何循环之内。"))
                    })?,
                    at,
                )
            }
            StatementKind::Return(value) => return self.return_statement(value.as_ref(), at, out),
        };
        out.push(checked);
        Ok(())
    }

    /// Declares what a condition does, and gives its expression.
    fn tested_value(&mut self, condition: &Condition, out: &mut Vec<Stmt>) -> Result<Option<Expr>> {
        if let Some(variable) = &condition.variable {
            self.local_declarator(variable, out)?;
        }
        condition.test.as_ref().map(|test| self.expr(test)).transpose()
    }

    /// A test that fails is a trap, so that the statements under it are still checked.
    pub(super) fn test_alone(&mut self, condition: &Condition, out: &mut Vec<Stmt>) -> Result<Expr> {
        let at = condition.test.as_ref().map_or(Position::NOWHERE, |test| test.at);
        let test = self
            .tested_value(condition, out)
            .and_then(|value| value.map_or(Ok(Expr::constant(Type::BOOL, 1, at)), |it| self.condition(it)));
        test.or_else(|failure| self.fault(&failure, at).map(|trap| Expr { ty: Type::BOOL, ..trap }))
    }

    fn test(&mut self, condition: &Condition, out: &mut Vec<Stmt>) -> Result<Expr> {
        self.statements(condition.first.as_slice(), out)?;
        self.test_alone(condition, out)
    }

    fn branches(
        &mut self,
        test: Expr,
        then: &Statement,
        otherwise: Option<&Statement>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let then = self.substatement(then)?;
        let otherwise = otherwise.map_or(Ok(Vec::new()), |it| self.substatement(it))?;
        out.push(Stmt::If { test, then, otherwise });
        Ok(())
    }

    fn constexpr_if(
        &mut self,
        condition: &Condition,
        then: &Statement,
        otherwise: Option<&Statement>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        self.statements(condition.first.as_slice(), out)?;
        let context = Context { side: super::entity::Side::Both, ..self.context };
        let Some(test) = self.within(context, |this| {
            this.tested_value(condition, out)?.map(|value| this.condition(value)).transpose()
        })?
        else {
            return Ok(());
        };
        let taken = match self.evaluate(test.clone(), Need::Required)? {
            Evaluated::Constant(0) => otherwise,
            Evaluated::Constant(_) => Some(then),
            Evaluated::Late => return self.branches(test, then, otherwise, out),
            Evaluated::NotConstant(trap) => return Err(self.not_constant(test.at, trap)),
        };
        out.extend(taken.map(|taken| self.substatement(taken)).transpose()?.map(Stmt::Block));
        Ok(())
    }

    fn switch(&mut self, condition: &Condition, body: &Statement, out: &mut Vec<Stmt>) -> Result<()> {
        self.statements(condition.first.as_slice(), out)?;
        let Some(value) = self.tested_value(condition, out)? else { return Ok(()) };
        let value = self.scalar_operand(value)?;
        let at = value.at;
        let ty = self.promoted(value.ty).map_or(value.ty, Type::of);
        if !matches!(self.types.shape(ty), Shape::Arithmetic(_) | Shape::Enum(_))
            || self.types.scalar(ty).is_some_and(Scalar::is_float)
        {
            return Err(self.cannot_convert(&value.into(), Type::INT));
        }

        let local = self.new_local();
        let end = self.new_label();
        out.push(Stmt::Declare(local, self.converted(value, ty)));
        let start = condition.test.as_ref().map_or(0, |test| test.span.end);
        self.body().switches.push(Switch { ty, start, cases: Vec::new() });
        let exits = Exits { end: Some(end), ..self.body().exits };
        let body = self.with_exits(exits, body);
        let cases = self.body().switches.pop().map(|switch| switch.cases).unwrap_or_default();
        for (bits, label) in cases.iter().filter_map(|(bits, label)| Some(((*bits)?, *label))) {
            let differs = Expr::local(local, ty, at).loaded().binary(
                Binary::NotEqual,
                Scalar::U64,
                Expr::constant(ty, bits, at),
                at,
            );
            out.push(Stmt::GotoUnless(differs, label));
        }
        out.push(Stmt::Goto(cases.iter().find(|case| case.0.is_none()).map_or(end, |case| case.1), at));
        out.extend([Stmt::Block(body?), Stmt::Label(end)]);
        Ok(())
    }

    pub(super) fn with_exits(&mut self, exits: Exits, body: &Statement) -> Result<Vec<Stmt>> {
        let outer = core::mem::replace(&mut self.body().exits, exits);
        let body = self.substatement(body);
        self.body().exits = outer;
        body
    }

    fn case(&mut self, value: Option<&tree::Expr>, at: Position) -> Result<Label> {
        let Some(&Switch { ty, start, .. }) = self.body().switches.last() else {
            return Err(self.invalid(
                at,
                say!("This label stands outside any `switch`.", "这个标签不在任何 `switch` 之内。"),
            ));
        };
        self.check_case_passes_nothing(start, at)?;
        let constant = |this: &mut Self, value| {
            let operand = this.operand(value)?;
            this.copy_initialize(ty, operand).and_then(|value| this.required_constant(value))
        };
        let bits = value.map(|value| self.for_constant(|this| constant(this, value))).transpose()?;
        let label = Label { is_written: true, ..self.new_label() };
        let cases = self.body().switches.last_mut().map(|switch| &mut switch.cases);
        match cases.filter(|cases| cases.iter().all(|case| case.0 != bits)) {
            Some(cases) => cases.push((bits, label)),
            None => {
                return Err(self.invalid(
                    at,
                    say!("This `switch` has that label already.", "这个 `switch` 已经有相同的标签了。"),
                ));
            }
        }
        Ok(label)
    }

    fn return_statement(
        &mut self,
        written: Option<&tree::Expr>,
        at: Position,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let operand = written.map_or(Ok(Expr::nothing(at).into()), |it| self.operand(it))?;
        let returns = self.deduce_result(written, &operand)?;
        if returns.is_void() != operand.as_expr().is_some_and(|value| value.ty.is_void()) {
            let ty = self.spell(returns);
            return Err(self.invalid(
                at,
                match returns.is_void() {
                    true => say!(
                        "This function returns void, so `return` takes no value.",
                        "这个函数的返回类型是 void，`return` 不能带值。"
                    ),
                    false => {
                        say!("This function has to return a `{ty}`.", "这个函数必须返回 `{ty}` 类型的值。")
                    }
                },
            ));
        }
        if self.types.class(returns).is_none() {
            let value = if returns.is_void() {
                self.operand_value(operand)?
            } else {
                self.copy_initialize(returns, operand)?
            };
            out.push(Stmt::Return(if self.types.is_reference(returns) { value.address() } else { value }));
            return Ok(());
        }
        let result = Expr::local(self.body().result, Type::ADDRESS, at).loaded();
        if self.body().named_result.is_none() {
            let value = self.returned_object(returns, written, operand)?;
            out.push(Stmt::Evaluate(
                self.initialized(result.clone().retyped(returns.plain(), Category::Lvalue), value),
            ));
        }
        out.push(Stmt::Return(result));
        Ok(())
    }

    /// The function's result, once this `return` has had its say ([dcl.spec.auto]/8).
    fn deduce_result(&mut self, written: Option<&tree::Expr>, operand: &Operand) -> Result<Type> {
        let Some(function) = self.body().function else { return Ok(Type::VOID) };
        let declared = self.signature(function)?.ty.returns;
        if !self.types.is_dependent(declared) {
            return Ok(declared);
        }
        let deduced = match written {
            Some(written) if declared == Type::DECLTYPE_AUTO => self.decltype(written)?,
            _ => self.deduce_auto(declared, operand)?,
        };
        if let Some(Ok(earlier)) = self[function]
            .deduced_result
            .clone()
            .filter(|it| it.as_ref().is_ok_and(|earlier| *earlier != deduced))
        {
            let first = self.spell(earlier);
            let second = self.spell(deduced);
            return Err(self.invalid(
                operand.at(),
                say!(
                    "This returns `{second}`, but an earlier `return` gives `{first}`.",
                    "此处返回 `{second}`，而前面的 `return` 返回的是 `{first}`。"
                ),
            ));
        }
        self[function].deduced_result = Some(Ok(deduced));
        self.body().returns = deduced;
        Ok(deduced)
    }

    /// A local variable is moved from if it can be ([class.copy.elision]/3).
    fn returned_object(&mut self, ty: Type, written: Option<&tree::Expr>, operand: Operand) -> Result<Expr> {
        let word =
            written.and_then(|it| if let ExprKind::Name(name) = &it.kind { name.identifier() } else { None });
        let found = word.map(|word| self.find(word, Want::Any)).transpose()?.unwrap_or_default();
        if let (Some(Entity::Variable(variable)), Operand::Expr(value)) = (found.first(), &operand)
            && self.types.class(self[*variable].ty).is_some()
        {
            let moved = Expr { category: Category::Xvalue, ..value.clone() };
            if self
                .unevaluated(|this| this.attempt(|this| this.copy_initialize(ty, moved.clone().into())))?
                .is_some()
            {
                return self.copy_initialize(ty, moved.into());
            }
        }
        self.copy_initialize(ty, operand)
    }
}
