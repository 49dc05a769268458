//! Finds the body of a function, wherever it stands, and compiles it.

use alloc::{rc::Rc, vec::Vec};

use super::deduction::Deduction;
use super::expr::Code;
use super::functions::{Declaration, Definition, Function, Side, Signature};
use super::heads::Head;
use super::lambdas::Closure;
use super::loops::Jumps;
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::substitution::tentative;
use super::templates::Argument;
use super::types::Progress;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Kind, Result, say};
use crate::syntax::{Token, sym};
use crate::vm::{FunctionId, Op, Routine};

/// A function that is being compiled.
#[derive(Debug)]
pub struct Body {
    pub function: Option<FunctionId>,
    pub returns: Type,
    pub side: Side,
    pub code: Code,
    pub frame_bytes: u32,
    /// What ends each object that is in scope, oldest first.
    pub cleanups: Vec<Code>,
    /// The loops and switches around the cursor.
    pub jumps: Vec<Jumps>,
    pub last_local: Option<u32>,
    /// Its braces and what they hold.
    pub tokens: core::ops::Range<usize>,
    pub closure: Option<Closure>,
    /// It is the operand of `decltype` or `sizeof`.
    pub is_unevaluated: bool,
}

impl Body {
    pub fn new(function: Option<FunctionId>, returns: Type, side: Side) -> Self {
        Self {
            function,
            returns,
            side,
            code: Vec::new(),
            frame_bytes: 0,
            cleanups: Vec::new(),
            jumps: Vec::new(),
            last_local: None,
            tokens: 0..0,
            closure: None,
            is_unevaluated: false,
        }
    }
}

impl Compiler {
    pub(super) fn body(&mut self) -> &mut Body {
        let innermost = self.bodies.len() - 1;
        &mut self.bodies[innermost]
    }

    /// The signature that `head` has in `scope`, if it declares the same function as `function` does.
    fn same_signature(
        &mut self,
        function: FunctionId,
        head: &Head,
        scope: ScopeId,
    ) -> Result<Option<Signature>> {
        let own = self.function(function).signature.clone();
        let is_constructor = self.function(function).name.symbol == sym::CONSTRUCTOR;
        let other = self.elsewhere(head.start, scope, |this| this.signature(head, is_constructor))?;
        Ok(own.has_same_parameters(&other).then_some(other))
    }

    /// Whether an explicit specialisation with the `given` arguments is for these `arguments`. Of the rest, those that
    /// the function's parameters give are compared with its signature, and the others are the defaults.
    fn spells_instance(
        &mut self,
        declaration: &Declaration,
        given: &[Argument],
        arguments: &[Argument],
    ) -> Result<bool> {
        let header = declaration.header.clone().unwrap_or_default();
        let parameters = &self.tokens[declaration.head.parameters..self.after(declaration.head.parameters)];
        let is_deduced = |index: usize| {
            header[index].default.is_none() || parameters.iter().any(|it| it.symbol == header[index].name)
        };
        let argument =
            |index: usize| given.get(index).or(arguments.get(index).filter(|_| is_deduced(index))).copied();
        let spelled: Vec<_> = (0..header.len()).map(argument).collect();
        Ok(*self.bind_arguments(&header, declaration.scope, &spelled, declaration.head.name)?.1 == *arguments)
    }

    /// Whether the qualifier `pattern` names the class `owner` itself, and not a base of it.
    fn names_class(&self, pattern: Type, owner: Type, deduction: &mut Deduction) -> bool {
        let origin = self.types.class(owner).and_then(|class| class.origin.as_ref()).map(|it| it.0);
        !matches!(self.types.shape(pattern), Shape::Instance(template, _) if Some(*template) != origin)
            && self.unify(pattern, owner, deduction)
    }

    /// An explicit specialisation belongs to the most special template that it fits ([temp.deduct.decl]), which is
    /// not worked out.
    fn refuse_contested_specialization(&mut self, id: FunctionId, definition: &Definition) -> Result<()> {
        let Function { name, declaration, ref signature, .. } = *self.function(id);
        let count = signature.parameters.len();
        let own = self.declaration_of(declaration).clone();
        if own.header.is_none() || definition.headers.last().is_none_or(|header| !header.is_empty()) {
            return Ok(());
        }
        let types: Vec<_> = signature.parameters.iter().map(|it| it.ty).collect();
        let patterns = |this: &mut Self, id| -> Result<Vec<Type>> {
            Ok(this.pattern(id)?.parameters.iter().map(|it| it.ty).collect())
        };
        let own_patterns = patterns(self, declaration)?;
        for other in self.members_of(self.own(own.scope, name.symbol)) {
            let Some(header) = self.declaration_of(other).header.clone() else { continue };
            let other = patterns(self, other)?;
            let mut deduction = Deduction::new(header.len(), &[]);
            if other != own_patterns
                && other.len() == count
                && other.iter().zip(&types).all(|(a, b)| self.unify(*a, *b, &mut deduction))
            {
                return Err(self.unsupported(
                    definition.head.name.at,
                    "An explicit specialisation that fits several function templates",
                    "同时匹配多个函数模板的显式特化",
                ));
            }
        }
        Ok(())
    }

