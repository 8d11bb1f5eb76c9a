//! Refuses a revision that would retire many names. That is seldom what Khronos did: more likely
//! the file is incomplete, or has a new form that the generator does not read.

use crate::facts::{Facts, Kind};
use crate::input::Result;
use crate::{Registry, Report};
use std::collections::BTreeMap;

/// No release from v3.0.5 to v3.1.1 has dropped as many.
const MOST_RETIRED: usize = 40;
const EXAMPLES: usize = 3;

pub fn check(before: &Facts, now: &Facts, registry: &Registry, report: &mut Report) -> Result<()> {
    let mut missing: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, fact) in before.missing_from(now) {
        let kind = match fact.kind {
            Kind::Command(_) => "<command>",
            Kind::Constant(_) => "<enum>",
            Kind::Extension => "<extension>",
            Kind::Struct(_) | Kind::Typedef(_) => "<type>",
        };
        missing.entry(kind).or_default().push(name);
    }
    let count: usize = missing.values().map(Vec::len).sum();
    if count <= MOST_RETIRED || registry.may_retire_many {
        return Ok(());
    }
    // An earlier release lacks what came later, and the latest core version tells it apart.
    if let (Some(latest), Some(known)) = (now.core_versions().last(), before.core_versions().last())
        && latest < known
    {
        report.warn(format!(
            "this revision ends at {latest}, before {known}, so {count} later names are kept as \
             deprecated; restore spec/ with git to go back"
        ));
        return Ok(());
    }
    let mut cause = format!("this revision would retire {count} names, because it has no");
    for (kind, names) in &missing {
        let examples = names[..names.len().min(EXAMPLES)].join(", ");
        cause += &format!("\n  {kind} for {} of them, such as {examples}", names.len());
    }
    cause += "\nThe file may be incomplete, or have a form that the generator does not read. \
              If the names are really gone, pass --retire-many.";
    Err(registry.xml.place(1).error(cause))
}
