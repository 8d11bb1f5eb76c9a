//! `explain` has a meaning for all that real drivers answer or list.

use super::{alone, drivers, first_device};
use crate::explain::{assert_explained, listed_in};
use serde_json::Value as Json;
use std::collections::BTreeSet;

/// Adds each answered key, and each constant, extension and feature in its value.
fn collect_names(json: &Json, is_answer: bool, names: &mut BTreeSet<String>) {
    match json {
        Json::Object(fields) => {
            for (name, field) in fields {
                let is_key = is_answer && name.starts_with("CL_");
                if is_key {
                    names.insert(name.clone());
                }
                collect_names(field, is_answer || name == "info" || name == "formats", names);
            }
        }
        Json::Array(items) => {
            for item in items {
                collect_names(item, is_answer, names);
            }
        }
        Json::String(text) if is_answer && text.starts_with("CL_") => {
            names.insert(text.clone());
        }
        Json::String(text) if is_answer && text.starts_with(['c', '_', ' ']) => {
            names.extend(listed_in(text));
        }
        _ => {}
    }
}

#[test]
#[ignore = "needs real drivers"]
fn all_that_real_drivers_answer_or_list_has_a_meaning() {
    let mut rigs: Vec<_> = drivers().iter().map(|driver| alone(driver)).collect();
    rigs.push(super::intel_gpu::simulating("dg2"));
    let mut names = BTreeSet::new();
    for rig in rigs {
        let dump = rig.run(&["--all", "--json"]).json(0);
        first_device(&dump);
        collect_names(&dump, false, &mut names);
    }
    for expected in ["CL_KERNEL_NUM_ARGS", "CL_FP_FMA", "CL_RGBA", "cl_intel_subgroups"] {
        assert!(names.contains(expected), "{expected}");
    }
    assert_explained(&names);
}
