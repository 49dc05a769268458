//! The tokens of some text, for what has to be decided before it can be compiled. A comment decides nothing.

use alloc::{collections::BTreeSet, rc::Rc, vec::Vec};

use ascend_runtime::DIALECT;
use cxx_syntax::{Symbol, Symbols, Token, TokenKind, lex};

use crate::scan::Scan;

/// The identifiers and keywords of all of a project's files.
pub struct Words {
    symbols: Symbols,
    /// By symbol.
    is_present: Vec<bool>,
}

impl Words {
    pub fn of(scans: &[Scan]) -> Self {
        let mut symbols = Symbols::new(&DIALECT);
        let mut is_present = Vec::new();
        for word in scans.iter().flat_map(Scan::words) {
            mark(&mut is_present, symbols.intern(word));
        }
        Self { symbols, is_present }
    }

    pub fn has(&self, word: &str) -> bool {
        self.symbols.find(word).is_some_and(|symbol| self.is_present.get(symbol.index()) == Some(&true))
    }
}

/// Returns whether it was not marked before.
fn mark(marks: &mut Vec<bool>, symbol: Symbol) -> bool {
    marks.resize(marks.len().max(symbol.index() + 1), false);
    !core::mem::replace(&mut marks[symbol.index()], true)
}

/// The names that a built-in header declares and uses.
pub struct Outline {
    /// At namespace scope. It may have a few more, such as the arguments of a macro.
    pub declared: BTreeSet<Rc<str>>,
    pub used: BTreeSet<Rc<str>>,
}

impl Outline {
    pub fn of(text: &str) -> Self {
        let mut symbols = Symbols::new(&DIALECT);
        let tokens = lex(text, 0, &mut symbols).unwrap_or_default();
        let names = |tokens: Vec<&Token>| {
            let mut is_seen = Vec::new();
            let is_new = |it: &&Token| it.is_name() && mark(&mut is_seen, it.symbol);
            tokens.into_iter().filter(is_new).map(|it| symbols.text(it.symbol).clone()).collect()
        };
        Self { declared: names(declared(&tokens, &symbols)), used: names(tokens.iter().collect()) }
    }
}

fn declared<'a>(tokens: &'a [Token], symbols: &Symbols) -> Vec<&'a Token> {
    let text = |at: usize| tokens.get(at).map_or("", |token| symbols.text(token.symbol));
    let mut found = Vec::new();
    // For each open bracket, whether what it holds is at namespace scope.
    let mut brackets: Vec<bool> = Vec::new();
    let mut opens_scope = false;
    let mut is_in_directive = false;
    for (at, token) in tokens.iter().enumerate() {
        if token.starts_line {
            is_in_directive = text(at) == "#";
        }
        // Most words are in bodies.
        if token.kind != TokenKind::Punctuation && !is_in_directive && brackets.last() == Some(&false) {
            continue;
        }
        let before = text(at.wrapping_sub(1));
        let after = text(at + 1);
        // These are parameters and locals. As common words, they would have every source read the header.
        let is_local_to_macro = is_in_directive && text(at).starts_with(char::is_lowercase);
        let is_template_parameter = matches!(text(at.wrapping_sub(2)), "<" | ",")
            && matches!(before, "class" | "typename" | "bool" | "uint8_t");
        match text(at) {
            "namespace" | "extern" => opens_scope = true,
            "enum" => opens_scope = !matches!(after, "class" | "struct"),
            ";" => opens_scope = false,
            "{" => brackets.push(core::mem::take(&mut opens_scope)),
            "(" => {
                opens_scope = false;
                // The headers' own macros stamp out declarations.
                brackets.push(before.starts_with("__") && !before.contains(char::is_lowercase));
            }
            "}" | ")" => drop(brackets.pop()),
            _ if before == "define" => found.push(token),
            _ if is_local_to_macro || is_template_parameter => {}
            _ if brackets.iter().all(|is_scope| *is_scope) => {
                let is_introduced = matches!(before, "struct" | "class" | "union" | "enum" | "namespace");
                if is_introduced || matches!(after, "(" | ")" | "=" | "[" | "{" | "}" | "," | ";") {
                    found.push(token);
                }
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_has_the_names_at_namespace_scope() {
        let outline = Outline::of(
            "#define MACRO 1
            namespace space {
            enum Plain { FIRST, LAST };
            enum class Scoped { HIDDEN };
            struct Params { int field; };
            constexpr int LIMIT = 4;
            inline void Call(Other parameter) { int local = Used(); }
            __UNARY(Stamped)
            }",
        );
        let declared: Vec<&str> = outline.declared.iter().map(|name| &**name).collect();
        let expected = "Call FIRST LAST LIMIT MACRO Params Plain Scoped Stamped __UNARY space";
        assert_eq!(declared.join(" "), expected);
        assert!(outline.used.contains("Used"));
    }
}
