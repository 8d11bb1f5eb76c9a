//! The generator on a registry small enough to read all of its output.

use super::*;

const XML: &str = include_str!("../fixtures/miniature/cl.xml");

/// A repository whose bindings were generated from the miniature registry.
struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(scratch_copy(&repository().join("tests/fixtures/miniature"), &["spec"]));
        project.regen_from(XML, 0);
        project
    }

    fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    #[track_caller]
    fn regen(&self, arguments: &[&str], status: i32) -> String {
        regen(self.0.path(), arguments, status)
    }

    #[track_caller]
    fn regen_from(&self, xml: impl AsRef<[u8]>, status: i32) -> String {
        write(&self.path("cl.xml"), xml);
        self.regen(&["--registry", "cl.xml"], status)
    }

    fn tree(&self) -> BTreeMap<PathBuf, String> {
        read_tree(self.0.path(), &["spec", "generated"])
    }

    fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    fn append(&self, relative: &str, line: &str) {
        write(&self.path(relative), format!("{}{line}\n", self.read(relative)));
    }
}

#[test]
fn output() {
    let project = Project::new();
    insta::assert_snapshot!("facts", project.read("spec/facts.txt"));
    for module in ["device", "functions", "mod", "raw", "types"] {
        insta::assert_snapshot!(
            module,
            project.read(&format!("generated/src/registry/{module}.rs"))
        );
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
    assert_has(
        &project.read("generated/src/registry/device.rs"),
        "fn wings_acme(&self) -> Result<Vec<u8>>",
    );
}

#[test]
fn a_tag_is_fetched_its_tables_type_new_keys_and_the_pin_moves() {
    let project = Project::new();
    write(&project.path("upstream/xml/cl.xml"), with_key(XML, "CL_DEVICE_WINGS_ACME", 0x1004));
    let table = "|===\n| {CL_DEVICE_WINGS_ACME_anchor} | {cl_uint_TYPE} | Wings.\n| {CL_DEVICE_NAME_anchor} | {size_t_TYPE} | Name.\n|===\n";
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
    assert_has(
        &project.read("generated/src/registry/device.rs"),
        "fn wings_acme(&self) -> Result<u32>",
    );
    assert_has(&project.read("generated/src/registry/mod.rs"), r#"REGISTRY: &str = "v2""#);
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
