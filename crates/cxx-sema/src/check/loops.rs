//! Loops, as labels and jumps ([stmt.iter]).

use alloc::vec::Vec;

use cxx_base::Position;
use cxx_syntax::sym;
use cxx_syntax::tree::{self, Condition, Declarator, Name, Statement, Word};

use super::Checker;
use super::convert::Operand;
use super::failure::Result;
use super::initialize::Init;
use super::lookup::{Bases, Found, Want};
use super::overload::Overloads;
use super::statement::Exits;
use crate::typed::{Expr, Label, Stmt};
use crate::types::{ReferenceKind, Type};

struct Loop {
    top: Label,
    next: Label,
    end: Label,
}

impl Loop {
    /// Repeats `round`, until that jumps to the end.
    fn around(&self, round: Vec<Stmt>, at: Position) -> [Stmt; 4] {
        [Stmt::Label(self.top), Stmt::Block(round), Stmt::Goto(self.top, at), Stmt::Label(self.end)]
    }
}

impl Checker {
    fn new_loop(&mut self) -> Loop {
        Loop { top: self.new_label(), next: self.new_label(), end: self.new_label() }
    }

    /// The body, and the label that `continue` goes to.
    fn loop_body(&mut self, labels: &Loop, body: &Statement, out: &mut Vec<Stmt>) -> Result<()> {
        let body = self.with_exits(Exits { end: Some(labels.end), next: Some(labels.next) }, body)?;
        out.extend([Stmt::Block(body), Stmt::Label(labels.next)]);
        Ok(())
    }

    fn evaluation(&mut self, written: &tree::Expr) -> Result<Stmt> {
        let value = self.expr(written).and_then(|value| self.discarded(value));
        value.or_else(|failure| self.fault(&failure, written.at)).map(Stmt::Evaluate)
    }

    pub(super) fn for_loop(
        &mut self,
        condition: &Condition,
        step: Option<&tree::Expr>,
        body: &Statement,
        at: Position,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        if let Some(first) = &condition.first {
            self.check_loop_variables(first, body)?;
            // The loop's own mark stands for it.
            let start = out.len();
            self.statement(first, out)?;
            if matches!(out.get(start), Some(Stmt::Mark(..))) {
                out.remove(start);
            }
        }
        let labels = self.new_loop();
        let round = self.block(|this, out| {
            let test = this.test_alone(condition, out)?;
            out.push(Stmt::GotoUnless(test, labels.end));
            this.loop_body(&labels, body, out)?;
            this.mark(at, out);
            out.extend(step.map(|step| this.evaluation(step)).transpose()?);
            Ok(())
        })?;
        out.extend(labels.around(round, at));
        Ok(())
    }

    pub(super) fn do_loop(&mut self, body: &Statement, test: &tree::Expr) -> Result<Vec<Stmt>> {
        let labels = self.new_loop();
        let mut out = Vec::from([Stmt::Label(labels.top)]);
        self.loop_body(&labels, body, &mut out)?;
        let holds = self.expr(test).and_then(|value| self.condition(value))?;
        if holds.bits() != Some(0) {
            self.mark(test.at, &mut out);
            out.extend([Stmt::GotoUnless(holds, labels.end), Stmt::Goto(labels.top, test.at)]);
        }
        out.push(Stmt::Label(labels.end));
        Ok(out)
    }

    /// [stmt.ranged].
    pub(super) fn range_loop(
        &mut self,
        variable: &Declarator,
        range: &tree::Expr,
        body: &Statement,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let at = range.at;
        let word = |symbol| Word { symbol, index: range.span.start, at };
        let operand = self.operand(range)?;
        let forwarding = self.types.reference(Type::AUTO, ReferenceKind::Rvalue);
        let range = self.hidden_variable(forwarding, operand, out)?;
        let first = self.end_of_range(&range, word(sym::BEGIN))?;
        let cursor = self.hidden_variable(Type::AUTO, first.into(), out)?;
        let last = self.end_of_range(&range, word(sym::END))?;
        let last = self.hidden_variable(Type::AUTO, last.into(), out)?;
        let labels = self.new_loop();
        let round = self.block(|this, out| {
            let differs = this.binary(word(sym::NOT_EQUAL), cursor.clone(), last.into())?;
            out.push(Stmt::GotoUnless(this.condition(differs)?, labels.end));
            let item = this.prefix(word(sym::STAR), cursor.clone())?;
            this.initialized_local(variable, Some(Init::Copy(item.into())), out)?;
            this.loop_body(&labels, body, out)?;
            this.mark(variable.word().at, out);
            let step = this.prefix(word(sym::INCREMENT), cursor)?;
            out.push(Stmt::Evaluate(this.discarded(step)?));
            Ok(())
        })?;
        out.extend(labels.around(round, at));
        Ok(())
    }

    /// `which` is `begin` or `end`.
    fn end_of_range(&mut self, range: &Expr, which: Word) -> Result<Expr> {
        if let Some((_, Some(len))) = self.types.elements(range.ty) {
            let steps = Expr::constant(Type::SIZE, if which.symbol == sym::END { len } else { 0 }, which.at);
            return self.binary(Word { symbol: sym::PLUS, ..which }, range.clone(), steps.into());
        }
        if let Some(class) = self.types.class(range.ty) {
            self.require_complete(range.ty, which.at)?;
            let found = self.find_in_class(class, which, Want::Any, Bases::All)?;
            if !found.is_empty() {
                return self.call_overloads(Overloads::new(which, found, Some(range.clone())), Vec::new());
            }
        }
        self.call_associated(&Name::from(which), Found::default(), [Operand::Expr(range.clone())].into())
    }
}
