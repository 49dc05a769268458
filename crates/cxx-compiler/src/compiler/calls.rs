//! Calls and launches.

use alloc::vec::Vec;

use super::access::Access;
use super::expr::{Category, Code, Expr};
use super::functions::{Declaration, DeclarationId, Function, Side};
use super::names::Name;
use super::scopes::Entity;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Position, Symbol, Token, sym};
use crate::vm::{Builtin, FunctionId, Instruction, Op};

impl Compiler {
    /// `(…)`.
    pub(super) fn arguments(&mut self) -> Result<Vec<Expr>> {
        self.expect(sym::LPAREN)?;
        self.separated(sym::RPAREN, Self::initializer_clause)
    }

    /// A call or a launch of the functions that `name` has just named, on `object` if there is one.
    pub(super) fn named_call(&mut self, name: &Name, object: Option<Expr>) -> Result<Expr> {
        let configuration = if self.eat(sym::LAUNCH) { Some(self.launch_configuration()?) } else { None };
        let open = self.context.next;
        let arguments = self.arguments()?;
        let mut declarations = self.members_of(name.entity);
        let is_member = declarations.first().is_some_and(|first| self.declaration_of(*first).owner.is_some());
        if name.qualifier.is_none() && !is_member {
            let sight = self.sight_of_call(open..self.context.next);
            self.associated(name.token.symbol, &arguments, sight, &mut declarations)?;
        }
        if declarations.is_empty() {
            return Err(self.undeclared(name));
        }
        self.blame(name.token.at);
        let implied = if is_member && object.is_none() {
            self.own_class().map(|ty| Expr::new(ty, Category::Place, Code::new(), name.token.at))
        } else {
            None
        };
        let chosen = self.choose(
            &declarations,
            name.arguments.as_deref(),
            object.as_ref().or(implied.as_ref()),
            &arguments,
        )?;
        let function =
            chosen.map_err(|mismatch| self.no_match(name.token, &declarations, &arguments, mismatch))?;
        if let Declaration { owner: Some(owner), access, .. } =
            *self.declaration_of(self.function(function).declaration)
        {
            self.check_access(owner, access, name.token)?;
        }
        if let Some(configuration) = configuration {
            return self.launch(function, configuration, arguments, name.token);
        }
        let object = match object {
            None if self.function(function).has_this => Some(self.own_object(name.token)?),
            object => object,
        };
        self.call(function, object, arguments, name.token.at)
    }

    /// The methods of that name, if `ty` is a class.
    pub(super) fn methods(&mut self, ty: Type, name: Symbol, at: Position) -> Result<Vec<DeclarationId>> {
        let Some(class) = self.types.class_id(ty) else { return Ok(Vec::new()) };
        self.complete(class, at)?;
        // Every class has an assignment of its own, which hides its base's.
        let scope = self.types[class].scope;
        let found = if name == sym::ASSIGN { self.own(scope, name) } else { self.find_in(scope, name) };
        Ok(self.members_of(found))
    }

    /// Calls the method of that name, or gives the operands back if none takes them.
    pub(super) fn try_method(
        &mut self,
        object: Expr,
        name: Symbol,
        arguments: Vec<Expr>,
        at: Position,
    ) -> Result<core::result::Result<Expr, (Expr, Vec<Expr>)>> {
        self.blame(at);
        let methods = self.methods(object.ty, name, at)?;
        match self.choose(&methods, None, Some(&object), &arguments)? {
            Ok(function) => self.call(function, Some(object), arguments, at).map(Ok),
            Err(_) => Ok(Err((object, arguments))),
        }
    }

    pub(super) fn method(
        &mut self,
        object: Expr,
        name: Symbol,
        arguments: Vec<Expr>,
        at: Position,
    ) -> Result<Expr> {
        self.try_method(object, name, arguments, at)?.map_err(|(object, arguments)| {
            let operands: Vec<_> = [object].into_iter().chain(arguments).collect();
            self.no_operator(name, &operands, at)
        })
    }

