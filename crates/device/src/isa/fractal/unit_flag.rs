//! The unit flag, which orders Mmad and Fixpipe fractal by fractal with no event between their pipes.
//!
//! Each fractal of L0C has one. An Mmad with `unitFlag` 2 or 3 waits until it is clear, and a Fixpipe until it is set;
//! with 3 each then turns it. Effects apply in program order here, so one that would have to wait for a later call is
//! taken to wait for ever.

use core::ops::Range;

use crate::check::Signal;
use crate::chip::Pipe;
use crate::fault::{CubeFault, Fault};
use crate::isa::{Issue, Issuer};
use crate::machine::{Fractals, Product};
use crate::opcode::Call;

const KEEPS: u8 = 2;
const TURNS: u8 = 3;

/// An instruction that has passed its wait.
#[must_use]
pub(super) struct Passed {
    /// If it turns the flags: which, on which pipe, and the moment at which it begins.
    turn: Option<(Fractals, Pipe, Signal)>,
}

impl Passed {
    /// Follows the instruction. The other pipe comes after all of it, but in time it need only wait for its beginning.
    pub fn end(self, issuer: &mut Issuer) {
        let Some((fractals, pipe, mut signal)) = self.turn else { return };
        let core = issuer.core();
        signal.include(&core.order.signal(pipe));
        let cube = core.cube.get_or_insert_default();
        cube.full = if pipe == Pipe::M { cube.full.or(fractals) } else { cube.full.without(fractals) };
        cube.turns.retain_mut(|(turned, ..)| {
            *turned = turned.without(fractals);
            turned.count() > 0
        });
        cube.turns.push((fractals, pipe, signal));
    }
}

/// The wait of an Mmad that writes the `block` of L0C.
pub(super) fn await_empty(
    issuer: &mut Issuer,
    flag: u8,
    block: Range<u64>,
    accumulates: bool,
) -> Option<Passed> {
    let mut fractals = Fractals::default();
    fractals.cover(block.clone());
    let full = fractals.and(issuer.core().cube.get_or_insert_default().full).count();
    if is_on(issuer, flag)? && full > 0 {
        let product = latest(issuer, &block).map(|product| product.site);
        issuer.refuse(Fault::Cube(CubeFault::UnitFlagFull { fractals: full, accumulates, product }))?;
    }
    Some(pass(issuer, flag, fractals, Pipe::M))
}

/// The wait of a Fixpipe that reads these `runs` of L0C.
pub(super) fn await_full(
    issuer: &mut Issuer,
    flag: u8,
    runs: impl Iterator<Item = Range<u64>>,
) -> Option<Passed> {
    if !is_on(issuer, flag)? {
        return Some(Passed { turn: None });
    }
    let mut fractals = Fractals::default();
    let mut first = None;
    for run in runs {
        first.get_or_insert(run.clone());
        fractals.cover(run);
    }
    let empty = fractals.without(issuer.core().cube.get_or_insert_default().full).count();
    if empty > 0 {
        let product = latest(issuer, &first?).map(|product| (product.site, product.unit_flag));
        issuer.refuse(Fault::Cube(CubeFault::UnitFlagEmpty { fractals: empty, product }))?;
    }
    Some(pass(issuer, flag, fractals, Pipe::Fix))
}

fn is_on(issuer: &mut Issuer, flag: u8) -> Option<bool> {
    if flag != 0 && !issuer.arch().has_fixpipe() {
        issuer.refuse_form("unitFlag", "")?;
    }
    // Only its upper bit turns it on.
    issuer.at_most("unitFlag", flag.into(), TURNS.into()).map(|()| flag >= KEEPS)
}

/// The latest Mmad that has written any of `bytes`.
pub(super) fn latest(issuer: &mut Issuer, bytes: &Range<u64>) -> Option<Product> {
    let products = &issuer.core().cube.as_ref()?.products;
    products
        .iter()
        .rfind(|product| product.bytes.start < bytes.end && bytes.start < product.bytes.end)
        .cloned()
}

fn pass(issuer: &mut Issuer, flag: u8, fractals: Fractals, pipe: Pipe) -> Passed {
    let core = issuer.core();
    for (turned, by, signal) in &core.cube.get_or_insert_default().turns {
        if flag >= KEEPS && *by != pipe && turned.and(fractals).count() > 0 {
            core.order.wait(pipe, signal);
        }
    }
    Passed { turn: (flag == TURNS).then(|| (fractals, pipe, core.order.signal(pipe))) }
}

/// `SetFixPipeConfig` with `isUnitFlag`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ClearUnitFlags;

impl Issue for ClearUnitFlags {
    type Output = ();

    fn call(&self) -> Call {
        Call::SetFixPipeConfig
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        issuer.on_cube_unit()?;
        let full = issuer.core().cube.get_or_insert_default().full;
        pass(issuer, TURNS, full, Pipe::Fix).end(issuer);
        issuer.end();
        Some(())
    }
}
