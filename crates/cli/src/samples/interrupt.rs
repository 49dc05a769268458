//! Puts off Ctrl-C, and a request to end, until a sample's temporary folder is gone.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// The number of the signal that has come, or 0.
pub struct Interrupt(Arc<AtomicUsize>);

impl Interrupt {
    pub fn watch() -> io::Result<Self> {
        let signal = Arc::new(AtomicUsize::new(0));
        #[cfg(not(target_family = "wasm"))]
        for number in [signal_hook::consts::SIGINT, signal_hook::consts::SIGTERM] {
            signal_hook::flag::register_usize(number, signal.clone(), number as usize)?;
        }
        Ok(Self(signal))
    }

    /// Fails once a signal has come, so that the work unwinds.
    pub fn check(&self) -> io::Result<()> {
        match self.0.load(Ordering::Relaxed) {
            0 => Ok(()),
            _ => Err(io::ErrorKind::Interrupted.into()),
        }
    }

    /// If a signal has come, ends the process as that would have.
    pub fn obey(&self) -> io::Result<()> {
        match self.0.load(Ordering::Relaxed) {
            #[cfg(not(target_family = "wasm"))]
            number @ 1.. => signal_hook::low_level::emulate_default_handler(number as i32),
            _ => Ok(()),
        }
    }
}
