//! Names and member accesses as expressions ([expr.prim.id], [expr.ref]).

use alloc::{boxed::Box, vec::Vec};

use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{self, Access, ExprKind, Name, Word};
use cxx_vm::FunctionId;

use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::entity::{Entity, Lazy, Subject, VariableId};
use crate::check::failure::{Failure, Result};
use crate::check::lookup::{Bases, Binding, Found, Sight, Want};
use crate::check::overload::Overloads;
use crate::typed::{Category, Expr, Node};
use crate::types::{ClassId, Shape, Type};

impl Checker {
    pub(in crate::check) fn name_operand(&mut self, name: &Name) -> Result<Operand> {
        let word = name.last.word;
        let mut resolved = self.look_up(name, Want::Any)?;
        if resolved.found.is_empty() {
            let predefined = if resolved.qualifier.is_none() { self.predefined(word)? } else { None };
            return predefined.map(Operand::Expr).ok_or_else(|| self.undeclared(word, resolved.qualifier));
        }
        self.use_found(&mut resolved.found, word, resolved.qualifier)?;
        if resolved.is_in_unknown_class
            && name.last.arguments.is_some()
            && !name.last.has_template_keyword
            && word.at.is_users()
        {
            return Err(self.lacks_template_keyword(word));
        }
        self.found_operand(resolved.found, name, None)
    }

    /// The names that need no declaration, and that any declaration hides.
    fn predefined(&mut self, word: Word) -> Result<Option<Expr>> {
        let text = match word.symbol {
            sym::FUNC | sym::FUNCTION | sym::PRETTY_FUNCTION => {
                self.context.function.map(|it| self.function_name(it)).unwrap_or_default()
            }
            // As a default argument: the variable that the call gives its value to.
            sym::DECLARED_NAME => self.text(self.context.declaring),
            _ => {
                let text = self.text(word.symbol);
                let variable = self.dialect.variables.iter().find(|it| *it.0 == *text);
                return variable
                    .map(|(_, getter)| self.library_call(getter, Vec::new(), word.at))
                    .transpose();
            }
        };
        self.string_literal(text.as_bytes(), word.at).map(Some)
    }

