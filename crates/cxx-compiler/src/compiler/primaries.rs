//! The expressions that all others are built from: literals, names, casts with a keyword, `new` and `delete`.

use alloc::{string::String, vec::Vec};

use super::expr::{Category, Expr};
use super::initializers::Initializer;
use super::names::Name;
use super::scopes::{Entity, ScopeId};
use super::templates::Argument;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Position, Token, TokenKind, literal, sym};
use crate::vm::{Op, Scalar};

impl Compiler {
    pub(super) fn primary(&mut self) -> Result<Expr> {
        let token = self.peek();
        let at = token.at;
        let constant = |this: &mut Self, ty, bits| Ok(Expr::constant(ty, bits, this.bump().at));
        match (token.kind, token.symbol) {
            (TokenKind::Number, spelling) => {
                let text = self.text(spelling);
                if text.starts_with("0x") && text.contains(['p', 'P']) {
                    return Err(self.unsupported(at, "A hexadecimal float", "十六进制浮点数"));
                }
                if text.contains('_') {
                    return Err(self.unsupported(
                        at,
                        "A literal with a suffix of its own",
                        "自定义后缀的字面量",
                    ));
                }
                let malformed = || {
                    self.error(
                        at,
                        say!(
                            "`{text}` is not a valid number, or is too large.",
                            "`{text}` 不是有效的数字，或者太大。"
                        ),
                    )
                };
                let (scalar, bits) = literal::number(&text).ok_or_else(malformed)?;
                if scalar == Scalar::F64 && text.ends_with(['l', 'L']) {
                    return Err(self.unsupported(at, "`long double`", " `long double`"));
                }
                let is_long_long = text.contains("ll") || text.contains("LL");
                constant(
                    self,
                    if is_long_long { Type::of(scalar).lengthened() } else { Type::of(scalar) },
                    bits,
                )
            }
            (TokenKind::Character, spelling) => match *literal::unescape(&self.text(spelling)) {
                [byte] => constant(self, Type::of(Scalar::Char), Scalar::Char.wrap(byte.into())),
                ref bytes @ [_, _, ..] if bytes.len() <= 4 && bytes.is_ascii() => {
                    Err(self.unsupported(at, "A literal of several characters", "多字符字面量"))
                }
                _ => Err(self.error(at, say!("Single quotes hold one byte.", "单引号中只能有一个字节。"))),
            },
            (TokenKind::String, _) => {
                let bytes = self.string_literal();
                self.text_constant(&bytes, at)
            }
            (_, sym::TRUE | sym::FALSE) => constant(self, Type::BOOL, (token.symbol == sym::TRUE).into()),
            (_, sym::NULLPTR) => constant(self, Type::NULL, 0),
            (_, sym::THIS) => {
                let object = self.bump();
                let object = self.own_object(object)?;
                self.address_of(object, at)
            }
            (_, sym::LPAREN) => self.parenthesised(),
            (_, sym::LBRACKET) => self.lambda(),
            (_, sym::STATIC_CAST | sym::REINTERPRET_CAST | sym::CONST_CAST) => {
                self.bump();
                self.expect(sym::LESS)?;
                let ty = self.in_angles(true, Self::required_type_id)?;
                self.expect(sym::GREATER)?;
                let operand = self.parenthesised()?;
                self.named_cast(token.symbol, Expr { at, ..operand }, ty)
            }
            (_, sym::THROW) => self.throw_expression(),
            (_, sym::DYNAMIC_CAST | sym::ASM | sym::NOEXCEPT) => Err(self.unsupported_keyword()),
            (TokenKind::Word, _)
                if matches!(
                    self.token(self.context.next + 1).kind,
                    TokenKind::String | TokenKind::Character
                ) && matches!(&*self.text(token.symbol), "L" | "u" | "U" | "u8") =>
            {
                Err(self.unsupported(at, "A literal with an encoding prefix", "带编码前缀的字面量"))
            }
            _ if self.starts_name() || self.is(sym::OPERATOR) => {
                let name = self.name()?;
                self.named(&name)
            }
            _ => match self.specifiers()?.ty {
                Some(ty) => self.functional_cast(ty, at),
                None => Err(self.expected("an expression", "表达式")),
            },
        }
    }

