//! The documented rules of `TCubeTiling`.
//!
//! Capacities are checked with `<=`: the documents print `<`, but the library and Huawei's own tilings fill L0 to
//! the byte. That `usedCoreNum` matches the number of tiles is no rule, since a kernel may loop over tiles.

use alloc::vec::Vec;

use super::{MatmulConfig, MatmulPolicy, MatmulTemplate, TCubeTiling};
use crate::chip::{Chip, FRACTAL, Feature, Memory};
use crate::fault::{BrokenRule, BufferGroup, Fault};

impl TCubeTiling {
    /// Everything that keeps this tiling from running on `chip`.
    #[doc(hidden)]
    pub fn check(&self, chip: &Chip, config: &MatmulConfig) -> Vec<Fault> {
        let split_m = (config.policy == MatmulPolicy::SplitM).then_some(Feature::SplitM);
        let needs = split_m.into_iter().chain([Feature::Matmul(config.input)]);
        if let Some(missing) = needs.into_iter().find(|feature| !chip.arch.supports(*feature)) {
            return alloc::vec![Fault::Unsupported(missing)];
        }
        let overflows = Memory::ALL.into_iter().filter_map(|memory| {
            let buffers = self.buffers(config, memory);
            let capacity = chip.capacity(memory);
            (BufferGroup::total(&buffers) > capacity).then_some(Fault::Capacity { memory, capacity, buffers })
        });
        self.broken_rules(config).map(Fault::Tiling).chain(overflows).collect()
    }

    fn broken_rules(&self, config: &MatmulConfig) -> impl Iterator<Item = BrokenRule> {
        let cores = [
            ("singleCoreM", self.single_core_m),
            ("singleCoreN", self.single_core_n),
            ("singleCoreK", self.single_core_k),
        ];
        let bases = [("baseM", self.base_m), ("baseN", self.base_n), ("baseK", self.base_k)];
        let a = [("depthA1", self.depth_a1), ("stepM", self.step_m), ("stepKa", self.step_ka)];
        let b = [("depthB1", self.depth_b1), ("stepN", self.step_n), ("stepKb", self.step_kb)];

        let zero = [cores, bases, a, b]
            .into_iter()
            .flatten()
            .filter(|field| field.1 == 0)
            .map(BrokenRule::NotPositive);
        let switches = [
            (("isBias", self.is_bias), 0),
            (("iterateOrder", self.iterate_order), 0),
            (("dbL0A", self.db_l0a), 1),
            (("dbL0B", self.db_l0b), 1),
            (("dbL0C", self.db_l0c), 1),
        ];
        let switches = switches
            .into_iter()
            .filter(|(field, low)| !(*low..=low + 1).contains(&field.1))
            .map(|(field, low)| BrokenRule::NotASwitch { field, low });
        let too_large = [
            (cores[0], ("M", self.m)),
            (cores[1], ("N", self.n)),
            (cores[2], ("Ka", self.ka)),
            (cores[2], ("Kb", self.kb)),
        ]
        .into_iter()
        .filter(|(field, whole)| field.1 > whole.1)
        .map(|(field, whole)| BrokenRule::Exceeds { field, whole });
        let unaligned = (bases.into_iter().zip([FRACTAL as u32, FRACTAL as u32, config.base_k_alignment()]))
            .filter(|(field, of)| !field.1.is_multiple_of(*of))
            .map(|(field, of)| BrokenRule::NotAMultiple { field, of });
        let depths = [a, b].into_iter().filter_map(|[depth, along, step_k]| {
            let blocks = u64::from(depth.1);
            let product = u64::from(along.1) * u64::from(step_k.1);
            let fits =
                blocks == 0 || product == 0 || blocks == product || Some(blocks) == product.checked_mul(2);
            (!fits).then_some(BrokenRule::Depth { depth, steps: [along, step_k] })
        });
        let k_blocks = self.single_core_k.div_ceil(self.base_k.max(1));
        let is_mdl =
            config.template == MatmulTemplate::Mdl && self.base_k > 0 && self.step_ka > 0 && self.step_kb > 0;
        let steps =
            [a, b].into_iter().filter(move |[_, step, step_k]| is_mdl && k_blocks > step_k.1 && step.1 > 1);
        let steps = steps.map(move |[_, step, step_k]| BrokenRule::MdlStep { step, step_k, k_blocks });
        let chunks = [self.step_ka, self.step_kb].map(|step| k_blocks.div_ceil(step.max(1)));
        let are_in_step = chunks[0].is_multiple_of(chunks[1]) || chunks[1].is_multiple_of(chunks[0]);
        let chunks = (is_mdl && !are_in_step).then_some(BrokenRule::MdlChunks { chunks });
        zero.chain(switches).chain(too_large).chain(unaligned).chain(depths).chain(steps).chain(chunks)
    }
}
