//! What came of running a small kernel on a device.

use super::failure::FailedCall;
use serde::{Deserialize, Serialize};

/// The test that `Collector::test_kernel` runs on a device.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct KernelTest {
    /// How far the device got.
    pub outcome: TestOutcome,
    /// The lines that the driver printed during a test that did not pass. Only an isolated
    /// collection catches them.
    pub printed: Vec<String>,
}

/// How a [`KernelTest`] ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TestOutcome {
    /// Every element that the kernel computed is what the host computed.
    Passed,
    /// The device has no compiler, so it was not tested.
    NoCompiler,
    /// A call returned an error, crashed or stalled.
    #[non_exhaustive]
    Failed {
        /// The step that it belongs to.
        step: TestStep,
        /// The call.
        call: FailedCall,
    },
    /// Every call succeeded, and the result differs from the host's.
    #[non_exhaustive]
    WrongResult {
        /// How many elements differ.
        wrong: usize,
        /// How many there are.
        total: usize,
        /// The position of the first that differs.
        first: usize,
        /// The host's value there.
        expected: u32,
        /// The device's value there.
        found: u32,
    },
}

/// The steps of a [`KernelTest`], in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TestStep {
    /// Making a context.
    Context,
    /// Making a queue.
    Queue,
    /// Building the program and making its kernel.
    Build,
    /// Making the buffers and filling them.
    Buffers,
    /// Running the kernel.
    Launch,
    /// Reading the result back.
    ReadBack,
}

impl KernelTest {
    /// Whether the device computed the right result.
    pub fn passed(&self) -> bool {
        self.outcome == TestOutcome::Passed
    }
}
