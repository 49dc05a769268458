//! What a scenario field is. The fields themselves are declared in `keys`.

use ascend_device::Memory;
use ascend_finding::Text;

use crate::{Kernel, Value};

/// The declaration of one scenario key. The parser, the link, the form, the command's help and the reference
/// page all read it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Field {
    /// The key as links spell it.
    pub name: &'static str,
    /// The kernels that take it.
    pub kernels: &'static [Kernel],
    /// The part of the form that it belongs to.
    pub group: Group,
    /// The values that it takes.
    pub kind: Kind,
    /// What its number counts.
    pub unit: Option<Unit>,
    /// The kernels whose form shows it unfolded.
    pub unfolded_for: &'static [Kernel],
    /// A short name for people.
    pub label: Text,
    /// What it does, in one line.
    pub help: Text,
    /// What a missing key means.
    pub(crate) fallback: Fallback,
}

/// A part of the form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Group {
    /// The kernel and the named chip.
    Target,
    /// Sizes that replace the named chip's.
    CustomChip,
    /// Shapes and types.
    Problem,
    /// How the work is cut up. Those that are [`Field::is_tiling`] are auto or pinned.
    Tiling,
    /// Inputs and tolerances.
    Verification,
}

/// The values that a field takes.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// One of some words; [`Scenario::choices`](crate::Scenario::choices) gives those that fit the kernel.
    Word(&'static [&'static str]),
    /// The name of a chip.
    Chip,
    /// Extents, such as `8x2048`.
    Shape,
    /// `0` or `1`.
    Flag,
    /// A whole number from the first to the second, both included.
    Integer(u32, u32),
    /// A number from 0 to this one.
    Real(f64),
}

/// What a number counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Elements of the tensor's type.
    Elements,
    /// Bytes.
    Bytes,
    /// Cores or blocks.
    Cores,
    /// Base blocks.
    BaseBlocks,
}

impl Unit {
    /// The unit's name.
    pub fn label(self) -> Text {
        match self {
            Self::Elements => Text::new("elements", "元素"),
            Self::Bytes => Text::new("bytes", "字节"),
            Self::Cores => Text::new("cores", "核"),
            Self::BaseBlocks => Text::new("base blocks", "基本块"),
        }
    }
}

#[derive(Debug)]
pub(crate) enum Fallback {
    /// Always this value, written as in a link.
    Fixed(&'static str),
    /// A value that depends on other keys, and the rule in words.
    Depends(DefaultRule, &'static str),
    /// The tiler chooses.
    Tiler,
    /// A tiling key that takes no part unless it is given.
    Unused,
}

/// How a default follows from other keys. `scenario/defaults.rs` works each out.
#[derive(Clone, Copy, Debug)]
pub(crate) enum DefaultRule {
    Chip,
    Dtype,
    OutType,
    /// This and the next two are the named chip's, whatever custom sizes replace them.
    NamedCubeCores,
    NamedVectorCores,
    NamedCapacity(Memory),
    /// With any custom count.
    CubeCores,
    Rtol,
    Atol,
    ErrorTol,
}

impl Field {
    /// Whether the field is *pinned* when it is given and *auto* when it is not.
    pub fn is_tiling(&self) -> bool {
        matches!(self.fallback, Fallback::Tiler | Fallback::Unused)
    }

    /// The default in English words, for help texts.
    pub fn default_rule(&self) -> &'static str {
        match self.fallback {
            Fallback::Fixed(rule) | Fallback::Depends(_, rule) => rule,
            Fallback::Tiler => "auto",
            Fallback::Unused => "not used",
        }
    }
}

/// The values in English words, for help texts.
impl core::fmt::Display for Kind {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        match self {
            Self::Word(words) => f.write_str(&words.join(", ")),
            Self::Chip => f.write_str("a chip's name"),
            Self::Shape => f.write_str("up to 8 extents"),
            Self::Flag => f.write_str("0, 1"),
            Self::Integer(least, most) => write!(f, "{least} to {most}"),
            Self::Real(most) => write!(f, "0 to {}", Value::Real(*most)),
        }
    }
}
