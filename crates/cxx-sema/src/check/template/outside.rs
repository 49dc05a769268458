//! Finds the definition of an instance, which may stand anywhere after its declaration ([temp.mem]).

use alloc::vec::Vec;

use cxx_syntax::Symbol;
use cxx_vm::FunctionId;

use crate::check::Checker;
use crate::check::entity::{Form, OutsideMember, ScopeId, Subject, Written};
use crate::check::failure::Result;
use crate::types::ClassId;

/// A member that is defined outside its class template, with the class's parameters bound.
pub struct Outside {
    pub written: Written,
    /// The header of its own, if it is a template itself.
    pub header: Option<cxx_syntax::tree::TemplateHeader>,
}

impl Checker {
    pub(in crate::check) fn definition_of_instance(
        &mut self,
        function: FunctionId,
    ) -> Result<Option<Written>> {
        if self.program.specialized.contains_key(&function) {
            return Ok(None);
        }
        let origin = self[function].origin.clone();
        let outside = match self[function].owner {
            Some(class) => self.outside_members(class, self[function].name.symbol)?,
            None => Vec::new(),
        };
        let Some((template, arguments)) = origin else {
            for Outside { written, .. } in outside.into_iter().filter(|it| it.header.is_none()) {
                let signature =
                    self.apart(written.scope, |this| this.written_signature(&written.declarator))?;
                if self.has_parameters(function, &signature.ty) {
                    return Ok(Some(written));
                }
            }
            return Ok(None);
        };
        let first = self[template].forms[0].clone();
        let mut defining = self[template].forms.iter().find(|form| form.subject.is_definition()).cloned();
        let as_form = |it: Outside| {
            Some(Form {
                header: it.header?,
                scope: it.written.scope,
                subject: Subject::Function(it.written.declarator),
            })
        };
        let forms: Vec<Form> = outside
            .into_iter()
            .filter_map(as_form)
            .filter(|form| form.header.len() == first.header.len())
            .collect();
        for form in &forms {
            if defining.is_none()
                && (self.are_equivalent(&first, form)?
                    || (forms.len() == 1 && self.is_only_overload(function)))
            {
                defining = Some(form.clone());
            }
        }
        let Some(Form { header, scope, subject: Subject::Function(declarator) }) = defining else {
            return Ok(None);
        };
        Ok(Some(Written { declarator, scope: self.bind_header(&header, &arguments, scope) }))
    }

    fn is_only_overload(&self, function: FunctionId) -> bool {
        self.scopes.all(self[function].home, self[function].name.symbol).count() == 1
    }

    /// The members of that name that are defined outside the template which `class` comes from.
    pub(in crate::check) fn outside_members(&mut self, class: ClassId, name: Symbol) -> Result<Vec<Outside>> {
        let scope = self[class].scope;
        let mut instances: Vec<ClassId> = self
            .scopes
            .classes_around(scope)
            .filter(|it| self[*it].bound.as_ref().is_some_and(|bound| !bound.is_empty()))
            .collect();
        instances.reverse();
        let Some((template, _)) = instances.first().and_then(|outermost| self[*outermost].origin.as_ref())
        else {
            return Ok(Vec::new());
        };
        let is_named =
            |it: &&OutsideMember| self.declared_function_name(&it.written.declarator).symbol == name;
        let candidates: Vec<OutsideMember> =
            self[*template].outside.iter().filter(is_named).cloned().collect();
        let mut members = Vec::new();
        for OutsideMember { headers, written } in
            candidates.into_iter().filter(|it| it.headers.len() >= instances.len())
        {
            let bind = |this: &mut Self, parent: ScopeId| {
                instances.iter().zip(&headers).try_fold(parent, |parent, (instance, header)| {
                    let bound = this[*instance].bound.clone().filter(|bound| bound.len() == header.len())?;
                    Some(this.bind_header(header, &bound, parent))
                })
            };
            let Some(lexical) = bind(self, written.scope) else { continue };
            let named =
                self.attempt(|this| this.in_scope(lexical, |this| this.qualifier(&written.declarator.name)))?;
            if named == Some(Some(scope))
                && let Some(scope) = bind(self, scope)
            {
                members.push(Outside {
                    header: headers.get(instances.len()).cloned(),
                    written: Written { scope, ..written },
                });
            }
        }
        Ok(members)
    }
}
