//! The constants of the cost model. Each belongs to an architecture and has a physical meaning; none belongs to a
//! shape. Their sources are tagged:
//!
//! - *doc*: Huawei's tables of theoretical instruction performance.
//! - *kpp*: the single-core throughput tables of msKPP.
//! - *measured*: derived from the pipe times or durations of the asc-devkit best-practice samples.
//! - *fitted*: one of the [`Fitted`] constants on A2.

use super::{Fitted, ScalarOp, ScalarRates};
use crate::chip::{Arch, Chip, Memory};
use crate::dtype::DType;
use crate::opcode::Call;

/// One core's path to or from GM.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transfer {
    /// The best case (*fitted*; into L1 and on the 950, *kpp*).
    pub bytes_per_cycle: f64,
    /// The same for a copy that goes no further than L2.
    pub l2_bytes_per_cycle: f64,
    /// What each row of a strided copy adds (*measured*: block loads of one unbuffered core).
    pub cycles_per_row: f64,
    /// What it adds beyond that if the rows are not whole data blocks apart (*fitted*).
    pub cycles_per_unaligned_row: f64,
    /// The least time from one copy to the next (*measured*: 128-byte loads; for Fixpipe, *kpp*).
    pub spacing: f64,
    /// The GM bandwidth that starting a row wastes, in bytes (*measured*: 128-byte rows against long ones).
    pub wasted_per_row: f64,
}

/// The rates of one chip, in cycles of its core clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rates {
    /// Before the first core starts (*measured*: empty kernels; and a *fitted* part for real ones).
    pub launch: f64,
    /// Blocks are handed to cores one after another, this far apart (*measured*: empty kernels).
    pub per_block: f64,
    /// The scalar time of an API call (*measured*: the Add sample's scalar pipe).
    pub call: f64,
    /// That of a call of `TPipe` or `TQue`, which keeps its books on the stack (*fitted*).
    pub queue_call: f64,
    /// Arithmetic, loads and stores (*fitted*).
    pub(super) scalar: ScalarRates,
    /// A repeat of `ReduceSum` (*fitted*; on the 950, A2's *doc* for a reduction of each repeat).
    pub reduction_repeat: f64,
    /// What the scalar unit does to finish a whole reduction, if it has a part in that (*fitted*).
    pub reduction_end: Option<f64>,
    /// The Matmul object's scalar work before its first load (*measured* on A2: 3.5 µs).
    pub matmul_setup: f64,
    /// Its scalar work for each step along K, under Norm and under MDL (*measured*: the scalar pipe).
    pub matmul_step: [f64; 2],
    /// Under Norm, Fixpipe empties L0C while the cube refills it. That is the unit flag, which is on by default.
    pub has_unit_flag: bool,

    pub gm_to_ub: Transfer,
    pub ub_to_gm: Transfer,
    pub gm_to_l1: Transfer,
    pub l0c_to_gm: Transfer,
    /// From the end of a load's issue to its arrival, from GM and from L2 (*fitted*; on the 950, *measured*).
    pub load_latency: [f64; 2],
    /// The same for a store (*measured* on A2; *kpp* on the 950).
    pub store_latency: f64,
    /// What all cores together achieve on GM (*measured*: streaming copies and Add).
    pub gm_bytes_per_cycle: f64,
    /// And on L2 (*fitted*; on the 950, *doc*: 5.2 TB/s), scaled by the number of cube cores.
    pub l2_bytes_per_cycle: f64,
    /// The unit in which GM is read (*doc*: the recommended alignment).
    pub line: u64,
    /// How long a store of less than a line keeps it from other stores (*fitted*).
    pub line_turn: f64,
    /// The bandwidth wasted by a row that straddles one line more than it needs (*measured*: odd row lengths).
    pub wasted_per_straddle: f64,
    /// The most that turning GM round from reading to writing wastes (*measured*: Add with small and large tiles).
    pub wasted_per_store: f64,

    /// What a vector instruction takes beside its 256-byte repeats (*measured*).
    pub vector_startup: f64,
    /// A repeat with two sources takes two cycles, since ordinary buffers share a bank group (*measured*).
    pub cycles_per_binary_repeat: f64,
    /// L1 to L0A, to L0B and to the bias table, in bytes per cycle (*doc*).
    pub l1_to_l0: [f64; 3],
    /// What such a load takes beside its bytes (*measured*).
    pub l1_startup: f64,
    /// L0C to UB, in bytes per cycle (*doc*).
    pub l0c_to_ub: f64,
    /// What an Mmad adds in a full pipeline, and how much longer its result takes to arrive (*measured*).
    pub mmad_startup: f64,
    pub mmad_latency: f64,
    /// The depth of a 16 x 16 float product in one cycle (*doc*).
    float_depth_per_cycle: f64,
}

