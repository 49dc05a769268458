//! The grammar of expressions, from the comma down to the postfix operators.

use alloc::vec::Vec;

use super::expr::{Category, Expr};
use super::lookup::Sight;
use super::scopes::Entity;
use super::types::ClassId;
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::operators::{compounded, infix, precedence};
use crate::syntax::{Position, Symbol, sym};
use crate::vm::Op;

impl Compiler {
    pub(super) fn expression(&mut self) -> Result<Expr> {
        let mut last = self.assignment()?;
        while self.is(sym::COMMA) {
            let at = self.bump().at;
            let next = self.assignment()?;
            last = self
                .overloaded_pair(sym::COMMA, last, next, at)?
                .unwrap_or_else(|(last, next)| next.after(last.discarded()));
        }
        Ok(last)
    }

    pub(super) fn assignment(&mut self) -> Result<Expr> {
        let left = self.conditional()?;
        let token = self.peek();
        let operator = compounded(token.symbol);
        if token.symbol != sym::ASSIGN && operator.is_none() {
            return Ok(left);
        }
        let target = self.token(self.context.next - 1);
        if target.is_name() {
            self.declaring = target.symbol;
        }
        self.bump();
        let right = self.nested(Self::initializer_clause)?;
        match operator {
            Some(operator) => self.compound_assign(token.symbol, operator, left, right, token.at),
            None => self.assign(left, right, token.at),
        }
    }

    pub(super) fn conditional(&mut self) -> Result<Expr> {
        let condition = self.binary_above(0)?;
        if !self.eat(sym::QUESTION) {
            return Ok(condition);
        }
        let then = self.nested(|this| this.in_angles(false, Self::expression))?;
        self.expect(sym::COLON)?;
        let otherwise = self.nested(Self::assignment)?;
        self.choice(condition, then, otherwise)
    }

    /// Operators that bind more tightly than the level `lowest`.
    fn binary_above(&mut self, lowest: u8) -> Result<Expr> {
        let mut left = self.nested(Self::unary)?;
        loop {
            let token = self.peek();
            let (operator, len) = infix(&self.tokens[self.context.next..]);
            let is_closing = self.context.is_in_angles && token.symbol == sym::GREATER;
            let Some(level) = precedence(operator).filter(|level| *level > lowest && !is_closing) else {
                return Ok(left);
            };
            self.context.next += len;
            let right = self.nested(|this| this.binary_above(level))?;
            left = self.binary(operator, left, right, token.at)?;
        }
    }

    pub(super) fn unary(&mut self) -> Result<Expr> {
        let token = self.peek();
        let start = self.context.next;
        let operand = |this: &mut Self| {
            this.bump();
            this.nested(Self::unary)
        };
        match token.symbol {
            sym::PLUS | sym::MINUS | sym::TILDE | sym::NOT => {
                operand(self).and_then(|it| self.unary_operation(token.symbol, it, token.at))
            }
            sym::INCREMENT | sym::DECREMENT => {
                operand(self).and_then(|it| self.increment(token.symbol, it, false, token.at))
            }
            sym::STAR => operand(self).and_then(|it| self.dereference(it, token.at)),
            sym::AMP => {
                let operand = operand(self)?;
                self.overloaded(sym::AMP, [operand].into(), token.at)?
                    .or_else(|mut operands| self.address_of(operands.remove(0), token.at))
            }
            sym::SIZEOF | sym::ALIGNOF => {
                self.bump();
                let ty = match self.parenthesised_type()? {
                    Some(ty) => self.types.referent(ty).unwrap_or(ty),
                    None => self.unevaluated(Self::unary)?.ty,
                };
                let (size, align) = self.layout_of(ty, token.at)?;
                // These have the members of no real library.
                if token.at.is_users()
                    && self.is_std_class(ty)
                    && self.types.class(ty).is_some_and(|it| it.needs_destruction)
                {
                    let name = self.spell(ty.plain());
                    return Err(self.unsupported(
                        token.at,
                        &alloc::format!("The size of `{name}`"),
                        &alloc::format!("求 `{name}` 的大小"),
                    ));
                }
                if size == 0 {
                    return Err(self.unsupported(
                        token.at,
                        "`sizeof` of an array of variable length",
                        "对变长数组使用 `sizeof`",
                    ));
                }
                Ok(Expr::constant(
                    Type::SIZE,
                    if token.symbol == sym::SIZEOF { size } else { align },
                    token.at,
                ))
            }
            sym::NEW => self.new_expression(),
            sym::DELETE => self.delete_expression(),
            _ => match self.parenthesised_type()? {
                Some(ty) => {
                    let operand = if self.is(sym::LBRACE) {
                        self.initializer_clause()?
                    } else {
                        self.nested(Self::unary)?
                    };
                    self.cast(Expr { at: token.at, ..operand }, ty)
                }
                None => {
                    let primary = self.primary()?;
                    self.postfix(primary, start > 0 && self.token(start - 1).symbol == sym::AMP)
                }
            },
        }
    }

