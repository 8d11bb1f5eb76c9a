//! The hand-written files of `spec/`: what cl.xml does not say.

pub mod clinfo;
mod keys;
mod meanings;
mod overview;
pub mod rules;

use crate::input::{Input, Place, Result};
use crate::line::{self, Line};
pub use keys::{Fetch, KeyLine, Returns};
pub use meanings::Meanings;
pub use overview::Overview;
use std::collections::{BTreeMap, BTreeSet};

pub const COMMANDS: &str = "spec/commands.txt";
pub const EXTRA_FACTS: &str = "spec/extra-facts.txt";
pub const KEYS: &str = "spec/keys.txt";
pub const TYPES: &str = "spec/types.txt";

/// The text of the files in `spec/`, by their paths from the repository's root.
#[derive(Debug, Clone, Default)]
pub struct SpecFiles(BTreeMap<String, Input>);

impl SpecFiles {
    /// Adds a file, in place of any with the same path.
    pub fn insert(&mut self, file: Input) {
        self.0.insert(file.path().to_owned(), file);
    }

    /// A file that is not there is empty.
    pub(crate) fn get(&self, path: &str) -> Input {
        self.0.get(path).cloned().unwrap_or_else(|| Input::new(path, ""))
    }

    pub(crate) fn append(&mut self, path: &str, line: &str) {
        let mut file = self.get(path);
        file.text = format!("{}\n{line}\n", file.text.trim_end());
        self.insert(file);
    }

    fn in_folder(&self, folder: &str) -> impl Iterator<Item = &Input> {
        self.0.values().filter(move |file| file.path().starts_with(folder))
    }
}

#[derive(Default)]
pub struct Spec {
    pub clinfo: clinfo::Clinfo,
    /// By the type of their keys.
    pub commands: BTreeMap<String, CommandLine>,
    /// The names that dumps have used so far. A key with no line keeps its own.
    pub dump_names: BTreeSet<String>,
    pub functions: BTreeMap<String, FunctionLine>,
    pub keys: Vec<KeyLine>,
    pub meanings: Meanings,
    pub overview: Overview,
    pub properties: BTreeMap<String, PropertyLine>,
    pub rules: Vec<rules::Rule>,
    pub types: BTreeMap<String, TypeLine>,
}

#[derive(Default)]
pub struct CommandLine {
    pub prefixes: Vec<String>,
    pub caller_supplies_function: bool,
    /// The name of its safe method, where the usual rule gives another.
    pub method: Option<String>,
    /// The error by which it says that it has no answers, and nothing is wrong.
    pub absent: Option<String>,
    /// What the parameters are, by their C names, where their types do not say.
    pub parameters: BTreeMap<String, &'static str>,
}

/// What a parameter may be. The template of the safe methods has the code for each.
const PARAMETER_KINDS: &[&str] = &[
    "address",
    "arg-index",
    "image-format",
    "image-size",
    "null",
    "optional-device",
    "optional-image-description",
    "optional-image-format",
    "sub-group-input",
];

pub struct FunctionLine {
    pub at: Place,
    pub slot: Option<i128>,
}

#[derive(Default)]
pub struct TypeLine {
    pub prefixes: Vec<String>,
    pub values: Vec<String>,
    /// Whether a negative value is an error code.
    pub or_error: bool,
}

pub struct PropertyLine {
    pub at: Place,
    pub c_type: String,
    pub until: Option<i128>,
}

impl Spec {
    pub fn parse(files: &SpecFiles, dump_names: BTreeSet<String>) -> Result<Self> {
        let mut spec = Spec {
            clinfo: clinfo::Clinfo::parse(files)?,
            rules: rules::parse(&files.get("spec/rules.txt"))?,
            dump_names,
            overview: Overview::parse(&files.get("spec/overview.txt"))?,
            ..Spec::default()
        };
        line::for_each(&files.get(COMMANDS), |line| spec.add_command(line))?;
        line::for_each(&files.get("spec/functions.txt"), |line| spec.add_function(line))?;
        line::for_each(&files.get(TYPES), |line| spec.add_type(line))?;
        line::for_each(&files.get(KEYS), |line| {
            spec.keys.push(KeyLine::parse(line)?);
            Ok(())
        })?;
        for file in files.in_folder("spec/meanings/") {
            spec.meanings.add_file(file)?;
        }
        Ok(spec)
    }

    fn add_command(&mut self, line: &mut Line) -> Result<()> {
        let key_type = line.name("the type of key")?;
        let mut parameters = BTreeMap::new();
        for &kind in PARAMETER_KINDS {
            parameters.extend(line.names(kind)?.into_iter().map(|name| (name, kind)));
        }
        let command = CommandLine {
            parameters,
            method: line.names("method")?.pop(),
            absent: line.names("absent")?.pop(),
            prefixes: line.names("prefix")?,
            caller_supplies_function: line.choice("lookup", &[("caller", ())])?.is_some(),
        };
        line::insert_once(&mut self.commands, key_type, command, &line.at)
    }

    fn add_function(&mut self, line: &mut Line) -> Result<()> {
        let name = line.name("the function")?;
        let function = FunctionLine { at: line.at.clone(), slot: line.number("slot")? };
        if let Some(slot) = function.slot
            && (slot < 0 || self.functions.values().any(|other| other.slot == Some(slot)))
        {
            return Err(line.at.error(format!("slot {slot} is not free")));
        }
        line::insert_once(&mut self.functions, name, function, &line.at)
    }

    fn add_type(&mut self, line: &mut Line) -> Result<()> {
        let kind = line.word("the kind")?;
        let name = line.name("the name")?;
        match kind.as_str() {
            "type" => {
                // Several lines add up, so that regen never has to edit one.
                let known = self.types.entry(name).or_default();
                known.prefixes.extend(line.names("prefix")?);
                known.or_error |= line.flag("or-error");
                known.values.extend(line.names("values")?);
                Ok(())
            }
            "property" => {
                let new = PropertyLine {
                    at: line.at.clone(),
                    c_type: line.word("the type")?,
                    until: line.number("until")?,
                };
                line::insert_once(&mut self.properties, name, new, &line.at)
            }
            _ => Err(line.at.error("a line starts with `type` or `property`")),
        }
    }
}
