//! The document of what all the devices offer.

use super::Member;
use super::column::{KeyIndex, Subject};
use super::common::{Common, Offer};
use super::sources::{Sources, letter};
use super::tables::{self, Grouped};
use super::view::Medium;
use cl_document::{Document, Glossary, RowKind, Table, TableRow, Text, Tone};
use cl_info::Value;
use cl_keys::KeyPolicy;
use cl_views::{images, values};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

const HEADS: [&str; 5] = ["", "Common", "Have it", "Unknown", "Set by"];

const LEGEND: &str = "“Common” is the weakest limit, the strictest alignment, or the flags that all \
    have. It and “Have it” count only the devices whose source tells. The others are unknown, and \
    may offer less.";

impl Common<'_> {
    /// For a bug tracker, redacted as the format `markdown` is.
    pub fn to_markdown(&self) -> String {
        self.table.redacted(self.document(Medium::Markdown)).to_markdown()
    }

    /// One page that needs no network, redacted likewise.
    pub fn to_html(&self) -> String {
        self.table.redacted(self.document(Medium::Page)).to_html_table()
    }

    fn document(&self, medium: Medium) -> Document {
        let title = match self.table.members.len() {
            1 => "What 1 OpenCL device offers".to_owned(),
            count => format!("What {count} OpenCL devices have in common"),
        };
        let mut page = Document::new(Text::public(title.clone()));
        let sources = Sources::new(self.table, medium);
        sources.add_notices(&mut page);
        let columns = self.table.members_by_column();
        let grouped = |heads: &[&'static str]| {
            Grouped::new(Table { wraps_cells: true, ..Table::new(heads.iter().copied()) }, true)
        };
        // In a terminal, the long names of extensions leave no room for the last column.
        let (mut keys, mut names) = (grouped(&HEADS), grouped(&HEADS[..4]));
        let names_table = if medium == Medium::Page { None } else { Some(&mut names) };
        for offer in &self.rows {
            if let Subject::Key(index) = offer.subject {
                self.add_key(&mut keys, *index, offer, &columns);
            }
        }
        let has_images = self.add_names(names_table.unwrap_or(&mut keys));

        let legends = [Some(LEGEND), has_images.then_some(images::ACCESS_LEGEND)];
        let legends = legends.into_iter().flatten();
        if medium == Medium::Page {
            sources.add_legend(&mut page, &|_| true);
            legends.for_each(|legend| page.paragraph(legend));
            keys.add_to(&mut page);
            self.table.add_what_has_no_row(&mut page, self.rows.iter().map(|row| row.subject));
        } else {
            if medium == Medium::Terminal {
                page.line(Text::public(title));
                page.blank();
            }
            keys.add_to(&mut page);
            let named = BTreeSet::from_iter(self.rows.iter().filter_map(|row| row.set_by.first()));
            sources.add_legend(&mut page, &|column| named.contains(&column));
            names.add_to(&mut page);
            legends.for_each(|legend| page.paragraph(legend));
        }
        page
    }

    fn add_key(
        &self,
        table: &mut Grouped,
        index: KeyIndex,
        offer: &Offer,
        columns: &[Vec<&Member>],
    ) {
        let key = index.key();
        let flags = Vec::from_iter(offer.told.iter().filter_map(|told| match told.value {
            Some(Value::Flags(names, bits)) => Some((*names, *bits, told.devices)),
            _ => None,
        }));
        let value = match &offer.value {
            Some(Value::Bool(truth)) => self.verdict(*truth, offer.known),
            // A rounded size could promise more than a device has.
            Some(value) if !values::is_nothing(value) => values::readable(key, value),
            Some(Value::Integer(_)) => Text::from("0").tone(Tone::Absent),
            _ => Text::from("none").tone(Tone::Absent),
        };
        let mut row = self.row(key.label().into(), value, offer.have, offer.known);
        row.cells.push(set_by(offer, columns));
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
    /// It returns whether there is an image format.
    fn add_names(&self, table: &mut Grouped) -> bool {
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
        let has_images = !formats.is_empty();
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
        has_images
    }

    /// A plain "yes" is only for what every device is known to have.
    fn verdict(&self, all_have_it: bool, known: usize) -> Text {
        if all_have_it && known < self.table.members.len() {
            return "all known".into();
        }
        tables::yes_or_no(all_have_it)
    }

    fn row(&self, label: Text, value: Text, have: usize, known: usize) -> TableRow {
        let unknown = match self.table.members.len() - known {
            0 => Text::default(),
            count => Text::public(count.to_string()),
        };
        let cells = vec![label, value, Text::public(format!("{have} of {known}")), unknown];
        TableRow { cells, ..TableRow::default() }
    }
}

impl fmt::Display for Common<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.document(Medium::Terminal).fmt(f)
    }
}

fn set_by(offer: &Offer, columns: &[Vec<&Member>]) -> Text {
    let Some(&first) = offer.set_by.first() else { return Text::default() };
    let devices: usize = offer.set_by.iter().map(|&column| columns[column].len()).sum();
    let more = if devices > 1 { format!(" +{}", devices - 1) } else { String::new() };
    Text::public(format!("{}: {:.40}{more}", letter(first), columns[first][0].short_name()))
}
