//! Variables of static storage, and when they get their values ([basic.start.static], [basic.start.dynamic], [stmt.dcl]/4).
//!
//! One whose initialiser is a constant, or could not be told from one, is initialised while compiling. Each of the
//! others gets a function, which the program calls when it starts.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::tree::{Access, Declarator, Initializer, Span, Word};
use cxx_syntax::{Symbol, sym};
use cxx_vm::FunctionId;

use super::constant::{Evaluated, Need};
use super::entity::{Entity, Global, GlobalId, Lazy, ScopeId, Side, Stored, Timing, Written};
use super::failure::{Failure, Result};
use super::lookup::{Binding, Sight, Want};
use super::variable::bound_temporaries;
use super::{Checker, Context};
use crate::typed::{Body, Category, Expr, Node, Stmt, Storage};
use crate::types::{Qualifiers, Type};

impl Checker {
    pub(super) fn new_global(&mut self, written: Written, home: ScopeId, is_defined: bool) -> GlobalId {
        self.globals.push(Global {
            name: written.declarator.word(),
            is_extern: written.declarator.specifiers.is_extern,
            arguments: None,
            written,
            is_defined,
            home,
            storage: Lazy::Waiting,
        });
        GlobalId(self.globals.len() as u32 - 1)
    }

    pub(super) fn declare_global(&mut self, declarator: &Rc<Declarator>, access: Access) -> Result<()> {
        let word = declarator.word();
        if !declarator.bindings.is_empty() {
            return Err(self.lacking(word.at, "static auto [a, b]"));
        }
        let qualifier = self.qualifier(&declarator.name)?;
        let scope = qualifier.unwrap_or(self.context.scope);
        let is_member = self.scopes.class(scope).is_some();
        let home = if is_member { scope } else { self.scopes.namespace_around(scope) };
        let has_initializer = !matches!(declarator.initializer, Initializer::None);
        let specifiers = &declarator.specifiers;
        let is_definition = has_initializer
            || specifiers.is_inline
            || !(specifiers.is_extern || (is_member && qualifier.is_none()));
        let written = Written { declarator: declarator.clone(), scope };
        let earlier =
            self.own(home, word.symbol, Sight::Before(word.index), Want::Any).first().and_then(|it| match it
                .entity
            {
                Entity::Global(global)
                    if self[global].home == home && self[global].name.at.is_users() == word.at.is_users() =>
                {
                    Some(global)
                }
                _ => None,
            });
        if is_member && qualifier.is_none() {
            self.check_static_member(declarator)?;
        }
        if let Some(global) = earlier.filter(|_| word.at.is_users()) {
            self.check_same_type(global, declarator, scope)?;
        }
        let global = match earlier {
            // A member that has its value in the class may be defined once more, without one.
            Some(global) if !is_definition || (is_member && !has_initializer && self[global].is_defined) => {
                global
            }
            Some(global) if self[global].is_defined && !self.scopes[home].is_templated => {
                return Err(self.redeclared(word, self[global].name.at));
            }
            Some(global) => {
                let is_extern = self[global].is_extern || specifiers.is_extern;
                self[global] = Global {
                    name: word,
                    written,
                    is_defined: true,
                    home,
                    is_extern,
                    arguments: None,
                    storage: Lazy::Waiting,
                };
                global
            }
            None if qualifier.is_some() => return Err(self.matches_no_declaration(word, scope)),
            None => self.new_global(written, home, is_definition),
        };
        if earlier.is_none() || scope != home {
            self.bind_new(word, Binding { access, ..Binding::new(Entity::Global(global), word.index) })?;
        }
        if is_definition && word.at.is_users() && !self.scopes[home].is_templated {
            self.program.ordered_globals.push(global);
        }
        Ok(())
    }

    pub(super) fn global_value(&mut self, global: GlobalId, at: Position) -> Result<Expr> {
        self.blame(at);
        let Stored { ty, address, timing } = self.storage_if_needed(global)?;
        if timing == Timing::Dynamic && self.is_users_device_code(at) {
            let name = self.text(self[global].name.symbol);
            return Err(self.unknown(
                at,
                say!(
                    "`{name}` gets its value when the host starts. Using it on the device is not supported.",
                    "`{name}` 在 Host 侧启动时才被初始化，暂不支持在 Device 侧使用它。"
                ),
            ));
        }
        let object = self.static_object(address, ty, at);
        let Some((referent, _)) = self.types.referent(ty) else { return Ok(object) };
        let bound = self.load(Expr { ty: Type::ADDRESS, ..object });
        Ok(bound.retyped(referent, Category::Lvalue))
    }

