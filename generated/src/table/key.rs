//! A row of the table: what is known about one key.

use super::options::{Fetch, Input, Need, Unit};
use crate::{Type, ValueKind};

/// What is known about a key.
#[derive(Debug, Clone, Copy)]
pub struct KeyInfo {
    pub(crate) id: u32,
    pub(crate) key_type: &'static str,
    pub(crate) name: &'static str,
    pub(crate) meaning: Option<&'static str>,
    pub(crate) method: &'static str,
    pub(crate) link: &'static str,

    // Where it comes from.
    pub(crate) aliases: &'static [&'static str],
    pub(crate) since: Option<(u8, u8)>,
    pub(crate) deprecated: Option<(u8, u8)>,
    pub(crate) deprecated_names: &'static [(&'static str, (u8, u8))],
    pub(crate) extensions: &'static [&'static str],
    pub(crate) unregistered: bool,

    // How to ask it.
    pub(crate) need: Option<Need>,
    pub(crate) input: Option<Input>,
    pub(crate) fetch: Fetch,
    /// The key that says whether this one's bytes mean anything.
    pub(crate) gate: Option<u32>,
    /// Whether it may pass the usual limit on size.
    pub(crate) large: bool,

    // How to read and show its answer.
    pub(crate) c_type: Option<&'static str>,
    pub(crate) ty: &'static Type,
    pub(crate) unit: Option<Unit>,
    pub(crate) separator: Option<char>,
    pub(crate) number_names: &'static [(u32, &'static str)],
}

impl KeyInfo {
    /// Its number.
    pub fn id(&self) -> u32 {
        self.id
    }

    /// Its C name. Where names share a number, it is the same one in every release.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The C type of its command's keys, such as `cl_device_info`. With the number, it tells the
    /// key from every other.
    pub fn key_type(&self) -> &'static str {
        self.key_type
    }

    /// Its other C names.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// What it tells, in one sentence.
    pub fn meaning(&self) -> Option<&'static str> {
        self.meaning
    }

    /// What it needs of its object. A live object refuses such a key until the caller vouches
    /// for the object, with the unsafe method `assume`.
    pub fn needs(&self) -> Option<Need> {
        self.need
    }

    /// What it reads from the command's input.
    pub fn input(&self) -> Option<Input> {
        self.input
    }

    /// The name of a number in its value, if it has one: a SPIR-V capability does.
    pub fn number_name(&self, number: i128) -> Option<&'static str> {
        let index = self.number_names.binary_search_by_key(&number, |&(n, _)| n.into()).ok()?;
        Some(self.number_names[index].1)
    }

    /// The C type of its value, such as `size_t[]`. Without one, the value is bytes.
    pub fn c_type(&self) -> Option<&'static str> {
        self.c_type
    }

    /// What its numbers count.
    pub fn unit(&self) -> Option<Unit> {
        self.unit
    }

    /// The items of `text`, trimmed and none empty, if this key's text is a list.
    pub fn split<'a>(&self, text: &'a str) -> Option<impl Iterator<Item = &'a str> + use<'a>> {
        let items = text.split(self.separator?).map(str::trim);
        Some(items.filter(|item| !item.is_empty()))
    }

    /// The first version of OpenCL that has it, as major and minor.
    pub fn since(&self) -> Option<(u8, u8)> {
        self.since
    }

    /// The extensions that have it.
    pub fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    /// False for a key that drivers answer but the registry lacks.
    pub fn is_registered(&self) -> bool {
        !self.unregistered
    }

    /// The version of OpenCL that deprecated it, as major and minor.
    pub fn deprecated(&self) -> Option<(u8, u8)> {
        self.deprecated
    }

    /// Those of its C names that are deprecated, each with the version that did so. The key itself
    /// lives on if it has another name.
    pub fn deprecated_names(&self) -> &'static [(&'static str, (u8, u8))] {
        self.deprecated_names
    }

    /// How its answer must be fetched.
    pub fn fetch(&self) -> Fetch {
        self.fetch
    }

    /// Whether its answer may take megabytes, as a source, a log or a binary does.
    pub fn is_large(&self) -> bool {
        self.large
    }

    /// The number of the key that must be true for this one's answer to mean anything.
    pub fn valid_if(&self) -> Option<u32> {
        self.gate
    }

    /// The character between the items, if its text is a list.
    pub fn separator(&self) -> Option<char> {
        self.separator
    }

    /// The numbers in its value that have names, sorted.
    pub fn number_names(&self) -> &'static [(u32, &'static str)] {
        self.number_names
    }

    /// The name of its method on [`Info`](crate::Info). In upper case, that is its constant's.
    pub fn method(&self) -> &'static str {
        self.method
    }

    /// The address of its specification.
    pub fn link(&self) -> &'static str {
        self.link
    }

    /// The kind of its value or, for a list, of each item.
    pub fn value_kind(&self) -> ValueKind {
        ValueKind::of(self.ty)
    }

    /// Whether its value is a [`Value::List`](crate::Value::List).
    pub fn is_list(&self) -> bool {
        self.ty.item().is_some()
    }

    /// Whether its bytes may hold handles or host pointers.
    pub fn may_hold_addresses(&self) -> bool {
        self.ty.may_hold_addresses()
    }

    /// The number of another key that a query of this one asks first.
    pub fn prerequisite(&self) -> Option<u32> {
        match self.fetch {
            Fetch::CountFrom(id) | Fetch::SizesFrom(id) => Some(id),
            Fetch::Usual | Fetch::Offer(_) => self.gate,
        }
    }
}

impl KeyInfo {
    /// A generated row names only the fields in which it differs from this one.
    pub(crate) const BLANK: Self = Self {
        id: 0,
        key_type: "",
        name: "",
        meaning: None,
        method: "",
        link: "",
        aliases: &[],
        since: None,
        deprecated: None,
        deprecated_names: &[],
        extensions: &[],
        unregistered: false,
        need: None,
        input: None,
        fetch: Fetch::Usual,
        gate: None,
        large: false,
        c_type: None,
        ty: &Type::Bytes(None),
        unit: None,
        separator: None,
        number_names: &[],
    };
}
