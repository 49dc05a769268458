//! Running code while compiling: constant expressions, the initialisers of globals, and host functions.

use alloc::{boxed::Box, rc::Rc};

use super::expr::{Category, Code, Expr};
use super::initializers::Initializer;
use super::{Compiler, Type};
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::limits::MAX_CONSTANT_STEPS;
use crate::syntax::Position;
use crate::vm::{Exit, Op, Routine, Taint, Thread, Value};

/// Serves what a thread asks of the outside world.
pub type World<'a> = dyn FnMut(&Compiler, &mut Thread, Exit) -> Result<()> + 'a;

impl Compiler {
    /// Runs a routine to its end, and compiles each function when it is first called.
    pub fn run_now(&mut self, routine: Rc<Routine>, arguments: &[Value], world: &mut World) -> Result<Value> {
        let (top, mut thread) = (self.memory.top, Thread::new(core::mem::take(&mut self.memory)));
        // The variables of a function that is being compiled have no values yet.
        let unset = top..(top + routine.frame_bytes as usize).min(thread.memory.stack.taints.len());
        thread.memory.stack.taints.get_mut(unset).unwrap_or_default().fill(Taint::UNSET.0);
        let mut state = thread.call(routine, arguments).map_err(|trap| trap.diagnostic(self.wanted_at));
        let result = loop {
            if let Err(error) = state {
                break Err(error);
            }
            let exit = thread.run(&self.routines, &mut self.constant_fuel);
            let at = Some(thread.position()).filter(|at| at.is_users()).unwrap_or(self.wanted_at);
            state = match exit {
                Exit::Returned(value) => break Ok(value),
                Exit::Trapped(trap) => Err(trap.diagnostic(at)),
                Exit::OutOfFuel => Err(Diagnostic::new(
                    Kind::OverBudget,
                    at,
                    say!(
                        "Constants and the tiling function take more than {MAX_CONSTANT_STEPS} steps. A loop may have no end.",
                        "常量求值和 Tiling 函数超过 {MAX_CONSTANT_STEPS} 步，循环可能没有终止条件。"
                    ),
                )),
                Exit::Missing(function) => {
                    core::mem::swap(&mut self.memory, &mut thread.memory);
                    let compiled = self.compile(function);
                    core::mem::swap(&mut self.memory, &mut thread.memory);
                    compiled.map(drop)
                }
                exit => world(self, &mut thread, exit),
            };
        };
        self.memory = thread.memory;
        self.memory.top = top;
        result
    }

    /// Gives back the steps of a run that did not count.
    pub fn refuel(&mut self) {
        self.constant_fuel = MAX_CONSTANT_STEPS as i64;
    }

    /// Runs code that may use nothing but memory, and gives what it leaves. `None` if it needs more than that.
    pub(super) fn evaluate(&mut self, code: Code) -> Result<Option<u64>> {
        let routine = Rc::new(Routine { function: None, code, frame_bytes: self.body().frame_bytes, faults: [].into() });
        self.work += u64::from(routine.frame_bytes) / 256;
        let mut is_constant = true;
        let result = self.run_now(routine, &[], &mut |_, _, _| {
            is_constant = false;
            Err(Diagnostic::request(Default::default()))
        });
        match result {
            Err(_) if !is_constant => Ok(None),
            result => result.map(|value| (value.taint == Taint::CLEAN).then_some(value.bits)),
        }
    }

    /// The value of a scalar expression, or the address of an object that holds that of a class, if it is constant.
    pub(super) fn constant_value(&mut self, expr: &Expr) -> Result<Option<u64>> {
        if expr.bits().is_some() {
            return Ok(expr.bits());
        }
        let may_be_constant = self.may_be_constant(&expr.code);
        self.work += (expr.code.len() as u64).pow(2) / 256;
        self.blame(expr.at);
        if !may_be_constant {
            return Ok(None);
        }
        if self.types.class(expr.ty).is_none() {
            return self.evaluate(expr.code.clone());
        }
        let address = self.static_storage(expr.ty, expr.at)?;
        let place = Expr::of(expr.ty.plain(), Category::Place, Op::Constant(address), expr.at);
        let code = self.initialize(&place, Initializer::Copy(expr.clone()))?;
        self.evaluate(place.after(code).code)
    }

    /// Whether `code` uses nothing but constants and `constexpr` functions, as far as its own operations show.
    pub(super) fn may_be_constant(&self, code: &Code) -> bool {
        code.iter().all(|instruction| match instruction.op {
            Op::Call(function, _) => self.function(function).signature.specifiers.is_constexpr,
            Op::Builtin(builtin, _) => builtin.is_pure(),
            Op::Global(_) | Op::Intrinsic(..) | Op::Launch(..) | Op::CallPointer(_) | Op::Unreachable => {
                false
            }
            Op::LoadFrame(_, slot) | Op::LoadMember { slot, .. } => {
                code.iter().any(|it| matches!(it.op, Op::StoreFrame(_, stored) if stored == slot))
            }
            _ => true,
        })
    }

    /// The library does not mark all its functions that are `constexpr`, so only the user's tell.
    pub(super) fn calls_users_run_time_function(&self, code: &Code) -> bool {
        let mut calls = code.iter().take_while(|it| !matches!(it.op, Op::JumpIfZero(_)));
        calls.any(|instruction| {
            let Op::Call(id, _) = instruction.op else { return false };
            let function = self.function(id);
            function.name.at.is_users() && !function.signature.specifiers.is_constexpr
        })
    }

    pub(super) fn required_constant(&mut self, expr: &Expr) -> Result<u64> {
        self.constant_value(expr)?.ok_or_else(|| self.not_constant(expr.at))
    }

    pub(super) fn not_constant(&self, at: Position) -> Box<Diagnostic> {
        self.error(
            at,
            say!("This has to be a constant, known when the code is compiled.", "此处必须是编译期常量。"),
        )
    }

    pub(super) fn constant_integer(&mut self) -> Result<u64> {
        let value = self.conditional()?;
        let value = self.cast(value, Type::LONG)?;
        self.required_constant(&value)
    }

    pub(super) fn static_storage(&mut self, ty: Type, at: Position) -> Result<u64> {
        let (size, _) = self.layout_of(ty, at)?;
        self.work += size / 256;
        self.memory.allocate_static(size).map_err(|trap| trap.diagnostic(at))
    }

    /// The address of a string literal.
    pub fn string(&mut self, bytes: &[u8], at: Position) -> Result<u64> {
        if let Some(address) = self.strings.get(bytes) {
            return Ok(*address);
        }
        let address = self
            .memory
            .allocate_static(bytes.len() as u64 + 1)
            .and_then(|address| self.memory.write(address, bytes).map(|()| address));
        let address = address.map_err(|trap| trap.diagnostic(at))?;
        self.strings.insert(bytes.into(), address);
        Ok(address)
    }
}
