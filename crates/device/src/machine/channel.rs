//! The messages by which the vector cores of a mix group drive a Matmul object on their cube core.

use alloc::collections::VecDeque;

use super::Machine;
use crate::check::Signal;
use crate::clock::Moment;
use crate::memory::{GmAddr, LocalAddr};
use crate::opcode::Call;

/// A call that sets up the next computation.
#[derive(Clone, Copy, Debug)]
pub(crate) enum MatmulSetting {
    /// Operand 0 is A and 1 is B.
    Tensor {
        operand: usize,
        address: GmAddr,
        transposed: bool,
    },
    Bias(Option<GmAddr>),
    Tail([Option<u32>; 3]),
    /// M, N, Ka and Kb as they are stored, and the row length of C.
    OrgShape([u32; 5]),
    End,
}

impl MatmulSetting {
    pub fn call(&self) -> Call {
        match self {
            Self::Tensor { operand: 0, .. } => Call::SetTensorA,
            Self::Tensor { .. } => Call::SetTensorB,
            Self::Bias(_) => Call::SetBias,
            Self::Tail(_) => Call::SetTail,
            Self::OrgShape(_) => Call::SetOrgShape,
            Self::End => Call::End,
        }
    }
}

/// Where a block of C lands in its tensor: `enSequentialWrite`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputLayout {
    /// At its own place in C.
    InPlace,
    /// At the tensor's start, in rows as long as its own.
    Sequential,
}

impl OutputLayout {
    pub fn new(is_sequential: bool) -> Self {
        if is_sequential { Self::Sequential } else { Self::InPlace }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum MatmulRequest {
    Set(MatmulSetting),
    Iterate,
    GetTensorC(OutputLayout),
}

/// The messages between the cores of one group.
#[derive(Debug, Default)]
pub(crate) struct Channel {
    /// From the first vector core. Both share A and B, so the second one's arguments are not sent.
    pub requests: VecDeque<(MatmulRequest, Moment)>,
    /// The tensor in which each vector core is waiting for its half of a block.
    pub offered: [Option<(LocalAddr, Signal)>; 2],
    /// Raised when the last block has reached both.
    pub delivered: Signal,
    /// Under the default policy: the cube core has reached `REGIST_MATMUL_OBJ`, and no vector core is using it.
    pub is_idle: bool,
    /// For each vector core: the calls that it has made of objects that both share, and the cube core's signals that
    /// it has not waited for yet. Each comes with its object's number.
    pub posted: [VecDeque<(usize, Signal)>; 2],
    pub answered: [VecDeque<(usize, Signal)>; 2],
}

impl Machine {
    pub fn channel(&mut self, slot: usize) -> &mut Channel {
        let group = self.group(slot);
        &mut self.channels[group.start / group.len()]
    }
}
