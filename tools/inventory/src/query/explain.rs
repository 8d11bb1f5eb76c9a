//! What the registry says of a key or an error code.

use super::Property;
use super::property::{c_spelling, nearest};
use crate::json;
use crate::model::Error;
use cl_info::types::ErrorCode;
use cl_info::{COMMANDS, Command, Constant, EXTENSIONS, KeyInfo, ValueKind};
use serde::Serialize;
use std::fmt;

/// More matches than this get a line each.
const MAX_IN_FULL: usize = 3;

/// The keys or error codes that [`explain`] found.
#[derive(Debug)]
pub struct Explanation(Vec<Entry>);

#[derive(Debug, Default, Serialize)]
struct Entry {
    name: &'static str,
    command: Option<&'static str>,
    number: Option<i64>,
    #[serde(rename = "type")]
    c_type: Option<&'static str>,
    unit: Option<String>,
    origin: Vec<String>,
    aliases: &'static [&'static str],
    values: Vec<Named>,
    rust: String,
    link: Option<&'static str>,
}

#[derive(Debug, Serialize)]
struct Named {
    name: &'static str,
    number: i128,
}

/// Looks up a key's name or number, an error code, an extension, a constant or a part of a name.
pub fn explain(term: &str) -> Result<Explanation, Error> {
    let wanted = c_spelling(term);
    let number = match wanted.strip_prefix("0X") {
        Some(digits) => i64::from_str_radix(digits, 16).ok(),
        None => term.trim().parse().ok(),
    };
    let is_wanted =
        |name: &str| [&wanted, &format!("CL_{wanted}")].contains(&&name.to_ascii_uppercase());
    let has_part = |name: &str| {
        number.is_none() && !wanted.is_empty() && name.to_ascii_uppercase().contains(&wanted)
    };
    let property = Property::named(term).map(|property| property.key().name());
    // The closest reading that finds anything wins.
    let readings: [&dyn Fn(&Entry) -> bool; _] = [
        &|entry| Some(entry.name) == property || number.is_some() && entry.number == number,
        &|entry| entry.names().any(is_wanted),
        &|entry| entry.origin.iter().any(|origin| is_wanted(origin)),
        &|entry| entry.values.iter().any(|value| is_wanted(value.name)),
        &|entry| entry.names().any(has_part),
    ];
    let keys = COMMANDS
        .iter()
        .flat_map(|command| command.keys().iter().map(|key| Entry::key(command, key)));
    let mut entries =
        Vec::from_iter(keys.chain(ErrorCode::NAMES.constants().iter().map(Entry::error)));
    let has_keys =
        |name: &str| entries.iter().any(|entry| entry.origin.iter().any(|origin| origin == name));
    let keyless = EXTENSIONS.iter().find(|name| is_wanted(name) && !has_keys(name));
    entries.extend(keyless.map(|name| Entry {
        name,
        c_type: Some("an extension with no keys"),
        ..Entry::default()
    }));
    let Some(reading) = readings.into_iter().find(|reading| entries.iter().any(reading)) else {
        return Err(Error::new(match number {
            Some(_) => format!("no key or error code has the number {term}"),
            None => {
                let nearest = nearest(term, entries.iter().map(|entry| entry.name.into()));
                format!("{term:?} is no key, error code or extension; the nearest are {nearest}")
            }
        }));
    };
    entries.retain(reading);
    Ok(Explanation(entries))
}

impl Entry {
    fn key(command: &Command, key: &'static KeyInfo) -> Self {
        let constants = match key.value_kind() {
            ValueKind::Enum(names) | ValueKind::Flags(names) => names.constants(),
            _ => &[],
        };
        let core = key.since().map(|(major, minor)| format!("OpenCL {major}.{minor}"));
        let origin = core.into_iter().chain(key.extensions().iter().map(|&name| name.into()));
        let deprecated =
            key.deprecated().map(|(major, minor)| format!("deprecated in {major}.{minor}"));
        let (module, method) = (command.module(), key.method());
        Self {
            name: key.name(),
            command: Some(command.name()),
            number: Some(key.id().into()),
            c_type: key.c_type(),
            unit: key
                .unit()
                .filter(|&unit| unit != cl_info::Unit::Hex)
                .map(|unit| format!("{unit:?}").to_lowercase()),
            origin: origin
                .chain(deprecated)
                .chain((!key.is_registered()).then(|| "not in the registry".into()))
                .collect(),
            aliases: key.aliases(),
            values: constants
                .iter()
                .map(|each| Named { name: each.name, number: each.value })
                .collect(),
            rust: match command.name().starts_with("clGet") {
                true => format!("{method}(), on the Info of cl_info::{module}"),
                false => format!("cl_info::{module}::{}", method.to_ascii_uppercase()),
            },
            link: Some(key.link()),
        }
    }

    fn error(code: &Constant) -> Self {
        Self {
            name: code.name,
            number: Some(code.value as i64),
            c_type: Some("error code"),
            rust: format!("cl_info::types::ErrorCode::{}", code.name.trim_start_matches("CL_")),
            ..Self::default()
        }
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        [self.name].into_iter().chain(self.aliases.iter().copied())
    }

    fn number(&self) -> String {
        match (self.number, self.command) {
            (Some(key), Some(_)) => format!("{key:#06X}"),
            (code, _) => code.map(|code| code.to_string()).unwrap_or_default(),
        }
    }
}

impl Explanation {
    /// As `clinfo-gen explain --json` prints it.
    pub fn to_json(&self) -> String {
        json::pretty(&serde_json::json!({"matches": self.0}))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let width = self.0.iter().map(|entry| entry.name.len()).max().unwrap_or_default();
        for (position, entry) in self.0.iter().enumerate() {
            let c_type = entry.c_type.unwrap_or("not known, so read as bytes");
            if self.0.len() > MAX_IN_FULL {
                writeln!(f, "{:width$}  {:6}  {c_type}", entry.name, entry.number())?;
                continue;
            }
            writeln!(f, "{}{}", if position > 0 { "\n" } else { "" }, entry.name)?;
            let values = entry.values.iter().map(|value| match value.number {
                ..=0 => format!("{} ({})", value.name, value.number),
                _ => format!("{} ({:#X})", value.name, value.number),
            });
            let rows = [
                ("command", entry.command.unwrap_or_default().into()),
                ("number", entry.number()),
                ("type", c_type.into()),
                ("unit", entry.unit.clone().unwrap_or_default()),
                ("origin", entry.origin.join(", ")),
                ("aliases", entry.aliases.join(", ")),
                ("values", Vec::from_iter(values).join("\n           ")),
                ("Rust", entry.rust.clone()),
                ("link", entry.link.unwrap_or_default().into()),
            ];
            let mut rows = rows.iter().filter(|(_, text)| !text.is_empty());
            rows.try_for_each(|(label, text)| writeln!(f, "  {label:9}{text}"))?;
        }
        Ok(())
    }
}
