//! What a kernel can ask about the core that runs it.

use crate::chip::Role;
use crate::machine::Core;

impl Core {
    /// The built-in variable `block_idx`. All cores of a mix group have the same.
    pub fn block_idx(&self) -> u32 {
        self.machine().cores[self.slot].instance.block
    }

    /// `GetBlockIdx()`. On a vector core it already includes the sub-block index.
    pub fn get_block_idx(&self) -> u32 {
        let machine = self.machine();
        machine.launch.get_block_idx(machine.cores[self.slot].instance)
    }

    /// `GetBlockNum()`: the launch's `numBlocks`, on every core of every kind of kernel.
    pub fn get_block_num(&self) -> u32 {
        self.machine().launch.num_blocks
    }

    /// `GetSubBlockIdx()`.
    pub fn get_sub_block_idx(&self) -> u32 {
        self.machine().cores[self.slot].instance.sub_block().into()
    }

    /// `GetTaskRatio()`, which is also `GetSubBlockNum()`.
    pub fn get_task_ratio(&self) -> u32 {
        let machine = self.machine();
        machine.launch.task_ratio(machine.cores[self.slot].instance.role)
    }

    /// `ASCEND_IS_AIC`.
    pub fn is_aic(&self) -> bool {
        self.machine().cores[self.slot].instance.role == Role::Cube
    }

    /// `ASCEND_IS_AIV`.
    pub fn is_aiv(&self) -> bool {
        matches!(self.machine().cores[self.slot].instance.role, Role::Vector(_))
    }

    /// Labels the calls that follow, for maps and findings. It has no counterpart on the chip.
    pub fn begin_tile(&self, tile: u32) {
        self.machine().cores[self.slot].tile = Some(tile);
    }
}
