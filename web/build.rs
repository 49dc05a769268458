//! Gives the page and its worker one build ID.
//!
//! The worker's files have no hash in their names, so a browser can pair a new page with a cached old worker. The
//! ID covers everything that the worker is built from, and no more, so that editing the page does not rebuild it.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{fs, io, path::Path};

const WORKER_SOURCES: &[&str] = &[
    "../crates/device/src",
    "../crates/kernels/src",
    "../crates/scenario/src",
    "src/protocol.rs",
    "src/worker.rs",
];

fn hash_tree(path: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    if path.is_file() {
        fs::read(path)?.hash(hasher);
        return Ok(());
    }
    let mut children = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    children.iter().try_for_each(|child| hash_tree(child, hasher))
}

fn main() -> io::Result<()> {
    let mut hasher = DefaultHasher::new();
    for source in WORKER_SOURCES {
        println!("cargo::rerun-if-changed={source}");
        hash_tree(Path::new(source), &mut hasher)?;
    }
    println!("cargo::rustc-env=BUILD_ID={:016x}", hasher.finish());
    Ok(())
}
