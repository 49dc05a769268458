//! One running copy of a kernel: the interpreter's thread, the core that it drives, and what passes between the two.

use alloc::{boxed::Box, collections::BTreeMap, rc::Rc, vec::Vec};

use ascend_device::isa::{Address, Loaded};
use ascend_device::record::{Origin, Use};
use ascend_device::{Core, MatmulClient, matmul_client};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, Wording, say};
use cxx_vm::{Exit, Sink, Taint, Thread, Trap, Value};

use crate::billing::Billing;
use crate::binding::{Answer, Argument, Call, CoreRow};
use crate::invocation::Invocation;
use crate::port::{Traffic, Way};
use crate::repetition::Repetition;

/// The taint of what a division by zero has given. It is above those of the origins, so it outlasts them.
const UNDEFINED_QUOTIENT: Taint = Taint(u8::MAX);

pub(crate) struct Instance {
    pub core: Core,
    pub invocation: Rc<Invocation>,
    pub thread: Thread,
    /// An exit of the thread that is served in the core's next turn.
    pub deferred: Option<Exit>,
    pub billing: Billing,
    /// Whether some bytes of GM have the marks of wraps.
    pub has_marks_in_gm: bool,
    /// What `SetShapeInfo` has been given, each with the number that tensors carry.
    pub shapes: BTreeMap<Box<[u8]>, u32>,
    /// The objects of a `REGIST_MATMUL_OBJ` that is under way, and those that it has made.
    pub declared_matmuls: Vec<matmul_client::Declaration>,
    pub matmuls: Vec<MatmulClient>,
    /// What `SetLoopModePara` has set for the copies out of UB, and for those into it: the inner and the outer loop.
    pub copy_loops: [Option<[CopyLoop; 2]>; 2],
    /// The rest of the kernel is not for this core.
    pub has_finished: bool,
    pub tile: u32,
    pub traffic: Traffic,
    pub repetition: Repetition,
    /// [`Core::overruns`] at the start of its present slice.
    pub overruns: u64,
    /// It has made a call that may wait for other cores.
    pub has_waited: bool,
    /// What each taint from [`Taint::FIRST_ORIGIN`] on stands for.
    origins: Vec<Origin>,
    /// The latest division by zero.
    pub divided_by_zero: Option<Position>,
}

impl Instance {
    pub fn new(core: Core, invocation: Rc<Invocation>) -> Self {
        let mut thread = Thread::new(invocation.build_for(&core).memory.fork());
        let notes = invocation.journal.notes();
        if notes.watch.as_ref().is_some_and(|watch| watch.block == core.block_idx()) {
            thread.watch_statements();
        }
        if core.keeps_tape() {
            thread.watch_floats();
        }
        thread.follow_wraps(notes.wraps.for_device());
        notes.meter.refuel(&mut thread);
        let has_marks_in_gm = !notes.marks_in_gm.is_empty();
        drop(notes);
        Self {
            deferred: None,
            billing: Billing::new(&core),
            has_marks_in_gm,
            core,
            invocation,
            thread,
            shapes: BTreeMap::new(),
            declared_matmuls: Vec::new(),
            matmuls: Vec::new(),
            copy_loops: [None; 2],
            has_finished: false,
            origins: Vec::new(),
            divided_by_zero: None,
            tile: 0,
            traffic: Traffic::default(),
            repetition: Repetition::default(),
            overruns: 0,
            has_waited: false,
        }
    }

    /// The arguments of an intrinsic, all of which decide what the device does.
    #[inline]
    pub fn arguments<A: Argument>(&self, count: u8) -> Result<A> {
        Call::arguments(&self.thread, count, &|taint| self.steer(taint, Sink::Argument))
    }

    #[inline]
    pub fn invoke<A: Argument, R: Answer>(
        &mut self,
        row: impl CoreRow<Self, A, R>,
        count: u8,
    ) -> Result<u64> {
        let arguments = self.arguments(count)?;
        row.invoke(self, arguments).into_bits()
    }

    /// Reports a value that decides something, if it cannot be trusted.
    pub fn steer(&self, taint: Taint, sink: Sink) {
        match taint {
            Taint::CLEAN => {}
            _ if taint.is_wrap() => self.thread.note_use(taint, sink),
            UNDEFINED_QUOTIENT => self.check_quotient(taint),
            _ if self.invocation.is_probe => {}
            Taint::UNSET => {
                self.invocation.journal.report_unset(self.thread.position(), Some(self.core.get_block_idx()))
            }
            Taint::UNKNOWN => self.core.report_needs_values(),
            _ => self.origin(taint).into_iter().for_each(|origin| {
                self.core
                    .report_unwritten(origin, if sink == Sink::Branch { Use::Branch } else { Use::Address });
            }),
        }
    }

    /// A core does not trap on a division by zero, and CATLASS computes such quotients that it never uses. So the kernel
    /// goes on, until the value decides something or leaves the scalar unit.
    pub fn divide_by_zero(&mut self) {
        if self.invocation.is_probe {
            return self.thread.answer(0, self.unknown());
        }
        self.divided_by_zero = Some(self.thread.position());
        self.thread.answer(0, Value { bits: 0, taint: UNDEFINED_QUOTIENT });
    }

