//! The instances of templates, and the choice among partial specialisations ([temp.inst], [temp.class.spec]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{self, Definition, TypeExpr, Word};
use cxx_vm::FunctionId;

use super::{Deduction, Given};
use crate::check::entity::{Entity, Form, GlobalId, Lazy, Subject, Written};
use crate::check::failure::{Failure, Result};
use crate::check::{Checker, Context};
use crate::types::{Argument, Arguments, ClassId, FunctionType, Shape, TemplateId, Type};

/// The most elements that `make_integer_sequence` may have.
const LONGEST_SEQUENCE: u64 = 1 << 12;

impl Subject {
    /// The arguments after a specialisation's name.
    pub(super) fn written_arguments(&self) -> Option<&[tree::Argument]> {
        match self {
            Self::Class(class) => class.name.last.arguments.as_deref(),
            Self::Function(declarator) | Self::Variable(declarator) => {
                declarator.name.last.arguments.as_deref()
            }
            Self::Alias(_) => None,
        }
    }

    pub(in crate::check) fn is_definition(&self) -> bool {
        match self {
            Self::Class(class) => class.members.is_some(),
            Self::Function(declarator) => !matches!(declarator.definition, Definition::None),
            _ => true,
        }
    }
}

impl Checker {
    /// What a class template or an alias template gives. A class is not instantiated yet.
    pub(in crate::check) fn type_instance(
        &mut self,
        template: TemplateId,
        given: Vec<Given>,
        word: Word,
    ) -> Result<Type> {
        let arguments = self.complete_arguments(template, given, word)?;
        let is_pattern = arguments.iter().any(|it| self.types.is_dependent_argument(it));
        let key = (template, arguments);
        if let Some(Ok(Entity::Type(ty))) = self.instances.get(&key) {
            return Ok(*ty);
        }
        let form = self[template].forms[0].clone();
        let ty = match &form.subject {
            Subject::Alias(_) if self[template].name.symbol == sym::MAKE_INTEGER_SEQUENCE => {
                self.integer_sequence(&key.1, word)?
            }
            Subject::Alias(_) if key.1.iter().any(|it| matches!(it, Argument::Expansion(_))) => {
                return Err(Failure::Dependent);
            }
            Subject::Alias(aliased) => {
                let scope = self.bind_header(&form.header, &key.1, form.scope);
                self.deeper(2, |this| this.in_scope(scope, |this| this.type_id(aliased)))?
            }
            Subject::Class(_) if is_pattern => {
                self.types.intern(Shape::Specialization(Argument::Template(template), key.1.clone()))
            }
            Subject::Class(specifier) => {
                let class = self.new_class(self[template].name, specifier.key, self[template].home);
                self[class].origin = Some(key.clone());
                self.class_type(class)
            }
            _ => {
                let name = self.text(word.symbol);
                return Err(self.invalid(word.at, say!("`{name}` is not a type.", "`{name}` 不是类型。")));
            }
        };
        self.instances.insert(key, Ok(Entity::Type(ty)));
        Ok(ty)
    }

    /// `__make_integer_seq<Sequence, T, n>` is `Sequence<T, 0, …, n - 1>`, without a recursion that deep.
    fn integer_sequence(&mut self, arguments: &[Argument], word: Word) -> Result<Type> {
        let [Argument::Template(sequence), Argument::Type(ty), Argument::Value(_, len)] = *arguments else {
            return Err(Failure::Dependent);
        };
        if len > LONGEST_SEQUENCE {
            return Err(self.over_budget());
        }
        let values = (0..len).map(|value| Argument::Value(ty, value));
        self.type_instance(
            sequence,
            [Argument::Type(ty)].into_iter().chain(values).map(Given::Argument).collect(),
            word,
        )
    }

    /// `T<…>`, where `T` is a placeholder for a template.
    pub(in crate::check) fn pattern_of_unknown_template(
        &mut self,
        template: Argument,
        written: &[tree::Argument],
    ) -> Result<Type> {
        let mut arguments = Vec::new();
        for given in self.given_arguments(written)? {
            arguments.push(match given {
                Given::Argument(argument) => argument,
                Given::Operand(operand) => {
                    let value = self.operand_value(operand).and_then(|value| self.rvalue(value))?;
                    Argument::Value(value.ty, self.required_constant(value)?)
                }
            });
        }
        Ok(self.types.intern(Shape::Specialization(template, arguments.into())))
    }

