//! Random scenarios for the property tests.

use ascend_device::{Arch, Chip};
use ascend_scenario::{Key, Kind, Scenario};
use proptest::prelude::*;
use proptest::sample::select;

fn chips(wanted: fn(&Chip) -> bool) -> impl Strategy<Value = Chip> {
    select(Chip::all().filter(wanted).collect::<Vec<_>>())
}

/// Add with its tiling left to the tiler, in a type that the chip has.
pub fn automatic_add() -> impl Strategy<Value = String> {
    let dtypes = select(vec!["float", "half", "int32", "int16", "bfloat16", "int8"]);
    (chips(|_| true), dtypes, prop_oneof![0..300_u32, 0..300_000_u32], any::<u32>()).prop_map(
        |(chip, dtype, length, seed)| {
            let is_lacking = match dtype {
                "bfloat16" | "int8" => chip.arch != Arch::Dav3510,
                "int16" => chip.arch == Arch::Dav1001,
                _ => false,
            };
            let dtype = if is_lacking { "half" } else { dtype };
            format!("kernel=add&chip={}&dtype={dtype}&shape={length}&seed={seed}", chip.name)
        },
    )
}

pub fn automatic_splitm() -> impl Strategy<Value = String> {
    let extent = || prop_oneof![1..40_u32, 1..400_u32];
    let problem = (extent(), extent(), extent(), select(vec!["half", "bfloat16", "float"]), 0..8, 1..40);
    (chips(|chip| chip.arch == Arch::Dav3510), problem).prop_map(|(chip, (m, n, k, dtype, flags, dim))| {
        let [a, b, bias] = [0, 1, 2].map(|bit| flags >> bit & 1);
        format!("kernel=splitm&chip={}&M={m}&N={n}&K={k}&dtype={dtype}&transA={a}&transB={b}&isBias={bias}&dim={dim}", chip.name)
    })
}

pub fn automatic_matmul() -> impl Strategy<Value = String> {
    let extent = || prop_oneof![1..40_u32, 1..400_u32];
    let types = select(vec![
        "half",
        "half&outType=half",
        "bfloat16&outType=bfloat16",
        "float&outType=half",
        "float",
        "int8",
    ]);
    let problem = (extent(), extent(), extent(), types, 0..8, 1..40, select(vec!["norm", "mdl"]));
    (chips(|chip| chip.arch.is_split()), problem).prop_map(|(chip, (m, n, k, types, flags, dim, template))| {
        let [a, b, bias] = [0, 1, 2].map(|bit| flags >> bit & 1);
        format!("kernel=matmul&chip={}&M={m}&N={n}&K={k}&dtype={types}&transA={a}&transB={b}&isBias={bias}&dim={dim}&template={template}", chip.name)
    })
}

/// A small problem with a few tiling and chip fields pinned to plausible, odd or absurd values.
pub fn pinned_at_random() -> impl Strategy<Value = String> {
    let add = (select(vec!["balanced", "even", "half-ub"]), select(vec!["float", "half"]), 0..3000).prop_map(
        |(scheme, dtype, length)| format!("kernel=add&scheme={scheme}&dtype={dtype}&shape={length}"),
    );
    let matmul = (select(vec!["splitm", "matmul"]), 1..100, 1..100, 1..100)
        .prop_map(|(kernel, m, n, k)| format!("kernel={kernel}&M={m}&N={n}&K={k}"));
    let number = prop_oneof![4 => 0..5_u32, 4 => (1..9_u32).prop_map(|n| 16 * n), 2 => 0..300_u32, 1 => select(vec![i32::MAX as u32, u32::MAX])];
    let pins = prop::collection::vec((any::<prop::sample::Index>(), number), 0..7);
    (prop_oneof![1 => add, 2 => matmul], pins).prop_map(|(problem, pins)| {
        let mut scenario = Scenario::parse(&problem).expect("the problem is well formed");
        let keys: Vec<Key> = scenario
            .keys()
            .filter(|key| {
                key.field().is_tiling() || key.name().starts_with("chip.") || *key == Key::OffsetStep
            })
            .collect();
        for (key, number) in pins.into_iter().map(|(index, number)| (*index.get(&keys), number)) {
            let value = if let Kind::Word(words) = key.field().kind {
                words[number as usize % words.len()].into()
            } else {
                number.to_string()
            };
            _ = scenario.set(key, &value);
        }
        scenario.to_string()
    })
}
