//! Why a call gave nothing.

use super::backend_error::BackendError;
use cl_info::Malformed;
use cl_info::types::ErrorCode;
use serde::{Deserialize, Serialize};

/// Why a call gave nothing. It prints as an error's C name, or as a text that starts with
/// `malformed`, `crashed`, `timeout` or `not asked`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure(pub(crate) Reason);

/// The texts are details for people. No decision depends on them.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Reason {
    Error(ErrorCode),
    /// The name of an error that only a newer registry has.
    UnknownError(String),
    Backend(BackendError),
    Malformed(String),
    Crashed(String),
    Timeout(String),
    /// The question means nothing for this object, so nothing is missing.
    NotAsked(String),
}

impl Failure {
    /// The OpenCL error that the driver returned, if it returned one.
    pub fn code(&self) -> Option<ErrorCode> {
        match self.0 {
            Reason::Error(code) => Some(code),
            _ => None,
        }
    }

    /// Whether the driver crashed or stalled, so that its answer is not known.
    pub fn is_fault(&self) -> bool {
        matches!(self.0, Reason::Crashed(_) | Reason::Timeout(_))
    }

    /// Whether the key was left out on purpose, because it means nothing for this object.
    pub fn is_not_asked(&self) -> bool {
        matches!(self.0, Reason::NotAsked(_))
    }

    /// Whether the driver says that it does not have the key.
    pub(crate) fn is_unsupported(&self) -> bool {
        self.code() == Some(ErrorCode::INVALID_VALUE)
    }

    pub(crate) fn malformed(detail: impl Into<String>) -> Self {
        Self(Reason::Malformed(detail.into()))
    }

    pub(crate) fn of_malformed(malformed: Malformed) -> Self {
        Self::malformed(format!("{malformed:#}"))
    }
}

impl From<ErrorCode> for Failure {
    fn from(code: ErrorCode) -> Self {
        Self(Reason::Error(code))
    }
}

impl From<BackendError> for Failure {
    fn from(error: BackendError) -> Self {
        Self(Reason::Backend(error))
    }
}

/// A call that should have made an object or done some work, and did not.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FailedCall {
    /// Such as `clBuildProgram`.
    pub function: String,
    /// What it returned, or how it crashed or stalled.
    #[serde(rename = "error")]
    pub failure: Failure,
    /// The start of the build log, if it was a build.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
}

impl FailedCall {
    pub(crate) fn new(function: &str, failure: impl Into<Failure>) -> Self {
        Self { function: function.into(), failure: failure.into(), log: String::new() }
    }
}
