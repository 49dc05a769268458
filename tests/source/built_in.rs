//! The source that comes with the playground.

use ascend_scenario::source::{edit_as_source, examples};
use ascend_scenario::{Code, Status, Verdict, run};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::faults;

fn agree(scenario: &str) {
    let (built_in, source) =
        (run(scenario), run(&edit_as_source(scenario).expect("it is a built-in kernel")));
    // These two come from the built-in kernel's own knowledge of its tiling.
    let mut expected = faults(&built_in);
    expected.iter_mut().filter(|code| **code == Code::BlockOrder).for_each(|code| *code = Code::WrongValues);
    let mut found = faults(&source);
    found.retain(|code| *code != Code::AllocationPadding || expected.contains(code));
    assert_eq!(found, expected, "{scenario}: {:?}", source.findings);
    assert_eq!(
        (source.status, source.values.hash, source.values.mismatches, source.coverage),
        (built_in.status, built_in.values.hash, built_in.values.mismatches, built_in.coverage),
        "{scenario}"
    );
}

#[test]
fn add_as_source_is_the_built_in_add() {
    for scenario in [
        "scheme=even",
        "dtype=half&shape=100003&chip=910B3&seed=9",
        "dtype=int16&shape=3x5x7",
        "dtype=int32&shape=5000&tileLength=64&depth=2&numBlocks=3",
        "dtype=bfloat16&chip=950&shape=999",
        "dtype=half&shape=1999&chip=310P3",
        "shape=0",
        "scheme=half-ub&dtype=half&shape=16384",
        "scheme=half-ub&dtype=half&shape=1048576",
        "scheme=even&dtype=half&shape=1000",
        "scheme=even&dtype=half&shape=1000&copy=pad",
        "scheme=even&dtype=half&shape=8000&tileNum=8&bufferNum=2",
        "scheme=even&shape=16385",
        "scheme=even&dtype=half&shape=2560&tileLength=128&offsetStep=current",
        "scheme=even&tileLength=2048&tileNum=2",
        "scheme=even&tileLength=128&bufferNum=5",
        "dtype=bfloat16",
    ] {
        agree(scenario);
    }
}

#[test]
fn the_matmuls_as_source_are_the_built_in_ones() {
    for scenario in [
        "kernel=matmul",
        "kernel=matmul&M=90&N=270&K=290&outType=half&template=mdl&transB=1&isBias=0",
        "kernel=matmul&M=70&N=50&K=64&dtype=int8&transA=1&usedCoreNum=2&singleCoreM=32&singleCoreN=32",
        "kernel=splitm",
        "kernel=splitm&singleCoreM=64&singleCoreN=64&baseM=48&baseN=48&baseK=16&dtype=float",
        "kernel=splitm&singleCoreM=64&singleCoreN=64&usedCoreNum=3",
        "kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&iterateOrder=1&stepM=1&stepN=1",
    ] {
        agree(scenario);
    }
}

#[test]
fn each_example_passes_and_each_mistake_shows_its_finding() {
    for example in examples() {
        let (name, right) = (example.name, run(example.repaired.as_ref().unwrap_or(&example.scenario)));
        let outcome = (right.status, right.values.verdict, faults(&right));
        assert_eq!(outcome, (Status::Pass, Verdict::Pass, vec![]), "{name}: {:?}", right.findings);
        if let Some(code) = example.code {
            let wrong = run(&example.scenario);
            assert!(
                wrong.status == Status::Fail && faults(&wrong).contains(&code),
                "{name}: {:?}",
                wrong.findings
            );
        }
    }
}
