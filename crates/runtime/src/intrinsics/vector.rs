//! The rows behind the vector instructions: one for each list of operands. Which instruction runs is an [`Op`], a row
//! of the device's own table, so an instruction whose operands are those of another needs nothing here.

use alloc::{format, string::String, vec::Vec};

use ascend_device::DType;
use ascend_device::isa::{
    Address, CmpMode, Extent, Mask, Mode, Op, Options, ReduceOrder, RoundMode, SelMode, SetVectorRegister,
    Source, Stride, VectorCall,
};
use cxx_base::Scalar;
use cxx_base::diagnostic::Result;
use cxx_vm::Pointer;

use crate::binding::{Argument, Call, Declarations, RawPointer, Word, address_at, enumeration, record};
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

enumeration!(RoundMode as enum class __RoundMode {
    None => RoundMode::None,
    Rint => RoundMode::Rint,
    Floor => RoundMode::Floor,
    Ceil => RoundMode::Ceil,
    Round => RoundMode::Round,
    Trunc => RoundMode::Trunc,
    Odd => RoundMode::Odd,
    Hybrid => RoundMode::Hybrid,
});

enumeration!(CmpMode as enum class __CmpMode {
    Lt => CmpMode::Lt,
    Gt => CmpMode::Gt,
    Eq => CmpMode::Eq,
    Le => CmpMode::Le,
    Ge => CmpMode::Ge,
    Ne => CmpMode::Ne,
});

enumeration!(SelMode as enum class __SelMode {
    SameBits => SelMode::SameBits,
    TensorScalar => SelMode::TensorScalar,
    TensorTensor => SelMode::TensorTensor,
});

enumeration!(ReduceOrder as enum class __ReduceOrder {
    ValueIndex => ReduceOrder::ValueIndex,
    IndexValue => ReduceOrder::IndexValue,
    OnlyValue => ReduceOrder::OnlyValue,
    OnlyIndex => ReduceOrder::OnlyIndex,
});

/// A destination whose type may differ from that of the sources.
pub(super) struct Typed {
    pub dtype: DType,
    pub address: Address,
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
pub(super) type Read = Option<Address>;

#[inline]
pub(super) fn tensor(tensor: Read) -> Source {
    tensor.map_or(Source::Null, Source::Tensor)
}

#[derive(Clone, Copy)]
pub(super) enum OperandKind {
    None,
    Tensor,
    Scalar,
}

enumeration!(OperandKind as enum class __OperandKind {
    None => OperandKind::None,
    Tensor => OperandKind::Tensor,
    Scalar => OperandKind::Scalar,
});

record! {
    /// A source that may be a tensor or a scalar, by its address.
    pub(super) struct Operand as __Operand {
        kind: OperandKind,
        pointer: RawPointer,
    }
}

impl Operand {
    pub fn new(kind: OperandKind, pointer: RawPointer) -> Self {
        Self { kind, pointer }
    }
}

/// What says which lanes an instruction works on.
#[derive(Clone, Copy)]
enum Selector {
    /// `low` elements in a row.
    Count,
    /// The same under `isSetMask = false`.
    CountWithoutMask,
    /// In each repeat: the first `low` lanes, those of the bits in `low` and `high`, or those of the mask register.
    Lanes,
    Bits,
    Register,
}

enumeration!(Selector as enum class __Selector {
    Count => Selector::Count,
    CountWithoutMask => Selector::CountWithoutMask,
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
            Selector::CountWithoutMask => return Extent::CountWithoutMask(self.low as u32),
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
    pub fn extent(&self) -> Extent {
        Extent::Rows { rows: self.rows, columns: self.columns, pitch: self.pitch }
    }
}

#[expect(clippy::too_many_arguments, reason = "a row has a parameter for each operand")]
impl Instance {
    /// A scalar is passed by its address, since it is data: if it was never written, so is the result.
    #[inline]
    fn scalar(&self, dtype: DType, pointer: RawPointer) -> Result<Source> {
        let value = self.thread.memory.load(pointer.0, scalar_of(dtype)).map_err(|trap| self.trap(&trap))?;
        Ok(Source::Scalar(self.data_of(value)))
    }

    pub(super) fn source(&self, dtype: DType, Operand { kind, pointer }: Operand) -> Result<Source> {
        match kind {
            OperandKind::None => Ok(Source::None),
            OperandKind::Tensor if Pointer::from_bits(pointer.0) == Pointer::Null => Ok(Source::Null),
            OperandKind::Tensor => address_at(pointer.0, &self.thread).map(Source::Tensor),
            OperandKind::Scalar => self.scalar(dtype, pointer),
        }
    }

    pub(super) fn unary(&mut self, op: Op, dtype: DType, dst: Address, src: Read, lanes: Lanes) {
        self.core.issue(VectorCall::new(op, dtype, dst, [tensor(src)], lanes.extent()));
    }

    pub(super) fn binary(&mut self, op: Op, dst: Typed, dtype: DType, a: Read, b: Read, lanes: Lanes) {
        let call = VectorCall::new(op, dtype, dst.address, [tensor(a), tensor(b)], lanes.extent());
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
        let call = VectorCall::new(
            op,
            dtype,
            dst.address,
            [tensor(src), self.scalar(dtype, scalar)?],
            lanes.extent(),
        );
        self.core.issue(VectorCall { dst_dtype: dst.dtype, ..call });
        Ok(())
    }

    /// `dst = a op b`, where either may be the scalar.
    pub(super) fn with_operands(
        &mut self,
        op: Op,
        dtype: DType,
        dst: Address,
        a: Operand,
        b: Operand,
        lanes: Lanes,
    ) -> Result<()> {
        self.core.issue(VectorCall::new(
            op,
            dtype,
            dst,
            [self.source(dtype, a)?, self.source(dtype, b)?],
            lanes.extent(),
        ));
        Ok(())
    }

    /// An instruction of one or two tensors whose `config` keeps subnormal numbers.
    pub(super) fn keeping_subnormals(
        &mut self,
        op: Op,
        dtype: DType,
        dst: Address,
        a: Read,
        b: Read,
        lanes: Lanes,
    ) {
        let options = Options { is_precise: true, ..Options::default() };
        self.core.issue(VectorCall {
            options,
            ..VectorCall::new(op, dtype, dst, [tensor(a), tensor(b)], lanes.extent())
        });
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
        self.core.issue(VectorCall::new(op, dtype, dst, [self.scalar(dtype, scalar)?], lanes.extent()));
        Ok(())
    }

    pub(super) fn cast(
        &mut self,
        op: Op,
        dst: Typed,
        dtype: DType,
        src: Read,
        mode: RoundMode,
        lanes: Lanes,
    ) {
        let mode = Mode::Round(mode);
        let call = VectorCall::new(op, dtype, dst.address, [tensor(src)], lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, mode, ..call });
    }

    pub(super) fn compare(
        &mut self,
        op: Op,
        dst: Typed,
        dtype: DType,
        a: Operand,
        b: Operand,
        mode: CmpMode,
        lanes: Lanes,
    ) -> Result<()> {
        let mode = Mode::Compare(mode);
        let sources = [self.source(dtype, a)?, self.source(dtype, b)?];
        let call = VectorCall::new(op, dtype, dst.address, sources, lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, mode, ..call });
        Ok(())
    }

