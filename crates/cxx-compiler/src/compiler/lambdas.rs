//! Lambdas. Each is a class whose fields are what its body turns out to use.

use alloc::{rc::Rc, vec::Vec};

use super::expr::{Category, Code, Expr};
use super::functions::{Declaration, DeclarationId, Signature};
use super::heads::Head;
use super::initializers::Initializer;
use super::specifiers::Specifiers;
use super::types::{ClassId, Field, Progress};
use super::{Compiler, Side, Type};
use crate::diagnostic::Result;
use crate::syntax::{Position, Symbol, Token, sym};
use crate::vm::{Op, Scalar};

#[derive(Debug)]
pub struct Closure {
    class: ClassId,
    /// The names in the capture list, and whether each is by reference. The default is named `EMPTY`.
    modes: Vec<(Symbol, bool)>,
    /// The variable of each field.
    captured: Vec<u32>,
}

impl Compiler {
    pub(super) fn lambda(&mut self) -> Result<Expr> {
        let (start, name) =
            (self.context.next, Token { symbol: self.symbols.intern("lambda"), ..self.bump() });
        let modes = self.separated(sym::RBRACKET, |this| {
            let is_reference = this.eat(sym::AMP);
            this.eat(sym::ASSIGN);
            let name =
                if this.peek().is_name() || this.is(sym::THIS) { this.bump().symbol } else { sym::EMPTY };
            if this.is(sym::ASSIGN) {
                return Err(this.unsupported(
                    this.peek().at,
                    "A capture with an initialiser",
                    "带初始化的捕获",
                ));
            }
            Ok((name, is_reference))
        })?;
        let (parameters, is_variadic) =
            if self.is(sym::LPAREN) { self.parameters()? } else { Default::default() };
        let returns = self.trailing_return(Type::AUTO)?;
        let side = self.body().side;
        let specifiers = Specifiers {
            is_device: side != Side::Host,
            is_host: matches!(side, Side::Host | Side::Both),
            ..Specifiers::default()
        };
        let signature = Signature { specifiers, returns, parameters, is_variadic, is_const: true };

        let (class, ty) = self.new_class(name, self.context.scope, None);
        (self.types[class].progress, self.types[class].size, self.types[class].align) =
            (Progress::Done, 8, 8);
        let head = Head {
            name: Token { symbol: sym::CALL, ..name },
            start,
            qualified: start,
            unqualified: start,
            arguments: None,
            parameters: start,
            body: Some(start),
        };
        let (declaration, scope) = (DeclarationId(self.declarations.len() as u32), self.context.scope);
        self.declarations.push(Declaration { head, scope, header: None, owner: Some(class), pattern: None });
        self.add_overload(self.types[class].scope, sym::CALL, declaration);
        let function = self.new_function(declaration, Rc::default(), scope, signature.clone())?;
        self.function_instances.insert((declaration, Rc::default()), function);
        let closure = Closure { class, modes, captured: Vec::new() };
        let (_, closure) =
            self.in_angles(false, |this| this.compile_body(function, &signature, Some(closure)))?;

        let (object, mut code) = (self.temporary_slot(ty, name.at)?, Code::new());
        for (local, field) in
            closure.iter().flat_map(|closure| &closure.captured).zip(self.types[class].fields.clone())
        {
            let source = self.local(*local, name.at)?;
            let part = object.clone().part(field.ty, field.offset);
            code.append(&mut match self.types.elements(field.ty) {
                Some(_) => self.copy_construct(&part, source)?,
                None => self.initialize(&part, Initializer::Copy(source))?,
            });
        }
        Ok(object.after(code))
    }

    /// A variable of an enclosing function, as the lambda that is being compiled reaches it.
    pub(super) fn captured(&mut self, number: u32, at: Position) -> Result<Expr> {
        let local = self.locals[number as usize];
        let slot = 8 * u32::from(
            self.bodies
                .last()
                .and_then(|body| body.function)
                .is_some_and(|it| self.function(it).has_result_slot),
        );
        let Some(closure) = &mut self.body().closure else {
            return Ok(Expr::of(local.ty, Category::Place, Op::Unreachable, at));
        };
        let (class, known) =
            (closure.class, closure.captured.iter().position(|captured| *captured == number));
        let index = known.unwrap_or(closure.captured.len());
        if known.is_none() {
            closure.captured.push(number);
            let mode = |name| closure.modes.iter().find(|mode| mode.0 == name).map(|mode| mode.1);
            let is_reference =
                local.name != sym::THIS && mode(local.name).or(mode(sym::EMPTY)).unwrap_or(false);
            let object = self.types.referent(local.ty).unwrap_or(local.ty);
            let ty = if is_reference { self.types.reference(object, false) } else { object };
            let (size, class) = (self.types.layout(ty).0, &mut self.types[class]);
            class.fields.push(Field { name: local.name, ty, offset: class.size, initializer: None });
            class.size += size.next_multiple_of(8);
        }
        let field = self.types[class].fields[index];
        let object = Expr::of(field.ty, Category::Place, Op::LoadFrame(Scalar::U64, slot), at);
        Ok(self.through_reference(object.part(field.ty, field.offset)))
    }
}
