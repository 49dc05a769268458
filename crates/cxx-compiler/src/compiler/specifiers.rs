//! The specifiers that start a declaration: its base type, and the qualifiers around that in any order.

use super::bodies::Body;
use super::expr::{Category, Expr};
use super::scopes::Entity;
use super::{Compiler, Side, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Symbol, sym};
use crate::vm::Scalar;

#[derive(Clone, Copy, Debug, Default)]
pub struct Specifiers {
    pub ty: Option<Type>,
    pub is_static: bool,
    pub is_extern: bool,
    pub is_constexpr: bool,
    pub is_typedef: bool,
    pub is_explicit: bool,
    pub is_mutable: bool,
    /// Its type is known to depend on a template parameter.
    pub is_dependent: bool,
    pub is_kernel: bool,
    pub is_device: bool,
    pub is_host: bool,
    pub is_in_local_memory: bool,
    pub is_packed: bool,
    /// The last of the dialect's attribute keywords, among the compiler's recorded attributes.
    pub last_attribute: Option<u32>,
    pub align: u64,
}

/// The keywords of a fundamental type.
#[derive(Default)]
struct Words {
    base: Option<Type>,
    sign: Option<Symbol>,
    width: Option<Symbol>,
    is_long_long: bool,
}

impl Words {
    fn ty(&self) -> Option<Type> {
        let integer = |signed, unsigned| {
            Some(Type::of(if self.sign == Some(sym::UNSIGNED) { unsigned } else { signed }))
        };
        match (self.base, self.width) {
            (Some(base), _) if base == Type::of(Scalar::Char) && self.sign.is_some() => {
                integer(Scalar::I8, Scalar::U8)
            }
            (Some(base), _) if base != Type::INT => Some(base),
            (_, Some(sym::SHORT)) => integer(Scalar::I16, Scalar::U16),
            (_, Some(_)) if self.is_long_long => integer(Scalar::I64, Scalar::U64).map(Type::lengthened),
            (_, Some(_)) => integer(Scalar::I64, Scalar::U64),
            (None, None) if self.sign.is_none() => None,
            _ => integer(Scalar::I32, Scalar::U32),
        }
    }
}

pub fn fundamental(keyword: Symbol) -> Option<Type> {
    Some(match keyword {
        sym::VOID => Type::VOID,
        sym::AUTO => Type::AUTO,
        sym::BOOL => Type::BOOL,
        sym::INT => Type::INT,
        sym::CHAR => Type::of(Scalar::Char),
        sym::FLOAT => Type::of(Scalar::F32),
        sym::DOUBLE => Type::of(Scalar::F64),
        sym::HALF => Type::of(Scalar::F16),
        sym::BFLOAT16 => Type::of(Scalar::Bf16),
        _ => return None,
    })
}

impl Compiler {
    /// Reads specifiers up to token `end`. It stops before a name that is no type, so the type may be `None`.
    pub(super) fn specifiers_before(&mut self, end: usize) -> Result<Specifiers> {
        let mut found = Specifiers::default();
        let mut words = Words::default();
        let mut is_const = false;
        while self.context.next < end {
            let token = self.peek();
            let has_type = words.ty().is_some();
            match token.symbol {
                sym::CONST => is_const = true,
                sym::CONSTEXPR => found.is_constexpr = true,
                sym::STATIC => found.is_static = true,
                sym::EXTERN => found.is_extern = true,
                sym::TYPEDEF => found.is_typedef = true,
                sym::MUTABLE => found.is_mutable = true,
                sym::EXPLICIT => found.is_explicit = true,
                sym::KERNEL => found.is_kernel = true,
                sym::DEVICE => found.is_device = true,
                sym::HOST => found.is_host = true,
                sym::LOCAL_MEMORY => found.is_in_local_memory = true,
                sym::INLINE | sym::VOLATILE | sym::REGISTER | sym::TYPENAME | sym::FRIEND => {}
                sym::SIGNED | sym::UNSIGNED => words.sign = Some(token.symbol),
                sym::LONG if self.ahead(1) == sym::DOUBLE => {
                    return Err(self.unsupported(token.at, "`long double`", " `long double`"));
                }
                sym::SHORT | sym::LONG => {
                    words.is_long_long = words.width.replace(token.symbol) == Some(sym::LONG)
                }
                sym::VIRTUAL => return Err(self.unsupported(token.at, "A virtual function", "虚函数")),
                _ if token.kind == crate::syntax::TokenKind::String && found.is_extern => {}
                keyword if words.base.is_none() && fundamental(keyword).is_some() => {
                    words.base = fundamental(keyword)
                }
                symbol => {
                    match symbol {
                        _ if symbol.is_attribute_keyword() => self.attribute_keyword(&mut found)?,
                        _ if self.attribute(&mut found)? => {}
                        _ if words.sign.is_some() && &*self.text(symbol) == "__int128" => {
                            return Err(self.unsupported_keyword());
                        }
                        _ if has_type => break,
                        sym::CLASS | sym::STRUCT | sym::UNION => words.base = Some(self.class_specifier()?),
                        sym::ENUM => words.base = Some(self.enum_specifier()?),
                        sym::DECLTYPE if !self.starts_name() => words.base = Some(self.decltype()?),
                        _ if self.starts_name() => match self.type_name()? {
                            Some(ty) => words.base = Some(ty),
                            None => break,
                        },
                        _ => break,
                    }
                    continue;
                }
            }
            self.bump();
        }
        found.ty = words.ty().map(|ty| ty.with_const(is_const && self.types.referent(ty).is_none()));
        Ok(found)
    }

