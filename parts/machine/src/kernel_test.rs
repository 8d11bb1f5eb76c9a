//! What came of running a small kernel on a device.

use cl_dump::FailedCall;
use cl_info::types::ErrorCode;
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

/// The test that `Collector::test_kernel` runs on a device.
#[derive(Debug, Clone, PartialEq)]
pub struct KernelTest {
    /// How far the device got.
    pub outcome: TestOutcome,
    /// The lines that the driver printed during a test that did not pass. Only an isolated
    /// collection catches them.
    pub printed: Vec<String>,
}

/// How a [`KernelTest`] ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum TestOutcome {
    /// Every element that the kernel computed is what the host computed.
    Passed,
    /// The device has no compiler, so it was not tested.
    NoCompiler,
    /// A call returned an error, crashed or stalled.
    Failed {
        /// The step that it belongs to.
        step: TestStep,
        /// The call.
        call: FailedCall,
    },
    /// Every call succeeded, and the result differs from the host's.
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

impl TestOutcome {
    /// This is how a GPU answers while another process holds it in exclusive mode.
    pub fn is_busy(&self) -> bool {
        let TestOutcome::Failed { step: TestStep::Context, call } = self else { return false };
        call.failure.code() == Some(ErrorCode::DEVICE_NOT_AVAILABLE)
    }
}

impl Display for TestStep {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(match self {
            TestStep::Context => "making a context",
            TestStep::Queue => "making a queue",
            TestStep::Build => "building the kernel",
            TestStep::Buffers => "filling the buffers",
            TestStep::Launch => "running the kernel",
            TestStep::ReadBack => "reading the result",
        })
    }
}

impl Display for TestOutcome {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            TestOutcome::Passed => f.write_str("ran the test kernel and got the right result"),
            TestOutcome::NoCompiler => f.write_str("not tested, as it has no compiler"),
            TestOutcome::Failed { step, call } => write!(f, "stopped at {step}: {call}"),
            TestOutcome::WrongResult { wrong, total, first, expected, found } => write!(
                f,
                "ran the test kernel and got {wrong} of {total} elements wrong: \
                 element {first} is {found:#x} and should be {expected:#x}"
            ),
        }
    }
}
