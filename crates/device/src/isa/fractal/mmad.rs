//! The matrix product on fractals: A in ZZ, or in NZ on the 950, B in ZN, and C in NZ.

use alloc::{rc::Rc, vec, vec::Vec};
use core::ops::Range;

use super::place::{Place, Stain, Tensor, left_open};
use super::transfer::{Matrix, bytes_in, draw, instruction};
use super::{ElementType, Ties, mx, unit_flag};
use crate::chip::{Arch, Memory, Pipe, Role};
use crate::clock::Cost;
use crate::dtype::DType;
use crate::fault::{AccessKind, CubeFault, CubeOrigin, Fault, Origin};
use crate::isa::{Issue, Issuer};
use crate::layout::{End, FRACTAL_BITS, Layout, Mapping, Part, times};
use crate::machine::{Machine, Product};
use crate::math::{self, Block, cube_inputs};
use crate::memory::{Address, Operand};
use crate::opcode::Call;

const MOST_EXTENT: u64 = 4095;
const PRODUCTS_PER_WORK: u64 = 12;
/// From so many fractals of C on, an Mmad can follow another on the same block with no barrier.
const FRACTALS_THAT_HIDE_LATENCY: u64 = 10;
/// Enough to find the one that a Fixpipe reads.
const MOST_PRODUCTS_KEPT: usize = 16;

/// A or B.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Factor {
    pub address: Address,
    pub element: ElementType,
}

/// `Mmad` and `MmadWithSparse`. With an extent of 0 it does nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mmad {
    /// `None` for a tensor that was never given an address.
    pub c: Option<Address>,
    pub sum_type: DType,
    pub a: Factor,
    pub b: Factor,
    pub m: u16,
    pub n: u16,
    pub k: u16,
    /// `cmatrixInitVal`, which comes before all else.
    pub starts_from_zero: bool,
    /// In the bias table. With none there, it adds to what C holds.
    pub bias: Option<Address>,
    pub unit_flag: u8,
    /// `kDirectionAlign`: the rows of fractals of a float A are a multiple of 16 elements long.
    pub aligns_k: bool,
    /// With one row, A is then a plain vector.
    pub allows_gemv: bool,
    /// Floats are first rounded to HF32.
    pub hf32: Option<Ties>,
    /// B has two of every four elements along K.
    pub is_sparse: bool,
}

/// A or B, with a row for each lane, and the way to its lanes lying together.
struct Lanes {
    matrix: Matrix,
    place: Place,
    gather: Mapping,
    /// From one gathered lane to the next, in whole bytes' worth of elements.
    pitch: u64,
}

impl Issue for Mmad {
    type Output = ();

