//! The stepper's pictures of a product by hand. The example's A is 192 x 72 and its B 72 x 64; a block takes 48 rows,
//! and an Mmad 32 of K.

use ascend_scenario::Session;
use ascend_scenario::files::Files;
use ascend_scenario::view::{Answer, Fractals, Pointed, Query, StepsFrom};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::{example, finished};

const BLOCK: u32 = 1;

/// The session, and the number of the `nth` call of this name.
fn at_call(name: &str, nth: usize) -> (Session, u64) {
    let (mut session, _) = finished(&example("cube-by-hand"), &Files::default());
    let query = Query::Steps { block: BLOCK, from: StepsFrom::Step(0) };
    let steps = loop {
        if let Answer::Steps(window) = session.ask(&query) {
            break window.steps;
        }
    };
    let step = steps.iter().filter(|step| step.call.starts_with(name)).nth(nth).expect("the kernel makes it");
    (session, step.number)
}

fn fractals(session: &mut Session, call: u64, pointed: Option<Pointed>) -> Fractals {
    core::iter::repeat_with(|| session.fractals(BLOCK, call, pointed)).flatten().next().expect("it ends")
}

#[test]
fn a_product_has_each_matrix_in_the_order_of_its_memory() {
    let (mut session, call) = at_call("Mmad", 1);
    let stations = fractals(&mut session, call, None).stations;
    let ranks = |at: usize| stations[at].fractals.iter().map(|fractal| fractal.rank).collect::<Vec<_>>();
    assert_eq!(
        stations.iter().map(|it| (it.memory, it.order, it.shape, it.is_touched)).collect::<Vec<_>>(),
        [
            ("GM", "ND", [48, 32], false),
            ("L1", "NZ", [48, 32], false),
            ("L0A", "ZZ", [48, 32], true),
            ("GM", "ND", [32, 64], false),
            ("L1", "NZ", [32, 64], false),
            ("L0B", "ZN", [32, 64], true),
            ("L0C", "NZ", [48, 64], true),
            ("GM", "ND", [48, 64], false),
        ]
    );
    assert_eq!(ranks(1), [0, 3, 1, 4, 2, 5]);
    assert_eq!(ranks(2), [0, 1, 2, 3, 4, 5]);
}

#[test]
fn a_load_lights_the_fractals_that_it_moves() {
    let (mut session, call) = at_call("LoadData", 1);
    let stations = fractals(&mut session, call, None).stations;
    for station in &stations[1..=2] {
        let touched: Vec<bool> = station.fractals.iter().map(|fractal| fractal.is_touched).collect();
        assert_eq!(touched, [false, false, true, true, false, false], "{}", station.memory);
    }
}

#[test]
fn an_element_of_a_is_followed_from_gm_to_its_row_of_c() {
    let (mut session, call) = at_call("Mmad", 1);
    let trail = fractals(&mut session, call, Some(Pointed { station: 2, row: 19, column: 21 })).trail;
    let places: Vec<_> = trail.iter().map(|it| (it.station, it.memory, it.row, it.column)).collect();
    assert_eq!(
        places,
        [
            (Some(0), "GM", Some(19), Some(21)),
            (Some(1), "L1", Some(19), Some(21)),
            (Some(2), "L0A", Some(19), Some(21)),
            (Some(6), "L0C", Some(19), None),
            (Some(7), "GM", Some(19), None),
        ]
    );
    assert_eq!((&*trail[0].tensor, &trail[0].index[..]), ("a", &[48 + 19, 32 + 21][..]));
    assert_eq!((&*trail[4].tensor, &trail[4].index[..]), ("c", &[48 + 19, 0][..]));
    // In its queue's second buffer, after a column of three fractals, 19 rows of the next, and 5 elements.
    assert_eq!(trail[1].byte, 2 * (48 * 32 + 3 * 256 + 19 * 16 + 5));
}

#[test]
fn an_element_of_c_leads_back_to_a_row_of_a_and_a_column_of_b() {
    let (mut session, call) = at_call("Mmad", 0);
    let trail = fractals(&mut session, call, Some(Pointed { station: 7, row: 40, column: 9 })).trail;
    assert_eq!(
        trail.iter().map(|it| (it.station, it.row, it.column)).collect::<Vec<_>>(),
        [
            (Some(2), Some(40), None),
            (Some(5), None, Some(9)),
            (Some(6), Some(40), Some(9)),
            (Some(7), Some(40), Some(9))
        ]
    );
}

#[test]
fn a_kernel_without_the_cube_has_no_pictures() {
    let (mut session, _) = finished(&example("activation"), &Files::default());
    assert_eq!(fractals(&mut session, 5, None), Fractals::default());
}
