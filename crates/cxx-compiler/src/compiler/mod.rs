//! The compiler: one recursive-descent pass that looks names up, checks types and emits operations as it parses.
//!
//! There is no syntax tree. A function, class, global or template is first only scanned, for its name and its
//! extent, and its tokens are parsed when something needs it; a template's are parsed again for each instantiation,
//! with its parameters bound. So every name has a known meaning when it is parsed, which settles C++'s ambiguities,
//! a discarded branch is never checked, and host code that a run does not reach need not be understood.

mod access;
mod attributes;
mod bindings;
mod bodies;
mod calls;
mod classes;
mod constants;
mod conversions;
mod cursor;
mod declarations;
mod declarators;
mod deduction;
mod enums;
mod expr;
mod expressions;
mod functions;
mod heads;
mod image;
mod initializers;
mod lambdas;
mod lifetimes;
mod lookup;
mod loops;
mod names;
mod operations;
mod ordering;
mod overloads;
mod primaries;
mod reach;
mod scopes;
mod specifiers;
mod statements;
mod statics;
mod substitution;
mod templates;
mod types;
mod undeclared;
mod variables;

use alloc::{boxed::Box, rc::Rc, string::String, vec, vec::Vec};

use hashbrown::HashMap;

use self::bodies::Body;
pub use self::declarators::Parameter;
use self::functions::{Declaration, DeclarationId, Definition};
pub use self::functions::{Function, Side};
pub use self::reach::{KernelName, KernelParameter};
use self::scopes::{Entity, Scope, ScopeId, ScopeKind};
use self::substitution::Substitution;
use self::templates::{Argument, Template, TemplateId};
pub use self::types::{Shape, Type, Types};
use self::variables::Global;
pub use self::variables::Local;
use crate::diagnostic::{Diagnostic, Kind, Result, Wording, say};
use crate::limits::{MAX_COMPILER_WORK, MAX_CONSTANT_STEPS, MAX_NESTING};
use crate::syntax::{Position, Symbol, Symbols, Token, TranslationUnit, sym};
use crate::vm::{FunctionId, Memory, Routine};

pub struct Compiler {
    pub symbols: Symbols,
    pub types: Types,
    pub functions: Vec<Function>,
    /// By function.
    pub routines: Vec<Option<Rc<Routine>>>,
    pub locals: Vec<Local>,
    /// Globals and literals, as a program finds them when it starts.
    pub memory: Memory,

    tokens: Vec<Token>,
    /// For each bracket, the index of the other one.
    partners: Vec<u32>,
    context: Context,
    scopes: Vec<Scope>,
    entities: HashMap<(ScopeId, Symbol), Entity>,
    /// The token from which each of the user's names outside classes can be seen.
    declared_at: HashMap<(ScopeId, Symbol), usize>,
    /// The first token of the declaration that is being read in a namespace.
    declaration_start: usize,
    /// What the user's classes say of their members, other than functions, beyond a type.
    members: HashMap<(ScopeId, Symbol), access::Member>,
    overloads: Vec<Vec<DeclarationId>>,
    declarations: Vec<Declaration>,
    definitions: Vec<Definition>,
    templates: Vec<Template>,
    instances: HashMap<(TemplateId, Rc<[Argument]>), Entity>,
    function_instances: HashMap<(DeclarationId, Rc<[Argument]>), FunctionId>,
    globals: Vec<Global>,
    /// A constant that hides another file's of the same name, by that one and by its own file.
    private_globals: HashMap<(u32, u16), u32>,
    strings: HashMap<Vec<u8>, u64>,
    aliases: Vec<expr::Expr>,
    /// Why declarations could not be read. Each counts only if its name is used.
    refusals: Vec<Diagnostic>,
    /// The functions that are being compiled, innermost last, above one for expressions outside any.
    bodies: Vec<Body>,
    missing_includes: Vec<String>,
    replaced: Replaced,
    attributes: Vec<attributes::RecordedAttribute>,
    /// Types whose numbers have left the compiler, and whose layouts an image therefore has.
    numbered_types: Vec<Type>,
    /// Each `#pragma pack`, as its token and the most that a field is aligned to after it.
    packings: Vec<(usize, u64)>,
    substitution: Substitution,
    /// Why what has to happen before `main`, or after it, cannot be done.
    startup_refusal: Option<Box<Diagnostic>>,
    /// The last place in the user's source that led into the library.
    wanted_at: Position,
    /// The variable that is being given its value, which names the queue or tensor that it becomes.
    declaring: Symbol,
    depth: u32,
    work: u64,
    constant_fuel: i64,
}

/// Functions of the user's that give way to those of the built-in headers: those of these names in these files.
#[derive(Clone, Debug, Default)]
pub struct Replaced {
    pub files: Vec<u16>,
    pub functions: &'static [&'static str],
}

/// Where the parser is, and how it reads what it finds there.
#[derive(Clone, Copy)]
struct Context {
    next: usize,
    scope: ScopeId,
    /// A `>` closes a list of template arguments.
    is_in_angles: bool,
    /// Template parameters are placeholders, to be deduced.
    is_pattern: bool,
    /// A conversion by a constructor or an operator is being tried, and cannot use another.
    is_converting: bool,
}

