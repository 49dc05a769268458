//! What a project asks of a compiled unit: its entries, and everything that one of them can reach.

use alloc::{format, rc::Rc, string::String, vec, vec::Vec};

use super::Compiler;
use super::functions::DeclarationId;
use super::scopes::{Entity, ScopeId};
use super::templates::Argument;
use super::types::{Class, ClassId, Progress};
use crate::diagnostic::{Kind, Result};
use crate::syntax::{Position, Symbol, Token, sym};
use crate::vm::FunctionId;

/// A kernel, which may be a template.
#[derive(Clone, Debug)]
pub struct KernelName {
    pub name: Rc<str>,
    pub at: Position,
    pub parameters: Vec<KernelParameter>,
    declaration: DeclarationId,
}

/// A template parameter of a kernel.
#[derive(Clone, Debug)]
pub struct KernelParameter {
    pub name: Rc<str>,
    pub is_type: bool,
    pub has_default: bool,
}

impl Compiler {
    pub fn kernels(&self) -> Vec<KernelName> {
        let kernels = (0..)
            .zip(&self.declarations)
            .filter(|(_, it)| it.head.body.is_some() && self.has_specifier(&it.head, sym::KERNEL));
        let describe = |(number, declaration): (u32, &super::functions::Declaration)| {
            let parameters = declaration.header.iter().flat_map(|header| header.iter());
            KernelName {
                name: self.text(declaration.head.name.symbol),
                at: declaration.head.name.at,
                parameters: parameters
                    .map(|it| KernelParameter {
                        name: self.text(it.name),
                        is_type: it.is_type,
                        has_default: it.default.is_some(),
                    })
                    .collect(),
                declaration: DeclarationId(number),
            }
        };
        kernels.map(describe).collect()
    }

    /// The kernel with the template arguments that the text `<…>` gives.
    pub fn kernel_instance(&mut self, kernel: &KernelName, arguments: &str) -> Result<FunctionId> {
        self.blame(kernel.at);
        let mut given = Vec::new();
        if !arguments.is_empty() {
            let tokens = crate::syntax::lex(arguments, Position::LIBRARY, &mut self.symbols)?;
            let (start, end) = (self.tokens.len(), self.token(usize::MAX));
            let partners = super::cursor::match_brackets(&tokens, &self.symbols)?;
            self.partners.extend(partners.into_iter().map(|partner| partner + start as u32).chain([0]));
            self.tokens.extend(tokens.into_iter().map(|token| Token { at: kernel.at, ..token }).chain([end]));
            given = self.elsewhere(
                start,
                self.declaration_of(kernel.declaration).scope,
                Self::template_arguments,
            )?;
        }
        self.instance(kernel.declaration, &given.into_iter().map(Some).collect::<Vec<_>>())
    }

    /// A function's name with its template arguments.
    pub fn spell_function(&self, function: FunctionId) -> String {
        let spell = |argument: &Argument| match *argument {
            Argument::Type(ty) => self.spell(ty),
            Argument::Value(ty, bits) => {
                self.types.scalar(ty).map_or("…".into(), |scalar| crate::vm::shortest(scalar, bits))
            }
            _ => "…".into(),
        };
        let (name, arguments) = (
            self.function_name(function),
            self.function(function).arguments.iter().map(spell).collect::<Vec<_>>(),
        );
        if arguments.is_empty() { String::from(&*name) } else { format!("{name}<{}>", arguments.join(", ")) }
    }

    /// The functions of that name that have bodies and are no templates, in whatever namespace.
    pub fn functions_named(&mut self, name: &str) -> Result<Vec<FunctionId>> {
        let name = self.symbols.find(name);
        let is_it = |it: &super::functions::Declaration| {
            Some(it.head.name.symbol) == name
                && it.head.body.is_some()
                && it.header.is_none()
                && it.owner.is_none()
        };
        let found: Vec<u32> =
            (0..).zip(&self.declarations).filter(|(_, it)| is_it(it)).map(|(number, _)| number).collect();
        found.into_iter().map(|number| self.instance(DeclarationId(number), &[])).collect()
    }

    pub fn has_main(&self) -> bool {
        matches!(self.own(ScopeId::GLOBAL, sym::MAIN), Some(Entity::Functions(_)))
    }

    /// `root` and what it can call or launch, as far as that has been compiled.
    pub fn reached(&self, root: FunctionId) -> Vec<FunctionId> {
        let (mut reached, mut is_reached, mut next) =
            (vec![root], hashbrown::HashSet::<_>::from_iter([root]), 0);
        while let Some(function) = reached.get(next) {
            next += 1;
            let callees = self.routines[function.0 as usize].iter().flat_map(|routine| routine.callees());
            reached.extend(callees.filter(|callee| is_reached.insert(*callee)));
        }
        reached
    }

