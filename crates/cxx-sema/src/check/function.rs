//! Declares functions, and reads their signatures ([dcl.fct], [over.dcl]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{self, Access, Declarator, Definition, TypeExpr, Word};
use cxx_vm::FunctionId;
use cxx_vm::image::Attribute;

use super::Checker;
use super::entity::{
    Defaulted, Entity, Form, Friend, Function, Lazy, ScopeId, Side, Signature, Subject, Written,
};
use super::failure::{Failure, Result};
use super::lookup::{Binding, ScopeKind, Sight, Want};
use crate::types::{FunctionType, Shape, Type};

impl Checker {
    /// The name that a function is bound to. All constructors share one.
    pub(super) fn declared_function_name(&self, declarator: &Declarator) -> Word {
        let word = declarator.word();
        let is_constructor = declarator.specifiers.lacks_type && self.source.token(word.index).is_name();
        if is_constructor { Word { symbol: sym::CONSTRUCTOR, ..word } } else { word }
    }

    /// One that the compiler makes.
    pub(super) fn blank_function(&mut self, name: Word, home: ScopeId) -> FunctionId {
        self.functions.push(Function {
            name,
            declarations: Vec::new(),
            definition: None,
            home,
            owner: self.scopes.class(home),
            origin: None,
            signature: Lazy::Waiting,
            deduced_result: None,
            side: Side::Both,
            has_this: false,
            is_virtual: false,
            is_constexpr: false,
            is_explicit: false,
            access: Access::Public,
            special: None,
            defaulted: Lazy::Waiting,
            wanted: None,
            is_being_checked: false,
            attributes: Vec::new(),
        });
        self.program.routines.push(None);
        FunctionId(self.functions.len() as u32 - 1)
    }

    pub(super) fn new_function(&mut self, written: Written, home: ScopeId, access: Access) -> FunctionId {
        let id = self.blank_function(self.declared_function_name(&written.declarator), home);
        let specifiers = written.declarator.specifiers.clone();
        let side = self[id]
            .owner
            .and_then(|class| self[class].closure.as_ref())
            .map_or(side_of(&written.declarator), |closure| closure.side);
        let function = &mut self[id];
        function.side = if side == Side::Kernel && !specifiers.is_kernel { Side::Device } else { side };
        function.has_this = function.owner.is_some() && !specifiers.is_static;
        function.is_virtual = specifiers.is_virtual;
        function.is_constexpr = specifiers.is_constexpr;
        function.is_explicit = specifiers.is_explicit;
        function.access = access;
        function.definition =
            matches!(written.declarator.definition, Definition::Body(_) | Definition::Deleted)
                .then(|| written.clone());
        function.declarations.push(written);
        id
    }

    pub(super) fn declare_function(&mut self, declarator: &Rc<Declarator>, access: Access) -> Result<()> {
        let word = self.declared_function_name(declarator);
        let has_body = matches!(declarator.definition, Definition::Body(_));
        let lexical = self.context.scope;
        if self.options.replaced_files.contains(&word.at.file)
            && self.options.replaced_functions.contains(&self.source.text(word.symbol))
        {
            return Ok(());
        }
        if let Some(class) = self.scopes.class(lexical).filter(|_| declarator.specifiers.is_friend) {
            self.befriend(Friend::Named(word.symbol))?;
            if has_body {
                let function = self.new_function(
                    Written { declarator: declarator.clone(), scope: lexical },
                    self.scopes.namespace_around(lexical),
                    Access::Public,
                );
                self[class].hidden_friends.push((word.symbol, Entity::Function(function)));
                self.note_definition(function);
            }
            return Ok(());
        }
        let qualifier = self.qualifier(&declarator.name)?;
        let scope = qualifier.unwrap_or(lexical);
        let written = Written { declarator: declarator.clone(), scope };
        if word.symbol == sym::CONSTRUCTOR && self.scopes.class(scope).is_none() {
            return self.declare_guide(
                Form { header: [].into(), scope, subject: Subject::Function(declarator.clone()) },
                declarator,
            );
        }
        self.check_kernel_is_free(declarator, scope)?;
        // A declaration in a block is of a function of the namespace around it.
        let home =
            if self.scopes.class(scope).is_some() { scope } else { self.scopes.namespace_around(scope) };
        let earlier = self.earlier_declaration(&written, home, word)?;
        self.check_function_declaration(declarator, scope, earlier)?;
        let function = match earlier {
            Some(earlier) => self.redeclare(earlier, written)?,
            None if qualifier.is_some() => return Err(self.matches_no_declaration(word, scope)),
            None => self.new_function(written, home, access),
        };
        if earlier.is_none() || scope != home {
            self.scopes.bind(
                scope,
                word.symbol,
                Binding { access, ..Binding::new(Entity::Function(function), word.index) },
            );
        }
        if has_body {
            self.note_definition(function);
        }
        Ok(())
    }

