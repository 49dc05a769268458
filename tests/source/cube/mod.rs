//! The cube by hand, beside the Matmul object. The rules of its single calls are among the chip's cases.

use ascend_scenario::{Status, run};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{faults, link};

const PRODUCT: &str = include_str!("product.asc");

fn by_hand(chip: &str, dtype: &str, [m, n, k]: [u32; 3], more: &str) -> String {
    let (input, sum) = match dtype {
        "int8" => ("int8_t", "int32"),
        "bfloat16" => ("bfloat16_t", "float"),
        plain => (plain, "float"),
    };
    // The inputs of the built-in Matmul.
    let range = if dtype == "int8" { "-128:128" } else { "-1:1" };
    let blocks = m.div_ceil(32);
    let keys = format!(
        "chip={chip}&numBlocks={blocks}&define.INPUT={input}&arg.m={m}&arg.n={n}&arg.k={k}\
        &tensor.a={dtype}:{m}x{k}&tensor.b={dtype}:{k}x{n}&tensor.c={sum}:{m}x{n}\
        &range.a={range}&range.b={range}&expect.c=a@b{more}"
    );
    link(PRODUCT, &keys)
}

#[test]
fn a_product_by_hand_has_the_hash_of_the_matmul_object() {
    let mut runner = TestRunner::deterministic();
    for (chip, dtype) in ["910B1", "950"]
        .into_iter()
        .flat_map(|chip| ["half", "bfloat16", "float", "int8"].map(|dtype| (chip, dtype)))
    {
        for _ in 0..3 {
            let shape @ [m, n, k] = [1..100_u32, 1..130, 1..200].new_tree(&mut runner).unwrap().current();
            let object = run(&format!("kernel=matmul&chip={chip}&dtype={dtype}&M={m}&N={n}&K={k}&isBias=0"));
            let report = run(&by_hand(chip, dtype, shape, ""));
            assert_eq!((report.status, faults(&report)), (Status::Pass, vec![]), "{chip} {dtype} {shape:?}");
            assert!(object.values.hash.is_some());
            assert_eq!(report.values.hash, object.values.hash, "{chip} {dtype} {shape:?}");
        }
    }
}

#[test]
fn it_takes_the_same_time_without_values() {
    let [with, without] = ["", "&values=off"].map(|more| run(&by_hand("910B1", "half", [70, 50, 90], more)));
    assert_eq!((without.status, faults(&without)), (Status::Pass, vec![]));
    assert!(with.timing.is_some());
    assert_eq!((with.timing, with.coverage), (without.timing, without.coverage));
}