const fn transfer(bytes_per_cycle: f64, cycles_per_row: f64, spacing: f64, wasted_per_row: f64) -> Transfer {
    Transfer {
        bytes_per_cycle,
        l2_bytes_per_cycle: bytes_per_cycle,
        cycles_per_row,
        cycles_per_unaligned_row: 0.0,
        spacing,
        wasted_per_row,
    }
}

fn bytes_per_cycle(cycles_per_kib: Fitted) -> f64 {
    1024.0 / cycles_per_kib.cycles()
}

impl Rates {
    /// The cycles of one operation in the user's code.
    pub fn scalar_op(&self, op: ScalarOp) -> f64 {
        self.scalar.of(op)
    }

    /// The scalar unit's time for making a call. That of a load or a store is part of the access.
    #[inline]
    pub(crate) fn issue_cycles(&self, call: Call) -> f64 {
        match call {
            Call::InitBuffer | Call::AllocTensor | Call::EnQue | Call::DeQue | Call::FreeTensor => {
                self.queue_call
            }
            _ => self.call,
        }
    }

    /// The cycles of a load out of L1. A path whose rate is not published has that of L0B.
    pub(crate) fn l1_load_cycles(&self, to: Memory, bytes: u64) -> f64 {
        let [to_l0a, to_l0b, to_bias_table] = self.l1_to_l0;
        let bytes_per_cycle = match to {
            Memory::L0A => to_l0a,
            Memory::BiasTable => to_bias_table,
            _ => to_l0b,
        };
        self.l1_startup + bytes as f64 / bytes_per_cycle
    }

    /// The cycles of a Fixpipe into UB or L1.
    pub(crate) fn l0c_to_local_cycles(&self, bytes: u64) -> f64 {
        self.l0c_to_gm.spacing.max(bytes as f64 / self.l0c_to_ub)
    }

    /// The cycles that the cube needs for `m` x `n` x `k`, in whole fractals (*doc*).
    pub fn cube_cycles(&self, dtype: DType, [m, n, k]: [u64; 3]) -> f64 {
        let depth_per_cycle =
            if dtype == DType::Float { self.float_depth_per_cycle } else { dtype.per_block() as f64 };
        (m.div_ceil(16) * n.div_ceil(16)) as f64 * k.next_multiple_of(dtype.per_block()) as f64
            / depth_per_cycle
    }
}

