//! Applies the standard conversions between scalars ([conv]).

use alloc::boxed::Box;

use cxx_base::diagnostic::say;
use cxx_base::{Position, Scalar};

use super::Checker;
use super::failure::Result;
use super::overload::Explicit;
use crate::typed::{Category, Expr, Node};
use crate::types::{Qualifiers, Shape, Type};

impl Checker {
    /// Applies a standard conversion, which must be there.
    pub(super) fn convert_implicitly(&mut self, value: Expr, target: Type) -> Result<Expr> {
        if self.standard_conversion(&value, target)?.is_none() {
            return Err(self.cannot_convert(&value.into(), target));
        }
        let value = self.rvalue(value)?;
        if let (Some(from), Some(to)) = (self.types.pointee(value.ty), self.types.pointee(target)) {
            self.check_address_space(from, to, '*', value.at)?;
            if let (Some(derived), Some(base)) = (self.types.class(from), self.types.class(to)) {
                self.check_base_access(derived, base, value.at)?;
                let offset = self.base_offset(derived, base).unwrap_or(0);
                return Ok(self.moved_pointer(value, offset as i64, target));
            }
        }
        if let (Shape::MemberPointer { class: base, .. }, Shape::MemberPointer { class, .. }) =
            (self.types.shape(value.ty), self.types.shape(target))
            && let (Some(derived), Some(base)) = (self.types.class(*class), self.types.class(*base))
            && self.base_offset(derived, base) != Some(0)
        {
            return Err(self.unknown(
                value.at,
                say!(
                    "A pointer to a member of a second base is not supported.",
                    "暂不支持指向非首个基类成员的指针。"
                ),
            ));
        }
        self.converted_on_side(value, target, Explicit::Forbidden)
    }

    /// On the device, the address space is part of the type that a pointer or a reference refers to.
    pub(super) fn check_address_space(&self, from: Type, to: Type, sign: char, at: Position) -> Result<()> {
        let space = from.qualifiers.address_space();
        if space == Qualifiers::NONE
            || space == to.qualifiers.address_space()
            || !self.is_users_device_code(at)
        {
            return Ok(());
        }
        let keywords = &self.dialect.keywords;
        let keyword =
            if space == Qualifiers::GLOBAL_MEMORY { keywords.global_memory } else { keywords.local_memory };
        let from = self.spell(from);
        let to = self.spell(to);
        let message = say!(
            "`{from}{sign}` cannot be converted to `{to}{sign}`: the address space is part of the type.",
            "`{from}{sign}` 不能转换为 `{to}{sign}`：地址空间是类型的一部分。"
        );
        Err(self.invalid(at, message).hint(say!(
            "Declare that pointer or reference with `{keyword}` too.",
            "请给那个指针或引用也加上 `{keyword}`。"
        )))
    }

    /// A pointer to a base or a derived class. Null stays null.
    pub(super) fn moved_pointer(&mut self, pointer: Expr, bytes: i64, target: Type) -> Expr {
        let at = pointer.at;
        if bytes == 0 {
            return pointer.retyped(target, Category::Prvalue);
        }
        let local = self.new_local();
        let held = Expr::local(local, target, at).loaded();
        let moved = held
            .clone()
            .indexed(Expr::constant(Type::LONG, bytes as u64, at), 1, Type::CHAR, at)
            .retyped(target, Category::Prvalue);
        pointer.held_during(
            local,
            self.converted(held, Type::BOOL).choosing(moved, Expr::constant(target, 0, at)),
        )
    }

    /// Changes a scalar prvalue's type, and its bits as that takes.
    pub(super) fn converted(&self, value: Expr, target: Type) -> Expr {
        let [from, to] = [value.ty, target].map(|ty| self.types.scalar(ty).unwrap_or(Scalar::U64));
        // An integer is held extended to 64 bits, so widening one changes nothing.
        let is_kept = from == to
            || (!from.is_float()
                && !to.is_float()
                && (to.size() == 8 || (to.size() > from.size() && (to.is_signed() || !from.is_signed()))));
        match value.bits() {
            Some(exact) if value.at.is_users() && loses_high_bits(from, to, exact) => Expr::value(
                Node::Narrowed { bits: from.convert(to, exact), exact: exact as i64 },
                target,
                value.at,
            ),
            Some(_) if from == to && matches!(value.node, Node::Narrowed { .. }) => {
                Expr { ty: target, ..value }
            }
            Some(bits) => Expr::constant(target, from.convert(to, bits), value.at),
            None if is_kept => value.retyped(target, Category::Prvalue),
            None => Expr {
                at: value.at,
                node: Node::Convert(Box::new(value)),
                ty: target,
                category: Category::Prvalue,
            },
        }
    }
}

/// Whether an integer fits `to` neither with a sign nor without, so that it is no idiom such as `(uint32_t)-1`.
fn loses_high_bits(from: Scalar, to: Scalar, bits: u64) -> bool {
    let width = 8 * to.size() as u32;
    let is_narrowing = !from.is_float() && !to.is_float() && to != Scalar::Bool && width < 64;
    is_narrowing && !(-(1 << (width - 1))..1 << width).contains(&(bits as i64))
}
