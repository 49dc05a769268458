//! A compiled program: all that running it and showing it need, and nothing of how it was compiled.

use alloc::{rc::Rc, string::String, vec::Vec};

use cxx_base::{IntrinsicId, Position};

use crate::layout::{LayoutId, Layouts};
use crate::{FunctionId, Memory, Routines};

#[derive(Debug, Default)]
pub struct Image {
    pub routines: Routines,
    /// By function, as a reader would name it.
    pub function_names: Vec<Rc<str>>,
    /// Globals and literals, as a program finds them when it starts.
    pub memory: Memory,
    /// The local variables, as [`Op::Statement`](crate::Op::Statement) numbers them.
    pub variables: Vec<Variable>,
    pub layouts: Layouts,
    pub entries: Vec<Rc<Entry>>,
}

/// A function that is started from outside: a kernel, or `main`.
#[derive(Debug)]
pub struct Entry {
    pub function: FunctionId,
    pub name: Rc<str>,
    /// The name with its template arguments.
    pub full_name: String,
    pub at: Position,
    pub parameters: Vec<Parameter>,
    /// Those of its declaration, last first, and then those that stand in the code which it can reach.
    pub attributes: Vec<Attribute>,
    /// The intrinsics that it can reach.
    pub intrinsics: Vec<IntrinsicId>,
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Option<Rc<str>>,
    pub layout: LayoutId,
    /// One of the dialect's attribute keywords.
    pub attribute: Option<Rc<str>>,
}

/// Something that the source says for its runtime to read: one of the dialect's attribute keywords, or
/// `__attribute_of_entry("name", constants…)` in a function's body.
#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: Rc<str>,
    pub arguments: Vec<u64>,
}

#[derive(Debug)]
pub struct Variable {
    pub name: Rc<str>,
    pub layout: LayoutId,
    pub function: Option<FunctionId>,
    /// In its function's frame.
    pub offset: u32,
    /// The one that was last in scope before it.
    pub previous: Option<u32>,
}

impl Image {
    pub fn entry(&self, function: FunctionId) -> Option<&Rc<Entry>> {
        self.entries.iter().find(|entry| entry.function == function)
    }
}

impl Entry {
    /// The arguments of each of its attributes of that name.
    pub fn attributes_named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a [u64]> {
        self.attributes.iter().filter(move |it| *it.name == *name).map(|it| &*it.arguments)
    }
}
