//! Reads views off a finished run.

mod cores;
pub mod elements;
pub mod export;
pub mod raster;
pub mod replay;
pub mod steps;
pub mod story;

use alloc::{format, string::String, vec::Vec};

use ascend_reference::{Data, Operation};
use ascend_report::view::{self, Answer, Plan, PlannedTensor, Query};
use ascend_spec::{Kernel, Text};

pub use self::replay::Replays;
use crate::run::Run;

pub fn plan(run: &Run) -> Plan {
    let workload = &run.workload;
    let launch = run.workload.launch();
    let (kernel, arguments) = workload.signature();
    let line = format!("{kernel}<<<{}, {}, stream>>>({arguments})", launch.num_blocks, launch.dyn_ub_size.0);
    let tensors = run.problem.tensors().into_iter();
    Plan {
        tensors: tensors
            .map(|spec| PlannedTensor {
                name: spec.name.into(),
                dtype: spec.dtype.name().into(),
                shape: spec.shape,
            })
            .collect(),
        layout: workload.layout(),
        derived: workload.derived(),
        gauges: workload.gauges(),
        host_calls: if run.scenario.kernel() == Kernel::Source { Vec::new() } else { host_calls(run, &line) },
        launch: view::Launch {
            line,
            qualifier: launch.kind.qualifier().into(),
            summary: cores::summary(&launch, &run.chip).then(&tiler_notice(run)),
            num_blocks: launch.num_blocks,
            rows_per_block: launch.kind.roles(&run.chip).len() as u32,
        },
        vocabularies: workload.vocabularies(),
    }
}

/// `data` is there when the run has values.
pub fn answer(run: &Run, data: Option<&Data>, replays: &mut Replays, query: &Query) -> Answer {
    // A run that stopped has inputs to step through, but no reference.
    let inputs = data;
    let data = data.filter(|_| run.outcome.is_some());
    match query {
        Query::Timeline(window) => replays.recordings.timeline(run, window),
        Query::ChromeTrace | Query::Export(_) if !cfg!(feature = "source") => Answer::Nothing,
        Query::ChromeTrace => replays.recordings.chrome_trace(run),
        Query::Export(what) => Answer::File(export::export(run, data, what)),
        Query::Story(index) => story::story(run, data, replays, *index),
        Query::Steps { block, from } => steps::steps(run, inputs, replays, *block, *from),
        Query::Raster(window) => Answer::Raster(raster::draw(run, window)),
        Query::Numbers { tensor, rows, columns } => {
            Answer::Numbers(elements::numbers(run, data, tensor, rows, columns))
        }
        Query::Elements(indices) => Answer::Elements(elements::describe(run, data, indices)),
        Query::Cores(blocks) => Answer::Cores(cores::table(run, blocks)),
        Query::Tile { block, tile } => run.workload.tile(*block, *tile).map_or(Answer::Nothing, Answer::Tile),
        Query::Faults => Answer::Faults(elements::faults(run)),
    }
}

fn tiler_notice(run: &Run) -> Text {
    match run.problem.operation {
        Operation::Matmul(_) => Text::new(
            "Auto fields come from this playground's own tiler, not Huawei's.",
            "自动字段由本工具自己的 Tiling 算法给出，并非华为的算法。",
        ),
        _ => Text::default(),
    }
}

fn host_calls(run: &Run, launch_line: &str) -> Vec<String> {
    let inputs = run.problem.inputs();
    let mut uploads: Vec<(&str, u64)> = inputs.iter().map(|spec| (&*spec.name, spec.bytes())).collect();
    uploads.extend(run.workload.cube_tiling().map(|_| ("tiling", ascend_device::TCubeTiling::BYTES as u64)));
    let output = run.problem.output();
    let out = &*output.name;
    let out_bytes = output.bytes();
    let allocations = || uploads.iter().copied().chain([(out, out_bytes)]);

    let mut calls: Vec<String> =
        ["aclInit(nullptr)", "aclrtSetDevice(0)", "aclrtCreateStream(&stream)"].map(String::from).into();
    calls.extend(
        allocations()
            .map(|(name, bytes)| format!("aclrtMalloc(&{name}, {bytes}, ACL_MEM_MALLOC_HUGE_FIRST)")),
    );
    calls.extend(uploads.iter().map(|(name, bytes)| {
        format!("aclrtMemcpy({name}, {bytes}, {name}Host, {bytes}, ACL_MEMCPY_HOST_TO_DEVICE)")
    }));
    calls.extend([launch_line, "aclrtSynchronizeStream(stream)"].map(String::from));
    calls.push(format!("aclrtMemcpy({out}Host, {out_bytes}, {out}, {out_bytes}, ACL_MEMCPY_DEVICE_TO_HOST)"));
    calls.extend(allocations().map(|(name, _)| format!("aclrtFree({name})")));
    calls.extend(["aclrtDestroyStream(stream)", "aclrtResetDevice(0)", "aclFinalize()"].map(String::from));
    calls
}