    /// The user's functions are checked whether they are used or not.
    fn note_definition(&mut self, function: FunctionId) {
        let Function { name, side, .. } = self[function];
        if self.is_instantiated(function) {
            return;
        }
        self.program.definitions.entry(name.symbol).or_default().push(function);
        if side == Side::Kernel {
            self.program.kernels.push(Entity::Function(function));
        }
        if name.at.is_users() {
            self.program.queue.push_back(function);
        }
    }

    fn earlier_declaration(
        &mut self,
        written: &Written,
        home: ScopeId,
        word: Word,
    ) -> Result<Option<FunctionId>> {
        let declarator = &written.declarator;
        let has_body = matches!(declarator.definition, Definition::Body(_));
        let is_in_class = self.scopes.class(home).is_some() && !declarator.name.is_qualified();
        if is_in_class && (!word.at.is_users() || self.scopes[home].is_templated) {
            return Ok(None);
        }
        let arity = |declarator: &Declarator| declarator.prototype().map(|it| it.parameters.len());
        for binding in self.own(home, word.symbol, Sight::Before(word.index), Want::Any) {
            let Entity::Function(earlier) = binding.entity else { continue };
            let function = &self[earlier];
            let are_both_defined = has_body && function.definition.is_some();
            // The user's definition hides one of the headers, and a function may be written once for each side.
            let is_another =
                (has_body && !function.name.at.is_users() && (word.at.is_users() || are_both_defined))
                    || (are_both_defined && function.side.is_device() != side_of(declarator).is_device());
            if function.home != home
                || is_another
                || function.declarations.first().is_none_or(|it| arity(&it.declarator) != arity(declarator))
            {
                continue;
            }
            let mine = self.in_scope(written.scope, |this| this.written_signature(declarator));
            match (mine, self.signature(earlier)) {
                (Err(failure @ Failure::OverBudget(_)), _) => return Err(failure),
                (Ok(mine), Ok(theirs))
                    if self.has_parameters(earlier, &mine.ty)
                        && (word.symbol != sym::CONVERSION || mine.ty.returns == theirs.ty.returns) =>
                {
                    if mine.ty.returns != theirs.ty.returns && self[earlier].name.at.is_users() {
                        return Err(self.redeclared(word, self[earlier].name.at));
                    }
                    return Ok(Some(earlier));
                }
                // Neither can be called, so it does no harm to take them for one.
                (Err(_), Err(_)) if !are_both_defined => return Ok(Some(earlier)),
                (Err(failure), _)
                    if declarator.name.is_qualified() && self.scopes.all(home, word.symbol).count() == 1 =>
                {
                    return Err(failure);
                }
                _ => {}
            }
        }
        Ok(None)
    }

    fn redeclare(&mut self, id: FunctionId, written: Written) -> Result<FunctionId> {
        let word = written.declarator.word();
        let defines = !matches!(written.declarator.definition, Definition::None);
        if defines && let Some(earlier) = &self[id].definition {
            return Err(self.redeclared(word, earlier.declarator.word().at));
        }
        let parameters = written.declarator.prototype().map_or(&[][..], |it| &it.parameters);
        let is_in_block = self.scopes[written.scope].kind == ScopeKind::Block;
        let is_checked = self[id].name.at.is_users() && !is_in_block;
        for (index, parameter) in parameters.iter().enumerate().filter(|_| is_checked) {
            if let Some((default, (earlier, scope))) =
                parameter.default.as_ref().zip(self.default_of(id, index))
                && self.scopes[scope].kind != ScopeKind::Block
            {
                let message =
                    say!("This parameter has a default argument already.", "这个形参已经有默认实参了。");
                let note = say!("It is given here.", "它在此处给出。");
                self.report(&self.invalid(default.at, message).note(earlier.at, note))?;
            }
        }
        let function = &mut self[id];
        if !function.name.at.is_users() && word.at.is_users() {
            return Ok(id);
        }
        if function.side == Side::Host {
            function.side = side_of(&written.declarator);
        }
        if defines {
            function.name.at = word.at;
            function.definition = Some(written.clone());
        }
        function.declarations.push(written);
        Ok(id)
    }

