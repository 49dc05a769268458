//! The customs of Huawei's operator repositories: which files are a chip's, which are no part of a run, and which
//! sources of other folders an operator's host needs.

use alloc::{string::String, vec::Vec};

use ascend_device::Arch;
use ascend_runtime::headers;
use cxx_syntax::base_name;

use crate::scan::Scan;

/// The folders beside `op_kernel` that hold call wrappers, graph code, other engines' kernels and tests.
pub const LEFT_OUT_FOLDERS: [&str; 9] = [
    "op_api",
    "op_graph",
    "op_kernel_aicpu",
    "op_host_aicpu",
    "examples",
    "tests",
    "docs",
    "torch_extension",
    "torch_ops_extension",
];

/// How well a file suits a chip, by its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    /// It is written for the register API of the 950, and the chip has none.
    Alien,
    Other,
    Any,
    Own,
}

pub fn fit(path: &str, arch: Arch) -> Fit {
    let marked = path.rsplit(['/', '_', '.']).find_map(|word| match word {
        "arch35" | "regbase" | "apt" => Some(Some(Arch::Dav3510)),
        "arch22" | "arch32" => Some(Some(Arch::Dav2201)),
        "arch20" | "arch31" => Some(Some(Arch::Dav2002)),
        "arch38" => Some(None),
        _ => None,
    });
    match marked {
        None => Fit::Any,
        Some(Some(marked)) if marked == arch => Fit::Own,
        Some(Some(Arch::Dav3510) | None) => Fit::Alien,
        Some(_) => Fit::Other,
    }
}

/// The folder that `path`'s `op_host` or `op_kernel` lies in, with its `/`.
pub fn operator_folder(path: &str) -> Option<&str> {
    let start = path.rfind("op_host/").max(path.rfind("op_kernel/"))?;
    Some(&path[..start])
}

pub fn stem(path: &str) -> &str {
    let name = base_name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn is_source(path: &str) -> bool {
    let extension = base_name(path).rsplit_once('.').map_or("", |(_, extension)| extension).to_lowercase();
    matches!(&*extension, "asc" | "cpp" | "cc" | "cxx" | "cce" | "c" | "")
}

/// Host code that calls the operator, and so is no part of it.
pub fn is_wrapper(scan: &Scan) -> bool {
    let is_of_caller = |path: &str| ["opdev/", "torch", "ATen/"].iter().any(|start| path.starts_with(start));
    let calls =
        scan.has("aclOpExecutor") || scan.has("OpExecuteContext") || scan.has("at") && scan.has("Tensor");
    !scan.has("OP_ADD")
        && !scan.has("IMPL_OP_OPTILING")
        && (calls && !scan.has("TilingContext") || scan.include_paths().any(is_of_caller))
}

/// The operator that a file defines. A family's own macro may do it.
pub fn defined_operator<'a>(path: &str, scan: &'a Scan) -> Option<&'a str> {
    let named =
        |is_it: &dyn Fn(&str) -> bool| scan.macro_uses.iter().find(|it| is_it(&it.0)).map(|it| &*it.1);
    let is_definition_file = stem(path).ends_with("_def") && is_source(path) && path.contains("op_host/");
    named(&|name| name == "OP_ADD").or_else(|| named(&|_| is_definition_file).map(|_| ""))
}

/// The operators that a file registers functions or tiling strategies for.
pub fn registered_operators(scan: &Scan) -> impl Iterator<Item = &str> {
    let registers = |name: &str| name.starts_with("IMPL_OP") || name.contains("TILING_TEMPLATE");
    scan.macro_uses.iter().filter(move |it| registers(&it.0)).map(|it| &*it.1)
}

/// Whether the two are one name, as `AddCustom` and `add_custom` are.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.replace('_', "").eq_ignore_ascii_case(&b.replace('_', ""))
}

/// An operator's host code so far, to which the build would link the sources of other folders. Files go by their paths.
pub trait HostCode {
    type Error;

    fn sources(&self) -> Vec<&Scan>;

    /// The sources, and the headers that they include.
    fn reached(&self) -> Vec<&str>;

    /// The sources that could be linked to it.
    fn candidates(&self) -> Vec<(&str, &Scan)>;

    /// Takes some of the candidates.
    fn add(&mut self, paths: &[String]) -> Result<(), Self::Error>;

    /// Takes all that it needs, and what those need. `operator` is the operator's type, or its folder's name.
    fn link(&mut self, operator: &str) -> Result<(), Self::Error> {
        let mut asked: Vec<String> = Vec::new();
        loop {
            let mut candidates = self.candidates();
            candidates.retain(|(path, _)| !asked.iter().any(|known| known == path));
            if candidates.is_empty() {
                return Ok(());
            }
            let linked = Linked { operator, sources: self.sources(), headers: self.reached() };
            candidates.retain(|(path, scan)| !linked.headers.contains(path) && linked.needs(path, scan));
            let needed: Vec<String> = candidates.into_iter().map(|(path, _)| path.into()).collect();
            if needed.is_empty() {
                return Ok(());
            }
            self.add(&needed)?;
            asked.extend(needed);
        }
    }
}

struct Linked<'a> {
    operator: &'a str,
    sources: Vec<&'a Scan>,
    headers: Vec<&'a str>,
}

impl Linked<'_> {
    /// Whether a source registers something for the operator, or has the bodies of what the host code uses.
    fn needs(&self, path: &str, scan: &Scan) -> bool {
        let is_used = |name: &str| {
            self.sources.iter().any(|it| it.has(name))
                && !self.sources.iter().any(|it| it.exports.contains(name))
        };
        let includes = |header: &&str| scan.include_paths().any(|own| base_name(own) == base_name(header));
        let shared: Vec<&str> = self.headers.iter().copied().filter(includes).collect();
        let is_companion = shared.iter().any(|header| stem(header) == stem(path));
        !is_wrapper(scan)
            && !scan.has("OP_ADD")
            && (registered_operators(scan).any(|name| is_same_name(name, self.operator))
                || is_companion
                || (!shared.is_empty() && scan.exports.iter().any(|name| is_used(name))))
    }
}

/// Whether the built-in headers stand for the one that `#include "path"` names, so that it need not be sought far.
pub fn is_built_in(path: &str) -> bool {
    headers::stand_for(path) || cxx_sema::headers::stand_for(path)
}

/// Whether the built-in headers replace the file at `path`, so that what it includes does not matter.
pub fn is_replaced(path: &str) -> bool {
    headers::framework::replace(path)
}
