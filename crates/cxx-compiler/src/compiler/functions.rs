//! Functions: their declarations and their signatures.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use super::access::Access;
use super::declarators::Parameter;
use super::expr::{Category, Expr};
use super::heads::Head;
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::specifiers::Specifiers;
use super::templates::{Argument, Header};
use super::types::{ClassId, Progress, Special};
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Diagnostic, Result, say};
use crate::syntax::{Position, Token, sym};
use crate::vm::{FunctionId, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DeclarationId(pub u32);

/// Where a function can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
    Kernel,
    Both,
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub head: Head,
    pub scope: ScopeId,
    /// `None` unless it is a template.
    pub header: Option<Header>,
    pub owner: Option<ClassId>,
    pub pattern: Option<Rc<Signature>>,
    pub access: Access,
    pub is_deleted: bool,
}

/// A body that stands apart from its declaration: a method outside its class, or an explicit specialisation.
#[derive(Clone, Debug)]
pub struct Definition {
    pub head: Head,
    pub scope: ScopeId,
    pub headers: Vec<Header>,
}

#[derive(Clone, Debug)]
pub struct Signature {
    pub specifiers: Specifiers,
    pub returns: Type,
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    pub is_const: bool,
    pub object: ObjectCategory,
}

impl Signature {
    pub fn has_same_parameters(&self, other: &Self) -> bool {
        let [first, second] = [self, other].map(|it| it.parameters.iter().map(|it| it.ty.plain()));
        first.eq(second) && self.is_const == other.is_const && self.object == other.object
    }
}

/// The objects that a method may be called on, by its `&` or `&&`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectCategory {
    Any,
    Lvalue,
    Rvalue,
}

/// A declaration with its template arguments, if it has any.
#[derive(Debug)]
pub struct Function {
    pub name: Token,
    pub signature: Rc<Signature>,
    pub side: Side,
    pub(super) declaration: DeclarationId,
    pub(super) arguments: Rc<[Argument]>,
    pub(super) scope: ScopeId,
    /// `auto` until its body has been compiled, if it was declared so.
    pub(super) returns: Type,
    /// Its first argument is where it puts a result of a class type, and the next is `this`.
    pub(super) has_result_slot: bool,
    pub(super) has_this: bool,
    pub(super) wanted_at: Option<Position>,
    pub(super) progress: Progress,
    pub(super) failure: Option<Box<Diagnostic>>,
}

impl Compiler {
    pub fn function(&self, function: FunctionId) -> &Function {
        &self.functions[function.0 as usize]
    }

    pub(super) fn declaration_of(&self, declaration: DeclarationId) -> &Declaration {
        &self.declarations[declaration.0 as usize]
    }

    /// As a reader would name it.
    pub fn function_name(&self, function: FunctionId) -> Rc<str> {
        let Function { name, declaration, .. } = self.function(function);
        match (name.symbol, self.declaration_of(*declaration).owner) {
            (sym::CONSTRUCTOR | sym::DESTRUCTOR, Some(class)) => self.text(self.types[class].name),
            (symbol, _) => self.text(symbol),
        }
    }

    pub(super) fn has_specifier(&self, head: &Head, keyword: crate::syntax::Symbol) -> bool {
        self.tokens[head.start..head.qualified].iter().any(|token| token.symbol == keyword)
    }

