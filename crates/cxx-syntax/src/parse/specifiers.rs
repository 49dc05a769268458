//! The specifiers that a declaration starts with, and attributes ([dcl.spec], [dcl.attr]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::{Result, say};

use super::Parser;
use super::names::Context;
use crate::tree::{Arithmetic, Expr, LayoutAttributes, Name, Qualifiers, Specifiers, Tag, TypeExpr, Word};
use crate::{Symbol, sym};

pub(super) struct ReadSpecifiers {
    pub specifiers: Specifiers,
    pub ty: Rc<TypeExpr>,
    pub tag: Option<Tag>,
}

/// The keywords of an arithmetic type, which come in any order.
#[derive(Default)]
struct TypeWords {
    base: Option<Symbol>,
    sign: Option<Symbol>,
    longs: u8,
    is_short: bool,
}

impl TypeWords {
    fn is_empty(&self) -> bool {
        self.base.is_none() && self.sign.is_none() && self.longs == 0 && !self.is_short
    }

    /// `None` if they make no type.
    fn ty(&self, first: Word) -> Option<TypeExpr> {
        let opaque = |symbol| Some(TypeExpr::Opaque(Word { symbol, ..first }));
        use Arithmetic::*;
        let signed_or = |signed, unsigned| if self.sign == Some(sym::UNSIGNED) { unsigned } else { signed };
        let is_bare = self.sign.is_none() && self.longs == 0 && !self.is_short;
        Some(TypeExpr::Arithmetic(match (self.base.unwrap_or(sym::INT), self.longs, self.is_short) {
            (sym::INT, 0, true) => signed_or(Short, UnsignedShort),
            (sym::INT, 0, false) => signed_or(Int, UnsignedInt),
            (sym::INT, 1, false) => signed_or(Long, UnsignedLong),
            (sym::INT, 2, false) => signed_or(LongLong, UnsignedLongLong),
            (sym::CHAR, 0, false) if !is_bare => signed_or(SignedChar, UnsignedChar),
            (sym::DOUBLE, 1, false) if self.sign.is_none() => return opaque(sym::LONG_DOUBLE),
            (sym::INT128, 0, false) if self.sign == Some(sym::UNSIGNED) => {
                return opaque(sym::UNSIGNED_INT128);
            }
            (sym::INT128, 0, false) => return opaque(sym::INT128),
            _ if !is_bare => return None,
            (sym::VOID, ..) => return Some(TypeExpr::Void),
            (sym::AUTO, ..) => return Some(TypeExpr::Auto),
            (sym::CHAR, ..) => Char,
            (sym::BOOL, ..) => Bool,
            (sym::HALF, ..) => Float16,
            (sym::BFLOAT16, ..) => BFloat16,
            (sym::FLOAT, ..) => Float,
            _ => Double,
        }))
    }
}

pub(super) fn is_type_keyword(symbol: Symbol) -> bool {
    matches!(
        symbol,
        sym::VOID
            | sym::AUTO
            | sym::BOOL
            | sym::CHAR
            | sym::INT
            | sym::SHORT
            | sym::LONG
            | sym::SIGNED
            | sym::UNSIGNED
            | sym::FLOAT
            | sym::DOUBLE
            | sym::HALF
            | sym::BFLOAT16
            | sym::INT128
    )
}

pub(super) fn qualifier(symbol: Symbol) -> Option<Qualifiers> {
    match symbol {
        sym::CONST => Some(Qualifiers::CONST),
        sym::VOLATILE => Some(Qualifiers::VOLATILE),
        sym::GLOBAL_MEMORY => Some(Qualifiers::GLOBAL_MEMORY),
        sym::LOCAL_MEMORY => Some(Qualifiers::LOCAL_MEMORY),
        _ => None,
    }
}

pub(super) fn qualified(ty: Rc<TypeExpr>, qualifiers: Qualifiers) -> Rc<TypeExpr> {
    if qualifiers == Qualifiers::NONE { ty } else { Rc::new(TypeExpr::Qualified(ty, qualifiers)) }
}

