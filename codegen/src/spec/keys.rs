//! A line of `spec/keys.txt`. docs/contributing/spec.md says what each option means.

use crate::input::{Place, Result};
use crate::line::Line;

pub struct KeyLine {
    pub at: Place,
    pub key_type: String,
    /// The name that dumps use, then its known aliases.
    pub names: Vec<String>,
    pub returns: Returns,
    /// What the specification's table says, where we know better.
    pub documented: Option<String>,
    pub valid_if: Option<String>,
    pub fetch: Option<Fetch>,
    pub pairs: bool,
    pub zero_ended: bool,
    pub unit: Option<Unit>,
    /// A variant of `cl_info::Need`.
    pub need: Option<&'static str>,
    /// A variant of `cl_info::Input`.
    pub input: Option<&'static str>,
    pub separator: Option<char>,
    /// The set of names in `spec/meanings/` that its numbers have, such as `spirv`.
    pub number_names: Option<String>,
    pub large: bool,

    // The rest is the tools' policy, which the bindings do not carry.
    /// A variant of the policy's `Better`.
    pub better: Option<&'static str>,
    /// A variant of the policy's `StandIn`.
    pub stand_in: Option<&'static str>,
    /// The extension or the boolean key without which its value is 0.
    pub zero_without: Option<String>,
    /// The alias by which clinfo prints it.
    pub clinfo_alias: Option<String>,
    /// The key whose names it repeats with their versions.
    pub versions_of: Option<String>,
    /// The number by which a driver says that there is no limit.
    pub no_limit: Option<i128>,
    /// The fields of its policy that are true.
    pub flags: Vec<&'static str>,
}

pub enum Returns {
    Type(String),
    Unknown {
        reason: String,
    },
    /// Asking does harm, so its number is refused under any name.
    Forbidden,
    NotAKey,
}

pub enum Fetch {
    Offer(i128),
    Count(String),
    Sizes(String),
}

#[derive(Clone, Copy)]
pub struct Unit {
    /// A variant of `cl_info::Unit`.
    pub variant: &'static str,
    /// What follows "in" in the documentation.
    pub words: Option<&'static str>,
}

const UNITS: &[(&str, Unit)] = &[
    ("bits", Unit { variant: "Bits", words: Some("bits") }),
    ("bytes", Unit { variant: "Bytes", words: Some("bytes") }),
    ("celsius", Unit { variant: "Celsius", words: Some("degrees Celsius") }),
    ("hex", Unit { variant: "Hex", words: None }),
    ("KiB", Unit { variant: "Kibibytes", words: Some("KiB") }),
    ("MHz", Unit { variant: "Megahertz", words: Some("MHz") }),
    ("ns", Unit { variant: "Nanoseconds", words: Some("nanoseconds") }),
    ("pixels", Unit { variant: "Pixels", words: Some("pixels") }),
];
const NEEDS: &[(&str, &str)] = &[
    ("d3d10", "D3d10Resource"),
    ("d3d11", "D3d11Resource"),
    ("dx9", "Dx9Surface"),
    ("gl-context", "GlContext"),
    ("gl-texture", "GlTexture"),
    ("va-api", "VaApiSurface"),
];
const INPUTS: &[(&str, &str)] =
    &[("local-size", "LocalSize"), ("sub-group-count", "SubGroupCount")];
const BETTER: &[(&str, &str)] = &[("larger", "Larger"), ("smaller", "Smaller")];
const STAND_IN: &[(&str, &str)] =
    &[("real", "Real"), ("recorded", "Recorded"), ("weaker", "Weaker"), ("multiple", "Multiple")];
const SEPARATORS: &[(&str, char)] = &[("spaces", ' '), ("semicolons", ';')];
/// Each flag, and the field of the policy that it sets.
const FLAGS: &[(&str, &str)] = &[
    ("any-of", "equals_any"),
    ("identifies", "identifies"),
    ("ordered", "ordered"),
    ("own-rows", "has_own_rows"),
    ("platform-order", "follows_platform_order"),
    ("product-name", "is_product_name"),
    ("varies", "varies"),
    ("version", "holds_version"),
];

impl KeyLine {
    pub fn parse(line: &mut Line) -> Result<Self> {
        let key_type = line.name("the type of key")?;
        let mut names = vec![line.name("the key's name")?];
        let returns = parse_returns(line)?;
        names.extend(line.names("alias")?);
        let mut flags = Vec::new();
        for &(word, field) in FLAGS {
            if line.flag(word) {
                flags.push(field);
            }
        }
        Ok(KeyLine {
            at: line.at.clone(),
            key_type,
            names,
            returns,
            documented: line.option("documented"),
            valid_if: line.option("valid-if"),
            fetch: parse_fetch(line)?,
            pairs: line.flag("pairs"),
            zero_ended: line.flag("zero-ended"),
            unit: line.choice("unit", UNITS)?,
            need: line.choice("needs", NEEDS)?,
            input: line.choice("input", INPUTS)?,
            better: line.choice("better", BETTER)?,
            stand_in: line.choice("stand-in", STAND_IN)?,
            zero_without: line.names("zero-without")?.pop(),
            clinfo_alias: line.names("clinfo")?.pop(),
            versions_of: line.option("versions-of"),
            no_limit: line.number("no-limit")?,
            large: line.flag("large"),
            separator: line.choice("split", SEPARATORS)?,
            number_names: line.names("names")?.pop(),
            flags,
        })
    }

    pub fn has_name(&self, name: &str) -> bool {
        self.names.iter().any(|known| known == name)
    }
}

fn parse_returns(line: &mut Line) -> Result<Returns> {
    let word = line.word("the return type")?;
    if word == "-" {
        return Ok(Returns::NotAKey);
    }
    if word != "?" && word != "!" {
        return Ok(Returns::Type(word));
    }
    let Some(reason) = line.option("reason") else {
        return Err(line.at.error(format!("`{word}` needs a reason=\"...\"")));
    };
    Ok(if word == "?" { Returns::Unknown { reason } } else { Returns::Forbidden })
}

/// A second way to fetch is left on the line, and so refused.
fn parse_fetch(line: &mut Line) -> Result<Option<Fetch>> {
    if let Some(count) = line.number("offer")? {
        if !(1..=64).contains(&count) {
            return Err(line.at.error("offer= takes 1 to 64"));
        }
        return Ok(Some(Fetch::Offer(count)));
    }
    if let Some(key) = line.option("count") {
        return Ok(Some(Fetch::Count(key)));
    }
    Ok(line.option("sizes").map(Fetch::Sizes))
}
