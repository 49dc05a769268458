//! Which of the given files a run uses, and why it does without the others. None is left out in silence.

use alloc::{string::String, vec::Vec};

use ascend_reference::Problem;
use ascend_report::{Code, Finding};
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::work::Role;
use serde::Serialize;

use super::{Files, Manner, TensorFile, base_name, invalid_file, nameless, needs_values};

/// How many unused files a finding explains. The rest are counted.
const EXPLAINED: usize = 4;

#[derive(Clone, Debug)]
pub struct Unused {
    pub path: String,
    /// A sentence that names the file.
    pub why: Text,
}

/// What a run has made of its files. One that is not listed had no part in it, because it ended too soon.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Usage {
    pub files: Vec<FileUse>,
    /// What a file can be to this kernel, each as a role and a tensor's name or a path that `main` reads.
    pub roles: Vec<(Role, String)>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FileUse {
    pub path: String,
    /// One of [`Usage::roles`], unless it is not used.
    pub role: Option<(Role, String)>,
    pub why_not: Option<Text>,
}

impl Files {
    /// Records that the run does without a file, for the reason that `refusal` would refuse it.
    pub fn pass_over(&mut self, path: &str, refusal: &Finding) {
        self.unused.push(Unused { path: path.into(), why: refusal.message.clone() });
    }

    /// The same, where `fact` is what is the matter with it.
    pub fn pass_over_because(&mut self, path: &str, fact: &Text) {
        self.pass_over(path, &invalid_file(path, fact, Text::default()));
    }

    /// The same for a file that nothing has given a role.
    pub fn pass_over_nameless(&mut self, path: &str) {
        self.pass_over(path, &nameless(path));
    }

    /// Keeps the files that `fit` accepts, as it gives them back. Results go with the inputs that they came from.
    ///
    /// # Errors
    /// For the command, the first file that it refuses.
    pub fn sift(&mut self, fit: impl Fn(&TensorFile) -> Result<TensorFile, Finding>) -> Result<(), Finding> {
        let mut lost_input = None;
        let mut kept = Vec::new();
        for file in self.tensors.clone() {
            match fit(&file) {
                Ok(fitted) => kept.push(fitted),
                Err(refusal) if self.manner == Manner::Command => return Err(refusal),
                Err(refusal) => {
                    self.pass_over(&file.path, &refusal);
                    lost_input = lost_input.or((file.role == Role::Input).then_some(file.file_name));
                }
            }
        }
        if let Some(input) = lost_input.as_deref().map(quoted) {
            let fact = text!("it goes with {input}, which is not used.", "它对应的输入 {input} 未被使用。");
            for result in kept.extract_if(.., |file| matches!(file.role, Role::Golden | Role::Actual)) {
                self.pass_over_because(&result.path, &fact);
            }
        }
        self.tensors = kept;
        Ok(())
    }

    /// The files as a built-in kernel's run takes them.
    ///
    /// # Errors
    /// For the command, one of them does not fit.
    pub(crate) fn for_problem(&self, problem: &Problem) -> Result<Self, Finding> {
        let mut files = self.clone();
        files.tensors.retain(|file| file.role != Role::Folder);
        let nameless = self.tensors.iter().filter(|file| file.role == Role::Folder);
        nameless.for_each(|file| files.pass_over_nameless(&file.path));
        files.sift(|file| file.fitted_to(problem))?;
        Ok(files)
    }

    /// For a run that leaves values out.
    ///
    /// # Errors
    /// For the command, there is a file.
    pub fn without_values(&mut self) -> Result<(), Finding> {
        self.sift(|file| Err(needs_values(file)))
    }

    pub(crate) fn has_inputs(&self, problem: &Problem) -> bool {
        problem.inputs().iter().all(|input| self.get(Role::Input, &input.name).is_some())
    }

    pub fn usage(&self, roles: Vec<(Role, String)>) -> Usage {
        let used = self.tensors.iter().map(|file| FileUse {
            path: file.path.clone(),
            role: Some((file.role, file.tensor.clone())),
            why_not: None,
        });
        let unused = self.unused.iter().map(|file| FileUse {
            path: file.path.clone(),
            role: None,
            why_not: Some(file.why.clone()),
        });
        Usage { files: used.chain(unused).collect(), roles }
    }

    /// What a run with these files says of them.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.note().into_iter().chain(self.warning())
    }

    fn note(&self) -> Option<Finding> {
        let mut message = self.notes.iter().fold(Text::default(), |all, note| all.then(note));
        let mut hint = Text::new("Check these against your host program.", "请对照 Host 程序核对以上内容。");
        if !self.tensors.is_empty() {
            let names =
                self.tensors.iter().map(|file| quoted(&file.file_name)).collect::<Vec<_>>().join(", ");
            message = message.then(&text!("This run depends on {names}.", "本次运行依赖文件 {names}。"));
            hint = Text::new(
                "A link cannot carry files: send them along with it.",
                "链接无法携带文件，请把文件一并发送。",
            );
        }
        (message != Text::default()).then(|| Finding::new(Code::FromFiles, message, hint))
    }

    fn warning(&self) -> Option<Finding> {
        let count = self.unused.len();
        let mut message = match &self.unused[..] {
            [] => return None,
            [_] => Text::new("A given file is not used.", "有一个文件未被使用。"),
            _ => text!("{count} given files are not used.", "有 {count} 个文件未被使用。"),
        };
        let (explained, others) = self.unused.split_at(count.min(EXPLAINED));
        message = explained.iter().fold(message, |all, file| all.then(&file.why));
        if !others.is_empty() {
            let names: Vec<_> = others.iter().take(16).map(|file| quoted(base_name(&file.path))).collect();
            let names = names.join(", ");
            message = message.then(&text!("The others include {names}.", "其余的有 {names}。"));
        }
        let hint = match self.manner {
            Manner::Command => Text::new(
                "Give a file its role with --input, --golden or --actual NAME=FILE.",
                "可用 --input、--golden 或 --actual NAME=FILE 指定文件的用途。",
            ),
            Manner::Page => Text::new(
                "Choose each file's role in the list above, make the form fit it, or remove it.",
                "请在上方的列表中为文件选择用途，或修改表单使之与文件一致，或移除该文件。",
            ),
        };
        let mut finding = Finding::new(Code::UnusedFile, message, hint);
        finding.count = count as u64;
        Some(finding)
    }
}

/// What a file can be to a built-in kernel.
pub(crate) fn roles_in(problem: &Problem) -> Vec<(Role, String)> {
    let inputs = match problem.operation {
        ascend_reference::Operation::Add { .. } => &["x", "y"][..],
        // A file can bring the bias that the problem does not have yet.
        _ => &["a", "b", "bias"],
    };
    let results = [Role::Golden, Role::Actual].map(|role| (role, problem.output().name.into()));
    inputs.iter().map(|name| (Role::Input, (*name).into())).chain(results).collect()
}
