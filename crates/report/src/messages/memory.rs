//! Faults of sizes, lengths and addresses.

use alloc::{format, string::String, vec::Vec};
use core::ops::Range;

use ascend_device::record::{BufferGroup, Overrun};
use ascend_device::{BLOCK_BYTES, Chip, DType, Feature, Memory};
use ascend_finding::text::{Grouped, Text, text};
use ascend_finding::{Code, Finding};

pub(super) fn capacity(memory: Memory, capacity: u64, buffers: &[BufferGroup], chip: &Chip) -> Finding {
    let item = |group: &BufferGroup| format!("{} {} × {}", group.name, group.count, Grouped(group.bytes));
    let items = buffers.iter().map(item).collect::<Vec<String>>().join(" + ");
    let name = memory.name();
    let needed = BufferGroup::total(buffers);
    let total = Grouped(needed);
    let excess = Grouped(needed - capacity);
    let capacity = Grouped(capacity);
    let count: u64 = buffers.iter().map(|group| group.count).sum();
    let each = Grouped(chip.usable_ub() / count / BLOCK_BYTES * BLOCK_BYTES);
    let lower = |fields: &str, zh_fields: &str| match count {
        1 => text!("Lower {fields}.", "请减小 {zh_fields}。"),
        _ => text!("Lower {fields}, or set db{name} to 1.", "请减小 {zh_fields}，或把 db{name} 设为 1。"),
    };
    // One fractal of inputs takes 512 bytes, and one of accumulators 1,024.
    let least = match memory {
        Memory::Ub => count * BLOCK_BYTES,
        Memory::L0A | Memory::L0B => 512,
        Memory::L1 | Memory::L0C => 1024,
        _ => 0,
    };
    let hint = match memory {
        _ if capacity.0 < least => {
            text!(
                "No tiling fits so small a memory: raise {name}.",
                "这么小的 {name} 放不下任何 Tiling，请增大它。"
            )
        }
        Memory::Ub => {
            let usable = Grouped(chip.usable_ub());
            text!(
                "All {count} buffers share the usable {usable} B, so each can have {each} B. Use smaller tiles or fewer buffers.",
                "{count} 块缓冲共用 {usable} B 的可用空间，每块最多 {each} B。请减小分块或减少缓冲个数。"
            )
        }
        Memory::L1 => Text::new(
            "Lower depthA1 and depthB1 with their steps, or use smaller base blocks.",
            "请减小 depthA1、depthB1 及相应的 step，或减小基本块。",
        ),
        Memory::L0A => lower("baseM or baseK", "baseM 或 baseK"),
        Memory::L0B => lower("baseN or baseK", "baseN 或 baseK"),
        Memory::L0C => lower("baseM or baseN", "baseM 或 baseN"),
        _ => Text::new(
            "Lower baseN: the bias table holds 4 bytes for each column.",
            "请减小 baseN：偏置表中每列占 4 字节。",
        ),
    };
    let message = text!(
        "{name} has {capacity} B, but its buffers need {total} B ({excess} B over): {items}.",
        "{name} 只有 {capacity} B，而缓冲共需 {total} B（超出 {excess} B）：{items}。"
    );
    Finding::new(Code::CapacityExceeded, message, hint)
}

pub(super) fn reserved_ub(used: u64, usable: u64) -> Finding {
    let excess = Grouped(used - usable);
    let used = Grouped(used);
    let usable = Grouped(usable);
    Finding::new(
        Code::ReservedUb,
        text!(
            "The buffers take {used} B of UB, and reach {excess} B into its reserved part.",
            "缓冲共占用 {used} B 的 UB，其中 {excess} B 落在预留区。"
        ),
        text!(
            "Stay within {usable} B. The compiler and some APIs use the rest as scratch, and would overwrite those bytes.",
            "请控制在 {usable} B 以内。编译器和部分 API 把预留区当作临时空间，可能覆盖这些数据。"
        ),
    )
}

pub(super) fn parameter(
    call: &str,
    name: &str,
    value: u64,
    allowed: &Range<u64>,
    multiple_of: u64,
) -> Finding {
    let value = Grouped(value);
    let least = allowed.start;
    let most = Grouped(allowed.end - 1);
    let rule = match multiple_of {
        1 => text!("from {least} to {most}", "在 {least} 到 {most} 之间"),
        _ => text!("a multiple of {multiple_of}, up to {most}", "是 {multiple_of} 的倍数且不超过 {most}"),
    };
    Finding::new(
        Code::IllegalParameter,
        text!("{call} is given {name} = {value}, which must be {rule}.", "{call} 的 {name} = {value}，但它必须{rule}。"; rule),
        Text::new(
            "Check the parameter's unit, or split the work over several calls.",
            "请核对该参数的单位，或拆成多次调用。",
        ),
    )
}

