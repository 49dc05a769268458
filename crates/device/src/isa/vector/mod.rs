//! Vector instructions. Each is a row of the table behind [`Op`], which only [`VectorCall`] links.
//!
//! An instruction's lanes become *regions* of UB. Its sources are fetched into packs, which carry never-written marks
//! beside the bytes, and the pack that it computes is stored back.

mod add;
mod cast;
mod compare;
mod elementwise;
mod flows;
mod generation;
mod lanes;
mod library;
mod matrix;
mod merge;
mod nibbles;
mod overlap;
mod precision;
mod rearrange;
mod records;
mod reduce;
mod requirement;
mod routine;
mod scatter;
mod scratch;
mod special;
mod transpose;
mod unit;

pub(crate) use self::add::Add;
use self::generation::Generation;
pub use self::lanes::{Extent, Mask, Stride};
pub use self::merge::Merge;
pub use self::mode::{CmpMode, Mode, ReduceOrder, RoundMode, SelMode};
pub use self::requirement::BrokenRule;
pub use self::routine::{Element, Routine, View};
pub use self::scratch::Scratch;
pub use self::special::{GetSpecial, Special};
pub use self::transpose::{BlockList, TransDataTo5Hd};
use self::unit::Unit;
use crate::dtype::DType;
use crate::fault::Fault;
use crate::isa::{Issue, Issuer, Loaded};
use crate::library::Options;
use crate::memory::Address;
use crate::opcode::{Call, Effect, Op, mode};

/// An operand that an instruction reads.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Source {
    #[default]
    None,
    /// A tensor that was never given a buffer, which is reported.
    Null,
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
    /// The type of `dst`. Only casts, `Axpy`, `MulAddDst` and `WholeReduceSum` let it differ; a comparison ignores it.
    pub dst_dtype: DType,
    pub dst: Address,
    pub sources: [Source; 3],
    /// A further tensor that it writes.
    pub output: Option<Address>,
    pub mode: Mode,
    pub extent: Extent,
    /// Only a library function has any.
    pub scratch: Scratch,
    pub options: Options,
}

impl VectorCall {
    /// A call on one type, in the usual mode. Sources beyond the third are dropped.
    #[inline]
    pub fn new(
        op: Op,
        dtype: DType,
        dst: Address,
        sources: impl IntoIterator<Item = Source>,
        extent: Extent,
    ) -> Self {
        let mut given = sources.into_iter();
        let sources = core::array::from_fn(|_| given.next().unwrap_or_default());
        Self {
            op,
            dtype,
            dst_dtype: dtype,
            dst,
            sources,
            output: None,
            mode: Mode::Usual,
            extent,
            scratch: Scratch::Stack,
            options: Options::default(),
        }
    }
}

impl Issue for VectorCall {
    /// `GatherMask` gives how many elements it kept, and the others give 0.
    type Output = u64;

    fn call(&self) -> Call {
        Call::Vector(self.op)
    }

    /// Which operands count depends on the row, so each kind of instruction admits its own.
    fn execute(self, issuer: &mut Issuer) -> Option<u64> {
        let mut unit = Unit::begin(issuer, &self)?;
        match unit.row.effect {
            Effect::Map { .. } | Effect::Bitwise { .. } | Effect::Move | Effect::Cast => unit.elementwise(),
            Effect::Narrowing(_) => unit.elementwise(),
            Effect::CastNibbles => unit.cast_nibbles(),
            Effect::Count => unit.count_up(),
            Effect::Compare => unit.compare(),
            Effect::Select => unit.select(),
            Effect::Reduce(fold, scope) => unit.reduce(fold, scope),
            Effect::RmsNorm => unit.rms_norm(),
            Effect::CumSum => unit.cumulative_sum(),
            Effect::Composite => unit.composite(),
            Effect::Gather => unit.gather(),
            Effect::GatherBlocks => unit.gather_blocks(),
            Effect::Scatter => unit.scatter(),
            Effect::SetCmpMask => unit.load_compare_register(),
            Effect::GetCmpMask => unit.store_compare_register(),
            Effect::Routine | Effect::Apart => unit.refuse(&["dst, src"], ""),
            Effect::GatherMask => return unit.gather_mask(),
            Effect::Brcb => unit.fill_blocks(),
            Effect::Transpose => unit.transpose(),
            Effect::Broadcast => unit.broadcast(),
        }?;
        Some(0)
    }
}

/// Changes a setting of the vector unit. It takes no time, and does not count as a call.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SetVectorRegister {
    /// `SetVectorMask(high, low)`, or `SetVectorMask<T, MaskMode::COUNTER>(low)`.
    Mask { high: u64, low: u64 },
    /// `SetMaskCount()`.
    MaskCount,
    /// `SetMaskNorm()`.
    MaskNorm,
    /// `SetDeqScale(scale)`, which a cast from `int32_t` to `half` multiplies by.
    DeqScale(f32),
}

impl Issue for SetVectorRegister {
    type Output = ();

    fn call(&self) -> Call {
        Call::Scalar
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let later = match self {
            Self::MaskCount => Some("SetMaskCount"),
            Self::DeqScale(_) => Some("SetDeqScale"),
            _ => None,
        };
        if let Some(name) = later.filter(|_| !Generation::of(issuer.arch()).has_later_registers) {
            return issuer.refuse(Fault::NoSuchForm { form: name.into(), allowed: "".into() });
        }
        let registers = &mut issuer.core().registers;
        match self {
            Self::Mask { high, low } => registers.mask = u128::from(high) << 64 | u128::from(low),
            Self::MaskCount => registers.is_counter = true,
            Self::MaskNorm => registers.is_counter = false,
            Self::DeqScale(scale) => registers.deq_scale = Some(scale),
        }
        Some(())
    }
}
