//! From the typed tree to the interpreter's operations: frames, jumps and clean-ups.

mod expressions;

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::Diagnostic;
use cxx_base::{Position, Scalar};
use cxx_vm::{FunctionId, Instruction, Op, Routine, Slot, Spot};
use hashbrown::HashMap;

use crate::typed::{Body, Expr, Label, LocalId, Node, Stmt};
use crate::types::Types;

/// Which calls the code may make.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Calls {
    Any,
    /// Any other call is unreachable, so that a run which makes one gives no constant.
    Constexpr,
}

pub struct Lowered {
    pub routine: Routine,
    /// Where in the frame each declared local lies.
    pub offsets: HashMap<LocalId, u32>,
}

pub fn lower(body: &Body, function: Option<FunctionId>, types: &Types, calls: Calls) -> Lowered {
    let mut lowering = Lowering {
        types,
        calls,
        items: Vec::new(),
        targets: 0,
        labels: HashMap::new(),
        places: HashMap::new(),
        offsets: HashMap::new(),
        slots: Vec::new(),
        top: 0,
        frame_bytes: 0,
        blocks: Vec::new(),
        cleanups: Vec::new(),
        temporaries: Vec::new(),
        conditions: 0,
        named_result: body.named_result,
        faults: Vec::new(),
    };
    for parameter in &body.parameters {
        lowering.declare(*parameter, 8);
    }
    lowering.block(&body.statements);
    let code = lowering.resolved();
    let Lowering { slots, frame_bytes, faults, offsets, .. } = lowering;
    let parameters = body.parameters.len() as u32;
    Lowered { routine: Routine { function, code, slots, parameters, frame_bytes, faults }, offsets }
}

/// A place in the code. Until the end, a jump holds one of these in place of its distance.
#[derive(Clone, Copy)]
struct Target(i32);

enum Item {
    Instruction(Instruction),
    Target(Target),
}

/// An address that can be computed again at any time, without the stack.
#[derive(Clone, Copy)]
enum Place {
    Frame(Spot),
    /// `offset` bytes after where a pointer in the frame points.
    Via {
        pointer: Spot,
        offset: u32,
    },
    Constant(u64),
    Global(u64),
}

#[derive(Clone, Copy)]
struct Cleanup<'a> {
    action: &'a Expr,
    /// For an object that is made in one branch of an expression, the slot that says whether it was.
    flag: Option<Spot>,
}

struct OpenBlock<'a> {
    statements: &'a [Stmt],
    /// How many clean-ups there were when its current statement began.
    cleanups: usize,
}

struct LabelState {
    target: Target,
    /// How many clean-ups there are at the label, once it has been passed.
    cleanups: Option<usize>,
}

struct Lowering<'a> {
    types: &'a Types,
    calls: Calls,
    items: Vec<Item>,
    targets: i32,
    labels: HashMap<Label, LabelState>,
    places: HashMap<LocalId, Place>,
    offsets: HashMap<LocalId, u32>,
    slots: Vec<Slot>,
    /// The end of the part of the frame that is in use.
    top: u32,
    frame_bytes: u32,
    blocks: Vec<OpenBlock<'a>>,
    /// What leaving the open blocks has to do, in the order of construction.
    cleanups: Vec<Cleanup<'a>>,
    /// The same for the current full-expression.
    temporaries: Vec<Cleanup<'a>>,
    /// How many conditional operators enclose what is being lowered.
    conditions: u32,
    named_result: Option<LocalId>,
    faults: Vec<Rc<Diagnostic>>,
}

impl<'a> Lowering<'a> {
    fn emit(&mut self, op: Op, at: Position) {
        self.items.push(Item::Instruction(Instruction { op, at }));
    }

    fn target(&mut self) -> Target {
        self.targets += 1;
        Target(self.targets - 1)
    }

    fn land(&mut self, target: Target) {
        self.items.push(Item::Target(target));
    }

    fn label(&mut self, label: Label) -> &mut LabelState {
        let target = self.target();
        self.labels.entry(label).or_insert(LabelState { target, cleanups: None })
    }