    pub(super) fn specifiers(&mut self) -> Result<Specifiers> {
        self.nested(|this| this.specifiers_before(usize::MAX))
    }

    /// The type of `specifiers`, or why there is none at the cursor.
    pub(super) fn required_type(&mut self, specifiers: &Specifiers) -> Result<Type> {
        if let Some(ty) = specifiers.ty {
            return Ok(ty);
        }
        if !self.starts_name() {
            return Err(self.expected("a type", "类型"));
        }
        let name = self.name()?;
        let text = self.text(name.token.symbol);
        Err(match name.entity {
            None => self.undeclared(&name),
            Some(Entity::Template(_)) => self.needs_arguments(name.token),
            Some(_) => self.error(name.token.at, say!("`{text}` is not a type.", "`{text}` 不是类型。")),
        })
    }

    /// Reads a name if it is a type's.
    fn type_name(&mut self) -> Result<Option<Type>> {
        let start = self.context.next;
        let is_plain_value = self.ahead(1) != sym::SCOPE
            && self.peek().is_name()
            && !matches!(
                self.peek_name(self.peek().symbol),
                Some(Entity::Type(_) | Entity::Template(_) | Entity::Refused(_))
            );
        if !is_plain_value {
            match self.name()?.entity {
                Some(Entity::Type(ty)) => return Ok(Some(ty)),
                // `Allocator allocator;`
                Some(Entity::Template(template))
                    if self.peek().is_name() && self.has_only_defaults(template) =>
                {
                    if let Entity::Type(ty) =
                        self.instantiate(template, alloc::vec::Vec::new(), self.peek().at)?
                    {
                        return Ok(Some(ty));
                    }
                }
                // `vector copy = other;` takes its arguments from the initialiser.
                Some(Entity::Template(_)) if self.peek().is_name() => match (self.ahead(1), self.ahead(2)) {
                    (sym::ASSIGN, sym::LBRACE) | (sym::LBRACE | sym::LPAREN, _) => {
                        return Err(self.unsupported_class_deduction(self.token(start).at));
                    }
                    (sym::ASSIGN, _) => return Ok(Some(Type::AUTO)),
                    _ => {}
                },
                _ => {}
            }
        }
        self.context.next = start;
        Ok(None)
    }

