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

#[test]
#[ignore = "needs four revisions of cl.xml, and builds the workspace for each"]
fn other_revisions_build_with_no_hand_edit() {
    let parts = ["Cargo.toml", "Cargo.lock", "codegen", "generated", "spec", "tests", "tools"];
    let copy = scratch_copy(&repository(), &parts);
    let newer = fs::read_to_string(registry("v3.1.1")).unwrap();
    write(&copy.path().join("newer.xml"), with_key(&newer, "CL_DEVICE_WINGS_ACME", 0x7777));
    let cli = |arguments: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .current_dir(&copy)
            .env("CARGO_TARGET_DIR", concat!(env!("CARGO_TARGET_TMPDIR"), "/revisions"));
        run(cargo.args(["run", "--quiet", "--package", "clinfo-gen", "--"]).args(arguments), 0)
    };
    for tag in ["v3.0.5", "v3.0.12", "v3.0.19"] {
        assert_has(&regen(copy.path(), &["--registry", &registry(tag)], 0), "custom");
        assert_has(&cli(&["--sample"]), "NVIDIA H200");
    }
    regen(copy.path(), &["--registry", "newer.xml"], 0);
    assert_has(&cli(&["--all", "--only", "device"]), "CL_DEVICE_WINGS_ACME");
}
