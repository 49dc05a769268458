//! Holds a call of a library function to the tables of `crate::library`, apart from those of its scratch.

use super::lanes::Region;
use super::overlap::overlap;
use super::unit::Unit;
use super::{Extent, Mode, Source, VectorCall};
use crate::chip::Arch;
use crate::fault::{Breach, Fault, Harm, VectorFault};
use crate::library::{InPlace, Usage, in_place, input_range, is_documented};
use crate::opcode::Effect;

impl Unit<'_> {
    pub fn usage(&self) -> Usage {
        let &VectorCall { op, dtype, mode, extent, options, .. } = self.call;
        let (rows, columns) = match extent {
            Extent::Count(count) | Extent::CountWithoutMask(count) => (1, count),
            Extent::Rows { rows, pitch, .. }
                if matches!(self.row.effect, Effect::Routine | Effect::RmsNorm) =>
            {
                (rows, pitch)
            }
            Extent::Rows { rows, columns, .. } => (rows, columns),
            Extent::Repeats { .. } => (1, 0),
        };
        Usage {
            op,
            arch: self.machine.chip.arch,
            size: dtype.size(),
            is_integer: dtype.is_integer(),
            rows: u64::from(rows).min(1 << 20),
            columns: columns.into(),
            by_column: mode == Mode::ByColumn,
            has_scalar: self.call.sources.iter().any(|source| matches!(source, Source::Scalar(_))),
            options,
        }
    }

    /// What the code for A2 does is no proof for the 310B, whose code of most functions is not published.
    pub fn on_this_chip(&self, harm: Harm) -> Harm {
        let arch = self.machine.chip.arch;
        if arch == Arch::Dav3002 && !is_documented(self.call.op, arch) { Harm::Unproven } else { harm }
    }

    /// Checks the chip, and that the destination keeps off the sources. A routine sees to that itself.
    pub fn check_library_call(&mut self, sources: &[Region], dst: Option<&Region>) -> Option<()> {
        let usage = self.usage();
        if !is_documented(usage.op, usage.arch) {
            self.report(Fault::Vector(VectorFault::Undocumented));
        }
        let rule = in_place(&usage);
        let Some(dst) =
            dst.filter(|_| rule != InPlace::Allowed && !matches!(self.row.effect, Effect::Routine))
        else {
            return Some(());
        };
        for source in sources.iter().filter(|source| overlap(source, dst)) {
            if self.overruns(source) || self.overruns(dst) {
                continue;
            }
            let is_in_place = source.tensor.offset == dst.tensor.offset && source.dtype == dst.dtype;
            let harm = self.on_this_chip(Harm::certain_if(rule == InPlace::Wrong || !is_in_place));
            self.breach(Breach::Overlap(self.name_of(source)), harm)?;
        }
        Some(())
    }

    pub fn check_input_range(&mut self, inputs: &[f32], is_written: &dyn Fn(usize) -> bool) {
        let range = self.call.op.is_library().then(|| input_range(&self.usage()));
        let Some(allowed @ [least, most]) = range.flatten() else { return };
        let is_outside = |value: f32| f64::from(value) < least || f64::from(value) > most;
        let mut inputs = inputs.iter().copied().enumerate();
        if let Some((_, value)) = inputs.find(|(lane, value)| is_outside(*value) && is_written(*lane)) {
            self.report(Fault::Vector(VectorFault::InputRange { value, allowed }));
        }
    }

    /// The part of `Fill` and its like that is not an instruction of its own. It takes no time.
    pub fn composite(&mut self) -> Option<()> {
        let scratch = self.claim_scratch(&[], &[])?;
        self.spoil(&scratch.before);
        Some(())
    }
}
