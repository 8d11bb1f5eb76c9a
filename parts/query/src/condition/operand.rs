//! The right-hand side of a comparison, read as its key's type.

use crate::words::c_spelling;
use cl_info::{KeyInfo, Names, Unit, Value, ValueKind};
use cl_keys::KeyPolicy;
use std::cmp::Ordering::{self, Equal, Greater, Less};

/// The names of units, each with its size as a multiple of the smallest.
type Suffixes = &'static [(&'static str, i128)];

const SIZES: Suffixes = &[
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
pub struct Operand {
    /// As it was typed.
    pub text: String,
    meaning: Meaning,
}

#[derive(Debug, Clone)]
enum Meaning {
    Bool(bool),
    /// A fraction of the key's own unit, so that `1.5GiB` is exact.
    Number {
        numerator: i128,
        denominator: i128,
    },
    Constant(i128),
    Version(Vec<u64>),
    Text,
}

impl Operand {
    pub fn parse(key: &KeyInfo, text: &str) -> Result<Self, String> {
        if text.trim().is_empty() {
            return Err("the value is missing".into());
        }
        let meaning = match key.value_kind() {
            ValueKind::Bool => Meaning::Bool(truth(text).ok_or("expected true or false")?),
            ValueKind::Number => {
                let mut named = key.number_names().iter();
                match named.find(|(_, name)| name.eq_ignore_ascii_case(text)) {
                    Some(&(number, _)) => {
                        Meaning::Number { numerator: number.into(), denominator: 1 }
                    }
                    None => number(text, key.unit())?,
                }
            }
            ValueKind::Version => {
                Meaning::Version(version(text).ok_or("expected a version, such as 3.0")?)
            }
            ValueKind::Enum(names) | ValueKind::Flags(names) => {
                Meaning::Constant(constant(text, names)?)
            }
            kind if kind == ValueKind::NameVersion || key.holds_version() => {
                version(text).map_or(Meaning::Text, Meaning::Version)
            }
            _ => Meaning::Text,
        };
        Ok(Self { text: text.into(), meaning })
    }

    pub fn version(parts: Vec<u64>) -> Self {
        Self { text: String::new(), meaning: Meaning::Version(parts) }
    }

    pub fn has_order(&self) -> bool {
        matches!(self.meaning, Meaning::Number { .. } | Meaning::Version(_))
    }

    pub fn is_version(&self) -> bool {
        matches!(self.meaning, Meaning::Version(_))
    }

    pub fn shares_a_bit(&self, bits: u64) -> bool {
        matches!(self.meaning, Meaning::Constant(mask) if i128::from(bits) & mask != 0)
    }

    pub fn is_exactly(&self, bits: u64) -> bool {
        matches!(self.meaning, Meaning::Constant(mask) if i128::from(bits) == mask)
    }

    /// Whether `value` stands to this in one of the `orderings`.
    pub fn is_met_by(&self, value: &Value, orderings: &[Ordering]) -> bool {
        self.compare(value).is_some_and(|ordering| orderings.contains(&ordering))
    }

    /// Things that have no order give `Equal` or `None`.
    fn compare(&self, value: &Value) -> Option<Ordering> {
        let is_this_text = |text: &str| text.trim().eq_ignore_ascii_case(&self.text);
        let is_equal = match (&self.meaning, value) {
            (Meaning::Number { numerator, denominator }, Value::Integer(number)) => {
                return Some(number.checked_mul(*denominator)?.cmp(numerator));
            }
            (Meaning::Version(wanted), Value::NameVersion(pair)) => {
                return compare_versions(&pair.version.to_string(), wanted);
            }
            (Meaning::Version(wanted), _) => return compare_versions(&value.to_string(), wanted),
            (Meaning::Bool(wanted), Value::Bool(truth)) => truth == wanted,
            (Meaning::Constant(wanted), Value::Enum(_, number)) => number == wanted,
            (Meaning::Constant(0), Value::Flags(_, bits)) => *bits == 0,
            (Meaning::Constant(wanted), Value::Flags(_, bits)) => {
                i128::from(*bits) & wanted == *wanted
            }
            (Meaning::Text, Value::NameVersion(pair)) if is_this_text(&pair.name) => true,
            (Meaning::Text, _) => is_this_text(&value.to_string()),
            _ => false,
        };
        is_equal.then_some(Equal)
    }
}

/// How a value may stand to an operand under this operator. `!=` has those of `==`, as its outcome
/// is inverted afterwards.
pub fn orderings(operator: &str) -> Option<&'static [Ordering]> {
    Some(match operator {
        "==" | "=" | "!=" => &[Equal],
        "<" => &[Less],
        "<=" => &[Less, Equal],
        ">" => &[Greater],
        ">=" => &[Greater, Equal],
        _ => return None,
    })
}

