//! The rows behind the library functions, which have scratch and options beside their operands.

use ascend_device::DType;
use ascend_device::isa::{Address, Extent, Mode, Op, Options, Scratch, StatedScratch, VectorCall};
use cxx_base::diagnostic::Result;

use super::vector::{Operand, Read, Rows, Typed, tensor};
use crate::binding::record;
use crate::instance::Instance;

record! {
    /// Where a library function works, and its template arguments. [`Options`] says what those mean.
    pub(super) struct Setting as __Setting {
        /// Otherwise it takes the stack.
        has_buffer: bool,
        buffer: Option<Address>,
        bytes: u32,
        reuses_source: bool = false,
        is_precise: bool = false,
        is_fast: bool = false,
        /// Negative if there is none.
        rows_at_once: i32 = -1,
        /// Whether the next three hold, which are those of a [`StatedScratch`].
        is_stated: bool = false,
        asked: u32 = 0,
        needed: u32 = 0,
        used: u32 = 0,
    }
}

impl Setting {
    pub fn scratch(&self) -> Scratch {
        if self.has_buffer {
            Scratch::Buffer { address: self.buffer, bytes: self.bytes }
        } else {
            Scratch::Stack
        }
    }

    pub fn options(&self) -> Options {
        let &Self { reuses_source, is_precise, is_fast, asked, needed, used, .. } = self;
        let stated = self.is_stated.then_some(StatedScratch { asked, needed, used });
        Options {
            reuses_source,
            is_precise,
            is_fast,
            rows_at_once: self.rows_at_once.try_into().ok(),
            stated,
        }
    }

    fn apply(self, call: VectorCall) -> VectorCall {
        VectorCall { scratch: self.scratch(), options: self.options(), ..call }
    }
}

impl Instance {
    /// An element-wise function of up to three sources.
    pub(super) fn function(
        &mut self,
        op: Op,
        dst: Typed,
        dtype: DType,
        (a, b, c): (Operand, Operand, Operand),
        count: u32,
        setting: Setting,
    ) -> Result<()> {
        let sources = [self.source(dtype, a)?, self.source(dtype, b)?, self.source(dtype, c)?];
        let call = VectorCall::new(op, dtype, dst.address, sources, Extent::Count(count));
        self.core.issue(setting.apply(VectorCall { dst_dtype: dst.dtype, ..call }));
        Ok(())
    }

    /// A function of a matrix. [`Op`] says what its further output is.
    #[expect(clippy::too_many_arguments, reason = "a row has a parameter for each operand")]
    pub(super) fn matrix_function(
        &mut self,
        op: Op,
        dst: Typed,
        src: Read,
        output: Option<Address>,
        by_column: bool,
        rows: Rows,
        setting: Setting,
    ) {
        let call = VectorCall::new(op, dst.dtype, dst.address, [tensor(src)], rows.extent());
        let mode = if by_column { Mode::ByColumn } else { Mode::Usual };
        self.core.issue(setting.apply(VectorCall { output, mode, ..call }));
    }

    pub(super) fn rms_norm(
        &mut self,
        dst: Typed,
        src: Read,
        gamma: Read,
        epsilon: Operand,
        rows: Rows,
        setting: Setting,
    ) -> Result<()> {
        let sources = [tensor(src), tensor(gamma), self.source(dst.dtype, epsilon)?];
        self.core.issue(setting.apply(VectorCall::new(
            Op::RmsNorm,
            dst.dtype,
            dst.address,
            sources,
            rows.extent(),
        )));
        Ok(())
    }

    /// Checks a function that the header makes of other instructions, and spoils what it takes of the stack.
    pub(super) fn composite(&mut self, op: Op, dtype: DType) {
        self.core.issue(VectorCall::new(op, dtype, self.core.stack().address, [], Extent::Count(0)));
    }

    /// Its size is that of the last buffer.
    pub(super) fn pop_stack(&mut self) -> Address {
        let stack = self.core.stack();
        self.thread.second_result = stack.bytes as u32;
        stack.address
    }
}
