//! The faults of a run, with the repeats of each folded into one.

use alloc::vec::Vec;
use core::mem::discriminant;

use super::{Fault, Overrun};
use crate::site::Site;

/// A fault, with its repeats folded in.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub fault: Fault,
    /// The earliest call in the lowest block, so that it does not depend on how cores were interleaved. `None` for
    /// a fault of the whole launch.
    pub site: Option<Site>,
    pub count: u64,
}

impl Fault {
    fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::OutOfBounds(a), Self::OutOfBounds(b)) | (Self::Padding(a), Self::Padding(b)) => {
                a.is_write == b.is_write && a.tensor == b.tensor
            }
            (Self::Uninitialized { reaches: a, .. }, Self::Uninitialized { reaches: b, .. }) => a == b,
            (Self::Vector(a), Self::Vector(b)) => a.repeats(b),
            (Self::Sync(a), Self::Sync(b)) => discriminant(a) == discriminant(b),
            (Self::Cube(a), Self::Cube(b)) => a.repeats(b),
            (Self::Discouraged(a), Self::Discouraged(b)) => discriminant(a) == discriminant(b),
            (Self::DataCache { is_certain: a, .. }, Self::DataCache { is_certain: b, .. })
            | (Self::Workspace { is_certain: a, .. }, Self::Workspace { is_certain: b, .. }) => a == b,
            _ => !other.stops() && discriminant(self) == discriminant(other),
        }
    }

    fn furthest(&mut self) -> Option<&mut u64> {
        match self {
            Self::OutOfBounds(overrun) | Self::Padding(overrun) => Some(&mut overrun.furthest),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct FaultLog {
    pub diagnostics: Vec<Diagnostic>,
    pub stopped: bool,
}

impl FaultLog {
    /// Records a fault, unless the run has stopped: what follows from a stop is no news.
    pub fn report(&mut self, mut fault: Fault, site: Option<Site>) {
        if self.stopped {
            return;
        }
        self.stopped = fault.stops();
        let Some(known) = self.diagnostics.iter_mut().find(|known| known.fault.repeats(&fault)) else {
            return self.diagnostics.push(Diagnostic { fault, site, count: 1 });
        };
        known.count += 1;
        if let (Some(known), Some(new)) = (known.fault.furthest(), fault.furthest()) {
            *known = (*known).max(*new);
            *new = *known;
        }
        let order = |site: Option<Site>| site.map(|site| (site.instance, site.step));
        if order(site) < order(known.site) {
            known.fault = fault;
            known.site = site;
        }
    }

    /// The overruns that are told at `site`.
    pub fn overruns_at(&mut self, site: Site) -> impl Iterator<Item = &mut Overrun> {
        self.diagnostics.iter_mut().filter_map(move |known| match &mut known.fault {
            Fault::OutOfBounds(overrun) if known.site == Some(site) => Some(overrun),
            _ => None,
        })
    }

    /// Records faults that were found together, each of which stops the run.
    pub fn report_all(&mut self, faults: Vec<Fault>, site: Option<Site>) {
        if !self.stopped && !faults.is_empty() {
            self.diagnostics.extend(faults.into_iter().map(|fault| Diagnostic { fault, site, count: 1 }));
            self.stopped = true;
        }
    }
}
