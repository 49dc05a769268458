//! Template arguments: reading them, fitting them to parameters, and binding them ([temp.arg]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::say;
use cxx_syntax::tree::{self, ExprKind, TemplateParameter, TemplateParameterKind, Word};

use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::entity::{Entity, Form, Pack, ScopeId, Subject};
use crate::check::failure::{Failure, Result};
use crate::check::lookup::{Binding, ScopeKind, Want};
use crate::typed::Expr;
use crate::types::{Argument, Arguments, Placeholder, Shape, TemplateId, Type};

/// An argument that has not met its parameter yet, which tells a value's type.
#[derive(Clone, Debug)]
pub enum Given {
    Argument(Argument),
    Operand(Operand),
}

impl Form {
    /// What tells its placeholders from those of other templates.
    pub fn owner(&self) -> u32 {
        self.header.first().map_or(0, |first| first.name.index)
    }
}

impl Checker {
    pub(in crate::check) fn given_arguments(&mut self, written: &[tree::Argument]) -> Result<Vec<Given>> {
        let mut given = Vec::with_capacity(written.len());
        for argument in written {
            let tree::Argument::Expansion(pattern, mentions) = argument else {
                given.push(self.given_argument(argument)?);
                continue;
            };
            let mut expanded =
                self.expand(mentions, self.context.blame, |this| this.given_argument(pattern))?;
            if let Some(Given::Argument(last)) = expanded.items.last_mut().filter(|_| expanded.is_open) {
                *last = Argument::Expansion(Rc::new(last.clone()));
            }
            given.append(&mut expanded.items);
        }
        Ok(given)
    }

    pub(in crate::check) fn given_argument(&mut self, written: &tree::Argument) -> Result<Given> {
        let expr = match written {
            tree::Argument::Type(ty) => return Ok(Given::Argument(Argument::Type(self.type_id(ty)?))),
            tree::Argument::Expr(expr) => expr,
            tree::Argument::Expansion(pattern, _) => return self.given_argument(pattern),
        };
        let named = match self.named_argument(expr) {
            Err(Failure::Dependent) => Some(Argument::Opaque(self.fingerprint(expr.span))),
            named => named?,
        };
        match named.map_or_else(|| self.dependent_value(expr), |named| Ok(Some(named)))? {
            Some(argument) => Ok(Given::Argument(argument)),
            None => self.for_constant(|this| this.operand(expr)).map(Given::Operand),
        }
    }

    /// The type or the template that an expression names, if it does.
    fn named_argument(&mut self, expr: &tree::Expr) -> Result<Option<Argument>> {
        let ExprKind::Name(name) = &expr.kind else { return Ok(None) };
        let mut resolved = self.look_up(name, Want::Any)?;
        if resolved.found.is_empty() {
            let Ok(found) = self.undeclared_or_opaque(name.last.word, resolved.qualifier) else {
                return Ok(None);
            };
            resolved.found = found;
        }
        self.use_found(&mut resolved.found, name.last.word, resolved.qualifier)?;
        let is_type = match resolved.found.first() {
            Some(Entity::Template(template))
                if matches!(self[*template].forms[0].subject, Subject::Class(_) | Subject::Alias(_)) =>
            {
                if name.last.arguments.is_none() {
                    return Ok(Some(Argument::Template(*template)));
                }
                true
            }
            Some(Entity::Dependent(_)) => name.last.arguments.is_some(),
            entity => matches!(entity, Some(Entity::Type(_))),
        };
        if !is_type {
            return Ok(None);
        }
        self.check_typename(name, &resolved)?;
        Ok(Some(Argument::Type(self.type_of_found(&resolved.found, &name.last)?)))
    }

