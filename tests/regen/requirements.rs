//! `spec/rules.txt`, the specification's rules.

use super::project::Project;
use super::*;

const RULES: &str = "\
let eager = moods has CL_MOOD_EAGER and not cl_acme_place
rule shelves  Shelves hold at least *1 KiB*.
  shelf_sizes >= 1KiB or shelf_sizes == 0 if $eager
";

#[test]
fn a_rule_becomes_data_that_compiles_and_documents_its_key() {
    let project = Project::new();
    write(&project.path("spec/rules.txt"), RULES);
    project.regen(&[], 0);
    insta::assert_snapshot!(project.read(&cl_codegen::rules_file()));
    let sentence = r"/// Shelves hold at least \*1 KiB\*.";
    assert_eq!(
        project.module("device").matches(sentence).count(),
        2,
        "its constant and its method"
    );

    let mut rustc = Command::new("rustc");
    rustc.args(["--crate-type=lib", "--emit=metadata", "-Dwarnings", "--out-dir"]);
    run(rustc.arg(project.path("")).arg(repository().join(cl_codegen::rules_file())), 0);
}

#[test]
fn a_bad_clause_gets_file_line_and_cause() {
    let project = Project::new();
    for (clause, cause) in [
        ("shelf_size >= 1", "shelf_size is not a known key"),
        (
            "name == Acme if cl_acme_plaice",
            "cl_acme_plaice is not a known key, extension or feature",
        ),
        ("moods has CL_ROUND", "CL_ROUND is not a known value of CL_DEVICE_MOODS"),
        ("shelf_sizes <= shelves", "shelves is not a known key, extension or feature"),
        ("shelf_sizes is sorted", "sorted is not a known word after `is`"),
        ("not name", "name is not a known boolean key"),
        ("name == Acme if $calm", "$calm has no `let`"),
        ("name == Acme and cl_acme_place", "expected NAME or KEY OPERATOR VALUE"),
        ("rule shelves  Again.", "shelves has a line already"),
        ("rule idle  Nothing follows.", "idle requires nothing"),
    ] {
        write(&project.path("spec/rules.txt"), format!("{RULES}{clause}\n"));
        assert_has(&project.regen(&[], 2), &format!("spec/rules.txt:4: {cause}"));
    }
}
