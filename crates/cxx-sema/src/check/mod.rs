//! From the untyped tree to the typed one.
//!
//! Declarations are entered in order, but little is done with one until it is needed: a signature is read when a call
//! considers it, a class of the headers when it must be complete, a body when it is used. Every binding knows the token
//! that declared it, so what is read late still sees only what came before it.
//!
//! A template is instantiated by walking its tree in a scope where its parameters are bound. Bound to placeholders
//! instead, the same walk gives the patterns that arguments are deduced from.

mod bindings;
mod body;
mod class;
mod constant;
mod convert;
mod declare;
mod device;
mod entity;
mod exceptions;
mod expr;
mod failure;
mod function;
mod global;
mod image;
mod initialize;
mod jumps;
mod known_names;
mod link;
mod lists;
mod lookup;
mod loops;
mod names;
mod overload;
mod program;
mod scalars;
mod spell;
mod statement;
mod template;
mod type_id;
mod undeclared;
mod unseen;
mod variable;
mod well_formed;

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::limits::{MAX_COMPILER_WORK, MAX_CONSTANT_STEPS, MAX_NESTING};
use cxx_base::{Dialect, Position};
use cxx_syntax::{Include, Source, Symbol, UnitFile, sym};
use cxx_vm::{FunctionId, Memory};
use hashbrown::HashMap;

pub use self::constant::World;
use self::entity::{Class, Enumeration, Function, Global, ScopeId, Side, Template, Variable};
use self::failure::{Failure, Report, Result, Step};
use self::lookup::Scopes;
pub use self::program::{KernelName, KernelParameter};
use crate::typed::{Label, LocalId};
use crate::types::{Arguments, TemplateId, Type, Types};

/// What a build knows that the tokens do not say.
#[derive(Default)]
pub struct Options {
    /// Functions that give way to the headers' own, if one of `replaced_files` defines them.
    pub replaced_functions: &'static [&'static str],
    pub replaced_files: Vec<u16>,
    /// A header is included that is neither among the files nor modelled, so any name may come from it.
    pub has_foreign_headers: bool,
    /// The files are no part of a larger repository, whose build would find more of them.
    pub stands_alone: bool,
    /// The vendor's compiler reads it, which is clang. Host code alone is read by g++, which lets more pass.
    pub has_device_code: bool,
    /// The build makes plain functions of the kernels, so device code may call one.
    pub may_call_kernels: bool,
    /// The device, as the dialect's rules number it.
    pub target: u32,
}

/// Where the code that is being checked stands.
#[derive(Clone, Copy)]
struct Context {
    scope: ScopeId,
    /// The function whose body or signature this is.
    function: Option<FunctionId>,
    side: Side,
    /// Inside `sizeof` or `decltype`, where nothing is run or instantiated for its body.
    is_unevaluated: bool,
    /// An error here only rules a candidate out ([temp.deduct]/8).
    is_substituting: bool,
    /// A conversion is only being tried, so a narrowing one still counts as possible.
    is_probing: bool,
    /// The variable or member that is being initialised.
    declaring: Symbol,
    /// The innermost place in the user's source that has led here.
    blame: Position,
}

impl Context {
    /// That of a declaration which is checked for its own sake.
    fn fresh(scope: ScopeId, blame: Position) -> Self {
        Self {
            scope,
            function: None,
            side: Side::Both,
            is_unevaluated: false,
            is_substituting: false,
            is_probing: false,
            declaring: sym::EMPTY,
            blame,
        }
    }
}

/// Levels of recursion for each level of [`MAX_NESTING`]. An operand takes one, and an instantiation several.
const DEPTH_PER_NESTING: u32 = 6;

pub struct Checker {
    source: Rc<Source>,
    dialect: &'static Dialect,
    options: Options,
    /// Quoted includes that are not among the files.
    missing_includes: Vec<Include>,
    unit_files: Vec<UnitFile>,
    /// The user writes `int` more often than its other name, so messages do.
    says_int: bool,
    /// Why some using-directives, enumerations and macros could not be read, each after its token. They may have brought any name.
    unread_names: Vec<(u32, Failure)>,

    types: Types,
    scopes: Scopes,
    classes: Vec<Class>,
    enums: Vec<Enumeration>,
    functions: Vec<Function>,
    templates: Vec<Template>,
    globals: Vec<Global>,
    variables: Vec<Variable>,
    instances: HashMap<(TemplateId, Arguments), Result<entity::Entity>>,

