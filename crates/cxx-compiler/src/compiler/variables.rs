//! Local and global variables.

use super::bodies::Body;
use super::expr::{Category, Expr};
use super::initializers::Initializer;
use super::lookup::Sight;
use super::scopes::{Entity, ScopeId};
use super::specifiers::Specifiers;
use super::substitution::tentative;
use super::types::Progress;
use super::{Compiler, Shape, Side, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Position, Symbol, Token, sym};
use crate::vm::{FunctionId, Op};

#[derive(Clone, Copy, Debug)]
pub struct Local {
    pub name: Symbol,
    pub ty: Type,
    /// In its function's frame.
    pub offset: u32,
    /// The one that was last in scope before it.
    pub previous: Option<u32>,
    pub function: Option<FunctionId>,
    pub(super) known: Option<u64>,
    /// What `decltype` says of it. A parameter of a class type and a structured binding are held as references.
    pub(super) declared_as: Type,
}

/// It gets its value when it is first used, or else once the whole unit has been read. See `statics`.
#[derive(Clone, Copy, Debug)]
pub struct Global {
    pub name: Token,
    pub ty: Type,
    pub scope: ScopeId,
    /// The token after its declarator.
    pub(super) initializer: usize,
    pub is_declared_only: bool,
    pub(super) is_constexpr: bool,
    /// A static local that gets its value when the program first passes it.
    pub(super) is_dynamic: bool,
    pub(super) progress: Progress,
    pub address: u64,
}

impl Compiler {
    pub(super) fn declare_global(
        &mut self,
        name: Token,
        ty: Type,
        initializer: usize,
        specifiers: &Specifiers,
    ) -> Result<()> {
        self.refuse_local_memory(name, ty, specifiers)?;
        let is_declared_only = specifiers.is_extern && initializer == self.context.next;
        let ty = ty.with_const(specifiers.is_constexpr && self.types.referent(ty).is_none());
        let global = Global {
            name,
            ty,
            scope: self.context.scope,
            initializer,
            is_declared_only,
            is_constexpr: specifiers.is_constexpr,
            is_dynamic: false,
            progress: Progress::Waiting,
            address: 0,
        };
        match self.own(self.context.scope, name.symbol) {
            Some(Entity::Global(_)) if is_declared_only => {}
            Some(Entity::Global(earlier)) if self.globals[earlier as usize].is_declared_only => {
                self.globals[earlier as usize] = global
            }
            // The files of a program are read as one unit, but a constant belongs to its own.
            Some(Entity::Global(earlier))
                if (ty.is_const() || specifiers.is_static)
                    && self.globals[earlier as usize].name.at.file != name.at.file =>
            {
                self.private_globals.insert((earlier, name.at.file), self.globals.len() as u32);
                self.globals.push(global);
            }
            _ => {
                self.globals.push(global);
                self.declare(name, Entity::Global(self.globals.len() as u32 - 1))?;
            }
        }
        Ok(())
    }

    fn refuse_local_memory(&self, name: Token, ty: Type, specifiers: &Specifiers) -> Result<()> {
        if specifiers.is_in_local_memory
            && self.types.pointee(ty).is_none()
            && self.types.referent(ty).is_none()
        {
            let space = self.text(sym::LOCAL_MEMORY);
            return Err(self.unsupported(
                name.at,
                &alloc::format!("A variable that lies in `{space}`"),
                &alloc::format!("位于 `{space}` 的变量"),
            ));
        }
        Ok(())
    }

    /// `Class::member = value`, of which `Class` has been read.
    pub(super) fn static_member_definition(&mut self, class: Token) -> Result<()> {
        self.context.next -= 1;
        let name = self.name()?;
        let Some(Entity::Global(number)) = name.entity else {
            return Err(self.undeclared(&name).hint(say!(
                "Only a static member is defined outside its class.",
                "只有静态成员才能在类外定义。"
            )));
        };
        while self.is(sym::LBRACKET) {
            self.skip();
        }
        let initializer = self.context.next;
        self.skip_initializer();
        if initializer < self.context.next {
            let global = &mut self.globals[number as usize];
            global.initializer = initializer;
            global.name.at = class.at;
        }
        Ok(())
    }

