//! What host code runs against, and the rows that it calls: the acl runtime and its files for `main()`, an operator's
//! definition and context for its tiling function, and the services that both have.

mod acl;
mod context;
mod definition;
mod files;
mod members;
mod order;
mod platform;
mod services;
mod tiler;
mod tmp_size;
mod unset;

pub use self::acl::{Acl, Launched};
pub(crate) use self::acl::{StreamHandle, Unsynchronized};
pub use self::context::{GivenTensor, OperatorContext, PortFacts, Tiling};
pub use self::definition::{Attribute, ChipConfig, Definition, Port, Presence};
pub use self::files::{Destination, Folder, WrittenFile};
pub use self::services::Services;
