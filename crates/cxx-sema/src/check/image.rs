//! Makes the [`Image`]: copies out what a run needs, and turns types into layouts.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic;
use cxx_vm::image::{self, Entry, Image};
use cxx_vm::layout::{Field, Form, Layout, LayoutId, Layouts, Record};
use cxx_vm::{FunctionId, Op};

use super::Checker;
use super::entity::{Lazy, Variable};
use crate::types::{ClassId, ReferenceKind, Shape, Type};

impl Checker {
    /// An address space is no part of a layout.
    pub(super) fn layout_id(&mut self, ty: Type) -> LayoutId {
        let mut ty = ty.without(ty.qualifiers.address_space());
        if let Some(to) = self.types.pointee(ty) {
            ty = self.types.pointer(to.without(to.qualifiers.address_space())).with(ty.qualifiers);
        }
        let layouts = &mut self.program.layouts;
        LayoutId(*self.program.layout_ids.entry(ty).or_insert_with(|| {
            layouts.push(ty);
            layouts.len() as u32 - 1
        }))
    }

    pub(crate) fn image(&mut self) -> Image {
        let functions = (0..self.functions.len() as u32).map(FunctionId);
        let is_compiled = |function: &FunctionId| self.program.routines[function.0 as usize].is_some();
        let entries: Vec<FunctionId> =
            functions.clone().filter(|it| self.is_entry(*it) && is_compiled(it)).collect();
        let entries = entries.into_iter().map(|entry| self.entry(entry)).collect();
        let variables = (0..self.variables.len()).map(|index| self.shown_variable(index)).collect();
        Image {
            routines: self.program.routines.iter().cloned().collect(),
            function_names: functions.map(|function| self.function_name(function)).collect(),
            memory: self.memory.fork(),
            variables,
            layouts: self.layouts(),
            entries,
        }
    }

    /// Only the user's variables are ever shown.
    fn shown_variable(&mut self, index: usize) -> image::Variable {
        let Variable { name, ty, is_indirect, function, offset, previous, .. } = self.variables[index];
        let ty = match function.is_some_and(|function| self[function].name.at.is_users()) {
            true if is_indirect => self.types.reference(ty, ReferenceKind::Lvalue),
            true => ty,
            false => Type::VOID,
        };
        image::Variable { name: self.text(name), layout: self.layout_id(ty), function, offset, previous }
    }

    pub(crate) fn entry(&mut self, id: FunctionId) -> Rc<Entry> {
        let mut attributes = self[id].attributes.clone();
        let mut intrinsics = Vec::new();
        // A call through a pointer or a table may lead to any function whose address is taken.
        let indirect = self.program.address_taken.iter().filter(|it| self[**it].side.is_device());
        let mut reached = self.reached(id);
        reached.extend(indirect.flat_map(|function| self.reached(*function)));
        let routines =
            reached.iter().filter_map(|function| self.program.routines[function.0 as usize].as_ref());
        for instruction in routines.flat_map(|routine| &routine.code) {
            match instruction.op {
                Op::Attribute(number) => attributes.push(self.program.attributes[number as usize].clone()),
                Op::Intrinsic(intrinsic, _) if !intrinsics.contains(&intrinsic) => intrinsics.push(intrinsic),
                _ => {}
            }
        }
        Rc::new(Entry {
            function: id,
            name: self.function_name(id),
            full_name: self.full_function_name(id),
            at: self[id].name.at,
            parameters: self.entry_parameters(id).unwrap_or_default(),
            attributes,
            intrinsics,
        })
    }

