//! Where bases and members lie, by the Itanium C++ ABI (2.4) without virtual bases.

use alloc::vec::Vec;

use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{ClassKey, LayoutAttributes};

use crate::check::Checker;
use crate::check::entity::{Bits, Field};
use crate::check::failure::Result;
use crate::check::template::Given;
use crate::types::{Argument, ClassId, Extent};

/// Offsets have 32 bits.
const MOST_BYTES: u64 = 1 << 31;

struct Placing {
    /// Where the next member may start.
    bits: u64,
    size: u64,
    alignment: u64,
    limit: u64,
}

impl Placing {
    /// Takes room for an object, of which `used` bytes must not be shared. Gives its offset.
    fn place(&mut self, extent: Extent, used: u64) -> u64 {
        let offset = self.bits.div_ceil(8).next_multiple_of(extent.alignment);
        self.bits = 8 * (offset + used.min(MOST_BYTES));
        self.size = self.size.max(offset + extent.size.min(MOST_BYTES));
        self.alignment = self.alignment.max(extent.alignment);
        offset
    }

    /// A packed bit-field starts at the next bit. Gives the offset of the byte that has it.
    fn place_packed_bits(&mut self, bits: &mut Bits) -> u64 {
        let offset = self.bits / 8;
        bits.shift = (self.bits % 8) as u8;
        self.bits += u64::from(bits.width);
        self.size = self.size.max(self.bits.div_ceil(8));
        offset
    }

    /// Any other never straddles a unit of its type. Gives the unit's offset.
    fn place_bits(&mut self, unit: u64, bits: &mut Bits) -> u64 {
        let width = u64::from(bits.width);
        if width == 0 || self.bits % (8 * unit) + width > 8 * unit {
            self.bits = self.bits.next_multiple_of(8 * unit);
        }
        let offset = self.bits / (8 * unit) * unit;
        bits.shift = (self.bits - 8 * offset) as u8;
        self.bits += width;
        self.size = self.size.max(self.bits.div_ceil(8));
        offset
    }
}

impl Checker {
    pub(in crate::check) fn alignment(&mut self, layout: &LayoutAttributes) -> Result<Option<u64>> {
        let Some(written) = &layout.alignment else { return Ok(None) };
        let at = self.context.blame;
        let alignment = match self.given_argument(written)? {
            Given::Argument(Argument::Type(ty)) => {
                self.require_complete(ty, at).map(|()| self.types.extent(ty).alignment)?
            }
            Given::Operand(operand) => {
                self.operand_value(operand).and_then(|value| self.integer_value(value))? as u64
            }
            Given::Argument(_) => 0,
        };
        if !alignment.is_power_of_two() || alignment > 1 << 20 {
            return Err(
                self.invalid(at, say!("An alignment must be a power of two.", "对齐值必须是 2 的幂。"))
            );
        }
        Ok(Some(alignment))
    }

    pub(in crate::check) fn is_empty_class(&self, class: ClassId) -> bool {
        self[class].data_size == 0
    }

    /// The empty classes that lie at the start of one, itself included.
    fn empty_classes_at_start(&self, class: ClassId, found: &mut Vec<ClassId>) {
        found.extend(self.is_empty_class(class).then_some(class));
        for base in self[class].bases.iter().filter(|base| base.offset == 0) {
            if found.len() < 256 {
                self.empty_classes_at_start(base.class, found);
            }
        }
    }

    /// Whether putting a `class` at offset 0 gives two objects of one type the same address. If not, it is put there.
    fn collides(&self, class: ClassId, at_start: &mut Vec<ClassId>) -> bool {
        let mut own = Vec::new();
        self.empty_classes_at_start(class, &mut own);
        let collides = own.iter().any(|it| at_start.contains(it));
        at_start.extend(own.into_iter().filter(|_| !collides));
        collides
    }

