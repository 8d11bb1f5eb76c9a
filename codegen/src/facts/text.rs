//! Facts as lines of text, the form of `facts.txt`, `retired.txt` and `extra-facts.txt`.

use super::{Command, Constant, Fact, Facts, Function, Kind, Member};
use crate::c;
use crate::input::{Input, Place, Result};
use crate::line::{self, Line};

impl Facts {
    pub fn parse(file: &Input) -> Result<Facts> {
        let mut facts = Facts::default();
        line::for_each(file, |line| facts.add_line(line))?;
        Ok(facts)
    }

    fn add_line(&mut self, line: &mut Line) -> Result<()> {
        let word = line.word("the kind")?;
        let name = line.name("the name")?;
        if word == "function" {
            let returns = line.word("the return type")?;
            let parameters = parse_members(&line.rest(), &line.at)?;
            self.functions.insert(name, Function { returns, parameters });
            return Ok(());
        }
        let origins = line.names("origins")?;
        let kind = match word.as_str() {
            "command" => Kind::Command(Command {
                key_type: line.name("the type of its keys")?,
                input: parse_members(&line.list("input"), &line.at)?,
                subject: parse_members(&line.rest(), &line.at)?,
            }),
            "constant" => Kind::Constant(Constant {
                value: c::number(&line.word("the value")?, &line.at)?,
                groups: line.names("groups")?.into_iter().collect(),
                deprecated: line.names("deprecated")?.pop(),
            }),
            "extension" => Kind::Extension,
            "struct" => Kind::Struct(parse_members(&line.rest(), &line.at)?),
            "typedef" => Kind::Typedef(line.word("the type")?),
            _ => return Err(line.at.error(format!("`{word}` is not a kind of fact"))),
        };
        self.add(&name, &line.at, kind)?.origins.extend(origins);
        Ok(())
    }

    /// One line for each fact, sorted.
    pub fn to_text(&self) -> String {
        let mut lines = Vec::new();
        for (name, fact) in &self.items {
            lines.push(fact_words(name, fact).join(" ") + "\n");
        }
        for (name, function) in &self.functions {
            let mut words = vec![format!("function {name} {}", quoted(function.returns.clone()))];
            words.extend(member_words(&function.parameters));
            lines.push(words.join(" ") + "\n");
        }
        lines.sort();
        lines.concat()
    }
}

fn fact_words(name: &str, fact: &Fact) -> Vec<String> {
    let mut words = Vec::new();
    match &fact.kind {
        Kind::Command(command) => {
            words.push(format!("command {name} {}", command.key_type));
            words.extend(member_words(&command.subject));
            words.extend(option("input", &member_words(&command.input)));
        }
        Kind::Constant(constant) => {
            words.push(format!("constant {name} {}", c::to_literal(constant.value)));
            words.extend(option("groups", &constant.groups));
            words.extend(option("deprecated", &constant.deprecated));
        }
        Kind::Extension => words.push(format!("extension {name}")),
        Kind::Struct(members) => {
            words.push(format!("struct {name}"));
            words.extend(member_words(members));
        }
        Kind::Typedef(base) => words.push(format!("typedef {name} {base}")),
    }
    words.extend(option("origins", &fact.origins));
    words
}

/// `name=a,b`, or nothing if there are no values.
fn option<'a>(name: &str, values: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let values: Vec<&str> = values.into_iter().map(String::as_str).collect();
    if values.is_empty() { None } else { Some(format!("{name}={}", values.join(","))) }
}

fn member_words(members: &[Member]) -> Vec<String> {
    members.iter().map(|member| quoted(format!("{}:{}", member.c_type, member.name))).collect()
}

/// The space after `const` is the only character of a type that needs quotes.
fn quoted(word: String) -> String {
    if word.contains(' ') { format!("\"{word}\"") } else { word }
}

fn parse_members(words: &[String], at: &Place) -> Result<Vec<Member>> {
    let mut members = Vec::new();
    for word in words {
        let Some((c_type, name)) = word.split_once(':') else {
            return Err(at.error(format!("`{word}` is not TYPE:NAME")));
        };
        members.push(Member { c_type: c_type.to_owned(), name: c::identifier(name, at)? });
    }
    Ok(members)
}
