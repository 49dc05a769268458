//! The typed tree. Every node has a type and a value category, and nothing is implicit: loads, conversions,
//! temporaries and the calls of destructors are nodes of their own, and loops are labels and jumps.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::diagnostic::Diagnostic;
use cxx_base::{Binary, IntrinsicId, Position, Scalar};
use cxx_vm::{Builtin, FunctionId};

use crate::types::Type;

/// An object of a function: a variable, a temporary, or a name for the object that is being built.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LocalId(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Label {
    pub number: u32,
    /// It is one of the source's, and not part of a loop.
    pub is_written: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Category {
    Lvalue,
    Xvalue,
    Prvalue,
}

/// A glvalue evaluates to an address, and a scalar prvalue to its bits. A prvalue of a class or an array is a recipe
/// that initialises whichever object it is given to.
#[derive(Clone, Debug)]
pub struct Expr {
    pub node: Node,
    /// Never a reference.
    pub ty: Type,
    pub category: Category,
    pub at: Position,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    Mutable,
    Constant,
    Literal,
}

#[derive(Clone, Debug)]
pub enum Node {
    Constant(u64),
    /// A constant that a conversion has cut. A run converts it again, so that the wrap is noted.
    Narrowed {
        bits: u64,
        exact: i64,
    },
    /// The literal `0`, which is also a null pointer.
    LiteralZero,
    /// What a scalar that is given no value has.
    Indeterminate,
    Function(FunctionId),
    Local(LocalId),
    /// A `const` local whose value is known, with its initialiser if that is `Narrowed`.
    KnownLocal(LocalId, u64, Option<Box<Expr>>),
    Static(u64, Storage),
    Load(Box<Expr>),
    /// The same bits or address, with another type or category.
    Retyped(Box<Expr>),
    /// An address, moved by some bytes.
    Offset(Box<Expr>, u32),
    /// An address, moved by a number of elements that must be below `bound`, unless that is 0.
    Index {
        operands: Box<[Expr; 2]>,
        stride: u32,
        bound: u32,
    },
    /// Some bits of a scalar object. Only `check` sees one: it turns loads and stores into arithmetic.
    BitField {
        unit: Box<Expr>,
        shift: u8,
        width: u8,
    },
    Convert(Box<Expr>),
    Negate(Box<Expr>),
    Binary(Binary, Scalar, Box<[Expr; 2]>),
    Conditional(Box<[Expr; 3]>),
    /// The first is discarded.
    Sequence(Box<[Expr; 2]>),
    /// Holds the first, which is a scalar, in a local while the second is evaluated.
    Let(LocalId, Box<[Expr; 2]>),
    /// Stores the second, which is a scalar, in the first, which is the result.
    Assign(Box<[Expr; 2]>),
    /// Copies the bytes of the second object to the first, which is the result.
    CopyBytes(Box<[Expr; 2]>),
    ZeroBytes(Box<Expr>),
    /// Gives the first, which is an object, to the second, which is a recipe.
    Initialize(Box<[Expr; 2]>),
    /// The recipe of these steps, in which the local stands for the object.
    Build(LocalId, Vec<Expr>),
    Temporary(Box<Temporary>),
    /// Evaluates the second as often as the first says, while the local counts from 0.
    Repeat(LocalId, Box<[Expr; 2]>),
    /// Every argument is a scalar. A class is passed, and returned, by its address.
    Call(Callee, Vec<Expr>),
    /// Marks the function with the attribute of that number.
    Attribute(u32),
    /// The constant that follows has wrapped around, so it is no constant expression. A run passes over this.
    Overflow,
    /// Ends the run.
    Fault(Rc<Diagnostic>),
}

