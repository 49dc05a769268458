//! What is known to exist in the real libraries, beyond what the headers declare, and which header it needs.

use alloc::vec::Vec;

use cxx_base::{Position, say};
use cxx_syntax::tree::Word;
use cxx_syntax::{Symbol, UnitFile};
use cxx_vm::FunctionId;

use super::Checker;
use super::entity::ScopeId;
use super::failure::Result;
use super::lookup::ScopeKind;
use crate::types::ClassId;

/// All that `std` declares.
pub const STD_NAMES: &str = include_str!("known/std_names.txt");
/// The global names and keywords of the standard that the headers may lack.
pub const C_NAMES: &str = include_str!("../../include/c_names.txt");
/// A line `class other: member…` for each of the standard's classes whose members are all listed.
const STD_MEMBERS: &str = include_str!("known/std_members.txt");
/// The members of the standard's containers that have no `const` overload.
const MUTATORS: &str = "append assign clear emplace emplace_back emplace_front erase insert pop pop_back pop_front \
                        push push_back push_front reserve reset resize swap = +=";
/// The functions of `<math.h>` that no other header of the standard declares, without their `f`.
const MATHS: &str = "ceil cos exp fabs floor fmax fmin fmod log log10 log2 pow round sin sqrt tan tanh";

pub fn lists(names: &str, name: &str) -> bool {
    let is_gap = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_whitespace);
    names
        .match_indices(name)
        .any(|(at, _)| is_gap(names.as_bytes()[..at].last()) && is_gap(names.as_bytes().get(at + name.len())))
}

impl Checker {
    /// The lists of the members that a partly modelled class or enumeration really has, or a class derived from some.
    /// `None` if they are not all known.
    pub(super) fn real_members(&self, scope: ScopeId) -> Option<Vec<&'static str>> {
        let name = match self.scopes[scope].kind {
            ScopeKind::Class(class) if self[class].name.at.is_users() => {
                let bases = self[class].bases.iter().map(|base| self[base.class].scope);
                let open = bases.filter(|base| self.is_partly_modelled(*base));
                return open
                    .map(|base| self.real_members(base))
                    .collect::<Option<Vec<_>>>()
                    .map(|it| it.concat());
            }
            ScopeKind::Class(class) => self[class].name,
            ScopeKind::Enum(enumeration) => self[enumeration].name,
            _ => return None,
        };
        let table = if self.is_in_std(scope) { STD_MEMBERS } else { self.dialect.real_members };
        let rows = table.lines().filter_map(|line| line.split_once(':'));
        let own: Vec<&str> =
            rows.filter(|row| lists(row.0, self.source.text(name.symbol))).map(|row| row.1).collect();
        (!own.is_empty() && !name.symbol.is_invented()).then_some(own)
    }

    /// Whether a member of a class of the standard's can never be called on a `const` object.
    pub(super) fn always_changes_object(&self, class: ScopeId, member: Word) -> bool {
        let is_map = |class: ClassId| self.text(self[class].name.symbol).to_lowercase().contains("map");
        match self.source.text(member.symbol) {
            "[]" => self.scopes.class(class).is_some_and(is_map),
            name => lists(MUTATORS, name),
        }
    }

    /// The unit that a token of the user's is in.
    pub(super) fn unit_file(&self, token: u32) -> Option<&UnitFile> {
        self.unit_files.get(self.scopes.unit(token).checked_sub(1)?)
    }

    /// A device has some of these functions built in, so only code for the host alone needs their header.
    pub(super) fn check_maths_header(&self, function: FunctionId, at: Position) -> Result<()> {
        let name = self[function].name;
        if self.options.has_device_code || name.at.is_users() || !self.is_in_std(self[function].home) {
            return Ok(());
        }
        let text = self.source.text(name.symbol);
        let unit =
            self.context.function.and_then(|caller| self.scopes.unit(self[caller].name.index).checked_sub(1));
        match unit.filter(|_| lists(MATHS, text.strip_suffix('f').unwrap_or(text))) {
            Some(unit) => self.check_c_header("math.h", unit, name.symbol, at),
            None => Ok(()),
        }
    }

    /// With the C++ headers alone, the global `abs` is C's, which takes an `int`. `<math.h>` and `<stdlib.h>` add the
    /// overloads ([depr.c.headers]), and any other `.h` may include those.
    pub(super) fn check_global_abs(&mut self, function: FunctionId, at: Position) -> Result<()> {
        let name = self[function].name;
        if name.at.is_users()
            || self[function].home != ScopeId::GLOBAL
            || self.context.side.is_device()
            || self.source.text(name.symbol) != "abs"
        {
            return Ok(());
        }
        let signature = self.signature(function)?;
        let number = signature.ty.parameters.first().and_then(|ty| self.types.scalar(*ty));
        let unit = self.context.function.and_then(|caller| self.unit_file(self[caller].name.index));
        let is_for_int = unit.is_some_and(|unit| !unit.outside_includes.iter().any(|it| it.ends_with(".h")));
        if !is_for_int || !number.is_some_and(|number| number.is_float()) {
            return Ok(());
        }
        let message = say!(
            "With these headers `abs` may be C's, which cuts its argument to an `int`. That depends on the library.",
            "只包含这些头文件时，`abs` 可能是 C 库的版本，会把实参截断为 `int`；这取决于所用的标准库。"
        );
        Err(self.unknown(at, message).hint(say!("Write `std::abs`.", "请写成 `std::abs`。")))
    }

    /// The headers are built in, so only the dialect can tell whether the real ones would have brought this one.
    pub(super) fn check_c_header(&self, header: &str, unit: usize, name: Symbol, at: Position) -> Result<()> {
        let includes = self.unit_files.get(unit).into_iter().flat_map(|unit| &unit.outside_includes);
        if !(self.dialect.lacks_c_header)(header, &includes.map(|path| &**path).collect::<Vec<_>>()) {
            return Ok(());
        }
        let name = self.text(name);
        let header = header.trim_end_matches(".h");
        let message = say!(
            "`{name}` is not declared: no header that has it is included.",
            "`{name}` 没有声明：没有包含声明它的头文件。"
        );
        Err(self
            .invalid(at, message)
            .hint(say!("Add `#include <c{header}>`.", "请加上 `#include <c{header}>`。")))
    }
}
