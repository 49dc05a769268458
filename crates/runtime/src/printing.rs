//! `printf`, which kernels and host code call alike.

use alloc::vec::Vec;

use cxx_vm::{Thread, Trap, format};

/// The text of the format that is the first of the top `count` values. The thread pays for it in steps.
pub(crate) fn format_call(thread: &mut Thread, count: u8) -> Result<Vec<u8>, Trap> {
    let text = format(&thread.memory, thread.arguments(count))?;
    thread.charge(50 + 4 * text.len() as u64);
    Ok(text)
}
