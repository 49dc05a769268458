//! Which mistake an access past a tensor's end is, judged by its numbers.

use ascend_device::isa::Op;
use ascend_device::record::{Call, Overrun, Site, Span};
use ascend_device::{BLOCK_BYTES, Memory};
use ascend_spec::text::{Grouped, Text, text};

use super::spelling::{has_two_vector_cores, is_sized_in_bytes, narrow_sizeof};
use super::{Advice, Scene};

/// What the vector unit takes from each operand in one repeat.
const REPEAT_BYTES: u64 = 256;

#[derive(Clone, Copy)]
pub(super) enum Mistake {
    /// `InitBuffer` is given as many bytes as the buffer needs elements.
    SizeInElements,
    /// The count of elements has been multiplied by their size.
    CountInBytes,
    /// `blockLen` of `DataCopyParams` is not in data blocks.
    LengthNotInBlocks,
    /// The buffer is sized for another type, such as the source of the `Cast` whose result it takes.
    SizedForNarrowerType,
    /// A reduction writes an index beside each extreme.
    WithIndices,
    /// One source of an instruction has less than the others.
    NoBroadcast,
    /// The last repeat has more lanes than there are elements.
    WholeRepeats,
    /// The length has been rounded up to whole data blocks.
    WholeBlocks,
    /// The rows would fit if UB did not pad each.
    PaddedRows,
    /// A gap is given as the distance from one row's start to the next one's.
    PitchAsGap,
    /// The rows would fit if they lay closer.
    WideGap,
    TooManyRows,
    /// The base of a gather is the tensor's own address.
    AddressAsBase,
    /// An index, or the offset of a gather.
    Index,
    /// The index of a slice has been multiplied by the elements' size.
    OffsetInBytes,
    OffsetTwice,
    /// The vector cores of a mix kernel have taken shares that are sized for its blocks.
    ShareOfBlock,
    StartsOutside,
    /// It starts inside, and its length alone would fit.
    Tail,
    TooLong,
}

/// The numbers of an overrun, in bytes from its tensor's start.
#[derive(Clone, Copy)]
struct Numbers {
    rows: Span,
    size: u64,
    /// How far the furthest of the folded accesses goes.
    needed: u64,
    element: u64,
}

impl Numbers {
    fn of(call: Call, overrun: &Overrun) -> Self {
        let rows = overrun.rows;
        let element = overrun.element_size.unwrap_or(1);
        Self {
            rows,
            size: overrun.size,
            needed: overrun.size + overrun.furthest,
            element: if is_scalar(call) && rows.len <= 8 { rows.len } else { element },
        }
    }

    fn length(self) -> u64 {
        self.rows.end() - self.rows.start
    }

    fn gap(self) -> u64 {
        self.rows.pitch.saturating_sub(self.rows.len)
    }

    /// Whether the rows would fit if they started `pitch` apart.
    fn fit_at(self, pitch: u64) -> bool {
        Span { pitch, ..self.rows }.end() <= self.size
    }

    /// Whether the accesses would just fill the tensor if they were `factor` times smaller.
    fn is_too_large_by(self, factor: u64) -> bool {
        let meant = self.needed.div_ceil(factor.max(1));
        factor > 1 && (meant == self.size || meant.next_multiple_of(BLOCK_BYTES) == self.size)
    }

    fn elements(self, bytes: u64) -> Grouped {
        Grouped(bytes / self.element)
    }
}

fn is_scalar(call: Call) -> bool {
    use Call::{Dereference, GetValue, ScalarAtomic, SetValue, Subscript, UncachedRead, UncachedWrite};
    matches!(
        call,
        GetValue | SetValue | Subscript | Dereference | UncachedRead | UncachedWrite | ScalarAtomic
    )
}

fn is_vector(call: Call) -> bool {
    matches!(call, Call::Add | Call::Vector(_))
}

