//! Broken rules of `TCubeTiling`.

use ascend_device::record::BrokenRule;
use ascend_finding::text::{Text, text};
use ascend_finding::{Code, Finding};

pub(super) fn broken_rule(rule: BrokenRule) -> Finding {
    let (message, hint) = match rule {
        BrokenRule::NotPositive((name, _)) => (
            text!("{name} is 0, but must be positive.", "{name} 为 0，但它必须是正数。"),
            text!("Raise {name}, or make it auto.", "请增大 {name}，或改回自动。"),
        ),
        BrokenRule::NotASwitch { field: (name, value), low } => {
            let high = low + 1;
            (
                text!(
                    "{name} is {value}, but takes only {low} or {high}.",
                    "{name} = {value}，但它只能取 {low} 或 {high}。"
                ),
                text!("Set {name} to {low} or {high}.", "请把 {name} 设为 {low} 或 {high}。"),
            )
        }
        BrokenRule::Exceeds { field: (name, value), whole: (whole, extent) } => (
            text!(
                "{name} is {value}, but may not exceed {whole} = {extent}.",
                "{name} = {value}，但它不能大于 {whole} = {extent}。"
            ),
            text!("Set {name} to at most {extent}.", "请把 {name} 设为不超过 {extent}。"),
        ),
        BrokenRule::NotAMultiple { field: (name, value), of } => {
            let below = u64::from(value / of * of);
            let above = u64::from(value).next_multiple_of(of.into());
            let choices = if below == 0 {
                text!("{above}", "{above}")
            } else {
                text!("{below} or {above}", "{below} 或 {above}")
            };
            (
                text!(
                    "{name} is {value}, but must be a multiple of {of}.",
                    "{name} = {value}，但它必须是 {of} 的倍数。"
                ),
                text!("Set {name} to {choices}.", "请把 {name} 设为 {choices}。"; choices),
            )
        }
        BrokenRule::MdlStep { step: (name, value), step_k: (step_k, held), k_blocks } => (
            text!(
                "{name} is {value}, but under MDL it must be 1 while {step_k} = {held} is less than the {k_blocks} blocks along K.",
                "{name} = {value}，但在 MDL 模板下，{step_k} = {held} 小于 K 方向的 {k_blocks} 个基本块时，它必须为 1。"
            ),
            text!(
                "Set {name} to 1, or {step_k} to {k_blocks}.",
                "请把 {name} 设为 1，或把 {step_k} 设为 {k_blocks}。"
            ),
        ),
        BrokenRule::MdlChunks { chunks: [a, b] } => (
            text!(
                "stepKa and stepKb cut K into {a} and {b} chunks; under MDL one count must divide the other.",
                "stepKa 和 stepKb 把 K 分别切成 {a} 段和 {b} 段；MDL 模板要求其中一个能整除另一个。"
            ),
            Text::new("Make stepKa and stepKb equal.", "请让 stepKa 与 stepKb 相等。"),
        ),
        BrokenRule::Depth { depth: (name, value), steps: [(along, a), (step_k, k)] } => {
            let once = u64::from(a) * u64::from(k);
            let twice = once.saturating_mul(2);
            (
                text!(
                    "{name} is {value}, but must be {along} × {step_k} = {a} × {k} = {once}, or twice that.",
                    "{name} = {value}，但它必须等于 {along} × {step_k} = {a} × {k} = {once} 或其两倍。"
                ),
                text!(
                    "Set {name} to {once}, or to {twice} to double-buffer L1.",
                    "请把 {name} 设为 {once}，或设为 {twice} 以开启 L1 的 DoubleBuffer。"
                ),
            )
        }
    };
    Finding::new(Code::IllegalTiling, message, hint)
}
