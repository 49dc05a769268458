//! The scalar unit's loads and stores, and the cleaning of its data cache.

use super::{Issue, Issuer};
use crate::chip::{Feature, Memory, Pipe};
use crate::clock::{Cost, Rates};
use crate::fault::Origin;
use crate::machine::Instruction;
use crate::memory::{Address, POISON, Space};
use crate::opcode::Call;
use crate::ranges::{Span, clip};

/// A value in the scalar unit.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Loaded {
    /// Zero-extended. `None` if the run does not know it: without values, it knows only what the host or
    /// [`SetValue`] has put into GM that holds bytes.
    pub bits: Option<u64>,
    /// Where it comes from, if it was never written.
    pub origin: Option<Origin>,
}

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
        admit(issuer, &mut self.from)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<Loaded> {
        let mut bytes = [0; 8];
        let cycles = issuer.rates().scalar_access;
        let loaded = read(issuer, self.from, &mut bytes[..self.size as usize], cycles);
        Some(Loaded { bits: loaded.bits.map(|_| u64::from_le_bytes(bytes)), ..loaded })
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
        let Self { to, size, value: Loaded { bits, origin }, .. } = self;
        let operand = to.operand(issuer.slot, Span::run(0, size));
        let site = issuer.site();
        issuer.machine.use_data_caches();
        let cost = Cost::Scalar(issuer.rates().scalar_access);
        issuer.machine.execute(
            issuer.slot,
            &Instruction::new(issuer.call, Pipe::S, &[], &[operand], cost),
            |machine| {
                machine.fill(site, &operand, origin.map(|origin| (0, 0..size, origin)).as_slice());
                if machine.holds_bytes(&operand) {
                    let bytes = bits.map_or([POISON; 8], u64::to_le_bytes);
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
                }
            },
        );
        Some(())
    }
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
        issuer.machine.has_cleaned_cache = true;
        match self {
            Self::Entire => issuer.machine.clean_data_cache(issuer.slot),
            Self::Line(Address::Gm { allocation, offset }) => {
                let allocation = &mut issuer.machine.gm[allocation as usize];
                allocation.caches.clean_line(issuer.slot, offset, allocation.dtype.size().trailing_zeros());
            }
            Self::Line(Address::Local { .. }) => {}
        }
        issuer.end();
        Some(())
    }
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
    issuer.machine.execute(issuer.slot, &instruction, |machine| {
        loaded.origin = machine.holes(&operand).pop().map(|(_, _, origin)| origin);
        if machine.knows_bytes(&operand) {
            let source = machine.source(&operand);
            let held = &source[clip(operand.span.row(0), source.len())];
            bytes[..held.len()].copy_from_slice(held);
            bytes[held.len()..].fill(POISON);
            loaded.bits = Some(0);
        }
    });
    loaded
}
