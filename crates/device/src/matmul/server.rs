//! In a mix kernel the user's code runs on the vector cores, and their cube core serves its Matmul calls.

use super::engine::Engine;
use super::plain::Plain;
use crate::chip::Pipe;
use crate::fault::Wait;
use crate::machine::{Core, Machine, MatmulRequest};
use crate::memory::LocalAddr;

/// Serves requests until both vector cores have returned.
pub(super) async fn serve(core: &Core, mut engine: Engine<Plain>) {
    let slot = core.slot;
    let next_request = |machine: &mut Machine| match machine.channel(slot).requests.pop_front() {
        None if !machine.group(slot).skip(1).all(|vector| machine.cores[vector].finished) => None,
        request => Some(request),
    };
    while let Some((request, sent)) = core.wait_for(Wait::MatmulRequest, next_request).await {
        core.machine().cores[slot].order.times.hold(Pipe::S, sent);
        match request {
            MatmulRequest::Set(setting) => engine.apply(setting),
            MatmulRequest::Iterate => {
                engine.iterate().await;
            }
            MatmulRequest::GetTensorC(layout) => {
                let both = |machine: &mut Machine| match machine.channel(slot).offered {
                    [Some(upper), Some(lower)] => Some([upper, lower]),
                    _ => None,
                };
                let tensors = core.wait_for(Wait::BothVectorCores, both).await.map(|(tensor, is_free)| {
                    core.machine().cores[slot].order.wait(Pipe::Fix, &is_free);
                    tensor
                });
                // Only the first vector core sends an address, and the hardware writes to it in both UBs.
                let halves = tensors.map(|own| LocalAddr { offset: tensors[0].offset, ..own }.into());
                engine.deliver_halves(halves, layout);
                let machine = &mut *core.machine();
                let delivered = machine.cores[slot].order.signal(Pipe::Fix);
                let channel = machine.channel(slot);
                channel.offered = [None; 2];
                channel.delivered = delivered;
            }
        }
        core.machine().wake_group(slot);
        core.pause().await;
    }
}
