//! The cube by hand, and the copies that rearrange what they move.
//!
//! The cube has two levels here. The Matmul object's steps, in `cube`, keep their blocks row by row, since no kernel
//! can look into its buffers. At this level a kernel names the addresses itself, so bytes lie in the chip's own order,
//! and a stride from the wrong axis gives the chip's wrong values. The two share their arithmetic and their rates.
//!
//! Each instruction turns its parameters into two [`Layout`](crate::layout::Layout)s, and `transfer` does the rest.
//! The rules are those of Huawei's pages under 矩阵计算（ISASI）, and the fields are named after their parameters.
//!
//! | Module | Instructions |
//! |---|---|
//! | `bursts` | [`CopyBursts`], [`FillBlocks`] |
//! | `nz` | [`CopyToNz`], [`CopyFromNz`] |
//! | `dimensions` | [`CopyDimensions`] |
//! | `load_2d` | [`Load2d`], [`Load2dV2`], [`LoadTransposed`], [`LoadSparse`] |
//! | `load_3d` | [`LoadWindows`], [`LoadWindowsV1`] |
//! | `mmad` | [`Mmad`] |
//! | `fixpipe`, `unit_flag` | [`Fixpipe`], [`ClearUnitFlags`] |
//! | `coupled` | [`CopyFractals`], [`BroadcastToL0c`] |

mod bursts;
mod coupled;
mod dimensions;
mod element;
mod fixpipe;
mod load_2d;
mod load_3d;
mod mmad;
mod mx;
mod nz;
mod place;
mod quant_mode;
mod transfer;
mod unit_flag;

pub use self::bursts::{CopyBursts, FillBlocks};
pub use self::coupled::{BlockMode, BroadcastToL0c, CopyFractals, DeqScale};
pub use self::dimensions::{CopyDimensions, Dimension, Filler};
pub use self::element::ElementType;
pub use self::fixpipe::{Arrangement, Batch, Fixpipe, Receivers, Scales};
pub use self::load_2d::{Load2d, Load2dV2, LoadSparse, LoadTransposed};
pub use self::load_3d::{LoadWindows, LoadWindowsV1, Repeat, Slide};
pub use self::mmad::{Factor, Mmad};
pub use self::mx::LoadScaled;
pub use self::nz::{CopyFromNz, CopyToNz, NzSource};
pub use self::quant_mode::QuantMode;
pub use self::unit_flag::ClearUnitFlags;
use crate::fault::{CubeFault, Fault};
use crate::isa::Issuer;
pub use crate::math::cube_inputs::Ties;

impl Issuer<'_> {
    /// A parameter has to lie in `allowed`.
    fn within(
        &mut self,
        name: &'static str,
        value: u64,
        allowed: core::ops::RangeInclusive<u64>,
    ) -> Option<()> {
        if allowed.contains(&value) {
            return Some(());
        }
        let allowed = *allowed.start()..allowed.end() + 1;
        self.refuse(Fault::Parameter { name, value, allowed, multiple_of: 1 })
    }

    /// A parameter has to be a multiple of `multiple_of`, up to `most`.
    fn in_steps(&mut self, name: &'static str, value: u64, multiple_of: u64, most: u64) -> Option<()> {
        if value.is_multiple_of(multiple_of) && value <= most {
            return Some(());
        }
        self.refuse(Fault::Parameter { name, value, allowed: 0..most + 1, multiple_of })
    }

    /// Ends a call that the chip has, and the model does not.
    fn lacks(&mut self, arguments: &str) -> Option<()> {
        let form = alloc::format!("{}({arguments})", self.call.name());
        self.refuse(Fault::Cube(CubeFault::NotModelled(form.into())))
    }
}