pub(super) fn copy_truncated(dtype: DType, count: u32, chip: &Chip) -> Finding {
    let count = u64::from(count);
    let unit = dtype.per_block();
    let name = dtype.name();
    let moved = Grouped(count / unit * unit);
    let asked = Grouped(count);
    let bytes = Grouped(count * dtype.size());
    let hint = if chip.arch.supports(Feature::DataCopyPad) {
        text!(
            "Copy with DataCopyPad, or make every tile a multiple of {unit} elements.",
            "请改用 DataCopyPad，或让 tileLength 和尾块长度都是 {unit} 的倍数。"
        )
    } else {
        text!(
            "Make every tile a multiple of {unit} elements; this chip has no DataCopyPad.",
            "请让 tileLength 和尾块长度都是 {unit} 的倍数；该芯片没有 DataCopyPad。"
        )
    };
    let message = text!(
        "DataCopy moves {moved} of {asked} {name} elements: {bytes} B is rounded down to a multiple of 32.",
        "DataCopy 只搬运了 {asked} 个 {name} 元素中的 {moved} 个：{bytes} B 被向下取整到 32 的倍数。"
    );
    Finding::new(Code::CopyTruncated, message, hint)
}

fn overrun(call: &str, overrun: &Overrun) -> Text {
    let Overrun { tensor, .. } = overrun;
    let size = Grouped(overrun.size);
    let furthest = Grouped(overrun.furthest);
    let start = Grouped(overrun.bytes.start);
    let length = Grouped(overrun.bytes.end - overrun.bytes.start);
    let verb = if overrun.is_write { Text::new("writes", "写入") } else { Text::new("reads", "读取") };
    match overrun.memory {
        None => text!(
            "{call} {verb} up to {furthest} B past the end of {tensor} ({size} B).",
            "{call} {verb} {tensor}（{size} B）时，最多超出末尾 {furthest} B。"; verb
        ),
        Some(_) => text!(
            "{call} {verb} {length} B from byte {start} of a buffer of {tensor} that has {size} B.",
            "{call} 从 {tensor} 缓冲的第 {start} 字节起{verb} {length} B，而该缓冲只有 {size} B。"; verb
        ),
    }
}

pub(super) fn out_of_bounds(call: &str, fault: &Overrun) -> Finding {
    let hint = match fault.memory {
        None => Text::new(
            "Clamp the last core and the last tile to the tensor's end.",
            "请把最后一个核、最后一个 Tiling 块限制在张量末尾以内。",
        ),
        Some(_) => Text::new(
            "Size the buffer for the longest tile, in bytes and rounded up to 32.",
            "请按最长的 Tiling 块申请缓冲，单位为字节，并向上对齐到 32。",
        ),
    };
    let in_workspace = cfg!(feature = "source").then(|| super::conventions::workspace_hint(fault)).flatten();
    Finding::new(Code::OutOfBounds, overrun(call, fault), in_workspace.unwrap_or(hint))
}

pub(super) fn wild_address(call: &str, tensor: Option<&str>) -> Finding {
    let (message, hint) = match tensor {
        Some(tensor) => (
            text!(
                "{call} is given an address before the start of {tensor}.",
                "{call} 的地址位于 {tensor} 的起点之前。"
            ),
            Text::new("Look for a negative index or offset.", "请检查下标或偏移是否为负数。"),
        ),
        None => (
            text!("{call} is given an address that belongs to no tensor.", "{call} 的地址不属于任何张量。"),
            Text::new(
                "Call SetGlobalBuffer before a GlobalTensor is used, and take a LocalTensor from a queue or a TBuf of the present TPipe.",
                "GlobalTensor 使用前须调用 SetGlobalBuffer；LocalTensor 须取自当前 TPipe 的队列或 TBuf。",
            ),
        ),
    };
    Finding::new(Code::OutOfBounds, message, hint)
}

pub(super) fn operand_overlap(call: &str, tensor: &str) -> Finding {
    let mut finding = Finding::new(
        Code::IllegalParameter,
        text!(
            "{call} overwrites a part of its source in {tensor} before it has read it: it works 256 B at a time.",
            "{call} 每次迭代处理 256 B，它在读取 {tensor} 中的部分源数据之前就已将其覆盖。"
        ),
        Text::new(
            "Give the result a buffer of its own. In place, it must start where the source does and its type must be no wider. Repeats may overlap only to accumulate in the second source, with a repeat stride of 0.",
            "请为结果单独分配缓冲。原地计算时，目的与源的起始地址须相同，且目的类型不能更宽。迭代之间只允许在第二个源操作数上累加，且其迭代步长为 0。",
        ),
    );
    finding.on_chip = Some(Text::new(
        "The result is undefined. The values here need not be the chip's.",
        "结果未定义。这里的数值未必与芯片上的一致。",
    ));
    finding
}

pub(super) fn padding(call: &str, fault: &Overrun) -> Finding {
    let hint = Text::new(
        "That stays inside the padding that aclrtMalloc adds. It would not if the tensor were a view into a larger one.",
        "越界部分仍在 aclrtMalloc 补齐的空间内；但如果该张量是更大张量的一部分，就会踩到相邻数据。",
    );
    Finding::new(Code::AllocationPadding, overrun(call, fault), hint)
}

pub(super) fn misaligned(call: &str, tensor: &str, address: u64, offset: u64) -> Finding {
    Finding::new(
        Code::MisalignedAddress,
        text!(
            "{call} starts at byte {offset} of {tensor}: UB address {address} is no multiple of 32.",
            "{call} 从 {tensor} 的第 {offset} 字节开始：UB 地址 {address} 不是 32 的倍数。"
        ),
        Text::new(
            "Slice a LocalTensor only at multiples of 32 bytes. A GM offset may be anything.",
            "LocalTensor 只能在 32 字节的整数倍处切片；GM 的偏移没有这个限制。",
        ),
    )
}
