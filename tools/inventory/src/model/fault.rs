//! A crash or a stall: how the worker ended, and what it was doing.

use serde::{Deserialize, Serialize};

/// A call that never returned.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    pub ending: Ending,
    pub call: Call,
    /// The number of the device that was being asked, within its platform.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub device: Option<usize>,
    #[serde(default)]
    pub thread: Thread,
}

/// How a worker process ended.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    /// Such as `SIGSEGV`, or an exception on Windows.
    Signal(String),
    /// A driver called `exit` with this status.
    Exit(i32),
    /// The system kept no status, as when the caller ignores `SIGCHLD`.
    Unknown,
    /// It sent something that is no event, so a driver wrote to its pipe or its memory.
    Garbled,
    /// It was killed after this many seconds in one call.
    Stalled(f64),
}

/// One call into a loader or a driver.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Call {
    Load,
    ListPlatforms,
    /// Loading a driver that gave no platform, and asking it why.
    ProbeDriver,
    ListDevices,
    Query {
        command: String,
        key: String,
    },
    Function(String),
    Release,
    /// The destructors that run when a program exits.
    Unload,
}

/// The thread in which a crash happened.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Thread {
    /// The one that made the call, as far as is known.
    #[default]
    Caller,
    /// One that was running the blamed driver's code. The call may have been another driver's.
    Driver,
    /// One that some driver started. Blaming the driver that was being asked is a guess.
    Unknown,
}

impl Fault {
    pub fn is_stall(&self) -> bool {
        matches!(self.ending, Ending::Stalled(_))
    }
}
