//! What the copies of this level share: from a mapping to its checks, its cost, its effect and its trace.

use alloc::{rc::Rc, vec, vec::Vec};

use super::place::{Place, Stain, Tensor, left_open};
use crate::chip::{Memory, Pipe, REPEAT_BYTES};
use crate::clock::Cost;
use crate::fault::Origin;
use crate::isa::Issuer;
use crate::layout::{End, Layout, Mapping};
use crate::machine::{AtomicMode, Instruction, Machine, Movement};
use crate::memory::{Operand, POISON};
use crate::site::Site;

/// A tensor, and the matrix in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Matrix {
    pub tensor: Tensor,
    pub layout: Layout,
}

/// A copy that leaves each element as it is.
pub(super) struct Transfer {
    pub to: Matrix,
    /// `None` if it only fills.
    pub from: Option<Matrix>,
    pub mapping: Mapping,
    /// The parameters that place what it writes.
    pub strides: &'static str,
}

impl Transfer {
    pub fn between(to: Matrix, from: Matrix, strides: &'static str) -> Self {
        Self { to, from: Some(from), mapping: Mapping::between(&to.layout, &from.layout), strides }
    }

    pub fn execute(self, issuer: &mut Issuer) -> Option<()> {
        self.execute_with(issuer, None, |_| ())
    }

    /// It reads `beside` too, and `then` follows its own effect.
    pub fn execute_with(
        self,
        issuer: &mut Issuer,
        beside: Option<&Place>,
        then: impl FnOnce(&mut Machine),
    ) -> Option<()> {
        let Self { mapping, .. } = &self;
        let mut to = Place::of(issuer, self.to.tensor, mapping, End::To)?;
        let source = self.from.unwrap_or(self.to);
        let mut from = Place::of(issuer, source.tensor, mapping, End::From)?;
        if to.operands.is_empty() {
            return Some(());
        }
        to.check_written_once(issuer, mapping, self.strides);
        to.keep_rows(&self.to.layout);
        from.keep_rows(&source.layout);

        let site = issuer.site();
        let atomic = issuer.core().atomic.filter(|_| to.reach.memory().is_none());
        let mut stains = to.settled_stains(issuer.machine, atomic);
        let reads: Vec<Operand> =
            [&from].into_iter().chain(beside).flat_map(|it| &it.operands).copied().collect();
        let (pipe, cost) = path(issuer, &to, &from);
        let instruction = instruction(issuer, pipe, cost, [&reads, &to.operands], atomic);
        issuer.machine.execute(issuer.slot, &instruction, |machine| {
            stains.extend(mapping.images(&from.stains(machine)));
            stains.extend(left_open(mapping, &Origin::Padding));
            to.fill(machine, site, stains);
            if machine.has_values {
                machine.write_to(&to.reach, |machine, bytes| {
                    let source = if from.operands.is_empty() { &[] } else { machine.source(&from.reach) };
                    write(mapping, bytes, source, atomic);
                });
            }
            then(machine);
        });
        draw(issuer, site, self.to, self.from.as_slice(), || vec![self.mapping]);
        Some(())
    }
}

/// A copy that converts: it gathers whole matrices row by row, changes their elements, and scatters them.
pub(super) struct Conversion {
    pub from: Matrix,
    /// One, or one for each half that a vector core takes. Each with its mapping from the packed result.
    pub targets: Vec<(Matrix, Mapping)>,
    pub strides: &'static str,
    /// The tensor with a parameter for each column, if the change needs one.
    pub parameters: Option<Place>,
}

impl Conversion {
    pub fn between(to: Matrix, from: Matrix, strides: &'static str) -> Self {
        let scatter = Mapping::between(&to.layout, &from.layout.packed(to.layout.bits));
        Self { from, targets: vec![(to, scatter)], strides, parameters: None }
    }

    /// `convert` makes a row of the result from one of the source, which it may spoil, and from the parameters.
    pub fn execute(self, issuer: &mut Issuer, convert: impl Fn(&mut [u8], &mut [u8], &[u8])) -> Option<()> {
        let packed = self.from.layout.packed(self.from.layout.bits);
        let gather = Mapping::between(&packed, &self.from.layout);
        let from = Place::of(issuer, self.from.tensor, &gather, End::From)?;
        let mut places = Vec::new();
        for (to, scatter) in &self.targets {
            let mut place = Place::of(issuer, to.tensor, scatter, End::To)?;
            place.check_written_once(issuer, scatter, self.strides);
            place.keep_rows(&to.layout);
            places.push(place);
        }
        let writes: Vec<Operand> = places.iter().flat_map(|place| &place.operands).copied().collect();
        if writes.is_empty() {
            return Some(());
        }

        let site = issuer.site();
        let atomic = issuer.core().atomic.filter(|_| writes[0].memory().is_none());
        let mut held = places[0].settled_stains(issuer.machine, atomic);
        let reads: Vec<Operand> =
            [&from].into_iter().chain(&self.parameters).flat_map(|it| &it.operands).copied().collect();
        let (pipe, cost) = path(issuer, &places[0], &from);
        let instruction = instruction(issuer, pipe, cost, [&reads, &writes], atomic);
        issuer.machine.execute(issuer.slot, &instruction, |machine| {
            let stains = gather.images(&from.stains(machine));
            let stains = self.stains_of_result(machine, stains);
            let result = machine.has_values.then(|| self.result(machine, &gather, &from, convert));
            for ((_, scatter), to) in self.targets.iter().zip(&places) {
                let mut stains = scatter.images(&stains);
                stains.append(&mut held);
                to.fill(machine, site, stains);
                if let Some(result) = &result {
                    machine.write_to(&to.reach, |_, bytes| write(scatter, bytes, result, atomic));
                }
            }
        });
        let (to, scatter) = self.targets.into_iter().next()?;
        draw(issuer, site, to, &[self.from], || vec![gather, scatter]);
        Some(())
    }

