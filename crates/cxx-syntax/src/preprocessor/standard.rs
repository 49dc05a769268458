//! The macros of the C library are built in, but a real compiler has them only after their header. A unit that does
//! not include it may use their names for constants of its own.

use super::Preprocessor;
use crate::symbol::sym;
use crate::token::{Token, TokenKind};

/// A use of a macro of the C library.
#[derive(Clone, Debug)]
pub struct CMacroUse {
    pub name: Token,
    pub header: &'static str,
    /// From 0.
    pub unit: usize,
}

/// The headers that define a macro, if they are not among those that every unit gets through another (C17, 7.7, 7.10
/// and 7.12).
fn headers_of(name: &str) -> Option<[&'static str; 2]> {
    let family = name.split_once('_').map_or(name, |(family, _)| family);
    match family {
        "FLT" | "DBL" | "LDBL" => Some(["float.h", "cfloat"]),
        "CHAR" | "SCHAR" | "UCHAR" | "SHRT" | "USHRT" | "INT" | "UINT" | "LONG" | "ULONG" | "LLONG"
        | "ULLONG" => Some(["limits.h", "climits"]),
        "M" | "HUGE" | "INFINITY" | "NAN" => Some(["math.h", "cmath"]),
        _ => None,
    }
}

impl Preprocessor<'_> {
    pub(super) fn note_use_of_built_in(&mut self, name: Token) {
        let Some(unit) = self.unit_starts.len().checked_sub(1).filter(|_| name.at.is_users()) else { return };
        if let Some([header @ "float.h", _]) = headers_of(self.symbols.text(name.symbol))
            && self.c_macro_uses.last().is_none_or(|last| last.unit != unit)
        {
            self.c_macro_uses.push(CMacroUse { name, header, unit });
        }
    }
    /// Whether `name`, which a built-in macro has, is being declared here by a unit that cannot have that macro.
    pub(super) fn redeclares_standard_macro(
        &self,
        before: Option<&Token>,
        name: Token,
        after: Option<&Token>,
    ) -> bool {
        let is_declared = before.is_some_and(|it| it.kind == TokenKind::Word)
            && after.is_some_and(|it| matches!(it.symbol, sym::ASSIGN | sym::LBRACE));
        if !is_declared || !name.at.is_users() {
            return false;
        }
        let start = self.unit_starts.last().map_or(0, |start| *start as u32);
        let includes = self.system_includes.iter().chain(&self.missing_includes);
        let mut own = includes.filter(|include| include.next_token >= start);
        headers_of(self.symbols.text(name.symbol))
            .is_some_and(|headers| !own.any(|it| headers.contains(&&*it.path)))
    }
}
