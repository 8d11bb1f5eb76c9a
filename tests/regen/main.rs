//! `cargo xtask regen`, run as a user runs it.

mod khronos;
mod miniature;
mod project;
mod requirements;
mod rules;
mod updates;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// Runs it in `folder`, checks its exit status, and returns all that it printed.
#[track_caller]
fn regen(folder: &Path, arguments: &[&str], status: i32) -> String {
    run(
        Command::new(env!("CARGO_BIN_EXE_xtask")).arg("regen").args(arguments).current_dir(folder),
        status,
    )
}

#[track_caller]
fn run(command: &mut Command, status: i32) -> String {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(status), "{text}");
    text
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}

/// The text of each file under these folders and files of `root`.
fn read_tree(root: &Path, parts: &[&str]) -> BTreeMap<PathBuf, String> {
    let (mut files, mut open) = (BTreeMap::new(), Vec::from_iter(parts.iter().map(PathBuf::from)));
    while let Some(path) = open.pop() {
        match root.join(&path).read_dir() {
            Ok(entries) => open.extend(entries.map(|entry| path.join(entry.unwrap().file_name()))),
            Err(_) => files.extend(fs::read_to_string(root.join(&path)).map(|text| (path, text))),
        }
    }
    files
}

fn write(path: &Path, text: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

fn scratch_copy(root: &Path, parts: &[&str]) -> tempfile::TempDir {
    let copy = tempfile::tempdir().unwrap();
    for (path, text) in read_tree(root, parts) {
        write(&copy.path().join(path), text);
    }
    copy
}

/// `xml` with one more device key, in an extension of its own.
fn with_key(xml: &str, name: &str, id: u32) -> String {
    let definition =
        format!(r#"<enums name="more" start="0"><enum value="{id}" name="{name}"/></enums>"#);
    let requirement =
        format!(r#"<require comment="cl_device_info"><enum name="{name}"/></require>"#);
    let extension = format!(r#"<extension name="cl_acme_more">{requirement}</extension>"#);
    xml.replace("</extensions>", &format!("{extension}</extensions>{definition}"))
}

/// `xml` with a query `clGet{name}InfoACME` that takes a `handle`, and its two keys.
fn with_command(xml: &str, name: &str, handle: &str) -> String {
    let (lower, upper) = (name.to_lowercase(), name.to_uppercase());
    let command = format!(
        "<command><proto>cl_int <name>clGet{name}InfoACME</name></proto>
         <param>{handle} <name>object</name></param>
         <param>cl_{lower}_info_acme <name>param_name</name></param>
         <param>size_t <name>param_value_size</name></param>
         <param>void* <name>param_value</name></param>
         <param>size_t* <name>param_value_size_ret</name></param></command>"
    );
    let keys = format!(
        r#"<enums name="cl_{lower}_info_acme"><enum value="0x7001" name="CL_{upper}_SPAN_ACME"/>
           <enum value="0x7002" name="CL_{upper}_COUNT_ACME"/></enums>"#
    );
    xml.replace("</commands>", &format!("{command}</commands>{keys}"))
}

#[test]
fn the_committed_bindings_are_fresh() {
    assert_has(&regen(&repository(), &["--check"], 0), "up to date");
}
