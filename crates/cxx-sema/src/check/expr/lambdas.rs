//! Lambdas: a class with a field for each capture, and a call operator ([expr.prim.lambda]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_syntax::tree::{Access, CaptureMode, ClassKey, Lambda, LayoutAttributes, Word};
use cxx_syntax::{Symbol, sym};

use crate::check::Checker;
use crate::check::convert::{Conversion, Rank};
use crate::check::entity::{Alias, Captured, Closure, Entity, Field, Form, Lazy, Pack, Subject, Written};
use crate::check::failure::Result;
use crate::check::initialize::Init;
use crate::check::lookup::{Binding, Found, Want};
use crate::check::overload::Viable;
use crate::typed::{Category, Expr};
use crate::types::{ClassId, ReferenceKind, Type};

/// A name that is captured, with the type and the initialiser of each field that holds it.
struct Capture {
    name: Word,
    is_pack: bool,
    fields: Vec<(Type, Init)>,
}

impl Checker {
    pub(super) fn lambda(&mut self, lambda: &Lambda, at: Position) -> Result<Expr> {
        let captures = self.captures(lambda)?;
        let word = lambda.call_operator.word();
        let class = self.new_class(
            Word { symbol: Symbol::invented(word.index), ..word },
            ClassKey::Struct,
            self.context.scope,
        );
        let mut captured = Vec::new();
        let mut inits = Vec::new();
        for Capture { name, is_pack, fields } in captures {
            let first = inits.len();
            for (ty, init) in fields {
                self.require_complete(ty, at)?;
                self[class].fields.push(Field::plain(name, ty));
                inits.push(init);
            }
            captured.push(Captured { name: name.symbol, fields: first..inits.len(), is_pack });
        }
        self[class].closure = Some(Closure { captures: captured, side: self.context.side });
        self.finish_class(class, &LayoutAttributes::default())?;
        self[class].completion = Lazy::Done(Ok(()));
        let scope = self[class].scope;
        if lambda.header.is_empty() {
            let function = self.new_function(
                Written { declarator: lambda.call_operator.clone(), scope },
                scope,
                Access::Public,
            );
            self.scopes.bind(scope, sym::CALL, Binding::new(Entity::Function(function), 0));
            self.want(function, at);
        } else {
            self.bind_template(
                word,
                Form {
                    header: lambda.header.clone(),
                    scope,
                    subject: Subject::Function(lambda.call_operator.clone()),
                },
                Access::Public,
            );
        }
        let ty = self.class_type(class);
        self.build(ty, at, |this, object| {
            let one = |(index, init)| {
                this.field_slot(object.clone(), class, index)
                    .and_then(|slot| this.initialize_object(slot, init))
            };
            inits.into_iter().enumerate().map(one).collect()
        })
    }

    fn captures(&mut self, lambda: &Lambda) -> Result<Vec<Capture>> {
        let mut captures: Vec<Capture> = Vec::new();
        for written in &lambda.captures {
            captures.push(match &written.initializer {
                Some(initializer) => {
                    let operand = self.operand(initializer)?;
                    let declared = if written.mode == CaptureMode::Copy {
                        Type::AUTO
                    } else {
                        self.types.reference(Type::AUTO, ReferenceKind::Lvalue)
                    };
                    Capture {
                        name: written.name,
                        is_pack: false,
                        fields: [(self.deduce_auto(declared, &operand)?, Init::Copy(operand))].into(),
                    }
                }
                None if written.mode == CaptureMode::Object => {
                    let this = self.this(written.name)?;
                    let ty = self.types.pointee(this.ty).unwrap_or(this.ty);
                    let object = this.retyped(ty, Category::Lvalue);
                    Capture {
                        name: written.name,
                        is_pack: false,
                        fields: [(ty, Init::Direct([object.into()].into()))].into(),
                    }
                }
                None => self.capture(written.name, written.mode)?,
            });
        }
        let Some(mode) = lambda.default_capture else { return Ok(captures) };
        for word in &lambda.mentions {
            let found = self.find(*word, Want::Any)?;
            let this = Word { symbol: sym::THIS, ..*word };
            let name = match found.first() {
                Some(entity) if self.needs_capture(entity) => *word,
                _ if self.needs_this(&found)
                    && self.find(this, Want::Any)?.first().is_some_and(|it| self.needs_capture(it)) =>
                {
                    this
                }
                _ => continue,
            };
            if captures.iter().all(|capture| capture.name.symbol != name.symbol) {
                captures.push(self.capture(name, mode)?);
            }
        }
        Ok(captures)
    }

