//! Virtual functions ([class.virtual]).
//!
//! Each polymorphic subobject starts with a pointer to a table of rows of two words. The first row has the distance
//! back to the whole object, and the address of the list that `dynamic_cast` searches. Each other row has a function,
//! and the distance from the subobject to that function's `this`.

use alloc::{rc::Rc, vec::Vec};
use core::hash::{Hash, Hasher};

use cxx_base::diagnostic::say;
use cxx_base::{Position, Scalar};
use cxx_syntax::sym;
use cxx_syntax::tree::{Declaration, Definition};
use cxx_vm::pointer::advance;
use cxx_vm::{FunctionId, Pointer};

use crate::check::Checker;
use crate::check::entity::{Entity, Special};
use crate::check::failure::Result;
use crate::check::type_id::Fingerprint;
use crate::typed::{Body, Callee, Category, Expr, LocalId, Node, Stmt};
use crate::types::{ClassId, Type};

const ROW_BYTES: u64 = 16;
const MOST_SUBOBJECTS: usize = 1 << 10;

/// A class on the way from a whole object to one of its bases, with its offset in the whole.
type Stage = (ClassId, u64);

impl Checker {
    /// The base that shares its pointer to a table, by its index.
    pub(super) fn primary_base(&self, class: ClassId) -> Option<usize> {
        self[class].bases.iter().position(|base| !self[base.class].virtuals.is_empty())
    }

    /// Numbers a class's virtual functions: those of its primary base, and then its own new ones.
    pub(super) fn find_virtuals(&mut self, class: ClassId) -> Result<()> {
        let Some(members) =
            self[class].definition.as_ref().and_then(|it| it.members.as_ref()?.tree.get().cloned())
        else {
            return Ok(());
        };
        let primary = self.primary_base(class);
        let declarators = members.iter().flat_map(|it| {
            if let Declaration::Simple { declarators, .. } = it { &declarators[..] } else { &[] }
        });
        let marked = declarators.clone().any(|it| it.specifiers.is_virtual || it.is_override);
        if primary.is_none() && !marked {
            return Ok(());
        }
        let ancestors: Vec<FunctionId> = self
            .stages(class)
            .iter()
            .skip(1)
            .flat_map(|path| &self[path[path.len() - 1].0].virtuals)
            .copied()
            .collect();
        let mut virtuals =
            primary.map_or(Vec::new(), |index| self[self[class].bases[index].class].virtuals.clone());
        let mut names: Vec<_> = declarators.map(|it| self.declared_function_name(it).symbol).collect();
        if !names.contains(&sym::DESTRUCTOR)
            && ancestors.iter().any(|it| self[*it].name.symbol == sym::DESTRUCTOR)
        {
            self.declare_implicit(class, Special::Destructor);
            names.push(sym::DESTRUCTOR);
        }
        let mut own = Vec::new();
        for name in names {
            own.extend(
                self.own_functions(class, name)
                    .into_iter()
                    .filter(|it| !own.contains(it))
                    .collect::<Vec<_>>(),
            );
        }
        for function in own {
            let mut overrides = false;
            for other in &ancestors {
                if self.overrides(function, *other)? {
                    overrides = true;
                    let checked = self.check_override(function, *other);
                    self.reported(checked)?;
                }
            }
            if !overrides
                && self[function].declarations.first().is_some_and(|it| it.declarator.is_override)
                && !self.is_partly_modelled(self[class].scope)
            {
                let name = self.function_name(function);
                let failure = self.invalid(
                    self[function].name.at,
                    say!(
                        "`{name}` is marked `override`, but overrides nothing.",
                        "`{name}` 标有 `override`，却没有覆盖任何函数。"
                    ),
                );
                self.report(&failure)?;
            }
            self[function].is_virtual |= overrides;
            if self[function].is_virtual && self.slot_of(&virtuals, function)?.is_none() {
                virtuals.push(function);
            }
        }
        self[class].virtuals = virtuals;
        for path in self.stages(class) {
            for function in self[path[path.len() - 1].0].virtuals.clone() {
                let (overrider, _) = self.final_overrider(&path, function)?;
                self[class].is_abstract |= self.is_pure(overrider);
            }
        }
        Ok(())
    }

