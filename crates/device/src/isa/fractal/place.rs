//! One operand of an instruction of this level: a tensor, and the rectangles of it that are touched.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::ElementType;
use crate::chip::{Arch, Memory, Role, TPosition};
use crate::dtype::DType;
use crate::fault::{AccessKind, CubeFault, Fault, Limit, Origin};
use crate::isa::Issuer;
use crate::layout::{End, Layout, Mapping, bytes_of, times};
use crate::machine::{AtomicMode, Machine, Picture};
use crate::memory::{Address, Operand, Space};
use crate::ranges::Span;
use crate::site::Site;

/// No instruction of a chip moves more than 16 MiB, or reaches further than this. Both are in bits.
const LARGEST_VOLUME: i64 = 1 << 27;
const FURTHEST: i64 = 1 << 60;

/// Never-written bits, by their address, and where they came from.
pub(super) type Stain = (Range<i64>, Origin);

/// A tensor that has been admitted.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tensor {
    pub address: Address,
    pub element: ElementType,
    /// The core whose memory it is in.
    pub owner: usize,
}

impl Tensor {
    /// It has to start on a data block, and in the cube's inner memories on a fractal or a burst.
    pub fn admit(issuer: &mut Issuer, address: Address, element: ElementType) -> Option<Self> {
        let address = issuer.admit(address)?;
        let tensor = Self { address, element, owner: issuer.machine.home(issuer.slot, address).0 };
        element.dtype().into_iter().for_each(|dtype| issuer.note_dtype(address, dtype));
        let multiple_of = match address.memory() {
            None => 1,
            Some(Memory::Ub | Memory::L1) => 32,
            Some(Memory::L0A | Memory::L0B) => 512,
            Some(Memory::L0C | Memory::BiasTable) => 64,
            Some(Memory::FixBuffer) => 128,
        };
        tensor.align(issuer, multiple_of).map(|()| tensor)
    }

    /// The same, for one that has to be in `memory`.
    pub fn admit_in(
        issuer: &mut Issuer,
        memory: Memory,
        address: Address,
        element: ElementType,
    ) -> Option<Self> {
        let address = issuer.admit_in(memory, address)?.into();
        Self::admit(issuer, address, element)
    }

    /// The same for a block in L0C. Published operators pass a tensor there that was only declared.
    pub fn admit_sums(issuer: &mut Issuer, address: Option<Address>, dtype: DType) -> Option<Self> {
        if address.is_none() {
            issuer.report(Fault::Cube(CubeFault::NoAddress));
        }
        let address = address.unwrap_or(Address::local(Memory::L0C, 0));
        Self::admit_in(issuer, Memory::L0C, address, ElementType::Plain(dtype))
    }

    pub fn align(&self, issuer: &mut Issuer, multiple_of: u64) -> Option<()> {
        let operand = self.address.operand(issuer.slot, Span::run(0, 0));
        let address = operand.span.start;
        if address.is_multiple_of(multiple_of) {
            return Some(());
        }
        let tensor = issuer.machine.tensor_name(&operand);
        issuer.refuse(Fault::Cube(CubeFault::Misaligned { tensor, address, multiple_of }))
    }

    /// The tensor at the same address in the UB of one of the block's vector cores.
    pub fn on_sub_block(self, issuer: &mut Issuer, sub_block: u8) -> Option<Self> {
        let role = if issuer.arch().is_split() { Role::Vector(sub_block) } else { Role::Coupled };
        let Some(owner) = issuer.machine.member(issuer.slot, role) else {
            let form = alloc::format!("UB of V{sub_block}");
            return issuer.refuse_form(&form, "__mix__(1, 2)").map(|()| self);
        };
        Some(Self { owner, ..self })
    }

    /// Its first bit, from the start of its memory.
    pub fn start(&self) -> i64 {
        let (Address::Gm { offset, .. } | Address::Local { offset, .. }) = self.address;
        8 * offset as i64
    }

    pub fn bits(&self) -> i64 {
        self.element.bits()
    }

    /// `layout` as a trace shows it.
    pub fn picture(&self, arch: Arch, layout: Layout) -> Picture {
        let memory = self.address.memory();
        let is_by_rows = layout.columns.step == layout.bits;
        let (order, layout) = match memory {
            // In both of these a data block runs along K.
            Some(Memory::L0A) => {
                let order = if arch == Arch::Dav3510 { "NZ" } else { "ZZ" };
                (order, if is_by_rows { layout } else { layout.transposed() })
            }
            Some(Memory::L0B) => ("ZN", if is_by_rows { layout.transposed() } else { layout }),
            _ if layout.columns.tile > 1 => ("NZ", layout),
            _ => (if is_by_rows { "ND" } else { "DN" }, layout),
        };
        Picture { memory, type_name: self.element.name(), dtype: self.element.dtype(), order, layout }
    }
}

