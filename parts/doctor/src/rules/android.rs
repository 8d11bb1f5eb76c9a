//! Android, where the OpenCL library is the phone maker's, and is often the driver itself.

use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::host::Android;
use crate::id::Id;

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let Some(android) = facts.host.and_then(|host| host.android.as_ref()) else {
        return Vec::new();
    };
    let mut findings = Vec::new();
    if facts.machine.gpus().next().is_some() {
        return findings;
    }
    findings.extend(unreached_library(facts, android));
    for (node, refusal) in &android.closed_nodes {
        let finding = Finding::new(Id::NodeClosed, format!("{node} cannot be opened: {refusal}"))
            .about_all((0..facts.machine.drivers.len()).map(Subject::Driver))
            .means("the driver cannot reach the GPU from this app")
            .fix("run from `adb shell`, or from an app that may use the GPU, such as Termux");
        findings.push(finding);
    }
    findings
}

fn unreached_library(facts: &Facts, android: &Android) -> Option<Finding> {
    let library = android.vendor_libraries.first()?;
    let folder = library.rsplit_once('/')?.0.trim_end_matches("/egl");
    let use_it = format!("start the program with LD_LIBRARY_PATH={folder}:{folder}/egl");
    let finding = if !facts.has_loader() {
        let in_termux =
            if android.has_adreno { "" } else { "in Termux, pkg install opencl-vendor-driver; " };
        Finding::new(Id::LibraryUnreachable, format!("{library} is there, but did not load"))
            .may_mean("Android keeps the maker's libraries from programs that do not ask for them")
            .fix(format!("{use_it}; {in_termux}an app must declare it with uses-native-library"))
    } else if facts.machine.drivers.is_empty() {
        let seen = format!("{library} is there, but the loader has no driver");
        let finding = Finding::new(Id::DriverNotRegistered, seen);
        if android.has_adreno {
            finding
                .means("Qualcomm's library is no ICD, so it must take the loader's place")
                .fix(use_it)
        } else {
            finding
                .means("the loader does not know of the maker's driver")
                .fix("in Termux, pkg install opencl-vendor-driver")
        }
    } else {
        return None;
    };
    Some(finding.about(Subject::Search))
}
