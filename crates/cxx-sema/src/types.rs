//! Types and template arguments, interned so that equal ones have equal numbers.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Scalar;
pub use cxx_syntax::tree::{Arithmetic, Qualifiers, ReferenceKind};
use hashbrown::HashMap;

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $name(pub u32);
    )*};
}
ids!(ClassId, EnumId, TemplateId);

/// An array's qualifiers are held by the array, and not by its element.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    shape: u32,
    pub qualifiers: Qualifiers,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Void,
    Null,
    Arithmetic(Arithmetic),
    Enum(EnumId),
    Class(ClassId),
    Pointer(Type),
    Reference(Type, ReferenceKind),
    Array(Type, Option<u64>),
    Function(Rc<FunctionType>),
    MemberPointer {
        class: Type,
        member: Type,
    },
    // The rest occur only in patterns, which arguments are deduced from.
    Placeholder(Placeholder),
    /// A class template, or a placeholder for one, with arguments that are not all known.
    Specialization(Argument, Arguments),
    DependentArray(Type, Argument),
    /// A context that deduces nothing, by a fingerprint of how it is written.
    Opaque(u64),
    Expansion(Type),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub returns: Type,
    pub parameters: Vec<Type>,
    pub is_variadic: bool,
    pub qualifiers: Qualifiers,
    pub reference: Option<ReferenceKind>,
    /// Never set in a function's own signature, since its specification is read only when that is needed.
    pub is_noexcept: bool,
}

/// A template parameter that stands for itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Placeholder {
    /// Tells one template's parameters from another's.
    pub owner: u32,
    pub index: u32,
}

impl Placeholder {
    pub const AUTO: Self = Self { owner: u32::MAX, index: 0 };
    const DECLTYPE_AUTO: Self = Self { owner: u32::MAX, index: 1 };
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    Type(Type),
    /// For a reference, the bits are an address.
    Value(Type, u64),
    Template(TemplateId),
    Pack(Arguments),
    // The rest occur only in patterns.
    /// For a value or a template.
    Placeholder(Placeholder),
    Opaque(u64),
    Expansion(Rc<Argument>),
}

pub type Arguments = Rc<[Argument]>;

/// The arguments, with those of a pack in its place.
pub fn flattened(arguments: &[Argument]) -> Vec<Argument> {
    let each = arguments.iter().flat_map(|argument| match argument {
        Argument::Pack(elements) => elements,
        _ => core::slice::from_ref(argument),
    });
    each.cloned().collect()
}

const ARITHMETIC: [(Arithmetic, Scalar); 16] = [
    (Arithmetic::Bool, Scalar::Bool),
    (Arithmetic::Char, Scalar::Char),
    (Arithmetic::SignedChar, Scalar::I8),
    (Arithmetic::UnsignedChar, Scalar::U8),
    (Arithmetic::Short, Scalar::I16),
    (Arithmetic::UnsignedShort, Scalar::U16),
    (Arithmetic::Int, Scalar::I32),
    (Arithmetic::UnsignedInt, Scalar::U32),
    (Arithmetic::Long, Scalar::I64),
    (Arithmetic::UnsignedLong, Scalar::U64),
    (Arithmetic::LongLong, Scalar::I64),
    (Arithmetic::UnsignedLongLong, Scalar::U64),
    (Arithmetic::Float16, Scalar::F16),
    (Arithmetic::BFloat16, Scalar::Bf16),
    (Arithmetic::Float, Scalar::F32),
    (Arithmetic::Double, Scalar::F64),
];

pub fn scalar_of(arithmetic: Arithmetic) -> Scalar {
    ARITHMETIC[arithmetic as usize].1
}

/// The first arithmetic type that is held as `scalar`.
pub fn arithmetic_of(scalar: Scalar) -> Arithmetic {
    ARITHMETIC.iter().find(|row| row.1 == scalar).map_or(Arithmetic::Int, |row| row.0)
}

/// The usual arithmetic conversions ([expr]/11), of promoted types.
pub fn common(a: Arithmetic, b: Arithmetic) -> Arithmetic {
    match (a.min(b), a.max(b)) {
        (Arithmetic::UnsignedLong, Arithmetic::LongLong) => Arithmetic::UnsignedLongLong,
        (_, higher) => higher,
    }
}