    /// Makes an argument for one parameter, in a scope where the earlier ones are bound.
    pub(super) fn fit(
        &mut self,
        parameter: &TemplateParameter,
        given: Given,
        template: Word,
    ) -> Result<Argument> {
        use TemplateParameterKind::{Template, Type as TypeKind, Value};
        // Inside a class template, its name also stands for the template ([temp.local]/1).
        if let (Template, Given::Argument(Argument::Type(ty))) = (&parameter.kind, &given)
            && let Some((own, _)) = self.types.class(*ty).and_then(|class| self[class].origin.as_ref())
        {
            return Ok(Argument::Template(*own));
        }
        match (&parameter.kind, given) {
            (TypeKind, Given::Argument(Argument::Opaque(fingerprint))) => {
                Ok(Argument::Type(self.types.intern(Shape::Opaque(fingerprint))))
            }
            (TypeKind, Given::Argument(argument @ Argument::Type(_)))
            | (Template, Given::Argument(argument @ Argument::Template(_)))
            | (
                _,
                Given::Argument(
                    argument @ (Argument::Placeholder(_) | Argument::Opaque(_) | Argument::Expansion(_)),
                ),
            ) => Ok(argument),
            (Value(ty), Given::Argument(Argument::Value(own, bits))) => {
                let ty = self.type_id(ty)?.plain();
                if ty == own || self.types.is_dependent(ty) {
                    return Ok(Argument::Value(own, bits));
                }
                let value = self.constant_entity(own, bits, template.at);
                self.value_argument(ty, value.into())
            }
            (Value(ty), Given::Operand(operand)) => {
                let ty = self.type_id(ty)?;
                self.for_constant(|this| this.value_argument(ty, operand))
            }
            (kind, given) => {
                let at = if let Given::Operand(operand) = &given { operand.at() } else { template.at };
                let name = self.text(template.symbol);
                let message = match kind {
                    TypeKind => say!(
                        "`{name}` needs a type as this template argument.",
                        "`{name}` 的这个模板实参必须是类型。"
                    ),
                    Template => say!(
                        "`{name}` needs a template as this template argument.",
                        "`{name}` 的这个模板实参必须是模板。"
                    ),
                    Value(_) => say!(
                        "`{name}` needs a value as this template argument.",
                        "`{name}` 的这个模板实参必须是值。"
                    ),
                };
                // The real template may have other parameters than ours.
                Err(match kind {
                    TypeKind
                        if !parameter.name.at.is_users()
                            && matches!(given, Given::Argument(Argument::Template(_)))
                            && !self.context.is_substituting =>
                    {
                        self.unknown(at, message)
                    }
                    _ => self.invalid(at, message),
                })
            }
        }
    }

    /// [temp.arg.nontype].
    fn value_argument(&mut self, declared: Type, operand: Operand) -> Result<Argument> {
        let ty = match &operand {
            _ if self.has_auto(declared) => self.deduce_auto(declared, &operand)?,
            Operand::Expr(value) if self.types.is_dependent(declared) => value.ty,
            _ => declared,
        };
        let ty = ty.plain();
        let at = operand.at();
        if self.types.is_compound(ty) || self.types.scalar(ty).is_some_and(|scalar| scalar.is_float()) {
            let ty = self.spell(ty);
            return Err(self.invalid(
                at,
                say!(
                    "A template's value parameter cannot be a `{ty}` in C++17.",
                    "在 C++17 中，非类型模板形参不能是 `{ty}`。"
                ),
            ));
        }
        let value = self.copy_initialize(ty, operand.clone())?;
        let value = if self.types.is_reference(ty) { value.address() } else { value };
        let bits = self.required_constant(value)?;
        if ty != Type::BOOL {
            self.check_narrowing(&operand, ty)?;
        }
        Ok(Argument::Value(ty, bits))
    }

    /// The expression that an enumerator or a template's value parameter is.
    pub(in crate::check) fn constant_entity(&mut self, ty: Type, bits: u64, at: cxx_base::Position) -> Expr {
        use crate::typed::{Category, Node};
        let referent = self.types.referent(ty).map(|referent| referent.0);
        match (cxx_vm::Pointer::from_bits(bits), referent) {
            (cxx_vm::Pointer::Function(function), _)
                if ty.arithmetic().is_none() && self.types.enumeration(ty).is_none() =>
            {
                self.want(cxx_vm::FunctionId(function), at);
                let category = if referent.is_some() { Category::Lvalue } else { Category::Prvalue };
                Expr {
                    node: Node::Function(cxx_vm::FunctionId(function)),
                    ty: referent.unwrap_or(ty),
                    category,
                    at,
                }
            }
            (_, Some(referent)) => self.static_object(bits, referent, at),
            (cxx_vm::Pointer::Heap { .. }, None) if self.types.pointee(ty).is_some() => {
                self.static_object(bits, Type::CHAR, at).retyped(ty, Category::Prvalue)
            }
            (_, None) => Expr::constant(ty, bits, at),
        }
    }

    fn entity_of(argument: &Argument) -> Entity {
        match argument {
            Argument::Type(ty) => Entity::Type(*ty),
            Argument::Value(ty, bits) => Entity::Constant(*ty, *bits),
            Argument::Template(template) => Entity::Template(*template),
            Argument::Pack(elements) => Entity::Pack(Rc::new(Pack {
                elements: elements.iter().map(Self::entity_of).collect(),
                is_open: matches!(elements.last(), Some(Argument::Expansion(_))),
            })),
            Argument::Expansion(pattern) => Self::entity_of(pattern),
            _ => Entity::Dependent(argument.clone()),
        }
    }

    pub(super) fn bind_argument(
        &mut self,
        scope: ScopeId,
        parameter: &TemplateParameter,
        argument: &Argument,
    ) {
        let binding = Binding { is_dependent: true, ..Binding::new(Self::entity_of(argument), 0) };
        self.scopes.bind(scope, parameter.name.symbol, binding);
    }

