//! A machine reduced to what is compared, in a form that no order of listing changes.

use crate::cell::{Cell, Form};
use cl_info::{KeyInfo, Uuid, Value, device, platform, printable};
use cl_keys::KeyPolicy;
use cl_machine::{
    Answers, Backend, Device, Inventory, Kind, Library, NotMade, Object, ObjectKind, Platform,
    Status,
};
use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// How many ways there are to know a part again.
pub const IDENTITIES: usize = 5;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Outline {
    pub parts: Vec<Part>,
    /// Whether it was read from another tool's report, which tells nothing of libraries.
    pub is_import: bool,
    /// The backends of which it lists every platform and device.
    pub whole_backends: BTreeSet<Backend>,
    /// False if a platform or a device is nameless, as in a dump of only some kinds.
    pub has_names: bool,
}

/// The loader, a layer, a failed driver, a platform or a device.
#[derive(Debug, Clone)]
pub struct Part {
    pub title: String,
    /// What answered its own keys. A driver has none.
    pub kind: Option<Kind>,
    /// `None` for a library.
    pub backend: Option<Backend>,
    /// Ways to know it again in another dump, surest first.
    pub identities: [Option<String>; IDENTITIES],
    /// The numbers of a platform and of its device, by which a nameless part is known again.
    pub place: Option<(usize, Option<usize>)>,
    /// Its own rows, and then those of each object.
    pub tables: Vec<Table>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table {
    /// The object's kind, or `None` for the part's own rows.
    pub object: Option<ObjectKind>,
    /// Sorted by name. What is unknown has no row.
    pub rows: Vec<Arc<Row>>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Row {
    pub name: Cow<'static, str>,
    pub cell: Cell,
}

/// Which keys are compared.
#[derive(Debug, Default)]
pub struct Keys {
    /// Also those that vary between runs, or only identify one card.
    pub every: bool,
    pub ignored: Vec<&'static str>,
}

/// Titles and identities hold numbers and UUIDs, which make no difference.
impl PartialEq for Part {
    fn eq(&self, other: &Self) -> bool {
        self.tables == other.tables
    }
}

impl Eq for Part {}

impl Hash for Part {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.tables.hash(state);
    }
}

impl Keys {
    fn has(&self, key: &KeyInfo) -> bool {
        let is_noise = key.varies() || key.identifies();
        (self.every || !is_noise)
            && !key.follows_platform_order()
            && !self.ignored.contains(&key.name())
    }
}

impl Outline {
    pub fn new(machine: &Inventory, keys: &Keys) -> Self {
        let mut parts = vec![Part::library(Some(Kind::Loader), &machine.loader, keys)];
        for layer in &machine.layers {
            parts.push(Part::library(Some(Kind::Layer), layer, keys));
        }
        for driver in machine.drivers.iter().filter(|driver| driver.status != Status::Ok) {
            parts.push(Part::library(None, driver, keys));
        }
        for platform in machine.all_platforms() {
            parts.push(Part::platform(platform, keys));
            for device in &platform.devices {
                parts.push(Part::device(platform, device, keys));
            }
        }
        parts.sort_by(|a, b| a.tables.cmp(&b.tables));

        let mut whole_backends: BTreeSet<_> =
            machine.backends.iter().map(|it| it.backend).collect();
        if !machine.import.as_ref().is_some_and(|import| import.is_cut_short) {
            whole_backends.insert(Backend::OpenCl);
        }
        let has_names = machine.all_platforms().all(|platform| !platform.name().is_empty())
            && machine.devices().all(|device| !device.name().is_empty());
        Self { parts, is_import: machine.import.is_some(), whole_backends, has_names }
    }

    /// Whether it would have such a part, if the machine had.
    pub fn would_list(&self, part: &Part) -> bool {
        match part.backend {
            Some(backend) => self.whole_backends.contains(&backend),
            None => !self.is_import,
        }
    }

    /// Machines that differ still have most rows in common, and need only one copy of those.
    pub fn share_rows(&mut self, known: &mut HashSet<Arc<Row>>) {
        let tables = self.parts.iter_mut().flat_map(|part| &mut part.tables);
        for row in tables.flat_map(|table| &mut table.rows) {
            if let Some(same) = known.get(row) {
                *row = same.clone();
            } else {
                known.insert(row.clone());
            }
        }
    }
}

impl Part {
    fn library(kind: Option<Kind>, library: &Library, keys: &Keys) -> Self {
        let file = library.name.rsplit(['/', '\\']).next().unwrap_or_default();
        let title = match kind {
            Some(Kind::Loader) => "loader".to_owned(),
            Some(_) => format!("layer {file}"),
            None => format!("failed driver {file}"),
        };
        let mut extra = vec![trouble_row("failure", trouble_of_library(library))];
        if kind != Some(Kind::Loader) {
            extra.push(text_row("library", file));
        }
        Self {
            identities: [Some(title.clone()), None, None, None, None],
            tables: vec![Table::new(None, &library.answers, keys, extra)],
            title,
            kind,
            backend: None,
            place: None,
        }
    }

