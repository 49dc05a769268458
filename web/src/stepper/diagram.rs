//! The memories of a block after one call, in the order in which data flows through them.

use ascend_report::view::{BufferNow, BufferState, Layout, Plan, PlannedTensor, Step, Touched, Unit};
use ascend_spec::Grouped;
use leptos::prelude::*;

use crate::i18n::{pick, tr};
use crate::state::App;
use crate::widgets::span;

/// How the current call uses a tensor, a memory or a buffer.
struct Use<'a> {
    /// `read`, `write`, `read write` or nothing. The arrows are drawn from these.
    flow: &'static str,
    operand: Option<&'a Touched>,
}

impl<'a> Use<'a> {
    fn of(step: &'a Step, is_it: &dyn Fn(&Touched) -> bool) -> Self {
        let [read, write] = [&step.reads, &step.writes].map(|operands| operands.iter().find(|it| is_it(it)));
        let flow = match (read, write) {
            (Some(_), Some(_)) => "read write",
            (Some(_), None) => "read",
            (None, Some(_)) => "write",
            (None, None) => "",
        };
        Self { flow, operand: write.or(read) }
    }
}

pub fn diagram(app: App, step: &Step) -> AnyView {
    let parts = app.with_plan(|plan| parts(plan, step)).unwrap_or_default();
    view! {
        <div id="diagram" data-faulty=if step.faults.is_empty() { "no" } else { "yes" }>
            {parts}
            <svg id="arrows" aria-hidden="true"></svg>
        </div>
    }
    .into_any()
}

fn parts(plan: &Plan, step: &Step) -> Vec<AnyView> {
    let Some((output, inputs)) = plan.tensors.split_last() else { return Vec::new() };
    let gm = |title: &str, tensors: &[PlannedTensor]| {
        let nodes = tensors.iter().map(|it| tensor(step, it)).collect();
        area("area gm", title.into(), vec![group("lane", nodes)])
    };
    let mut parts = vec![gm(pick("GM · inputs", "GM · 输入"), inputs)];
    let vector_cores = plan.launch.rows_per_block.saturating_sub(1) as u8;
    let is_matmul = matches!(plan.layout, Layout::Matmul(_));
    if is_matmul {
        parts.push(cube_core(step, inputs.len() > 2, vector_cores > 0));
    }
    if !is_matmul || vector_cores > 0 {
        let cores =
            (0..vector_cores.max(1)).map(|index| vector_core(step, Unit::Vector(index), vector_cores > 0));
        parts.push(group("vector-cores", cores.collect()));
    }
    parts.push(gm(pick("GM · output", "GM · 输出"), std::slice::from_ref(output)));
    parts
}

fn tensor(step: &Step, tensor: &PlannedTensor) -> AnyView {
    let used = Use::of(step, &|it| it.unit.is_none() && it.tensor == tensor.name);
    let shape: Vec<_> = tensor.shape.iter().map(u64::to_string).collect();
    memory(&tensor.name, &used, format!("{} {}", tensor.dtype, shape.join(" × ")), None)
}

fn cube_core(step: &Step, has_bias: bool, has_halves: bool) -> AnyView {
    let node = |name: &str, job: &str| {
        let used = Use::of(step, &|it| it.memory == name);
        let halves = (has_halves && name == "L0C").then(|| halves(step, used.flow == "read"));
        memory(name, &used, job.into(), halves)
    };
    let mut operands =
        vec![node("L0A", pick("left matrix", "左矩阵")), node("L0B", pick("right matrix", "右矩阵"))];
    operands.extend(has_bias.then(|| node("BT", pick("bias", "偏置"))));
    let lanes = [
        vec![node("L1", pick("A and B", "A 与 B"))],
        operands,
        vec![node("L0C", pick("base block", "基本块"))],
    ];
    let class = if step.unit == Unit::Cube { "area cube active" } else { "area cube" };
    area(class, pick("Cube core · AIC", "Cube 核 · AIC").into(), lanes.map(|it| group("lane", it)).into())
}

