//! The rows behind the vector instructions: one for each list of operands. Which instruction runs is an [`Op`], a row
//! of the device's own table, so an instruction whose operands are those of another needs nothing here.

use alloc::{format, string::String, vec::Vec};

use ascend_device::isa::{Address, Extent, Mask, Op, SetVectorRegister, Source, Stride, VectorCall};
use ascend_device::{BLOCK_BYTES, DType, Memory};
use cxx_base::Scalar;
use cxx_base::diagnostic::Result;

use crate::binding::{Argument, Call, Declarations, RawPointer, Word, enumeration, record};
use crate::dtypes::scalar_of;
use crate::instance::Instance;

/// C++ has an enumerator of `__Op` for each instruction of the device's.
impl Word for Op {
    const SCALAR: Scalar = Scalar::I32;

    fn cxx_type(declarations: &mut Declarations) -> String {
        declarations.define("__Op", |_| {
            let names: Vec<_> = Op::ALL.iter().map(|op| op.name()).collect();
            format!("enum class __Op {{ {} }};\n", names.join(", "))
        })
    }

    #[inline]
    fn from_bits(bits: u64, call: &Call) -> Result<Self> {
        let op = usize::try_from(bits).ok().and_then(|number| Op::ALL.get(number));
        op.copied().ok_or_else(|| call.no_such_enumerator("__Op", bits))
    }
}

/// A destination whose type may differ from that of the sources.
pub(super) struct Typed {
    dtype: DType,
    address: Address,
}

impl Argument for Typed {
    fn declare(parameters: &mut Vec<String>, declarations: &mut Declarations) {
        <(DType, Address)>::declare(parameters, declarations);
    }

    #[inline]
    fn decode(call: &mut Call) -> Result<Self> {
        Argument::decode(call).map(|(dtype, address)| Self { dtype, address })
    }
}

/// A tensor that is read. It is `None` if it was never given a buffer, which the device reports.
type Read = Option<Address>;

#[inline]
fn tensor(tensor: Read) -> Source {
    tensor.map_or(Source::Null, Source::Tensor)
}

/// What says which lanes an instruction works on.
#[derive(Clone, Copy)]
enum Selector {
    /// `low` elements in a row.
    Count,
    /// In each repeat: the first `low` lanes, those of the bits in `low` and `high`, or those of the mask register.
    Lanes,
    Bits,
    Register,
}

enumeration!(Selector as enum class __Selector {
    Count => Selector::Count,
    Lanes => Selector::Lanes,
    Bits => Selector::Bits,
    Register => Selector::Register,
});

record! {
    /// A count, or repeats with a mask and the strides of the destination and two sources, in data blocks.
    pub(super) struct Lanes as __Lanes {
        selector: Selector,
        low: u64,
        high: u64,
        repeats: u32,
        dst_block: u16,
        dst_repeat: u16,
        a_block: u16,
        a_repeat: u16,
        b_block: u16,
        b_repeat: u16,
    }
}

impl Lanes {
    #[inline]
    fn extent(&self) -> Extent {
        let mask = match self.selector {
            Selector::Count => return Extent::Count(self.low as u32),
            Selector::Lanes => Mask::Lanes(self.low),
            Selector::Bits => Mask::Bits([self.low, self.high]),
            Selector::Register => Mask::Register,
        };
        let strides = [
            Stride { block: self.dst_block, repeat: self.dst_repeat },
            Stride { block: self.a_block, repeat: self.a_repeat },
            Stride { block: self.b_block, repeat: self.b_repeat },
        ];
        Extent::Repeats { mask, repeats: self.repeats, strides }
    }
}

record! {
    /// A matrix whose rows start `pitch` elements apart.
    pub(super) struct Rows as __Rows {
        rows: u32,
        columns: u32,
        pitch: u32,
    }
}

impl Rows {
    fn extent(&self) -> Extent {
        Extent::Rows { rows: self.rows, columns: self.columns, pitch: self.pitch }
    }
}

/// A call in mode 0 that writes only `dst`, of the sources' type.
#[inline]
fn plain<const N: usize>(
    op: Op,
    dtype: DType,
    dst: Address,
    given: [Source; N],
    extent: Extent,
) -> VectorCall {
    let mut given = given.into_iter();
    let sources = core::array::from_fn(|_| given.next().unwrap_or_default());
    VectorCall { op, dtype, dst_dtype: dtype, dst, sources, outputs: [None; 2], mode: 0, extent }
}

