//! `TCubeTiling`, its binary form, and the room that it takes in each memory.

use alloc::{vec, vec::Vec};

use super::MatmulConfig;
use crate::chip::{ACCUMULATOR_BYTES, FRACTAL, Memory, Pipe};
use crate::clock::Cost;
use crate::fault::{BufferGroup, Fault, Use};
use crate::isa::CopyTiling;
use crate::machine::{Core, Instruction};
use crate::memory::GmAddr;
use crate::opcode::Call;
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

macro_rules! tiling_fields {
    ($($(#[$doc:meta])* $index:literal $field:ident $name:literal,)*) => {
        /// The tiling of a matrix multiplication. Batch and MX fields are not modelled.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct TCubeTiling {
            $($(#[$doc])* pub $field: u32,)*
        }

        impl TCubeTiling {
            /// Each field's position in the binary struct, its name in Ascend C, and its value.
            #[doc(hidden)]
            pub fn fields_mut(&mut self) -> impl Iterator<Item = (usize, &'static str, &mut u32)> {
                [$(($index, $name, &mut self.$field)),*].into_iter()
            }
        }
    };
}

tiling_fields! {
    /// The cores that take part.
    0 used_core_num "usedCoreNum",
    /// The stored rows of A and C.
    1 m "M",
    /// The stored columns of B and C.
    2 n "N",
    /// The stored columns of A.
    3 ka "Ka",
    /// The stored rows of B.
    4 kb "Kb",
    /// One core's rows of C.
    5 single_core_m "singleCoreM",
    /// One core's columns of C.
    6 single_core_n "singleCoreN",
    /// The length of K that one core sums.
    7 single_core_k "singleCoreK",
    /// The rows of one Mmad.
    8 base_m "baseM",
    /// The columns of one Mmad.
    9 base_n "baseN",
    /// The depth of one Mmad.
    10 base_k "baseK",
    /// L1's room for A, in base blocks.
    11 depth_a1 "depthA1",
    /// L1's room for B, in base blocks.
    12 depth_b1 "depthB1",
    /// Base blocks of A that L1 holds along M.
    13 step_m "stepM",
    /// Base blocks of B that L1 holds along N.
    14 step_n "stepN",
    /// 1 if there is a bias.
    15 is_bias "isBias",
    /// 0 to walk down M first, 1 to walk along N first.
    17 iterate_order "iterateOrder",
    /// Base blocks of A that L1 holds along K.
    26 step_ka "stepKa",
    /// Base blocks of B that L1 holds along K.
    27 step_kb "stepKb",
    /// Buffers in L0A: 1 or 2.
    30 db_l0a "dbL0A",
    /// Buffers in L0B: 1 or 2.
    31 db_l0b "dbL0B",
    /// Buffers in L0C: 1 or 2.
    32 db_l0c "dbL0C",
}

impl TCubeTiling {
    /// The size of the binary struct: 50 `int32` fields.
    pub const BYTES: usize = 200;

    /// `SaveToBuffer`.
    pub fn to_bytes(mut self) -> [u8; Self::BYTES] {
        let mut words = [0_u32; Self::BYTES / 4];
        // batchM, batchN, singleBatchM and singleBatchN.
        words[22..26].fill(1);
        self.fields_mut().for_each(|(index, _, value)| words[index] = *value);
        core::array::from_fn(|byte| words[byte / 4].to_le_bytes()[byte % 4])
    }

    /// Reads the binary struct.
    pub fn from_bytes(bytes: &[u8; Self::BYTES]) -> Self {
        let mut tiling = Self::default();
        tiling
            .fields_mut()
            .for_each(|(index, _, value)| *value = u32::from_le_bytes(bytes.as_chunks().0[index]));
        tiling
    }

    /// The buffers in each of L0A and L0B. They ping-pong together, and only if both flags ask for it.
    pub(super) fn l0_buffers(&self) -> u64 {
        if self.db_l0a == 2 && self.db_l0b == 2 { 2 } else { 1 }
    }

    /// The bytes of one base block of A and of B in L1, padded as the library allocates them.
    #[doc(hidden)]
    pub fn l1_block_bytes(&self, config: &MatmulConfig) -> [u64; 2] {
        let operands = [(0, self.base_m, !config.trans_a), (1, self.base_n, config.trans_b)];
        operands.map(|(operand, lanes, depth_is_contiguous)| {
            let c0 = 8 * BLOCK_BYTES / config.bits(operand);
            let (lane_unit, depth_unit) = if depth_is_contiguous { (1, c0) } else { (c0, c0.max(FRACTAL)) };
            let depth = u64::from(self.base_k).next_multiple_of(depth_unit);
            u64::from(lanes).next_multiple_of(lane_unit).saturating_mul(depth * config.bits(operand) / 8)
        })
    }

    /// The buffers that the Matmul object places in `memory`, from address 0 upwards.
    #[doc(hidden)]
    pub fn buffers(&self, config: &MatmulConfig, memory: Memory) -> Vec<BufferGroup> {
        let [m, n, k] = [self.base_m, self.base_n, self.base_k].map(u64::from);
        let group = |name: &str, count: u64, bytes: u64| BufferGroup { name: name.into(), count, bytes };
        let bias = |name| (self.is_bias != 0).then(|| group(name, 1, n * ACCUMULATOR_BYTES));
        match memory {
            Memory::Ub | Memory::FixBuffer => Vec::new(),
            Memory::L1 => {
                let [a, b] = self.l1_block_bytes(config);
                let operands = [group("A1", self.depth_a1.into(), a), group("B1", self.depth_b1.into(), b)];
                operands.into_iter().chain(bias("bias")).collect()
            }
            Memory::L0A => vec![group("A2", self.l0_buffers(), m.saturating_mul(k * config.bits(0) / 8))],
            Memory::L0B => vec![group("B2", self.l0_buffers(), n.saturating_mul(k * config.bits(1) / 8))],
            Memory::L0C => vec![group("CO1", self.db_l0c.into(), (m * n).saturating_mul(ACCUMULATOR_BYTES))],
            Memory::BiasTable => bias("C2").into_iter().collect(),
        }
    }
}

impl Core {
    /// The samples' `CopyTiling`: reads a tiling from GM, word by word.
    pub fn copy_tiling(&self, from: GmAddr) -> TCubeTiling {
        let machine = &mut *self.machine();
        let operand = from.operand(Span::run(0, TCubeTiling::BYTES as u64));
        let cost = Cost::Scalar(CopyTiling::cycles(&machine.clock.rates));
        // Every field steers the kernel, so never-written ones count at once.
        machine.execute(
            self.slot,
            &Instruction::new(Call::CopyTiling, Pipe::S, &[operand], &[], cost),
            |machine| {
                if let Some((_, _, origin)) = machine.holes(&operand).pop() {
                    machine.report(
                        self.slot,
                        Call::CopyTiling,
                        Fault::Uninitialized { origin, reaches: Use::Address },
                    );
                }
            },
        );
        let bytes = machine.source(&operand).get(from.offset as usize..).and_then(<[u8]>::first_chunk);
        bytes.map(TCubeTiling::from_bytes).unwrap_or_default()
    }
}
