//! Macro definitions and their replacement.

use alloc::{boxed::Box, format, rc::Rc, string::String, vec, vec::Vec};

use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::limits::{MAX_MACRO_NESTING, MAX_TOKENS};

use crate::lexer::lex;
use crate::{Position, Preprocessor, Symbol, Token, TokenKind, sym};

#[derive(Debug)]
pub(super) struct Macro {
    /// `None` for a macro without parentheses.
    parameters: Option<Vec<Symbol>>,
    /// The last parameter takes all the remaining arguments.
    is_variadic: bool,
    body: Vec<Token>,
    is_built_in: bool,
}

#[derive(Clone, Debug, Default)]
pub(super) struct MacroSlot {
    pub definition: Option<Rc<Macro>>,
    is_being_replaced: bool,
    /// For a macro that the request defines.
    pub fate: Option<Fate>,
}

/// What has become of a macro that the request defines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fate {
    Untouched,
    Used,
    /// Defined anew or undefined, before any use.
    Replaced,
}

impl MacroSlot {
    /// Only the first thing that happens to the request's definition counts.
    pub fn meet(&mut self, fate: Fate) -> &mut Self {
        if self.fate == Some(Fate::Untouched) {
            self.fate = Some(fate);
        }
        self
    }
}

impl Preprocessor<'_> {
    pub(super) fn slot(&mut self, name: Symbol) -> &mut MacroSlot {
        if self.macros.len() <= name.index() {
            self.macros.resize(name.index() + 256, MacroSlot::default());
        }
        &mut self.macros[name.index()]
    }

    /// `line` follows `#define`.
    pub(super) fn define(&mut self, at: Position, line: &[Token]) -> Result<()> {
        let malformed = || {
            Diagnostic::new(Kind::Compile, at, say!("This #define is malformed.", "这条 #define 格式有误。"))
        };
        let (name, mut body) =
            line.split_first().filter(|(name, _)| name.kind == TokenKind::Word).ok_or_else(malformed)?;
        let (mut parameters, mut is_variadic) = (None, false);
        if body.first().is_some_and(|open| open.symbol == sym::LPAREN && !open.follows_space) {
            let close = body.iter().position(|token| token.symbol == sym::RPAREN).ok_or_else(malformed)?;
            let names = parameters.insert(Vec::new());
            for parameter in body[1..close].split(|token| token.symbol == sym::COMMA) {
                is_variadic = parameter.last().is_some_and(|last| last.symbol == sym::ELLIPSIS);
                match parameter {
                    [] if close == 1 => {}
                    [_] if is_variadic => names.push(sym::VA_ARGS),
                    [name, ..] if parameter.len() == 1 + usize::from(is_variadic) => names.push(name.symbol),
                    _ => return Err(malformed()),
                }
            }
            body = &body[close + 1..];
        }
        self.slot(name.symbol).meet(Fate::Replaced).definition =
            Some(Rc::new(Macro { parameters, is_variadic, body: body.into(), is_built_in: !at.is_users() }));
        Ok(())
    }

    /// Replaces the macros in `pending`, and appends the result to `done`.
    pub(super) fn expand(
        &mut self,
        mut pending: Vec<Token>,
        done: &mut Vec<Token>,
        depth: u32,
    ) -> Result<()> {
        pending.reverse();
        while let Some(mut token) = pending.pop() {
            if token.kind != TokenKind::Word || token.is_painted {
                if token.kind == TokenKind::End {
                    self.slot(token.symbol).is_being_replaced = false;
                } else {
                    done.push(token);
                }
                continue;
            }
            let slot = self.slot(token.symbol).meet(Fate::Used);
            token.is_painted = slot.is_being_replaced;
            let Some(definition) = slot.definition.clone().filter(|_| !token.is_painted) else {
                done.push(self.predefined(token));
                continue;
            };
            if definition.is_built_in && self.redeclares_standard_macro(done.last(), token, pending.last()) {
                self.slot(token.symbol).definition = None;
                done.push(token);
                continue;
            }
            // What another macro's body supplies may be the headers' own use.
            let is_written = || pending.iter().rev().take(2).all(|next| next.kind != TokenKind::End);
            if definition.is_built_in && is_written() {
                self.note_use_of_built_in(token);
            }
            let arguments = match &definition.parameters {
                None => Vec::new(),
                Some(parameters) => {
                    let next = pending.iter().rev().find(|next| next.kind != TokenKind::End);
                    if next.is_none_or(|next| next.symbol != sym::LPAREN) {
                        done.push(token);
                        continue;
                    }
                    self.arguments(token, parameters.len(), definition.is_variadic, &mut pending)?
                }
            };
            if depth > MAX_MACRO_NESTING {
                return Err(self.explosion(token.at));
            }
            if definition.is_built_in && &**self.symbols.text(token.symbol) == "_Pragma" {
                self.pragma_operator(token, &arguments.concat(), done, depth)?;
                continue;
            }
            let replacement = self.substitute(token, &definition, &definition.body, &arguments, depth)?;
            self.slot(token.symbol).is_being_replaced = true;
            pending.push(Token::new(TokenKind::End, token.symbol, token.at));
            pending.extend(replacement.into_iter().rev());
        }
        Ok(())
    }

    /// Of all that `_Pragma` can say, only `pack` changes what a program does.
    fn pragma_operator(
        &mut self,
        name: Token,
        argument: &[Token],
        done: &mut Vec<Token>,
        depth: u32,
    ) -> Result<()> {
        let mut literal = Vec::new();
        self.expand(argument.into(), &mut literal, depth + 1)?;
        let text = self.spell(&literal);
        if let Some(limits) = text.trim_matches(['"', ' ']).strip_prefix("pack") {
            let tokens = lex(&format!("__pragma_pack {limits}"), Position::LIBRARY, &mut self.symbols)?;
            self.spend(tokens.len(), name.at)?;
            done.extend(tokens.into_iter().map(|token| Token { at: name.at, ..token }));
        }
        Ok(())
    }

    /// `line` follows `#pragma`.
    pub(super) fn push_or_pop_macro(&mut self, line: &[Token]) -> Result<()> {
        let [verb, _, name, ..] = line else { return Ok(()) };
        self.flush()?;
        let text = self.symbols.text(name.symbol).clone();
        let name = self.symbols.intern(text.trim_matches('"'));
        if &**self.symbols.text(verb.symbol) == "push_macro" {
            let saved = self.slot(name).clone();
            self.pushed_macros.push((name, saved));
        } else if let Some(index) = self.pushed_macros.iter().rposition(|pushed| pushed.0 == name) {
            let (_, saved) = self.pushed_macros.remove(index);
            self.slot(name).definition = saved.definition;
        }
        Ok(())
    }

    /// Counts tokens that are about to be made.
    pub(super) fn spend(&mut self, tokens: usize, at: Position) -> Result<()> {
        self.spent += tokens;
        if self.spent > MAX_TOKENS { Err(self.explosion(at)) } else { Ok(()) }
    }

    fn explosion(&self, at: Position) -> Box<Diagnostic> {
        let message = say!(
            "Macros and includes expand to more than {MAX_TOKENS} tokens, or nest more than {MAX_MACRO_NESTING} deep.",
            "宏和头文件展开后超过 {MAX_TOKENS} 个记号，或嵌套超过 {MAX_MACRO_NESTING} 层。"
        );
        Diagnostic::new(Kind::OverBudget, at, message)
    }

    fn predefined(&mut self, token: Token) -> Token {
        let (kind, text) = match token.symbol {
            sym::LINE => (TokenKind::Number, format!("{}", token.at.line)),
            sym::COUNTER => {
                self.counter += 1;
                (TokenKind::Number, format!("{}", self.counter - 1))
            }
            sym::FILE => {
                let file = self.files.get(usize::from(token.at.file));
                (TokenKind::String, quote(file.map_or("", |file| &file.name)))
            }
            _ => return token,
        };
        Token { kind, symbol: self.symbols.intern(&text), ..token }
    }

    fn arguments(
        &mut self,
        name: Token,
        count: usize,
        is_variadic: bool,
        pending: &mut Vec<Token>,
    ) -> Result<Vec<Vec<Token>>> {
        let (mut arguments, mut depth, mut current) = (Vec::new(), 0, Vec::new());
        let spelling = self.symbols.text(name.symbol).clone();
        loop {
            let Some(token) = pending.pop() else {
                let message = say!(
                    "The arguments of `{spelling}` are never closed.",
                    "`{spelling}` 的参数列表没有结束。"
                );
                return Err(Diagnostic::new(Kind::Compile, name.at, message));
            };
            self.spend(1, name.at)?;
            match token.symbol {
                _ if token.kind == TokenKind::End => self.slot(token.symbol).is_being_replaced = false,
                sym::LPAREN if depth == 0 => depth = 1,
                sym::RPAREN if depth == 1 => break,
                sym::COMMA if depth == 1 && !(is_variadic && arguments.len() + 1 == count) => {
                    arguments.push(core::mem::take(&mut current));
                }
                symbol => {
                    depth += i32::from(symbol == sym::LPAREN) - i32::from(symbol == sym::RPAREN);
                    current.push(token);
                }
            }
        }
        if count > 0 || !current.is_empty() || !arguments.is_empty() {
            arguments.push(current);
        }
        if is_variadic && arguments.len() + 1 == count {
            arguments.push(Vec::new());
        }
        let given = arguments.len();
        if given != count {
            let message = say!(
                "The macro `{spelling}` takes {count} arguments, and is given {given}.",
                "宏 `{spelling}` 需要 {count} 个参数，实际传入 {given} 个。"
            );
            return Err(Diagnostic::new(Kind::Compile, name.at, message));
        }
        Ok(arguments)
    }

    fn substitute(
        &mut self,
        name: Token,
        definition: &Macro,
        body: &[Token],
        arguments: &[Vec<Token>],
        depth: u32,
    ) -> Result<Vec<Token>> {
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let argument = |token: Option<&Token>| {
            parameters
                .iter()
                .position(|name| Some(*name) == token.map(|token| token.symbol))
                .map(|n| &arguments[n])
        };
        let lacks_rest = definition.is_variadic && arguments.last().is_some_and(Vec::is_empty);
        let (mut result, mut index) = (Vec::<Token>::new(), 0);
        // Whether the last piece was empty, and whether the next is pasted to it.
        let (mut was_empty, mut is_pasted) = (true, false);
        while let Some(token) = body.get(index) {
            index += 1;
            let mut piece = match (token.symbol, argument(Some(token)), argument(body.get(index))) {
                (sym::PASTE, ..) => {
                    is_pasted = true;
                    continue;
                }
                (sym::HASH, _, Some(argument)) => {
                    index += 1;
                    let text = quote(&self.spell(argument));
                    self.spend(text.len(), name.at)?;
                    vec![Token::new(TokenKind::String, self.symbols.intern(&text), name.at)]
                }
                (sym::VA_OPT, ..) if body.get(index).is_some_and(|next| next.symbol == sym::LPAREN) => {
                    let mut open = 0;
                    let len = body[index..].iter().position(|token| {
                        open +=
                            i32::from(token.symbol == sym::LPAREN) - i32::from(token.symbol == sym::RPAREN);
                        open == 0
                    });
                    let len =
                        len.filter(|_| depth <= MAX_MACRO_NESTING).ok_or_else(|| self.explosion(name.at))?;
                    let inner = if lacks_rest { &[] } else { &body[index + 1..index + len] };
                    index += len + 1;
                    self.substitute(name, definition, inner, arguments, depth + 1)?
                }
                (_, Some(raw), _)
                    if is_pasted || body.get(index).is_some_and(|next| next.symbol == sym::PASTE) =>
                {
                    raw.clone()
                }
                (_, Some(raw), _) => {
                    let mut expanded = Vec::new();
                    self.spend(raw.len(), name.at)?;
                    self.expand(raw.clone(), &mut expanded, depth + 1)?;
                    expanded
                }
                _ => vec![Token { at: name.at, ..*token }],
            };
            self.spend(piece.len() + 1, name.at)?;
            if let Some(first) = piece.first_mut() {
                first.follows_space = if index == 1 { name.follows_space } else { token.follows_space };
            }
            let is_joined = core::mem::take(&mut is_pasted) && !was_empty;
            was_empty = piece.is_empty() && !is_joined;
            match (result.last().copied().filter(|_| is_joined), piece.first()) {
                // GNU's `, ##__VA_ARGS__` drops the comma when nothing follows it.
                (Some(left), _) if left.symbol == sym::COMMA => {
                    result.truncate(result.len() - usize::from(piece.is_empty()))
                }
                (Some(left), Some(right)) => {
                    let text =
                        format!("{}{}", self.symbols.text(left.symbol), self.symbols.text(right.symbol));
                    self.spend(text.len(), name.at)?;
                    let joined = lex(&text, Position::LIBRARY, &mut self.symbols).unwrap_or_default();
                    result.pop();
                    piece.splice(
                        ..1,
                        joined.into_iter().map(|token| Token {
                            at: name.at,
                            follows_space: left.follows_space,
                            ..token
                        }),
                    );
                }
                _ => {}
            }
            result.append(&mut piece);
        }
        Ok(result)
    }

    /// The tokens as text. It stops once that is longer than any budget allows.
    pub(super) fn spell(&self, tokens: &[Token]) -> String {
        let mut text = String::new();
        for token in tokens {
            if text.len() > MAX_TOKENS {
                break;
            }
            if token.follows_space && !text.is_empty() {
                text.push(' ');
            }
            text.push_str(self.symbols.text(token.symbol));
        }
        text
    }
}

fn quote(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}