    pub(super) fn function_declaration(&mut self, mut head: Head, headers: &[Header]) -> Result<()> {
        let definition = match self.scan_tail(&mut head)?.map(|word| word.symbol) {
            None => Special::Provided,
            Some(sym::DELETE) => Special::Deleted,
            Some(_) => Special::Defaulted,
        };
        let scope = self.context.scope;
        let at = head.name.at;
        let is_friend = self.has_specifier(&head, sym::FRIEND);
        let owner = self.current_class().filter(|_| !is_friend);
        if self.has_specifier(&head, sym::VIRTUAL) {
            return Err(self.unsupported(at, "A virtual function", "虚函数"));
        }
        if head.name.symbol == sym::CONVERSION
            && matches!(self.token(head.unqualified + 1).symbol, sym::NEW | sym::DELETE)
            && definition != Special::Deleted
        {
            return Err(self.unsupported(at, "Overloading `new` or `delete`", "重载 `new` 或 `delete`"));
        }
        if owner.is_some() && self.has_specifier(&head, sym::KERNEL) {
            return Err(
                self.error(at, say!("A kernel cannot be a member of a class.", "核函数不能是类的成员函数。"))
            );
        }
        if head.is_qualified() || headers.last().is_some_and(|header| header.is_empty()) {
            if head.body.is_some() || definition == Special::Defaulted {
                self.definitions.push(Definition { head, scope, headers: headers.into() });
            }
            return Ok(());
        }
        let is_built_in = self.replaced.files.contains(&at.file)
            && self.replaced.functions.contains(&&*self.text(head.name.symbol));
        let mut is_needless =
            definition == Special::Defaulted || is_built_in || (is_friend && head.body.is_none());
        if let Some(class) = owner {
            is_needless |= !self.note_special_member(class, &mut head, headers, definition);
        }
        if is_needless {
            return Ok(());
        }
        let home = if is_friend { self.namespace_around(scope) } else { scope };
        self.check_redefinition(home, &head, headers)?;
        self.declarations.push(Declaration {
            head,
            scope,
            header: headers.last().cloned(),
            owner,
            pattern: None,
            access: self.current_access(),
            is_deleted: definition == Special::Deleted,
        });
        self.note_declaration(home, head.name, self.end_of_declarator(&head));
        self.add_overload(home, head.name.symbol, DeclarationId(self.declarations.len() as u32 - 1));
        Ok(())
    }

    /// Notes what a constructor, a destructor or an assignment means for its class. Returns whether it can be called.
    fn note_special_member(
        &mut self,
        id: ClassId,
        head: &mut Head,
        headers: &[Header],
        definition: Special,
    ) -> bool {
        let is_constructor = head.name.symbol == self.types[id].name;
        let may_copy = headers.is_empty() && (is_constructor || head.name.symbol == sym::ASSIGN);
        let copied = if may_copy { self.own_class_parameter(id, head) } else { None };
        let has_no_parameters = matches!(self.token(head.parameters + 1).symbol, sym::RPAREN | sym::VOID);
        let is_empty = head.body.is_some_and(|body| self.token(body + 1).symbol == sym::RBRACE);
        let is_provided = definition == Special::Provided;
        let class = &mut self.types[id];
        if let Some(category) = copied {
            let copying =
                if is_constructor { &mut class.copy_constructors } else { &mut class.copy_assignments };
            if category != ObjectCategory::Rvalue {
                copying.from_lvalue = definition;
            }
            if category != ObjectCategory::Lvalue {
                copying.from_rvalue = definition;
            }
            class.needs_copying |= definition != Special::Defaulted;
            class.has_users_copying |= is_provided && head.name.at.is_users();
            class.is_pod &= !is_provided;
            if !is_provided {
                return false;
            }
        }
        if is_constructor {
            head.name.symbol = sym::CONSTRUCTOR;
            class.has_defaulted_constructor |= definition == Special::Defaulted && has_no_parameters;
            class.needs_construction |= definition != Special::Defaulted;
            // A template may be a better match than the copy constructor.
            class.needs_copying |= !headers.is_empty() && head.name.at.is_users();
        } else if head.name.symbol == sym::DESTRUCTOR {
            class.declares_destructor = true;
            class.is_pod &= !is_provided;
            if is_empty || !is_provided {
                return false;
            }
            class.needs_destruction = true;
            class.has_users_destructor |= head.name.at.is_users();
        } else if head.name.symbol == sym::ASSIGN {
            class.needs_copying |= !headers.is_empty() && head.name.at.is_users();
        }
        true
    }

    /// What the function of `head` takes, if its only required parameter is an object of `class`.
    fn own_class_parameter(&self, class: ClassId, head: &Head) -> Option<ObjectCategory> {
        let symbol = |index: usize| self.token(index).symbol;
        let mut index = head.parameters + 1;
        while matches!(symbol(index), sym::CONST | sym::SCOPE) || symbol(index + 1) == sym::SCOPE {
            index += 1;
        }
        let Some(Entity::Type(ty)) = self.peek_name(symbol(index)) else { return None };
        let arguments = self.after_angles(index + 1);
        // `Name<T>` is the class itself only with the parameters of its template.
        let is_own = |inner: usize| !self.token(inner).is_name() || self.is_template_parameter(symbol(inner));
        if self.types.class_id(ty) != Some(class) || !(index + 1..arguments.unwrap_or(0)).all(is_own) {
            return None;
        }
        index = arguments.unwrap_or(index + 1);
        index += usize::from(symbol(index) == sym::CONST);
        let rest = &self.tokens[index..self.after(head.parameters)];
        let count = |wanted| rest.iter().filter(|it| it.symbol == wanted).count();
        match symbol(index) {
            _ if count(sym::COMMA) > count(sym::ASSIGN) => None,
            sym::AMP => Some(ObjectCategory::Lvalue),
            sym::AND => Some(ObjectCategory::Rvalue),
            sym::STAR | sym::SCOPE => None,
            _ => Some(ObjectCategory::Any),
        }
    }