    /// [class.virtual]/4 and /8, and [except.spec]/4.
    fn check_override(&mut self, function: FunctionId, other: FunctionId) -> Result<()> {
        let name = self.function_name(function);
        let [mine, theirs] = [self.signature(function)?.ty.returns, self.signature(other)?.ty.returns];
        let class_in =
            |ty: Type| self.types.class(self.types.pointee(ty).or(self.types.referent(ty).map(|it| it.0))?);
        let may_be_covariant = class_in(mine).is_some() && class_in(theirs).is_some();
        let is_written =
            |it: FunctionId| self[it].name.at.is_users() && self[it].name.symbol != sym::DESTRUCTOR;
        let message = if self[other].declarations.iter().any(|it| it.declarator.is_final) {
            say!("`{name}` overrides a `final` function.", "`{name}` 覆盖了 `final` 函数。")
        } else if !is_written(function) || !is_written(other) {
            return Ok(());
        } else if mine != theirs && !may_be_covariant {
            say!(
                "`{name}` has another result type than the function that it overrides.",
                "`{name}` 的返回类型与它所覆盖的函数不同。"
            )
        } else if self.is_noexcept(other)? && !self.is_noexcept(function)? {
            say!(
                "`{name}` overrides a `noexcept` function, and has to be one too.",
                "`{name}` 覆盖了 `noexcept` 函数，因此它也必须是 `noexcept` 的。"
            )
        } else {
            return Ok(());
        };
        Err(self.invalid(self[function].name.at, message))
    }

    fn own_functions(&self, class: ClassId, name: cxx_syntax::Symbol) -> Vec<FunctionId> {
        let own = |entity: &Entity| match *entity {
            Entity::Function(function) if self[function].owner == Some(class) && self[function].has_this => {
                Some(function)
            }
            _ => None,
        };
        self.scopes.all(self[class].scope, name).filter_map(|binding| own(&binding.entity)).collect()
    }

    pub(in crate::check) fn is_pure(&self, function: FunctionId) -> bool {
        self[function]
            .declarations
            .first()
            .is_some_and(|it| matches!(it.declarator.definition, Definition::Pure))
    }

    fn overrides(&mut self, function: FunctionId, other: FunctionId) -> Result<bool> {
        if self[function].name.symbol != self[other].name.symbol {
            return Ok(false);
        }
        let mine = self.signature(function)?.ty.clone();
        let theirs = self.signature(other)?.ty.clone();
        if !self.has_parameters(function, &theirs) {
            return Ok(false);
        }
        let class_in =
            |ty: Type| self.types.class(self.types.pointee(ty).unwrap_or(self.types.without_reference(ty)));
        if let (Some(derived), Some(base)) = (class_in(mine.returns), class_in(theirs.returns))
            && self[derived].bases.len() > 1
            && derived != base
        {
            return Err(self.unknown(
                self[function].name.at,
                say!(
                    "A covariant result with several bases is not supported.",
                    "暂不支持具有多个基类的协变返回类型。"
                ),
            ));
        }
        Ok(true)
    }

    fn slot_of(&mut self, virtuals: &[FunctionId], function: FunctionId) -> Result<Option<usize>> {
        for (slot, other) in virtuals.iter().enumerate() {
            if self.overrides(function, *other)? {
                return Ok(Some(slot));
            }
        }
        Ok(None)
    }

    /// For a class and each of its base subobjects, the way there.
    fn stages(&self, class: ClassId) -> Vec<Vec<Stage>> {
        let mut paths = Vec::from([Vec::from([(class, 0)])]);
        let mut next = 0;
        while let Some(path) = paths.get(next).filter(|_| paths.len() < MOST_SUBOBJECTS).cloned() {
            let (last, offset) = path[path.len() - 1];
            paths.extend(
                self[last]
                    .bases
                    .iter()
                    .map(|base| [&path[..], &[(base.class, offset + base.offset)]].concat()),
            );
            next += 1;
        }
        paths
    }

    /// The function that a call of `function` on the last of `path` runs, and the offset of its class.
    fn final_overrider(&mut self, path: &[Stage], function: FunctionId) -> Result<(FunctionId, u64)> {
        let (mut class, offset) = path[path.len() - 1];
        let mut stages = path.to_vec();
        while let Some(primary) = self.primary_base(class) {
            class = self[class].bases[primary].class;
            stages.push((class, offset));
        }
        for (class, offset) in stages {
            for own in self.own_functions(class, self[function].name.symbol) {
                if self.overrides(own, function)? {
                    return Ok((own, offset));
                }
            }
        }
        Ok((function, offset))
    }

    /// What tells a class from all others, in every unit.
    pub(in crate::check) fn class_key(&self, class: ClassId) -> u64 {
        let mut hasher = Fingerprint::default();
        self.path(self[class].scope).hash(&mut hasher);
        (!self.scopes.has_several_units()).then_some(class).hash(&mut hasher);
        hasher.finish() | 1
    }

    /// The steps that make an object one of `class`, as far as virtual calls go.
    pub(in crate::check) fn set_tables(&mut self, class: ClassId, object: &Expr) -> Result<Vec<Expr>> {
        if self[class].virtuals.is_empty() || self.context.is_unevaluated {
            return Ok(Vec::new());
        }
        let tables = self[class].tables.clone().map_or_else(|| self.make_tables(class, object.at), Ok)?;
        self[class].tables = Some(tables.clone());
        let set = |(offset, table): &(u64, u64)| {
            object
                .clone()
                .part(*offset, Type::ADDRESS)
                .assigned(Expr::constant(Type::ADDRESS, *table, object.at), object.at)
        };
        Ok(tables.iter().map(set).collect())
    }

