//! The rows behind synchronisation between cores.

use ascend_device::isa::{Address, CrossCoreSetFlag, CrossCoreWaitFlag, FlagMode, SyncAll, WordStep};
use ascend_device::record::Call;

use super::sync::Pipes;
use crate::binding::enumeration;
use crate::instance::Instance;

enumeration!(FlagMode as enum class __FlagMode {
    AllOfKind => FlagMode::AllOfKind,
    VectorCores => FlagMode::VectorCores,
    CubeAndVector => FlagMode::CubeAndVector,
    Direct => FlagMode::Direct,
});

/// The calls that go through a word of GM.
#[derive(Clone, Copy)]
pub(super) struct WordCall(Call);

enumeration!(WordCall as enum class __WordCall {
    IbSet => WordCall(Call::IbSet),
    IbWait => WordCall(Call::IbWait),
    WaitPreBlock => WordCall(Call::WaitPreBlock),
    NotifyNextBlock => WordCall(Call::NotifyNextBlock),
    Arrive => WordCall(Call::GroupArrive),
    Wait => WordCall(Call::GroupWait),
});

impl Instance {
    pub(super) async fn sync_all(&mut self, is_aiv_only: bool) {
        SyncAll::Hardware { is_aiv_only }.issue(&self.core).await;
    }

    pub(super) async fn sync_all_in_software(&mut self, gm: Address, ub: Address, used_cores: u32) {
        SyncAll::Software { gm, ub, used_cores }.issue(&self.core).await;
    }

    pub(super) fn set_core_flag(&mut self, mode: FlagMode, pipes: Pipes, id: u16) {
        let is_client = self.core.is_aiv() && self.invocation.serves_matmuls;
        let matmul_objects = if is_client { self.matmuls.len() as u8 } else { 0 };
        self.core.issue(CrossCoreSetFlag { mode, pipe: pipes.one(), id, matmul_objects });
    }

    pub(super) async fn wait_core_flag(&mut self, mode: FlagMode, pipes: Pipes, id: u16) {
        CrossCoreWaitFlag { mode, pipe: pipes.or_scalar(), id }.issue(&self.core).await;
    }

    /// It waits for nothing if `awaited` is negative.
    pub(super) async fn step_word(
        &mut self,
        WordCall(call): WordCall,
        word: Address,
        staging: Option<Address>,
        staging_bytes: u64,
        awaited: i32,
        added: i32,
    ) {
        self.note_read(word);
        let staging = staging.map(|address| (address, staging_bytes));
        WordStep { call, word, staging, awaited: (awaited >= 0).then_some(awaited), added }
            .issue(&self.core)
            .await;
    }
}
