//! Standard output and standard error, for words that may hold the user's own text.

use std::fmt::Display;
use std::io::{self, StdoutLock, Write};

/// The user's text, without what would steer a terminal.
pub fn plain(text: &str) -> String {
    text.replace("\r\n", "\n").replace(|c: char| c.is_control() && c != '\n' && c != '\t', "\u{fffd}")
}

/// Standard output for people: all that is written to it is made [`plain`].
pub struct Readable(StdoutLock<'static>);

pub fn readable() -> Readable {
    Readable(io::stdout().lock())
}

impl Write for Readable {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_all(plain(&String::from_utf8_lossy(bytes)).as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// Says something on standard error. If nobody reads that any more, the exit status still tells.
pub fn complain(words: impl Display) {
    _ = writeln!(io::stderr(), "ascend-sim: {}", plain(&words.to_string()));
}