impl Chip {
    /// No measurement was found for the coupled chips, so they borrow A2's rates with their own clock and bandwidth.
    #[doc(hidden)]
    pub fn rates(&self) -> Rates {
        let microsecond = f64::from(self.running_megahertz());
        let l2_ports = f64::from(self.cube_cores.max(self.vector_cores / 2));
        let peak_gm = f64::from(self.gm_gigabytes_per_second) * 1000.0 / microsecond;
        let a2 = Rates {
            launch: 0.6 * microsecond + Fitted::KernelStart.cycles(),
            per_block: 0.042 * microsecond,
            call: 2.0,
            queue_call: Fitted::QueueCall.cycles(),
            scalar: ScalarRates::new(),
            reduction_repeat: Fitted::ReductionRepeat.cycles(),
            reduction_end: Some(Fitted::ReductionEnd.cycles()),
            matmul_setup: 6500.0,
            matmul_step: [450.0, 220.0],
            has_unit_flag: self.arch == Arch::Dav2201,
            gm_to_ub: Transfer {
                l2_bytes_per_cycle: bytes_per_cycle(Fitted::L2ToUbKib),
                ..transfer(bytes_per_cycle(Fitted::GmToUbKib), 0.0, 21.0, 12.0)
            },
            ub_to_gm: transfer(bytes_per_cycle(Fitted::UbToGmKib), 0.0, 21.0, 12.0),
            gm_to_l1: Transfer {
                cycles_per_unaligned_row: Fitted::UnalignedRow.cycles(),
                ..transfer(119.0, 2.1, 21.0, 56.0)
            },
            l0c_to_gm: transfer(bytes_per_cycle(Fitted::L0cToGmKib), 0.0, 85.0, 12.0),
            load_latency: [Fitted::GmLatency.cycles(), Fitted::L2Latency.cycles()],
            store_latency: 167.0,
            gm_bytes_per_cycle: 0.84 * peak_gm,
            l2_bytes_per_cycle: bytes_per_cycle(Fitted::L2Kib) * l2_ports,
            line: 512,
            line_turn: Fitted::LineTurn.cycles(),
            wasted_per_straddle: 512.0,
            wasted_per_store: 2048.0,
            vector_startup: 22.0,
            cycles_per_binary_repeat: 2.0,
            l1_to_l0: [256.0, 128.0, 32.0],
            l1_startup: 23.5,
            l0c_to_ub: 128.0,
            mmad_startup: 9.0,
            mmad_latency: 53.0,
            float_depth_per_cycle: 4.0,
        };
        let a5 = Rates {
            launch: 1.2 * microsecond,
            per_block: 0.015 * microsecond,
            reduction_repeat: 7.0,
            reduction_end: None,
            matmul_step: [460.0, 245.0],
            gm_to_ub: transfer(61.0, 0.0, 39.0, 14.0),
            ub_to_gm: transfer(47.0, 0.0, 39.0, 14.0),
            gm_to_l1: transfer(121.0, 0.5, 39.0, 36.0),
            l0c_to_gm: transfer(94.0, 0.0, 136.0, 14.0),
            load_latency: [540.0, 540.0],
            store_latency: 190.0,
            // The samples reach 1.63 TB/s, a little more than the published figure.
            gm_bytes_per_cycle: 1.02 * peak_gm,
            l2_bytes_per_cycle: 98.5 * l2_ports,
            line: 128,
            wasted_per_straddle: 45.0,
            wasted_per_store: 256.0,
            vector_startup: 30.0,
            l1_to_l0: [256.0, 256.0, 32.0],
            l1_startup: 13.5,
            mmad_startup: 3.0,
            mmad_latency: 89.0,
            float_depth_per_cycle: 1.0,
            ..a2
        };
        match self.arch {
            Arch::Dav1001 | Arch::Dav2002 | Arch::Dav2201 | Arch::Dav3002 => a2,
            Arch::Dav3510 => a5,
        }
    }

    /// The clock that estimates use. The platform file of the 910B4 says 1,500 MHz, but a profile of one shows 1,650,
    /// and recorded matmuls are faster than its cube could be at less.
    pub fn running_megahertz(&self) -> u32 {
        if self.name == "Ascend910B4" { 1650 } else { self.megahertz }
    }

    /// Whether the constants were fitted to recorded times of this very chip.
    pub fn is_calibrated(&self) -> bool {
        ["Ascend910B1", "Ascend910B2", "Ascend910B4", "Ascend910_9391", "Ascend950PR_9589"]
            .into_iter()
            .any(|name| Self::named(name) == Some(*self))
    }
}