    #[cold]
    pub(super) fn matches_no_declaration(&self, word: Word, scope: ScopeId) -> Failure {
        let name = self.callable_name(word.symbol, self.scopes.class(scope));
        let poison = self.scopes.all(scope, word.symbol).find_map(|it| {
            if let Entity::Poison(failure) = &it.entity { Some(failure.clone()) } else { None }
        });
        let flaw = self.scopes.class(scope).and_then(|class| self[class].flaw.clone());
        let message = say!(
            "This `{name}` matches none that has been declared.",
            "这个 `{name}` 与已有的声明都不匹配。"
        );
        poison.or(flaw).unwrap_or_else(|| {
            if self.is_partly_modelled(scope) {
                self.lacking(word.at, &name)
            } else {
                self.invalid(word.at, message)
            }
        })
    }

    pub(super) fn check_kernel_is_free(&self, declarator: &Declarator, scope: ScopeId) -> Result<()> {
        if declarator.specifiers.is_kernel && self.scopes.class(scope).is_some() {
            return Err(self.invalid(
                declarator.word().at,
                say!("A kernel cannot be a member of a class.", "核函数不能是类的成员。"),
            ));
        }
        Ok(())
    }

    /// The type that a declarator gives a function, in the current scope.
    pub(super) fn written_signature(&mut self, declarator: &Declarator) -> Result<Signature> {
        let TypeExpr::Function { returns, prototype } = &*declarator.ty else {
            return Err(Failure::Dependent);
        };
        let converts =
            declarator.name.last.ty.as_ref().filter(|_| declarator.word().symbol == sym::CONVERSION);
        self.blame(declarator.word().at);
        self.signature_of(Some(converts.unwrap_or(returns)), prototype)
    }

    /// The same, with the rules for kernels.
    pub(super) fn read_signature(&mut self, written: &Written, function: FunctionId) -> Result<Signature> {
        let declarator = &written.declarator;
        let signature = self.written_signature(declarator)?;
        if self[function].side != Side::Kernel {
            return Ok(signature);
        }
        if !signature.ty.returns.is_void() {
            let failure = self.invalid(
                declarator.word().at,
                say!("A kernel must return void.", "核函数的返回类型必须是 void。"),
            );
            return Err(failure.hint((self.dialect.kernel_result_hint)()));
        }
        if let Some(index) = signature.ty.parameters.iter().position(|ty| self.types.is_reference(*ty)) {
            let at = declarator
                .prototype()
                .map_or(declarator.word().at, |it| it.parameters[signature.sources[index]].name.at);
            return Err(self.invalid(
                at,
                say!("A kernel's parameter cannot be a reference.", "核函数的形参不能是引用。"),
            ));
        }
        let specifiers =
            self[function].definition.as_ref().map_or(declarator, |it| &it.declarator).specifiers.clone();
        self[function].attributes = specifiers
            .attributes
            .iter()
            .rev()
            .map(|(word, arguments)| self.attribute(*word, arguments))
            .collect::<Result<_>>()?;
        Ok(signature)
    }

    fn attribute(&mut self, keyword: Word, written: &[tree::Expr]) -> Result<Attribute> {
        let name = self.text(keyword.symbol);
        let arguments: Vec<u64> = written
            .iter()
            .map(|it| self.constant_integer(it).map(|value| value as u64))
            .collect::<Result<_>>()?;
        match (self.dialect.check_attribute)(&name, &arguments) {
            Some(message) => Err(self.invalid(keyword.at, message)),
            None => Ok(Attribute { name, arguments }),
        }
    }

    pub(super) fn signature(&mut self, function: FunctionId) -> Result<Rc<Signature>> {
        let written = match (&self[function].signature, self[function].declarations.first()) {
            (Lazy::Done(signature), _) => return signature.clone(),
            (Lazy::Waiting, Some(written)) => written.clone(),
            _ => return Err(self.over_budget()),
        };
        self[function].signature = Lazy::Underway;
        let signature = self.apart(written.scope, |this| {
            this.context.function = Some(function);
            this.context.is_unevaluated = true;
            this.read_signature(&written, function).map(Rc::new)
        });
        self[function].signature = Lazy::Done(signature.clone());
        signature
    }

