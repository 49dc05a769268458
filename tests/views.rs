//! The numbers that the page shows beside a run, against published worked examples.

use ascend_scenario::view::{Answer, Plan, Query};
use ascend_scenario::{Language, Session};

fn finished(scenario: &str) -> (Session, Plan) {
    let mut session = Session::default();
    session.run(scenario);
    let plan = session.overview().and_then(|overview| overview.plan).expect("the scenario has a plan");
    (session, plan)
}

#[test]
fn the_courses_big_and_small_cores() {
    let (_, plan) = finished("dtype=half&shape=660&chip.ub=768&numBlocks=4&bufferNum=1");
    let values: Vec<u64> = plan.vocabularies[2].fields.iter().map(|(_, value)| *value).collect();
    assert_eq!(values, [176, 160, 2, 2, 128, 48, 32, 2]);
}

#[test]
fn formulas_carry_the_users_numbers() {
    let (_, plan) = finished("scheme=half-ub&dtype=half&shape=1000000");
    let shown: Vec<_> =
        plan.derived.iter().map(|f| format!("{} = {} = {}", f.name, f.numbers, f.value)).collect();
    assert_eq!(
        shown[1..],
        [
            "blockLength = 1000000 / 8 = 125000",
            "maxTileLength = (196352 − 1024) / 2 / 32 × 16 = 48832",
            "tileNum = ceil(125000 / 48832) = 3",
            "lastTileLength = 125000 − (3 − 1) × 48832 = 27336",
        ]
    );
    assert_eq!((plan.gauges[0].used(), plan.gauges[0].reserved), (585_984, 8448));
    assert!(plan.launch.line.starts_with("add_custom<half><<<8, 0, stream>>>"));
}

#[test]
fn a_tail_block_is_halved_by_its_real_height() {
    let (mut session, _) = finished("kernel=splitm&singleCoreM=64&singleCoreN=64&baseM=48&baseN=48&baseK=16");
    let Answer::Tile(tile) = session.ask(&Query::Tile { block: 3, tile: 3 }) else { panic!("no such tile") };
    let value =
        |name: &str| tile.variables.iter().find(|formula| formula.name == name).map(|formula| formula.value);
    let names = [
        "i",
        "j",
        "blockCountV0",
        "blockCountV1",
        "blockLen",
        "dstStride",
        "cGlobalOffsetV0",
        "cGlobalOffsetV1",
    ];
    assert_eq!(names.map(value), [1, 1, 8, 7, 60, 448, 48 + 48 * 127, 48 + 56 * 127].map(Some));
    assert!(tile.title.get(Language::English).ends_with("tail in M and N"));
}

#[test]
fn surplus_blocks_run_in_later_rounds() {
    let (mut session, _) = finished("shape=92160&numBlocks=45&chip=910B3&scheme=even");
    let Answer::Cores(table) = session.ask(&Query::Cores(42..43)) else { panic!("no table") };
    assert_eq!(table.rows[0].cells, ["42", "42", "0", "AIV 2", "1", "[86016, 88064)", "2048", "1", "2048"]);
}

#[test]
fn a_faulty_run_that_the_samples_script_would_pass_says_so() {
    let (session, _) = finished("scheme=even&shape=16385");
    let script = session.overview().and_then(|overview| overview.script).expect("the values were compared");
    assert_eq!(script.verdict_line, "test pass!");
    assert!(script.caveat.is_some_and(|caveat| caveat.get(Language::English).contains("1 wrong in 16,385")));
}
