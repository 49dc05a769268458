//! A scenario: everything that a run depends on, and its text form.

mod defaults;
mod named;
mod parse;
mod readings;
mod values;

use alloc::{string::String, vec::Vec};
use core::fmt;

use ascend_device::{Chip, DType, Memory};
use ascend_finding::text::{Text, text};
use ascend_finding::{Code, Finding};
use litemap::LiteMap;

pub use self::defaults::default_tolerances;
use self::named::Named;
pub use self::parse::unknown_key;
use crate::field::Fallback;
use crate::link::Escaped;
use crate::{Group, Kernel, Key, Kind, Unit, Value};

/// The `v` of the links that this release writes.
const FORMAT_VERSION: u32 = 1;

/// The keys that were given. It prints as a link's fragment. Every [`Key`]'s value has been checked; the keys that
/// name things in a source are checked against it when it runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scenario {
    given: LiteMap<Key, Value>,
    /// Given keys whose values a tiler chose when the link was made.
    auto: LiteMap<Key, ()>,
    /// In the order of their names.
    named: Vec<Named>,
    /// The value of the key `source`.
    packed: String,
}

impl Scenario {
    /// The kernel with all its defaults.
    pub fn new(kernel: Kernel) -> Self {
        let mut scenario = Self::default();
        scenario.given.insert(Key::Kernel, Value::Word(kernel.name()));
        scenario
    }

    /// The kernel.
    pub fn kernel(&self) -> Kernel {
        let name = self.word(Key::Kernel);
        Kernel::ALL.iter().copied().find(|kernel| kernel.name() == name).unwrap_or(Kernel::Add)
    }

    /// The chip, with any custom sizes.
    pub fn chip(&self) -> Chip {
        let mut chip = self.named_chip();
        chip.cube_cores = self.integer(Key::ChipAic);
        chip.vector_cores = self.integer(Key::ChipAiv);
        for (key, memory) in [
            (Key::ChipUb, Memory::Ub),
            (Key::ChipL1, Memory::L1),
            (Key::ChipL0a, Memory::L0A),
            (Key::ChipL0b, Memory::L0B),
            (Key::ChipL0c, Memory::L0C),
        ] {
            if let Some(bytes) = self.given_integer(key) {
                chip.set_capacity(memory, bytes);
            }
        }
        chip
    }

    /// The keys that this scenario takes, in the order of the form.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        Key::ALL.iter().copied().filter(|key| self.check_applies(*key).is_ok())
    }

    /// The words that `key` takes here; none if it takes something else.
    pub fn choices(&self, key: Key) -> &'static [&'static str] {
        match key.field().kind {
            Kind::Word(_) if key == Key::Dtype && self.kernel() == Kernel::SplitM => {
                &["half", "bfloat16", "float"]
            }
            Kind::Word(_) if key == Key::Dtype && self.kernel() == Kernel::Matmul => {
                &["half", "bfloat16", "float", "int8"]
            }
            Kind::Word(_) if key == Key::OutType && self.dtype() == DType::Int8 => &["int32"],
            Kind::Word(_) if key == Key::OutType => &["float", "half", "bfloat16"],
            Kind::Word(words) => words,
            _ => &[],
        }
    }

    /// The value of `key`, given or by default. `None` means that the tiler chooses, or that the key is unused.
    pub fn get(&self, key: Key) -> Option<Value> {
        self.given.get(&key).cloned().or_else(|| match key.field().fallback {
            // Each of a source's outputs has the tolerances of its own type.
            _ if matches!(key, Key::Rtol | Key::Atol | Key::ErrorTol) && self.kernel() == Kernel::Source => {
                None
            }
            Fallback::Fixed(typed) => self.parse_value(key, typed).ok(),
            Fallback::Depends(rule, _) => Some(self.default_by(rule)),
            Fallback::Tiler | Fallback::Unused => None,
        })
    }

    /// Whether the user gave `key`. For a tiling key this means *pinned*.
    pub fn is_set(&self, key: Key) -> bool {
        self.given.contains_key(&key) && !self.auto.contains_key(&key)
    }

    /// The step by which `key` usually moves: its alignment.
    pub fn step(&self, key: Key) -> u32 {
        match key {
            Key::TileLength => self.dtype().per_block() as u32,
            Key::SingleCoreM | Key::SingleCoreN | Key::BaseM | Key::BaseN | Key::BaseK => 16,
            _ if key.field().unit == Some(Unit::Bytes) => 32,
            _ => 1,
        }
    }

    /// Gives `key` the value that `typed` spells. Like every edit, it makes a link's `auto` keys auto again, and
    /// drops keys that no longer apply.
    ///
    /// # Errors
    /// Why the key cannot take that value. The scenario is then unchanged.
    pub fn set(&mut self, key: Key, typed: &str) -> Result<(), Finding> {
        let value = self.read(key, typed)?;
        self.edit(key, Some(value));
        Ok(())
    }

    /// Returns `key` to its default, or makes it auto.
    pub fn unset(&mut self, key: Key) {
        self.edit(key, None);
    }

    /// Makes every tiling key auto.
    pub fn unpin_all(&mut self) {
        self.given.retain(|key, _| !key.field().is_tiling());
        self.auto.clear();
        self.remove_family("tiling.");
    }

    #[doc(hidden)]
    pub fn edit(&mut self, key: Key, value: Option<Value>) {
        self.release_auto();
        match value {
            Some(value) => self.given.insert(key, value),
            None => self.given.remove(&key),
        };
        for &key in Key::ALL {
            let choices = self.choices(key);
            let lost_its_word = matches!(self.given.get(&key), Some(Value::Word(word)) if !choices.is_empty() && !choices.contains(word));
            if lost_its_word || self.check_applies(key).is_err() {
                self.given.remove(&key);
            }
        }
        if self.kernel() != Kernel::Source {
            self.named.clear();
            self.packed.clear();
        }
    }

    /// Forgets the values that a link's tiler chose, which leaves what the user set.
    #[doc(hidden)]
    pub fn release_auto(&mut self) {
        let auto = core::mem::take(&mut self.auto);
        self.given.retain(|key, _| !auto.contains_key(key));
        self.named.retain(|named| !named.is_auto);
    }

    /// This scenario with its problem and `tiling` written out, so that no later tiler can change its run.
    #[doc(hidden)]
    pub fn spelled_out(&self, tiling: &[(Key, Value)]) -> Self {
        let mut full = self.clone();
        let defining =
            |key: &Key| matches!(key.field().group, Group::Target | Group::Problem) || *key == Key::Scheme;
        for (key, value) in self.keys().filter(defining).filter_map(|key| Some((key, self.get(key)?))) {
            full.given.insert(key, value);
        }
        for (key, value) in tiling.iter().filter(|(key, _)| !self.given.contains_key(key)) {
            full.given.insert(*key, value.clone());
            full.auto.insert(*key, ());
        }
        full
    }

    fn read(&self, key: Key, typed: &str) -> Result<Value, Finding> {
        self.check_applies(key)?;
        self.parse_value(key, typed)
    }

    fn check_applies(&self, key: Key) -> Result<(), Finding> {
        let name = key.name();
        let kernels = key.field().kernels;
        let (message, hint) = if self.kernel() == Kernel::Source && matches!(key, Key::Shape | Key::Dtype) {
            (
                text!("{name} is not a key of kernel=source.", "{name} 不是 kernel=source 的参数。"),
                Text::new("Write tensor.x=half:8x2048.", "请写作 tensor.x=half:8x2048。"),
            )
        } else if !kernels.contains(&self.kernel()) {
            let kernel = self.kernel().name();
            let other = kernels[0].name();
            (
                text!("{name} is not a key of kernel={kernel}.", "{name} 不是 kernel={kernel} 的参数。"),
                text!("Remove it, or use kernel={other}.", "请删去它，或改用 kernel={other}。"),
            )
        } else if key == Key::TileNum && self.word(Key::Scheme) != "even" {
            (
                Text::new("Only scheme=even takes tileNum.", "只有 scheme=even 接受 tileNum。"),
                Text::new(
                    "Use scheme=even, or give tileLength instead.",
                    "请改用 scheme=even，或改为指定 tileLength。",
                ),
            )
        } else {
            return Ok(());
        };
        Err(Finding::new(Code::InvalidScenario, message, hint))
    }
}