    context: Context,
    /// The instantiations that are under way, outermost first.
    trail: Vec<Step>,
    /// The bodies that are being checked, outermost first.
    bodies: Vec<statement::BodyState>,
    /// The limit of `#pragma pack`, and those that it has pushed.
    packing: Vec<u64>,
    /// Counts the uses of names whose meaning depends on a template parameter.
    dependent_uses: u32,
    /// How many patterns are being made. While there are none, no name is bound to a placeholder.
    patterns_underway: u32,
    /// The next number for a local or a label.
    next_number: u32,
    depth: u32,
    work: u64,
    reports: Vec<Report>,

    program: program::Program,
    /// Globals and literals.
    memory: Memory,
    strings: HashMap<Box<[u8]>, u64>,
    constant_fuel: i64,
}

impl Checker {
    fn empty(source: Source, scopes: Scopes, options: Options, missing_includes: Vec<Include>) -> Self {
        Self {
            dialect: source.symbols.dialect,
            source: Rc::new(source),
            options,
            missing_includes,
            unit_files: Vec::new(),
            says_int: false,
            unread_names: Vec::new(),
            types: Types::new(),
            scopes,
            classes: Vec::new(),
            enums: Vec::new(),
            functions: Vec::new(),
            templates: Vec::new(),
            globals: Vec::new(),
            variables: Vec::new(),
            instances: HashMap::new(),
            context: Context::fresh(ScopeId::GLOBAL, Position::NOWHERE),
            trail: Vec::new(),
            bodies: Vec::new(),
            packing: Vec::new(),
            dependent_uses: 0,
            patterns_underway: 0,
            next_number: 0,
            depth: 0,
            work: 0,
            reports: Vec::new(),
            program: program::Program::default(),
            memory: Memory::default(),
            strings: HashMap::new(),
            constant_fuel: MAX_CONSTANT_STEPS as i64,
        }
    }

    fn text(&self, symbol: Symbol) -> Rc<str> {
        self.source.symbols.text(symbol).clone()
    }

    fn new_local(&mut self) -> LocalId {
        self.next_number += 1;
        LocalId(self.next_number)
    }

    fn new_label(&mut self) -> Label {
        self.next_number += 1;
        Label { number: self.next_number, is_written: false }
    }

    /// Counts a level of recursion, and a unit of work.
    #[inline]
    fn nested<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.deeper(1, check)
    }

    #[inline]
    fn deeper<T>(&mut self, levels: u32, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.work += 1;
        if self.depth + levels > DEPTH_PER_NESTING * MAX_NESTING || self.work > MAX_COMPILER_WORK {
            return Err(self.over_budget());
        }
        self.depth += levels;
        let result = check(self);
        self.depth -= levels;
        result
    }

    #[inline]
    fn within<T>(&mut self, context: Context, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = core::mem::replace(&mut self.context, context);
        let result = self.nested(check);
        self.context = outer;
        result
    }

    /// Goes on in another declaration's scope. What that mentions does not make the current phrase dependent.
    #[inline]
    fn in_scope<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let uses = self.dependent_uses;
        let result = self.within(Context { scope, ..self.context }, check);
        self.dependent_uses = uses;
        result
    }

    /// Checks a declaration for its own sake: its errors are errors, whatever has asked for it.
    fn apart<T>(&mut self, scope: ScopeId, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let context = Context::fresh(scope, self.context.blame);
        let uses = self.dependent_uses;
        let result = self.deeper(DEPTH_PER_NESTING, |this| this.within(context, check));
        self.dependent_uses = uses;
        result
    }

    fn unevaluated<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.within(Context { is_unevaluated: true, ..self.context }, check)
    }

    /// `None` if what `check` does is ill-formed. What we cannot tell is still a failure.
    fn attempt<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        match self.within(Context { is_substituting: true, ..self.context }, check) {
            Ok(value) => Ok(Some(value)),
            Err(Failure::Invalid(_)) => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    /// Also tells whether what `check` reads depends on a template parameter.
    fn watching<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<(T, bool)> {
        let before = self.dependent_uses;
        let value = check(self)?;
        Ok((value, self.dependent_uses != before))
    }

    fn blame(&mut self, at: Position) {
        if at.is_users() {
            self.context.blame = at;
        }
    }

    fn class_type(&mut self, class: crate::types::ClassId) -> Type {
        self.types.intern(crate::types::Shape::Class(class))
    }
}
