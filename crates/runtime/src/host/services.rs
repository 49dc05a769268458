//! What all host code can ask for: printing, and the facts of the chip.

use alloc::{string::String, vec::Vec};

use ascend_device::{Arch, Chip, Memory};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::{Exit, Taint, Thread, Trap, format};

use crate::intrinsics::Intrinsic;
use crate::journal::{Journal, append};
use crate::kernel::system_workspace;
use crate::operands::Parameter;

pub struct Services {
    pub chip: Chip,
    pub journal: Journal,
    pub printed: String,
    /// The request's tiling fields, for the matmul tiler.
    pub pins: Vec<(String, String)>,
    /// The last tiling that the matmul tiler made.
    pub cube_tiling: Vec<Parameter>,
}

/// The first `N` arguments of an intrinsic.
pub fn argument_bits<const N: usize>(thread: &Thread, count: u8) -> [u64; N] {
    core::array::from_fn(|index| thread.arguments(count).get(index).map_or(0, |value| value.bits))
}

impl Services {
    pub fn new(chip: Chip, pins: &[(String, String)], journal: Journal) -> Self {
        Self { chip, journal, printed: String::new(), pins: pins.into(), cube_tiling: Vec::new() }
    }

    /// Serves an exit that means the same wherever host code runs.
    pub fn serve(&mut self, thread: &mut Thread, exit: Exit) -> Result<()> {
        let at = thread.position();
        let (count, result) = match exit {
            Exit::Intrinsic(intrinsic @ (Intrinsic::Printf | Intrinsic::Fprintf), count) => {
                let arguments = thread.arguments(count - u8::from(intrinsic == Intrinsic::Fprintf));
                self.check_arrived(&arguments.iter().map(|value| value.taint.0).collect::<Vec<_>>(), at);
                let text = format(&thread.memory, arguments).map_err(|trap| trap.diagnostic(at))?;
                append(&mut self.printed, &text);
                thread.charge(50 + 4 * text.len() as u64);
                (count, text.len() as u64)
            }
            Exit::Intrinsic(Intrinsic::Platform, count) => {
                (count, self.platform(argument_bits::<1>(thread, count)[0]))
            }
            Exit::Intrinsic(Intrinsic::MatmulTiling, count) => {
                let [settings, to] = argument_bits(thread, count);
                thread.charge(100_000);
                (
                    count,
                    self.matmul_tiling(&mut thread.memory, settings, to)
                        .map_err(|trap| trap.diagnostic(at))?
                        .into(),
                )
            }
            Exit::Tainted(Taint::UNSET, _) => {
                self.journal.report_unset(at, None);
                return Ok(());
            }
            Exit::Tainted(Taint::ARRIVING, _) => {
                self.check_arrived(&[Taint::ARRIVING.0], at);
                return Ok(());
            }
            Exit::Tainted(..) | Exit::Statement(_) | Exit::OutOfFuel => return Ok(()),
            Exit::Trapped(trap) => return Err(trap.diagnostic(at)),
            Exit::Load(..) | Exit::Store(..) | Exit::Copy { .. } => {
                return Err(Trap::DeviceMemory
                    .diagnostic(at)
                    .hint(say!("Copy the bytes with aclrtMemcpy.", "请用 aclrtMemcpy 拷贝数据。")));
            }
            _ => {
                return Err(Diagnostic::new(
                    Kind::Unsupported,
                    at,
                    say!(
                        "This call is not supported in this kind of host code.",
                        "此类 Host 侧代码中暂不支持这个调用。"
                    ),
                ));
            }
        };
        thread.answer(count, result.into());
        Ok(())
    }

    /// `fact` is the library's `__Fact`.
    fn platform(&self, fact: u64) -> u64 {
        let chip = &self.chip;
        match fact {
            0 => chip.capacity(Memory::L0A),
            1 => chip.capacity(Memory::L0B),
            2 => chip.capacity(Memory::L0C),
            3 => chip.capacity(Memory::L1),
            4 => chip.l2_bytes,
            5 => chip.reported_ub(),
            6 => chip.capacity(Memory::BiasTable),
            7 => chip.cube_cores.into(),
            8 => chip.vector_cores.into(),
            9 => system_workspace(chip),
            10 => chip.arch.name().trim_start_matches("dav-").parse().unwrap_or(0),
            _ => match chip.arch {
                Arch::Dav1001 => 0,
                Arch::Dav2201 => 1,
                Arch::Dav2002 => 2,
                Arch::Dav3002 => 3,
                _ => 4,
            },
        }
    }
}
