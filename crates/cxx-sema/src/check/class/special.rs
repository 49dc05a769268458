//! The special members that the compiler declares and defines ([class.ctor], [class.copy], [class.dtor]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{ClassKey, Definition, Word};
use cxx_vm::FunctionId;

use crate::check::entity::{Defaulted, Entity, Lazy, Signature, Special};
use crate::check::failure::Result;
use crate::check::initialize::Init;
use crate::check::lookup::{Binding, Sight, Want};
use crate::check::{Checker, Context};
use crate::typed::{Category, Expr, Node};
use crate::types::{ClassId, FunctionType, Qualifiers, ReferenceKind, Type};

impl Special {
    fn name(self) -> cxx_syntax::Symbol {
        match self {
            Self::CopyAssignment | Self::MoveAssignment => sym::ASSIGN,
            Self::Destructor => sym::DESTRUCTOR,
            _ => sym::CONSTRUCTOR,
        }
    }

    pub fn moves(self) -> bool {
        matches!(self, Self::MoveConstructor | Self::MoveAssignment)
    }

    pub fn has_source(self) -> bool {
        !matches!(self, Self::DefaultConstructor | Self::Destructor)
    }
}

impl Checker {
    /// Declares what a complete class has not declared itself.
    pub(in crate::check) fn ensure_special_members(&mut self, class: ClassId) -> Result<()> {
        if self[class].has_implicit_members || !matches!(self[class].completion, Lazy::Done(_)) {
            return Ok(());
        }
        self[class].has_implicit_members = true;
        let scope = self[class].scope;
        let mut declared = Vec::new();
        let mut has_constructor = self[class].closure.is_some();
        for name in [sym::CONSTRUCTOR, sym::ASSIGN, sym::DESTRUCTOR] {
            for binding in self.own(scope, name, Sight::Unit(0), Want::Any) {
                match binding.entity {
                    Entity::Function(function) if self[function].owner == Some(class) => {
                        has_constructor |= name == sym::CONSTRUCTOR;
                        let special = self.special_kind(function, class);
                        declared.extend(special.map(|it| (it, self[function].declarations.is_empty())));
                        if self[function]
                            .declarations
                            .first()
                            .is_some_and(|it| matches!(it.declarator.definition, Definition::Defaulted))
                        {
                            self[function].special = special;
                        }
                    }
                    Entity::Template(template) => {
                        has_constructor |= name == sym::CONSTRUCTOR && self[template].home == scope
                    }
                    _ => {}
                }
            }
        }
        let has = |special: Special| declared.iter().any(|it| it.0 == special);
        let has_move = has(Special::MoveConstructor) || has(Special::MoveAssignment);
        let may_move = declared
            .iter()
            .all(|(special, is_implicit)| *is_implicit || *special == Special::DefaultConstructor);
        let wanted = [
            (Special::DefaultConstructor, !has_constructor),
            (Special::CopyConstructor, !has(Special::CopyConstructor)),
            (Special::MoveConstructor, may_move),
            (Special::CopyAssignment, !has(Special::CopyAssignment)),
            (Special::MoveAssignment, may_move),
            (Special::Destructor, !has(Special::Destructor)),
        ];
        for (special, _) in wanted.into_iter().filter(|it| it.1) {
            let function = self.declare_implicit(class, special);
            if has_move && matches!(special, Special::CopyConstructor | Special::CopyAssignment) {
                self[function].defaulted = Lazy::Done(Ok(Defaulted::Deleted));
            }
        }
        Ok(())
    }

    /// Which special member a function is by its signature.
    pub(in crate::check) fn special_kind(&mut self, function: FunctionId, class: ClassId) -> Option<Special> {
        let name = self[function].name.symbol;
        if name == sym::DESTRUCTOR {
            return Some(Special::Destructor);
        }
        let written = &self[function].declarations.first()?.declarator.prototype()?.parameters;
        if written.is_empty() {
            return Some(Special::DefaultConstructor);
        }
        if written[1..].iter().any(|parameter| parameter.default.is_none()) {
            return None;
        }
        let first = *self.signature(function).ok()?.ty.parameters.first()?;
        self.types.class(self.types.without_reference(first)).filter(|it| *it == class)?;
        Some(match (name, self.types.referent(first).map(|it| it.1)) {
            (sym::ASSIGN, Some(ReferenceKind::Rvalue)) => Special::MoveAssignment,
            (sym::ASSIGN, _) => Special::CopyAssignment,
            (_, Some(ReferenceKind::Rvalue)) => Special::MoveConstructor,
            _ => Special::CopyConstructor,
        })
    }

