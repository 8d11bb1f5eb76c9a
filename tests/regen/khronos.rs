//! The generator on real revisions of cl.xml, from the folder `REFERENCE_DATA`.

use super::*;

pub const TAGS: [&str; 4] = ["v3.0.5", "v3.0.12", "v3.0.19", "v3.1.1"];

pub fn registry(tag: &str) -> String {
    format!(
        "{}/registry/cl-{tag}.xml",
        std::env::var("REFERENCE_DATA").expect("REFERENCE_DATA, as .ci/run sets it")
    )
}

#[test]
#[ignore = "needs cl.xml"]
fn the_committed_tree_is_what_the_pinned_registry_gives() {
    let report = regen(&repository(), &["--check", "--registry", &registry("v3.1.1")], 0);
    assert!(!report.contains("warning"), "{report}");
    assert!(!report.contains("no sentence"), "{report}");
    assert_eq!(report.matches("untyped:").count(), 1);
}

#[test]
#[ignore = "needs the OpenCL headers"]
fn dispatch_slots_are_those_of_the_header() {
    let header = fs::read_to_string("/usr/include/CL/cl_icd.h").unwrap();
    let (_, table) = header.split_once("typedef struct _cl_icd_dispatch {").unwrap();
    let (table, _) = table.split_once('}').unwrap();
    let members: Vec<_> = table.split(';').filter_map(|m| m.split_whitespace().last()).collect();
    assert!(members.len() > 140);
    let functions = fs::read_to_string(repository().join("spec/functions.txt")).unwrap();
    for line in functions.lines().filter(|line| line.starts_with("cl")) {
        let mut words = line.split_whitespace();
        let name = words.next().unwrap();
        let slot = members.iter().position(|member| *member == name);
        assert_eq!(words.next(), slot.map(|slot| format!("slot={slot}")).as_deref(), "{name}");
    }
}

#[test]
#[ignore = "needs cl.xml"]
fn no_name_that_the_registry_files_as_a_key_is_left_out() {
    let code: String =
        read_tree(&repository(), &["generated/src/registry"]).into_values().collect();
    let (spec, xml) =
        (repository().join("spec/keys.txt"), fs::read_to_string(registry("v3.1.1")).unwrap());
    let spec = fs::read_to_string(spec).unwrap();
    let is_no_key =
        |name| spec.lines().any(|line| line.split_whitespace().skip(1).take(2).eq([name, "-"]));
    let mut seen = 0;
    for block in xml.split("<require comment=\"").skip(1) {
        let (comment, block) = block.split("</require>").next().unwrap().split_once('"').unwrap();
        for item in block.split("<enum name=\"").skip(1) {
            let name = item.split('"').next().unwrap();
            if name.starts_with("CL_") && (comment.contains("_info") || name.contains("_INFO_")) {
                assert!(code.contains(&format!("alias = \"{name}\"")) || is_no_key(name), "{name}");
                seen += 1;
            }
        }
    }
    assert!(seen > 400, "{seen}");
}

/// The pinned registry in each of the two forms that Khronos has proposed.
#[test]
#[ignore = "needs cl.xml"]
fn the_proposed_forms_of_the_registry_change_no_binding() {
    let xml = fs::read_to_string(registry("v3.1.1")).unwrap();
    let on_require = xml.replace("<require comment=\"cl_", "<require group=\"cl_");
    for proposal in [on_require, xml.replace("<enums name=", "<enums group=")] {
        let copy = scratch_copy(&repository(), &["spec"]);
        write(&copy.path().join("cl.xml"), proposal);
        let report = regen(copy.path(), &["--registry", "cl.xml"], 0);
        let names = |root: &Path| read_tree(root, &["spec/public-names.txt"]);
        assert!(names(copy.path()) == names(&repository()), "{report}");
    }
}

/// Builds the CLI in `copy`, runs it on PoCL, and returns what it printed.
fn run_cli(copy: &Path, library: &Path, arguments: &[&str]) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .current_dir(copy)
        .env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/revisions"))
        .env("OPENCL_DYLIB_PATH", library)
        .env("OCL_ICD_VENDORS", "/etc/OpenCL/vendors/pocl.icd")
        .args(["run", "--quiet", "--package", "clinfo-gen", "--"]);
    run(cargo.args(arguments), 0)
}

/// The pinned registry with a new key, a new core query on contexts, and one on a new object.
fn newer_registry() -> String {
    let xml = fs::read_to_string(registry("v3.1.1")).unwrap();
    let xml = with_key(&xml, "CL_DEVICE_WINGS_ACME", 0x7777);
    let xml = with_command(&xml, "Wing", "cl_context");
    let xml = with_command(&xml, "Nest", "cl_nest_acme");
    let nest = "<type>typedef struct _nest* <name>cl_nest_acme</name>;</type></types>";
    let core = r#"<require><command name="clGetWingInfoACME"/><command name="clGetNestInfoACME"/>
        <enum name="CL_WING_SPAN_ACME"/><enum name="CL_NEST_SPAN_ACME"/></require></feature>"#;
    xml.replacen("</types>", nest, 1).replacen("</feature>", core, 1)
}

#[test]
#[ignore = "needs four revisions of cl.xml and PoCL, and builds the workspace for each"]
fn other_revisions_build_and_run_with_no_hand_edit() {
    let folders = ["codegen", "docs", "generated", "parts", "spec", "tests", "tools"];
    let files = ["Cargo.toml", "Cargo.lock", "LICENSE", "README.md"];
    let copy = scratch_copy(&repository(), &[&folders[..], &files].concat());
    let copy = copy.path();
    let library = copy.join("libwings.so");
    let mut compile = Command::new("cc");
    compile.args(["-shared", "-fPIC", "tests/fixtures/wings_library.c", "-l:libOpenCL.so.1", "-o"]);
    run(compile.arg(&library).current_dir(copy), 0);

    write(&copy.join("newer.xml"), newer_registry());
    regen(copy, &["--registry", "newer.xml"], 0);
    let listing = run_cli(copy, &library, &["--all"]);
    let line_with = |word| listing.lines().find(|line| line.contains(word)).expect(&listing);
    assert_has(line_with("CL_DEVICE_WINGS_ACME"), "CL_INVALID_VALUE");
    // The context has one device, and an untyped key is read as bytes.
    assert_has(line_with("CL_WING_SPAN_ACME"), "01000000");
    assert_has(line_with("nest_acme"), "needs a cl_nest_acme");

    for tag in &TAGS[..3] {
        for (path, text) in read_tree(&repository(), &["spec"]) {
            write(&copy.join(path), text);
        }
        let report = regen(copy, &["--registry", &registry(tag)], 0);
        assert!(!report.contains("BREAKING"), "{report}");
        assert_has(&run_cli(copy, &library, &["--sample"]), "NVIDIA H200");
    }
}
