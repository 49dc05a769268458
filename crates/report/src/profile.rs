//! Where a source kernel's time goes, line by line, and advice on how to make it faster.

use alloc::{string::String, vec::Vec};

use ascend_finding::{Location, Text};
use serde::{Serialize, Serializer};

/// What one line of the source costs on one pipe. Times are means over the cores of one kind, in microseconds.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct LineTime {
    /// The file's name.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// `S`, `MTE2`, `V`, `MTE3`, `MTE1`, `M` or `FIX`.
    pub pipe: &'static str,
    /// `AIC`, `AIV` or `AI Core`.
    pub core: &'static str,
    /// The entry of [`Timing::pipes`](crate::Timing::pipes) that its busy time is a part of.
    pub metric: String,
    /// The time in which the line's instructions are under way.
    pub busy_us: f64,
    /// The time in which a queue, a flag or a barrier on the line keeps the pipe idle.
    pub wait_us: f64,
}

impl LineTime {
    /// With no time yet.
    #[doc(hidden)]
    pub fn new(file: String, line: u32, pipe: &'static str, core: &'static str, metric: String) -> Self {
        Self { file, line, pipe, core, metric, busy_us: 0.0, wait_us: 0.0 }
    }
}

/// What the search for advice has found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Advised {
    /// What was tried comes first, and then the bounds, each with the largest gain first.
    pub advice: Vec<Advice>,
    /// False if some change was not tried, because the run is too long for the effort that was allowed.
    #[serde(rename = "adviceComplete")]
    pub is_complete: bool,
}

impl Advised {
    #[doc(hidden)]
    pub fn new(advice: Vec<Advice>, is_complete: bool) -> Self {
        Self { advice, is_complete }
    }
}

/// What slows a kernel down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum AdviceKind {
    /// A queue has one buffer, where two would overlap.
    SingleBuffer,
    /// Narrower waits can replace a `PipeBarrier<PIPE_ALL>`.
    FullBarrier,
    /// Both of these, which gain more together than either does alone.
    BufferAndBarrier,
    /// Many copies move few bytes each.
    SmallCopies,
    /// Copies begin within a line of GM.
    UnalignedCopies,
    /// The scalar unit works element by element.
    ScalarLoop,
    /// The chip has cores with no work.
    IdleCores,
}

/// One way to make a kernel faster. Its gain is that of this change alone.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Advice {
    /// What it is about.
    pub kind: AdviceKind,
    /// The lines that it is about.
    pub locations: Vec<Location>,
    /// What costs time.
    pub message: Text,
    /// What to change.
    pub hint: Text,
    /// The gain in words, and what kind of figure it is.
    pub gain: Text,
    /// How much shorter the estimate gets.
    pub gain_us: f64,
    /// The changed kernel has run, and passed its checks. Otherwise the gain is a bound: the most that can come.
    pub is_tried: bool,
    /// The whole change, if it can be spelled out, and else nothing.
    pub edits: Vec<Edit>,
    /// If the whole change is to give the scenario this `numBlocks`.
    pub num_blocks: Option<u32>,
}

impl Advice {
    /// With no place and no gain yet.
    #[doc(hidden)]
    pub fn new(kind: AdviceKind, message: Text, hint: Text) -> Self {
        Self {
            kind,
            locations: Vec::new(),
            message,
            hint,
            gain: Text::default(),
            gain_us: 0.0,
            is_tried: false,
            edits: Vec::new(),
            num_blocks: None,
        }
    }
}

/// New text for one line of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Edit {
    /// The file's name.
    pub file: String,
    /// From 1, in the text that ran.
    pub line: u32,
    /// It may be empty, or have several lines.
    pub text: String,
}

/// As for a finding, the words are English strings with the Chinese under `zh`, and the first place stands apart.
impl Serialize for Advice {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Words<'a> {
            message: &'a str,
            hint: &'a str,
            gain: &'a str,
        }

        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Plain<'a> {
            kind: AdviceKind,
            #[serde(flatten)]
            location: Option<&'a Location>,
            related: &'a [Location],
            #[serde(flatten)]
            english: Words<'a>,
            gain_us: f64,
            tried: bool,
            edits: &'a [Edit],
            #[serde(skip_serializing_if = "Option::is_none")]
            num_blocks: Option<u32>,
            zh: Words<'a>,
        }

        let words = |say: fn(&Text) -> &str| Words {
            message: say(&self.message),
            hint: say(&self.hint),
            gain: say(&self.gain),
        };
        let plain = Plain {
            kind: self.kind,
            location: self.locations.first(),
            related: self.locations.get(1..).unwrap_or_default(),
            english: words(Text::en),
            gain_us: self.gain_us,
            tried: self.is_tried,
            edits: &self.edits,
            num_blocks: self.num_blocks,
            zh: words(Text::zh),
        };
        plain.serialize(serializer)
    }
}
