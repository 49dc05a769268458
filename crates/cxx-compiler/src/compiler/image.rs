//! Makes the [`Image`]: copies out what a run needs, and turns types into layouts.

use alloc::{rc::Rc, vec::Vec};

use cxx_vm::image::{self, Entry, Image, Variable};
use cxx_vm::layout::{self, Form, Layout, LayoutId, Layouts, Record};
use cxx_vm::{FunctionId, Op};

use super::{Compiler, Local, Parameter, Shape, Side, Type};
use crate::diagnostic::Result;
use crate::syntax::{Position, sym};

/// Once the types' names take this many bytes, the rest are spelled without their parts.
const MAX_NAME_BYTES: usize = 1 << 22;

impl From<Type> for LayoutId {
    fn from(ty: Type) -> Self {
        Self(ty.0)
    }
}

impl Compiler {
    pub fn image(&self) -> Image {
        let functions = || (0..self.functions.len() as u32).map(FunctionId);
        let is_entry = |id: &FunctionId| {
            let function = self.function(*id);
            function.side == Side::Kernel || function.name.symbol == sym::MAIN
        };
        let entries: Vec<_> = functions().filter(is_entry).collect();
        let parameters = entries.iter().flat_map(|entry| &self.function(*entry).signature.parameters);
        let types = parameters
            .map(|parameter| parameter.ty)
            .chain(self.locals.iter().map(|local| local.ty))
            .chain(self.numbered_types.iter().copied());
        let variable = |local: &Local| Variable {
            name: self.text(local.name),
            layout: local.ty.into(),
            function: local.function,
            offset: local.offset,
            previous: local.previous,
        };
        Image {
            routines: self.routines.clone(),
            function_names: functions().map(|function| self.function_name(function)).collect(),
            memory: self.memory.fork(),
            variables: self.locals.iter().map(variable).collect(),
            layouts: self.layouts(types.collect()),
            entries: entries.iter().map(|entry| self.entry(*entry)).collect(),
        }
    }

    pub fn entry(&self, id: FunctionId) -> Rc<Entry> {
        let function = self.function(id);
        let mut attributes = self.declared_attributes(&function.signature.specifiers);
        let mut intrinsics = Vec::new();
        let reached = self.reached(id);
        let routines = reached.iter().filter_map(|function| self.routines[function.0 as usize].as_ref());
        for instruction in routines.flat_map(|routine| &routine.code) {
            match instruction.op {
                Op::Attribute(number) => attributes.push(self.attributes[number as usize].attribute.clone()),
                Op::Intrinsic(intrinsic, _) if !intrinsics.contains(&intrinsic) => intrinsics.push(intrinsic),
                _ => {}
            }
        }
        let parameter = |parameter: &Parameter| image::Parameter {
            name: parameter.name.map(|name| self.text(name.symbol)),
            layout: parameter.ty.into(),
            attribute: parameter.attribute.map(|keyword| self.text(keyword)),
        };
        Rc::new(Entry {
            function: id,
            name: self.function_name(id),
            full_name: self.spell_function(id),
            at: function.name.at,
            parameters: function.signature.parameters.iter().map(parameter).collect(),
            attributes,
            intrinsics,
        })
    }

    pub fn marked_classes(&mut self, marker: &str) -> Result<Vec<LayoutId>> {
        let mut marked = Vec::new();
        for function in self.functions_named(marker)? {
            let first = self.function(function).signature.parameters.first();
            let Some(ty) = first.and_then(|first| self.types.pointee(first.ty)) else { continue };
            self.layout_of(ty, Position::NOWHERE)?;
            self.numbered_types.push(ty);
            marked.extend(self.types.class(ty).map(|_| LayoutId::from(ty)));
        }
        Ok(marked)
    }

    /// The layouts of `pending`, and of all the types that they are made of or point to.
    fn layouts(&self, mut pending: Vec<Type>) -> Layouts {
        let mut layouts = Layouts::default();
        let mut name_bytes = 0;
        while let Some(ty) = pending.pop() {
            if layouts.get(ty.into()).is_some() {
                continue;
            }
            let spell = |ty| match name_bytes {
                ..MAX_NAME_BYTES => Rc::<str>::from(self.spell(ty)),
                _ => self.types.spell_within(ty, &self.symbols, 0).into(),
            };
            let name = spell(ty);
            let plain_name = if ty.is_const() { spell(ty.plain()) } else { name.clone() };
            name_bytes += name.len();
            let form = self.form(ty, |part| {
                pending.push(part);
                part.into()
            });
            layouts.insert(ty.into(), Layout { name, plain_name, size: self.types.layout(ty).0, form });
        }
        layouts
    }

    fn form(&self, ty: Type, mut part: impl FnMut(Type) -> LayoutId) -> Form {
        match *self.types.shape(ty) {
            Shape::Scalar(scalar) => Form::Number(scalar),
            Shape::Enum(number) => {
                let enumeration = &self.types.enums[number as usize];
                let values = enumeration.values.iter().map(|(name, value)| (self.text(*name), *value));
                Form::Enumeration { scalar: enumeration.underlying, values: values.collect() }
            }
            Shape::Null => Form::Pointer(part(Type::VOID)),
            Shape::Pointer(to) => Form::Pointer(part(to)),
            Shape::Reference { to, .. } => Form::Reference(part(to)),
            Shape::Array(element, len) => {
                Form::Array { element: part(element.with_const(ty.is_const())), len }
            }
            Shape::Class(class) => {
                let class = &self.types[class];
                let base = class.base.map(&mut part);
                let fields = class.fields.iter().map(|field| layout::Field {
                    name: self.text(field.name),
                    layout: part(field.ty),
                    offset: field.offset,
                });
                Form::Record(Record { name: self.text(class.name), base, fields: fields.collect() })
            }
            _ => Form::Opaque,
        }
    }
}