    /// Where nothing is evaluated, a variable needs no definition ([basic.def.odr]/3).
    pub(super) fn storage_if_needed(&mut self, global: GlobalId) -> Result<Stored> {
        let stored = self.storage(global);
        if !matches!(stored, Err(Failure::Invalid(_)))
            || self[global].is_defined
            || !self.context.is_unevaluated
        {
            return stored;
        }
        let Written { declarator, scope } = self[global].written.clone();
        match self.in_scope(scope, |this| this.type_ahead(&declarator))? {
            Some(ty) => Ok(Stored { ty, address: 0, timing: Timing::Static }),
            None => stored,
        }
    }

    /// Makes room for a global and initialises it, unless that has been done.
    pub(super) fn storage(&mut self, global: GlobalId) -> Result<Stored> {
        let name = self[global].name;
        match &self[global].storage {
            Lazy::Done(stored) => return stored.clone(),
            Lazy::Underway => {
                let text = self.text(name.symbol);
                return Err(self.invalid(
                    name.at,
                    say!("`{text}` is used in its own initialiser.", "`{text}` 在它自己的初始化式中被使用。"),
                ));
            }
            Lazy::Waiting => self[global].storage = Lazy::Underway,
        }
        let bodies = core::mem::take(&mut self.bodies);
        let stored = self.apart(self[global].written.scope, |this| this.define_global(global));
        let reported = match &stored {
            Err(failure @ Failure::Invalid(_)) if self[global].is_defined => self.report(failure),
            _ => Ok(()),
        };
        self.bodies = bodies;
        self[global].storage = Lazy::Done(stored.clone());
        reported.and(stored)
    }

    fn define_global(&mut self, global: GlobalId) -> Result<Stored> {
        let name = self[global].name;
        self.blame(name.at);
        if !self[global].is_defined {
            let class = self.scopes.class(self[global].home);
            let outside = class.map(|class| self.outside_members(class, name.symbol)).transpose()?;
            match outside.and_then(|mut members| members.pop()) {
                Some(member) => self[global].written = member.written,
                None => return self.linked_global(global),
            }
        }
        let Written { declarator, scope } = self[global].written.clone();
        self.context.scope = scope;
        self.context.declaring = name.symbol;
        let known = self.type_ahead(&declarator)?;
        let key = self.shared_name(global);
        if let (Some(shared), Some(ty)) = (key.as_ref().and_then(|key| self.program.shared.get(key)), known) {
            return Ok(Stored { ty, ..shared.0 });
        }
        let mut early = None;
        if let Some(ty) = known {
            self.require_concrete(ty, name.at)?;
            early = Some(self.static_storage(self.types.size(ty), name.at)?);
            self[global].storage =
                Lazy::Done(Ok(Stored { ty, address: early.unwrap_or(0), timing: Timing::Static }));
        }
        let (ty, value) = self.initial_value(&declarator, known, None)?;
        let address = early.map_or_else(|| self.static_storage(self.types.size(ty), name.at), Ok)?;
        let (timing, steps) = self.static_initialization(&declarator, ty, address, value)?;
        if !steps.is_empty() {
            self.add_initializer(name, scope, steps);
        }
        let stored = Stored { ty, address, timing };
        self.program.shared.extend(key.map(|key| (key, (stored, 0))));
        Ok(stored)
    }

    fn add_initializer(&mut self, name: Word, scope: ScopeId, steps: Vec<Expr>) {
        let function = self.made_function(
            name,
            Body { statements: steps.into_iter().map(Stmt::Evaluate).collect(), ..Body::default() },
        );
        // Those of templates and of the headers have no order, and come first.
        let order = if name.at.is_users() && !self.scopes[scope].is_templated { name.index } else { 0 };
        self.program.initializers.push((order, function));
    }

    pub(super) fn made_function(&mut self, name: Word, mut body: Body) -> FunctionId {
        let function =
            self.blank_function(Word { symbol: Symbol::invented(name.index), ..name }, ScopeId::GLOBAL);
        body.statements.push(Stmt::Return(Expr::nothing(name.at)));
        self.install(function, &body, self.variables.len());
        function
    }

