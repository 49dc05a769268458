//! Directives: conditions, includes and definitions.

mod condition;
mod includes;
mod macros;
mod standard;

use alloc::boxed::Box;
use alloc::{format, string::String, vec::Vec};

use crate::lexer::lex;

pub use self::includes::IncludeSearch;
pub use self::macros::Fate;
use self::macros::MacroSlot;
pub use self::standard::CMacroUse;
use crate::{Position, Symbol, Symbols, Token, TokenKind, sym};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::limits::MAX_MACRO_NESTING;
use cxx_base::{Dialect, SourceFile};
use hashbrown::HashMap;

#[derive(Clone)]
pub struct Preprocessor<'a> {
    files: &'a [SourceFile],
    symbols: Symbols,
    /// By symbol.
    macros: Vec<MacroSlot>,
    spent: usize,
    counter: u32,
    /// Text since the last directive that could change its meaning.
    pending: Vec<Token>,
    tokens: Vec<Token>,
    library_len: usize,
    /// Where the tokens of each unit start.
    unit_starts: Vec<usize>,
    unit_files: Vec<UnitFile>,
    errors: Vec<Diagnostic>,
    /// What `#pragma push_macro` has saved.
    pushed_macros: Vec<(Symbol, MacroSlot)>,
    c_macro_uses: Vec<CMacroUse>,
    /// The macros that every unit starts with, once the first has begun.
    first_macros: Option<Vec<MacroSlot>>,
    /// Files that are not read again.
    finished: Vec<usize>,
    /// The folders of `-I`, in order.
    include_folders: Vec<String>,
    /// The macro that each file which has been read is wholly wrapped in.
    guards: HashMap<usize, Symbol>,
    missing_includes: Vec<Include>,
    system_includes: Vec<Include>,
    /// Each name that `#ifdef` or `defined` has asked about.
    tested: Vec<Token>,
    /// By symbol: whether the user has written it, outside directives.
    mentioned: Vec<bool>,
}

/// Preprocessed source: the library's tokens and then the user's.
pub struct TranslationUnit {
    pub symbols: Symbols,
    pub tokens: Vec<Token>,
    pub library_len: usize,
    /// Where the tokens of each of the user's units start.
    pub unit_starts: Vec<usize>,
    pub unit_files: Vec<UnitFile>,
    /// Those that reading could go on after.
    pub errors: Vec<Diagnostic>,
    /// The first use in each unit of a macro of `<float.h>`.
    pub c_macro_uses: Vec<CMacroUse>,
    /// Quoted includes that are not among the files.
    pub missing_includes: Vec<Include>,
    /// The same in `<…>`.
    pub system_includes: Vec<Include>,
}

/// The file that a unit is.
#[derive(Clone, Debug)]
pub struct UnitFile {
    pub number: u16,
    pub name: String,
    /// The paths of all its includes that found no file.
    pub outside_includes: Vec<String>,
}

/// An `#include` that found no file.
#[derive(Clone, Debug)]
pub struct Include {
    pub path: String,
    pub at: Position,
    /// The index of the first token after it.
    pub next_token: u32,
}

struct Conditional {
    at: Position,
    is_active: bool,
    /// A branch has been taken, or the whole is inside one that is not.
    is_settled: bool,
}

pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

impl<'a> Preprocessor<'a> {
    pub fn new(files: &'a [SourceFile], dialect: &'static Dialect) -> Self {
        Self {
            files,
            symbols: Symbols::new(dialect),
            macros: Vec::new(),
            spent: 0,
            counter: 0,
            pending: Vec::new(),
            tokens: Vec::new(),
            library_len: 0,
            unit_starts: Vec::new(),
            unit_files: Vec::new(),
            errors: Vec::new(),
            pushed_macros: Vec::new(),
            c_macro_uses: Vec::new(),
            first_macros: None,
            finished: Vec::new(),
            include_folders: Vec::new(),
            guards: HashMap::new(),
            missing_includes: Vec::new(),
            system_includes: Vec::new(),
            tested: Vec::new(),
            mentioned: Vec::new(),
        }
    }

    /// Goes on from here, with `files` and the folders among them that includes are looked for in.
    pub fn continued(&self, files: &'a [SourceFile], include_folders: &[String]) -> Self {
        Self { files, include_folders: include_folders.into(), ..self.clone() }
    }

    /// Reads a built-in header, or generated text.
    pub fn read_text(&mut self, text: &str) -> Result<()> {
        self.read(text, Position::LIBRARY, 0)?;
        self.library_len = self.tokens.len();
        Ok(())
    }

