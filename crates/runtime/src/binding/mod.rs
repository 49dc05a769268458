//! How a Rust function becomes an intrinsic. Its signature gives both the C++ declaration and the decoding of the
//! interpreter's words, so the two cannot disagree.
//!
//! A parameter is an [`Argument`], and a result an [`Answer`]. `types` has those that all rows share. A row's module
//! adds its own with [`enumeration!`] and [`record!`].

mod access;
mod macros;
mod row;
mod types;

use alloc::{boxed::Box, format, string::String, vec::Vec};

use cxx_base::Scalar;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, Wording};
use cxx_vm::{Taint, Thread, Trap, Value};

pub(crate) use self::access::{held_by_tensor, unmarked};
pub(crate) use self::macros::{enumeration, record};
pub(crate) use self::row::{CoreRow, HostRow, WaitingRow};
pub(crate) use self::types::{RawPointer, address_at, address_of, memory_of};

/// What a row can take: one of a call's words, or several.
pub(crate) trait Argument: Sized {
    /// Adds its C++ parameters to `parameters`.
    fn declare(parameters: &mut Vec<String>, declarations: &mut Declarations);

    fn decode(call: &mut Call) -> Result<Self>;
}

/// An argument that is one scalar, and so can also be a field of a [`record!`].
pub(crate) trait Word: Sized {
    /// How it lies in memory.
    const SCALAR: Scalar;

    /// Its type in C++, which it first defines if the language does not have it.
    fn cxx_type(declarations: &mut Declarations) -> String;

    fn from_bits(bits: u64, call: &Call) -> Result<Self>;
}

impl<T: Word> Argument for T {
    fn declare(parameters: &mut Vec<String>, declarations: &mut Declarations) {
        parameters.push(T::cxx_type(declarations));
    }

    #[inline]
    fn decode(call: &mut Call) -> Result<Self> {
        let bits = call.words.split_off_first().map_or(0, |word| word.bits);
        T::from_bits(bits, call)
    }
}

/// A type that C++ sees as an enum.
pub(crate) trait Enumeration: Copy + 'static {
    /// In the order of the enumerators.
    const VALUES: &[Self];
}

/// What a row can give back.
pub(crate) trait Answer {
    const CXX_TYPE: &str;

    fn into_bits(self) -> Result<u64>;
}

/// A call whose arguments are being decoded.
pub(crate) struct Call<'a> {
    thread: &'a Thread,
    /// Those that are left.
    words: &'a [Value],
    /// Is told of each word or field that cannot be trusted.
    on_taint: &'a dyn Fn(Taint),
}

impl<'a> Call<'a> {
    /// Decodes the top `count` values of the thread's stack.
    #[inline]
    pub fn arguments<A: Argument>(thread: &'a Thread, count: u8, on_taint: &'a dyn Fn(Taint)) -> Result<A> {
        let mut call = Self { thread, words: thread.arguments(count), on_taint };
        call.words.iter().for_each(|word| call.trust(word.taint));
        A::decode(&mut call)
    }

    #[inline]
    fn trust(&self, taint: Taint) {
        if taint != Taint::CLEAN {
            (self.on_taint)(taint);
        }
    }

    /// Reads a word that need not have been written, and says whether it can be trusted.
    pub fn peek(&self, pointer: u64) -> Result<(u32, bool)> {
        let Fields { bytes, taints, .. } = self.fields(pointer, 4)?;
        let is_trusted = taints.iter().all(|taint| Taint(*taint).is_trusted());
        Ok((u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]), is_trusted))
    }

    /// Starts on the `size` bytes of the struct at `pointer`.
    #[inline]
    pub fn fields(&self, pointer: u64, size: usize) -> Result<Fields<'_>> {
        let (bytes, taints) =
            self.thread.memory.read_with_taints(pointer, size).map_err(|trap| self.trap(&trap))?;
        Ok(Fields { call: self, bytes, taints, offset: 0 })
    }

    #[cold]
    pub fn fault(&self, kind: Kind, message: Wording) -> Box<Diagnostic> {
        Diagnostic::new(kind, self.thread.position(), message)
    }

    #[cold]
    pub fn trap(&self, trap: &Trap) -> Box<Diagnostic> {
        trap.diagnostic(self.thread.position())
    }
}

/// A struct in the interpreter's memory whose fields are being decoded. Each is aligned to its size, as in C.
pub(crate) struct Fields<'a> {
    call: &'a Call<'a>,
    bytes: &'a [u8],
    /// Empty if all are clean.
    taints: &'a [u8],
    offset: usize,
}

impl Fields<'_> {
    #[inline(always)]
    pub fn next<T: Word>(&mut self) -> Result<T> {
        let size = T::SCALAR.size();
        let start = self.offset.next_multiple_of(size);
        self.offset = start + size;
        let mut word = [0; 8];
        word[..size].copy_from_slice(&self.bytes[start..self.offset]);
        self.call.trust(Taint(self.taints.get(start).copied().unwrap_or(0)));
        T::from_bits(T::SCALAR.wrap(u64::from_le_bytes(word)), self.call)
    }

    /// Where the last of these fields ends.
    #[inline(always)]
    pub fn end_of(scalars: &[Scalar]) -> usize {
        scalars.iter().fold(0, |end, scalar| end.next_multiple_of(scalar.size()) + scalar.size())
    }
}

/// The C++ text of some rows: each function after the enums and structs that it needs.
#[derive(Default)]
pub(crate) struct Declarations {
    pub text: String,
    /// The types in the text. A type that is generated must belong to the rows of one header.
    defined: Vec<&'static str>,
}

impl Declarations {
    /// Adds a type's definition, unless that has been done. Gives its name.
    pub fn define(&mut self, name: &'static str, definition: impl FnOnce(&mut Self) -> String) -> String {
        if !self.defined.contains(&name) {
            self.defined.push(name);
            let definition = definition(self);
            self.text += &definition;
        }
        name.into()
    }

    /// Declares the row `name`, which the headers call as `__name`.
    fn function<A: Argument, R: Answer>(&mut self, qualifier: &str, name: &str) {
        let mut parameters = Vec::new();
        A::declare(&mut parameters, self);
        self.write_function(qualifier, R::CXX_TYPE, name, &parameters);
    }

    fn write_function(&mut self, qualifier: &str, result: &str, name: &str, parameters: &[String]) {
        self.text += &format!("{qualifier}{result} __{name}({});\n", parameters.join(", "));
    }
}
