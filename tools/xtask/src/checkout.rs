//! Checkouts of OpenCL-Docs: cl.xml, its tag, and the pages with the tables of types.

use crate::tree::{files_in, read};
use anyhow::{Context, Result, ensure};
use cl_codegen::Registry;
use std::path::Path;
use std::process::Command;

const XML: &str = "xml/cl.xml";

pub fn fetch(repository: &str, tag: &str) -> Result<Registry> {
    let folder = tempfile::tempdir()?;
    let branch = format!("--branch={tag}");
    let clone = ["clone", "--quiet", "--depth=1", &branch, "--", repository];
    git(Command::new("git").args(clone).arg(folder.path()))
        .with_context(|| format!("cannot fetch {tag} from {repository}"))?;
    read_checkout(folder.path(), tag, Some(tag.to_owned()))
}

pub fn open(folder: &Path) -> Result<Registry> {
    read_checkout(folder, &folder.display().to_string(), tag_of(folder))
}

/// The tag that is checked out in `folder`, unless cl.xml has been changed since.
fn tag_of(folder: &Path) -> Option<String> {
    // A folder inside another repository must not take that one's tag.
    if !folder.join(".git").exists() {
        return None;
    }
    git(Command::new("git").args(["diff", "--quiet", "HEAD", "--", XML]).current_dir(folder))
        .ok()?;
    git(Command::new("git").args(["describe", "--tags", "--exact-match"]).current_dir(folder)).ok()
}

fn read_checkout(folder: &Path, name: &str, tag: Option<String>) -> Result<Registry> {
    let read_file = |path: &str| read(&folder.join(path), &format!("{name}/{path}"));
    let xml = read_file(XML)?;
    let mut pages = Vec::new();
    for part in ["api", "ext", "extensions"] {
        for path in
            [files_in(folder, part, ".asciidoc")?, files_in(folder, part, ".adoc")?].concat()
        {
            pages.push(read_file(&path)?);
        }
    }
    Ok(Registry { xml, tag, pages, may_retire_many: false })
}

fn git(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot run git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
