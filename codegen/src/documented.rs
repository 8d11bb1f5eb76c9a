//! Holds `spec/keys.txt` against the specification's tables.

use crate::facts::Facts;
use crate::model::{Model, Types};
use crate::spec::{Returns, Spec};
use crate::tables::Documented;
use std::collections::{BTreeMap, BTreeSet};

pub struct Comparison<'a> {
    pub documented: BTreeMap<String, Vec<Documented>>,
    pub facts: &'a Facts,
    pub spec: &'a Spec,
}

impl Comparison<'_> {
    /// Lines for the keys that have none, where the tables agree on a type.
    pub fn new_lines(&self, model: &Model) -> BTreeSet<String> {
        let mut lines = BTreeSet::new();
        for command in &model.commands {
            let keys = command.keys.iter();
            for key in keys.filter(|key| key.ty.is_none() && key.reason.is_none()) {
                let types = self.types_of(key.names.iter().map(|name| &name.c_name));
                // Buffers for the driver to fill need a `sizes=`, which no table gives.
                if let Some((row, found)) = types.first_key_value()
                    && types.len() == 1
                    && row != "Type::Binaries"
                {
                    let (name, c_type) = (&key.names[0].c_name, &found.c_type);
                    lines.insert(format!("{}  {name}  {c_type}", command.key_type));
                }
            }
        }
        lines
    }

    /// How many lines the tables bear out, and a warning for each that they contradict.
    pub fn verdict(&self) -> (usize, Vec<String>) {
        let (mut confirmed, mut warnings) = (0, Vec::new());
        for line in &self.spec.keys {
            let Returns::Type(c_type) = &line.returns else {
                continue;
            };
            let types = self.types_of(&line.names);
            let mut ours = [c_type].into_iter().chain(&line.documented);
            let is_documented = |c_type: &String| {
                let row = self.row(c_type, &line.at);
                row.is_some_and(|row| types.contains_key(&row))
            };
            match types.values().next() {
                None => {}
                Some(_) if ours.any(is_documented) => confirmed += 1,
                Some(found) => warnings.push(format!(
                    "{}: {} is {c_type} here, but {} at {}",
                    line.at, line.names[0], found.c_type, found.at
                )),
            }
        }
        (confirmed, warnings)
    }

    /// The different types that the tables give these names.
    fn types_of<'n>(
        &self,
        names: impl IntoIterator<Item = &'n String>,
    ) -> BTreeMap<String, &Documented> {
        let all = names.into_iter().filter_map(|name| self.documented.get(name)).flatten();
        all.filter_map(|found| Some((self.row(&found.c_type, &found.at)?, found))).collect()
    }

    fn row(&self, c_type: &str, at: &crate::input::Place) -> Option<String> {
        let resolved = Types::new(self.facts, self.spec).resolve(c_type, at);
        resolved.ok().map(|ty| ty.row)
    }
}