    /// Stops the run if a value with this taint, which is being used, comes from a division by zero.
    pub fn check_quotient(&self, taint: Taint) {
        if let Some(at) = self.divided_by_zero.filter(|_| taint == UNDEFINED_QUOTIENT) {
            self.stop(*Trap::DivisionByZero.diagnostic(at));
        }
    }

    /// Stops the run with `diagnostic`, unless it has stopped already.
    pub fn stop(&self, diagnostic: Diagnostic) {
        if !self.core.has_stopped() {
            self.invocation
                .journal
                .report(Diagnostic { core: Some(self.core.get_block_idx()), ..diagnostic });
        }
        self.core.halt();
    }

    fn origin(&self, taint: Taint) -> Option<Origin> {
        self.origins.get(usize::from(taint.0.checked_sub(Taint::FIRST_ORIGIN.0)?)).cloned()
    }

    /// What stands for a value that the run does not know.
    #[inline]
    pub fn unknown(&self) -> Value {
        Value { bits: 0, taint: if self.invocation.is_probe { Taint::CLEAN } else { Taint::UNKNOWN } }
    }

    /// A value that the device has given.
    #[inline]
    pub fn value_of(&mut self, loaded: Loaded) -> Value {
        match loaded {
            Loaded { bits: Some(bits), origin: None } => bits.into(),
            _ => self.tainted_value_of(loaded),
        }
    }

    #[inline(never)]
    fn tainted_value_of(&mut self, loaded: Loaded) -> Value {
        let taint = match loaded.origin {
            None => return self.unknown(),
            Some(origin) => {
                let most = usize::from(UNDEFINED_QUOTIENT.0 - 1 - Taint::FIRST_ORIGIN.0);
                let number = self
                    .origins
                    .iter()
                    .position(|known| *known == origin)
                    .unwrap_or(self.origins.len())
                    .min(most);
                if number == self.origins.len() {
                    self.origins.push(origin);
                }
                Taint(Taint::FIRST_ORIGIN.0 + number as u8)
            }
        };
        Value { bits: loaded.bits.unwrap_or(0), taint }
    }

    /// A value as data for the device, which follows it on if it was never written.
    #[inline]
    pub fn data_of(&self, value: Value) -> Loaded {
        if value.taint.is_trusted() {
            Loaded { bits: Some(value.bits), origin: None }
        } else {
            self.tainted_data_of(value)
        }
    }

    #[inline(never)]
    fn tainted_data_of(&self, value: Value) -> Loaded {
        self.check_quotient(value.taint);
        let origin = if value.taint == Taint::UNSET {
            Some(Origin::Tensor("(variable)".into()))
        } else {
            self.origin(value.taint)
        };
        Loaded { bits: (value.taint != Taint::UNKNOWN).then_some(value.bits), origin }
    }

    /// Notes a use of GM, for telling inputs from outputs.
    #[inline]
    pub fn note_read(&mut self, address: Address) {
        if let Address::Gm { allocation, .. } = address
            && !self.traffic.is_noted(allocation, Way::Read)
        {
            self.traffic.note(allocation, Way::Read);
            // Which of two unordered cores is simulated first must not decide it.
            let may_follow_a_write = self.traffic.is_noted(allocation, Way::Write)
                || self.has_waited
                || self.core.has_heard_from_others();
            let mut usage = self.invocation.journal.usage(allocation);
            usage.is_read |= !(usage.is_written && may_follow_a_write);
        }
    }

    #[inline]
    pub fn note_write(&mut self, address: Address) {
        let Address::Gm { allocation, .. } = address else { return };
        self.traffic.has_stored = true;
        if !self.traffic.is_noted(allocation, Way::Write) {
            self.traffic.note(allocation, Way::Write);
            self.invocation.journal.usage(allocation).is_written = true;
        }
    }

    /// Source does not say where its tiles begin. One is taken to begin with the first data that reach UB after a store to GM.
    pub fn note_tile_input(&mut self) {
        if core::mem::take(&mut self.traffic.has_stored) {
            self.tile += 1;
            self.core.begin_tile(self.tile);
        }
    }

    pub fn fault(&self, kind: Kind, message: Wording) -> Box<Diagnostic> {
        Diagnostic::new(kind, self.thread.position(), message)
    }

    pub fn trap(&self, trap: &Trap) -> Box<Diagnostic> {
        match trap {
            Trap::DeviceMemory => self.fault(
                Kind::Unsupported,
                say!("This C function cannot be used on GM or UB.", "这个 C 函数不能用于 GM 或 UB。"),
            ),
            _ => trap.diagnostic(self.thread.position()),
        }
    }

    pub fn wrong_side(&self) -> Box<Diagnostic> {
        self.fault(
            Kind::WrongSide,
            say!("A kernel calls a function that only the host has.", "核函数调用了只有 Host 侧才有的函数。"),
        )
    }
}

/// One of the two loops of `SetLoopModePara`. Its strides count bytes.
#[derive(Clone, Copy)]
pub(crate) struct CopyLoop {
    pub turns: u32,
    pub src_stride: u64,
    pub dst_stride: u64,
}
