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
    let ask =
        |arguments: &[&str]| git(Command::new("git").arg("-C").arg(folder).args(arguments)).ok();
    // A folder inside another repository must not take that one's tag.
    let is_pristine =
        folder.join(".git").exists() && ask(&["diff", "--quiet", "HEAD", "--", XML]).is_some();
    let tag = ask(&["describe", "--tags", "--exact-match"]).filter(|_| is_pristine);
    read_checkout(folder, &folder.display().to_string(), tag)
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
    Ok(Registry { xml, tag, pages })
}

fn git(command: &mut Command) -> Result<String> {
    let output = command.output().context("cannot run git")?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}