    /// The variable of a variable template, from its first specifier.
    pub(super) fn variable_instance(&mut self) -> Result<Entity> {
        let specifiers = self.specifiers()?;
        let base = self.required_type(&specifiers)?;
        let (name, ty) = self.declarator(base, true)?;
        let name = name.ok_or_else(|| self.expected("a name", "名字"))?;
        let initializer = self.after_angles(self.context.next).unwrap_or(self.context.next);
        let ty = ty.with_const(specifiers.is_constexpr);
        self.globals.push(Global {
            name,
            ty,
            scope: self.context.scope,
            initializer,
            is_declared_only: false,
            is_constexpr: specifiers.is_constexpr,
            is_dynamic: false,
            progress: Progress::Waiting,
            address: 0,
        });
        Ok(Entity::Global(self.globals.len() as u32 - 1))
    }

    pub(super) fn global(&mut self, number: u32, at: Position) -> Result<Expr> {
        let Global { name, scope, initializer, progress, is_declared_only, .. } =
            self.globals[number as usize];
        if progress == Progress::Underway || is_declared_only {
            let text = self.text(name.symbol);
            return Err(self.error(
                at,
                say!(
                    "`{text}` has no value yet: it is not defined, or is defined by itself.",
                    "`{text}` 还没有值：它没有定义，或者由它自身定义。"
                ),
            ));
        }
        if progress == Progress::Waiting {
            self.globals[number as usize].progress = Progress::Underway;
            self.bodies.push(Body::new(None, Type::VOID, Side::Both));
            let declaring = self.declaring;
            let result = self.outside_substitution(|this| {
                this.elsewhere(initializer, scope, |this| this.initialize_global(number))
            });
            self.declaring = declaring;
            self.bodies.pop();
            self.globals[number as usize].progress =
                if result.is_ok() { Progress::Done } else { Progress::Waiting };
            result?;
        }
        let Global { ty, address, is_dynamic, .. } = self.globals[number as usize];
        let is_constant = !is_dynamic && (ty.is_const() || self.types.referent(ty).is_some());
        let mut place = Expr::of(
            ty,
            Category::Place,
            if is_constant { Op::Constant(address) } else { Op::Global(address) },
            at,
        );
        let scalar = self.types.scalar(ty).filter(|_| is_constant);
        place.known =
            scalar.and_then(|scalar| self.memory.load(address, scalar).ok()).map(|value| value.bits);
        Ok(self.through_reference(place))
    }

    fn initialize_global(&mut self, number: u32) -> Result<()> {
        let Global { name, ty, is_constexpr, .. } = self.globals[number as usize];
        let (ty, initializer) = self.variable_initializer(name, ty)?;
        if !matches!(self.ahead(0), sym::COMMA | sym::SEMICOLON) {
            self.expect(sym::SEMICOLON)?;
        }
        let address = self.static_storage(ty, name.at)?;
        self.globals[number as usize].ty = ty;
        self.globals[number as usize].address = address;
        self.refuse_static_destructor(ty, name.at)?;
        let place = Expr::of(ty, Category::Place, Op::Constant(address), name.at);
        let code = self.initialize(&place, initializer)?;
        self.blame(name.at);
        if !is_constexpr {
            self.refuse_early_initialization(number, &code)?;
        }
        if is_constexpr && self.calls_users_run_time_function(&code) {
            return Err(self.not_constant(name.at));
        }
        match self.evaluate(place.after(code).code)? {
            Some(_) => Ok(()),
            None if is_constexpr => Err(self.not_constant(name.at)),
            None => Err(self.unsupported(
                name.at,
                "A static variable whose initialiser needs the running program",
                "初值依赖运行时状态的静态变量",
            )),
        }
    }

    /// Reads an initialiser, and settles what the declared type leaves to it: `auto`, or an array's length.
    pub(super) fn variable_initializer(
        &mut self,
        name: Token,
        declared: Type,
    ) -> Result<(Type, Initializer)> {
        self.declaring = name.symbol;
        let is_assigned = self.is(sym::ASSIGN);
        let initializer = self.initializer()?;
        let source = match &initializer {
            Initializer::Direct(arguments) => arguments.first(),
            Initializer::Copy(source) => Some(source),
            Initializer::Default => None,
        };
        let ty = match (self.types.elements(declared), source) {
            (Some((element, 0)), Some(source)) => {
                let len = source
                    .items()
                    .map(|items| items.len() as u64)
                    .or(self.types.elements(source.ty).map(|array| array.1));
                self.types.array(element, len.unwrap_or(0))
            }
            (_, Some(source)) => {
                if declared.plain() == Type::AUTO && source.items().is_some() && is_assigned {
                    return Err(self.unsupported(
                        source.at,
                        "`auto` for a list in braces",
                        "用 `auto` 推导花括号列表",
                    ));
                }
                let source = if let Some([(_, only)]) = source.items() { only } else { source };
                self.deduced(declared, source)
            }
            _ => declared,
        };
        Ok((ty, initializer))
    }

