//! Structured bindings: `auto [first, second] = pair;`.

use alloc::{format, vec::Vec};

use super::initializers::Initializer;
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Token, sym};

impl Compiler {
    /// Reads `[a, b]` or `&[a, b]`, if that follows `auto`. Gives the names and the type of what they lie in.
    pub(super) fn binding_names(&mut self, base: Type) -> Result<Option<(Vec<Token>, Type)>> {
        let is_reference = matches!(self.ahead(0), sym::AMP | sym::AND);
        if base.plain() != Type::AUTO || self.ahead(is_reference.into()) != sym::LBRACKET {
            return Ok(None);
        }
        let declared = self.indirections(base)?;
        self.bump();
        Ok(Some((self.separated(sym::RBRACKET, Self::expect_name)?, declared)))
    }

    /// Each name becomes a reference to a field or an element of one hidden variable.
    pub(super) fn define_bindings(
        &mut self,
        names: &[Token],
        declared: Type,
        initializer: Initializer,
    ) -> Result<()> {
        let (Some(first), Initializer::Copy(source)) = (names.first(), &initializer) else {
            return Err(self.expected("`=`", " `=`"));
        };
        let at = first.at;
        if self.types.elements(source.ty).is_some() && self.types.referent(declared).is_none() {
            return Err(self.unsupported(
                at,
                "A structured binding that copies an array",
                "复制数组的结构化绑定",
            ));
        }
        let ty = self.deduced(declared, source);
        let hidden =
            Token { symbol: self.symbols.intern(&format!("[{}, …]", self.text(first.symbol))), ..*first };
        self.define_local(hidden, ty, initializer)?;
        let whole = self.local(self.locals.len() as u32 - 1, at)?;
        self.layout_of(whole.ty, at)?;
        // A `std::array` has its items in its only field, and a class may have all its fields in its base.
        let mut holder = whole.ty;
        while let Some(class) = self.types.class(holder) {
            holder = match (&*class.fields, class.base) {
                ([items], None) if self.is_std_class(holder) => items.ty,
                ([], Some(base)) => base,
                _ => break,
            };
        }
        let parts: Vec<_> = match (self.types.class(holder), self.types.elements(holder)) {
            (Some(class), _) => class.fields.iter().map(|field| (field.ty, field.offset)).collect(),
            (_, Some((element, len))) => {
                (0..len.min(256)).map(|index| (element, index * self.types.layout(element).0)).collect()
            }
            _ => Vec::new(),
        };
        if parts.len() != names.len() {
            let (ty, count) = (self.describe(&whole), names.len());
            return Err(self.error(
                at,
                say!("`{ty}` does not have {count} parts.", "`{ty}` 不能分解成 {count} 个部分。"),
            ));
        }
        for (name, (ty, offset)) in names.iter().zip(parts) {
            let ty = ty.with_const(whole.ty.is_const() && self.types.referent(ty).is_none());
            let part = self.through_reference(whole.clone().part(ty, offset));
            let reference = self.types.reference(part.ty, false);
            self.define_local(*name, reference, Initializer::Copy(part))?;
            self.note_declared_type(ty);
        }
        Ok(())
    }
}
