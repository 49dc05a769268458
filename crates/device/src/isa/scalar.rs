//! The scalar unit's loads and stores, and the cleaning of its data cache.

use super::{Issue, Issuer};
use crate::chip::{Arch, Feature, Memory, Pipe};
use crate::clock::{Cost, Direction, Rates};
use crate::dtype::DType;
use crate::fault::AccessKind;
use crate::machine::Instruction;
pub use crate::memory::Loaded;
use crate::memory::{Address, GmAddr, Operand, POISON, Space};
use crate::opcode::Call;
use crate::ranges::{Span, clip};

/// How the scalar unit comes by an element. That decides whether the compiler synchronises the access, and whether
/// it goes through the data cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Via {
    /// A tensor's `GetValue` or `SetValue`, or `operator()` of a `LocalTensor`.
    Accessor,
    /// `operator()` of a `GlobalTensor`.
    Subscript,
    Pointer,
    /// `ReadGmByPassDCache` or `WriteGmByPassDCache`.
    Bypass,
}

/// `GetValue`, or another load.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GetValue {
    pub from: Address,
    /// From 1 to 8 bytes.
    pub size: u64,
    pub via: Via,
}

impl Issue for GetValue {
    type Output = Loaded;

    #[inline]
    fn call(&self) -> Call {
        match self.via {
            Via::Accessor => Call::GetValue,
            Via::Subscript => Call::Subscript,
            Via::Pointer => Call::Dereference,
            Via::Bypass => Call::UncachedRead,
        }
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        self.size = self.size.clamp(1, 8);
        // That is how `DumpTensor` reads, in any memory.
        if self.via == Via::Bypass {
            self.from = issuer.admit(self.from)?;
            return Some(());
        }
        admit(issuer, &mut self.from)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<Loaded> {
        let mut bytes = [0; 8];
        let cycles = cycles_of(issuer, &self.from.operand(issuer.slot, Span::default()), Direction::Load);
        let is_cached = self.via != Via::Bypass;
        let earlier =
            in_gm(self.from).and_then(|from| issuer.machine.note_load(issuer.slot, from, is_cached));
        let loaded = read(issuer, self.from, &mut bytes[..self.size as usize], cycles);
        earlier.or(Some(Loaded { bits: loaded.bits.map(|_| u64::from_le_bytes(bytes)), ..loaded }))
    }
}

/// Reads a whole struct in one call, as `GET_TILING_DATA` does. The result's `bits` are 0 if the run knows the bytes.
#[derive(Debug)]
pub struct CopyTiling<'a> {
    pub from: Address,
    pub bytes: &'a mut [u8],
}

impl Issue for CopyTiling<'_> {
    type Output = Loaded;

    fn call(&self) -> Call {
        Call::CopyTiling
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        admit(issuer, &mut self.from)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<Loaded> {
        Some(read(issuer, self.from, self.bytes, Self::cycles(issuer.rates())))
    }
}

impl CopyTiling<'_> {
    /// It takes as long as one load from GM.
    pub(crate) fn cycles(rates: &Rates) -> f64 {
        rates.load_latency[0]
    }
}

/// `SetValue`, or another store. In GM it dirties a whole 64-byte cache line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SetValue {
    pub to: Address,
    /// From 1 to 8 bytes.
    pub size: u64,
    pub via: Via,
    pub value: Loaded,
}

impl Issue for SetValue {
    type Output = ();

    #[inline]
    fn call(&self) -> Call {
        match self.via {
            Via::Accessor => Call::SetValue,
            Via::Subscript => Call::Subscript,
            Via::Pointer => Call::Dereference,
            Via::Bypass => Call::UncachedWrite,
        }
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        self.size = self.size.clamp(1, 8);
        admit(issuer, &mut self.to)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let Self { to, size, via, value } = self;
        let operand = to.operand(issuer.slot, Span::run(0, size));
        if let Some(to) = in_gm(to) {
            let replaced = issuer.machine.peek(&operand);
            issuer.machine.note_store(issuer.slot, to, (&replaced).into());
        }
        write(issuer, operand, value);
        if let Some(to) = in_gm(to).filter(|_| via == Via::Bypass) {
            issuer.machine.publish_stores(issuer.slot, Some(to));
        }
        Some(())
    }
}

