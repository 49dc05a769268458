//! What is tried for an operator of a repository, when its tiling function refuses the shapes that were guessed.

use alloc::vec::Vec;

use ascend_runtime::host::{Definition, Presence};

use super::Project;

#[derive(Clone, Copy, Default)]
pub struct Guess {
    /// The optional inputs that the request does not name are left out.
    pub omits_optional: bool,
    /// In place of the usual default.
    pub shape: Option<&'static [u64]>,
}

/// One of each rank. The last extent suits attention's heads and most alignments.
const SHAPES: [&[u64]; 4] = [&[2, 16, 4, 128], &[4, 32, 128], &[1, 4, 4, 8, 16], &[4096]];

impl Project<'_> {
    /// The guesses after the first, as far as the request leaves room for them.
    pub(super) fn other_guesses(&self, definition: &Definition) -> Vec<Guess> {
        let has_optional =
            definition.ports.iter().any(|it| it.presence == Presence::Optional && !it.is_output);
        let omissions: &[bool] = if has_optional { &[true, false] } else { &[false] };
        let shapes = SHAPES.into_iter().filter(|_| self.request.tensors.is_empty());
        let reshaped = shapes.flat_map(|shape| {
            omissions.iter().map(move |omits| Guess { omits_optional: *omits, shape: Some(shape) })
        });
        has_optional
            .then_some(Guess { omits_optional: true, shape: None })
            .into_iter()
            .chain(reshaped)
            .collect()
    }
}
