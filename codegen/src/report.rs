//! What a regeneration changed, and what it could not do.

use crate::facts::Facts;
use crate::model::Model;
use crate::public_names::PublicNames;
use crate::spec::Spec;
use std::collections::BTreeSet;
use std::fmt;

/// The outcome, for a person to read. `Display` gives all but the warnings and guesses.
#[derive(Debug, Default)]
pub struct Report {
    notes: Vec<String>,
    /// What a person should mend.
    pub warnings: Vec<String>,
    /// What was decided without the specification's word, for a person to confirm.
    pub guesses: Vec<String>,
}

impl Report {
    pub(crate) fn note(&mut self, line: String) {
        self.notes.push(line);
    }

    pub(crate) fn warn(&mut self, line: String) {
        self.warnings.push(line);
    }

    pub(crate) fn guess(&mut self, line: String) {
        self.guesses.push(line);
    }

    pub(crate) fn count_keys(&mut self, revision: &str, model: &Model) {
        let commands = model.commands.iter().filter(|command| command.is_query).count();
        let (mut keys, mut names, mut typed, mut set) = (0, 0, 0, 0);
        for (command, key) in model.keys() {
            if !command.is_query {
                set += key.names.len();
                continue;
            }
            keys += 1;
            names += key.names.len();
            if key.ty.is_some() {
                typed += key.names.len();
            }
        }
        self.note(format!(
            "{revision}: {names} names ({typed} typed) for {keys} keys of {commands} commands, \
             and {set} keys that are set"
        ));
    }

    /// Lists what `spec/` has still to say.
    pub(crate) fn list_gaps(&mut self, model: &Model, facts: &Facts, spec: &Spec) {
        for (command, key) in model.keys() {
            let (name, key_type) = (&key.names[0].c_name, &command.key_type);
            let title = format!("{name} ({})", command.c_name);
            if let Some(reason) = &key.reason {
                self.note(format!("untyped: {title}: {reason}"));
            } else if key.ty.is_none() {
                self.warn(format!(
                    "untyped: {title} is read as bytes; regenerate from a checkout, or add \
                     `{key_type} {name} TYPE` to spec/keys.txt, with `-` as TYPE if it is no key"
                ));
            }
            if key.meaning.is_none() {
                self.note(format!("no sentence in spec/meanings/: {title}"));
            }
        }
        for extension in model.extensions.iter().filter(|extension| extension.meaning.is_none()) {
            self.note(format!("no sentence in spec/meanings/: {}", extension.name));
        }
        for name in model.strays(facts, spec) {
            self.warn(format!(
                "{name} looks like a key, but no command takes it; give it a line in spec/keys.txt"
            ));
        }
    }

    /// Finds misspelt names. Only the pinned revision is sure to have all that `spec/` uses.
    pub(crate) fn list_unknown_names(&mut self, facts: &Facts, spec: &Spec) {
        for (name, meaning) in &spec.meanings.constants {
            let (at, name) = (&meaning.at, name.rsplit(':').next().unwrap_or(name));
            if facts.get(name).is_none() && !spec.keys.iter().any(|line| line.has_name(name)) {
                self.warn(format!("{at}: {name} is not a known name"));
            }
        }
    }

    /// Says how `--all` will treat each new query.
    pub(crate) fn list_new_queries(&mut self, model: &Model, old: &PublicNames) {
        let queries = model.commands.iter().filter(|command| command.is_query);
        let (known, new): (Vec<_>, Vec<_>) = queries.partition(|command| old.has(&command.c_name));
        let made: BTreeSet<_> =
            known.iter().flat_map(|command| &command.subject).map(|each| &each.c_type).collect();
        for command in new {
            let name = &command.c_name;
            if let Some(method) = &command.method {
                self.note(format!("safe method: `{}` asks {name}", method.name));
            } else if let Some(parameter) = &command.unexplained {
                self.warn(format!(
                    "new command: {name} has no safe method until spec/commands.txt says what \
                     its parameter `{parameter}` is"
                ));
            }
            let takes_made_objects = !command.subject.is_empty()
                && command.subject.iter().all(|each| made.contains(&each.c_type));
            if command.takes_only_handles && takes_made_objects {
                self.note(format!("new command: `--all` asks {name} of the objects that it makes"));
                if command.subject.iter().any(|each| each.c_type == "cl_mem") {
                    self.guess(format!("{name} takes a cl_mem, so it is asked of the buffer"));
                }
            } else {
                self.warn(format!(
                    "new command: `--all` lists {name} as not made. To have it asked, add a `Kind` \
                     in parts/dump/src/kind.rs, and make its arguments in \
                     parts/collect/src/walk/"
                ));
            }
        }
    }

    /// Intel's driver crashes when a plain memory object is asked about sharing.
    pub(crate) fn list_new_sharing_keys(
        &mut self,
        model: &Model,
        facts: &Facts,
        old: &PublicNames,
    ) {
        for (command, key) in model.keys() {
            let name = &key.names[0].c_name;
            let takes_memory = command.subject.iter().any(|each| each.c_type == "cl_mem");
            let mut origins = facts.get(name).into_iter().flat_map(|fact| &fact.origins);
            let is_for_sharing = origins.any(|origin| origin.contains("_sharing"));
            if takes_memory && is_for_sharing && key.handling.need.is_none() && !old.has(name) {
                self.warn(format!("{name} is about sharing, and its line has no `needs=`"));
            }
        }
    }

    pub(crate) fn list_changes(&mut self, old: &PublicNames, new: &PublicNames) {
        // A key has several Rust names, and one line for it is enough.
        let (mut added, mut deprecated) = (BTreeSet::new(), BTreeSet::new());
        for (path, item) in &new.0 {
            let before = old.0.get(path);
            if before.is_none() {
                added.insert(&item.c_name);
            }
            if item.deprecated && before.is_some_and(|before| !before.deprecated) {
                deprecated.insert(&item.c_name);
            }
        }
        for name in added {
            self.note(format!("added: {name}"));
        }
        for name in deprecated {
            self.note(format!("kept as deprecated: {name}"));
        }
        for (path, before) in &old.0 {
            match new.0.get(path) {
                None => self.warn(format!("BREAKING: {path} ({}) is gone", before.c_name)),
                Some(now) if now.definition != before.definition => self.warn(format!(
                    "BREAKING: {path} was `{}`, and is now `{}`",
                    before.definition, now.definition
                )),
                Some(_) => {}
            }
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for note in &self.notes {
            writeln!(f, "{note}")?;
        }
        Ok(())
    }
}