/// Typed reading. A key's kind is fixed, so asking for another kind is a bug, and gets a neutral value.
impl Scenario {
    #[doc(hidden)]
    pub fn word(&self, key: Key) -> &'static str {
        if let Some(Value::Word(word)) = self.get(key) { word } else { "" }
    }

    #[doc(hidden)]
    pub fn integer(&self, key: Key) -> u32 {
        if let Some(Value::Integer(number)) = self.get(key) { number } else { 0 }
    }

    #[doc(hidden)]
    pub fn given_integer(&self, key: Key) -> Option<u32> {
        self.given.contains_key(&key).then(|| self.integer(key))
    }

    #[doc(hidden)]
    pub fn flag(&self, key: Key) -> bool {
        self.integer(key) == 1
    }

    #[doc(hidden)]
    pub fn real(&self, key: Key) -> f64 {
        if let Some(Value::Real(number)) = self.get(key) { number } else { 0.0 }
    }

    #[doc(hidden)]
    pub fn shape(&self) -> Vec<u64> {
        if let Some(Value::Shape(extents)) = self.get(Key::Shape) { extents } else { Vec::new() }
    }

    #[doc(hidden)]
    pub fn dtype(&self) -> DType {
        self.type_of(Key::Dtype)
    }

    fn type_of(&self, key: Key) -> DType {
        let name = self.word(key);
        [DType::Half, DType::BFloat16, DType::Int32, DType::Int16, DType::Int8]
            .into_iter()
            .find(|dtype| dtype.name() == name)
            .unwrap_or(DType::Float)
    }

    #[doc(hidden)]
    pub fn output_dtype(&self) -> DType {
        match self.kernel() {
            Kernel::Add => self.dtype(),
            Kernel::SplitM | Kernel::Source => DType::Float,
            Kernel::Matmul => self.type_of(Key::OutType),
        }
    }

    fn named_chip(&self) -> Chip {
        Chip::named(self.word(Key::Chip)).expect("the key `chip` holds only names from the chip table")
    }
}

impl fmt::Display for Scenario {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "v={FORMAT_VERSION}&kernel={}", self.kernel().name())?;
        for (key, value) in self.given.iter().filter(|(key, _)| **key != Key::Kernel) {
            write!(f, "&{}={value}", key.name())?;
        }
        self.named.iter().try_for_each(|named| write!(f, "&{named}"))?;
        let named = self.named.iter().filter(|named| named.is_auto).map(|named| named.key.as_str());
        for (position, key) in self.auto.keys().map(|key| key.name()).chain(named).enumerate() {
            write!(f, "{}{}", if position == 0 { "&auto=" } else { "," }, Escaped(key))?;
        }
        if self.packed.is_empty() { Ok(()) } else { write!(f, "&source={}", self.packed) }
    }
}
