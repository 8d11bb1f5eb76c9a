//! What each driver offers, and which devices fail the test kernel.

use super::cause::Cause;
use super::inventory::{Device, Inventory, Platform};
use super::kernel_test::{KernelTest, TestOutcome, TestStep};
use cl_info::types::ErrorCode;

impl Inventory {
    /// `driver` is an index of [`Inventory::drivers`].
    pub(crate) fn platforms_of(&self, driver: usize) -> impl Iterator<Item = &Platform> {
        self.platforms.iter().filter(move |platform| platform.driver == Some(driver))
    }

    pub(crate) fn devices_of(&self, driver: usize) -> impl Iterator<Item = &Device> {
        self.platforms_of(driver).flat_map(|platform| &platform.devices)
    }
}

impl Inventory {
    /// Whether a crash or a stall was seen while devices worked side by side, and could not be
    /// blamed on one of them.
    pub fn has_unblamed_fault(&self) -> bool {
        let mut causes = self.libraries().flat_map(|library| library.causes());
        causes.any(|cause| matches!(cause, Cause::FaultSideBySide(_)))
    }
}

impl Device {
    /// Why no program could start on it, by its own answers.
    pub(crate) fn why_unavailable(&self) -> Option<&'static str> {
        if self.info().available().is_ok_and(|available| !available) {
            return Some("CL_DEVICE_AVAILABLE is false");
        }
        let is_refused = |answer: &super::Answer| answer.value().is_err_and(|it| !it.is_fault());
        let refuses_all = self.answers.iter().all(|(_, answer)| is_refused(answer));
        (refuses_all && self.answers.iter().nth(1).is_some()).then_some("it answers no key")
    }

    /// Records a run of the test kernel. A failure that was seen stays, whatever a retry gives.
    pub(crate) fn record_test(&mut self, test: KernelTest) {
        if !self.fails_test() {
            self.kernel_test = Some(test);
        }
    }

    pub(crate) fn passes_test(&self) -> bool {
        self.kernel_test().is_some_and(KernelTest::passed)
    }

    /// A busy device and one with no compiler could not be tested, so they did not fail.
    pub(crate) fn fails_test(&self) -> bool {
        match self.kernel_test().map(|test| &test.outcome) {
            None | Some(TestOutcome::Passed | TestOutcome::NoCompiler) => false,
            Some(outcome) => !outcome.is_busy(),
        }
    }
}

impl TestOutcome {
    /// This is how a GPU answers while another process holds it in exclusive mode.
    pub(crate) fn is_busy(&self) -> bool {
        let TestOutcome::Failed { step: TestStep::Context, call } = self else { return false };
        call.failure.code() == Some(ErrorCode::DEVICE_NOT_AVAILABLE)
    }
}
