//! Running code while compiling: constant expressions ([expr.const]), and the host functions that a build runs.
//!
//! A constant is evaluated by the interpreter, in copies of the routines from which everything that is not constant
//! has been taken out. So what counts is the path that is taken, as the standard has it.

use alloc::rc::Rc;

use cxx_base::diagnostic::{self, Diagnostic, Kind, say};
use cxx_base::limits::MAX_CONSTANT_STEPS;
use cxx_base::{Position, Scalar};
use cxx_syntax::tree;
use cxx_vm::pointer::advance;
use cxx_vm::{
    Builtin, Callable, Effect, Exit, FunctionId, Image, Meter, Op, Pointer, Routine, Taint, Thread, Trap,
    Value, Wraps,
};

use super::entity::Side;
use super::failure::{Failure, Result};
use super::{Checker, Context};
use crate::lower::{Calls, lower};
use crate::typed::{Body, Expr, Node, Stmt, Storage};
use crate::types::{Shape, Type};

/// Serves what a thread asks of the outside world.
pub type World<'a> = dyn FnMut(&Image, &mut Thread, Exit) -> diagnostic::Result<()> + 'a;

/// The steps that are spent on something that need not be a constant.
const OPTIONAL_STEPS: i64 = 1 << 18;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    Required,
    /// It is one if the standard says so.
    Optional,
    /// Any function may be called, as long as nothing could tell that this happens while compiling.
    Early,
}

pub enum Evaluated {
    Constant(u64),
    /// With the fault that stopped it, if one did.
    NotConstant(Option<Trap>),
    /// It asks for the dialect's late constant.
    Late,
}

/// A variable's address may be passed around in a constant, but not followed. So it moves to where no access succeeds.
fn out_of_reach(address: u64) -> u64 {
    match Pointer::from_bits(address) {
        Pointer::Heap { block, offset } => Pointer::Device { allocation: block, offset }.bits(),
        _ => address,
    }
}

/// The reverse. `None` for an address that does not outlast the evaluation.
fn within_reach(address: u64) -> Option<u64> {
    match Pointer::from_bits(address) {
        Pointer::Device { allocation, offset } => Some(Pointer::Heap { block: allocation, offset }.bits()),
        Pointer::Stack { .. } | Pointer::Local { .. } => None,
        _ => Some(address),
    }
}

fn purified(mut routine: Routine) -> Rc<Routine> {
    for instruction in &mut routine.code {
        instruction.op = match instruction.op {
            Op::Global(address) => Op::Constant(out_of_reach(address)),
            Op::Builtin(Builtin::Malloc | Builtin::Free, _) | Op::Launch(..) => Op::Unreachable,
            op => op,
        };
    }
    Rc::new(routine)
}

impl Checker {
    /// Checks an expression that is only evaluated while compiling.
    pub(super) fn for_constant<T>(&mut self, check: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.within(Context { side: Side::Both, is_unevaluated: true, ..self.context }, check)
    }

    pub(super) fn constant_integer(&mut self, written: &tree::Expr) -> Result<i128> {
        self.for_constant(|this| this.expr(written).and_then(|value| this.integer_value(value)))
    }

    pub(super) fn integer_value(&mut self, value: Expr) -> Result<i128> {
        let value = self.scalar_operand(value)?;
        let is_number = matches!(self.types.shape(value.ty), Shape::Arithmetic(_) | Shape::Enum(_));
        let Some(scalar) = self.types.scalar(value.ty).filter(|scalar| is_number && !scalar.is_float())
        else {
            return Err(self.cannot_convert(&value.into(), Type::LONG));
        };
        let bits = self.required_constant(value)?;
        Ok(if scalar.is_signed() { (bits as i64).into() } else { bits.into() })
    }

    /// The value of a scalar prvalue.
    pub(super) fn required_constant(&mut self, value: Expr) -> Result<u64> {
        let at = value.at;
        let overflows = value.has(&|node| matches!(node, Node::Overflow));
        match self.evaluate(value, Need::Required)? {
            Evaluated::NotConstant(_) if overflows => Err(self.not_constant(at, None).hint(say!(
                "Its arithmetic overflows. Use a wider type.",
                "其中的运算发生溢出，请使用更宽的类型。"
            ))),
            Evaluated::Constant(bits) => Ok(bits),
            Evaluated::NotConstant(trap) => Err(self.not_constant(at, trap)),
            Evaluated::Late => Err(self.unknown(
                at,
                say!(
                    "Which kind of core runs this is not known while compiling here.",
                    "此处在编译时还无法确定由哪种核运行。"
                ),
            )),
        }
    }

    #[cold]
    pub(super) fn not_constant(&self, at: Position, trap: Option<Trap>) -> Failure {
        let failure = self.invalid(
            at,
            say!("This has to be a constant, known when the code is compiled.", "此处必须是编译期常量。"),
        );
        match trap {
            Some(
                trap
                @ (Trap::DivisionByZero | Trap::Index { .. } | Trap::Outside { .. } | Trap::Assertion(_)),
            ) => failure.hint(trap.diagnostic(at).message),
            _ => failure,
        }
    }

