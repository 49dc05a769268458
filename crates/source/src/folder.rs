//! The folder that a host program reads from: the user's files, and seeded ones in place of those that are missing.

use alloc::{format, rc::Rc, string::String, vec::Vec};
use core::cell::RefCell;

use ascend_device::DType;
use ascend_engine::files::{self, Files, TensorFile};
use ascend_reference::{Generator, Interval, TensorSpec};
use ascend_report::{Code, Finding};
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::{Key, Scenario};

use crate::settings;

/// Reads a file by its path in the folder; `None` if there is none.
pub type Opener = Rc<dyn Fn(&str) -> Result<Option<Vec<u8>>, Finding>>;

/// What the command adds to a source run.
#[derive(Clone, Default)]
pub struct Host {
    /// `--dir`
    pub folder: Option<Opener>,
    /// The tensors that will be saved.
    pub outputs: Vec<String>,
}

/// For a path that a link takes out of the program's folder.
pub fn refused_path(path: &str) -> Finding {
    let path = quoted(path);
    Finding::new(
        Code::PathRefused,
        text!(
            "{path} leads out of the program's folder, through a link.",
            "{path} 经由链接指向了程序的文件夹之外。"
        ),
        Text::new("Put the file itself into the folder.", "请把文件本身放入该文件夹。"),
    )
}

/// What the program has asked for. A replay is given the same again.
#[derive(Default)]
pub(crate) struct Reads {
    found: Vec<(String, Option<Rc<Vec<u8>>>)>,
    /// The attached files that it has read, each under the path that it asked for.
    pub opened: Vec<TensorFile>,
    /// With the size of the program's buffer.
    pub missing: Vec<(String, u64)>,
    /// Why a file that is there was not given.
    pub refusal: Option<Finding>,
}

#[derive(Clone)]
pub(crate) struct Folder {
    pub attached: Vec<TensorFile>,
    opener: Option<Opener>,
    stand_ins: Vec<(String, DType, Interval)>,
    seed: u32,
    pub reads: Rc<RefCell<Reads>>,
}

impl Folder {
    pub fn new(scenario: &Scenario, files: &Files, host: &Host) -> Result<Self, Finding> {
        let stand_in = |(path, typed): (&str, &str)| {
            let dtype = settings::dtype(typed)
                .map_err(|hint| settings::cannot_be(&format!("file.{path}"), typed, hint))?;
            let interval = settings::interval(path, settings::range(scenario, path, dtype, false), dtype)?;
            Ok((path.trim_start_matches("./").into(), dtype, interval))
        };
        Ok(Self {
            attached: crate::attached::loose(files).cloned().collect(),
            opener: host.folder.clone(),
            stand_ins: settings::family(scenario, "file.").map(stand_in).collect::<Result<_, Finding>>()?,
            seed: scenario.integer(Key::Seed),
            reads: Rc::default(),
        })
    }

    pub fn is_empty(&self) -> bool {
        self.attached.is_empty() && self.opener.is_none() && self.stand_ins.is_empty()
    }

    /// A dropped folder has its own name before each path, and loose files have no folder at all.
    pub fn attached(&self, path: &str) -> Option<&TensorFile> {
        let all = self.attached.iter();
        let ending = format!("/{path}");
        let nearest = all.clone().filter(|file| file.tensor == path || file.tensor.ends_with(&ending));
        nearest.min_by_key(|file| file.tensor.len()).or_else(|| {
            let mut namesakes = all.filter(|file| files::base_name(&file.tensor) == files::base_name(path));
            namesakes.next().filter(|_| namesakes.next().is_none())
        })
    }

    /// Every path that the program has asked for.
    pub fn paths(&self) -> Vec<String> {
        self.reads.borrow().found.iter().map(|(path, _)| path.clone()).collect()
    }

    /// The bytes that the program was given for `path`.
    pub fn given(&self, path: &str) -> Option<Rc<Vec<u8>>> {
        self.reads.borrow().found.iter().find(|(known, _)| known == path)?.1.clone()
    }

    fn open(&self, path: &str, wanted: u64) -> Result<Option<Rc<Vec<u8>>>, Finding> {
        if let Some(file) = self.attached(path) {
            self.reads.borrow_mut().opened.push(TensorFile { tensor: path.into(), ..file.clone() });
            return Ok(Some(file.bytes.clone()));
        }
        if let Some(bytes) = self.opener.as_ref().map_or(Ok(None), |open| open(path))? {
            return Ok(Some(Rc::new(bytes)));
        }
        self.reads.borrow_mut().missing.push((path.into(), wanted));
        let Some(stream) = self.stand_ins.iter().position(|(known, ..)| known == path) else {
            return Ok(None);
        };
        files::check_size(path, wanted)?;
        let (_, dtype, interval) = self.stand_ins[stream];
        let spec = TensorSpec { name: "".into(), dtype, shape: [wanted / dtype.size()].into() };
        let mut generator = Generator::new(&spec, interval, self.seed, stream);
        generator.advance(u64::MAX);
        Ok(Some(Rc::new(generator.into_bytes())))
    }
}

impl ascend_lang::Folder for Folder {
    fn read(&mut self, path: &str, wanted: u64) -> Option<Rc<Vec<u8>>> {
        if self.reads.borrow().found.iter().all(|(known, _)| known != path) {
            let opened = self.open(path, wanted);
            let reads = &mut *self.reads.borrow_mut();
            reads.found.push((path.into(), opened.map_err(|why| reads.refusal = Some(why)).ok().flatten()));
        }
        self.given(path)
    }
}