    fn call(&self) -> Call {
        if self.is_sparse { Call::MmadWithSparse } else { Call::Mmad }
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        if issuer.on_cube_unit().is_none() {
            if issuer.machine.member(issuer.slot, Role::Cube).is_none() {
                issuer.report(Fault::Cube(CubeFault::NoCube));
            }
            return None;
        }
        self.check_types(issuer)?;
        if [self.a, self.b].map(|factor| factor.address.memory()) == [Some(Memory::L0B), Some(Memory::L0A)] {
            return issuer.refuse(Fault::Cube(CubeFault::Swapped));
        }
        for (name, extent) in [("m", self.m), ("n", self.n), ("k", self.k)] {
            issuer.at_most(name, extent.into(), MOST_EXTENT)?;
        }
        let c = Tensor::admit_sums(issuer, self.c, self.sum_type)?;
        c.align(issuer, 1024)?;
        let a = Tensor::admit_in(issuer, Memory::L0A, self.a.address, self.a.element)?;
        let b = Tensor::admit_in(issuer, Memory::L0B, self.b.address, self.b.element)?;
        (self.m > 0 && self.n > 0 && self.k > 0).then_some(())?;
        if a.element.scaled().is_some() {
            self.check_mx(issuer, [a, b])?;
        }
        let shape = [self.m, self.n].map(u64::from);
        let [height, width] = shape.map(|extent| extent.next_multiple_of(16));
        let c = Matrix { tensor: c, layout: Layout::in_squares(c.start(), 32, shape, times(height, 512)) };
        let result = Place::run(issuer, c.tensor, 4 * height * width, AccessKind::Write);
        let factors =
            [self.lanes(issuer, a, self.left(issuer.arch(), a))?, self.lanes(issuer, b, self.right(b))?];
        check_left_load(issuer, &factors[0].matrix.layout);
        let bias = self.bias(issuer)?;
        let accumulates = !self.starts_from_zero && bias.is_none();

        let site = issuer.site();
        let block = result.operands[0].span.row(0);
        let wait = unit_flag::await_empty(issuer, self.unit_flag, block.clone(), accumulates)?;
        self.note_product(issuer, block, accumulates);
        let started = bias.iter().chain(accumulates.then_some(&result));
        let reads: Vec<Operand> = factors
            .iter()
            .map(|lanes| &lanes.place)
            .chain(started)
            .flat_map(|it| &it.operands)
            .copied()
            .collect();
        let instruction = instruction(issuer, Pipe::M, self.cost(issuer), [&reads, &result.operands], None);
        issuer.machine.execute(issuer.slot, &instruction, |machine| {
            let mut stains = self.stains(machine, &c.layout, &factors, bias.as_ref());
            if accumulates {
                let name = machine.tensor_name(&result.reach);
                let origin =
                    Origin::Cube(Rc::new(CubeOrigin::Accumulator { tensor: name.clone(), product: site }));
                let untouched =
                    result.stains(machine).into_iter().filter(|it| it.1 == Origin::Tensor(name.clone()));
                stains.extend(untouched.map(|(bits, _)| (bits, origin.clone())));
                result.stain(machine, site, stains);
            } else {
                result.fill(machine, site, stains);
            }
            if machine.has_values {
                self.multiply(machine, &c.layout, &result, &factors, bias.as_ref());
            }
        });
        wait.end(issuer);
        draw(issuer, site, c, &factors.map(|lanes| lanes.matrix), Vec::new);
        Some(())
    }
}

/// Reports a load that has put the fractals of one row of `a` where the 950 takes them for a column, as code for A2 does.
fn check_left_load(issuer: &mut Issuer, a: &Layout) {
    let Some((start, given, load)) = issuer.core().cube.as_mut().and_then(|cube| cube.left_load.take())
    else {
        return;
    };
    let fractals = a.rows.tiles();
    let bits = a.start..a.start + times(fractals * a.columns.tiles(), FRACTAL_BITS);
    if a.columns.tiles() > 1 && given < fractals && bits.contains(&start) {
        issuer.report(Fault::Cube(CubeFault::LeftOrder { given, fractals, load }));
    }
}

impl Mmad {
    fn check_types(&self, issuer: &mut Issuer) -> Option<()> {
        use DType::{BFloat16, Float, Half, Int8, Int32, UInt8, UInt32};
        use ElementType::{E1M2, E2M1, E4M3, E5M2, HiFloat8, Int4, MxE4M3, MxE5M2, Plain};
        let arch = issuer.arch();
        let is_950 = arch == Arch::Dav3510;
        let is_old = !arch.has_fixpipe();
        let form = || {
            alloc::format!(
                "{} × {} → {}",
                self.a.element.name(),
                self.b.element.name(),
                self.sum_type.cpp_name()
            )
        };
        let exists = match (self.a.element, self.b.element, self.sum_type) {
            _ if self.is_sparse && arch != Arch::Dav2201 => return issuer.refuse_form("int8_t", ""),
            (Plain(Int8), Plain(Int8), Int32) => true,
            _ if self.is_sparse => false,
            (Plain(Half), Plain(Half), Float) => true,
            (Plain(Float), Plain(Float), Float) | (Plain(BFloat16), Plain(BFloat16), Float) => !is_old,
            (Int4, Int4, Int32) => !is_950 && arch != Arch::Dav1001,
            (E4M3 | E5M2, E4M3 | E5M2, Float) | (HiFloat8, HiFloat8, Float) => is_950,
            (E2M1 | E1M2, E2M1 | E1M2, Float) | (MxE4M3 | MxE5M2, MxE4M3 | MxE5M2, Float) => is_950,
            (Plain(UInt8), Plain(Int8 | UInt8), Int32 | UInt32) | (Plain(Half), Plain(Half), Half)
                if is_old =>
            {
                return issuer.lacks(&form());
            }
            _ => false,
        };
        let allowed = if is_old {
            "half → float; int8_t → int32_t"
        } else {
            "half, bfloat16_t, float → float; int8_t → int32_t"
        };
        if exists { Some(()) } else { issuer.refuse_form(&form(), allowed) }
    }

