//! The steps that all vector instructions share: checks, fetching, issuing and storing.

use alloc::{rc::Rc, string::String, vec, vec::Vec};

use super::generation::Generation;
use super::lanes::{Lanes, Passes, Region};
use super::{Source, VectorCall};
use crate::check::Hole;
use crate::chip::{Memory, Pipe, REPEAT_BYTES};
use crate::clock::Cost;
use crate::dtype::DType;
use crate::fault::{Breach, Fault, Harm, Origin, VectorFault};
use crate::isa::{Issue, Issuer, Loaded};
use crate::machine::{Instruction, Machine};
use crate::memory::{Address, LocalAddr, Operand, POISON};
use crate::opcode::{Effect, Op, Quirk, Row, Scope, Speed};
use crate::ranges::{Span, clip};
use crate::site::Name;
use crate::units::BLOCK_BYTES;

/// 0 for a written byte; for a never-written one, the number of its origin in the [`Unit`].
pub(super) type Mark = u16;

/// The lanes of one operand, side by side.
#[derive(Clone, Debug, Default)]
pub(super) struct Pack {
    /// Empty in a run without values.
    pub bytes: Vec<u8>,
    /// One for each byte, or none if all are written.
    pub marks: Vec<Mark>,
}

impl Pack {
    /// The mark of element `index`, which is never-written if any of its bytes is.
    pub fn mark(&self, index: usize, size: usize) -> Mark {
        let marks = self.marks.get(index * size..(index + 1) * size).unwrap_or_default();
        marks.iter().copied().find(|mark| *mark != 0).unwrap_or(0)
    }

    /// Its `len` bytes from `start` on.
    pub fn part(&self, start: usize, len: usize) -> Self {
        let bytes = self.bytes.get(start..start + len).unwrap_or_default().to_vec();
        Self { bytes, marks: self.marks.get(start..start + len).unwrap_or_default().to_vec() }
    }

    /// Adds the `len` bytes of `other` to its own, which are `before`.
    pub fn append(&mut self, before: usize, other: Self, len: usize) {
        self.bytes.extend(other.bytes);
        if !self.marks.is_empty() || !other.marks.is_empty() {
            self.marks.resize(before, 0);
            self.marks.extend(other.marks);
            self.marks.resize(before + len, 0);
        }
    }

    /// The elements at `indices`, in their order.
    pub fn take(&self, size: usize, indices: &[usize]) -> Self {
        fn each<T: Copy>(items: &[T], size: usize, indices: &[usize]) -> Vec<T> {
            let indices = if items.is_empty() { &[] } else { indices };
            let mut taken = Vec::with_capacity(indices.len() * size);
            indices.iter().for_each(|index| taken.extend_from_slice(&items[index * size..][..size]));
            taken
        }
        Self { bytes: each(&self.bytes, size, indices), marks: each(&self.marks, size, indices) }
    }
}

/// The marks of `count` elements of `size` bytes, of which none has one unless `is_marked`.
pub(super) fn marks(
    is_marked: bool,
    count: usize,
    size: usize,
    mark: &mut dyn FnMut(usize) -> Mark,
) -> Vec<Mark> {
    let count = if is_marked { count } else { 0 };
    (0..count).flat_map(|index| core::iter::repeat_n(mark(index), size)).collect()
}

/// A source that has passed its checks.
#[derive(Clone, Copy)]
pub(super) enum VectorInput<'a> {
    Tensor(LocalAddr),
    Scalar(&'a Loaded),
}

/// The vector unit of one core, during one call. Its methods give `None` after a fault that stops the run.
pub(super) struct Unit<'a> {
    pub machine: &'a mut Machine,
    pub slot: usize,
    pub call: &'a VectorCall,
    pub row: Row,
    pub generation: &'static Generation,
    origins: Vec<Origin>,
}

impl<'a> Unit<'a> {
    fn new(machine: &'a mut Machine, slot: usize, call: &'a VectorCall) -> Self {
        let generation = Generation::of(machine.chip.arch);
        Self { machine, slot, call, row: call.op.row(), generation, origins: Vec::new() }
    }

    /// Starts a call, unless the core has no vector unit or the chip lacks its types.
    pub fn begin(issuer: &'a mut Issuer, call: &'a VectorCall) -> Option<Self> {
        issuer.machine.check_layout(issuer.slot);
        issuer.on_vector_unit()?;
        if issuer.machine.faults.stopped {
            return None;
        }
        let mut unit = Self::new(issuer.machine, issuer.slot, call);
        unit.check_types()?;
        Some(unit)
    }

