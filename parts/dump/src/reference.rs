//! What stands for a handle once it is recorded, since its address means nothing later.

use crate::kind::Kind;
use cl_info::Value;

/// What a recorded handle refers to. Dumps, and [`Value::Reference`], hold it as a short name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Reference {
    /// The platform with this number.
    Platform(usize),
    /// The device with this number in the same platform.
    Device(usize),
    /// The object of this kind that was made for the same device.
    Object(Kind),
}

impl Reference {
    /// The reference with this name, such as `platform 0` or `context`.
    pub fn from_name(name: &str) -> Option<Self> {
        match name.split_once(' ') {
            Some(("platform", number)) => number.parse().ok().map(Self::Platform),
            Some(("device", number)) => number.parse().ok().map(Self::Device),
            _ => Kind::from_name(name).map(Self::Object),
        }
    }

    pub fn to_value(self) -> Value {
        Value::Reference(match self {
            Self::Platform(number) => format!("platform {number}"),
            Self::Device(number) => format!("device {number}"),
            Self::Object(kind) => kind.name().into(),
        })
    }
}