    fn resolved(&self) -> Vec<Instruction> {
        let mut indices = alloc::vec![i32::MAX / 2; self.targets as usize];
        let mut code = Vec::with_capacity(self.items.len());
        for item in &self.items {
            match item {
                Item::Instruction(instruction) => code.push(*instruction),
                Item::Target(target) => indices[target.0 as usize] = code.len() as i32,
            }
        }
        for (next, instruction) in (1..).zip(&mut code) {
            if let Op::Jump(target) | Op::JumpIfZero(target) = &mut instruction.op {
                *target = indices[*target as usize] - next;
            }
        }
        code
    }

    fn allocate(&mut self, size: u64) -> Spot {
        let base = self.top;
        // A frame that is too large overflows the interpreter's stack when it is entered.
        self.top = (u64::from(base) + size.max(1).next_multiple_of(8)).min(1 << 30) as u32;
        self.frame_bytes = self.frame_bytes.max(self.top);
        self.slots.push(Slot { base, size: size as u32 });
        Spot { slot: self.slots.len() as u32 - 1, offset: 0 }
    }

    fn declare(&mut self, local: LocalId, size: u64) -> Spot {
        self.offsets.insert(local, self.top);
        let spot = self.allocate(size);
        self.places.insert(local, Place::Frame(spot));
        spot
    }

    /// Marks what `value` will leave out of the object at `place` as never given a value, whatever lay there before.
    fn unset_for(&mut self, place: Place, value: &Expr) {
        let is_filled = |steps: &[Expr]| {
            steps.first().is_some_and(|first| matches!(first.node, Node::ZeroBytes(_) | Node::CopyBytes(_)))
        };
        if matches!(value.node, Node::Indeterminate)
            || matches!(&value.node, Node::Build(_, steps) if !is_filled(steps))
        {
            self.push_address(place, value.at);
            self.emit(Op::Unset(self.types.size(value.ty) as u32), value.at);
            self.emit(Op::Pop, value.at);
        }
    }

    fn block(&mut self, statements: &'a [Stmt]) {
        let top = self.top;
        let outer = self.cleanups.len();
        let depth = self.blocks.len();
        self.blocks.push(OpenBlock { statements, cleanups: outer });
        for statement in statements {
            self.blocks[depth].cleanups = self.cleanups.len();
            self.statement(statement);
        }
        self.blocks.pop();
        self.clean_up_to(outer);
        self.cleanups.truncate(outer);
        self.top = top;
    }

    fn clean_up_to(&mut self, kept: usize) {
        for index in (kept..self.cleanups.len()).rev() {
            self.clean_up(self.cleanups[index]);
        }
    }

    fn clean_up(&mut self, cleanup: Cleanup<'a>) {
        let end = self.target();
        if let Some(flag) = cleanup.flag {
            self.emit(Op::LoadFrame(Scalar::Bool, flag), cleanup.action.at);
            self.emit(Op::JumpIfZero(end.0), cleanup.action.at);
        }
        self.full_expression(|this| this.effect(cleanup.action));
        self.land(end);
    }

    /// Lowers an expression, and then destroys its temporaries ([class.temporary]/4).
    fn full_expression(&mut self, lower: impl FnOnce(&mut Self)) {
        let start = self.items.len();
        let outer = core::mem::take(&mut self.temporaries);
        let blocks_cleanups = self.cleanups.len();
        let conditions = core::mem::take(&mut self.conditions);
        lower(self);
        self.conditions = conditions;
        let temporaries = core::mem::replace(&mut self.temporaries, outer);
        for cleanup in temporaries.iter().chain(&self.cleanups[blocks_cleanups..]) {
            let lowered = cleanup
                .flag
                .into_iter()
                .flat_map(|flag| [Op::Constant(0), Op::StoreFrame(Scalar::Bool, flag)]);
            self.items.splice(
                start..start,
                lowered.map(|op| Item::Instruction(Instruction { op, at: cleanup.action.at })),
            );
        }
        for cleanup in temporaries.into_iter().rev() {
            self.clean_up(cleanup);
        }
    }

    /// A full-expression none of whose objects outlives it.
    fn transient(&mut self, lower: impl FnOnce(&mut Self)) {
        let top = self.top;
        self.full_expression(lower);
        self.top = top;
    }

