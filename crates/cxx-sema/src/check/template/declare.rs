//! Declares templates, their specialisations and their deduction guides ([temp], [temp.expl.spec]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::tree::{
    Access, Declaration, Declarator, Definition, Name, Tag, TemplateHeader, TemplateParameterKind, Word,
};
use cxx_vm::FunctionId;

use crate::check::Checker;
use crate::check::entity::{
    Entity, Form, Friend, OutsideMember, ScopeId, Specialization, Subject, Template, Written,
};
use crate::check::failure::{Failure, Result};
use crate::check::lookup::{Binding, Sight, Want};
use crate::types::{TemplateId, Type};

impl Checker {
    pub(in crate::check) fn declare_template(
        &mut self,
        headers: &[TemplateHeader],
        declaration: &Declaration,
        access: Access,
    ) -> Result<()> {
        let header = headers.last().cloned().unwrap_or_else(|| Rc::from([]));
        self.check_template_header(&header)?;
        let scope = self.context.scope;
        match declaration {
            Declaration::Alias { name, ty } => {
                self.bind_template(
                    *name,
                    Form { header, scope, subject: Subject::Alias(ty.clone()) },
                    access,
                );
                Ok(())
            }
            Declaration::FriendClass(name) => self.befriend(Friend::Named(name.last.word.symbol)),
            Declaration::Simple { tag: Some(Tag::Class(class)), .. } if headers.len() == 1 => self
                .declare_class_or_variable(
                    &class.name,
                    Form { header, scope, subject: Subject::Class(class.clone()) },
                    access,
                ),
            Declaration::Simple { declarators, tag: None } if declarators.len() == 1 => {
                self.declare_templated(headers, &declarators[0], access)
            }
            _ => Err(self.unknown(
                header.first().map_or(self.context.blame, |first| first.name.at),
                say!("This kind of template is not supported.", "暂不支持这种模板。"),
            )),
        }
    }

    fn declare_templated(
        &mut self,
        headers: &[TemplateHeader],
        declarator: &Rc<Declarator>,
        access: Access,
    ) -> Result<()> {
        let name = &declarator.name;
        if declarator.specifiers.is_friend {
            self.befriend(Friend::Named(name.last.word.symbol))?;
            if !matches!(declarator.definition, Definition::Body(_)) {
                return Ok(());
            }
        }
        let written = Written { declarator: declarator.clone(), scope: self.context.scope };
        let has_parameters = headers.first().is_some_and(|first| !first.is_empty());
        if has_parameters && let Some(template) = self.template_among_qualifiers(name)? {
            self[template].outside.push(OutsideMember { headers: headers.into(), written });
            return Ok(());
        }
        let header = headers.last().cloned().unwrap_or_else(|| Rc::from([]));
        if declarator.prototype().is_none() {
            if header.is_empty() && name.last.arguments.is_none() {
                return self.declare_global(declarator, access);
            }
            return self.declare_class_or_variable(
                name,
                Form { header, scope: written.scope, subject: Subject::Variable(declarator.clone()) },
                access,
            );
        }
        if header.is_empty() {
            let function = self.specialize_function(declarator)?;
            let is_first = !self.program.specialized.contains_key(&function);
            self.program.specialized.entry(function).or_insert(declarator.word());
            if is_first && !matches!(declarator.definition, Definition::Body(_) | Definition::Deleted) {
                self[function].definition = None;
            }
            return Ok(());
        }
        if name.last.arguments.is_some() && !declarator.specifiers.lacks_type {
            let message =
                say!("A function template cannot be partially specialised.", "函数模板不能偏特化。");
            return Err(self.invalid(name.last.word.at, message).hint(say!(
                "Overload it: leave out the `<…>` after its name.",
                "请改用重载：去掉函数名之后的 `<…>`。"
            )));
        }
        self.declare_function_template(header, declarator, access)
    }

    /// The first of a name's qualifiers that is a class template with arguments.
    fn template_among_qualifiers(&mut self, name: &Name) -> Result<Option<TemplateId>> {
        let Some(index) = name.qualifiers.iter().position(|part| part.arguments.is_some()) else {
            return Ok(None);
        };
        let word = name.qualifiers[index].word;
        let outer = Name { qualifiers: name.qualifiers[..index].into(), last: word.into(), ..name.clone() };
        let found = self.resolve(&outer, Want::Type)?.found;
        found
            .first()
            .and_then(|entity| self.template_of(entity, word))
            .map(Some)
            .ok_or_else(|| self.not_a_template(word, &found))
    }

