//! Moving over the tokens.

use alloc::{boxed::Box, vec, vec::Vec};

use super::Compiler;
use super::scopes::Entity;
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::syntax::{Position, Symbol, Symbols, Token, TokenKind, sym};

pub fn match_brackets(tokens: &[Token], symbols: &Symbols) -> Result<Vec<u32>> {
    let (mut partners, mut open) = (vec![0; tokens.len()], Vec::<usize>::new());
    let unmatched = |index: usize| {
        let bracket = symbols.text(tokens[index].symbol);
        let message = say!("This `{bracket}` has no partner.", "这个 `{bracket}` 没有与之配对的括号。");
        Diagnostic::new(Kind::Compile, tokens[index].at, message)
    };
    for (index, token) in tokens.iter().enumerate() {
        let opener = match token.symbol {
            sym::LPAREN | sym::LBRACKET | sym::LBRACE => {
                open.push(index);
                continue;
            }
            sym::RPAREN => sym::LPAREN,
            sym::RBRACKET => sym::LBRACKET,
            sym::RBRACE => sym::LBRACE,
            // It is often half of a pair, and then the cause of whatever would be found next.
            _ if token.kind == TokenKind::Stray => return Err(stray(token, symbols)),
            _ => continue,
        };
        match open.pop() {
            Some(start) if tokens[start].symbol == opener => {
                (partners[start], partners[index]) = (index as u32, start as u32)
            }
            Some(start) if tokens[start].symbol != sym::LBRACE => return Err(unmatched(start)),
            _ => return Err(unmatched(index)),
        }
    }
    open.pop().map_or(Ok(partners), |start| Err(unmatched(start)))
}

fn stray(token: &Token, symbols: &Symbols) -> Box<Diagnostic> {
    let character = symbols.text(token.symbol).chars().next().unwrap_or(' ');
    let shown = character.escape_debug();
    let narrow = match character {
        '“' | '”' => Some('"'),
        '‘' | '’' => Some('\''),
        '。' => Some('.'),
        '【' => Some('['),
        '】' => Some(']'),
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - 0xfee0),
        _ => None,
    };
    let message = match narrow {
        Some(narrow) => say!(
            "`{shown}` is a full-width character. Write `{narrow}`.",
            "`{shown}` 是全角字符，请改为半角的 `{narrow}`。"
        ),
        None if matches!(character, '"' | '\'') => {
            say!("This quote is not closed on its line.", "这个引号在本行内没有闭合。")
        }
        None => say!("`{shown}` cannot stand in a program.", "程序中不能出现字符 `{shown}`。"),
    };
    Diagnostic::new(Kind::Compile, token.at, message)
}

impl Compiler {
    pub(super) fn token(&self, index: usize) -> Token {
        self.tokens[index.min(self.tokens.len() - 1)]
    }

    pub(super) fn peek(&self) -> Token {
        self.token(self.context.next)
    }

    pub(super) fn ahead(&self, distance: usize) -> Symbol {
        self.token(self.context.next + distance).symbol
    }

    pub(super) fn is(&self, symbol: Symbol) -> bool {
        self.ahead(0) == symbol
    }

    pub(super) fn bump(&mut self) -> Token {
        let token = self.peek();
        self.context.next = (self.context.next + 1).min(self.tokens.len() - 1);
        self.work += 1;
        token
    }

    pub(super) fn eat(&mut self, symbol: Symbol) -> bool {
        let is_there = self.is(symbol);
        if is_there {
            self.bump();
        }
        is_there
    }

    pub(super) fn expect(&mut self, symbol: Symbol) -> Result<()> {
        if self.eat(symbol) {
            return Ok(());
        }
        let wanted = self.text(symbol);
        let previous = self.token(self.context.next.saturating_sub(1));
        if symbol == sym::SEMICOLON && previous.at.line != self.peek().at.line && previous.at.is_users() {
            let last = self.text(previous.symbol);
            return Err(
                self.error(previous.at, say!("A `;` is missing after `{last}`.", "`{last}` 之后缺少 `;`。"))
            );
        }
        let wanted = alloc::format!("`{wanted}`");
        Err(self.expected(&wanted, &alloc::format!(" {wanted}")))
    }

    pub(super) fn expect_name(&mut self) -> Result<Token> {
        if self.peek().is_name() { Ok(self.bump()) } else { Err(self.expected("a name", "名字")) }
    }