    /// Initialises an object now if it can be. Gives the steps that are left for the program.
    fn static_initialization(
        &mut self,
        declarator: &Declarator,
        ty: Type,
        address: u64,
        mut value: Expr,
    ) -> Result<(Timing, Vec<Expr>)> {
        let at = declarator.word().at;
        let is_reference = self.types.is_reference(ty);
        let has_mutable =
            self.types.class(self.types.innermost(ty)).is_some_and(|class| self[class].has_mutable);
        let is_fixed = is_reference || (ty.qualifiers.cv() == Qualifiers::CONST && !has_mutable);
        let extended = self.extend_for_good(&mut value)?;
        let mut timing = Timing::Dynamic;
        if is_fixed || declarator.specifiers.is_constexpr {
            let need = if declarator.specifiers.is_constexpr { Need::Required } else { Need::Optional };
            match self.initialize_now(address, ty, &value, need)? {
                Evaluated::Constant(_) => timing = if is_fixed { Timing::Constant } else { Timing::Static },
                Evaluated::NotConstant(trap) if need == Need::Required && at.is_users() => {
                    return Err(self.not_constant(value.at, trap));
                }
                Evaluated::Late => return self.required_constant(value).map(|_| (timing, Vec::new())),
                _ => {}
            }
        }
        if timing == Timing::Dynamic
            && matches!(self.initialize_now(address, ty, &value, Need::Early)?, Evaluated::Constant(_))
        {
            timing = Timing::Static;
        }
        if timing == Timing::Constant {
            extended
                .into_iter()
                .filter(|it| it.1.is_const())
                .map(|it| it.0)
                .chain([address])
                .for_each(|address| self.mark_constant(address));
        }
        let object = Expr::lvalue(Node::Static(address, Storage::Mutable), ty.plain(), at);
        let mut steps =
            Vec::from_iter((timing == Timing::Dynamic).then(|| self.initialized(object.clone(), value)));
        steps.extend(self.destruction_at_exit(object, declarator.word())?);
        Ok((timing, steps))
    }

    /// Moves the temporaries that a static variable keeps alive to static storage, and gives their addresses.
    fn extend_for_good(&mut self, value: &mut Expr) -> Result<Vec<(u64, Type)>> {
        let mut extended = Vec::new();
        bound_temporaries(value, &mut |bound| {
            let Node::Temporary(temporary) = &bound.node else { return };
            let address = self.static_storage(self.types.size(bound.ty), bound.at);
            if let Ok(address) = address {
                let object = Expr { node: Node::Static(address, Storage::Constant), ..*bound };
                *bound = self.initialized(object.clone(), temporary.value.clone()).then(object);
                // It may change later, so its value must not be read while compiling.
                bound.ty = bound.ty.without(Qualifiers::CONST);
            }
            extended.push(address.map(|address| (address, bound.ty)));
        });
        extended.into_iter().collect()
    }

    /// Only a program with a `main` ever ends, and only the user's destructors can be seen to run.
    fn destruction_at_exit(&mut self, object: Expr, name: Word) -> Result<Option<Expr>> {
        let has_exit = self
            .source
            .symbols
            .find("__at_exit")
            .is_some_and(|it| self.library_entity(ScopeId::GLOBAL, it).is_some());
        if !has_exit || !name.at.is_users() || self.context.side.is_device() {
            return Ok(None);
        }
        let Some(destruction) = self.destroy(object)? else { return Ok(None) };
        let function = self.made_function(
            name,
            Body { statements: [Stmt::Evaluate(destruction)].into(), ..Body::default() },
        );
        self.library_call(
            "__at_exit",
            [Expr::value(Node::Function(function), Type::ADDRESS, name.at).into()].into(),
            name.at,
        )
        .map(Some)
    }

    /// Initialises the user's globals in order. One that we cannot make stops the program if it would run the user's code.
    pub(super) fn initialize_globals(&mut self) -> Result<()> {
        for global in core::mem::take(&mut self.program.ordered_globals) {
            let Err(failure) = self.storage(global) else { continue };
            self.report(&failure)?;
            let Global { name, ref written, .. } = self[global];
            let Written { declarator, scope } = written.clone();
            if !declarator.specifiers.is_constexpr
                && self.in_scope(scope, |this| Ok(this.mentions_users_code(&declarator)))?
            {
                self.add_initializer(name, scope, [self.trap(&failure, name.at)].into());
            }
        }
        Ok(())
    }

