//! Expressions ([expr]): the walk over the tree, literals, and the conversions that operands share.

mod assignment;
mod calls;
mod casts;
mod conditional;
mod heap;
mod lambdas;
mod launch;
mod names;
mod operators;
mod traits;
mod unary;

use alloc::{boxed::Box, vec::Vec};

use cxx_base::diagnostic::say;
use cxx_base::{Position, Scalar};
use cxx_syntax::tree::{self, ExprKind, Fold, FoldSide};
use cxx_syntax::{Symbol, literal, sym};

use super::Checker;
use super::convert::{BraceList, Operand};
use super::failure::{Failure, Result};
use crate::typed::{Category, Expr, Node, Storage};
use crate::types::{Arithmetic, Qualifiers, ReferenceKind, Shape, Type, arithmetic_of};

impl Checker {
    /// An expression that has a type of its own.
    pub(super) fn expr(&mut self, written: &tree::Expr) -> Result<Expr> {
        let operand = self.operand(written)?;
        self.operand_value(operand)
    }

    pub(super) fn operand_value(&mut self, operand: Operand) -> Result<Expr> {
        match operand {
            Operand::Expr(value) => Ok(value),
            Operand::Overloads(overloads) => {
                match self.only_function(&overloads)?.filter(|_| overloads.object.is_none()) {
                    Some(function) => self.function_value(function, &overloads),
                    None => Err(self.uncalled(&overloads)),
                }
            }
            _ => Err(self.invalid(
                operand.at(),
                say!("A list in braces cannot stand here.", "此处不能使用花括号列表。"),
            )),
        }
    }

    pub(super) fn operands(&mut self, written: &[tree::Expr]) -> Result<Vec<Operand>> {
        let mut operands = Vec::with_capacity(written.len());
        for expr in written {
            match &expr.kind {
                ExprKind::Expansion(pattern, mentions) => {
                    operands.append(&mut self.expand(mentions, expr.at, |this| this.operand(pattern))?.items)
                }
                _ => operands.push(self.operand(expr)?),
            }
        }
        Ok(operands)
    }

    pub(super) fn operand(&mut self, written: &tree::Expr) -> Result<Operand> {
        self.blame(written.at);
        self.nested(|this| match &written.kind {
            ExprKind::Name(name) => this.name_operand(name),
            ExprKind::Member { object, operator, name } => this.member_access(object, *operator, name),
            ExprKind::Parenthesised(inner) => this.operand(inner),
            ExprKind::Braces(items) => {
                Ok(Operand::Braces(BraceList { items: this.operands(items)?, at: written.at }))
            }
            ExprKind::Designated(word, value) => {
                Ok(Operand::Designated(*word, Box::new(this.operand(value)?)))
            }
            ExprKind::Prefix(operator, inner) if operator.symbol == sym::AMP => {
                this.address_of(*operator, inner)
            }
            ExprKind::Binary(operator, left, right) => {
                this.binary_expression(*operator, left, right).map(Operand::Expr)
            }
            ExprKind::Call(callee, arguments) => this.call_expression(callee, arguments).map(Operand::Expr),
            _ => this.other_expression(written).map(Operand::Expr),
        })
    }

