//! What a regeneration changed, and what it could not do.

use crate::facts::Facts;
use crate::model::Model;
use std::collections::BTreeSet;
use std::fmt;

/// The outcome, for a person to read. `Display` gives all but the warnings.
#[derive(Debug, Default)]
pub struct Report {
    lines: Vec<String>,
    /// What needs a person's attention.
    pub warnings: Vec<String>,
}

impl Report {
    pub(crate) fn note(&mut self, line: String) {
        self.lines.push(line);
    }

    pub(crate) fn coverage(&mut self, revision: &str, model: &Model) {
        let (mut commands, mut names, mut typed, mut keys, mut set) = (0, 0, 0, 0, 0);
        let mut untyped = Vec::new();
        for command in &model.commands {
            commands += usize::from(command.is_query);
            for key in &command.keys {
                if command.is_query {
                    keys += 1;
                    names += key.names.len();
                    typed += key.ty.as_ref().map_or(0, |_| key.names.len());
                } else {
                    set += key.names.len();
                }
                let name = format!("{} ({})", key.names[0].c_name, command.c_name);
                match (&key.ty, &key.reason) {
                    (Some(_), _) => {}
                    (None, Some(reason)) => untyped.push(format!("untyped: {name}: {reason}")),
                    (None, None) => self.warnings.push(format!(
                        "untyped: {name} is read as bytes; regenerate from a checkout, or add \
                         `{} {} TYPE` to spec/keys.txt",
                        command.key_type, key.names[0].c_name
                    )),
                }
            }
        }
        self.note(format!(
            "{revision}: {names} names ({typed} typed) for {keys} keys of {commands} commands, \
             and {set} keys that are set"
        ));
        self.lines.extend(untyped);
        self.warnings.extend(model.warnings.iter().cloned());
    }

    pub(crate) fn changes(
        &mut self,
        (old_facts, old): (&Facts, &Model),
        (facts, new): (&Facts, &Model),
    ) {
        let (before, after): (BTreeSet<_>, BTreeSet<_>) =
            (old.items().collect(), new.items().collect());
        let describe = |&(name, holder): &(&str, Option<&str>)| match holder {
            Some(holder) => format!("{name} ({holder})"),
            None => name.to_owned(),
        };
        let added = after.difference(&before);
        self.lines.extend(added.map(|item| format!("added: {}", describe(item))));
        let mut to_keep = BTreeSet::new();
        for item @ &(name, _) in before.difference(&after) {
            self.note(format!("removed, BREAKING: {}", describe(item)));
            if facts.get(name).is_none() {
                to_keep.extend(old_facts.get(name).map(|fact| fact.to_line(name)));
            } else if let (name, Some(holder)) = item {
                let file = if holder.starts_with("cl_") {
                    "`values=` in spec/types.txt"
                } else {
                    "a line in spec/keys.txt"
                };
                self.note(format!("  {name} is filed elsewhere now; {file} keeps it"));
            }
        }
        for item @ &(name, _) in before.intersection(&after) {
            if let (Some(was), Some(is)) = (old_facts.value(name), facts.value(name))
                && was != is
            {
                self.note(format!("renumbered: {}, from {was:#X} to {is:#X}", describe(item)));
            }
        }
        if !to_keep.is_empty() {
            self.note("To keep the removed names, add these lines to spec/extra-facts.txt and regenerate:".into());
            self.lines.extend(to_keep.iter().map(|line| format!("  {line}")));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
