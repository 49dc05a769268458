//! The host's side: the `aclrt` calls and the launch.

mod bytes;
mod sampling;

use alloc::{boxed::Box, collections::VecDeque, rc::Rc, vec::Vec};
use core::cell::RefCell;

pub use self::bytes::OutsideAllocation;
pub use self::sampling::Sample;
use crate::chip::Chip;
use crate::clock::{Estimate, Recorder};
use crate::dtype::DType;
use crate::executor::Executor;
use crate::fault::{Diagnostic, Fault, Limit};
use crate::launch::{Launch, Stream};
use crate::machine::{Core, CoreSummary, Machine, Trace, TraceRequest};
use crate::memory::{Allocation, GmAddr, POISON, Writes};

/// The largest allocation that holds bytes, and the largest that does not.
const MAX_BYTES_WITH_VALUES: u64 = 1 << 30;
const MAX_BYTES: u64 = 1 << 36;

/// A simulated NPU, as its host sees it. Addresses and streams belong to the device that made them.
pub struct Device {
    machine: Rc<RefCell<Machine>>,
    /// Launches that have not ended, in the order of submission.
    pending: VecDeque<Executor>,
    streams: u32,
    gm_fill: u8,
    summaries: Vec<CoreSummary>,
    sample: Option<Rc<RefCell<Sample>>>,
}

impl Device {
    /// A device whose memories hold real bytes.
    pub fn new(chip: Chip) -> Self {
        let machine = Rc::new(RefCell::new(Machine::new(chip)));
        Self {
            machine,
            pending: VecDeque::new(),
            streams: 0,
            gm_fill: POISON,
            summaries: Vec::new(),
            sample: None,
        }
    }

    /// A device that issues and checks the same instructions, but keeps no tensor data.
    pub fn without_values(chip: Chip) -> Self {
        let device = Self::new(chip);
        device.machine.borrow_mut().has_values = false;
        device
    }

    /// Makes later allocations hold zeros and not poison. They still count as never written.
    pub fn zero_fresh_gm(&mut self) {
        self.gm_fill = 0;
    }

    /// Times each later launch as a repeat of itself: L2 holds the tensors already, if it has room for them all.
    pub fn warm_l2(&mut self) {
        self.machine.borrow_mut().clock.is_l2_warm = true;
    }

    /// `aclrtMalloc`, for a tensor of `elements`. The name appears in diagnostics.
    pub fn malloc(&mut self, name: &str, dtype: DType, elements: u64) -> GmAddr {
        let machine = &mut *self.machine.borrow_mut();
        let limit = if machine.has_values { MAX_BYTES_WITH_VALUES } else { MAX_BYTES };
        let mut size = elements.saturating_mul(dtype.size());
        if size > limit {
            machine.faults.report(Fault::OverBudget(Limit::Allocation { bytes: size, limit }), None);
            size = 0;
        }
        let reserved = machine.chip.arch.allocation_size(size);
        let bytes = machine.has_values.then(Vec::new);
        machine.gm.push(Allocation::new(name.into(), dtype, size, reserved, bytes, self.gm_fill));
        GmAddr { allocation: machine.gm.len() as u32 - 1, offset: 0 }
    }

    /// `aclrtMemcpy` to the start of an allocation. It does not wait for launches. The bytes are shared until one
    /// side changes them, and a device without values keeps them too, which is how a tiling reaches its kernel.
    pub fn memcpy_to_device(&mut self, to: GmAddr, bytes: Rc<Vec<u8>>) {
        let machine = &mut *self.machine.borrow_mut();
        machine.gm[to.allocation as usize].upload(bytes, machine.has_values);
    }

    /// Lets a fresh allocation live in a buffer that the host has done with, which saves clearing a new one.
    #[doc(hidden)]
    pub fn recycle(&mut self, to: GmAddr, spare: Vec<u8>) {
        self.machine.borrow_mut().gm[to.allocation as usize].recycle(spare);
    }

    /// Stands for `aclrtMemcpy` to a whole allocation on a device without values: it then counts as written.
    pub fn mark_uploaded(&mut self, to: GmAddr) {
        self.machine.borrow_mut().gm[to.allocation as usize].mark_uploaded(u64::MAX);
    }

    /// `aclrtMemcpy` of a whole allocation to the host, or `None` if it holds no values. It does not wait for
    /// launches.
    pub fn memcpy_to_host(&mut self, from: GmAddr) -> Option<Rc<Vec<u8>>> {
        let machine = &mut *self.machine.borrow_mut();
        machine.check_download(from.allocation, 0..u64::MAX);
        let allocation = &mut machine.gm[from.allocation as usize];
        if allocation.is_sparse() { None } else { allocation.bytes().cloned() }
    }

