//! One object's answers as the overview shows them: labelled, with units, and in the groups of
//! `spec/overview.txt`.

use crate::values;
use cl_document::{Section, Table, Text, Tone};
use cl_info::{KeyInfo, Version, device, platform};
use cl_keys::KeyPolicy;
use cl_machine::{Answer, Answers, Device, Platform};
use std::collections::BTreeMap;

/// The group of the keys that `spec/overview.txt` does not place.
const OTHER: &str = "Other";

type Entry<'a> = (&'static KeyInfo, &'a Answer);

pub fn title_of(key: &KeyInfo) -> &'static str {
    key.section().map_or(OTHER, |(title, _)| title)
}

pub fn add_device(page: &mut Section, device: &Device) {
    Groups { answers: &device.answers, devices: &[] }.add_to(page);
}

pub fn add_platform(page: &mut Section, platform: &Platform) {
    Groups { answers: &platform.answers, devices: &platform.devices }.add_to(page);
}

pub fn add_library(page: &mut Section, answers: &Answers) {
    Groups { answers, devices: &[] }.add_to(page);
}

struct Groups<'a> {
    answers: &'a Answers,
    /// A platform's devices. It does not repeat the extensions that they all list.
    devices: &'a [Device],
}

impl Groups<'_> {
    fn add_to(&self, page: &mut Section) {
        let mut entries = Vec::from_iter(self.answers.iter());
        entries.sort_by_cached_key(|(key, _)| key.section().map_or(usize::MAX, |(_, rank)| rank));
        for group in entries.chunk_by(|a, b| title_of(a.0) == title_of(b.0)) {
            self.group(page, title_of(group[0].0), group);
        }
        let foreign = &self.answers.foreign.info.0;
        if !foreign.is_empty() {
            let rows = page.section("Keys of a newer registry");
            for (name, json) in foreign {
                rows.row(Text::public(name.clone()), json.to_string());
            }
        }
    }

    fn group(&self, page: &mut Section, title: &'static str, entries: &[Entry]) {
        if is_unsupported(entries) {
            page.section(Text::public(format!("{title}: no")));
            return;
        }
        let mut rows = Vec::new();
        let mut cells = Vec::new();
        for &(key, answer) in entries {
            let Some(text) = self.text(key, answer) else { continue };
            match key.table_cell() {
                Some((row, column)) => cells.push((row, column, text)),
                None => rows.push((key, text)),
            }
        }
        if rows.is_empty() && cells.is_empty() {
            return;
        }
        let section = if title.is_empty() { page } else { page.section(title) };
        for (key, text) in rows {
            section.explained_row(values::glossary(key), key.label(), text);
        }
        if !cells.is_empty() {
            section.table(table(&cells));
        }
    }

    /// `None` for a key that gets no row.
    fn text(&self, key: &'static KeyInfo, answer: &Answer) -> Option<Text> {
        let value = match answer.value() {
            Ok(value) => value,
            // A refusal says that the key does not apply, but a crash leaves a gap that should show.
            Err(failure) if failure.is_fault() => return Some(values::failure(failure)),
            Err(failure) if failure.is_unsupported() && key.is_always_shown() => {
                return self.answers.listed_extension_of(key).is_none().then(|| "No".into());
            }
            Err(_) => return None,
        };
        if key.is_always_shown() && values::is_nothing(value) {
            return Some("No".into());
        }
        if let Some(twin) = key.unversioned_twin() {
            return self.versions(twin);
        }
        if values::is_list_of_names(key, value) || key.has_own_rows() {
            return Some(self.names(key));
        }
        Some(values::readable(key, value))
    }

    fn names(&self, key: &KeyInfo) -> Text {
        let names = self.own_names(key);
        if !names.is_empty() {
            Text::list(names.keys(), " ")
        } else if self.answers.names(key).is_some_and(|all| !all.is_empty()) {
            Text::from("(those of its devices)").tone(Tone::Faint)
        } else {
            values::none()
        }
    }

    /// The versions other than 1.0.0 of the names that `key` lists.
    fn versions(&self, key: &KeyInfo) -> Option<Text> {
        // Without the plain list, this row is the only place for the names.
        let is_listed = self.answers.value(key).is_some();
        let mut items = Vec::new();
        for (name, version) in self.own_names(key) {
            if let Some(version) = version
                && (version != Version::new(1, 0, 0) || !is_listed)
            {
                items.push(format!("{name} {version}"));
            }
        }
        (!items.is_empty()).then(|| Text::list(items, ", "))
    }

    fn own_names(&self, key: &KeyInfo) -> BTreeMap<&str, Option<Version>> {
        let mut names = self.answers.names(key).unwrap_or_default();
        if key.name() != platform::EXTENSIONS.info().name() || self.devices.is_empty() {
            return names;
        }
        let mut listed_by: BTreeMap<&str, usize> = BTreeMap::new();
        for each in self.devices {
            for name in
                each.answers.names(device::EXTENSIONS.info()).unwrap_or_default().into_keys()
            {
                *listed_by.entry(name).or_default() += 1;
            }
        }
        names.retain(|name, _| listed_by.get(name) != Some(&self.devices.len()));
        names
    }
}

/// Whether the group's gate says no, or the driver refuses the gate and all the rest.
fn is_unsupported(entries: &[Entry]) -> bool {
    let Some((_, gate)) = entries.iter().find(|(key, _)| key.gates_section()) else {
        return false;
    };
    let has_gap =
        entries.iter().any(|(_, answer)| answer.value().is_err_and(|failure| failure.is_fault()));
    let is_refused = |(_, answer): &Entry| answer.value().is_err_and(|it| it.is_unsupported());
    (gate.value().is_ok_and(values::is_nothing) && !has_gap) || entries.iter().all(is_refused)
}

/// Arranges values by the names of their rows and columns, each in the order in which it comes.
fn table(cells: &[(&'static str, &'static str, Text)]) -> Table {
    let (mut rows, mut columns) = (Vec::new(), Vec::new());
    for &(row, column, _) in cells {
        if !rows.contains(&row) {
            rows.push(row);
        }
        if !columns.contains(&column) {
            columns.push(column);
        }
    }
    let mut table = Table::new([""].into_iter().chain(columns.iter().copied()));
    for row in rows {
        let mut texts = vec![Text::from(row)];
        for &column in &columns {
            let found = cells.iter().find(|cell| (cell.0, cell.1) == (row, column));
            texts.push(found.map_or("-".into(), |cell| cell.2.clone()));
        }
        table.row(texts);
    }
    table
}