impl Type {
    pub const BOOL: Self = Self::of(Arithmetic::Bool);
    pub const CHAR: Self = Self::of(Arithmetic::Char);
    pub const INT: Self = Self::of(Arithmetic::Int);
    pub const LONG: Self = Self::of(Arithmetic::Long);
    pub const SIZE: Self = Self::of(Arithmetic::UnsignedLong);
    pub const VOID: Self = Self::numbered(16);
    pub const NULL: Self = Self::numbered(17);
    pub const AUTO: Self = Self::numbered(18);
    pub const DECLTYPE_AUTO: Self = Self::numbered(19);
    /// `void*`, which is also the type of an address that only the compiler sees.
    pub const ADDRESS: Self = Self::numbered(20);

    const fn numbered(shape: u32) -> Self {
        Self { shape, qualifiers: Qualifiers::NONE }
    }

    pub const fn of(arithmetic: Arithmetic) -> Self {
        Self::numbered(arithmetic as u32)
    }

    /// Without qualifiers of its own.
    pub fn plain(self) -> Self {
        Self::numbered(self.shape)
    }

    /// For an object's type. [`Types::qualified`] takes any.
    pub fn with(self, qualifiers: Qualifiers) -> Self {
        Self { qualifiers: self.qualifiers.with(qualifiers), ..self }
    }

    pub fn without(self, qualifiers: Qualifiers) -> Self {
        Self { qualifiers: self.qualifiers.without(qualifiers), ..self }
    }

    pub fn is_const(self) -> bool {
        self.qualifiers.contains(Qualifiers::CONST)
    }

    pub fn is_void(self) -> bool {
        self.plain() == Self::VOID
    }

