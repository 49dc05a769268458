//! Host bytes that hold nothing yet: nothing wrote them, or a copy to them is still on its way.

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use ascend_device::GmAddr;
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Wording, say};
use cxx_vm::{Taint, Trap};

use super::{Acl, Services};

/// Fewer never-written bytes in a row may be a struct's padding.
const SHORTEST_GAP: usize = 64;

/// The parts of `len` bytes that lie between their gaps. No `taints` means no gap.
pub(super) fn set_parts(taints: &[u8], len: usize) -> Vec<Range<usize>> {
    let (mut parts, mut start, mut at) = (Vec::new(), 0, 0);
    for run in taints.chunk_by(|a, b| a == b) {
        if run[0] == Taint::UNSET.0 && run.len() >= SHORTEST_GAP {
            parts.push(start..at);
            start = at + run.len();
        }
        at += run.len();
    }
    parts.push(start..len);
    parts.retain(|part| !part.is_empty());
    parts
}

/// Why an asynchronous copy cannot be delivered: its destination, which was there when it began, has gone.
pub(super) fn freed_early(trap: &Trap, at: Position) -> Box<Diagnostic> {
    if !matches!(trap, Trap::Freed | Trap::Dangling) {
        return trap.diagnostic(at);
    }
    let message = say!(
        "The destination of an aclrtMemcpyAsync was freed before its stream was waited for here.",
        "在此处等待 Stream 之前，aclrtMemcpyAsync 的目的内存就已被释放。"
    );
    Diagnostic::new(Kind::NotSynchronized, at, message).hint(wait_for_the_copy())
}

fn wait_for_the_copy() -> Wording {
    say!("Call aclrtSynchronizeStream after the copy.", "请在拷贝之后调用 aclrtSynchronizeStream。")
}

impl Services {
    /// Reports the use of bytes with these `taints` before their copy has arrived.
    pub(crate) fn check_arrived(&self, taints: &[u8], at: Position) {
        if taints.contains(&Taint::ARRIVING.0) {
            let message = say!(
                "The host uses bytes that aclrtMemcpyAsync may not have delivered yet.",
                "aclrtMemcpyAsync 可能尚未完成，Host 就使用了它要拷贝的数据。"
            );
            let hint = wait_for_the_copy();
            self.journal.report(*Diagnostic::new(Kind::NotSynchronized, at, message).hint(hint));
        }
    }
}

impl Acl {
    /// Reports a file that is written from bytes with these `taints`.
    pub(super) fn check_saved(&self, path: &str, taints: &[u8], at: Position) {
        self.services.check_arrived(taints, at);
        let size = taints.len();
        let unset = size - set_parts(taints, size).iter().map(Range::len).sum::<usize>();
        if unset > 0 {
            let message = say!(
                "{unset} of the {size} bytes that go to {path} were never written.",
                "写入 {path} 的 {size} 字节中，有 {unset} 字节从未被赋值。"
            );
            let hint = say!(
                "Copy the whole result back first. aclrtMemcpy counts bytes, not elements.",
                "请先把结果完整拷回 Host。aclrtMemcpy 的长度以字节为单位，而不是元素个数。"
            );
            self.services.journal.report(*Diagnostic::new(Kind::Uninitialized, at, message).hint(hint));
        }
    }

    /// Reports a copy back from memory that no launch had. What a kernel leaves out shows in its tensor's coverage.
    pub(super) fn check_filled(&self, source: GmAddr, at: Position) {
        let (number, journal) = (source.parts().0, &self.services.journal);
        let allocation = &self.allocations[number as usize];
        let is_written = journal.usage(number).is_written;
        if allocation.name.is_none()
            && !allocation.is_uploaded
            && !is_written
            && self.unsynchronized.is_empty()
        {
            let message = say!(
                "aclrtMemcpy copies back device memory that nothing has written: no launch was given it.",
                "aclrtMemcpy 拷回的 Device 内存从未被写入：它没有传给任何一次核函数调用。"
            );
            let hint = say!("Check the launch and its arguments.", "请检查核函数调用及其实参。");
            journal.report(*Diagnostic::new(Kind::Uninitialized, at, message).hint(hint));
        }
    }
}
