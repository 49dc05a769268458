//! What is wrong with a program, and where.

use alloc::{boxed::Box, string::String, vec::Vec};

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

/// A remark that belongs to a [`Diagnostic`]: a step of the instantiation that led to it, or a candidate of a call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    /// `None` for something in the built-in headers.
    pub place: Option<Place>,
    pub message: Wording,
}

impl Place {
    /// `None` outside the user's files. The length is filled in later, since that needs the source.
    #[doc(hidden)]
    pub fn of(at: Position) -> Option<Self> {
        at.is_users().then(|| Self {
            file: at.file.into(),
            line: at.line,
            column: at.column.into(),
            length: 0,
        })
    }

    /// Makes it as long as the word that starts there.
    fn measure(&mut self, files: &[SourceFile]) {
        let line = files.get(self.file).and_then(|file| file.text.lines().nth(self.line as usize - 1));
        let rest = line.unwrap_or_default().chars().skip(self.column as usize - 1);
        self.length = rest.take_while(|c| c.is_alphanumeric() || *c == '_').count().max(1) as u32;
    }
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
    /// A loop that is proved never to end.
    EndlessLoop,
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
    /// The host frees memory that a launch, not yet synchronised, uses. It is a warning.
    FreedEarly,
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
    pub notes: Vec<Note>,
    /// It refuses a call of the API that only other chips have.
    pub is_missing_on_chip: bool,
    /// The other errors of the same compilation.
    pub further: Vec<Diagnostic>,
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
        Box::new(Self {
            kind,
            place: Place::of(at),
            core: None,
            message,
            hint: Wording::default(),
            notes: Vec::new(),
            is_missing_on_chip: false,
            further: Vec::new(),
            request_error: None,
        })
    }

    /// Where its place starts.
    #[doc(hidden)]
    pub fn position(&self) -> Option<Position> {
        self.place.map(|place| Position {
            line: place.line,
            column: place.column as u16,
            file: place.file as u16,
        })
    }

    #[doc(hidden)]
    pub fn note(mut self: Box<Self>, at: Position, message: Wording) -> Box<Self> {
        self.notes.push(Note { place: Place::of(at), message });
        self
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

    /// Makes each place as long as the word that starts there.
    #[doc(hidden)]
    pub fn measured(mut self, files: &[SourceFile]) -> Self {
        let of_notes = self.notes.iter_mut().filter_map(|note| note.place.as_mut());
        self.place.iter_mut().chain(of_notes).for_each(|place| place.measure(files));
        self.further = self.further.into_iter().map(|other| other.measured(files)).collect();
        self
    }
}
