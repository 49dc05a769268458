//! `new` and `delete` ([expr.new], [expr.delete]). An array whose elements have destructors follows its length.

use alloc::{boxed::Box, vec::Vec};

use cxx_base::dialect::DeviceUse;
use cxx_base::{Binary, Position, Scalar};
use cxx_syntax::sym;
use cxx_syntax::tree::{self, TypeExpr, Word};
use cxx_vm::Builtin;

use crate::check::Checker;
use crate::check::convert::BraceList;
use crate::check::failure::Result;
use crate::check::initialize::Init;
use crate::check::lookup::{Bases, Want};
use crate::typed::{Callee, Category, Expr, Node};
use crate::types::Type;

const LENGTH_BYTES: u64 = 8;

fn size(value: u64, at: Position) -> Expr {
    Expr::constant(Type::SIZE, value, at)
}

fn heap_call(builtin: Builtin, argument: Expr, ty: Type) -> Expr {
    let at = argument.at;
    Expr::value(Node::Call(Callee::Builtin(builtin), [argument].into()), ty, at)
}

impl Checker {
    fn check_allocation(&mut self, ty: Type, at: Position) -> Result<()> {
        self.require_complete(ty, at)?;
        if let Some(class) = self.types.class(ty) {
            for symbol in [sym::NEW, sym::DELETE] {
                if !self
                    .find_in_class(class, Word { symbol, index: 0, at }, Want::Any, Bases::All)?
                    .is_empty()
                {
                    return Err(self.lacking(at, "operator new"));
                }
            }
        }
        Ok(())
    }

    pub(super) fn new_expression(
        &mut self,
        placement: &[tree::Expr],
        written: &TypeExpr,
        initializer: &tree::Initializer,
        at: Position,
    ) -> Result<Expr> {
        // `std::nothrow` changes nothing, since running out of memory ends the run.
        let mut address = None;
        for expr in placement {
            let value = self.expr(expr).and_then(|value| self.rvalue(value))?;
            match self.types.pointee(value.ty) {
                Some(_) if placement.len() == 1 => address = Some(value),
                _ if self.is_standard_class(value.ty) => {}
                _ => return Err(self.lacking(at, "operator new")),
            }
        }
        if address.is_none() {
            self.check_device_use(DeviceUse::Heap, at)?;
        }
        let init = self.init(initializer)?;
        if let TypeExpr::Array { element, len: Some(len) } = written {
            let element = self.concrete_type(element)?;
            let count = self.expr(len).and_then(|count| self.copy_initialize(Type::SIZE, count.into()))?;
            return if address.is_some() {
                Err(self.lacking(at, "new (place) T[n]"))
            } else {
                self.new_array(element, count, init, at)
            };
        }
        let ty = self.type_for(written, &init, at)?;
        self.require_concrete(ty, at)?;
        self.check_allocation(ty, at)?;
        let pointer = self.types.pointer(ty);
        let local = self.new_local();
        let held = Expr::local(local, pointer, at).loaded();
        let step = self.initialize_object(held.clone().retyped(ty.plain(), Category::Lvalue), init)?;
        let address =
            address.unwrap_or_else(|| heap_call(Builtin::Malloc, size(self.types.size(ty), at), pointer));
        Ok(address.held_during(local, step.then(held)))
    }