    fn statement(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Evaluate(expr) => self.transient(|this| this.effect(expr)),
            Stmt::Declare(local, value) => self.declaration(*local, value),
            Stmt::Defer(action) => self.cleanups.push(Cleanup { action, flag: None }),
            Stmt::Block(statements) => self.block(statements),
            Stmt::If { test, then, otherwise } => self.branch(test, then, otherwise),
            Stmt::Label(label) => {
                let cleanups = self.cleanups.len();
                let state = self.label(*label);
                state.cleanups = Some(cleanups);
                let target = state.target;
                self.land(target);
            }
            Stmt::Goto(label, at) => self.goto(*label, *at),
            Stmt::GotoUnless(test, label) => self.goto_unless(test, *label),
            Stmt::Return(value) => {
                self.transient(|this| this.value(value));
                self.clean_up_to(0);
                self.emit(Op::Return, value.at);
            }
            Stmt::MissingReturn(at) => self.emit(Op::MissingReturn, *at),
            Stmt::Mark(variables, at) => self.emit(Op::Statement(*variables), *at),
        }
    }

    fn declaration(&mut self, local: LocalId, value: &'a Expr) {
        let mut place = Place::Via { pointer: Spot { slot: 0, offset: 0 }, offset: 0 };
        if self.named_result == Some(local) {
            self.places.insert(local, place);
            self.offsets.insert(local, 0);
        } else {
            place = Place::Frame(self.declare(local, self.types.size(value.ty)));
        }
        self.unset_for(place, value);
        self.full_expression(|this| this.initialize(place, value));
    }

    fn branch(&mut self, test: &'a Expr, then: &'a [Stmt], otherwise: &'a [Stmt]) {
        match test.bits() {
            Some(0) if !has_label(then) => return self.block(otherwise),
            Some(1) if !has_label(otherwise) => return self.block(then),
            _ => {}
        }
        let to_otherwise = self.target();
        let end = self.target();
        self.transient(|this| this.value(test));
        self.emit(Op::JumpIfZero(to_otherwise.0), test.at);
        self.block(then);
        if !otherwise.is_empty() {
            self.emit(Op::Jump(end.0), test.at);
        }
        self.land(to_otherwise);
        self.block(otherwise);
        self.land(end);
    }

    /// How many clean-ups stay when control goes to `label`.
    fn kept_at(&mut self, label: Label) -> usize {
        let is_it = |statement: &Stmt| matches!(statement, Stmt::Label(it) if *it == label);
        let passed = self.label(label).cleanups;
        let enclosing = self.blocks.iter().rev().find(|block| block.statements.iter().rev().any(is_it));
        enclosing.map_or(self.cleanups.len(), |block| passed.unwrap_or(block.cleanups))
    }

    fn goto(&mut self, label: Label, at: Position) {
        if !self.cleanups.is_empty() {
            let kept = self.kept_at(label);
            self.clean_up_to(kept);
        }
        let target = self.label(label).target;
        self.emit(Op::Jump(target.0), at);
    }

    /// The label is ahead.
    fn goto_unless(&mut self, test: &'a Expr, label: Label) {
        if test.bits() == Some(1) {
            return;
        }
        self.transient(|this| this.value(test));
        if self.cleanups.is_empty() || self.kept_at(label) == self.cleanups.len() {
            let target = self.label(label).target;
            return self.emit(Op::JumpIfZero(target.0), test.at);
        }
        let leave = self.target();
        let stay = self.target();
        self.emit(Op::JumpIfZero(leave.0), test.at);
        self.emit(Op::Jump(stay.0), test.at);
        self.land(leave);
        self.goto(label, test.at);
        self.land(stay);
    }
}

/// Whether control can get into `statements` from outside, as it does at a `case`.
fn has_label(statements: &[Stmt]) -> bool {
    statements.iter().any(|statement| match statement {
        Stmt::Label(label) => label.is_written,
        Stmt::Block(inner) => has_label(inner),
        Stmt::If { then, otherwise, .. } => has_label(then) || has_label(otherwise),
        _ => false,
    })
}