#[derive(Clone, Debug)]
pub struct Temporary {
    pub local: LocalId,
    pub value: Expr,
    pub destruction: Option<Expr>,
    /// It lives to the end of its block, and not only of its full-expression.
    pub is_extended: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Callee {
    Function {
        function: FunctionId,
        is_constexpr: bool,
    },
    /// The last argument points to it.
    Pointer,
    Builtin(Builtin),
    Intrinsic(IntrinsicId),
    Launch(FunctionId),
}

#[derive(Debug)]
pub enum Stmt {
    Evaluate(Expr),
    /// Makes room for a local of the value's type, and initialises it.
    Declare(LocalId, Expr),
    /// Evaluates this whenever the rest of the block is left.
    Defer(Expr),
    Block(Vec<Stmt>),
    If {
        test: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Label(Label),
    /// Unless the label stands in an enclosing block, nothing is cleaned up on the way.
    Goto(Label, Position),
    GotoUnless(Expr, Label),
    /// The value is a scalar, or `void`.
    Return(Expr),
    /// The end of a function that has to return a value.
    MissingReturn(Position),
    /// Stepping by line stops here. The number is that of the last variable in scope.
    Mark(Option<u32>, Position),
}

/// A function, ready to be lowered.
#[derive(Debug, Default)]
pub struct Body {
    /// Each is a scalar in a slot of eight bytes.
    pub parameters: Vec<LocalId>,
    /// The variable that is built in the place of the result, whose address is the first parameter.
    pub named_result: Option<LocalId>,
    pub statements: Vec<Stmt>,
}

impl Expr {
    pub fn value(node: Node, ty: Type, at: Position) -> Self {
        Self { node, ty, category: Category::Prvalue, at }
    }

    pub fn lvalue(node: Node, ty: Type, at: Position) -> Self {
        Self { node, ty, category: Category::Lvalue, at }
    }

    pub fn constant(ty: Type, bits: u64, at: Position) -> Self {
        Self::value(Node::Constant(bits), ty, at)
    }

    pub fn nothing(at: Position) -> Self {
        Self::constant(Type::VOID, 0, at)
    }

    pub fn local(local: LocalId, ty: Type, at: Position) -> Self {
        Self::lvalue(Node::Local(local), ty, at)
    }

    pub fn bits(&self) -> Option<u64> {
        match self.node {
            Node::Constant(bits) | Node::Narrowed { bits, .. } if self.category == Category::Prvalue => {
                Some(bits)
            }
            Node::LiteralZero => Some(0),
            _ => None,
        }
    }

    /// Whether it is a bit-field, or a choice of which one is.
    pub fn is_bit_field(&self) -> bool {
        match &self.node {
            Node::Conditional(operands) => self.is_glvalue() && operands[1..].iter().any(Self::is_bit_field),
            node => matches!(node, Node::BitField { .. }),
        }
    }

    pub fn is_glvalue(&self) -> bool {
        self.category != Category::Prvalue
    }

    /// The value of a scalar object, whose type has no qualifiers.
    pub fn loaded(self) -> Self {
        let Self { ty, at, .. } = self;
        Self::value(Node::Load(Box::new(self)), ty.plain(), at)
    }

    /// Reinterprets an address or bits.
    pub fn retyped(self, ty: Type, category: Category) -> Self {
        let at = self.at;
        let node = match self.node {
            Node::Retyped(inner) => Node::Retyped(inner),
            Node::LiteralZero if category == Category::Prvalue => Node::Constant(0),
            Node::Narrowed { .. } if category == Category::Prvalue && self.ty.plain() == ty.plain() => {
                self.node
            }
            Node::Constant(bits) | Node::Narrowed { bits, .. } if category == Category::Prvalue => {
                Node::Constant(bits)
            }
            Node::BitField { .. } => self.node,
            _ if self.ty.plain() == ty.plain() && self.is_glvalue() == (category != Category::Prvalue) => {
                self.node
            }
            _ => Node::Retyped(Box::new(self)),
        };
        Self { node, ty, category, at }
    }

    /// The address of a glvalue.
    pub fn address(self) -> Self {
        self.retyped(Type::ADDRESS, Category::Prvalue)
    }

    /// The object of type `ty` that lies `offset` bytes into this one.
    pub fn part(self, offset: u64, ty: Type) -> Self {
        let Self { category, at, .. } = self;
        Self { node: Node::Offset(Box::new(self), offset as u32), ty, category, at }
    }

    pub fn then(self, next: Self) -> Self {
        if self.bits().is_some() {
            return next;
        }
        next.wrapped(|next| Node::Sequence(Box::new([self, next])))
    }

