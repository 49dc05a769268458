//! In a mix kernel the user's code runs on the vector cores, and their cube core serves its Matmul calls.

use alloc::collections::VecDeque;

use super::engine::{Engine, Setting};
use crate::api::UbAddr;
use crate::clock::Moment;
use crate::fault::Wait;
use crate::machine::{Machine, Signal};
use crate::{Core, Pipe};

#[derive(Clone, Copy, Debug)]
pub(super) enum Request {
    Set(Setting),
    Iterate,
    GetTensorC { sequential: bool },
}

/// The messages between the cores of one group.
#[derive(Debug, Default)]
pub(crate) struct Channel {
    /// From the first vector core. Both share A and B, so the second one's arguments are not sent.
    pub(super) requests: VecDeque<(Request, Moment)>,
    /// The tensor in which each vector core is waiting for its half of a block.
    pub(super) offered: [Option<(UbAddr, Signal)>; 2],
    /// Raised when the last block has reached both.
    pub(super) delivered: Signal,
    /// Under the default policy: the cube core has reached `REGIST_MATMUL_OBJ`, and no vector core is using it.
    pub(super) is_idle: bool,
}

impl Machine {
    pub(super) fn channel(&mut self, slot: usize) -> &mut Channel {
        let group = self.group(slot);
        &mut self.channels[group.start / group.len()]
    }
}

/// Serves requests until both vector cores have returned.
pub(super) async fn serve(core: &Core, mut engine: Engine) {
    let slot = core.slot;
    let next_request = |machine: &mut Machine| match machine.channel(slot).requests.pop_front() {
        None if !machine.group(slot).skip(1).all(|vector| machine.cores[vector].finished) => None,
        request => Some(request),
    };
    while let Some((request, sent)) = core.wait_for(Wait::MatmulRequest, next_request).await {
        core.machine().cores[slot].order.times.hold(Pipe::S, sent);
        match request {
            Request::Set(setting) => engine.apply(setting),
            Request::Iterate => {
                engine.iterate().await;
            }
            Request::GetTensorC { sequential } => {
                let both = |machine: &mut Machine| match machine.channel(slot).offered {
                    [Some(upper), Some(lower)] => Some([upper, lower]),
                    _ => None,
                };
                let tensors = core.wait_for(Wait::BothVectorCores, both).await.map(|(tensor, is_free)| {
                    core.machine().cores[slot].order.wait(Pipe::Fix, &is_free);
                    tensor
                });
                // Only the first vector core sends an address, and the hardware writes to it in both UBs.
                let half = |half: usize| {
                    move |span| {
                        UbAddr { offset: tensors[0].offset, ..tensors[half] }.operand(slot + 1 + half, span)
                    }
                };
                engine.deliver_halves([half(0), half(1)], sequential);
                let machine = &mut *core.machine();
                let delivered = machine.cores[slot].order.signal(Pipe::Fix);
                let channel = machine.channel(slot);
                (channel.offered, channel.delivered) = ([None; 2], delivered);
            }
        }
        core.machine().wake_group(slot);
        core.pause().await;
    }
}
