//! Calls ([expr.call]).
//!
//! A call passes, in order: where a class result goes, `this`, and the arguments. A class argument is a temporary of
//! the caller's, passed by its address. Each argument for a `...` follows the number of its type.

use alloc::{rc::Rc, string::String, vec::Vec};

use cxx_base::diagnostic::say;
use cxx_base::dialect::DeviceUse;
use cxx_base::{Position, Scalar};
use cxx_syntax::sym;
use cxx_syntax::tree::{self, CastStyle, ExprKind, Name, Word};
use cxx_vm::image::Attribute;
use cxx_vm::{Builtin, FunctionId};

use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::entity::{Defaulted, Entity, ScopeId, Special, Subject};
use crate::check::failure::{Failure, Result};
use crate::check::initialize::Init;
use crate::check::lookup::{Bases, Found, Want};
use crate::check::overload::{Chosen, Overloads, Request};
use crate::typed::{Callee, Category, Expr, Node};
use crate::types::{FunctionType, Shape, Type};

/// Whether a virtual function is looked up in the object's table.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dispatch {
    Dynamic,
    Static,
}

impl Checker {
    pub(super) fn call_expression(&mut self, callee: &tree::Expr, arguments: &[tree::Expr]) -> Result<Expr> {
        match &callee.kind {
            ExprKind::Name(name) => return self.call_name(name, arguments),
            ExprKind::Member { object, operator, name } if name.last.word.symbol == sym::DESTRUCTOR => {
                let object = self.accessed_object(object, *operator)?;
                return self.destroy_dynamically(object, callee.at);
            }
            ExprKind::Parenthesised(inner) => match (&inner.kind, arguments) {
                (ExprKind::Binary(operator, object, pointer), _)
                    if matches!(operator.symbol, sym::DOT_STAR | sym::ARROW_STAR) =>
                {
                    return self.call_member_pointer(*operator, object, pointer, arguments);
                }
                // The parser could not tell that this is a cast.
                (ExprKind::Name(name), [only])
                    if matches!(self.look_up(name, Want::Any)?.found.first(), Some(Entity::Type(_))) =>
                {
                    let ty = self.named_type(name)?;
                    return self
                        .operand(only)
                        .and_then(|operand| self.cast(CastStyle::C, ty, operand, callee.at));
                }
                _ => {}
            },
            _ => {}
        }
        let callee = self.operand(callee).map_err(|failure| self.worst_with(failure, arguments))?;
        let operands = self.operands(arguments)?;
        self.call_operand(callee, operands)
    }

    /// A function that we lack does not excuse an error in its arguments.
    fn worst_with(&mut self, failure: Failure, arguments: &[tree::Expr]) -> Failure {
        if !matches!(failure, Failure::Unknown(_)) || self.context.is_substituting {
            return failure;
        }
        match self.unevaluated(|this| this.operands(arguments)) {
            Err(worse @ (Failure::Invalid(_) | Failure::OverBudget(_))) => worse,
            _ => failure,
        }
    }

    pub(in crate::check) fn call_name(&mut self, name: &Name, arguments: &[tree::Expr]) -> Result<Expr> {
        let word = name.last.word;
        if matches!(word.symbol, sym::UNSUPPORTED | sym::ATTRIBUTE_OF_ENTRY) {
            return self.special_form(word, arguments);
        }
        let mut resolved =
            self.look_up(name, Want::Any).map_err(|failure| self.worst_with(failure, arguments))?;
        self.use_found(&mut resolved.found, word, resolved.qualifier)?;
        let is_type = match resolved.found.first() {
            Some(Entity::Template(template)) => {
                matches!(self[*template].forms[0].subject, Subject::Class(_) | Subject::Alias(_))
            }
            entity => matches!(entity, Some(Entity::Type(_))),
        };
        if is_type {
            let init = Init::direct(self.operands(arguments)?);
            let ty = self.type_for(&tree::TypeExpr::Named(Rc::new(name.clone())), &init, word.at)?;
            return self.functional_cast(ty, init, word.at);
        }
        let may_be_associated = !name.is_qualified()
            && resolved.found.class.is_none()
            && resolved.found.first().is_none_or(|it| self.is_callable(it));
        if !may_be_associated {
            let callee = self.name_operand(name).map_err(|failure| self.worst_with(failure, arguments))?;
            return self.operands(arguments).and_then(|operands| self.call_operand(callee, operands));
        }
        if resolved.found.is_empty()
            && let Some(failure) = self.unknown_macro(word, arguments)
        {
            return Err(failure);
        }
        let operands = self.operands(arguments)?;
        self.call_associated(name, resolved.found, operands)
    }

