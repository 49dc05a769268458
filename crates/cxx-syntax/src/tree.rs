//! The untyped tree. A template's tree is made once and serves all its instances.
//!
//! Where only a name's meaning tells two forms apart and they are shaped alike, the tree leaves it open: `f(x)` is
//! a call or a cast, and a name among template arguments is a type, a value or a template.

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::cell::OnceCell;

use cxx_base::Position;
use cxx_base::diagnostic::Diagnostic;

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

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    /// Of its operator, or else of its first token.
    pub at: Position,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(Symbol),
    Character(Symbol),
    String(Vec<u8>),
    Bool(bool),
    Null,
    This(Word),
    Name(Rc<Name>),
    Parenthesised(Box<Expr>),
    Prefix(Word, Box<Expr>),
    Postfix(Word, Box<Expr>),
    /// Also an assignment, a comma, a subscript, `.*` and `->*`.
    Binary(Word, Box<Expr>, Box<Expr>),
    Conditional(Box<[Expr; 3]>),
    Call(Box<Expr>, Vec<Expr>),
    Launch {
        kernel: Box<Expr>,
        configuration: Vec<Expr>,
        arguments: Vec<Expr>,
    },
    /// The operator is `.` or `->`.
    Member {
        object: Box<Expr>,
        operator: Word,
        name: Rc<Name>,
    },
    Cast(CastStyle, Rc<TypeExpr>, Box<Expr>),
    /// `T(…)` and `T{…}`.
    Construct(Rc<TypeExpr>, Box<Initializer>),
    Braces(Vec<Expr>),
    Designated(Word, Box<Expr>),
    SizeOf(Box<Argument>),
    AlignOf(Box<Argument>),
    SizeOfPack(Word),
    Noexcept(Box<Expr>),
    New {
        placement: Vec<Expr>,
        ty: Rc<TypeExpr>,
        initializer: Box<Initializer>,
    },
    Delete {
        is_array: bool,
        pointer: Box<Expr>,
    },
    Lambda(Rc<Lambda>),
    Throw(Option<Box<Expr>>),
    Expansion(Box<Expr>, Mentions),
    Fold(Box<Fold>),
    Trait(Word, Vec<Argument>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CastStyle {
    C,
    Static,
    Const,
    Reinterpret,
    Dynamic,
}

/// `(left op ... op right)`. The side that mentions a pack is the pattern.
#[derive(Debug)]
pub struct Fold {
    pub operator: Word,
    pub left: Option<FoldSide>,
    pub right: Option<FoldSide>,
}

#[derive(Debug)]
pub struct FoldSide {
    pub expr: Expr,
    pub mentions: Mentions,
}

#[derive(Debug)]
pub struct Lambda {
    pub default_capture: Option<CaptureMode>,
    pub captures: Vec<Capture>,
    /// The names in its body that it does not declare itself.
    pub mentions: Vec<Word>,
    /// One for each `auto` among its parameters.
    pub header: TemplateHeader,
    pub call_operator: Rc<Declarator>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CaptureMode {
    Copy,
    Reference,
    /// `*this`.
    Object,
}

#[derive(Debug)]
pub struct Capture {
    pub name: Word,
    pub mode: CaptureMode,
    pub initializer: Option<Expr>,
}

#[derive(Debug)]
pub enum Initializer {
    None,
    /// `= value`, or `= {…}`.
    Copy(Expr),
    Parentheses(Vec<Expr>),
    /// The expression is [`ExprKind::Braces`].
    Braces(Expr),
}

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub at: Position,
}

#[derive(Debug)]
pub enum StatementKind {
    Expression(Expr),
    Declaration(Declaration),
    Block(Vec<Statement>),
    /// Its handlers are left out.
    Try(Box<Statement>),
    If {
        is_constexpr: bool,
        condition: Box<Condition>,
        then: Box<Statement>,
        otherwise: Option<Box<Statement>>,
    },
    Switch(Box<Condition>, Box<Statement>),
    /// `while` too.
    For {
        condition: Box<Condition>,
        step: Option<Box<Expr>>,
        body: Box<Statement>,
    },
    DoWhile(Box<Statement>, Box<Expr>),
    RangeFor {
        variable: Rc<Declarator>,
        range: Box<Expr>,
        body: Box<Statement>,
    },
    /// A label is a statement of its own. `None` is `default`.
    Case(Option<Box<Expr>>),
    Label(Word),
    Goto(Word),
    Break,
    Continue,
    Return(Option<Expr>),
}

/// What stands in the parentheses of `if`, `switch`, `while` and `for`, but for the step.
#[derive(Debug)]
pub struct Condition {
    pub first: Option<Statement>,
    /// If there is one, `test` is its name.
    pub variable: Option<Rc<Declarator>>,
    pub test: Option<Expr>,
}

#[derive(Debug)]
pub enum Declaration {
    Empty,
    /// Variables, functions and typedefs, after the class or enumeration that their specifiers may define.
    Simple {
        tag: Option<Tag>,
        declarators: Vec<Rc<Declarator>>,
    },
    Template {
        headers: Vec<TemplateHeader>,
        declaration: Box<Declaration>,
    },
    /// `template void f<int>();`
    Instantiation(Box<Declaration>),
    Alias {
        name: Word,
        ty: Rc<TypeExpr>,
    },
    /// An unnamed namespace has an invented name.
    Namespace {
        path: Vec<Word>,
        is_inline: bool,
        body: Span,
    },
    /// `extern "C" { … }`
    Linkage(Span),
    NamespaceAlias {
        name: Word,
        target: Rc<Name>,
    },
    UsingDirective(Rc<Name>),
    Using(Vec<UsedName>),
    StaticAssert {
        at: Position,
        condition: Expr,
        message: Vec<u8>,
    },
    Access(Access),
    FriendClass(Rc<Name>),
    /// The tokens between the parentheses of `#pragma pack`.
    Pack(Span),
    Broken(Broken),
}

/// What a using-declaration names.
#[derive(Debug)]
pub struct UsedName {
    pub name: Rc<Name>,
    pub pack: Option<Mentions>,
}

#[derive(Debug)]
pub enum Tag {
    Class(Rc<ClassSpecifier>),
    Enum(Rc<EnumSpecifier>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Debug, Default)]
pub struct Specifiers {
    pub is_typedef: bool,
    pub is_static: bool,
    pub is_extern: bool,
    pub is_inline: bool,
    pub is_constexpr: bool,
    pub is_virtual: bool,
    pub is_explicit: bool,
    pub is_friend: bool,
    pub is_mutable: bool,
    pub is_kernel: bool,
    pub is_device: bool,
    pub is_host: bool,
    /// A constructor, a destructor, a conversion function or a deduction guide.
    pub lacks_type: bool,
    pub layout: LayoutAttributes,
    /// The dialect's attribute keywords, with their arguments.
    pub attributes: Vec<(Word, Vec<Expr>)>,
}

#[derive(Clone, Debug, Default)]
pub struct LayoutAttributes {
    pub alignment: Option<Rc<Argument>>,
    pub is_packed: bool,
}

/// One thing that a simple declaration declares.
#[derive(Debug)]
pub struct Declarator {
    pub specifiers: Rc<Specifiers>,
    pub name: Rc<Name>,
    pub ty: Rc<TypeExpr>,
    pub initializer: Initializer,
    /// The names of a structured binding.
    pub bindings: Vec<Word>,
    pub bit_width: Option<Box<Expr>>,
    pub layout: LayoutAttributes,
    pub is_override: bool,
    pub is_final: bool,
    pub definition: Definition,
    /// From the specifiers to the end of the declarator.
    pub span: Span,
}

impl Declarator {
    pub fn prototype(&self) -> Option<&Rc<Prototype>> {
        if let TypeExpr::Function { prototype, .. } = &*self.ty { Some(prototype) } else { None }
    }

    pub fn word(&self) -> Word {
        self.name.last.word
    }
}

#[derive(Debug)]
pub enum Definition {
    None,
    Body(Deferred<FunctionBody>),
    Defaulted,
    Deleted,
    Pure,
}

#[derive(Debug)]
pub struct FunctionBody {
    pub initializers: Vec<MemberInitializer>,
    pub statements: Vec<Statement>,
    /// Of the closing brace.
    pub end: Position,
}

#[derive(Debug)]
pub struct MemberInitializer {
    pub name: Rc<Name>,
    pub initializer: Initializer,
    pub pack: Option<Mentions>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClassKey {
    Struct,
    Class,
    Union,
}

#[derive(Debug)]
pub struct ClassSpecifier {
    pub key: ClassKey,
    /// Invented, if it has none.
    pub name: Rc<Name>,
    pub is_final: bool,
    pub bases: Vec<Base>,
    pub layout: LayoutAttributes,
    /// `None` for a declaration that is no definition.
    pub members: Option<Deferred<Vec<Declaration>>>,
}

#[derive(Debug)]
pub struct Base {
    pub ty: Rc<TypeExpr>,
    pub at: Position,
    pub access: Option<Access>,
    pub is_virtual: bool,
    pub pack: Option<Mentions>,
}

#[derive(Debug)]
pub struct EnumSpecifier {
    /// Invented, if it has none.
    pub name: Rc<Name>,
    pub is_scoped: bool,
    pub underlying: Option<Rc<TypeExpr>>,
    pub enumerators: Option<Vec<(Word, Option<Expr>)>>,
}
