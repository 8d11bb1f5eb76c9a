//! `spec/clinfo/`: how clinfo labels and spells what it prints. Each file gives its own syntax.

use super::SpecFiles;
use crate::c;
use crate::input::{Place, Result};
use crate::line::{self, Line};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Clinfo {
    pub tools: Vec<Tool>,
    pub spellings: Vec<Spelling>,
}

/// One of the programs that are named clinfo.
#[derive(Default)]
pub struct Tool {
    pub name: String,
    pub labels: BTreeMap<String, (Place, Label)>,
    /// The constants or numbers that each word may stand for.
    pub words: BTreeMap<String, (Place, Vec<String>)>,
    pub first: Vec<(Place, String)>,
    /// The labels that have a place, in the order of printing, and whether each is always printed.
    pub order: Vec<(String, bool)>,
    /// The keys of whose values the tool hides a part.
    pub unclear: Vec<(Place, String)>,
}

/// What a label means. Keys and constants are by their C names.
pub enum Label {
    Keys(Vec<String>),
    Table {
        key: String,
        rows: u32,
    },
    Bit(Vec<String>),
    Items {
        key: String,
        count: String,
    },
    Ranges(String),
    Pci([String; 3]),
    /// A variant that has no fields.
    Plain(&'static str),
}

pub struct Spelling {
    pub at: Place,
    pub c_type: String,
    pub form: Form,
}

pub enum Form {
    NamesUnder(String),
    HighFirst,
    NeverEmpty,
}

impl Clinfo {
    pub fn parse(files: &SpecFiles) -> Result<Self> {
        let mut clinfo = Self::default();
        line::for_each(&files.get("spec/clinfo/labels.txt"), |line| {
            let form = line.word("the kind of line")?;
            if form == "tool" {
                clinfo.tools.push(Tool { name: line.name("the tool")?, ..Tool::default() });
                return Ok(());
            }
            match clinfo.tools.last_mut() {
                Some(tool) => tool.add(&form, line),
                None => Err(line.at.error("a `tool` line must come first")),
            }
        })?;
        line::for_each(&files.get("spec/clinfo/spelling.txt"), |line| {
            let (form, c_type) = (line.word("the kind of line")?, line.name("the type")?);
            let form = match form.as_str() {
                "names" => Form::NamesUnder(line.word("the field")?),
                "high-first" => Form::HighFirst,
                "never-empty" => Form::NeverEmpty,
                _ => return Err(line.at.error(format!("no line starts with `{form}`"))),
            };
            clinfo.spellings.push(Spelling { at: line.at.clone(), c_type, form });
            Ok(())
        })?;
        Ok(clinfo)
    }
}

impl Tool {
    fn add(&mut self, form: &str, line: &mut Line) -> Result<()> {
        let at = line.at.clone();
        match form {
            "first" => self.first.extend(line.rest().into_iter().map(|key| (at.clone(), key))),
            "unclear" => self.unclear.extend(line.rest().into_iter().map(|key| (at.clone(), key))),
            "word" => {
                let word = line.word("the word")?;
                line::insert_once(&mut self.words, word, (at.clone(), line.rest()), &at)?;
            }
            _ => self.add_labels(form, line)?,
        }
        Ok(())
    }

    fn add_labels(&mut self, form: &str, line: &mut Line) -> Result<()> {
        let is_always = line.flag("always");
        let has_place =
            !line.flag("anywhere") && !["bit", "platforms", "devices", "aside"].contains(&form);
        let texts = if form == "skip" { line.rest() } else { vec![line.word("the label")?] };
        for text in texts {
            if has_place {
                self.order.push((text.clone(), is_always));
            }
            let label = (line.at.clone(), Label::parse(form, line)?);
            line::insert_once(&mut self.labels, text, label, &line.at)?;
        }
        Ok(())
    }
}

impl Label {
    fn parse(form: &str, line: &mut Line) -> Result<Self> {
        Ok(match form {
            "key" => Label::Keys(line.rest()),
            "bit" => Label::Bit(line.rest()),
            "table" => {
                let key = line.name("the key")?;
                let rows = c::number(&line.word("the number of rows")?, &line.at)?.try_into();
                Label::Table { key, rows: rows.map_err(|_| line.at.error("that is no count"))? }
            }
            "items" => Label::Items { key: line.name("the key")?, count: line.name("the count")? },
            "ranges" => Label::Ranges(line.name("the key")?),
            "pci" => Label::Pci([
                line.name("the bus")?,
                line.name("the slot")?,
                line.name("the domain")?,
            ]),
            "platforms" => Label::Plain("PlatformCount"),
            "devices" => Label::Plain("DeviceCount"),
            "aside" => Label::Plain("Aside"),
            "skip" => Label::Plain("Skip"),
            _ => return Err(line.at.error(format!("no line starts with `{form}`"))),
        })
    }
}