/// Whether this core makes a copy from `from` to `to`. On the other kind of core the call does nothing.
pub(super) fn on_its_core(issuer: &mut Issuer, to: Address, from: Address) -> Option<()> {
    let position = to.buffer().and_then(|buffer| issuer.core().buffers.position(buffer));
    match (from.memory(), to.memory()) {
        // A vector core asks its cube core for this one.
        (None, Some(Memory::L1)) if position == Some(TPosition::Tscm) => Some(()),
        (Some(Memory::Ub), _) | (None, Some(Memory::Ub) | None) => issuer.on_vector_unit(),
        _ => issuer.on_cube_unit(),
    }
}

/// Ends a copy between two memories that the chip has no such path between.
pub(super) fn refuse_route(issuer: &mut Issuer, to: Address, from: Address, allowed: &str) -> Option<()> {
    let [to, from] = [to, from].map(|end| end.memory().map_or("GM", Memory::name));
    issuer.refuse_form(&alloc::format!("{from} → {to}"), allowed)
}

#[derive(Debug)]
pub(super) struct Place {
    pub operands: Vec<Operand>,
    /// From the start of its memory to the last byte that is touched.
    pub reach: Operand,
    /// The bit from which on it reads another tensor, whose contents count as never written.
    limit: Option<(i64, Origin)>,
}

impl Place {
    /// What `mapping` touches at one of its ends.
    pub fn of(issuer: &mut Issuer, tensor: Tensor, mapping: &Mapping, end: End) -> Option<Self> {
        check_soundness(issuer, tensor, mapping, end)?;
        Some(Self::at(issuer, tensor, mapping.footprint(end), access_at(end)))
    }

    /// The `spans` count from the start of the memory.
    pub fn at(issuer: &mut Issuer, tensor: Tensor, spans: Vec<Span>, kind: AccessKind) -> Self {
        let whole = Span::run(0, spans.iter().map(Span::end).max().unwrap_or(0));
        if kind == AccessKind::Read
            && tensor.address.memory() == Some(Memory::L0C)
            && let Some(cube) = &mut issuer.core().cube
        {
            let read = tensor.start() as u64 / 8..whole.end();
            for product in &mut cube.products {
                product.is_read |= product.bytes.start < read.end && read.start < product.bytes.end;
            }
        }
        let mut place = Self {
            operands: spans.into_iter().map(|span| operand(issuer.slot, tensor.address, span)).collect(),
            reach: operand(issuer.slot, tensor.address, whole),
            limit: None,
        };
        if let (Some(memory), true) = (tensor.address.memory(), tensor.owner != issuer.slot) {
            // Only this core knows the buffer, and so how far it may go.
            place
                .operands
                .iter()
                .for_each(|it| issuer.machine.check_bounds(issuer.slot, issuer.call, it, kind));
            place.unbind(tensor.owner, memory);
        } else {
            place.allow_overhang(issuer, kind);
        }
        place
    }

    /// Lets it reach anywhere in that `memory` of the core `owner`.
    fn unbind(&mut self, owner: usize, memory: Memory) {
        for operand in self.operands.iter_mut().chain([&mut self.reach]) {
            *operand = Operand::local(owner, memory, operand.span);
        }
    }

    /// The cube works in whole fractals, and even Huawei's samples size their tensors for less. That does no harm while
    /// it writes to no other tensor, and nothing comes of what it reads from one.
    fn allow_overhang(&mut self, issuer: &mut Issuer, kind: AccessKind) {
        let machine = &*issuer.machine;
        let Some(memory) = self.reach.memory().filter(|memory| *memory != Memory::Ub) else { return };
        let bounds = machine.bounds(&self.reach);
        let beyond = bounds.end..self.reach.span.end();
        if beyond.is_empty() || beyond.end > machine.chip.capacity(memory) {
            return;
        }
        let buffers = &machine.cores[issuer.slot].buffers;
        let meets_another = buffers.numbers().filter(|it| buffers.memory(*it) == Some(memory)).any(|it| {
            let extent = buffers.extent(it);
            extent.start < beyond.end && beyond.start < extent.end
        });
        let is_write = kind != AccessKind::Read;
        if is_write && meets_another {
            return;
        }
        let tensor = machine.tensor_name(&self.reach);
        self.limit = meets_another.then(|| (8 * beyond.start as i64, Origin::PastEnd(tensor.clone())));
        let size = bounds.end - bounds.start;
        issuer.report(Fault::Cube(CubeFault::Overhang {
            tensor,
            size,
            bytes: beyond.end - beyond.start,
            is_write,
        }));
        self.unbind(issuer.slot, memory);
    }

    /// One run of `bytes` from the tensor's start.
    pub fn run(issuer: &mut Issuer, tensor: Tensor, bytes: u64, kind: AccessKind) -> Self {
        Self::at(issuer, tensor, vec![Span::run(tensor.start() as u64 / 8, bytes)], kind)
    }

    pub fn size(&self) -> u64 {
        self.operands.iter().map(|operand| operand.span.size()).sum()
    }

