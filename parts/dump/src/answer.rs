//! What a driver said to one key.

use crate::failure::Failure;
use crate::reference::Reference;
use cl_info::{Abi, Handle, KeyInfo, Value};
use std::fmt;

/// A value or a failure, with the driver's bytes where the value would not give them back.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer {
    pub outcome: Result<Value, Failure>,
    pub raw: Option<Vec<u8>>,
}

impl Answer {
    /// The value, or why there is none.
    pub fn value(&self) -> Result<&Value, &Failure> {
        self.outcome.as_ref()
    }

    /// The driver's bytes, if they are not what the value encodes to.
    pub fn raw(&self) -> Option<&[u8]> {
        self.raw.as_deref()
    }

    /// From a value as dumps have it. `None` if it does not fit the key's type.
    pub fn from_json(key: &KeyInfo, json: &serde_json::Value, abi: Abi) -> Option<Self> {
        let value = key.value_from_json(json)?;
        key.encode(&value, abi, |_| Some(1))?;
        Some(Self { outcome: Ok(value), raw: None })
    }

    /// Decodes `bytes`, keeping no stale memory and no address.
    pub fn from_bytes(
        key: &KeyInfo,
        mut bytes: Vec<u8>,
        abi: Abi,
        name: impl Fn(Handle) -> Option<Reference>,
    ) -> Self {
        key.normalise(&mut bytes, abi);
        let mut value = match key.decode(&bytes, abi) {
            Ok(value) => value,
            Err(malformed) => {
                return Self {
                    outcome: Err(Failure::from_malformed(malformed)),
                    raw: (!key.may_hold_addresses()).then_some(bytes),
                };
            }
        };
        let mut keeps_bytes = value != Value::Null;
        value.for_each_leaf(&mut |leaf| {
            if let Value::Handle(handle) = *leaf {
                *leaf = match name(handle) {
                    Some(reference) => reference.to_value(),
                    None => Value::Reference(format!("an unknown {}", handle.c_type())),
                };
            }
            keeps_bytes &= !matches!(leaf, Value::Reference(_));
        });
        keeps_bytes &= key.encode(&value, abi, |_| None).as_ref() != Some(&bytes);
        Self { outcome: Ok(value), raw: keeps_bytes.then_some(bytes) }
    }
}

/// The value's text, or the failure's.
impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.outcome {
            Ok(value) => value.fmt(f),
            Err(failure) => failure.fmt(f),
        }
    }
}

impl From<Failure> for Answer {
    fn from(failure: Failure) -> Self {
        Self { outcome: Err(failure), raw: None }
    }
}