    /// `(type)`. Nothing is read if that is not what stands here.
    fn parenthesised_type(&mut self) -> Result<Option<Type>> {
        let start = self.context.next;
        if !self.eat(sym::LPAREN) {
            return Ok(None);
        }
        let ty = self.type_id()?.filter(|_| self.eat(sym::RPAREN));
        if ty.is_none() {
            self.context.next = start;
        }
        Ok(ty)
    }

    fn postfix(&mut self, mut expr: Expr, is_address_taken: bool) -> Result<Expr> {
        loop {
            let token = self.peek();
            expr = match token.symbol {
                sym::LPAREN => self.indirect_call(expr)?,
                sym::LBRACKET => {
                    self.bump();
                    let index = self.in_angles(false, Self::expression)?;
                    self.expect(sym::RBRACKET)?;
                    self.subscript(expr, index, is_address_taken, token.at)?
                }
                sym::LAUNCH => {
                    return Err(self.unsupported(
                        token.at,
                        "A launch through a pointer",
                        "通过函数指针启动核函数",
                    ));
                }
                sym::DOT => self.member(expr)?,
                sym::ARROW => {
                    while self.types.class(expr.ty).is_some() {
                        let ty = self.describe(&expr);
                        let message = say!(
                            "`{ty}` is not a pointer. Write `.` for `->`.",
                            "`{ty}` 不是指针，请把 `->` 改为 `.`。"
                        );
                        self.work += 1000;
                        expr = self
                            .nested(|this| this.try_method(expr, sym::ARROW, Vec::new(), token.at))?
                            .map_err(|_| self.error(token.at, message))?;
                    }
                    let object = self.dereference(expr, token.at)?;
                    self.member(object)?
                }
                sym::INCREMENT | sym::DECREMENT => {
                    self.bump();
                    self.increment(token.symbol, expr, true, token.at)?
                }
                _ => return Ok(expr),
            };
        }
    }

