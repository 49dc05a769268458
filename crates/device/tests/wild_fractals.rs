//! No parameters make the cube by hand panic or hang, and a trace can be asked about any of it.
#![cfg(not(target_arch = "wasm32"))]

use ascend_device::isa::fractal::*;
use ascend_device::isa::{Address, Atomic, CopyLength, DataCopy, SetAtomic};
use ascend_device::record::TraceRequest;
use ascend_device::{Chip, Core, DType, DataBlocks, DataCopyParams, Device, KernelKind, Launch, Memory};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, RngSeed, TestRng};

/// Parameters that are mostly plausible, since the first wild one tends to stop the run.
struct Dice(TestRng);

/// A number below `usual`, or now and then an extreme one, in whichever type is wanted.
macro_rules! number {
    ($dice:ident, $usual:expr) => {
        $dice.number($usual) as _
    };
}

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.0.next_u64() % limit
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len() as u64) as usize]
    }

    fn flag(&mut self) -> bool {
        self.below(3) == 0
    }

    fn number(&mut self, usual: u64) -> u64 {
        match self.below(14) {
            0 => self.pick(&[
                0,
                255,
                4095,
                16_384,
                32_767,
                65_535,
                1 << 31,
                1 << 40,
                i64::MAX as u64,
                u64::MAX,
            ]),
            _ => 1 + self.below(usual),
        }
    }

    fn element(&mut self) -> ElementType {
        use DType::{Float, Half, Int8, Int64};
        let plain = self.pick(&[Half, Half, Half, Float, Float, Int8, Int8, Int64]);
        if self.below(5) == 0 {
            self.pick(&[ElementType::Int4, ElementType::E4M3])
        } else {
            ElementType::Plain(plain)
        }
    }

    fn gm(&mut self) -> Address {
        Address::Gm { allocation: self.below(2) as u32, offset: self.number(3000) }
    }

    /// Near the start of one of these memories, or near its end.
    fn local(&mut self, core: &Core, memories: &[Memory]) -> Address {
        let memory = self.pick(memories);
        let start = if self.below(6) == 0 { core.chip().capacity(memory).saturating_sub(4096) } else { 0 };
        Address::local(memory, start.wrapping_add(self.number(3).wrapping_mul(1024)))
    }

    fn bursts(&mut self) -> DataCopyParams {
        let [block_len, src_gap, dst_gap] = [(); 3].map(|()| DataBlocks(number!(self, 3)));
        DataCopyParams { block_count: number!(self, 3), block_len, src_gap, dst_gap }
    }

    fn slides(&mut self) -> Option<[Slide; 2]> {
        Some([(); 2].map(|()| Slide {
            size: number!(self, 9),
            padding: [number!(self, 2), self.below(2) as u8],
            filter: number!(self, 3),
            stride: number!(self, 2),
            dilation: number!(self, 2),
        }))
    }

    fn copy(&mut self, core: &Core) {
        use Memory::{BiasTable, FixBuffer, L0A, L0C, L1, Ub};
        let element = self.element();
        let dtype = self.pick(&[DType::Half, DType::Float, DType::Int32]);
        let gm = self.gm();
        let [l1, ub, l0c] = [L1, Ub, L0C].map(|memory| self.local(core, &[memory]));
        match self.below(7) {
            0 => core.issue(CopyToNz {
                element,
                to: self.pick(&[l1, ub]),
                from: gm,
                source: self.pick(&[NzSource::Nd, NzSource::Dn]),
                matrices: number!(self, 2),
                rows: number!(self, 40),
                columns: number!(self, 40),
                src_matrix_stride: number!(self, 900),
                src_d_value: number!(self, 50),
                dst_c0_stride: number!(self, 50),
                dst_n_stride: number!(self, 2),
                dst_matrix_stride: number!(self, 900),
                has_small_c0: self.below(9) == 0,
            }),
            1 => core.issue(CopyFromNz {
                element,
                to: gm,
                from: ub,
                matrices: number!(self, 2),
                rows: number!(self, 20),
                columns: self.pick(&[16, 48, 8192]),
                src_matrix_stride: number!(self, 3),
                src_n_stride: number!(self, 20),
                dst_d_stride: number!(self, 60),
                dst_matrix_stride: number!(self, 900),
            }),
            2 => {
                let inner = self.local(core, &[BiasTable, FixBuffer, Ub]);
                let [to, from] = self.pick(&[[l1, gm], [gm, l1], [l1, ub], [inner, l1]]);
                let lengths = [CopyLength::Count(number!(self, 600)), CopyLength::Bursts(self.bursts())];
                let copy = DataCopy { dtype, to, from, length: self.pick(&lengths) };
                let sub_block = (to.memory() == Some(Ub)).then(|| number!(self, 1));
                core.issue(CopyBursts { copy, to_type: self.pick(&[dtype, dtype, DType::Float]), sub_block });
            }
            3 => {
                let to = self.local(core, &[L1, L0A]);
                let [repeats, blocks, gap] = [(); 3].map(|()| number!(self, 4));
                core.issue(FillBlocks { dtype, to, repeats, blocks, gap, value: 7 });
            }
            4 => {
                let dimension = |_| Dimension {
                    size: number!(self, 5),
                    src_stride: number!(self, 30),
                    dst_stride: number!(self, 30),
                    left: self.below(2) as u8,
                    right: number!(self, 1),
                };
                let dimensions = (0..3).map(dimension).collect();
                let filler = self.pick(&[Filler::Nearest, Filler::Bits(3)]);
                let [to, from] = self.pick(&[[ub, gm], [ub, gm], [gm, ub]]);
                core.issue(CopyDimensions { element, to, from, dimensions, filler });
            }
            5 => core.issue(CopyFractals {
                to: ub,
                to_type: self.pick(&[dtype, DType::Half]),
                from: l0c,
                from_type: dtype,
                bursts: self.bursts(),
                block_mode: self.pick(&[BlockMode::Matrix, BlockMode::Vector]),
                deq_scale: self.pick(&[DeqScale::None, DeqScale::Deq16]),
                deq_value: number!(self, 9),
                has_relu: self.flag(),
            }),
            _ => {
                let [len, src_gap, dst_gap] = [(); 3].map(|()| number!(self, 3));
                core.issue(BroadcastToL0c {
                    dtype,
                    to: l0c,
                    from: ub,
                    bursts: number!(self, 3),
                    len,
                    src_gap,
                    dst_gap,
                });
            }
        }
    }

    fn load(&mut self, core: &Core) {
        let element = self.element();
        let to = self.local(core, &[Memory::L0A, Memory::L0B]);
        let from = self.local(core, &[Memory::L1]);
        let [start_index, src_stride, dst_gap, dst_stride] = [(); 4].map(|()| number!(self, 4));
        let repeats = number!(self, 4);
        let transposes = self.flag();
        match self.below(7) {
            0 => {
                let gm = self.gm();
                let [to, from] = self.pick(&[[to, from], [from, gm], [to, gm]]);
                let descends = self.flag();
                core.issue(Load2d {
                    element,
                    to,
                    from,
                    start_index,
                    repeats,
                    src_stride,
                    dst_gap,
                    transposes,
                    descends,
                });
            }
            1 => core.issue(Load2dV2 {
                element,
                to,
                from,
                m_start: number!(self, 3),
                k_start: number!(self, 3),
                m_step: number!(self, 4),
                k_step: number!(self, 4),
                src_stride: number!(self, 4),
                dst_stride,
                transposes,
            }),
            2 => core.issue(LoadTransposed {
                element,
                to,
                from,
                start_index,
                src_stride,
                repeats,
                dst_gap,
                dst_frac_gap: dst_stride,
                src_frac_gap: self.flag().then(|| number!(self, 2)),
            }),
            3 => core.issue(LoadSparse {
                to,
                from,
                index: self.local(core, &[Memory::L1]),
                start_index,
                repeats,
            }),
            4 => core.issue(LoadWindowsV1 {
                element,
                to,
                from,
                slides: self.slides(),
                left_top: [(); 2].map(|()| number!(self, 3)),
                fetch_filter: [(); 2].map(|()| number!(self, 2)),
                c1_index: start_index,
                repeats,
                is_along_m: self.flag(),
                jump_stride: number!(self, 2),
                has_small_channels: false,
                pad_value: 1,
            }),
            _ => core.issue(LoadWindows {
                element,
                to,
                from,
                slides: self.slides(),
                channels: self.pick(&[4, 8, 36, 64, 65_472]),
                start: [number!(self, 20), self.pick(&[0, 64, 65_472])],
                extension: [(); 2].map(|()| number!(self, 50)),
                transposes,
                pad_value: 1,
                repeat: Repeat { times: number!(self, 2), stride: src_stride, is_along_k: self.flag() },
                dst_stride,
                boundary: self.pick(&[0, 0, 2048]),
            }),
        }
    }

    fn mmad(&mut self, core: &Core) {
        let element = self.element();
        let [a, b] =
            [Memory::L0A, Memory::L0B].map(|memory| Factor { address: self.local(core, &[memory]), element });
        let is_integer = matches!(element, ElementType::Int4 | ElementType::Plain(DType::Int8));
        core.issue(Mmad {
            c: Some(self.local(core, &[Memory::L0C])),
            sum_type: if is_integer { DType::Int32 } else { DType::Float },
            a,
            b,
            m: number!(self, 40),
            n: number!(self, 40),
            k: number!(self, 70),
            starts_from_zero: self.flag(),
            bias: self.flag().then_some(Address::local(Memory::BiasTable, 0)),
            unit_flag: self.pick(&[0, 0, 2, 3]),
            aligns_k: self.flag(),
            allows_gemv: self.flag(),
            hf32: self.flag().then_some(Ties::ToZero),
            is_sparse: is_integer && self.flag(),
        });
    }

    fn fixpipe(&mut self, core: &Core) {
        let (mode, sum_type, to_type) = self.pick(&[
            (QuantMode::NoQuant, DType::Float, DType::Float),
            (QuantMode::F322BF16, DType::Float, DType::BFloat16),
            (QuantMode::VREQ8, DType::Int32, DType::Int8),
            (QuantMode::DEQF16, DType::Int32, DType::Half),
        ]);
        let batch =
            Batch { count: number!(self, 2), src_stride: number!(self, 9), dst_stride: number!(self, 900) };
        let nz = Arrangement::Nz { counts_blocks: self.flag(), splits_channels: self.flag() };
        let dn = Arrangement::Dn(batch, number!(self, 1));
        let tensor = (mode == QuantMode::VREQ8).then(|| self.local(core, &[Memory::L1, Memory::FixBuffer]));
        core.issue(Fixpipe {
            to: if self.flag() { self.local(core, &[Memory::L1, Memory::Ub]) } else { self.gm() },
            to_type: ElementType::Plain(to_type),
            from: Some(self.local(core, &[Memory::L0C])),
            sum_type,
            m_size: number!(self, 40),
            n_size: number!(self, 70),
            src_stride: number!(self, 48),
            dst_stride: number!(self, 90),
            arrangement: self.pick(&[nz, Arrangement::Nd(Some(batch)), dn]),
            mode,
            scales: Scales { scalar: Some(number!(self, 9)), tensor },
            has_relu: self.flag(),
            unit_flag: self.pick(&[0, 0, 0, 3]),
            receivers: self.pick(&[Receivers::One(1), Receivers::ByRows, Receivers::ByColumns]),
        });
    }

    fn call(&mut self, core: &Core) {
        match self.below(12) {
            0..4 => self.copy(core),
            4..7 => self.load(core),
            7..9 => self.mmad(core),
            9..11 => self.fixpipe(core),
            _ => core.issue(SetAtomic { atomic: Atomic::Add, dtype: DType::Float }),
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn wild_calls_end_in_diagnostics(seed: [u8; 32], has_values: bool, chip in prop::sample::select(&["A2", "950", "310B1", "310P3"][..])) {
        let chip = Chip::named(chip).unwrap();
        let mut device = if has_values { Device::new(chip) } else { Device::without_values(chip) };
        let filled = device.malloc("x", DType::Half, 9000);
        device.malloc("z", DType::Float, 3001);
        device.fill_bytes(filled, 1, 9000).unwrap();
        device.start_trace(TraceRequest { block: 0, runs_all_blocks: true, from_step: 0, from_tile: None, most_events: 99, is_brief: false });
        let kind = if chip.arch.is_split() { KernelKind::Mix1To2 } else { KernelKind::Vector };
        device.launch(Launch::new(kind, 1), move |core| async move {
            let mut dice = Dice(TestRng::from_seed(RngAlgorithm::ChaCha, &seed));
            (0..6).for_each(|_| dice.call(&core));
        });
        device.synchronize_device();
        prop_assert!(!device.has_pending(None));
        let trace = device.take_trace().unwrap();
        for movement in trace.events.iter().filter(|event| event.faults.is_empty()).filter_map(|event| event.movement.as_ref()) {
            // With no fault no byte is written twice, so the way back leads to a byte that was read.
            let first = movement.written.address(0, 0);
            prop_assert!(movement.source_of(first).is_none_or(|byte| movement.destination_of(byte).is_some()));
        }
    }
}
