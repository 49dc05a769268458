//! No arguments and no order of instructions make the device panic or hang.
#![cfg(not(target_arch = "wasm32"))]

mod support;

use ascend_device::isa::{
    Accumulator, Address, Atomic, BlockList, CleanDataCache, CmpMode, CopyLength, CopyTiling, CubeOperand,
    DataCopy, DataCopyPad, Delivery, Element, Extent, Fixpipe, GetSpecial, GetValue, LoadData, Loaded, Mask,
    Matrix, Merge, Mmad, Mode, Nd2Nz, Op, OperandOrder, Options, QueueKind, ReduceOrder, RoundMode, Routine,
    Scratch, SelMode, SetAtomic, SetValue, SetVectorRegister, Source, Special, Start, StatedScratch, Stride,
    TransDataTo5Hd, VectorCall, Via, View,
};
use ascend_device::record::{Origin, Role, TraceRequest};
use ascend_device::{
    Bytes, Chip, Core, DType, DataBlocks, DataCopyExtParams, DataCopyPadExtParams, DataCopyParams, Device,
    GmAddr, HardEvent, KernelKind, Launch, Memory, Pipe, TPosition,
};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};
use support::{Shorthand, scratch};

/// Arguments that are mostly plausible, since the first wild one tends to stop the run.
struct Dice(TestRng);

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.0.next_u64() % limit
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    fn number(&mut self, usual: u64) -> u64 {
        match self.below(40) {
            0 => {
                self.pick(&[255, 4095, 65_535, 1 << 31, u32::MAX.into(), 1 << 40, i64::MAX as u64, u64::MAX])
            }
            _ => self.below(usual),
        }
    }

    fn dtype(&mut self) -> DType {
        if self.below(4) == 0 { self.pick(DType::ALL) } else { self.pick(&[DType::Float, DType::Half]) }
    }

    fn ub(&mut self) -> Address {
        let buffer = self.number(3) as u16;
        let offset = (2048 * u64::from(buffer)).wrapping_add(self.number(70).wrapping_mul(32));
        Address::Local { memory: Memory::Ub, offset, buffer: (self.below(8) > 0).then_some(buffer) }
    }

    fn gm(&mut self) -> Address {
        Address::Gm { allocation: self.number(3) as u32, offset: self.number(3000) }
    }

    fn any(&mut self) -> Address {
        if self.below(2) == 0 { self.ub() } else { self.gm() }
    }

    fn ends(&mut self) -> (Address, Address) {
        let ends = [(self.ub(), self.gm()), (self.gm(), self.ub()), (self.any(), self.any())];
        self.pick(&ends)
    }

    fn value(&mut self) -> Loaded {
        Loaded { bits: Some(self.number(9)), origin: (self.below(5) == 0).then_some(Origin::Padding) }
    }

    fn vector(&mut self) -> VectorCall {
        let mask =
            [Mask::Lanes(self.number(140)), Mask::Bits([self.0.next_u64(), self.number(9)]), Mask::Register];
        let strides =
            [(); 3].map(|()| Stride { block: self.number(3) as u16, repeat: self.number(10) as u16 });
        let extents = [
            Extent::Count(self.number(6).wrapping_mul(64) as u32),
            Extent::Count(self.number(700) as u32),
            Extent::CountWithoutMask(self.number(700) as u32),
            Extent::Repeats { mask: self.pick(&mask), repeats: self.number(5) as u32, strides },
            Extent::Rows {
                rows: self.number(5) as u32,
                columns: self.number(20) as u32,
                pitch: self.number(60) as u32,
            },
        ];
        let dtype = self.dtype();
        let other = self.dtype();
        let op = if self.below(3) == 0 {
            self.pick(&[Op::Cast, Op::Compare, Op::Select, Op::Gather, Op::GatherMask])
        } else {
            self.pick(Op::ALL)
        };
        VectorCall {
            op,
            dtype,
            dst_dtype: if op == Op::Cast || self.below(20) == 0 { other } else { dtype },
            dst: self.ub(),
            sources: [(); 3].map(|()| {
                if self.below(6) == 0 { Source::Scalar(self.value()) } else { Source::Tensor(self.ub()) }
            }),
            output: (self.below(2) == 0).then(|| self.ub()),
            mode: self.mode(),
            extent: self.pick(&extents),
            scratch: match self.below(3) {
                0 => Scratch::Stack,
                _ => Scratch::Buffer {
                    address: (self.below(8) > 0).then(|| self.ub()),
                    bytes: self.number(40).wrapping_mul(64) as u32,
                },
            },
            options: Options {
                reuses_source: self.below(3) == 0,
                is_precise: self.below(3) == 0,
                is_fast: self.below(3) == 0,
                rows_at_once: (self.below(3) == 0).then(|| self.number(5) as u32),
                stated: (self.below(3) == 0).then(|| StatedScratch {
                    asked: self.number(900) as u32,
                    needed: self.number(900) as u32,
                    used: self.number(900) as u32,
                }),
            },
        }
    }

    fn mode(&mut self) -> Mode {
        let modes = [
            Mode::Usual,
            Mode::Round(self.pick(&[RoundMode::None, RoundMode::Rint, RoundMode::Odd])),
            Mode::Compare(CmpMode::Ne),
            Mode::Select(self.pick(&[SelMode::TensorScalar, SelMode::TensorTensor])),
            Mode::Order(self.pick(&[
                ReduceOrder::ValueIndex,
                ReduceOrder::IndexValue,
                ReduceOrder::OnlyIndex,
            ])),
            Mode::Pattern(self.number(9) as u8),
            Mode::ByColumn,
            Mode::Ascending,
        ];
        self.pick(&modes)
    }

    fn view(&mut self) -> View {
        let elements = [Element::Nibble, Element::Bit];
        View {
            source: match self.below(12) {
                0 => Source::None,
                1 => Source::Scalar(self.value()),
                _ => Source::Tensor(self.ub()),
            },
            element: if self.below(12) == 0 { self.pick(&elements) } else { Element::Whole(self.dtype()) },
            offset: self.below(2) as u32,
            extents: [1, 1, self.number(4) as u32, self.number(20) as u32],
            strides: [0, 0, self.number(20) as u32, self.below(3) as u32],
        }
    }

    fn routine(&mut self) -> Routine {
        let VectorCall { op, mode, scratch, options, .. } = self.vector();
        let columns = self.number(20) as u32;
        Routine {
            op,
            outputs: (0..self.below(5)).map(|_| self.view()).collect(),
            inputs: (0..self.below(7)).map(|_| self.view()).collect(),
            extent: Extent::Rows {
                rows: self.number(5) as u32,
                columns,
                pitch: columns.saturating_add(self.below(9) as u32),
            },
            mode,
            scratch,
            options,
        }
    }

    fn block_list(&mut self) -> BlockList {
        let start = self.below(100);
        let mut starts =
            core::array::from_fn(|block| Address::local(Memory::Ub, 32 * (start + block as u64)));
        starts[7] = self.ub();
        BlockList { starts, stride: self.number(17) as u16, is_upper_half: self.below(2) == 0 }
    }

    fn merge(&mut self) -> Merge {
        Merge {
            op: self.pick(&[Op::MrgSort, Op::MrgSort4]),
            dtype: self.dtype(),
            dst: self.ub(),
            lists: [(); 4].map(|()| (self.below(9) > 0).then(|| self.ub())),
            lengths: [(); 4].map(|()| self.number(9) as u16),
            valid: self.pick(&[1, 3, 7, 15, 15, 16]),
            stops_early: self.below(2) == 0,
            repeats: self.number(3) as u8,
        }
    }

    /// Near the start of a memory or near its end, and now and then in another memory.
    fn local(&mut self, core: &Core, usual: Memory) -> Address {
        let others = [Memory::Ub, Memory::L1, Memory::L0A, Memory::L0B, Memory::L0C, Memory::BiasTable];
        let memory = if self.below(60) == 0 { self.pick(&others) } else { usual };
        let start = if self.below(6) == 0 { core.chip().capacity(memory).saturating_sub(512) } else { 0 };
        Address::local(memory, start.wrapping_add(self.number(30).wrapping_mul(32)))
    }

    fn matrix(&mut self, address: Address) -> Matrix {
        Matrix { address, rows: self.number(20), row_bytes: self.number(90), pitch: self.number(200) }
    }

    fn delivery(&mut self) -> Delivery {
        let address = if self.below(4) == 0 { self.ub() } else { self.gm() };
        let receiver = self.pick(&[Role::Coupled, Role::Vector(0), Role::Vector(0), Role::Vector(1)]);
        Delivery { to: self.matrix(address), receiver, first_row: self.number(2) }
    }

    fn cube_call(&mut self, core: &Core) {
        let gm = self.gm();
        let l1 = self.local(core, Memory::L1);
        let c = Accumulator {
            address: self.local(core, Memory::L0C),
            rows: self.number(40),
            columns: self.number(40),
        };
        match self.below(9) {
            0 => core.issue(Nd2Nz { to: l1, from: self.matrix(gm) }),
            1 => core.copy(self.dtype(), l1, gm, self.number(600) as u32),
            2..4 => {
                let memory = self.pick(&[Memory::L0A, Memory::L0B, Memory::BiasTable]);
                core.issue(LoadData { to: self.local(core, memory), from: self.matrix(l1) });
            }
            4..6 => {
                let [a, b] = [Memory::L0A, Memory::L0B].map(|memory| CubeOperand {
                    operand: self.local(core, memory),
                    order: self.pick(&[OperandOrder::AlongK, OperandOrder::AcrossK]),
                });
                let dtype = if self.below(4) == 0 { DType::Int8 } else { self.dtype() };
                let sums = if dtype.is_integer() { DType::Int32 } else { DType::Float };
                let bias = Start::Bias { address: self.local(core, Memory::BiasTable), dtype: sums };
                let start = self.pick(&[Start::Zero, Start::Accumulator, bias]);
                core.issue(Mmad { dtype, c, a, b, depth: self.number(40), start });
            }
            6 => core.issue(SetAtomic { atomic: Atomic::Add, dtype: self.dtype() }),
            _ => {
                let second = (self.below(8) == 0).then(|| self.delivery());
                core.issue(Fixpipe { dtype: self.dtype(), from: c, first: self.delivery(), second });
            }
        }
    }

    fn call(&mut self, core: &Core) {
        let (to, from) = self.ends();
        let dtype = self.dtype();
        let queue = self.number(5) as u32;
        let pipes = [Pipe::S, Pipe::V, Pipe::Mte2, Pipe::Mte3, Pipe::Fix];
        let event = HardEvent(self.pick(&pipes), self.pick(&pipes));
        match self.below(32) {
            0..3 => core.copy(dtype, to, from, self.number(600) as u32),
            3 => {
                let [block_len, src_gap, dst_gap] = [(); 3].map(|()| DataBlocks(self.number(5) as u16));
                let params =
                    DataCopyParams { block_count: self.number(5) as u16, block_len, src_gap, dst_gap };
                core.issue(DataCopy { dtype, to, from, length: CopyLength::Bursts(params) });
            }
            4..7 => {
                let block_count = self.number(5) as u16;
                let block_len = Bytes(self.number(30).wrapping_mul(dtype.size()));
                let params = DataCopyExtParams {
                    block_count,
                    block_len,
                    src_stride: self.number(5),
                    dst_stride: self.number(5),
                };
                let [left_padding, right_padding] = [(); 2].map(|()| self.number(3) as u8);
                let padding = DataCopyPadExtParams {
                    is_pad: self.below(2) == 0,
                    left_padding,
                    right_padding,
                    padding_bits: 7,
                };
                core.issue(DataCopyPad { dtype, to, from, params, padding, is_compact: self.below(4) == 0 });
            }
            7 => {
                let via = self.pick(&[Via::Accessor, Via::Subscript, Via::Pointer, Via::Bypass]);
                let size = self.number(9);
                match self.below(8) {
                    0..3 => _ = core.issue(GetValue { from, size, via }),
                    3..5 => core.issue(SetValue { to, size, via, value: self.value() }),
                    5 => core.issue(CleanDataCache::Line(to)),
                    6 => core.issue(CleanDataCache::Entire),
                    _ => _ = core.open_pipe(),
                }
            }
            8 => _ = core.issue(CopyTiling { from, bytes: &mut [0; 200] }),
            9 => core.write(to, self.number(9), self.value()),
            10 => core.issue(SetAtomic { atomic: self.pick(&[Atomic::Add, Atomic::Max]), dtype }),
            11 => match self.below(12) {
                0 => core.reset_pipe(core.latest_pipe()),
                1 => core.init_buffer(core.latest_pipe(), queue, self.number(3) as u32, self.number(9000)),
                2 => _ = core.static_tensor("static", Memory::Ub, self.number(9000), self.number(9000)),
                3..6 => core.en_que(queue, core.alloc_tensor(queue).address, Some(event)),
                6 => core.free_tensor(queue, core.de_que(queue, Some(event.1)).address),
                7 => core.free_tensor(queue, to),
                8 => core.free_all_events(queue),
                9 => _ = core.queue_status(queue),
                10 => core.set_flag(event, core.alloc_event_id(event)),
                _ => core.wait_flag(event, self.number(2) as u8),
            },
            12 => core.issue(self.pick(&[SetVectorRegister::MaskCount, SetVectorRegister::MaskNorm])),
            13 => core.adopt(queue, "adopted", dtype),
            14 => core.issue(self.merge()),
            15 => core.issue(TransDataTo5Hd {
                dtype,
                dst: self.block_list(),
                src: self.block_list(),
                repeats: self.number(4) as u8,
            }),
            16 => {
                let register =
                    self.pick(&[Special::Sum, Special::Extreme, Special::Merged, Special::Compare]);
                core.issue(GetSpecial {
                    register,
                    offset: self.number(9) as u8,
                    bytes: self.number(9) as u8,
                });
            }
            17..24 => core.issue(self.routine()),
            _ => _ = core.issue(self.vector()),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn wild_calls_end_in_diagnostics(seed: [u8; 32], has_values: bool, is_traced: bool, is_mix: bool, chip in prop::sample::select(&["A2", "950", "310B1", "310P3"][..])) {
        let chip = Chip::named(chip).unwrap();
        let mut device = if has_values { Device::new(chip) } else { Device::without_values(chip) };
        let tensors = [device.malloc("x", DType::Int64, 300), device.malloc("z", DType::Half, 1001), device.malloc_bytes("?", 2500)];
        device.fill_bytes(tensors[0], 0, 2400).unwrap();
        device.fill_bytes(GmAddr::from_parts(2, 7), 4, 100).unwrap();
        if is_traced {
            device.start_trace(TraceRequest { block: 0, runs_all_blocks: true, from_step: 0, from_tile: None, most_events: 99, is_brief: false });
        }
        let launch = if is_mix { Launch::new(KernelKind::Mix1To2, 1) } else { Launch::new(KernelKind::Vector, 2) };
        device.launch(launch, move |core| async move {
            let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed));
            let buffers = [(); 3].map(|()| scratch(&core, 2048));
            core.init_buffer(core.latest_pipe(), core.declare_queue("q", QueueKind::Queue(TPosition::VecIn), 1), 2, 64);
            core.copy(DType::Float, buffers[1], tensors[0].into(), 512);
            match (is_mix, core.is_aiv()) {
                (true, true) => {}
                (true, false) => (0..24).for_each(|_| dice.cube_call(&core)),
                (false, _) => (0..24).for_each(|_| dice.call(&core)),
            }
        });
        device.synchronize_device();
        prop_assert!(!device.has_pending(None));
        for tensor in tensors {
            prop_assert!(device.read_bytes(tensor, 2000).is_ok());
        }
    }
}
