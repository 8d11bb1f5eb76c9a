//! The loader, a layer or a driver, and how it behaved.

use super::answers::Answers;
use super::cause::Cause;
use super::fault::Fault;
use super::kind::Kind;
use cl_info::Abi;
use serde::{Deserialize, Serialize};

/// The loader, a layer or a driver.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Library {
    /// Its file name or path.
    pub name: String,
    /// The file or the variable that registers it.
    pub registered_by: Option<String>,
    /// How it behaved.
    pub status: Status,
    /// What went wrong, unless the status is `Ok`.
    pub detail: Option<String>,
    /// The lines that it printed. Only an isolated collection catches them.
    pub messages: Vec<String>,
    /// The loader's or the layer's keys. A driver has none of its own.
    pub answers: Answers,
    /// What `detail` says, a cause for each line.
    pub(crate) causes: Vec<Cause>,
}

/// How a library behaved.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// It answered or refused each call.
    Ok,
    /// It could not be loaded, or gave no platform.
    LoadFailed,
    /// It ended the process.
    Crashed,
    /// It stalled in a call.
    Timeout,
}

impl Status {
    /// Whether it crashed or stalled.
    pub fn is_fault(self) -> bool {
        matches!(self, Status::Crashed | Status::Timeout)
    }

    fn after(cause: &Cause) -> Self {
        match cause {
            Cause::Fault(fault) if fault.is_stall() => Status::Timeout,
            Cause::Fault(_) | Cause::WorksAlone { .. } | Cause::MachineChanged => Status::Crashed,
            Cause::FaultSideBySide(_) => Status::Ok,
            _ => Status::LoadFailed,
        }
    }
}

impl Library {
    pub(crate) fn new(name: String, kind: Option<Kind>, abi: Abi) -> Self {
        Self {
            name,
            registered_by: None,
            status: Status::Ok,
            detail: None,
            messages: Vec::new(),
            answers: Answers::new(kind, abi),
            causes: Vec::new(),
        }
    }

    pub(crate) fn causes(&self) -> &[Cause] {
        &self.causes
    }

    /// Its crashes and stalls.
    pub(crate) fn faults(&self) -> impl Iterator<Item = &Fault> {
        self.causes.iter().filter_map(|cause| match cause {
            Cause::Fault(fault) => Some(fault),
            _ => None,
        })
    }

    /// Records a cause, once. The first fault decides the status.
    pub(crate) fn add_cause(&mut self, cause: Cause) {
        if self.causes.contains(&cause) {
            return;
        }
        if !self.status.is_fault() {
            self.status = Status::after(&cause);
        }
        self.detail = Some(match &self.detail {
            Some(earlier) => format!("{earlier}\n{cause}"),
            None => cause.to_string(),
        });
        self.causes.push(cause);
    }

    /// Whether it faults, or is registered by a pipe, which a loader would wait on.
    pub(crate) fn can_stop_the_loader(&self) -> bool {
        self.status.is_fault() || self.causes.contains(&Cause::FileNotRegular)
    }
}