    fn make_tables(&mut self, class: ClassId, at: Position) -> Result<Rc<[(u64, u64)]>> {
        let paths = self.stages(class);
        let ends: Vec<Stage> = paths.iter().map(|path| path[path.len() - 1]).collect();
        let keys: Vec<u64> =
            ends.iter().flat_map(|(class, offset)| [self.class_key(*class), *offset]).chain([0]).collect();
        let classes = self.static_words(&keys, at)?;
        let mut tables: Vec<(u64, u64)> = Vec::new();
        for (path, (part, offset)) in paths.iter().zip(ends) {
            if self[part].virtuals.is_empty() || tables.iter().any(|(known, _)| *known == offset) {
                continue;
            }
            let mut words = Vec::from([offset.wrapping_neg(), classes]);
            for function in self[part].virtuals.clone() {
                let (overrider, its_offset) = self.final_overrider(path, function)?;
                let is_callable = !self.is_pure(overrider);
                if is_callable {
                    self.want_address(overrider, at);
                }
                words.extend([
                    if is_callable { Pointer::Function(overrider.0).bits() } else { 0 },
                    its_offset.wrapping_sub(offset),
                ]);
            }
            tables.push((offset, self.static_words(&words, at)?));
        }
        Ok(tables.into())
    }

    fn static_words(&mut self, words: &[u64], at: Position) -> Result<u64> {
        let address = self.static_storage(8 * words.len() as u64, at)?;
        for (index, word) in (0..).zip(words) {
            self.memory
                .store(advance(address, 8 * index), Scalar::U64, (*word).into())
                .map_err(|trap| trap.diagnostic(at))?;
        }
        Ok(address)
    }

    fn table_word(pointer: &Expr, offset: u64, ty: Type) -> Expr {
        let table = pointer.clone().retyped(Type::ADDRESS, Category::Lvalue).loaded();
        table.retyped(Type::CHAR, Category::Lvalue).part(offset, ty).loaded()
    }

    /// The `this` and the function of a virtual call. `pointer` can be evaluated several times.
    pub(in crate::check) fn dispatch(
        &mut self,
        function: FunctionId,
        pointer: &Expr,
    ) -> Result<Option<(Expr, Expr)>> {
        let Some(class) = self[function].owner else { return Ok(None) };
        let Some(slot) = self.slot_of(&self[class].virtuals.clone(), function)? else { return Ok(None) };
        let row = ROW_BYTES * (slot as u64 + 1);
        let this = pointer.clone().indexed(
            Self::table_word(pointer, row + 8, Type::LONG),
            1,
            Type::CHAR,
            pointer.at,
        );
        Ok(Some((this.address(), Self::table_word(pointer, row, Type::ADDRESS))))
    }

    /// A function that passes its arguments on to the overrider of a virtual one.
    pub(in crate::check) fn dispatcher(&mut self, function: FunctionId, at: Position) -> Result<FunctionId> {
        if let Some(known) = self.program.dispatchers.get(&function) {
            return Ok(*known);
        }
        let ty = self.signature(function)?.ty.clone();
        let has_result = self.types.class(ty.returns).is_some();
        let held = |ty: Type| {
            if ty.arithmetic().is_some() || self.types.enumeration(ty).is_some() { ty } else { Type::ADDRESS }
        };
        let returns = held(ty.returns);
        let leading = core::iter::repeat_n(Type::ADDRESS, 1 + usize::from(has_result));
        let types: Vec<Type> = leading.chain(ty.parameters.iter().copied().map(held)).collect();
        let parameters: Vec<LocalId> = types.iter().map(|_| self.new_local()).collect();
        let mut passed: Vec<Expr> =
            parameters.iter().zip(types).map(|(local, ty)| Expr::local(*local, ty, at).loaded()).collect();
        let object = &mut passed[usize::from(has_result)];
        let Some((this, pointer)) = self.dispatch(function, object)?.filter(|_| !ty.is_variadic) else {
            return Err(self.lacking(at, "&Class::virtualFunction"));
        };
        *object = this;
        passed.push(pointer);
        let statements = [Stmt::Return(Expr::value(Node::Call(Callee::Pointer, passed), returns, at))].into();
        let made =
            self.made_function(self[function].name, Body { parameters, statements, named_result: None });
        self.program.dispatchers.insert(function, made);
        Ok(made)
    }

    /// The address of the whole object that a polymorphic one is part of.
    pub(in crate::check) fn whole_object(pointer: &Expr) -> Expr {
        pointer.clone().indexed(Self::table_word(pointer, 0, Type::LONG), 1, Type::CHAR, pointer.at).address()
    }
}