    pub(in crate::check) fn new_template(
        &mut self,
        name: Word,
        form: Form,
        home: ScopeId,
        access: Access,
    ) -> TemplateId {
        self.templates.push(Template {
            name,
            forms: [form].into(),
            home,
            access,
            specializations: Vec::new(),
            outside: Vec::new(),
            pattern: None,
            guides: Vec::new(),
            packing: self.packing.last().copied().filter(|limit| *limit > 0),
        });
        TemplateId(self.templates.len() as u32 - 1)
    }

    pub(in crate::check) fn bind_template(&mut self, name: Word, form: Form, access: Access) -> TemplateId {
        let home = form.scope;
        let template = self.new_template(name, form, home, access);
        self.scopes.bind(
            home,
            name.symbol,
            Binding { access, ..Binding::new(Entity::Template(template), name.index) },
        );
        template
    }

    fn declare_class_or_variable(&mut self, name: &Name, mut form: Form, access: Access) -> Result<()> {
        let word = name.last.word;
        if name.last.arguments.is_some() {
            let resolved = self.resolve(name, Want::Any)?;
            let template = resolved.found.first().and_then(|entity| self.template_of(entity, word));
            let template = template.ok_or_else(|| self.not_a_template(word, &resolved.found))?;
            form.scope = resolved.qualifier.unwrap_or(form.scope);
            self[template].specializations.push(Specialization { form, pattern: None });
            return Ok(());
        }
        form.scope = self.qualifier(name)?.unwrap_or(form.scope);
        let earlier = self.own(form.scope, word.symbol, Sight::Before(word.index), Want::Any);
        let Some(Entity::Template(template)) = earlier.first().map(|binding| binding.entity.clone()) else {
            self.bind_template(word, form, access);
            return Ok(());
        };
        let first = &self[template].forms[0];
        let is_defined = self[template].forms.iter().any(|form| form.subject.is_definition());
        let is_alike = first.header.len() == form.header.len()
            && matches!((&first.subject, &form.subject), (Subject::Class(_), Subject::Class(_)));
        if is_alike && !(is_defined && form.subject.is_definition()) {
            if form.subject.is_definition() {
                self[template].packing = self.packing.last().copied().filter(|limit| *limit > 0);
            }
            self.check_template_defaults(template, &form.header)?;
            self[template].forms.push(form);
        } else if self[template].name.at.is_users() {
            return Err(self.redeclared(word, self[template].name.at));
        } else {
            self.bind_template(word, form, access);
        }
        Ok(())
    }

    fn declare_function_template(
        &mut self,
        header: TemplateHeader,
        declarator: &Rc<Declarator>,
        access: Access,
    ) -> Result<()> {
        let qualifier = self.qualifier(&declarator.name)?;
        let scope = qualifier.unwrap_or(self.context.scope);
        let form = Form { header, scope, subject: Subject::Function(declarator.clone()) };
        if declarator.specifiers.lacks_type && self.scopes.class(scope).is_none() {
            return self.declare_guide(form, declarator);
        }
        let word = self.declared_function_name(declarator);
        if let Some(class) = self.scopes.class(scope).filter(|_| declarator.specifiers.is_friend) {
            let template = self.new_template(word, form, self.scopes.namespace_around(scope), Access::Public);
            self[class].hidden_friends.push((word.symbol, Entity::Template(template)));
            return Ok(());
        }
        self.check_kernel_is_free(declarator, scope)?;
        let mut incomplete = Vec::new();
        for binding in self.own(scope, word.symbol, Sight::Before(word.index), Want::Any) {
            let Entity::Template(template) = binding.entity else { continue };
            let is_defined = self[template].forms.iter().any(|form| form.subject.is_definition());
            if (is_defined && form.subject.is_definition())
                || self[template].name.at.is_users() != word.at.is_users()
                || self[template].home != scope
            {
                continue;
            }
            let first = self[template].forms[0].clone();
            if self.are_equivalent(&first, &form)? {
                self.check_template_defaults(template, &form.header)?;
                self[template].forms.push(form);
                return Ok(());
            }
            incomplete.push(template);
        }
        if qualifier.is_some() {
            return Err(self.matches_no_declaration(word, scope));
        }
        let template = self.bind_template(word, form, access);
        if declarator.specifiers.is_kernel {
            self.program.kernels.push(Entity::Template(template));
        }
        Ok(())
    }

    pub(in crate::check) fn declare_guide(&mut self, form: Form, declarator: &Declarator) -> Result<()> {
        let word = declarator.word();
        let found = self.resolve(&declarator.name, Want::Any)?.found;
        let Some(Entity::Template(class)) = found.first() else {
            return Err(self.not_a_template(word, &found));
        };
        let guide = self.new_template(word, form, self.context.scope, Access::Public);
        self[*class].guides.push(guide);
        Ok(())
    }