    /// Calls one of the functions that were found, or of those that the operands lead to.
    pub(in crate::check) fn call_associated(
        &mut self,
        name: &Name,
        mut found: Found,
        operands: Vec<Operand>,
    ) -> Result<Expr> {
        self.add_associated(name.last.word, &operands, &mut found.bindings)?;
        self.use_found(&mut found, name.last.word, None)?;
        let callee = self.found_operand(found, name, None)?;
        self.call_operand(callee, operands)
    }

    /// `__unsupported("what")`, and `__attribute_of_entry("name", constants…)`.
    fn special_form(&mut self, word: Word, arguments: &[tree::Expr]) -> Result<Expr> {
        let text = match arguments.first().map(|first| &first.kind) {
            Some(ExprKind::String(bytes)) => String::from_utf8_lossy(bytes),
            _ => return Err(self.undeclared(word, None)),
        };
        if word.symbol == sym::UNSUPPORTED {
            return Err(self.lacking(word.at, &text));
        }
        let arguments = arguments[1..]
            .iter()
            .map(|it| self.constant_integer(it).map(|value| value as u64))
            .collect::<Result<_>>()?;
        self.program.attributes.push(Attribute { name: text.into(), arguments });
        Ok(Expr::value(Node::Attribute(self.program.attributes.len() as u32 - 1), Type::VOID, word.at))
    }

    pub(in crate::check) fn call_operand(&mut self, callee: Operand, operands: Vec<Operand>) -> Result<Expr> {
        if let Operand::Overloads(overloads) = callee {
            return self.call_overloads(*overloads, operands);
        }
        let callee = self.operand_value(callee)?;
        let word = Word { symbol: sym::CALL, index: 0, at: callee.at };
        if let Some(class) = self.types.class(callee.ty) {
            self.require_complete(callee.ty, word.at)?;
            let found = self.find_in_class(class, word, Want::Any, Bases::All)?;
            if !found.is_empty() {
                return self.call_overloads(Overloads::new(word, found, Some(callee)), operands);
            }
        }
        let pointer = self.scalar_operand(callee)?;
        let Some(ty) = self.types.pointee(pointer.ty).and_then(|it| self.types.function(it)).cloned() else {
            let ty = self.spell(pointer.ty);
            return Err(self.invalid(
                word.at,
                say!("A `{ty}` is not a function, and cannot be called.", "`{ty}` 不是函数，不能调用。"),
            ));
        };
        self.call_pointer(&ty, pointer, None, operands)
    }

    fn call_pointer(
        &mut self,
        ty: &FunctionType,
        pointer: Expr,
        this: Option<Expr>,
        operands: Vec<Operand>,
    ) -> Result<Expr> {
        let at = pointer.at;
        let given = operands.len();
        let wanted = ty.parameters.len();
        if given < wanted || (given > wanted && !ty.is_variadic) {
            return Err(self.invalid(
                at,
                say!(
                    "This function takes {wanted} arguments, but is given {given}.",
                    "这个函数需要 {wanted} 个实参，却传入了 {given} 个。"
                ),
            ));
        }
        let passed = self.pass(ty, operands)?;
        self.emit_call(
            Callee::Pointer,
            ty.returns,
            this.into_iter().chain(passed).chain([pointer]).collect(),
            at,
        )
    }