    fn check_redefinition(&mut self, scope: ScopeId, head: &Head, headers: &[Header]) -> Result<()> {
        let (Some(body), [], true) = (head.body, headers, head.name.at.is_users()) else { return Ok(()) };
        let earlier = self.members_of(self.own(scope, head.name.symbol));
        self.work += earlier.len() as u64;
        let spelling = |head: &Head, body| self.tokens[head.start..body].iter().map(|token| token.symbol);
        let mut earlier = earlier.iter().map(|it| self.declaration_of(*it)).filter(|it| {
            it.header.is_none() && it.scope == self.context.scope && it.head.name.at.file == head.name.at.file
        });
        if earlier
            .any(|it| it.head.body.is_some_and(|other| spelling(&it.head, other).eq(spelling(head, body))))
        {
            let text = self.text(self.token(head.unqualified).symbol);
            return Err(self.error(head.name.at, say!("`{text}` is defined twice.", "`{text}` 被重复定义。")));
        }
        Ok(())
    }

    /// Parses a function's declaration, from its first specifier.
    pub(super) fn signature(&mut self, head: &Head, is_constructor: bool) -> Result<Signature> {
        let specifiers = self.specifiers_before(head.qualified)?;
        let returns = match head.name.symbol {
            _ if is_constructor => Type::VOID,
            sym::DESTRUCTOR => Type::VOID,
            sym::CONVERSION => {
                self.context.next = head.unqualified + 1;
                self.required_type_id()?
            }
            _ => {
                let base = self.required_type(&specifiers)?;
                let returns = self.indirections(base)?;
                while self.context.next < head.qualified && self.attribute(&mut Specifiers::default())? {}
                if self.context.next != head.qualified {
                    self.expect(sym::SEMICOLON)?;
                }
                returns
            }
        };
        self.context.next = head.parameters;
        let (parameters, is_variadic) = self.parameters()?;
        let is_const = self.is(sym::CONST);
        let object = match self.ahead(is_const.into()) {
            sym::AMP => ObjectCategory::Lvalue,
            sym::AND => ObjectCategory::Rvalue,
            _ => ObjectCategory::Any,
        };
        let mut signature = Signature { specifiers, returns, parameters, is_variadic, is_const, object };
        self.trailing_return(&mut signature)?;
        Ok(signature)
    }

    /// Reads what follows a parameter list. A result that has to be deduced becomes plain `auto`.
    pub(super) fn trailing_return(&mut self, signature: &mut Signature) -> Result<()> {
        while matches!(
            self.ahead(0),
            sym::CONST
                | sym::NOEXCEPT
                | sym::MUTABLE
                | sym::CONSTEXPR
                | sym::DEVICE
                | sym::AMP
                | sym::AND
                | sym::LPAREN
        ) {
            self.skip();
        }
        if self.eat(sym::ARROW) {
            // It may name the parameters and `this`, for their types.
            let outer = self.context.scope;
            let scope = self.new_scope(outer, ScopeKind::Block);
            let at = self.peek().at;
            let owner =
                self.enclosing(outer).map(|it| self.scope(it).kind).find(|kind| *kind != ScopeKind::Template);
            if let Some(ScopeKind::Class(class)) = owner {
                let object = self.types.intern(Shape::Class(class)).with_const(signature.is_const);
                let pointer = Expr::of(self.types.pointer(object), Category::Value, Op::Unreachable, at);
                self.bind_alias(scope, sym::THIS, pointer);
            }
            for (name, ty) in signature.parameters.iter().filter_map(|it| Some((it.name?, it.ty))) {
                let variable = self.through_reference(Expr::of(ty, Category::Place, Op::Unreachable, at));
                self.bind_alias(scope, name.symbol, variable);
            }
            self.context.scope = scope;
            let returns = self.required_type_id();
            self.context.scope = outer;
            signature.returns = returns?;
        }
        if signature.returns.plain() == Type::AUTO {
            signature.returns = Type::AUTO;
        }
        Ok(())
    }

