//! The user's work as the page holds it: files come and go, and the run reads all of it.
#![cfg(not(target_arch = "wasm32"))]

mod built_in;
mod source;

use std::collections::BTreeMap;

use ascend_scenario::files::{Export, Role, Usage};
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::work::{Attachment, Change, Origin, Purpose, Work, change_files, files_of};
use ascend_scenario::{Code, Finding, Language, Progress, Report, Session};

/// A piece of work, and the store of its files' contents.
#[derive(Default)]
struct Desk {
    work: Work,
    store: BTreeMap<String, Vec<u8>>,
}

type File = (&'static str, Vec<u8>);

impl Desk {
    fn new(link: &str) -> Self {
        Self { work: Work::from_link(link), ..Self::default() }
    }

    fn open(&mut self, link: &str) {
        let mut next = Work::from_link(link);
        next.follow(&self.work);
        self.work = next;
    }

    fn change(&mut self, change: &Change) -> Result<(), Finding> {
        self.work = change_files(&self.work, change, &|content| self.store.get(content).cloned())?.work;
        Ok(())
    }

    fn keep(&mut self, files: Vec<File>) -> Vec<Attachment> {
        let keep = |(path, bytes): File| {
            let content = self.store.len().to_string();
            self.store.insert(content.clone(), bytes);
            Attachment { path: path.into(), content, purpose: Purpose::ByName }
        };
        files.into_iter().map(keep).collect()
    }

    fn give(&mut self, files: Vec<File>) {
        let given = self.keep(files);
        self.change(&Change { given, ..Change::default() }).expect("the files can be read");
    }

    fn choose(&mut self, path: &str, purpose: Purpose) {
        let mut all = self.work.attachments().iter().chain(self.work.aside());
        let file = all.find(|file| file.path == path).expect("it is in view").clone();
        self.change(&Change { given: vec![Attachment { purpose, ..file }], ..Change::default() })
            .expect("it fits");
    }

    fn remove(&mut self, path: &str) {
        self.change(&Change { removed: vec![path.into()], ..Change::default() })
            .expect("removing is never refused");
    }

    fn set(&mut self, key: &str, value: &str) {
        let mut scenario = self.work.scenario().clone();
        scenario.set_named(key, value).expect("the key takes the value");
        self.work.edit(scenario);
    }

    fn origin(&self, key: &str) -> Origin {
        self.work.origins().of(self.work.scenario(), key)
    }

    fn session(&self) -> Session {
        let mut session = Session::default();
        let files = files_of(self.work.attachments(), &|content| self.store.get(content).cloned());
        session.start_with(&self.work.text(), &files);
        while session.step(u64::MAX) != Progress::Finished {}
        session
    }

    fn report(&self) -> Report {
        self.session().report().expect("it has finished").clone()
    }

    /// The files that the run does without, each with the reason.
    fn left_out(&self) -> Vec<String> {
        let Usage { files, .. } = self.session().usage();
        files.iter().filter_map(|file| Some(file.why_not.as_ref()?.get(Language::English).into())).collect()
    }

    fn aside(&self) -> Vec<&str> {
        self.work.aside().iter().map(|file| file.path.as_str()).collect()
    }
}

fn chosen(role: Role, tensor: &str) -> Purpose {
    Purpose::Chosen(role, tensor.into())
}

fn exported(link: &str, what: Export) -> Vec<u8> {
    let mut session = Session::default();
    session.run(link);
    let Answer::File(Ok(file)) = session.ask(&Query::Export(what)) else { panic!("{link} gives no file") };
    file.bytes
}

/// The tensors of a run, each under a path: as `.npy` or raw, by its ending.
fn tensors(link: &str, names: &[(&str, &'static str)]) -> Vec<File> {
    let file = |(name, path): &(&str, &'static str)| {
        let name = (*name).to_owned();
        (*path, exported(link, if path.ends_with(".npy") { Export::Npy(name) } else { Export::Raw(name) }))
    };
    names.iter().map(file).collect()
}

/// With its last float wrong.
fn damaged((path, mut bytes): File) -> File {
    *bytes.last_chunk_mut().expect("it has a float") = 1e9_f32.to_le_bytes();
    (path, bytes)
}

fn has(report: &Report, code: Code) -> bool {
    report.findings.iter().any(|finding| finding.code == code)
}