    fn platform(platform: &Platform, keys: &Keys) -> Self {
        let identity = |text: &str| (!text.is_empty()).then(|| format!("platform {text}"));
        let suffix = platform.answers.text(platform::ICD_SUFFIX_KHR);
        let failure = platform.devices_error.as_ref().map(ToString::to_string);
        let listing = trouble_row("listing devices", failure);
        Self {
            title: format!("platform {}, {}", platform.index, platform.name()),
            kind: Some(Kind::Platform),
            backend: Some(platform.backend),
            place: Some((platform.index, None)),
            identities: [identity(platform.name()), identity(suffix), None, None, None],
            tables: vec![Table::new(None, &platform.answers, keys, vec![listing])],
        }
    }

    fn device(platform: &Platform, device: &Device, keys: &Keys) -> Self {
        let (owner, backend) = (platform.name(), platform.backend);
        let uuid = device.answers.value(device::UUID.info());
        let uuid = uuid.filter(|uuid| **uuid != Value::Uuid(Uuid([0; 16])));
        // A nameless device is known only by its place.
        let named = |identity: String| (!device.name().is_empty()).then_some(identity);
        let identities = [
            uuid.map(|uuid| format!("{owner}/{uuid}")),
            device.pci_address().map(|address| format!("{owner}/{address}")),
            named(format!("{owner}/{}", device.name())),
            named(format!("{}/{}", backend.name(), device.name())),
            named(format!("{owner}/{}", device.type_word())),
        ];

        let mut extra = Vec::new();
        let name_key = platform::NAME.info();
        if keys.has(name_key) && platform.answers.get(name_key.id()).is_some() {
            extra.push(text_row("platform", owner));
        }
        let mut tables = vec![Table::new(None, &device.answers, keys, extra)];
        tables.extend(device.objects.iter().map(|object| Table::for_object(object, keys)));
        tables.sort();
        let title = format!("device {}, {}", device.id, device.name());
        let place = Some((platform.index, Some(device.index)));
        Self { title, kind: Some(Kind::Device), backend: Some(backend), identities, place, tables }
    }

    /// The position of the object's table, or where it would stand.
    pub fn find_table(&self, object: &Option<ObjectKind>) -> Result<usize, usize> {
        self.tables.binary_search_by(|table| table.object.cmp(object))
    }

    /// Adds the rows and the identities that only `equal` has.
    pub fn merge(&mut self, equal: &Part) {
        for table in &equal.tables {
            match self.find_table(&table.object) {
                Ok(position) => self.tables[position].merge(table),
                Err(position) => self.tables.insert(position, table.clone()),
            }
        }
        for (ours, theirs) in self.identities.iter_mut().zip(&equal.identities) {
            *ours = ours.take().or_else(|| theirs.clone());
        }
    }
}

impl Table {
    fn for_object(object: &Object, keys: &Keys) -> Self {
        let mut extra = vec![trouble_row("not made", object.not_made.as_ref().map(without_log))];
        if object.kind.known() == Some(Kind::ImageFormats) && object.not_made.is_none() {
            extra.push(row("formats", Cell::from_form(Form::Formats(object.formats.clone()))));
        }
        Self::new(Some(object.kind.clone()), &object.answers, keys, extra)
    }

    fn new(
        object: Option<ObjectKind>,
        answers: &Answers,
        keys: &Keys,
        mut rows: Vec<Arc<Row>>,
    ) -> Self {
        let all_keys = answers.command().map_or(&[][..], |command| command.keys());
        for key in all_keys.iter().filter(|key| keys.has(key)) {
            rows.push(row(key.name(), Cell::from_answers(key, answers)));
        }
        rows.retain(|row| row.cell != Cell::Unknown);
        // The keys that only a newer release knows.
        for (name, json) in &answers.foreign.info.0 {
            rows.push(text_row(name.clone(), &json.to_string()));
        }
        rows.sort();
        rows.shrink_to_fit();
        Self { object, rows }
    }

    /// The position of the row, or where it would stand.
    pub fn find_row(&self, name: &str) -> Result<usize, usize> {
        self.rows.binary_search_by(|row| row.name.as_ref().cmp(name))
    }

    fn merge(&mut self, equal: &Table) {
        for row in &equal.rows {
            if let Err(position) = self.find_row(&row.name) {
                self.rows.insert(position, row.clone());
            }
        }
    }
}

fn trouble_of_library(library: &Library) -> Option<String> {
    (!library.causes.is_empty()).then(|| library.detail().join("\n"))
}

/// A build log is left out, as it names temporary files.
fn without_log(not_made: &NotMade) -> String {
    match not_made {
        NotMade::Failed(call) => call.to_string(),
        NotMade::NotTried(reason) => reason.clone(),
    }
}

/// With no trouble, the row is like that of a key which the driver does not have.
fn trouble_row(name: &'static str, trouble: Option<String>) -> Arc<Row> {
    row(name, trouble.map_or(Cell::Refused, |text| Cell::Failed(printable(&text).into())))
}

fn text_row(name: impl Into<Cow<'static, str>>, text: &str) -> Arc<Row> {
    row(name, Cell::from_form(Form::Text(printable(text).into())))
}

fn row(name: impl Into<Cow<'static, str>>, cell: Cell) -> Arc<Row> {
    Arc::new(Row { name: name.into(), cell })
}
