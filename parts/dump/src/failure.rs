//! Why a call gave nothing. A dump has a failure as a text, whose first word the format fixes.

use crate::backend::BackendError;
use crate::json::LaterFields;
use cl_info::types::ErrorCode;
use cl_info::{Malformed, printable};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::fmt::{self, Display, Formatter};

/// Why a call gave nothing. It prints as an error's C name, or as a text that starts with
/// `malformed`, `crashed`, `timeout` or `not asked`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure(pub Reason);

/// The texts are details for people. No decision depends on them.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
    pub fn is_unsupported(&self) -> bool {
        self.code() == Some(ErrorCode::INVALID_VALUE)
    }

    pub fn malformed(detail: impl Into<String>) -> Self {
        Self(Reason::Malformed(detail.into()))
    }

    /// As a dump has it. The dump format fixes the first word.
    pub fn text(&self) -> String {
        let (class, detail) = match &self.0 {
            Reason::Error(code) => {
                return code.name().map_or_else(|| code.as_raw().to_string(), str::to_owned);
            }
            Reason::UnknownError(name) => return name.clone(),
            Reason::Backend(error) => return error.to_string(),
            Reason::Malformed(detail) => ("malformed", detail),
            Reason::Crashed(detail) => ("crashed", detail),
            Reason::Timeout(detail) => ("timeout", detail),
            Reason::NotAsked(detail) => ("not asked", detail),
        };
        if detail.is_empty() { class.into() } else { format!("{class}: {detail}") }
    }

    /// For a call that is left out because of this fault. It is still a gap.
    pub fn spreads(&self, why: &str) -> Failure {
        let detail = format!("not asked, as {why}");
        match self.0 {
            Reason::Timeout(_) => Failure(Reason::Timeout(detail)),
            _ => Failure(Reason::Crashed(detail)),
        }
    }

    /// Why a live query failed. `None` if the driver has no such command.
    pub fn from_query(error: cl_info::Error) -> Option<Self> {
        match error.kind() {
            cl_info::ErrorKind::Malformed(malformed) => Some(Self::from_malformed(malformed)),
            _ => error.code().map(Self::from),
        }
    }

    pub fn from_malformed(malformed: Malformed) -> Self {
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
pub struct FailedCall {
    /// Such as `clBuildProgram`.
    pub function: String,
    /// What it returned, or how it crashed or stalled.
    #[serde(rename = "error")]
    pub failure: Failure,
    /// The start of the build log, if it was a build.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub log: String,
    #[serde(flatten)]
    later: LaterFields,
}

impl FailedCall {
    pub fn new(function: &str, failure: impl Into<Failure>) -> Self {
        Self {
            function: function.into(),
            failure: failure.into(),
            log: String::new(),
            later: LaterFields::default(),
        }
    }

    pub fn with_log(self, log: &str) -> Self {
        Self { log: log.into(), ..self }
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.pad(&printable(&self.text()))
    }
}

impl Display for FailedCall {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        // A fault's text names the call already.
        if self.failure.is_fault() {
            return self.failure.fmt(f);
        }
        write!(f, "{} failed: {}", printable(&self.function), self.failure)
    }
}

impl TryFrom<String> for Failure {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        match reason(&text) {
            Some(Reason::Error(ErrorCode::SUCCESS)) | None => {
                let text = printable(&text);
                Err(format!("\"{text}\" is no OpenCL error, nor malformed, crashed or timeout"))
            }
            Some(reason) => Ok(Failure(reason)),
        }
    }
}

impl Serialize for Failure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.text())
    }
}

impl<'de> Deserialize<'de> for Failure {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.try_into().map_err(serde::de::Error::custom)
    }
}

fn reason(text: &str) -> Option<Reason> {
    if let Some(code) = ErrorCode::from_name(text) {
        return Some(Reason::Error(code));
    }
    if let Ok(number) = text.parse() {
        return Some(Reason::Error(ErrorCode::from_raw(number)));
    }
    if let Some(error) = BackendError::from_name(text) {
        return Some(Reason::Backend(error));
    }
    if ["CL_", "CUDA_ERROR_", "ZE_RESULT_"].iter().any(|prefix| text.starts_with(prefix)) {
        return Some(Reason::UnknownError(text.into()));
    }
    let detail_after = |class| {
        let rest = text.strip_prefix(class)?;
        Some(rest.strip_prefix(": ").unwrap_or(rest).to_owned())
    };
    (detail_after("malformed").map(Reason::Malformed))
        .or_else(|| detail_after("crashed").map(Reason::Crashed))
        .or_else(|| detail_after("timeout").map(Reason::Timeout))
        .or_else(|| detail_after("not asked").map(Reason::NotAsked))
}
