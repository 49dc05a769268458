//! What a name can stand for, and what is known of each class, function, template and variable.

use alloc::{rc::Rc, vec::Vec};
use core::ops::{Index, IndexMut};

use cxx_base::Position;
use cxx_syntax::Symbol;
use cxx_syntax::tree::{Access, ClassKey, ClassSpecifier, Declarator, TemplateHeader, TypeExpr, Word};
use cxx_vm::FunctionId;
use cxx_vm::image::Attribute;

use super::Checker;
use super::failure::{Failure, Result};
use crate::typed::{Expr, LocalId};
use crate::types::{Argument, Arguments, Arithmetic, ClassId, EnumId, FunctionType, TemplateId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub u32);

impl ScopeId {
    pub const GLOBAL: Self = Self(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GlobalId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableId(pub u32);

#[derive(Clone, Debug)]
pub enum Entity {
    Namespace(ScopeId),
    Type(Type),
    Template(TemplateId),
    Function(FunctionId),
    Global(GlobalId),
    Variable(VariableId),
    /// By its index in its class.
    Field(ClassId, usize),
    /// An enumerator, or a template's argument. For a reference, the bits are an address.
    Constant(Type, u64),
    /// A structured binding, a capture, or `this`.
    Alias(Rc<Alias>),
    /// A parameter, as the rest of its function's signature sees it.
    Parameter(Type),
    /// A template parameter for a value or a template, in a pattern.
    Dependent(Argument),
    Pack(Rc<Pack>),
    /// What a pack's name stands for while its expansion is at that index.
    Element(Rc<Pack>, usize),
    /// Its declaration failed.
    Poison(Failure),
}

#[derive(Debug)]
pub struct Alias {
    pub expr: Expr,
    /// What `decltype` says.
    pub declared: Type,
    /// The function that it can be used in.
    pub function: Option<FunctionId>,
}

#[derive(Debug)]
pub struct Pack {
    pub elements: Vec<Entity>,
    /// In a pattern, its last element stands for any number of them.
    pub is_open: bool,
}

/// Something that is worked out when it is first needed.
#[derive(Clone, Debug)]
pub enum Lazy<T> {
    Waiting,
    Underway,
    Done(Result<T>),
}

/// Where a function can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Host,
    Device,
    Kernel,
    Both,
}

impl Side {
    pub fn is_device(self) -> bool {
        matches!(self, Self::Device | Self::Kernel)
    }
}

/// A local variable, or a parameter.
#[derive(Debug)]
pub struct Variable {
    pub name: Symbol,
    pub ty: Type,
    pub local: LocalId,
    /// Its slot holds the address of the object, as for a reference.
    pub is_indirect: bool,
    pub known: Option<u64>,
    /// The initialiser of a known value that a conversion has cut. Each read repeats it, so that the wrap is noted.
    pub narrowed: Option<crate::typed::Expr>,
    pub function: Option<FunctionId>,
    /// In the frame, once its function is lowered.
    pub offset: u32,
    /// The one that was last in scope before it.
    pub previous: Option<u32>,
}

/// A declaration, with the scope that its names are looked up from.
#[derive(Clone, Debug)]
pub struct Written {
    pub declarator: Rc<Declarator>,
    pub scope: ScopeId,
}

/// A variable of static storage.
#[derive(Debug)]
pub struct Global {
    pub name: Word,
    /// Its definition if there is one, or else its first declaration.
    pub written: Written,
    pub is_defined: bool,
    /// The namespace or class that it is a member of.
    pub home: ScopeId,
    /// One of its declarations says `extern`.
    pub is_extern: bool,
    /// Those of the variable template that it is an instance of.
    pub arguments: Option<Arguments>,
    pub storage: Lazy<Stored>,
}

#[derive(Clone, Copy, Debug)]
pub struct Stored {
    pub ty: Type,
    pub address: u64,
    pub timing: Timing,
}

/// When a global gets its value ([basic.start.static]).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Timing {
    /// While compiling, and it never changes.
    Constant,
    /// While compiling, or that is still to be tried.
    Static,
    Dynamic,
}

/// A member that the compiler declares if the class does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    DefaultConstructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Destructor,
}

/// What a defaulted special member comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Defaulted {
    Trivial,
    Memberwise,
    Deleted,
}

#[derive(Debug)]
pub struct Function {
    pub name: Word,
    /// Its declarations. One that the compiler makes has none.
    pub declarations: Vec<Written>,
    pub definition: Option<Written>,
    /// The namespace or class that it is a member of.
    pub home: ScopeId,
    pub owner: Option<ClassId>,
    pub origin: Option<(TemplateId, Arguments)>,
    pub signature: Lazy<Rc<Signature>>,
    /// Its result, if that is declared with `auto` and a `return` has told.
    pub deduced_result: Option<Result<Type>>,
    pub side: Side,
    pub has_this: bool,
    pub is_virtual: bool,
    pub is_constexpr: bool,
    pub is_explicit: bool,
    pub access: Access,
    /// Which special member it is, if it is implicit or `= default`.
    pub special: Option<Special>,
    pub defaulted: Lazy<Defaulted>,
    /// Where it was first used, and by which function.
    pub wanted: Option<(Position, Option<FunctionId>)>,
    pub is_being_checked: bool,
    pub attributes: Vec<Attribute>,
}