    pub(super) fn unsupported_keyword(&self) -> alloc::boxed::Box<crate::Diagnostic> {
        let keyword = self.text(self.ahead(0));
        self.unsupported(self.peek().at, &alloc::format!("`{keyword}`"), &alloc::format!(" `{keyword}`"))
    }

    pub(super) fn parenthesised(&mut self) -> Result<Expr> {
        self.expect(sym::LPAREN)?;
        if self.is(sym::LBRACE) {
            return Err(self.unsupported(self.peek().at, "A statement inside an expression", "语句表达式"));
        }
        let inner = self.in_angles(false, Self::expression)?;
        self.expect(sym::RPAREN)?;
        Ok(inner)
    }

    pub(super) fn string_literal(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        while self.peek().kind == TokenKind::String && self.work <= crate::limits::MAX_COMPILER_WORK {
            let spelling = self.bump().symbol;
            let piece = literal::unescape(&self.text(spelling));
            self.work += piece.len() as u64 / 4;
            bytes.extend(piece);
        }
        bytes
    }

    fn text_constant(&mut self, bytes: &[u8], at: Position) -> Result<Expr> {
        let ty = self.types.array(Type::of(Scalar::Char).with_const(true), bytes.len() as u64 + 1);
        Ok(Expr::of(ty, Category::Place, Op::Constant(self.string(bytes, at)?), at))
    }

    /// What a name that has just been read stands for, with the call that may follow it.
    pub(super) fn named(&mut self, name: &Name) -> Result<Expr> {
        let at = name.token.at;
        let is_called = matches!(self.ahead(0), sym::LPAREN | sym::LAUNCH);
        if let (Some(scope), Some(Entity::Global(_) | Entity::Constant(..) | Entity::Field(..))) =
            (name.qualifier, name.entity)
        {
            self.check_member_access(scope, name.token)?;
        }
        match name.entity {
            Some(Entity::Local(local)) => self.local(local, at),
            Some(Entity::Global(global)) => {
                self.global(*self.private_globals.get(&(global, at.file)).unwrap_or(&global), at)
            }
            Some(Entity::Constant(ty, address)) if self.types.class(ty).is_some() => {
                Ok(Expr::of(ty.with_const(true), Category::Place, Op::Constant(address), at))
            }
            Some(Entity::Constant(ty, bits)) => Ok(Expr::constant(ty, bits, at)),
            Some(Entity::Alias(alias)) => Ok(Expr { at, ..self.aliases[alias as usize].clone() }),
            Some(Entity::Field(..)) if self.is_address_of_member(name) => {
                Err(self.unsupported_member_pointer(at))
            }
            // [expr.prim.id]/2: an operand that is not evaluated needs no object.
            Some(Entity::Field(class, field))
                if self.body().is_unevaluated && (name.qualifier.is_some() || self.own_class().is_none()) =>
            {
                let object =
                    Expr::of(self.types.intern(Shape::Class(class)), Category::Place, Op::Unreachable, at);
                self.field(object, class, field, at)
            }
            Some(Entity::Field(class, field)) => {
                if name.qualifier.is_none()
                    && let Some((scope, _)) = self.locate(field, |_| true)
                {
                    self.check_member_access(scope, name.token)?;
                }
                self.own_object(name.token).and_then(|object| self.field(object, class, field, at))
            }
            Some(Entity::Type(ty)) => self.functional_cast(ty, at),
            Some(Entity::Functions(_)) if is_called => self.named_call(name, None),
            Some(Entity::Functions(_)) => self.function_pointer(name),
            Some(Entity::Template(_)) if matches!(self.ahead(0), sym::LPAREN | sym::LBRACE) => {
                Err(self.unsupported_class_deduction(at))
            }
            Some(Entity::Template(_)) => Err(self.needs_arguments(name.token)),
            None => match self.special_form(name.token)? {
                Some(expr) => Ok(expr),
                None if is_called
                    && name.qualifier.is_none()
                    && self.may_be_associated(name.token.symbol) =>
                {
                    self.named_call(name, None)
                }
                None => Err(self.undeclared(name)),
            },
            Some(_) => {
                let text = self.text(name.token.symbol);
                Err(self.error(at, say!("`{text}` is not a value.", "`{text}` 不是一个值。")))
            }
        }
    }

