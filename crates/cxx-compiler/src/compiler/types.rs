//! Types, interned, and the layout of classes.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use hashbrown::HashMap;

use super::access::Access;
use super::scopes::ScopeId;
use super::templates::{Argument, TemplateId};
use crate::syntax::{Position, Symbol, Symbols};
use crate::vm::{Scalar, shortest};

/// A [`Shape`] by its number, with `const` in the lowest bit. Address spaces are no part of a type: a pointer's
/// value says which memory it points into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type(pub u32);

impl Type {
    pub const VOID: Self = Self(0);
    pub const NULL: Self = Self(2);
    pub const AUTO: Self = Self(4);
    pub const OPAQUE: Self = Self(6);
    pub const BOOL: Self = Self::of(Scalar::Bool);
    pub const INT: Self = Self::of(Scalar::I32);
    pub const LONG: Self = Self::of(Scalar::I64);
    pub const SIZE: Self = Self::of(Scalar::U64);
    /// These two have the shapes of `long` and `unsigned long`, but are types of their own.
    pub const LONG_LONG: Self = Self(8 + 2 * Scalar::ALL.len() as u32);
    pub const UNSIGNED_LONG_LONG: Self = Self(Self::LONG_LONG.0 + 2);

    pub const fn of(scalar: Scalar) -> Self {
        Self(8 + 2 * scalar as u32)
    }

    pub fn is_long_long(self) -> bool {
        matches!(self.plain(), Self::LONG_LONG | Self::UNSIGNED_LONG_LONG)
    }

    /// The `long long` of the same sign, if this is a `long`.
    pub fn lengthened(self) -> Self {
        match self {
            Self::LONG => Self::LONG_LONG,
            Self::SIZE => Self::UNSIGNED_LONG_LONG,
            other => other,
        }
    }

    pub fn is_const(self) -> bool {
        self.0 & 1 == 1
    }

    pub fn with_const(self, is_const: bool) -> Self {
        Self(self.0 | u32::from(is_const))
    }

