//! An atomic write into GM that nothing has cleared.

use ascend_device::record::{Call, Line, Origin, Site, Use};
use ascend_report::Finding;
use ascend_spec::text::{Grouped, Text, text};

use super::{Advice, Scene, line_of};

/// Rewords a `finding` about bytes from `origin`, if an atomic write has taken them in. They reach their use at `site`.
pub(super) fn explain(
    scene: Scene,
    finding: &mut Finding,
    site: Site,
    origin: &Origin,
    reaches: &Use,
) -> Option<Advice> {
    let (tensor, mode, line) = match (origin, reaches) {
        (Origin::Uncleared { tensor, mode, line }, _) => (&**tensor, *mode, *line),
        (Origin::Tensor(tensor), Use::Output { tensor: output, .. })
            if site.call == Call::ScalarAtomic && tensor == output =>
        {
            (&**tensor, Call::ScalarAtomic, None)
        }
        _ => return None,
    };
    let operation = match mode {
        Call::SetAtomicAdd => Text::new("An atomic add", "原子累加"),
        Call::SetAtomicMax => Text::new("An atomic maximum", "原子取最大值"),
        Call::SetAtomicMin => Text::new("An atomic minimum", "原子取最小值"),
        _ => Text::new("An atomic operation", "原子操作"),
    };
    let fact = text!(
        "{operation} into {tensor} starts from what was there before, and nothing has cleared it.",
        "对 {tensor} 的{operation}以其原有内容为起点，而它从未被初始化。"; operation
    );
    finding.message = fact.then(&effect(reaches));

    let hint = match spoiled_part(scene, tensor, reaches) {
        Some(part) => part,
        None => how_to_clear(scene, tensor, mode),
    };
    let is_in_place = matches!(reaches, Use::Output { tensor: output, .. } if **output == *tensor);
    Some(Advice { hint: hint.then(&if_not_meant(site, line.filter(|_| is_in_place))), line })
}

fn effect(reaches: &Use) -> Text {
    match reaches {
        Use::Output { tensor, first, count } => {
            let count = Grouped(*count);
            text!(
                "That spoils {count} of the elements of {tensor}, starting at {tensor}[{first}].",
                "{tensor} 中有 {count} 个元素因此出错，第一个是 {tensor}[{first}]。"
            )
        }
        Use::Branch => Text::new("A branch depends on the result.", "分支条件依赖于其结果。"),
        Use::Address => {
            Text::new("An address or a length depends on the result.", "地址或长度依赖于其结果。")
        }
    }
}

/// For an output whose first elements are sound, so that something has cleared them.
fn spoiled_part(scene: Scene, tensor: &str, reaches: &Use) -> Option<Text> {
    let Use::Output { tensor: output, first: first @ 1.., .. } = reaches else { return None };
    let declared =
        scene.setup.interface.tensors.iter().find(|it| it.name == tensor && **output == *tensor)?;
    let total = Grouped(declared.shape.iter().product());
    Some(text!(
        "Only a part is cleared: {tensor}[{first}] is not. Clear all {total} elements, the tail and every core's share included, before any core's first atomic write.",
        "只有一部分被初始化，{tensor}[{first}] 不在其中。请在任何核的第一次原子写入之前，初始化全部 {total} 个元素，包括尾块和每个核的分片。"
    ))
}

fn how_to_clear(scene: Scene, tensor: &str, mode: Call) -> Text {
    let setup = scene.setup;
    let value = match mode {
        Call::SetAtomicMax => Text::new("the type's lowest value", "该类型的最小值"),
        Call::SetAtomicMin => Text::new("the type's highest value", "该类型的最大值"),
        _ => Text::new("zeros", "0"),
    };
    let in_kernel = text!(
        "Fill {tensor} with {value} first, from a core that every launch has, such as block 0, and call SyncAll before the first atomic write.",
        "请先由每次启动都存在的核（如 Block 0）把 {tensor} 填为{value}，并在第一次原子写入之前调用 SyncAll。"; value
    );
    let is_port = setup.interface.tensors.iter().any(|it| it.name == tensor && !it.dtypes.is_empty());
    let on_host = match mode {
        Call::SetAtomicMax | Call::SetAtomicMin => Text::default(),
        _ if is_port => text!(
            "Or let the framework clear it: Output(\"{tensor}\").InitValue(0) in the operator's definition.",
            "也可以让框架清零：在算子定义中写 Output(\"{tensor}\").InitValue(0)。"
        ),
        _ if setup.is_main() => Text::new(
            "Or clear it with aclrtMemset before each launch.",
            "也可以在每次启动之前用 aclrtMemset 清零。",
        ),
        _ => Text::default(),
    };
    in_kernel.then(&on_host)
}

/// The mode outlasts the copy that it was set for, so the write at `site` may never have been meant to be atomic.
fn if_not_meant(site: Site, set_in: Option<Line>) -> Text {
    let Some(set_in) = set_in.map(Line::number) else { return Text::default() };
    if line_of(site).abs_diff(set_in) <= 1 {
        return Text::default();
    }
    text!(
        "If the write is meant to overwrite, call SetAtomicNone before it: the mode of line {set_in} is still on.",
        "如果这次写入本应直接覆盖，请在它之前调用 SetAtomicNone：第 {set_in} 行开启的原子模式仍然生效。"
    )
}
