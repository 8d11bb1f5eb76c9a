//! Whether a listed device is of any use.

use crate::model::{Device, Kind, TestOutcome, TestStep};
use cl_info::types::ErrorCode;

pub fn is_usable(device: &Device) -> bool {
    why_unavailable(device).is_none() && !fails_test(device)
}

/// Why no program could start on it, by its own answers and the objects that `--all` made.
pub fn why_unavailable(device: &Device) -> Option<&str> {
    if device.info().available().is_ok_and(|available| !available) {
        return Some("CL_DEVICE_AVAILABLE is false");
    }
    let refuses_all = device.answers.iter().all(|(_, answer)| answer.value().is_err());
    if refuses_all && !device.answers.is_empty() {
        return Some("it answers no key");
    }
    device.object(Kind::Context)?.not_made.as_deref()
}

/// A busy device and one with no compiler could not be tested, so they did not fail.
pub fn fails_test(device: &Device) -> bool {
    let Some(test) = device.kernel_test() else { return false };
    !matches!(test.outcome, TestOutcome::Passed | TestOutcome::NoCompiler)
        && !is_busy(&test.outcome)
}

/// This is how a GPU answers while another process holds it in exclusive mode.
pub fn is_busy(outcome: &TestOutcome) -> bool {
    let TestOutcome::Failed { step: TestStep::Context, call } = outcome else { return false };
    call.failure.code() == Some(ErrorCode::DEVICE_NOT_AVAILABLE)
}