/// What a [`ScalarAtomic`] makes of the value in GM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Add,
    Min,
    Max,
    Exchange,
    /// `AtomicCas`: an exchange if GM holds these bits.
    ExchangeIf(u64),
}

/// The 950's `AtomicAdd` and its kin on one element of GM, past the data cache. It gives the value that was there, and
/// is ordered after the one before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScalarAtomic {
    pub update: Update,
    pub dtype: DType,
    pub address: Address,
    pub bits: u64,
}

impl Issue for ScalarAtomic {
    type Output = Loaded;

    fn call(&self) -> Call {
        Call::ScalarAtomic
    }

    fn execute(self, issuer: &mut Issuer) -> Option<Loaded> {
        let is_exchange = matches!(self.update, Update::Exchange | Update::ExchangeIf(_));
        let is_unsigned = matches!(self.dtype, DType::UInt32 | DType::UInt64);
        let is_signed = matches!(self.dtype, DType::Int32 | DType::Int64 | DType::Float);
        if issuer.arch() != Arch::Dav3510 {
            issuer.refuse_form(self.dtype.cpp_name(), "")?;
        } else if !is_unsigned && (is_exchange || !is_signed) {
            let allowed = if is_exchange {
                "uint32_t, uint64_t"
            } else {
                "int32_t, uint32_t, int64_t, uint64_t, float"
            };
            issuer.refuse_form(self.dtype.cpp_name(), allowed)?;
        }
        let address = issuer.admit_gm(self.address)?;
        let operand = address.operand(Span::run(0, self.dtype.size()));
        let old = issuer.machine.peek(&operand);
        issuer.machine.hear_store(issuer.slot, address);
        issuer.machine.note_store(issuer.slot, address, (&old).into());
        write(
            issuer,
            operand,
            Loaded { bits: old.bits.map(|old| self.updated(old)), origin: old.origin.clone() },
        );
        issuer.machine.publish_stores(issuer.slot, Some(address));
        Some(old)
    }
}

impl ScalarAtomic {
    fn updated(self, old: u64) -> u64 {
        let float = |bits: u64| f32::from_bits(bits as u32);
        let new = self.bits;
        let is_less = |a: u64, b: u64| match self.dtype {
            DType::Float => float(a) < float(b),
            DType::Int32 => (a as i32) < b as i32,
            DType::Int64 => a.cast_signed() < b.cast_signed(),
            _ => a < b,
        };
        match self.update {
            Update::Add if self.dtype == DType::Float => (float(old) + float(new)).to_bits().into(),
            Update::Add => old.wrapping_add(new),
            Update::Min if is_less(new, old) => new,
            Update::Max if is_less(old, new) => new,
            Update::Exchange => new,
            Update::ExchangeIf(expected) if expected == old => new,
            _ => old,
        }
    }
}

fn write(issuer: &mut Issuer, operand: Operand, Loaded { bits, origin }: Loaded) {
    let site = issuer.site();
    let slot = issuer.slot;
    issuer.machine.use_data_caches();
    let is_atomic = issuer.call == Call::ScalarAtomic;
    let cycles = cycles_of(issuer, &operand, Direction::Store);
    let writes = [operand];
    let instruction = Instruction {
        is_atomic,
        ..Instruction::new(issuer.call, Pipe::S, &[], &writes, Cost::Scalar(cycles))
    };
    issuer.machine.execute(issuer.slot, &instruction, |machine| {
        machine.record_visit(slot, site.call, &operand, AccessKind::Write);
        machine.fill(site, &operand, origin.map(|origin| (0, 0..operand.span.len, origin)).as_slice());
        if !machine.holds_bytes(&operand) {
            return;
        }
        let bytes = bits.map_or([POISON; 8], u64::to_le_bytes);
        if let Some(number) = machine.sparse(&operand) {
            return machine.gm[number].write_sparse(operand.span.row(0), &bytes);
        }
        machine.write_to(&operand, |_, memory| {
            let place = clip(operand.span.row(0), memory.len());
            memory[place].iter_mut().zip(bytes).for_each(|(to, from)| *to = from);
        });
        if let Space::Gm(number) = operand.space
            && !machine.has_values
            && bits.is_some()
        {
            machine.gm[number as usize].mark_known(operand.span.row(0));
        }
    });
}