    pub fn plain(self) -> Self {
        Self(self.0 & !1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ClassId(pub u32);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Void,
    Null,
    Auto,
    Scalar(Scalar),
    Pointer(Type),
    Reference {
        to: Type,
        is_rvalue: bool,
    },
    /// A length of 0 is one that the initialiser has to give. `const` is on the array, not on its elements.
    Array(Type, u64),
    Class(ClassId),
    Enum(u32),
    Function(Type, Rc<[Type]>),
    /// In a pattern, a template parameter by its position.
    Placeholder(u32),
    /// In a pattern, a template with arguments that hold placeholders.
    Instance(TemplateId, Rc<[Argument]>),
    /// In a pattern, an array whose length is a template parameter.
    ArrayOf(Type, u32),
    /// In a pattern, something that depends on a parameter but cannot give it.
    Opaque,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    Waiting,
    Underway,
    Done,
}

#[derive(Clone, Debug)]
pub struct Class {
    pub name: Symbol,
    pub at: Position,
    pub scope: ScopeId,
    pub origin: Option<(TemplateId, Rc<[Argument]>)>,
    /// The token after the name in its definition.
    pub body: Option<usize>,
    pub progress: Progress,
    pub is_union: bool,
    /// It lies at offset 0.
    pub base: Option<Type>,
    pub has_dependent_base: bool,
    /// Its base is private or protected.
    pub hides_base: bool,
    pub has_friends: bool,
    /// That of the members which are being read.
    pub access: Access,
    pub fields: Vec<Field>,
    /// The fields of its anonymous unions and structs.
    pub inner_fields: Vec<Field>,
    pub size: u64,
    /// Where a derived class's fields may start: before the padding at the end, unless it is plain old data.
    pub data_size: u64,
    /// Plain old data, as the Itanium ABI means it.
    pub is_pod: bool,
    pub align: u64,
    /// The most that a field is aligned to.
    pub packing: u64,
    pub has_defaulted_constructor: bool,
    pub copy_constructors: Copying,
    pub copy_assignments: Copying,
    pub declares_destructor: bool,
    /// Whether making, copying or ending one takes more than bytes.
    pub needs_construction: bool,
    pub needs_copying: bool,
    pub needs_destruction: bool,
    /// It or a part of it has a destructor of the user's that does something.
    pub has_users_destructor: bool,
    /// It or a part of it is copied or moved by a function of the user's.
    pub has_users_copying: bool,
    /// It or a part of it may hold its own address.
    pub may_point_to_itself: bool,
}

/// How a class declares a constructor or an assignment that copies or moves it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Special {
    #[default]
    Undeclared,
    Defaulted,
    Deleted,
    Provided,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Copying {
    pub from_lvalue: Special,
    pub from_rvalue: Special,
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub name: Symbol,
    pub ty: Type,
    pub offset: u64,
    /// The `=` or `{` of its default initialiser.
    pub initializer: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: Symbol,
    pub scope: ScopeId,
    pub underlying: Scalar,
    pub is_scoped: bool,
    /// Its underlying type, if that is given and not worked out from its values.
    pub fixed: Option<Type>,
    pub values: Vec<(Symbol, u64)>,
}

#[derive(Debug)]
struct Entry {
    shape: Shape,
    depth: u32,
    is_dependent: bool,
}

#[derive(Debug)]
pub struct Types {
    entries: Vec<Entry>,
    numbers: HashMap<Shape, Type>,
    pub classes: Vec<Class>,
    pub enums: Vec<Enum>,
}

impl Types {
    pub fn new() -> Self {
        let mut types =
            Self { entries: Vec::new(), numbers: HashMap::new(), classes: Vec::new(), enums: Vec::new() };
        for shape in [Shape::Void, Shape::Null, Shape::Auto, Shape::Opaque]
            .into_iter()
            .chain(Scalar::ALL.map(Shape::Scalar))
        {
            types.intern(shape);
        }
        for scalar in [Scalar::I64, Scalar::U64] {
            types.entries.push(Entry { shape: Shape::Scalar(scalar), depth: 1, is_dependent: false });
        }
        types
    }

    pub fn intern(&mut self, shape: Shape) -> Type {
        if let Some(known) = self.numbers.get(&shape) {
            return *known;
        }
        let parts: Vec<Type> = match &shape {
            Shape::Pointer(to)
            | Shape::Reference { to, .. }
            | Shape::Array(to, _)
            | Shape::ArrayOf(to, _) => [*to].into(),
            Shape::Function(returns, parameters) => parameters.iter().chain([returns]).copied().collect(),
            Shape::Instance(_, arguments) => {
                arguments.iter().filter_map(|argument| argument.as_type()).collect()
            }
            _ => Vec::new(),
        };
        let is_dependent =
            matches!(shape, Shape::Placeholder(_) | Shape::Instance(..) | Shape::ArrayOf(..) | Shape::Opaque)
                || parts.iter().any(|part| self.is_dependent(*part));
        let depth = 1 + parts.iter().map(|part| self.depth(*part)).sum::<u32>().min(1 << 16);
        let ty = Type(2 * self.entries.len() as u32);
        self.numbers.insert(shape.clone(), ty);
        self.entries.push(Entry { shape, depth, is_dependent });
        ty
    }

    pub fn pointer(&mut self, to: Type) -> Type {
        self.intern(Shape::Pointer(to))
    }

    pub fn reference(&mut self, to: Type, is_rvalue: bool) -> Type {
        match *self.shape(to) {
            Shape::Reference { to, is_rvalue: was_rvalue } => {
                self.intern(Shape::Reference { to, is_rvalue: is_rvalue && was_rvalue })
            }
            _ => self.intern(Shape::Reference { to, is_rvalue }),
        }
    }

    pub fn array(&mut self, element: Type, len: u64) -> Type {
        self.intern(Shape::Array(element.plain(), len)).with_const(element.is_const())
    }

    /// A number that no type has is `void`, since a program can forge one.
    pub fn shape(&self, ty: Type) -> &Shape {
        self.entries.get(ty.0 as usize / 2).map_or(&Shape::Void, |entry| &entry.shape)
    }

    /// How many shapes it is made of, which bounds any walk over it.
    pub fn depth(&self, ty: Type) -> u32 {
        self.entries[ty.0 as usize / 2].depth
    }

    pub fn is_dependent(&self, ty: Type) -> bool {
        self.entries[ty.0 as usize / 2].is_dependent
    }

    pub fn class_id(&self, ty: Type) -> Option<ClassId> {
        if let Shape::Class(class) = self.shape(ty) { Some(*class) } else { None }
    }

    pub fn class(&self, ty: Type) -> Option<&Class> {
        self.class_id(ty).map(|class| &self[class])
    }

    pub fn pointee(&self, ty: Type) -> Option<Type> {
        if let Shape::Pointer(to) = self.shape(ty) { Some(*to) } else { None }
    }

    pub fn referent(&self, ty: Type) -> Option<Type> {
        if let Shape::Reference { to, .. } = self.shape(ty) { Some(*to) } else { None }
    }

    pub fn elements(&self, ty: Type) -> Option<(Type, u64)> {
        if let Shape::Array(element, len) = self.shape(ty) {
            Some((element.with_const(ty.is_const()), *len))
        } else {
            None
        }
    }

    /// The class that a type is, or is an array of.
    pub fn innermost_class(&self, mut ty: Type) -> Option<&Class> {
        while let Some((element, _)) = self.elements(ty) {
            ty = element;
        }
        self.class(ty)
    }

    /// How a value of the type is held, unless it is an array, a class or nothing.
    pub fn scalar(&self, ty: Type) -> Option<Scalar> {
        match self.shape(ty) {
            Shape::Scalar(scalar) => Some(*scalar),
            Shape::Enum(number) => Some(self.enums[*number as usize].underlying),
            Shape::Pointer(_) | Shape::Reference { .. } | Shape::Null => Some(Scalar::U64),
            _ => None,
        }
    }

    /// What the type is in arithmetic, if it can take part without a cast.
    pub fn arithmetic(&self, ty: Type) -> Option<Scalar> {
        match self.shape(ty) {
            Shape::Scalar(scalar) => Some(*scalar),
            Shape::Enum(number) if !self.enums[*number as usize].is_scoped => self.scalar(ty),
            _ => None,
        }
    }

    pub fn is_address(&self, ty: Type) -> bool {
        matches!(self.shape(ty), Shape::Pointer(_) | Shape::Null)
    }

    /// The size and the alignment. A class must have been completed.
    pub fn layout(&self, ty: Type) -> (u64, u64) {
        match self.shape(ty) {
            Shape::Class(class) => (self[*class].size, self[*class].align),
            Shape::Array(element, len) => {
                let (size, align) = self.layout(*element);
                (size.saturating_mul(*len), align)
            }
            _ => self.scalar(ty).map_or((1, 1), |scalar| (scalar.size() as u64, scalar.size() as u64)),
        }
    }

    pub fn is_same_or_derived(&self, ty: Type, base: Type) -> bool {
        core::iter::successors(Some(ty), |ty| self.class(*ty)?.base).any(|ty| ty.plain() == base.plain())
    }

    /// As source would spell it.
    pub fn spell(&self, ty: Type, symbols: &Symbols) -> String {
        self.spell_within(ty, symbols, 5)
    }

    pub fn spell_within(&self, ty: Type, symbols: &Symbols, depth: u32) -> String {
        let inner =
            |ty: Type| if depth == 0 { "…".into() } else { self.spell_within(ty, symbols, depth - 1) };
        let name = match self.shape(ty) {
            Shape::Void => "void".into(),
            Shape::Null => "nullptr_t".into(),
            _ if ty.plain() == Type::LONG_LONG => "long long".into(),
            _ if ty.plain() == Type::UNSIGNED_LONG_LONG => "unsigned long long".into(),
            Shape::Scalar(scalar) => symbols.dialect.type_name(*scalar).into(),
            Shape::Pointer(to) => return format!("{}*", inner(*to)),
            Shape::Reference { to, is_rvalue: false } => return format!("{}&", inner(*to)),
            Shape::Reference { to, is_rvalue: true } => return format!("{}&&", inner(*to)),
            Shape::Array(element, len) => format!("{}[{len}]", inner(*element)),
            Shape::Enum(number) => String::from(&**symbols.text(self.enums[*number as usize].name)),
            Shape::Function(returns, _) => format!("{}(…)", inner(*returns)),
            Shape::Class(class) => {
                let name = symbols.text(self[*class].name);
                let argument = |argument: &Argument| match *argument {
                    Argument::Type(ty) => inner(ty),
                    Argument::Value(ty, bits) => self.spell_value(ty, bits, symbols),
                    _ => "…".into(),
                };
                match &self[*class].origin {
                    Some((_, arguments)) => format!(
                        "{name}<{}>",
                        arguments.iter().take(4).map(argument).collect::<Vec<_>>().join(", ")
                    ),
                    None => String::from(&**name),
                }
            }
            _ => "auto".into(),
        };
        if ty.is_const() { format!("const {name}") } else { name }
    }

    /// A number, or the name of an enumerator.
    pub fn spell_value(&self, ty: Type, bits: u64, symbols: &Symbols) -> String {
        match self.shape(ty) {
            Shape::Scalar(scalar) => shortest(*scalar, bits),
            Shape::Enum(number) => {
                match self.enums[*number as usize].values.iter().find(|value| value.1 == bits) {
                    Some((name, _)) => String::from(&**symbols.text(*name)),
                    None => shortest(Scalar::I64, bits),
                }
            }
            _ => "…".into(),
        }
    }
}

impl core::ops::Index<ClassId> for Types {
    type Output = Class;

    fn index(&self, class: ClassId) -> &Class {
        &self.classes[class.0 as usize]
    }
}

impl core::ops::IndexMut<ClassId> for Types {
    fn index_mut(&mut self, class: ClassId) -> &mut Class {
        &mut self.classes[class.0 as usize]
    }
}
