//! A crash or a stall: how the worker ended, and what it was doing.

use cl_dump::{Failure, Reason};
use serde::{Deserialize, Serialize};
use std::fmt::{self, Display, Formatter};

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
    /// What stands in place of the call's answer.
    pub fn failure(&self) -> Failure {
        let detail = Fault { device: None, ..self.clone() }.to_string();
        Failure(if self.is_stall() { Reason::Timeout(detail) } else { Reason::Crashed(detail) })
    }

    pub fn is_stall(&self) -> bool {
        matches!(self.ending, Ending::Stalled(_))
    }
}

impl Display for Fault {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let Fault { ending, call, .. } = self;
        match (ending, self.thread) {
            (Ending::Stalled(seconds), _) => write!(f, "no return from {call} in {seconds} s")?,
            (_, Thread::Caller) => write!(f, "{ending} in {call}")?,
            (_, Thread::Driver) => write!(f, "{ending} in a thread of its own, during {call}")?,
            (_, Thread::Unknown) => {
                write!(f, "{ending} in a thread that may be another driver's, during {call}")?
            }
        }
        match self.device {
            Some(device) => write!(f, ", on device {device}"),
            None => Ok(()),
        }
    }
}

impl Display for Ending {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Ending::Signal(name) => f.write_str(name),
            Ending::Exit(status) => write!(f, "exit({status})"),
            Ending::Unknown => f.write_str("the end of the process"),
            Ending::Garbled => f.write_str("a garbled answer"),
            Ending::Stalled(seconds) => write!(f, "silence for {seconds} s"),
        }
    }
}

impl Display for Call {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self {
            Call::Load => f.write_str("dlopen"),
            Call::ListPlatforms => f.write_str("clGetPlatformIDs"),
            Call::ProbeDriver => f.write_str("dlopen or clIcdGetPlatformIDsKHR"),
            Call::ListDevices => f.write_str("clGetDeviceIDs"),
            Call::Query { command, key } => write!(f, "{command}({key})"),
            Call::Function(name) => f.write_str(name),
            Call::Release => f.write_str("releasing an object"),
            Call::Unload => f.write_str("its clean-up at exit"),
        }
    }
}
