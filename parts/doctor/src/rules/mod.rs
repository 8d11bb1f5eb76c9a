//! The rules. Each is a pure function from facts to findings.
//!
//! To add a finding, give it a row in `id.rs` and in `docs/troubleshooting.md`, and return it from
//! a rule in [`RULES`]. Say what it is `about`, so that it can explain others or be explained.

mod android;
mod answers;
mod devices;
mod drivers;
mod faults;
mod gpus;
mod idle;
mod kernel_side;
mod loader;
mod macos;
mod packages;
mod report;
mod rusticl;
mod search;
mod traps;
mod variables;
mod witness;

use crate::facts::Facts;
use crate::finding::{Finding, Subject};
use crate::id::Id;
use cl_machine::OtherBackend;
#[cfg(target_os = "linux")]
pub use drivers::lacking_version;
pub use drivers::needs_newer_copy;
pub use gpus::{gpu_is_missing, missing_gpus};
pub use traps::provide_unversioned_loader;

pub const RAISE_THE_LIMIT: &str = "raise `ulimit -v`, or the job's limit on virtual memory";

type Rule = fn(&Facts) -> Vec<Finding>;

/// Their order does not matter, as findings are ranked afterwards.
const RULES: &[Rule] = &[
    loader::judge,
    search::judge,
    variables::judge,
    drivers::judge,
    idle::judge,
    gpus::judge,
    devices::judge,
    answers::judge,
    traps::judge,
    report::judge,
    crate::program::judge,
    crate::windows::judge,
    macos::judge,
    android::judge,
];

pub fn judge(facts: &Facts, witnesses: &[OtherBackend]) -> Vec<Finding> {
    let mut findings = Vec::from_iter(RULES.iter().flat_map(|rule| rule(facts)));
    // Where a loader looks is beside the point for a program that chooses its drivers itself.
    if facts.program().is_some_and(|program| program.steers_itself) {
        findings.retain(|it| it.id.is_about_program() || !it.subjects.contains(&Subject::Search));
    }
    if let Some(limit) = facts.linux().and_then(|linux| linux.address_space) {
        findings.iter_mut().for_each(|finding| suspect_the_limit(finding, limit));
    }
    witness::weigh(&mut findings, witnesses, facts);
    findings
}

/// A driver that runs out of addresses fails in any way, and seldom says why. NVIDIA's reserves more
/// than 8 GB as it starts, and PoCL's compiler aborts.
fn suspect_the_limit(finding: &mut Finding, limit: u64) {
    use Id::*;
    let failures = [
        LoaderFailed,
        LoadFailed,
        DriverCrashed,
        DriverHung,
        ContextFailed,
        BuildFailed,
        LaunchFailed,
    ];
    if failures.contains(&finding.id) {
        let Finding { means, fix, .. } = finding;
        *means = format!("`ulimit -v {limit}` leaves too few addresses; if not, {means}");
        *fix = format!("{RAISE_THE_LIMIT}; only if it still fails, {fix}");
        (finding.guess, finding.fix_is_command) = (true, false);
    }
}

/// For when a GPU is wanted, and there is none to find.
pub fn no_gpu() -> Finding {
    Finding::new(
        Id::NoDevice,
        "this machine has no GPU: the kernel lists none, and nor does OpenCL",
    )
    .means("no OpenCL driver can offer one")
    .fix("use a machine with a GPU; a virtual machine must have one passed through to it")
}

/// For when no device is usable, and no rule has said why.
pub fn no_device(facts: &Facts) -> Finding {
    let has_others = if facts.wants_gpu {
        facts.machine.gpus().next().is_some()
    } else {
        facts.machine.devices().next().is_some()
    };
    // A recording's GPU may be of no type, or of one that the selection leaves out.
    if facts.has_selector && (has_others || facts.machine.devices().any(|it| it.id.class.is_none()))
    {
        return Finding::new(Id::NoDevice, "none of the selected devices is usable")
            .may_mean("the selection matches none of this machine's devices")
            .fix("see which devices there are with `clinfo-gen --format summary`");
    }
    let seen = if facts.wants_gpu { "no selected GPU is usable" } else { "no device is usable" };
    let finding = Finding::new(Id::NoDevice, seen).fix(facts.install_a_driver());
    if facts.has_no_gpu() {
        finding.means("this machine has no GPU, and no registered driver serves its CPU")
    } else {
        finding.may_mean("none of the registered drivers serves the device that you want")
    }
}