    pub(super) fn select(
        &mut self,
        dtype: DType,
        dst: Address,
        bits: Operand,
        a: Operand,
        b: Operand,
        mode: SelMode,
        lanes: Lanes,
    ) -> Result<()> {
        let mode = Mode::Select(mode);
        let sources = [self.source(dtype, a)?, self.source(dtype, b)?, self.source(dtype, bits)?];
        self.core
            .issue(VectorCall { mode, ..VectorCall::new(Op::Select, dtype, dst, sources, lanes.extent()) });
        Ok(())
    }

    /// Also scatters. `base` is a `uint32_t` that is added to each of the `offsets`.
    pub(super) fn gather(
        &mut self,
        op: Op,
        dtype: DType,
        dst: Address,
        src: Read,
        offsets: Read,
        base: RawPointer,
        lanes: Lanes,
    ) -> Result<()> {
        let sources = [tensor(src), tensor(offsets), self.scalar(DType::UInt32, base)?];
        self.core.issue(VectorCall::new(op, dtype, dst, sources, lanes.extent()));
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
        self.core.issue(VectorCall::new(
            Op::GatherMask,
            dtype,
            dst,
            [tensor(src), tensor(pattern)],
            lanes.extent(),
        ))
    }

    /// The same with one of the built-in patterns.
    pub(super) fn gather_fixed_mask(
        &mut self,
        dtype: DType,
        dst: Address,
        src: Read,
        pattern: u8,
        lanes: Lanes,
    ) -> u64 {
        let call = VectorCall::new(Op::GatherMask, dtype, dst, [tensor(src)], lanes.extent());
        self.core.issue(VectorCall { mode: Mode::Pattern(pattern), ..call })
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
        let call = VectorCall::new(op, dtype, dst, [tensor(src)], lanes.extent());
        let mode = Mode::Order(if with_index { ReduceOrder::ValueIndex } else { ReduceOrder::OnlyValue });
        self.core.issue(VectorCall { output: work, mode, ..call });
    }

    /// Reduces each repeat, data block or pair.
    pub(super) fn reduce_parts(
        &mut self,
        op: Op,
        dst: Typed,
        dtype: DType,
        src: Read,
        order: ReduceOrder,
        lanes: Lanes,
    ) {
        let call = VectorCall::new(op, dtype, dst.address, [tensor(src)], lanes.extent());
        self.core.issue(VectorCall { dst_dtype: dst.dtype, mode: Mode::Order(order), ..call });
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
}
