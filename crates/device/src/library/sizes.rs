//! The figures of the host's `Get…TmpSize` and `Get…TmpBufferFactorSize`, from `impl/adv_api/tiling`.

use super::Usage;
use crate::chip::{Arch, REPEAT_BYTES};
use crate::opcode::Op;
use crate::units::BLOCK_BYTES;

/// In bytes, but for the `factor`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TmpSize {
    /// More than this makes it no faster.
    pub most: u64,
    pub least: u64,
    /// `maxLiveNodeCount`: how many times its input it needs to work in one pass.
    pub factor: u64,
    /// `extraBuf`, which comes on top of that.
    pub extra: u64,
}

impl TmpSize {
    fn exactly(bytes: u64) -> Self {
        Self { most: bytes, least: bytes, ..Self::default() }
    }
}

pub fn tmp_size(usage: &Usage) -> TmpSize {
    use Op::*;
    let elements = usage.elements();
    let bytes = elements * usage.size;
    // The usual figures: so many times the input, counted as at least one repeat.
    let times = |factor| TmpSize {
        most: factor * bytes.max(REPEAT_BYTES),
        least: factor * REPEAT_BYTES,
        factor,
        extra: 0,
    };
    let usual = |half, float| times(usage.by_type(half, float));
    let as_floats = (4 * elements).max(REPEAT_BYTES);
    match usage.op {
        Sigmoid | Xor => times(1),
        Asinh | Sign => times(3),
        Tanh | Sinh | Atanh => usual(4, 1),
        Asin | Acos | Cosh => usual(6, 2),
        Atan => usual(12, 5),
        Tan => usual(10, 4),
        Erf => usual(8, 3),
        Erfc => usual(16, 7),
        Ceil | Trunc => usual(2, 1),
        Floor => usual(2, 0),
        Frac | GeGLU => usual(4, 0),
        Fmod => usual(8, 1),
        SwiGLU => usual(6, 0),
        Round if usage.arch == Arch::Dav2201 => usual(1, 0),
        Round if usage.arch == Arch::Dav2002 => usual(2, 1),
        Acosh => {
            TmpSize { most: (usual(2, 1).factor * elements).max(REPEAT_BYTES) * usage.size, ..usual(2, 1) }
        }
        LibraryAxpy => TmpSize { factor: usual(4, 1).factor, ..usual(4, 0) },
        Sin | Cos if usage.options.is_precise => TmpSize {
            factor: usage.by_type(4, 2),
            extra: usage.by_type(0, BLOCK_BYTES),
            ..TmpSize::exactly(8 * elements.next_multiple_of(32) + BLOCK_BYTES)
        },
        Sin | Cos => TmpSize { factor: usual(8, 3).factor, ..usual(8, 3 - usage.reused()) },
        Lgamma if usage.is_on_950() => {
            TmpSize { factor: usual(13, 8).factor, ..TmpSize::exactly(4 * elements) }
        }
        Lgamma => TmpSize { factor: usual(13, 8).factor, ..usual(26, 8 - usage.reused()) },
        Digamma if usage.is_on_950() => usual(4, 0),
        Digamma => TmpSize { factor: usual(16, 7).factor, ..usual(16, 7 - usage.reused()) },
        Log2 if usage.size == 2 => TmpSize { most: as_floats, least: REPEAT_BYTES, ..times(2) },
        TaylorExp => {
            let tensors = usage.by_type(4, 3 - usage.reused());
            TmpSize { most: tensors * as_floats, least: tensors * REPEAT_BYTES, ..usual(8, 3) }
        }
        Gelu | FasterGelu | FasterGeluV2 => TmpSize { most: 3 * as_floats, ..times(3) },
        ReGlu if usage.is_float() => TmpSize::exactly(REPEAT_BYTES),
        ReGlu => times(6),
        ClampMax | ClampMin => {
            let least = usage.by_type(128, 64);
            TmpSize { most: elements.max(least), least, ..times(1) }
        }
        Power => power(usage),
        Sum => {
            let repeats = (usage.columns * usage.size).div_ceil(REPEAT_BYTES);
            TmpSize::exactly(whole_blocks(repeats * usage.size))
        }
        Mean => TmpSize { factor: 1, ..TmpSize::exactly(mean(usage)) },
        RowSum | RowMean | RowMax | RowMin | RowProduct | RowAny | RowAll => {
            TmpSize::exactly(by_pattern(usage))
        }
        SoftMax | LogSoftMax => soft_max(usage),
        RmsNorm => TmpSize {
            most: 4
                * (usage.by_type(2, 1) * elements + usage.rows.next_multiple_of(BLOCK_BYTES / usage.size)),
            least: 4 * usage.by_type(2, 1) * usage.columns + BLOCK_BYTES,
            ..TmpSize::default()
        },
        Broadcast => broadcast(usage),
        CumSum => cumulative_sum(usage),
        _ => TmpSize::default(),
    }
}