    pub(in crate::check) fn new_array(
        &mut self,
        element: Type,
        count: Expr,
        init: Init,
        at: Position,
    ) -> Result<Expr> {
        self.require_concrete(element, at)?;
        self.check_allocation(element, at)?;
        let pointer = self.types.pointer(element);
        let stride = self.types.size(element);
        let header = if self.destructor(element, at)?.is_some() { LENGTH_BYTES } else { 0 };
        let [counted, block, counter] = [(); 3].map(|()| self.new_local());
        let held_count = Expr::local(counted, Type::SIZE, at).loaded();
        let start = Expr::local(block, Type::ADDRESS, at).loaded().retyped(Type::SIZE, Category::Lvalue);
        let first = start.clone().part(header, element.plain());
        let mut steps = Vec::from_iter((header > 0).then(|| start.assigned(held_count.clone(), at)));
        let (items, rest) = match init {
            Init::DirectList(list) => (list.items, Init::DirectList(BraceList { items: Vec::new(), at })),
            init => (Vec::new(), init),
        };
        let given = items.len() as u64;
        for (index, item) in (0..).zip(items) {
            steps.push(
                self.initialize_object(
                    first.clone().part(index * stride, element.plain()),
                    Init::Copy(item),
                )?,
            );
        }
        // The heap's memory starts as zeros.
        let next = first.clone().part(given * stride, element).indexed(
            Expr::local(counter, Type::SIZE, at).loaded(),
            stride,
            element.plain(),
            at,
        );
        let step =
            if count.bits() == Some(given) { Expr::nothing(at) } else { self.initialize_object(next, rest)? };
        if step.has_effects() && self.types.class(self.types.innermost(element)).is_some() {
            let left = held_count.clone().binary(Binary::Subtract, Scalar::U64, size(given, at), at);
            steps.push(Expr::value(Node::Repeat(counter, Box::new([left, step])), Type::VOID, at));
        }
        let is_small = held_count.clone().binary(Binary::Less, Scalar::U64, size(1 << 32, at), at);
        let bytes = held_count.binary(Binary::Multiply, Scalar::U64, size(stride, at), at).binary(
            Binary::Add,
            Scalar::U64,
            size(header, at),
            at,
        );
        let allocation =
            heap_call(Builtin::Malloc, is_small.choosing(bytes, size(u64::MAX, at)), Type::ADDRESS);
        let whole = self.build(Type::VOID, at, |_, _| Ok(steps))?;
        Ok(count.held_during(
            counted,
            allocation.held_during(block, whole.then(first.retyped(pointer, Category::Prvalue))),
        ))
    }

    /// Ends the life of an object that may be of a derived class.
    pub(super) fn destroy_dynamically(&mut self, object: Expr, at: Position) -> Result<Expr> {
        let object = Expr { ty: object.ty.plain(), ..object };
        match self.destructor(object.ty, at)?.filter(|_| self.types.class(object.ty).is_some()) {
            Some(destructor) => self.call_member(destructor, object, Vec::new(), at),
            None => Ok(self.destroy(object.clone())?.unwrap_or(object).then(Expr::nothing(at))),
        }
    }

    /// Evaluates what `release` makes of the object that a pointer points to, unless that is null.
    fn unless_null(
        &mut self,
        pointer: Expr,
        at: Position,
        release: impl FnOnce(&mut Self, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        self.check_device_use(DeviceUse::Heap, at)?;
        let pointer = self.scalar_operand(pointer)?;
        let Some(ty) = self.types.pointee(pointer.ty) else {
            return Err(self.no_operator(Word { symbol: sym::DELETE, index: 0, at }, &[pointer.ty]));
        };
        if !ty.is_void() {
            self.check_allocation(ty, at)?;
        }
        let local = self.new_local();
        let held = Expr::local(local, pointer.ty, at).loaded();
        let released = release(self, held.clone().retyped(ty.plain(), Category::Lvalue))?;
        Ok(pointer.held_during(local, self.converted(held, Type::BOOL).choosing(released, Expr::nothing(at))))
    }

    pub(super) fn delete_object(&mut self, pointer: Expr, at: Position) -> Result<Expr> {
        self.unless_null(pointer, at, |this, object| {
            let is_virtual =
                this.destructor(object.ty, at)?.is_some_and(|destructor| this[destructor].is_virtual);
            let address = object.clone().address();
            let whole = this.new_local();
            let freed = heap_call(Builtin::Free, Expr::local(whole, Type::ADDRESS, at).loaded(), Type::VOID);
            let start = if is_virtual { Self::whole_object(&address) } else { address };
            Ok(start.held_during(whole, this.destroy_dynamically(object, at)?.then(freed)))
        })
    }

    pub(in crate::check) fn delete_array(&mut self, pointer: Expr, at: Position) -> Result<Expr> {
        self.unless_null(pointer, at, |this, first| {
            let ty = first.ty;
            let counter = this.new_local();
            let length = first.clone().indexed(size(u64::MAX, at), LENGTH_BYTES, Type::SIZE, at);
            let last = length.clone().loaded().binary(Binary::Subtract, Scalar::U64, size(1, at), at);
            let index =
                last.binary(Binary::Subtract, Scalar::U64, Expr::local(counter, Type::SIZE, at).loaded(), at);
            let Some(step) = this.destroy(first.clone().indexed(index, this.types.size(ty), ty, at))? else {
                return Ok(heap_call(Builtin::Free, first.address(), Type::VOID));
            };
            let each =
                Expr::value(Node::Repeat(counter, Box::new([length.clone().loaded(), step])), Type::VOID, at);
            Ok(each.then(heap_call(Builtin::Free, length.address(), Type::VOID)))
        })
    }
}