    /// Reads one of the user's files as a unit of its own: it sees no macro and no header of an earlier one.
    pub fn read_unit(&mut self, file: usize) -> Result<()> {
        match &self.first_macros {
            None => self.first_macros = Some(self.macros.clone()),
            Some(first) => {
                for (index, slot) in self.macros.iter_mut().enumerate() {
                    slot.definition = first.get(index).and_then(|slot| slot.definition.clone());
                }
            }
        }
        self.finished.clear();
        self.unit_starts.push(self.tokens.len());
        self.unit_files.push(UnitFile {
            number: file as u16,
            name: self.files[file].name.clone(),
            outside_includes: Vec::new(),
        });
        self.include(file, 0)
    }

    /// `-Dname=value`.
    pub fn predefine(&mut self, name: &str, value: &str) -> Result<()> {
        let line = lex(&format!("{name} {value}"), Position::LIBRARY, &mut self.symbols);
        line.and_then(|line| self.define(Position::NOWHERE, &line)).map_err(|_| {
            Diagnostic::request(say!("define.{name} is not a valid macro.", "define.{name} 不是有效的宏。"))
                .about(&format!("define.{name}"))
        })?;
        self.slot_named(name).fate = Some(Fate::Untouched);
        Ok(())
    }

    /// What has become of a macro that [`Self::predefine`] was given.
    pub fn fate(&mut self, name: &str) -> Fate {
        self.slot_named(name).fate.unwrap_or(Fate::Untouched)
    }

    /// Whether a macro of that name is defined by now.
    pub fn has_macro(&mut self, name: &str) -> bool {
        self.slot_named(name).definition.is_some()
    }

    /// Whether the user's code, as far as it is compiled, has a name in it.
    pub fn mentions(&self, name: &str) -> bool {
        self.symbols.find(name).is_some_and(|name| self.mentioned.get(name.index()) == Some(&true))
    }

    /// Where a condition has first asked whether one of some macros is defined.
    pub fn first_test_of(&self, is_wanted: impl Fn(&str) -> bool) -> Option<Position> {
        self.tested.iter().find(|name| is_wanted(self.symbols.text(name.symbol))).map(|name| name.at)
    }

    fn slot_named(&mut self, name: &str) -> &mut MacroSlot {
        let symbol = self.symbols.intern(name);
        self.slot(symbol)
    }

    pub fn finish(mut self) -> TranslationUnit {
        let end = self.tokens.last().map_or(Position::NOWHERE, |last| last.at);
        self.tokens.push(Token::new(TokenKind::End, sym::EMPTY, end));
        let Self {
            symbols,
            tokens,
            library_len,
            unit_starts,
            unit_files,
            errors,
            c_macro_uses,
            missing_includes,
            system_includes,
            ..
        } = self;
        TranslationUnit {
            symbols,
            tokens,
            library_len,
            unit_starts,
            unit_files,
            errors,
            c_macro_uses,
            missing_includes,
            system_includes,
        }
    }

    fn include(&mut self, file: usize, depth: u32) -> Result<()> {
        let guard = self.guards.get(&file).copied();
        if self.finished.contains(&file) || guard.is_some_and(|guard| self.slot(guard).definition.is_some()) {
            return Ok(());
        }
        self.read(&self.files[file].text, file as u16, depth)
    }

