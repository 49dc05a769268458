//! Declarations, with their specifiers.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::Position;

use super::{
    Argument, Broken, Deferred, Expr, Initializer, Mentions, Name, Prototype, Span, Statement,
    TemplateHeader, TypeExpr, Word,
};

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
    /// It is as small as its values allow.
    pub is_packed: bool,
    pub underlying: Option<Rc<TypeExpr>>,
    pub enumerators: Option<Vec<(Word, Option<Expr>)>>,
}
