//! The Matmul object in each of its forms, on random shapes, against plain loops. `forms.txt` lists the forms.

use ascend_scenario::{Status, run};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use super::{faults, link};

const FORMS: &str = include_str!("forms.asc");
const BATCHES: &str = include_str!("batches.asc");

/// A link for each line of `forms.txt`, with that line. Its macros win over the random ones.
fn links() -> Vec<(String, String)> {
    let mut runner = TestRunner::deterministic();
    let lines = include_str!("forms.txt").lines().filter(|line| !line.starts_with('#'));
    let link_of = |line: &str| {
        let words: Vec<_> = line.split(' ').collect();
        let [chip, program, m, n, k, macros @ ..] = &words[..] else { panic!("`{line}` is too short") };
        let (text, sizes) = if *program == "forms" { (FORMS, 49..80_u32) } else { (BATCHES, 9..22) };
        let choices = ([sizes.clone(), sizes.clone(), sizes], any::<[bool; 3]>());
        let (sizes, switches) = choices.new_tree(&mut runner).unwrap().current();
        let sizes = ["SIZE_M", "SIZE_N", "SIZE_K"].into_iter().zip(sizes).zip([m, n, k]);
        let sizes = sizes.map(|((name, size), unit)| (name, size.next_multiple_of(unit.parse().unwrap())));
        let switches = ["TRANS_A", "TRANS_B", "IS_MDL"].into_iter().zip(switches);
        let switches = switches.filter(|(name, _)| text.contains(name) && !line.contains(name));
        let defines: String = (sizes.map(|(name, size)| format!("{name}={size}")))
            .chain(switches.map(|(name, is_on)| format!("{name}={is_on}")))
            .chain(macros.iter().map(ToString::to_string))
            .map(|define| format!("&define.{define}"))
            .collect();
        let keys = format!("chip={chip}{defines}");
        (link(text, &keys), keys)
    };
    lines.map(link_of).collect()
}

#[test]
fn every_form_gives_the_plain_product() {
    for (link, keys) in links() {
        let report = run(&link);
        assert_eq!((report.status, faults(&report)), (Status::Pass, vec![]), "{keys}");
    }
}

#[test]
fn the_programs_notice_a_wrong_product() {
    let keys = "chip=910B1&define.SIZE_M=33&define.SIZE_N=40&define.SIZE_K=20&define.TRANS_A=false\
        &define.TRANS_B=false&define.IS_MDL=false&define.POLICY=TrianUpperMatmulPolicy";
    assert_eq!(run(&link(FORMS, keys)).status, Status::Fail);
}