    pub fn arithmetic(self) -> Option<Arithmetic> {
        ARITHMETIC.get(self.shape as usize).map(|row| row.0)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Extent {
    pub size: u64,
    pub alignment: u64,
}

struct Interned {
    shape: Shape,
    is_dependent: bool,
    depth: u32,
}

pub struct Types {
    interned: Vec<Interned>,
    numbers: HashMap<Shape, u32>,
    /// By class. That of an incomplete one means nothing.
    pub class_extents: Vec<Extent>,
    /// By enumeration.
    pub underlying: Vec<Arithmetic>,
}

impl Types {
    pub fn new() -> Self {
        let mut types = Self {
            interned: Vec::new(),
            numbers: HashMap::new(),
            class_extents: Vec::new(),
            underlying: Vec::new(),
        };
        let others = [
            Shape::Void,
            Shape::Null,
            Shape::Placeholder(Placeholder::AUTO),
            Shape::Placeholder(Placeholder::DECLTYPE_AUTO),
            Shape::Pointer(Type::VOID),
        ];
        for shape in ARITHMETIC.map(|row| Shape::Arithmetic(row.0)).into_iter().chain(others) {
            types.intern(shape);
        }
        types
    }

    pub fn intern(&mut self, shape: Shape) -> Type {
        if let Some(number) = self.numbers.get(&shape) {
            return Type::numbered(*number);
        }
        let parts: Vec<Type> = match &shape {
            Shape::Pointer(inner) | Shape::Reference(inner, _) | Shape::Array(inner, _) => [*inner].into(),
            Shape::MemberPointer { class, member } => [*class, *member].into(),
            Shape::Function(function) => {
                function.parameters.iter().copied().chain([function.returns]).collect()
            }
            _ => Vec::new(),
        };
        let is_pattern = matches!(
            shape,
            Shape::Placeholder(_)
                | Shape::Specialization(..)
                | Shape::DependentArray(..)
                | Shape::Opaque(_)
                | Shape::Expansion(_)
        );
        let is_dependent = is_pattern || parts.iter().any(|part| self.is_dependent(*part));
        let depth = 1 + parts.iter().map(|part| self.depth(*part)).max().unwrap_or(0);
        self.numbers.insert(shape.clone(), self.interned.len() as u32);
        self.interned.push(Interned { shape, is_dependent, depth });
        Type::numbered(self.interned.len() as u32 - 1)
    }

    pub fn shape(&self, ty: Type) -> &Shape {
        &self.interned[ty.shape as usize].shape
    }

    /// Whether it is a pattern. One with `auto` in it is.
    pub fn is_dependent(&self, ty: Type) -> bool {
        self.interned[ty.shape as usize].is_dependent
    }

    pub fn is_dependent_argument(&self, argument: &Argument) -> bool {
        match argument {
            Argument::Type(ty) => self.is_dependent(*ty),
            Argument::Value(..) | Argument::Template(_) => false,
            Argument::Pack(elements) => elements.iter().any(|element| self.is_dependent_argument(element)),
            _ => true,
        }
    }

    /// How many pointers, arrays and functions it nests.
    pub fn depth(&self, ty: Type) -> u32 {
        self.interned[ty.shape as usize].depth
    }

    /// References and functions ignore qualifiers.
    pub fn qualified(&self, ty: Type, qualifiers: Qualifiers) -> Type {
        if matches!(self.shape(ty), Shape::Reference(..) | Shape::Function(_)) {
            ty
        } else {
            ty.with(qualifiers)
        }
    }

    pub fn pointer(&mut self, to: Type) -> Type {
        self.intern(Shape::Pointer(to))
    }

    /// References to references collapse ([dcl.ref]/6).
    pub fn reference(&mut self, to: Type, kind: ReferenceKind) -> Type {
        match (self.referent(to), kind) {
            (Some(_), ReferenceKind::Rvalue) => to,
            (inner, _) => self.intern(Shape::Reference(inner.map_or(to, |inner| inner.0), kind)),
        }
    }

    pub fn array(&mut self, element: Type, len: Option<u64>) -> Type {
        self.intern(Shape::Array(element.plain(), len)).with(element.qualifiers)
    }

    /// What a value of it is, once it is passed ([conv.array], [conv.func], [conv.lval]).
    pub fn decayed(&mut self, ty: Type) -> Type {
        match *self.shape(ty) {
            Shape::Array(element, _) | Shape::DependentArray(element, _) => {
                self.pointer(element.with(ty.qualifiers))
            }
            Shape::Function(_) => self.pointer(ty),
            _ => ty.plain(),
        }
    }

    pub fn referent(&self, ty: Type) -> Option<(Type, ReferenceKind)> {
        if let Shape::Reference(to, kind) = *self.shape(ty) { Some((to, kind)) } else { None }
    }

    pub fn is_reference(&self, ty: Type) -> bool {
        self.referent(ty).is_some()
    }

    pub fn without_reference(&self, ty: Type) -> Type {
        self.referent(ty).map_or(ty, |referent| referent.0)
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let Shape::Pointer(to) = *self.shape(ty) { Some(to) } else { None }
    }

    /// An array's element and length.
    pub fn elements(&self, ty: Type) -> Option<(Type, Option<u64>)> {
        if let Shape::Array(element, len) = *self.shape(ty) {
            Some((element.with(ty.qualifiers), len))
        } else {
            None
        }
    }

    /// What an array of arrays is made of, or else the type itself.
    pub fn innermost(&self, mut ty: Type) -> Type {
        while let Some((element, _)) = self.elements(ty) {
            ty = element;
        }
        ty
    }

    pub fn class(&self, ty: Type) -> Option<ClassId> {
        if let Shape::Class(class) = *self.shape(ty) { Some(class) } else { None }
    }

    pub fn enumeration(&self, ty: Type) -> Option<EnumId> {
        if let Shape::Enum(enumeration) = *self.shape(ty) { Some(enumeration) } else { None }
    }

    pub fn function(&self, ty: Type) -> Option<&Rc<FunctionType>> {
        if let Shape::Function(function) = self.shape(ty) { Some(function) } else { None }
    }

    /// Whether it is a class or an array, which lie in memory and never on the interpreter's stack.
    pub fn is_compound(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Class(_) | Shape::Array(..))
    }

    /// What a value that fits the interpreter's 64 bits is held as.
    pub fn scalar(&self, ty: Type) -> Option<Scalar> {
        match *self.shape(ty) {
            Shape::Arithmetic(arithmetic) => Some(scalar_of(arithmetic)),
            Shape::Enum(enumeration) => Some(scalar_of(self.underlying[enumeration.0 as usize])),
            Shape::Null | Shape::Pointer(_) | Shape::Reference(..) | Shape::MemberPointer { .. } => {
                Some(Scalar::U64)
            }
            _ => None,
        }
    }

    /// Of a complete type.
    pub fn extent(&self, ty: Type) -> Extent {
        match *self.shape(ty) {
            Shape::Class(class) => self.class_extents[class.0 as usize],
            Shape::Array(element, len) => {
                let element = self.extent(element);
                Extent { size: element.size.saturating_mul(len.unwrap_or(0)), ..element }
            }
            _ => {
                let size = self.scalar(ty).map_or(0, |scalar| scalar.size() as u64);
                Extent { size, alignment: size.max(1) }
            }
        }
    }

    pub fn size(&self, ty: Type) -> u64 {
        self.extent(ty).size
    }
}