    /// Whether any namespace has functions of that name, which a call's arguments may lead to.
    pub(super) fn may_be_associated(&self, name: crate::syntax::Symbol) -> bool {
        // A friend is declared only when its class is read.
        let friends = (0..self.tokens.len()).filter(|index| self.tokens[*index].symbol == sym::FRIEND);
        friends
            .flat_map(|index| self.tokens[index..].iter().take_while(|it| it.symbol != sym::LPAREN).last())
            .any(|it| it.symbol == name)
            || self
                .declarations
                .iter()
                .any(|declaration| declaration.head.name.symbol == name && declaration.owner.is_none())
    }

    /// `Type(…)` or `Type{…}`.
    fn functional_cast(&mut self, ty: Type, at: Position) -> Result<Expr> {
        if self.is(sym::LBRACE) {
            let list = self.initializer_clause()?;
            return self.cast(list, ty);
        }
        if !self.is(sym::LPAREN) {
            let name = self.spell(ty);
            return Err(self.error(
                at,
                say!("`{name}` is a type, where a value is needed.", "`{name}` 是类型，而此处需要一个值。"),
            ));
        }
        let mut arguments = self.arguments()?;
        match (arguments.len(), self.types.class(ty)) {
            (0, None) => Ok(Expr::constant(ty.plain(), 0, at)),
            (1, None) => self.cast(Expr { at, ..arguments.remove(0) }, ty),
            _ => self.temporary(ty, at, Initializer::Direct(arguments)),
        }
    }

    /// What the library needs of the compiler and C++ has no words for.
    fn special_form(&mut self, name: Token) -> Result<Option<Expr>> {
        let text = self.text(name.symbol);
        let at = name.at;
        Ok(Some(match &*text {
            "__func__" | "__FUNCTION__" | "__PRETTY_FUNCTION__" => {
                let function =
                    self.body().function.map(|function| self.function_name(function)).unwrap_or_default();
                self.text_constant(function.as_bytes(), at)?
            }
            "__attribute_of_entry" => self.attribute_of_entry(at)?,
            // As a default argument: the variable that the call gives its value to.
            "__declared_name" => self.text_constant(self.text(self.declaring).as_bytes(), at)?,
            "__unsupported" => {
                self.expect(sym::LPAREN)?;
                let what = String::from_utf8_lossy(&self.string_literal()).into_owned();
                return Err(self.unsupported(at, &alloc::format!("`{what}`"), &alloc::format!(" `{what}`")));
            }
            "__type_number" | "__scalar_number" | "__is_plain" | "__is_enum" | "__is_relocatable" => {
                self.expect(sym::LPAREN)?;
                let ty = self.required_type_id()?.plain();
                self.expect(sym::RPAREN)?;
                if !matches!(&*text, "__scalar_number" | "__is_enum") {
                    self.layout_of(ty, at)?;
                }
                let class = self.types.innermost_class(ty);
                let answer = match &*text {
                    "__type_number" => {
                        self.numbered_types.push(ty);
                        ty.0.into()
                    }
                    "__is_plain" => class
                        .is_none_or(|it| !it.needs_construction && !it.needs_copying && !it.needs_destruction)
                        .into(),
                    "__is_relocatable" => class
                        .is_none_or(|it| {
                            !it.has_users_copying && !it.has_users_destructor && !it.may_point_to_itself
                        })
                        .into(),
                    "__is_enum" => matches!(self.types.shape(ty), Shape::Enum(_)).into(),
                    _ => self.types.arithmetic(ty).map_or(u64::MAX, |scalar| scalar as u64),
                };
                Expr::constant(Type::INT, answer, at)
            }
            // `__construct(pointer, arguments…)` and `__destroy(pointer)`.
            "__construct" | "__destroy" => {
                let mut arguments = self.arguments()?;
                if arguments.is_empty() {
                    return Err(self.expected("an argument", "实参"));
                }
                let object = self.dereference(arguments.remove(0), at)?;
                let (first, object) = self.remembered(object)?;
                self.layout_of(object.ty, at)?;
                let rest = if &*text == "__destroy" {
                    self.destroy(&object)?
                } else {
                    self.initialize(&object, Initializer::Direct(arguments))?
                };
                Expr::void([first, rest].concat(), at)
            }
            // The dialect's variables, which any declaration may hide.
            _ => match self.symbols.dialect.variables.iter().find(|(variable, _)| **variable == *text) {
                Some((_, getter)) => self.library_call(getter, None, Vec::new(), at)?,
                None => return Ok(None),
            },
        }))
    }

