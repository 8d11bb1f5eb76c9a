//! Looks up the keys, types and constants that the tools' files in `spec/` name.

use super::commands::Command;
use super::keys::Key;
use super::types::Named;
use super::values::NamedValue;
use crate::input::{Place, Result};
use serde::Serialize;

pub struct References<'a> {
    pub commands: &'a [Command],
    pub named: &'a [Named],
    /// Only the pinned revision is sure to have every name. With another, what uses a missing name
    /// is left out.
    pub is_pinned: bool,
}

/// Where generated code outside the bindings finds a key.
#[derive(Serialize)]
pub struct KeyRef {
    module: String,
    id: String,
    c_name: String,
}

impl KeyRef {
    pub fn new(command: &Command, key: &Key) -> Self {
        let c_name = key.names[0].c_name.clone();
        Self { module: command.module.clone(), id: key.id.clone(), c_name }
    }
}

impl<'a> References<'a> {
    /// Those of these commands that this revision has.
    pub fn commands(&self, c_names: &[&str]) -> Vec<&'a Command> {
        self.commands.iter().filter(|command| c_names.contains(&&*command.c_name)).collect()
    }

    pub fn key(
        &self,
        name: &str,
        commands: &[&'a Command],
        at: &Place,
    ) -> Result<Option<(&'a Command, &'a Key)>> {
        let found = commands.iter().find_map(|&command| {
            let has_name = |key: &&Key| key.names.iter().any(|known| known.c_name == name);
            Some((command, command.keys.iter().find(has_name)?))
        });
        self.require(found.is_some(), name, "key", at)?;
        Ok(found)
    }

    pub fn named_type(&self, c_type: &str, at: &Place) -> Result<Option<&'a Named>> {
        let found = self.named.iter().find(|named| named.c_name == c_type);
        self.require(found.is_some(), c_type, "enum or bitfield", at)?;
        Ok(found)
    }

    /// The constant in each type that has it.
    pub fn constant(&self, name: &str, at: &Place) -> Result<Vec<(&'a Named, &'a NamedValue)>> {
        let found = Vec::from_iter(self.named.iter().filter_map(|named| {
            Some((named, named.values.iter().find(|value| value.c_name == name)?))
        }));
        self.require(!found.is_empty(), name, "constant", at)?;
        Ok(found)
    }

    pub fn require(&self, is_found: bool, name: &str, what: &str, at: &Place) -> Result<()> {
        if self.is_pinned && !is_found {
            return Err(at.error(format!("{name} is not a known {what}")));
        }
        Ok(())
    }
}
