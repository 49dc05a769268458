//! Lowers expressions: for their value, for their effect, or into an object.

use cxx_base::{Binary, Position, Scalar};
use cxx_vm::pointer::{MAX_OBJECTS, advance};
use cxx_vm::{Op, Pointer, Spot};

use super::{Calls, Cleanup, Lowering, Place};
use crate::typed::{Callee, Expr, LocalId, Node, Storage, Temporary};

impl Place {
    fn moved(self, bytes: u32) -> Self {
        match self {
            Self::Frame(spot) => Self::Frame(Spot { offset: spot.offset.saturating_add(bytes), ..spot }),
            Self::Via { pointer, offset } => Self::Via { pointer, offset: offset.saturating_add(bytes) },
            Self::Constant(address) => Self::Constant(advance(address, bytes.into())),
            Self::Global(address) => Self::Global(advance(address, bytes.into())),
        }
    }
}

impl<'a> Lowering<'a> {
    /// The place as part of the frame, if a `scalar` there lies inside its variable.
    fn spot(&self, place: Place, scalar: Scalar) -> Option<Spot> {
        let Place::Frame(spot) = place else { return None };
        let end = u64::from(spot.offset) + scalar.size() as u64;
        (end <= self.slots[spot.slot as usize].size.into()).then_some(spot)
    }

    fn spot_of(&self, object: &Expr) -> Option<Spot> {
        self.spot(self.place(object)?, self.scalar(object))
    }

    fn scalar(&self, expr: &Expr) -> Scalar {
        self.types.scalar(expr.ty).unwrap_or(Scalar::U64)
    }

    /// The address that `expr` evaluates to, if that needs no code.
    fn place(&self, expr: &Expr) -> Option<Place> {
        match &expr.node {
            Node::Local(local) | Node::KnownLocal(local, ..) => Some(self.place_of_local(*local)),
            Node::Static(address, Storage::Mutable) => Some(Place::Global(*address)),
            Node::Static(address, _) => Some(Place::Constant(*address)),
            Node::Retyped(inner) => self.place(inner),
            Node::Offset(inner, bytes) => Some(self.place(inner)?.moved(*bytes)),
            Node::Load(inner) if self.scalar(inner) == Scalar::U64 => {
                self.spot_of(inner).map(|pointer| Place::Via { pointer, offset: 0 })
            }
            _ => None,
        }
    }

    /// A constant expression may name a variable of the function around it, but nothing can be read there.
    fn place_of_local(&self, local: LocalId) -> Place {
        let elsewhere =
            || Place::Constant(Pointer::Local { object: local.0 % MAX_OBJECTS as u32, offset: 0 }.bits());
        self.places.get(&local).copied().unwrap_or_else(elsewhere)
    }

    pub(super) fn push_address(&mut self, place: Place, at: Position) {
        match place {
            Place::Frame(spot) => self.emit(Op::Frame(spot), at),
            Place::Constant(address) => self.emit(Op::Constant(address), at),
            Place::Global(address) => self.emit(Op::Global(address), at),
            Place::Via { pointer, offset } => {
                self.emit(Op::LoadFrame(Scalar::U64, pointer), at);
                if offset > 0 {
                    self.emit(Op::Offset(offset), at);
                }
            }
        }
    }