    fn issuer(&mut self) -> Issuer<'_> {
        Issuer::new(self.machine, self.slot, self.call.call())
    }

    pub fn report(&mut self, fault: Fault) {
        self.issuer().report(fault);
    }

    /// Reports a broken rule of the call's page.
    pub fn breach(&mut self, breach: Breach, harm: Harm) -> Option<()> {
        let fault = Fault::Vector(VectorFault::Breach(breach, harm));
        if fault.stops() {
            return self.stop(fault);
        }
        self.report(fault);
        Some(())
    }

    pub fn name_of(&self, region: &Region) -> Name {
        self.machine.tensor_name(&region.operand(self.slot, Span::default()))
    }

    pub fn stop<T>(&mut self, fault: Fault) -> Option<T> {
        self.issuer().refuse(fault);
        None
    }

    /// Stops the run because the chip has no such instruction for these `arguments`.
    pub fn refuse<T>(&mut self, arguments: &[&str], allowed: &str) -> Option<T> {
        self.issuer().refuse_form(&arguments.join(", "), allowed);
        None
    }

    pub fn at_most(&mut self, name: &'static str, value: u64, most: u64) -> Option<u64> {
        if value <= most {
            return Some(value);
        }
        self.stop(Fault::Parameter { name, value, allowed: 0..most + 1, multiple_of: 1 })
    }

    fn check_types(&mut self) -> Option<()> {
        let VectorCall { dtype, dst_dtype, .. } = *self.call;
        let types = self.row.types.on(self.machine.chip.arch);
        if types.is_empty() {
            return self.stop(Fault::NoSuchForm { form: self.form().into(), allowed: "".into() });
        } else if !types.contains(dtype) {
            let allowed: Vec<_> = types.iter().map(DType::cpp_name).collect();
            return self.refuse(&[dtype.cpp_name()], &allowed.join(", "));
        }
        let is_mixed = match (dtype, dst_dtype) {
            (DType::Half, DType::Float) => self.row.quirks.contains(Quirk::Widens),
            (DType::Int16, DType::Int32) | (DType::UInt16, DType::UInt32) => {
                self.call.op == Op::WholeReduceSum
            }
            _ => false,
        };
        let checks_its_own = matches!(self.row.effect, Effect::Cast | Effect::Narrowing(_) | Effect::Compare);
        if dtype != dst_dtype && !is_mixed && !checks_its_own {
            return self.refuse(&[dst_dtype.cpp_name(), dtype.cpp_name()], &[dtype.cpp_name(); 2].join(", "));
        }
        Some(())
    }

    /// The call's name, with what sets it apart from an instruction of that name.
    fn form(&self) -> String {
        let op = self.call.op;
        let is_by_pattern = op.name() != op.api_name() && matches!(self.row.effect, Effect::Reduce(..));
        let detail = match op {
            _ if is_by_pattern => "<T, Pattern>",
            Op::CastToInt4 | Op::CastFromInt4 => "<int4b_t>",
            Op::CompareToRegister => "(src0, src1, cmpMode, …)",
            Op::Transpose4D => "(dst, src, sharedTmpBuffer, TransposeParamsExt)",
            Op::SortValues => "<T, isReuseSource, SortConfig>",
            _ => "",
        };
        [op.api_name(), detail].concat()
    }

    /// A tensor that starts on a multiple of `alignment`.
    pub fn aligned(&mut self, address: Address, alignment: u64) -> Option<LocalAddr> {
        let tensor = self.issuer().admit_in(Memory::Ub, address)?;
        if tensor.offset.is_multiple_of(alignment) {
            return Some(tensor);
        }
        self.stop(self.machine.misaligned(&tensor.operand(self.slot, Span::default())))
    }

    pub fn dst(&mut self) -> Option<LocalAddr> {
        self.aligned(self.call.dst, BLOCK_BYTES)
    }

    pub fn input(&mut self, number: usize) -> Option<VectorInput<'a>> {
        match &self.call.sources[number] {
            Source::Tensor(address) => self.aligned(*address, BLOCK_BYTES).map(VectorInput::Tensor),
            Source::Scalar(scalar) => Some(VectorInput::Scalar(scalar)),
            Source::Null => {
                self.issuer().refuse(Fault::WildAddress(None));
                None
            }
            Source::None => self.refuse(&["dst"], "dst, src"),
        }
    }

    pub fn tensor(&mut self, number: usize) -> Option<LocalAddr> {
        match self.input(number)? {
            VectorInput::Tensor(tensor) => Some(tensor),
            VectorInput::Scalar(_) => self.refuse(&["scalar"], "LocalTensor"),
        }
    }

    /// Where the lanes of those `inputs` that are tensors lie.
    pub fn regions(&self, inputs: &[VectorInput], lanes: &Lanes) -> Vec<Region> {
        let region = |(number, input): (usize, &VectorInput)| match input {
            VectorInput::Tensor(tensor) => Some(lanes.region(*tensor, self.call.dtype, number + 1)),
            VectorInput::Scalar(_) => None,
        };
        inputs.iter().enumerate().filter_map(region).collect()
    }

    /// Checks, records and times the instruction, and then applies `effect` unless the run has stopped. The first
    /// `parallel` of its `reads` are fetched in every repeat.
    pub fn issue(
        &mut self,
        [reads, writes]: [&[Region]; 2],
        passes: Passes,
        parallel: usize,
        effect: &mut dyn FnMut(&mut Unit),
    ) -> Option<()> {
        let slot = self.slot;
        let call = self.call;
        let sources = &reads[..parallel.min(reads.len())];
        let scratch = self.claim_scratch(sources, writes)?;
        let [reads, mut writes] = [reads, writes].map(|regions| {
            let mut operands = Vec::new();
            for region in regions {
                self.machine.work += 16 * region.runs.len() as u64 + 64;
                self.machine.cores[slot].buffers.set_dtype(region.tensor.buffer, region.dtype);
                operands.extend(region.spans().into_iter().map(|span| region.operand(slot, span)));
            }
            operands
        });
        writes.extend(scratch.before.iter().chain(&scratch.after));
        let cost = self.cost(passes, parallel);
        // A mask can start anywhere, so it is the tensors that have had their alignment checked.
        let instruction = Instruction {
            needs_alignment: false,
            ..Instruction::new(call.call(), Pipe::V, &reads, &writes, cost)
        };
        let origins = core::mem::take(&mut self.origins);
        self.machine.execute(slot, &instruction, |machine| {
            let unit = &mut Unit { origins, ..Unit::new(machine, slot, call) };
            unit.spoil(&scratch.before);
            effect(unit);
            unit.spoil(&scratch.after);
        });
        self.finish_reduction();
        Some(())
    }

    /// On A2 the scalar unit waits for a whole reduction and stores its result, so nothing else is issued meanwhile
    /// (Huawei's `kernel_operator_vec_reduce_impl.h`).
    fn finish_reduction(&mut self) {
        if let Effect::Reduce(_, Scope::All) = self.row.effect
            && let Some(cycles) = self.machine.clock.rates.reduction_end
        {
            let times = &mut self.machine.cores[self.slot].order.times;
            times.hold(Pipe::S, times.moment(Pipe::V));
            self.machine.spend(self.slot, self.call.call(), cycles);
        }
    }

    fn cost(&self, Passes { repeats, per_repeat }: Passes, parallel: usize) -> Cost {
        let rates = &self.machine.clock.rates;
        let at_peak = match self.row.speed {
            Speed::InFloats(cycles) if self.call.dtype.size() == 2 => {
                (2 * repeats * (u64::from(cycles) + 2)) as f64
            }
            Speed::Repeat(cycles) | Speed::InFloats(cycles) => (repeats * u64::from(cycles)) as f64,
            Speed::Accumulating => repeats as f64 * rates.reduction_repeat,
            Speed::Halves(cycles) if self.call.dtype == DType::Half => (repeats * u64::from(cycles)) as f64,
            Speed::Halves(_) => repeats as f64,
            Speed::Rate(elements) => (repeats * per_repeat) as f64 / f64::from(elements),
        };
        // Sources that are fetched together share banks.
        let fetching = if parallel > 1 { repeats as f64 * rates.cycles_per_binary_repeat } else { 0.0 };
        let stall = (fetching - at_peak).max(0.0);
        let startup = self.instructions() * rates.vector_startup;
        Cost::Arithmetic { occupancy: startup + at_peak + stall, latency: 0.0, at_peak }
    }

    /// How many instructions the call is made of, one after another.
    fn instructions(&self) -> f64 {
        match (self.call.op, self.row.effect, self.row.speed) {
            // These reduce the results of the repeats, and then the results of that.
            (Op::ReduceMax | Op::ReduceMin, ..) => 3.0,
            (_, Effect::Reduce(..), _) => 1.0,
            // About half of a library function's instructions take two cycles for a repeat.
            (op, _, Speed::Repeat(cycles) | Speed::InFloats(cycles)) if op.is_library() => {
                f64::from((2 * u16::from(cycles)).div_ceil(3))
            }
            _ => 1.0,
        }
    }

    /// For so many elements of the sources' type.
    pub fn passes_for(&self, elements: u64) -> Passes {
        let per_repeat = REPEAT_BYTES / self.call.dtype.size();
        Passes { repeats: elements.div_ceil(per_repeat), per_repeat }
    }

    pub fn mark_for(&mut self, origin: Origin) -> Mark {
        let known = self.origins.iter().rposition(|known| *known == origin);
        if known.is_none() && self.origins.len() < Mark::MAX.into() {
            self.origins.push(origin);
        }
        known.map_or(self.origins.len(), |index| index + 1) as Mark
    }

    /// Where a marked byte comes from.
    pub fn origin(&self, mark: Mark) -> Origin {
        match &self.origins[usize::from(mark) - 1] {
            Origin::SomeBits(_, origin) => Origin::clone(origin),
            origin => origin.clone(),
        }
    }

    pub fn marked_origin(&self, mark: Mark) -> Option<Origin> {
        usize::from(mark).checked_sub(1).map(|index| self.origins[index].clone())
    }

    /// The bits of a byte with this mark that are never-written.
    pub fn unwritten_bits(&self, mark: Mark) -> u8 {
        match usize::from(mark).checked_sub(1).map(|index| &self.origins[index]) {
            None => 0,
            Some(Origin::SomeBits(bits, _)) => *bits,
            Some(_) => 0xff,
        }
    }

    /// The mark for a byte in which `bits` come from where `mark` does.
    pub fn mark_bits(&mut self, bits: u8, mark: Mark) -> Mark {
        match bits {
            0 => 0,
            _ if bits == self.unwritten_bits(mark) => mark,
            0xff => self.mark_for(self.origin(mark)),
            _ => self.mark_for(Origin::SomeBits(bits, Rc::new(self.origin(mark)))),
        }
    }

    fn operand(&self, region: &Region, run: &core::ops::Range<u64>) -> Operand {
        region.operand(self.slot, Span::run(run.start, run.end - run.start))
    }

    pub fn fetch(&mut self, region: &Region) -> Pack {
        let mut pack = Pack::default();
        let mut at = 0;
        for run in &region.runs {
            let operand = self.operand(region, run);
            for (_, bytes, origin) in self.machine.holes(&operand) {
                if pack.marks.is_empty() {
                    pack.marks = vec![0; region.bytes()];
                    self.machine.work += pack.marks.len() as u64;
                }
                let mark = self.mark_for(origin);
                pack.marks[at + bytes.start as usize..at + bytes.end as usize].fill(mark);
            }
            at += operand.span.len as usize;
            if self.machine.has_values {
                let held = self.machine.source(&operand);
                pack.bytes.extend_from_slice(&held[clip(run.clone(), held.len())]);
                pack.bytes.resize(at, POISON);
            }
        }
        self.machine.work += pack.bytes.len() as u64 / 2;
        pack
    }

    /// The lanes of source `number`.
    pub fn fetch_input(&mut self, input: VectorInput, lanes: &Lanes, number: usize) -> Pack {
        match input {
            VectorInput::Tensor(tensor) => self.fetch(&lanes.region(tensor, self.call.dtype, number + 1)),
            VectorInput::Scalar(scalar) => self.spread(scalar, self.call.dtype, lanes.count()),
        }
    }

    /// So many copies of a scalar.
    pub fn spread(&mut self, Loaded { bits, origin }: &Loaded, dtype: DType, count: usize) -> Pack {
        let size = dtype.size() as usize;
        let copies = count * usize::from(self.machine.has_values);
        let bytes = bits.unwrap_or(u64::MAX).to_le_bytes()[..size].repeat(copies);
        let marks = origin.clone().map(|origin| vec![self.mark_for(origin); count * size]);
        Pack { bytes, marks: marks.unwrap_or_default() }
    }

    pub fn store(&mut self, region: &Region, pack: &Pack) {
        let site = self.machine.cores[self.slot].site(self.call.call());
        let mut at = 0;
        for run in &region.runs {
            let operand = self.operand(region, run);
            let own = at..at + operand.span.len as usize;
            let mut holes: Vec<Hole> = Vec::new();
            let mut start = 0;
            for alike in pack.marks.get(own.clone()).unwrap_or_default().chunk_by(Mark::eq) {
                let bytes = start..start + alike.len() as u64;
                start = bytes.end;
                holes.extend(
                    usize::from(alike[0]).checked_sub(1).map(|index| (0, bytes, self.origins[index].clone())),
                );
            }
            self.machine.fill(site, &operand, &holes);
            if self.machine.has_values {
                self.machine.write_to(&operand, |_, ub| {
                    let target = clip(run.clone(), ub.len());
                    ub[target.clone()].copy_from_slice(&pack.bytes[own.start..][..target.len()]);
                });
            }
            at = own.end;
        }
    }
}
