//! Rewrites the page's module so that it gzips smaller and does the same: like functions lie together, and its imports
//! have short names.

use std::convert::Infallible;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, ImportSection, Module};
use wasmparser::{CodeSectionReader, FunctionSectionReader, ImportSectionReader, Parser, Payload, TypeRef};

/// Two functions are alike by the runs of this many bytes that both have.
const RUN_BYTES: usize = 8;
/// A run that more functions have is in gzip's window wherever they lie.
const MOST_SHARERS: usize = 60;
/// Over this many bytes, the pull of a function on those like it falls to a third.
const REACH_BYTES: f32 = 6000.0;

/// `module` and the `script` that wasm-bindgen has written for it are changed in place.
pub fn shrink(module: &Path, script: &Path) -> Result<()> {
    let bytes = fs::read(module)?;
    let mut rewriter = Rewriter::of(&bytes)?;
    let mut rewritten = Module::new();
    rewriter.parse_core_module(&mut rewritten, Parser::new(0), &bytes)?;
    let rewritten = rewritten.finish();
    wasmparser::validate(&rewritten).context("the reordered module is not valid")?;

    let mut text = fs::read_to_string(script)?;
    for (number, name) in rewriter.imports.iter().enumerate() {
        let property = format!(" {name}: ");
        ensure!(text.matches(&property).count() == 1, "{} does not define {name} once", script.display());
        text = text.replace(&property, &format!(" {}: ", short_name(number)));
    }
    fs::write(module, rewritten)?;
    Ok(fs::write(script, text)?)
}

/// Each of wasm-bindgen's names ends in a hash, which gzip cannot shorten.
fn short_name(import: usize) -> String {
    format!("_{import}")
}

/// An order in which each function follows those that it is most like. gzip looks back only 32 kB.
fn by_likeness(bodies: &[&[u8]]) -> Vec<usize> {
    let mut runs: Vec<(u64, usize)> = Vec::new();
    for (function, body) in bodies.iter().enumerate() {
        let own = body.windows(RUN_BYTES).filter_map(|run| run.try_into().ok());
        runs.extend(own.map(|run| (u64::from_le_bytes(run), function)));
    }
    runs.sort_unstable();
    runs.dedup();
    let mut run_counts = vec![0.0; bodies.len()];
    let mut shared_runs = vec![Vec::new(); bodies.len()];
    for sharers in runs.chunk_by(|a, b| a.0 == b.0) {
        for &(_, function) in sharers {
            run_counts[function] += 1.0;
            if (2..MOST_SHARERS).contains(&sharers.len()) {
                shared_runs[function].push(sharers);
            }
        }
    }

    let mut pulls = vec![0.0_f32; bodies.len()];
    let mut left: Vec<usize> = (0..bodies.len()).rev().collect();
    let mut order = Vec::new();
    while let Some(best) = (0..left.len()).max_by(|&a, &b| pulls[left[a]].total_cmp(&pulls[left[b]])) {
        let function = left.remove(best);
        order.push(function);
        let fading = (-(bodies[function].len() as f32) / REACH_BYTES).exp();
        pulls.iter_mut().for_each(|pull| *pull *= fading);
        for &(_, other) in shared_runs[function].iter().copied().flatten() {
            pulls[other] += 1.0 / run_counts[other];
        }
    }
    order
}

struct Rewriter {
    imports: Vec<String>,
    /// The module's own functions in their new order.
    order: Vec<usize>,
    /// The new index of every function. The imported ones come first, and stay.
    indices: Vec<u32>,
}

type Rewritten<T = ()> = Result<T, Error<Infallible>>;

impl Rewriter {
    fn of(module: &[u8]) -> Result<Self> {
        let mut imports = Vec::new();
        let mut imported_functions = 0;
        let mut bodies = Vec::new();
        for payload in Parser::new(0).parse_all(module) {
            match payload? {
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        let import = import?;
                        imports.push(import.name.to_owned());
                        imported_functions += usize::from(matches!(import.ty, TypeRef::Func(_)));
                    }
                }
                Payload::CodeSectionEntry(body) => bodies.push(body.as_bytes()),
                _ => {}
            }
        }
        let order = by_likeness(&bodies);
        let mut indices: Vec<u32> = (0..).take(imported_functions + order.len()).collect();
        for (new, old) in order.iter().enumerate() {
            indices[imported_functions + old] = (imported_functions + new) as u32;
        }
        Ok(Self { imports, order, indices })
    }
}

impl Reencode for Rewriter {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Rewritten<u32> {
        Ok(self.indices[function as usize])
    }

    fn parse_import_section(&mut self, into: &mut ImportSection, section: ImportSectionReader) -> Rewritten {
        for (number, import) in section.into_imports().enumerate() {
            let import = import?;
            into.import(import.module, &short_name(number), self.entity_type(import.ty)?);
        }
        Ok(())
    }

    fn parse_function_section(
        &mut self,
        into: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Rewritten {
        let types: Vec<u32> = section.into_iter().collect::<Result<_, _>>()?;
        for &function in &self.order {
            into.function(types[function]);
        }
        Ok(())
    }

    fn parse_code_section(&mut self, into: &mut CodeSection, section: CodeSectionReader) -> Rewritten {
        let bodies: Vec<_> = section.into_iter().collect::<Result<_, _>>()?;
        for function in self.order.clone() {
            self.parse_function_body(into, bodies[function].clone())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::by_likeness;

    #[test]
    fn a_function_follows_the_one_that_it_is_like() {
        let bodies: [&[u8]; 4] =
            [b"a long shared opening, 1", b"something else", b"", b"a long shared opening, 2"];
        assert_eq!(by_likeness(&bodies), [0, 3, 1, 2]);
    }
}
