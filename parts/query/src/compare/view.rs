//! The document of a comparison, and what it shares with that of `--common`.

use super::Comparison;
use super::column::{KeyIndex, Subject};
use super::sources::Sources;
use super::tables::Tables;
use crate::cell::Cell;
use cl_document::{Document, Section, Table, Text};
use cl_views::missing;
use std::collections::HashSet;
use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Medium {
    Terminal,
    Markdown,
    Page,
}

impl Comparison {
    /// For a bug tracker, redacted as the format `markdown` is.
    pub fn to_markdown(&self) -> String {
        self.redacted(self.document(Medium::Markdown)).to_markdown()
    }

    /// One page that needs no network, redacted likewise. It has every row, and a switch that
    /// hides those that do not differ.
    pub fn to_html(&self) -> String {
        let mut page = self.document(Medium::Page);
        page.opens_with_differences = !self.shows_every_row && self.columns.len() > 1;
        self.redacted(page).to_html_table()
    }

    pub(super) fn redacted(&self, page: Document) -> Document {
        cl_views::for_sharing(page, self.members.iter().map(|member| member.name.as_str()))
    }

    fn document(&self, medium: Medium) -> Document {
        let columns = self.members_by_column();
        let title = match &columns[..] {
            _ if medium != Medium::Page => "OpenCL devices compared".to_owned(),
            [a, b] => format!("{:.80} and {:.80} compared", a[0].short_name(), b[0].short_name()),
            [only] if only.len() == 1 => format!("OpenCL on {:.80}", only[0].short_name()),
            _ => format!("{} OpenCL devices compared", self.members.len()),
        };
        let mut page = Document::new(Text::public(title));
        let sources = Sources::new(self, medium);
        sources.add_notices(&mut page);
        sources.add_legend(&mut page, &|_| true);

        let rows = self.rows();
        let has_every_row = self.shows_every_row || medium == Medium::Page;
        if !has_every_row && !rows.iter().any(|row| row.differs) {
            page.paragraph("No row differs. --all shows every row.");
            return page;
        }
        let heads = columns.iter().map(|members| match medium {
            Medium::Page => Text::public(members[0].short_name()),
            _ => Text::public(members[0].full_name().to_owned()),
        });
        let table = Table {
            wraps_cells: true,
            compared: sources.compared(),
            ..Table::new([Text::default()].into_iter().chain(heads))
        };
        Tables::new(&rows, table, has_every_row, medium).add_to(&mut page);
        if medium == Medium::Page {
            self.add_what_has_no_row(&mut page, rows.iter().map(|row| row.subject));
        }
        page
    }

    /// A page's search then finds every name that we know.
    pub(super) fn add_what_has_no_row<'a>(
        &self,
        page: &mut Section,
        shown: impl Iterator<Item = &'a Subject>,
    ) {
        let shown: HashSet<&Subject> = shown.collect();
        let columns = self.ordered_columns();
        let (mut refused, mut not_stated, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for index in KeyIndex::all().filter(|&index| !shown.contains(&Subject::Key(index))) {
            let subject = Subject::Key(index);
            let cells = self.members.iter().map(|member| {
                member.individual.get(&subject).unwrap_or(columns[member.column].cell(&subject))
            });
            if cells.clone().all(|cell| *cell == Cell::Refused) {
                refused.push(index.key());
            } else if cells.clone().all(|cell| cell.value().is_none()) {
                not_stated.push(index.key());
            } else {
                others.push(index.key());
            }
        }
        let section = page.folded("What has no row");
        missing::keys(section, "No driver here has these keys", refused);
        missing::keys(section, "No source states a value for these keys", not_stated);
        missing::keys(section, "Only the full comparison has these keys", others);
        missing::extensions(section, &|name| {
            let subject = Subject::for_name(name);
            let is_denied = columns.iter().all(|column| *column.cell(&subject) != Cell::Unknown);
            if self.subjects.contains(&subject) { Some(true) } else { is_denied.then_some(false) }
        });
        if columns.iter().any(|column| !column.knows_image_formats) {
            missing::image_formats(section);
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.document(Medium::Terminal).fmt(f)
    }
}
