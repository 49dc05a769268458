//! Vector instructions with run-time types. All of them are rows of one [table], which only [`Core::vector`] links.
//!
//! An instruction's lanes become *regions* of UB. Its sources are fetched into packs, which carry never-written marks
//! beside the bytes, and the pack that it computes is stored back.

mod cast;
mod compare;
mod elementwise;
mod lanes;
mod number;
mod rearrange;
mod reduce;
mod table;
mod unit;

pub(crate) use self::lanes::Registers;
pub use self::lanes::{Extent, Mask, Stride};
use self::table::Kind;
pub use self::table::Op;
use self::unit::Unit;
use crate::untyped::{Address, Loaded};
use crate::{Core, DType};

/// An operand that an instruction reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    None,
    Tensor(Address),
    /// The same in every lane. It has the sources' type.
    Scalar(Loaded),
}

/// One call of a vector instruction. [`Op`] says what each takes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VectorCall {
    pub op: Op,
    /// The type of the sources.
    pub dtype: DType,
    /// The type of `dst`. Only `Cast`, `Axpy` and `MulAddDst` let it differ; a comparison ignores it.
    pub dst_dtype: DType,
    pub dst: Address,
    pub sources: [Source; 3],
    /// Further tensors that it writes.
    pub outputs: [Option<Address>; 2],
    /// An enumerator's value, such as a `RoundMode`'s, or a flag.
    pub mode: u32,
    pub extent: Extent,
}

impl VectorCall {
    /// A call on one type, in mode 0. Sources beyond the third are dropped.
    pub fn new(op: Op, dtype: DType, dst: Address, sources: &[Source], extent: Extent) -> Self {
        let sources = core::array::from_fn(|number| sources.get(number).cloned().unwrap_or_default());
        Self { op, dtype, dst_dtype: dtype, dst, sources, outputs: [None; 2], mode: 0, extent }
    }
}

#[doc(hidden)]
impl Core {
    /// Issues a vector instruction. `GatherMask` gives how many elements it kept, and the others give 0.
    pub fn vector(&self, call: &VectorCall) -> u64 {
        let machine = &mut *self.machine();
        machine.check_layout(self.slot);
        if !machine.has_vector_unit(self.slot) || machine.faults.stopped {
            return 0;
        }
        let (mut unit, mut kept) = (Unit::new(machine, self.slot, call), 0);
        // `None` means that a fault has stopped the run.
        _ = unit.check_types().and_then(|()| match unit.row.kind {
            Kind::Map { .. } | Kind::Bitwise { .. } | Kind::Move | Kind::Cast => unit.elementwise(),
            Kind::Count => unit.count_up(),
            Kind::Compare => unit.compare(),
            Kind::Select => unit.select(),
            Kind::Reduce(fold, scope) => unit.reduce(fold, scope),
            Kind::SoftMax => unit.soft_max(),
            Kind::Gather => unit.gather(),
            Kind::GatherMask => unit.gather_mask().map(|count| kept = count),
            Kind::Brcb => unit.fill_blocks(),
            Kind::Transpose => unit.transpose(),
            Kind::Broadcast => unit.broadcast(),
        });
        kept
    }

    /// `SetVectorMask(high, low)`, or `SetVectorMask<T, MaskMode::COUNTER>(low)`.
    pub fn set_vector_mask(&self, high: u64, low: u64) {
        self.machine().cores[self.slot].registers.mask = u128::from(high) << 64 | u128::from(low);
    }

    /// `SetMaskCount()` or `SetMaskNorm()`.
    pub fn set_mask_counter(&self, is_counter: bool) {
        self.machine().cores[self.slot].registers.is_counter = is_counter;
    }

    /// `SetDeqScale(scale)`, which a cast from `int32_t` to `half` multiplies by.
    pub fn set_deq_scale(&self, scale: f32) {
        self.machine().cores[self.slot].registers.deq_scale = Some(scale);
    }
}