    /// Reads `[[…]]`, `__attribute__((…))` or `alignas(…)`. Only those that change a layout count.
    pub(super) fn attribute(&mut self, found: &mut Specifiers) -> Result<bool> {
        match (self.ahead(0), self.ahead(1), self.ahead(2)) {
            (sym::LBRACKET, sym::LBRACKET, _) => self.skip(),
            (sym::ALIGNAS, sym::LPAREN, _) => {
                self.bump();
                found.align = found.align.max(self.alignment()?);
            }
            (sym::ATTRIBUTE, sym::LPAREN, sym::LPAREN) => {
                let end = self.after(self.context.next + 1);
                self.context.next += 3;
                while !self.is_boundary(self.context.next) {
                    let word = self.text(self.ahead(0));
                    self.skip();
                    match word.trim_matches('_') {
                        "packed" => found.is_packed = true,
                        "aligned" if self.is(sym::LPAREN) => found.align = self.alignment()?,
                        _ => {}
                    }
                }
                self.context.next = end;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn alignment(&mut self) -> Result<u64> {
        let at = self.bump().at;
        let align = match self.type_id()? {
            Some(ty) => self.layout_of(ty, at)?.1,
            None => self.in_angles(false, Self::constant_integer)?,
        };
        self.expect(sym::RPAREN)?;
        if !align.is_power_of_two() || align > 4096 {
            return Err(self.error(
                at,
                say!("An alignment is a power of two, up to 4096.", "对齐值必须是不超过 4096 的 2 的幂。"),
            ));
        }
        Ok(align)
    }

    /// [dcl.type.simple]/4.
    pub(super) fn decltype(&mut self) -> Result<Type> {
        let at = self.bump().at;
        if self.context.is_pattern {
            self.skip();
            return Ok(Type::OPAQUE);
        }
        if self.ahead(1) == sym::AUTO {
            return Err(self.unsupported(at, "`decltype(auto)`", " `decltype(auto)`"));
        }
        self.refuse_volatile_operand(self.context.next)?;
        let is_name = self.is_name_or_member(self.context.next + 1);
        let operand = self.unevaluated(Self::parenthesised)?;
        Ok(match (operand.declared_as.filter(|_| is_name), &operand.category) {
            (Some(declared), _) => declared,
            (_, Category::Place) => self.types.reference(operand.ty, false),
            (_, Category::Expiring) => self.types.reference(operand.ty, true),
            _ => operand.ty,
        })
    }

    /// Whether the expression from token `start` to the end of its group is a name or a member access.
    fn is_name_or_member(&self, start: usize) -> bool {
        let mut index = start;
        let mut ends_in_name = false;
        while !self.is_boundary(index) {
            let token = self.token(index);
            let angles = self.after_angles(index).filter(|_| self.may_be_template(index - 1));
            let is_postfix = matches!(
                token.symbol,
                sym::SCOPE | sym::DOT | sym::ARROW | sym::LPAREN | sym::LBRACKET | sym::LBRACE
            );
            if angles.is_none() && !is_postfix && token.kind != crate::syntax::TokenKind::Word {
                return false;
            }
            let is_member =
                matches!(self.token(index - 1).symbol, sym::SCOPE | sym::DOT | sym::ARROW | sym::TEMPLATE);
            ends_in_name =
                (token.is_name() && (index == start || is_member)) || (angles.is_some() && ends_in_name);
            index = angles.unwrap_or(self.after(index));
        }
        ends_in_name
    }

    /// Parses an operand for its type alone. It captures nothing, and may name a field without an object.
    pub(super) fn unevaluated(&mut self, parse: fn(&mut Self) -> Result<Expr>) -> Result<Expr> {
        self.bodies.push(Body { is_unevaluated: true, ..Body::new(None, Type::VOID, Side::Both) });
        let operand = self.nested(parse);
        self.bodies.pop();
        operand
    }

    /// Whether the specifiers from token `start` to the cursor are a parameter of a template, or a template with one
    /// among its arguments.
    pub(super) fn is_dependent_type(&self, start: usize) -> bool {
        let tokens = start..self.context.next;
        self.token(start).at.is_users()
            && self.tokens[tokens.clone()].iter().all(|it| !matches!(it.symbol, sym::LBRACE | sym::LPAREN))
            && self.names_template_parameter(tokens)
    }

    /// Refuses the group that opens at token `open` if it names something that is declared `volatile` before it.
    fn refuse_volatile_operand(&mut self, open: usize) -> Result<()> {
        if !self.token(open).at.is_users() {
            return Ok(());
        }
        self.work += open as u64 / 256;
        let operand = &self.tokens[open..self.after(open)];
        for index in (0..open).filter(|index| self.tokens[*index].symbol == sym::VOLATILE) {
            let declarator = self.tokens[index..open].iter().take_while(|it| {
                it.kind == crate::syntax::TokenKind::Word
                    || matches!(it.symbol, sym::STAR | sym::AMP | sym::SCOPE)
            });
            if declarator
                .last()
                .is_some_and(|name| name.is_name() && operand.iter().any(|it| it.symbol == name.symbol))
            {
                return self.refuse_volatile(index..open);
            }
        }
        Ok(())
    }

    /// `volatile` is no part of a type here, so it is refused where types are compared.
    pub(super) fn refuse_volatile(&self, tokens: core::ops::Range<usize>) -> Result<()> {
        match self.tokens[tokens].iter().find(|it| it.symbol == sym::VOLATILE) {
            Some(token) => {
                Err(self.unsupported(token.at, "Telling types apart by `volatile`", "按 `volatile` 区分类型"))
            }
            None => Ok(()),
        }
    }
}
