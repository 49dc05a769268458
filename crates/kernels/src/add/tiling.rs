//! The host side of Add: three ways to cut a flat tensor into cores and tiles.

use core::ops::Range;

use ascend_device::{BLOCK_BYTES, Chip, DType, Feature};

/// x, y and z.
const QUEUES: u64 = 3;
/// The articles launch this many blocks, whatever the chip.
const ARTICLE_BLOCKS: u32 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scheme {
    /// Former and tail cores in whole data blocks, as in the official guide. Right for every length.
    Balanced,
    /// `totalLength / numBlocks` for each core, as in the first samples. The remainder is lost.
    Even,
    /// As `Even`, with tiles that may fill half of UB, as a popular tiling article has it.
    HalfUb,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CopyApi {
    DataCopy,
    DataCopyPad,
}

/// What a tile's number is multiplied by to give its offset.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum OffsetStep {
    #[default]
    TileLength,
    /// A mistake: a short last tile then lands on top of earlier ones.
    CurrentLength,
}

/// The fields that the user has fixed. They are used as given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pinned {
    pub num_blocks: Option<u32>,
    pub tile_length: Option<u32>,
    pub tile_num: Option<u32>,
    pub buffer_num: Option<u32>,
    pub depth: Option<u32>,
    pub copy: Option<CopyApi>,
    pub offset_step: OffsetStep,
}

/// Add's tiling data. Lengths are in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddTiling {
    pub total_length: u32,
    pub num_blocks: u32,
    /// The first `former_num` blocks take `former_length`, and the others `tail_length`.
    pub former_num: u32,
    pub former_length: u64,
    pub tail_length: u64,
    pub tile_length: u32,
    /// The official course's count: each core runs `tile_num * buffer_num` whole tiles, whatever its share.
    pub tile_num: Option<u32>,
    pub buffer_num: u32,
    pub depth: u32,
    pub copy: CopyApi,
    pub offset_step: OffsetStep,
}

/// One block's part of the tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Share {
    pub offset: u64,
    pub length: u64,
    pub tile_count: u64,
}

impl Scheme {
    /// The longest tile that the scheme believes to fit.
    pub fn max_tile_length(self, chip: &Chip, dtype: DType, buffer_num: u32) -> u64 {
        let bytes = match self {
            Self::HalfUb => chip.reported_ub().saturating_sub(1024) / 2,
            Self::Balanced | Self::Even => chip.usable_ub() / (QUEUES * u64::from(buffer_num.max(1))),
        };
        bytes / BLOCK_BYTES * dtype.per_block()
    }
}

impl AddTiling {
    /// Chooses the fields that are not pinned.
    pub fn new(scheme: Scheme, chip: &Chip, dtype: DType, total_length: u32, pinned: &Pinned) -> Self {
        let is_balanced = scheme == Scheme::Balanced;
        let unit = if is_balanced { dtype.per_block() } else { 1 };
        let units = u64::from(total_length).div_ceil(unit);
        let num_blocks = pinned.num_blocks.unwrap_or(match scheme {
            Scheme::Balanced => units.clamp(1, chip.vector_cores.into()) as u32,
            Scheme::Even | Scheme::HalfUb => ARTICLE_BLOCKS,
        });
        let tail_length = units.checked_div(num_blocks.into()).unwrap_or(0) * unit;
        let former_num =
            if is_balanced { units.checked_rem(num_blocks.into()).unwrap_or(0) as u32 } else { 0 };
        let former_length = if former_num > 0 { tail_length + unit } else { tail_length };

        let buffer_num = pinned.buffer_num.unwrap_or(if scheme == Scheme::Even { 1 } else { 2 });
        let most = scheme.max_tile_length(chip, dtype, buffer_num);
        let tile_length = match (scheme, pinned.tile_num) {
            // Where not even one data block fits, asking for one shows by how much.
            (Scheme::Balanced, _) => former_length.min(most.max(unit)),
            (Scheme::HalfUb, _) => former_length.min(most),
            (Scheme::Even, None) => former_length,
            (Scheme::Even, Some(tiles)) => {
                former_length.checked_div(tiles.into()).unwrap_or(0) / u64::from(buffer_num.max(1))
            }
        };
        let can_pad = is_balanced && chip.arch.supports(Feature::DataCopyPad);
        Self {
            total_length,
            num_blocks,
            former_num,
            former_length,
            tail_length,
            tile_length: pinned.tile_length.unwrap_or(tile_length as u32),
            tile_num: pinned.tile_num,
            buffer_num,
            depth: pinned.depth.unwrap_or(1),
            copy: pinned.copy.unwrap_or(if can_pad { CopyApi::DataCopyPad } else { CopyApi::DataCopy }),
            offset_step: pinned.offset_step,
        }
    }

    /// What the block with this `GetBlockIdx()` works on.
    pub fn share(&self, block_idx: u32) -> Share {
        let formers = u64::from(block_idx.min(self.former_num));
        let offset = formers * self.former_length + (u64::from(block_idx) - formers) * self.tail_length;
        let mut length = if block_idx < self.former_num { self.former_length } else { self.tail_length };
        // DataCopyPad stops at the tensor's end. DataCopy cannot, and runs on into the allocation's padding.
        if self.copy == CopyApi::DataCopyPad {
            length = length.min(u64::from(self.total_length).saturating_sub(offset));
        }
        let tile_count = match self.tile_num {
            _ if self.tile_length == 0 => 0,
            Some(tile_num) => u64::from(tile_num) * u64::from(self.buffer_num.max(1)),
            None => length.div_ceil(self.tile_length.into()),
        };
        Share { offset, length, tile_count }
    }

    /// The elements of tile number `progress`, from the start of the share.
    pub fn tile(&self, share: &Share, progress: u64) -> Range<u64> {
        let tile_length = u64::from(self.tile_length);
        let length = if self.tile_num.is_some() {
            tile_length
        } else {
            tile_length.min(share.length - progress * tile_length)
        };
        let offset = progress
            * match self.offset_step {
                OffsetStep::TileLength => tile_length,
                OffsetStep::CurrentLength => length,
            };
        offset..offset + length
    }
}