    /// `declared` with its `auto`, if it has one, taken from `source`.
    pub(super) fn deduced(&mut self, declared: Type, source: &Expr) -> Type {
        match *self.types.shape(declared) {
            Shape::Auto => self.decayed(source.ty).with_const(declared.is_const()),
            Shape::Reference { to, is_rvalue } if to.plain() == Type::AUTO => {
                // `auto&&` is a forwarding reference.
                let is_rvalue = is_rvalue && (to.is_const() || !source.is_place());
                self.types.reference(source.ty.with_const(to.is_const()), is_rvalue)
            }
            Shape::Pointer(to) if to.plain() == Type::AUTO => {
                let pointer = self.decayed(source.ty);
                let pointee = self.types.pointee(pointer).unwrap_or(to);
                self.types.pointer(pointee.with_const(to.is_const())).with_const(declared.is_const())
            }
            _ => declared,
        }
    }

    pub(super) fn parameter_variable(&mut self, name: Option<Token>, ty: Type) -> Result<()> {
        let offset = self.body().frame_bytes;
        self.body().frame_bytes += 8;
        name.map_or(Ok(()), |name| self.declare_local(name, ty, offset, None))
    }

    /// Gives the latest local another type than the one that it is held as.
    pub(super) fn note_declared_type(&mut self, ty: Type) {
        if let Some(local) = self.locals.last_mut() {
            local.declared_as = ty;
        }
    }

    fn declare_local(&mut self, name: Token, ty: Type, offset: u32, known: Option<u64>) -> Result<()> {
        let number = self.locals.len() as u32;
        let (previous, function) = (self.body().last_local.replace(number), self.body().function);
        self.locals.push(Local { name: name.symbol, ty, offset, previous, function, known, declared_as: ty });
        self.declare(name, Entity::Local(number))
    }

    /// Declares a variable of a block, whose initialiser is at the cursor.
    pub(super) fn local_variable(&mut self, name: Token, ty: Type, specifiers: &Specifiers) -> Result<()> {
        self.refuse_local_memory(name, ty, specifiers)?;
        if specifiers.is_extern {
            let outer = self.namespace_around(self.context.scope);
            if let Some(global @ Entity::Global(_)) = self.find_with(Sight::Later, Some(outer), name.symbol) {
                return self.declare(name, global);
            }
        }
        if specifiers.is_static && !specifiers.is_constexpr {
            return self.static_local(name, ty, specifiers);
        }
        if specifiers.is_extern || specifiers.is_constexpr {
            let initializer = self.context.next;
            self.skip_initializer();
            self.declare_global(name, ty, initializer, specifiers)?;
            return self.global(self.globals.len() as u32 - 1, name.at).map(drop);
        }
        if self.is(sym::LPAREN) && self.ahead(1) == sym::RPAREN {
            let text = self.text(name.symbol);
            let message = say!(
                "With empty parentheses, `{text}` is declared as a function.",
                "带空括号时，`{text}` 被声明成了函数。"
            );
            return Err(self
                .error(name.at, message)
                .hint(say!("For a variable, leave them out.", "若要声明变量，请去掉括号。")));
        }
        if name.at.is_users()
            && self.is_in_own_initializer(name)
            && self.types.scalar(ty).is_some()
            && !self.has_auto(ty)
        {
            // [basic.scope.pdecl]/1: the name means the new variable already.
            self.define_local(name, ty, Initializer::Default)?;
            let place = self.local(self.locals.len() as u32 - 1, name.at)?;
            let initializer = self.initializer()?;
            let code = self.initialize(&place, initializer)?;
            self.append(code);
            return Ok(());
        }
        if name.at.is_users() && self.types.class(ty).is_some() && self.is_in_own_initializer(name) {
            return Err(self.unsupported(
                name.at,
                "An object that is named in its own initialiser",
                "在对象自身的初始化式中使用它",
            ));
        }
        let (ty, initializer) = self.variable_initializer(name, ty)?;
        if ty.is_const() && self.types.scalar(ty).is_some() && matches!(initializer, Initializer::Default) {
            return Err(
                self.error(name.at, say!("A const variable needs an initialiser.", "const 变量必须初始化。"))
            );
        }
        self.define_local(name, ty, initializer)
    }

