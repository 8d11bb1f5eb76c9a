//! The repository on disk: reading inputs, and bringing generated files up to date.

use anyhow::{Context, Result, anyhow, ensure};
use cl_codegen::{HEADER, Input, OUTPUT_FOLDER, SpecFiles};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// cl.xml is about 0.5 MiB.
const MAX_INPUT_MIB: u64 = 16;

/// New text by path; `None` for a file that is no longer generated.
pub type Changes<'a> = BTreeMap<String, Option<&'a str>>;

pub struct Tree(PathBuf);

impl Tree {
    /// The repository that holds the working directory.
    pub fn find() -> Result<Self> {
        let here = std::env::current_dir()?;
        let root = here.ancestors().find(|folder| folder.join("spec/pin.txt").exists());
        Ok(Self(root.context("no spec/pin.txt in this folder or above it")?.into()))
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.join(relative)
    }

    pub fn read(&self, relative: &str) -> Result<Input> {
        read(&self.path(relative), relative)
    }

    pub fn read_spec(&self) -> Result<SpecFiles> {
        let mut files = SpecFiles::default();
        for folder in ["spec", "spec/meanings", "spec/clinfo"] {
            for path in files_in(&self.0, folder, ".txt")? {
                files.insert(self.read(&path)?);
            }
        }
        Ok(files)
    }

    pub fn changes<'a>(&self, files: &'a BTreeMap<String, String>) -> Result<Changes<'a>> {
        let mut changes = Changes::new();
        let mut generated = files_in(&self.0, OUTPUT_FOLDER, ".rs")?;
        // A table that has moved leaves its old file somewhere among the crates.
        for folder in BTreeSet::from_iter(files.keys().filter_map(|path| path.split('/').next())) {
            self.find_generated(folder, &mut generated)?;
        }
        for path in generated {
            if !files.contains_key(&path) {
                changes.insert(path, None);
            }
        }
        for (path, text) in files {
            let current = fs::read_to_string(self.path(path)).unwrap_or_default();
            // By lines, as git or an editor may have added CRLF or a BOM.
            if !current.trim_start_matches('\u{feff}').lines().eq(text.lines()) {
                changes.insert(path.clone(), Some(text));
            }
        }
        Ok(changes)
    }

    /// Adds the Rust files under `folder` that start as generated ones do.
    fn find_generated(&self, folder: &str, found: &mut Vec<String>) -> Result<()> {
        for path in files_in(&self.0, folder, "")? {
            if path.ends_with(".rs") {
                let text = fs::read_to_string(self.path(&path)).unwrap_or_default();
                if text.trim_start_matches('\u{feff}').starts_with(HEADER.trim_end()) {
                    found.push(path);
                }
            } else if !path.ends_with("/target") && !self.path(&path).is_symlink() {
                self.find_generated(&path, found)?;
            }
        }
        Ok(())
    }

    pub fn apply(&self, changes: &Changes) -> Result<()> {
        for (path, text) in changes {
            fs::create_dir_all(self.path(path).parent().unwrap_or(&self.0))?;
            let done = match text {
                Some(text) => fs::write(self.path(path), text),
                None => fs::remove_file(self.path(path)),
            };
            done.with_context(|| format!("cannot update {path}"))?;
        }
        Ok(())
    }
}

/// The sorted paths, from `root`, of the files in `folder` whose names end in `suffix`.
pub fn files_in(root: &Path, folder: &str, suffix: &str) -> Result<Vec<String>> {
    let mut paths = Vec::new();
    if root.join(folder).is_dir() {
        for entry in root.join(folder).read_dir()? {
            paths.push(format!("{folder}/{}", entry?.file_name().display()));
        }
    }
    paths.retain(|path| path.ends_with(suffix));
    paths.sort();
    Ok(paths)
}

/// Reads a text file, which messages call `name`.
pub fn read(path: &Path, name: &str) -> Result<Input> {
    let (mut bytes, limit) = (Vec::new(), MAX_INPUT_MIB << 20);
    File::open(path)
        .and_then(|file| file.take(limit + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {name}"))?;
    ensure!(bytes.len() as u64 <= limit, "{name}: larger than the limit of {MAX_INPUT_MIB} MiB");
    let text = str::from_utf8(&bytes).map_err(|error| {
        let line = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n').count();
        anyhow!("{name}:{line}: not UTF-8; if it is UTF-16 or Latin-1, save it as UTF-8")
    })?;
    Ok(Input::new(name, text))
}