/// Whether it takes an element of each of two tensors for each result.
fn is_binary(call: Call) -> bool {
    use Op::{Add, And, Compare, Div, FusedMulAdd, Max, Min, Mul, MulAddDst, Or, Select, Sub};
    matches!(
        call,
        Call::Add
            | Call::Vector(
                Add | Sub | Mul | Div | Max | Min | And | Or | Compare | Select | MulAddDst | FusedMulAdd
            )
    )
}

/// `None` if another overrun tells the same mistake better: an earlier one of its tensor, or the local end of its copy.
pub(super) fn judge(scene: Scene, site: Site, overrun: &Overrun) -> Option<Mistake> {
    let others = || scene.overruns().filter(|(_, other)| !core::ptr::eq(*other, overrun));
    let beside = || others().filter(|(at, _)| at.line == site.line).map(|(_, other)| other);
    let (_, first_of_tensor) = scene.overruns().find(|(_, other)| other.tensor == overrun.tensor)?;
    if !core::ptr::eq(first_of_tensor, overrun) {
        return None;
    }
    let numbers = Numbers::of(site.call, overrun);
    if overrun.memory.is_none() {
        let mistake = match in_gm(site.call, numbers) {
            Mistake::StartsOutside | Mistake::OffsetTwice
                if numbers.needed == 2 * numbers.size && has_two_vector_cores(scene.setup) =>
            {
                Mistake::ShareOfBlock
            }
            mistake => mistake,
        };
        return beside().all(|other| other.memory.is_none()).then_some(mistake);
    }
    let has_size_in_bytes =
        overrun.sized_in.is_none_or(|line| is_sized_in_bytes(scene.setup, line, numbers.element));
    let has_narrower_sizeof = narrow_sizeof(scene.setup, overrun.sized_in)
        .is_some_and(|size| numbers.is_too_large_by(numbers.element / size));
    let is_alone = beside().next().is_none();
    let leaves_gm_too = beside().any(|other| other.memory.is_none());
    // The bytes that `Select` reads are its mask.
    let is_source = !overrun.is_write && (site.call != Call::Vector(Op::Select) || numbers.element > 1);
    let rows = numbers.rows;
    Some(match overrun.base {
        Some(base) if base > 0 && base == overrun.address => Mistake::AddressAsBase,
        Some(_) => Mistake::Index,
        None if has_narrower_sizeof => Mistake::SizedForNarrowerType,
        None if matches!(site.call, Call::Vector(Op::WholeReduceMax | Op::WholeReduceMin))
            && overrun.is_write
            && rows.is_contiguous()
            && numbers.is_too_large_by(2) =>
        {
            Mistake::WithIndices
        }
        None if is_binary(site.call) && is_source && is_alone && rows.start == 0 && rows.is_contiguous() => {
            Mistake::NoBroadcast
        }
        None if !has_size_in_bytes && !leaves_gm_too && numbers.is_too_large_by(numbers.element) => {
            Mistake::SizeInElements
        }
        None if is_scalar(site.call) => Mistake::Index,
        None if site.call == Call::Vector(Op::Brcb) && rows.is_contiguous() => Mistake::TooLong,
        None if overrun.memory != Some(Memory::Ub) && rows.start == 0 => Mistake::TooLong,
        None if rows.rows > 1 && rows.start < numbers.size => of_local_rows(site.call, numbers),
        None if site.call == Call::Vector(Op::Cast)
            && overrun.is_write
            && is_alone
            && [2, 4]
                .into_iter()
                .any(|factor| factor <= numbers.element && numbers.is_too_large_by(factor)) =>
        {
            Mistake::SizedForNarrowerType
        }
        None => of_one_run(site.call, numbers),
    })
}