    pub(super) fn lay_out(&mut self, class: ClassId, layout: &LayoutAttributes) -> Result<()> {
        let limit = if layout.is_packed { 1 } else { self[class].packing.unwrap_or(u64::MAX) };
        let mut placing =
            Placing { bits: 0, size: 0, alignment: self.alignment(layout)?.unwrap_or(1), limit };
        let mut at_start = Vec::new();
        let primary = self.primary_base(class);
        if primary.is_none() && !self[class].virtuals.is_empty() {
            placing.place(Extent { size: 8, alignment: limit.min(8) }, 8);
        }
        for index in
            primary.into_iter().chain((0..self[class].bases.len()).filter(|index| Some(*index) != primary))
        {
            let base = self[class].bases[index].class;
            let alignment = self.types.class_extents[base.0 as usize].alignment.min(limit);
            let used = self[base].data_size;
            let collides = (used == 0 || placing.bits == 0) && self.collides(base, &mut at_start);
            self[class].bases[index].offset = match (used, collides) {
                (0, false) => {
                    placing.alignment = placing.alignment.max(alignment);
                    0
                }
                _ => {
                    placing.bits = placing.bits.max(8 * u64::from(collides));
                    placing.place(Extent { size: used.max(1), alignment }, used.max(1))
                }
            };
        }
        let mut fields = core::mem::take(&mut self[class].fields);
        for field in &mut fields {
            if self[class].key == ClassKey::Union {
                placing.bits = 0;
            }
            let inner = self.types.class(self.types.innermost(field.ty));
            if placing.bits == 0 && inner.is_some_and(|inner| self.collides(inner, &mut at_start.clone())) {
                placing.bits = 8;
            }
            self.place_field(field, &mut placing);
        }
        let size = placing.size.max(1).next_multiple_of(placing.alignment);
        let fitted = fields.iter_mut().try_for_each(|field| self.fit_unit(field, size));
        self[class].fields = fields;
        fitted?;
        if placing.size >= MOST_BYTES {
            return Err(cxx_vm::Trap::OutOfMemory.diagnostic(self.context.blame).into());
        }
        self.types.class_extents[class.0 as usize] = Extent { size, alignment: placing.alignment };
        self[class].data_size =
            if placing.size > 0 && self.is_plain_old_data(class) { size } else { placing.size };
        Ok(())
    }

    /// A bit-field is read as a whole scalar of its type, which has to hold it and to lie inside its class.
    fn fit_unit(&self, field: &mut Field, class_size: u64) -> Result<()> {
        let Some(bits) = field.bits.as_mut().filter(|_| !field.name.symbol.is_invented()) else {
            return Ok(());
        };
        let unit = self.types.size(field.ty);
        let excess = (field.offset + unit).saturating_sub(class_size);
        if excess > field.offset || u64::from(bits.shift) + u64::from(bits.width) + 8 * excess > 8 * unit {
            let message = say!("This packed bit-field is not supported.", "暂不支持这个紧凑排布的位域。");
            return Err(self.unknown(field.name.at, message));
        }
        field.offset -= excess;
        bits.shift += 8 * excess as u8;
        Ok(())
    }

    fn place_field(&self, field: &mut Field, placing: &mut Placing) {
        let own = self.types.extent(field.ty);
        let natural = if field.is_packed { 1 } else { own.alignment.min(placing.limit) };
        let alignment = natural.max(field.alignment.unwrap_or(1));
        field.offset = match &mut field.bits {
            Some(bits) => {
                placing.alignment =
                    placing.alignment.max(if field.name.symbol.is_invented() { 1 } else { alignment });
                let is_packed = (field.is_packed || placing.limit != u64::MAX) && bits.width > 0;
                if is_packed { placing.place_packed_bits(bits) } else { placing.place_bits(own.size, bits) }
            }
            None => placing.place(Extent { alignment, ..own }, own.size),
        };
    }

    /// The padding at the end of such a class is never used by one that is derived from it.
    fn is_plain_old_data(&self, class: ClassId) -> bool {
        let declares = |name| self.scopes.all(self[class].scope, name).next().is_some();
        let is_full = |it: ClassId| {
            self.is_empty_class(it) || self[it].data_size == self.types.class_extents[it.0 as usize].size
        };
        self[class].is_aggregate
            && self[class].bases.is_empty()
            && self[class].fields.iter().all(|field| field.initializer.is_none())
            && !declares(sym::DESTRUCTOR)
            && !declares(sym::ASSIGN)
            && self.part_classes(class).all(|it| self[it].is_aggregate && is_full(it))
    }
}