    /// Calls a function of the library's global scope. A template takes `ty`.
    pub(super) fn library_call(
        &mut self,
        name: &str,
        ty: Option<Type>,
        arguments: Vec<Expr>,
        at: Position,
    ) -> Result<Expr> {
        let found = self.symbols.find(name).and_then(|name| self.own(ScopeId::LIBRARY, name));
        let misplaced = || {
            self.error(
                at,
                say!(
                    "This belongs to the other side: host or device.",
                    "这只能用于另一侧（Host 或 Device）的代码。"
                ),
            )
        };
        let declaration = self.members_of(found).first().copied().ok_or_else(misplaced)?;
        let given: Vec<_> = ty.map(|ty| Some(Argument::Type(ty.plain()))).into_iter().collect();
        let function = self.instance(declaration, &given)?;
        self.call(function, None, arguments, at)
    }

    /// Nothing is ever caught, so a run that reaches a `throw` ends there.
    fn throw_expression(&mut self) -> Result<Expr> {
        let at = self.bump().at;
        self.skip_expression();
        let what = self.text_constant(b"throw", at)?;
        self.library_call("__refuse", None, [what].into(), at)
    }

    pub(super) fn new_expression(&mut self) -> Result<Expr> {
        let at = self.bump().at;
        if self.is(sym::LPAREN) && self.ahead(1) == self.symbols.intern("std") {
            self.skip();
        } else if self.is(sym::LPAREN) {
            return Err(self.unsupported(at, "Placement `new`", "定位 `new`"));
        }
        let specifiers = self.specifiers()?;
        let base = self.required_type(&specifiers)?;
        let ty = self.indirections(base)?;
        if self.eat(sym::LBRACKET) {
            let count = self.in_angles(false, Self::expression)?;
            self.expect(sym::RBRACKET)?;
            if matches!(
                (self.ahead(0), self.ahead(1)),
                (sym::LPAREN, sym::RPAREN) | (sym::LBRACE, sym::RBRACE)
            ) {
                self.skip();
            }
            if matches!(self.ahead(0), sym::LBRACE | sym::LBRACKET) {
                return Err(self.unsupported(
                    at,
                    "`new` of an array with values or with several dimensions",
                    "用 `new` 创建带初值或多维的数组",
                ));
            }
            return self.library_call("__new_array", Some(ty), [count].into(), at);
        }
        let pointer = self.library_call("__new", Some(ty), Vec::new(), at)?;
        let (first, pointer) = self.remembered(pointer)?;
        let (object, initializer) = (
            self.dereference(pointer.clone(), at)?,
            if self.is(sym::ASSIGN) { Initializer::Default } else { self.initializer()? },
        );
        Ok(pointer.after([first, self.initialize(&object, initializer)?].concat()))
    }

    pub(super) fn delete_expression(&mut self) -> Result<Expr> {
        let (at, is_array) = (self.bump().at, self.is(sym::LBRACKET));
        if is_array {
            self.skip();
        }
        let pointer = self.nested(Self::unary)?;
        let ty = self.dereference(pointer.clone(), at)?.ty;
        self.library_call(
            if is_array { "__delete_array" } else { "__delete" },
            Some(ty),
            [pointer].into(),
            at,
        )
    }
}
