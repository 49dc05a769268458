//! How values lie in memory, for whoever shows a variable or fills a struct from outside. It is to an
//! [`Image`](crate::Image) what debug information is to an executable: the interpreter never reads it.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Scalar;

/// A program gets one from `__type_number(T)`. It can also forge one, which is then [`Form::Opaque`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayoutId(pub u32);

#[derive(Debug)]
pub struct Layout {
    /// The type as source would spell it, and the same without a `const` of its own.
    pub name: Rc<str>,
    pub plain_name: Rc<str>,
    pub size: u64,
    pub form: Form,
}

#[derive(Debug)]
pub enum Form {
    Number(Scalar),
    Enumeration {
        scalar: Scalar,
        values: Vec<(Rc<str>, u64)>,
    },
    Pointer(LayoutId),
    Reference(LayoutId),
    Array {
        element: LayoutId,
        len: u64,
    },
    Record(Record),
    /// `void`, or a function.
    Opaque,
}

/// A class, a struct or a union.
#[derive(Debug)]
pub struct Record {
    /// Without template arguments.
    pub name: Rc<str>,
    /// It lies at offset 0.
    pub base: Option<LayoutId>,
    pub fields: Vec<Field>,
}

#[derive(Debug)]
pub struct Field {
    pub name: Rc<str>,
    pub layout: LayoutId,
    pub offset: u64,
}

impl Field {
    /// Whether it is the headers' own, which a user does not expect to see.
    pub fn is_internal(&self) -> bool {
        self.name.starts_with("__")
    }
}

#[derive(Debug, Default)]
pub struct Layouts(Vec<Option<Layout>>);

impl Layouts {
    pub fn insert(&mut self, id: LayoutId, layout: Layout) {
        let index = id.0 as usize;
        self.0.resize_with(self.0.len().max(index + 1), || None);
        self.0[index] = Some(layout);
    }

    pub fn get(&self, id: LayoutId) -> Option<&Layout> {
        self.0.get(id.0 as usize)?.as_ref()
    }

    pub fn name(&self, id: LayoutId) -> &str {
        self.get(id).map_or("void", |layout| &layout.name)
    }

    pub fn plain_name(&self, id: LayoutId) -> &str {
        self.get(id).map_or("void", |layout| &layout.plain_name)
    }

    pub fn size(&self, id: LayoutId) -> u64 {
        self.get(id).map_or(0, |layout| layout.size)
    }

    pub fn form(&self, id: LayoutId) -> &Form {
        self.get(id).map_or(&Form::Opaque, |layout| &layout.form)
    }

    /// What a number or an enumeration is held as.
    pub fn number(&self, id: LayoutId) -> Option<Scalar> {
        match self.form(id) {
            Form::Number(scalar) | Form::Enumeration { scalar, .. } => Some(*scalar),
            _ => None,
        }
    }

    /// What anything that fits the interpreter's 64 bits is held as.
    pub fn scalar(&self, id: LayoutId) -> Option<Scalar> {
        match self.form(id) {
            Form::Pointer(_) | Form::Reference(_) => Some(Scalar::U64),
            _ => self.number(id),
        }
    }

    pub fn pointee(&self, id: LayoutId) -> Option<LayoutId> {
        if let Form::Pointer(to) = self.form(id) { Some(*to) } else { None }
    }

    pub fn is_pointer(&self, id: LayoutId) -> bool {
        self.pointee(id).is_some()
    }

    /// An array's element and length.
    pub fn elements(&self, id: LayoutId) -> Option<(LayoutId, u64)> {
        if let Form::Array { element, len } = self.form(id) { Some((*element, *len)) } else { None }
    }

    pub fn record(&self, id: LayoutId) -> Option<&Record> {
        if let Form::Record(record) = self.form(id) { Some(record) } else { None }
    }
}
