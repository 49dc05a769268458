//! The variables of a core between two statements, for stepping by line.

use alloc::{format, string::String, vec::Vec};

use ascend_device::record::Instance;
use cxx_vm::layout::{Form, LayoutId, Record};
use cxx_vm::pointer::advance;
use cxx_vm::{Image, Memory, Pointer, Scalar, Taint, Thread, shortest};

use crate::binding::{memory_of, unmarked};

const MAX_VARIABLES: usize = 96;
/// Of an array or a struct.
const MAX_PARTS: usize = 8;
/// How many arrays and structs inside one another are shown.
const MAX_DEPTH: u32 = 2;

/// A core that is about to execute a statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub number: u64,
    pub instance: Instance,
    /// How many calls the core has made on the device, as a `Site`'s `step` counts them.
    pub calls: u64,
    /// How many all cores of its block have made, if the device is tracing that block.
    pub traced_calls: u64,
    pub file: usize,
    pub line: u32,
    pub function: String,
    /// The function's variables that are in scope, and then the members of its object.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub type_name: String,
    /// `None` if it was never given one.
    pub value: Option<String>,
}

pub(crate) struct Viewer<'a> {
    pub image: &'a Image,
    pub memory: &'a Memory,
    /// Of allocations in GM.
    pub names: &'a [(u32, alloc::rc::Rc<str>)],
}

impl Viewer<'_> {
    /// `last` is the last local variable that is in scope.
    pub fn variables(&self, thread: &Thread, last: Option<u32>) -> Vec<Variable> {
        let layouts = &self.image.layouts;
        let local = |number: u32| &self.image.variables[number as usize];
        let mut locals: Vec<_> = core::iter::successors(last.map(local), |it| it.previous.map(local))
            .take(MAX_VARIABLES)
            .collect();
        locals.reverse();
        let mut variables = Vec::new();
        let mut members = Vec::new();
        for local in locals {
            let address = thread.variable(local.offset, layouts.size(local.layout) as u32);
            let class = layouts.pointee(local.layout).and_then(|pointee| layouts.record(pointee));
            match (class, self.memory.load(address, Scalar::U64)) {
                (Some(class), Ok(this)) if *local.name == *"this" => {
                    members.extend(class.fields.iter().take(MAX_VARIABLES).map(|field| {
                        self.variable(&field.name, field.layout, advance(this.bits, field.offset as i64))
                    }));
                }
                _ => variables.push(self.variable(&local.name, local.layout, address)),
            }
        }
        variables.into_iter().chain(members).take(MAX_VARIABLES).collect()
    }

    fn variable(&self, name: &str, layout: LayoutId, address: u64) -> Variable {
        let layouts = &self.image.layouts;
        let shown = if let Form::Reference(referent) = layouts.form(layout) { *referent } else { layout };
        Variable {
            name: name.into(),
            type_name: layouts.plain_name(shown).into(),
            value: self.show(layout, address, MAX_DEPTH),
        }
    }

    /// `None` for a scalar that was never given a value.
    fn show(&self, layout: LayoutId, address: u64, depth: u32) -> Option<String> {
        let layouts = &self.image.layouts;
        if let Some(scalar) = layouts.scalar(layout) {
            let Ok(value) = self.memory.load(address, scalar) else { return Some(self.pointer(address)) };
            return match value.taint {
                Taint::UNKNOWN => Some("?".into()),
                taint if taint.is_trusted() => self.show_scalar(layouts.form(layout), value.bits, depth),
                _ => None,
            };
        }
        Some(match layouts.form(layout) {
            _ if depth == 0 => braced(Vec::new(), 1),
            Form::Array { element, len } => {
                let part = |index| self.part(*element, address, index * layouts.size(*element), depth);
                braced((0..*len).take(MAX_PARTS).map(part).collect(), *len)
            }
            Form::Record(record) => return self.show_record(record, address, depth),
            _ => braced(Vec::new(), 0),
        })
    }

    fn show_scalar(&self, form: &Form, bits: u64, depth: u32) -> Option<String> {
        Some(match form {
            Form::Reference(referent) if depth > 0 => {
                let is_scalar = self.image.layouts.scalar(*referent).is_some();
                return self.show(*referent, bits, depth - u32::from(is_scalar));
            }
            Form::Pointer(_) => self.pointer(bits),
            Form::Number(scalar) => shortest(*scalar, bits),
            Form::Enumeration { values, .. } => match values.iter().find(|(_, value)| *value == bits) {
                Some((name, _)) => String::from(&**name),
                None => shortest(Scalar::I64, bits),
            },
            _ => "…".into(),
        })
    }

    fn show_record(&self, record: &Record, address: u64, depth: u32) -> Option<String> {
        // A tensor is shown as where it starts.
        if let Some(first) = record.fields.first()
            && first.is_internal()
            && self.image.layouts.is_pointer(first.layout)
        {
            return self.show(first.layout, address, depth);
        }
        let fields = record.fields.iter().filter(|field| !field.is_internal()).take(MAX_PARTS);
        let shown = fields.map(|field| {
            format!("{} = {}", field.name, self.part(field.layout, address, field.offset, depth))
        });
        Some(braced(shown.collect(), record.fields.len() as u64))
    }

    /// An element or a field of the object at `address`, which is itself shown to `depth`.
    fn part(&self, layout: LayoutId, address: u64, offset: u64, depth: u32) -> String {
        self.show(layout, advance(address, offset as i64), depth - 1).unwrap_or("?".into())
    }

    fn pointer(&self, bits: u64) -> String {
        match unmarked(bits).0 {
            Pointer::Null => "nullptr".into(),
            Pointer::Local { object, offset } => {
                format!("{} + {offset} B", memory_of(object).map_or("?", |memory| memory.name()))
            }
            Pointer::Device { allocation, offset } => {
                let name = self.names.iter().find(|name| name.0 == allocation).map_or("GM", |name| &name.1);
                format!("{name} + {offset} B")
            }
            _ => "&…".into(),
        }
    }
}

/// The first `parts` of an object that has `count` in all.
fn braced(mut parts: Vec<String>, count: u64) -> String {
    if count > parts.len() as u64 {
        parts.push("…".into());
    }
    format!("{{{}}}", parts.join(", "))
}