    /// Compiles `root` and all that it can call or launch.
    pub fn compile_reachable(&mut self, root: FunctionId) -> Result<()> {
        if let Some(refusal) =
            self.startup_refusal.clone().filter(|_| self.function(root).name.symbol == sym::MAIN)
        {
            return Err(refusal);
        }

        let (mut pending, mut is_reached) =
            (alloc::collections::VecDeque::from([root]), hashbrown::HashSet::<_>::from_iter([root]));
        while let Some(function) = pending.pop_front() {
            pending.extend(self.compile(function)?.callees().filter(|callee| is_reached.insert(*callee)));
        }
        Ok(())
    }

    /// The addresses of the globals of a class of the library's, each with its value.
    pub fn globals_of_class(&mut self, name: &str) -> Result<Vec<u64>> {
        let is_it = |number: &u32| {
            self.types
                .class(self.globals[*number as usize].ty)
                .is_some_and(|class| *self.text(class.name) == *name)
        };
        let numbers: Vec<u32> = (0..self.globals.len() as u32).filter(is_it).collect();
        numbers
            .into_iter()
            .map(|number| {
                self.global(number, Position::NOWHERE).map(|_| self.globals[number as usize].address)
            })
            .collect()
    }

    /// Checks the user's classes, globals and device functions that nothing has needed, as the real compiler would.
    /// What is not supported in them does no harm, since it never runs.
    pub fn check_the_rest(&mut self) -> Result<()> {
        let mut done = (0, 0, 0);
        loop {
            let result = if let Some(class) = self.types.classes.get(done.0) {
                done.0 += 1;
                let is_waiting =
                    class.at.is_users() && class.body.is_some() && class.progress == Progress::Waiting;
                let is_devices = class.body.is_some_and(|body| self.class_mentions(body, sym::DEVICE));
                if is_waiting && is_devices {
                    self.complete(ClassId(done.0 as u32 - 1), class.at)
                } else {
                    Ok(())
                }
            } else if let Some(global) = self.globals.get(done.1) {
                done.1 += 1;
                let is_plain = global.name.at.is_users()
                    && !global.is_declared_only
                    && !self.is_in_template(global.scope);
                if is_plain { self.global(done.1 as u32 - 1, global.name.at).map(drop) } else { Ok(()) }
            } else if let Some(declaration) = self.declarations.get(done.2) {
                done.2 += 1;
                let is_devices = [sym::DEVICE, sym::KERNEL]
                    .into_iter()
                    .any(|keyword| self.has_specifier(&declaration.head, keyword));
                let is_plain = declaration.header.is_none()
                    && declaration.head.body.is_some()
                    && !self.is_in_template(declaration.scope);
                match is_devices && is_plain && declaration.head.name.at.is_users() {
                    true => self
                        .instance(DeclarationId(done.2 as u32 - 1), &[])
                        .and_then(|function| self.compile(function))
                        .map(drop),
                    false => Ok(()),
                }
            } else {
                return Ok(());
            };
            if let Err(error) = result
                && error.kind != Kind::Unsupported
            {
                return Err(error);
            }
        }
    }

    /// A kernel in a class is an error, which only reading the class finds.
    pub(super) fn check_kernels_in_classes(&mut self) -> Result<()> {
        let has_kernel = |class: &Class| {
            class.at.is_users() && class.body.is_some_and(|body| self.class_mentions(body, sym::KERNEL))
        };
        let found = (0..)
            .zip(&self.types.classes)
            .find(|(_, class)| has_kernel(class))
            .map(|(number, class)| (ClassId(number), class.at));
        found.map_or(Ok(()), |(class, at)| self.complete(class, at))
    }

    /// Whether the class whose definition goes on at token `start` has `keyword` in it.
    fn class_mentions(&self, start: usize, keyword: Symbol) -> bool {
        let open = (start..self.tokens.len())
            .find(|index| self.tokens[*index].symbol == sym::LBRACE)
            .unwrap_or(start);
        self.tokens[open..self.after(open)].iter().any(|token| token.symbol == keyword)
    }

    pub(super) fn is_in_template(&self, scope: ScopeId) -> bool {
        self.enclosing(scope).any(|scope| matches!(self.scope(scope).kind, super::scopes::ScopeKind::Class(class) if self.types[class].origin.is_some()))
    }
}
