//! A document as one web page that needs no network. This file has what both templates share: the
//! frame, anchors and escaping. `report.rs` sets sections, and `table.rs` one wide table.
//!
//! A page is whole without its scripts. They add the search, which shows or hides each element of
//! the class `item`. The switch is CSS, and hides those of the class `same`.

mod report;
mod table;

use crate::text::{Shape, Text, Tone};
use crate::tree::{Document, Glossary};
use cl_info::printable;
use std::collections::HashMap;

const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// A longer text is cut. A page repeats names, and escaping can make them five times as long.
const MAX_CHARACTERS: usize = 20_000;
const MAX_ANCHOR: usize = 100;

/// Without `minimum-scale`, a phone widens its viewport to a wide table, and nothing stays in place.
const HEAD: &str = r#"<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, minimum-scale=1">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
"#;

/// The script shows it, as it does nothing without.
const SEARCH: &str = r#"<input type="search" id="search" placeholder="Search" aria-label="Search"
  autocomplete="off" autocapitalize="off" spellcheck="false" hidden>"#;

/// What the search found.
const STATUS: &str = r#"<div id="status" role="status" hidden><span></span>
<button id="reveal">Show them</button></div>
"#;

/// What was filtered, which only paper shows.
const FILTERED: &str = r#"<p id="filtered"><span class="switched">Only the rows that differ are printed.</span>
<span></span></p>
"#;

/// A page that is being written.
#[derive(Default)]
struct Page {
    html: String,
    /// How often each anchor was asked for.
    anchors: HashMap<String, usize>,
    /// Whether a row is the same on every device. If none is, the page has no switch.
    has_same_row: bool,
}

impl Page {
    fn title(&mut self, title: &Text) {
        self.html += &format!("<h1>{}</h1>\n{FILTERED}", escaped(&title.string));
    }

    /// An anchor for `name` that no other element has. It is safe in an attribute and in an address.
    fn anchor(&mut self, parent: &str, name: &str) -> String {
        let words = name.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let mut anchor = Vec::from_iter(words.filter(|word| !word.is_empty())).join("-");
        anchor.truncate(MAX_ANCHOR);
        if anchor.is_empty() {
            anchor += "row";
        }
        if !parent.is_empty() {
            anchor = format!("{parent}.{anchor}");
        }
        let uses = self.anchors.entry(anchor.clone()).or_default();
        *uses += 1;
        if *uses == 1 { anchor } else { format!("{anchor}~{uses}") }
    }

    /// The class that the switch hides, if it applies.
    fn same(&mut self, is_same: bool) -> &'static str {
        self.has_same_row |= is_same;
        if is_same { " same" } else { "" }
    }

    /// Puts what was written into the frame. `body` has the attributes of that element.
    fn finish(self, document: &Document, body: &str, style: &str, script: &str) -> String {
        let title = escaped(&document.title.string);
        let checked = if document.opens_with_differences { " checked" } else { "" };
        let hidden = if self.has_same_row { "" } else { " hidden" };
        let main = self.html;
        format!(
            r##"{HEAD}<title>{title}</title>
<style>
{STYLE}{style}</style>
</head>
<body{body}>
<header>
<a href="#top">{title}</a>
{SEARCH}
<label{hidden}><input type="checkbox" id="differences" autocomplete="off"{checked}> Only differences</label>
</header>
<main>
{main}</main>
<script>
{SCRIPT}{script}show();
</script>
</body>
</html>
"##
        )
    }
}

/// A row's link to itself, and its label, which opens to show the glossary.
fn label(anchor: &str, text: &Text, Glossary { name, aliases, meaning }: Glossary) -> String {
    let link = format!(r##"<a class="link" href="#{anchor}" aria-label="Link to this row"></a>"##);
    let label = field(text);
    if name.is_none() && meaning.is_none() {
        return format!(r#"{link}<span class="name">{label}</span>"#);
    }
    let name =
        String::from_iter(name.iter().chain(aliases).map(|name| format!("<code>{name}</code> ")));
    let meaning = escaped(meaning.unwrap_or_default());
    format!(
        r#"{link}<details><summary class="name">{label}</summary>{name}<p>{meaning}</p></details>"#
    )
}

fn field(text: &Text) -> String {
    let class = match text.tone {
        Tone::Plain => "",
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Faint | Tone::Absent | Tone::Unknown => "faint",
    };
    let list = |kind: &str, separator: char| {
        let items = Vec::from_iter(cut(&text.string).split(separator).map(escaped));
        let end = if cut(&text.string).len() < text.string.len() { CUT_SHORT } else { "" };
        format!(r#"<ul class="{kind} {class}"><li>{}{end}</li></ul>"#, items.join("</li> <li>"))
    };
    match text.shape {
        Shape::Names => list("names", ' '),
        Shape::Tags => list("tags", '\n'),
        Shape::Command => format!(r#"<code class="command">{}</code>"#, escaped(&text.string)),
        _ if class.is_empty() => escaped(&text.string),
        _ => format!(r#"<span class="{class}">{}</span>"#, escaped(&text.string)),
    }
}

const CUT_SHORT: &str = "… (cut short)";

fn cut(text: &str) -> &str {
    text.char_indices().nth(MAX_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

fn escaped(text: &str) -> String {
    let start = cut(text);
    let mut html = String::with_capacity(start.len());
    for c in printable(start).chars() {
        match c {
            '&' => html += "&amp;",
            '<' => html += "&lt;",
            '>' => html += "&gt;",
            '"' => html += "&quot;",
            _ => html.push(c),
        }
    }
    if start.len() < text.len() { html + CUT_SHORT } else { html }
}

#[test]
fn anchors_are_safe_and_unique() {
    let mut page = Page::default();
    let names = ["On-device queues", "\"><b> on device: queues", "On-device queues", "显卡"];
    let expected = ["a.On-device-queues", "a.b-on-device-queues", "a.On-device-queues~2", "a.row"];
    assert_eq!(names.map(|name| page.anchor("a", name)), expected);
}