fn truth(text: &str) -> Option<bool> {
    match c_spelling(text).trim_start_matches("CL_") {
        "TRUE" | "YES" | "1" => Some(true),
        "FALSE" | "NO" | "0" => Some(false),
        _ => None,
    }
}

pub fn integer(text: &str) -> Option<i128> {
    match text.to_ascii_lowercase().strip_prefix("0x") {
        Some(digits) => i128::from_str_radix(digits, 16).ok(),
        None => text.parse().ok(),
    }
}

fn number(text: &str, unit: Option<Unit>) -> Result<Meaning, String> {
    if let Some(numerator) = integer(text) {
        return Ok(Meaning::Number { numerator, denominator: 1 });
    }
    let (suffixes, own_size): (Suffixes, i128) = match unit {
        Some(Unit::Bytes) => (SIZES, 1),
        Some(Unit::Kibibytes) => (SIZES, 1024),
        Some(Unit::Megahertz) => (&[("MHz", 1), ("GHz", 1000)], 1),
        Some(Unit::Nanoseconds) => (&[("ns", 1), ("us", 1000), ("ms", 1_000_000)], 1),
        Some(Unit::Bits) => (&[("bits", 1)], 1),
        Some(Unit::Pixels) => (&[("pixels", 1)], 1),
        _ => (&[], 1),
    };
    let digits = text.trim_end_matches(char::is_alphabetic);
    let suffix = &text[digits.len()..];
    let named = suffixes.iter().find(|(name, _)| name.eq_ignore_ascii_case(suffix));
    let size = if suffix.is_empty() { Some(own_size) } else { named.map(|&(_, size)| size) };
    if let (Some((numerator, denominator)), Some(size)) = (decimal(digits.trim()), size) {
        return Ok(Meaning::Number {
            numerator: numerator * size,
            denominator: denominator * own_size,
        });
    }
    if suffixes.is_empty() {
        return Err("expected a number with no unit".into());
    }
    let names: Vec<&str> = suffixes.iter().map(|&(name, _)| name).collect();
    Err(format!("expected a number, bare or in {}", names.join(", ")))
}

/// `1.25` as 125 over 100. Both fit in 64 bits, so that multiplying by a unit cannot overflow.
fn decimal(text: &str) -> Option<(i128, i128)> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let numerator: i64 = format!("{whole}{fraction}").parse().ok()?;
    let denominator = 10_i64.checked_pow(fraction.len().try_into().ok()?)?;
    Some((numerator.into(), denominator.into()))
}

/// By its number, its C name, or its label, which is the name without the type's prefix.
fn constant(text: &str, names: &Names) -> Result<i128, String> {
    let spell = |name: &str| c_spelling(name).replace(' ', "_").replace(['(', ')'], "");
    let wanted = spell(text);
    let mut labels = Vec::new();
    for constant in names.constants() {
        let spellings = [constant.name, constant.name.trim_start_matches("CL_"), constant.label];
        if spellings.map(spell).contains(&wanted) {
            return Ok(constant.value);
        }
        labels.push(spell(constant.label).to_ascii_lowercase());
    }
    integer(text).ok_or_else(|| format!("expected one of {}", labels.join(", ")))
}

fn version(text: &str) -> Option<Vec<u64>> {
    text.split('.').map(|part| part.parse().ok()).collect()
}

/// The parts of the first version in a text such as "OpenCL 3.0 CUDA".
pub fn first_version(text: &str) -> Option<Vec<u64>> {
    let mut runs = text.split(|c: char| !c.is_ascii_digit() && c != '.');
    runs.find_map(|run| version(run.trim_matches('.')))
}

/// Compares only as many parts as are wanted, so that 3.0.1 equals 3.0.
fn compare_versions(text: &str, wanted: &[u64]) -> Option<Ordering> {
    let mut found = first_version(text)?;
    found.resize(wanted.len(), 0);
    Some(found[..].cmp(wanted))
}
