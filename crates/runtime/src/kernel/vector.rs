//! The intrinsics behind the vector instructions.

use ascend_device::isa::{Address, Extent, Mask, Op, SetVectorRegister, Source, Stride, VectorCall};
use ascend_device::{BLOCK_BYTES, Memory};
use cxx_base::diagnostic::Result;
use cxx_vm::{Pointer, Scalar, Trap};

use super::instance::{Instance, MAX_ARGUMENTS, pointer_to};
use crate::dtypes::scalar_of;
use crate::intrinsics::Intrinsic;

impl Instance {
    pub(super) fn vector_call(&mut self, arguments: &[u64; MAX_ARGUMENTS]) -> Result<u64> {
        let [
            name,
            scalar,
            dst_scalar,
            mode,
            dst,
            a,
            b,
            c,
            output0,
            output1,
            form,
            low,
            high,
            repeats,
            ref strides @ ..,
        ] = *arguments;
        let name = self.thread.memory.text(name).map_err(|trap| self.trap(&trap))?;
        let Ok(op) = name.parse::<Op>() else { return Err(self.trap(&Trap::Refused(name))) };
        let by_mask = |mask| {
            let stride = |number: usize| Stride {
                block: strides[2 * number] as u16,
                repeat: strides[2 * number + 1] as u16,
            };
            Extent::Repeats { mask, repeats: repeats as u32, strides: core::array::from_fn(stride) }
        };
        // The library's `__Extent`.
        let extent = match form {
            0 => Extent::Count(low as u32),
            1 => by_mask(Mask::Lanes(low)),
            2 => by_mask(Mask::Bits([low, high])),
            3 => by_mask(Mask::Register),
            _ => Extent::Rows { rows: low as u32, columns: high as u32, pitch: repeats as u32 },
        };
        let dtype = self.dtype(scalar)?;
        let output = |pointer| (pointer != 0).then(|| self.address(pointer)).transpose();
        // Only `Gather` has a scalar in third place: its base address.
        let sources = [
            self.source(a, scalar_of(dtype))?,
            self.source(b, scalar_of(dtype))?,
            self.source(c, Scalar::U32)?,
        ];
        Ok(self.core.issue(VectorCall {
            op,
            dtype,
            dst_dtype: self.dtype(dst_scalar)?,
            dst: self.address(dst)?,
            sources,
            outputs: [output(output0)?, output(output1)?],
            mode: mode as u32,
            extent,
        }))
    }

    fn source(&self, pointer: u64, scalar: Scalar) -> Result<Source> {
        Ok(match Pointer::from_bits(pointer) {
            // Either the instruction has no such source, or the device reports a tensor with no buffer.
            Pointer::Null => {
                Source::Tensor(Address::Local { memory: Memory::Ub, offset: 0, buffer: Some(u16::MAX) })
            }
            Pointer::Stack { .. } => Source::Scalar(
                self.data_of(self.thread.memory.load(pointer, scalar).map_err(|trap| self.trap(&trap))?),
            ),
            _ => Source::Tensor(self.address(pointer)?),
        })
    }

    /// `what` is the library's `__VectorSetting`, or the bytes that it borrows from the top of UB.
    pub(super) fn vector_setting(
        &self,
        intrinsic: cxx_base::IntrinsicId,
        &[what, low, high, ..]: &[u64; MAX_ARGUMENTS],
    ) -> u64 {
        match what {
            _ if intrinsic == Intrinsic::TopOfUb => {
                let offset =
                    self.core.chip().capacity(Memory::Ub).saturating_sub(what) / BLOCK_BYTES * BLOCK_BYTES;
                return pointer_to(Address::local(Memory::Ub, offset));
            }
            0 => self.core.issue(SetVectorRegister::Mask { high, low }),
            1 if low != 0 => self.core.issue(SetVectorRegister::MaskCount),
            1 => self.core.issue(SetVectorRegister::MaskNorm),
            _ => self.core.issue(SetVectorRegister::DeqScale(f32::from_bits(low as u32))),
        }
        0
    }
}
