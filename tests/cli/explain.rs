//! `explain`, and that all it knows has a meaning.

use crate::machines::one_gpu;
use crate::rig::{Rig, reference_data, repository, transcript};
use cl_inventory::cl_info::{COMMANDS, Extension, Names};
use cl_inventory::query;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;
use std::path::Path;

fn matches(term: &str) -> Vec<Json> {
    let found = query::explain(term).unwrap_or_else(|error| panic!("{error}"));
    let json: Json = serde_json::from_str(&found.to_json()).unwrap();
    json["matches"].as_array().unwrap().clone()
}

fn names(term: &str) -> Vec<String> {
    matches(term).iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect()
}

/// The words of `text` that are names of extensions or OpenCL C features.
pub fn listed_in(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
    let is_listed =
        |word: &&str| ["cl_", "cles_", "__opencl_c"].iter().any(|start| word.starts_with(start));
    words.filter(is_listed).map(str::to_owned).collect()
}

/// Requires that `explain` finds each name itself, with a meaning.
pub fn assert_explained(names: &BTreeSet<String>) {
    for name in names {
        let is_explained = |entry: &Json| {
            let aliases = entry["aliases"].as_array().unwrap();
            (entry["name"] == **name || aliases.iter().any(|alias| alias == name))
                && entry["meaning"].is_string()
        };
        assert!(matches(name).iter().any(is_explained), "{name} has no sentence in spec/meanings/");
    }
}

#[test]
fn each_kind_of_term() {
    let commands = [
        "explain queue_on_host_properties",
        "explain mem_base_addr_align --json",
        "explain 0x1002",
        "explain -30",
        "explain cl_invalid_kernel",
        "explain cl_khr_device_uuid",
        "explain CL_KERNEL_EXEC_INFO_SVM_PTRS",
        "explain CL_READ_ONLY_CACHE",
        "explain 0x10B5",
        "explain cl_khr_int64_base_atomics",
        "explain __opencl_c_images",
        "explain spirv:9",
        "explain image2d",
        "explain free memory",
        "explain -9999",
        "explain -5 -54",
        "explain clGetPipeInfo",
        "explain node-closed",
        "explain local_mem_size",
        "explain pci_bus_info_khr",
        "explain max_compute_unitz",
    ];
    // The driver aborts if it is loaded.
    let run = |arguments: &[&str]| Rig::replaying(&one_gpu(), "load abort").run(arguments);
    assert_snapshot!(transcript(&commands, run));
}

#[test]
fn the_export_has_every_key_with_its_layout_and_its_rules() {
    let export = Rig::new().run(&["explain", "--all", "--json"]).json(0);
    let entries = export["matches"].as_array().unwrap();
    let find = |name: &str| entries.iter().find(|entry| entry["name"] == name).expect(name);
    for key in COMMANDS.iter().flat_map(|command| command.keys()) {
        assert_eq!(find(key.name())["kind"], "key");
    }
    // The layout is that of cl_ext.h.
    let bus = find("CL_DEVICE_PCI_BUS_INFO_KHR");
    assert_eq!(bus["size"], 16);
    assert_eq!(
        bus["members"][1],
        json!({"name": "pci_bus", "type": "cl_uint", "offset": 4, "size": 4})
    );
    assert_eq!(find("CL_EVENT_COMMAND_EXECUTION_STATUS")["options"]["documented"], "cl_int");
    assert_eq!(
        find("CL_DEVICE_GLOBAL_MEM_SIZE")["requirements"].to_string().find("allocation-size"),
        None
    );
    let memory = find("CL_DEVICE_LOCAL_MEM_SIZE");
    assert_eq!(
        (&memory["unit"], &memory["options"]["better"]),
        (&json!("bytes"), &json!("larger"))
    );
    assert_eq!(memory["requirements"][0]["clauses"][0]["then"], "local_mem_size >= 32KiB");
    assert_eq!(find("CL_DEVICE_LOCAL_MEM_TYPE")["values"][0]["name"], "CL_LOCAL");
    for (name, kind) in [
        ("CL_INVALID_VALUE", "error"),
        ("CL_RGBA", "constant"),
        ("CL_MAP_READ", "constant"),
        ("__opencl_c_fp64", "feature"),
    ] {
        assert_eq!(find(name)["kind"], kind);
    }
}

