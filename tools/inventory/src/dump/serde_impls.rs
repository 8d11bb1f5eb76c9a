//! The feature `serde`: the model's types inside a caller's own data, spelt as in dumps.

use super::{FORMAT, read, write};
use crate::model::{Inventory, PciAddress, Vendor};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// As a dump.
impl Serialize for Inventory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write::File::new(self).serialize(serializer)
    }
}

/// From a dump. Unlike [`Inventory::read`], it takes no report, and puts no limit on the size.
impl<'de> Deserialize<'de> for Inventory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let file = read::File::deserialize(deserializer)?;
        if file.format != FORMAT {
            return Err(D::Error::custom(format!("format {} is not {FORMAT}", file.format)));
        }
        file.read().map_err(D::Error::custom)
    }
}

macro_rules! serde_as_text {
    ($name:ident) => {
        /// As its text.
        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
            }
        }
    };
}

serde_as_text!(PciAddress);
serde_as_text!(Vendor);
