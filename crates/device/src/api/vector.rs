//! Vector instructions, in their count form.

use super::LocalTensor;
use crate::dtype::Element;
use crate::isa::Add;
use crate::machine::Core;

impl Core {
    /// `Add(dst, src0, src1, count)`. Floats round to nearest even and integers wrap.
    pub fn add<T: Element>(
        &self,
        dst: LocalTensor<T>,
        src0: LocalTensor<T>,
        src1: LocalTensor<T>,
        count: u32,
    ) -> impl Future<Output = ()> {
        self.issue_typed(Add {
            dtype: T::DTYPE,
            dst: dst.address,
            sources: [src0.address, src1.address],
            count,
        });
        self.pause()
    }
}
