//! Finds out what a `main` wants its missing files for, by running it once more with a marker in place of each.

use alloc::{boxed::Box, rc::Rc, string::String, vec, vec::Vec};

use ascend_device::Device;
use ascend_engine::files::MAX_FILE_BYTES;
use ascend_lang::{Destination, HostRun, Program};

use crate::folder::Folder;
use crate::launcher::Launcher;

/// The probe looks whether it knows enough after this much work, and gives up after the second.
const SLICE: u64 = 1 << 20;
const MOST_WORK: u64 = 1 << 30;
/// A file is filled with one byte, from this one up. As a half or a float that is an ordinary number.
const FIRST_MARKER: u8 = 0x38;
const MARKERS: usize = 64;

/// The program's folder, in which no file is missing.
struct Marked(Folder);

impl ascend_lang::Folder for Marked {
    fn read(&mut self, path: &str, wanted: u64) -> Option<Rc<Vec<u8>>> {
        let found = self.0.read(path, wanted);
        match self.0.reads.borrow().missing.iter().position(|(missing, _)| missing == path) {
            Some(number) if (1..=MAX_FILE_BYTES).contains(&wanted) => {
                Some(Rc::new(vec![FIRST_MARKER + (number % MARKERS) as u8; wanted as usize]))
            }
            _ => found,
        }
    }
}

pub(crate) struct Probe {
    host: HostRun,
    paths: Vec<String>,
    work: u64,
}

impl Probe {
    /// Follows the files at `paths`. `None` unless the program is a `main`.
    pub fn new(launcher: &Launcher, paths: Vec<String>) -> Option<Self> {
        let Ok(Program::Main(main)) = &launcher.prepared.program else { return None };
        let mut folder = launcher.folder.clone();
        folder.reads = Rc::default();
        Some(Self { host: main.start(Device::new(launcher.chip), Box::new(Marked(folder))), paths, work: 0 })
    }

    /// Works for at most about `budget` units. At the end it gives each path with where its bytes go.
    pub fn advance(&mut self, budget: u64) -> Option<Vec<(String, Destination)>> {
        let budget = budget.clamp(1, SLICE);
        self.work += budget;
        let has_ended = self.host.advance(budget) || self.work > MOST_WORK;
        let found = destinations(&self.host, &self.paths);
        (has_ended || found.iter().all(|(_, it)| *it != Destination::Unknown)).then_some(found)
    }
}

pub(crate) fn destinations(host: &HostRun, paths: &[String]) -> Vec<(String, Destination)> {
    paths.iter().map(|path| (path.clone(), host.destination(path))).collect()
}
