//! Faults of synchronisation between cores, and of mutexes.

use alloc::{boxed::Box, vec::Vec};

use super::Wait;
use crate::chip::Pipe;
use crate::opcode::Call;
use crate::site::{Name, Site};

/// One of a core's counters for `CrossCoreWaitFlag`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CoreFlag {
    pub id: u8,
    /// It is of mode 4, which has counters of its own.
    pub is_direct: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SyncFault {
    Stuck(Box<Stuck>),
    /// Nothing keeps this set from being the sixteenth that no wait has taken.
    CounterOverflow {
        id: u8,
        waited_at: Option<Site>,
    },
    /// A set in `mode` is not ordered after the wait for a set of the same id in another.
    MixedModes {
        mode: u8,
        other: Stray,
    },
    /// The word of GM that software synchronisation counts in holds this at first, and not 0.
    DirtyWorkspace {
        tensor: Name,
        value: i32,
    },
    /// The kernel ends, and no wait has taken this set.
    FlagLeft {
        id: u8,
    },
    /// The flag is set while `SyncAll` waits for the same id.
    SyncAllsId {
        id: u8,
        sync_all: Site,
    },
    /// A kernel with so many Matmul objects sets an id that they use.
    MatmulsId {
        id: u8,
        objects: u8,
    },
    /// Hardware synchronisation in a kernel of this kind, for which the scheduler is not turned on.
    NoScheduler {
        qualifier: &'static str,
    },
    /// A flag is set on `PIPE_S`, on `PIPE_ALL` (`None`), or on a pipe that the core lacks.
    FlagPipe(Option<Pipe>),
    /// `Lock` of a mutex that this call has locked.
    Relocked {
        id: u8,
        locked_at: Site,
    },
    /// `Unlock` of a mutex that the same pipe has not locked.
    NotLocked {
        id: u8,
        pipe: Pipe,
    },
    LeftLocked {
        id: u8,
    },
}

/// A set of a flag between cores, with its `modeId`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stray {
    pub id: u8,
    pub mode: u8,
    pub site: Site,
}

/// A core that waits for ever.
#[derive(Clone, Debug, PartialEq)]
pub struct Stuck {
    pub wait: Wait,
    pub peer: Peer,
    /// A flag that has been set and not taken, which may be the one that was meant.
    pub stray: Option<Stray>,
    /// On the 950 a wait can hold one pipe and let the core go on to a set that ends the standstill. That is not modelled.
    pub is_certain: bool,
}

/// What has become of the core that another waits for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Peer {
    Ended(Site),
    Waits(Site, Wait),
    /// The chip runs only so many blocks at once.
    NotStarted {
        at_once: u32,
    },
    /// A kernel of this kind has no such core.
    Absent {
        qualifier: &'static str,
    },
}

impl Wait {
    /// The call that the core is in.
    pub fn call(self) -> Call {
        match self {
            Self::CoreFlag { .. } => Call::CrossCoreWaitFlag,
            Self::Word { call, .. } => call,
            Self::AllCores | Self::NoBarrierHardware => Call::SyncAll,
            Self::MatmulRequest | Self::BothVectorCores => Call::RegistMatmul,
            Self::CubeCore => Call::Iterate,
        }
    }
}

impl SyncFault {
    pub(super) fn stops(&self) -> bool {
        matches!(
            self,
            Self::Stuck(_) | Self::DirtyWorkspace { .. } | Self::Relocked { .. } | Self::NotLocked { .. }
        )
    }

    pub(super) fn related_sites(&self) -> Vec<Site> {
        match self {
            Self::Stuck(stuck) => {
                let peer = match stuck.peer {
                    Peer::Ended(site) | Peer::Waits(site, _) => Some(site),
                    Peer::NotStarted { .. } | Peer::Absent { .. } => None,
                };
                peer.into_iter().chain(stuck.stray.map(|stray| stray.site)).collect()
            }
            Self::CounterOverflow { waited_at: Some(site), .. }
            | Self::MixedModes { other: Stray { site, .. }, .. }
            | Self::SyncAllsId { sync_all: site, .. }
            | Self::Relocked { locked_at: site, .. } => [*site].into(),
            _ => Vec::new(),
        }
    }
}
