//! Serves what a thread of host code exits for. Each kind of host code has rows of its own, and all have the services'.

use alloc::vec::Vec;

use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::{Exit, Taint, Thread, Trap};

use crate::host::{Acl, Definition, OperatorContext, Services};
use crate::intrinsics::Intrinsic;
use crate::journal::append;
use crate::printing::format_call;

impl Acl {
    /// For `main`, apart from its launches and its end.
    pub fn serve(&mut self, thread: &mut Thread, exit: Exit) -> Result<()> {
        match exit {
            Exit::Intrinsic(id, count) if self.call(thread, Intrinsic::of(id), count)? => Ok(()),
            exit => self.services.serve(thread, exit),
        }
    }
}

impl Definition {
    /// For the constructor of an `OpDef`.
    pub fn serve(&mut self, services: &mut Services, thread: &mut Thread, exit: Exit) -> Result<()> {
        match exit {
            Exit::Intrinsic(id, count) if self.call(thread, Intrinsic::of(id), count)? => Ok(()),
            exit => services.serve(thread, exit),
        }
    }
}

impl OperatorContext {
    /// For a tiling function or `InferShape`.
    pub fn serve(&mut self, services: &mut Services, thread: &mut Thread, exit: Exit) -> Result<()> {
        match exit {
            Exit::Intrinsic(id, count) if self.call(thread, Intrinsic::of(id), count)? => Ok(()),
            exit => services.serve(thread, exit),
        }
    }
}

impl Services {
    /// Serves an exit that means the same wherever host code runs.
    fn serve(&mut self, thread: &mut Thread, exit: Exit) -> Result<()> {
        let at = thread.position();
        let unsupported = || {
            let message = say!(
                "This call is not supported in this kind of host code.",
                "此类 Host 侧代码中暂不支持这个调用。"
            );
            Diagnostic::new(Kind::Unsupported, at, message)
        };
        match exit {
            Exit::Intrinsic(id, count) => match Intrinsic::of(id) {
                Intrinsic::printf => self.print(thread, count)?,
                intrinsic => self.call(thread, intrinsic, count)?.then_some(()).ok_or_else(unsupported)?,
            },
            Exit::Tainted(Taint::UNSET, _) => self.journal.report_unset(at, None),
            Exit::Tainted(Taint::ARRIVING, _) => self.check_arrived(&[Taint::ARRIVING.0], at),
            Exit::Tainted(..) | Exit::Statement(_) | Exit::OutOfFuel => {}
            Exit::Trapped(trap) => return Err(trap.diagnostic(at)),
            Exit::Load(..) | Exit::Store(..) | Exit::Copy { .. } => {
                let hint = say!("Copy the bytes with aclrtMemcpy.", "请用 aclrtMemcpy 拷贝数据。");
                return Err(Trap::DeviceMemory.diagnostic(at).hint(hint));
            }
            Exit::Returned(_) | Exit::Launch(..) | Exit::Missing(_) => return Err(unsupported()),
        }
        Ok(())
    }

    fn print(&mut self, thread: &mut Thread, count: u8) -> Result<()> {
        let at = thread.position();
        let taints: Vec<_> = thread.arguments(count).iter().map(|value| value.taint.0).collect();
        self.check_arrived(&taints, at);
        let text = format_call(thread, count).map_err(|trap| trap.diagnostic(at))?;
        append(&mut self.printed, &text);
        thread.answer(count, (text.len() as u64).into());
        Ok(())
    }
}
