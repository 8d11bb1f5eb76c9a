//! The manual's examples. Its Rust blocks are doctests of `tests/manual`.

use crate::rig::*;
use std::fs;
use std::path::{Path, PathBuf};

/// The text of each block of this language, with its page.
fn blocks(language: &str) -> Vec<(String, String)> {
    let pages = repository().join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let is_a_page = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "md");
    let mut blocks = Vec::new();
    for page in pages.filter(is_a_page).chain([repository().join("README.md")]) {
        for rest in fs::read_to_string(&page).unwrap().split(&format!("```{language}\n")).skip(1) {
            blocks.push((page.display().to_string(), rest.split("```").next().unwrap().to_owned()));
        }
    }
    assert!(!blocks.is_empty());
    blocks
}

/// On a machine like the sample, each command prints the lines that follow it, among others.
#[test]
fn each_command_prints_what_is_shown() {
    let sample = Rig::new().run(&["--sample", "--json"]).json(0);
    let path = format!(
        "{}:{}",
        Path::new(CLI).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    for (page, block) in blocks("console") {
        let rig = Rig::replaying(&sample, "").with("PATH", &path);
        for example in format!("\n{block}").split("\n$ ").skip(1) {
            let mut shown = example.lines();
            let run = rig.run_program("sh", &["-c", shown.next().unwrap()]);
            let mut printed = run.stdout.lines();
            let is_printed = shown.all(|line| printed.any(|other| other == line));
            assert!(is_printed && matches!(run.status, 0 | 1), "{page}: {example}\n{run}");
        }
    }
}

#[test]
fn the_dump_that_is_shown_is_one() {
    for (_, block) in blocks("json") {
        let dump = serde_json::from_str(&block).unwrap();
        assert_fits_schema(&dump);
        assert_eq!(from(&dump, &["--json"]).json(0)["platforms"], dump["platforms"]);
    }
}
