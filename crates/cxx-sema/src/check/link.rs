//! Joins the units of a program by their names ([basic.link]).
//!
//! A header's classes are distinct types in each unit that includes it, with the same spelling and layout.

use alloc::{format, string::String, vec::Vec};

use cxx_base::say;
use cxx_syntax::tree::Word;
use cxx_vm::FunctionId;
use hashbrown::{HashMap, HashSet};

use super::Checker;
use super::entity::{Function, GlobalId, ScopeId, Side, Stored, Written};
use super::failure::Result;
use super::lookup::ScopeKind;
use crate::types::{Argument, ClassId, Shape};

impl Checker {
    fn link_name(&mut self, function: FunctionId) -> Option<String> {
        let ty = self.signature(function).ok()?.ty.clone();
        let parameters = self.exact_speller().list(&ty.parameters);
        // The host sees no address spaces.
        let parameters = parameters.replace(&format!("{} ", self.dialect.keywords.global_memory), "");
        let own = self[function].origin.iter().flat_map(|origin| origin.1.iter().cloned());
        let mentioned = own.chain(ty.parameters.iter().copied().map(Argument::Type)).collect();
        Some(format!(
            "{}{}({parameters}){:?}{}",
            self.path(self[function].home),
            self.full_function_name(function),
            ty.qualifiers,
            self.homes(self[function].home, mentioned)
        ))
    }

    /// Where the classes in some arguments, and in those of the classes around `scope`, are declared. Their spelling
    /// does not say.
    fn homes(&self, scope: ScopeId, mut pending: Vec<Argument>) -> String {
        let arguments_of =
            |class: ClassId| self[class].origin.iter().flat_map(|origin| origin.1.iter().cloned());
        pending.extend(self.scopes.classes_around(scope).flat_map(arguments_of));
        let mut seen = HashSet::new();
        let mut homes = String::new();
        while let Some(argument) = pending.pop() {
            match argument {
                Argument::Pack(elements) => pending.extend(elements.iter().cloned()),
                Argument::Type(ty) => match *self.types.shape(ty) {
                    Shape::Pointer(inner) | Shape::Reference(inner, _) | Shape::Array(inner, _) => {
                        pending.push(Argument::Type(inner))
                    }
                    Shape::Class(class) if seen.insert(class) => {
                        let home = self[class].home;
                        homes += &match self.scopes[home].kind {
                            ScopeKind::Block => format!(" {:?}", self[class].name.at),
                            _ => format!(" {}", self.path(home)),
                        };
                        pending.extend(arguments_of(class));
                    }
                    _ => {}
                },
                _ => {}
            }
        }
        homes
    }

    /// The function whose address stands for this one in all units.
    pub(super) fn addressed(&mut self, function: FunctionId) -> FunctionId {
        let at = self[function].name.at;
        if !self.scopes.has_several_units() || !at.is_users() || self.is_internal(function) {
            return function;
        }
        if let Some(defined) = self.linked_function(function) {
            return defined;
        }
        let key = self.link_name(function).map(|name| format!("{name} {at:?}"));
        key.map_or(function, |key| *self.program.addressed.entry(key).or_insert(function))
    }

    /// Whether this unit has a definition for an instance.
    fn can_instantiate(&mut self, function: FunctionId) -> bool {
        self[function].definition.is_some()
            || self.definition_of_instance(function).is_ok_and(|it| it.is_some())
    }

    /// The same instance in a unit that has specialised or instantiated it.
    fn linked_instance(&mut self, function: FunctionId) -> Option<FunctionId> {
        if !self.scopes.has_several_units() || self.can_instantiate(function) {
            return None;
        }
        let name = self.link_name(function)?;
        let symbol = self[function].name.symbol;
        self.work += self.functions.len() as u64 / 8;
        (0..self.functions.len() as u32).map(FunctionId).find(|other| {
            self[*other].name.symbol == symbol
                && self.is_instantiated(*other)
                && !self.is_internal(*other)
                && self.link_name(*other).as_ref() == Some(&name)
                && self.can_instantiate(*other)
        })
    }

    fn is_internal(&self, function: FunctionId) -> bool {
        self[function].owner.is_none()
            && self[function].declarations.iter().any(|it| it.declarator.specifiers.is_static)
    }

    /// The definition, in another unit or at another level of this one, of a function that is only declared.
    pub(super) fn linked_function(&mut self, function: FunctionId) -> Option<FunctionId> {
        if self[function].definition.is_some() {
            return None;
        }
        if self.is_instantiated(function) {
            return self.linked_instance(function);
        }
        let name = self.link_name(function)?;
        let others: Vec<FunctionId> = self
            .program
            .definitions
            .get(&self[function].name.symbol)?
            .iter()
            .copied()
            .filter(|it| !self.is_internal(*it))
            .collect();
        let exact = others.iter().copied().find(|other| self.link_name(*other).as_ref() == Some(&name));
        // With `extern "C"`, the name alone counts.
        let is_c = |this: &mut Self, other: FunctionId| {
            let is_marked =
                |it: FunctionId| this[it].declarations.iter().any(|it| it.declarator.specifiers.is_extern);
            let sizes = |this: &mut Self, it| {
                this.signature(it)
                    .ok()
                    .map(|it| it.ty.parameters.iter().map(|ty| this.types.scalar(*ty)).collect::<Vec<_>>())
            };
            is_marked(function) && is_marked(other) && sizes(this, function) == sizes(this, other)
        };
        exact.or_else(|| others.into_iter().find(|other| is_c(self, *other)))
    }