    pub(in crate::check) fn is_initializer_list(&self, template: TemplateId) -> bool {
        self[template].name.symbol == sym::INITIALIZER_LIST && !self[template].name.at.is_users()
    }

    /// The `E` of `std::initializer_list<E>`.
    pub(in crate::check) fn listed_type(&self, ty: Type) -> Option<Type> {
        match self[self.types.class(ty)?].origin.as_ref()? {
            (template, arguments) if self.is_initializer_list(*template) => match arguments.first()? {
                Argument::Type(element) => Some(*element),
                _ => None,
            },
            _ => None,
        }
    }

    pub(in crate::check) fn initializer_list_of(&mut self, element: Type, at: Position) -> Result<Type> {
        self.std_instance(sym::INITIALIZER_LIST, &[Argument::Type(element)], at)
    }

    pub(in crate::check) fn std_instance(
        &mut self,
        name: cxx_syntax::Symbol,
        arguments: &[Argument],
        at: Position,
    ) -> Result<Type> {
        let Some(Entity::Template(template)) = self.std_entity(name) else {
            return Err(self.lacking(at, &self.text(name)));
        };
        let word = Word { at, ..self[template].name };
        self.type_instance(template, arguments.iter().cloned().map(Given::Argument).collect(), word)
    }

    /// Finds what an instance of a class template is made from. It may be nothing yet.
    pub(in crate::check) fn choose_definition(&mut self, class: ClassId, at: Position) -> Result<()> {
        let Some((template, arguments)) = self[class].origin.clone() else { return Ok(()) };
        let (form, bound) = self.choose_form(template, &arguments, at)?;
        if let Subject::Class(specifier) = &form.subject
            && specifier.members.is_some()
        {
            let parent = self.bind_header(&form.header, &bound, form.scope);
            let scope = self[class].scope;
            self.scopes[scope].parent = Some(parent);
            self.scopes[scope].is_templated = self.scopes[parent].is_templated;
            self[class].key = specifier.key;
            self[class].definition = Some(specifier.clone());
            self[class].packing = self[template].packing;
            self[class].bound = Some(bound);
            // A user's specialisation of a template of the headers is the user's class.
            self[class].name = specifier.name.last.word;
        }
        Ok(())
    }

    /// The most specialised form that matches, with its own arguments ([temp.class.spec.match]).
    fn choose_form(
        &mut self,
        template: TemplateId,
        arguments: &Arguments,
        at: Position,
    ) -> Result<(Form, Arguments)> {
        let mut matching = Vec::new();
        for index in 0..self[template].specializations.len() {
            matching
                .extend(self.match_specialization(template, index, arguments)?.map(|bound| (index, bound)));
        }
        let mut best = None;
        for (index, bound) in &matching {
            let mut beats_all = true;
            for (other, _) in matching.iter().filter(|(other, _)| other != index) {
                beats_all = beats_all && self.supersedes(template, *index, *other)?;
            }
            best = best
                .or(beats_all.then(|| (self[template].specializations[*index].form.clone(), bound.clone())));
        }
        if matching.is_empty() {
            let forms = &self[template].forms;
            return Ok((
                forms.iter().find(|form| form.subject.is_definition()).unwrap_or(&forms[0]).clone(),
                arguments.clone(),
            ));
        }
        best.ok_or_else(|| {
            let name = self.text(self[template].name.symbol);
            let message = say!(
                "Several specialisations of `{name}` match, and none is more specialised than the others.",
                "`{name}` 有多个特化都能匹配，且没有一个比其他的更特殊。"
            );
            matching.iter().fold(self.invalid(at, message), |failure, (index, _)| {
                let header = &self[template].specializations[*index].form.header;
                failure.note(
                    header.first().map_or(at, |it| it.name.at),
                    say!("This one matches.", "这个特化可以匹配。"),
                )
            })
        })
    }