    fn call_member_pointer(
        &mut self,
        operator: Word,
        object: &tree::Expr,
        pointer: &tree::Expr,
        arguments: &[tree::Expr],
    ) -> Result<Expr> {
        let object = self.expr(object)?;
        let pointer = self.expr(pointer)?;
        let operands = self.operands(arguments)?;
        let function = if let Shape::MemberPointer { member, .. } = *self.types.shape(pointer.ty) {
            self.types.function(member).cloned()
        } else {
            None
        };
        let Some(ty) = function else {
            return self
                .binary(operator, object, pointer.into())
                .and_then(|member| self.call_operand(member.into(), operands));
        };
        let pointer = self.rvalue(pointer)?;
        let this = self.object_for_member_pointer(operator, object, &pointer)?.address();
        self.call_pointer(&ty, pointer, Some(this), operands)
    }

    /// Calls a function of the headers' global scope.
    pub(in crate::check) fn library_call(
        &mut self,
        name: &str,
        operands: Vec<Operand>,
        at: Position,
    ) -> Result<Expr> {
        match self.source.symbols.find(name).and_then(|name| self.library_entity(ScopeId::GLOBAL, name)) {
            Some(Entity::Function(function)) => self.call_function(function, operands, at),
            _ => Err(self.invalid(
                at,
                say!(
                    "This belongs to the other side: host or device.",
                    "这只能用于另一侧（Host 或 Device）的代码。"
                ),
            )),
        }
    }

    pub(in crate::check) fn call_overloads(
        &mut self,
        overloads: Overloads,
        operands: Vec<Operand>,
    ) -> Result<Expr> {
        let Overloads { word, found: Found { bindings, class }, given, mut object, is_qualified, .. } =
            overloads;
        let needs_object = |entity: &Entity| match entity {
            Entity::Function(function) => self[*function].has_this,
            Entity::Template(template) => {
                !matches!(&self[*template].forms[0].subject, Subject::Function(it) if it.specifiers.is_static)
            }
            _ => false,
        };
        if let (None, Some(class)) =
            (&object, class.filter(|_| bindings.iter().any(|it| needs_object(&it.entity))))
        {
            object = self.own_object(class, word)?;
        }
        let request = Request {
            class,
            object: object.as_ref(),
            given: given.as_deref(),
            ..Request::new(word, &operands)
        };
        let Chosen { function, access } = self.choose(&bindings, &request)?;
        if let Some(class) = class {
            self.check_access(class, access, word)?;
            if self[function].has_this && object.is_none() {
                let is_in_signature = self.scopes.classes_around(self.context.scope).next().is_some();
                object = Some(if is_in_signature {
                    self.implicit_object(class, word)?
                } else {
                    return Err(self.needs_object(word));
                });
            }
        }
        self.call(
            function,
            object,
            operands,
            if is_qualified { Dispatch::Static } else { Dispatch::Dynamic },
            word.at,
        )
    }

    pub(in crate::check) fn call_member(
        &mut self,
        function: FunctionId,
        object: Expr,
        operands: Vec<Operand>,
        at: Position,
    ) -> Result<Expr> {
        self.call(function, Some(object), operands, Dispatch::Dynamic, at)
    }

    /// Calls this very member, even if it is virtual: a constructor, or the destructor of a known type.
    pub(in crate::check) fn call_exactly(
        &mut self,
        function: FunctionId,
        object: Expr,
        operands: Vec<Operand>,
        at: Position,
    ) -> Result<Expr> {
        self.call(function, Some(object), operands, Dispatch::Static, at)
    }

    pub(in crate::check) fn call_function(
        &mut self,
        function: FunctionId,
        operands: Vec<Operand>,
        at: Position,
    ) -> Result<Expr> {
        self.call(function, None, operands, Dispatch::Static, at)
    }