    pub(super) fn constant_value(&mut self, value: Expr) -> Result<Option<u64>> {
        let reads_variable =
            |node: &Node| matches!(node, Node::Load(object) if matches!(object.node, Node::Local(_)));
        let declares_variable = |node: &Node| matches!(node, Node::Let(..) | Node::Repeat(..));
        if value.has(&reads_variable) && !value.has(&declares_variable) {
            return Ok(None);
        }
        Ok(if let Evaluated::Constant(bits) = self.evaluate(value, Need::Optional)? {
            Some(bits)
        } else {
            None
        })
    }

    pub(super) fn evaluate(&mut self, value: Expr, need: Need) -> Result<Evaluated> {
        if let Some(bits) = value.bits() {
            return Ok(Evaluated::Constant(bits));
        }
        let is_pointer = self.types.pointee(value.ty).is_some();
        let body = Body { statements: [Stmt::Return(value)].into(), ..Body::default() };
        let calls = if need == Need::Early { Calls::Any } else { Calls::Constexpr };
        let routine = lower(&body, None, &self.types, calls).routine;
        self.work += routine.code.len() as u64 / 4 + u64::from(routine.frame_bytes) / 256;
        let allowed =
            if need == Need::Required { self.constant_fuel } else { self.constant_fuel.min(OPTIONAL_STEPS) };
        let top = self.memory.top;
        let mut thread = Thread::new(core::mem::take(&mut self.memory));
        thread.fuel = allowed;
        thread.start(Callable::new(purified(routine)), &[]);
        let outcome = self.run_pure(&mut thread);
        self.memory = thread.memory;
        self.memory.top = top;
        self.constant_fuel -= allowed - thread.fuel;
        Ok(match outcome? {
            Exit::Returned(Value { bits, taint: Taint::CLEAN }) if !is_pointer => Evaluated::Constant(bits),
            Exit::Returned(Value { bits, taint: Taint::CLEAN }) => {
                within_reach(bits).map_or(Evaluated::NotConstant(None), Evaluated::Constant)
            }
            Exit::Intrinsic(asked, _) if asked == self.dialect.late_constant => Evaluated::Late,
            Exit::OutOfFuel if need == Need::Required => return Err(out_of_steps(self.context.blame).into()),
            Exit::Trapped(Trap::StackOverflow) if need == Need::Required => {
                return Err(Trap::StackOverflow.diagnostic(self.context.blame).into());
            }
            Exit::Trapped(Trap::Uncompiled(reason)) if need == Need::Required => {
                return Err(Trap::Uncompiled(reason).diagnostic(self.context.blame).into());
            }
            Exit::Trapped(trap) => Evaluated::NotConstant(Some(trap)),
            _ => Evaluated::NotConstant(None),
        })
    }

    /// Runs to the first exit that compiling a function cannot answer.
    fn run_pure(&mut self, thread: &mut Thread) -> Result<Exit> {
        loop {
            self.program.pure_routines.make_room(self.functions.len());
            let function = match thread.run(&self.program.pure_routines) {
                Exit::Missing(function) => function,
                exit => return Ok(exit),
            };
            core::mem::swap(&mut self.memory, &mut thread.memory);
            let routine = self.routine_now(function);
            core::mem::swap(&mut self.memory, &mut thread.memory);
            let Some(routine) = routine? else { return Ok(Exit::Missing(function)) };
            self.work += routine.code.len() as u64 / 4;
            self.program.pure_routines.insert(function, purified((*routine).clone()));
        }
    }

    /// Gives the object at `address` its value now. If that is not possible, it is left as zeros.
    pub(super) fn initialize_now(
        &mut self,
        address: u64,
        ty: Type,
        value: &Expr,
        need: Need,
    ) -> Result<Evaluated> {
        let at = value.at;
        if let (Some(bits), Some(scalar)) = (value.bits(), self.types.scalar(ty)) {
            self.memory.store(address, scalar, bits.into()).map_err(|trap| trap.diagnostic(at))?;
            return Ok(Evaluated::Constant(0));
        }
        let step = self.initialized(
            Expr::lvalue(Node::Static(address, Storage::Constant), ty.plain(), at),
            value.clone(),
        );
        let outcome = match self.evaluate(step.then(Expr::nothing(at)), need)? {
            Evaluated::Constant(_) if self.restore_pointers(address, ty).is_some() => {
                return Ok(Evaluated::Constant(0));
            }
            Evaluated::Constant(_) => Evaluated::NotConstant(None),
            outcome => outcome,
        };
        self.memory
            .fill(address, self.types.size(ty), 0, Taint::CLEAN)
            .map_err(|trap| trap.diagnostic(at))?;
        Ok(outcome)
    }

    fn has_pointers(&mut self, ty: Type) -> bool {
        self.work += 1;
        let ty = self.types.innermost(ty);
        let Some(class) = self.types.class(ty) else {
            return matches!(self.types.shape(ty), Shape::Pointer(_) | Shape::Reference(..));
        };
        self.work < cxx_base::limits::MAX_COMPILER_WORK
            && self.parts_of(class).into_iter().any(|(_, ty)| self.has_pointers(ty))
    }

