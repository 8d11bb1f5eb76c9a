//! The loader, a layer or a driver, and how it behaved.

use crate::cause::Cause;
use crate::fault::Fault;
use cl_dump::{Answers, Kind, Status};
use cl_info::Abi;
use std::fmt;

/// The loader, a layer or a driver.
#[derive(Debug, Clone)]
pub struct Library {
    /// The file name or path.
    pub name: String,
    /// What tells the loader of the library.
    pub registered_by: Option<RegisteredBy>,
    /// How the library behaved.
    pub status: Status,
    /// What went wrong with it.
    pub causes: Vec<Cause>,
    /// The lines that it printed. Only an isolated collection catches them.
    pub messages: Vec<String>,
    /// The loader's or the layer's keys. A driver has none of its own.
    pub answers: Answers,
}

/// What tells the loader of a library. It prints as dumps have it.
#[derive(Debug, Clone, PartialEq)]
pub enum RegisteredBy {
    /// An `.icd` or `.lay` file.
    File(String),
    /// An environment variable.
    Variable(String),
    /// The key `Vendors` or `Layers` of Windows's registry.
    KhronosKey(String),
    /// The registry key of a display device.
    DeviceKey(String),
    /// A graphics adapter of Windows's kernel.
    Adapter,
    /// Microsoft's OpenCL compatibility pack.
    Package,
}

impl Library {
    /// A library that works. `kind` is `None` for a driver.
    pub fn new(name: String, kind: Option<Kind>, abi: Abi) -> Self {
        Self {
            name,
            registered_by: None,
            status: Status::Ok,
            causes: Vec::new(),
            messages: Vec::new(),
            answers: Answers::new(kind, abi),
        }
    }

    /// What went wrong, as a line for each cause.
    pub fn detail(&self) -> Vec<String> {
        let text = Vec::from_iter(self.causes.iter().map(Cause::to_string)).join("\n");
        text.lines().map(str::to_owned).collect()
    }

    /// The crashes and stalls that cost an answer.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.causes.iter().filter_map(|cause| match cause {
            Cause::Fault(fault) => Some(fault),
            _ => None,
        })
    }

    /// Records a cause, once. The first fault decides the status.
    pub fn add_cause(&mut self, cause: Cause) {
        if self.causes.contains(&cause) {
            return;
        }
        self.status = match &cause {
            _ if self.status.is_fault() => self.status,
            Cause::FaultSideBySide(_) => self.status,
            Cause::Fault(fault) if fault.is_stall() => Status::Timeout,
            Cause::Fault(_) | Cause::WorksAlone { .. } | Cause::MachineChanged => Status::Crashed,
            _ => Status::LoadFailed,
        };
        self.causes.push(cause);
    }

    /// Whether the library faults, or is registered by a pipe, which a loader would wait on.
    pub fn can_stop_the_loader(&self) -> bool {
        self.status.is_fault() || self.causes.contains(&Cause::FileNotRegular)
    }
}

/// The dump format fixes these two texts.
const ADAPTER: &str = "the graphics adapter";
const PACKAGE: &str = "the OpenCL compatibility pack";

impl From<String> for RegisteredBy {
    fn from(text: String) -> Self {
        let is_key = text.starts_with("HK") && text.contains('\\');
        match text.as_str() {
            ADAPTER => Self::Adapter,
            PACKAGE => Self::Package,
            _ if is_key && text.contains(r"\Khronos\") => Self::KhronosKey(text),
            _ if is_key => Self::DeviceKey(text),
            _ if text.chars().all(|c| c.is_ascii_uppercase() || c == '_') => Self::Variable(text),
            _ => Self::File(text),
        }
    }
}

impl fmt::Display for RegisteredBy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::File(text)
            | Self::Variable(text)
            | Self::KhronosKey(text)
            | Self::DeviceKey(text) => text,
            Self::Adapter => ADAPTER,
            Self::Package => PACKAGE,
        })
    }
}
