//! Scans the start of a declaration without parsing it, to find what it declares and where it ends.

use super::lookup::Sight;
use super::scopes::Entity;
use super::{Compiler, Shape};
use crate::diagnostic::Result;
use crate::syntax::{Token, TokenKind, sym};

/// Where the parts of a function's declaration lie, as indices of tokens.
#[derive(Clone, Copy, Debug)]
pub struct Head {
    /// For an operator or a destructor, the symbol is what the function is looked up by.
    pub name: Token,
    /// Its first specifier.
    pub start: usize,
    /// Its first qualifier, or its name.
    pub qualified: usize,
    pub unqualified: usize,
    /// The `<` after its name.
    pub arguments: Option<usize>,
    /// The token that ended the scan: the `(` of a function.
    pub parameters: usize,
    /// The `{`, or the `:` of a constructor's initialisers.
    pub body: Option<usize>,
}

impl Head {
    pub fn is_qualified(&self) -> bool {
        self.qualified < self.unqualified
    }
}

impl Compiler {
    /// The last name before the declaration at the cursor goes on with anything but specifiers and stars.
    pub(super) fn scan_head(&self) -> Option<Head> {
        let start = self.context.next;
        let mut index = start;
        let mut head = None::<Head>;
        loop {
            let (token, follows_scope) =
                (self.token(index), index > start && self.token(index - 1).symbol == sym::SCOPE);
            let qualified = head.filter(|_| follows_scope).map_or(index, |head| head.qualified);
            let named = |symbol| Head {
                name: Token { symbol, ..token },
                start,
                qualified,
                unqualified: index,
                arguments: None,
                parameters: 0,
                body: None,
            };
            index = match token.symbol {
                sym::ATTRIBUTE | sym::ALIGNAS | sym::DECLTYPE => self.after(index + 1),
                keyword if keyword.is_attribute_keyword() && self.token(index + 1).symbol == sym::LPAREN => {
                    self.after(index + 1)
                }
                sym::LBRACKET if self.token(index + 1).symbol == sym::LBRACKET => self.after(index),
                sym::OPERATOR => {
                    let (symbol, mut end) = self.operator_name(index);
                    while self.token(end).symbol != sym::LPAREN && !self.is_boundary(end) {
                        end += 1;
                    }
                    return Some(Head { parameters: end, ..named(symbol) });
                }
                sym::TILDE => {
                    head = Some(named(sym::DESTRUCTOR));
                    index + 2
                }
                sym::LESS => {
                    head.as_mut()?.arguments = Some(index);
                    self.after_angles(index)?
                }
                _ if token.is_name() => {
                    head = Some(named(token.symbol));
                    index + 1
                }
                sym::SCOPE => index + 1,
                _ if matches!(token.kind, TokenKind::Word | TokenKind::String)
                    || matches!(token.symbol, sym::STAR | sym::AMP | sym::AND) =>
                {
                    head = None;
                    index + 1
                }
                _ => return head.map(|head| Head { parameters: index, ..head }),
            };
        }
    }

    /// The token from which the function can be named ([basic.scope.pdecl]/1).
    pub(super) fn end_of_declarator(&self, head: &Head) -> usize {
        head.body.unwrap_or_else(|| self.after(head.parameters))
    }

    /// Whether `head` is a function's, and not that of a variable with arguments or of a pointer to a function.
    pub(super) fn is_function(&self, head: &Head) -> bool {
        let (open, first) = (self.token(head.parameters), self.token(head.parameters + 1));
        if open.symbol != sym::LPAREN || matches!(first.symbol, sym::STAR | sym::AMP) {
            return false;
        }
        if self.current_class().is_some()
            || !matches!(self.token(self.after(head.parameters)).symbol, sym::SEMICOLON | sym::COMMA)
        {
            return true;
        }
        match first.kind {
            // `Type name(Other{…})` and `Type name(Scope::value)` are variables.
            TokenKind::Word if first.is_name() && self.starts_value(head.parameters + 1) => false,
            TokenKind::Word if first.is_name() => {
                matches!(
                    self.peek_name(first.symbol),
                    None | Some(
                        Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_) | Entity::Refused(_)
                    )
                )
            }
            TokenKind::Word => !matches!(
                first.symbol,
                sym::TRUE | sym::FALSE | sym::NULLPTR | sym::SIZEOF | sym::STATIC_CAST
            ),
            _ => matches!(first.symbol, sym::RPAREN | sym::ELLIPSIS | sym::LBRACKET),
        }
    }

    /// Whether the name at token `index` is known to be a value's, or is a type's that makes one.
    fn starts_value(&self, mut index: usize) -> bool {
        let mut entity = self.peek_name(self.token(index).symbol);
        while self.token(index + 1).symbol == sym::SCOPE {
            let scope = match entity {
                Some(Entity::Namespace(scope)) => scope,
                Some(Entity::Type(ty)) => match self.types.shape(ty) {
                    Shape::Enum(_) => return true,
                    Shape::Class(class) => self.types[*class].scope,
                    _ => return false,
                },
                _ => return false,
            };
            index += 2;
            entity = self.find_with(Sight::Earlier, Some(scope), self.token(index).symbol);
        }
        matches!(entity, Some(Entity::Global(_) | Entity::Constant(..) | Entity::Functions(_)))
            || self.token(index + 1).symbol == sym::LBRACE
            || (self.token(index + 1).symbol == sym::LPAREN
                && self.token(index + 2).kind == TokenKind::Number)
    }

    /// Moves past the rest of a function, and notes its body. Gives the word after `=`, as in `= default`.
    pub(super) fn scan_tail(&mut self, head: &mut Head) -> Result<Option<Token>> {
        self.context.next = self.after(head.parameters);
        let mut has_arrow = false;
        loop {
            let start = self.context.next;
            match self.ahead(0) {
                sym::LBRACE | sym::COLON => {
                    // An initialiser's braces follow a name; the body's follow the last initialiser.
                    let is_body = |this: &Self| {
                        this.is(sym::LBRACE)
                            && (this.context.next == start || this.is_boundary(this.context.next - 1))
                    };
                    while !is_body(self) && !self.is_boundary(self.context.next) {
                        self.skip();
                    }
                    if !self.is(sym::LBRACE) {
                        return Err(self.expected("the function's body", "函数体"));
                    }
                    self.skip();
                    head.body = Some(start);
                    return Ok(None);
                }
                sym::ASSIGN => {
                    self.bump();
                    let word = self.bump();
                    return self.expect(sym::SEMICOLON).map(|()| Some(word));
                }
                sym::ARROW => has_arrow = true,
                sym::CONST
                | sym::VOLATILE
                | sym::NOEXCEPT
                | sym::THROW
                | sym::OVERRIDE
                | sym::FINAL
                | sym::ATTRIBUTE
                | sym::AMP
                | sym::AND
                | sym::LPAREN => {}
                _ if has_arrow && !self.is_boundary(start) => {}
                _ => return self.expect(sym::SEMICOLON).map(|()| None),
            }
            self.skip();
        }
    }
}