    fn entry_parameters(&mut self, id: FunctionId) -> Option<Vec<image::Parameter>> {
        let signature = self.signature(id).ok()?;
        let written = self[id].definition.as_ref().or(self[id].declarations.first())?;
        let prototype = written.declarator.prototype()?.clone();
        let parameter = |(ty, source): (&Type, &usize)| {
            let written = &prototype.parameters[*source];
            // Its fields may be given one by one.
            self.is_complete(self.types.pointee(*ty).unwrap_or(*ty), written.name.at).ok();
            image::Parameter {
                name: (!written.name.symbol.is_invented()).then(|| self.text(written.name.symbol)),
                layout: self.layout_id(*ty),
                attribute: written.attribute.map(|keyword| self.text(keyword)),
            }
        };
        Some(signature.ty.parameters.iter().zip(&signature.sources).map(parameter).collect())
    }

    /// The classes that the functions named `marker` take a pointer to.
    pub(crate) fn marked_classes(&mut self, marker: &str) -> diagnostic::Result<Vec<LayoutId>> {
        let mut marked = Vec::new();
        for function in self.functions_named(marker) {
            let Some(ty) =
                self.parameter_types(function)?.first().and_then(|first| self.types.pointee(*first))
            else {
                continue;
            };
            self.require_layout(ty, self[function].name.at)?;
            marked.extend(self.types.class(ty).map(|_| self.layout_id(ty)));
        }
        Ok(marked)
    }

    /// The layouts of the types that have numbers, and of all that they are made of or point to.
    fn layouts(&mut self) -> Layouts {
        let mut layouts = Layouts::default();
        let mut next = 0;
        while let Some(&ty) = self.program.layouts.get(next) {
            let name = Rc::<str>::from(self.exact_speller().ty(ty));
            let plain_name =
                if ty == ty.plain() { name.clone() } else { self.exact_speller().ty(ty.plain()).into() };
            layouts.insert(
                LayoutId(next as u32),
                Layout { name, plain_name, size: self.types.size(ty), form: self.form(ty) },
            );
            next += 1;
        }
        layouts
    }

    fn form(&mut self, ty: Type) -> Form {
        match *self.types.shape(ty) {
            Shape::Arithmetic(arithmetic) => Form::Number(crate::types::scalar_of(arithmetic)),
            Shape::Enum(id) => Form::Enumeration {
                scalar: crate::types::scalar_of(self.types.underlying[id.0 as usize]),
                values: self[id].values.iter().map(|(name, value)| (self.text(*name), *value)).collect(),
            },
            Shape::Null => Form::Pointer(self.layout_id(Type::VOID)),
            Shape::Pointer(to) => Form::Pointer(self.layout_id(to)),
            Shape::Reference(to, _) => Form::Reference(self.layout_id(to)),
            Shape::Array(element, len) => {
                Form::Array { element: self.layout_id(element.with(ty.qualifiers)), len: len.unwrap_or(0) }
            }
            Shape::Class(class) => Form::Record(self.record(class)),
            _ => Form::Opaque,
        }
    }

    fn record(&mut self, class: ClassId) -> Record {
        let mut record = Record { name: self.text(self[class].name.symbol), base: None, fields: Vec::new() };
        if !matches!(self[class].completion, Lazy::Done(Ok(()))) {
            return record;
        }
        for base in self[class].bases.clone() {
            let ty = self.class_type(base.class);
            let layout = self.layout_id(ty);
            match (base.offset, record.base) {
                (0, None) => record.base = Some(layout),
                _ => record.fields.push(Field {
                    name: self.text(self[base.class].name.symbol),
                    layout,
                    offset: base.offset,
                }),
            }
        }
        for field in self[class].fields.clone().into_iter().filter(|field| field.bits.is_none()) {
            match self.types.class(field.ty).filter(|inner| self[*inner].anonymous_in.is_some()) {
                Some(inner) => record.fields.extend(
                    self.record(inner)
                        .fields
                        .into_iter()
                        .map(|it| Field { offset: field.offset + it.offset, ..it }),
                ),
                None => record.fields.push(Field {
                    name: self.text(field.name.symbol),
                    layout: self.layout_id(field.ty),
                    offset: field.offset,
                }),
            }
        }
        record
    }
}