    #[inline(never)]
    fn other_expression(&mut self, written: &tree::Expr) -> Result<Expr> {
        let at = written.at;
        match &written.kind {
            ExprKind::Number(spelling) => self.number(*spelling, at),
            ExprKind::Character(spelling) => {
                match literal::unescape(self.source.text(*spelling))[..] {
                    [byte] => Ok(Expr::constant(Type::CHAR, Scalar::Char.wrap(byte.into()), at)),
                    [] => Err(self
                        .invalid(at, say!("A character literal cannot be empty.", "字符字面量不能为空。"))),
                    ref bytes => Ok(Expr::constant(
                        Type::INT,
                        Scalar::I32.wrap(bytes.iter().fold(0, |all, byte| all << 8 | u64::from(*byte))),
                        at,
                    )),
                }
            }
            ExprKind::String(bytes) => self.string_literal(bytes, at),
            ExprKind::Bool(holds) => Ok(Expr::constant(Type::BOOL, (*holds).into(), at)),
            ExprKind::Null => Ok(Expr::constant(Type::NULL, 0, at)),
            ExprKind::This(word) => self.this(*word),
            ExprKind::Prefix(operator, inner) => {
                self.expr(inner).and_then(|inner| self.prefix(*operator, inner))
            }
            ExprKind::Postfix(operator, inner) => {
                self.expr(inner).and_then(|inner| self.postfix(*operator, inner))
            }
            ExprKind::Conditional(parts) => self.conditional(parts, at),
            ExprKind::Launch { kernel, configuration, arguments } => {
                self.launch(kernel, configuration, arguments)
            }
            ExprKind::Cast(style, ty, inner) => {
                let ty = self.concrete_type(ty)?;
                let operand = self.operand(inner)?;
                self.cast(*style, ty, operand, at)
            }
            ExprKind::Construct(ty, initializer) => {
                let init = self.init(initializer)?;
                let ty = self.type_for(ty, &init, at)?;
                self.functional_cast(ty, init, at)
            }
            ExprKind::SizeOf(operand) => match self.variable_size(operand, at)? {
                Some(size) => Ok(size),
                None => self.measured(operand, at).map(|it| Expr::constant(Type::SIZE, it.size, at)),
            },
            ExprKind::AlignOf(operand) => {
                self.measured(operand, at).map(|it| Expr::constant(Type::SIZE, it.alignment, at))
            }
            ExprKind::SizeOfPack(word) => match self.pack_named(*word) {
                Some(pack) if pack.is_open => Err(Failure::Dependent),
                Some(pack) => Ok(Expr::constant(Type::SIZE, pack.elements.len() as u64, at)),
                None => Err(self.invalid(
                    word.at,
                    say!("`sizeof...` needs a pack.", "`sizeof...` 的操作数必须是参数包。"),
                )),
            },
            ExprKind::Noexcept(inner) => {
                let value = self.unevaluated(|this| this.expr(inner))?;
                Ok(Expr::constant(Type::BOOL, (!self.may_throw(&value)?).into(), at))
            }
            ExprKind::New { placement, ty, initializer } => {
                self.new_expression(placement, ty, initializer, at)
            }
            ExprKind::Delete { is_array: false, pointer } => {
                self.expr(pointer).and_then(|it| self.delete_object(it, at))
            }
            ExprKind::Delete { pointer, .. } => self.expr(pointer).and_then(|it| self.delete_array(it, at)),
            ExprKind::Lambda(lambda) => self.lambda(lambda, at),
            ExprKind::Throw(thrown) => self.throw(thrown.as_deref(), at),
            ExprKind::Fold(fold) => self.fold(fold, at),
            ExprKind::Trait(word, arguments) => self.type_trait(*word, arguments),
            _ => Err(self.invalid(at, say!("A pack cannot be expanded here.", "此处不能展开参数包。"))),
        }
    }

    /// [lex.icon], [lex.fcon].
    fn number(&mut self, spelling: Symbol, at: Position) -> Result<Expr> {
        let text = self.source.text(spelling);
        let Some((scalar, bits)) = literal::number(text) else {
            let is_real = text.contains('_')
                || (text.starts_with("0x") && text.contains(['p', 'P']))
                || ["f16", "s", "min"].iter().any(|suffix| text.ends_with(suffix));
            return Err(if is_real {
                self.lacking(at, text)
            } else {
                self.invalid(at, say!("`{text}` is not a valid number.", "`{text}` 不是有效的数字。"))
            });
        };
        if scalar.is_float() && text.ends_with(['l', 'L']) {
            return Err(self.lacking(at, "long double"));
        }
        let arithmetic = match (scalar, text.contains("ll") || text.contains("LL")) {
            (Scalar::I64, true) => Arithmetic::LongLong,
            (Scalar::U64, true) => Arithmetic::UnsignedLongLong,
            _ => arithmetic_of(scalar),
        };
        Ok(Expr::value(
            if bits == 0 && !scalar.is_float() { Node::LiteralZero } else { Node::Constant(bits) },
            Type::of(arithmetic),
            at,
        ))
    }

    pub(super) fn string_literal(&mut self, bytes: &[u8], at: Position) -> Result<Expr> {
        let ty = self.types.array(Type::CHAR.with(Qualifiers::CONST), Some(bytes.len() as u64 + 1));
        Ok(Expr::lvalue(Node::Static(self.string(bytes, at)?, Storage::Literal), ty, at))
    }

