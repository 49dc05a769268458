//! The untyped tree. A template's tree is made once and serves all its instances.
//!
//! Where only a name's meaning tells two forms apart and they are shaped alike, the tree leaves it open: `f(x)` is
//! a call or a cast, and a name among template arguments is a type, a value or a template.

mod code;
mod declarations;

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::cell::OnceCell;

use cxx_base::Position;
use cxx_base::diagnostic::Diagnostic;

pub use self::code::*;
pub use self::declarations::*;
use crate::Symbol;

/// A range of tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

/// A token with its index, which orders a name's uses and declarations.
#[derive(Clone, Copy, Debug)]
pub struct Word {
    pub symbol: Symbol,
    pub index: u32,
    pub at: Position,
}

/// A body that stays a range of tokens until it is needed.
#[derive(Debug)]
pub struct Deferred<T> {
    pub span: Span,
    pub tree: OnceCell<Rc<T>>,
}

impl<T> Deferred<T> {
    pub fn new(span: Span) -> Self {
        Self { span, tree: OnceCell::new() }
    }
}

/// A statement or a declaration that could not be read.
#[derive(Clone, Debug)]
pub struct Broken {
    pub error: Box<Diagnostic>,
    /// Up to the token that the parser stopped at.
    pub read: Span,
    pub whole: Span,
    /// What it seems to declare.
    pub names: Vec<Word>,
}

#[derive(Clone, Debug)]
pub struct Name {
    pub root: Root,
    pub qualifiers: Vec<Part>,
    pub last: Part,
    pub span: Span,
    pub has_typename: bool,
}

impl Name {
    pub fn is_qualified(&self) -> bool {
        !self.qualifiers.is_empty() || !matches!(self.root, Root::Here)
    }

    /// The identifier, if that is all there is.
    pub fn identifier(&self) -> Option<Word> {
        (!self.is_qualified() && self.last.arguments.is_none()).then_some(self.last.word)
    }
}

impl From<Word> for Name {
    fn from(word: Word) -> Self {
        let span = Span { start: word.index, end: word.index + 1 };
        Self { root: Root::Here, qualifiers: Vec::new(), last: word.into(), span, has_typename: false }
    }
}

#[derive(Clone, Debug)]
pub enum Root {
    Here,
    Global,
    Decltype(Rc<Expr>),
}

/// What stands between two `::`. An operator function goes by its operator's symbol.
#[derive(Clone, Debug)]
pub struct Part {
    pub word: Word,
    pub arguments: Option<Rc<[Argument]>>,
    pub has_template_keyword: bool,
    /// The type of `operator T`, or of `~T`.
    pub ty: Option<Rc<TypeExpr>>,
}

impl From<Word> for Part {
    fn from(word: Word) -> Self {
        Self { word, arguments: None, has_template_keyword: false, ty: None }
    }
}

/// A template argument, or the operand of `sizeof`.
#[derive(Debug)]
pub enum Argument {
    Type(Rc<TypeExpr>),
    /// If it is a bare name, it may still be a type or a template.
    Expr(Expr),
    Expansion(Box<Argument>, Mentions),
}

/// The unqualified names in a pattern that no inner `...` expands. Those that are packs drive its expansion.
pub type Mentions = Rc<[Word]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Arithmetic {
    Bool,
    Char,
    SignedChar,
    UnsignedChar,
    Short,
    UnsignedShort,
    Int,
    UnsignedInt,
    Long,
    UnsignedLong,
    LongLong,
    UnsignedLongLong,
    Float16,
    BFloat16,
    Float,
    Double,
}

/// `const`, `volatile` and the address space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Qualifiers(u8);

impl Qualifiers {
    pub const NONE: Self = Self(0);
    pub const CONST: Self = Self(1);
    pub const VOLATILE: Self = Self(2);
    pub const GLOBAL_MEMORY: Self = Self(4);
    pub const LOCAL_MEMORY: Self = Self(8);

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// `const` and `volatile` alone.
    pub fn cv(self) -> Self {
        Self(self.0 & 3)
    }

    pub fn address_space(self) -> Self {
        Self(self.0 & !3)
    }
}

/// A type as it is written, with its declarator applied.
#[derive(Debug)]
pub enum TypeExpr {
    Void,
    Arithmetic(Arithmetic),
    /// A number type that is not modelled, by its spelling. It can only be named and compared.
    Opaque(Word),
    Named(Rc<Name>),
    /// `struct S`, which declares `S` if nothing has.
    Elaborated(Rc<Name>),
    Decltype(Rc<Expr>),
    Auto,
    DecltypeAuto,
    Qualified(Rc<TypeExpr>, Qualifiers),
    Pointer(Rc<TypeExpr>),
    Reference(Rc<TypeExpr>, ReferenceKind),
    MemberPointer {
        class: Rc<Name>,
        member: Rc<TypeExpr>,
    },
    Array {
        element: Rc<TypeExpr>,
        len: Option<Rc<Expr>>,
    },
    Function {
        returns: Rc<TypeExpr>,
        prototype: Rc<Prototype>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ReferenceKind {
    Lvalue,
    Rvalue,
}

/// A function's parameters, and the qualifiers after them.
#[derive(Debug, Default)]
pub struct Prototype {
    pub parameters: Vec<Parameter>,
    pub is_variadic: bool,
    pub qualifiers: Qualifiers,
    pub reference: Option<ReferenceKind>,
    pub exceptions: Exceptions,
    pub trailing_return: Option<Rc<TypeExpr>>,
}

/// An exception specification ([except.spec]).
#[derive(Debug, Default)]
pub enum Exceptions {
    #[default]
    Unspecified,
    Never,
    NeverIf(Rc<Expr>),
}

#[derive(Debug)]
pub struct Parameter {
    /// Invented, if it has none.
    pub name: Word,
    pub ty: Rc<TypeExpr>,
    pub default: Option<Rc<Expr>>,
    pub pack: Option<Mentions>,
    /// One of the dialect's attribute keywords.
    pub attribute: Option<Symbol>,
}

#[derive(Debug)]
pub struct TemplateParameter {
    /// Invented, if it has none.
    pub name: Word,
    pub kind: TemplateParameterKind,
    pub is_pack: bool,
    pub default: Option<Argument>,
}

#[derive(Debug)]
pub enum TemplateParameterKind {
    Type,
    Value(Rc<TypeExpr>),
    Template,
}

/// What follows one `template`.
pub type TemplateHeader = Rc<[TemplateParameter]>;