    fn check_mx(&self, issuer: &mut Issuer, operands: [Tensor; 2]) -> Option<()> {
        if self.m == 1 && self.allows_gemv {
            return issuer.lacks("MX, m = 1, disableGemv = false");
        }
        issuer.in_steps("k", self.k.into(), mx::PAIR, MOST_EXTENT)?;
        // So that the scales start on a data block, or for 8-bit floats on two.
        operands.iter().try_for_each(|operand| operand.align(issuer, 128 * operand.bits() as u64))
    }

    fn left(&self, arch: Arch, a: Tensor) -> Layout {
        let [m, k] = [self.m, self.k].map(u64::from);
        if m == 1 && self.allows_gemv && !self.is_sparse {
            return Layout::by_rows(a.start(), a.bits(), [1, k], k);
        }
        let per_block = a.element.per_block();
        let unit = match per_block {
            _ if self.is_sparse => 2 * per_block,
            8 if self.aligns_k => 16,
            _ => per_block,
        };
        let leaps = if arch == Arch::Dav3510 {
            [1, m.div_ceil(16)]
        } else {
            [k.next_multiple_of(unit) / per_block, 1]
        };
        Layout::in_fractals(a.start(), a.bits(), [m, k], leaps.map(|leap| times(leap, FRACTAL_BITS)))
    }

    /// Transposed, so that its rows are its lanes too.
    fn right(&self, b: Tensor) -> Layout {
        let [n, k] = [self.n, self.k].map(u64::from);
        let depth = if self.is_sparse { k.div_ceil(4) * 2 } else { k };
        Layout::in_fractals(
            b.start(),
            b.bits(),
            [n, depth],
            [FRACTAL_BITS, times(n.div_ceil(16), FRACTAL_BITS)],
        )
    }

    fn lanes(&self, issuer: &mut Issuer, tensor: Tensor, layout: Layout) -> Option<Lanes> {
        let depth = layout.columns.extent;
        let pitch = depth.next_multiple_of(if self.is_sparse || layout.bits == 4 { 4 } else { 1 });
        let gather = Mapping::between(&Layout::by_rows(0, layout.bits, layout.shape(), pitch), &layout);
        let end = gather.hull(End::From)?.end;
        let place = Place::run(issuer, tensor, ((end - tensor.start()) as u64).div_ceil(8), AccessKind::Read);
        if place.size() > 16 * issuer.machine.chip.capacity(Memory::L0A) {
            issuer.machine.check_bounds(issuer.slot, issuer.call, &place.operands[0], AccessKind::Read);
            issuer.at_most(
                "max(m, n) × k × sizeof(T)",
                place.size(),
                issuer.machine.chip.capacity(Memory::L0A),
            )?;
        }
        Some(Lanes { matrix: Matrix { tensor, layout }, place, gather, pitch })
    }

