//! What is wrong with a program, and where.

use alloc::{boxed::Box, string::String};

use crate::{Position, SourceFile};

/// One message in English and in Simplified Chinese.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wording {
    pub en: String,
    pub zh: String,
}

/// A stretch of one line of the user's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// An index into the files that were given.
    pub file: usize,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// In characters.
    pub length: u32,
}

/// Whose problem a [`Diagnostic`] is. One list serves every stage, from reading a project to running it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The source is not valid: its syntax, its types, or the rules for kernels.
    Compile,
    /// The request does not fit the source: an unknown name, a malformed value, or something left open.
    Request,
    /// Valid, as far as is known, but not modelled.
    Unsupported,
    /// Past a stated limit: steps, recursion, memory, or the expansion of macros and templates.
    OverBudget,
    DivisionByZero,
    /// A null or wild pointer, or an index outside its array.
    BadAccess,
    /// A variable that was never given a value steers the program. The run goes on.
    Uninitialized,
    /// A failed assertion, `abort` or `Trap`, or a function that ends without its value.
    Aborted,
    /// The tiling function returned a failure, or the tiler found no tiling.
    TilingFailed,
    /// Host code uses a device pointer as its own, or the reverse.
    WrongSide,
    /// Memory is used or freed after it was freed.
    UseAfterFree,
    /// The host touches memory that a launch, not yet synchronised, uses. The run goes on.
    NotSynchronized,
    /// A path that leads out of the program's folder.
    PathRefused,
    /// A file that the program reads is not in its folder.
    MissingFile,
}

/// Which part of a request does not fit the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RequestError {
    /// The source has nothing of this name. `family` is what was looked for, as its keys begin: `entry`, `arg`.
    UnknownName { family: &'static str, name: String },
    /// This key, such as `arg.count`, lacks a value or cannot have the one that it was given.
    Value { key: String },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub kind: Kind,
    pub place: Option<Place>,
    /// The block index of the core that found it, if a kernel did.
    pub core: Option<u32>,
    pub message: Wording,
    /// The next step. It may be empty.
    pub hint: Wording,
    /// For [`Kind::Request`], the part that is to blame, if it is one.
    pub request_error: Option<RequestError>,
}

pub type Result<T> = core::result::Result<T, Box<Diagnostic>>;

/// Formats a [`Wording`] from an English and a Chinese format string.
#[macro_export]
macro_rules! say {
    ($en:literal, $zh:literal) => {
        $crate::diagnostic::Wording { en: alloc::format!($en), zh: alloc::format!($zh) }
    };
}
pub use say;

impl Diagnostic {
    /// The place's length is filled in when the diagnostic is handed to the user, since that needs the source.
    #[cold]
    #[doc(hidden)]
    pub fn new(kind: Kind, at: Position, message: Wording) -> Box<Self> {
        let place = at.is_users().then(|| Place {
            file: at.file.into(),
            line: at.line,
            column: at.column.into(),
            length: 0,
        });
        Box::new(Self { kind, place, core: None, message, hint: Wording::default(), request_error: None })
    }

    #[doc(hidden)]
    pub fn request(message: Wording) -> Box<Self> {
        Self::new(Kind::Request, Position::NOWHERE, message)
    }

    #[doc(hidden)]
    pub fn hint(mut self: Box<Self>, hint: Wording) -> Box<Self> {
        self.hint = hint;
        self
    }

    /// Blames the value of the request's `key`.
    #[doc(hidden)]
    pub fn about(mut self: Box<Self>, key: &str) -> Box<Self> {
        self.request_error = Some(RequestError::Value { key: key.into() });
        self
    }

    /// Blames a name in the request that the source does not have.
    #[doc(hidden)]
    pub fn about_unknown(mut self: Box<Self>, family: &'static str, name: &str) -> Box<Self> {
        self.request_error = Some(RequestError::UnknownName { family, name: name.into() });
        self
    }

    /// Makes the place as long as the word that starts there.
    #[doc(hidden)]
    pub fn measured(mut self, files: &[SourceFile]) -> Self {
        if let Some(place) = &mut self.place {
            let line = files.get(place.file).and_then(|file| file.text.lines().nth(place.line as usize - 1));
            let rest = line.unwrap_or_default().chars().skip(place.column as usize - 1);
            place.length = rest.take_while(|c| c.is_alphanumeric() || *c == '_').count().max(1) as u32;
        }
        self
    }
}
