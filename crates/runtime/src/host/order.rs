//! Which work on the device is sure to end before which: a stream's own, and what it has waited for through events.

use alloc::vec::Vec;

use ascend_device::Stream;

/// A launch or a copy, by its stream and the order in which the host has issued it.
#[derive(Clone, Copy)]
pub(crate) struct Ticket {
    pub stream: Stream,
    pub number: u64,
}

/// A point in a stream, as the last ticket of each stream that ends before it. This is a vector clock.
#[derive(Clone, Default)]
pub(crate) struct Point(Vec<Ticket>);

impl Point {
    pub fn follows(&self, ticket: Ticket) -> bool {
        self.0.iter().any(|last| last.stream == ticket.stream && last.number >= ticket.number)
    }

    pub fn add(&mut self, ticket: Ticket) {
        if !self.follows(ticket) {
            self.0.retain(|last| last.stream != ticket.stream);
            self.0.push(ticket);
        }
    }

    pub fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|ticket| self.add(*ticket));
    }
}