    #[cold]
    pub(super) fn expected(&self, en: &str, zh: &str) -> Box<Diagnostic> {
        let found = self.text(self.peek().symbol);
        let at = self.peek().at;
        let previous = self.token(self.context.next.saturating_sub(1)).symbol;
        match self.peek().symbol {
            _ if [self.ahead(0), self.ahead(1)].contains(&sym::ELLIPSIS) => {
                self.unsupported(at, "A variadic template", "变参模板")
            }
            sym::STAR if matches!(previous, sym::SCOPE | sym::DOT | sym::ARROW) => {
                self.unsupported_member_pointer(at)
            }
            sym::TILDE if matches!(previous, sym::SCOPE | sym::DOT | sym::ARROW) => {
                self.unsupported(at, "Calling a destructor by name", "显式调用析构函数")
            }
            // Arguments do not change a template's syntax, so this is no failure to substitute them.
            _ if self.is_substituting() => self.unsupported(
                at,
                &alloc::format!("`{found}` at this place of a template"),
                &alloc::format!("模板中此处的 `{found}`"),
            ),
            sym::EMPTY => {
                self.error(at, say!("Expected {en}, but the file ends.", "此处应为{zh}，但文件已结束。"))
            }
            _ => self
                .error(at, say!("Expected {en}, but found `{found}`.", "此处应为{zh}，却遇到了 `{found}`。")),
        }
    }

    pub(super) fn unsupported_member_pointer(&self, at: Position) -> Box<Diagnostic> {
        self.unsupported(at, "A pointer to a member", "成员指针")
    }

    /// The index after the token at `index`, or after the whole group that it opens.
    pub(super) fn after(&self, index: usize) -> usize {
        match self.token(index).symbol {
            sym::LPAREN | sym::LBRACKET | sym::LBRACE => self.partners[index] as usize + 1,
            _ => index + 1,
        }
    }

    pub(super) fn skip(&mut self) {
        self.context.next = self.after(self.context.next).min(self.tokens.len() - 1);
        self.work += 1;
    }

    /// Whether no scan can go past the token at `index`.
    pub(super) fn is_boundary(&self, index: usize) -> bool {
        matches!(
            self.token(index).symbol,
            sym::SEMICOLON | sym::RPAREN | sym::RBRACKET | sym::RBRACE | sym::EMPTY
        )
    }

    /// The index after the `>` that closes a `<` at `index`, if there are both.
    pub(super) fn after_angles(&self, mut index: usize) -> Option<usize> {
        const LONGEST: usize = 2000;
        let (mut depth, start) = (0, index);
        if self.token(start).symbol != sym::LESS {
            return None;
        }
        while !self.is_boundary(index) && index < start + LONGEST {
            match self.token(index).symbol {
                sym::LESS if depth == 0 || self.may_be_template(index - 1) => depth += 1,
                sym::GREATER if depth == 1 => return Some(index + 1),
                sym::GREATER => depth -= 1,
                _ => {}
            }
            index = self.after(index);
        }
        None
    }

    pub(super) fn may_be_template(&self, index: usize) -> bool {
        let token = self.token(index);
        let is_variable = || {
            self.token(index.saturating_sub(1)).symbol != sym::SCOPE
                && matches!(
                    self.peek_name(token.symbol),
                    Some(
                        Entity::Local(_)
                            | Entity::Global(_)
                            | Entity::Constant(..)
                            | Entity::Field(..)
                            | Entity::Placeholder(_)
                    )
                )
        };
        token.kind == TokenKind::Word && !is_variable()
    }

    /// Moves, without parsing, to the `,` or the closing token that ends an expression.
    pub(super) fn skip_expression(&mut self) {
        let ends = |this: &Self| this.is(sym::COMMA) || (this.context.is_in_angles && this.is(sym::GREATER));
        while !self.is_boundary(self.context.next) && !ends(self) {
            let next = self.context.next;
            match (self.is(sym::LESS) && self.may_be_template(next - 1)).then(|| self.after_angles(next)) {
                Some(Some(end)) => self.context.next = end,
                // A failed scan is long, and has to count.
                Some(None) if self.work > crate::limits::MAX_COMPILER_WORK => return,
                Some(None) => (self.work, self.context.next) = (self.work + 200, next + 1),
                None => self.skip(),
            }
        }
    }

    /// Moves past the next `;` of this level.
    pub(super) fn skip_past_semicolon(&mut self) -> Result<()> {
        while !self.is_boundary(self.context.next) {
            self.skip();
        }
        self.expect(sym::SEMICOLON)
    }

    /// Parses `item`s between commas, and then `close`. A comma may follow the last.
    pub(super) fn separated<T>(
        &mut self,
        close: Symbol,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.in_angles(close == sym::GREATER, |this| {
            let mut items = Vec::new();
            while !this.is(close) {
                items.push(item(this)?);
                if !this.eat(sym::COMMA) {
                    break;
                }
                if close != sym::RBRACE && this.is(close) {
                    return Err(this.expected("another item", "下一项"));
                }
            }
            this.expect(close)?;
            Ok(items)
        })
    }
}