    /// The row that it starts from, if it starts from one.
    fn bias(&self, issuer: &mut Issuer) -> Option<Option<Place>> {
        let Some(bias) = self.bias else { return Some(None) };
        if !issuer.arch().has_fixpipe() {
            issuer.refuse_form("cmatrixSource", "BroadCastVecToMM")?;
        }
        let bias = Tensor::admit_in(issuer, Memory::BiasTable, bias, ElementType::Plain(self.sum_type))?;
        if self.starts_from_zero {
            issuer.report(Fault::Cube(CubeFault::BiasIgnored));
            return Some(None);
        }
        Some(Some(Place::run(issuer, bias, 4 * u64::from(self.n), AccessKind::Read)))
    }

    /// Keeps the block for the checks of later instructions, and checks the rule on barriers in Mmad's page.
    fn note_product(&self, issuer: &mut Issuer, bytes: Range<u64>, accumulates: bool) {
        let site = issuer.site();
        let shape = [self.m, self.n].map(u64::from);
        let core = issuer.core();
        let products = &mut core.cube.get_or_insert_default().products;
        let is_small = shape[0].div_ceil(16) * shape[1].div_ceil(16) < FRACTALS_THAT_HIDE_LATENCY;
        let unfenced = products
            .last()
            .filter(|last| accumulates && is_small && last.bytes == bytes)
            .filter(|last| !core.order.has_waited_for(Pipe::M, last.stamp))
            .map(|last| last.site);
        let lost =
            products.iter().find(|it| !accumulates && !it.is_read && it.bytes == bytes).map(|it| it.site);
        products.retain(|product| product.bytes.end <= bytes.start || bytes.end <= product.bytes.start);
        if products.len() == MOST_PRODUCTS_KEPT {
            products.remove(0);
        }
        products.push(Product {
            bytes,
            shape,
            unit_flag: self.unit_flag,
            is_read: false,
            site,
            stamp: core.order.stamp(Pipe::M),
        });
        if let Some(product) = lost {
            issuer.report(Fault::Cube(CubeFault::Overwritten { product }));
        }
        if let Some(product) = unfenced {
            issuer.report(Fault::Cube(CubeFault::NoBarrier { shape, product }));
        }
    }

    fn cost(&self, issuer: &Issuer) -> Cost {
        let rates = issuer.rates();
        let [m, n, k] = [self.m, self.n, self.k].map(u64::from);
        let (dtype, depth) = match self.a.element {
            _ if self.is_sparse => (DType::Int8, k.div_ceil(2)),
            element if element.bits() == 4 => (DType::Int8, k.div_ceil(2)),
            ElementType::Plain(DType::Float) if self.hf32.is_some() => (DType::Half, 2 * k),
            element => (element.dtype().unwrap_or(DType::Int8), k),
        };
        let at_peak = rates.cube_cycles(dtype, [m, n, depth]);
        Cost::Arithmetic { occupancy: at_peak + rates.mmad_startup, latency: rates.mmad_latency, at_peak }
    }

    /// What is never-written in C: its padding, and each row or column that never-written bytes have gone into.
    fn stains(
        &self,
        machine: &mut Machine,
        c: &Layout,
        factors: &[Lanes; 2],
        bias: Option<&Place>,
    ) -> Vec<Stain> {
        let mut stains = Vec::new();
        let mut spoil = |part: Part, origin: &Origin| {
            let mut mapping = Mapping::default();
            mapping.leave_open(c, part);
            stains.extend(left_open(&mapping, origin));
        };
        let Part { rows, columns } = c.whole();
        if self.starts_from_zero || bias.is_some() {
            let padded = c.padded().whole();
            spoil(
                Part { rows: rows.end..padded.rows.end, columns: padded.columns.clone() },
                &Origin::Padding,
            );
            spoil(Part { rows: rows.clone(), columns: columns.end..padded.columns.end }, &Origin::Padding);
        }
        for (lanes, origin) in self.spoiled_lanes(machine, &factors[0], &factors[1]) {
            spoil(Part { rows: lanes, columns: columns.clone() }, &origin);
        }
        for (lanes, origin) in self.spoiled_lanes(machine, &factors[1], &factors[0]) {
            spoil(Part { rows: rows.clone(), columns: lanes }, &origin);
        }
        for (factor, is_left) in factors.iter().zip([true, false]) {
            let Matrix { tensor, layout } = factor.matrix;
            if tensor.element.scaled().is_none() {
                continue;
            }
            let origin = Origin::Tensor(if is_left { "L0A_MX" } else { "L0B_MX" }.into());
            let scales = mx::scales(machine, tensor, layout.shape());
            let lanes = (0_u64..).zip(scales.chunks((layout.columns.extent / mx::GROUP) as usize));
            for (lane, _) in lanes.filter(|(_, scales)| scales.contains(&None)) {
                let [rows, columns] =
                    if is_left { [lane..lane + 1, columns.clone()] } else { [rows.clone(), lane..lane + 1] };
                spoil(Part { rows, columns }, &origin);
            }
        }
        if let Some(bias) = bias {
            let start = 8 * bias.operands[0].span.start as i64;
            for (bits, origin) in bias.stains(machine) {
                let columns = (bits.start - start) as u64 / 32..((bits.end - start) as u64).div_ceil(32);
                spoil(Part { rows: rows.clone(), columns }, &origin);
            }
        }
        stains
    }

