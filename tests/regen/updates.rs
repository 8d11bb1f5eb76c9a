//! Real updates of the registry, replayed on a `spec/` that knows nothing of the later revision.
//!
//! To replay others, set `REVISIONS` to checkouts of OpenCL-Docs, oldest first and separated as in
//! `PATH`, and run this test with `--nocapture`.

use super::*;
use std::collections::BTreeSet;

fn words(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect()
}

/// A copy of `spec/` without any line that has a name which came after `revision`.
fn spec_as_of(revision: &Path) -> tempfile::TempDir {
    let xml = if revision.is_dir() { revision.join("xml/cl.xml") } else { revision.into() };
    let xml = fs::read_to_string(xml).unwrap();
    let facts = fs::read_to_string(repository().join("spec/facts.txt")).unwrap();
    let today = facts.lines().filter(|line| !line.starts_with('#'));
    let today: BTreeSet<_> = today.filter_map(|line| line.split(' ').nth(1)).collect();
    let later = &today - &words(&xml);

    let copy = scratch_copy(&repository(), &["spec/pin.txt", "spec/overview.txt"]);
    for name in ["commands", "extra-facts", "functions", "keys", "types"] {
        let path = format!("spec/{name}.txt");
        let text = fs::read_to_string(repository().join(&path)).unwrap();
        let lines = text.split_inclusive('\n').filter(|line| words(line).is_disjoint(&later));
        write(&copy.path().join(path), String::from_iter(lines));
    }
    copy
}

/// The warnings that call for an edit, by the first key or command that each names.
fn warnings(report: &str) -> BTreeMap<&str, &str> {
    let mut warnings = BTreeMap::new();
    for line in report.lines().filter_map(|line| line.strip_prefix("warning: ")) {
        let mut words = line.split([' ', '(', ')']);
        if !line.starts_with("guessed:")
            && let Some(name) =
                words.find(|word| word.starts_with("CL_") || word.starts_with("clGet"))
        {
            warnings.insert(name, line);
        }
    }
    warnings
}

/// Whether today's `keys.txt` gives the key the type that regen's new line does.
fn is_right(new_line: &str) -> bool {
    let ours: Vec<_> = new_line.split_whitespace().collect();
    let keys = fs::read_to_string(repository().join("spec/keys.txt")).unwrap();
    keys.lines().any(|line| {
        let theirs: Vec<_> = line.split_whitespace().collect();
        theirs.len() > 2
            && (theirs[0], theirs[2]) == (ours[0], ours[2])
            && words(line).contains(ours[1])
            && theirs.contains(&"pairs") == ours.contains(&"pairs")
    })
}

struct Update {
    report: String,
    /// What is left for a person: each new warning, and each new line that is wrong.
    edits: Vec<String>,
}

fn replay(from: &Path, to: &Path) -> Update {
    let project = spec_as_of(from);
    let regen_from =
        |path: &Path| regen(project.path(), &["--registry", path.to_str().unwrap()], 0);
    let before = regen_from(from);
    let report = regen_from(to);
    let known = warnings(&before);
    let mut edits = Vec::new();
    for (name, warning) in warnings(&report) {
        if !known.contains_key(name) {
            edits.push(warning.to_owned());
        }
    }
    for line in report.lines().filter_map(|line| line.strip_prefix("new line in spec/keys.txt: ")) {
        if !is_right(line) {
            edits.push(format!("wrong: {line}"));
        }
    }
    Update { report, edits }
}

#[test]
#[ignore = "needs four revisions of cl.xml"]
fn real_updates_break_no_name_and_leave_no_edit_that_a_rule_could_make() {
    let revisions: Vec<PathBuf> = match std::env::var_os("REVISIONS") {
        Some(list) => std::env::split_paths(&list).collect(),
        None => khronos::TAGS.iter().map(|tag| khronos::registry(tag).into()).collect(),
    };
    let mut kept = 0;
    for pair in revisions.windows(2) {
        let Update { report, edits } = replay(&pair[0], &pair[1]);
        let count = |start| report.lines().filter(|line| line.starts_with(start)).count();
        println!(
            "{}: {} names added, {} kept as deprecated, {} lines written, {} guesses, {} edits",
            pair[1].file_name().unwrap().display(),
            count("added: "),
            count("kept as deprecated: "),
            count("new line in "),
            count("warning: guessed: "),
            edits.len()
        );
        for edit in &edits {
            println!("  {edit}");
        }
        assert!(!report.contains("BREAKING"), "{report}");
        for edit in &edits {
            // A bare cl.xml has no types, a guess can be wrong, and no rule can make a new object.
            let has_no_types = pair[1].is_file() && edit.starts_with("untyped: ");
            let is_expected =
                has_no_types || edit.contains("# a guess") || edit.starts_with("new command: ");
            assert!(is_expected, "{edit}");
        }
        kept += count("kept as deprecated: ");
    }
    assert!(kept > 0, "these updates do remove names");
}
