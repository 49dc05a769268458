//! Runs each line of the standard input in one session, and prints its milliseconds. `cargo xtask bench` uses it, and
//! it suits a profiler too.

use std::error::Error;
use std::io;
use std::time::Instant;

use ascend_scenario::{Session, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let mut session = Session::default();
    for line in io::stdin().lines() {
        let (scenario, start) = (line?, Instant::now());
        if session.run(&scenario).status != Status::Pass {
            return Err(format!("{scenario} does not pass").into());
        }
        println!("{:.3}", 1000.0 * start.elapsed().as_secs_f64());
    }
    Ok(())
}
