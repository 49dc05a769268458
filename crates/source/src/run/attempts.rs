//! What is tried next when a kernel cannot run as it was asked to.
//!
//! One that branches on data in a run without values gets generated inputs. One that is too large for values, or too long
//! to simulate, runs a sample of its blocks. Neither verifies a value, and the report says what was left out.

use alloc::{rc::Rc, string::ToString, vec::Vec};

use ascend_device::record::{Fault, Limit, MAX_INSTRUCTIONS, Sample};
use ascend_engine::execution::Execution;
use ascend_report::{Code, Finding, Severity};
use ascend_spec::Key;
use ascend_spec::text::{Grouped, Text, text};

use crate::launcher::{Blocks, Launcher, Started};
use crate::setup::Setup;
use crate::{causes, findings, settings};

/// The work after which a run is worth a look ahead.
const LONG_RUN: u64 = 1 << 30;
/// A long run with at least so many blocks is set aside for a sample, which tells whether it can end within the limit.
const MANY_BLOCKS: u32 = 8;
/// With no more blocks than this, a sample would be all of them.
const FEW_BLOCKS: u32 = 3;

/// One go at the kernel.
pub(super) struct Attempt {
    pub launcher: Rc<Launcher>,
    pub started: Started,
}

pub(super) enum Next {
    Run(Attempt),
    /// With the findings that go beside its own, and what is added to the hint of the one that has stopped it.
    Report {
        attempt: Attempt,
        findings: Vec<Finding>,
        hint: Text,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Ending {
    /// It has ended, or the kernel's own fault has stopped it.
    Judged,
    NeedsValues,
    TooLong,
    /// It is long, and has been set aside.
    SetAside,
    /// Its tensors could not hold the values that it needed.
    LostValues,
    /// A sampled block waits for another.
    NeedsOtherBlocks,
}

#[derive(Default)]
pub(super) struct Attempts {
    /// The latest run of all blocks, which has stopped short. It is reported if nothing better comes.
    whole: Option<(Attempt, Ending)>,
    /// A long run of all blocks, while a sample looks ahead.
    set_aside: Option<Attempt>,
    /// Why a sample is of no use, once one has been.
    against_sampling: Option<Text>,
    has_looked_ahead: bool,
}

impl Attempt {
    fn findings(&mut self, setup: &Setup) -> Vec<Finding> {
        let of_source = self.started.journal().diagnostics();
        let of_source = of_source.iter().map(|it| findings::of_source(it, &setup.sources));
        of_source.chain(causes::of_device(&self.started.device().diagnostics(), setup)).collect()
    }

    fn ending(&mut self, setup: &Setup) -> Ending {
        let sample = self.started.device().sample();
        if self.started.device().has_lost_values() {
            return Ending::LostValues;
        }
        if sample.as_ref().is_some_and(|sample| sample.needs_other_blocks) {
            return Ending::NeedsOtherBlocks;
        }
        if !self.started.device().has_stopped() {
            return if self.started.device().has_pending(None) { Ending::SetAside } else { Ending::Judged };
        }
        let codes: Vec<Code> = self.findings(setup).iter().map(|finding| finding.code).collect();
        let device = self.started.device();
        let faults: Vec<Fault> =
            device.diagnostics().into_iter().map(|diagnostic| diagnostic.fault).collect();
        // One block can pass any other limit by a fault of its own, which a sample might miss.
        let is_of_length =
            |fault: &Fault| matches!(fault, Fault::OverBudget(Limit::Instructions(_) | Limit::Work));
        if faults.contains(&Fault::NeedsValues) {
            Ending::NeedsValues
        } else if sample.is_some()
            && codes.iter().any(|code| matches!(code, Code::Deadlock | Code::EndlessLoop))
        {
            Ending::NeedsOtherBlocks
        } else if faults.iter().any(is_of_length) || (sample.is_some() && codes.contains(&Code::OverBudget)) {
            Ending::TooLong
        } else {
            Ending::Judged
        }
    }
}

impl Attempts {
    /// Works on an attempt for about `budget` units. Returns whether it is time for [`Self::after`].
    pub fn advance(&self, started: &mut Started, budget: u64, setup: &Setup) -> bool {
        let looks_ahead = !self.has_looked_ahead
            && self.against_sampling.is_none()
            && !setup.is_main()
            && started.launch().is_some_and(|launch| launch.num_blocks >= MANY_BLOCKS)
            && started.device().sample().is_none()
            && may_sample(setup);
        if !looks_ahead {
            return started.advance(budget);
        }
        let left = LONG_RUN.saturating_sub(started.device().work());
        started.advance(budget.min(left)) || started.device().work() >= LONG_RUN
    }

    /// Decides what follows an attempt that has ended.
    pub fn after(&mut self, mut attempt: Attempt, setup: &Setup) -> Next {
        if setup.is_main() {
            return Next::Report { attempt, findings: Vec::new(), hint: Text::default() };
        }
        let ending = attempt.ending(setup);
        let launcher = Launcher::clone(&attempt.launcher);
        let num_blocks = attempt.started.launch().map_or(0, |launch| launch.num_blocks);
        let sample = attempt.started.device().sample();
        // An extrapolation can be somewhat too high, and a whole run is worth far more.
        let is_past_limit =
            sample.as_ref().is_some_and(|sample| sample.instructions >= MAX_INSTRUCTIONS / 4 * 5);
        let may_stand_for_all = match ending {
            Ending::NeedsValues => true,
            Ending::Judged | Ending::TooLong => is_past_limit,
            Ending::SetAside | Ending::LostValues | Ending::NeedsOtherBlocks => false,
        };
        if !may_stand_for_all && let Some(whole) = self.set_aside.take() {
            return Next::Run(whole);
        }
        let again = match (ending, &sample) {
            (Ending::SetAside, _) => {
                self.has_looked_ahead = true;
                Launcher { blocks: Blocks::Sampled, ..launcher }
            }
            (Ending::NeedsValues, _) if !launcher.has_values => {
                let is_sampled =
                    sample.is_some() || (setup.is_too_large_for_values && num_blocks > FEW_BLOCKS);
                let blocks = if is_sampled { Blocks::Sampled } else { Blocks::All };
                Launcher { blocks, ..launcher.with_generated_inputs(setup) }
            }
            (Ending::TooLong, None)
                if self.against_sampling.is_none() && num_blocks > 1 && may_sample(setup) =>
            {
                Launcher { blocks: Blocks::Sampled, ..launcher }
            }
            (Ending::NeedsOtherBlocks, _) if matches!(self.whole, Some((_, Ending::NeedsValues))) => {
                self.against_sampling = Some(WAITS_FOR_OTHERS);
                Launcher { blocks: Blocks::All, ..launcher }
            }
            _ => return self.conclude(attempt, ending, setup),
        };
        let launcher = Rc::new(again);
        let Some(started) = launcher.start() else { return self.conclude(attempt, ending, setup) };
        if ending == Ending::SetAside {
            self.set_aside = Some(attempt);
        } else if sample.is_none() {
            self.whole = Some((attempt, ending));
        }
        Next::Run(Attempt { launcher, started })
    }

    fn conclude(&mut self, mut attempt: Attempt, ending: Ending, setup: &Setup) -> Next {
        let set_aside = self.set_aside.take().map(|whole| (whole, Ending::SetAside));
        let Some((mut whole, why)) = set_aside.or(self.whole.take()) else {
            return Next::Report { attempt, findings: Vec::new(), hint: Text::default() };
        };
        let num_blocks = attempt.started.launch().map_or(0, |launch| launch.num_blocks);
        let sample = attempt.started.device().sample();
        let hint = match (ending, &sample) {
            (Ending::LostValues, _) => Some(CANNOT_HOLD),
            (Ending::NeedsOtherBlocks, _) => Some(WAITS_FOR_OTHERS),
            (Ending::Judged, Some(sample))
                if why == Ending::TooLong && !attempt.started.device().has_stopped() =>
            {
                let explains = sample.instructions >= MAX_INSTRUCTIONS
                    || sample.most_work * u64::from(num_blocks) >= whole.started.device().work();
                (!explains).then_some(UNLIKE_THE_REST)
            }
            _ => None,
        };
        if let Some(hint) = hint {
            return Next::Report { attempt: whole, findings: Vec::new(), hint };
        }
        let hint = match (ending, &sample) {
            (Ending::TooLong, Some(sample)) => sample_is_too_long(sample, &attempt.launcher),
            (Ending::TooLong, None) => self.against_sampling.take().unwrap_or_default(),
            _ => Text::default(),
        };
        // What the earlier run has found before it stopped is as true as ever.
        let mut findings = whole.findings(setup);
        findings.retain(|finding| !finding.code.stops_the_run());
        let has_generated_inputs = attempt.launcher.has_values;
        findings.extend(match &sample {
            Some(_) if ending == Ending::TooLong => None,
            Some(sample) => Some(sampled(sample, num_blocks, why, has_generated_inputs)),
            None => Some(generated_inputs()),
        });
        Next::Report { attempt, findings, hint }
    }
}

/// A sample verifies nothing, so it does not stand in for a run that was to verify.
fn may_sample(setup: &Setup) -> bool {
    let is_to_verify = setup.scenario.word(Key::Values) == "on"
        || !setup.files.tensors.is_empty()
        || settings::family(&setup.scenario, "expect.").next().is_some();
    !(setup.has_values && is_to_verify)
}

const WAITS_FOR_OTHERS: Text = Text::new(
    "Its blocks wait for each other, so a few of them cannot stand for all.",
    "它的各个 Block 会互相等待，因此无法只运行其中几个来代表全部。",
);
const UNLIKE_THE_REST: Text = Text::new(
    "The few blocks that were then run alone ended far sooner, so some other block may never end.",
    "随后单独运行的几个 Block 很快就结束了，因此可能有别的 Block 无法结束。",
);
const CANNOT_HOLD: Text = Text::new(
    "Generated inputs were tried, but the kernel needs more than 256 MiB of one tensor at a time. Use a smaller shape.",
    "已尝试使用生成的输入，但核函数需要同时用到单个张量中超过 256 MiB 的数据。请减小形状。",
);

fn sample_is_too_long(sample: &Sample, launcher: &Launcher) -> Text {
    let block = sample.blocks.last().copied().unwrap_or(0);
    let microseconds = Grouped((sample.latest_cycles / f64::from(launcher.chip.running_megahertz())) as u64);
    text!(
        "Even a sample of the blocks passes the limit, so there is no estimate. By then block {block} would have run for about {microseconds} µs.",
        "即使只抽样运行几个 Block 也会超出上限，因此无法估算耗时；到中止时 Block {block} 在芯片上约已运行 {microseconds} µs。"
    )
}

fn generated_inputs() -> Finding {
    let mut finding = Finding::new(
        Code::Sampled,
        Text::new(
            "A branch or an address depends on tensor data, so all blocks ran on random inputs. The checks and the time are of the path that those take, and no value is verified.",
            "分支或地址依赖张量数据，因此所有 Block 都以随机输入运行。各项检查和耗时只针对这些输入所走的路径，数值未经验证。",
        ),
        Text::new("Give range. keys that suit the inputs.", "请用 range. 参数为各输入给出合适的取值范围。"),
    );
    finding.severity = Severity::Note;
    finding
}

fn sampled(sample: &Sample, num_blocks: u32, why: Ending, has_generated_inputs: bool) -> Finding {
    let mut blocks = sample.blocks.clone();
    blocks.sort_unstable();
    let count = blocks.len();
    let list = blocks.iter().map(u32::to_string).collect::<Vec<_>>().join(", ");
    let reason = if why != Ending::NeedsValues {
        Text::new("The launch is too long to simulate whole.", "本次启动过长，无法完整仿真。")
    } else {
        Text::new(
            "A branch or an address depends on tensor data, and the tensors are too large for values.",
            "分支或地址依赖张量数据，而张量过大，无法完整计算数值。",
        )
    };
    let ran = if has_generated_inputs {
        text!(
            "Only {count} of its {num_blocks} blocks ran ({list}), on random inputs, and any time is extrapolated from them.",
            "{num_blocks} 个 Block 中只以随机输入运行了 {count} 个（{list}），耗时由它们外推得出。"
        )
    } else {
        text!(
            "Only {count} of its {num_blocks} blocks ran ({list}), and any time is extrapolated from them.",
            "{num_blocks} 个 Block 中只运行了 {count} 个（{list}），耗时由它们外推得出。"
        )
    };
    let left_out = Text::new(
        "Not checked: any other block and races with it, whether the outputs are written whole, and the values.",
        "未检查的内容：其余 Block 及与它们之间的竞争、输出是否写满，以及数值。",
    );
    let hint = Text::new(
        "For all the checks, run a smaller shape too.",
        "如需完整的检查，请再用较小的形状运行一次。",
    );
    Finding::new(Code::Sampled, reason.then(&ran).then(&left_out), hint)
}
