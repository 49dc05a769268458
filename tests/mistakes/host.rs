//! The host program for the small kernels, and the steps that many of them share.
#![allow(dead_code, reason = "the generated docs use only a part")]

use ascend_device::record::{Diagnostic, Fault, Race, Writes};
use ascend_device::{
    Bytes, Chip, Core, DType, Device, Element, GlobalTensor, KernelKind, Launch, LocalTensor, TBuf, TPipe,
    TPosition, TQue, f16,
};
use ascend_scenario::{Code, Finding, Language, explain_diagnostics};

/// A kernel's arguments.
#[derive(Clone, Copy)]
pub struct Gm<In = f32, Out = In> {
    /// Holds `i % 64` at index i.
    pub x: GlobalTensor<In>,
    /// Holds ones.
    pub y: GlobalTensor<In>,
    /// Fresh, and read by the host at the end.
    pub z: GlobalTensor<Out>,
    /// Fresh, as long as `x`, and never read by the host.
    pub workspace: GlobalTensor<In>,
    /// 1,024 zeros.
    pub zeros: GlobalTensor<i32>,
}

#[derive(Clone, Copy)]
pub struct Host {
    pub chip: &'static str,
    pub kind: KernelKind,
    pub blocks: u32,
    /// The elements of x, y and z.
    pub lengths: [u64; 3],
    /// Whether the host fills z with zeros before the launch.
    pub clears_z: bool,
}

/// One vector core of an A2, and tensors of `length` elements.
pub fn host(length: u64) -> Host {
    Host { chip: "910B1", kind: KernelKind::Vector, blocks: 1, lengths: [length; 3], clears_z: false }
}

impl Host {
    pub fn on(self, kind: KernelKind, blocks: u32) -> Self {
        Self { kind, blocks, ..self }
    }

    pub fn chip(self, chip: &'static str) -> Self {
        Self { chip, ..self }
    }

    pub fn run(self, kernel: impl AsyncFn(Core, Gm) + Copy + 'static) -> Outcome {
        self.run_typed(kernel)
    }

    /// Runs the kernel with values and without. Both runs must find the same, unless the second needs values.
    pub fn run_typed<In: Element, Out: Element>(
        self,
        kernel: impl AsyncFn(Core, Gm<In, Out>) + Copy + 'static,
    ) -> Outcome {
        let (mut with, without) = (self.run_once(true, kernel), self.run_once(false, kernel));
        with.needs_values = without.diagnostics.iter().any(|found| found.fault == Fault::NeedsValues);
        if !with.needs_values {
            assert_eq!(with.diagnostics, without.diagnostics, "with values and without");
        }
        with
    }

    fn run_once<In: Element, Out: Element>(
        self,
        has_values: bool,
        kernel: impl AsyncFn(Core, Gm<In, Out>) + Copy + 'static,
    ) -> Outcome {
        let chip = Chip::named(self.chip).expect("a known chip");
        let mut device = if has_values { Device::new(chip) } else { Device::without_values(chip) };
        let [x_len, y_len, z_len] = self.lengths;
        let mut tensor = |name, dtype, length, value: Option<fn(u64) -> f32>| {
            let address = device.malloc(name, dtype, length);
            if let Some(value) = value {
                let bytes = (0..length).flat_map(|index| encode(dtype, value(index)));
                device.memcpy_to_device(address, bytes.collect::<Vec<_>>().into());
            }
            address
        };
        let z = tensor("z", Out::DTYPE, z_len, self.clears_z.then_some(|_| 0.0));
        let gm = Gm {
            x: GlobalTensor::new(tensor("x", In::DTYPE, x_len, Some(|index| (index % 64) as f32))),
            y: GlobalTensor::new(tensor("y", In::DTYPE, y_len, Some(|_| 1.0))),
            z: GlobalTensor::new(z),
            workspace: GlobalTensor::new(tensor("workspace", In::DTYPE, x_len, None)),
            zeros: GlobalTensor::new(tensor("zeros", DType::Int32, 1024, Some(|_| 0.0))),
        };
        device.launch(Launch::new(self.kind, self.blocks), move |core| async move { kernel(core, gm).await });
        device.synchronize_device();
        let bytes = device.memcpy_to_host(z).unwrap_or_default();
        let diagnostics = device.diagnostics();
        Outcome {
            findings: explain_diagnostics(&diagnostics, &chip),
            diagnostics,
            z: (0..z_len).filter_map(|index| Out::DTYPE.get(&bytes, index)).collect(),
            writes: device.take_writes(z),
            has_stopped: device.has_stopped(),
            needs_values: false,
        }
    }
}

fn encode(dtype: DType, value: f32) -> Vec<u8> {
    match dtype {
        DType::Half => f16::from_f32(value).to_le_bytes().into(),
        DType::Int32 => (value as i32).to_le_bytes().into(),
        _ => value.to_le_bytes().into(),
    }
}

