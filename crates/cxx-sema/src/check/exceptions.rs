//! Which functions and expressions cannot throw ([except.spec], [expr.unary.noexcept]). Nothing is ever thrown in a
//! run, but programs choose by the answers.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use cxx_syntax::sym;
use cxx_syntax::tree::{Exceptions, Prototype};
use cxx_vm::{Builtin, FunctionId};

use super::entity::{Entity, Special};
use super::failure::Result;
use super::lookup::ScopeKind;
use super::{Checker, Context};
use crate::typed::{Callee, Category, Expr, Node};
use crate::types::{FunctionType, Qualifiers, Shape, Type};

impl Checker {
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
