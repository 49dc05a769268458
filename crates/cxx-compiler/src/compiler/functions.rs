//! Functions: their declarations and their signatures.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use super::declarators::Parameter;
use super::heads::Head;
use super::scopes::ScopeId;
use super::specifiers::Specifiers;
use super::templates::{Argument, Header};
use super::types::{ClassId, Progress};
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Diagnostic, Result, say};
use crate::syntax::{Position, Token, sym};
use crate::vm::FunctionId;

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
        let (assigned, scope, at) = (self.scan_tail(&mut head)?, self.context.scope, head.name.at);
        let is_friend = self.has_specifier(&head, sym::FRIEND);
        let owner = self.current_class().filter(|_| !is_friend);
        if self.has_specifier(&head, sym::VIRTUAL) {
            return Err(self.unsupported(at, "A virtual function", "虚函数"));
        }
        if owner.is_some() && self.has_specifier(&head, sym::KERNEL) {
            return Err(
                self.error(at, say!("A kernel cannot be a member of a class.", "核函数不能是类的成员函数。"))
            );
        }
        if head.is_qualified() || headers.last().is_some_and(|header| header.is_empty()) {
            self.definitions.extend(head.body.map(|_| Definition { head, scope, headers: headers.into() }));
            return Ok(());
        }
        let is_built_in = self.replaced.files.contains(&at.file)
            && self.replaced.functions.contains(&&*self.text(head.name.symbol));
        let mut is_needless = assigned.is_some() || is_built_in || (is_friend && head.body.is_none());
        if let Some(class) = owner {
            is_needless |= !self.note_special_member(class, &mut head, assigned);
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
        });
        self.add_overload(home, head.name.symbol, DeclarationId(self.declarations.len() as u32 - 1));
        Ok(())
    }

    /// Notes what a constructor, a destructor or an assignment means for its class. Returns whether it does anything.
    fn note_special_member(&mut self, class: ClassId, head: &mut Head, assigned: Option<Token>) -> bool {
        let name = self.types[class].name;
        let parameters = &self.tokens[head.parameters + 1..self.after(head.parameters) - 1];
        let has = |symbol| parameters.iter().any(|token| token.symbol == symbol);
        let takes_own_class =
            parameters.iter().find(|token| token.is_name()).is_some_and(|first| first.symbol == name)
                && has(sym::AMP)
                && !has(sym::COMMA);
        let is_empty = head.body.is_some_and(|body| self.token(body + 1).symbol == sym::RBRACE);
        let (has_no_parameters, class) = (parameters.is_empty(), &mut self.types[class]);
        match head.name.symbol {
            symbol if assigned.is_some() => {
                class.has_defaulted_constructor |= symbol == name && has_no_parameters
            }
            symbol if symbol == name => {
                head.name.symbol = sym::CONSTRUCTOR;
                class.needs_construction = true;
                class.has_copy_constructor |= takes_own_class;
                class.needs_copying |= takes_own_class;
            }
            sym::DESTRUCTOR if is_empty => return false,
            sym::DESTRUCTOR => {
                (class.needs_destruction, class.has_users_destructor) =
                    (true, class.has_users_destructor || head.name.at.is_users())
            }
            sym::ASSIGN => class.needs_copying |= takes_own_class,
            _ => {}
        }
        true
    }

    fn check_redefinition(&mut self, scope: ScopeId, head: &Head, headers: &[Header]) -> Result<()> {
        let (Some(body), [], true) = (head.body, headers, head.name.at.is_users()) else { return Ok(()) };
        let earlier = self.members_of(self.own(scope, head.name.symbol));
        self.work += earlier.len() as u64;
        let spelling = |head: &Head, body| self.tokens[head.start..body].iter().map(|token| token.symbol);
        let mut earlier = earlier
            .iter()
            .map(|it| self.declaration_of(*it))
            .filter(|it| it.header.is_none() && it.head.name.at.file == head.name.at.file);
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
        Ok(Signature {
            specifiers,
            returns: self.trailing_return(returns)?,
            parameters,
            is_variadic,
            is_const,
        })
    }

    /// Reads what follows a parameter list. A result that has to be deduced is plain `auto`.
    pub(super) fn trailing_return(&mut self, declared: Type) -> Result<Type> {
        while matches!(
            self.ahead(0),
            sym::CONST | sym::NOEXCEPT | sym::MUTABLE | sym::CONSTEXPR | sym::DEVICE | sym::AMP | sym::LPAREN
        ) {
            self.skip();
        }
        Ok(match self.eat(sym::ARROW) {
            // It names the parameters, and the body gives the same type.
            true if self.is(sym::DECLTYPE) => {
                self.context.next = self.after(self.context.next + 1);
                Type::AUTO
            }
            true => self.required_type_id()?,
            false => {
                if declared.plain() == Type::AUTO {
                    Type::AUTO
                } else {
                    declared
                }
            }
        })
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
        let (Declaration { head, owner, .. }, specifiers) =
            (self.declaration_of(declaration), signature.specifiers);
        let side = match (specifiers.is_device, specifiers.is_host) {
            _ if specifiers.is_kernel => Side::Kernel,
            _ if specifiers.is_constexpr => Side::Both,
            (true, false) => Side::Device,
            (false, true) => Side::Host,
            (false, false) if head.name.at.is_users() => Side::Host,
            _ => Side::Both,
        };
        let (name, has_this, returns) =
            (head.name, owner.is_some() && !specifiers.is_static, signature.returns);
        if side == Side::Kernel {
            self.check_kernel(name, &signature)?;
        }
        if signature.is_variadic && name.at.is_users() {
            return Err(self.unsupported(name.at, "A function with `...`", "带 `...` 的变参函数"));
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