    /// [expr.prim.fold].
    fn fold(&mut self, fold: &Fold, at: Position) -> Result<Expr> {
        let has_pack = |side: &FoldSide| side.mentions.iter().any(|word| self.pack_named(*word).is_some());
        let is_left = !fold.left.as_ref().is_some_and(has_pack);
        let (Some(pattern), start) =
            (if is_left { (&fold.right, &fold.left) } else { (&fold.left, &fold.right) })
        else {
            return Err(self
                .invalid(at, say!("This `...` has no pack to expand.", "这个 `...` 没有可展开的参数包。")));
        };
        let mut values = self.expand(&pattern.mentions, at, |this| this.expr(&pattern.expr))?.items;
        if is_left {
            values.reverse();
        }
        let first = start.as_ref().map(|start| self.expr(&start.expr)).transpose()?.or_else(|| values.pop());
        let Some(mut result) = first else {
            return match fold.operator.symbol {
                sym::AND | sym::OR => {
                    Ok(Expr::constant(Type::BOOL, (fold.operator.symbol == sym::AND).into(), at))
                }
                sym::COMMA => Ok(Expr::nothing(at)),
                _ => Err(self.invalid(
                    at,
                    say!("This operator cannot fold an empty pack.", "这个运算符不能折叠空的参数包。"),
                )),
            };
        };
        // The result is as deep as the pack is long.
        self.deeper(values.len() as u32, |_| Ok(()))?;
        while let Some(next) = values.pop() {
            result = if is_left {
                self.binary(fold.operator, result, next.into())?
            } else {
                self.binary(fold.operator, next, result.into())?
            };
        }
        Ok(result)
    }

    /// The type and category of what a function that returns `ty` gives ([expr.call]/11).
    pub(super) fn category_of(&self, ty: Type) -> (Type, Category) {
        match self.types.referent(ty) {
            Some((referent, ReferenceKind::Rvalue)) if self.types.function(referent).is_none() => {
                (referent, Category::Xvalue)
            }
            Some((referent, _)) => (referent, Category::Lvalue),
            None if self.types.is_compound(ty) => (ty, Category::Prvalue),
            None => (ty.plain(), Category::Prvalue),
        }
    }

    /// The value of anything but a class ([conv.lval], [conv.array], [conv.func]).
    pub(super) fn rvalue(&mut self, value: Expr) -> Result<Expr> {
        match self.types.shape(value.ty) {
            Shape::Array(..) | Shape::Function(_) => {
                let pointer = self.types.decayed(value.ty);
                Ok(self.materialized(value)?.retyped(pointer, Category::Prvalue))
            }
            Shape::Class(_) | Shape::Void => Ok(value),
            _ if value.is_glvalue() => Ok(self.load(value)),
            _ => Ok(value),
        }
    }

    /// Reads a scalar object, at once if it is a constant.
    pub(super) fn load(&mut self, object: Expr) -> Expr {
        let Expr { ty, at, .. } = object;
        let scalar = self.types.scalar(ty).unwrap_or(Scalar::U64);
        let known = match object.node {
            Node::KnownLocal(_, _, Some(narrowed)) => return Expr { ty: ty.plain(), ..*narrowed },
            Node::KnownLocal(_, bits, None) => Some(bits),
            Node::BitField { unit, shift, width } => return self.load_bits(*unit, shift, width, ty),
            // Only the branch that is taken is read, so each may be a constant that has no storage here.
            Node::Conditional(operands) => {
                let [test, then, otherwise] = *operands;
                let [then, otherwise] = [then, otherwise].map(|branch| self.load(branch));
                // A narrow bit-field is promoted as it is read, which the other branch may not be.
                let ty = if then.ty == otherwise.ty { then.ty } else { ty.plain() };
                return Expr { ty, ..test.choosing(then, otherwise) };
            }
            _ if ty.qualifiers.contains(Qualifiers::VOLATILE) => None,
            _ => self
                .constant_address(&object)
                .and_then(|address| self.memory.load(address, scalar).ok())
                .map(|value| value.bits),
        };
        match known {
            Some(bits) => self.constant_entity(ty.plain(), bits, at),
            None => object.loaded(),
        }
    }

    /// What is left of an expression whose value is not used.
    pub(super) fn discarded(&mut self, value: Expr) -> Result<Expr> {
        if self.types.is_compound(value.ty) { self.materialized(value) } else { Ok(value) }
    }

    /// Evaluates an object that a static member is named through, if that does anything.
    pub(super) fn after_object(&mut self, object: Option<Expr>, value: Expr) -> Result<Expr> {
        match object.filter(Expr::has_effects) {
            Some(object) => Ok(self.discarded(object)?.then(value)),
            None => Ok(value),
        }
    }

    /// Converts to `bool` as `if` does ([conv]/4).
    pub(super) fn condition(&mut self, value: Expr) -> Result<Expr> {
        self.direct_initialize(Type::BOOL, value.into())
    }

    /// The arithmetic type that a number or an unscoped enumeration is promoted to ([conv.prom]).
    pub(super) fn promoted(&self, ty: Type) -> Option<Arithmetic> {
        match *self.types.shape(ty) {
            Shape::Arithmetic(arithmetic) => Some(arithmetic.max(Arithmetic::Int)),
            Shape::Enum(id) if !self[id].is_scoped => Some(self[id].promoted),
            _ => None,
        }
    }
}