/// A `mode` or an `order` is the value of an enum of Ascend C's, which [`Op`] names.
#[expect(clippy::too_many_arguments, reason = "a row has a parameter for each operand")]
impl Instance {
    /// A scalar is passed by its address, since it is data: if it was never written, so is the result.
    #[inline]
    fn scalar(&self, dtype: DType, pointer: RawPointer) -> Result<Source> {
        let value = self.thread.memory.load(pointer.0, scalar_of(dtype)).map_err(|trap| self.trap(&trap))?;
        Ok(Source::Scalar(self.data_of(value)))
    }

    pub(super) fn unary(&mut self, op: Op, dtype: DType, dst: Address, src: Read, lanes: Lanes) {
        self.core.issue(plain(op, dtype, dst, [tensor(src)], lanes.extent()));
    }

    pub(super) fn binary(&mut self, op: Op, dst: Typed, dtype: DType, a: Read, b: Read, lanes: Lanes) {
        let call = plain(op, dtype, dst.address, [tensor(a), tensor(b)], lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, ..call });
    }

    /// `dst = src op scalar`.
    pub(super) fn with_scalar(
        &mut self,
        op: Op,
        dst: Typed,
        dtype: DType,
        src: Read,
        scalar: RawPointer,
        lanes: Lanes,
    ) -> Result<()> {
        let call = plain(op, dtype, dst.address, [tensor(src), self.scalar(dtype, scalar)?], lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, ..call });
        Ok(())
    }

    /// `dst = scalar op src`.
    pub(super) fn scalar_with(
        &mut self,
        op: Op,
        dtype: DType,
        dst: Address,
        scalar: RawPointer,
        src: Read,
        lanes: Lanes,
    ) -> Result<()> {
        self.core.issue(plain(op, dtype, dst, [self.scalar(dtype, scalar)?, tensor(src)], lanes.extent()));
        Ok(())
    }

    /// An instruction whose only source is a scalar.
    pub(super) fn fill(
        &mut self,
        op: Op,
        dtype: DType,
        dst: Address,
        scalar: RawPointer,
        lanes: Lanes,
    ) -> Result<()> {
        self.core.issue(plain(op, dtype, dst, [self.scalar(dtype, scalar)?], lanes.extent()));
        Ok(())
    }

    pub(super) fn cast(&mut self, dst: Typed, dtype: DType, src: Read, mode: u32, lanes: Lanes) {
        let call = plain(Op::Cast, dtype, dst.address, [tensor(src)], lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, mode, ..call });
    }

    pub(super) fn compare(&mut self, dst: Typed, dtype: DType, a: Read, b: Read, mode: u32, lanes: Lanes) {
        let call = plain(Op::Compare, dtype, dst.address, [tensor(a), tensor(b)], lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, mode, ..call });
    }

    pub(super) fn compare_scalar(
        &mut self,
        op: Op,
        dst: Typed,
        dtype: DType,
        src: Read,
        scalar: RawPointer,
        mode: u32,
        lanes: Lanes,
    ) -> Result<()> {
        let call = plain(op, dtype, dst.address, [tensor(src), self.scalar(dtype, scalar)?], lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, mode, ..call });
        Ok(())
    }

    pub(super) fn select(
        &mut self,
        dtype: DType,
        dst: Address,
        bits: Read,
        a: Read,
        b: Read,
        mode: u32,
        lanes: Lanes,
    ) {
        let call = plain(Op::Select, dtype, dst, [tensor(a), tensor(b), tensor(bits)], lanes.extent());
        self.core.issue(VectorCall { mode, ..call });
    }

    pub(super) fn select_scalar(
        &mut self,
        dtype: DType,
        dst: Address,
        bits: Read,
        a: Read,
        b: RawPointer,
        mode: u32,
        lanes: Lanes,
    ) -> Result<()> {
        let sources = [tensor(a), self.scalar(dtype, b)?, tensor(bits)];
        self.core.issue(VectorCall { mode, ..plain(Op::Select, dtype, dst, sources, lanes.extent()) });
        Ok(())
    }

    /// `base` is a `uint32_t` that is added to each of the `offsets`.
    pub(super) fn gather(
        &mut self,
        dtype: DType,
        dst: Address,
        src: Read,
        offsets: Read,
        base: RawPointer,
        lanes: Lanes,
    ) -> Result<()> {
        let sources = [tensor(src), tensor(offsets), self.scalar(DType::UInt32, base)?];
        self.core.issue(plain(Op::Gather, dtype, dst, sources, lanes.extent()));
        Ok(())
    }

    /// Gives how many elements it has kept.
    pub(super) fn gather_mask(
        &mut self,
        dtype: DType,
        dst: Address,
        src: Read,
        pattern: Read,
        lanes: Lanes,
    ) -> u64 {
        self.core.issue(plain(Op::GatherMask, dtype, dst, [tensor(src), tensor(pattern)], lanes.extent()))
    }

    /// The same with one of the built-in patterns.
    pub(super) fn gather_fixed_mask(
        &mut self,
        dtype: DType,
        dst: Address,
        src: Read,
        pattern: u32,
        lanes: Lanes,
    ) -> u64 {
        let call = plain(Op::GatherMask, dtype, dst, [tensor(src)], lanes.extent());
        self.core.issue(VectorCall { mode: pattern, ..call })
    }

    /// Reduces all the lanes to one result.
    pub(super) fn reduce(
        &mut self,
        op: Op,
        dtype: DType,
        dst: Address,
        src: Read,
        work: Option<Address>,
        with_index: bool,
        lanes: Lanes,
    ) {
        let call = plain(op, dtype, dst, [tensor(src)], lanes.extent());
        self.core.issue(VectorCall { outputs: [work, None], mode: with_index.into(), ..call });
    }

    /// Reduces each repeat, data block or pair.
    pub(super) fn reduce_parts(
        &mut self,
        op: Op,
        dst: Typed,
        dtype: DType,
        src: Read,
        order: u32,
        lanes: Lanes,
    ) {
        let call = plain(op, dtype, dst.address, [tensor(src)], lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, mode: order, ..call });
    }

    /// Reduces each row, or else each column.
    pub(super) fn reduce_rows(
        &mut self,
        op: Op,
        dtype: DType,
        dst: Address,
        src: Read,
        by_column: bool,
        rows: Rows,
    ) {
        let call = plain(op, dtype, dst, [tensor(src)], rows.extent());
        self.core.issue(VectorCall { mode: by_column.into(), ..call });
    }

    /// `rows` are the destination's. The source is one row along `axis` 0, and one column along 1.
    pub(super) fn broadcast(&mut self, dtype: DType, dst: Address, src: Read, axis: u32, rows: Rows) {
        let call = plain(Op::Broadcast, dtype, dst, [tensor(src)], rows.extent());
        self.core.issue(VectorCall { mode: axis, ..call });
    }

    /// `sum` and `max` take those of each row, as floats if they `are_wider` than the source.
    pub(super) fn soft_max(
        &mut self,
        dtype: DType,
        dst: Address,
        src: Read,
        sum: Option<Address>,
        max: Option<Address>,
        are_wider: bool,
        rows: Rows,
    ) {
        let call = plain(Op::SoftMax, dtype, dst, [tensor(src)], rows.extent());
        self.core.issue(VectorCall { outputs: [sum, max], mode: are_wider.into(), ..call });
    }

    pub(super) fn set_mask(&mut self, high: u64, low: u64) {
        self.core.issue(SetVectorRegister::Mask { high, low });
    }

    pub(super) fn set_mask_count(&mut self) {
        self.core.issue(SetVectorRegister::MaskCount);
    }

    pub(super) fn set_mask_norm(&mut self) {
        self.core.issue(SetVectorRegister::MaskNorm);
    }

    pub(super) fn set_deq_scale(&mut self, scale: f32) {
        self.core.issue(SetVectorRegister::DeqScale(scale));
    }

    /// Room that a library function borrows, beside the kernel's own buffers.
    pub(super) fn top_of_ub(&mut self, bytes: u64) -> Address {
        let start = self.core.chip().capacity(Memory::Ub).saturating_sub(bytes);
        Address::local(Memory::Ub, start / BLOCK_BYTES * BLOCK_BYTES)
    }
}
