//! Declarations in blocks: variables, and the lives of temporaries ([stmt.dcl], [class.temporary]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::say;
use cxx_base::dialect::DeviceUse;
use cxx_base::{Binary, Position, Scalar};
use cxx_syntax::Symbol;
use cxx_syntax::tree::{self, Access, Declaration, Declarator, ExprKind, Initializer, Tag, TypeExpr, Word};

use super::convert::Operand;
use super::declare::declared_names;
use super::entity::{Alias, Entity, Side, Variable, VariableId};
use super::failure::{Failure, Result};
use super::initialize::Init;
use super::lookup::{Binding, Want};
use super::{Checker, Context};
use crate::typed::{Category, Expr, LocalId, Node, Stmt, Temporary};
use crate::types::{Qualifiers, Type};

/// Calls `extend` on the temporaries that live as long as a variable which `value` initialises (/6).
pub fn bound_temporaries(value: &mut Expr, extend: &mut impl FnMut(&mut Expr)) {
    let is_glvalue = value.is_glvalue();
    match &mut value.node {
        Node::Temporary(temporary) => {
            bound_temporaries(&mut temporary.value, extend);
            extend(value);
        }
        Node::Retyped(inner) | Node::Offset(inner, _) if is_glvalue => bound_temporaries(inner, extend),
        Node::Sequence(operands) => bound_temporaries(&mut operands[1], extend),
        Node::Conditional(operands) => {
            operands[1..].iter_mut().for_each(|branch| bound_temporaries(branch, extend))
        }
        // A reference member of an aggregate, or the array of an `initializer_list`.
        Node::Build(_, steps) => {
            for step in steps {
                match &mut step.node {
                    Node::Initialize(operands) => bound_temporaries(&mut operands[1], extend),
                    Node::Assign(operands) if operands[1].ty == Type::ADDRESS => {
                        if let Node::Retyped(bound) = &mut operands[1].node {
                            bound_temporaries(bound, extend);
                        }
                    }
                    _ => {}
                }
            }
        }
        _ => {}
    }
}

impl Checker {
    pub(super) fn new_variable(&mut self, name: Symbol, ty: Type) -> VariableId {
        let id = VariableId(self.variables.len() as u32);
        let local = self.new_local();
        let previous = self.body().last_variable;
        if !name.is_invented() {
            self.body().last_variable = Some(id.0);
        }
        let is_indirect = self.types.is_reference(ty);
        self.variables.push(Variable {
            name,
            ty,
            local,
            is_indirect,
            known: None,
            narrowed: None,
            function: self.context.function,
            offset: 0,
            previous,
        });
        id
    }

    pub(super) fn check_variable_name(&self, name: Word) -> Result<()> {
        self.check_device_use(DeviceUse::Variable(self.source.text(name.symbol)), name.at)
    }

    pub(super) fn local_declaration(
        &mut self,
        declaration: &Declaration,
        at: Position,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let Declaration::Simple { tag, declarators } = declaration else {
            let result = self.declare_other(declaration, Access::Public);
            let failure = self.or_poison(result, &declared_names(declaration))?;
            // An alias that is never used does no harm.
            if let Some(failure) = failure
                .filter(|_| matches!(declaration, Declaration::Broken(_) | Declaration::StaticAssert { .. }))
            {
                self.body().unread.get_or_insert(failure.clone());
                out.push(Stmt::Evaluate(self.trap(&failure, at)));
            }
            return Ok(());
        };
        if let Some(tag) = tag {
            let result = self.declare_tag(tag, declarators.is_empty(), Access::Public);
            let names = declared_names(declaration);
            if let Some(failure) = self.or_poison(result, &names[..1])?.filter(|_| declarators.is_empty()) {
                self.note_unread_names(names[0].index, &failure);
            } else if let (Tag::Class(_), true) =
                (tag, declarators.is_empty() && names[0].symbol.is_invented())
            {
                self.anonymous_union(names[0], out)?;
            }
        }
        for declarator in declarators {
            let result = match declarator.prototype() {
                _ if declarator.specifiers.is_typedef => self.declare_typedef(declarator, Access::Public),
                Some(_) => self.declare_local_function(declarator),
                None => {
                    self.local_declarator(declarator, out)?;
                    continue;
                }
            };
            self.or_poison(result, &[declarator.word()])?;
        }
        if declarators.len() > 1 { self.check_one_auto(declarators) } else { Ok(()) }
    }

