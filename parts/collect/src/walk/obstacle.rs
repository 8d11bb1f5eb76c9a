//! What keeps an object from being made.

use cl_machine::{FailedCall, Failure, Kind};
use std::fmt;

#[derive(Clone)]
pub enum Obstacle {
    /// No kind that was asked for needs it.
    NotNeeded,
    NeedsVersion(u32, u32),
    /// Any one of these extensions would do.
    NeedsExtension(&'static [&'static str]),
    NeedsGlContext,
    DeviceLacks(Feature),
    NoFunction(String),
    /// Its command takes an argument of this C type, which the walk does not make.
    NeedsArgument(&'static str),
    Failed(FailedCall),
    /// It needs an object of this kind, and the call that makes that one failed.
    Without(Kind, FailedCall),
}

#[derive(Clone, Copy)]
pub enum Feature {
    Compiler,
    Images,
    Pipes,
    SubGroups,
}

impl Obstacle {
    pub fn failed(function: &str, failure: Failure) -> Self {
        Self::Failed(FailedCall::new(function, failure))
    }
}

impl From<FailedCall> for Obstacle {
    fn from(call: FailedCall) -> Self {
        Self::Failed(call)
    }
}

/// The text of `Object::not_made`.
impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotNeeded => f.write_str("not asked for"),
            Self::NeedsVersion(major, minor) => write!(f, "needs OpenCL {major}.{minor}"),
            Self::NeedsExtension(names) => write!(f, "needs {}", names.join(" or ")),
            Self::NeedsGlContext => f.write_str("needs an OpenGL context"),
            Self::DeviceLacks(Feature::Compiler) => f.write_str("the device has no compiler"),
            Self::DeviceLacks(Feature::Images) => f.write_str("the device has no images"),
            Self::DeviceLacks(Feature::Pipes) => f.write_str("the device has no pipes"),
            Self::DeviceLacks(Feature::SubGroups) => f.write_str("the device has no sub-groups"),
            Self::NoFunction(name) => write!(f, "the driver has no {name}"),
            Self::NeedsArgument(c_type) => {
                write!(f, "needs a {c_type}, which this release does not make")
            }
            Self::Failed(call) => call.fmt(f),
            Self::Without(kind, call) => write!(f, "no {kind}: {call}"),
        }
    }
}
