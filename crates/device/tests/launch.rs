//! Launches, streams and the indices that a kernel sees.

mod support;

use std::cell::RefCell;
use std::rc::Rc;

use ascend_device::record::{Discouraged, Fault};
use ascend_device::{KernelKind, Launch};
use support::{device, faults};

/// Whether it is a cube core, `block_idx`, `GetBlockIdx`, `GetSubBlockIdx`, `GetTaskRatio` and `GetBlockNum`.
fn indices(chip: &str, kind: KernelKind, blocks: u32) -> Vec<(bool, [u32; 5])> {
    let mut device = device(chip);
    let seen = Rc::new(RefCell::new(Vec::new()));
    let log = seen.clone();
    device.launch(Launch::new(kind, blocks), move |core| {
        let values = [
            core.block_idx(),
            core.get_block_idx(),
            core.get_sub_block_idx(),
            core.get_task_ratio(),
            core.get_block_num(),
        ];
        log.borrow_mut().push((core.is_aic(), values));
        async {}
    });
    assert_eq!(faults(&mut device), []);
    seen.borrow_mut().sort();
    seen.take()
}

#[test]
fn each_kind_of_kernel_sees_the_documented_indices() {
    let cubes = [(true, [0, 0, 0, 1, 2]), (true, [1, 1, 0, 1, 2])];
    let vectors = cubes.map(|(_, values)| (false, values));
    let pairs =
        [[0, 0, 0, 2, 2], [0, 1, 1, 2, 2], [1, 2, 0, 2, 2], [1, 3, 1, 2, 2]].map(|values| (false, values));
    assert_eq!(indices("A2", KernelKind::Vector, 2), vectors);
    assert_eq!(indices("A2", KernelKind::Cube, 2), cubes);
    assert_eq!(indices("A2", KernelKind::Mix1To1, 2), [vectors, cubes].concat());
    assert_eq!(indices("A2", KernelKind::Mix1To2, 2), [&pairs[..], &cubes].concat());
    assert_eq!(indices("310P3", KernelKind::Mix1To2, 2), vectors, "a coupled chip ignores the qualifier");
}

#[test]
fn surplus_blocks_run_later_but_not_in_a_mix_kernel_on_the_950() {
    assert!(indices("A2", KernelKind::Vector, 100).iter().map(|(_, values)| values[0]).eq(0..100));
    let found = ["A2", "950"].map(|chip| {
        let mut device = device(chip);
        device.launch(Launch::new(KernelKind::Mix1To2, 40), |_| async {});
        faults(&mut device)
    });
    let surplus = Fault::Discouraged(Discouraged::SurplusGroups { asked: 40, groups: 24 });
    assert_eq!(found, [[surplus], [Fault::MixGroups { asked: 40, groups: 32 }]]);
}

#[test]
fn a_launch_waits_for_its_own_stream_and_runs_in_order() {
    let mut device = device("A2");
    let order = Rc::new(RefCell::new(Vec::new()));
    let streams = [device.create_stream(), device.create_stream()];
    for number in 0..4 {
        let mut launch = Launch::new(KernelKind::Vector, 1);
        let order = order.clone();
        launch.stream = streams[number % 2];
        device.launch(launch, move |_| {
            order.borrow_mut().push(number);
            async {}
        });
    }
    assert!(order.borrow().is_empty());
    device.synchronize_stream(streams[1]);
    assert_eq!(*order.borrow(), [1, 3]);
    device.synchronize_device();
    assert_eq!(*order.borrow(), [1, 3, 0, 2]);
}
