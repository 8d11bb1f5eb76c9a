//! What a pasted report shows of its own making.

use crate::facts::Facts;
use crate::finding::Finding;
use crate::id::Id;

const ON_THAT_MACHINE: &str = "run `clinfo-gen doctor` on that machine, which finds out why";

pub fn judge(facts: &Facts) -> Vec<Finding> {
    let Some(import) = &facts.machine.import else { return Vec::new() };
    let lines = |text: &str| Vec::from_iter(text.lines().map(String::from));
    let mut findings = Vec::new();
    // clinfo tries even on a device that has no compiler, and gets CL_COMPILER_NOT_AVAILABLE.
    let is_expected = |text: &str| {
        let mut devices = facts.machine.devices();
        text.ends_with("error -3>")
            && devices.any(|it| it.info().compiler_available().is_ok_and(|has| !has))
    };
    if let Some(text) = import.failed_build.as_deref().filter(|text| !is_expected(text)) {
        let finding = Finding::new(Id::BuildFailed, "clinfo could not build its own small kernel")
            .may_mean("the driver's compiler is incomplete, or cannot write its files");
        findings.push(finding.fix(ON_THAT_MACHINE).with_output(facts, &lines(text)));
    }
    if let Some(text) = &import.aborted {
        let finding = Finding::new(Id::DriverCrashed, "the report ends in a crash")
            .may_mean("a driver crashed while it was asked, and does so in other programs too");
        findings.push(finding.fix(ON_THAT_MACHINE).with_output(facts, &lines(text)));
    }
    findings
}
