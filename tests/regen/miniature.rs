//! The generator on a registry small enough to read all of its output.

use super::project::{Project, XML};
use super::*;
use cl_codegen::{CLINFO_FILE as CLINFO, POLICY_FILE as POLICY};

#[test]
fn output() {
    let project = Project::new();
    insta::assert_snapshot!("facts", project.read("spec/facts.txt"));
    insta::assert_snapshot!("policy", project.read(POLICY));
    for module in ["device", "functions", "meanings", "mod", "raw", "types"] {
        insta::assert_snapshot!(module, project.module(module));
    }
}

#[test]
fn the_same_facts_give_the_same_bytes() {
    let project = Project::new();
    assert_eq!(project.tree(), Project::new().tree());
    assert_has(&project.regen(&[], 0), "up to date");
    let (name, moods) = (r#"<enum name="CL_DEVICE_NAME"/>"#, r#"<enum name="CL_DEVICE_MOODS"/>"#);
    let reordered = XML.replace(name, "").replace(moods, &format!("{moods}{name}"));
    for xml in
        [format!("\u{feff}{}", XML.replace('\n', "\r\n")), XML.replace("    ", "\t"), reordered]
    {
        assert_has(&project.regen_from(xml, 0), "up to date");
    }
}

#[test]
fn check_finds_changed_missing_and_orphaned_files_and_writes_nothing() {
    let project = Project::new();
    project.append("generated/src/registry/device.rs", "// an edit");
    fs::remove_file(project.path("generated/src/registry/raw.rs")).unwrap();
    write(&project.path("generated/src/registry/orphan.rs"), "");
    let before = project.tree();
    let report = project.regen(&["--check"], 1);
    for module in ["device", "raw", "orphan"] {
        assert_has(&report, &format!("stale: generated/src/registry/{module}.rs"));
    }
    assert_eq!(project.tree(), before);
    project.regen(&[], 0);
    assert_eq!(project.tree(), Project::new().tree());
}

#[test]
fn a_new_key_is_bytes_until_it_has_a_type() {
    let project = Project::new();
    write(&project.path("spec/cl.xml"), with_key(XML, "CL_DEVICE_WINGS_ACME", 0x1004));
    let report = project.regen(&[], 0);
    assert_has(&report, "added: CL_DEVICE_WINGS_ACME");
    assert_has(&report, "warning: untyped: CL_DEVICE_WINGS_ACME");
    assert_has(&report, "no sentence in spec/meanings/: CL_DEVICE_WINGS_ACME");
    assert_has(&project.module("device"), "fn wings_acme(&self) -> Result<Vec<u8>>");
}

#[test]
fn a_tag_is_fetched_its_tables_type_new_keys_and_the_pin_moves() {
    let project = Project::new();
    write(&project.path("upstream/xml/cl.xml"), with_key(XML, "CL_DEVICE_WINGS_ACME", 0x1004));
    let table = "|===\n| {CL_DEVICE_WINGS_ACME_anchor} | {cl_uint_TYPE} | Wings.\n\
                 | {CL_DEVICE_NAME_anchor} | {size_t_TYPE} | Name.\n|===\n";
    write(&project.path("upstream/api/device.asciidoc"), table);
    for step in [
        "init",
        "add .",
        "-c user.name=test -c user.email=test -c commit.gpgsign=false commit -m v2",
        "tag v2",
    ] {
        run(Command::new("git").args(step.split(' ')).current_dir(project.path("upstream")), 0);
    }
    assert_has(&project.regen(&["--tag", "v9"], 2), "cannot fetch v9");

    let report = project.regen(&["--tag", "v2"], 0);
    assert_has(&report, "v2/api/device.asciidoc:3");
    assert_has(&project.module("device"), "fn wings_acme(&self) -> Result<u32>");
    assert_has(&project.module("mod"), r#"REGISTRY: &str = "v2""#);
    assert_has(&project.read("spec/pin.txt"), "tag v2");
    project.regen(&["--check"], 0);
    project.regen(&["--check", "--registry", "upstream"], 0);
}

#[test]
fn a_bad_registry_gets_file_line_and_cause_and_changes_nothing() {
    let project = Project::new();
    let before = project.tree();
    let utf16: Vec<_> =
        format!("\u{feff}{XML}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let bad: [Vec<u8>; 12] = [
        Vec::new(),
        XML[..XML.find("<commands>").unwrap()].into(),
        XML[..XML.find("mands>").unwrap()].into(),
        "<html></html>".into(),
        "<registry></registry>".into(),
        utf16,
        vec![b' '; (16 << 20) + 1],
        "<registry>".repeat(100_000).into(),
        with_key(XML, "CL_NAME", 0x1004).into(),
        with_key(XML, "CL_DEVICE_NAME", 0x1004).into(),
        with_key(XML, "CL_X&quot;); panic!(); //", 0x1004).into(),
        XML.replace("cl_acme_place", "cl_acme&#10;fn main() {}").into(),
    ];
    insta::assert_snapshot!(bad.map(|xml| project.regen_from(xml, 2)).concat());
    assert_eq!(project.tree(), before);
}

#[test]
fn a_bad_line_in_spec_gets_file_line_and_cause_and_changes_nothing() {
    let refusal = |line: &str| {
        let project = Project::new();
        project.append("spec/keys.txt", &format!("cl_device_info {line}"));
        let before = project.tree();
        let report = project.regen_from(with_key(XML, "CL_DEVICE_WINGS", 0x1004), 2);
        assert_eq!(project.tree(), before);
        report
    };
    let lines = [
        "CL_DEVICE_WINGS cl_unit",
        "CL_DEVICE_WINGS cl_uint unit=feet",
        "CL_DEVICE_WINGS ?",
        "CL_DEVICE_NAME char[]",
        "CL_DEVICE_WINGS cl_uint needs=wind",
        "CL_DEVICE_WINGS !",
    ];
    insta::assert_snapshot!(lines.map(refusal).concat());
}

#[test]
fn the_registrys_prose_never_reaches_the_code() {
    let project = Project::new();
    let hostile = XML.replace(
        r#"comment="cl_device_info""#,
        r#"comment="cl_device_info */ &quot;&#10;fn main() {}""#,
    );
    assert_has(&project.regen_from(hostile, 0), "up to date");
}

#[test]
fn a_sentence_stays_text_in_code_and_documentation() {
    let project = Project::new();
    let sentence = r#"Is "a\b" */ <b>[x] _y_ and `[z]`. - "); panic!()"#;
    write(&project.path("spec/meanings/more.txt"), format!("CL_DEVICE_NAME  {sentence}\n"));
    project.regen(&[], 0);
    let code = project.module("device");
    assert_has(&code, &format!("Some({sentence:?})"));
    assert_has(&code, r#"/// Is "a\\b" \*/ \<b\>\[x\] \_y_ and `[z]`. - "); panic!()"#);

    let before = project.tree();
    for (sentence, cause) in [("```", "backticks"), ("a\u{202e}b", "printed"), ("", "missing")] {
        write(&project.path("spec/meanings/more.txt"), format!("\nCL_DEVICE_NAME {sentence}"));
        let report = project.regen(&[], 2);
        assert_has(&report, "spec/meanings/more.txt:2: ");
        assert_has(&report, cause);
    }
    assert_eq!(project.module("device"), before[Path::new("generated/src/registry/device.rs")]);
}

#[test]
fn clinfos_labels_become_typed_data_and_their_names_are_checked() {
    let project = Project::new();
    let labels = |lines: &str| write(&project.path("spec/clinfo/labels.txt"), lines);
    labels("tool amd\nkey 'Its \"name\"' CL_DEVICE_NAME\nword calm CL_MOOD_CALM 7\n");
    project.regen(&[], 0);
    let code = project.read(CLINFO);
    assert_has(&code, r#""Its \"name\"","#);
    assert_has(&code, "Label::Keys(&[Some(Field::device(0x1000))]),\n");
    assert_has(&code, "Constant::Of(types::DeviceMoods::NAMES, ");
    for (line, cause) in [
        ("key x CL_DEVICE_NAMES", "CL_DEVICE_NAMES is not a known key"),
        ("word x CL_DEVICE_NAME", "CL_DEVICE_NAME is not a known constant"),
        ("keys x CL_DEVICE_NAME", "no line starts with `keys`"),
    ] {
        labels(&format!("tool amd\n{line}\n"));
        assert_has(&project.regen(&[], 2), &format!("spec/clinfo/labels.txt:2: {cause}"));
    }
}

#[test]
fn check_covers_the_tools_tables_and_leaves_their_neighbours_alone() {
    let project = Project::new();
    let (moved, neighbour) = ("parts/other/src/table.rs", "parts/other/src/lib.rs");
    write(&project.path(moved), project.read(CLINFO));
    write(&project.path(neighbour), "// Written by hand.\n");
    fs::remove_file(project.path(CLINFO)).unwrap();
    project.append(POLICY, "// an edit");
    let report = project.regen(&["--check"], 1);
    for path in [CLINFO, POLICY, moved] {
        assert_has(&report, &format!("stale: {path}"));
    }
    project.regen(&[], 0);
    assert!(project.path(neighbour).exists() && !project.path(moved).exists());
}

#[test]
fn a_forbidden_number_is_no_key_under_any_name() {
    let project = Project::new();
    project.append("spec/extra-facts.txt", "constant CL_DEVICE_FUSE 0x1004");
    project.append("spec/keys.txt", "cl_device_info CL_DEVICE_FUSE ! reason='it blows'");
    project.regen_from(with_key(XML, "CL_DEVICE_WINGS_ACME", 0x1004), 0);
    let code = project.module("device");
    assert_has(&code, "forbidden: &[0x1004]");
    assert!(!code.contains("WINGS") && !code.contains("FUSE"));
}

#[test]
fn spec_files_may_have_a_bom_and_crlf() {
    let project = Project::new();
    for (path, text) in read_tree(&project.path(""), &["spec"]) {
        let saved = format!("\u{feff}{}", text.replace('\n', "\r\n"));
        write(&project.path("").join(path), saved);
    }
    assert_has(&project.regen(&["--check"], 0), "up to date");
}
