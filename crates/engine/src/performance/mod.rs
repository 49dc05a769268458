//! What a run would cost: the summary, the timeline and its export.

mod bottleneck;
mod chrome_trace;
#[cfg(feature = "source")]
mod lines;
mod timeline;

use alloc::{format, string::String, vec::Vec};

use ascend_device::record::{Estimate, Role};
use ascend_device::{Memory, Pipe};
use ascend_report::view::{Lane, Performance, PipeTime, Traffic};
use ascend_spec::text::Text;

#[cfg(feature = "source")]
pub use self::lines::lines;
pub(crate) use self::timeline::Recordings;
use crate::run::Run;

/// The paths that bytes take, in the order in which they take them. `None` is GM.
const PATHS: [(Option<Memory>, Option<Memory>); 14] = [
    (None, Some(Memory::L1)),
    (Some(Memory::L1), Some(Memory::L0A)),
    (Some(Memory::L1), Some(Memory::L0B)),
    (Some(Memory::L1), Some(Memory::BiasTable)),
    (Some(Memory::L1), Some(Memory::FixBuffer)),
    (Some(Memory::L1), Some(Memory::Ub)),
    (Some(Memory::L1), None),
    (Some(Memory::L0C), None),
    (Some(Memory::L0C), Some(Memory::L1)),
    (Some(Memory::L0C), Some(Memory::Ub)),
    (None, Some(Memory::Ub)),
    (Some(Memory::Ub), Some(Memory::Ub)),
    (Some(Memory::Ub), Some(Memory::L1)),
    (Some(Memory::Ub), None),
];

/// The lanes of one group: a core's place in the group, the core, and one of its pipes.
fn lanes(run: &Run) -> Vec<(usize, Role, Pipe)> {
    let multiplies = run.outcome.as_ref().is_some_and(|outcome| outcome.estimate.cube_cycles > 0.0);
    let pipes = |role| match role {
        Role::Cube => &[Pipe::S, Pipe::Mte2, Pipe::Mte1, Pipe::M, Pipe::Fix][..],
        Role::Coupled if multiplies => {
            &[Pipe::S, Pipe::Mte2, Pipe::Mte1, Pipe::M, Pipe::Fix, Pipe::V, Pipe::Mte3]
        }
        _ => &[Pipe::S, Pipe::Mte2, Pipe::V, Pipe::Mte3],
    };
    let roles = run.workload.launch().kind.roles(&run.chip).iter().enumerate();
    roles.flat_map(|(member, role)| pipes(*role).iter().map(move |pipe| (member, *role, *pipe))).collect()
}

/// The blocks that run at once.
fn groups(run: &Run) -> u32 {
    let launch = run.workload.launch();
    launch.num_blocks.min(launch.kind.blocks_per_round(&run.chip))
}

/// The pipes that do any work, once for each kind of core.
fn used_pipes(run: &Run, estimate: &Estimate) -> impl Iterator<Item = (Role, Pipe)> {
    let pipes = lanes(run).into_iter().map(|(_, role, pipe)| (role, pipe));
    pipes.filter(|(role, pipe)| *role != Role::Vector(1) && estimate.busy(*role, *pipe) > 0.0)
}

/// The cores that a pipe's time is averaged over.
fn cores_of_kind(run: &Run, role: Role) -> f64 {
    f64::from(groups(run) * run.workload.launch().task_ratio(role))
}

fn core_kind(role: Role) -> &'static str {
    match role {
        Role::Cube => "AIC",
        Role::Vector(_) => "AIV",
        Role::Coupled => "AI Core",
    }
}

/// What msprof calls a pipe's busy time.
fn column(role: Role, pipe: Pipe) -> String {
    let kind = match role {
        Role::Cube => "aic_",
        Role::Vector(_) => "aiv_",
        Role::Coupled => "",
    };
    format!("{kind}{}_time(us)", describe(pipe).0)
}

fn lane(run: &Run, role: Role, pipe: Pipe) -> Lane {
    Lane {
        core: core_kind(role).into(),
        per_group: run.workload.launch().task_ratio(role),
        index: if let Role::Vector(sub_block) = role { sub_block.into() } else { 0 },
        pipe: pipe.name().into(),
    }
}

/// To the nanosecond, which is already finer than the model is good for.
fn microseconds(run: &Run, cycles: f64) -> f64 {
    (cycles * 1000.0 / f64::from(run.chip.running_megahertz()) + 0.5) as u64 as f64 / 1000.0
}

fn describe(pipe: Pipe) -> (&'static str, Text) {
    match pipe {
        Pipe::S => ("scalar", Text::new("scalar code", "标量计算")),
        Pipe::V => ("vec", Text::new("vector instructions", "矢量计算")),
        Pipe::Mte2 => ("mte2", Text::new("loads from GM", "从 GM 搬入")),
        Pipe::Mte3 => ("mte3", Text::new("stores to GM", "搬出到 GM")),
        Pipe::Mte1 => ("mte1", Text::new("loads from L1 into L0", "从 L1 搬到 L0")),
        Pipe::M => ("mac", Text::new("matrix multiplication", "矩阵乘")),
        _ => ("fixpipe", Text::new("results out of L0C", "从 L0C 搬出结果")),
    }
}

/// `None` if the run stopped early.
pub fn summary(run: &Run) -> Option<Performance> {
    let estimate = &run.outcome.as_ref()?.estimate;
    let lanes = lanes(run);
    let groups = groups(run);
    let pipes: Vec<PipeTime> = used_pipes(run, estimate)
        .map(|(role, pipe)| {
            let cycles = estimate.busy(role, pipe) / cores_of_kind(run, role);
            PipeTime {
                column: column(role, pipe),
                pipe: pipe.name().into(),
                role: describe(pipe).1,
                us: microseconds(run, cycles),
                ratio: cycles / estimate.cycles,
            }
        })
        .collect();

    let name = |memory: Option<Memory>| memory.map_or("GM", Memory::name);
    let paths = PATHS.map(|(from, to)| {
        (Text::code(format_args!("{} → {}", name(from), name(to))), estimate.moved(from, to))
    });
    let shared = [
        (Text::new("loads that L2 serves", "命中 L2 的搬入"), estimate.l2_hit_bytes - estimate.l2_kept_bytes),
        (Text::new("stores that L2 keeps", "留在 L2 中的搬出"), estimate.l2_kept_bytes),
        (Text::new("traffic on GM itself", "实际访问 GM"), estimate.gm_bytes),
    ];
    Some(Performance {
        total_us: microseconds(run, estimate.cycles),
        is_calibrated: run.chip.is_calibrated(),
        bottleneck: bottleneck::sentence(run, estimate, &pipes),
        pipes,
        traffic: paths
            .into_iter()
            .chain(shared)
            .filter(|(_, bytes)| *bytes > 0)
            .map(|(path, bytes)| Traffic { path, bytes })
            .collect(),
        lanes: lanes.into_iter().map(|(_, role, pipe)| lane(run, role, pipe)).collect(),
        groups,
    })
}