    /// A scope inside `parent` in which the parameters have these arguments.
    pub(in crate::check) fn bind_header(
        &mut self,
        header: &[TemplateParameter],
        arguments: &[Argument],
        parent: ScopeId,
    ) -> ScopeId {
        if header.is_empty() {
            return parent;
        }
        let scope = self.scopes.open(ScopeKind::Template, parent);
        for (parameter, argument) in header.iter().zip(arguments) {
            self.bind_argument(scope, parameter, argument);
        }
        scope
    }

    /// Checks something of a template with its parameters standing for themselves.
    pub(in crate::check) fn as_pattern<T>(
        &mut self,
        form: &Form,
        owner: u32,
        check: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut arguments = Vec::new();
        for (index, parameter) in (0..).zip(form.header.iter()) {
            let placeholder = Placeholder { owner, index };
            let one = match parameter.kind {
                TemplateParameterKind::Type => {
                    Argument::Type(self.types.intern(Shape::Placeholder(placeholder)))
                }
                _ => Argument::Placeholder(placeholder),
            };
            arguments.push(if parameter.is_pack {
                Argument::Pack([Argument::Expansion(Rc::new(one))].into())
            } else {
                one
            });
        }
        let scope = self.bind_header(&form.header, &arguments, form.scope);
        self.patterns_underway += 1;
        let result = self.apart(scope, check);
        self.patterns_underway -= 1;
        result
    }

    /// The default of a parameter, from whichever declaration gives one.
    pub(super) fn default_argument(&mut self, forms: &[Form], earlier: &[Argument]) -> Result<Option<Given>> {
        let has_it = |form: &&Form| form.header.get(earlier.len()).is_some_and(|it| it.default.is_some());
        let Some(form) = forms.iter().find(has_it) else { return Ok(None) };
        let scope = self.bind_header(&form.header, earlier, form.scope);
        let default = form.header[earlier.len()].default.as_ref();
        self.in_scope(scope, |this| default.map(|default| this.given_argument(default)).transpose())
    }

    /// One argument for each parameter of a class, alias or variable template.
    pub(super) fn complete_arguments(
        &mut self,
        template: TemplateId,
        given: Vec<Given>,
        word: Word,
    ) -> Result<Arguments> {
        let header = self[template].forms[0].header.clone();
        let is_plain = |(parameter, given): (&TemplateParameter, &Given)| {
            !parameter.is_pack
                && matches!(
                    (&parameter.kind, given),
                    (TemplateParameterKind::Type, Given::Argument(Argument::Type(_)))
                )
        };
        if header.len() == given.len() && header.iter().zip(&given).all(is_plain) {
            return header
                .iter()
                .zip(given)
                .map(|(parameter, given)| self.fit(parameter, given, word))
                .collect();
        }
        let forms = self[template].forms.clone();
        let scope = self.scopes.open(ScopeKind::Template, forms[0].scope);
        let count = given.len();
        let mut given = given.into_iter();
        let mut arguments = Vec::with_capacity(header.len());
        self.in_scope(scope, |this| {
            for parameter in header.iter() {
                let argument = if parameter.is_pack {
                    Argument::Pack(
                        given.by_ref().map(|it| this.fit(parameter, it, word)).collect::<Result<_>>()?,
                    )
                } else {
                    let next = given
                        .next()
                        .map_or_else(|| this.default_argument(&forms, &arguments), |it| Ok(Some(it)))?;
                    let next = next.ok_or_else(|| this.wrong_argument_count(template, count, word))?;
                    this.fit(parameter, next, word)?
                };
                let is_open = matches!(argument, Argument::Expansion(_));
                this.bind_argument(scope, parameter, &argument);
                arguments.push(argument);
                if is_open {
                    break;
                }
            }
            Ok(())
        })?;
        if given.next().is_some() {
            return Err(self.wrong_argument_count(template, count, word));
        }
        Ok(arguments.into())
    }

    #[cold]
    pub(in crate::check) fn wrong_argument_count(
        &self,
        template: TemplateId,
        count: usize,
        word: Word,
    ) -> Failure {
        let name = self.text(word.symbol);
        let most = self[template].forms[0].header.len();
        let message = say!(
            "`{name}` cannot take {count} template arguments.",
            "`{name}` 不能接受 {count} 个模板实参。"
        );
        match count > most && !self[template].name.at.is_users() {
            true => self.unknown(
                word.at,
                say!(
                    "`{name}` with {count} template arguments is not supported.",
                    "暂不支持带 {count} 个模板实参的 `{name}`。"
                ),
            ),
            false => self.invalid(word.at, message),
        }
    }
}
