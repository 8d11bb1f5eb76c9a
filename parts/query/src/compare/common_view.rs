//! The document of what all the devices offer.

use super::Member;
use super::column::{KeyIndex, Subject};
use super::common::{Common, Offer, offers_something};
use super::sources::{Sources, letter};
use super::tables::{self, Grouped};
use super::view::Medium;
use crate::condition::first_version;
use cl_document::{Document, Glossary, RowKind, Table, TableRow, Text, Tone};
use cl_info::Value;
use cl_keys::KeyPolicy;
use cl_views::{images, values};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

const HEADS: [&str; 4] = ["", "Common", "Have it", "Set by"];
/// A narrower terminal has room only for the letter of the device that sets a limit.
const WIDTH_FOR_NAMES: usize = 110;
const LONGEST_NAME: usize = 30;

const LEGEND: &str = "“Common” is the weakest limit, the strictest alignment, or the flags that all \
    have. A count with a question mark is of the devices whose source does not tell. They are left \
    out of that row, and may offer less.";

impl Common<'_> {
    /// For a bug tracker, redacted as the format `markdown` is.
    pub fn to_markdown(&self) -> String {
        self.table.redacted(self.document(Medium::Markdown, true)).to_markdown()
    }

    /// One page that needs no network, redacted likewise.
    pub fn to_html(&self) -> String {
        self.table.redacted(self.document(Medium::Page, true)).to_html_table()
    }

    fn document(&self, medium: Medium, has_room_for_names: bool) -> Document {
        let title = match self.table.members.len() {
            1 => "What 1 OpenCL device offers".to_owned(),
            count => format!("What {count} OpenCL devices have in common"),
        };
        let mut page = Document::new(Text::public(title));
        let sources = Sources::new(self.table, medium);
        sources.add_notices(&mut page);
        let grouped = |heads: &[&'static str]| {
            Grouped::new(Table { wraps_cells: true, ..Table::new(heads.iter().copied()) }, true)
        };
        let columns = self.table.members_by_column();
        let mut keys = grouped(&HEADS);
        for offer in &self.rows {
            if let Subject::Key(index) = offer.subject {
                self.add_key(&mut keys, *index, offer, set_by(offer, &columns, has_room_for_names));
            }
        }
        if medium == Medium::Page {
            sources.add_legend(&mut page, &|_| true);
            page.paragraph(LEGEND);
            self.add_names(&mut keys);
            keys.add_to(&mut page);
        } else {
            keys.add_to(&mut page);
            let named = BTreeSet::from_iter(self.rows.iter().filter_map(|row| row.set_by.first()));
            sources.add_legend(&mut page, &|column| named.contains(&column));
            // The long names of extensions would leave no room for the last column.
            let mut names = grouped(&HEADS[..3]);
            self.add_names(&mut names);
            names.add_to(&mut page);
            page.paragraph(LEGEND);
        }
        let subjects = self.rows.iter().map(|row| row.subject);
        if subjects.clone().any(|subject| matches!(subject, Subject::ImageFormat(_))) {
            page.paragraph(images::ACCESS_LEGEND);
        }
        if medium == Medium::Page {
            self.table.add_what_has_no_row(&mut page, subjects);
        }
        page
    }

    fn add_key(&self, table: &mut Grouped, index: KeyIndex, offer: &Offer, set_by: Text) {
        let key = index.key();
        let flags = Vec::from_iter(offer.told.iter().filter_map(|told| match told.value {
            Some(Value::Flags(names, bits)) => Some((*names, *bits, told.devices)),
            _ => None,
        }));
        let value = match &offer.value {
            Some(Value::Bool(truth)) => self.verdict(*truth, offer.known),
            // The rest of the text is one driver's own.
            Some(Value::Text(text)) if key.separator().is_none() => {
                let version = first_version(text).unwrap_or_default();
                Text::public(Vec::from_iter(version.iter().map(ToString::to_string)).join("."))
            }
            // A rounded size could promise more than a device has.
            Some(value) if offers_something(value) => values::readable(key, value),
            Some(Value::Integer(_)) => Text::from("0").tone(Tone::Absent),
            _ => Text::from("none").tone(Tone::Absent),
        };
        let mut row = self.row(key.label().into(), value, offer.have, offer.known);
        row.cells.push(set_by);
        table.add(tables::group_of(index), TableRow { glossary: values::glossary(key), ..row });

        // The flags that only some have.
        let Some(&(names, ..)) = flags.first() else { return };
        for bit in (0..u64::BITS).map(|place| 1_u64 << place) {
            let have = flags.iter().filter(|(_, bits, _)| bits & bit != 0).map(|it| it.2).sum();
            let is_common = matches!(offer.value, Some(Value::Flags(_, bits)) if bits & bit != 0);
            if have > 0 && !is_common {
                let label = Text::list(values::items(key, &Value::Flags(names, bit)), ", ");
                let part = self.row(label, self.verdict(false, offer.known), have, offer.known);
                table.add(tables::group_of(index), TableRow { kind: RowKind::Part, ..part });
            }
        }
    }

    /// Adds the extensions, features and image formats, in each group the most widespread first.
    fn add_names(&self, table: &mut Grouped) {
        let mut rows = Vec::new();
        let mut formats = Vec::new();
        for offer in &self.rows {
            let (group, name) = match offer.subject {
                Subject::Key(_) => continue,
                Subject::ImageFormat(names) => {
                    formats.push((names, offer));
                    continue;
                }
                Subject::Extension(name) => (tables::EXTENSIONS, name),
                Subject::ExtensionVersion(name) => (tables::VERSIONS, name),
                Subject::Feature(name) => (tables::FEATURES, name),
            };
            let value = match &offer.value {
                Some(Value::Version(version)) => Text::public(version.to_string()),
                _ => self.verdict(offer.have == offer.known, offer.known),
            };
            rows.push((group, name.clone(), tables::glossary_of(name), value, offer));
        }
        let counts = |offer: &Offer| (offer.have, offer.known, offer.value.clone());
        for (label, offer) in tables::merge_image_types(&formats, |a, b| counts(a) == counts(b)) {
            let value = offer.value.as_ref().map(tables::access).unwrap_or_default();
            rows.push((tables::IMAGE_FORMATS, label, Glossary::default(), value, offer));
        }
        for group in rows.chunk_by_mut(|a, b| a.0 == b.0) {
            group.sort_by_key(|(.., offer)| Reverse(offer.have));
        }
        for (group, label, glossary, value, offer) in rows {
            let row = self.row(Text::public(label), value, offer.have, offer.known);
            table.add(group, TableRow { glossary, ..row });
        }
    }

    /// A plain "yes" is only for what every device is known to have.
    fn verdict(&self, all_have_it: bool, known: usize) -> Text {
        if all_have_it && known < self.table.members.len() {
            return "yes?".into();
        }
        tables::yes_or_no(all_have_it)
    }

    fn row(&self, label: Text, value: Text, have: usize, known: usize) -> TableRow {
        let count = match self.table.members.len() - known {
            0 => format!("{have} of {known}"),
            unknown => format!("{have} of {known}, {unknown} ?"),
        };
        // As one item of a list, it stays on one line.
        let cells = vec![label, value, Text::list([count], ", ")];
        TableRow { cells, ..TableRow::default() }
    }
}

impl fmt::Display for Common<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let has_room = f.width().is_none_or(|width| width == 0 || width >= WIDTH_FOR_NAMES);
        self.document(Medium::Terminal, has_room).fmt(f)
    }
}

/// The first device that sets a limit, and how many others do.
fn set_by(offer: &Offer, columns: &[Vec<&Member>], has_room_for_name: bool) -> Text {
    let Some(&first) = offer.set_by.first() else { return Text::default() };
    let mut text = letter(first);
    if has_room_for_name {
        let name = columns[first][0].short_name();
        let dots = if name.chars().count() > LONGEST_NAME { "…" } else { "" };
        text += &format!(": {name:.LONGEST_NAME$}{dots}");
    }
    let devices: usize = offer.set_by.iter().map(|&column| columns[column].len()).sum();
    if devices > 1 {
        text += &format!(" +{}", devices - 1);
    }
    Text::public(text)
}