#[derive(Debug)]
pub struct Signature {
    pub ty: Rc<FunctionType>,
    /// For each parameter, the index of its declaration. Those of a pack share one.
    pub sources: Vec<usize>,
}

/// One declaration of a template.
#[derive(Clone, Debug)]
pub struct Form {
    pub header: TemplateHeader,
    pub scope: ScopeId,
    pub subject: Subject,
}

#[derive(Clone, Debug)]
pub enum Subject {
    Class(Rc<ClassSpecifier>),
    Function(Rc<Declarator>),
    Variable(Rc<Declarator>),
    Alias(Rc<TypeExpr>),
}

#[derive(Debug)]
pub struct Template {
    pub name: Word,
    /// Its declarations, in order.
    pub forms: Vec<Form>,
    /// The namespace or class that it is a member of.
    pub home: ScopeId,
    pub access: Access,
    /// Partial and explicit ones.
    pub specializations: Vec<Specialization>,
    /// The definitions of members that stand outside the class.
    pub outside: Vec<OutsideMember>,
    /// A function template's parameters, as patterns.
    pub pattern: Option<Result<Rc<FunctionType>>>,
    pub guides: Vec<TemplateId>,
    /// The limit of `#pragma pack` at a class template's definition.
    pub packing: Option<u64>,
}

#[derive(Clone, Debug)]
pub struct Specialization {
    pub form: Form,
    /// Its arguments, as patterns, once they have been needed.
    pub pattern: Option<Result<Arguments>>,
}

#[derive(Clone, Debug)]
pub struct OutsideMember {
    pub headers: Vec<TemplateHeader>,
    pub written: Written,
}

#[derive(Debug)]
pub struct Class {
    pub name: Word,
    pub key: ClassKey,
    /// That of its members.
    pub scope: ScopeId,
    /// The namespace, class or block that it is declared in.
    pub home: ScopeId,
    pub definition: Option<Rc<ClassSpecifier>>,
    pub origin: Option<(TemplateId, Arguments)>,
    /// The arguments of the template or the partial specialisation that it was made from.
    pub bound: Option<Arguments>,
    pub completion: Lazy<()>,
    /// Why its layout is not known, if a member could not be read. Its functions can still be checked.
    pub flaw: Option<Failure>,
    pub packing: Option<u64>,
    pub bases: Vec<Base>,
    pub fields: Vec<Field>,
    /// For an anonymous union or struct, the field that it is.
    pub anonymous_in: Option<(ClassId, usize)>,
    pub friends: Vec<Friend>,
    /// The functions that it defines as friends, which only their arguments lead to.
    pub hidden_friends: Vec<(Symbol, Entity)>,
    /// The functions of its table's slots. It is polymorphic if there are any.
    pub virtuals: Vec<FunctionId>,
    /// Where its pointers to tables lie, and what they point to, once an object has needed them.
    pub tables: Option<Rc<[(u64, u64)]>>,
    /// Its size without the padding at its end that a derived class may use.
    pub data_size: u64,
    pub is_aggregate: bool,
    pub is_abstract: bool,
    pub has_mutable: bool,
    pub has_implicit_members: bool,
    /// For a lambda's class: its call operator, and whether it captures.
    pub closure: Option<Closure>,
}

#[derive(Clone, Debug)]
pub struct Closure {
    /// The names that its body finds in its fields.
    pub captures: Vec<Captured>,
    pub side: Side,
}

#[derive(Clone, Debug)]
pub struct Captured {
    pub name: Symbol,
    /// One field, unless it is a pack.
    pub fields: core::ops::Range<usize>,
    pub is_pack: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Base {
    pub class: ClassId,
    pub offset: u64,
    pub access: Access,
    /// Unqualified names are not looked up in it ([temp.dep]/3).
    pub is_dependent: bool,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Word,
    pub ty: Type,
    pub offset: u64,
    pub bits: Option<Bits>,
    pub alignment: Option<u64>,
    pub is_packed: bool,
    pub is_mutable: bool,
    pub access: Access,
    /// If it has a default member initialiser.
    pub initializer: Option<Rc<Declarator>>,
}

/// Where a bit-field lies in the scalar at its field's offset.
#[derive(Clone, Copy, Debug)]
pub struct Bits {
    pub shift: u8,
    pub width: u8,
}

#[derive(Clone, Copy, Debug)]
pub enum Friend {
    Class(ClassId),
    /// The functions, or the instances of the class template, of that name.
    Named(Symbol),
}

#[derive(Debug)]
pub struct Enumeration {
    pub name: Word,
    pub scope: ScopeId,
    pub is_scoped: bool,
    pub is_fixed: bool,
    /// What an unscoped one is promoted to ([conv.prom]).
    pub promoted: Arithmetic,
    pub values: Vec<(Symbol, u64)>,
}

macro_rules! tables {
    ($($Id:ty => $table:ident: $Row:ty;)*) => {$(
        impl Index<$Id> for Checker {
            type Output = $Row;

            fn index(&self, id: $Id) -> &$Row {
                &self.$table[id.0 as usize]
            }
        }

        impl IndexMut<$Id> for Checker {
            fn index_mut(&mut self, id: $Id) -> &mut $Row {
                &mut self.$table[id.0 as usize]
            }
        }
    )*};
}

tables! {
    ClassId => classes: Class;
    EnumId => enums: Enumeration;
    FunctionId => functions: Function;
    TemplateId => templates: Template;
    GlobalId => globals: Global;
    VariableId => variables: Variable;
}