fn flag(specifiers: &mut Specifiers, symbol: Symbol) -> Option<&mut bool> {
    Some(match symbol {
        sym::TYPEDEF => &mut specifiers.is_typedef,
        sym::STATIC => &mut specifiers.is_static,
        sym::EXTERN => &mut specifiers.is_extern,
        sym::INLINE => &mut specifiers.is_inline,
        sym::CONSTEXPR => &mut specifiers.is_constexpr,
        sym::VIRTUAL => &mut specifiers.is_virtual,
        sym::EXPLICIT => &mut specifiers.is_explicit,
        sym::FRIEND => &mut specifiers.is_friend,
        sym::MUTABLE => &mut specifiers.is_mutable,
        sym::KERNEL => &mut specifiers.is_kernel,
        sym::DEVICE => &mut specifiers.is_device,
        sym::HOST => &mut specifiers.is_host,
        _ => return None,
    })
}

impl Parser<'_> {
    /// Whether the next token is a keyword that specifiers can start with.
    pub(super) fn starts_specifier(&self) -> bool {
        let symbol = self.ahead(0);
        symbol.is_keyword()
            && (is_type_keyword(symbol)
                || qualifier(symbol).is_some()
                || flag(&mut Specifiers::default(), symbol).is_some()
                || symbol.is_attribute_keyword()
                || matches!(
                    symbol,
                    sym::CLASS
                        | sym::STRUCT
                        | sym::UNION
                        | sym::ENUM
                        | sym::TYPENAME
                        | sym::DECLTYPE
                        | sym::REGISTER
                        | sym::ALIGNAS
                        | sym::ATTRIBUTE
                ))
    }

    /// Reads specifiers that name a type.
    pub(super) fn typed_specifiers(&mut self) -> Result<ReadSpecifiers> {
        let read = self.specifiers(false)?;
        if read.specifiers.lacks_type { Err(self.expected("a type", "类型")) } else { Ok(read) }
    }

    /// With `is_declaration`, it stops before the name of a constructor.
    pub(super) fn specifiers(&mut self, is_declaration: bool) -> Result<ReadSpecifiers> {
        let first = self.word(self.next);
        let mut specifiers = Specifiers::default();
        let mut words = TypeWords::default();
        let mut qualifiers = Qualifiers::NONE;
        let mut ty = None;
        let mut tag = None;
        loop {
            let symbol = self.ahead(0);
            let has_type = ty.is_some() || !words.is_empty();
            match symbol {
                sym::SIGNED | sym::UNSIGNED if ty.is_none() => words.sign = Some(self.bump().symbol),
                sym::LONG if ty.is_none() => {
                    words.longs = words.longs.saturating_add(self.eat(symbol).into())
                }
                sym::SHORT if ty.is_none() => words.is_short = self.eat(symbol),
                _ if is_type_keyword(symbol) && ty.is_none() && words.base.is_none() => {
                    words.base = Some(self.bump().symbol);
                }
                sym::CLASS | sym::STRUCT | sym::UNION | sym::ENUM if !has_type => {
                    let read = self.tag(specifiers.is_friend)?;
                    ty = Some(read.0);
                    tag = read.1;
                    if tag.is_some() && self.lacks_semicolon_after_tag() {
                        return Err(self.missing(sym::SEMICOLON));
                    }
                }
                sym::DECLTYPE if !has_type && !self.starts_decltype_qualifier() => {
                    ty = Some(self.decltype_type()?);
                }
                sym::REGISTER => self.next += 1,
                sym::LBRACKET if !has_type && self.sides_in_brackets(&mut specifiers) => {}
                _ if symbol.is_attribute_keyword() => {
                    let keyword = self.bump();
                    let has_arguments = self.eat(sym::LPAREN);
                    let arguments = if has_arguments {
                        self.separated(sym::RPAREN, Self::assignment)?
                    } else {
                        Vec::new()
                    };
                    specifiers.attributes.push((keyword, arguments));
                }
                _ if !has_type
                    && symbol != sym::OPERATOR
                    && (self.starts_name() || symbol == sym::DECLTYPE) =>
                {
                    let start = self.next;
                    let name = self.name(Context::Type)?;
                    if is_declaration && self.names_no_type(&name) {
                        self.next = start;
                        break;
                    }
                    ty = Some(TypeExpr::Named(name));
                }
                _ => match (flag(&mut specifiers, symbol), qualifier(symbol)) {
                    (Some(flag), _) => {
                        *flag = self.eat(symbol);
                        self.next +=
                            u32::from(symbol == sym::EXTERN && self.peek().kind == crate::TokenKind::String);
                    }
                    (_, Some(more)) => {
                        self.bump();
                        qualifiers = qualifiers.with(more);
                    }
                    (None, None) => {
                        if !self.attribute(&mut specifiers.layout)? {
                            break;
                        }
                    }
                },
            }
        }
        if !words.is_empty() {
            let invalid =
                || self.error(first.at, say!("These keywords make no type.", "这些关键字不能组成类型。"));
            ty = Some(words.ty(first).ok_or_else(invalid)?);
        }
        specifiers.lacks_type = ty.is_none();
        let ty = qualified(Rc::new(ty.unwrap_or(TypeExpr::Void)), qualifiers);
        Ok(ReadSpecifiers { specifiers, ty, tag })
    }

    /// Whether what follows a class's `}` starts another declaration.
    fn lacks_semicolon_after_tag(&self) -> bool {
        let symbol = self.ahead(0);
        is_type_keyword(symbol)
            || matches!(
                symbol,
                sym::CLASS
                    | sym::STRUCT
                    | sym::TEMPLATE
                    | sym::EXTERN
                    | sym::NAMESPACE
                    | sym::KERNEL
                    | sym::DEVICE
                    | sym::USING
            )
    }

    /// Whether `name`, which the cursor is after, is that of a constructor, a destructor or a conversion function.
    fn names_no_type(&self, name: &Name) -> bool {
        let symbol = name.last.word.symbol;
        let class =
            name.qualifiers.last().map(|part| part.word.symbol).or(self.class.filter(|_| !self.is_in_block));
        let is_followed_by_parameters =
            self.is(sym::LPAREN) && !matches!(self.ahead(1), sym::STAR | sym::AMP);
        let is_guide = || !self.is_in_block && self.token(self.source.after(self.next)).symbol == sym::ARROW;
        !self.token(name.last.word.index).is_name()
            || (is_followed_by_parameters && (class == Some(symbol) || is_guide()))
    }

    /// Reads `[aicore]` or `[host, aicore]`, which are the keywords for the two sides without their underscores.
    fn sides_in_brackets(&mut self, specifiers: &mut Specifiers) -> bool {
        let close = self.source.after(self.next) - 1;
        let spells = |index: u32, keyword| {
            self.source.text(self.token(index).symbol) == self.source.text(keyword).trim_matches('_')
        };
        let has = |keyword| (self.next + 1..close).any(|index| spells(index, keyword));
        if close - self.next > 4 || !(has(sym::DEVICE) || has(sym::HOST)) {
            return false;
        }
        specifiers.is_device |= has(sym::DEVICE);
        specifiers.is_host |= has(sym::HOST);
        self.skip();
        true
    }

    pub(super) fn decltype_type(&mut self) -> Result<TypeExpr> {
        if self.ahead(2) == sym::AUTO && self.ahead(3) == sym::RPAREN {
            self.next += 4;
            return Ok(TypeExpr::DecltypeAuto);
        }
        self.decltype_operand().map(TypeExpr::Decltype)
    }

    pub(super) fn decltype_operand(&mut self) -> Result<Rc<Expr>> {
        self.bump();
        self.expect(sym::LPAREN)?;
        self.enclosed(sym::RPAREN, Self::expression).map(Rc::new)
    }

    pub(super) fn attributes(&mut self, layout: &mut LayoutAttributes) -> Result<()> {
        while self.attribute(layout)? {}
        Ok(())
    }

    /// Reads an attribute, if one is next. Only those that change a layout mean anything.
    fn attribute(&mut self, layout: &mut LayoutAttributes) -> Result<bool> {
        match (self.ahead(0), self.ahead(1)) {
            (sym::ALIGNAS, sym::LPAREN) => {
                self.next += 2;
                layout.alignment = Some(Rc::new(self.enclosed(sym::RPAREN, Self::argument)?));
                return Ok(true);
            }
            (sym::ATTRIBUTE, sym::LPAREN) => self.next += 1,
            (sym::LBRACKET, sym::LBRACKET) => {}
            _ => return Ok(false),
        }
        let end = self.source.after(self.next);
        self.next += 2;
        while self.next < end - 1 {
            let word = self.bump();
            match self.source.text(word.symbol).trim_matches('_') {
                "packed" => layout.is_packed = true,
                "aligned" if self.eat(sym::LPAREN) => {
                    layout.alignment = Some(Rc::new(self.enclosed(sym::RPAREN, Self::argument)?));
                }
                what @ ("aligned" | "vector_size" | "ext_vector_type" | "constructor" | "destructor"
                | "cleanup" | "mode") => {
                    return Err(self.unsupported(&alloc::format!("__attribute__(({what}))")));
                }
                _ if self.is(sym::LPAREN) => drop(self.skip()),
                _ => {}
            }
        }
        self.next = end;
        Ok(true)
    }
}
