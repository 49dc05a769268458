//! Gives every bad output element exactly one cause.

use alloc::vec::Vec;

use ascend_device::record::ElementSet;
use ascend_report::{Blame, Code};
use ascend_spec::Text;

use crate::outcome::Outcome;
use crate::workload::Workload;

/// The bad elements that have one cause.
pub struct Culprit {
    pub code: Code,
    pub cause: Text,
    pub elements: ElementSet,
}

impl Culprit {
    pub fn blame(&self) -> Blame {
        Blame::new(self.code, self.cause.clone(), self.elements.len(), self.elements.first().unwrap_or(0))
    }
}

/// The causes that have any elements, the largest first. `found` has the run's error codes, the root cause first.
pub(crate) fn apportion(
    outcome: &Outcome,
    total: u64,
    workload: &dyn Workload,
    found: &[Code],
) -> Vec<Culprit> {
    let writes = &outcome.writes;
    let mut culprits = Vec::new();
    let mut take = |left: &mut ElementSet, among: Option<&ElementSet>, code, cause| {
        let elements = match among {
            Some(among) => left.take_common(among),
            None => core::mem::take(left),
        };
        let place = culprits.partition_point(|other: &Culprit| other.elements.len() >= elements.len());
        if !elements.is_empty() {
            culprits.insert(place, Culprit { code, cause, elements });
        }
    };

    let mut unwritten: ElementSet = writes.written.gaps_in(0..total).collect();
    take(
        &mut unwritten,
        Some(&writes.dropped),
        Code::CopyTruncated,
        Text::new("lost to rounded copies", "因搬运长度向下取整而丢失"),
    );
    for (elements, cause) in if unwritten.is_empty() { Vec::new() } else { workload.unplanned() } {
        take(&mut unwritten, Some(&elements), Code::UnwrittenOutput, cause);
    }
    take(
        &mut unwritten,
        None,
        Code::UnwrittenOutput,
        Text::new("skipped by a tile that was written elsewhere", "因 Tiling 块写错了位置而被跳过"),
    );

    let mut wrong = outcome.wrong.clone().take_common(&writes.written);
    writes.tainted.runs_in(0..total).for_each(|run| wrong.insert(run));
    take(
        &mut wrong,
        Some(&writes.tainted),
        Code::UninitializedRead,
        Text::new("computed from never-written bytes", "由未初始化的数据算出"),
    );
    take(
        &mut wrong,
        Some(&writes.raced),
        Code::CoreOverlap,
        Text::new("overwritten by another core", "被其他核覆盖"),
    );
    match found.iter().copied().find(|code| *code != Code::UnwrittenOutput) {
        None | Some(Code::DeviceMismatch) if outcome.everything.is_some() => take(
            &mut wrong,
            None,
            Code::DeviceMismatch,
            Text::new("wrong in the device's output", "在上板输出中有误"),
        ),
        Some(Code::BlockOrder) => take(
            &mut wrong,
            None,
            Code::BlockOrder,
            Text::new("taken from another base block", "取自另一个基本块"),
        ),
        code => take(
            &mut wrong,
            None,
            code.unwrap_or(Code::WrongValues),
            Text::new("outside the tolerance", "超出误差容限"),
        ),
    }
    culprits
}