    /// Whether two declarations are of one function template ([temp.over.link]).
    pub(super) fn are_equivalent(&mut self, a: &Form, b: &Form) -> Result<bool> {
        let arity = |form: &Form| match &form.subject {
            Subject::Function(declarator) => {
                declarator.prototype().map(|it| (form.header.len(), it.parameters.len()))
            }
            _ => None,
        };
        if arity(a) != arity(b) {
            return Ok(false);
        }
        let mut describe = |form: &Form| {
            self.as_pattern(form, 0, |this| {
                let mut kinds = Vec::new();
                for parameter in form.header.iter() {
                    kinds.push(match &parameter.kind {
                        TemplateParameterKind::Value(ty) => this.type_id(ty)?.plain(),
                        _ => Type::VOID,
                    });
                }
                let Subject::Function(declarator) = &form.subject else { return Err(Failure::Dependent) };
                Ok((kinds, this.written_signature(declarator)?.ty))
            })
        };
        match (describe(a), describe(b)) {
            (Ok(a), Ok(b)) => Ok(a == b),
            (Err(failure @ Failure::OverBudget(_)), _) | (_, Err(failure @ Failure::OverBudget(_))) => {
                Err(failure)
            }
            (a, b) => Ok(a.is_err() && b.is_err()),
        }
    }

    /// An explicit specialisation, or an explicit instantiation. Gives the function that it declares.
    pub(in crate::check) fn specialize_function(
        &mut self,
        declarator: &Rc<Declarator>,
    ) -> Result<FunctionId> {
        let word = self.declared_function_name(declarator);
        let qualifier = self.qualifier(&declarator.name)?;
        let scope = qualifier.unwrap_or(self.context.scope);
        let found = match qualifier {
            Some(scope) => self.find_in(scope, word, Want::Any)?,
            None => self.find(word, Want::Any)?,
        };
        let given = self.given_arguments(declarator.name.last.arguments.as_deref().unwrap_or_default())?;
        let wanted = self.in_scope(scope, |this| this.written_signature(declarator))?.ty;
        let mut matching: Vec<FunctionId> = Vec::new();
        for entity in found.entities() {
            match entity {
                Entity::Template(template) => {
                    matching.extend(self.instance_of_type(template, &given, &wanted, word)?)
                }
                Entity::Function(function)
                    if self.is_instantiated(function) && self.has_parameters(function, &wanted) =>
                {
                    matching.push(function)
                }
                Entity::Poison(failure) => return Err(failure),
                _ => {}
            }
        }
        let function =
            self.most_specialized(&matching)?.ok_or_else(|| self.matches_no_declaration(word, scope))?;
        if matches!(declarator.definition, Definition::Body(_) | Definition::Deleted) {
            self[function].definition = Some(Written { declarator: declarator.clone(), scope });
            self[function].name.at = word.at;
        }
        Ok(function)
    }

    /// An explicit specialisation must come before any use that would instantiate its template ([temp.expl.spec]/6).
    pub(in crate::check) fn check_specialized_in_time(
        &self,
        specialization: Word,
        used: Position,
    ) -> Result<()> {
        let at = specialization.at;
        let is_late =
            used.is_users() && used.file == at.file && (used.line, used.column) < (at.line, at.column);
        if !is_late || self.context.is_unevaluated || self.scopes[self.context.scope].is_templated {
            return Ok(());
        }
        let name = self.text(specialization.symbol);
        let message = say!(
            "This specialisation of `{name}` comes after a use of it.",
            "`{name}` 的这个特化出现在对它的使用之后。"
        );
        Err(self.invalid(at, message).note(used, say!("It is used here.", "它在此处被使用。")))
    }

    pub(in crate::check) fn most_specialized(
        &mut self,
        functions: &[FunctionId],
    ) -> Result<Option<FunctionId>> {
        let mut best = functions.first().copied();
        for function in functions.iter().skip(1) {
            let origins = [Some(*function), best].map(|it| Some(self[it?].origin.as_ref()?.0));
            let is_better = match origins {
                [Some(mine), Some(theirs)] => {
                    let patterns = [self.function_pattern(mine)?, self.function_pattern(theirs)?];
                    self.is_more_specialized(
                        (mine, &patterns[0].parameters),
                        (theirs, &patterns[1].parameters),
                    )?
                }
                [mine, _] => mine.is_none(),
            };
            best = if is_better { Some(*function) } else { best };
        }
        Ok(best)
    }
}
