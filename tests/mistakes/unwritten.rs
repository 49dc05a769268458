//! Never-written bytes: a fault when they reach an output, a branch or an address, and at no other time.

use ascend_device::record::{Fault, Origin, Use};
use ascend_device::{Bytes, DataCopyExtParams, DataCopyPadExtParams, KernelKind, TPipe};
use ascend_scenario::Code;

use crate::host::{Outcome, host, relay, scratch};

#[track_caller]
fn assert_reaches_z(outcome: &Outcome, from: Origin, first: u64, count: u64) {
    let output = Use::Output { tensor: "z".into(), first, count };
    assert!(
        matches!(&outcome.faults()[..], [Fault::Uninitialized { origin, reaches }] if *origin == from && *reaches == output),
        "{:?}",
        outcome.faults()
    );
}

#[test]
fn computing_on_them_is_harmless_until_they_are_stored() {
    let run = |stored: u32| {
        host(64).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let [x, y, sum, moved] =
                ["xBuf", "yBuf", "sum", "moved"].map(|name| scratch(&core, &pipe, name, 64));
            core.data_copy(x, gm.x, 64).await;
            core.data_copy(y, gm.y, 40).await;
            core.pipe_barrier_all();
            core.add(sum, x, y, 64).await;
            core.data_copy(moved, sum, 64).await;
            core.pipe_barrier_all();
            core.data_copy_pad_out(gm.z, moved, DataCopyExtParams::one_burst(Bytes::of::<f32>(stored))).await;
        })
    };
    run(40).is_clean();
    assert_reaches_z(
        run(43).says(Code::UninitializedRead, &["yBuf", "z[40]"]),
        Origin::Tensor("yBuf".into()),
        40,
        3,
    );
}

#[test]
fn they_pass_through_a_workspace() {
    let run = |stored| {
        host(64).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let [first, second] = ["first", "second"].map(|name| scratch(&core, &pipe, name, 64));
            core.data_copy(first, gm.x, 32).await;
            core.pipe_barrier_all();
            core.data_copy(gm.workspace, first, 48).await;
            relay(&core, gm.z, second, gm.workspace, stored).await;
        })
    };
    run(32).is_clean();
    assert_reaches_z(&run(40), Origin::Tensor("first".into()), 32, 8);
    assert_reaches_z(&run(64), Origin::Tensor("first".into()), 32, 32);
}

#[test]
fn a_junk_tail_may_be_overwritten_by_the_next_tile() {
    // Each tile stores 16 elements of which 8 are real. There are more tiles than the device keeps places for.
    let run = |last: u32| {
        host(8 * 401).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let local = scratch(&core, &pipe, "local", 16);
            for tile in 0..400 {
                core.begin_tile(tile);
                core.data_copy(local, gm.x.at(8 * u64::from(tile)), 8).await;
                core.pipe_barrier_all();
                core.data_copy(gm.z.at(8 * u64::from(tile)), local, if tile == 399 { last } else { 16 })
                    .await;
                core.pipe_barrier_all();
            }
        })
    };
    run(8).is_clean();
    let faulty = run(16);
    assert_reaches_z(&faulty, Origin::Tensor("local".into()), 3200, 8);
    assert_eq!(faulty.finding(Code::UninitializedRead).tile, Some(399));
}

#[test]
fn padding_is_written_only_if_the_copy_gives_it_a_value() {
    let run = |is_pad, right_padding| {
        host(8).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let local = scratch(&core, &pipe, "local", 8);
            let padding = DataCopyPadExtParams { is_pad, right_padding, ..Default::default() };
            core.data_copy_pad_in(local, gm.y, DataCopyExtParams::one_burst(Bytes(20)), padding).await;
            core.pipe_barrier_all();
            core.data_copy(gm.z, local, 8).await;
        })
    };
    assert_reaches_z(&run(false, 3), Origin::Padding, 5, 3);
    assert_eq!(run(true, 3).is_clean().z[5..], [0.0; 3]);
    assert_eq!(run(false, 0).is_clean().z[5..], [1.0; 3]);
}

#[test]
fn they_may_be_stored_by_the_scalar_unit_but_not_steer_it() {
    let run = |index: u64, steers: Option<bool>| {
        host(8).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let local = scratch::<i32>(&core, &pipe, "local", 16);
            core.data_copy(local, gm.zeros, 8).await;
            let sum =
                core.get_value(local, 0).await.zip_with(core.get_value(local, index).await, |a, b| a + b);
            core.set_value(local, 15, sum.clone()).await;
            match steers {
                Some(true) => _ = core.branch_on(sum).await,
                Some(false) => _ = core.index_with(core.get_value(local, 15).await).await,
                None => {}
            }
        })
    };
    run(8, None).is_clean();
    for (is_branch, expected) in [(true, Use::Branch), (false, Use::Address)] {
        let faults = run(8, Some(is_branch)).finds(&[Code::UninitializedRead]).faults();
        assert!(matches!(&faults[..], [Fault::Uninitialized { reaches, .. }] if *reaches == expected));
        run(7, Some(is_branch)).is_clean();
    }
}

#[test]
fn a_later_block_cannot_count_on_what_an_earlier_one_left_in_ub() {
    let outcome = host(8).on(KernelKind::Vector, 49).run(async |core, gm| {
        let pipe = TPipe::new(&core);
        let local = scratch(&core, &pipe, "local", 8);
        match core.get_block_idx() {
            48 => core.data_copy(gm.z, local, 8).await,
            _ => core.data_copy(local, gm.x, 8).await,
        }
    });
    assert_reaches_z(&outcome, Origin::Tensor("local".into()), 0, 8);
    assert!(outcome.copies_x());
}
