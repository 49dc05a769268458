//! The variables of a core between two statements, for stepping by line.

use alloc::{format, string::String, vec::Vec};

use ascend_device::record::Instance;

use crate::compiler::{Compiler, Type};
use crate::syntax::sym;
use crate::vm::{Memory, Pointer, Scalar, Taint, Thread, pointer::advance};

const MAX_VARIABLES: usize = 96;
/// Of an array or a struct.
const MAX_PARTS: usize = 8;

/// A core that is about to execute a statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub number: u64,
    pub instance: Instance,
    /// How many calls the core has made on the device, as a `Site`'s `step` counts them.
    pub calls: u64,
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

pub(super) struct Viewer<'a> {
    pub image: &'a Compiler,
    pub memory: &'a Memory,
    /// Of allocations in GM.
    pub names: &'a [(u32, alloc::rc::Rc<str>)],
}

impl Viewer<'_> {
    /// `last` is the last local variable that is in scope.
    pub fn variables(&self, thread: &Thread, last: Option<u32>) -> Vec<Variable> {
        let (types, local) = (&self.image.types, |number: u32| &self.image.locals[number as usize]);
        let mut locals: Vec<_> = core::iter::successors(last.map(local), |it| it.previous.map(local))
            .take(MAX_VARIABLES)
            .collect();
        locals.reverse();
        let (mut variables, mut members) = (Vec::new(), Vec::new());
        for local in locals {
            let address = thread.variable(local.offset, types.layout(local.ty).0 as u32);
            let object =
                types.pointee(local.ty).and_then(|ty| types.class(ty)).filter(|_| local.name == sym::THIS);
            match (object, self.memory.load(address, Scalar::U64)) {
                (Some(class), Ok(this)) => members.extend(
                    class
                        .fields
                        .iter()
                        .map(|field| (field.name, field.ty, advance(this.bits, field.offset as i64))),
                ),
                _ => variables.push((local.name, local.ty, address)),
            }
        }
        let describe = |(name, ty, address)| Variable {
            name: String::from(&*self.image.text(name)),
            type_name: self.image.spell(types.referent(ty).unwrap_or(ty).plain()),
            value: self.show(ty, address, 2),
        };
        variables.into_iter().chain(members).take(MAX_VARIABLES).map(describe).collect()
    }

    fn show(&self, ty: Type, address: u64, depth: u32) -> Option<String> {
        let types = &self.image.types;
        if let Some(scalar) = types.scalar(ty) {
            let Ok(value) = self.memory.load(address, scalar) else { return Some(self.pointer(address)) };
            return match (value.taint, types.referent(ty)) {
                (Taint::UNKNOWN, _) => Some("?".into()),
                (Taint::CLEAN, Some(referent)) if depth > 0 => {
                    self.show(referent, value.bits, depth - u32::from(types.scalar(referent).is_some()))
                }
                (Taint::CLEAN, _) if types.is_address(ty) => Some(self.pointer(value.bits)),
                (Taint::CLEAN, _) => Some(types.spell_value(ty, value.bits, &self.image.symbols)),
                _ => None,
            };
        }
        let part = |ty, offset: u64| {
            if depth == 0 { None } else { self.show(ty, advance(address, offset as i64), depth - 1) }
        };
        let (count, parts): (u64, Vec<String>) = match (types.elements(ty), types.class(ty)) {
            _ if depth == 0 => (1, Vec::new()),
            (Some((element, len)), _) => (
                len,
                (0..len)
                    .take(MAX_PARTS)
                    .map(|index| part(element, index * types.layout(element).0).unwrap_or("?".into()))
                    .collect(),
            ),
            (_, Some(class)) => {
                let is_private = |name| self.image.text(name).starts_with("__");
                match class.fields.first() {
                    // A tensor is shown as where it starts.
                    Some(first) if is_private(first.name) && types.is_address(first.ty) => {
                        return self.show(first.ty, address, depth);
                    }
                    _ => {}
                }
                let fields = class.fields.iter().filter(|field| !is_private(field.name)).take(MAX_PARTS);
                let shown = fields.map(|field| {
                    format!(
                        "{} = {}",
                        self.image.text(field.name),
                        part(field.ty, field.offset).unwrap_or("?".into())
                    )
                });
                (class.fields.len() as u64, shown.collect())
            }
            _ => (0, Vec::new()),
        };
        let rest = (count > parts.len() as u64).then(|| "…".into());
        Some(format!("{{{}}}", parts.into_iter().chain(rest).collect::<Vec<_>>().join(", ")))
    }

    fn pointer(&self, bits: u64) -> String {
        match Pointer::from_bits(bits) {
            Pointer::Null => "nullptr".into(),
            Pointer::Ub { offset, .. } => format!("UB + {offset} B"),
            Pointer::Gm { allocation, offset } => {
                let name = self.names.iter().find(|name| name.0 == allocation).map_or("GM", |name| &name.1);
                format!("{name} + {offset} B")
            }
            _ => "&…".into(),
        }
    }
}