    fn needs_capture(&self, entity: &Entity) -> bool {
        match entity {
            Entity::Variable(variable) => {
                self[*variable].function == self.context.function && self[*variable].known.is_none()
            }
            Entity::Alias(alias) => alias.function == self.context.function,
            Entity::Pack(pack) | Entity::Element(pack, _) => {
                pack.elements.iter().any(|it| self.needs_capture(it))
            }
            _ => false,
        }
    }

    fn needs_this(&self, found: &Found) -> bool {
        found.class.is_some()
            && found.entities().any(|it| matches!(it, Entity::Field(..)) || self.is_callable(&it))
    }

    fn capture(&mut self, name: Word, mode: CaptureMode) -> Result<Capture> {
        let (entities, is_pack) = match self.find(name, Want::Any)?.first() {
            Some(Entity::Pack(pack)) => (pack.elements.clone(), true),
            Some(Entity::Element(pack, index)) => ([pack.elements[*index].clone()].into(), false),
            Some(entity) => ([entity.clone()].into(), false),
            None => return Err(self.undeclared(name, None)),
        };
        let mut fields = Vec::new();
        for entity in entities {
            let value = self.entity_value(&entity, name)?;
            let is_by_reference = (mode == CaptureMode::Reference || self.types.function(value.ty).is_some())
                && name.symbol != sym::THIS;
            let ty = if is_by_reference && value.is_glvalue() {
                self.types.reference(value.ty, ReferenceKind::Lvalue)
            } else {
                value.ty
            };
            fields.push((ty, Init::Direct([value.into()].into())));
        }
        Ok(Capture { name, is_pack, fields })
    }

    /// Makes the captured names stand for the fields of `object`, in the current scope.
    pub(in crate::check) fn bind_captures(&mut self, class: ClassId, object: &Expr) -> Result<()> {
        for captured in self[class].closure.clone().map(|closure| closure.captures).unwrap_or_default() {
            let mut elements = Vec::new();
            for index in captured.fields {
                let mut expr = self.field(object.clone(), class, index)?;
                let mut declared = self.types.without_reference(self[class].fields[index].ty);
                // After `[*this]`, `this` points to the closure's own copy.
                if captured.name == sym::THIS && self.types.class(declared).is_some() {
                    declared = self.types.pointer(expr.ty);
                    expr = expr.retyped(declared, Category::Prvalue);
                }
                elements.push(Entity::Alias(Rc::new(Alias {
                    expr,
                    declared,
                    function: self.context.function,
                })));
            }
            let entity = if captured.is_pack {
                Entity::Pack(Rc::new(Pack { elements, is_open: false }))
            } else {
                elements.remove(0)
            };
            self.scopes.bind(self.context.scope, captured.name, Binding::new(entity, 0));
        }
        Ok(())
    }

    /// A lambda without captures converts to a pointer to a static twin of its call operator (/6).
    pub(in crate::check) fn closure_conversion(
        &mut self,
        class: ClassId,
        target: Type,
    ) -> Result<Option<Viable>> {
        let wanted = self.types.pointee(target).and_then(|it| self.types.function(it)).cloned();
        let (Some(wanted), true) =
            (wanted, self[class].closure.as_ref().is_some_and(|it| it.captures.is_empty()))
        else {
            return Ok(None);
        };
        let scope = self[class].scope;
        let operator = match self.scopes.latest(scope, sym::CALL) {
            Some(Entity::Function(operator)) => operator,
            _ => return Err(self.lacking(self[class].name.at, "(R (*)(A))[](auto) {}")),
        };
        if self.signature(operator)?.ty.parameters != wanted.parameters
            || self.result_type(operator, self[class].name.at)? != wanted.returns
        {
            return Ok(None);
        }
        let twin = match self.scopes.latest(scope, sym::STATIC) {
            Some(Entity::Function(twin)) => twin,
            _ => {
                let twin = self.new_function(self[operator].declarations[0].clone(), scope, Access::Public);
                self[twin].has_this = false;
                self.scopes.bind(scope, sym::STATIC, Binding::new(Entity::Function(twin), 0));
                twin
            }
        };
        let exact = Conversion::of(Rank::Exact);
        Ok(Some(Viable {
            function: Some(twin),
            conversions: [Some(exact)].into(),
            leading: 1,
            second: exact,
            access: Access::Public,
        }))
    }
}
