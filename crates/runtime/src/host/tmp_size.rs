//! The host's `Get…TmpSize` and `Get…TmpBufferFactorSize`, whose figures are the device's.

use alloc::string::String;

use ascend_device::isa::{Options, TmpSize, Usage, tmp_size};
use cxx_vm::Thread;

use super::Services;
use crate::binding::{enumeration, record};

record! {
    /// The fields of a [`Usage`] that the host's functions are told.
    pub(crate) struct SizeQuery as __SizeQuery {
        size: u32,
        rows: u32 = 1,
        columns: u32 = 1,
        reuses_source: bool = false,
        by_column: bool = false,
        is_precise: bool = false,
        is_integer: bool = false,
        has_scalar: bool = false,
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Figure {
    Most,
    Least,
    Factor,
    Extra,
}

enumeration!(Figure as enum class __Figure {
    Most => Figure::Most,
    Least => Figure::Least,
    Factor => Figure::Factor,
    Extra => Figure::Extra,
});

impl Services {
    /// `function` is the name of an `Op`. A figure wraps at 32 bits, as the real ones do.
    pub(crate) fn tmp_size(
        &mut self,
        _: &mut Thread,
        function: String,
        query: SizeQuery,
        figure: Figure,
    ) -> u32 {
        let SizeQuery { size, rows, columns, reuses_source, by_column, is_precise, is_integer, has_scalar } =
            query;
        let usage = |op| Usage {
            op,
            arch: self.chip.arch,
            size: size.clamp(1, 8).into(),
            is_integer,
            rows: rows.min(1 << 20).into(),
            columns: columns.into(),
            by_column,
            has_scalar,
            options: Options { reuses_source, is_precise, ..Options::default() },
        };
        let sizes = function.parse().map_or_else(|_| TmpSize::default(), |op| tmp_size(&usage(op)));
        let bytes = match figure {
            Figure::Most => sizes.most,
            Figure::Least => sizes.least,
            Figure::Factor => sizes.factor,
            Figure::Extra => sizes.extra,
        };
        bytes as u32
    }
}
