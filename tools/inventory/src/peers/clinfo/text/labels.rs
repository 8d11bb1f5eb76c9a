//! What the labels and words of each clinfo mean, from `spec/tables/clinfo-labels.txt`.

use crate::model::Kind;
use cl_info::tables::CLINFO_LABELS;
use cl_info::{KeyInfo, Names};
use std::collections::HashMap;
use std::sync::LazyLock;

/// The kinds whose keys clinfo prints. It lists one key of a kernel among the device's.
const KINDS: [Kind; 4] = [Kind::Platform, Kind::Device, Kind::Loader, Kind::WorkGroup];

pub static CLINFO: LazyLock<Tool> = LazyLock::new(|| Tool::new("clinfo"));
pub static AMD: LazyLock<Tool> = LazyLock::new(|| Tool::new("amd"));

/// A key, with the kind that answers it.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub kind: Kind,
    pub key: &'static KeyInfo,
}

impl Field {
    /// Whether clinfo prints it among a device's rows.
    pub fn is_of_device(self) -> bool {
        matches!(self.kind, Kind::Device | Kind::WorkGroup)
    }
}

/// The file in `spec/` explains each of these.
#[derive(Debug)]
pub enum Label {
    Keys(Vec<Option<Field>>),
    Table { field: Field, rows: u32 },
    Bit(&'static [&'static str]),
    Items { field: Field, count: Field },
    Ranges(Field),
    Pci { bus: Field, slot: Field, domain: Field },
    PlatformCount,
    DeviceCount,
    Aside,
    Skip,
}

impl Label {
    /// The first key that the row gives.
    pub fn field(&self) -> Option<Field> {
        match self {
            Label::Keys(fields) => fields.iter().flatten().next().copied(),
            Label::Table { field, .. } | Label::Items { field, .. } => Some(*field),
            Label::Ranges(field) | Label::Pci { bus: field, .. } => Some(*field),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Tool {
    /// The C name of each key is a label too, for `--raw`.
    labels: HashMap<&'static str, Label>,
    words: HashMap<&'static str, &'static [&'static str]>,
    first: &'static [&'static str],
    last: &'static [&'static str],
    unclear: Vec<(&'static str, Option<&'static str>)>,
}

impl Tool {
    fn new(name: &str) -> Self {
        let mut tool = Tool::default();
        for field in fields() {
            for name in field.key.aliases().iter().copied().chain([field.key.name()]) {
                tool.labels.insert(name, Label::Keys(vec![Some(field)]));
            }
        }
        let lines = CLINFO_LABELS.iter().skip_while(|line| **line != ["tool", name]).skip(1);
        for line in lines.take_while(|line| line[0] != "tool") {
            tool.add(line).unwrap_or_else(|| panic!("a test reads each line, such as {line:?}"));
        }
        tool
    }

    fn add(&mut self, line: &'static [&'static str]) -> Option<()> {
        match line {
            ["word", word, constants @ ..] => _ = self.words.insert(word, constants),
            ["first", keys @ ..] => self.first = keys,
            ["last", keys @ ..] => self.last = keys,
            ["unclear", key, platform @ ..] => self.unclear.push((key, platform.first().copied())),
            ["skip", labels @ ..] => self.labels.extend(labels.iter().map(|&l| (l, Label::Skip))),
            [form, label, rest @ ..] => _ = self.labels.insert(label, self.define(form, rest)?),
            _ => return None,
        }
        Some(())
    }

    fn define(&self, form: &str, words: &'static [&'static str]) -> Option<Label> {
        let field = |name: &str| self.labels.get(name)?.field();
        Some(match (form, words) {
            ("key", names) => {
                let mut fields = Vec::new();
                for &name in names {
                    fields.push(if name == "-" { None } else { Some(field(name)?) });
                }
                Label::Keys(fields)
            }
            ("table", [key, rows]) => Label::Table { field: field(key)?, rows: rows.parse().ok()? },
            ("bit", constants) => Label::Bit(constants),
            ("items", [key, count]) => Label::Items { field: field(key)?, count: field(count)? },
            ("ranges", [key]) => Label::Ranges(field(key)?),
            ("pci", [bus, slot, domain]) => {
                Label::Pci { bus: field(bus)?, slot: field(slot)?, domain: field(domain)? }
            }
            ("platforms", []) => Label::PlatformCount,
            ("devices", []) => Label::DeviceCount,
            ("aside", []) => Label::Aside,
            _ => return None,
        })
    }

    pub fn label(&self, text: &str) -> Option<&Label> {
        self.labels.get(text)
    }

    /// The number that a word stands for, in a value whose constants are `names`.
    pub fn number_of_word(&self, word: &str, names: Option<&Names>) -> Option<i128> {
        number_of_constant(&[word], names).or_else(|| {
            let meaning = self.words.get(word).or(self.words.get(&*word.to_ascii_lowercase()))?;
            number_of_constant(meaning, names)
        })
    }

    /// Whether the key's row opens a platform or a device.
    pub fn is_first(&self, key: &KeyInfo) -> bool {
        self.first.contains(&key.name())
    }

    /// Whether a whole report can end with the key's row.
    pub fn is_last(&self, key: &KeyInfo) -> bool {
        self.last.contains(&key.name())
    }

    /// Whether the tool hides a part of the key's value. An unknown platform could be any.
    pub fn is_unclear(&self, key: &KeyInfo, platform: &str) -> bool {
        let applies = |only: &str| only == platform || platform.is_empty();
        self.unclear.iter().any(|(name, only)| *name == key.name() && only.is_none_or(applies))
    }
}

fn fields() -> Vec<Field> {
    let mut fields = Vec::new();
    for kind in KINDS {
        let keys = kind.command().map_or(&[][..], |command| command.keys());
        fields.extend(keys.iter().map(|key| Field { kind, key }));
    }
    fields
}

/// The value of the first of `constants` that is a number, or one of `names`.
pub fn number_of_constant(constants: &[&str], names: Option<&Names>) -> Option<i128> {
    constants.iter().find_map(|constant| {
        if let Some(hex) = constant.strip_prefix("0x") {
            return i128::from_str_radix(hex, 16).ok();
        }
        constant.parse().ok().or_else(|| Some(names?.by_name(constant)?.value))
    })
}

#[test]
fn each_word_and_bit_in_spec_names_a_constant_of_some_key() {
    use cl_info::ValueKind;

    let names = fields().into_iter().filter_map(|field| match field.key.value_kind() {
        ValueKind::Enum(names) | ValueKind::Flags(names) => Some(names),
        _ => None,
    });
    let names: Vec<_> = names.collect();
    for tool in [&*CLINFO, &*AMD] {
        let bits = tool.labels.values().filter_map(|label| match label {
            Label::Bit(constants) => Some(constants),
            _ => None,
        });
        for constant in tool.words.values().chain(bits).copied().flatten() {
            let is_known = |names: &&Names| number_of_constant(&[constant], Some(names)).is_some();
            assert!(names.iter().any(is_known), "{constant}");
        }
    }
}