fn of_local_rows(call: Call, numbers: Numbers) -> Mistake {
    let rows = numbers.rows;
    let padded = rows.len.next_multiple_of(BLOCK_BYTES);
    let gap = rows.pitch.saturating_sub(padded);
    // A copy into UB is known by its padded rows, each of which has at least one element in its last data block.
    let least_row = if rows.len == padded { padded - BLOCK_BYTES + numbers.element } else { rows.len };
    if !is_vector(call) && gap >= padded && numbers.fit_at(gap) {
        Mistake::PitchAsGap
    } else if gap > 0 && numbers.fit_at(padded) {
        Mistake::WideGap
    } else if call == Call::DataCopyPad && rows.start + rows.rows * least_row <= numbers.size {
        Mistake::PaddedRows
    } else {
        Mistake::TooManyRows
    }
}

fn in_gm(call: Call, numbers: Numbers) -> Mistake {
    let Numbers { rows, size, .. } = numbers;
    if is_scalar(call) {
        return Mistake::Index;
    }
    if rows.is_contiguous() || rows.start >= size {
        return of_one_run(call, numbers);
    }
    // A pitch that divides the tensor is that of its rows.
    let gap = numbers.gap();
    if size.is_multiple_of(rows.pitch) && rows.pitch < size {
        Mistake::TooManyRows
    } else if gap >= rows.len && size.is_multiple_of(gap) && numbers.fit_at(gap) {
        Mistake::PitchAsGap
    } else if numbers.fit_at(rows.len) {
        Mistake::WideGap
    } else {
        Mistake::TooManyRows
    }
}

fn of_one_run(call: Call, numbers: Numbers) -> Mistake {
    let Numbers { rows, size, needed, element } = numbers;
    let length = numbers.length();
    let excess = needed - size;
    // Where the furthest access starts, and where the last one should.
    let furthest = needed.saturating_sub(length);
    let last = size.saturating_sub(length);
    let is_copy = call == Call::DataCopy;
    if rows.start == 0 && (is_copy || is_vector(call)) && needed == size * element {
        Mistake::CountInBytes
    } else if rows.start == 0
        && is_copy
        && [BLOCK_BYTES, BLOCK_BYTES / element].iter().any(|by| length == size * by)
    {
        Mistake::LengthNotInBlocks
    } else if rows.start < size && excess < BLOCK_BYTES && length.is_multiple_of(BLOCK_BYTES) {
        Mistake::WholeBlocks
    } else if rows.start < size
        && is_vector(call)
        && excess < REPEAT_BYTES
        && length.is_multiple_of(REPEAT_BYTES)
    {
        Mistake::WholeRepeats
    } else if last > 0 && element > 2 && furthest == last * element {
        Mistake::OffsetInBytes
    } else if last > length && furthest == 2 * last {
        Mistake::OffsetTwice
    } else if rows.start >= size {
        Mistake::StartsOutside
    } else if rows.start > 0 && length <= size {
        Mistake::Tail
    } else {
        Mistake::TooLong
    }
}

impl Mistake {
    pub fn advice(self, call: Call, overrun: &Overrun) -> Advice {
        let numbers = Numbers::of(call, overrun);
        let hint = match self {
            Self::PaddedRows | Self::PitchAsGap | Self::WideGap | Self::TooManyRows => {
                self.about_rows(call, overrun, numbers)
            }
            Self::AddressAsBase
            | Self::Index
            | Self::OffsetInBytes
            | Self::OffsetTwice
            | Self::ShareOfBlock
            | Self::StartsOutside
            | Self::Tail => self.about_start(call, overrun, numbers),
            _ => self.about_length(call, overrun, numbers),
        };
        Advice { hint, line: overrun.sized_in }
    }