#[test]
fn words_of_a_meaning_find_it() {
    assert_eq!(names("Memory, free")[0], "CL_DEVICE_GLOBAL_FREE_MEMORY_AMD");
    assert_eq!(names("vram"), ["CL_DEVICE_GLOBAL_MEM_SIZE"]);
    assert_eq!(names("watchdog")[0], "CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV");
    for nothing in ["", " ", "?!", "free lunch", "spirv:99999", "0xZ", "\u{1b}[2J"] {
        let error = query::explain(nothing).unwrap_err().to_string();
        assert!(!error.contains('\u{1b}'), "{error}");
    }
}

#[test]
fn no_row_comes_twice() {
    for term in ["cl_", "sub_group", "0x2033", "cl_khr_subgroups", "handle", "opaque descriptor"] {
        let mut seen = BTreeSet::new();
        for entry in matches(term) {
            let row = format!("{} {}", entry["name"], entry["meaning"]);
            assert!(seen.insert(row.clone()), "{term} gives {row} twice");
        }
    }
    assert_eq!(matches("0x2033")[0]["other_commands"][0], "clGetKernelSubGroupInfoKHR");
    // This name is two keys.
    assert_eq!(matches("CL_IMAGE_ROW_PITCH").len(), 2);
}

#[test]
fn an_extensions_keys_come_before_it_in_json() {
    assert_eq!(names("cl_khr_pci_bus_info"), ["CL_DEVICE_PCI_BUS_INFO_KHR", "cl_khr_pci_bus_info"]);
}

/// A new name needs no sentence to work, so a name that has none is left to regen to list.
#[test]
fn every_meaning_is_one_sentence() {
    let keys = COMMANDS.iter().flat_map(|command| command.keys()).map(|key| key.meaning());
    let constants = Names::all().iter().flat_map(|names| names.constants());
    let meanings = keys
        .chain(constants.map(|constant| constant.meaning()))
        .chain(Extension::all().iter().map(Extension::meaning));
    let meanings: Vec<_> = meanings.flatten().collect();
    assert!(meanings.len() > 1200);
    for meaning in meanings {
        assert!(meaning.ends_with('.') && !meaning.contains(". "), "{meaning}");
    }
}

fn listed_in_folder(folder: &Path, read: fn(&Path) -> String) -> BTreeSet<String> {
    let mut listed = BTreeSet::new();
    for file in folder.read_dir().unwrap() {
        let path = file.unwrap().path();
        if path.extension().is_some_and(|ending| ending == "txt" || ending == "json") {
            listed.extend(listed_in(&read(&path)));
        }
    }
    listed
}

#[test]
fn what_the_recorded_drivers_list_has_a_meaning() {
    let read = |capture: &Path| {
        let name = capture.file_stem().unwrap().to_str().unwrap();
        crate::machines::recorded(&[name]).to_string()
    };
    let listed = listed_in_folder(&repository().join("tests/fixtures/captures"), read);
    assert!(listed.contains("cl_nv_pragma_unroll") && listed.contains("__opencl_c_fp64"));
    assert_explained(&listed);
}

#[test]
#[ignore = "needs other people's reports, in REFERENCE_DATA"]
fn what_other_peoples_devices_list_has_a_meaning() {
    let read = |path: &Path| String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let mut listed = listed_in_folder(&reference_data("public-reports"), read);
    listed.extend(listed_in_folder(&reference_data("public-dumps"), read));
    assert!(listed.contains("cl_APPLE_gl_sharing") && listed.contains("cl_qcom_ml_ops"));
    assert_explained(&listed);
}
