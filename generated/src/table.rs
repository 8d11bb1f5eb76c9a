//! The table of keys: a [`Command`] has a [`KeyInfo`] row for each.

use crate::{Type, ValueKind};

/// A `clGet*Info` or `clSet*Info` command.
#[derive(Debug)]
pub struct Command {
    name: &'static str,
    module: &'static str,
    extensions: &'static [&'static str],
    keys: &'static [KeyInfo],
}

impl Command {
    pub(crate) const fn new(
        name: &'static str,
        module: &'static str,
        extensions: &'static [&'static str],
        keys: &'static [KeyInfo],
    ) -> Self {
        Self { name, module, extensions, keys }
    }

    /// Such as `clGetDeviceInfo`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The module of this crate that has its keys, such as `device`.
    pub fn module(&self) -> &'static str {
        self.module
    }

    /// The extensions that have the command.
    pub fn extensions(&self) -> &'static [&'static str] {
        self.extensions
    }

    /// Every key once, by number.
    pub fn keys(&self) -> &'static [KeyInfo] {
        self.keys
    }

    /// The key with this number.
    pub fn key(&self, id: u32) -> Option<&'static KeyInfo> {
        self.keys.get(self.position(id)?)
    }

    /// The key with this C name or alias.
    pub fn key_named(&self, name: &str) -> Option<&'static KeyInfo> {
        self.keys.iter().find(|key| key.name == name || key.aliases.contains(&name))
    }

    pub(crate) fn position(&self, id: u32) -> Option<usize> {
        self.keys.binary_search_by_key(&id, KeyInfo::id).ok()
    }
}

/// What a number counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unit {
    /// Bits.
    Bits,
    /// Bytes.
    Bytes,
    /// Degrees Celsius.
    Celsius,
    /// Nothing: it is an id or a mask, best read in hex.
    Hex,
    /// Units of 1024 bytes.
    Kibibytes,
    /// Megahertz.
    Megahertz,
    /// Nanoseconds.
    Nanoseconds,
    /// Pixels.
    Pixels,
}

/// How to get an answer from a driver.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Fetch {
    /// One call if the size is fixed; else the size, then the bytes.
    Usual,
    /// The driver fills as many items as it is offered, so offer this many.
    Offer(usize),
    /// The driver cannot tell the size; this other key has the number of items.
    CountFrom(u32),
    /// The caller supplies buffers, whose sizes this other key has.
    SizesFrom(u32),
}

/// What is known about a key.
#[derive(Debug, Clone, Copy)]
pub struct KeyInfo {
    id: u32,
    name: &'static str,
    label: &'static str,
    aliases: &'static [&'static str],
    c_type: Option<&'static str>,
    unit: Option<Unit>,
    separator: Option<char>,
    section: Option<(&'static str, usize)>,
    since: Option<(u8, u8)>,
    extensions: &'static [&'static str],
    registered: bool,
    varies: bool,
    identifies: bool,
    deprecated: Option<(u8, u8)>,
    clinfo_alias: Option<&'static str>,
    method: &'static str,
    link: &'static str,
    pub(crate) ty: &'static Type,
    pub(crate) fetch: Fetch,
    /// The key that says whether this one's bytes mean anything.
    pub(crate) gate: Option<u32>,
    /// Whether it may pass the usual limit on size.
    pub(crate) large: bool,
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

    /// Its other C names.
    pub fn aliases(&self) -> &'static [&'static str] {
        self.aliases
    }

    /// Its name for people, such as "Global memory size".
    pub fn label(&self) -> &'static str {
        self.label
    }

    /// The title of its section in an overview, and its rank among all keys there.
    pub fn section(&self) -> Option<(&'static str, usize)> {
        self.section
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
        self.registered
    }

    /// Whether its value may change from run to run on an unchanged machine.
    pub fn varies(&self) -> bool {
        self.varies
    }

    /// Whether it only tells one card from another of the same model, as a UUID does.
    pub fn identifies(&self) -> bool {
        self.identifies
    }

    /// The version of OpenCL that deprecated it, as major and minor.
    pub fn deprecated(&self) -> Option<(u8, u8)> {
        self.deprecated
    }

    /// The alias by which clinfo prints it, if clinfo uses one.
    pub fn clinfo_alias(&self) -> Option<&'static str> {
        self.clinfo_alias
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

/// How generated code spells a row.
#[allow(dead_code, reason = "which are used depends on the registry")]
impl KeyInfo {
    pub(crate) const fn new(id: u32, name: &'static str, label: &'static str) -> Self {
        Self {
            id,
            name,
            label,
            aliases: &[],
            c_type: None,
            unit: None,
            separator: None,
            section: None,
            since: None,
            extensions: &[],
            registered: true,
            varies: false,
            identifies: false,
            deprecated: None,
            clinfo_alias: None,
            method: "",
            link: "",
            ty: &Type::Bytes(None),
            fetch: Fetch::Usual,
            gate: None,
            large: false,
        }
    }

    pub(crate) const fn of_type(mut self, c_type: &'static str, ty: &'static Type) -> Self {
        (self.c_type, self.ty) = (Some(c_type), ty);
        self
    }

    pub(crate) const fn with_aliases(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(crate) const fn core_since(mut self, major: u8, minor: u8) -> Self {
        self.since = Some((major, minor));
        self
    }

    pub(crate) const fn with_extensions(self, extensions: &'static [&'static str]) -> Self {
        Self { extensions, ..self }
    }

    pub(crate) const fn unregistered(mut self) -> Self {
        self.registered = false;
        self
    }

    pub(crate) const fn in_section(mut self, title: &'static str, rank: usize) -> Self {
        self.section = Some((title, rank));
        self
    }

    pub(crate) const fn in_unit(mut self, unit: Unit) -> Self {
        self.unit = Some(unit);
        self
    }

    pub(crate) const fn split_at(mut self, separator: char) -> Self {
        self.separator = Some(separator);
        self
    }

    pub(crate) const fn valid_if(mut self, gate: u32) -> Self {
        self.gate = Some(gate);
        self
    }

    pub(crate) const fn fetched(self, fetch: Fetch) -> Self {
        Self { fetch, ..self }
    }

    pub(crate) const fn identifying(self) -> Self {
        Self { identifies: true, ..self }
    }

    pub(crate) const fn deprecated_in(self, major: u8, minor: u8) -> Self {
        Self { deprecated: Some((major, minor)), ..self }
    }

    pub(crate) const fn in_clinfo(self, alias: &'static str) -> Self {
        Self { clinfo_alias: Some(alias), ..self }
    }

    pub(crate) const fn documented(self, method: &'static str, link: &'static str) -> Self {
        Self { method, link, ..self }
    }

    pub(crate) const fn large(mut self) -> Self {
        self.large = true;
        self
    }

    pub(crate) const fn varying(mut self) -> Self {
        self.varies = true;
        self
    }
}
