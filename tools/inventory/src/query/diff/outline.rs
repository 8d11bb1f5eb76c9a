//! A machine reduced to what is compared, in a form that no order of listing changes.

use super::cell::Cell;
use crate::model::policy::KeyPolicy;
use crate::model::{
    Answers, Backend, Cause, Device, Inventory, Kind, Library, Object, Platform, Status,
};
use cl_info::{KeyInfo, Uuid, Value, device, platform, printable};
use std::borrow::Cow;
use std::collections::HashSet;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// How many ways there are to know a part again.
pub const IDENTITIES: usize = 5;

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Outline {
    pub parts: Vec<Part>,
    /// Whether it was read from another tool's report, which tells nothing of libraries.
    pub is_import: bool,
    /// The backends of which it lists every platform and device.
    pub whole_backends: Vec<Backend>,
}

/// The loader, a layer, a failed driver, a platform or a device.
#[derive(Debug)]
pub struct Part {
    pub title: String,
    /// What answered its own keys. A driver has none.
    pub kind: Option<Kind>,
    /// `None` for a library.
    pub backend: Option<Backend>,
    /// Ways to know it again in another dump, surest first.
    pub identities: [Option<String>; IDENTITIES],
    /// Its own rows, and then those of each object.
    pub tables: Vec<Table>,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Table {
    /// The object's kind, or `None` for the part's own rows.
    pub object: Option<Cow<'static, str>>,
    /// Sorted by name. What a file never asked has no row.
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
    pub fn of(machine: &Inventory, keys: &Keys) -> Self {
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

        let mut whole_backends: Vec<_> = machine.backends.iter().map(|it| it.backend).collect();
        if !machine.import.as_ref().is_some_and(|import| import.is_cut_short) {
            whole_backends.push(Backend::OpenCl);
        }
        Self { parts, is_import: machine.import.is_some(), whole_backends }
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
        let failure = row("failure", Cell::of_trouble(trouble_of_library(library).as_deref()));
        Self {
            identities: [Some(title.clone()), None, None, None, None],
            tables: vec![Table::new(None, &library.answers, keys, vec![failure])],
            title,
            kind,
            backend: None,
        }
    }

    fn platform(platform: &Platform, keys: &Keys) -> Self {
        let identity = |text: &str| (!text.is_empty()).then(|| format!("platform {text}"));
        let suffix = platform.answers.text(platform::ICD_SUFFIX_KHR);
        let failure = platform.devices_error.as_ref().map(ToString::to_string);
        let listing = row("listing devices", Cell::of_trouble(failure.as_deref()));
        Self {
            title: format!("platform {}, {}", platform.index, platform.name()),
            kind: Some(Kind::Platform),
            backend: Some(platform.backend()),
            identities: [identity(platform.name()), identity(suffix), None, None, None],
            tables: vec![Table::new(None, &platform.answers, keys, vec![listing])],
        }
    }

    fn device(platform: &Platform, device: &Device, keys: &Keys) -> Self {
        let (owner, backend) = (platform.name(), platform.backend());
        let uuid = device.answers.value(device::UUID.info());
        let uuid = uuid.filter(|uuid| **uuid != Value::Uuid(Uuid([0; 16])));
        let identities = [
            uuid.map(|uuid| format!("{owner}/{uuid}")),
            device.pci_address().map(|address| format!("{owner}/{address}")),
            Some(format!("{owner}/{}", device.name())),
            Some(format!("{}/{}", backend.name(), device.name())),
            Some(format!("{owner}/{}", device.type_word())),
        ];

        let mut extra = Vec::new();
        let name_key = platform::NAME.info();
        if keys.has(name_key) && platform.answers.get(name_key.id()).is_some() {
            extra.push(row("platform", Cell::Text(printable(owner).into())));
        }
        let mut tables = vec![Table::new(None, &device.answers, keys, extra)];
        tables.extend(device.objects.iter().map(|object| Table::of_object(object, keys)));
        tables.sort();
        let title = format!("device {}, {}", device.filter, device.name());
        Self { title, kind: Some(Kind::Device), backend: Some(backend), identities, tables }
    }
}

impl Table {
    fn of_object(object: &Object, keys: &Keys) -> Self {
        let kind = Kind::from_name(&object.kind);
        let mut extra =
            vec![row("not made", Cell::of_trouble(trouble_of_object(object).as_deref()))];
        if kind == Some(Kind::ImageFormats) && object.not_made.is_none() {
            extra.push(row("formats", Cell::of_formats(&object.formats)));
        }
        let name = kind.map_or_else(|| object.kind.clone().into(), |kind| kind.name().into());
        Self::new(Some(name), &object.answers, keys, extra)
    }

    fn new(
        object: Option<Cow<'static, str>>,
        answers: &Answers,
        keys: &Keys,
        mut rows: Vec<Arc<Row>>,
    ) -> Self {
        for (key, answer) in answers.iter().filter(|(key, _)| keys.has(key)) {
            if let Some(cell) = Cell::of_answer(key, answer) {
                rows.push(row(key.name(), cell));
            }
        }
        // The keys that only a newer release knows.
        for (name, json) in &answers.foreign.info.0 {
            rows.push(row(name.clone(), Cell::Text(printable(&json.to_string()).into())));
        }
        rows.sort();
        rows.shrink_to_fit();
        Self { object, rows }
    }
}

/// Releases word one cause differently, so it is put in today's words if it is known.
fn trouble_of_library(library: &Library) -> Option<String> {
    let causes = library.causes();
    if causes.is_empty() || causes.contains(&Cause::Other) {
        return library.detail.clone();
    }
    Some(Vec::from_iter(causes.iter().map(Cause::to_string)).join("\n"))
}

/// A build log is left out, as it names temporary files.
fn trouble_of_object(object: &Object) -> Option<String> {
    match &object.failed_call {
        Some(call) => Some(call.to_string()),
        None => object.not_made.clone(),
    }
}

fn row(name: impl Into<Cow<'static, str>>, cell: Cell) -> Arc<Row> {
    Arc::new(Row { name: name.into(), cell })
}