    fn about_length(self, call: Call, overrun: &Overrun, numbers: Numbers) -> Text {
        let tensor = &overrun.tensor;
        let name = call.name();
        let size = Grouped(numbers.size);
        let needed = Grouped(numbers.needed);
        let element = numbers.element;
        let held = numbers.elements(numbers.size);
        let count = numbers.elements(numbers.length());
        let left = numbers.elements(numbers.size.saturating_sub(numbers.rows.start));
        match self {
            Self::SizeInElements => {
                let count = numbers.elements(numbers.needed);
                text!(
                    "InitBuffer takes bytes, not elements: {count} elements of {element} B need {needed} B, and {tensor} has {size} B. Multiply its length by the sizeof of the type.",
                    "InitBuffer 的单位是字节而不是元素：{count} 个 {element} B 的元素需要 {needed} B，而 {tensor} 只有 {size} B。请把长度乘以该类型的 sizeof。"
                )
            }
            // Tiles are no remedy for a tensor in GM.
            Self::CountInBytes | Self::LengthNotInBlocks if overrun.memory.is_none() => text!(
                "{tensor} has only {held} elements, and the call spans {count}. Clamp the length to the tensor, or check its unit: a count is of elements, and the blockLen of a DataCopy counts 32-byte blocks.",
                "{tensor} 只有 {held} 个元素，而这次调用跨越了 {count} 个。请把长度限制在张量以内，或核对其单位：个数按元素计，DataCopy 的 blockLen 按 32 字节的数据块计。"
            ),
            Self::CountInBytes => text!(
                "{tensor} holds {held} elements, and the call works on {count}, which is just their size in bytes. If the count has a sizeof in it, take that out: {name} counts elements. If there really are that many, loop over tiles of {held}.",
                "{tensor} 只能容纳 {held} 个元素，而这次调用处理了 {count} 个，恰好是其字节数。如果个数中乘了 sizeof，请去掉：{name} 按元素计数。如果确有这么多元素，请按每块 {held} 个循环处理。"
            ),
            Self::LengthNotInBlocks => {
                let blocks = Grouped(numbers.size / BLOCK_BYTES);
                text!(
                    "{tensor} holds {held} elements, and the copy moves {count}. With DataCopyParams, blockLen counts 32-byte blocks, of which there are {blocks}. With a count, work through the elements in tiles.",
                    "{tensor} 只能容纳 {held} 个元素，而这次搬运了 {count} 个。使用 DataCopyParams 时，blockLen 的单位是 32 字节的数据块，这里最多 {blocks} 块；按个数搬运时，请分块处理。"
                )
            }
            Self::SizedForNarrowerType => text!(
                "{name} uses {tensor} for elements of {element} B, so it needs {needed} B, and has the {size} B of a narrower type. Size it with the sizeof of the widest type that it holds.",
                "{name} 在 {tensor} 中的每个元素占 {element} B，共需 {needed} B，而它的 {size} B 是按更窄的类型申请的。请按它所存放的最宽类型的 sizeof 申请。"
            ),
            Self::WithIndices => text!(
                "By default {name} writes an index beside each value, so it needs {needed} B. For the values alone pass ReduceOrder::ORDER_ONLY_VALUE, where the chip has it; otherwise enlarge {tensor}.",
                "{name} 默认会在每个值旁边写入其索引，因此需要 {needed} B。若只需要值，请传入 ReduceOrder::ORDER_ONLY_VALUE（须芯片支持）；否则请增大 {tensor}。"
            ),
            Self::NoBroadcast => text!(
                "{name} does not broadcast: it reads {count} elements of each source, and {tensor} holds {held}. For one value use the form with a scalar, such as Adds, Muls or Maxs, or Duplicate it to the full length. For one row or block, loop over the rows or give that source strides of 0. If it should have all {count}, enlarge it.",
                "{name} 不会广播：它从每个源操作数都读取 {count} 个元素，而 {tensor} 只有 {held} 个。若是单个数值，请改用 Adds、Muls、Maxs 等带标量的接口，或先用 Duplicate 填满；若是一行或一个数据块，请逐行循环，或把该操作数的步长设为 0；若它本应有 {count} 个元素，请增大它。"
            ),
            Self::WholeRepeats => text!(
                "{count} elements are whole repeats of 256 B, and {tensor} has room for only {left}. Give the last repeat a shorter mask, use the form with a count, or round the buffer up to a multiple of 256 B.",
                "{count} 个元素是整数次迭代（每次 256 B），而 {tensor} 只能容纳 {left} 个。请为最后一次迭代使用较短的 mask、改用按个数计算的接口，或把缓冲向上对齐到 256 B 的倍数。"
            ),
            Self::WholeBlocks if overrun.memory.is_none() => text!(
                "Only {left} elements of {tensor} are left there, and the length is rounded up to {count}, a multiple of 32 bytes. Copy the tail with DataCopyPad and its exact length, or end the last copy at the tensor's end by starting it earlier.",
                "{tensor} 在该位置只剩 {left} 个元素，而长度被向上对齐到 32 字节，成了 {count} 个。请用 DataCopyPad 按实际长度搬运尾块，或把最后一次搬运的起点前移，使其恰好止于张量末尾。"
            ),
            Self::WholeBlocks => text!(
                "The call works on whole 32-byte blocks, so round the length of {tensor} up to {needed} B.",
                "该接口按 32 字节整块访问，请把 {tensor} 的长度向上对齐到 {needed} B。"
            ),
            _ if overrun.memory.is_none() => text!(
                "{tensor} has only {held} elements, and the call spans {count}. Clamp the length to what is left of the tensor, or check its shape.",
                "{tensor} 只有 {held} 个元素，而这次调用跨越了 {count} 个。请把长度限制在张量的剩余部分以内，或核对其形状。"
            ),
            _ if overrun.element_size.is_none() || overrun.memory != Some(Memory::Ub) => text!(
                "The call needs {needed} B of {tensor}. Enlarge it, or work through the data in smaller tiles.",
                "这次调用需要 {tensor} 有 {needed} B。请增大它，或把数据分成更小的块处理。"
            ),
            _ if call == Call::DataCopyPad && overrun.is_write => text!(
                "A buffer of {tensor} holds {held} elements, and the copy writes {count}, with any leftPadding and rightPadding and in whole 32-byte blocks. Loop over tiles of at most {held}, or enlarge the buffer to {needed} B.",
                "{tensor} 的一块缓冲只能容纳 {held} 个元素，而算上 leftPadding、rightPadding 并补齐到 32 字节后，这次搬运写入了 {count} 个。请按每块至多 {held} 个循环处理，或把缓冲增大到 {needed} B。"
            ),
            // A result or a scratch can be larger than the count, as the records of a sort are.
            _ if is_vector(call) => text!(
                "A buffer of {tensor} holds {held} elements, and {name} needs room for {count}. Enlarge it to {needed} B, or loop over smaller tiles.",
                "{tensor} 的一块缓冲只能容纳 {held} 个元素，而 {name} 需要 {count} 个元素的空间。请把它增大到 {needed} B，或分成更小的块循环处理。"
            ),
            _ => text!(
                "A buffer of {tensor} holds {held} elements, and the call works on {count}. Loop over tiles of at most {held}, or enlarge the buffer to {needed} B.",
                "{tensor} 的一块缓冲只能容纳 {held} 个元素，而这次调用处理了 {count} 个。请按每块至多 {held} 个循环处理，或把缓冲增大到 {needed} B。"
            ),
        }
    }

