//! What a run allocates: nothing large before a refusal, and no more for a longer run.
#![cfg(not(target_arch = "wasm32"))]

use ascend_scenario::{Code, Status, run};

/// Room for the checks' records, and far less than any tensor here.
const SMALL: u64 = 32_000_000;

/// The most bytes that the run holds at one time.
fn peak(scenario: &str, status: Status) -> u64 {
    allocation_counter::measure(|| assert_eq!(run(scenario).status, status, "{scenario}")).bytes_max
}

#[test]
fn a_run_past_a_limit_is_refused_before_any_large_allocation() {
    for (scenario, limit) in [
        ("shape=4294967296", "4,294,967,295"),
        ("shape=65536x65536x65536x65536&values=off", "4,294,967,295"),
        ("shape=67108865&values=on", "67,108,864"),
        ("kernel=splitm&M=8193&N=8192&K=16&values=on", "67,108,864"),
        ("kernel=splitm&M=4096&N=4096&K=4097&values=on", "68,719,476,736"),
        ("shape=67108864&tileLength=1&values=on", "100,000,000"),
        ("kernel=splitm&M=16384&N=16384&K=16384&baseM=16&baseN=16&baseK=16&values=off", "100,000,000"),
    ] {
        assert!(peak(scenario, Status::OverBudget) < SMALL, "{scenario}");
        let finding = &run(scenario).findings[0];
        assert_eq!(finding.code, Code::OverBudget);
        assert!(format!("{:?}", finding.message).contains(limit), "{finding:?}");
    }
}

#[test]
fn a_run_without_values_allocates_no_tensor() {
    assert!(peak("shape=249000000&values=off", Status::Pass) < SMALL);
}

#[test]
fn ten_times_the_tiles_take_no_more_memory() {
    let [few, many] =
        [160, 16].map(|tile| peak(&format!("shape=1536000&tileLength={tile}&values=off"), Status::Pass));
    assert!(many <= few + few / 10, "{few} and {many} bytes");
}