    /// Calls a function that takes these arguments.
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        object: Option<Expr>,
        arguments: Vec<Expr>,
        at: Position,
    ) -> Result<Expr> {
        self.blame(at);
        self.check_sides(id, at)?;
        let Declaration { head, owner, access, is_deleted, .. } =
            *self.declaration_of(self.function(id).declaration);
        // A constructor or an operator is called without its name. A protected one may be called for a derived class.
        if let Some(owner) = owner.filter(|_| access == Access::Private) {
            self.check_access(owner, access, Token { at, ..self.token(head.unqualified) })?;
        }
        if is_deleted {
            let name = self.function_name(id);
            return Err(self.error(
                at,
                say!("This form of `{name}` is deleted.", "`{name}` 的这个重载已被删除（`= delete`）。"),
            ));
        }
        let wanted_at = self.wanted_at;
        let function = &mut self.functions[id.0 as usize];
        function.wanted_at = function.wanted_at.or(Some(wanted_at));
        if function.returns == Type::AUTO {
            self.compile(id)?;
        }
        let function = self.function(id);
        let Function { returns, has_result_slot, has_this, .. } = *function;
        let mut code = Code::new();
        let mut count = usize::from(has_result_slot) + usize::from(has_this);
        match self.types.class(returns) {
            Some(_) => code = self.temporary_slot(returns, at)?.code,
            None if has_result_slot => code = Expr::constant(Type::VOID, 0, at).code,
            None => {}
        }
        if let Some(object) = object {
            code.extend(if has_this { object.code } else { object.discarded() });
        }
        count += self.pass(id, arguments, &mut code, at)?;
        let count = self.argument_count(count, at)?;

        let (name, declaration) =
            (self.text(self.function(id).name.symbol), self.declaration_of(self.function(id).declaration));
        let is_built_in = declaration.head.body.is_none() && !declaration.head.name.at.is_users();
        let op = match (
            is_built_in.then(|| Builtin::named(&name)),
            is_built_in.then(|| (self.symbols.dialect.intrinsic)(&name)),
        ) {
            (Some(Some(builtin)), _) => Op::Builtin(builtin, count),
            (_, Some(Some(intrinsic))) => Op::Intrinsic(intrinsic, count),
            _ => Op::Call(id, count),
        };
        code.push(Instruction { op, at });
        Ok(self.declared(returns, code, at))
    }

    fn argument_count(&self, count: usize, at: Position) -> Result<u8> {
        u8::try_from(count)
            .map_err(|_| self.unsupported(at, "A call with more than 255 arguments", "实参超过 255 个的调用"))
    }

    /// Appends the code of the arguments, with the defaults, and gives how many values it leaves.
    fn pass(&mut self, id: FunctionId, arguments: Vec<Expr>, code: &mut Code, at: Position) -> Result<usize> {
        let signature = self.function(id).signature.clone();
        let scope = self.function(id).scope;
        let mut arguments = arguments.into_iter();
        for parameter in &signature.parameters {
            let argument = match arguments.next() {
                Some(argument) => argument,
                None => {
                    let default = parameter.default.ok_or_else(|| {
                        self.unsupported(
                            at,
                            "Giving a function's default arguments in several declarations",
                            "把一个函数的默认实参分散在多个声明中",
                        )
                    })?;
                    Expr { at, ..self.elsewhere(default, scope, Self::initializer_clause)? }
                }
            };
            code.append(&mut self.nested(|this| this.convert(argument, parameter.ty))?.code);
        }
        self.work += code.len() as u64 / 4;
        // Each argument for a `...` follows the number of its type.
        let count = signature.parameters.len() + 2 * arguments.len();
        for argument in arguments {
            let mut value = self.value(argument)?;
            let scalar = match self.types.scalar(value.ty) {
                Some(scalar) => scalar,
                None if self.function(id).name.at.is_users() => crate::vm::Scalar::U64,
                None => return Err(self.cannot_convert(&value, Type::LONG)),
            };
            code.push(Instruction { op: Op::Constant(scalar as u64), at });
            code.append(&mut value.code);
        }
        Ok(count)
    }

    fn check_sides(&mut self, callee: FunctionId, at: Position) -> Result<()> {
        let function = self.function(callee);
        let (side, name) = (function.side, self.function_name(callee));
        let launch = self.symbols.dialect.launch_example;
        let device = self.symbols.dialect.keywords.device;
        let (message, hint) = match (self.body().side, side) {
            (_, Side::Kernel) => (
                say!(
                    "`{name}` is a kernel, and cannot be called like a function.",
                    "`{name}` 是核函数，不能像普通函数那样调用。"
                ),
                say!("Launch it from the host: {name}{launch}.", "请在 Host 侧启动它：{name}{launch}。"),
            ),
            (Side::Device | Side::Kernel, Side::Host) => (
                say!(
                    "`{name}` is a host function, and device code cannot call it.",
                    "`{name}` 是 Host 侧函数，Device 侧代码不能调用它。"
                ),
                say!(
                    "A function for the device is marked `{device}`.",
                    "Device 侧函数需要用 `{device}` 修饰。"
                ),
            ),
            (Side::Host, Side::Device) => (
                say!(
                    "`{name}` is a device function, and host code cannot call it.",
                    "`{name}` 是 Device 侧函数，Host 侧代码不能调用它。"
                ),
                say!(
                    "Call it from a kernel, or mark the caller `{device}`.",
                    "请在核函数中调用它，或给调用方加上 `{device}`。"
                ),
            ),
            _ => return Ok(()),
        };
        Err(self.error(at, message).hint(hint))
    }

    /// What follows `<<<`: the dialect's parameters of a launch.
    fn launch_configuration(&mut self) -> Result<Code> {
        let (at, mut code) = (self.peek().at, Code::new());
        let parts = self.separated(sym::GREATER, Self::assignment)?;
        self.expect(sym::GREATER)?;
        self.expect(sym::GREATER)?;
        let parameters = self.symbols.dialect.launch_parameters;
        if !(1..=parameters.len()).contains(&parts.len()) {
            let names = parameters.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
            return Err(
                self.error(at, say!("A launch is <<<{names}>>>.", "核函数调用符的写法是 <<<{names}>>>。"))
            );
        }
        let missing = core::iter::repeat_n(Expr::constant(Type::SIZE, 0, at), parameters.len() - parts.len());
        for (part, (_, scalar)) in parts.into_iter().chain(missing).zip(parameters) {
            code.append(&mut self.cast(part, Type::of(*scalar))?.code);
        }
        Ok(code)
    }

    fn launch(
        &mut self,
        kernel: FunctionId,
        mut code: Code,
        arguments: Vec<Expr>,
        name: Token,
    ) -> Result<Expr> {
        let text = self.text(name.symbol);
        if self.function(kernel).side != Side::Kernel {
            let keyword = self.symbols.dialect.keywords.kernel;
            return Err(self.error(
                name.at,
                say!(
                    "`{text}` is launched, but is not marked `{keyword}`.",
                    "`{text}` 没有用 `{keyword}` 修饰，不能用 <<<>>> 调用。"
                ),
            ));
        }
        if matches!(self.body().side, Side::Device | Side::Kernel) {
            return Err(self.error(
                name.at,
                say!("Only the host can launch a kernel.", "只有 Host 侧代码才能启动核函数。"),
            ));
        }
        self.functions[kernel.0 as usize].wanted_at = Some(name.at);
        let count = self.pass(kernel, arguments, &mut code, name.at)?;
        let count = self.argument_count(count + self.symbols.dialect.launch_parameters.len(), name.at)?;
        Ok(Expr::new(Type::VOID, Category::Value, code, name.at).then(Op::Launch(kernel, count)))
    }

    /// `callee(…)`, where the callee is an object or a pointer to a function.
    pub(super) fn indirect_call(&mut self, callee: Expr) -> Result<Expr> {
        let (at, arguments) = (self.peek().at, self.arguments()?);
        if self.types.class(callee.ty).is_some() {
            return self.method(callee, sym::CALL, arguments, at);
        }
        let mut callee = self.value(callee)?;
        let (returns, parameters) = match self.types.pointee(callee.ty).map(|ty| self.types.shape(ty)) {
            Some(Shape::Function(returns, parameters)) if parameters.len() == arguments.len() => {
                (*returns, parameters.clone())
            }
            _ => return Err(self.no_operator(sym::CALL, &[callee], at)),
        };
        let mut code = if self.types.class(returns).is_some() {
            self.temporary_slot(returns, at)?.code
        } else {
            Code::new()
        };
        let count = self.argument_count(code.len() + arguments.len(), at)?;
        for (argument, ty) in arguments.into_iter().zip(parameters.iter()) {
            code.append(&mut self.convert(argument, *ty)?.code);
        }
        code.append(&mut callee.code);
        Ok(self.declared(returns, code, at).then(Op::CallPointer(count)))
    }

    /// A function's name that is not called.
    pub(super) fn function_pointer(&mut self, name: &Name) -> Result<Expr> {
        let at = name.token.at;
        let declarations = self.members_of(name.entity);
        let given: Vec<_> = name.arguments.iter().flatten().copied().map(Some).collect();
        let first = self.declaration_of(declarations[0]);
        let is_qualified_member = first.owner.is_some() && self.is_address_of_member(name);
        if is_qualified_member && !self.has_specifier(&first.head, sym::STATIC) {
            return Err(self.unsupported_member_pointer(at));
        }
        let is_librarys = !first.head.name.at.is_users();
        let is_open = first.header.is_some() && name.arguments.is_none();
        let bodies = declarations.iter().filter(|it| self.declaration_of(**it).head.body.is_some()).count();
        if (is_librarys && !self.has_specifier(&first.head, sym::DEVICE) && first.owner.is_none())
            || (!is_librarys && (is_open || bodies > 1))
        {
            return Err(self.unsupported(
                at,
                "The address of a function that is overloaded, a template or the library's",
                "取重载函数、函数模板或库函数的地址",
            ));
        }
        let id = self.instance(declarations[0], &given)?;
        let function = self.function(id);
        if !is_librarys && function.signature.returns == Type::AUTO {
            return Err(self.unsupported(
                at,
                "The address of a function that returns `auto`",
                "取返回 `auto` 的函数的地址",
            ));
        }
        if function.has_this || is_librarys {
            let text = self.text(name.token.symbol);
            return Err(self.error(
                at,
                say!(
                    "`{text}` is a function, and has to be called: `{text}(…)`.",
                    "`{text}` 是函数，需要调用：`{text}(…)`。"
                ),
            ));
        }
        let shape = Shape::Function(
            function.returns,
            function.signature.parameters.iter().map(|it| it.ty.plain()).collect(),
        );
        let ty = self.types.intern(shape);
        Ok(Expr::of(self.types.pointer(ty), Category::Value, Op::Function(id), at))
    }

    /// Whether `name` is the operand of `&Class::member`.
    pub(super) fn is_address_of_member(&self, name: &Name) -> bool {
        name.qualifier.is_some() && self.token(name.start.saturating_sub(1)).symbol == sym::AMP
    }

    /// The type of `*this`, where there is one.
    pub(super) fn own_class(&self) -> Option<Type> {
        self.types.pointee(match self.peek_name(sym::THIS)? {
            Entity::Local(local) => self.locals[local as usize].ty,
            Entity::Alias(alias) => self.aliases[alias as usize].ty,
            _ => return None,
        })
    }

    /// `*this`, for the use of the member `name`.
    pub(super) fn own_object(&mut self, name: Token) -> Result<Expr> {
        let pointer = match self.find(sym::THIS) {
            Some(Entity::Local(local)) => self.local(local, name.at)?,
            Some(Entity::Alias(alias)) => self.aliases[alias as usize].clone(),
            _ => {
                let text = self.text(name.symbol);
                return Err(self.error(
                    name.at,
                    say!("`{text}` needs an object of its class.", "`{text}` 需要通过所属类的对象来使用。"),
                ));
            }
        };
        self.dereference(Expr { at: name.at, ..pointer }, name.at)
    }
}
