//! Shows accesses to GM to the cores' data caches, and reports what those get in the way of.

use alloc::vec::Vec;

use super::Machine;
use super::between::follows;
use crate::check::{CacheConflict, DataCaches, GmAccess};
use crate::fault::{Fault, Party, Race};
use crate::ranges::Span;

pub(super) type CacheCheck = fn(&mut Machine, usize, u32, Span, Party) -> Option<Fault>;

impl Machine {
    /// Checks an access by the core `slot` to the bytes `span` of the allocation `number`, and gives its fault.
    #[inline]
    pub(super) fn check_data_cache(
        &mut self,
        slot: usize,
        number: u32,
        span: Span,
        party: Party,
    ) -> Option<Fault> {
        let follow =
            self.cache_check.filter(|_| party.is_cached() || !self.gm[number as usize].caches.is_empty())?;
        follow(self, slot, number, span, party)
    }

    /// For each load and store. A program whose kernels have none then leaves the check out, as the page's first
    /// module does.
    #[inline]
    pub fn use_data_caches(&mut self) {
        self.cache_check = Some(Self::follow_through_caches);
    }

    fn follow_through_caches(&mut self, slot: usize, number: u32, span: Span, party: Party) -> Option<Fault> {
        let group = self.group(slot);
        let allocation = &mut self.gm[number as usize];
        if span.start >= allocation.size || !self.chip.arch.has_data_cache() {
            return None;
        }
        let span = if span.end() <= allocation.size { span } else { span.clipped(allocation.size) };
        let access = GmAccess::new(span, party, allocation.size, allocation.dtype);
        let cores = &self.cores;
        let follows = |block, stamp| follows(&cores[group.clone()], &cores[slot], party.pipe, block, stamp);
        let conflict = if party.is_cached() {
            let is_held = allocation.caches.holds(slot, span.start);
            let unordered =
                if is_held { Vec::new() } else { allocation.history.writes_beside(&access, &follows) };
            allocation.caches.use_line(slot, &access, span.start..span.end(), &unordered, &follows)
        } else {
            allocation.caches.bypass(group.clone(), &access, &follows)
        };
        let CacheConflict { hazard, earlier, elements, is_lasting } = conflict?;
        let size = allocation.dtype.size();
        let race = Race {
            tensor: allocation.name.clone(),
            memory: None,
            bytes: elements.start * size..elements.end * size,
            element_size: Some(size),
            parties: [earlier, party],
            written_twice: 0,
            syncs: Default::default(),
        };
        // Wrong values are on record between cores. Within one there is only the documents' word, and kernels that work.
        let is_certain = is_lasting && earlier.site.instance != party.site.instance;
        Some(Fault::DataCache { hazard, race: race.into(), is_certain })
    }

    /// Writes back and empties the whole cache of the core `slot`.
    pub fn clean_data_cache(&mut self, slot: usize) {
        self.gm.iter_mut().for_each(|allocation| allocation.caches.clean_all(slot));
    }

    /// The end of a launch does that on every core.
    pub fn forget_data_caches(&mut self) {
        self.gm.iter_mut().for_each(|allocation| allocation.caches = DataCaches::default());
    }
}
