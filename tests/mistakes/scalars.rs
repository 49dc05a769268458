//! `GetValue` and `SetValue`.

use ascend_device::{KernelKind, TPipe};
use ascend_scenario::Code;

use crate::host::{host, relay, scratch};

#[test]
fn the_compiler_orders_accessors_against_every_pipe() {
    let outcome = host(8).run(async |core, gm| {
        let pipe = TPipe::new(&core);
        let [a, b] = ["a", "b"].map(|name| scratch(&core, &pipe, name, 8));
        for _ in 0..2 {
            core.data_copy(a, gm.x, 8).await;
            let third = core.get_value(a, 3).await;
            core.set_value(a, 0, third.map(|value: f32| value + 10.0)).await;
            core.add(b, a, a, 8).await;
            let first = core.get_value(b, 0).await;
            core.set_value(b, 7, first).await;
            core.data_copy(gm.z, b, 8).await;
            let stored = core.get_value(gm.z, 7).await;
            core.set_value(gm.z, 1, stored).await;
            core.clean_data_cache();
        }
    });
    assert_eq!(outcome.is_clean().z, [26.0, 26.0, 4.0, 6.0, 8.0, 10.0, 12.0, 26.0]);
}

#[test]
fn an_accessor_of_other_bytes_orders_nothing() {
    let outcome = host(8).run(async |core, gm| {
        let pipe = TPipe::new(&core);
        let [a, b] = ["a", "b"].map(|name| scratch(&core, &pipe, name, 8));
        core.data_copy(a, gm.x, 8).await;
        core.set_value(b, 0, 1.0).await;
        core.add(a, a, a, 8).await;
    });
    outcome.finds(&[Code::PipeRace]);
}

#[test]
fn cores_that_set_values_in_one_cache_line_overlap() {
    let run = |stride: u64| {
        host(128).on(KernelKind::Vector, 8).run(async move |core, gm| {
            core.set_value(gm.z, stride * u64::from(core.get_block_idx()), 1.0).await;
        })
    };
    let shared = run(1);
    shared.finds(&[Code::CoreOverlap]).says(Code::CoreOverlap, &["SetValue", "z[0, 16)"]);
    assert_eq!((shared.finding(Code::CoreOverlap).count, shared.writes.rewritten.len()), (7, 0));
    assert_eq!(run(8).finding(Code::CoreOverlap).count, 4);
    assert_eq!(run(16).is_clean().writes.written.len(), 8);
}

#[test]
fn a_cache_line_also_covers_another_cores_copy() {
    for setter in [0, 1] {
        let run = |index: u64| {
            host(32).on(KernelKind::Vector, 2).run(async move |core, gm| {
                let pipe = TPipe::new(&core);
                if core.get_block_idx() == setter {
                    core.set_value(gm.z, index, 1.0).await;
                } else {
                    relay(&core, gm.z, scratch(&core, &pipe, "local", 8), gm.x, 8).await;
                }
            })
        };
        run(15).finds(&[Code::CoreOverlap]);
        run(16).is_clean();
    }
}

#[test]
fn an_accessor_needs_no_alignment_but_keeps_to_its_tensor() {
    let run = |index| {
        host(8).run(async move |core, _| {
            let pipe = TPipe::new(&core);
            core.set_value(scratch::<f32>(&core, &pipe, "local", 8), index, 1.0).await;
        })
    };
    run(7).is_clean();
    run(8).finds(&[Code::OutOfBounds]);
}

#[test]
fn without_values_only_what_the_host_uploaded_can_steer() {
    let run = |overwrites: bool| {
        host(64).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            if overwrites {
                relay(&core, gm.x, scratch(&core, &pipe, "local", 8), gm.y, 8).await;
            }
            let index = core.index_with(core.get_value(gm.x, 5).await).await;
            core.set_value(gm.z, index as u64, 1.0).await;
        })
    };
    let (uploaded, overwritten) = (run(false), run(true));
    assert_eq!((uploaded.is_clean().writes.written.first(), uploaded.needs_values), (Some(5), false));
    assert_eq!((overwritten.is_clean().writes.written.first(), overwritten.needs_values), (Some(1), true));
}