    fn mentions_users_code(&mut self, declarator: &Declarator) -> bool {
        let mut end = declarator.span.end;
        while !matches!(self.source.token(end).symbol, sym::SEMICOLON | sym::EMPTY) {
            end = self.source.after(end);
        }
        self.unqualified_words(Span { end, ..declarator.span }).into_iter().any(|word| {
            self.find(word, Want::Any).unwrap_or_default().entities().any(|entity| match entity {
                Entity::Function(function) => self[function].name.at.is_users(),
                Entity::Template(template) => self[template].name.at.is_users(),
                Entity::Namespace(scope) => !self.scopes[scope].is_librarys,
                Entity::Type(ty) => self.types.class(ty).is_some_and(|class| {
                    self.scopes
                        .all(self[class].scope, sym::CONSTRUCTOR)
                        .any(|it| !self.scopes.is_librarys(it.since))
                }),
                _ => false,
            })
        })
    }

    fn bind_stored(&mut self, declarator: &Declarator, template: Written, stored: Stored) {
        let global = self.new_global(template, self.context.scope, true);
        self[global].storage = Lazy::Done(Ok(stored));
        self.scopes.bind(
            self.context.scope,
            declarator.word().symbol,
            Binding::new(Entity::Global(global), declarator.word().index),
        );
    }

    /// A `constexpr` array, class or reference of a block, which is the same object in every call.
    pub(super) fn constant_local(&mut self, declarator: &Declarator, ty: Type, value: Expr) -> Result<()> {
        let address = self.static_storage(self.types.size(ty), declarator.word().at)?;
        let (timing, _) = self.static_initialization(declarator, ty, address, value)?;
        if timing == Timing::Dynamic {
            return Err(self.not_constant(declarator.word().at, None));
        }
        let word = declarator.word();
        let entity = match self.types.referent(ty) {
            Some(_) => Entity::Constant(
                ty,
                self.memory.load(address, cxx_base::Scalar::U64).map_or(0, |value| value.bits),
            ),
            None => Entity::Constant(self.types.reference(ty, crate::types::ReferenceKind::Lvalue), address),
        };
        self.scopes.bind(self.context.scope, word.symbol, Binding::new(entity, word.index));
        Ok(())
    }

    pub(super) fn static_local(&mut self, declarator: &Rc<Declarator>, out: &mut Vec<Stmt>) -> Result<()> {
        let word = declarator.word();
        let at = word.at;
        self.context.declaring = word.symbol;
        let known = self.type_ahead(declarator)?;
        let (ty, value) = self.initial_value(declarator, known, None)?;
        let key = self.shared_local_name(word);
        let shared = key.as_ref().and_then(|key| self.program.shared.get(key)).copied();
        let address =
            shared.map_or_else(|| self.static_storage(self.types.size(ty), at), |it| Ok(it.0.address))?;
        let side = if self.context.side == Side::Host { Side::Both } else { self.context.side };
        let (timing, steps) = self.within(Context { side, ..self.context }, |this| {
            this.static_initialization(declarator, ty, address, value)
        })?;
        let guard = shared.map_or_else(|| self.static_storage(1, at), |it| Ok(it.1))?;
        // Control passes its declaration before any use, on the device too.
        let stored =
            Stored { ty, address, timing: if timing == Timing::Dynamic { Timing::Static } else { timing } };
        self.program.shared.extend(key.map(|key| (key, (stored, guard))));
        if !steps.is_empty() {
            let has_run = Expr::lvalue(Node::Static(guard, Storage::Mutable), Type::BOOL, at);
            let mark = has_run.clone().assigned(Expr::constant(Type::BOOL, 1, at), at);
            out.push(Stmt::If {
                test: has_run.loaded(),
                then: Vec::new(),
                otherwise: steps.into_iter().chain([mark]).map(Stmt::Evaluate).collect(),
            });
        }
        self.bind_stored(
            declarator,
            Written { declarator: declarator.clone(), scope: self.context.scope },
            stored,
        );
        Ok(())
    }
}