    /// Makes the object of the unnamed union that has just been declared, and names its members ([class.union.anon]).
    fn anonymous_union(&mut self, name: Word, out: &mut Vec<Stmt>) -> Result<()> {
        let Some(Entity::Type(ty)) = self.scopes.latest(self.context.scope, name.symbol) else {
            return Ok(());
        };
        let Some(class) = self.types.class(ty) else { return Ok(()) };
        let value = self.initialize(ty, Init::Default, name.at)?;
        let object = self.hidden_variable(ty, value.into(), out)?;
        for (word, class, index) in self.anonymous_members(class) {
            let expr = self.field(object.clone(), class, index)?;
            let alias = Alias { declared: expr.ty, expr, function: self.context.function };
            self.bind_new(word, Binding::new(Entity::Alias(Rc::new(alias)), word.index))?;
        }
        Ok(())
    }

    fn declare_local_function(&mut self, declarator: &Rc<Declarator>) -> Result<()> {
        let returns = self.written_signature(declarator)?.ty.returns;
        let is_slip = self.context.side.is_device()
            && !declarator.specifiers.is_device
            && declarator.prototype().is_some_and(|it| it.parameters.is_empty());
        if is_slip && self.types.class(returns).is_some() {
            // It is valid until it is used, which device code cannot do.
            let name = self.text(declarator.word().symbol);
            let message = say!(
                "`{name}` is declared as a function here, not as a variable.",
                "`{name}` 在此处被声明成了函数，而不是变量。"
            );
            let failure = self
                .invalid(declarator.word().at, message)
                .hint(say!("Leave out the `()`.", "请去掉 `()`。"));
            self.scopes.bind(
                self.context.scope,
                declarator.word().symbol,
                Binding::new(Entity::Poison(failure), declarator.word().index),
            );
            return Ok(());
        }
        self.declare_function(declarator, Access::Public)
    }

    pub(super) fn local_declarator(
        &mut self,
        declarator: &Rc<Declarator>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let specifiers = &declarator.specifiers;
        if specifiers.is_extern {
            let result = self.declare_global(declarator, Access::Public);
            return self.or_poison(result, &[declarator.word()]).map(drop);
        }
        if specifiers.is_static && declarator.bindings.is_empty() {
            let result = self.static_local(declarator, out);
            return self.or_trap(result, declarator, out);
        }
        self.initialized_local(declarator, None, out)
    }

    /// `given` is the initialiser, if that is not the written one.
    pub(super) fn initialized_local(
        &mut self,
        declarator: &Declarator,
        given: Option<Init>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        self.context.declaring = declarator.word().symbol;
        let result = if declarator.bindings.is_empty() {
            self.automatic_variable(declarator, given, out)
        } else {
            self.structured_binding(declarator, given, out)
        };
        self.or_trap(result, declarator, out)
    }

    /// A variable whose type is known stays usable after its initialiser has failed, unless it may be a constant.
    fn or_trap(&mut self, result: Result<()>, declarator: &Declarator, out: &mut Vec<Stmt>) -> Result<()> {
        let Err(failure) = result else { return Ok(()) };
        out.push(Stmt::Evaluate(self.fault(&failure, declarator.word().at)?));
        let scope = self.context.scope;
        for word in declarator.bindings.iter().chain([&declarator.word()]) {
            let is_usable = match self.scopes.latest(scope, word.symbol) {
                Some(Entity::Variable(variable)) => {
                    let ty = self[variable].ty;
                    let may_be_constant = ty.is_const()
                        && self.promoted(ty).is_some()
                        && matches!(failure, Failure::Unknown(_));
                    !declarator.specifiers.is_constexpr && !may_be_constant
                }
                entity => entity.is_some(),
            };
            if !is_usable {
                self.scopes.bind(
                    scope,
                    word.symbol,
                    Binding::new(Entity::Poison(failure.clone()), word.index),
                );
            }
        }
        Ok(())
    }

    /// A variable's type, unless its initialiser has a say in it.
    pub(super) fn type_ahead(&mut self, declarator: &Declarator) -> Result<Option<Type>> {
        if !matches!(declarator.initializer, Initializer::None)
            && self.bare_template(&declarator.ty)?.is_some()
        {
            return Ok(None);
        }
        let ty = self.type_id(&declarator.ty)?;
        let is_open = self.types.is_dependent(ty) || matches!(self.types.elements(ty), Some((_, None)));
        Ok((!is_open).then(|| self.with_constexpr(ty, declarator)))
    }

