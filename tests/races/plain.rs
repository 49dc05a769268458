//! A race checker with no cleverness: an explicit happens-before graph, and a list of accesses for every byte.

use std::collections::{BTreeSet, HashMap};

use ascend_device::Pipe::{self, Mte2, Mte3, S, V};

use crate::program::{BUFFER_BLOCKS, GM_BLOCKS, Home, Op, Place, Program, QUEUES, Rows};

const PIPES: [Pipe; 4] = [S, V, Mte2, Mte3];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Read,
    Write,
    Atomic,
}

#[derive(Clone, Copy)]
struct Access {
    place: Place,
    /// How many `SyncAll` calls came before.
    phase: usize,
    node: usize,
    pipe: Pipe,
    kind: Kind,
}

/// One core's instructions, signals and waits. Each node has an edge from everything that ends before it starts.
#[derive(Default)]
struct Graph {
    edges: Vec<Vec<usize>>,
    /// For each pipe, all its nodes, and the latest that holds up those after it.
    issued: [Vec<usize>; 4],
    gate: [Option<usize>; 4],
}

impl Graph {
    /// Everything is dispatched by S, after whatever S has done or waited for.
    fn node(&mut self, pipe: Pipe, mut after: Vec<usize>, holds_up_pipe: bool) -> usize {
        let node = self.edges.len();
        after.extend([self.gate[pipe as usize], self.gate[S as usize]].into_iter().flatten());
        self.edges.push(after);
        self.issued[pipe as usize].push(node);
        if holds_up_pipe {
            self.gate[pipe as usize] = Some(node);
        }
        node
    }

    fn signal(&mut self, pipe: Pipe) -> usize {
        self.node(pipe, self.issued[pipe as usize].clone(), false)
    }

    fn flag(&mut self, from: Pipe, to: Pipe) {
        let signal = self.signal(from);
        self.node(to, vec![signal], true);
    }

    fn ancestors(&self, node: usize) -> Vec<bool> {
        let (mut found, mut open) = (vec![false; self.edges.len()], vec![node]);
        while let Some(node) = open.pop() {
            open.extend(self.edges[node].iter().filter(|from| !std::mem::replace(&mut found[**from], true)));
        }
        found
    }
}

/// For each byte of a tensor or buffer, who has touched it.
type Bytes = Vec<Vec<Access>>;

/// Every pair of ops that touch a byte in conflict and in no fixed order. Within a core, the earlier comes first.
pub fn conflicts(program: &Program) -> Vec<[Place; 2]> {
    let mut found = BTreeSet::new();
    // By home, and for UB by core and by buffer.
    let mut memories: HashMap<(Home, usize, usize), Bytes> = HashMap::new();
    for (core, ops) in program.cores.iter().enumerate() {
        let (mut graph, mut phase) = (Graph::default(), 0);
        let (mut allocations, mut freed) = ([0; 3], HashMap::new());
        for (index, op) in ops.iter().enumerate() {
            let buffer = move |queue: usize| allocations[queue] % program.buffers[queue];
            let key = |home| match home {
                Home::Gm(_) => (home, 0, 0),
                Home::Scratch(_) => (home, core, 0),
                Home::Queue(queue) => (home, core, buffer(queue)),
            };
            match *op {
                Op::Alloc(queue) => {
                    allocations[queue] += 1;
                    let signal = freed.remove(&(queue, allocations[queue] % program.buffers[queue]));
                    graph.node(QUEUES[queue].0, signal.into_iter().collect(), true);
                }
                Op::Pass(queue) => graph.flag(QUEUES[queue].0, QUEUES[queue].1),
                Op::Free(queue) => _ = freed.insert((queue, buffer(queue)), graph.signal(QUEUES[queue].1)),
                Op::Flag(from, to) => graph.flag(from, to),
                Op::Barrier(pipe) => graph.flag(pipe, pipe),
                Op::BarrierAll | Op::SyncAll => {
                    PIPES.into_iter().for_each(|pipe| graph.flag(pipe, S));
                    phase += usize::from(matches!(op, Op::SyncAll));
                }
                Op::Copy { .. } | Op::Add { .. } | Op::Scalar { .. } => {}
            }
            let Some((pipe, operands)) = operands(op) else { continue };
            let node = graph.node(pipe, Vec::new(), matches!(pipe, S | V));
            let (before, mut awaited) = (graph.ancestors(node), Vec::new());
            for (home, bytes, kind) in operands {
                let blocks = if matches!(home, Home::Gm(_)) { GM_BLOCKS } else { BUFFER_BLOCKS };
                let memory =
                    memories.entry(key(home)).or_insert_with(|| vec![Vec::new(); blocks as usize * 32]);
                for byte in bytes {
                    for earlier in &memory[byte as usize] {
                        let is_own = earlier.place.core == core;
                        let is_ordered = if is_own {
                            earlier.node == node || before[earlier.node]
                        } else {
                            earlier.phase != phase
                        };
                        match (earlier.kind, kind) {
                            (Kind::Read, Kind::Read) | (Kind::Atomic, Kind::Atomic) => {}
                            _ if is_ordered => {}
                            _ if pipe == S => awaited.push(earlier.pipe),
                            _ => _ = found.insert([(earlier.place.core, earlier.place.index), (core, index)]),
                        }
                    }
                    memory[byte as usize].push(Access {
                        place: Place { core, index },
                        phase,
                        node,
                        pipe,
                        kind,
                    });
                }
            }
            // The compiler makes a scalar accessor wait for the pipes that it depends on.
            awaited.into_iter().for_each(|pipe| graph.flag(pipe, S));
        }
    }
    found.into_iter().map(|pair| pair.map(|(core, index)| Place { core, index })).collect()
}

type Operand = (Home, Vec<u64>, Kind);

/// The pipe of an instruction, and the bytes that it touches.
fn operands(op: &Op) -> Option<(Pipe, Vec<Operand>)> {
    match *op {
        Op::Copy { to, from, rows, len, is_atomic } => {
            let pipe = match (to.home, from.home) {
                (Home::Gm(_), _) => Mte3,
                (_, Home::Gm(_)) => Mte2,
                _ => V,
            };
            let side = |Rows { home, start, pitch }, kind| {
                let starts = (0..rows).map(|row| start + row * pitch);
                (home, starts.flat_map(|start| start * 32..(start + len) * 32).collect(), kind)
            };
            Some((
                pipe,
                vec![side(from, Kind::Read), side(to, if is_atomic { Kind::Atomic } else { Kind::Write })],
            ))
        }
        Op::Add { to, from } => {
            let whole = |home, kind| (home, (0..BUFFER_BLOCKS * 32).collect(), kind);
            Some((V, vec![whole(from, Kind::Read), whole(to, Kind::Write)]))
        }
        Op::Scalar { scratch, byte, is_write } => Some((
            S,
            vec![(Home::Scratch(scratch), vec![byte], if is_write { Kind::Write } else { Kind::Read })],
        )),
        _ => None,
    }
}