    /// The signature of a function template, with placeholders.
    pub(super) fn pattern(&mut self, id: DeclarationId) -> Result<Rc<Signature>> {
        if let Some(pattern) = &self.declaration_of(id).pattern {
            return Ok(pattern.clone());
        }
        let Declaration { head, scope, header, .. } = self.declaration_of(id).clone();
        let pattern = self.as_pattern(&header.unwrap_or_default(), scope, head.parameters, |this| {
            let (parameters, is_variadic) = this.parameters()?;
            Ok(Rc::new(Signature {
                specifiers: Specifiers::default(),
                returns: Type::OPAQUE,
                parameters,
                is_variadic,
                is_const: false,
                object: ObjectCategory::Any,
            }))
        })?;
        self.declarations[id.0 as usize].pattern = Some(pattern.clone());
        Ok(pattern)
    }

    /// The function that a declaration is with these template arguments. Its body is not compiled yet.
    pub(super) fn instance(&mut self, id: DeclarationId, given: &[Option<Argument>]) -> Result<FunctionId> {
        let known: Rc<[Argument]> = given.iter().map(|it| it.unwrap_or(Argument::Placeholder(0))).collect();
        if let Some(function) = self.function_instances.get(&(id, known.clone())) {
            return Ok(*function);
        }
        let Declaration { head, scope, header, .. } = self.declaration_of(id).clone();
        let (scope, arguments) = match &header {
            Some(header) => {
                self.bind_arguments(header, scope, given, Token { at: self.wanted_at, ..head.name })?
            }
            None => (scope, Rc::default()),
        };
        let function = match self.function_instances.get(&(id, arguments.clone())) {
            Some(function) => *function,
            None => {
                let signature = self.elsewhere(head.start, scope, |this| {
                    this.signature(&head, head.name.symbol == sym::CONSTRUCTOR)
                })?;
                self.new_function(id, arguments.clone(), scope, signature)?
            }
        };
        self.function_instances.insert((id, arguments), function);
        self.function_instances.insert((id, known), function);
        Ok(function)
    }

    pub(super) fn new_function(
        &mut self,
        declaration: DeclarationId,
        arguments: Rc<[Argument]>,
        scope: ScopeId,
        signature: Signature,
    ) -> Result<FunctionId> {
        let Declaration { head, owner, .. } = self.declaration_of(declaration);
        let specifiers = signature.specifiers;
        let side = match (specifiers.is_device, specifiers.is_host) {
            _ if specifiers.is_kernel => Side::Kernel,
            _ if specifiers.is_constexpr => Side::Both,
            (true, false) => Side::Device,
            (false, true) => Side::Host,
            (false, false) if head.name.at.is_users() => Side::Host,
            _ => Side::Both,
        };
        let name = head.name;
        let has_this = owner.is_some() && !specifiers.is_static;
        let returns = signature.returns;
        if side == Side::Kernel {
            self.check_kernel(name, &signature)?;
        }
        if self
            .types
            .referent(returns)
            .or(self.types.pointee(returns))
            .is_some_and(|inner| inner.plain() == Type::AUTO)
        {
            return Err(self.unsupported(
                name.at,
                "A result of type `auto&` or `auto*`",
                " `auto&` 或 `auto*` 类型的返回值",
            ));
        }
        let has_result_slot = returns == Type::AUTO || self.types.class(returns).is_some();
        let signature = Rc::new(signature);
        self.functions.push(Function {
            name,
            signature,
            side,
            declaration,
            arguments,
            scope,
            returns,
            has_result_slot,
            has_this,
            wanted_at: None,
            progress: Progress::Waiting,
            failure: None,
        });
        self.routines.push(None);
        Ok(FunctionId(self.functions.len() as u32 - 1))
    }

    fn check_kernel(&self, name: Token, signature: &Signature) -> Result<()> {
        let text = self.text(name.symbol);
        if signature.returns != Type::VOID {
            let message =
                say!("The kernel `{text}` must return void.", "核函数 `{text}` 的返回类型必须是 void。");
            return Err(self.error(name.at, message).hint((self.symbols.dialect.kernel_result_hint)()));
        }
        match signature
            .parameters
            .iter()
            .find(|it| matches!(self.types.shape(it.ty), Shape::Reference { .. }))
        {
            Some(reference) => Err(self.error(
                reference.name.unwrap_or(name).at,
                say!("A kernel's parameter cannot be a reference.", "核函数的形参不能是引用。"),
            )),
            None => Ok(()),
        }
    }
}
