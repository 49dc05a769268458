//! Expressions and statements.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::Position;

use super::{Argument, Declaration, Declarator, Mentions, Name, Span, TemplateHeader, TypeExpr, Word};
use crate::Symbol;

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
