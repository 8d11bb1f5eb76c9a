//! The hand-written files of `spec/`: what cl.xml does not say.

use crate::facts::Facts;
use crate::input::{Input, Place, Result};
use crate::line::{self, Line};
use std::collections::BTreeMap;

/// The text of each file in `spec/`.
#[derive(Debug, Clone)]
pub struct SpecFiles {
    /// `commands.txt`
    pub commands: Input,
    /// `extra-facts.txt`
    pub extra_facts: Input,
    /// `keys.txt`
    pub keys: Input,
    /// `overview.txt`
    pub overview: Input,
    /// `types.txt`
    pub types: Input,
}

#[derive(Default)]
pub(crate) struct Spec {
    pub commands: BTreeMap<String, CommandLine>,
    pub extra_facts: Facts,
    pub keys: Vec<KeyLine>,
    pub overview: Overview,
    pub types: BTreeMap<String, TypeLine>,
    pub properties: BTreeMap<String, PropertyLine>,
}

#[derive(Default)]
pub(crate) struct CommandLine {
    pub prefixes: Vec<String>,
    pub caller_supplies_function: bool,
}

pub(crate) struct KeyLine {
    pub at: Place,
    pub key_type: String,
    /// The name that dumps use, then its known aliases.
    pub names: Vec<String>,
    pub returns: Returns,
    /// What the specification's table says, where we know better.
    pub documented: Option<String>,
    /// A variant of `cl_info::Unit`.
    pub unit: Option<&'static str>,
    pub separator: Option<char>,
    pub valid_if: Option<String>,
    pub fetch: Option<Fetch>,
    pub pairs: bool,
    pub zero_ended: bool,
    pub large: bool,
    pub varies: bool,
    pub identifies: bool,
    /// The alias by which clinfo prints it.
    pub clinfo: Option<String>,
}

pub(crate) enum Returns {
    Type(String),
    Unknown { reason: String },
    NotAKey,
}

pub(crate) enum Fetch {
    Offer(i128),
    Count(String),
    Sizes(String),
}

#[derive(Default)]
pub(crate) struct TypeLine {
    pub prefixes: Vec<String>,
    pub values: Vec<String>,
}

pub(crate) struct PropertyLine {
    pub at: Place,
    pub c_type: String,
    pub until: Option<i128>,
}

#[derive(Default)]
pub(crate) struct Overview {
    pub spellings: Vec<String>,
    pub vendors: Vec<String>,
    pub rows: BTreeMap<String, Row>,
}

pub(crate) struct Row {
    pub rank: usize,
    pub section: String,
    pub label: Option<String>,
}

const UNITS: [(&str, &str); 8] = [
    ("bits", "Bits"),
    ("bytes", "Bytes"),
    ("celsius", "Celsius"),
    ("hex", "Hex"),
    ("KiB", "Kibibytes"),
    ("MHz", "Megahertz"),
    ("ns", "Nanoseconds"),
    ("pixels", "Pixels"),
];

impl Spec {
    pub fn parse(files: &SpecFiles) -> Result<Self> {
        let mut spec = Spec { extra_facts: Facts::parse(&files.extra_facts)?, ..Spec::default() };
        line::for_each(&files.commands, |line| spec.add_command(line))?;
        line::for_each(&files.keys, |line| spec.add_key(line))?;
        line::for_each(&files.types, |line| spec.add_type(line))?;
        let mut section = String::new();
        line::for_each(&files.overview, |line| spec.overview.add(line, &mut section))?;
        Ok(spec)
    }

    fn add_command(&mut self, line: &mut Line) -> Result<()> {
        let key_type = line.name("the type of key")?;
        let command = CommandLine {
            prefixes: line.names("prefix")?,
            caller_supplies_function: line.choice("lookup", &[("caller", ())])?.is_some(),
        };
        insert_once(&mut self.commands, key_type, command, &line.at)
    }

    fn add_key(&mut self, line: &mut Line) -> Result<()> {
        let key_type = line.name("the type of key")?;
        let name = line.name("the key's name")?;
        let returns = match line.word("the return type")?.as_str() {
            "-" => Returns::NotAKey,
            "?" => match line.option("reason") {
                Some(reason) => Returns::Unknown { reason },
                None => return Err(line.at.error("`?` needs a reason=\"...\"")),
            },
            c_type => Returns::Type(c_type.to_owned()),
        };
        // A second way to fetch is left on the line, and so refused.
        let mut fetch = line.number("offer")?.map(Fetch::Offer);
        fetch = fetch.or_else(|| line.option("count").map(Fetch::Count));
        fetch = fetch.or_else(|| line.option("sizes").map(Fetch::Sizes));
        self.keys.push(KeyLine {
            at: line.at.clone(),
            key_type,
            names: [vec![name], line.names("alias")?].concat(),
            returns,
            documented: line.option("documented"),
            unit: line.choice("unit", &UNITS)?,
            separator: line.choice("split", &[("spaces", ' '), ("semicolons", ';')])?,
            valid_if: line.option("valid-if"),
            fetch,
            pairs: line.flag("pairs"),
            zero_ended: line.flag("zero-ended"),
            large: line.flag("large"),
            varies: line.flag("varies"),
            identifies: line.flag("identifies"),
            clinfo: line.option("clinfo"),
        });
        Ok(())
    }

    fn add_type(&mut self, line: &mut Line) -> Result<()> {
        let (kind, name) = (line.word("the kind")?, line.name("the name")?);
        match kind.as_str() {
            "type" => {
                let (prefixes, values) = (line.names("prefix")?, line.names("values")?);
                let new = TypeLine { prefixes, values };
                insert_once(&mut self.types, name, new, &line.at)
            }
            "property" => {
                let new = PropertyLine {
                    at: line.at.clone(),
                    c_type: line.word("the type")?,
                    until: line.number("until")?,
                };
                insert_once(&mut self.properties, name, new, &line.at)
            }
            _ => Err(line.at.error("a line starts with `type` or `property`")),
        }
    }
}

impl Overview {
    fn add(&mut self, line: &mut Line, section: &mut String) -> Result<()> {
        match line.name("the key")?.as_str() {
            "spelling" => self.spellings.extend(line.rest()),
            "vendors" => self.vendors.extend(line.rest()),
            "section" => *section = line.word("the title")?,
            key => {
                let row =
                    Row { rank: self.rows.len(), section: section.clone(), label: line.next() };
                insert_once(&mut self.rows, key.to_owned(), row, &line.at)?;
            }
        }
        Ok(())
    }
}

fn insert_once<T>(map: &mut BTreeMap<String, T>, name: String, value: T, at: &Place) -> Result<()> {
    match map.insert(name.clone(), value) {
        None => Ok(()),
        Some(_) => Err(at.error(format!("{name} has a line already"))),
    }
}