    pub(super) fn parts_of(&mut self, class: crate::types::ClassId) -> alloc::vec::Vec<(u64, Type)> {
        let mut parts: alloc::vec::Vec<_> =
            self[class].fields.iter().map(|field| (field.offset, field.ty)).collect();
        parts.extend(
            self[class].bases.clone().into_iter().map(|base| (base.offset, self.class_type(base.class))),
        );
        parts
    }

    /// Turns the pointers in an evaluated object into those that a program has. `None` if one leads nowhere.
    fn restore_pointers(&mut self, address: u64, ty: Type) -> Option<()> {
        if !self.has_pointers(ty) {
            return Some(());
        }
        if let Some((element, len)) = self.types.elements(ty) {
            let stride = self.types.size(element);
            return (0..len.unwrap_or(0)).try_for_each(|index| {
                self.restore_pointers(advance(address, (index * stride) as i64), element)
            });
        }
        if let Some(class) = self.types.class(ty) {
            return self
                .parts_of(class)
                .into_iter()
                .try_for_each(|(offset, ty)| self.restore_pointers(advance(address, offset as i64), ty));
        }
        let pointer = self.memory.load(address, Scalar::U64).ok()?;
        self.memory.store(address, Scalar::U64, Value { bits: within_reach(pointer.bits)?, ..pointer }).ok()
    }

    /// The address of an object, if it is part of a constant.
    pub(super) fn constant_address(&self, object: &Expr) -> Option<u64> {
        match &object.node {
            Node::Static(address, Storage::Constant | Storage::Literal) => Some(*address),
            Node::Retyped(inner) => self.constant_address(inner),
            Node::Offset(inner, bytes) => Some(advance(self.constant_address(inner)?, (*bytes).into())),
            _ => None,
        }
    }

    /// The object at an address of static storage.
    pub(super) fn static_object(&self, address: u64, ty: Type, at: Position) -> Expr {
        let is_constant = matches!(Pointer::from_bits(address), Pointer::Heap { block, .. } if self.program.constant_blocks.contains(&block));
        Expr::lvalue(
            Node::Static(address, if is_constant { Storage::Constant } else { Storage::Mutable }),
            ty,
            at,
        )
    }

    pub(super) fn mark_constant(&mut self, address: u64) {
        if let Pointer::Heap { block, .. } = Pointer::from_bits(address) {
            self.program.constant_blocks.insert(block);
        }
    }

    pub(crate) fn static_storage(&mut self, size: u64, at: Position) -> Result<u64> {
        self.work += size / 256;
        Ok(self.memory.allocate_static(size).map_err(|trap| trap.diagnostic(at))?)
    }

    /// The address of a string literal.
    pub(crate) fn string(&mut self, bytes: &[u8], at: Position) -> Result<u64> {
        if let Some(address) = self.strings.get(bytes) {
            return Ok(*address);
        }
        let address = self.static_storage(bytes.len() as u64 + 1, at)?;
        self.memory.write(address, bytes).map_err(|trap| trap.diagnostic(at))?;
        self.mark_constant(address);
        self.strings.insert(bytes.into(), address);
        Ok(address)
    }

    /// Runs a function of `image` to its end.
    pub(crate) fn run_now(
        &self,
        image: &Image,
        memory: &mut cxx_vm::Memory,
        fuel: &mut i64,
        function: FunctionId,
        arguments: &[Value],
        world: &mut World,
    ) -> diagnostic::Result<()> {
        let start = self[function].name.at;
        let callable = image.routines.get(function).ok_or_else(|| Trap::Wild.diagnostic(start))?;
        let mut thread = Thread::new(core::mem::take(memory));
        let mut meter = Meter::default();
        thread.follow_wraps(Wraps::default());
        thread.start(callable.clone(), arguments);
        meter.refuel(&mut thread);
        let mut state = Ok(());
        while state.is_ok() {
            let exit = thread.run(&image.routines);
            let at = Some(thread.position()).filter(|at| at.is_users()).unwrap_or(start);
            state = match exit {
                Exit::Returned(_) => break,
                Exit::Trapped(trap) => Err(trap.diagnostic(at)),
                Exit::Missing(_) => Err(Trap::Wild.diagnostic(at)),
                Exit::OutOfFuel => {
                    *fuel -= meter.collect(&mut thread) as i64;
                    match *fuel {
                        ..=0 => Err(out_of_steps(meter.hottest_loop().unwrap_or(at))),
                        _ => meter.check_for_end(&thread, &image.routines, &|_| Effect::Unknown),
                    }
                }
                exit => world(image, &mut thread, exit),
            };
        }
        *fuel -= meter.collect(&mut thread) as i64;
        *memory = thread.memory;
        memory.top = 0;
        state
    }
}

fn out_of_steps(at: Position) -> alloc::boxed::Box<Diagnostic> {
    let message = say!(
        "Constants and the tiling function take more than {MAX_CONSTANT_STEPS} steps. A loop may have no end.",
        "常量求值和 Tiling 函数超过 {MAX_CONSTANT_STEPS} 步，循环可能没有终止条件。"
    );
    Diagnostic::new(Kind::OverBudget, at, message)
}