/// `DataCacheCleanAndInvalid`: writes dirty lines back to GM, and drops them from the core's data cache.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CleanDataCache {
    /// The line that this address lies in.
    Line(Address),
    Entire,
}

impl Issue for CleanDataCache {
    type Output = ();

    fn call(&self) -> Call {
        Call::DataCacheCleanAndInvalid
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        if let Self::Line(address) = self { admit(issuer, address) } else { Some(()) }
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        issuer.require(Feature::DataCacheCleaning)?;
        issuer.core().poller.cleans_cache = true;
        match self {
            Self::Entire => {
                let cycles = issuer.machine.clock.clean_cache(issuer.slot);
                issuer.machine.spend(issuer.slot, issuer.call, cycles);
                issuer.machine.clean_data_cache(issuer.slot);
                issuer.machine.publish_stores(issuer.slot, None);
            }
            Self::Line(Address::Gm { allocation, offset }) => {
                let cycles = issuer.machine.clock.clean_cache_line(issuer.slot, allocation, offset);
                issuer.machine.spend(issuer.slot, issuer.call, cycles);
                let tensor = &mut issuer.machine.gm[allocation as usize];
                tensor.caches.clean_line(issuer.slot, offset, tensor.dtype.size().trailing_zeros());
                issuer.machine.publish_stores(issuer.slot, Some(GmAddr { allocation, offset }));
            }
            Self::Line(Address::Local { .. }) => {}
        }
        issuer.end();
        Some(())
    }
}

/// The time of a load or a store at `operand`.
fn cycles_of(issuer: &mut Issuer, operand: &Operand, direction: Direction) -> f64 {
    let clock = &mut issuer.machine.clock;
    match (operand.space, issuer.call) {
        (Space::Local { .. }, _) => clock.ub_access(issuer.slot, direction),
        // These have to go all the way to GM and back.
        (_, Call::UncachedRead | Call::UncachedWrite | Call::ScalarAtomic) => clock.rates.load_latency[0],
        (Space::Gm(allocation), _) => clock.gm_access(issuer.slot, allocation, operand.span.start, direction),
    }
}

fn in_gm(address: Address) -> Option<GmAddr> {
    if let Address::Gm { allocation, offset } = address { Some(GmAddr { allocation, offset }) } else { None }
}

/// The scalar unit reaches only GM and UB.
fn admit(issuer: &mut Issuer, address: &mut Address) -> Option<()> {
    *address = match address {
        Address::Gm { .. } => issuer.admit(*address)?,
        Address::Local { .. } => issuer.admit_in(Memory::Ub, *address)?.into(),
    };
    Some(())
}

/// Fills `bytes`. The result's `bits` are 0 if the run knows them.
fn read(issuer: &mut Issuer, from: Address, bytes: &mut [u8], cycles: f64) -> Loaded {
    let operand = from.operand(issuer.slot, Span::run(0, bytes.len() as u64));
    let reads = [operand];
    let instruction = Instruction::new(issuer.call, Pipe::S, &reads, &[], Cost::Scalar(cycles));
    let mut loaded = Loaded::default();
    issuer.machine.use_data_caches();
    let slot = issuer.slot;
    issuer.machine.execute(slot, &instruction, |machine| {
        machine.record_visit(slot, instruction.call, &operand, AccessKind::Read);
        loaded = machine.read_into(&operand, bytes);
    });
    loaded
}
