//! The right-hand side of a condition, read as its key's type.

use crate::query::property::c_spelling;
use cl_info::{KeyInfo, Names, Unit, Value, ValueKind};
use std::cmp::Ordering;

const SIZES: [(&str, i128); 10] = [
    ("B", 1),
    ("bytes", 1),
    ("KiB", 1 << 10),
    ("MiB", 1 << 20),
    ("GiB", 1 << 30),
    ("TiB", 1 << 40),
    ("kB", 1_000),
    ("MB", 1_000_000),
    ("GB", 1_000_000_000),
    ("TB", 1_000_000_000_000),
];

#[derive(Debug, Clone)]
pub enum Operand {
    Bool(bool),
    /// A fraction of the key's own unit, so that `1.5GiB` is exact.
    Number(i128, i128),
    Constant(i128),
    Version(Vec<u64>),
    Text(String),
}

impl Operand {
    pub fn parse(key: &KeyInfo, text: &str) -> Result<Self, String> {
        if text.is_empty() {
            return Err("the value is missing".into());
        }
        match key.value_kind() {
            ValueKind::Bool => match c_spelling(text).trim_start_matches("CL_") {
                "TRUE" | "YES" | "1" => Ok(Self::Bool(true)),
                "FALSE" | "NO" | "0" => Ok(Self::Bool(false)),
                _ => Err("expected true or false".into()),
            },
            ValueKind::Number => number(text, key.unit()),
            ValueKind::Version => {
                version(text).map(Self::Version).ok_or("expected a version, such as 3.0".into())
            }
            ValueKind::Text | ValueKind::NameVersion if key.name().contains("VERSION") => {
                Ok(version(text).map_or_else(|| Self::Text(text.into()), Self::Version))
            }
            ValueKind::Enum(names) | ValueKind::Flags(names) => {
                constant(text, names).map(Self::Constant)
            }
            _ => Ok(Self::Text(text.into())),
        }
    }

    pub fn has_order(&self) -> bool {
        matches!(self, Self::Number(..) | Self::Version(_))
    }

    /// How `value` stands to this.
    pub fn compare(&self, value: &Value) -> Option<Ordering> {
        let equal = |is_equal: bool| is_equal.then_some(Ordering::Equal);
        match (self, value) {
            (Self::Bool(wanted), Value::Bool(truth)) => equal(truth == wanted),
            (Self::Number(above, below), Value::Integer(number)) => {
                Some(number.checked_mul(*below)?.cmp(above))
            }
            (Self::Constant(wanted), Value::Enum(_, number)) => equal(number == wanted),
            (Self::Constant(0), Value::Flags(_, bits)) => equal(*bits == 0),
            (Self::Constant(wanted), Value::Flags(_, bits)) => {
                equal(i128::from(*bits) & wanted != 0)
            }
            (Self::Version(wanted), Value::NameVersion(pair)) => {
                compare_versions(&pair.version.to_string(), wanted)
            }
            (Self::Version(wanted), _) => compare_versions(&value.to_string(), wanted),
            (Self::Text(wanted), Value::NameVersion(pair))
                if pair.name.eq_ignore_ascii_case(wanted) =>
            {
                equal(true)
            }
            (Self::Text(wanted), _) => equal(value.to_string().trim().eq_ignore_ascii_case(wanted)),
            _ => None,
        }
    }
}

fn integer(text: &str) -> Option<i128> {
    match text.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

fn number(text: &str, unit: Option<Unit>) -> Result<Operand, String> {
    if let Some(number) = integer(text) {
        return Ok(Operand::Number(number, 1));
    }
    // Each suffix, and the key's own unit, as a multiple of the smallest.
    let (suffixes, own): (&[_], _) = match unit {
        Some(Unit::Bytes) => (&SIZES, 1),
        Some(Unit::Kibibytes) => (&SIZES, 1024),
        Some(Unit::Megahertz) => (&[("MHz", 1), ("GHz", 1000)], 1),
        Some(Unit::Nanoseconds) => (&[("ns", 1), ("us", 1000), ("ms", 1_000_000)], 1),
        Some(Unit::Bits) => (&[("bits", 1)], 1),
        Some(Unit::Pixels) => (&[("pixels", 1)], 1),
        _ => (&[], 1),
    };
    let digits = text.trim_end_matches(char::is_alphabetic);
    let named = suffixes.iter().find(|(name, _)| name.eq_ignore_ascii_case(&text[digits.len()..]));
    let factor = if digits == text { Some(own) } else { named.map(|&(_, factor)| factor) };
    let (whole, fraction) = digits.trim().split_once('.').unwrap_or((digits.trim(), ""));
    let read = || {
        let above = format!("{whole}{fraction}").parse::<i64>().ok()?;
        let below = 10_i64.checked_pow(fraction.len().try_into().ok()?)?;
        Some(Operand::Number(i128::from(above) * factor?, i128::from(below) * own))
    };
    read().ok_or_else(|| match Vec::from_iter(suffixes.iter().map(|&(name, _)| name)).join(", ") {
        names if names.is_empty() => "expected a number with no unit".into(),
        names => format!("expected a number, bare or in {names}"),
    })
}

/// By its number, its C name, or its label, which is the name without the type's prefix.
fn constant(text: &str, names: &Names) -> Result<i128, String> {
    let spell = |name: &str| c_spelling(name).replace(' ', "_").replace(['(', ')'], "");
    let wanted = spell(text);
    let mut constants = names.constants().iter();
    let found = constants.find(|each| {
        [spell(each.name), spell(each.name.trim_start_matches("CL_")), spell(each.label)]
            .contains(&wanted)
    });
    found.map(|each| each.value).or(integer(text)).ok_or_else(|| {
        let known = names.constants().iter().map(|each| spell(each.label).to_ascii_lowercase());
        format!("expected one of {}", Vec::from_iter(known).join(", "))
    })
}

fn version(text: &str) -> Option<Vec<u64>> {
    text.split('.').map(|part| part.parse().ok()).collect()
}

/// Compares the first version in `text`, as in "OpenCL 3.0 CUDA", over as many parts as are wanted.
fn compare_versions(text: &str, wanted: &[u64]) -> Option<Ordering> {
    let mut runs = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    let mut found = runs.find_map(|run| version(run.trim_matches('.')))?;
    found.resize(wanted.len(), 0);
    Some(found[..].cmp(wanted))
}