    pub(super) fn declare_implicit(&mut self, class: ClassId, special: Special) -> FunctionId {
        let ty = self.class_type(class);
        let source = match special.moves() {
            true => self.types.reference(ty, ReferenceKind::Rvalue),
            false => self.types.reference(ty.with(Qualifiers::CONST), ReferenceKind::Lvalue),
        };
        let returns = if special.name() == sym::ASSIGN {
            self.types.reference(ty, ReferenceKind::Lvalue)
        } else {
            Type::VOID
        };
        let parameters: Vec<Type> = special.has_source().then_some(source).into_iter().collect();
        let sources = parameters.iter().map(|_| 0).collect();
        let ty = Rc::new(FunctionType {
            returns,
            parameters,
            is_variadic: false,
            qualifiers: Qualifiers::NONE,
            reference: None,
            is_noexcept: false,
        });
        let name = Word { symbol: special.name(), ..self[class].name };
        let function = self.blank_function(name, self[class].scope);
        self[function].signature = Lazy::Done(Ok(Rc::new(Signature { ty, sources })));
        self[function].special = Some(special);
        self[function].has_this = true;
        self[function].is_constexpr = true;
        self.scopes.bind(
            self[class].scope,
            name.symbol,
            Binding::new(Entity::Function(function), name.index),
        );
        function
    }

    /// What a function comes to, if it is a special member that is implicit or `= default`.
    pub(in crate::check) fn defaulted(&mut self, function: FunctionId) -> Result<Option<Defaulted>> {
        let (Some(special), Some(class)) = (self[function].special, self[function].owner) else {
            return Ok(None);
        };
        match &self[function].defaulted {
            Lazy::Done(result) => return result.clone().map(Some),
            Lazy::Underway => return Ok(Some(Defaulted::Memberwise)),
            Lazy::Waiting => self[function].defaulted = Lazy::Underway,
        }
        let at = self[class].name.at;
        let steps = self.apart(self[class].scope, |this| {
            let ty = this.class_type(class);
            let object = Expr::local(this.new_local(), ty, at);
            let source = if special.moves() {
                Expr { category: Category::Xvalue, ..object.clone() }
            } else {
                Expr { ty: ty.with(Qualifiers::CONST), ..object.clone() }
            };
            this.unevaluated(|this| {
                this.attempt(|this| this.memberwise(class, special, &object, Some(&source)))
            })
        });
        let has_initializers = special == Special::DefaultConstructor
            && self[class].fields.iter().any(|it| it.initializer.is_some());
        let needs_tables = if special == Special::Destructor {
            self[function].is_virtual
        } else {
            !self[class].virtuals.is_empty()
        };
        // A member that could not be declared has been reported, and deletes nothing.
        let is_flawed = self[class].flaw.is_some();
        let result = steps.map(|steps| match steps {
            None if is_flawed => Defaulted::Trivial,
            None => Defaulted::Deleted,
            Some(steps) if steps.iter().any(|step| step.has(&|node| matches!(node, Node::Call(..)))) => {
                Defaulted::Memberwise
            }
            Some(_) if has_initializers || needs_tables => Defaulted::Memberwise,
            Some(_) => Defaulted::Trivial,
        });
        self[function].defaulted = Lazy::Done(result.clone());
        result.map(Some)
    }

    /// Does to each base and member what `special` does to the whole. A default constructor's initialisers are left out.
    pub(in crate::check) fn memberwise(
        &mut self,
        class: ClassId,
        special: Special,
        object: &Expr,
        source: Option<&Expr>,
    ) -> Result<Vec<Expr>> {
        let source = source.filter(|_| special.has_source());
        let is_union = self[class].key == ClassKey::Union;
        let mut steps = Vec::new();
        for base in self[class].bases.clone() {
            let ty = self.class_type(base.class);
            let part = |whole: &Expr| whole.clone().part(base.offset, ty.with(whole.ty.qualifiers));
            steps.extend(self.special_step(special, part(object), source.map(part))?);
        }
        if special.name() == sym::CONSTRUCTOR {
            steps.extend(self.set_tables(class, object)?);
        }
        for index in 0..self[class].fields.len() {
            let field = &self[class].fields[index];
            if special == Special::DefaultConstructor && field.initializer.is_some() {
                continue;
            }
            let declaring = field.name.symbol;
            let target = self.field_slot(object.clone(), class, index)?;
            let from = source.map(|source| self.field_slot(source.clone(), class, index)).transpose()?;
            steps.extend(self.within(Context { declaring, ..self.context }, |this| {
                this.special_step(special, target, from)
            })?);
        }
        if is_union && special == Special::Destructor {
            steps.clear();
        }
        if special == Special::Destructor {
            steps.reverse();
        }
        Ok(steps)
    }

