//! `cargo xtask regen`: reads the inputs, runs the generator, and updates or checks the tree.

use crate::checkout;
use crate::tree::{self, Tree};
use anyhow::Result;
use cl_codegen::{Pin, Registry};
use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(clap::Args)]
pub struct Options {
    /// A cl.xml, or a checkout of OpenCL-Docs, whose tables give new keys their types
    #[arg(long, value_name = "FILE_OR_CHECKOUT", conflicts_with = "tag")]
    registry: Option<PathBuf>,
    /// Have git fetch this tag of the pinned repository, and move the pin to it
    #[arg(long)]
    tag: Option<String>,
    /// Take a revision even if it lacks many names that the bindings have
    #[arg(long)]
    retire_many: bool,
    /// Write nothing, and exit with 1 if the tree is stale
    #[arg(long)]
    check: bool,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let tree = Tree::find()?;
    let pin = Pin::parse(&tree.read("spec/pin.txt")?)?;
    let spec = tree.read_spec()?;
    let registry = registry(options, &tree, &pin)?
        .map(|registry| Registry { may_retire_many: options.retire_many, ..registry });
    let output = cl_codegen::generate(&spec, &pin, registry.as_ref())?;

    let changes = tree.changes(&output.files)?;
    if !options.check {
        tree.apply(&changes)?;
    }
    let mut summary = output.report.to_string();
    for (path, text) in &changes {
        let verb = match (options.check, text) {
            (true, _) => "stale",
            (false, Some(_)) => "wrote",
            (false, None) => "deleted",
        };
        summary += &format!("{verb}: {path}\n");
    }
    if changes.is_empty() {
        summary += "up to date\n";
    }
    // The work is done, whether or not anyone reads on.
    let _ = std::io::stdout().write_all(summary.as_bytes());
    for guess in &output.report.guesses {
        eprintln!("warning: guessed: {guess}");
    }
    for warning in &output.report.warnings {
        eprintln!("warning: {warning}");
    }
    if options.check && !changes.is_empty() {
        eprintln!("the tree is stale: run the same command without --check");
        return Ok(ExitCode::FAILURE);
    }
    Ok(ExitCode::SUCCESS)
}

fn registry(options: &Options, tree: &Tree, pin: &Pin) -> Result<Option<Registry>> {
    if let Some(tag) = &options.tag {
        return checkout::fetch(&pin.repository, tag).map(Some);
    }
    let dropped_in = Some(tree.path("spec/cl.xml")).filter(|path| path.exists());
    match options.registry.clone().or(dropped_in) {
        None => Ok(None),
        Some(folder) if folder.is_dir() => checkout::open(&folder).map(Some),
        Some(file) => Ok(Some(Registry {
            xml: tree::read(&file, &file.display().to_string())?,
            tag: None,
            pages: Vec::new(),
            may_retire_many: false,
        })),
    }
}