    fn read(&mut self, text: &str, file: u16, depth: u32) -> Result<()> {
        let tokens = lex(text, file, &mut self.symbols)?;
        self.spend(
            tokens.len().max(text.len() / 16),
            tokens.first().map_or(Position::NOWHERE, |first| first.at),
        )?;
        self.guards.extend(self.include_guard(&tokens).map(|guard| (usize::from(file), guard)));
        let mut conditionals: Vec<Conditional> = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line) {
            let is_active = conditionals.last().is_none_or(|last| last.is_active);
            match line {
                [hash, name, rest @ ..] if hash.symbol == sym::HASH => {
                    let directive = self.symbols.text(name.symbol).clone();
                    if !self.branch(&directive, hash.at, rest, &mut conditionals)? && is_active {
                        self.directive(&directive, hash.at, rest, depth)?;
                    }
                }
                [hash] if hash.symbol == sym::HASH => {}
                _ if is_active => self.pending.extend_from_slice(line),
                _ => {}
            }
        }
        match conditionals.last() {
            Some(open) => Err(Diagnostic::new(
                Kind::Compile,
                open.at,
                say!("This #if has no #endif.", "这条 #if 缺少 #endif。"),
            )),
            None => self.flush(),
        }
    }

    fn flush(&mut self) -> Result<()> {
        for token in self.pending.iter().filter(|token| token.at.is_users()) {
            self.mentioned.resize(self.mentioned.len().max(token.symbol.index() + 1), false);
            self.mentioned[token.symbol.index()] = true;
        }
        let (pending, mut tokens) = (core::mem::take(&mut self.pending), core::mem::take(&mut self.tokens));
        self.expand(pending, &mut tokens, 0)?;
        self.tokens = tokens;
        Ok(())
    }

    /// Keeps an error that spoils only its own line.
    fn go_on_after(&mut self, error: Box<Diagnostic>) -> Result<()> {
        const MOST_KEPT: usize = 50;
        if self.errors.len() >= MOST_KEPT || error.place.is_none() {
            return Err(error);
        }
        self.errors.push(*error);
        Ok(())
    }

    fn is_defined(&mut self, name: &Token) -> bool {
        self.tested.push(*name);
        self.slot(name.symbol).meet(Fate::Used).definition.is_some()
    }

    /// Follows a conditional directive. Returns whether `directive` is one.
    fn branch(
        &mut self,
        directive: &str,
        at: Position,
        rest: &[Token],
        open: &mut Vec<Conditional>,
    ) -> Result<bool> {
        match directive {
            "if" | "ifdef" | "ifndef" => {
                open.push(Conditional {
                    at,
                    is_active: false,
                    is_settled: open.last().is_some_and(|last| !last.is_active),
                });
            }
            "elif" | "else" | "endif" => {}
            _ => return Ok(false),
        }
        let last = open.last_mut().ok_or_else(|| {
            Diagnostic::new(
                Kind::Compile,
                at,
                say!("This #{directive} has no #if.", "这条 #{directive} 没有对应的 #if。"),
            )
        })?;
        last.is_active = !last.is_settled
            && match (directive, rest.first()) {
                ("else" | "endif", _) => true,
                ("ifdef", Some(name)) => self.is_defined(name),
                ("ifndef", Some(name)) => !self.is_defined(name),
                _ => self.condition(at, rest)?,
            };
        last.is_settled |= last.is_active;
        if directive == "endif" {
            open.pop();
        }
        Ok(true)
    }

    fn directive(&mut self, directive: &str, at: Position, rest: &[Token], depth: u32) -> Result<()> {
        if matches!(directive, "define" | "undef" | "include") {
            self.flush()?;
        }
        match (directive, rest.first()) {
            ("define", _) => {
                if let Err(error) = self.define(at, rest) {
                    self.go_on_after(error)?;
                }
            }
            ("undef", Some(name)) => self.slot(name.symbol).meet(Fate::Replaced).definition = None,
            ("include", Some(first)) => {
                let mut name = rest.into();
                if first.kind == TokenKind::Word {
                    self.expand(core::mem::take(&mut name), &mut name, 0)?;
                }
                let name = self.spell(&name);
                match self.find_include(at, &name) {
                    Some(_) if depth > MAX_MACRO_NESTING => {
                        let message =
                            say!("{name} includes itself without end.", "{name} 在无限地包含自身。");
                        return Err(Diagnostic::new(Kind::OverBudget, at, message));
                    }
                    Some(file) => self.include(file, depth + 1)?,
                    None => {
                        let path = String::from(name.trim_matches(['"', '<', '>']));
                        self.unit_files
                            .last_mut()
                            .into_iter()
                            .for_each(|unit| unit.outside_includes.push(path.clone()));
                        let include = Include { path, at: first.at, next_token: self.tokens.len() as u32 };
                        let list = if name.starts_with('"') {
                            &mut self.missing_includes
                        } else {
                            &mut self.system_includes
                        };
                        list.push(include);
                    }
                }
            }
            ("pragma", Some(first)) => match &**self.symbols.text(first.symbol) {
                "once" => self.finished.push(at.file.into()),
                "push_macro" | "pop_macro" => self.push_or_pop_macro(rest)?,
                // The compiler reads it as a declaration, since it changes the layout of what follows.
                "pack" => {
                    self.pending.push(Token { symbol: self.symbols.intern("__pragma_pack"), ..*first });
                    self.pending.extend_from_slice(&rest[1..]);
                }
                _ => {}
            },
            ("pragma" | "warning" | "line", _) => {}
            ("error", _) => {
                let text = self.spell(rest);
                self.go_on_after(Diagnostic::new(Kind::Compile, at, say!("#error {text}", "#error {text}")))?;
            }
            _ => {
                let message = say!(
                    "#{directive} is unknown or incomplete.",
                    "#{directive} 是未知或不完整的预处理指令。"
                );
                self.go_on_after(Diagnostic::new(Kind::Compile, at, message))?;
            }
        }
        Ok(())
    }
}