    fn about_rows(self, call: Call, overrun: &Overrun, numbers: Numbers) -> Text {
        let tensor = &overrun.tensor;
        let Span { start, len, pitch, rows } = numbers.rows;
        let is_local = overrun.memory.is_some();
        let taken = if is_local { len.next_multiple_of(BLOCK_BYTES) } else { len };
        let (unit, unit_bytes) = match call {
            Call::DataCopyPad if !is_local => (Text::new("bytes", "字节"), 1),
            _ => (Text::new("32-byte blocks", "32 字节的数据块"), BLOCK_BYTES),
        };
        let gap = pitch.saturating_sub(taken) / unit_bytes;
        let room = numbers.size.saturating_sub(start);
        let fitting = Grouped(room.checked_sub(len).map_or(0, |rest| rest / pitch.max(1) + 1));
        let widest = Grouped((room.saturating_sub(len) / (rows - 1)).saturating_sub(taken) / unit_bytes);
        let meant = Grouped(gap.saturating_sub(taken / unit_bytes));
        let needed = Grouped(numbers.needed.next_multiple_of(BLOCK_BYTES));
        let [gap, taken, pitch, rows] = [gap, taken, pitch, rows].map(Grouped);
        let is_copy = matches!(call, Call::DataCopy | Call::DataCopyPad);
        let stride = if overrun.is_write { "dstStride" } else { "srcStride" };
        match self {
            Self::PaddedRows => text!(
                "In UB each row is padded to whole 32-byte blocks, so {rows} rows of {taken} B need {needed} B. Size {tensor} for the padded rows, or copy fewer at a time.",
                "UB 中每一行都会补齐到 32 字节的整数倍，因此 {rows} 行（每行 {taken} B）共需 {needed} B。请按补齐后的行长申请 {tensor}，或减少每次搬运的行数。"
            ),
            Self::PitchAsGap if is_copy => text!(
                "{stride} is the gap from the end of one row to the start of the next, so {gap} puts the rows {pitch} B apart. Subtract the row's length from it, which gives {meant}.",
                "{stride} 是前一行末尾到后一行起点的间隔，取 {gap} 时各行起点相距 {pitch} B。请从中减去一行的长度，即取 {meant}。"
            ),
            Self::WideGap if is_copy => text!(
                "{stride} counts {unit} here, so a gap of {gap} puts the rows {pitch} B apart. For {rows} rows, {tensor} has room for a gap of at most {widest}: check its unit.",
                "此处 {stride} 的单位是{unit}，间隔取 {gap} 时各行起点相距 {pitch} B。{tensor} 要放下 {rows} 行，间隔最多为 {widest}，请核对其单位。"; unit
            ),
            Self::WideGap if is_vector(call) => text!(
                "The call's strides put its pieces {pitch} B apart, and {tensor} has room for {fitting} of the {rows} pieces. Strides count 32-byte blocks of that operand: without gaps the block stride is 1, and the repeat stride is the blocks of one repeat, 8 for the widest type.",
                "按给定的步长，各段数据的起点相距 {pitch} B，{tensor} 只能容纳 {rows} 段中的 {fitting} 段。步长的单位是该操作数的 32 字节数据块：连续存放时，块步长为 1，迭代步长为一次迭代所占的块数（最宽的类型为 8）。"
            ),
            _ => text!(
                "The call spans {rows} rows, {pitch} B apart, and from where it starts {tensor} has room for {fitting}. Check the stride, and give the last tile only the rows that are left.",
                "这次调用跨越 {rows} 行，各行起点相距 {pitch} B，而从起点算起 {tensor} 只能容纳 {fitting} 行。请核对步长，并让尾块只处理剩余的行。"
            ),
        }
    }

