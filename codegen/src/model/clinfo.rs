//! clinfo's labels and spellings, with each name resolved to a key or a type of the bindings.

use super::commands::Command;
use super::prose::Literal;
use super::references::{KeyRef, References};
use super::types::Named;
use crate::c;
use crate::input::{Place, Result};
use crate::spec::clinfo::{self as spec, Form};
use serde::Serialize;
use std::collections::BTreeMap;

/// The commands whose keys clinfo prints. It lists one key of a kernel among the device's.
const COMMANDS: [&str; 4] = [
    "clGetPlatformInfo",
    "clGetDeviceInfo",
    "clGetICDLoaderInfoOCLICD",
    "clGetKernelWorkGroupInfo",
];

#[derive(Default, Serialize)]
pub struct Clinfo {
    tools: Vec<Tool>,
    /// Each C name of each key, sorted. `--raw` has them for labels.
    c_names: Vec<(String, KeyRef)>,
    /// Types are by their Rust names.
    names_under: Vec<(String, Literal)>,
    high_first: Vec<String>,
    never_empty: Vec<String>,
}

#[derive(Serialize)]
struct Tool {
    name: String,
    /// Both are sorted.
    labels: Vec<(Literal, Label)>,
    words: Vec<(Literal, Vec<Constant>)>,
    first: Vec<KeyRef>,
    unclear: Vec<KeyRef>,
}

#[derive(Default, Serialize)]
struct Label {
    variant: &'static str,
    /// `None` for a value that is passed over.
    keys: Vec<Option<KeyRef>>,
    constants: Vec<Constant>,
    rows: u32,
    /// Its rank in the order of printing, and that of the last row that may follow it.
    position: Option<(usize, Option<usize>)>,
}

/// A number, with the Rust name of its type unless it fits any.
#[derive(Serialize)]
struct Constant {
    of: Option<String>,
    value: String,
}

struct Resolver<'a> {
    references: &'a References<'a>,
    commands: Vec<&'a Command>,
}

pub fn resolve(spec: &spec::Clinfo, references: &References) -> Result<Clinfo> {
    let resolver = Resolver { references, commands: references.commands(&COMMANDS) };
    let mut clinfo = Clinfo::default();
    for tool in &spec.tools {
        clinfo.tools.push(resolver.tool(tool)?);
    }
    let mut c_names = BTreeMap::new();
    for command in &resolver.commands {
        for key in &command.keys {
            let names = key.names.iter().map(|name| name.c_name.clone());
            c_names.extend(names.map(|name| (name, KeyRef::new(command, key))));
        }
    }
    clinfo.c_names = c_names.into_iter().collect();
    for spelling in &spec.spellings {
        let Some(named) = references.named_type(&spelling.c_type, &spelling.at)? else { continue };
        let name = named.name.clone();
        match &spelling.form {
            Form::NamesUnder(field) => clinfo.names_under.push((name, field.clone().into())),
            Form::HighFirst => clinfo.high_first.push(name),
            Form::NeverEmpty => clinfo.never_empty.push(name),
        }
    }
    Ok(clinfo)
}

/// A label's rank, and that of the next row which its platform or device always has.
fn position(tool: &spec::Tool, text: &str) -> Option<(usize, Option<usize>)> {
    let opens = |text: &String| match &tool.labels[text].1 {
        spec::Label::Keys(keys) => tool.first.iter().any(|(_, key)| keys.contains(key)),
        _ => false,
    };
    let rank = tool.order.iter().position(|(label, _)| label == text)?;
    let later = tool.order.iter().enumerate().skip(rank + 1);
    let mut of_same_object = later.take_while(|(_, (label, _))| !opens(label));
    Some((rank, of_same_object.find(|(_, (_, is_always))| *is_always).map(|(rank, _)| rank)))
}

impl Resolver<'_> {
    fn tool(&self, tool: &spec::Tool) -> Result<Tool> {
        let mut labels = Vec::new();
        for (text, (at, label)) in &tool.labels {
            if let Some(label) = self.label(label, at)? {
                labels
                    .push((text.clone().into(), Label { position: position(tool, text), ..label }));
            }
        }
        let mut words = Vec::new();
        for (word, (at, names)) in &tool.words {
            words.push((word.clone().into(), self.constants(names, at)?));
        }
        let mut unclear = Vec::new();
        for (at, name) in &tool.unclear {
            unclear.extend(self.key(name, at)?);
        }
        let mut first = Vec::new();
        for (at, name) in &tool.first {
            first.extend(self.key(name, at)?);
        }
        Ok(Tool { name: tool.name.to_ascii_uppercase(), labels, words, first, unclear })
    }

    /// `None` if this revision lacks one of its keys.
    fn label(&self, line: &spec::Label, at: &Place) -> Result<Option<Label>> {
        let mut label = Label::default();
        let (variant, names) = match line {
            spec::Label::Keys(keys) => ("Keys", Vec::from_iter(keys)),
            spec::Label::Table { key, rows } => {
                label.rows = *rows;
                ("Table", vec![key])
            }
            spec::Label::Bit(names) => {
                label.constants = self.constants(names, at)?;
                ("Bit", Vec::new())
            }
            spec::Label::Items { key, count } => ("Items", vec![key, count]),
            spec::Label::Ranges(key) => ("Ranges", vec![key]),
            spec::Label::Pci(keys) => ("Pci", Vec::from_iter(keys)),
            spec::Label::Plain(variant) => (*variant, Vec::new()),
        };
        for name in names {
            if name == "-" {
                label.keys.push(None);
                continue;
            }
            let Some(key) = self.key(name, at)? else { return Ok(None) };
            label.keys.push(Some(key));
        }
        Ok(Some(Label { variant, ..label }))
    }

    fn key(&self, name: &str, at: &Place) -> Result<Option<KeyRef>> {
        let found = self.references.key(name, &self.commands, at)?;
        Ok(found.map(|(command, key)| KeyRef::new(command, key)))
    }

    fn constants(&self, names: &[String], at: &Place) -> Result<Vec<Constant>> {
        let mut constants = Vec::new();
        for name in names {
            if let Some(number) = c::integer(name) {
                constants.push(Constant { of: None, value: c::to_literal(number) });
                continue;
            }
            for (Named { name, .. }, value) in self.references.constant(name, at)? {
                constants.push(Constant { of: Some(name.clone()), value: value.literal.clone() });
            }
        }
        Ok(constants)
    }
}