    fn has_auto(&self, ty: Type) -> bool {
        self.types.pointee(ty).or(self.types.referent(ty)).unwrap_or(ty).plain() == Type::AUTO
    }

    /// Whether the initialiser at the cursor uses `name` without a qualifier.
    fn is_in_own_initializer(&mut self, name: Token) -> bool {
        let start = self.context.next;
        self.skip_initializer();
        let end = core::mem::replace(&mut self.context.next, start);
        (start..end).any(|index| {
            self.token(index).symbol == name.symbol
                && !matches!(self.token(index - 1).symbol, sym::DOT | sym::ARROW | sym::SCOPE)
                && self.token(index + 1).symbol != sym::SCOPE
        })
    }

    /// Reads `name[n]` with an `n` that is no constant, which g++ allows on the host. The array lies on the heap.
    pub(super) fn variable_length_array(&mut self, element: Type) -> Result<bool> {
        let start = self.context.next;
        let name = self.peek();
        let is_row = name.is_name()
            && self.ahead(1) == sym::LBRACKET
            && self.token(self.after(start + 1)).symbol != sym::LBRACKET;
        if !is_row || self.ahead(2) == sym::RBRACKET || self.body().side != Side::Host {
            return Ok(false);
        }
        self.context.next += 2;
        let length = self.assignment()?;
        let length = self.convert(length, Type::SIZE)?;
        if self.constant_value(&length)?.is_some() {
            self.context.next = start;
            return Ok(false);
        }
        self.expect(sym::RBRACKET)?;
        if let Initializer::Copy(list) = self.initializer()?
            && list.items().is_none_or(|items| items.iter().any(|item| item.1.bits() != Some(0)))
        {
            return Err(self.unsupported(
                list.at,
                "A nonzero initialiser for an array of variable length",
                "用非零值初始化变长数组",
            ));
        }
        let (pointer, array) = (
            self.library_call("__new_array", Some(element), [length].into(), name.at)?,
            self.types.array(element, 0),
        );
        let reference = self.types.reference(array, false);
        self.define_local(name, reference, Initializer::Copy(pointer.retyped(array, Category::Place)))?;
        let variable = self.local(self.locals.len() as u32 - 1, name.at)?;
        let cleanup =
            self.library_call("__delete_array", Some(element), [variable].into(), name.at)?.discarded();
        self.body().cleanups.push(cleanup);
        Ok(true)
    }

    pub(super) fn define_local(&mut self, name: Token, ty: Type, mut initializer: Initializer) -> Result<()> {
        let mut known = None;
        if let Initializer::Direct(arguments) = &mut initializer
            && ty.is_const()
            && self.types.scalar(ty).is_some()
            && arguments.len() == 1
        {
            initializer = Initializer::Copy(self.cast(arguments.remove(0), ty)?);
        }
        if let (true, Some(_), Initializer::Copy(source)) =
            (ty.is_const(), self.types.scalar(ty), &mut initializer)
        {
            *source = self.convert(source.clone(), ty)?;
            // A fault in it belongs to the run, and only if the run gets there.
            known = tentative(self.constant_value(source))?.flatten();
        }
        let (offset, place) = (self.body().frame_bytes, self.frame_slot(ty, name.at)?);
        if matches!(initializer, Initializer::Default) || self.types.scalar(ty).is_none() {
            self.append(place.clone().then(Op::Unset(self.types.layout(ty).0 as u32)).discarded());
        }
        let (code, cleanup) = (self.initialize(&place, initializer)?, self.destroy(&place)?);
        self.append(code);
        if !cleanup.is_empty() {
            self.body().cleanups.push(cleanup);
        }
        self.declare_local(name, ty, offset, known)
    }

    /// The object that a local variable stands for.
    pub(super) fn local(&mut self, number: u32, at: Position) -> Result<Expr> {
        let Local { ty, offset, function, known, declared_as, .. } = self.locals[number as usize];
        let declared_as = Some(declared_as);
        let place = match function == self.body().function {
            true => Expr::of(
                ty,
                Category::Place,
                Op::Frame { base: offset, size: self.types.layout(ty).0 as u32, offset: 0 },
                at,
            ),
            false if self.body().closure.is_some() => {
                return Ok(Expr { known, declared_as, ..self.captured(number, at)? });
            }
            false => Expr::of(ty, Category::Place, Op::Unreachable, at),
        };
        Ok(Expr { declared_as, ..self.through_reference(Expr { known, ..place }) })
    }
}
