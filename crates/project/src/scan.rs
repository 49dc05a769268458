//! What one file says of itself before it is compiled. It is read off its tokens, in all branches of its conditions.

use alloc::{collections::BTreeSet, rc::Rc, string::String, vec::Vec};

use ascend_runtime::DIALECT;
use cxx_syntax::{Symbols, Token, TokenKind, lex};

use crate::constant::{self, Constant};

#[derive(Clone, Default)]
pub struct Scan {
    words: BTreeSet<Rc<str>>,
    /// Each `#include`'s path, with its quotes or angle brackets.
    pub includes: Vec<String>,
    /// The `__global__` functions with bodies, each with the names of its `GM_ADDR` parameters.
    pub kernels: Vec<(String, Vec<String>)>,
    /// The macros that it defines.
    pub macros: Vec<Rc<str>>,
    /// The names that its conditions test.
    pub tested: BTreeSet<Rc<str>>,
    pub constants: Vec<Constant>,
    pub has_main: bool,
    pub has_launch: bool,
    /// The macros that it uses outside functions, each with its first argument, without quotes.
    pub macro_uses: Vec<(Rc<str>, String)>,
    /// The functions that it defines for other files too: their names, or those of their classes.
    pub exports: BTreeSet<Rc<str>>,
    /// The condition and the struct of each `REGISTER_TILING_FOR_TILINGKEY`.
    pub tiling_structs_by_key: Vec<(String, String)>,
}

impl Scan {
    /// A file whose comment is never closed says nothing, and the compiler will say why.
    pub fn of(text: &str) -> Self {
        let mut symbols = Symbols::new(&DIALECT);
        let tokens = lex(text, 0, &mut symbols).unwrap_or_default();
        let spell = |tokens: &[Token]| tokens.iter().map(|it| &**symbols.text(it.symbol)).collect::<Vec<_>>();
        let mut scan = Self::default();
        let mut is_known = Vec::new();
        for token in tokens.iter().filter(|token| token.kind == TokenKind::Word) {
            is_known.resize(is_known.len().max(token.symbol.index() + 1), false);
            if !core::mem::replace(&mut is_known[token.symbol.index()], true) {
                scan.words.insert(symbols.text(token.symbol).clone());
            }
        }
        let mut code = Vec::new();
        for line in tokens.chunk_by(|_, next| !next.starts_line).map(spell) {
            match &*line {
                ["#", "include", "<", path @ ..] => scan.includes.push(["<", &path.concat()].concat()),
                ["#", "include", path, ..] if path.starts_with('"') => scan.includes.push((*path).into()),
                ["#", "define", name, ..] => scan.macros.push((*name).into()),
                ["#", "if" | "ifdef" | "ifndef" | "elif", condition @ ..] => {
                    let names = condition.iter().filter(|it| is_word(it) && **it != "defined");
                    scan.tested.extend(names.map(|name| Rc::from(*name)));
                }
                ["#", ..] => {}
                _ => code.extend(line),
            }
        }
        scan.read_declarations(&code);
        // A macro may stamp out kernels.
        let words = spell(&tokens);
        scan.read_anywhere(&words);
        scan.constants = constant::find(text, &tokens, &words);
        scan
    }

    pub fn has(&self, word: &str) -> bool {
        self.words.contains(word)
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.words.iter().map(|word| &**word)
    }

    /// Whether a word begins so.
    pub fn has_start(&self, start: &str) -> bool {
        self.words.range(Rc::<str>::from(start)..).next().is_some_and(|word| word.starts_with(start))
    }

    pub fn include_paths(&self) -> impl Iterator<Item = &str> {
        self.includes.iter().map(|name| name.trim_matches(['"', '<', '>']))
    }

    fn read_anywhere(&mut self, tokens: &[&str]) {
        for at in 0..tokens.len() {
            match &tokens[at..] {
                ["<<<", ..] => self.has_launch = true,
                [before, "main", "(", ..] if is_word(before) => self.has_main = true,
                ["__global__", rest @ ..] => self.kernels.extend(defined_kernel(rest)),
                ["REGISTER_TILING_FOR_TILINGKEY", "(", condition, ",", rest @ ..] => {
                    let name: Vec<&str> = rest.iter().copied().take_while(|it| *it != ")").take(64).collect();
                    self.tiling_structs_by_key.push((condition.trim_matches('"').into(), name.concat()));
                }
                _ => {}
            }
        }
    }

    /// Reads what stands outside functions and classes.
    fn read_declarations(&mut self, code: &[&str]) {
        // How many of the open brackets are not a namespace's, and where the declaration in hand starts.
        let mut depth = 0_usize;
        let mut start = 0;
        for (at, token) in code.iter().enumerate() {
            let head = &code[start..at];
            match (*token, depth) {
                ("{", 0) if head.contains(&"namespace") && head.last() != Some(&"namespace") => {
                    start = at + 1
                }
                ("{", 0) if matches!(head, ["extern", _]) => start = at + 1,
                ("{", 0) => {
                    self.exports.extend(exported_name(head).map(Rc::from));
                    depth = 1;
                }
                ("(", 0) => {
                    let name = head.last().filter(|name| is_macro_name(name));
                    let first = code.get(at + 1).map(|first| String::from(first.trim_matches('"')));
                    self.macro_uses.extend(name.map(|name| Rc::from(*name)).zip(first));
                    depth = 1;
                }
                ("{" | "(", _) => depth += 1,
                (")", _) => depth = depth.saturating_sub(1),
                ("}", 0 | 1) | (";", 0) => {
                    depth = 0;
                    start = at + 1;
                }
                ("}", _) => depth -= 1,
                _ => {}
            }
        }
    }
}

fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

fn is_macro_name(token: &str) -> bool {
    is_word(token) && !token.contains(char::is_lowercase)
}

/// The function that `head` starts the definition of, or its class, unless it is `static`.
fn exported_name<'a>(head: &[&'a str]) -> Option<&'a str> {
    let open = (1..head.len()).find(|at| head[*at] == "(" && !is_macro_name(head[at - 1]))?;
    match &head[..open] {
        before if before.contains(&"static") || before.contains(&"=") => None,
        [.., class, "::", _] | [.., class, "::", "~", _] => Some(class),
        [.., name] => Some(name),
        [] => None,
    }
}

/// The function whose head `tokens` start in, unless it is only declared.
fn defined_kernel(tokens: &[&str]) -> Option<(String, Vec<String>)> {
    const LONGEST_HEAD: usize = 2000;
    let end = tokens.iter().take(LONGEST_HEAD).position(|token| matches!(*token, "{" | ";"));
    let head = &tokens[..end.filter(|end| tokens[*end] == "{")?];
    let is_name = |at: &usize| head[at + 1] == "(" && is_word(head[*at]) && !head[*at].starts_with("__");
    let at = (0..head.len().saturating_sub(1)).find(is_name).filter(|at| *at == 0 || head[at - 1] != "##")?;
    let pointers = head.windows(2).filter(|pair| matches!(pair[0], "GM_ADDR" | "*") && is_word(pair[1]));
    Some((head[at].into(), pointers.map(|pair| pair[1].into()).collect()))
}
