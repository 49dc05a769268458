//! The second build of a kernel, for its cube cores. It is made only if they run the kernel, and if the source can tell.

use alloc::{rc::Rc, vec::Vec};

use ascend_device::KernelKind;
use ascend_runtime::{CORE_MARKS, CoreKind, CubeBuild, declared_kind};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_sema::Unit;
use cxx_vm::FunctionId;
use cxx_vm::image::Entry;

use super::Project;
use super::units::Compiled;

/// Code for the cube needs one of these. Without any, a kernel of no declared kind is a vector kernel.
const CUBE_WORDS: [&str; 7] = ["Mmad", "mad", "LoadData", "Fixpipe", "CO1", "L0C", "MatmulType"];

impl Project<'_> {
    /// Builds `root`, a kernel or `main`, for each kind of core. `stated` is a kind that overrules the kernel's own.
    pub(super) fn build_for_cores(
        &mut self,
        compiled: &mut Compiled,
        root: FunctionId,
        stated: Option<KernelKind>,
    ) -> Result<()> {
        self.build(&mut compiled.unit, root)?;
        if !self.request.chip.arch.is_split() || !CORE_MARKS.iter().any(|mark| self.source.words.has(mark)) {
            return Ok(());
        }
        let main = compiled.unit.main();
        let all = compiled.unit.image().entries;
        let is_wanted = |entry: &&Rc<Entry>| {
            let is_launched =
                if main == Some(root) { entry.function != root } else { entry.function == root };
            is_launched && self.may_run_on_cube(entry, stated)
        };
        let wanted: Vec<_> = all.iter().filter(is_wanted).collect();
        if wanted.is_empty() {
            return Ok(());
        }
        let mut unit = self.compile_for(CoreKind::Cube, &compiled.recipe)?.unit;
        // The launches in host code have made the instances of templates.
        if let Some(main) = unit.main().filter(|_| main == Some(root)) {
            self.build(&mut unit, main)?;
        }
        let mut kernels = Vec::new();
        for kernel in wanted {
            let twin = find_twin(&mut unit, kernel, &all)?;
            self.build(&mut unit, twin)?;
            kernels.push((kernel.function, unit.entry(twin)));
        }
        compiled.cube = Some(CubeBuild { image: unit.image().into(), kernels });
        Ok(())
    }

    fn may_run_on_cube(&self, kernel: &Entry, stated: Option<KernelKind>) -> bool {
        match stated.or_else(|| declared_kind(kernel, self.interface.tiling_key)) {
            Some(kind) => !matches!(kind, KernelKind::Vector | KernelKind::Mix0To1),
            None => CUBE_WORDS.iter().any(|word| self.source.words.has(word)),
        }
    }
}

/// The function of `unit` that is `kernel` among `all` the entries of the other build. Types in its template arguments may
/// differ between the two, and then it is the same instance in order.
fn find_twin(unit: &mut Unit, kernel: &Entry, all: &[Rc<Entry>]) -> Result<FunctionId> {
    let is_namesake = |entry: &&Rc<Entry>| entry.at == kernel.at && entry.name == kernel.name;
    let entries = unit.image().entries;
    let namesakes: Vec<_> = entries.iter().filter(is_namesake).collect();
    let own: Vec<_> = all.iter().filter(is_namesake).collect();
    let place = own
        .iter()
        .position(|entry| entry.function == kernel.function)
        .filter(|_| own.len() == namesakes.len());
    let by_name = namesakes.iter().find(|entry| entry.full_name == kernel.full_name);
    if let Some(twin) = by_name.or(place.map(|place| &namesakes[place])) {
        return Ok(twin.function);
    }
    let name = &kernel.name;
    let overloads = unit.kernels().into_iter().filter(|named| named.name == *name);
    let Some(named) = overloads.min_by_key(|named| named.at != kernel.at) else {
        let message = say!(
            "The kernel `{name}` is missing when the source is compiled for the cube cores.",
            "为 Cube 核编译源码时找不到核函数 `{name}`。"
        );
        return Err(Diagnostic::new(Kind::Compile, kernel.at, message));
    };
    unit.kernel_instance(&named, kernel.full_name.find('<').map_or("", |start| &kernel.full_name[start..]))
}
