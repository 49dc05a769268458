//! Makes the register form do the same with fewer instructions.
//!
//! Nothing that a run can show may change: values, taints, traps and their places, steps, and scalar work. So no check
//! is dropped unless it is known to pass, and every `Bill` on a path is kept. Only a read of a variable outside its
//! lifetime that no check catches may give another value, as it no longer sees what has taken that variable's place.

mod promote;
mod propagate;
mod sweep;

use alloc::vec;

use self::promote::Promoter;
use crate::ir::{Action, Body};

/// Each round can free the variables that those of the last have pointed to.
const MOST_ROUNDS: usize = 6;

pub(crate) fn optimise(body: &mut Body, parameters: u32) {
    let mut promoter = Promoter::new(body);
    promoter.promote(body);
    for round in 1.. {
        sweep::sweep(body);
        let has_folded_a_branch = propagate::propagate(body, parameters, &promoter.scalars);
        let liveness = sweep::sweep(body);
        if round < MOST_ROUNDS && (promoter.promote(body) || has_folded_a_branch) {
            continue;
        }
        let mut is_home = vec![false; body.registers as usize];
        body.homes.iter().for_each(|home| is_home[home.register as usize] = true);
        for instruction in &body.instructions {
            if let Action::Label { label, is_loop_head: true } = instruction.action
                && liveness.at(label).all(|register| is_home[register as usize])
            {
                body.entrances.push(label);
            }
        }
        break;
    }
    body.instructions.retain(|instruction| instruction.action != Action::Begin);
}
