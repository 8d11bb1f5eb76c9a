//! XML as a tree whose elements know their line.

use crate::input::{Error, Input, Place, Result};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

const MAX_DEPTH: usize = 32;

pub struct Element {
    pub at: Place,
    pub name: String,
    pub children: Vec<Element>,
    /// Its text with that of its children, but for comments. C declarations are such a mix.
    pub text: String,
    attributes: Vec<(String, String)>,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        let found = self.attributes.iter().find(|(key, _)| key == name);
        found.map(|(_, value)| value.as_str())
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        let missing = || self.at.error(format!("<{}> has no {name}", self.name));
        self.attribute(name).ok_or_else(missing)
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    fn open(tag: &BytesStart, at: Place) -> Result<Self> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes() {
            let attribute = attribute.map_err(|error| at.error(error))?;
            let value = attribute.normalized_value(XmlVersion::Implicit1_0);
            let value = value.map_err(|error| at.error(error))?;
            attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
        }
        Ok(Self {
            at,
            name: tag.name().as_ref().to_owned(),
            children: Vec::new(),
            text: String::new(),
            attributes,
        })
    }
}

/// The root element.
pub fn parse(file: &Input) -> Result<Element> {
    let line_ends: Vec<_> = file.text.match_indices('\n').map(|(at, _)| at).collect();
    let place =
        |offset: u64| file.place(line_ends.partition_point(|&end| (end as u64) < offset) + 1);
    let mut reader = Reader::from_str(&file.text);
    reader.config_mut().expand_empty_elements = true;
    let mut open: Vec<Element> = Vec::new();
    let mut root = None;
    loop {
        let at = place(reader.buffer_position());
        let event = match reader.read_event() {
            Ok(event) => event,
            Err(error) => return Err(place(reader.error_position()).error(cause_of(error))),
        };
        match event {
            Event::Start(_) if root.is_some() => return Err(at.error("a second root element")),
            Event::Start(_) if open.len() == MAX_DEPTH => {
                return Err(at.error(format!("elements nest deeper than {MAX_DEPTH}")));
            }
            Event::Start(tag) => open.push(Element::open(&tag, at)?),
            Event::End(_) => match (open.pop(), open.last_mut()) {
                (Some(child), Some(parent)) => {
                    if child.name != "comment" {
                        parent.text.push_str(&child.text);
                    }
                    parent.children.push(child);
                }
                (closed, _) => root = closed,
            },
            Event::Text(text) => append(&mut open, &text.xml10_content()),
            // No declaration that we read has an entity; this keeps one that does from passing.
            Event::GeneralRef(_) => append(&mut open, "&"),
            Event::Eof => return root.ok_or_else(|| missing_root(file, open.last(), &at)),
            _ => {}
        }
    }
}

fn cause_of(error: quick_xml::Error) -> String {
    match error {
        // Every error of syntax is something that the file ends inside of.
        quick_xml::Error::Syntax(cause) => format!("truncated: {cause}"),
        other => other.to_string(),
    }
}

/// Why a file that was read to its `end` has no whole root element.
fn missing_root(file: &Input, still_open: Option<&Element>, end: &Place) -> Error {
    if let Some(element) = still_open {
        end.error(format!("truncated: <{}> is never closed", element.name))
    } else if file.text.trim().is_empty() {
        file.place(1).error("the file is empty")
    } else {
        file.place(1).error("not an OpenCL registry: it is not XML")
    }
}

fn append(open: &mut [Element], text: &str) {
    if let Some(element) = open.last_mut() {
        element.text.push_str(text);
    }
}
