//! A document as one web page. Only the search needs the script; the switch is CSS.
//!
//! The search shows or hides each element of the class `item`, and the switch hides those of `same`.

use crate::text::{Shape, Text, Tone};
use crate::tree::{Block, Document, Glossary, Row, RowKind, Section, Table, TableRow};
use cl_info::printable;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// A longer text is cut. A page repeats names, and escaping can make them five times as long.
const MAX_CHARACTERS: usize = 20_000;

const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
"#;

/// The script shows it, as it does nothing without.
const SEARCH: &str =
    r#"<input type="search" id="search" placeholder="Search" aria-label="Search" hidden>"#;

impl Document {
    pub fn to_html(&self) -> String {
        let title = escaped(&self.title.string);
        let mut html = format!("{HEAD}<title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n");
        html += &format!("<body>\n<header>\n<h1>{title}</h1>\n{SEARCH}\n");
        // With one device there is nothing to differ from.
        let state = match (self.blocks.iter().any(has_same_row), self.opens_with_differences) {
            (false, _) => " disabled",
            (true, true) => " checked",
            (true, false) => "",
        };
        html += &format!(r#"<label><input type="checkbox" id="differences"{state}> "#);
        html += "Only differences</label>\n</header>\n<main>\n";
        contents(&mut html, &self.blocks);
        blocks(&mut html, &self.blocks, 2);
        html += "<p id=\"nothing\" hidden>Nothing matches.</p>\n</main>\n";
        html + &format!("<script>\n{SCRIPT}</script>\n</body>\n</html>\n")
    }
}

/// Links to the outermost sections.
fn contents(html: &mut String, blocks: &[Block]) {
    let mut links = String::new();
    for (position, block) in blocks.iter().enumerate() {
        if let Block::Section(section) = block
            && !section.title.is_empty()
            && !section.blocks.is_empty()
        {
            links += &format!("<a href=\"#s{position}\">{}</a>\n", escaped(&section.title.string));
        }
    }
    if !links.is_empty() {
        *html += &format!("<nav>\n{links}</nav>\n");
    }
}

/// `level` is that of the headings of the sections among `blocks`.
fn blocks(html: &mut String, blocks: &[Block], level: usize) {
    for (position, block) in blocks.iter().enumerate() {
        match block {
            Block::Section(each) => {
                let id = if level == 2 { format!(" id=\"s{position}\"") } else { String::new() };
                section(html, each, &id, level);
            }
            Block::Row(each) => row(html, each),
            Block::Table(each) => table(html, each),
            Block::Line(text) => *html += &format!("<p class=\"item\">{}</p>\n", field(text)),
            Block::Paragraph(text) => *html += &format!("<p>{}</p>\n", field(text)),
            Block::Bullet(identifier, text) => {
                let (identifier, text) = (field(identifier), field(text));
                *html += &format!("<p class=\"item\"><code>{identifier}</code>: {text}</p>\n");
            }
            Block::Blank => {}
        }
    }
}

fn section(html: &mut String, section: &Section, id: &str, level: usize) {
    let is_same = level > 2 && !section.blocks.is_empty() && section.blocks.iter().all(is_same);
    *html += &format!("<section{id}{}>\n", if is_same { " class=\"same\"" } else { "" });
    let heading = format!("<h{level}>{}</h{level}>", field(&section.title));
    if section.is_folded {
        *html += &format!("<details><summary>{heading}</summary>\n");
    } else if !section.title.is_empty() {
        *html += &format!("{heading}\n");
    }
    blocks(html, &section.blocks, level + 1);
    *html += if section.is_folded { "</details></section>\n" } else { "</section>\n" };
}

fn is_same(block: &Block) -> bool {
    match block {
        Block::Section(section) => section.blocks.iter().all(is_same),
        Block::Row(row) => row.is_same,
        Block::Table(table) => table.rows.iter().all(|row| row.is_same),
        _ => false,
    }
}

fn has_same_row(block: &Block) -> bool {
    match block {
        Block::Section(section) => section.blocks.iter().any(has_same_row),
        Block::Row(row) => row.is_same,
        Block::Table(table) => table.rows.iter().any(|row| row.is_same),
        _ => false,
    }
}

fn row(html: &mut String, row: &Row) {
    let label = label(&row.label, row.glossary);
    let same = if row.is_same { " same" } else { "" };
    *html +=
        &format!("<dl class=\"item{same}\"><dt>{label}</dt><dd>{}</dd></dl>\n", field(&row.value));
}

fn table(html: &mut String, table: &Table) {
    let class = if table.letters.is_empty() { "table" } else { "table comparison" };
    *html += &format!("<div class=\"{class}\"><table>\n<thead><tr>");
    for (column, head) in table.heads.iter().enumerate() {
        let letter = table.letter(column).map(|letter| format!("<small>{letter}</small> "));
        *html += &format!("<th scope=\"col\">{}{}</th>", letter.unwrap_or_default(), field(head));
    }
    *html += "</tr></thead>\n";
    for group in table.rows.chunk_by(|_, next| next.kind != RowKind::Group) {
        let is_same = group.iter().all(|row| row.is_same || row.kind == RowKind::Group);
        *html += if is_same { "<tbody class=\"same\">\n" } else { "<tbody>\n" };
        for each in group {
            table_row(html, table, each);
        }
        *html += "</tbody>\n";
    }
    *html += "</table></div>\n";
}

fn table_row(html: &mut String, table: &Table, row: &TableRow) {
    let Some((first, values)) = row.cells.split_first() else { return };
    let kind = match row.kind {
        RowKind::Group => "group",
        RowKind::Plain => "item",
        RowKind::Part => "item part",
    };
    let same = if row.is_same { " same" } else { "" };
    let label = label(first, row.glossary);
    *html += &format!("<tr class=\"{kind}{same}\"><th scope=\"row\">{label}</th>");
    for column in 1..table.heads.len() {
        let cell = match table.letter(column) {
            Some(letter) if row.kind == RowKind::Group => format!("<small>{letter}</small>"),
            _ => values.get(column - 1).map(field).unwrap_or_default(),
        };
        *html += &format!("<td>{cell}</td>");
    }
    *html += "</tr>\n";
}

/// A label, which opens to show its glossary.
fn label(text: &Text, Glossary { name, meaning }: Glossary) -> String {
    if name.is_none() && meaning.is_none() {
        return field(text);
    }
    let name = name.map(|name| format!("<code>{name}</code>")).unwrap_or_default();
    let meaning = escaped(meaning.unwrap_or_default());
    format!("<details><summary>{}</summary>{name}<p>{meaning}</p></details>", field(text))
}

fn field(text: &Text) -> String {
    let mut html = escaped(&text.string);
    if text.shape == Shape::Names && html.contains(' ') {
        html = format!("<ul><li>{}</li></ul>", html.replace(' ', "</li> <li>"));
    }
    let class = match text.tone {
        Tone::Plain => return html,
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Faint | Tone::Unknown => "faint",
    };
    let tag = if text.shape == Shape::Names { "div" } else { "span" };
    format!("<{tag} class=\"{class}\">{html}</{tag}>")
}

fn escaped(text: &str) -> String {
    if let Some((end, _)) = text.char_indices().nth(MAX_CHARACTERS) {
        return escaped(&text[..end]) + "… (cut short)";
    }
    let mut html = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '&' => html += "&amp;",
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '"' => html += "&quot;",
            _ => html.push(c),
        }
    }
    html
}
