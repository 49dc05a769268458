//! Streams and events: what the host has issued, and what it has waited for.

use alloc::{string::String, vec::Vec};

use ascend_device::Stream;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::{Position, Scalar};
use cxx_vm::{Thread, Trap};

use super::{Acl, too_many_handles};
use crate::binding::{Call, Declarations, RawPointer, Word};
use crate::host::order::{Point, Ticket};
use crate::host::unset::freed_early;

/// The most streams, and the most events.
const MAX_HANDLES: usize = 4096;

#[derive(Clone, Default)]
pub(super) struct OpenStream {
    pub stream: Stream,
    pub end: Point,
}

/// An `aclrtStream`. Null is the default stream.
#[derive(Clone, Copy)]
pub(crate) struct StreamHandle(u64);

impl Word for StreamHandle {
    const SCALAR: Scalar = Scalar::U64;

    fn cxx_type(_: &mut Declarations) -> String {
        "void*".into()
    }

    fn from_bits(bits: u64, _: &Call) -> Result<Self> {
        Ok(Self(bits))
    }
}

impl Acl {
    /// The streams with launches that the host has not waited for: all of them, or those that end `before` a point.
    pub(crate) fn busy_streams(&self, before: Option<&Point>) -> Vec<Stream> {
        let tickets = self.unsynchronized.iter().map(|launch| launch.ticket);
        tickets.filter(|it| before.is_none_or(|point| point.follows(*it))).map(|it| it.stream).collect()
    }

    /// Puts a launch or a copy at the end of `stream`.
    pub(crate) fn issue(&mut self, stream: Stream) -> Ticket {
        self.issued += 1;
        let ticket = Ticket { stream, number: self.issued };
        if let Some(open) = self.streams.iter_mut().flatten().find(|open| open.stream == stream) {
            open.end.add(ticket);
        }
        ticket
    }

    pub(crate) fn create_stream(&mut self, thread: &mut Thread) -> Result<RawPointer> {
        if self.streams.len() >= MAX_HANDLES {
            return Err(too_many_handles("aclrtCreateStream", MAX_HANDLES, thread.position()));
        }
        self.streams.push(Some(OpenStream { stream: self.device.create_stream(), end: Point::default() }));
        Ok(RawPointer(self.streams.len() as u64 - 1))
    }

    /// The default stream stays.
    pub(crate) fn destroy_stream(&mut self, thread: &mut Thread, handle: StreamHandle) -> Result<()> {
        self.synchronize_stream(thread, handle)?;
        if handle.0 != 0 {
            self.streams[handle.0 as usize] = None;
        }
        Ok(())
    }

    /// Whoever runs the thread has let the stream's launches end before it calls this.
    pub(crate) fn synchronize_stream(&mut self, thread: &mut Thread, handle: StreamHandle) -> Result<()> {
        let end = self.end_of(handle, thread.position())?.clone();
        self.synchronized(thread, Some(&end))
    }

    pub(crate) fn synchronize_device(&mut self, thread: &mut Thread) -> Result<()> {
        self.synchronized(thread, None)
    }

    pub(crate) fn create_event(&mut self, thread: &mut Thread) -> Result<u64> {
        if self.events.len() >= MAX_HANDLES {
            return Err(too_many_handles("aclrtCreateEvent", MAX_HANDLES, thread.position()));
        }
        self.events.push(Point::default());
        Ok(self.events.len() as u64 - 1)
    }

    pub(crate) fn record_event(
        &mut self,
        thread: &mut Thread,
        event: u64,
        handle: StreamHandle,
    ) -> Result<()> {
        self.event(event, thread.position())?;
        self.events[event as usize] = self.end_of(handle, thread.position())?.clone();
        Ok(())
    }

    /// Whoever runs the thread has let the launches before the event end, for this and the next.
    pub(crate) fn synchronize_event(&mut self, thread: &mut Thread, event: u64) -> Result<()> {
        let point = self.event(event, thread.position())?.clone();
        self.synchronized(thread, Some(&point))
    }

    /// The stream waits, and the host does not.
    pub(crate) fn wait_for_event(
        &mut self,
        thread: &mut Thread,
        event: u64,
        handle: StreamHandle,
    ) -> Result<()> {
        let mut open = self.stream(handle, thread.position())?.clone();
        open.end.join(self.event(event, thread.position())?);
        self.streams[handle.0 as usize] = Some(open);
        Ok(())
    }

    pub(crate) fn event(&self, event: u64, at: Position) -> Result<&Point> {
        let point = usize::try_from(event).ok().and_then(|event| self.events.get(event));
        point.ok_or_else(|| Trap::Wild.diagnostic(at))
    }

    /// `aclrtGetSocName`.
    pub(crate) fn chip_name(
        &mut self,
        thread: &mut Thread,
        RawPointer(to): RawPointer,
        room: u64,
    ) -> Result<()> {
        let name = self.services.chip.name.bytes().take(room.saturating_sub(1) as usize);
        let text: Vec<u8> = name.chain([0]).collect();
        thread.memory.write(to, &text).map_err(|trap| trap.diagnostic(thread.position()))
    }

    pub(crate) fn end_of(&self, handle: StreamHandle, at: Position) -> Result<&Point> {
        self.stream(handle, at).map(|open| &open.end)
    }

    pub(super) fn stream(&self, handle: StreamHandle, at: Position) -> Result<&OpenStream> {
        let stream = usize::try_from(handle.0).ok().and_then(|handle| self.streams.get(handle)?.as_ref());
        stream.ok_or_else(|| {
            Diagnostic::new(
                Kind::UseAfterFree,
                at,
                say!(
                    "This stream was never created, or has been destroyed.",
                    "这个 Stream 从未创建，或已被销毁。"
                ),
            )
        })
    }

    fn synchronized(&mut self, thread: &mut Thread, up_to: Option<&Point>) -> Result<()> {
        let is_it = |ticket: Ticket| up_to.is_none_or(|point| point.follows(ticket));
        self.unsynchronized.retain(|launch| !is_it(launch.ticket));
        self.deliver(thread, is_it)
    }

    pub(super) fn deliver(&mut self, thread: &mut Thread, is_it: impl Fn(Ticket) -> bool) -> Result<()> {
        for (_, to, bytes) in self.arriving.extract_if(.., |copy| is_it(copy.0)) {
            thread.memory.write(to, &bytes).map_err(|trap| freed_early(&trap, thread.position()))?;
        }
        Ok(())
    }
}