fn whole_blocks(bytes: u64) -> u64 {
    bytes.next_multiple_of(BLOCK_BYTES)
}

/// How many tensors of 32-bit elements `Power` keeps before the 950.
pub(super) fn power_tensors(usage: &Usage) -> u64 {
    let on_a2 = match usage.size {
        _ if usage.is_integer => 6 + u64::from(usage.has_scalar),
        4 => 4 + u64::from(usage.has_scalar),
        _ => 7,
    };
    on_a2 + u64::from(usage.arch == Arch::Dav2002)
}

fn power(usage: &Usage) -> TmpSize {
    if usage.is_on_950() {
        let tensors = if usage.is_integer { 0 } else { 3 };
        let factor = tensors * usage.by_type(2, 1);
        return TmpSize { factor, ..TmpSize::exactly(tensors * 4 * usage.elements()) };
    }
    let has_it = matches!(usage.arch, Arch::Dav2002 | Arch::Dav2201);
    let tensors = if has_it { power_tensors(usage) } else { 0 };
    let factor = if usage.is_integer { tensors } else { tensors * usage.by_type(2, 1) };
    let extra = if usage.is_integer { 0 } else { REPEAT_BYTES };
    let input = (usage.elements() * usage.size).max(usage.by_type(REPEAT_BYTES / 2, REPEAT_BYTES));
    TmpSize { most: factor * input + extra, least: tensors * REPEAT_BYTES + extra, factor, extra }
}

/// It counts one byte for each repeat's sum, whatever the type.
fn mean(usage: &Usage) -> u64 {
    let widens = usage.size == 2 && usage.options.is_precise;
    let sums = whole_blocks((usage.columns * if widens { 4 } else { usage.size }).div_ceil(REPEAT_BYTES));
    if widens { sums + 2 * whole_blocks(2 * usage.columns) } else { sums }
}

/// Where a reduction folds `length` first: the largest power of two below it, or 1.
pub(super) fn fold_point(length: u64) -> u64 {
    1 << (length.max(2) - 1).ilog2()
}

fn by_pattern(usage: &Usage) -> u64 {
    let Usage { op, rows, columns, by_column, .. } = *usage;
    let size = if matches!(op, Op::RowSum | Op::RowMean) { 4 } else { usage.size };
    let row_bytes = columns * size;
    // The halving of a power of two is left out where there is one row.
    let half_row = if rows > 1 { fold_point(columns) } else { 1 << columns.max(1).ilog2() };
    match op {
        Op::RowAny | Op::RowAll if size == 1 && !by_column => 2 * whole_blocks(columns) + rows * BLOCK_BYTES,
        Op::RowProduct if usage.options.reuses_source && !by_column => REPEAT_BYTES,
        _ if usage.options.reuses_source => 0,
        _ if by_column => fold_point(rows) * whole_blocks(row_bytes),
        Op::RowSum | Op::RowMean if row_bytes <= REPEAT_BYTES => 0,
        Op::RowSum | Op::RowMean => rows * half_row * size,
        Op::RowProduct => 4 * half_row.max(8) + rows * BLOCK_BYTES + REPEAT_BYTES,
        _ if row_bytes <= BLOCK_BYTES => 0,
        _ if row_bytes < REPEAT_BYTES => rows * BLOCK_BYTES,
        _ => rows * REPEAT_BYTES,
    }
}

fn soft_max(usage: &Usage) -> TmpSize {
    let Usage { rows, columns, .. } = *usage;
    let per_block = BLOCK_BYTES / usage.size;
    let per_row = per_block + columns + 64;
    let (most, least) = if usage.is_on_950() {
        let floor = rows * (8 + columns) + 256 + rows.next_multiple_of(8);
        (floor.max(rows * per_row), floor.max(rows * (per_block + columns)))
    } else {
        (rows * per_row, per_row)
    };
    TmpSize { most: 4 * most, least: 4 * least, ..TmpSize::default() }
}

