//! Checks a function's definition and lowers it ([dcl.fct.def]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::Diagnostic;
use cxx_syntax::sym;
use cxx_syntax::tree::{Definition, FunctionBody, Word};
use cxx_vm::{FunctionId, Routine};

use super::entity::{Entity, ScopeId, Side, Special, VariableId, Written};
use super::failure::{Failure, Result};
use super::lookup::{Binding, ScopeKind};
use super::statement::BodyState;
use super::{Checker, Context};
use crate::lower::{Calls, lower};
use crate::typed::{Body, Callee, Category, Expr, Node, Stmt};
use crate::types::{ClassId, Type};

impl Checker {
    /// A function's code. `None` while it is being checked, and if its definition has not been read yet.
    pub(super) fn routine_now(&mut self, function: FunctionId) -> Result<Option<Rc<Routine>>> {
        if self.program.routines[function.0 as usize].is_none() && !self[function].is_being_checked {
            self[function].is_being_checked = true;
            let trail = core::mem::take(&mut self.trail);
            let first_variable = self.variables.len();
            let result = self.new_local();
            self.bodies.push(BodyState::new(Some(function), result));
            let body =
                self.apart(self[function].home, |this| this.deeper(8, |this| this.function_body(function)));
            let body = body.or_else(|failure| self.failed_body(function, &failure).map(Some));
            self.bodies.pop();
            self.trail = trail;
            self[function].is_being_checked = false;
            if let Some(body) = body? {
                self.install(function, &body, first_variable);
            }
        }
        Ok(self.program.routines[function.0 as usize].clone())
    }

    fn failed_body(&mut self, function: FunctionId, failure: &Failure) -> Result<Body> {
        self[function].deduced_result.get_or_insert(Err(failure.clone()));
        Ok(Body {
            statements: [Stmt::Evaluate(self.fault(failure, self[function].name.at)?)].into(),
            ..Body::default()
        })
    }

    pub(super) fn install(&mut self, function: FunctionId, body: &Body, first_variable: usize) {
        let lowered = lower(body, Some(function), &self.types, Calls::Any);
        self.work += lowered.routine.code.len() as u64;
        for variable in self.variables[first_variable..].iter_mut().filter(|it| it.function == Some(function))
        {
            variable.offset = lowered.offsets.get(&variable.local).copied().unwrap_or(0);
            variable.is_indirect |= body.named_result == Some(variable.local);
        }
        self.program.routines[function.0 as usize] = Some(Rc::new(lowered.routine));
    }

    /// What stands for code that has failed: the failure is recorded, and a run that gets there ends with it.
    pub(super) fn fault(&mut self, failure: &Failure, at: Position) -> Result<Expr> {
        if self.context.is_substituting && matches!(failure, Failure::Invalid(_)) {
            return Err(failure.clone());
        }
        self.report(failure)?;
        Ok(self.trap(failure, at))
    }

    pub(super) fn trap(&self, failure: &Failure, at: Position) -> Expr {
        let mut reason = failure.diagnostic();
        // In the headers, the run knows better which of the user's lines has led there.
        if !at.is_users() && reason.place.is_some() {
            let notes = reason.notes.iter().filter(|note| note.place.is_none()).cloned().collect();
            reason = Rc::new(Diagnostic { place: None, notes, ..(*reason).clone() });
        }
        Expr::value(Node::Fault(reason), Type::VOID, at)
    }