    fn supersedes(&mut self, template: TemplateId, mine: usize, theirs: usize) -> Result<bool> {
        let [a, b] = [mine, theirs].map(|index| self[template].specializations[index].form.clone());
        let patterns =
            [self.specialization_pattern(template, mine)?, self.specialization_pattern(template, theirs)?];
        let is_covered = self.unify_lists(&mut Deduction::of(&b), &patterns[1], &patterns[0])?;
        let covers = self.unify_lists(&mut Deduction::of(&a), &patterns[0], &patterns[1])?;
        if is_covered && covers {
            // A pack that takes nothing still makes a pattern more general ([temp.deduct.partial]/11).
            let [own, others] = patterns.map(|pattern| self.expansions_in(&pattern));
            if own != others {
                return Ok(own < others);
            }
            // One is only declared, or they are one specialisation that two units both have.
            let units = [&a, &b].map(|form| self.scopes.unit(self.name_of_form(form).index));
            let is_defined = [&a, &b].map(|form| form.subject.is_definition());
            return Ok(if is_defined[0] == is_defined[1] {
                units[0] < units[1] || (!is_defined[0] && mine < theirs)
            } else {
                is_defined[0]
            });
        }
        Ok(is_covered || a.header.is_empty())
    }

    pub(super) fn expansions_in(&self, patterns: &[Argument]) -> usize {
        let count = |pattern: &Argument| match pattern {
            Argument::Expansion(_) => 1,
            Argument::Pack(elements) => self.expansions_in(elements),
            Argument::Type(ty) => match self.types.shape(*ty) {
                Shape::Specialization(_, arguments) => self.expansions_in(arguments),
                _ => 0,
            },
            _ => 0,
        };
        patterns.iter().map(count).sum()
    }

    fn name_of_form(&self, form: &Form) -> Word {
        match &form.subject {
            Subject::Class(class) => class.name.last.word,
            Subject::Function(declarator) | Subject::Variable(declarator) => declarator.word(),
            Subject::Alias(_) => form.header[0].name,
        }
    }

    fn specialization_pattern(&mut self, template: TemplateId, index: usize) -> Result<Arguments> {
        if let Some(pattern) = &self[template].specializations[index].pattern {
            return pattern.clone();
        }
        let form = self[template].specializations[index].form.clone();
        let pattern =
            self.as_pattern(&form, form.owner(), |this| this.specialized_arguments(template, &form));
        self[template].specializations[index].pattern = Some(pattern.clone());
        pattern
    }

    fn specialized_arguments(&mut self, template: TemplateId, form: &Form) -> Result<Arguments> {
        let given = self.given_arguments(form.subject.written_arguments().unwrap_or_default())?;
        self.complete_arguments(template, given, self.name_of_form(form))
    }

    fn match_specialization(
        &mut self,
        template: TemplateId,
        index: usize,
        arguments: &Arguments,
    ) -> Result<Option<Arguments>> {
        let pattern = self.specialization_pattern(template, index)?;
        let form = self[template].specializations[index].form.clone();
        if form.header.is_empty() {
            return Ok((pattern == *arguments).then(|| Rc::from([])));
        }
        let mut deduction = Deduction::of(&form);
        if !self.unify_lists(&mut deduction, &pattern, arguments)? {
            return Ok(None);
        }
        let bound = self.attempt(|this| {
            let Ok(bound) =
                this.finish_deduction(core::slice::from_ref(&form), deduction, this[template].name)?
            else {
                return Ok(None);
            };
            let scope = this.bind_header(&form.header, &bound, form.scope);
            let substituted = this.in_scope(scope, |this| this.specialized_arguments(template, &form))?;
            Ok((substituted == *arguments).then_some(bound))
        })?;
        Ok(bound.flatten())
    }

    pub(in crate::check) fn variable_instance(
        &mut self,
        template: TemplateId,
        given: Vec<Given>,
        word: Word,
    ) -> Result<GlobalId> {
        let arguments = self.complete_arguments(template, given, word)?;
        if arguments.iter().any(|it| self.types.is_dependent_argument(it)) {
            return Err(Failure::Dependent);
        }
        let key = (template, arguments);
        if let Some(Ok(Entity::Global(global))) = self.instances.get(&key) {
            return Ok(*global);
        }
        let (form, bound) =
            self.apart(self.context.scope, |this| this.choose_form(template, &key.1, word.at))?;
        let Subject::Variable(declarator) = form.subject else { return Err(Failure::Dependent) };
        let scope = self.bind_header(&form.header, &bound, form.scope);
        let global = self.new_global(Written { declarator, scope }, self[template].home, true);
        self[global].arguments = Some(key.1.clone());
        self.instances.insert(key, Ok(Entity::Global(global)));
        Ok(global)
    }