    fn call(
        &mut self,
        function: FunctionId,
        object: Option<Expr>,
        operands: Vec<Operand>,
        dispatch: Dispatch,
        at: Position,
    ) -> Result<Expr> {
        self.blame(at);
        self.check_callable(function, at)?;
        let mut passed = self.pass_to(function, operands, at)?;
        let (Some(class), true, true) = (self[function].owner, self[function].has_this, object.is_some())
        else {
            let call = self.call_directly(function, passed, at)?;
            return self.after_object(object, call);
        };
        let object = self.materialized(object.unwrap_or(Expr::nothing(at)))?;
        let object = self.subobject(object, class)?;
        let is_assignment = self[function].name.symbol == sym::ASSIGN && passed.len() == 1;
        if is_assignment && self.defaulted(function)? == Some(Defaulted::Trivial) {
            return Ok(self.copied(object, passed.remove(0), at));
        }
        if self[function].is_virtual && dispatch == Dispatch::Dynamic {
            self.check_device_use(DeviceUse::VirtualCall, at)?;
            let local = self.new_local();
            if let Some((this, pointer)) =
                self.dispatch(function, &Expr::local(local, Type::ADDRESS, at).loaded())?
            {
                let ty = self.function_type(function, at)?;
                let pointer = pointer.retyped(self.types.pointer(ty), Category::Prvalue);
                let returns = self.result_type(function, at)?;
                let call = self.emit_call(
                    Callee::Pointer,
                    returns,
                    [this].into_iter().chain(passed).chain([pointer]).collect(),
                    at,
                )?;
                return Ok(object.address().held_during(local, call));
            }
        }
        // The object of an assignment is evaluated last ([expr.ass]/1).
        let is_compound =
            cxx_syntax::operators::compounded(self[function].name.symbol).is_some() && passed.len() == 1;
        if (is_assignment || is_compound) && !object.is_simple() {
            let local = self.new_local();
            let held = Expr::local(local, passed[0].ty, at).loaded();
            let call = self.call_directly(function, [object.address(), held].into(), at)?;
            return Ok(passed.remove(0).held_during(local, call));
        }
        passed.insert(0, object.address());
        self.call_directly(function, passed, at)
    }

    /// What a function of the headers that has no body is to the interpreter.
    pub(in crate::check) fn built_in(&self, function: FunctionId) -> Option<Callee> {
        let function = &self[function];
        if function.name.at.is_users()
            || function.definition.is_some()
            || function.owner.is_some()
            || function.origin.is_some()
        {
            return None;
        }
        let name = self.source.text(function.name.symbol);
        Builtin::named(name)
            .map(Callee::Builtin)
            .or_else(|| (self.dialect.intrinsic)(name).map(Callee::Intrinsic))
    }

    fn call_directly(&mut self, function: FunctionId, passed: Vec<Expr>, at: Position) -> Result<Expr> {
        let callee = self.built_in(function).unwrap_or_else(|| {
            self.want(function, at);
            Callee::Function { function, is_constexpr: self[function].is_constexpr }
        });
        let returns = self.result_type(function, at)?;
        self.emit_call(callee, returns, passed, at)
    }

    pub(super) fn emit_call(
        &mut self,
        callee: Callee,
        returns: Type,
        mut passed: Vec<Expr>,
        at: Position,
    ) -> Result<Expr> {
        if passed.len() >= u8::MAX.into() {
            return Err(self.unknown(
                at,
                say!("A call with this many arguments is not supported.", "暂不支持实参这么多的调用。"),
            ));
        }
        let (ty, category) = self.category_of(returns);
        if self.types.class(returns).is_none() {
            return Ok(Expr { node: Node::Call(callee, passed), ty, category, at });
        }
        if !self.context.is_unevaluated {
            self.require_complete(ty, at)?;
        }
        let result = self.build(ty, at, |_, object| {
            passed.insert(0, object.address());
            Ok([Expr::value(Node::Call(callee, passed), Type::VOID, at)].into())
        })?;
        Ok(Expr { ty, ..result })
    }

