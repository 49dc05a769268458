//! What the interpreter notes during a run.

use alloc::{rc::Rc, string::String, vec::Vec};
use core::cell::{RefCell, RefMut};

use ascend_device::record::Instance;
use ascend_device::{DType, GmAddr};
use cxx_base::Position;
use cxx_base::SourceFile;
use cxx_base::diagnostic::{Diagnostic, Kind, say};
use cxx_base::limits::MAX_PRINTED_BYTES;
use cxx_vm::{Meter, Optimiser, Wraps};

use crate::repetition::Standstill;
use crate::snapshot::Snapshot;
use crate::wraps::{MarksInGm, TilingWraps, Wrap};

/// The most cores whose output is kept, and the most diagnostics.
const MAX_PRINTERS: usize = 256;
const MAX_DIAGNOSTICS: usize = 32;

/// What the interpreter notes during a run, beside the device's own diagnostics.
#[derive(Clone)]
pub struct Journal(Rc<RefCell<Notes>>);

#[derive(Default)]
pub(crate) struct Notes {
    files: Rc<[SourceFile]>,
    diagnostics: Vec<Diagnostic>,
    printed: Vec<Printed>,
    /// By allocation.
    usages: Vec<Usage>,
    pub watch: Option<Watch>,
    /// Of all kernels.
    pub meter: Meter,
    pub wraps: Wraps,
    pub marks_in_gm: MarksInGm,
    /// Steps since the last instruction of any core.
    pub idle_steps: u64,
    pub standstill: Standstill,
}

pub(crate) struct Watch {
    pub block: u32,
    pub from: u64,
    pub count: usize,
    pub statements: u64,
    pub snapshots: Vec<Snapshot>,
}

/// What kernels have done with an allocation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub dtype: Option<DType>,
    /// It was read before anything wrote to it, or by a core that had not waited for the one that did.
    pub is_read: bool,
    pub is_written: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    pub instance: Instance,
    pub text: String,
}

impl Journal {
    #[doc(hidden)]
    pub fn new(files: Rc<[SourceFile]>) -> Self {
        Self(Rc::new(RefCell::new(Notes { files, ..Notes::default() })))
    }

    pub(crate) fn notes(&self) -> RefMut<'_, Notes> {
        self.0.borrow_mut()
    }

    /// A fault that stops the run also stops the device, which then has no diagnostic of its own.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let notes = self.notes();
        notes.diagnostics.iter().map(|diagnostic| diagnostic.clone().measured(&notes.files)).collect()
    }

    /// What each core printed, in the order of the cores.
    pub fn printed(&self) -> Vec<Printed> {
        let mut printed = self.notes().printed.clone();
        printed.sort_by_key(|printed| printed.instance);
        printed
    }

    /// The values that wrapped around and were then used, in the order in which their places first wrapped.
    pub fn wraps(&self) -> Vec<Wrap> {
        let places = self.notes().wraps.places();
        places.into_iter().map(Wrap::of).filter(|wrap| !wrap.uses.is_empty()).collect()
    }

    /// Before the run: says that the tiling `bytes` lie at `address`.
    #[doc(hidden)]
    pub fn inherit_wraps(&self, wraps: &TilingWraps, address: GmAddr, bytes: &[u8]) {
        self.notes().wraps.resume(&wraps.places);
        self.note_upload(address, &wraps.taints_of(bytes));
    }

    pub(crate) fn note_upload(&self, to: GmAddr, taints: &[u8]) {
        self.notes().marks_in_gm.note_upload(to, taints);
    }

    /// Before the run: says when the interpreter optimises. Only a test has reason to.
    #[doc(hidden)]
    pub fn set_optimiser(&self, optimiser: Optimiser) {
        self.notes().meter.optimiser = optimiser;
    }

    /// Before the run: keeps `count` of the statements that the cores of `block` execute, from number `from` on.
    pub fn watch(&self, block: u32, from: u64, count: usize) {
        self.notes().watch = Some(Watch { block, from, count, statements: 0, snapshots: Vec::new() });
    }

    pub fn snapshot_count(&self) -> usize {
        self.notes().watch.as_ref().map_or(0, |watch| watch.snapshots.len())
    }

    /// The statements that were kept, and how many the block has executed so far.
    pub fn snapshots(&self) -> (Vec<Snapshot>, u64) {
        self.notes()
            .watch
            .as_ref()
            .map(|watch| (watch.snapshots.clone(), watch.statements))
            .unwrap_or_default()
    }

    /// Keeps the first of the diagnostics of one kind and place.
    #[doc(hidden)]
    pub fn report(&self, diagnostic: Diagnostic) {
        let known = &mut self.notes().diagnostics;
        let goes_on =
            matches!(diagnostic.kind, Kind::Uninitialized | Kind::NotSynchronized | Kind::FreedEarly);
        if !goes_on
            || (known.len() < MAX_DIAGNOSTICS
                && known.iter().all(|it| (it.kind, it.place) != (diagnostic.kind, diagnostic.place)))
        {
            known.push(diagnostic);
        }
    }

    pub(crate) fn report_unset(&self, at: Position, core: Option<u32>) {
        let message = say!(
            "A variable that was never given a value decides a branch, an address or an argument here.",
            "一个从未赋值的变量在此处决定了分支、地址或参数。"
        );
        let hint = say!(
            "Give it a value on every path that leads here. The run goes on with 0.",
            "请在通向此处的每条路径上为它赋值。仿真按 0 继续运行。"
        );
        self.report(Diagnostic { core, ..*Diagnostic::new(Kind::Uninitialized, at, message).hint(hint) });
    }

    pub(crate) fn print(&self, instance: Instance, bytes: &[u8]) {
        let printed = &mut self.notes().printed;
        if printed.len() < MAX_PRINTERS && printed.iter().all(|it| it.instance != instance) {
            printed.push(Printed { instance, text: String::new() });
        }
        printed.iter_mut().filter(|it| it.instance == instance).for_each(|it| append(&mut it.text, bytes));
    }

    #[doc(hidden)]
    pub fn usage(&self, allocation: u32) -> RefMut<'_, Usage> {
        RefMut::map(self.notes(), |notes| {
            notes.usages.resize(notes.usages.len().max(allocation as usize + 1), Usage::default());
            &mut notes.usages[allocation as usize]
        })
    }
}

/// Adds printed bytes to `text`. Past the limit its middle is dropped, in whole lines where it has them: a program's
/// verdict on itself comes last.
pub(crate) fn append(text: &mut String, bytes: &[u8]) {
    const KEPT_END: usize = MAX_PRINTED_BYTES / 8;
    text.push_str(&String::from_utf8_lossy(bytes));
    if text.len() > MAX_PRINTED_BYTES + 2 * KEPT_END {
        let break_after = |start: usize| {
            let mut near = start..start + KEPT_END / 2;
            let line_end = near.clone().find(|at| text.as_bytes()[*at] == b'\n');
            line_end.or_else(|| near.find(|at| text.is_char_boundary(*at))).unwrap_or(start)
        };
        let middle = break_after(MAX_PRINTED_BYTES)..break_after(text.len() - KEPT_END);
        text.replace_range(middle, "\n[…]");
    }
}