    /// A function template's parameters. Only a conversion function's result is among them.
    pub(in crate::check) fn function_pattern(&mut self, template: TemplateId) -> Result<Rc<FunctionType>> {
        if let Some(pattern) = &self[template].pattern {
            return pattern.clone();
        }
        let form = self[template].forms[0].clone();
        let pattern = self.as_pattern(&form, form.owner(), |this| {
            let Subject::Function(declarator) = &form.subject else { return Err(Failure::Dependent) };
            let TypeExpr::Function { prototype, .. } = &*declarator.ty else {
                return Err(Failure::Dependent);
            };
            let converts =
                declarator.name.last.ty.as_deref().filter(|_| declarator.word().symbol == sym::CONVERSION);
            Ok(this.signature_of(converts, prototype)?.ty)
        });
        self[template].pattern = Some(pattern.clone());
        pattern
    }

    /// Substitutes the arguments into a function template's signature. That failing is a substitution failure.
    pub(in crate::check) fn function_instance(
        &mut self,
        template: TemplateId,
        arguments: Arguments,
    ) -> Result<FunctionId> {
        let key = (template, arguments);
        let known = self.instances.get(&key).cloned();
        let instance = known.unwrap_or_else(|| {
            let instance = self.substitute(&key).map(Entity::Function);
            self.instances.insert(key, instance.clone());
            instance
        });
        if let Entity::Function(function) = instance? { Ok(function) } else { Err(Failure::Dependent) }
    }

    fn substitute(&mut self, origin: &(TemplateId, Arguments)) -> Result<FunctionId> {
        let template = &self[origin.0];
        let Form { header, scope, subject: Subject::Function(declarator) } = template.forms[0].clone() else {
            return Err(Failure::Dependent);
        };
        let (home, access) = (template.home, template.access);
        let scope = self.bind_header(&header, &origin.1, scope);
        let written = Written { declarator, scope };
        let function = self.new_function(written.clone(), home, access);
        self[function].origin = Some(origin.clone());
        let uses = self.dependent_uses;
        let context = Context {
            scope,
            function: Some(function),
            is_substituting: true,
            is_unevaluated: true,
            is_probing: false,
            ..self.context
        };
        let signature =
            self.deeper(4, |this| this.within(context, |this| this.read_signature(&written, function)));
        self.dependent_uses = uses;
        self[function].signature = Lazy::Done(Ok(Rc::new(signature?)));
        Ok(function)
    }

    /// The instance of a function template that has a certain type ([temp.deduct.funcaddr], [temp.deduct.decl]).
    pub(in crate::check) fn instance_of_type(
        &mut self,
        template: TemplateId,
        given: &[Given],
        wanted: &FunctionType,
        word: Word,
    ) -> Result<Option<FunctionId>> {
        let forms = self[template].forms.clone();
        let form = &forms[0];
        let Subject::Function(declarator) = &form.subject else { return Ok(None) };
        let written = Written { declarator: declarator.clone(), scope: form.scope };
        let pattern =
            self.as_pattern(form, form.owner(), |this| this.written_signature(&written.declarator))?.ty;
        let instance = self.attempt(|this| {
            let Some(mut deduction) = this.explicit_deduction(form, given, word)? else { return Ok(None) };
            if !this.unify_functions(&mut deduction, &pattern, wanted)? {
                return Ok(None);
            }
            let Ok(arguments) = this.finish_deduction(&forms, deduction, word)? else { return Ok(None) };
            let function = this.function_instance(template, arguments)?;
            Ok((this.signature(function)?.ty.parameters == wanted.parameters).then_some(function))
        })?;
        Ok(instance.flatten())
    }

    /// Whether it comes from a template, or is a member of a class that does.
    pub(in crate::check) fn is_instantiated(&self, function: FunctionId) -> bool {
        self[function].origin.is_some() || self.scopes[self[function].home].is_templated
    }
}