    /// Whether a function's parameters and qualifiers are those of `ty`.
    pub(super) fn has_parameters(&mut self, function: FunctionId, ty: &FunctionType) -> bool {
        self.signature(function).is_ok_and(|own| {
            *own.ty == FunctionType { returns: own.ty.returns, is_noexcept: false, ..ty.clone() }
        })
    }

    /// If it is declared with `auto`, its body has to be checked first ([dcl.spec.auto]/12).
    pub(super) fn result_type(&mut self, function: FunctionId, at: Position) -> Result<Type> {
        let returns = self.signature(function)?.ty.returns;
        if !self.types.is_dependent(returns) {
            return Ok(returns);
        }
        if self[function].deduced_result.is_none() {
            self.note_use(function, at);
            self.routine_now(function)?;
        }
        self[function].deduced_result.clone().unwrap_or_else(|| {
            let name = self.function_name(function);
            Err(self.invalid(
                at,
                say!(
                    "`{name}` is used before its `auto` result is known.",
                    "`{name}` 的 `auto` 返回类型尚未确定，就被使用了。"
                ),
            ))
        })
    }

    pub(super) fn function_type(&mut self, function: FunctionId, at: Position) -> Result<Type> {
        let returns = self.result_type(function, at)?;
        let is_noexcept = self.is_noexcept(function)?;
        let ty = FunctionType { returns, is_noexcept, ..(*self.signature(function)?.ty).clone() };
        let is_twin = self[function].owner.is_some() && !self[function].has_this;
        Ok(self.types.intern(Shape::Function(Rc::new(FunctionType {
            qualifiers: if is_twin { Default::default() } else { ty.qualifiers },
            ..ty
        }))))
    }

    /// A parameter's default argument, with the scope that it is written in.
    pub(super) fn default_of(
        &self,
        function: FunctionId,
        parameter: usize,
    ) -> Option<(Rc<tree::Expr>, ScopeId)> {
        self[function].declarations.iter().find_map(|it| {
            Some((it.declarator.prototype()?.parameters.get(parameter)?.default.clone()?, it.scope))
        })
    }

    pub(super) fn is_deleted(&mut self, function: FunctionId) -> Result<bool> {
        let is_marked = self[function]
            .definition
            .as_ref()
            .is_some_and(|it| matches!(it.declarator.definition, Definition::Deleted));
        Ok(is_marked || self.defaulted(function)? == Some(Defaulted::Deleted))
    }

    fn note_use(&mut self, function: FunctionId, at: Position) {
        let user = self.bodies.last().and_then(|body| body.function);
        let at = if at.is_users() { at } else { self.context.blame };
        if self[function].wanted.is_none() && user != Some(function) {
            self[function].wanted = Some((at, user));
            self.program.queue.push_back(function);
        }
    }

    /// Has a function compiled, unless it is only named for its type.
    pub(super) fn want(&mut self, function: FunctionId, at: Position) {
        if !self.context.is_unevaluated {
            self.note_use(function, at);
        }
    }

    /// An address can get into a constant, and from there into a run, wherever it is taken.
    pub(super) fn want_address(&mut self, function: FunctionId, at: Position) {
        self.note_use(function, at);
        self.program.address_taken.push(function);
    }
}

/// Whether a function may run on the device only because it is `constexpr`.
pub(super) fn is_unmarked_constexpr(function: &Function) -> bool {
    let is_unmarked = |it: &Written| {
        let declarator = &it.declarator;
        declarator.specifiers.is_constexpr
            && !declarator.specifiers.is_device
            && !matches!(declarator.definition, Definition::Defaulted)
    };
    function.side == Side::Both
        && !function.declarations.is_empty()
        && function.declarations.iter().all(is_unmarked)
}

fn side_of(declarator: &Declarator) -> Side {
    let specifiers = &declarator.specifiers;
    match (specifiers.is_device, specifiers.is_host) {
        _ if specifiers.is_kernel => Side::Kernel,
        _ if specifiers.is_constexpr || matches!(declarator.definition, Definition::Defaulted) => Side::Both,
        (true, false) => Side::Device,
        (false, true) => Side::Host,
        (false, false) if declarator.word().at.is_users() => Side::Host,
        _ => Side::Both,
    }
}
