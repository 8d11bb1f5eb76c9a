//! A machine reduced to what is compared, in a form that no order of listing changes.

use crate::model::{Answers, Device, Inventory, Library, Platform, Status};
use cl_info::{KeyInfo, Value, device, platform, printable};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Outline(pub Vec<Part>);

/// The loader, a layer, a failed driver, a platform or a device.
#[derive(Debug)]
pub struct Part {
    pub title: String,
    /// Ways to know it again in another dump, surest first.
    pub marks: [Option<String>; MARKS],
    /// Its own rows under "", and each object's under its kind.
    pub tables: BTreeMap<String, Rows>,
}

pub const MARKS: usize = 5;

/// Sorted by name.
pub type Rows = Vec<(Cow<'static, str>, Cell)>;

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Cell {
    Text(String),
    /// Sorted items, each on a line of its own.
    Set(String),
}

/// Titles and marks hold numbers and UUIDs, which make no difference.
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

impl Outline {
    pub fn of(machine: &Inventory, every_key: bool) -> Self {
        let rows = |answers: &Answers| rows(answers, every_key);
        let library = |role: &str, library: &Library| {
            let file = library.name.rsplit(['/', '\\']).next().unwrap_or_default();
            let mut rows = rows(&library.answers);
            rows.extend(library.detail.as_deref().map(|detail| text_row("failure", detail)));
            let title = if role == "loader" { role.into() } else { format!("{role} {file}") };
            Part::new(title.clone(), [Some(title)], rows)
        };
        let mut parts = vec![library("loader", &machine.loader)];
        parts.extend(machine.layers.iter().map(|layer| library("layer", layer)));
        let failed = machine.drivers.iter().filter(|driver| driver.status != Status::Ok);
        parts.extend(failed.map(|driver| library("failed driver", driver)));
        for each in &machine.platforms {
            let mut own = rows(&each.answers);
            own.extend(
                each.devices_error
                    .iter()
                    .map(|failure| text_row("listing devices", &failure.text())),
            );
            let marks = [each.name(), each.answers.text(platform::ICD_SUFFIX_KHR)];
            let marks = marks.map(|mark| (!mark.is_empty()).then(|| format!("platform {mark}")));
            parts.push(Part::new(format!("platform {}, {}", each.index, each.name()), marks, own));
            parts.extend(each.pairs().map(|(owner, device)| Part::device(owner, device, &rows)));
        }
        parts.sort_by(|a, b| a.tables.cmp(&b.tables));
        Self(parts)
    }
}

impl Part {
    fn new<const N: usize>(title: String, marks: [Option<String>; N], rows: Rows) -> Self {
        let mut marks = marks.into_iter();
        Self {
            title,
            marks: std::array::from_fn(|_| marks.next().flatten()),
            tables: [(String::new(), rows)].into(),
        }
    }

    fn device(owner: &Platform, each: &Device, rows: &dyn Fn(&Answers) -> Rows) -> Self {
        let here = |mark: &dyn std::fmt::Display| format!("{}/{mark}", owner.name());
        let uuid =
            device::COMMAND.key_named("CL_DEVICE_UUID_KHR").and_then(|key| each.answers.value(key));
        let marks = [
            uuid.filter(|uuid| **uuid != Value::Uuid(cl_info::Uuid([0; 16])))
                .map(|uuid| here(uuid)),
            each.pci_address().map(|address| here(&address)),
            Some(here(&each.name())),
            Some(format!("/{}", each.name())),
            Some(here(&each.type_word())),
        ];
        let mut own = rows(&each.answers);
        own.push(text_row("platform", owner.name()));
        let mut part = Self::new(format!("device {}, {}", each.filter, each.name()), marks, own);
        for object in &each.objects {
            let mut own = rows(&object.answers);
            let formats = object.formats.iter().map(|row| {
                [&row.image_types, &row.access, &row.channel_orders, &row.channel_types]
                    .map(|names| names.join(" "))
                    .join(": ")
            });
            own.extend((formats.len() > 0).then(|| ("formats".into(), set(formats))));
            own.extend(object.not_made.iter().map(|reason| text_row("not made", reason)));
            part.tables.insert(object.kind.clone(), own);
        }
        part
    }
}

/// A key that is unsupported has no row, as one that was never asked has none.
fn rows(answers: &Answers, every_key: bool) -> Rows {
    let compared =
        answers.iter().filter(|(key, _)| every_key || !key.varies() && !key.identifies());
    let known = compared.filter_map(|(key, answer)| match answer.value() {
        // It follows from the order of platforms.
        Ok(_) if key.c_type() == Some("cl_platform_id") => None,
        Ok(value) => Some((key.name().into(), cell(key, value))),
        Err(failure) if failure.code() == Some(cl_info::types::ErrorCode::INVALID_VALUE) => None,
        Err(failure) => Some((key.name().into(), Cell::Text(format!("error: {failure}")))),
    });
    let foreign =
        answers.foreign.info.0.iter().map(|(name, json)| {
            (name.clone().into(), Cell::Text(printable(&json.to_string()).into()))
        });
    let mut rows = Vec::from_iter(known.chain(foreign));
    rows.sort();
    rows.shrink_to_fit();
    rows
}

fn cell(key: &KeyInfo, value: &Value) -> Cell {
    let mut value = value.clone();
    // Which platform or device a handle is depends on their order too.
    value.for_each_leaf(&mut |leaf| {
        if let Value::Reference(name) = leaf {
            name.truncate(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == ' ').len());
        }
    });
    match &value {
        Value::Flags(names, bits) => set(names.spell(*bits)),
        Value::List(items) if !matches!(key.c_type(), Some("size_t[]" | "size_t[3]")) => {
            set(items.iter().map(Value::to_string))
        }
        Value::Text(text) => match key.split(text) {
            Some(words) => set(words.map(str::to_owned)),
            None => Cell::Text(value.to_string()),
        },
        _ => Cell::Text(value.to_string()),
    }
}

fn set(items: impl IntoIterator<Item = String>) -> Cell {
    let items = std::collections::BTreeSet::from_iter(
        items.into_iter().map(|item| format!("{}\n", printable(&item))),
    );
    Cell::Set(items.into_iter().collect())
}

fn text_row(name: &'static str, text: &str) -> (Cow<'static, str>, Cell) {
    (name.into(), Cell::Text(printable(text).into()))
}