    /// From those of the packed source. A never-written parameter spoils all of the result.
    fn stains_of_result(&self, machine: &mut Machine, stains: Vec<Stain>) -> Vec<Stain> {
        let [to, from] = [self.targets[0].0.layout.bits, self.from.layout.bits];
        if let Some((_, origin)) = self.parameters.as_ref().and_then(|place| place.stains(machine).pop()) {
            return vec![(0..i64::MAX, origin)];
        }
        let scaled =
            |(bits, origin): Stain| (bits.start / from * to..(bits.end + from - 1) / from * to, origin);
        stains.into_iter().map(scaled).collect()
    }

    fn result(
        &self,
        machine: &mut Machine,
        gather: &Mapping,
        from: &Place,
        convert: impl Fn(&mut [u8], &mut [u8], &[u8]),
    ) -> Vec<u8> {
        let layout = &self.from.layout;
        let rows = (layout.count * layout.rows.extent) as usize;
        let [to_row, from_row] = [self.targets[0].0.layout.bits, layout.bits]
            .map(|bits| (layout.columns.extent * bits as u64 / 8) as usize);
        let mut source = vec![0; rows * from_row];
        gather.apply(&mut source, machine.source(&from.reach));
        let parameters = self.parameters.as_ref().map_or_else(Vec::new, |place| bytes_in(machine, place));
        let mut result = vec![0; rows * to_row];
        for (row, source) in result.chunks_exact_mut(to_row).zip(source.chunks_exact_mut(from_row)) {
            convert(row, source, &parameters);
        }
        result
    }
}

/// The contents of a place that is one run, with poison for what lies outside its tensor.
pub(super) fn bytes_in(machine: &mut Machine, place: &Place) -> Vec<u8> {
    let span = place.operands[0].span;
    let mut bytes = machine.source(&place.reach).get(span.start as usize..).unwrap_or_default().to_vec();
    bytes.resize(span.len as usize, POISON);
    bytes
}

/// The operands have been aligned by their tensors' starts.
pub(super) fn instruction<'a>(
    issuer: &Issuer,
    pipe: Pipe,
    cost: Cost,
    [reads, writes]: [&'a [Operand]; 2],
    atomic: Option<AtomicMode>,
) -> Instruction<'a> {
    Instruction {
        is_atomic: atomic.is_some(),
        needs_alignment: false,
        ..Instruction::new(issuer.call, pipe, reads, writes, cost)
    }
}

fn write(mapping: &Mapping, to: &mut [u8], from: &[u8], atomic: Option<AtomicMode>) {
    let Some(AtomicMode { dtype, combine, .. }) = atomic else { return mapping.apply(to, from) };
    let mut held = Vec::new();
    mapping.combine(to, from, |to, new| {
        held.clear();
        held.extend_from_slice(to);
        combine(dtype, to, &held, new);
    });
}

/// The pipe of a copy between two places, and what it costs. The rates are those of the Matmul object's steps. Where
/// none is published, a path has that of L1 to L0B.
fn path(issuer: &Issuer, to: &Place, from: &Place) -> (Pipe, Cost) {
    let rates = issuer.rates();
    let bytes = to.size();
    let local = |occupancy| {
        if from.operands.is_empty() {
            Cost::Arithmetic { occupancy, latency: 0.0, at_peak: 0.0 }
        } else {
            Cost::LocalCopy { occupancy, at_peak: 0.0 }
        }
    };
    let from_l1 = |to: Memory| local(rates.l1_load_cycles(to, bytes));
    let source = if from.operands.is_empty() { Some(Memory::L1) } else { from.reach.memory() };
    match (source, to.reach.memory()) {
        (None, Some(Memory::Ub)) => (Pipe::Mte2, Cost::GmCopy(rates.gm_to_ub)),
        (None, _) => (Pipe::Mte2, Cost::GmCopy(rates.gm_to_l1)),
        (Some(Memory::L0C), None) => (Pipe::Fix, Cost::GmCopy(rates.l0c_to_gm)),
        (Some(_), None) => (Pipe::Mte3, Cost::GmCopy(rates.ub_to_gm)),
        (Some(Memory::L0C), _) if issuer.arch().has_fixpipe() => {
            (Pipe::Fix, local(rates.l0c_to_local_cycles(bytes)))
        }
        (Some(Memory::L0C), _) | (Some(Memory::Ub), Some(Memory::L0C)) => {
            (Pipe::V, local(rates.vector_startup + bytes.div_ceil(REPEAT_BYTES) as f64))
        }
        (Some(Memory::Ub), Some(to)) => (Pipe::Mte3, from_l1(to)),
        (_, Some(Memory::L1)) => (Pipe::Mte2, from_l1(Memory::L1)),
        (_, Some(Memory::FixBuffer)) => (Pipe::Fix, from_l1(Memory::BiasTable)),
        (_, Some(to)) => (Pipe::Mte1, from_l1(to)),
    }
}

/// Adds its matrices to the trace's event for the call at `site`, if there is one.
pub(super) fn draw(
    issuer: &mut Issuer,
    site: Site,
    to: Matrix,
    from: &[Matrix],
    legs: impl FnOnce() -> Vec<Mapping>,
) {
    let arch = issuer.arch();
    let event = issuer.machine.trace.as_mut().and_then(|trace| trace.events.last_mut());
    if let Some(event) = event.filter(|event| event.site == site) {
        let picture = |matrix: &Matrix| matrix.tensor.picture(arch, matrix.layout);
        let read = from.iter().map(picture).collect();
        event.movement = Some(Rc::new(Movement { read, written: picture(&to), legs: legs() }));
    }
}
