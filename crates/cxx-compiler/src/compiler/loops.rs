//! Loops and switches, and the jumps out of them.

use alloc::vec::Vec;

use super::expr::{Category, Code, Expr};
use super::initializers::Initializer;
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Position, sym};
use crate::vm::{Binary, Op, Scalar};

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

impl Jumps {
    pub fn labels(&self) -> usize {
        self.cases.as_ref().map_or(0, Vec::len)
    }
}

impl Compiler {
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

    pub(super) fn while_statement(&mut self) -> Result<()> {
        let (at, start) = (self.bump().at, self.here());
        self.mark(at);
        let cleanups = self.body().cleanups.len();
        let condition = self.parenthesised_condition()?;
        if self.body().cleanups.len() > cleanups {
            return Err(self.unsupported(
                at,
                "An object with a destructor in a loop's condition",
                "在循环条件中声明带析构函数的对象",
            ));
        }
        let exit = self.condition(condition).map(|condition| self.jump_unless(condition))?;
        let jumps = self.breakable(None, Self::statement)?;
        self.close_loop(start, jumps.breaks.into_iter().chain([exit]), at);
        Ok(())
    }

    pub(super) fn do_statement(&mut self) -> Result<()> {
        let (at, start) = (self.bump().at, self.here());
        let jumps = self.breakable(None, Self::statement)?;
        self.expect(sym::WHILE)?;
        let condition = self.parenthesised()?;
        let exit = self.condition(condition).map(|condition| self.jump_unless(condition))?;
        self.close_loop(start, jumps.breaks.into_iter().chain([exit]), at);
        self.expect(sym::SEMICOLON)
    }

    pub(super) fn for_statement(&mut self) -> Result<()> {
        let at = self.bump().at;
        self.expect(sym::LPAREN)?;
        if !self.lies_ahead(sym::SEMICOLON) && self.lies_ahead(sym::COLON) {
            return self.range_for(at);
        }
        self.simple_statement()?;
        let (start, mut exit) = (self.here(), None);
        if !self.is(sym::SEMICOLON) {
            if self.is_declaration()? {
                return Err(self.unsupported(
                    at,
                    "A declaration as the condition of `for`",
                    "在 `for` 的条件中声明变量",
                ));
            }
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
        let bindings = self.binding_names(base)?;
        let (name, declared) = match &bindings {
            Some((_, declared)) => (None, *declared),
            None => self.declarator(base, true)?,
        };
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
        let range = Expr { category: Category::Place, ..range };
        let (first, last) = match self.types.elements(range.ty) {
            Some((_, len)) => {
                (range.clone(), self.binary(sym::PLUS, range, Expr::constant(Type::SIZE, len, at), at)?)
            }
            None => {
                let [begin, end] = ["begin", "end"].map(|method| self.symbols.intern(method));
                if self.types.class(range.ty).is_some() && self.methods(range.ty, begin, at)?.is_empty() {
                    return Err(self.unsupported(
                        at,
                        "A loop over a class without a method `begin`",
                        "遍历没有 `begin` 成员函数的类",
                    ));
                }
                (self.method(range.clone(), begin, Vec::new(), at)?, self.method(range, end, Vec::new(), at)?)
            }
        };
        let (next, end, start) = (self.hidden_variable(first)?, self.hidden_variable(last)?, self.here());
        let goes_on = self.binary(sym::NOT_EQUAL, next.clone(), end, at)?;
        let (exit, element) = (self.jump_unless(goes_on), self.dereference(next.clone(), at)?);
        let ty = self.deduced(declared, &element);
        let jumps = self.breakable(None, |this| {
            match (bindings, name) {
                (Some((names, _)), _) => {
                    this.define_bindings(&names, declared, Initializer::Copy(element))?
                }
                (None, Some(name)) => this.define_local(name, ty, Initializer::Copy(element))?,
                (None, None) => return Err(this.expected("a name", "名字")),
            }
            this.statement()
        })?;
        let step = self.increment(sym::INCREMENT, next, false, at)?;
        self.append(step.discarded());
        self.close_loop(start, jumps.breaks.into_iter().chain([exit]), at);
        Ok(())
    }

    pub(super) fn switch_statement(&mut self) -> Result<()> {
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

    pub(super) fn case_label(&mut self) -> Result<()> {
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
    pub(super) fn leave(&mut self) -> Result<()> {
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
}