impl Context {
    fn at(next: usize, scope: ScopeId) -> Self {
        Self { next, scope, is_in_angles: false, is_pattern: false, is_converting: false }
    }
}

impl Compiler {
    /// Reads the declarations of a unit.
    pub fn new(unit: TranslationUnit, replaced: Replaced) -> Result<Self> {
        let library = Scope::new(None, ScopeKind::Namespace);
        let global = Scope { usings: vec![ScopeId::LIBRARY], ..library.clone() };
        let mut compiler = Self {
            partners: cursor::match_brackets(&unit.tokens, &unit.symbols)?,
            symbols: unit.symbols,
            types: Types::new(),
            functions: Vec::new(),
            routines: Vec::new(),
            locals: Vec::new(),
            memory: Memory::default(),
            tokens: unit.tokens,
            context: Context::at(0, ScopeId::LIBRARY),
            scopes: vec![library, global],
            entities: HashMap::with_capacity(2000),
            declared_at: HashMap::new(),
            declaration_start: 0,
            members: HashMap::new(),
            overloads: Vec::new(),
            declarations: Vec::new(),
            definitions: Vec::new(),
            templates: Vec::new(),
            instances: HashMap::new(),
            function_instances: HashMap::new(),
            globals: Vec::new(),
            private_globals: HashMap::new(),
            strings: HashMap::new(),
            aliases: Vec::new(),
            refusals: Vec::new(),
            bodies: vec![Body::new(None, Type::VOID, Side::Both)],
            missing_includes: unit.missing_includes,
            replaced,
            attributes: Vec::new(),
            numbered_types: Vec::new(),
            packings: Vec::new(),
            substitution: Substitution::Outside,
            startup_refusal: None,
            wanted_at: Position::NOWHERE,
            declaring: sym::EMPTY,
            depth: 0,
            work: 0,
            constant_fuel: MAX_CONSTANT_STEPS as i64,
        };
        compiler.read_packings();
        compiler.declarations_until(unit.library_len)?;
        compiler.context.scope = ScopeId::GLOBAL;
        compiler.declarations_until(compiler.tokens.len() - 1)?;
        compiler.check_kernels_in_classes()?;
        compiler.initialize_statics();
        Ok(compiler)
    }

    pub fn text(&self, symbol: Symbol) -> Rc<str> {
        self.symbols.text(symbol).clone()
    }

    /// A fault in the library's own text is a use of it that was not foreseen, and is laid at the user's call.
    #[cold]
    fn error(&self, at: Position, message: Wording) -> Box<Diagnostic> {
        if at.is_users() {
            return Diagnostic::new(Kind::Compile, at, message);
        }
        if self.substitution == Substitution::Immediate {
            return Diagnostic::new(Kind::Compile, self.wanted_at, message);
        }
        Diagnostic::new(
            Kind::Unsupported,
            self.wanted_at,
            say!("This use of the library is not supported.", "暂不支持这种库用法。"),
        )
        .hint(message)
    }

    #[cold]
    fn diagnostic(&self, kind: Kind, at: Position, message: Wording) -> Box<Diagnostic> {
        Diagnostic::new(kind, if at.is_users() { at } else { self.wanted_at }, message)
    }

    /// `en` starts a sentence, and `zh` ends one.
    #[cold]
    fn unsupported(&self, at: Position, en: &str, zh: &str) -> Box<Diagnostic> {
        self.diagnostic(Kind::Unsupported, at, say!("{en} is not supported.", "暂不支持{zh}。"))
    }

    fn blame(&mut self, at: Position) {
        if at.is_users() {
            self.wanted_at = at;
        }
    }

    /// Goes one level deeper. All recursion passes through here, which bounds both its depth and its total.
    #[inline]
    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.work += 1;
        if self.depth >= MAX_NESTING || self.work > MAX_COMPILER_WORK {
            return Err(self.exhausted());
        }
        self.depth += 1;
        let result = parse(self);
        self.depth -= 1;
        result
    }

    #[cold]
    fn exhausted(&self) -> Box<Diagnostic> {
        let message = if self.work > MAX_COMPILER_WORK {
            say!(
                "Compiling takes more than {MAX_COMPILER_WORK} steps. A template may be instantiated without end.",
                "编译超过 {MAX_COMPILER_WORK} 步，模板可能在无休止地实例化。"
            )
        } else {
            say!(
                "Brackets, statements or template instantiations nest more than {MAX_NESTING} deep.",
                "括号、语句或模板实例化的嵌套超过 {MAX_NESTING} 层。"
            )
        };
        self.diagnostic(Kind::OverBudget, self.peek().at, message)
    }

    /// Parses from token `next` in `scope`, and comes back.
    #[inline]
    fn elsewhere<T>(
        &mut self,
        next: usize,
        scope: ScopeId,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = core::mem::replace(&mut self.context, Context::at(next, scope));
        let result = self.nested(parse);
        self.context = outer;
        result
    }

    /// Parses with `>` as an operator or not.
    #[inline]
    fn in_angles<T>(&mut self, is_in_angles: bool, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = core::mem::replace(&mut self.context.is_in_angles, is_in_angles);
        let result = parse(self);
        self.context.is_in_angles = outer;
        result
    }
}
