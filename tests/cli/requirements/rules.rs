//! The specification's rules, which are conditions too.

use crate::machines::*;
use crate::rig::*;
use cl_inventory::Inventory;
use cl_query::Violation;
use insta::assert_snapshot;
use serde_json::{Value as Json, json};
use std::collections::BTreeSet;

fn violations(machine: &Inventory) -> Vec<Violation> {
    machine.pairs().flat_map(|(platform, device)| cl_query::violations(platform, device)).collect()
}

fn lines(violations: &[Violation]) -> Vec<String> {
    violations.iter().map(|it| format!("{}: {}", it.id, it.found)).collect()
}

/// The violations of the sample, once its device has been changed.
fn of_sample(change: impl FnOnce(Json) -> Json) -> Vec<Violation> {
    let mut machine: Json = serde_json::from_str(&Inventory::sample().to_json()).unwrap();
    let device = &mut machine["platforms"][0]["devices"][0];
    device.as_object_mut().unwrap().remove("raw");
    *device = change(device.take());
    violations(&Inventory::read(machine.to_string().as_bytes()).unwrap())
}

/// The first use parses every rule, whether or not it applies, and panics at one that is wrong.
#[test]
fn every_rule_parses_and_the_sample_breaks_none() {
    assert_eq!(violations(&Inventory::sample()), []);
}

#[test]
fn an_absurd_device_breaks_each_rule_once() {
    let keys = json!({
        "CL_DEVICE_VERSION": "banana",
        "CL_DEVICE_MAX_COMPUTE_UNITS": 0,
        "CL_DEVICE_LOCAL_MEM_SIZE": 16,
    });
    let found = of_sample(|device| with(device, keys));
    assert_eq!(
        lines(&found),
        [
            "version: CL_DEVICE_VERSION: banana",
            "compute-units: CL_DEVICE_MAX_COMPUTE_UNITS: 0",
            "local-memory-size: CL_DEVICE_LOCAL_MEM_SIZE: 16 bytes",
        ]
    );
    assert_eq!(found[1].names, ["CL_DEVICE_MAX_COMPUTE_UNITS"]);
    assert_eq!(found[1].sentence, "A device has at least 1 compute unit.");
}

#[test]
fn answers_that_disagree_are_named_together() {
    let keys = json!({"CL_DEVICE_NUMERIC_VERSION": "1.2.0", "CL_DEVICE_PIPE_SUPPORT": true});
    let found = lines(&of_sample(|device| with(device, keys))).join("\n");
    assert_has(&found, "CL_DEVICE_NUMERIC_VERSION: 1.2.0, and CL_DEVICE_VERSION is OpenCL 3.0");
    assert_has(&found, "__opencl_c_pipes: not listed; CL_DEVICE_COMPILER_AVAILABLE: true; ");
    assert_has(&found, "CL_DEVICE_MAX_PIPE_ARGS: 0; CL_DEVICE_PIPE_SUPPORT: true");
}

#[test]
fn no_rule_rests_on_a_key_that_was_refused_or_failed() {
    let sample = Inventory::sample();
    let keys = sample.devices().next().unwrap().answers.iter();
    let answered = keys.filter(|(_, answer)| answer.value().is_ok()).map(|(key, _)| key.name());
    let mut sets = Vec::from_iter(answered.map(|name| vec![name]));
    sets.push(vec!["CL_DEVICE_EXTENSIONS", "CL_DEVICE_EXTENSIONS_WITH_VERSION"]);
    for keys in &sets {
        assert_eq!(of_sample(|device| failing(device, keys, "CL_INVALID_VALUE")), [], "{keys:?}");
    }
    let all = sets.concat();
    assert_eq!(of_sample(|device| failing(device, &all[1..], "CL_OUT_OF_RESOURCES")), []);
}

#[test]
#[ignore = "needs other people's reports, in REFERENCE_DATA"]
fn what_other_peoples_devices_break() {
    let mut hits = BTreeSet::new();
    for folder in ["public-reports", "public-dumps"] {
        for path in reference_data(folder).read_dir().unwrap().map(|file| file.unwrap().path()) {
            if path.extension().is_some_and(|ending| ending == "md" || ending == "tsv") {
                continue;
            }
            let name = path.file_name().unwrap().to_str().unwrap();
            let found = lines(&violations(&Inventory::open(&path).unwrap()));
            hits.extend(found.iter().map(|line| format!("{name}  {line}\n")));
        }
    }
    assert_snapshot!(String::from_iter(hits));
}