    fn spoiled_lanes(
        &self,
        machine: &mut Machine,
        factor: &Lanes,
        other: &Lanes,
    ) -> Vec<(Range<u64>, Origin)> {
        let stains = factor.gather.images(&factor.place.stains(machine));
        let bits = factor.matrix.layout.bits;
        let lane = times(factor.pitch, bits);
        let depth = factor.matrix.layout.columns.extent;
        let is_tail =
            |stain: &Stain| stain.0.start % lane > 0 && (stain.0.end - 1) % lane + 1 == times(depth, bits);
        let filled = stains.iter().map(|stain| (stain.0.start % lane / bits) as u64).min();
        let tail = filled.filter(|filled| *filled > 0 && stains.last().is_some_and(is_tail));
        if let Some(filled) = tail
            && self.sum_type.is_integer()
            && !self.is_sparse
            && self.is_zero_from(machine, other, filled)
        {
            return Vec::new();
        }
        let tail = tail.map(|filled| {
            let tensor = machine.tensor_name(&factor.place.reach);
            let product = machine.cores[factor.matrix.tensor.owner].site(self.call());
            Origin::Cube(Rc::new(CubeOrigin::Tail { tensor, k: depth, filled, product }))
        });
        let mut lanes: Vec<(Range<u64>, Origin)> = Vec::new();
        for (bits, origin) in stains {
            let spoiled = (bits.start / lane) as u64..(bits.end as u64).div_ceil(lane as u64);
            match lanes.last_mut() {
                Some((last, _)) if spoiled.start <= last.end => last.end = spoiled.end,
                _ => lanes.push((spoiled, tail.clone().unwrap_or(origin))),
            }
        }
        lanes
    }

    /// Whether all lanes hold written zeros from the depth `first` on. Any integer times these is 0, unlike a NaN.
    fn is_zero_from(&self, machine: &mut Machine, factor: &Lanes, first: u64) -> bool {
        let mut tail = Mapping::default();
        let layout = &factor.matrix.layout;
        tail.copy(layout, layout, Part { columns: first..layout.columns.extent, ..layout.whole() });
        if !tail.images(&factor.place.stains(machine)).is_empty() {
            return false;
        }
        if !machine.has_values {
            machine.report(factor.matrix.tensor.owner, self.call(), Fault::NeedsValues);
            return false;
        }
        let (_, elements) = self.elements(machine, factor);
        elements
            .chunks(factor.pitch as usize)
            .all(|lane| lane[first as usize..].iter().all(|element| *element == 0))
    }