    fn with_constexpr(&self, ty: Type, declarator: &Declarator) -> Type {
        self.types.qualified(
            ty,
            if declarator.specifiers.is_constexpr { Qualifiers::CONST } else { Qualifiers::NONE },
        )
    }

    /// A variable's final type, and its value.
    pub(super) fn initial_value(
        &mut self,
        declarator: &Declarator,
        known: Option<Type>,
        given: Option<Init>,
    ) -> Result<(Type, Expr)> {
        let at = declarator.word().at;
        let init = given.map_or_else(|| self.init(&declarator.initializer), Ok)?;
        let ty = match (known, &*declarator.ty, &declarator.initializer) {
            (Some(ty), ..) => ty,
            (None, TypeExpr::DecltypeAuto, Initializer::Copy(expr)) => self.decltype(expr)?,
            (None, written, _) => self.type_for(written, &init, at)?,
        };
        let ty = self.with_constexpr(ty, declarator);
        if matches!(init, Init::Default)
            && ty.is_const()
            && self.types.class(self.types.innermost(ty)).is_none()
        {
            return Err(self
                .invalid(at, say!("A `const` variable has to be initialised.", "`const` 变量必须初始化。")));
        }
        let value = self.initialize(ty, init, at)?;
        let ty = if self.types.elements(ty).is_some() { value.ty.with(ty.qualifiers) } else { ty };
        self.require_concrete(ty, at)?;
        Ok((ty, value))
    }

    fn automatic_variable(
        &mut self,
        declarator: &Declarator,
        given: Option<Init>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let word = declarator.word();
        self.check_variable_name(word)?;
        if self.variable_length_array(declarator, out)? {
            return Ok(());
        }
        let (known, is_dependent) = self.watching(|this| this.type_ahead(declarator))?;
        if known.is_some_and(|ty| {
            ty.qualifiers.address_space() != Qualifiers::NONE
                && matches!(&declarator.initializer, Initializer::None)
        }) {
            return Err(self.unknown(
                word.at,
                say!(
                    "A variable in an address space of its own is not supported.",
                    "暂不支持位于特定地址空间的变量。"
                ),
            ));
        }
        let early = known.map(|ty| self.bind_variable(word, ty, is_dependent)).transpose()?;
        let side = if declarator.specifiers.is_constexpr { Side::Both } else { self.context.side };
        let (ty, value) = self
            .within(Context { side, ..self.context }, |this| this.initial_value(declarator, known, given))?;
        if !matches!(declarator.initializer, Initializer::None) || value.has_effects() {
            self.note_initialized(word);
        }
        if declarator.specifiers.is_constexpr && (self.types.is_compound(ty) || self.types.is_reference(ty)) {
            return self.constant_local(declarator, ty, value);
        }
        let is_dependent = is_dependent
            || matches!(&declarator.initializer, Initializer::Copy(expr) if known.is_none() && self.is_type_dependent(expr));
        let variable = early.map_or_else(|| self.bind_variable(word, ty, is_dependent), Ok)?;
        if ty.qualifiers == Qualifiers::CONST && !self.types.is_compound(ty) {
            let is_integer = self.promoted(ty).is_some() || self.types.enumeration(ty).is_some();
            self[variable].known = match declarator.specifiers.is_constexpr {
                true => Some(self.required_constant(value.clone())?),
                false if is_integer => self.constant_value(value.clone())?,
                false => None,
            };
            self[variable].narrowed = matches!(value.node, Node::Narrowed { .. }).then(|| value.clone());
        }
        let value =
            self[variable].known.map_or(value, |bits| self.constant_entity(ty.plain(), bits, word.at));
        let local = self[variable].local;
        let returns = self.body_returns();
        let is_result = self.body().returned_name.is_some_and(|it| it.index == word.index)
            && (returns.plain() == ty.plain() || returns == Type::AUTO);
        if is_result && self.types.class(ty).is_some() && !self.is_trivially_copyable(ty, word.at)? {
            self.body().named_result = Some(local);
            out.push(Stmt::Declare(local, value));
            return Ok(());
        }
        self.define_local(local, ty, value, word.at, out)
    }