    /// The scope in which `definition` is read as one of `function`, if it can be one, and how special it is.
    fn bind_definition(
        &mut self,
        function: FunctionId,
        definition: &Definition,
    ) -> Result<Option<(ScopeId, i64)>> {
        let declaration = self.declaration_of(self.function(function).declaration).clone();
        let arguments = self.function(function).arguments.clone();
        let Definition { head, headers, .. } = definition;
        let (outer, own) =
            headers.split_at(headers.len().saturating_sub(usize::from(declaration.header.is_some())));
        let outer = outer.first().cloned().unwrap_or_default();
        let mut scope = declaration.scope;
        let mut strictness = 0;
        if head.is_qualified() {
            let qualifier = self.as_pattern(&outer, definition.scope, head.qualified, |this| {
                this.name_before(head.unqualified)
            })?;
            let mut deduction = Deduction::new(outer.len(), &[]);
            match (qualifier.entity, declaration.owner.map(|class| self.types.intern(Shape::Class(class)))) {
                (Some(Entity::Namespace(namespace)), None) if namespace == scope => {}
                (Some(Entity::Type(pattern)), Some(owner))
                    if self.names_class(pattern, owner, &mut deduction) =>
                {
                    strictness = self.strictness([Argument::Type(pattern)].into_iter(), outer.len());
                    scope = self.bind_arguments(&outer, scope, &deduction.arguments, head.name)?.0;
                }
                _ => return Ok(None),
            }
        } else if definition.scope != scope {
            return Ok(None);
        }
        match (own.first(), head.arguments) {
            (None, _) if declaration.header.is_some() => return Ok(None),
            (Some(own), _) if own.len() == arguments.len() => {
                scope = self
                    .bind_arguments(
                        own,
                        scope,
                        &arguments.iter().copied().map(Some).collect::<Vec<_>>(),
                        head.name,
                    )?
                    .0;
            }
            (Some(own), _) if !own.is_empty() => return Ok(None),
            (Some(_), given) => {
                let given =
                    given.map(|open| self.elsewhere(open, scope, Self::template_arguments)).transpose()?;
                if !self.spells_instance(&declaration, &given.unwrap_or_default(), &arguments)? {
                    return Ok(None);
                }
            }
            _ => {}
        }
        let is_explicit = headers.iter().any(|header| header.is_empty());
        Ok(Some((scope, strictness + if is_explicit { 1 << 20 } else { 0 })))
    }

    /// Where the body of `function` is, the scope to read it in, and the parameters as they are named there.
    fn find_body(&mut self, id: FunctionId) -> Result<(usize, ScopeId, Rc<Signature>)> {
        let Function { name, declaration, scope, ref signature, ref arguments, .. } = *self.function(id);
        let signature = signature.clone();
        let given: Vec<_> = arguments.iter().copied().map(Some).collect();
        if signature.is_variadic && name.at.is_users() {
            return Err(self.unsupported(name.at, "A function with `...`", "带 `...` 的变参函数"));
        }
        let mut unreadable = None;
        let Declaration { head, scope: home, owner, .. } = *self.declaration_of(declaration);
        let spelled = owner
            .filter(|_| name.symbol == sym::CONSTRUCTOR)
            .map_or(name.symbol, |class| self.types[class].name);
        let mut found: Vec<_> = head.body.map(|body| (1 << 19, body, scope, signature)).into_iter().collect();
        self.work += self.definitions.len() as u64 / 16;
        for definition in
            self.definitions.iter().filter(|it| it.head.name.symbol == spelled).cloned().collect::<Vec<_>>()
        {
            let bound = self.bind_definition(id, &definition);
            unreadable =
                unreadable.or(bound.as_ref().err().filter(|it| it.kind == Kind::Unsupported).cloned());
            let Some((scope, strictness)) = tentative(bound)?.flatten() else { continue };
            let signature = match definition.headers.is_empty() {
                true => self.same_signature(id, &definition.head, scope)?,
                false => match self.substitute(definition.head.name.at, |this| {
                    this.same_signature(id, &definition.head, scope)
                })? {
                    Ok(signature) => signature,
                    Err(error) => {
                        unreadable = Some(error);
                        continue;
                    }
                },
            };
            if signature.is_some() && definition.head.body.is_none() {
                return Err(self.unsupported(
                    definition.head.name.at,
                    "`= default` outside the class",
                    "在类外使用 `= default`",
                ));
            }
            if signature.is_some() {
                self.refuse_contested_specialization(id, &definition)?;
            }
            found.extend(
                signature
                    .zip(definition.head.body)
                    .map(|(signature, body)| (strictness, body, scope, Rc::new(signature))),
            );
        }
        // A forward declaration and its definition are two members of one set.
        for other in self.members_of(self.own(home, name.symbol)).into_iter().filter(|_| head.body.is_none())
        {
            let other_head = self.declaration_of(other).head;
            let is_alike = self.declaration_of(other).header.is_some()
                == self.declaration_of(declaration).header.is_some();
            let Some(body) = other_head.body.filter(|_| is_alike) else { continue };
            let Some(twin) = tentative(self.instance(other, &given))? else { continue };
            let scope = self.function(twin).scope;
            found.extend(
                self.same_signature(id, &other_head, scope)?
                    .map(|signature| (0, body, scope, Rc::new(signature))),
            );
        }
        if let Some(refusal) = unreadable.filter(|_| found.is_empty()) {
            return Err(refusal);
        }
        let (_, body, scope, signature) = found.into_iter().max_by_key(|found| found.0).ok_or_else(|| {
            let text = self.function_name(id);
            self.error(
                name.at,
                say!(
                    "`{text}` is declared, but none of the files defines it.",
                    "`{text}` 只有声明，所给的文件中没有它的定义。"
                ),
            )
        })?;
        Ok((body, scope, signature))
    }

