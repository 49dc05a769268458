//! The room that a Matmul object takes in its cube core's memories, beside the kernel's own buffers.
//!
//! As in Huawei's `InitShareBufStart`: in L1 and L0C it begins where the `TPipe` had come to when the first object was
//! set up, and all objects share it. In L0A, L0B and the bias table it begins at address 0, whatever the kernel has there.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::form::{Form, Home};
use crate::chip::{ACCUMULATOR_BYTES, Memory};
use crate::fault::{BufferGroup, Fault, MatmulFault, Origin};
use crate::isa::Issuer;
use crate::matmul::TCubeTiling;
use crate::matmul::feed::Feed;

const OPERAND_MEMORIES: [Memory; 2] = [Memory::L0A, Memory::L0B];

#[derive(Debug)]
pub(super) struct Room {
    /// The slot of the cube core.
    cube: usize,
    l1_start: u64,
    /// What a computation writes over.
    parts: Vec<(Memory, Range<u64>)>,
    /// How far the `TPipe` had come in L0A and L0B. `None` once the first computation has looked again.
    operand_ends: Option<[u64; 2]>,
}

impl Room {
    /// `tiling` must have passed its check. Whether all fits is seen at the cube core's next check of its layout.
    pub fn take(issuer: &mut Issuer, cube: usize, form: &Form, tiling: &TCubeTiling) -> Self {
        let site = issuer.site();
        let chip = issuer.machine.chip;
        let buffers = &mut issuer.machine.cores[cube].buffers;
        let mut parts = Vec::new();
        for (memory, bytes) in [(Memory::L1, l1_bytes(form, tiling)), (Memory::L0C, l0c_bytes(form, tiling))]
        {
            if bytes == 0 {
                continue;
            }
            let pipe_end = buffers.pipe_end(buffers.latest_pipe, memory);
            let shared = &mut buffers.matmul_room[memory as usize];
            let start = if shared.end == 0 { pipe_end } else { shared.start };
            *shared = start..shared.end.max(start + bytes);
            buffers.unchecked = Some(site);
            // What a callback has put into L1 has to stay.
            if memory != Memory::L1 || !form.inputs.iter().any(|input| input.has_callback) {
                parts.push((memory, start..start + bytes));
            }
        }
        // The second of two buffers begins in the middle: `tbuf_pool_l0_base.h`.
        for memory in [Memory::L0A, Memory::L0B, Memory::BiasTable] {
            for BufferGroup { count, bytes, .. } in tiling.buffers(&form.config, memory) {
                let starts = (0..count).map(|buffer| buffer * chip.capacity(memory) / 2);
                parts.extend(starts.map(|start| (memory, start..start + bytes)));
            }
        }
        let operand_ends = Some(OPERAND_MEMORIES.map(|memory| buffers.pipe_end(buffers.latest_pipe, memory)));
        let l1_start = buffers.matmul_room[Memory::L1 as usize].start;
        Self { cube, l1_start, parts, operand_ends }
    }

    /// A callback writes to the kernel's L1 and not to the object's copy, so its blocks have to lie in the room.
    pub fn place_callbacks(&self, form: &Form, feeds: &mut [Feed; 2]) {
        let mut start = self.l1_start;
        for (input, feed) in form.inputs.iter().zip(feeds).filter(|(input, _)| input.home != Home::L1) {
            let bytes = feed.l1_end() - feed.l1_address;
            if input.has_callback {
                feed.l1_address = start;
            }
            start += bytes;
        }
    }

    /// For each block that is computed: whatever the kernel has left in the room is gone.
    pub fn occupy(&mut self, issuer: &mut Issuer) {
        if let Some(ends) = self.operand_ends.take() {
            self.check_neighbours(issuer, ends);
        }
        let line = issuer.site().line;
        for (memory, bytes) in &self.parts {
            let origin = Origin::Matmul { memory: *memory, line };
            issuer.machine.local_mut(self.cube, *memory).unwritten.mark(bytes.clone(), &origin);
        }
    }

    /// Looks at what has been placed since the room was taken.
    fn check_neighbours(&self, issuer: &mut Issuer, operand_ends: [u64; 2]) {
        issuer.machine.check_layout(self.cube);
        let buffers = &issuer.machine.cores[self.cube].buffers;
        let end = |memory: Memory| buffers.pipe_end(buffers.latest_pipe, memory);
        let grown = OPERAND_MEMORIES.into_iter().zip(operand_ends).find(|(memory, was)| end(*memory) > *was);
        let from_below = end(Memory::L1);
        if let Some((memory, _)) = grown {
            issuer.report(Fault::Matmul(MatmulFault::BufferBehindObject { memory: memory.name() }));
        }
        // A vector core's queues at `TSCM` lie at the top of its cube core's L1.
        let from_above = issuer.core().buffers.tscm_bytes;
        let capacity = issuer.machine.chip.capacity(Memory::L1);
        if issuer.slot != self.cube && from_below + from_above > capacity {
            let group = |name: &str, bytes: u64| BufferGroup { name: name.into(), count: 1, bytes };
            let buffers = vec![group("Matmul", from_below), group("TSCM", from_above)];
            issuer.report(Fault::Capacity { memory: Memory::L1, capacity, buffers });
        }
    }
}

/// An operand that the kernel keeps in L1 needs no buffer.
fn l1_bytes(form: &Form, tiling: &TCubeTiling) -> u64 {
    let blocks = tiling.l1_block_bytes(&form.config);
    let depths = [tiling.depth_a1, tiling.depth_b1].map(u64::from);
    let copied = (0..2).filter(|operand| form.inputs[*operand].home != Home::L1);
    let bias = u64::from(tiling.is_bias) * u64::from(tiling.base_n) * form.config.bias.size();
    copied.map(|operand| depths[operand] * blocks[operand]).sum::<u64>() + bias
}

/// One block, as under the unit flag the library takes no second one, whatever `dbL0C` says.
fn l0c_bytes(form: &Form, tiling: &TCubeTiling) -> u64 {
    if form.c.home == Home::L0C {
        return 0;
    }
    u64::from(tiling.base_m) * u64::from(tiling.base_n) * ACCUMULATOR_BYTES
}
