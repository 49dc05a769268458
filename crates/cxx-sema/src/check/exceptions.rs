//! `throw` and `try`, and which functions and expressions cannot throw ([except.spec], [expr.unary.noexcept]).
//!
//! Nothing is ever caught: a run ends at a `throw`. The library says how, by whether a `try` is active.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use cxx_base::Position;
use cxx_syntax::sym;
use cxx_syntax::tree::{self, Exceptions, Prototype, Statement, Word};
use cxx_vm::{Builtin, FunctionId};

use super::entity::{Entity, ScopeId, Special};
use super::failure::{Failure, Result};
use super::initialize::Init;
use super::lookup::{Found, ScopeKind, Want};
use super::overload::Overloads;
use super::{Checker, Context};
use crate::typed::{Callee, Category, Expr, Node, Stmt};
use crate::types::{FunctionType, Qualifiers, Shape, Type};

impl Checker {
    /// What the host's library declares under a name, unless this is code for a device.
    fn host_library(&mut self, name: &str, at: Position) -> Option<(Word, Found)> {
        let symbol = self.source.symbols.find(name).filter(|_| !self.context.side.is_device())?;
        let word = Word { symbol, index: 0, at };
        let found = self.find_in(ScopeId::GLOBAL, word, Want::Any).ok()?;
        (!found.is_empty()).then_some((word, found))
    }

    pub(super) fn throw(&mut self, thrown: Option<&tree::Expr>, at: Position) -> Result<Expr> {
        let end = self.trap(&self.lacking(at, "throw"), at);
        let Some((thrown, (word, found))) = thrown.zip(self.host_library("__throw", at)) else {
            return Ok(end);
        };
        let call = self
            .operand(thrown)
            .and_then(|thrown| self.call_overloads(Overloads::new(word, found, None), [thrown].into()));
        match call {
            Ok(call) => Ok(call.then(end)),
            // A run that does not get here has lost nothing.
            Err(Failure::Unknown(_)) => Ok(end),
            Err(failure) => Err(failure),
        }
    }

    pub(super) fn try_block(&mut self, body: &Statement, out: &mut Vec<Stmt>) -> Result<()> {
        if let Some((_, found)) = self.host_library("__Trying", body.at)
            && let Some(&Entity::Type(guard)) = found.first()
        {
            let value = self.initialize(guard, Init::Default, body.at)?;
            self.hidden_variable(guard, value.into(), out)?;
        }
        self.statement(body, out)
    }
    /// What a prototype says, in the current scope. In a pattern, a condition that depends on it counts as false.
    pub(super) fn promises_no_throw(&mut self, prototype: &Prototype) -> Result<bool> {
        let condition = match &prototype.exceptions {
            Exceptions::Unspecified => return Ok(false),
            Exceptions::Never => return Ok(true),
            Exceptions::NeverIf(condition) if self.mentions_placeholder(condition.span) => return Ok(false),
            Exceptions::NeverIf(condition) => condition,
        };
        let scope = self.scopes.open(ScopeKind::Block, self.context.scope);
        self.within(Context { scope, ..self.context }, |this| {
            for parameter in &prototype.parameters {
                let read = this.parameters(parameter)?;
                this.bind_parameters(&read, read.types.iter().copied().map(Entity::Parameter).collect());
            }
            let value = this.for_constant(|this| this.expr(condition).and_then(|it| this.condition(it)))?;
            Ok(this.required_constant(value)? != 0)
        })
    }

    pub(super) fn is_noexcept(&mut self, function: FunctionId) -> Result<bool> {
        let written = self[function]
            .declarations
            .first()
            .and_then(|it| Some((it.declarator.prototype()?.clone(), it.scope)));
        if let Some((prototype, scope)) =
            written.filter(|it| !matches!(it.0.exceptions, Exceptions::Unspecified))
        {
            return self.apart(scope, |this| this.promises_no_throw(&prototype));
        }
        let (Some(special), Some(class)) = (self[function].special, self[function].owner) else {
            return Ok(self[function].name.symbol == sym::DESTRUCTOR);
        };
        // One that the compiler defines throws what its steps throw.
        let ty = self.class_type(class);
        let object = Expr::local(self.new_local(), ty, self[class].name.at);
        let source = match special.moves() {
            true => Expr { category: Category::Xvalue, ..object.clone() },
            false => Expr { ty: ty.with(Qualifiers::CONST), ..object.clone() },
        };
        let steps = self.apart(self[class].scope, |this| {
            this.unevaluated(|this| match special {
                Special::DefaultConstructor => this.construction(class, &object, &mut Vec::new()),
                _ => this.memberwise(class, special, &object, Some(&source)),
            })
        })?;
        for step in &steps {
            if self.nested(|this| this.may_throw(step))? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn may_throw(&mut self, value: &Expr) -> Result<bool> {
        let called = RefCell::new(Vec::new());
        let throws = value.has(&|node| match node {
            Node::Call(Callee::Function { function, .. }, _) => {
                called.borrow_mut().push(*function);
                false
            }
            Node::Call(Callee::Pointer, arguments) => {
                let function = arguments.last().and_then(|pointer| self.pointed_function(pointer.ty));
                !function.is_some_and(|it| it.is_noexcept)
            }
            node => matches!(node, Node::Fault(_) | Node::Call(Callee::Builtin(Builtin::Malloc), _)),
        });
        if throws {
            return Ok(true);
        }
        for function in called.into_inner() {
            if !self.is_noexcept(function)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn pointed_function(&self, pointer: Type) -> Option<&Rc<FunctionType>> {
        match *self.types.shape(pointer) {
            Shape::Pointer(inner) | Shape::MemberPointer { member: inner, .. } => self.types.function(inner),
            _ => None,
        }
    }

    /// Whether two function types are one but for the `noexcept` of the first ([conv.fctptr]).
    pub(super) fn drops_noexcept(&self, from: Type, to: Type) -> bool {
        let (Some(from), Some(to)) = (self.types.function(from), self.types.function(to)) else {
            return false;
        };
        from.is_noexcept && **to == FunctionType { is_noexcept: false, ..(**from).clone() }
    }
}
