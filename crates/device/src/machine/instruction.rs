//! One entry of the instruction stream: what the checks, the clock and the trace are told of an instruction.

use crate::chip::Pipe;
use crate::clock::Cost;
use crate::memory::Operand;
use crate::opcode::Call;

#[derive(Debug)]
pub(crate) struct Instruction<'a> {
    pub call: Call,
    pub pipe: Pipe,
    pub reads: &'a [Operand],
    pub writes: &'a [Operand],
    pub cost: Cost,
    /// Its writes add to what GM holds.
    pub is_atomic: bool,
    /// Its local operands have to start on a data block.
    pub needs_alignment: bool,
}

impl<'a> Instruction<'a> {
    pub fn new(call: Call, pipe: Pipe, reads: &'a [Operand], writes: &'a [Operand], cost: Cost) -> Self {
        Self { call, pipe, reads, writes, cost, is_atomic: false, needs_alignment: pipe != Pipe::S }
    }
}
