//! The timeline in Chrome's trace event format, which Perfetto opens. A core is a process and a pipe is a thread.
//!
//! Every string in it is one of the simulator's own names, so none needs escaping.

use alloc::{format, string::String, vec::Vec};

use ascend_device::record::{Bar, Cause, Recorder};

use super::{groups, lane, lanes};
use crate::run::Run;

pub(super) fn write(run: &Run, recording: &Recorder) -> String {
    let members = run.workload.launch().kind.roles(&run.chip).len();
    let kinds = lanes(run);
    let mut events: Vec<String> = Vec::new();
    for (group, (thread, &(member, role, pipe))) in
        (0..groups(run)).flat_map(|group| kinds.iter().enumerate().map(move |kind| (group, kind)))
    {
        let slot = group as usize * members + member;
        let lane = lane(run, role, pipe);
        let ids = format!(r#""pid":{},"tid":{}"#, slot + 1, (slot + 1) * 100 + thread);
        let mut name = |what: &str, name: &str| {
            events.push(format!(r#"{{"ph":"M",{ids},"name":"{what}","args":{{"name":"{name}"}}}}"#))
        };
        if pipe == ascend_device::Pipe::S {
            name("process_name", &format!("{} {}", lane.core, group * lane.per_group + lane.index));
        }
        name("thread_name", pipe.name());
        events.extend(
            recording
                .bars(slot, pipe)
                .iter()
                .map(|bar| event(bar, &ids, f64::from(run.chip.running_megahertz()))),
        );
    }
    let about = format!(r#""chip":"{}","note":"estimated by a cost model, not measured""#, run.chip.name);
    format!(
        "{{\"displayTimeUnit\":\"ns\",\"otherData\":{{{about}}},\"traceEvents\":[\n{}\n]}}\n",
        events.join(",\n")
    )
}

fn event(bar: &Bar, ids: &str, megahertz: f64) -> String {
    // Viewers keep whole nanoseconds, and would nest neighbours that rounding made overlap.
    let [start, end] = [bar.start, bar.end].map(|cycles| (cycles * 1000.0 / megahertz) as u64);
    let [start, duration] = [start, end - start].map(|ns| format!("{}.{:03}", ns / 1000, ns % 1000));
    let waited_for = match bar.cause {
        _ if bar.waited == 0.0 => "nothing",
        Cause::Launch => "launch",
        Cause::Barrier => "SyncAll",
        Cause::Pipe(_, pipe) => pipe.name(),
    };
    let tile = bar.site.tile.map(|tile| format!(r#","tile":{tile}"#)).unwrap_or_default();
    let line = bar.site.line.map(|line| format!(r#","file":{},"line":{}"#, line.file(), line.number()));
    let line = line.unwrap_or_default();
    let name = bar.site.call.name();
    let block = bar.site.instance.block;
    let count = bar.count;
    let bytes = bar.bytes;
    format!(
        r#"{{"ph":"X",{ids},"name":"{name}","ts":{start},"dur":{duration},"args":{{"block":{block}{tile}{line},"calls":{count},"bytes":{bytes},"waitedFor":"{waited_for}"}}}}"#
    )
}
