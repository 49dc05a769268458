//! The race check against a plain one, on random kernels.
#![cfg(not(target_arch = "wasm32"))]

mod device;
mod plain;
mod program;

use program::{Place, Program, Random};

const SEEDS: u64 = 150;
const NO_RACES: [[Place; 2]; 0] = [];

#[test]
fn correctly_synchronised_kernels_are_clean() {
    for seed in 0..SEEDS {
        let program = Program::random(&mut Random(seed));
        assert_eq!(plain::conflicts(&program), NO_RACES, "seed {seed}: the generator is wrong");
        assert_eq!(device::run(&program, seed % 2 == 0), NO_RACES, "seed {seed}: {program:#?}");
    }
}

#[test]
fn with_synchronisation_removed_the_device_agrees_with_a_plain_checker() {
    let mut verdicts = [[0; 2]; 2];
    for seed in 0..4 * SEEDS {
        let random = &mut Random(seed);
        let mut program = Program::random(random);
        for _ in 0..=random.below(3) {
            program.remove_synchronisation(random);
        }
        let (conflicts, reported) = (plain::conflicts(&program), device::run(&program, false));
        for race in &reported {
            let is_real = conflicts.contains(race) || conflicts.contains(&[race[1], race[0]]);
            assert!(is_real, "seed {seed}: {race:?} is no race in {program:#?}");
        }

        let between_cores = |race: &&[Place; 2]| race[0].core != race[1].core;
        let overlaps: Vec<_> = conflicts.iter().filter(between_cores).flatten().collect();
        let has_overlap = reported.iter().any(|race| between_cores(&race));
        assert_eq!(has_overlap, !overlaps.is_empty(), "seed {seed}: {conflicts:?} in {program:#?}");

        // The device stops searching at an access's first race with another core, so that may hide one in its own.
        let has_pipe_race = reported.iter().any(|race| !between_cores(&race));
        let missed = conflicts.iter().find(|race| !between_cores(race) && !overlaps.contains(&&race[1]));
        assert!(has_pipe_race || missed.is_none(), "seed {seed}: {missed:?} is missed in {program:#?}");
        verdicts[usize::from(has_overlap)][usize::from(has_pipe_race)] += 1;
    }
    assert!(verdicts.as_flattened().iter().all(|count| *count >= 20), "too one-sided: {verdicts:?}");
}
