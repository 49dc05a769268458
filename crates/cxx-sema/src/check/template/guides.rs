//! Types that an initialiser settles: `auto`, and the arguments of a class template ([over.match.class.deduct]).

use alloc::vec::Vec;

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::tree::{Access, Declaration, TypeExpr, Word};

use super::Given;
use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::entity::{Entity, Form, Subject};
use crate::check::failure::{Failure, Result};
use crate::check::initialize::Init;
use crate::check::lookup::{Binding, Want};
use crate::check::overload::{Choice, Request};
use crate::types::{TemplateId, Type, flattened};

impl Checker {
    /// The class template that is named without arguments, if that is what a type is.
    pub(in crate::check) fn bare_template(
        &mut self,
        written: &TypeExpr,
    ) -> Result<Option<(TemplateId, Word)>> {
        let name = match written {
            TypeExpr::Qualified(inner, _) => return self.bare_template(inner),
            TypeExpr::Named(name) if name.last.arguments.is_none() => name,
            _ => return Ok(None),
        };
        Ok(match self.look_up(name, Want::Any)?.found.first() {
            Some(Entity::Template(template))
                if matches!(self[*template].forms[0].subject, Subject::Class(_)) =>
            {
                Some((*template, name.last.word))
            }
            _ => None,
        })
    }

    /// The type that is written, as its initialiser settles it.
    pub(in crate::check) fn type_for(
        &mut self,
        written: &TypeExpr,
        init: &Init,
        at: Position,
    ) -> Result<Type> {
        if let Some((template, word)) =
            self.bare_template(written)?.filter(|_| !matches!(init, Init::Default))
        {
            let qualifiers = if let TypeExpr::Qualified(_, qualifiers) = written {
                *qualifiers
            } else {
                Default::default()
            };
            return self.deduced_class(template, init, word).map(|ty| ty.with(qualifiers));
        }
        let ty = self.type_id(written)?;
        if !self.types.is_dependent(ty) {
            return Ok(ty);
        }
        match init {
            _ if !self.has_auto(ty) => Err(Failure::Dependent),
            Init::Copy(operand) => self.deduce_auto(ty, operand),
            Init::Direct(operands) if operands.len() == 1 => self.deduce_auto(ty, &operands[0]),
            Init::DirectList(list) if list.items.len() == 1 => self.deduce_auto(ty, &list.items[0]),
            _ => Err(self.invalid(
                at,
                say!("`auto` needs one value to take its type from.", "`auto` 需要一个初始值来推导类型。"),
            )),
        }
    }

    fn deduced_class(&mut self, template: TemplateId, init: &Init, word: Word) -> Result<Type> {
        let (operands, list): (&[Operand], _) = match init {
            Init::DirectList(list) | Init::Copy(Operand::Braces(list)) => (&list.items, Some(list)),
            Init::Copy(operand) => (core::slice::from_ref(operand), None),
            Init::Direct(operands) => (operands, None),
            Init::Default | Init::Value => (&[], None),
        };
        if let [Operand::Expr(only)] = operands
            && self
                .types
                .class(only.ty)
                .is_some_and(|class| self[class].origin.as_ref().is_some_and(|origin| origin.0 == template))
        {
            return Ok(only.ty.plain());
        }
        let written: Vec<Binding> =
            self[template].guides.iter().map(|guide| Binding::new(Entity::Template(*guide), 0)).collect();
        if let Choice::Best(best) = self.resolve_overloads(&written, &Request::new(word, operands))?
            && let Some(guide) = best.function
        {
            return self.result_type(guide, word.at);
        }
        let implicit = self.implicit_guides(template)?;
        let mut choice = Choice::None(Vec::new());
        if let Some(list) = list {
            let mut of_lists = implicit.clone();
            of_lists.retain(|guide| self.takes_initializer_list(&guide.entity).unwrap_or(false));
            choice =
                self.resolve_overloads(&of_lists, &Request::new(word, &[Operand::Braces(list.clone())]))?;
        }
        if matches!(choice, Choice::None(_)) {
            choice = self.resolve_overloads(&implicit, &Request::new(word, operands))?;
        }
        let Some((_, arguments)) = choice.found().flatten().and_then(|guide| self[guide].origin.clone())
        else {
            let name = self.text(word.symbol);
            return Err(self.unknown(
                word.at,
                say!(
                    "Deducing the arguments of `{name}` from these values is not supported.",
                    "暂不支持由这些值推导 `{name}` 的模板实参。"
                ),
            ));
        };
        self.type_instance(template, flattened(&arguments).into_iter().map(Given::Argument).collect(), word)
    }

    /// A function template for each constructor that is no template itself, and names no member of its class.
    fn implicit_guides(&mut self, template: TemplateId) -> Result<Vec<Binding>> {
        let Some(form) = self[template].forms.iter().find(|form| form.subject.is_definition()).cloned()
        else {
            return Ok(Vec::new());
        };
        let Subject::Class(class) = &form.subject else { return Ok(Vec::new()) };
        let name = self[template].name;
        let members = self.as_pattern(&form, form.owner(), |this| {
            Ok(class.members.as_ref().map(|it| this.tree_of(it, |parser| parser.members(name.symbol))))
        })?;
        let mut guides = Vec::new();
        for member in members.iter().flat_map(|members| members.iter()) {
            let Declaration::Simple { declarators, .. } = member else { continue };
            for constructor in
                declarators.iter().filter(|it| it.specifiers.lacks_type && it.word().symbol == name.symbol)
            {
                let guide = self.new_template(
                    name,
                    Form { subject: Subject::Function(constructor.clone()), ..form.clone() },
                    form.scope,
                    Access::Public,
                );
                if self.function_pattern(guide).is_ok() {
                    guides.push(Binding::new(Entity::Template(guide), 0));
                }
            }
        }
        Ok(guides)
    }
}