    /// `.name` or `->name`, with the call if it is a method's.
    fn member(&mut self, object: Expr) -> Result<Expr> {
        let at = self.bump().at;
        if matches!(self.ahead(0), sym::STAR | sym::TILDE) {
            return Err(self.expected("a name", "名字"));
        }
        let Some(class) = self.types.class_id(object.ty) else {
            let ty = self.describe(&object);
            return Err(match self.types.pointee(object.ty) {
                Some(_) => self.error(
                    at,
                    say!("`{ty}` is a pointer. Write `->` for `.`.", "`{ty}` 是指针，请把 `.` 改为 `->`。"),
                ),
                None => self.error(at, say!("`{ty}` has no members.", "`{ty}` 没有成员。")),
            });
        };
        self.complete(class, at)?;
        self.check_template_keyword(class)?;
        let is_qualified =
            self.token(self.after_angles(self.context.next + 1).unwrap_or(self.context.next + 1)).symbol
                == sym::SCOPE;
        let name = if is_qualified
            && self
                .peek_name(self.ahead(0))
                .is_some_and(|it| matches!(it, Entity::Type(_) | Entity::Template(_) | Entity::Namespace(_)))
        {
            self.name()?
        } else if self.ahead(1) == sym::SCOPE {
            // The qualifier is a member of the object's class.
            let qualifier = self.name_part(Some(self.types[class].scope))?;
            let scope = self.scope_of(&qualifier)?;
            self.bump();
            self.name_part(Some(scope))?
        } else {
            self.name_part(Some(self.types[class].scope))?
        };
        match name.entity {
            Some(Entity::Field(owner, field)) => {
                self.check_member_access(name.qualifier.unwrap_or(self.types[class].scope), name.token)?;
                self.field(object, owner, field, name.token.at)
            }
            Some(Entity::Functions(_)) if self.is(sym::LPAREN) => self.named_call(&name, Some(object)),
            // The object is evaluated even for a static member.
            Some(Entity::Global(_) | Entity::Constant(..))
                if object
                    .code
                    .iter()
                    .any(|it| matches!(it.op, Op::Call(..) | Op::Store(_) | Op::StoreFrame(..)))
                    && !self.context.is_in_angles =>
            {
                Ok(self.named(&name)?.after(object.discarded()))
            }
            _ => self.named(&name),
        }
    }

    /// [temp.names]/4, for the plainest case: `field.Method<…>` where the field's type names a template parameter.
    fn check_template_keyword(&self, class: ClassId) -> Result<()> {
        let name = self.peek();
        if self.ahead(1) != sym::LESS || !name.at.is_users() || !name.is_name() {
            return Ok(());
        }
        let [before, object] = [3, 2].map(|back| self.token(self.context.next.saturating_sub(back)).symbol);
        let Some(Entity::Field(owner, field)) = self.peek_name(object) else { return Ok(()) };
        let is_method = matches!(
            self.find_with(Sight::Earlier, Some(self.types[class].scope), name.symbol),
            Some(Entity::Functions(_))
        );
        if !is_method
            || matches!(before, sym::DOT | sym::ARROW | sym::SCOPE)
            || !self.member_of(owner, field).is_dependent
            || self.peek_name(name.symbol).is_some()
        {
            return Ok(());
        }
        let text = self.text(name.symbol);
        let message = say!(
            "The type of this object depends on a template parameter, so `{text}` needs `template` before it.",
            "这个对象的类型依赖于模板形参，因此 `{text}` 前面需要加 `template`。"
        );
        Err(self
            .error(name.at, message)
            .hint(say!("Write `.template {text}<…>`.", "请写成 `.template {text}<…>`。")))
    }

    pub(super) fn field(&mut self, object: Expr, class: ClassId, name: Symbol, at: Position) -> Result<Expr> {
        let is_owner = core::iter::successors(Some(object.ty), |ty| self.types.class(*ty)?.base)
            .any(|ty| self.types.class_id(ty) == Some(class));
        let Some(&field) = self.types[class]
            .fields
            .iter()
            .chain(&self.types[class].inner_fields)
            .find(|field| is_owner && field.name == name)
        else {
            return Err(
                self.error(at, say!("This member belongs to another class.", "这个成员属于另一个类。"))
            );
        };
        let is_reference = self.types.referent(field.ty).is_some();
        let is_const = object.ty.is_const() && !is_reference && !self.member_of(class, name).is_mutable;
        let category = if object.is_place() || is_reference || !at.is_users() {
            Category::Place
        } else {
            Category::Expiring
        };
        let part = Expr { at, category, ..object.part(field.ty.with_const(is_const), field.offset) };
        Ok(Expr { declared_as: Some(field.ty), ..self.through_reference(part) })
    }
}