    /// Holds this scalar in `local` while `body` is evaluated.
    pub fn held_during(self, local: LocalId, body: Self) -> Self {
        body.wrapped(|body| Node::Let(local, Box::new([self, body])))
    }

    /// A node that ends in evaluating this. A bit-field stays outermost, as whoever uses it must see its place.
    fn wrapped(self, wrap: impl FnOnce(Self) -> Node) -> Self {
        let Self { ty, category, at, .. } = self;
        let node = match self.node {
            Node::BitField { unit, shift, width } => {
                let unit = Self { ty: unit.ty, category: unit.category, at, node: wrap(*unit) };
                Node::BitField { unit: Box::new(unit), shift, width }
            }
            _ => wrap(self),
        };
        Self { node, ty, category, at }
    }

    pub fn assigned(self, value: Self, at: Position) -> Self {
        let ty = self.ty;
        Self::lvalue(Node::Assign(Box::new([self, value])), ty, at)
    }

    /// `self ? then : otherwise`, of operands that agree.
    pub fn choosing(self, then: Self, otherwise: Self) -> Self {
        let Self { ty, category, .. } = then;
        let at = self.at;
        match self.bits() {
            Some(0) => otherwise,
            Some(_) => then,
            None => Self { node: Node::Conditional(Box::new([self, then, otherwise])), ty, category, at },
        }
    }

    /// Applies an operator to two scalars of this one's type, which is held as `scalar`.
    pub fn binary(self, operator: Binary, scalar: Scalar, right: Self, at: Position) -> Self {
        let ty = if operator.compares() { Type::BOOL } else { self.ty };
        let folded = self.bits().zip(right.bits()).and_then(|(a, b)| operator.apply(scalar, a, b));
        Self::value(
            folded.map_or_else(|| Node::Binary(operator, scalar, Box::new([self, right])), Node::Constant),
            ty,
            at,
        )
    }

    /// Moves an address by `index` times `stride` bytes. The result is the object there.
    pub fn indexed(self, index: Self, stride: u64, ty: Type, at: Position) -> Self {
        Self::lvalue(
            Node::Index { operands: Box::new([self, index]), stride: stride as u32, bound: 0 },
            ty,
            at,
        )
    }

    /// Whether it, or any part of it, is a node that `holds` of.
    pub fn has(&self, holds: &impl Fn(&Node) -> bool) -> bool {
        let parts: &[Self] = match &self.node {
            Node::Load(inner)
            | Node::Retyped(inner)
            | Node::Offset(inner, _)
            | Node::BitField { unit: inner, .. }
            | Node::Convert(inner)
            | Node::Negate(inner)
            | Node::ZeroBytes(inner) => core::slice::from_ref(inner),
            Node::Index { operands, .. }
            | Node::Binary(_, _, operands)
            | Node::Sequence(operands)
            | Node::Let(_, operands)
            | Node::Assign(operands)
            | Node::CopyBytes(operands)
            | Node::Initialize(operands)
            | Node::Repeat(_, operands) => &**operands,
            Node::Conditional(operands) => &**operands,
            Node::Build(_, parts) | Node::Call(_, parts) => parts,
            Node::Temporary(temporary) => core::slice::from_ref(&temporary.value),
            _ => &[],
        };
        holds(&self.node) || parts.iter().any(|part| part.has(holds))
    }

    pub fn has_effects(&self) -> bool {
        self.has(&|node| {
            matches!(node, Node::Call(..) | Node::Assign(_) | Node::CopyBytes(_) | Node::Fault(_))
        })
    }

    /// Whether evaluating it changes nothing and costs little, so that it can be evaluated twice.
    pub fn is_simple(&self) -> bool {
        match &self.node {
            Node::Constant(_)
            | Node::Narrowed { .. }
            | Node::LiteralZero
            | Node::Local(_)
            | Node::KnownLocal(..)
            | Node::Static(..) => true,
            Node::Load(inner) => matches!(inner.node, Node::Local(_)),
            Node::Retyped(inner) | Node::Offset(inner, _) | Node::Convert(inner) => inner.is_simple(),
            _ => false,
        }
    }
}
