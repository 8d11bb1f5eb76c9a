//! What the labels and words of each clinfo mean. The tables are generated from
//! `spec/clinfo/labels.txt`.

use crate::pasted::evidence::Position;
use cl_dump::Kind;
use cl_info::{Command, KeyInfo, Names};

/// A key, with the kind that answers it.
#[derive(Debug, Clone, Copy)]
pub struct Field {
    pub kind: Kind,
    pub key: &'static KeyInfo,
}

/// Generated tables make a field with the function that is named after its key's module.
impl Field {
    pub const fn platform(id: u32) -> Self {
        Self::new(Kind::Platform, &cl_info::platform::COMMAND, id)
    }

    pub const fn device(id: u32) -> Self {
        Self::new(Kind::Device, &cl_info::device::COMMAND, id)
    }

    pub const fn icd_loader_oclicd(id: u32) -> Self {
        Self::new(Kind::Loader, &cl_info::icd_loader_oclicd::COMMAND, id)
    }

    pub const fn kernel_work_group(id: u32) -> Self {
        Self::new(Kind::WorkGroup, &cl_info::kernel_work_group::COMMAND, id)
    }

    const fn new(kind: Kind, command: &Command, id: u32) -> Self {
        Self { kind, key: command.key(id).expect("the generator has checked each key") }
    }

    pub fn is_list(self) -> bool {
        self.key.is_list() || self.key.separator().is_some()
    }

    /// Whether clinfo prints it among a device's rows.
    pub fn is_of_device(self) -> bool {
        matches!(self.kind, Kind::Device | Kind::WorkGroup)
    }
}

/// The file in `spec/` explains each of these.
#[derive(Debug)]
pub enum Label {
    Keys(&'static [Option<Field>]),
    Table { field: Field, rows: u32 },
    Bit(&'static [Constant]),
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

/// What a word or a row may stand for.
#[derive(Debug)]
pub enum Constant {
    /// This number, in a value of any type.
    Number(i128),
    /// This number, in a value of this enum or bitfield.
    Of(&'static Names, i128),
}

/// One of the programs that are named clinfo. Its three tables are sorted by their texts.
#[derive(Debug)]
pub struct Tool {
    pub labels: &'static [(&'static str, Label, Option<Position>)],
    /// The C name of each key is a label too, for `--raw`.
    pub c_names: &'static [(&'static str, Label)],
    pub words: &'static [(&'static str, &'static [Constant])],
    pub first: &'static [&'static str],
    pub unclear: &'static [&'static str],
}

impl Tool {
    pub fn label(&self, text: &str) -> Option<(&Label, Option<Position>)> {
        let index = self.labels.binary_search_by_key(&text, |(text, ..)| text).ok()?;
        let (_, label, position) = &self.labels[index];
        Some((label, *position))
    }

    /// A key's C name, or a count such as `#DEVICES`.
    pub fn raw_label(&self, text: &str) -> Option<&Label> {
        find(self.c_names, text).or_else(|| Some(self.label(text)?.0))
    }

    /// The number that a word stands for, in a value whose constants are `names`.
    pub fn number_of_word(&self, word: &str, names: Option<&Names>) -> Option<i128> {
        let number = match word.strip_prefix("0x") {
            Some(hex) => i128::from_str_radix(hex, 16).ok(),
            None => word.parse().ok(),
        };
        number.or_else(|| Some(names?.by_name(word)?.value)).or_else(|| {
            let meaning =
                find(self.words, word).or_else(|| find(self.words, &word.to_ascii_lowercase()))?;
            number_of_constant(meaning, names)
        })
    }

    /// Whether the key's row opens a platform or a device.
    pub fn is_first(&self, key: &KeyInfo) -> bool {
        self.first.contains(&key.name())
    }

    /// Whether the tool hides a part of the key's value.
    pub fn is_unclear(&self, key: &KeyInfo) -> bool {
        self.unclear.contains(&key.name())
    }
}

fn find<'a, T>(table: &'a [(&str, T)], text: &str) -> Option<&'a T> {
    let index = table.binary_search_by_key(&text, |(text, _)| text).ok()?;
    Some(&table[index].1)
}

/// The value of the first of `constants` that is a plain number, or one of `names`.
pub fn number_of_constant(constants: &[Constant], names: Option<&Names>) -> Option<i128> {
    constants.iter().find_map(|constant| match *constant {
        Constant::Number(number) => Some(number),
        Constant::Of(of, number) => (Some(of) == names).then_some(number),
    })
}