    /// `aclrtCreateStream`.
    pub fn create_stream(&mut self) -> Stream {
        self.streams += 1;
        Stream(self.streams)
    }

    /// `kernel<<<…>>>(…)`. It returns at once; the kernel runs when its stream is synchronised.
    pub fn launch<F: Future<Output = ()> + 'static>(
        &mut self,
        launch: Launch,
        kernel: impl Fn(Core) -> F + 'static,
    ) {
        self.pending.push_back(Executor::new(launch, Box::new(move |core| Box::pin(kernel(core)))));
    }

    /// `aclrtSynchronizeStream`.
    pub fn synchronize_stream(&mut self, stream: Stream) {
        while !self.advance(stream, u64::MAX) {}
    }

    /// `aclrtSynchronizeDevice`.
    pub fn synchronize_device(&mut self) {
        while let Some(stream) = self.pending.front().map(|executor| executor.launch.stream) {
            self.synchronize_stream(stream);
        }
    }

    /// Works on `stream` for about `budget` units, each of roughly a nanosecond. Returns whether the stream is idle.
    pub fn advance(&mut self, stream: Stream, budget: u64) -> bool {
        let work = self.machine.borrow().work;
        self.machine.borrow_mut().pause_at_work = work.saturating_add(budget);
        while let Some(next) = self.pending.iter().position(|executor| executor.launch.stream == stream) {
            // A launch that has the cores keeps them until it ends, whatever its stream.
            let next = self.pending.iter().position(Executor::has_started).unwrap_or(next);
            if !self.pending[next].advance(&self.machine) {
                return false;
            }
            self.summaries = self.pending.remove(next).map(|executor| executor.summaries).unwrap_or_default();
        }
        true
    }

    /// Whether a fault has stopped the device. Later launches then do nothing.
    pub fn has_stopped(&self) -> bool {
        self.machine.borrow().faults.stopped
    }

    /// How many instructions have been issued.
    pub fn instructions(&self) -> u64 {
        self.machine.borrow().instructions
    }

    /// An estimate of how long the launches so far would take on the chip, in microseconds.
    pub fn estimated_microseconds(&self) -> f64 {
        let machine = self.machine.borrow();
        machine.clock.estimate.cycles / f64::from(machine.chip.running_megahertz())
    }

    #[doc(hidden)]
    pub fn estimate(&self) -> Estimate {
        self.machine.borrow().clock.estimate.clone()
    }

    /// Makes later launches keep part of their timeline.
    #[doc(hidden)]
    pub fn start_recording(&mut self, recorder: Recorder) {
        self.machine.borrow_mut().clock.recorder = Some(recorder);
    }

    #[doc(hidden)]
    pub fn take_recording(&mut self) -> Option<Recorder> {
        self.machine.borrow_mut().clock.recorder.take()
    }

    /// Makes the launches that have not begun depart from their source.
    #[doc(hidden)]
    pub fn try_out(&mut self, what_if: Rc<dyn crate::clock::WhatIf>) {
        self.machine.borrow_mut().clock.what_if = Some(what_if);
    }

    /// Everything that the checks have found.
    #[doc(hidden)]
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let machine = self.machine.borrow();
        let mut diagnostics = machine.faults.diagnostics.clone();
        for diagnostic in &mut diagnostics {
            if let Fault::CoreOverlap(race) = &mut diagnostic.fault {
                let tensor = machine.gm.iter().find(|tensor| Rc::ptr_eq(&tensor.name, &race.tensor));
                race.written_twice = tensor.map_or(0, |tensor| tensor.raced_elements());
            }
        }
        diagnostics
    }

    /// What each instance of the last launch did: by block, then by role.
    #[doc(hidden)]
    pub fn summaries(&self) -> &[CoreSummary] {
        &self.summaries
    }

    /// Takes away the record of the kernels' writes to an allocation.
    #[doc(hidden)]
    pub fn take_writes(&mut self, of: GmAddr) -> Writes {
        let allocation = &mut self.machine.borrow_mut().gm[of.allocation as usize];
        allocation.take_writes()
    }

    /// Makes later launches keep some calls of one block.
    #[doc(hidden)]
    pub fn start_trace(&mut self, request: TraceRequest) {
        self.machine.borrow_mut().trace = Some(Trace::new(request));
    }

    /// Makes later launches keep a trace that records where their values come from.
    #[doc(hidden)]
    pub fn start_tape(&mut self, request: crate::machine::tape::TapeRequest) {
        self.machine.borrow_mut().trace = Some(Trace::taping(request));
    }

    #[doc(hidden)]
    pub fn take_trace(&mut self) -> Option<Trace> {
        self.machine.borrow_mut().trace.take()
    }
}
