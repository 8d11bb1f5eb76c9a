//! `spec/rules.txt`: what the specification requires of answers. The file gives its own syntax.

use super::meanings::Meaning;
use crate::input::{Input, Place, Result};
use std::collections::BTreeMap;

pub struct Rule {
    pub at: Place,
    pub id: String,
    pub sentence: String,
    pub clauses: Vec<Clause>,
}

/// If all `guards` hold, one of the `alternatives` must.
pub struct Clause {
    pub at: Place,
    pub alternatives: Vec<Test>,
    pub guards: Vec<Test>,
}

/// `[not] NAME [OPERATOR VALUE]`
pub struct Test {
    pub is_negated: bool,
    pub name: String,
    pub comparison: Option<(String, String)>,
}

const OPERATORS: [&str; 10] = ["==", "!=", "<", "<=", ">", ">=", "has", "is", "~", "!~"];

pub fn parse(file: &Input) -> Result<Vec<Rule>> {
    let mut rules: Vec<Rule> = Vec::new();
    let mut abbreviations = BTreeMap::new();
    for (text, number) in file.text.lines().zip(1..) {
        let at = file.place(number);
        let words = Vec::from_iter(text.split_whitespace());
        match words[..] {
            [] => {}
            [first, ..] if first.starts_with('#') => {}
            ["let", name, "=", ref rest @ ..] => {
                let words = expand(rest, &abbreviations, &at)?;
                crate::line::insert_once(&mut abbreviations, format!("${name}"), words, &at)?;
            }
            ["rule", id, ref sentence @ ..] => {
                let sentence = Meaning { at: at.clone(), text: sentence.join(" ") };
                sentence.check()?;
                if !id.bytes().all(|c| matches!(c, b'a'..=b'z' | b'0'..=b'9' | b'-')) {
                    return Err(at.error("a rule's id has only small letters, digits and dashes"));
                }
                if rules.iter().any(|rule| rule.id == id) {
                    return Err(at.error(format!("{id} has a line already")));
                }
                rules.push(Rule {
                    at,
                    id: id.into(),
                    sentence: sentence.text,
                    clauses: Vec::new(),
                });
            }
            _ => {
                let clause = Clause::parse(&expand(&words, &abbreviations, &at)?, &at)?;
                let rule =
                    rules.last_mut().ok_or_else(|| at.error("a `rule` line must come first"))?;
                rule.clauses.push(clause);
            }
        }
    }
    match rules.iter().find(|rule| rule.clauses.is_empty()) {
        Some(empty) => Err(empty.at.error(format!("{} requires nothing", empty.id))),
        None => Ok(rules),
    }
}

fn expand<'a>(
    words: &[&'a str],
    abbreviations: &BTreeMap<String, Vec<&'a str>>,
    at: &Place,
) -> Result<Vec<&'a str>> {
    let mut expanded = Vec::new();
    for &word in words {
        match abbreviations.get(word) {
            Some(meaning) => expanded.extend(meaning),
            None if word.starts_with('$') => return Err(at.error(format!("{word} has no `let`"))),
            None => expanded.push(word),
        }
    }
    Ok(expanded)
}

impl Clause {
    fn parse(words: &[&str], at: &Place) -> Result<Self> {
        let tests = |words: &[&str], joint: &str| -> Result<Vec<Test>> {
            words.split(|word| *word == joint).map(|words| Test::parse(words, at)).collect()
        };
        let (required, guards) = match words.iter().position(|word| *word == "if") {
            Some(index) => (&words[..index], tests(&words[index + 1..], "and")?),
            None => (words, Vec::new()),
        };
        Ok(Self { at: at.clone(), alternatives: tests(required, "or")?, guards })
    }
}

impl Test {
    fn parse(words: &[&str], at: &Place) -> Result<Self> {
        let is_negated = words.first() == Some(&"not");
        let (name, comparison) = match words[usize::from(is_negated)..] {
            [name] => (name, None),
            [name, operator, value] if OPERATORS.contains(&operator) => {
                (name, Some((operator.to_owned(), value.to_owned())))
            }
            _ => {
                let found = words.join(" ");
                return Err(at.error(format!("expected NAME or KEY OPERATOR VALUE, not `{found}`")));
            }
        };
        Ok(Self { is_negated, name: name.to_owned(), comparison })
    }

    /// As `check` reads it.
    pub fn text(&self) -> String {
        let not = if self.is_negated { "not " } else { "" };
        match &self.comparison {
            Some((operator, value)) => format!("{not}{} {operator} {value}", self.name),
            None => format!("{not}{}", self.name),
        }
    }
}
