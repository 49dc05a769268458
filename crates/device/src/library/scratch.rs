//! Which bytes of its scratch each library function works in, from its code in `impl/adv_api/detail`.

use super::sizes::{fold_point, power_tensors};
use super::{Options, Usage, tmp_size};
use crate::chip::{Arch, Chip, Memory, REPEAT_BYTES};
use crate::opcode::Op;
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

/// On A2 the last bytes of UB hold a message to the cube core.
const KFC_MESSAGE_BYTES: u64 = 128;

/// Where the stack ends: the UB that a function takes when it is given no buffer (`kernel_pop_stack_buffer.h`).
pub(crate) fn stack_end(chip: &Chip) -> u64 {
    match chip.arch {
        Arch::Dav2201 => chip.capacity(Memory::Ub).saturating_sub(KFC_MESSAGE_BYTES),
        Arch::Dav3510 => chip.usable_ub(),
        _ => chip.capacity(Memory::Ub),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layout {
    Unused,
    /// It divides the count by a step that it works out from the size, and then touches nothing.
    Measured,
    /// After `constants` bytes it cuts the rest into equal `tensors`, whose length in elements of `size` bytes is a
    /// multiple of `granule`. That length is its step through the input.
    Cut {
        constants: u64,
        tensors: u64,
        size: u64,
        granule: u64,
    },
    /// It needs `least` bytes, and works in the first `most` if it has them.
    Front {
        least: u64,
        most: u64,
    },
}

impl Layout {
    /// With less it divides by zero, or runs past the end.
    pub fn least(self) -> u64 {
        match self {
            Self::Unused => 0,
            Self::Measured => 32 * 4,
            Self::Cut { constants, tensors, size, granule } => constants + tensors * size * granule,
            Self::Front { least, .. } => least,
        }
    }

    /// What a call on `count` elements writes of a scratch of `bytes`, which are at least [`Self::least`].
    pub fn written(self, bytes: u64, count: u64) -> [Span; 2] {
        match self {
            Self::Unused | Self::Measured => [Span::default(); 2],
            Self::Cut { constants, tensors, size, granule } => {
                let step = (bytes - constants) / size / tensors / granule * granule;
                let cut =
                    Span { start: constants, len: step.min(count) * size, pitch: step * size, rows: tensors };
                [Span::run(0, constants), cut]
            }
            Self::Front { most, .. } => [Span::run(0, most.min(bytes)), Span::default()],
        }
    }
}

/// The 310B's library is not published, and is taken to be A2's.
pub(crate) fn layout(usage: &Usage) -> Layout {
    use Op::*;
    if let Some(stated) = usage.options.stated {
        return Layout::Front { least: stated.needed.into(), most: stated.used.into() };
    }
    let cut = |tensors, size, granule| match tensors {
        0 => Layout::Unused,
        _ => Layout::Cut { constants: 0, tensors, size, granule },
    };
    // Most widen halves, and so work in tensors of floats for both types.
    let floats = |half, float| cut(usage.by_type(half, float), 4, 32);
    let documented = tmp_size(usage);
    let as_documented = Layout::Front { least: documented.least, most: documented.most };
    let is_310p = usage.arch == Arch::Dav2002;
    let is_precise = usage.options.is_precise;
    match usage.op {
        // 255 repeats.
        Fill => Layout::Front { least: BLOCK_BYTES, most: 255 * REPEAT_BYTES },
        Mean if usage.size == 2 && is_precise && !usage.is_on_950() => as_documented,
        Sum | Mean if usage.columns * usage.size > REPEAT_BYTES => as_documented,
        // On the 950 the rest work in registers.
        Sin | Cos | Power if usage.is_on_950() && is_precise => as_documented,
        TaylorExp if usage.is_on_950() => cut(1, 4, 8),
        _ if usage.is_on_950() => Layout::Unused,

        Tanh | Sinh | Acosh | Atanh => floats(2, 1),
        Asin | Acos | Cosh => floats(3, 2),
        Asinh => floats(3, 3),
        Atan => floats(6, 5),
        Tan => floats(5, 4),
        Erf => floats(4, 3),
        Erfc => floats(8, 7),
        Sin | Cos => floats(4, 3 - usage.reused()),
        Lgamma => floats(13, 8 - usage.reused()),
        Digamma => floats(8, 7 - usage.reused()),
        Ceil | Trunc | Fmod if usage.is_float() && !is_310p => Layout::Measured,
        Ceil | Trunc => floats(1, 1),
        Fmod => floats(4, 1),
        Round if is_310p => floats(2, 1),
        Floor | Round | Log2 => floats(1, 0),
        Frac | LibraryAxpy => floats(2, 0),
        ReGlu => floats(3, 0),
        GeGLU => cut(usage.by_type(2, 0), 4, 16),
        SwiGLU => cut(usage.by_type(3, 0), 4, 16),
        TaylorExp => cut(usage.by_type(4, 3 - usage.reused()), 4, 8),
        Sigmoid => cut(1, usage.size, BLOCK_BYTES / usage.size),
        Xor => cut(1, usage.size, 32),
        Sign => cut(3, usage.size, 32),
        FasterGelu | Gelu | FasterGeluV2 => {
            let tensors = 1 + u64::from(usage.op != FasterGelu) + u64::from(usage.op == FasterGeluV2);
            if is_precise && !usage.is_float() {
                cut(tensors + 1, 4, 32)
            } else {
                cut(tensors, usage.size, 32)
            }
        }
        Power => {
            let constants = if usage.is_integer { 0 } else { REPEAT_BYTES };
            Layout::Cut { constants, tensors: power_tensors(usage), size: 4, granule: 32 }
        }
        SoftMax | LogSoftMax => {
            // Each row has a data block for its maximum, a repeat to reduce in, and its halves as floats.
            let per_row = BLOCK_BYTES + REPEAT_BYTES + usage.by_type(4 * usage.columns, 0);
            let rows = usage.options.rows_at_once.map(|rows| u64::from(rows).min(usage.rows));
            Layout::Front { least: rows.unwrap_or(1) * per_row, most: rows.unwrap_or(usage.rows) * per_row }
        }
        RowSum | RowMean | RowMax | RowMin | RowProduct | RowAny | RowAll => {
            let bytes = match usage.op {
                _ if usage.by_column && usage.rows == 1 => 0,
                _ if usage.by_column => documented.least,
                // The extremes fold a row of several data blocks in the scratch. Sums do that only across repeats.
                _ if usage.columns * usage.size <= BLOCK_BYTES => 0,
                RowSum | RowMean | RowProduct if usage.columns * usage.size <= REPEAT_BYTES => 0,
                RowSum | RowMean => documented.least.min(usage.rows * fold_point(usage.columns) * 4),
                _ => documented.least,
            };
            Layout::Front { least: bytes, most: bytes }
        }
        RmsNorm => {
            // Each row's sum, its squares, and its halves as floats.
            let rows = usage.options.rows_at_once.map_or(1, u64::from).min(usage.rows);
            let bytes = 4 * (rows.next_multiple_of(8) + usage.by_type(2, 1) * rows * usage.columns);
            Layout::Front { least: bytes, most: bytes }
        }
        Broadcast | CumSum => as_documented,
        _ => Layout::Unused,
    }
}

/// Whether it takes up the offer of `isReuseSource`, and so leaves other values in its source.
pub(crate) fn spoils_source(usage: &Usage) -> bool {
    if usage.options.stated.is_some() {
        return usage.options.reuses_source;
    }
    let options = Options { reuses_source: false, ..usage.options };
    usage.options.reuses_source && layout(usage).least() < layout(&Usage { options, ..*usage }).least()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_least_that_the_host_asks_for_is_enough() {
        for arch in [Arch::Dav2002, Arch::Dav2201, Arch::Dav3510] {
            for op in Op::ALL.iter().copied().filter(|op| *op != Op::Fill) {
                for flags in 0..32_u8 {
                    let is_set = |bit: u8| flags >> bit & 1 == 1;
                    let options =
                        Options { reuses_source: is_set(0), is_precise: is_set(1), ..Options::default() };
                    let usage = Usage {
                        op,
                        arch,
                        size: if is_set(2) { 2 } else { 4 },
                        is_integer: false,
                        rows: 24,
                        columns: 200,
                        by_column: is_set(3),
                        has_scalar: is_set(4),
                        options,
                    };
                    assert!(layout(&usage).least() <= tmp_size(&usage).least, "{usage:?}");
                }
            }
        }
    }

    #[test]
    fn a_short_input_touches_only_the_start_of_each_tensor() {
        let layout = Layout::Cut { constants: 256, tensors: 4, size: 4, granule: 32 };
        assert_eq!(layout.written(4096, 100)[1], Span { start: 256, len: 400, pitch: 896, rows: 4 });
        assert_eq!(layout.written(768, 100)[1], Span { start: 256, len: 128, pitch: 128, rows: 4 });
    }
}