    /// [basic.def.odr]/4. Only a program is known to be linked whole: an operator's files make several libraries.
    pub(super) fn find_double_definitions(&mut self) {
        if !self.scopes.has_several_units() || self.functions_named("main").len() != 1 {
            return;
        }
        let is_unique = |function: &FunctionId| {
            let is_inline = |it: &Written| {
                let specifiers = &it.declarator.specifiers;
                specifiers.is_inline || specifiers.is_constexpr || specifiers.is_friend
            };
            let Function { name, side, owner, declarations, .. } = &self[*function];
            let is_in_class = owner.is_some() && declarations.len() == 1;
            name.at.is_users()
                && *side == Side::Host
                && !is_in_class
                && !self.is_internal(*function)
                && !declarations.iter().any(is_inline)
        };
        let namesakes = self.program.definitions.values().filter(|functions| functions.len() > 1);
        let mut functions: Vec<FunctionId> = namesakes.flatten().copied().filter(is_unique).collect();
        functions.sort_by_key(|function| function.0);
        let mut first_of = HashMap::new();
        for function in functions {
            let Some(key) = self.link_name(function) else { continue };
            let first = *first_of.entry(key).or_insert(function);
            if first != function {
                let name = self.qualified_function_name(function);
                let message =
                    say!("`{name}` is defined in two units.", "`{name}` 在两个编译单元中都有定义。");
                let failure = self
                    .invalid(self[function].name.at, message)
                    .hint(say!(
                        "Keep one definition, or mark it `inline` or `static`.",
                        "请只保留一处定义，或加上 `inline` 或 `static`。"
                    ))
                    .note(self[first].name.at, say!("This is the other definition.", "此处是另一处定义。"));
                self.program.undefined.extend([(first, failure.clone()), (function, failure)]);
            }
        }
    }

    fn is_external(&mut self, global: GlobalId) -> bool {
        let specifiers = &self[global].written.declarator.specifiers;
        match () {
            _ if self.scopes.class(self[global].home).is_some() => true,
            _ if specifiers.is_static => false,
            _ if specifiers.is_inline || self[global].is_extern => true,
            _ => !self.storage(global).is_ok_and(|it| self.types.innermost(it.ty).is_const()),
        }
    }

    pub(super) fn linked_global(&mut self, global: GlobalId) -> Result<Stored> {
        let name = self[global].name;
        let path = self.path(self[global].home);
        let is_it = |other: &GlobalId| {
            self[*other].is_defined
                && self[*other].name.symbol == name.symbol
                && self.path(self[*other].home) == path
        };
        let namesakes: Vec<GlobalId> = (0..self.globals.len() as u32).map(GlobalId).filter(is_it).collect();
        let unit = self.scopes.unit(name.index);
        let own = namesakes.iter().copied().find(|it| self.scopes.unit(self[*it].name.index) == unit);
        let Some(other) = own.or_else(|| namesakes.into_iter().find(|it| self.is_external(*it))) else {
            let text = self.text(name.symbol);
            return Err(self.no_definition(&text, name.at, Side::Both));
        };
        let stored = self.storage(other)?;
        let declarator = self[global].written.declarator.clone();
        Ok(Stored { ty: self.type_ahead(&declarator)?.unwrap_or(stored.ty), ..stored })
    }

    /// The name of a variable that several units define, and that is one object all the same.
    pub(super) fn shared_name(&self, global: GlobalId) -> Option<String> {
        let global = &self[global];
        let specifiers = &global.written.declarator.specifiers;
        let is_internal = specifiers.is_static && self.scopes.class(global.home).is_none();
        let is_one = ((specifiers.is_inline || global.arguments.is_some()) && !is_internal)
            || self.scopes[global.home].is_templated;
        if !self.scopes.has_several_units()
            || !is_one
            || specifiers.is_constexpr
            || !global.name.at.is_users()
        {
            return None;
        }
        let arguments = global.arguments.as_deref().unwrap_or_default();
        Some(format!(
            "{}{}{}{}",
            self.path(global.home),
            self.text(global.name.symbol),
            self.exact_speller().arguments(arguments),
            self.homes(global.home, arguments.into())
        ))
    }

    /// The same for a static variable of the current function.
    pub(super) fn shared_local_name(&mut self, word: Word) -> Option<String> {
        let function = self
            .context
            .function
            .filter(|it| self.scopes.has_several_units() && !self.is_internal(*it) && word.at.is_users())?;
        Some(format!("{} {:?}", self.link_name(function)?, word.at))
    }
}
