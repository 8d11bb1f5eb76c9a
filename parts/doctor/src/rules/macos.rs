//! macOS, where the OpenCL library is Apple's framework unless a program names a loader.

use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::id::Id;

pub fn is_apples_framework(facts: &Facts) -> bool {
    facts.machine.loader.name.contains("/OpenCL.framework/")
}

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let Some(host) = facts.host.filter(|_| is_apples_framework(facts)) else { return Vec::new() };
    let mut findings = Vec::new();
    for (name, variable) in &host.variables {
        let is_for_a_loader = name.starts_with("OCL_ICD_")
            || name.starts_with("OPENCL_") && *name != "OPENCL_DYLIB_PATH";
        if is_for_a_loader {
            let finding =
                Finding::new(Id::VariableIgnored, format!("{name} is {:?}", variable.value))
                    .about(Subject::Search)
                    .means("Apple's framework is no loader: it has no other drivers and no layers")
                    .fix(
                        "name a loader, such as Homebrew's opencl-icd-loader, in OPENCL_DYLIB_PATH",
                    );
            findings.push(finding);
        }
    }
    findings
}
