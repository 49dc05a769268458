//! The program as a whole: reading it, compiling all that is wanted, and what a build may ask for.

use alloc::{boxed::Box, collections::VecDeque, rc::Rc, string::String, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::{self, Diagnostic};
use cxx_syntax::tree::{Span, TemplateParameterKind, Word};
use cxx_syntax::{Source, Symbol, TranslationUnit, sym};
use cxx_vm::image::Attribute;
use cxx_vm::{FunctionId, Memory, Routine};
use hashbrown::{HashMap, HashSet};

use super::entity::{Entity, GlobalId, ScopeId, Side, Stored};
use super::failure::{Failure, MOST_ERRORS, Report, Result};
use super::lookup::Scopes;
use super::{Checker, Options};
use crate::typed::{Body, Callee, Expr, Node, Stmt};
use crate::types::Type;

#[derive(Default)]
pub struct Program {
    /// All declarations have been entered, so a function that has no definition will get none.
    pub is_read: bool,
    /// Functions and templates.
    pub kernels: Vec<Entity>,
    /// The functions that have bodies and come from no template, by name.
    pub definitions: HashMap<Symbol, Vec<FunctionId>>,
    /// The instances that an explicit specialisation has taken from their templates.
    /// Each has the token of its first declaration.
    pub specialized: HashMap<FunctionId, Word>,
    /// Of the copies that units have of an inline function, the one that gives them all their address.
    pub addressed: HashMap<String, FunctionId>,
    /// For a virtual function, the one that a pointer to it holds.
    pub dispatchers: HashMap<FunctionId, FunctionId>,
    /// The functions that are still to be compiled.
    pub queue: VecDeque<FunctionId>,
    pub routines: Vec<Option<Rc<Routine>>>,
    /// Their copies for evaluating constants.
    pub pure_routines: cxx_vm::Routines,
    pub address_taken: Vec<FunctionId>,
    /// The errors of the preprocessor and of brackets.
    pub early_errors: Vec<Failure>,
    /// The user's declarations that have templates in them.
    pub templated: Vec<(Span, ScopeId)>,
    /// The functions with no definition, or with two. It is an error only if one of these is reached.
    pub undefined: Vec<(FunctionId, Failure)>,
    /// What `__attribute_of_entry` has said.
    pub attributes: Vec<Attribute>,
    pub ordered_globals: Vec<GlobalId>,
    /// The functions that initialise globals, each after the token that orders it.
    pub initializers: Vec<(u32, FunctionId)>,
    /// It calls them all.
    startup: Option<FunctionId>,
    /// The variables that several units share, by name, each with the address of its guard.
    pub shared: HashMap<String, (Stored, u64)>,
    /// The blocks of memory that never change.
    pub constant_blocks: HashSet<u32>,
    /// The types that have been given the number of a layout.
    pub layouts: Vec<Type>,
    pub layout_ids: HashMap<Type, u32>,
}

/// A kernel, which may be a template.
#[derive(Clone, Debug)]
pub struct KernelName {
    pub name: Rc<str>,
    pub at: Position,
    pub parameters: Vec<KernelParameter>,
    entity: Entity,
}

/// A template parameter of a kernel.
#[derive(Clone, Debug)]
pub struct KernelParameter {
    pub name: Rc<str>,
    pub is_type: bool,
    pub has_default: bool,
}

impl Checker {
    /// Enters all declarations, and checks all that the user has written outside templates.
    pub(crate) fn new(unit: TranslationUnit, options: Options) -> diagnostic::Result<Self> {
        let TranslationUnit {
            symbols,
            tokens,
            library_len,
            mut unit_starts,
            unit_files,
            errors,
            c_macro_uses,
            missing_includes,
            ..
        } = unit;
        if unit_starts.is_empty() {
            unit_starts.push(library_len);
        }
        let starts: Vec<u32> = unit_starts.iter().map(|start| *start as u32).collect();
        // The last token only marks the end.
        let ends: Vec<u32> = starts.iter().copied().chain([tokens.len() as u32 - 1]).collect();
        let count =
            |symbol| tokens[library_len..].iter().filter(|token| Some(token.symbol) == symbol).count();
        let says_int = count(Some(sym::INT)) > count(symbols.find("int32_t"));
        let source = Source::new(symbols, tokens, &unit_starts)
            .map_err(|error| errors.first().cloned().map_or(error, Box::new))?;
        let strays = source.strays.iter().map(|stray| stray.1.clone());
        let early_errors = errors.into_iter().chain(strays).map(|error| Box::new(error).into()).collect();

        let mut checker =
            Self::empty(source, Scopes::new(library_len as u32, starts), options, missing_includes);
        checker.unit_files = unit_files;
        checker.says_int = says_int;
        checker.program.early_errors = early_errors;
        for used in c_macro_uses {
            let checked = checker.check_c_header(used.header, used.unit, used.name.symbol, used.name.at);
            checker.program.early_errors.extend(checked.err());
        }
        let mut start = 0;
        for end in ends {
            checker.packing.clear();
            checker.declare_all(Span { start, end })?;
            start = end;
        }
        checker.program.is_read = true;
        checker.initialize_globals()?;
        checker.compile_wanted()?;
        checker.survey_templates()?;
        checker.find_double_definitions();
        Ok(checker)
    }

    fn compile_wanted(&mut self) -> Result<()> {
        while let Some(function) = self.program.queue.pop_front() {
            self.routine_now(function)?;
        }
        self.program.initializers.sort_by_key(|initializer| initializer.0);
        if let Some(startup) = self.program.startup {
            let call = |it: &(u32, FunctionId)| {
                Node::Call(Callee::Function { function: it.1, is_constexpr: false }, Vec::new())
            };
            let calls = self
                .program
                .initializers
                .iter()
                .map(|it| Stmt::Evaluate(Expr::value(call(it), Type::VOID, Position::NOWHERE)));
            let body = Body {
                statements: calls.chain([Stmt::Return(Expr::nothing(Position::NOWHERE))]).collect(),
                ..Body::default()
            };
            self.install(startup, &body, self.variables.len());
        }
        Ok(())
    }

    pub(super) fn startup_function(&mut self) -> FunctionId {
        let name = Word { symbol: sym::EMPTY, index: 0, at: Position::NOWHERE };
        let startup = self.program.startup.unwrap_or_else(|| self.made_function(name, Body::default()));
        *self.program.startup.insert(startup)
    }

    /// The functions that initialise globals, in order.
    pub(crate) fn initializers(&self) -> Vec<FunctionId> {
        self.program.initializers.iter().map(|initializer| initializer.1).collect()
    }

    /// Compiles `root` and all that is wanted by now.
    pub(crate) fn compile(&mut self, root: FunctionId) -> diagnostic::Result<()> {
        self.program.queue.push_back(root);
        Ok(self.compile_wanted()?)
    }

    /// `root` and what it can call or launch.
    pub(super) fn reached(&self, root: FunctionId) -> Vec<FunctionId> {
        let mut reached = Vec::from([root]);
        let mut is_reached = HashSet::<_>::from_iter([root]);
        let mut next = 0;
        while let Some(function) = reached.get(next) {
            next += 1;
            let callees = self.program.routines[function.0 as usize]
                .iter()
                .flat_map(|routine| routine.callees().chain(routine.function));
            reached.extend(callees.filter(|callee| is_reached.insert(*callee)));
        }
        reached
    }

    /// All errors, in the order of their places. With `root`, also those that count only in code which can run.
    pub(crate) fn errors(&self, root: Option<FunctionId>) -> Vec<Diagnostic> {
        let reached = HashSet::<_>::from_iter(root.map(|root| self.reached(root)).unwrap_or_default());
        // A header that is not there may change the meaning of host code which nothing here needs.
        let is_whole = self.missing_includes.is_empty() && !self.options.has_foreign_headers;
        let counts = |report: &&Report| match report.function {
            Some(function) => is_whole || self[function].side.is_device() || reached.contains(&function),
            None => is_whole,
        };
        let undefined = self.program.undefined.iter().filter(|it| reached.contains(&it.0)).map(|it| &it.1);
        distinct(
            self.reports
                .iter()
                .filter(counts)
                .map(|report| &report.failure)
                .chain(&self.program.early_errors)
                .chain(undefined)
                .filter(|it| matches!(it, Failure::Invalid(_))),
        )
    }

    /// All that the user's code needs and we lack, and the headers that it lacks, in the order of its places.
    pub(crate) fn gaps(&self) -> Vec<Diagnostic> {
        let headers: Vec<Failure> =
            self.missing_includes.iter().map(|include| self.unseen_header(include)).collect();
        let undefined =
            self.program.undefined.iter().filter(|it| self[it.0].name.at.is_users()).map(|it| &it.1);
        let failures = self.reports.iter().map(|report| &report.failure).chain(undefined);
        distinct(failures.filter(|it| !matches!(it, Failure::Invalid(_))).chain(&headers))
    }

    /// The first failure of a declaration, which may have been that of something that is missed.
    pub(crate) fn unread_declaration(&self) -> Option<Box<Diagnostic>> {
        self.reports
            .iter()
            .find(|report| report.function.is_none())
            .map(|report| report.failure.clone().into())
    }

    pub(crate) fn kernels(&self) -> Vec<KernelName> {
        let describe = |entity: &Entity| {
            let (word, header) = match *entity {
                Entity::Template(template)
                    if self[template].forms.iter().any(|form| form.subject.is_definition()) =>
                {
                    (self[template].name, &self[template].forms[0].header[..])
                }
                Entity::Function(function) => (self[function].name, &[][..]),
                _ => return None,
            };
            let parameters = header.iter().map(|it| KernelParameter {
                name: self.text(it.name.symbol),
                is_type: matches!(it.kind, TemplateParameterKind::Type),
                has_default: it.default.is_some(),
            });
            Some(KernelName {
                name: self.text(word.symbol),
                at: word.at,
                parameters: parameters.collect(),
                entity: entity.clone(),
            })
        };
        let mut kernels: Vec<KernelName> = Vec::new();
        // Two units may include one kernel.
        for kernel in self.program.kernels.iter().filter_map(describe) {
            if !kernels.iter().any(|known| known.at == kernel.at && known.name == kernel.name) {
                kernels.push(kernel);
            }
        }
        kernels
    }

    /// The kernel with the template arguments that the text `<…>` gives.
    pub(crate) fn kernel_instance(
        &mut self,
        kernel: &KernelName,
        arguments: &str,
    ) -> diagnostic::Result<FunctionId> {
        self.context.blame = kernel.at;
        let function = match kernel.entity {
            Entity::Template(template) => {
                let span = Rc::make_mut(&mut self.source)
                    .append(if arguments.is_empty() { "<>" } else { arguments }, kernel.at)?;
                let word = self[template].name;
                self.scopes.appended_to(span.start, word.index);
                self.in_scope(self[template].home, |this| {
                    let written = this.parse(span, |parser| parser.template_arguments())?;
                    let given = this.given_arguments(&written)?;
                    this.explicit_instance(template, &given, word)
                })?
            }
            Entity::Function(function) => function,
            _ => return Err(Failure::Dependent.into()),
        };
        self.signature(function)?;
        Ok(function)
    }

    /// The functions of that name that have bodies and are no members, in whatever namespace.
    pub(crate) fn functions_named(&self, name: &str) -> Vec<FunctionId> {
        let functions = self.source.symbols.find(name).and_then(|name| self.program.definitions.get(&name));
        functions.into_iter().flatten().copied().filter(|function| self[*function].owner.is_none()).collect()
    }

    pub(crate) fn is_main(&self, function: FunctionId) -> bool {
        self[function].name.symbol == sym::MAIN && self[function].home == ScopeId::GLOBAL
    }

    pub(super) fn is_entry(&self, function: FunctionId) -> bool {
        self[function].side == Side::Kernel || self.is_main(function)
    }

    pub(crate) fn position_of(&self, function: FunctionId) -> Position {
        self.functions.get(function.0 as usize).map_or(Position::NOWHERE, |function| function.name.at)
    }

    pub(crate) fn parameter_types(&mut self, function: FunctionId) -> diagnostic::Result<Vec<Type>> {
        Ok(self.signature(function)?.ty.parameters.clone())
    }

    /// The addresses of the user's globals of a class of that name.
    pub(crate) fn globals_of_class(&mut self, name: &str) -> diagnostic::Result<Vec<u64>> {
        let mut addresses = Vec::new();
        for global in (0..self.globals.len() as u32).map(GlobalId) {
            let span = self[global].written.declarator.span;
            if self[global].name.at.is_users()
                && self.source.tokens(span).iter().any(|token| self.source.text(token.symbol) == name)
            {
                addresses.push(self.storage(global)?.address);
            }
        }
        Ok(addresses)
    }

    pub(crate) fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }
}

fn distinct<'a>(failures: impl Iterator<Item = &'a Failure>) -> Vec<Diagnostic> {
    let mut all: Vec<Rc<Diagnostic>> = failures.map(Failure::diagnostic).collect();
    all.sort_by_key(|it| it.place.map_or((usize::MAX, 0, 0), |place| (place.file, place.line, place.column)));
    // One mistake in a template is told once, whatever its instances make of it.
    all.dedup_by(|later, first| {
        later.place == first.place && (later.place.is_some() || later.message == first.message)
    });
    all.into_iter().take(MOST_ERRORS).map(Rc::unwrap_or_clone).collect()
}