    /// Converts the operands, and adds the default arguments.
    pub(super) fn pass_to(
        &mut self,
        function: FunctionId,
        mut operands: Vec<Operand>,
        at: Position,
    ) -> Result<Vec<Expr>> {
        let signature = self.signature(function)?;
        if !self[function].name.at.is_users() && !self.is_in_std(self[function].home) {
            for (operand, parameter) in operands.iter().zip(signature.ty.parameters.iter()) {
                if let Operand::Expr(value) = operand {
                    self.check_vendors_pointer(value, *parameter)?;
                }
            }
            operands.iter_mut().for_each(|operand| self.forget_address_space(operand));
        }
        // Deduction drops a reference's address space here, so templates are let off.
        let callee = &self[function];
        if callee.name.at.is_users() && callee.origin.is_none() && !self.scopes[callee.home].is_templated {
            for (operand, parameter) in operands.iter().zip(signature.ty.parameters.iter()) {
                if let Operand::Expr(value) = operand {
                    self.check_reference_parameter(value, *parameter)?;
                }
            }
        }
        for source in signature.sources.iter().skip(operands.len()) {
            let Some((default, scope)) = self.default_of(function, *source) else { break };
            let operand = self.deeper(4, |this| this.in_scope(scope, |this| this.operand(&default)))?;
            operands.push(if let Operand::Expr(value) = operand {
                Expr { at, ..value }.into()
            } else {
                operand
            });
        }
        self.pass(&signature.ty, operands)
    }

    /// The vendor's functions take pointers into any memory, as our headers declare them.
    fn forget_address_space(&mut self, operand: &mut Operand) {
        if let Operand::Expr(value) = operand
            && let Some(pointee) = self.types.pointee(value.ty)
        {
            let pointee = pointee.without(pointee.qualifiers.address_space());
            value.ty = self.types.pointer(pointee).with(value.ty.qualifiers);
        }
    }

    fn pass(&mut self, ty: &FunctionType, operands: Vec<Operand>) -> Result<Vec<Expr>> {
        let mut passed = Vec::with_capacity(operands.len() + 2);
        for (index, operand) in operands.into_iter().enumerate() {
            let value = match ty.parameters.get(index) {
                Some(parameter) => self.copy_initialize(*parameter, operand)?,
                None => {
                    let value = self.operand_value(operand).and_then(|value| self.rvalue(value))?;
                    if value.ty.is_void()
                        || !(self.context.is_unevaluated || self.is_trivially_copyable(value.ty, value.at)?)
                    {
                        let ty = self.spell(value.ty.plain());
                        let message = say!(
                            "A `{ty}` cannot be passed to a function's `...`.",
                            "`{ty}` 不能传给函数的可变参数 `...`。"
                        );
                        return Err(self.invalid(value.at, message));
                    }
                    passed.push(Expr::constant(
                        Type::INT,
                        self.types.scalar(value.ty).unwrap_or(Scalar::U64) as u64,
                        value.at,
                    ));
                    value
                }
            };
            let is_by_address = value.is_glvalue() || self.types.is_compound(value.ty);
            passed.push(if is_by_address { self.materialized(value)?.address() } else { value });
        }
        Ok(passed)
    }

    #[cold]
    pub(super) fn deleted(&self, function: FunctionId, at: Position) -> Failure {
        let name = self.qualified_function_name(function);
        let message = match self[function].special.is_some_and(Special::has_source) {
            true => say!(
                "`{name}` is deleted: this type cannot be copied or assigned.",
                "`{name}` 已被删除：这个类型不能被复制或赋值。"
            ),
            false if !self[function].name.at.is_users() && !self.is_in_std(self[function].home) => {
                say!("`{name}` does not take these arguments.", "`{name}` 不接受这些实参。")
            }
            false => say!("`{name}` is deleted, and cannot be used.", "`{name}` 已被删除，不能使用。"),
        };
        self.invalid_in_any_library(at, message)
    }

    fn check_callable(&mut self, function: FunctionId, at: Position) -> Result<()> {
        if self.is_deleted(function)? {
            return Err(self.deleted(function, at));
        }
        if self.context.is_unevaluated || !at.is_users() {
            return Ok(());
        }
        if let Some(specialization) = self.program.specialized.get(&function) {
            self.check_specialized_in_time(*specialization, at)?;
        }
        self.check_maths_header(function, at)?;
        self.check_global_abs(function, at)?;
        self.check_side(function, at)
    }
}
