//! The template of one wide table, whose header and labels stay in place while the page scrolls.
//!
//! In a table that compares things, a cell's class says whether its column has what the row is
//! about: `n` is no, `u` is unknown, and any other is yes.

use super::{Page, STATUS, escaped, field, label};
use crate::text::{Text, Tone};
use crate::tree::{Block, Document, RowKind, Section, Table, TableRow};

const STYLE: &str = include_str!("table.css");
const SCRIPT: &str = include_str!("table.js");

/// A longer value is folded, so that one narrow cell does not make its row as tall as the screen.
const LONG_VALUE: usize = 60;
/// With no more columns than this, they are wide enough to fold nothing.
const FEW_COLUMNS: usize = 4;

const KEY: &str = r#"<p class="key">
<span><b class="y">yes</b> it has it</span>
<span><b class="n">no</b> it lacks it</span>
<span><b class="n r">-</b> the driver does not have the key</span>
<span><b class="u">?</b> unknown, which is never a difference</span></p>
"#;

impl Document {
    /// A page around the document's first table.
    pub fn to_html_table(&self) -> String {
        let mut found =
            self.blocks.iter().enumerate().filter_map(|(position, block)| match block {
                Block::Table(table) => Some((position, table)),
                _ => None,
            });
        let Some((position, table)) = found.next() else { return self.to_html() };
        let mut page = Page::default();
        page.html += "<div class=\"margin\">\n";
        page.title(&self.title);
        page.opening(&self.blocks[..position]);
        if !table.compared.is_empty() {
            page.html += KEY;
        }
        page.html += STATUS;
        page.html += "</div>\n";
        page.wide_table(table);
        page.html += "<div class=\"margin\">\n";
        page.blocks("", &self.blocks[position + 1..]);
        page.html += "</div>\n";
        let body = format!(" style=\"--columns: {}\"", table.heads.len() - 1);
        page.finish(self, &body, STYLE, SCRIPT)
    }
}

impl Page {
    /// A row with no label goes on with the column of the row before it.
    pub(super) fn legend(&mut self, section: &Section) {
        let title = escaped(&section.title.string);
        self.html += &format!("<details id=\"legend\"><summary>{title}</summary><ul>\n");
        let rows = Vec::from_iter(section.blocks.iter().filter_map(|block| match block {
            Block::Row(row) => Some(row),
            _ => None,
        }));
        for rows in rows.chunk_by(|_, next| next.label.is_empty()) {
            let letter = escaped(&rows[0].label.string);
            let lines = Vec::from_iter(rows.iter().map(|row| field(&row.value))).join("<br>");
            self.html += &format!(
                "<li id=\"device-{letter}\"><a class=\"letter\" href=\"#device-{letter}\">{letter}</a>\
                 <label><span>{lines}</span></label></li>\n"
            );
        }
        self.html += "</ul></details>\n";
    }

    fn wide_table(&mut self, table: &Table) {
        let class = if table.compared.is_empty() { "wide" } else { "wide compared" };
        self.html += &format!("<table class=\"{class}\">\n<thead><tr><th scope=\"col\"></th>\n");
        for (position, head) in table.heads.iter().skip(1).enumerate() {
            let head = escaped(&head.string);
            let Some(column) = table.compared.get(position) else {
                self.html += &format!("<th scope=\"col\">{head}</th>\n");
                continue;
            };
            let (letter, count) = (&column.letter, column.count);
            let times = if count > 1 { format!("{count} × ") } else { String::new() };
            let detail = escaped(&column.detail.string);
            self.html += &format!(
                "<th scope=\"col\" data-letter=\"{letter}\" data-count=\"{count}\">\
                 <a href=\"#device-{letter}\" title=\"{head}, {detail}\"><strong>{times}{head}</strong> \
                 <small><span class=\"letter\">{letter}</span> {detail}</small></a></th>\n"
            );
        }
        self.html += "</tr></thead>\n";
        for rows in table.rows.chunk_by(|_, next| next.kind != RowKind::Group) {
            self.table_group(table, rows);
        }
        self.html += "</table>\n";
    }

    /// The first of `rows` is the group's title.
    fn table_group(&mut self, table: &Table, rows: &[TableRow]) {
        let title = &rows[0].cells[0].string;
        let group = self.anchor("", title);
        let same = self.same(rows[1..].iter().all(|row| row.is_same));
        self.html += &format!(
            "<tbody class=\"group{same}\" id=\"{group}\">\n<tr class=\"title\">\
             <th scope=\"rowgroup\"><h3><a href=\"#{group}\">{}</a></h3></th>{}</tr>\n",
            escaped(title),
            "<td></td>".repeat(table.heads.len() - 1),
        );
        let mut whole = String::new();
        for row in &rows[1..] {
            let name = row.glossary.name.unwrap_or(&row.cells[0].string);
            if row.kind == RowKind::Part {
                let anchor = self.anchor(&whole, name);
                self.table_row(table, row, &anchor);
            } else {
                whole = self.anchor("", name);
                self.table_row(table, row, &whole);
            }
        }
        self.html += "</tbody>\n";
    }

    fn table_row(&mut self, table: &Table, row: &TableRow, anchor: &str) {
        let part = if row.kind == RowKind::Part { " part" } else { "" };
        let (same, label) = (self.same(row.is_same), label(anchor, &row.cells[0], row.glossary));
        let count = count(table, &row.cells[1..]);
        self.html += &format!(
            "<tr class=\"item{part}{same}\" id=\"{anchor}\"><th scope=\"row\"><div>{label}{count}</div></th>"
        );
        for text in &row.cells[1..] {
            self.html += &cell(text, table.compared.len() > FEW_COLUMNS);
        }
        self.html += &"<td></td>".repeat(table.heads.len() - row.cells.len());
        self.html += "</tr>\n";
    }
}

/// How many of the things that are compared have what the row is about. `table.js` counts in the
/// same way when columns are hidden.
fn count(table: &Table, cells: &[Text]) -> String {
    let (mut have, mut lack, mut unknown) = (0, 0, 0);
    for (text, column) in cells.iter().zip(&table.compared) {
        match text.tone {
            Tone::Absent => lack += column.count,
            Tone::Unknown | Tone::Bad => unknown += column.count,
            Tone::Plain | Tone::Good | Tone::Faint => have += column.count,
        }
    }
    let known = have + lack;
    if known + unknown < 2 {
        return String::new();
    }
    let unknown = if unknown > 0 { format!(", {unknown} ?") } else { String::new() };
    format!("<button class=\"count\" disabled>{have} of {known}{unknown}</button>")
}

fn cell(text: &Text, is_narrow: bool) -> String {
    let class = match text.tone {
        Tone::Plain => "",
        Tone::Good => " class=y",
        Tone::Absent if text.string == "-" => " class=\"n r\"",
        Tone::Absent => " class=n",
        Tone::Unknown => " class=u",
        Tone::Bad => " class=\"u bad\"",
        Tone::Faint => " class=faint",
    };
    let value = escaped(&text.string);
    if !is_narrow || text.string.chars().count() <= LONG_VALUE {
        return format!("<td{class}>{value}</td>");
    }
    let start = escaped(&format!("{:.1$}", text.string, LONG_VALUE / 2));
    format!("<td{class}><details><summary>{start}</summary>{value}</details></td>")
}
