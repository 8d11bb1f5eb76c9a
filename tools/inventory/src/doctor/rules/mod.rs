//! The rules. Each is a pure function of an inventory and of facts about its host.

mod answers;
mod drivers;
mod hardware;
mod loader;
mod variables;

use super::Finding;
use crate::model::host::Host;
use crate::model::{Inventory, Selector};
use cl_info::icd_loader_oclicd;

pub use drivers::why_unusable;

const INSTALL_A_DRIVER: &str = "install your GPU's OpenCL driver, or pocl-opencl-icd for the CPU";

/// In the order of the chain, so that a cause comes before what follows from it.
pub fn judge(machine: &Inventory, selected: &Inventory, host: Option<&Host>) -> Vec<Finding> {
    let mut findings = loader::judge(machine, host);
    findings.extend(host.iter().flat_map(|host| variables::judge(machine, host)));
    findings.extend(drivers::judge(machine, host));
    findings.extend(host.iter().flat_map(|host| hardware::judge(machine, host)));
    findings.extend(answers::judge(selected));
    findings
}

/// For when no device is usable and no rule has said why.
pub fn no_device(findings: &[Finding], selector: &Selector) -> Option<Finding> {
    let seen = if selector.is_empty() {
        "no device is usable"
    } else {
        "none of the selected devices is usable"
    };
    let finding = Finding::problem("no-device", seen)
        .may_mean("the driver for it is not installed")
        .fix(INSTALL_A_DRIVER);
    (!findings.iter().any(Finding::is_problem)).then_some(finding)
}

pub fn is_ocl_icd(machine: &Inventory) -> bool {
    crate::model::identity::is_ocl_icd(machine.loader.answers.text(icd_loader_oclicd::VENDOR))
}