    pub(in crate::check) fn found_operand(
        &mut self,
        found: Found,
        name: &Name,
        object: Option<Expr>,
    ) -> Result<Operand> {
        let word = name.last.word;
        let Some(entity) = found.first().cloned() else { return Err(self.undeclared(word, None)) };
        let given =
            name.last.arguments.as_ref().map(|arguments| self.given_arguments(arguments)).transpose()?;
        if self.is_callable(&entity) {
            return Ok(Operand::Overloads(Box::new(Overloads {
                given,
                is_qualified: name.is_qualified(),
                ..Overloads::new(word, found, object)
            })));
        }
        let value = match (entity, given) {
            (Entity::Template(template), Some(given))
                if matches!(self[template].forms[0].subject, Subject::Variable(_)) =>
            {
                let global = self.variable_instance(template, given, word)?;
                self.global_value(global, word.at)?
            }
            (Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_), _) => {
                let text = self.source.spell(name.span);
                return Err(self.invalid(word.at, say!("`{text}` is not a value.", "`{text}` 不是值。")));
            }
            (_, Some(_)) => return Err(self.not_a_template(word, &found)),
            (Entity::Field(class, index), None) => {
                let object = object.map_or_else(|| self.implicit_object(class, word), Ok)?;
                let member = self.materialized(object).and_then(|object| self.field(object, class, index))?;
                return Ok(Expr { at: word.at, ..member }.into());
            }
            (entity, None) => self.entity_value(&entity, word)?,
        };
        self.after_object(object, value).map(Operand::Expr)
    }

    pub(in crate::check) fn entity_value(&mut self, entity: &Entity, word: Word) -> Result<Expr> {
        let at = word.at;
        match entity {
            Entity::Variable(variable) => self.variable_value(*variable, word),
            Entity::Global(global) => self.global_value(*global, at),
            Entity::Constant(ty, bits) => Ok(self.constant_entity(*ty, *bits, at)),
            Entity::Alias(alias)
                if alias.function == self.context.function || self.context.is_unevaluated =>
            {
                Ok(Expr { at, ..alias.expr.clone() })
            }
            Entity::Alias(_) => Err(self.out_of_reach(word)),
            Entity::Parameter(ty) if !self.types.is_dependent(*ty) => {
                let local = self.new_local();
                Ok(Expr::local(local, self.types.without_reference(*ty), at))
            }
            Entity::Poison(failure) => Err(failure.clone()),
            _ => Err(Failure::Dependent),
        }
    }

    fn variable_value(&mut self, id: VariableId, word: Word) -> Result<Expr> {
        let variable = &self[id];
        let at = word.at;
        if variable.function != self.context.function && !self.context.is_unevaluated {
            // A constant can be used without being captured.
            let known = variable.known.map(|bits| (variable.ty.plain(), bits));
            return known
                .map(|(ty, bits)| self.constant_entity(ty, bits, at))
                .ok_or_else(|| self.out_of_reach(word));
        }
        Ok(match variable.known {
            Some(bits) => {
                let narrowed = variable.narrowed.clone().map(Into::into);
                Expr::lvalue(Node::KnownLocal(variable.local, bits, narrowed), variable.ty, at)
            }
            // An empty parameter has nothing to read, so a constant may use it.
            None if self.context.is_unevaluated
                && self.types.class(variable.ty).is_some_and(|it| self.is_empty_class(it)) =>
            {
                Expr::local(variable.local, variable.ty, at)
            }
            None if variable.is_indirect => Expr::local(variable.local, Type::ADDRESS, at)
                .loaded()
                .retyped(self.types.without_reference(variable.ty), Category::Lvalue),
            None => Expr::local(variable.local, variable.ty, at),
        })
    }

    #[cold]
    fn out_of_reach(&self, word: Word) -> Failure {
        let name = self.text(word.symbol);
        self.invalid(
            word.at,
            say!(
                "`{name}` belongs to the enclosing function, and is not captured here.",
                "`{name}` 属于外层函数，此处没有捕获它。"
            ),
        )
    }

    pub(super) fn this(&mut self, word: Word) -> Result<Expr> {
        let word = Word { symbol: sym::THIS, ..word };
        if let Some(entity) = self.find(word, Want::Any)?.first() {
            return self.entity_value(entity, word).and_then(|this| self.rvalue(this));
        }
        // In a signature, it is only there for its type.
        let Some(class) =
            self.scopes.classes_around(self.context.scope).next().filter(|_| self.context.is_unevaluated)
        else {
            return Err(self.invalid(
                word.at,
                say!(
                    "`this` can be used only in a member function that is not static.",
                    "`this` 只能在非静态成员函数中使用。"
                ),
            ));
        };
        let ty = self.class_type(class);
        Ok(Expr::value(Node::Indeterminate, self.types.pointer(ty), word.at))
    }

    /// `*this`, if there is one that a member of `class` can belong to.
    pub(super) fn own_object(&mut self, class: ClassId, word: Word) -> Result<Option<Expr>> {
        if self.find(Word { symbol: sym::THIS, ..word }, Want::Any)?.is_empty() {
            return Ok(None);
        }
        let this = self.this(word)?;
        let Some(ty) = self.types.pointee(this.ty) else { return Ok(None) };
        let named = self.named_class(class);
        let is_member =
            self.types.class(ty).is_some_and(|own| own == named || self.path_to_base(own, named).is_some());
        Ok(is_member.then(|| this.retyped(ty, Category::Lvalue)))
    }

    pub(super) fn implicit_object(&mut self, class: ClassId, word: Word) -> Result<Expr> {
        match self.own_object(class, word)? {
            Some(object) => Ok(object),
            None if self.context.is_unevaluated => {
                let local = self.new_local();
                Ok(Expr::local(local, self.class_type(class), word.at))
            }
            None => Err(self.needs_object(word)),
        }
    }

    #[cold]
    pub(super) fn needs_object(&self, word: Word) -> Failure {
        let name = self.callable_name(word.symbol, None);
        self.invalid(
            word.at,
            say!("`{name}` needs an object of its class.", "`{name}` 需要通过所属类的对象来使用。"),
        )
    }

    /// What stands before `.` or `->`, as an object.
    pub(in crate::check) fn accessed_object(&mut self, written: &tree::Expr, operator: Word) -> Result<Expr> {
        let mut object = self.expr(written)?;
        if operator.symbol == sym::DOT {
            return Ok(object);
        }
        for _ in 0..32 {
            let Some(class) = self.types.class(object.ty) else { break };
            self.require_complete(object.ty, operator.at)?;
            let found = self.find_in_class(class, operator, Want::Any, Bases::All)?;
            if found.is_empty() {
                break;
            }
            object = self.call_overloads(Overloads::new(operator, found, Some(object)), Vec::new())?;
        }
        let pointer = self.rvalue(object)?;
        let Some(pointee) = self.types.pointee(pointer.ty) else {
            let ty = self.spell(pointer.ty);
            let message = say!(
                "`{ty}` is not a pointer, so `->` cannot follow it.",
                "`{ty}` 不是指针，其后不能使用 `->`。"
            );
            return Err(self.invalid(operator.at, message).hint(say!("Write `.` here.", "此处应写 `.`。")));
        };
        Ok(pointer.retyped(pointee, Category::Lvalue))
    }

    pub(in crate::check) fn member_named(&mut self, object: &Expr, name: &Name) -> Result<Found> {
        let word = name.last.word;
        let Some(own) = self.types.class(object.ty) else {
            let ty = self.spell(object.ty.plain());
            let failure = self.invalid(
                word.at,
                say!("`{ty}` is not a class, so it has no members.", "`{ty}` 不是类，没有成员。"),
            );
            return Err(if self.types.pointee(object.ty).is_some() {
                failure.hint(say!("After a pointer, write `->`.", "指针之后应写 `->`。"))
            } else {
                failure
            });
        };
        if !matches!(self[own].completion, Lazy::Underway) {
            self.require_complete(object.ty, word.at)?;
        }
        let qualifier = match name.qualifiers.first() {
            // The first qualifier may be known only in the object's class ([basic.lookup.classref]/4).
            Some(first) if self.find(first.word, Want::Type)?.is_empty() => {
                self.in_scope(self[own].scope, |this| this.qualifier(name))?
            }
            _ => self.qualifier(name)?,
        };
        let scope = qualifier.unwrap_or(self[own].scope);
        if let (sym::ASSIGN, Some(class)) = (word.symbol, self.scopes.class(scope)) {
            self.ensure_special_members(class)?;
        }
        let mut found = self.find_in(scope, word, Want::Any)?;
        if let (sym::CONVERSION, Some(ty)) = (word.symbol, &name.last.ty) {
            let wanted = self.concrete_type(ty)?;
            found.bindings.retain(|it| !matches!(it.entity, Entity::Function(function) if !self.signature(function).is_ok_and(|it| it.ty.returns == wanted)));
        }
        if found.is_empty() {
            return Err(self.undeclared(word, Some(scope)));
        }
        self.use_found(&mut found, word, Some(scope))?;
        self.check_inheritance(own, found.class.unwrap_or(own), word)?;
        let is_protected = |it: &Binding| {
            it.access == Access::Protected
                && match it.entity {
                    Entity::Function(function) => self[function].has_this,
                    ref entity => matches!(entity, Entity::Field(..)),
                }
        };
        if let Some(class) = found
            .class
            .filter(|it| self.may_access(*it, Access::Protected) && found.bindings.iter().all(is_protected))
        {
            self.check_protected_object(own, class, word)?;
        }
        Ok(found)
    }

    pub(super) fn member_access(
        &mut self,
        written: &tree::Expr,
        operator: Word,
        name: &Name,
    ) -> Result<Operand> {
        let object = self.accessed_object(written, operator)?;
        let word = name.last.word;
        if name.last.arguments.is_some()
            && !name.last.has_template_keyword
            && word.at.is_users()
            && self.scopes[self.context.scope].is_templated
        {
            let is_own = self
                .scopes
                .classes_around(self.context.scope)
                .any(|it| Some(it) == self.types.class(object.ty));
            if !is_own && self.is_type_dependent(written) {
                return Err(self.lacks_template_keyword(word));
            }
        }
        let found = self.member_named(&object, name)?;
        self.found_operand(found, name, Some(object))
    }

    /// [temp.names]/4.
    #[cold]
    fn lacks_template_keyword(&self, word: Word) -> Failure {
        let name = self.text(word.symbol);
        let message = say!(
            "`{name}` is a member of a type that depends on a template parameter, so it needs `template` before it.",
            "`{name}` 所属的类型依赖于模板形参，必须在它前面加上 `template`。"
        );
        self.invalid(word.at, message).hint(say!(
            "Write `template {name}<…>` after the `.`, `->` or `::`.",
            "请在 `.`、`->` 或 `::` 之后写 `template {name}<…>`。"
        ))
    }

    /// Whether its type certainly depends on a template parameter ([temp.dep.expr]). In doubt, it does not.
    pub(in crate::check) fn is_type_dependent(&mut self, written: &tree::Expr) -> bool {
        match &written.kind {
            ExprKind::Name(name) => name.identifier().is_some_and(|word| {
                let found = self.find(word, Want::Any).unwrap_or_default();
                found.bindings.first().is_some_and(|it| {
                    it.is_dependent && matches!(it.entity, Entity::Variable(_) | Entity::Field(..))
                })
            }),
            ExprKind::Member { object, name, .. } if matches!(object.kind, ExprKind::This(_)) => {
                let class = self.scopes.classes_around(self.context.scope).next();
                class.is_some_and(|class| {
                    self.own(self[class].scope, name.last.word.symbol, Sight::Unit(0), Want::Any)
                        .iter()
                        .any(|it| it.is_dependent)
                })
            }
            ExprKind::Member { object, name, .. } => {
                self.is_type_dependent(object)
                    || self.mentions_dependent(tree::Span {
                        start: name.last.word.index + 1,
                        end: name.span.end,
                    })
            }
            ExprKind::Call(inner, _) | ExprKind::Parenthesised(inner) | ExprKind::Prefix(_, inner) => {
                self.is_type_dependent(inner)
            }
            ExprKind::Binary(operator, left, _) if operator.symbol == sym::SUBSCRIPT => {
                self.is_type_dependent(left)
            }
            _ => false,
        }
    }

    /// The type of a function's name, or of its address if `&` has been applied.
    pub(in crate::check) fn address_type(
        &mut self,
        function: FunctionId,
        overloads: &Overloads,
    ) -> Result<Type> {
        let ty = self.function_type(function, overloads.word.at)?;
        Ok(match self[function].owner.filter(|_| self[function].has_this) {
            Some(class) => {
                let class = self.class_type(class);
                self.types.intern(Shape::MemberPointer { class, member: ty })
            }
            None if overloads.is_address => self.types.pointer(ty),
            None => ty,
        })
    }

    /// A function that is named and not called.
    pub(in crate::check) fn function_value(
        &mut self,
        function: FunctionId,
        overloads: &Overloads,
    ) -> Result<Expr> {
        let at = overloads.word.at;
        if self[function].has_this && !(overloads.is_address && overloads.is_qualified) {
            return Err(self.uncalled(overloads));
        }
        let binding = overloads
            .found
            .bindings
            .iter()
            .find(|it| matches!(it.entity, Entity::Function(own) if own == function));
        if let Some(class) = overloads.found.class {
            self.check_access(class, binding.map_or(self[function].access, |it| it.access), overloads.word)?;
        }
        if self.is_deleted(function)? {
            return Err(self.deleted(function, at));
        }
        if self.built_in(function).is_some() {
            return Err(self.unknown(
                at,
                say!("The address of a built-in function is not supported.", "暂不支持取内置函数的地址。"),
            ));
        }
        let ty = self.address_type(function, overloads)?;
        let function =
            if self[function].is_virtual { self.dispatcher(function, at)? } else { self.addressed(function) };
        self.want_address(function, at);
        Ok(Expr {
            node: Node::Function(function),
            ty,
            category: if overloads.is_address { Category::Prvalue } else { Category::Lvalue },
            at,
        })
    }

    #[cold]
    pub(in crate::check) fn uncalled(&self, overloads: &Overloads) -> Failure {
        let name = self.callable_name(overloads.word.symbol, None);
        let is_standard = overloads
            .found
            .entities()
            .any(|it| matches!(it, Entity::Template(template) if self.is_in_std(self[template].home)));
        if is_standard && overloads.object.is_none() {
            return self.unknown(
                overloads.word.at,
                say!("The address of `{name}` is not supported.", "暂不支持取 `{name}` 的地址。"),
            );
        }
        self.invalid(
            overloads.word.at,
            say!(
                "`{name}` is a function, and has to be called: `{name}(…)`.",
                "`{name}` 是函数，需要调用：`{name}(…)`。"
            ),
        )
    }
}