    pub fn compile(&mut self, id: FunctionId) -> Result<Rc<Routine>> {
        self.outside_substitution(|this| this.compile_once(id))
    }

    fn compile_once(&mut self, id: FunctionId) -> Result<Rc<Routine>> {
        if let Some(routine) = &self.routines[id.0 as usize] {
            return Ok(routine.clone());
        }
        let Function { name, progress, wanted_at, ref failure, .. } = *self.function(id);
        if let Some(failure) = failure {
            return Err(failure.clone());
        }
        if progress == Progress::Underway {
            let text = self.function_name(id);
            return Err(self.error(
                name.at,
                say!(
                    "`{text}` is needed before its own end, for its result's type or for a constant.",
                    "`{text}` 尚未定义完毕，就被用于推导返回类型或求常量。"
                ),
            ));
        }
        self.functions[id.0 as usize].progress = Progress::Underway;
        let outer = (self.wanted_at, self.declaring);
        self.blame(wanted_at.unwrap_or(name.at));
        let result = self.nested(|this| this.find_body(id)).and_then(|(start, scope, signature)| {
            self.elsewhere(start, scope, |this| this.compile_body(id, &signature, None))
                .map(|compiled| compiled.0)
        });
        (self.wanted_at, self.declaring) = outer;
        self.functions[id.0 as usize].failure = result.as_ref().err().cloned();
        result
    }

    /// Compiles the body at the cursor. A lambda's `closure` comes back with what the body has captured.
    pub(super) fn compile_body(
        &mut self,
        id: FunctionId,
        signature: &Signature,
        closure: Option<Closure>,
    ) -> Result<(Rc<Routine>, Option<Closure>)> {
        let Function { returns, side, .. } = *self.function(id);
        self.bodies.push(Body { closure, ..Body::new(Some(id), returns, side) });
        let outer = self.context.scope;
        self.context.scope = self.new_scope(outer, ScopeKind::Block);
        let result = self.function_statements(id, signature);
        self.context.scope = outer;
        let body = self.bodies.pop().unwrap_or_else(|| Body::new(None, returns, side));
        result?;
        let routine = Rc::new(Routine { function: Some(id), code: body.code, frame_bytes: body.frame_bytes, faults: [].into() });
        self.functions[id.0 as usize].returns =
            if body.returns == Type::AUTO { Type::VOID } else { body.returns };
        self.routines[id.0 as usize] = Some(routine.clone());
        Ok((routine, body.closure))
    }

    fn function_statements(&mut self, id: FunctionId, signature: &Signature) -> Result<()> {
        let Function { name, has_result_slot, has_this, declaration, .. } = *self.function(id);
        let owner = self.declaration_of(declaration).owner.filter(|_| has_this);
        self.body().frame_bytes = 8 * u32::from(has_result_slot);
        if let Some(class) = owner {
            let class = self.types.intern(Shape::Class(class));
            // The library's methods are not held to their `const`.
            let pointer = self.types.pointer(class.with_const(signature.is_const && name.at.is_users()));
            let is_closure = self.body().closure.is_some();
            self.parameter_variable((!is_closure).then_some(Token { symbol: sym::THIS, ..name }), pointer)?;
        }
        for parameter in &signature.parameters {
            // The caller makes the copy of an object, and passes its address.
            let ty = if self.types.class(parameter.ty).is_some() {
                self.types.reference(parameter.ty, false)
            } else {
                parameter.ty
            };
            self.parameter_variable(parameter.name, ty)?;
            if parameter.name.is_some() {
                self.note_declared_type(parameter.ty);
            }
        }
        if let Some(class) = owner.filter(|_| name.symbol == sym::CONSTRUCTOR) {
            self.member_initializers(class, name)?;
        }
        self.body().tokens = self.context.next..self.after(self.context.next);
        let end = self.token(self.after(self.context.next) - 1).at;
        self.block()?;
        let may_end =
            matches!(self.body().returns.plain(), Type::VOID | Type::AUTO) || name.symbol == sym::MAIN;
        let ending: &[Op] = if may_end { &[Op::Constant(0), Op::Return] } else { &[Op::MissingReturn] };
        for op in ending {
            self.emit(*op, end);
        }
        Ok(())
    }
}