    /// Leaves one value: an address, a scalar, or anything at all for `void`.
    pub(super) fn value(&mut self, expr: &'a Expr) {
        let at = expr.at;
        let op = match &expr.node {
            Node::Constant(bits) => Op::Constant(*bits),
            Node::Narrowed { exact, .. } => {
                self.emit(Op::Constant(*exact as u64), at);
                Op::Convert(Scalar::I64, self.scalar(expr))
            }
            Node::LiteralZero | Node::Indeterminate => Op::Constant(0),
            Node::Function(function) => Op::Function(*function),
            Node::Local(_) | Node::KnownLocal(..) | Node::Static(..) | Node::Offset(..) => {
                return self.address(expr);
            }
            Node::Load(object) => self.load(object),
            Node::Retyped(inner) | Node::BitField { unit: inner, .. } => return self.value(inner),
            Node::Index { operands, stride, bound } => {
                operands.iter().for_each(|operand| self.value(operand));
                Op::Index { stride: *stride, bound: *bound }
            }
            Node::Convert(inner) => {
                self.value(inner);
                Op::Convert(self.scalar(inner), self.scalar(expr))
            }
            Node::Negate(inner) => {
                self.value(inner);
                Op::Negate(self.scalar(expr))
            }
            Node::Binary(operator, scalar, operands) => self.binary(*operator, *scalar, operands),
            Node::Conditional(operands) => return self.conditional(operands, Self::value),
            Node::Sequence(_) | Node::Let(..) => {
                let last = self.leading_steps(expr);
                return self.value(last);
            }
            Node::Assign(operands) => {
                self.value(&operands[1]);
                self.value(&operands[0]);
                Op::Store(self.scalar(&operands[0]))
            }
            Node::CopyBytes(operands) => {
                self.value(&operands[1]);
                self.value(&operands[0]);
                Op::Copy(self.types.size(operands[0].ty) as u32)
            }
            Node::ZeroBytes(object) => {
                self.value(object);
                Op::Zero(self.types.size(object.ty) as u32)
            }
            Node::Initialize(_) | Node::Repeat(..) | Node::Build(..) => {
                self.effect(expr);
                Op::Constant(0)
            }
            Node::Temporary(temporary) => {
                let place = self.temporary(temporary);
                return self.push_address(place, at);
            }
            Node::Call(callee, arguments) => self.call(*callee, arguments),
            Node::Overflow if self.calls == Calls::Constexpr => Op::Unreachable,
            Node::Overflow => Op::Constant(0),
            Node::Attribute(number) => Op::Attribute(*number),
            Node::Fault(reason) => {
                self.faults.push(reason.clone());
                Op::Fault(self.faults.len() as u32 - 1)
            }
        };
        self.emit(op, at);
    }

    fn address(&mut self, expr: &'a Expr) {
        match (self.place(expr), &expr.node) {
            (Some(place), _) => self.push_address(place, expr.at),
            (None, Node::Offset(inner, bytes)) => {
                self.value(inner);
                if *bytes > 0 {
                    self.emit(Op::Offset(*bytes), expr.at);
                }
            }
            (None, _) => self.emit(Op::Unreachable, expr.at),
        }
    }

    fn load(&mut self, object: &'a Expr) -> Op {
        let scalar = self.scalar(object);
        let place = self.place(object);
        match (place, place.and_then(|place| self.spot(place, scalar))) {
            (_, Some(spot)) => Op::LoadFrame(scalar, spot),
            (Some(Place::Via { pointer, offset }), _) => Op::LoadMember { scalar, pointer, offset },
            _ => {
                self.value(object);
                Op::Load(scalar)
            }
        }
    }

    fn binary(&mut self, operator: Binary, scalar: Scalar, [left, right]: &'a [Expr; 2]) -> Op {
        self.value(left);
        match right.bits() {
            Some(bits) => Op::BinaryWith(operator, scalar, bits),
            None => {
                self.value(right);
                Op::Binary(operator, scalar)
            }
        }
    }

    fn call(&mut self, callee: Callee, arguments: &'a [Expr]) -> Op {
        arguments.iter().for_each(|argument| self.value(argument));
        let count = arguments.len() as u8;
        match callee {
            Callee::Function { is_constexpr: false, .. } if self.calls == Calls::Constexpr => Op::Unreachable,
            Callee::Function { function, .. } => Op::Call(function, count),
            Callee::Pointer => Op::CallPointer(count - 1),
            Callee::Builtin(builtin) => Op::Builtin(builtin, count),
            Callee::Intrinsic(intrinsic) => Op::Intrinsic(intrinsic, count),
            Callee::Launch(kernel) => Op::Launch(kernel, count),
        }
    }