    fn about_start(self, call: Call, overrun: &Overrun, numbers: Numbers) -> Text {
        let tensor = &overrun.tensor;
        let name = call.name();
        let element = numbers.element;
        let held = numbers.elements(numbers.size);
        let start = numbers.elements(numbers.rows.start);
        let count = numbers.elements(numbers.length());
        let left = numbers.elements(numbers.size.saturating_sub(numbers.rows.start));
        let last = numbers.elements(numbers.needed.saturating_sub(element));
        let furthest = numbers.elements(numbers.needed.saturating_sub(numbers.length()));
        let meant = numbers.elements(numbers.size.saturating_sub(numbers.length()));
        match (self, overrun.base.map(Grouped)) {
            (Self::AddressAsBase, Some(base)) => text!(
                "The base of {name} is a byte offset from the start of the tensor, and {base} is the address of {tensor} itself, so that is added twice. Pass 0.",
                "{name} 的基地址参数是相对于 Tensor 起点的字节偏移，而 {base} 正是 {tensor} 自身的地址，相当于加了两次。请传 0。"
            ),
            (Self::Index, Some(base)) => text!(
                "With a base of {base}, the offsets lead as far as element {last} of {tensor}, which holds {held}. Each is its index times {element}, counted from the start of this tile: check the indices, the unused ones of a tail included.",
                "加上基地址 {base} 后，偏移最远指向 {tensor} 的第 {last} 个元素，而它只有 {held} 个。每个偏移应为下标乘以 {element}，且从本块的起点算起：请检查各下标，包括尾块中未使用的部分。"
            ),
            (Self::Index, None) => text!(
                "The index goes as far as {last}, and {tensor} has {held} elements. Check the loop's bound, or the data that the index comes from.",
                "下标最大到 {last}，而 {tensor} 只有 {held} 个元素。请检查循环的上界，或下标所依据的数据。"
            ),
            (Self::OffsetInBytes, _) => text!(
                "The last access starts at element {furthest} of {held}, which is {element} times the {meant} at which it would just fit. An index in [ ], or an offset to a typed pointer, counts elements: leave any sizeof out of it.",
                "最后一次访问从第 {furthest} 个元素开始（共 {held} 个），恰好是应有位置 {meant} 的 {element} 倍。[ ] 中的下标和带类型指针的偏移都按元素计，请不要乘以 sizeof。"
            ),
            (Self::OffsetTwice, _) => text!(
                "The last access starts at element {furthest} of {held}, twice the {meant} at which it would just fit. Look for an offset that is added twice, as in SetGlobalBuffer and again in [ ], or that is multiplied by a sizeof. If the offsets are right, there are more cores or tiles than data.",
                "最后一次访问从第 {furthest} 个元素开始（共 {held} 个），恰好是应有位置 {meant} 的两倍。请检查偏移是否加了两次（例如 SetGlobalBuffer 和 [ ] 中各一次），或多乘了 sizeof。如果偏移无误，则是核数或分块数多于数据所需。"
            ),
            (Self::ShareOfBlock, _) => text!(
                "The cores together reach twice the {held} elements of {tensor}. With two vector cores to a block, their GetBlockIdx() goes up to twice GetBlockNum(): divide the data by GetBlockNum() * GetTaskRatio().",
                "各核合计访问的范围是 {tensor}（{held} 个元素）的两倍。每个 Block 有两个 Vector 核时，它们的 GetBlockIdx() 会取到 GetBlockNum() 的两倍：请按 GetBlockNum() * GetTaskRatio() 划分数据。"
            ),
            (Self::StartsOutside, _) if overrun.memory.is_none() => text!(
                "It starts at element {start}, past the last of the {held} in {tensor}. Check the offset and the number of tiles: a core or a tile that has no data left must skip its copy.",
                "访问从第 {start} 个元素开始，而 {tensor} 只有 {held} 个。请检查偏移和分块个数：已经没有数据的核或分块应跳过搬运。"
            ),
            (Self::StartsOutside, _) => text!(
                "It starts at element {start}, past the last of the {held} in a buffer of {tensor}. An index into a LocalTensor counts from the start of that tile: leave the offset in GM out of it, or enlarge the buffer.",
                "访问从第 {start} 个元素开始，而 {tensor} 的一块缓冲只有 {held} 个。LocalTensor 的下标从本块的起点算起：请不要加上 GM 中的偏移，或增大缓冲。"
            ),
            _ if overrun.memory.is_none() => text!(
                "From element {start} on, {tensor} has only {left} left, and the call takes {count}. Give the last core and the last tile a shorter length.",
                "从第 {start} 个元素起，{tensor} 只剩 {left} 个元素，而这次调用访问了 {count} 个。请为最后一个核、最后一个分块使用较短的长度。"
            ),
            _ => text!(
                "The offset of {start} elements and the count of {count} together pass the {held} that a buffer of {tensor} holds. Lower the count to the {left} that are left, or enlarge the buffer.",
                "偏移 {start} 加上个数 {count}，超过了 {tensor} 一块缓冲可容纳的 {held} 个元素。请把个数减到剩余的 {left} 个，或增大缓冲。"
            ),
        }
    }
}