pub struct Outcome {
    pub findings: Vec<Finding>,
    pub diagnostics: Vec<Diagnostic>,
    pub z: Vec<f64>,
    /// To z.
    pub writes: Writes,
    pub has_stopped: bool,
    /// Whether the run without values stopped for lack of them.
    pub needs_values: bool,
}

impl Outcome {
    #[track_caller]
    pub fn is_clean(&self) -> &Self {
        self.finds(&[])
    }

    /// Asserts that the findings have exactly these codes, in this order.
    #[track_caller]
    pub fn finds(&self, codes: &[Code]) -> &Self {
        let found: Vec<_> = self.findings.iter().map(|finding| finding.code).collect();
        assert_eq!(found, codes, "{:#?}", self.diagnostics);
        self
    }

    #[track_caller]
    pub fn finding(&self, code: Code) -> &Finding {
        self.findings.iter().find(|finding| finding.code == code).expect("the code was found")
    }

    /// Asserts that the English message has each of `phrases`, and the Chinese one the numbers in them.
    #[track_caller]
    pub fn says(&self, code: Code, phrases: &[&str]) -> &Self {
        let message = &self.finding(code).message;
        let [english, chinese] = [Language::English, Language::Chinese].map(|language| message.get(language));
        for phrase in phrases {
            assert!(english.contains(phrase), "{phrase:?} is missing from: {english}");
            for number in phrase.split(|c: char| !c.is_ascii_digit()) {
                assert!(chinese.contains(number), "{number} is missing from: {chinese}");
            }
        }
        self
    }

    pub fn faults(&self) -> Vec<Fault> {
        self.diagnostics.iter().map(|found| found.fault.clone()).collect()
    }

    #[track_caller]
    pub fn race(&self) -> &Race {
        let race = self.diagnostics.iter().find_map(|found| match &found.fault {
            Fault::PipeRace(race) | Fault::CoreOverlap(race) => Some(race),
            _ => None,
        });
        race.expect("a race was found")
    }

    /// The indices at which z is not `x + y`.
    pub fn wrong_sums(&self) -> Vec<usize> {
        (0..self.z.len()).filter(|index| self.z[*index] != (index % 64 + 1) as f64).collect()
    }

    /// Whether z is a copy of x.
    pub fn copies_x(&self) -> bool {
        !self.z.is_empty() && self.z.iter().enumerate().all(|(index, z)| *z == (index % 64) as f64)
    }
}

/// A `TBuf` of `count` elements.
pub fn scratch<T: Element>(core: &Core, pipe: &TPipe, name: &str, count: u32) -> LocalTensor<T> {
    let buffer = TBuf::new(core, name);
    pipe.init_tbuf(&buffer, Bytes::of::<T>(count));
    buffer.get()
}

/// A queue of depth 1.
pub fn queue(core: &Core, pipe: &TPipe, position: TPosition, name: &str, buffers: u32, bytes: u64) -> TQue {
    let queue = TQue::new(core, position, 1, name);
    pipe.init_buffer(&queue, buffers, Bytes(bytes));
    queue
}

/// The add sample's three queues, double-buffered.
pub struct Adder {
    core: Core,
    queues: [TQue; 3],
}

impl Adder {
    /// `bytes` has the size of a buffer for x, y and z.
    pub fn new(core: &Core, pipe: &TPipe, bytes: [u64; 3]) -> Self {
        let queues = [
            queue(core, pipe, TPosition::VecIn, "inQueueX", 2, bytes[0]),
            queue(core, pipe, TPosition::VecIn, "inQueueY", 2, bytes[1]),
            queue(core, pipe, TPosition::VecOut, "outQueueZ", 2, bytes[2]),
        ];
        Self { core: core.clone(), queues }
    }

    /// `z = x + y` over one tile, correctly synchronised.
    pub async fn add<T: Element>(&self, [z, x, y]: [GlobalTensor<T>; 3], offset: u64, count: u32) {
        let (core, [in_x, in_y, out_z]) = (&self.core, &self.queues);
        for (queue, source) in [(in_x, x), (in_y, y)] {
            let local = queue.alloc_tensor();
            core.data_copy(local, source.at(offset), count).await;
            queue.en_que(local);
        }
        let (x, y, sum) = (in_x.de_que::<T>(), in_y.de_que(), out_z.alloc_tensor());
        core.add(sum, x, y, count).await;
        out_z.en_que(sum);
        in_x.free_tensor(x);
        in_y.free_tensor(y);
        let sum = out_z.de_que::<T>();
        core.data_copy(z.at(offset), sum, count).await;
        out_z.free_tensor(sum);
    }
}

/// A copy through `local`, between barriers that order it against everything else on the core.
pub async fn relay<T: Element>(
    core: &Core,
    to: GlobalTensor<T>,
    local: LocalTensor<T>,
    from: GlobalTensor<T>,
    count: u32,
) {
    core.pipe_barrier_all();
    core.data_copy(local, from, count).await;
    core.pipe_barrier_all();
    core.data_copy(to, local, count).await;
    core.pipe_barrier_all();
}
