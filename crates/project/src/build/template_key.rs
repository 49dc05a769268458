//! The template arguments and the kernel type that a tiling key stands for, as the kernel's `ASCENDC_TPL_…` say.

use alloc::{boxed::Box, vec::Vec};

use ascend_device::KernelKind;
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_sema::Unit;
use cxx_vm::Scalar;
use cxx_vm::pointer::advance;

/// The most arguments, as `__TemplateValues` has room for.
const MOST_VALUES: usize = 64;

pub struct TemplateKey {
    pub values: Vec<u64>,
    pub kind: Option<KernelKind>,
}

impl TemplateKey {
    /// `None` if the unit declares no arguments. `at` is where the key was chosen.
    pub fn of(unit: &mut Unit, key: u64, at: Position) -> Result<Option<Self>> {
        let declared = words(unit, "__TemplateValues", 2 + MOST_VALUES)?;
        let [count, shared_type, values @ ..] = &*declared else { return Ok(None) };
        let values = &values[..values.len().min(*count as usize)];
        let selected = words(unit, "__TemplateChoice", 2)?;
        if selected.first() == Some(&0) || values.contains(&u64::MAX) {
            return Err(not_built(key, values, at));
        }
        let kind = selected.get(1).and_then(|number| kind_numbered(*number)).or(kind_numbered(*shared_type));
        Ok(Some(Self { values: values.into(), kind }))
    }
}

/// The first 64-bit words of the constant of that class, or none.
fn words(unit: &mut Unit, class: &str, count: usize) -> Result<Vec<u64>> {
    let Some(address) = unit.globals_of_class(class)?.first().copied() else { return Ok(Vec::new()) };
    let memory = unit.memory();
    let word = |index: usize| memory.load(advance(address, 8 * index as i64), Scalar::U64).ok();
    Ok((0..count).map_while(word).map(|word| word.bits).collect())
}

/// `ASCENDC_TPL_AIV_ONLY` and its kin.
fn kind_numbered(number: u64) -> Option<KernelKind> {
    Some(match number {
        0 => KernelKind::Vector,
        1 => KernelKind::Cube,
        4 => KernelKind::Mix0To1,
        5 => KernelKind::Mix1To0,
        6 => KernelKind::Mix1To1,
        7 => KernelKind::Mix1To2,
        _ => return None,
    })
}

fn not_built(key: u64, values: &[u64], at: Position) -> Box<Diagnostic> {
    let message = say!(
        "The tiling key {key} stands for the template arguments {values:?}, and no kernel is built for those.",
        "TilingKey {key} 对应的模板参数是 {values:?}，而没有为这组参数编译核函数。"
    );
    Diagnostic::new(Kind::TilingFailed, at, message).hint(say!(
        "ASCENDC_TPL_ARGS_DECL must list each value, and one ASCENDC_TPL_ARGS_SEL must have them together.",
        "每个取值都必须在 ASCENDC_TPL_ARGS_DECL 中声明，且这组取值必须出现在某个 ASCENDC_TPL_ARGS_SEL 中。"
    ))
}