    fn function_body(&mut self, function: FunctionId) -> Result<Option<Body>> {
        self.blame(self[function].wanted.map_or(Position::NOWHERE, |wanted| wanted.0));
        self.blame(self[function].name.at);
        let returns = self.signature(function)?.ty.returns;
        let definition = match self[function].definition.clone() {
            None if self[function].special.is_none() && self.is_instantiated(function) => {
                self.definition_of_instance(function)?
            }
            definition => definition,
        };
        // A table of virtual functions may ask for a defaulted destructor before anything else has.
        if let Some(class) = self[function].owner.filter(|_| definition.is_none()) {
            self.ensure_special_members(class)?;
        }
        let is_defaulted = self[function].special.is_some()
            || definition
                .as_ref()
                .is_some_and(|it| matches!(it.declarator.definition, Definition::Defaulted));
        if definition.is_none() && !is_defaulted {
            return self.undefined(function);
        }
        let scope = self
            .scopes
            .open(ScopeKind::Block, definition.as_ref().map_or(self[function].home, |it| it.scope));
        self.body().returns = returns;
        let mut body = self.within(
            Context { scope, function: Some(function), side: self[function].side, ..self.context },
            |this| {
                let mut body = Body::default();
                let object = this.declare_this(function, &mut body)?;
                match (&definition, object) {
                    (_, Some(object)) if is_defaulted => this.defaulted_body(function, &object, &mut body)?,
                    (Some(written), object) => {
                        this.written_body(function, written, object.as_ref(), &mut body)?
                    }
                    _ => {}
                }
                Ok(body)
            },
        )?;
        let BodyState { returns, result, named_result, .. } = *self.body();
        if self.types.class(returns).is_some() {
            body.parameters.insert(0, result);
        }
        body.named_result = named_result;
        Ok(Some(body))
    }

    /// A function that this unit only declares.
    fn undefined(&mut self, function: FunctionId) -> Result<Option<Body>> {
        if !self.program.is_read {
            return Ok(None);
        }
        if let Some(other) = self.linked_function(function) {
            self.program.routines[function.0 as usize] = self.routine_now(other)?;
            return Ok(None);
        }
        let name = self.qualified_function_name(function);
        let at = self[function].name.at;
        let failure = self.no_definition(&name, at, self[function].side);
        let trap = self.trap(&failure, at);
        self.program.undefined.push((function, failure));
        Ok(Some(Body { statements: [Stmt::Evaluate(trap)].into(), ..Body::default() }))
    }

    /// Gives `*this`.
    fn declare_this(&mut self, function: FunctionId, body: &mut Body) -> Result<Option<Expr>> {
        let Some(class) = self[function].owner.filter(|_| self[function].has_this) else { return Ok(None) };
        let at =
            self[function].definition.as_ref().map_or(self[function].name.at, |it| it.declarator.word().at);
        let ty = self.class_type(class).with(self.signature(function)?.ty.qualifiers);
        let pointer = self.types.pointer(ty);
        if self[class].closure.is_some() && self[function].name.symbol == sym::CALL {
            let local = self.new_local();
            body.parameters.push(local);
            let object = Expr::local(local, pointer, at).loaded().retyped(ty, Category::Lvalue);
            self.bind_captures(class, &object)?;
            // A parameter may hide a capture.
            self.context.scope = self.scopes.open(ScopeKind::Block, self.context.scope);
            return Ok(None);
        }
        let this = self.new_variable(sym::THIS, pointer);
        self.scopes.bind(self.context.scope, sym::THIS, Binding::new(Entity::Variable(this), 0));
        body.parameters.push(self[this].local);
        Ok(Some(Expr::local(self[this].local, pointer, at).loaded().retyped(ty, Category::Lvalue)))
    }

    fn defaulted_body(&mut self, function: FunctionId, object: &Expr, body: &mut Body) -> Result<()> {
        let Some(class) = self[function].owner else { return Ok(()) };
        let special = self[function]
            .special
            .or_else(|| self.special_kind(function, class))
            .unwrap_or(Special::DefaultConstructor);
        let local = self.new_local();
        let source = self.signature(function)?.ty.parameters.first().map(|ty| {
            let (ty, category) = self.category_of(*ty);
            Expr::local(local, Type::ADDRESS, object.at).loaded().retyped(ty, category)
        });
        body.parameters.extend(source.as_ref().map(|_| local));
        let steps = match special {
            Special::DefaultConstructor => self.construction(class, object, &mut Vec::new())?,
            _ => self.memberwise(class, special, object, source.as_ref())?,
        };
        body.statements.extend(steps.into_iter().map(Stmt::Evaluate));
        body.statements.push(Stmt::Return(object.clone().address()));
        Ok(())
    }