    /// Its lanes one after another, in a type that the arithmetic takes.
    fn elements(&self, machine: &mut Machine, factor: &Lanes) -> (DType, Vec<u8>) {
        let Matrix { tensor, layout } = factor.matrix;
        let mut bytes = vec![0; (layout.rows.extent * factor.pitch * layout.bits as u64 / 8) as usize];
        factor.gather.apply(&mut bytes, machine.source(&factor.place.reach));
        if let Some(coding) = tensor.element.scaled() {
            let mut elements = coding.widen(&bytes);
            mx::apply(&mut elements, &mx::scales(machine, tensor, layout.shape()));
            return (DType::Float, elements.into_iter().flat_map(f32::to_le_bytes).collect());
        }
        let floats =
            |widen: fn(u8) -> f32| bytes.iter().flat_map(|code| widen(*code).to_le_bytes()).collect();
        match (tensor.element, self.hf32) {
            (ElementType::Int4, _) => (DType::Int8, cube_inputs::unpack_int4(&bytes)),
            (ElementType::E4M3, _) => (DType::Float, floats(cube_inputs::from_e4m3)),
            (ElementType::E5M2, _) => (DType::Float, floats(cube_inputs::from_e5m2)),
            (ElementType::HiFloat8, _) => (DType::Float, floats(cube_inputs::from_hifloat8)),
            (ElementType::Plain(DType::Float), Some(ties)) => {
                cube_inputs::round_to_hf32(&mut bytes, machine.chip.arch.hf32_fraction_bits(), ties);
                (DType::Float, bytes)
            }
            (element, _) => (element.dtype().unwrap_or(DType::Int8), bytes),
        }
    }

    /// The lanes of a sparse B, spread out to the depth of A.
    fn spread(&self, machine: &mut Machine, dense: &[u8], b: &Lanes, depth: usize) -> Vec<u8> {
        let held = &machine.cores[b.matrix.tensor.owner].cube.get_or_insert_default().sparse_index;
        // With a byte for each of its two bits, the index lies as B does.
        let places: Vec<u8> =
            held.iter().flat_map(|byte| [0, 2, 4, 6].map(|shift| byte >> shift & 3)).collect();
        let mut gathered = vec![0; dense.len()];
        b.gather.apply(&mut gathered, &places);
        let packed = |four: &[u8; 4]| four.iter().rev().fold(0, |byte, place| byte << 2 | place & 3);
        let index: Vec<u8> = gathered.as_chunks().0.iter().map(packed).collect();
        let full = cube_inputs::expand_sparse(dense, &index);
        full.chunks(2 * b.pitch as usize).flat_map(|lane| &lane[..depth]).copied().collect()
    }

    fn multiply(
        &self,
        machine: &mut Machine,
        c: &Layout,
        result: &Place,
        [a, b]: &[Lanes; 2],
        bias: Option<&Place>,
    ) {
        let [m, n, depth] = [self.m.into(), self.n.into(), a.pitch as usize];
        machine.work += (m * n * depth) as u64 / PRODUCTS_PER_WORK;
        let (dtype, left) = self.elements(machine, a);
        let (_, mut right) = self.elements(machine, b);
        if self.is_sparse {
            right = self.spread(machine, &right, b, depth);
        }
        let c = c.padded();
        let packed = c.packed(32);
        let pitch = 4 * c.columns.extent as usize;
        let mut sums = vec![0; pitch * c.rows.extent as usize];
        if let Some(bias) = bias {
            let bias = bytes_in(machine, bias);
            sums.chunks_exact_mut(pitch).for_each(|row| row[..bias.len()].copy_from_slice(&bias));
        } else if !self.starts_from_zero {
            Mapping::between(&packed, &c).apply(&mut sums, machine.source(&result.reach));
        }
        let block = |bytes, lanes| Block {
            bytes,
            dtype: dtype.into(),
            lanes,
            depth,
            depth_is_contiguous: true,
            pitch: depth * dtype.size() as usize,
        };
        math::multiply(&mut machine.scratch, [block(&left, m), block(&right, n)], &mut sums, pitch);
        machine.write_to(&result.reach, |_, l0c| Mapping::between(&c, &packed).apply(l0c, &sums));
    }
}
