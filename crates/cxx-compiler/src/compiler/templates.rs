//! Templates of classes, aliases and variables: their parameters, their arguments, and instantiation.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use super::expr::Expr;
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Diagnostic, Result, say};
use crate::syntax::{Position, Symbol, Token, sym};
use crate::vm::{Instruction, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TemplateId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Type),
    /// One of a class type is the address of a constant.
    Value(Type, u64),
    Template(TemplateId),
    /// In a pattern, a parameter that is no type.
    Placeholder(u32),
}

impl Argument {
    pub fn as_type(self) -> Option<Type> {
        if let Self::Type(ty) = self { Some(ty) } else { None }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter {
    pub name: Symbol,
    /// Its first token: `typename`, `class`, `template`, or the type of a value.
    pub start: usize,
    pub is_type: bool,
    pub is_pack: bool,
    pub default: Option<usize>,
}

pub type Header = Rc<[TemplateParameter]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Form {
    Class { is_union: bool },
    Alias,
    Variable,
}

#[derive(Clone, Debug)]
pub struct Template {
    name: Token,
    form: Form,
    pub scope: ScopeId,
    pub header: Header,
    /// A class's bases and members, an alias's type, or a variable's first specifier.
    pub body: Option<usize>,
    pub specializations: Vec<Specialization>,
}

#[derive(Clone, Debug)]
pub struct Specialization {
    pub header: Header,
    pub scope: ScopeId,
    /// The `<` of its arguments.
    pub pattern: usize,
    pub body: usize,
}

impl Compiler {
    pub(super) fn template_declaration(&mut self) -> Result<()> {
        let mut headers = Vec::new();
        while self.is(sym::TEMPLATE) && self.ahead(1) == sym::LESS {
            self.context.next += 2;
            headers.push(Header::from(self.separated(sym::GREATER, Self::template_parameter)?));
        }
        let start = self.context.next;
        let header = headers.last().cloned().unwrap_or_default();
        let head = self.scan_head();
        let (head, form) = match (self.ahead(0), head) {
            (sym::FRIEND, _) if matches!(self.ahead(1), sym::CLASS | sym::STRUCT) => {
                return self.skip_past_semicolon();
            }
            (_, None) => return Err(self.expected("a class, a function or an alias", "类、函数或别名")),
            (_, Some(head)) if self.token(head.parameters).symbol == sym::LPAREN => {
                return self.function_declaration(head, &headers);
            }
            (sym::USING, Some(head)) => (head, Form::Alias),
            (keyword @ (sym::CLASS | sym::STRUCT | sym::UNION), Some(head)) => {
                (head, Form::Class { is_union: keyword == sym::UNION })
            }
            (_, Some(head)) => (head, Form::Variable),
        };
        // The scan takes the `final` of a class for its name.
        let is_final = head.name.symbol == sym::FINAL;
        let head = if is_final { super::heads::Head { name: self.token(start + 1), ..head } } else { head };
        self.context.next = head.parameters;
        let body = match form {
            Form::Class { .. } if self.is(sym::SEMICOLON) => None,
            Form::Class { .. } => Some(self.skip_class_body()?),
            Form::Alias => Some(head.parameters + 1),
            Form::Variable => Some(start),
        };
        if matches!(form, Form::Class { .. }) {
            self.expect(sym::SEMICOLON)?
        } else {
            self.skip_past_semicolon()?
        }

        let scope = self.context.scope;
        if head.is_qualified() && head.arguments.is_none() {
            return Err(self.unsupported(
                head.name.at,
                "A member of a template that is defined outside it, other than a function,",
                "在模板之外定义其函数以外的成员",
            ));
        }
        if let Some(pattern) = head.arguments {
            let primary = self.elsewhere(head.qualified, scope, |this| {
                if !head.is_qualified() {
                    return Ok(this.find(head.name.symbol));
                }
                let qualifier = this.name_before(head.unqualified)?;
                let home = this.scope_of(&qualifier)?;
                Ok(this.find_in(home, head.name.symbol))
            })?;
            let Some(Entity::Template(primary)) = primary else {
                return Err(self.unsupported(head.name.at, "Specialising this template", "特化这个模板"));
            };
            let specialization = body.map(|body| Specialization { header, scope, pattern, body });
            self.templates[primary.0 as usize].specializations.extend(specialization);
            return Ok(());
        }
        match self.own(scope, head.name.symbol) {
            Some(Entity::Template(declared))
                if body.is_none() || self.templates[declared.0 as usize].body.is_none() =>
            {
                let declared = &mut self.templates[declared.0 as usize];
                if body.is_some() {
                    let default =
                        |index: usize| declared.header.get(index).and_then(|earlier| earlier.default);
                    let merged = header.iter().enumerate().map(|(index, it)| TemplateParameter {
                        default: it.default.or(default(index)),
                        ..*it
                    });
                    (declared.header, declared.body) = (merged.collect(), body);
                }
                Ok(())
            }
            _ => {
                self.templates.push(Template {
                    name: head.name,
                    form,
                    scope,
                    header,
                    body,
                    specializations: Vec::new(),
                });
                self.declare(head.name, Entity::Template(TemplateId(self.templates.len() as u32 - 1)))
            }
        }
    }

    fn template_parameter(&mut self) -> Result<TemplateParameter> {
        let start = self.context.next;
        let mut name = sym::EMPTY;
        while !matches!(self.ahead(0), sym::COMMA | sym::GREATER | sym::ASSIGN)
            && !self.is_boundary(self.context.next)
        {
            let token = self.peek();
            let next = self.context.next;
            let is_declared = token.is_name() && next > start && self.token(next - 1).symbol != sym::SCOPE;
            name = if is_declared { token.symbol } else { sym::EMPTY };
            self.context.next = self.after_angles(next).unwrap_or(self.after(next));
        }
        let length = self.context.next - start;
        let is_type = matches!(self.token(start).symbol, sym::TYPENAME | sym::CLASS)
            && (length <= 2 || self.token(start + 1).symbol == sym::ELLIPSIS);
        let is_pack =
            self.tokens[start..self.context.next].iter().rev().take(2).any(|it| it.symbol == sym::ELLIPSIS);
        let default = self.eat(sym::ASSIGN).then_some(self.context.next);
        self.skip_expression();
        Ok(TemplateParameter { name, start, is_type, is_pack, default })
    }

    pub(super) fn has_only_defaults(&self, template: TemplateId) -> bool {
        self.templates[template.0 as usize].header.iter().all(|parameter| parameter.default.is_some())
    }

    pub(super) fn unsupported_class_deduction(&self, at: Position) -> Box<Diagnostic> {
        self.unsupported(
            at,
            "Deducing a class's template arguments from its constructor",
            "从构造函数推导类模板实参",
        )
    }

    pub(super) fn needs_arguments(&self, name: Token) -> Box<Diagnostic> {
        let text = self.text(name.symbol);
        self.error(
            name.at,
            say!("`{text}` is a template, and needs its arguments.", "`{text}` 是模板，需要给出模板实参。"),
        )
    }

    /// `<…>`.
    pub(super) fn template_arguments(&mut self) -> Result<Vec<Argument>> {
        let start = self.context.next;
        self.expect(sym::LESS)?;
        let arguments = self.nested(|this| this.separated(sym::GREATER, Self::template_argument))?;
        self.refuse_volatile(start..self.context.next)?;
        Ok(arguments)
    }

    fn template_argument(&mut self) -> Result<Argument> {
        let start = self.context.next;
        let has_ended = |this: &Self| matches!(this.ahead(0), sym::COMMA | sym::GREATER);
        if let Some(mut ty) = self.type_id()? {
            // [temp.arg]/2: what can be read as a function's type is one.
            let open = self.context.next;
            if self.eat(sym::LPAREN) {
                let has_parameters = self.is(sym::RPAREN)
                    || (self.type_id()?.is_some() && !matches!(self.ahead(0), sym::LPAREN | sym::LBRACE));
                self.context.next = open;
                if has_parameters && matches!(self.token(self.after(open)).symbol, sym::COMMA | sym::GREATER)
                {
                    ty = self.function_type(ty)?;
                }
            }
            if has_ended(self) {
                return Ok(Argument::Type(ty));
            }
        }
        self.context.next = start;
        self.skip_expression();
        let end = core::mem::replace(&mut self.context.next, start);
        if self.context.is_pattern {
            let is_dependent = |index: usize| match self.peek_name(self.token(index).symbol) {
                Some(Entity::Type(ty)) => self.types.is_dependent(ty),
                other => matches!(other, Some(Entity::Placeholder(_))),
            };
            if (start..end).any(is_dependent) {
                self.context.next = end;
                return Ok(match self.peek_name(self.token(start).symbol) {
                    Some(Entity::Placeholder(number)) if end == start + 1 => Argument::Placeholder(number),
                    _ => Argument::Type(Type::OPAQUE),
                });
            }
        }
        if self.starts_name()
            && (start..end).all(|index| self.token(index).is_name() || self.token(index).symbol == sym::SCOPE)
        {
            if let Some(Entity::Template(template)) = self.name()?.entity {
                return Ok(Argument::Template(template));
            }
            self.context.next = start;
        }
        let value = self.conditional()?;
        // A parameter that is a pointer or a reference could take it.
        if matches!(*value.code, [Instruction { op: Op::Global(_), .. }]) {
            return Err(self.unsupported(
                value.at,
                "A variable that is not const as a template argument",
                "把非 const 变量用作模板实参",
            ));
        }
        let value = self.value(value)?;
        Ok(Argument::Value(value.ty.plain(), self.required_constant(&value)?))
    }

    /// Opens a scope in which each parameter means its argument. Those that are `None` take their defaults.
    pub(super) fn bind_arguments(
        &mut self,
        header: &[TemplateParameter],
        outer: ScopeId,
        given: &[Option<Argument>],
        name: Token,
    ) -> Result<(ScopeId, Rc<[Argument]>)> {
        let scope = self.new_scope(outer, ScopeKind::Template);
        let text = self.text(name.symbol);
        let most = header.len();
        self.refuse_packs(header, name.at)?;
        let is_missing = |index: usize| given.get(index).is_none() && header[index].default.is_none();
        if (given.len() > most || (0..most).any(is_missing)) && self.is_in_std(outer) {
            return Err(self.unsupported(
                name.at,
                &alloc::format!("`{text}` with these template arguments"),
                &alloc::format!("带这些模板实参的 `{text}`"),
            ));
        }
        if given.len() > most {
            return Err(self.error(
                name.at,
                say!(
                    "`{text}` takes at most {most} template arguments.",
                    "`{text}` 最多接受 {most} 个模板实参。"
                ),
            ));
        }
        let mut arguments = Vec::new();
        for (index, parameter) in header.iter().enumerate() {
            let number = index + 1;
            let parameter_name = self.text(parameter.name);
            let argument = match (given.get(index).copied().flatten(), parameter.default) {
                (Some(argument), _) => argument,
                (None, Some(default)) => {
                    self.elsewhere(default, scope, |this| this.in_angles(true, Self::template_argument))?
                }
                (None, None) => {
                    let message = say!(
                        "`{text}` needs its template argument `{parameter_name}`.",
                        "`{text}` 缺少模板实参 `{parameter_name}`。"
                    );
                    return Err(self.error(name.at, message));
                }
            };
            let is_template = self.token(parameter.start).symbol == sym::TEMPLATE;
            let (argument, entity) = match argument {
                Argument::Type(ty) if parameter.is_type => (argument, Entity::Type(ty)),
                Argument::Template(template) if is_template => (argument, Entity::Template(template)),
                Argument::Value(ty, bits) if !parameter.is_type && !is_template => {
                    let (ty, bits) = self.fit_value(parameter, scope, Expr::constant(ty, bits, name.at))?;
                    (Argument::Value(ty, bits), Entity::Constant(ty, bits))
                }
                _ if parameter.is_type => {
                    return Err(self.error(
                        name.at,
                        say!(
                            "Template argument {number} of `{text}` must be a type.",
                            "`{text}` 的第 {number} 个模板实参应为类型。"
                        ),
                    ));
                }
                _ => {
                    return Err(self.error(
                        name.at,
                        say!(
                            "Template argument {number} of `{text}` must be a value.",
                            "`{text}` 的第 {number} 个模板实参应为值。"
                        ),
                    ));
                }
            };
            self.bind(scope, parameter.name, entity);
            arguments.push(argument);
        }
        Ok((scope, arguments.into()))
    }

    pub(super) fn refuse_packs(&self, header: &[TemplateParameter], at: Position) -> Result<()> {
        match header.iter().any(|parameter| parameter.is_pack) {
            true => Err(self.unsupported(at, "A variadic template", "变参模板")),
            false => Ok(()),
        }
    }

    /// Converts a constant to the type of its parameter.
    fn fit_value(
        &mut self,
        parameter: &TemplateParameter,
        scope: ScopeId,
        value: Expr,
    ) -> Result<(Type, u64)> {
        let declared = self.elsewhere(parameter.start, scope, Self::required_type_id)?;
        let wanted = self.types.referent(declared).unwrap_or(declared).plain();
        if self.token(parameter.start).at.is_users() {
            if self.types.referent(declared).is_some() && self.types.scalar(value.ty).is_some() {
                return Err(self.unsupported(
                    value.at,
                    "A reference to a number as a template parameter",
                    "把数值的引用用作模板形参",
                ));
            }
            self.check_narrowing(&value, wanted)?;
        }
        let value =
            if wanted == Type::AUTO || wanted == value.ty { value } else { self.convert(value, wanted)? };
        Ok((value.ty.plain(), self.required_constant(&value)?))
    }

    /// `template<given>`. A class is only named here; its members are read when they are needed.
    pub(super) fn instantiate(
        &mut self,
        id: TemplateId,
        given: Vec<Argument>,
        at: Position,
    ) -> Result<Entity> {
        let Template { name, form, scope, ref header, body, .. } = self.templates[id.0 as usize];
        let header = header.clone();
        let name = Token { at, ..name };
        let given = Rc::<[Argument]>::from(given);
        if given.iter().any(|argument| self.is_open(*argument)) {
            let pattern = if matches!(form, Form::Class { .. }) {
                self.types.intern(Shape::Instance(id, given))
            } else {
                Type::OPAQUE
            };
            return self.bounded(pattern).map(Entity::Type);
        }
        if let Some(known) = self.instances.get(&(id, given.clone())) {
            return Ok(*known);
        }
        let (bindings, arguments) =
            self.bind_arguments(&header, scope, &given.iter().copied().map(Some).collect::<Vec<_>>(), name)?;
        let entity = match (self.instances.get(&(id, arguments.clone())), form) {
            (Some(known), _) => *known,
            (None, Form::Class { is_union }) => {
                let (class, ty) =
                    self.new_class(self.templates[id.0 as usize].name, scope, Some((id, arguments.clone())));
                self.types[class].is_union = is_union;
                Entity::Type(ty)
            }
            (None, Form::Alias) => Entity::Type(self.elsewhere(body.unwrap_or(0), bindings, |this| {
                this.required_type_id().and_then(|ty| this.function_type(ty))
            })?),
            (None, Form::Variable) => {
                let found = self.outside_substitution(|this| this.specialization(id, &arguments))?;
                let (body, bindings) = found.unwrap_or((0, bindings));
                self.elsewhere(body, bindings, Self::variable_instance)?
            }
        };
        self.instances.insert((id, given), entity);
        self.instances.insert((id, arguments), entity);
        Ok(entity)
    }

    pub(super) fn is_open(&self, argument: Argument) -> bool {
        matches!(argument, Argument::Placeholder(_))
            || argument.as_type().is_some_and(|ty| self.types.is_dependent(ty))
    }

    pub(super) fn template_name(&self, template: TemplateId) -> Token {
        self.templates[template.0 as usize].name
    }
}