/// The rows and columns are the destination's. A plain copy has one column, and the spread of one element one row.
fn broadcast(usage: &Usage) -> TmpSize {
    let Usage { rows, columns, by_column, .. } = *usage;
    let sources = if by_column { columns } else { rows };
    // Bytes are spread as halves.
    let widened = match usage.size {
        1 => whole_blocks(2 * sources) + whole_blocks(2 * usage.elements()),
        _ => 0,
    };
    let size = usage.size.max(2);
    let per_block = BLOCK_BYTES / size;
    let (most, least) = match usage.arch {
        _ if rows == 1 || columns == 1 => {
            return TmpSize::exactly(if usage.size == 1 { widened + BLOCK_BYTES } else { 0 });
        }
        Arch::Dav2002 | Arch::Dav2201 if by_column => (BLOCK_BYTES, BLOCK_BYTES),
        Arch::Dav2002 => (BLOCK_BYTES + usage.elements() * size, BLOCK_BYTES * (1 + columns.div_ceil(8))),
        Arch::Dav2201 => {
            let ragged_row = if columns.is_multiple_of(per_block) { 0 } else { whole_blocks(columns * size) };
            (
                rows.next_multiple_of(8) * BLOCK_BYTES + rows * ragged_row,
                per_block * (BLOCK_BYTES + ragged_row),
            )
        }
        _ => return TmpSize::default(),
    };
    TmpSize { most: most + widened, least: least + widened, ..TmpSize::default() }
}

/// Along the last axis it transposes 16 rows at a time.
fn cumulative_sum(usage: &Usage) -> TmpSize {
    if usage.by_column {
        return TmpSize::exactly(if usage.size == 2 { 4 * usage.elements() } else { 0 });
    }
    let per_row = usage.columns * usage.size * if usage.size == 2 { 3 } else { 2 };
    TmpSize { most: usage.rows.next_multiple_of(16) * per_row, least: 16 * per_row, ..TmpSize::default() }
}

#[cfg(test)]
mod tests {
    use super::super::Options;
    use super::*;

    fn usage(op: Op, arch: Arch, size: u64, [rows, columns]: [u64; 2]) -> Usage {
        let options = Options::default();
        Usage {
            op,
            arch,
            size,
            is_integer: false,
            rows,
            columns,
            by_column: false,
            has_scalar: false,
            options,
        }
    }

    fn bounds(usage: Usage) -> [u64; 2] {
        let size = tmp_size(&usage);
        [size.most, size.least]
    }

    #[test]
    fn element_wise_functions_ask_for_a_multiple_of_their_input() {
        let of = |op, size, count| bounds(usage(op, Arch::Dav2201, size, [1, count]));
        assert_eq!(of(Op::Tanh, 4, 1024), [4096, 256]);
        assert_eq!(of(Op::Tanh, 2, 8), [1024, 1024]);
        assert_eq!(of(Op::Sin, 2, 1024), [16384, 2048]);
        assert_eq!(of(Op::Acosh, 4, 8), [1024, 256]);
        assert_eq!(of(Op::Gelu, 2, 1024), [12288, 768]);
        assert_eq!(of(Op::Log2, 2, 1024), [4096, 256]);
        assert_eq!(of(Op::ClampMax, 2, 1000), [1000, 128]);
        assert_eq!([of(Op::Log, 2, 1024), of(Op::Floor, 4, 1024), of(Op::Silu, 2, 1024)], [[0; 2]; 3]);
    }

    #[test]
    fn some_figures_depend_on_the_chip() {
        let on_each = |op, size| {
            [Arch::Dav2002, Arch::Dav2201, Arch::Dav3510].map(|arch| bounds(usage(op, arch, size, [1, 1024])))
        };
        assert_eq!(on_each(Op::Power, 4), [[20736, 1536], [16640, 1280], [12288, 12288]]);
        assert_eq!(on_each(Op::Power, 2), [[33024, 2304], [28928, 2048], [12288, 12288]]);
        assert_eq!(on_each(Op::Round, 2), [[4096, 512], [2048, 256], [0, 0]]);
    }

    #[test]
    fn functions_of_a_matrix_go_by_its_shape() {
        let of = |op, shape| usage(op, Arch::Dav2201, 4, shape);
        assert_eq!(bounds(of(Op::SoftMax, [8, 128])), [6400, 800]);
        assert_eq!(bounds(of(Op::Sum, [4, 1000])), [64, 64]);
        assert_eq!(bounds(of(Op::RowSum, [4, 256])), [2048; 2]);
        assert_eq!(bounds(of(Op::RowSum, [1, 256])), [1024; 2]);
        assert_eq!(bounds(Usage { by_column: true, ..of(Op::RowMax, [16, 12]) }), [512; 2]);
        assert_eq!(bounds(of(Op::Broadcast, [16, 12])), [1536, 768]);
    }
}
