//! What each driver offers, and which devices fail the test kernel.

use super::inventory::{Device, Inventory, Platform};
use super::kernel_test::{TestOutcome, TestStep};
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

impl Device {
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