    fn conditional(
        &mut self,
        [test, then, otherwise]: &'a [Expr; 3],
        mut lower: impl FnMut(&mut Self, &'a Expr),
    ) {
        let to_otherwise = self.target();
        let end = self.target();
        self.value(test);
        self.emit(Op::JumpIfZero(to_otherwise.0), test.at);
        self.conditions += 1;
        lower(self, then);
        self.emit(Op::Jump(end.0), test.at);
        self.land(to_otherwise);
        lower(self, otherwise);
        self.conditions -= 1;
        self.land(end);
    }

    /// Lowers all of a sequence but its last operand, and gives that.
    fn leading_steps(&mut self, mut expr: &'a Expr) -> &'a Expr {
        loop {
            expr = match &expr.node {
                Node::Sequence(operands) => {
                    self.effect(&operands[0]);
                    &operands[1]
                }
                Node::Let(local, operands) => {
                    let place = Place::Frame(self.declare(*local, 8));
                    self.initialize(place, &operands[0]);
                    &operands[1]
                }
                _ => return expr,
            };
        }
    }

    fn temporary(&mut self, temporary: &'a Temporary) -> Place {
        let place = Place::Frame(self.declare(temporary.local, self.types.size(temporary.value.ty)));
        self.unset_for(place, &temporary.value);
        self.initialize(place, &temporary.value);
        if let Some(action) = &temporary.destruction {
            let flag = (self.conditions > 0).then(|| self.allocate(1));
            if let Some(flag) = flag {
                self.emit(Op::Constant(1), action.at);
                self.emit(Op::StoreFrame(Scalar::Bool, flag), action.at);
            }
            let list = if temporary.is_extended { &mut self.cleanups } else { &mut self.temporaries };
            list.push(Cleanup { action, flag });
        }
        place
    }

    /// Leaves nothing.
    pub(super) fn effect(&mut self, expr: &'a Expr) {
        let expr = self.leading_steps(expr);
        match &expr.node {
            Node::Constant(_)
            | Node::LiteralZero
            | Node::Local(_)
            | Node::KnownLocal(..)
            | Node::Static(..) => {}
            Node::Retyped(inner) => self.effect(inner),
            Node::Conditional(operands) => self.conditional(operands, Self::effect),
            Node::Assign(operands) => match self.spot_of(&operands[0]) {
                Some(spot) => {
                    self.value(&operands[1]);
                    self.emit(Op::StoreFrame(self.scalar(&operands[0]), spot), expr.at);
                }
                None => self.discard(expr),
            },
            Node::Initialize(operands) => {
                let place = self.place(&operands[0]).unwrap_or_else(|| {
                    let pointer = self.allocate(8);
                    self.value(&operands[0]);
                    self.emit(Op::StoreFrame(Scalar::U64, pointer), expr.at);
                    Place::Via { pointer, offset: 0 }
                });
                self.initialize(place, &operands[1]);
            }
            Node::Build(local, _) => {
                let place = Place::Frame(self.declare(*local, self.types.size(expr.ty)));
                self.unset_for(place, expr);
                self.initialize(place, expr);
            }
            Node::Repeat(counter, operands) => self.repeat(*counter, operands),
            _ => self.discard(expr),
        }
    }

    fn discard(&mut self, expr: &'a Expr) {
        self.value(expr);
        self.emit(Op::Pop, expr.at);
    }

    fn repeat(&mut self, counter: LocalId, [count, body]: &'a [Expr; 2]) {
        let at = count.at;
        let slot = self.declare(counter, 8);
        let top = self.target();
        let end = self.target();
        self.emit(Op::Constant(0), at);
        self.land(top);
        self.emit(Op::StoreFrame(Scalar::U64, slot), at);
        self.emit(Op::LoadFrame(Scalar::U64, slot), at);
        self.value(count);
        self.emit(Op::Binary(Binary::Less, Scalar::U64), at);
        self.emit(Op::JumpIfZero(end.0), at);
        self.full_expression(|this| this.effect(body));
        self.emit(Op::LoadFrame(Scalar::U64, slot), at);
        self.emit(Op::BinaryWith(Binary::Add, Scalar::U64, 1), at);
        self.emit(Op::Jump(top.0), at);
        self.land(end);
    }

    /// Initialises the object at `place` with a prvalue.
    pub(super) fn initialize(&mut self, place: Place, value: &'a Expr) {
        let value = self.leading_steps(value);
        match &value.node {
            Node::Indeterminate => {}
            Node::Build(local, steps) => {
                self.places.insert(*local, place);
                steps.iter().for_each(|step| self.effect(step));
            }
            Node::Conditional(operands) if self.types.is_compound(value.ty) => {
                self.conditional(operands, |this, branch| this.initialize(place, branch));
            }
            _ if self.types.is_compound(value.ty) => self.effect(value),
            _ => {
                let scalar = self.scalar(value);
                self.value(value);
                match self.spot(place, scalar) {
                    Some(spot) => self.emit(Op::StoreFrame(scalar, spot), value.at),
                    None => {
                        self.push_address(place, value.at);
                        self.emit(Op::Store(scalar), value.at);
                        self.emit(Op::Pop, value.at);
                    }
                }
            }
        }
    }
}