/// The base block in L0C, which parts when its halves leave for the two vector cores.
fn halves(step: &Step, is_leaving: bool) -> AnyView {
    let half = |unit: Unit| {
        let leaves = is_leaving && step.writes.iter().any(|it| it.unit == Some(unit) && it.bytes > 0);
        span(if leaves { "half leaving" } else { "half" }, unit.name())
    };
    group("halves", vec![half(Unit::Vector(0)), half(Unit::Vector(1))])
}

fn vector_core(step: &Step, unit: Unit, is_one_of_two: bool) -> AnyView {
    let buffers: Vec<_> = step.buffers.iter().filter(|buffer| buffer.unit == unit).collect();
    let mut incoming = Vec::new();
    let mut outgoing = Vec::new();
    for queue in buffers.chunk_by(|one, next| one.queue == next.queue) {
        let name = &queue[0].queue;
        let mut children = vec![span("queue-name", name.clone())];
        children.extend(queue.iter().map(|it| buffer(step, it)));
        let lane = if name.to_ascii_lowercase().contains("out") { &mut outgoing } else { &mut incoming };
        lane.push(group("queue", children));
    }
    if buffers.is_empty() {
        incoming.push(span("vacant", pick("No buffers yet", "尚未分配缓冲").into()));
    }
    let name = if is_one_of_two { format!(" {}", unit.name()) } else { String::new() };
    let class = if is_one_of_two && step.unit == unit { "area vector active" } else { "area vector" };
    let title = tr!("Vector core{name} · UB", "Vector 核{name} · UB");
    area(class, title, vec![group("lane", incoming), group("lane", outgoing)])
}

fn buffer(step: &Step, buffer: &BufferNow) -> AnyView {
    let used = Use::of(step, &|it| {
        it.unit == Some(buffer.unit) && it.tensor == buffer.queue && it.buffer.unwrap_or(0) == buffer.index
    });
    let (class, state) = match buffer.state {
        BufferState::Free => ("node buffer free", pick("free", "空闲")),
        BufferState::Filling => ("node buffer filling", pick("filling", "填充中")),
        BufferState::Queued => ("node buffer queued", pick("queued", "已入队")),
        BufferState::InUse => ("node buffer in-use", pick("in use", "使用中")),
    };
    let written = Grouped(buffer.written_bytes);
    let bytes = Grouped(buffer.bytes);
    let address = Grouped(buffer.address);
    let contents = match buffer.written_bytes {
        0 => pick("nothing written", "尚未写入").into(),
        _ if buffer.values.is_empty() => tr!("{written} B written", "已写入 {written} B"),
        _ => buffer.values.join("  "),
    };
    let share = 100.0 * buffer.written_bytes as f64 / buffer.bytes.max(1) as f64;
    let head = vec![
        span("name", format!("#{}", buffer.index)),
        span("state", state.into()),
        span("size", used.operand.map_or_else(|| format!("{written} / {bytes} B"), |it| it.part.clone())),
    ];
    let title = tr!(
        "{written} of {bytes} B written, at UB address {address}",
        "共 {bytes} B，已写入 {written} B，UB 地址 {address}"
    );
    let fill = view! { <span class="fill" style=format!("--written:{}%", share as u32)></span> }.into_any();
    node(class, used.flow, title, vec![group("head", head), span("contents", contents), fill])
}

/// A GM tensor or a memory of the cube core. While the call leaves it alone, it shows `caption`.
fn memory(name: &str, used: &Use, caption: String, picture: Option<AnyView>) -> AnyView {
    let size = used.operand.map(|it| format!("{} B", Grouped(it.bytes))).unwrap_or_default();
    let values = used.operand.map(|it| it.values.join("  ")).unwrap_or_default();
    let mut children = vec![
        group("head", vec![span("name", name.into()), span("size", size)]),
        span("part", used.operand.map_or_else(|| caption.clone(), |it| it.part.clone())),
        span("contents", values),
    ];
    children.extend(picture);
    node("node", used.flow, caption, children)
}

fn node(class: &'static str, flow: &'static str, title: String, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class data-flow=flow title=title>{children}</div> }.into_any()
}

fn area(class: &'static str, title: String, lanes: Vec<AnyView>) -> AnyView {
    group(class, vec![span("title", title), group("lanes", lanes)])
}

fn group(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}
