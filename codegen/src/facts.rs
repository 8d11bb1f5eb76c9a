//! What the generator keeps of cl.xml, and its text form: `spec/facts.txt`.

use crate::input::{Input, Place, Result};
use crate::{c, line};
use std::collections::BTreeSet;
use std::collections::btree_map::{BTreeMap, Entry};

/// Facts by their C name.
#[derive(Clone, Default)]
pub struct Facts(BTreeMap<String, Fact>);

#[derive(Clone)]
pub struct Fact {
    pub at: Place,
    pub kind: Kind,
    /// The core versions (`CL_VERSION_1_2`) and extensions that require it.
    pub origins: BTreeSet<String>,
    /// False for what only `spec/extra-facts.txt` knows.
    pub registered: bool,
}

#[derive(Clone)]
pub enum Kind {
    Command(Command),
    Constant(Constant),
    Extension,
    Struct(Vec<Member>),
    Typedef(String),
}

#[derive(Clone)]
pub struct Command {
    /// The type of `param_name`.
    pub key_type: String,
    /// The parameters before `param_name`.
    pub subject: Vec<Member>,
    /// The parameters between `param_name` and `param_value_size`.
    pub input: Vec<Member>,
}

#[derive(Clone)]
pub struct Constant {
    pub value: i128,
    /// The types and blocks that the registry files it under.
    pub groups: BTreeSet<String>,
    /// The core version that deprecated it.
    pub deprecated: Option<String>,
}

#[derive(Clone)]
pub struct Member {
    pub c_type: String,
    pub name: String,
}

impl Facts {
    pub fn get(&self, name: &str) -> Option<&Fact> {
        self.0.get(name)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Fact> {
        self.0.get_mut(name)
    }

    pub fn constants(&self) -> impl Iterator<Item = (&str, &Fact, &Constant)> {
        self.0.iter().filter_map(|(name, fact)| match &fact.kind {
            Kind::Constant(constant) => Some((name.as_str(), fact, constant)),
            _ => None,
        })
    }

    pub fn commands(&self) -> impl Iterator<Item = (&str, &Fact, &Command)> {
        self.0.iter().filter_map(|(name, fact)| match &fact.kind {
            Kind::Command(command) => Some((name.as_str(), fact, command)),
            _ => None,
        })
    }

    pub fn extensions(&self) -> impl Iterator<Item = &String> {
        self.0.iter().filter(|(_, fact)| matches!(fact.kind, Kind::Extension)).map(|(name, _)| name)
    }

    pub fn value(&self, name: &str) -> Option<i128> {
        match &self.get(name)?.kind {
            Kind::Constant(constant) => Some(constant.value),
            _ => None,
        }
    }

    pub fn add(&mut self, name: &str, at: &Place, kind: Kind) -> Result<&mut Fact> {
        match self.0.entry(c::identifier(name, at)?) {
            Entry::Occupied(first) => {
                let first = &first.get().at;
                Err(at.error(format!("name clash: {name} is also defined at {first}")))
            }
            Entry::Vacant(slot) => Ok(slot.insert(Fact {
                at: at.clone(),
                kind,
                origins: BTreeSet::new(),
                registered: true,
            })),
        }
    }

    /// These facts, and those of `extra` that they lack.
    pub fn with_extra(&self, extra: &Facts) -> Facts {
        let mut all = extra.0.clone();
        all.values_mut().for_each(|fact| fact.registered = false);
        all.extend(self.0.clone());
        Facts(all)
    }

    pub fn parse(file: &Input) -> Result<Facts> {
        let mut facts = Facts::default();
        line::for_each(file, |line| {
            let (word, name) = (line.word("the kind")?, line.name("the name")?);
            let origins = line.names("origins")?;
            let kind = match word.as_str() {
                "command" => Kind::Command(Command {
                    key_type: line.name("the type of its keys")?,
                    input: {
                        let input = line.option("input").unwrap_or_default();
                        parse_members(input.split_terminator(','), &line.at)?
                    },
                    subject: parse_members(line.rest(), &line.at)?,
                }),
                "constant" => Kind::Constant(Constant {
                    value: c::number(&line.word("the value")?, &line.at)?,
                    groups: line.names("groups")?.into_iter().collect(),
                    deprecated: line.names("deprecated")?.pop(),
                }),
                "extension" => Kind::Extension,
                "struct" => Kind::Struct(parse_members(line.rest(), &line.at)?),
                "typedef" => Kind::Typedef(line.word("the type")?),
                _ => return Err(line.at.error(format!("`{word}` is not a kind of fact"))),
            };
            facts.add(&name, &line.at, kind)?.origins.extend(origins);
            Ok(())
        })?;
        Ok(facts)
    }

    /// One sorted line for each fact.
    pub fn to_text(&self) -> String {
        let lines = self.0.iter().map(|(name, fact)| fact.to_line(name) + "\n");
        lines.collect::<BTreeSet<_>>().into_iter().collect()
    }
}

impl Fact {
    pub fn to_line(&self, name: &str) -> String {
        let spelt = |members: &[Member]| -> Vec<String> {
            let pairs = members.iter().map(|m| format!("{}:{}", m.c_type, m.name));
            pairs.collect()
        };
        let mut words = Vec::new();
        match &self.kind {
            Kind::Command(command) => {
                words.push(format!("command {name} {}", command.key_type));
                words.extend(spelt(&command.subject));
                words.extend(option("input", &spelt(&command.input)));
            }
            Kind::Constant(constant) => {
                words.push(format!("constant {name} {}", literal(constant.value)));
                words.extend(option("groups", &constant.groups));
                words.extend(option("deprecated", &constant.deprecated));
            }
            Kind::Extension => words.push(format!("extension {name}")),
            Kind::Struct(members) => {
                words.push(format!("struct {name}"));
                words.extend(spelt(members));
            }
            Kind::Typedef(base) => words.push(format!("typedef {name} {base}")),
        }
        words.extend(option("origins", &self.origins));
        words.join(" ")
    }
}

/// A number as both `spec/` and Rust read it.
pub fn literal(value: i128) -> String {
    match value {
        ..10 => value.to_string(),
        _ => format!("{value:#X}"),
    }
}

fn option<'a>(name: &str, values: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let values: Vec<_> = values.into_iter().map(String::as_str).collect();
    (!values.is_empty()).then(|| format!("{name}={}", values.join(",")))
}

fn parse_members(words: impl IntoIterator<Item: AsRef<str>>, at: &Place) -> Result<Vec<Member>> {
    let member = |word: &str| {
        let pair = word.split_once(':');
        let (c_type, name) = pair.ok_or_else(|| at.error(format!("`{word}` is not TYPE:NAME")))?;
        let (c_type, name) = (c_type.to_owned(), c::identifier(name, at)?);
        Ok(Member { c_type, name })
    };
    words.into_iter().map(|w| member(w.as_ref())).collect()
}