    fn written_body(
        &mut self,
        function: FunctionId,
        written: &Written,
        object: Option<&Expr>,
        body: &mut Body,
    ) -> Result<()> {
        let (Definition::Body(deferred), Some(prototype)) =
            (&written.declarator.definition, written.declarator.prototype())
        else {
            return Ok(());
        };
        for parameter in &prototype.parameters {
            let parameters = self.parameters(parameter)?;
            let variables: Vec<VariableId> =
                parameters.types.iter().map(|ty| self.new_variable(parameter.name.symbol, *ty)).collect();
            for variable in &variables {
                self[*variable].is_indirect |= self.types.class(self[*variable].ty).is_some();
                body.parameters.push(self[*variable].local);
            }
            let named = self.check_variable_name(parameter.name);
            self.reported(named)?;
            self.bind_parameters(&parameters, variables.into_iter().map(Entity::Variable).collect());
        }
        let tree = self.tree_of(deferred, |parser| parser.function_body());
        let statements = &mut body.statements;
        let name = self[function].name;
        let is_main = name.symbol == sym::MAIN && self[function].home == ScopeId::GLOBAL;
        match (name.symbol, self[function].owner.zip(object)) {
            (sym::CONSTRUCTOR, Some((class, object))) => {
                self.initialize_members(class, object, &tree, statements)?
            }
            (sym::DESTRUCTOR, Some((class, object))) => {
                let object = Expr { at: tree.end, ..object.clone() };
                statements.extend(self.set_tables(class, &object)?.into_iter().map(Stmt::Evaluate));
                statements.extend(
                    self.memberwise(class, Special::Destructor, &object, None)?
                        .into_iter()
                        .rev()
                        .map(Stmt::Defer),
                );
            }
            _ if is_main => self.start_program(name, statements),
            _ => {}
        }
        self.body().returned_name = super::statement::returned_name(&tree.statements);
        self.statements(&tree.statements, statements)?;
        self.check_labels()?;
        if self.types.is_dependent(self.body_returns()) && self[function].deduced_result.is_none() {
            // Something that could not be read may have been its only `return`.
            let unread = self.body().unread.clone();
            self[function].deduced_result = Some(unread.map_or(Ok(Type::VOID), Err));
            self.body().returns = Type::VOID;
        }
        let ends_well = is_main || self.body_returns().is_void();
        statements.push(if ends_well {
            Stmt::Return(Expr::nothing(tree.end))
        } else {
            Stmt::MissingReturn(tree.end)
        });
        Ok(())
    }

    pub(super) fn body_returns(&self) -> Type {
        self.bodies.last().map_or(Type::VOID, |body| body.returns)
    }

    fn initialize_members(
        &mut self,
        class: ClassId,
        object: &Expr,
        tree: &FunctionBody,
        statements: &mut Vec<Stmt>,
    ) -> Result<()> {
        let mut given = Vec::new();
        for written in &tree.initializers {
            let at = written.name.last.word.at;
            self.context.declaring = written.name.last.word.symbol;
            let read = match &written.pack {
                Some(mentions) => self
                    .expand(mentions, at, |this| this.member_initializer(class, written))
                    .map(|it| it.items),
                None => self.member_initializer(class, written).map(|it| Vec::from([it])),
            };
            given.extend(read?);
        }
        statements.extend(self.construction(class, object, &mut given)?.into_iter().map(Stmt::Evaluate));
        Ok(())
    }

    /// `main` first initialises the globals, and at its end destroys them.
    fn start_program(&mut self, main: Word, statements: &mut Vec<Stmt>) {
        let startup = self.startup_function();
        let call = Node::Call(Callee::Function { function: startup, is_constexpr: false }, Vec::new());
        statements.push(Stmt::Evaluate(Expr::value(call, Type::VOID, main.at)));
        let finish = self.within(Context { side: Side::Both, ..self.context }, |this| {
            this.library_call("__run_at_exit", Vec::new(), main.at)
        });
        statements.extend(finish.ok().map(Stmt::Defer));
    }
}
