//! The part of the `wasm-bindgen` command that Trunk calls, over the makers' own library.
//!
//! Their command also holds a test runner, with a web server and TLS, which take most of its build time. `cargo xtask`
//! builds this one in its place when the prebuilt command cannot be downloaded and only the page is wanted.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, ValueEnum};
use wasm_bindgen_cli_support::Bindgen;

#[derive(Clone, Copy, ValueEnum)]
enum Target {
    Web,
    NoModules,
}

#[derive(Parser)]
#[command(name = "wasm-bindgen", version = wasm_bindgen_shared::version().leak() as &str)]
struct Arguments {
    module: PathBuf,
    #[arg(long)]
    target: Target,
    #[arg(long)]
    out_dir: PathBuf,
    #[arg(long)]
    out_name: String,
    #[arg(long)]
    no_typescript: bool,
    #[arg(long)]
    keep_debug: bool,
    #[arg(long)]
    no_demangle: bool,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut bindgen = Bindgen::new();
    match arguments.target {
        Target::Web => bindgen.web(true)?,
        Target::NoModules => bindgen.no_modules(true)?,
    };
    bindgen
        .input_path(&arguments.module)
        .out_name(&arguments.out_name)
        .typescript(!arguments.no_typescript)
        .keep_debug(arguments.keep_debug)
        .demangle(!arguments.no_demangle)
        // The library's default differs from the command's.
        .omit_default_module_path(false)
        .generate(&arguments.out_dir)
}
