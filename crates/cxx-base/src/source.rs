//! Source files, and positions in them.

use alloc::string::String;

/// One file of a project. A name may have folders, separated by `/`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

/// Where a token starts. One that a macro's body supplies has the position of the macro's use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u16,
    pub file: u16,
}

impl Position {
    /// The file of the built-in headers and of generated text.
    pub const LIBRARY: u16 = u16::MAX;
    pub const NOWHERE: Self = Self { line: 0, column: 0, file: Self::LIBRARY };

    #[inline]
    pub fn is_users(self) -> bool {
        self.file != Self::LIBRARY
    }
}