    fn special_step(&mut self, special: Special, target: Expr, source: Option<Expr>) -> Result<Option<Expr>> {
        let at = target.at;
        let is_reference = self.types.is_reference(target.ty);
        let is_fixed = is_reference || (target.ty.is_const() && !self.types.is_compound(target.ty));
        if is_fixed && (special.name() == sym::ASSIGN || special == Special::DefaultConstructor) {
            return Err(self.invalid(
                at,
                say!(
                    "A reference or `const` member must be initialised, and cannot be assigned.",
                    "引用成员和 `const` 成员必须初始化，且不能被赋值。"
                ),
            ));
        }
        let Some(source) = source else {
            return if special == Special::Destructor {
                self.destroy(target)
            } else {
                self.initialize_object(target, Init::Default).map(Some)
            };
        };
        if is_reference {
            return Ok(Some(target.assigned(source.loaded(), at)));
        }
        if special.name() == sym::CONSTRUCTOR {
            return self.initialize_object(target, Init::Direct([source.into()].into())).map(Some);
        }
        if self.types.elements(target.ty).is_some() {
            return self.each_element([target, source], |this, [target, source]| {
                this.nested(|this| this.special_step(special, target, Some(source)))
            });
        }
        self.binary(Word { symbol: sym::ASSIGN, index: 0, at }, target, source.into()).map(Some)
    }

    /// Repeats a step over the elements of some arrays of one length, which can be evaluated many times.
    pub(in crate::check) fn each_element<const N: usize>(
        &mut self,
        arrays: [Expr; N],
        step: impl FnOnce(&mut Self, [Expr; N]) -> Result<Option<Expr>>,
    ) -> Result<Option<Expr>> {
        let at = arrays[0].at;
        let len = self.types.elements(arrays[0].ty).and_then(|it| it.1).unwrap_or(0);
        let counter = self.new_local();
        let elements = arrays.map(|array| {
            let element = self.types.elements(array.ty).map_or(array.ty, |it| it.0);
            let category = array.category;
            Expr {
                category,
                ..array.indexed(
                    Expr::local(counter, Type::SIZE, at).loaded(),
                    self.types.size(element),
                    element,
                    at,
                )
            }
        });
        let repeated = |step| {
            Expr::value(
                Node::Repeat(counter, [Expr::constant(Type::SIZE, len, at), step].into()),
                Type::VOID,
                at,
            )
        };
        Ok(step(self, elements)?.map(repeated))
    }

    /// The destructor of a type, unless there is nothing to destroy.
    pub(in crate::check) fn destructor(&mut self, ty: Type, at: Position) -> Result<Option<FunctionId>> {
        let Some(class) = self.types.class(self.types.innermost(ty)) else { return Ok(None) };
        self.require_complete(self.types.innermost(ty), at)?;
        self.ensure_special_members(class)?;
        match self.scopes.latest(self[class].scope, sym::DESTRUCTOR) {
            Some(Entity::Function(function)) => {
                Ok((self.defaulted(function)? != Some(Defaulted::Trivial)).then_some(function))
            }
            Some(Entity::Poison(failure)) => Err(failure),
            _ => Ok(None),
        }
    }

    /// What ends the life of an object whose type is known exactly.
    pub(in crate::check) fn destroy(&mut self, object: Expr) -> Result<Option<Expr>> {
        let at = object.at;
        let Some(destructor) = self.destructor(object.ty, at)? else { return Ok(None) };
        let Some((_, len)) = self.types.elements(object.ty) else {
            return self.call_exactly(destructor, object, Vec::new(), at).map(Some);
        };
        // The last element goes first.
        self.each_element([object], |this, [mut element]| {
            if let Node::Index { operands, .. } = &mut element.node {
                let last = Expr::constant(Type::SIZE, len.unwrap_or(0).wrapping_sub(1), at);
                operands[1] =
                    last.binary(cxx_base::Binary::Subtract, cxx_base::Scalar::U64, operands[1].clone(), at);
            }
            this.nested(|this| this.destroy(element))
        })
    }

    /// Whether copying its bytes is all that copying it does.
    pub(in crate::check) fn is_trivially_copyable(&mut self, ty: Type, at: Position) -> Result<bool> {
        let ty = self.types.innermost(ty);
        let Some(class) = self.types.class(ty) else {
            return Ok(self.types.scalar(ty).is_some() && !self.types.is_reference(ty));
        };
        if self.destructor(ty, at)?.is_some() {
            return Ok(false);
        }
        for name in [sym::CONSTRUCTOR, sym::ASSIGN] {
            for binding in self.own(self[class].scope, name, Sight::Unit(0), Want::Any) {
                let Entity::Function(function) = binding.entity else { continue };
                let special = self[function].special.or_else(|| self.special_kind(function, class));
                if special.is_some_and(Special::has_source)
                    && !self.is_deleted(function)?
                    && self.defaulted(function)? != Some(Defaulted::Trivial)
                {
                    return Ok(false);
                }
            }
        }
        Ok(true)
    }
}
