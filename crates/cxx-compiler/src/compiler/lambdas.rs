//! Lambdas. Each is a class whose fields are what its body turns out to use.

use alloc::{rc::Rc, vec::Vec};

use super::access::Access;
use super::expr::{Category, Code, Expr};
use super::functions::{Declaration, DeclarationId, ObjectCategory, Signature};
use super::heads::Head;
use super::initializers::Initializer;
use super::scopes::Entity;
use super::specifiers::Specifiers;
use super::types::{ClassId, Field, Progress};
use super::{Compiler, Side, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Position, Symbol, Token, sym};
use crate::vm::{Op, Scalar};

#[derive(Debug)]
pub struct Closure {
    class: ClassId,
    /// The names in the capture list, and whether each is by reference. The default is named `EMPTY`.
    modes: Vec<(Symbol, bool)>,
    is_mutable: bool,
    /// The variable of each field.
    captured: Vec<u32>,
}

impl Compiler {
    pub(super) fn lambda(&mut self) -> Result<Expr> {
        let start = self.context.next;
        let name = Token { symbol: self.symbols.intern("lambda"), ..self.bump() };
        let modes = self.separated(sym::RBRACKET, |this| {
            if this.is(sym::STAR) {
                return Err(this.unsupported(this.peek().at, "Capturing `*this`", "捕获 `*this`"));
            }
            let is_reference = this.eat(sym::AMP);
            this.eat(sym::ASSIGN);
            let name =
                if this.peek().is_name() || this.is(sym::THIS) { this.bump().symbol } else { sym::EMPTY };
            if matches!(this.ahead(0), sym::ASSIGN | sym::LBRACE | sym::LPAREN) {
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
        let is_mutable = self.is(sym::MUTABLE);
        let side = self.body().side;
        let specifiers = Specifiers {
            is_device: side != Side::Host,
            is_host: matches!(side, Side::Host | Side::Both),
            is_constexpr: side == Side::Both,
            ..Specifiers::default()
        };
        let mut signature = Signature {
            specifiers,
            returns: Type::AUTO,
            parameters,
            is_variadic,
            is_const: true,
            object: ObjectCategory::Any,
        };
        self.trailing_return(&mut signature)?;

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
        let declaration = DeclarationId(self.declarations.len() as u32);
        let scope = self.context.scope;
        self.declarations.push(Declaration {
            head,
            scope,
            header: None,
            owner: Some(class),
            pattern: None,
            access: Access::Public,
            is_deleted: false,
        });
        self.add_overload(self.types[class].scope, sym::CALL, declaration);
        let function = self.new_function(declaration, Rc::default(), scope, signature.clone())?;
        self.function_instances.insert((declaration, Rc::default()), function);
        for (symbol, _) in modes.iter().filter(|(_, is_reference)| !is_reference) {
            if let Some(Entity::Local(local)) = self.peek_name(*symbol) {
                self.refuse_captured_copy(self.locals[local as usize].ty, name.at)?;
            }
        }
        let closure = Closure { class, modes, is_mutable, captured: Vec::new() };
        let (_, closure) =
            self.in_angles(false, |this| this.compile_body(function, &signature, Some(closure)))?;

        self.types[class].data_size = self.types[class].size;
        let object = self.temporary_slot(ty, name.at)?;
        let mut code = Code::new();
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

    /// A closure is copied by its bytes and never destroyed.
    fn refuse_captured_copy(&self, ty: Type, at: Position) -> Result<()> {
        let class = self.types.innermost_class(self.types.referent(ty).unwrap_or(ty));
        match class.is_some_and(|class| class.has_users_copying || class.has_users_destructor) {
            true => Err(self.unsupported(
                at,
                "Capturing a copy of an object with a copy constructor or a destructor",
                "按值捕获带复制构造函数或析构函数的对象",
            )),
            false => Ok(()),
        }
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
        let Closure { class, is_mutable, .. } = *closure;
        let known = closure.captured.iter().position(|captured| *captured == number);
        let index = known.unwrap_or(closure.captured.len());
        if known.is_none() {
            closure.captured.push(number);
            let mode = |name| closure.modes.iter().find(|mode| mode.0 == name).map(|mode| mode.1);
            let mode = mode(local.name).or(mode(sym::EMPTY));
            if mode.is_none() && !local.ty.is_const() && self.types.referent(local.ty).is_none() {
                let text = self.text(local.name);
                return Err(self
                    .error(at, say!("The lambda does not capture `{text}`.", "lambda 没有捕获 `{text}`。")));
            }
            let is_reference = local.name != sym::THIS && mode.unwrap_or(false);
            if !is_reference {
                self.refuse_captured_copy(local.ty, at)?;
            }
            let object = self.types.referent(local.ty).unwrap_or(local.ty);
            let ty = if is_reference { self.types.reference(object, false) } else { object };
            let (size, class) = (self.types.layout(ty).0, &mut self.types[class]);
            class.fields.push(Field { name: local.name, ty, offset: class.size, initializer: None });
            class.size += size.next_multiple_of(8);
        }
        let field = self.types[class].fields[index];
        let object = Expr::of(field.ty, Category::Place, Op::LoadFrame(Scalar::U64, slot), at);
        let ty = field.ty.with_const(!is_mutable && at.is_users() && self.types.referent(field.ty).is_none());
        Ok(self.through_reference(object.part(ty, field.offset)))
    }
}