    fn bind_variable(&mut self, word: Word, ty: Type, is_dependent: bool) -> Result<VariableId> {
        self.check_hides_no_parameter(word)?;
        let variable = self.new_variable(word.symbol, ty);
        self.bind_new(
            word,
            Binding { is_dependent, ..Binding::new(Entity::Variable(variable), word.index) },
        )?;
        Ok(variable)
    }

    fn define_local(
        &mut self,
        local: LocalId,
        ty: Type,
        mut value: Expr,
        at: Position,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        self.require_object(ty, at)?;
        bound_temporaries(&mut value, &mut |bound| {
            if let Node::Temporary(temporary) = &mut bound.node {
                **temporary = Temporary { is_extended: true, ..(**temporary).clone() };
            }
        });
        out.push(Stmt::Declare(local, if self.types.is_reference(ty) { value.address() } else { value }));
        out.extend(self.destroy(Expr::local(local, ty.plain(), at))?.map(Stmt::Defer));
        Ok(())
    }

    /// A variable that has no name. Its type may have `auto` in it.
    pub(super) fn hidden_variable(
        &mut self,
        declared: Type,
        operand: Operand,
        out: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let at = operand.at();
        let ty =
            if self.types.is_dependent(declared) { self.deduce_auto(declared, &operand)? } else { declared };
        let is_array = self.types.elements(ty).is_some();
        let value = self.initialize(
            ty,
            if is_array { Init::Direct([operand].into()) } else { Init::Copy(operand) },
            at,
        )?;
        let local = self.new_local();
        self.define_local(local, ty, value, at, out)?;
        Ok(match self.types.referent(ty) {
            Some((referent, _)) => {
                Expr::local(local, Type::ADDRESS, at).loaded().retyped(referent, Category::Lvalue)
            }
            None => Expr::local(local, ty, at),
        })
    }

    /// `T name[n]` with an `n` that is no constant, which compilers allow on the host. The array lies on the heap.
    fn variable_length_array(&mut self, declarator: &Declarator, out: &mut Vec<Stmt>) -> Result<bool> {
        let (TypeExpr::Array { element, len: Some(len) }, Side::Host) = (&*declarator.ty, self.context.side)
        else {
            return Ok(false);
        };
        let count = self.expr(len).and_then(|count| self.copy_initialize(Type::SIZE, count.into()))?;
        if self.constant_value(count.clone())?.is_some() {
            return Ok(false);
        }
        let word = declarator.word();
        let element = self
            .attempt(|this| this.concrete_type(element))?
            .ok_or_else(|| self.lacking(word.at, "T name[n][m]"))?;
        let init = match self.init(&declarator.initializer)? {
            Init::Copy(Operand::Braces(list)) => Init::DirectList(list),
            init => init,
        };
        let [counted, size] = [self.new_local(), self.new_local()];
        let held = Expr::local(counted, Type::SIZE, word.at).loaded();
        let first = self.new_array(element, held.clone(), init, word.at)?;
        let stride = Expr::constant(Type::SIZE, self.types.size(element), word.at);
        out.extend([
            Stmt::Declare(counted, count),
            Stmt::Declare(size, held.binary(Binary::Multiply, Scalar::U64, stride, word.at)),
        ]);
        let array = self.types.array(element, None);
        let variable = self.bind_variable(word, array, false)?;
        self[variable].is_indirect = true;
        let array = self[variable].local;
        self.body().array_sizes.push((array, size));
        self.note_initialized(word);
        let pointer = Expr::local(self[variable].local, first.ty, word.at);
        out.extend([
            Stmt::Declare(self[variable].local, first),
            Stmt::Defer(self.delete_array(pointer, word.at)?),
        ]);
        Ok(true)
    }

    /// `sizeof` of such an array, if that is what the operand names.
    pub(super) fn variable_size(&mut self, operand: &tree::Argument, at: Position) -> Result<Option<Expr>> {
        let tree::Argument::Expr(tree::Expr { kind: ExprKind::Name(name), .. }) = operand else {
            return Ok(None);
        };
        if self.bodies.last().is_none_or(|body| body.array_sizes.is_empty()) {
            return Ok(None);
        }
        let Some(&Entity::Variable(variable)) = self.look_up(name, Want::Any)?.found.first() else {
            return Ok(None);
        };
        let array = self[variable].local;
        let size = self.body().array_sizes.iter().find(|it| it.0 == array);
        Ok(size.map(|it| Expr::local(it.1, Type::SIZE, at).loaded()))
    }
}
