//! What a key, an error code, a constant or an extension means, and the export of them all.

mod entry;
mod lookup;
mod options;
mod view;

use cl_keys::rules::RULES;
use cl_machine::{Error, json};
use entry::{Entry, EntryKind, Requirement};
use lookup::Glossary;
use serde::Serialize;

/// What [`explain`] found.
#[derive(Debug)]
pub struct Explanation {
    /// One for each term that was given.
    found: Vec<Found>,
}

/// What one term found.
#[derive(Debug)]
struct Found {
    /// The extension, constant, command or type that was asked for. The matches are then its keys.
    subject: Option<Entry>,
    matches: Vec<Entry>,
}

/// A word of the program's own that can be explained too.
#[derive(Debug)]
pub struct Topic(Entry);

/// Every key, error code, constant, extension and feature. `Display` lists them in short.
#[derive(Debug, Serialize)]
pub struct Export {
    registry: &'static str,
    matches: Vec<Entry>,
    commands: Vec<Entry>,
    types: Vec<Entry>,
    rules: Vec<Requirement>,
}

/// Looks up a key, an error code, a constant, an extension, an OpenCL C feature, a type or a
/// `clGet*Info` command: by its name, its number, a part of its name, or words of its meaning.
/// `spirv:9` is a SPIR-V capability. Several names or numbers are each looked up.
///
/// ```
/// let found = cl_query::explain("free memory")?;
/// assert!(found.to_string().starts_with("CL_DEVICE_GLOBAL_FREE_MEMORY_AMD"));
/// # Ok::<(), cl_machine::Error>(())
/// ```
pub fn explain(term: &str) -> Result<Explanation, Error> {
    explain_with(term, Vec::new())
}

/// As [`explain`], which then also knows the `topics`.
pub fn explain_with(term: &str, topics: Vec<Topic>) -> Result<Explanation, Error> {
    let glossary = Glossary::new(topics.into_iter().map(|topic| topic.0).collect());
    Ok(Explanation { found: glossary.look_up(term)? })
}

impl Explanation {
    /// As `clinfo-gen explain --json` prints it.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Json<'a> {
            matches: Vec<&'a Entry>,
        }
        // Scripts take the first match of an extension or a constant for a key, so those come last.
        let entries =
            self.found.iter().flat_map(|found| found.matches.iter().chain(&found.subject));
        json::pretty(&Json { matches: entries.collect() })
    }
}

impl Topic {
    /// The id of one of the doctor's findings.
    pub fn finding(id: &str, meaning: &str) -> Self {
        let entry = Entry::new(EntryKind::Finding, id, Some(meaning));
        Self(Entry {
            c_type: Some("a finding of `clinfo-gen doctor`, which gives the fix"),
            ..entry
        })
    }

    pub fn subcommand(name: &str, meaning: &str) -> Self {
        let entry = Entry::new(EntryKind::Subcommand, name, Some(meaning));
        Self(Entry { c_type: Some("a subcommand, whose --help has options and examples"), ..entry })
    }
}

impl Export {
    pub fn from_table() -> Self {
        Self {
            registry: cl_info::REGISTRY,
            matches: entry::all(),
            commands: entry::commands(),
            types: entry::types(),
            rules: RULES.iter().map(Requirement::new).collect(),
        }
    }

    /// As `clinfo-gen explain --all --json` prints it.
    pub fn to_json(&self) -> String {
        json::pretty(self)
    }
}