    /// Keeps the rows of a matrix in GM apart even where they touch, since each costs time.
    pub fn keep_rows(&mut self, layout: &Layout) {
        let len = (layout.columns.extent * layout.bits as u64) / 8;
        for operand in self.operands.iter_mut().filter(|operand| operand.memory().is_none()) {
            let span = &mut operand.span;
            if layout.columns.tile == 1 && span.rows == 1 && len > 0 && span.len.is_multiple_of(len) {
                *span = Span { start: span.start, len, pitch: len, rows: span.len / len };
            }
        }
    }

    /// Reports a mapping that writes some of these bytes twice, as the chip does that in no fixed order.
    pub fn check_written_once(&self, issuer: &mut Issuer, mapping: &Mapping, strides: &'static str) {
        let bytes = (mapping.volume() as u64 / 8).saturating_sub(self.size());
        if bytes > 0 {
            let tensor = issuer.machine.tensor_name(&self.reach);
            issuer.report(Fault::Cube(CubeFault::WritesTwice { tensor, bytes, strides }));
        }
    }

    /// Its never-written bits, in order.
    pub fn stains(&self, machine: &mut Machine) -> Vec<Stain> {
        let mut stains = Vec::new();
        for operand in &self.operands {
            stains.extend(machine.holes(operand).into_iter().map(|(row, bytes, origin)| {
                let start = operand.span.row(row).start;
                (8 * (start + bytes.start) as i64..8 * (start + bytes.end) as i64, origin)
            }));
        }
        stains.sort_unstable_by_key(|(bits, _)| bits.start);
        if let Some((limit, origin)) = self.limit.clone() {
            stains.retain_mut(|(bits, _)| {
                bits.end = bits.end.min(limit);
                !bits.is_empty()
            });
            stains.push((limit..8 * self.reach.span.end() as i64, origin));
        }
        stains
    }

    /// The same for a write that combines with what GM holds. That has to be seen before the write is recorded.
    pub fn settled_stains(&self, machine: &mut Machine, atomic: Option<AtomicMode>) -> Vec<Stain> {
        let Some(mode) = atomic else { return Vec::new() };
        machine.settled_holes(&Operand { span: Span::run(0, 0), ..self.reach }, atomic);
        let mut stains = self.stains(machine);
        stains.iter_mut().for_each(|(_, origin)| machine.blame_atomic(&self.reach, mode, origin));
        stains
    }

    /// Marks all of it as written, except for `stains`.
    pub fn fill(&self, machine: &mut Machine, site: Site, stains: Vec<Stain>) {
        for operand in &self.operands {
            machine.fill(site, operand, &[]);
            if let Space::Local { slot, memory: Memory::L1 } = operand.space
                && let Some(cube) = &mut machine.cores[slot as usize].cube
            {
                let [start, end] = [operand.span.start, operand.span.end()].map(|byte| times(byte, 8));
                cube.staged.retain(|staged| staged.bits.end <= start || end <= staged.bits.start);
            }
        }
        self.stain(machine, site, stains);
    }

    pub fn stain(&self, machine: &mut Machine, site: Site, stains: Vec<Stain>) {
        if !stains.is_empty() {
            let holes: Vec<_> =
                stains.into_iter().map(|(bits, origin)| (0, bytes_of(&bits), origin)).collect();
            machine.fill(site, &Operand { span: Span::run(0, 0), ..self.reach }, &holes);
        }
    }
}

/// Ends a call whose mapping starts before its tensor, or is too large to be looked at any further.
pub(super) fn check_soundness(
    issuer: &mut Issuer,
    tensor: Tensor,
    mapping: &Mapping,
    end: End,
) -> Option<()> {
    let hull = mapping.hull(end).unwrap_or(tensor.start()..tensor.start());
    if hull.start < tensor.start() {
        let back = tensor.start().saturating_sub(hull.start).min(FURTHEST) as u64;
        issuer.admit(tensor.address.plus(back.div_ceil(8).wrapping_neg()))?;
    }
    if hull.end > FURTHEST || mapping.volume() > LARGEST_VOLUME {
        let bytes = bytes_of(&(hull.start.min(FURTHEST)..hull.end.min(FURTHEST)));
        let operand = operand(issuer.slot, tensor.address, Span::run(bytes.start, bytes.end - bytes.start));
        issuer.machine.check_bounds(issuer.slot, issuer.call, &operand, access_at(end));
        issuer.refuse(Fault::OverBudget(Limit::InstructionSize(LARGEST_VOLUME as u64 / 8)))?;
    }
    Some(())
}

fn access_at(end: End) -> AccessKind {
    if end == End::To { AccessKind::Write } else { AccessKind::Read }
}

fn operand(slot: usize, address: Address, span: Span) -> Operand {
    Operand { span, ..address.operand(slot, Span::run(0, 0)) }
}

/// The bytes that `mapping` leaves open, as never-written ones.
pub(super) fn left_open(mapping: &Mapping, origin: &Origin) -> impl Iterator<Item = Stain> {
    let runs = mapping.left_open().into_iter().flat_map(Span::runs);
    runs.map(|bytes| (8 * bytes.start as i64..8 * bytes.end as i64, origin.clone()))
}
