//! Replays a run for one element of an output, a slice at a time, until that element has a graph.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use ascend_device::DType;
use ascend_device::record::tape::{Area, TapeRequest};
use ascend_device::record::{Name, Trace};
use ascend_engine::execution::Execution;

use super::Subject;
use super::follow::{Follower, MOST_NODES};
use super::graph::{Graph, Leaf, is_same};
use super::history::History;

const MOST_TAPE_BYTES: usize = 48 << 20;
/// In the units of a budget.
const WORK_PER_NODE: u64 = 1000;

/// An element's graph, and what it was read from.
pub(super) struct Account {
    pub graph: Graph,
    pub history: Rc<History>,
    /// By allocation.
    pub tensors: Vec<Name>,
}

impl Account {
    /// Whether a tape with room for more of one block would follow it further.
    fn lacks_tape(&self) -> bool {
        let has_lost = self.graph.nodes.iter().any(|node| node.leaf() == Some(Leaf::Lost));
        has_lost && self.history.is_cut_short() && self.graph.nodes.len() < MOST_NODES / 2
    }
}

enum Stage {
    Replaying(Box<dyn Execution>),
    Following(Follower, Vec<Name>),
    Finished,
}

pub(super) struct Inquiry {
    pub index: u64,
    request: TapeRequest,
    stage: Stage,
    /// The best so far. There is none if the element cannot be followed at all.
    pub account: Option<Account>,
}

impl Inquiry {
    pub fn new(output: &Subject, index: u64) -> Self {
        let element = index..index + 1;
        let mut request = TapeRequest {
            allocation: output.allocation,
            byte: index * output.run.problem.output.size(),
            writes: 0,
            block: 0,
            has_all_blocks: true,
            most_bytes: MOST_TAPE_BYTES,
        };
        for run in output.run.outcome.iter().flat_map(|outcome| &outcome.writes.runs) {
            let writes = run.near(&element).filter(|n| !run.nth(*n).rows_in(&element).is_empty()).count();
            request.writes += writes as u64;
            request.block = if writes > 0 { run.instance.block } else { request.block };
        }
        let can_follow = request.writes > 0 && output.run.has_values;
        Self {
            index,
            request,
            stage: if can_follow { replay(output, request) } else { Stage::Finished },
            account: None,
        }
    }

    /// Works for about `budget` units. Returns whether it has finished.
    pub fn advance(&mut self, output: &Subject, budget: u64) -> bool {
        let has_ended = match &mut self.stage {
            Stage::Replaying(replay) => replay.advance(budget),
            Stage::Following(follower, _) => follower.advance((budget / WORK_PER_NODE).min(1 << 30) as usize),
            Stage::Finished => return true,
        };
        if has_ended {
            self.stage = match core::mem::replace(&mut self.stage, Stage::Finished) {
                Stage::Replaying(replay) => self.follow(output, replay).unwrap_or(Stage::Finished),
                Stage::Following(follower, tensors) => self.conclude(output, follower, tensors),
                Stage::Finished => Stage::Finished,
            };
        }
        matches!(self.stage, Stage::Finished)
    }

    fn follow(&self, output: &Subject, mut replay: Box<dyn Execution>) -> Option<Stage> {
        let device = replay.device();
        let tape = device.take_trace().and_then(Trace::into_tape)?;
        let allocations: Vec<_> = (0..).map_while(|number| device.allocation(number)).collect();
        drop(replay);
        let holds_data =
            |number: u32| allocations.get(number as usize).is_some_and(|it| it.1 != DType::UInt8);
        let history = Rc::new(History::new(tape, &holds_data));
        let TapeRequest { allocation, byte, .. } = self.request;
        let follower =
            Follower::new(history, Area::Gm(allocation), byte, output.run.problem.output, MOST_NODES)?;
        Some(Stage::Following(follower, allocations.into_iter().map(|(name, ..)| name).collect()))
    }

    fn conclude(&mut self, output: &Subject, follower: Follower, tensors: Vec<Name>) -> Stage {
        let history = follower.history.clone();
        let account = Account { graph: follower.into_graph(), history, tensors };
        let wants_more = account.lacks_tape()
            && self.request.has_all_blocks
            && output.run.workload.launch().num_blocks > 1;
        // A `main` may have read the output too early, or changed it itself.
        let is_of_output = output
            .simulated(self.index)
            .is_some_and(|it| is_same(it, account.graph[account.graph.root()].value));
        if is_of_output
            && self.account.as_ref().is_none_or(|it| it.graph.nodes.len() <= account.graph.nodes.len())
        {
            self.account = Some(account);
        }
        if !wants_more {
            return Stage::Finished;
        }
        self.request.has_all_blocks = false;
        replay(output, self.request)
    }
}

fn replay(output: &Subject, request: TapeRequest) -> Stage {
    let mut replay = output.run.replay(None);
    replay.device().start_tape(request);
    Stage::Replaying(replay)
}
