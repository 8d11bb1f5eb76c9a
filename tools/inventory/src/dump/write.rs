//! Writing a dump.

use crate::json;
use crate::model::{
    self, Answers, Cause, FailedCall, Failure, ImageFormats, Import, Inventory, Origin, Reason,
    Status,
};
use cl_info::Value;
use serde::{Serialize, Serializer};

/// The newest format, which is the one written.
pub const FORMAT: u64 = 1;

impl Inventory {
    /// The dump, ending in a newline.
    pub fn to_json(&self) -> String {
        json::pretty(&File::new(self))
    }
}

#[derive(Serialize)]
pub struct File<'a> {
    format: u64,
    registry: &'a str,
    source: Origin,
    pointer_bits: u32,
    byte_order: &'static str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    provisional: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    import: Option<&'a Import>,
    loader: Library<'a>,
    layers: Vec<Library<'a>>,
    drivers: Vec<Library<'a>>,
    platforms: Vec<Platform<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    backends: Vec<OtherBackend<'a>>,
}

impl<'a> File<'a> {
    pub fn new(inventory: &'a Inventory) -> Self {
        Self {
            format: FORMAT,
            registry: &inventory.registry,
            source: inventory.origin,
            pointer_bits: inventory.abi.pointer_bits(),
            byte_order: if inventory.abi.is_big_endian() { "big" } else { "little" },
            provisional: inventory.provisional,
            import: inventory.import.as_ref(),
            loader: Library::new(&inventory.loader),
            layers: inventory.layers.iter().map(Library::new).collect(),
            drivers: inventory.drivers.iter().map(Library::new).collect(),
            platforms: inventory.platforms.iter().map(Platform::new).collect(),
            backends: inventory.backends.iter().map(OtherBackend::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct Library<'a> {
    library: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    registered_by: Option<&'a str>,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<&'a str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    causes: &'a [Cause],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    messages: &'a [String],
    /// A driver has no keys of its own.
    #[serde(flatten)]
    tables: Option<Tables<'a>>,
}

impl<'a> Library<'a> {
    fn new(library: &'a model::Library) -> Self {
        Self {
            library: &library.name,
            registered_by: library.registered_by.as_deref(),
            status: library.status,
            detail: library.detail.as_deref(),
            causes: &library.causes,
            messages: &library.messages,
            tables: library.answers.command().map(|_| Tables::new(&library.answers)),
        }
    }
}

#[derive(Serialize)]
struct OtherBackend<'a> {
    name: &'static str,
    #[serde(flatten)]
    library: Library<'a>,
    first_platform: usize,
    platforms: Vec<Platform<'a>>,
}

impl<'a> OtherBackend<'a> {
    fn new(other: &'a model::OtherBackend) -> Self {
        Self {
            name: other.backend.name(),
            library: Library::new(&other.library),
            first_platform: other.first_platform,
            platforms: other.platforms.iter().map(Platform::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct Platform<'a> {
    index: usize,
    driver: Option<usize>,
    #[serde(flatten)]
    tables: Tables<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    devices_error: Option<&'a Failure>,
    devices: Vec<Device<'a>>,
}

impl<'a> Platform<'a> {
    fn new(platform: &'a model::Platform) -> Self {
        Self {
            index: platform.index,
            driver: platform.driver,
            tables: Tables::new(&platform.answers),
            devices_error: platform.devices_error.as_ref(),
            devices: platform.devices.iter().map(Device::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct Device<'a> {
    index: usize,
    filter: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class_position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    derived: Option<Derived>,
    #[serde(flatten)]
    tables: Tables<'a>,
    objects: Table<'a, Object<'a>>,
}

/// Never read back, as the rules behind it improve.
#[derive(Serialize)]
struct Derived {
    vendor: &'static str,
    work_group_multiple: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    work_group_multiple_is_custom: bool,
}

impl<'a> Device<'a> {
    fn new(device: &'a model::Device) -> Self {
        let multiple = device.work_group_multiple();
        let derived = Derived {
            vendor: device.vendor().name(),
            work_group_multiple: multiple.map(|multiple| multiple.size),
            work_group_multiple_is_custom: multiple
                .is_some_and(|it| it.basis == model::Basis::VendorCustom),
        };
        let objects = device.objects.iter().map(|object| (&*object.kind, Object::new(object)));
        Self {
            index: device.index,
            filter: &device.filter,
            position: device.position,
            class_position: device.class_position,
            derived: (!device.answers.is_empty()).then_some(derived),
            tables: Tables::new(&device.answers),
            objects: Table(objects.collect()),
        }
    }
}

#[derive(Serialize)]
struct Object<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    not_made: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_call: Option<&'a FailedCall>,
    #[serde(flatten)]
    tables: Tables<'a>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    formats: &'a [ImageFormats],
}

impl<'a> Object<'a> {
    fn new(object: &'a model::Object) -> Self {
        Self {
            not_made: object.not_made.as_deref(),
            failed_call: object.failed_call.as_ref(),
            tables: Tables::new(&object.answers),
            formats: &object.formats,
        }
    }
}

#[derive(Serialize)]
struct Tables<'a> {
    info: Table<'a, Info<'a>>,
    errors: Table<'a, &'a Failure>,
    raw: Table<'a, String>,
    #[serde(skip_serializing_if = "Table::is_empty")]
    not_asked: Table<'a, &'a str>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Info<'a> {
    Known(&'a Value),
    Foreign(&'a serde_json::Value),
}

impl<'a> Tables<'a> {
    fn new(answers: &'a Answers) -> Self {
        let (mut info, mut failures, mut raw) = (Vec::new(), Vec::new(), Vec::new());
        for (key, answer) in answers.iter() {
            match answer.value() {
                Ok(value) => info.push((key.name(), Info::Known(value))),
                Err(failure) => failures.push((key.name(), failure)),
            }
            if let Some(bytes) = answer.raw() {
                raw.push((key.name(), hex::encode(bytes)));
            }
        }
        let foreign = &answers.foreign;
        info.extend(foreign.info.0.iter().map(|(name, json)| (&**name, Info::Foreign(json))));
        failures.extend(foreign.errors.0.iter().map(|(name, failure)| (&**name, failure)));
        raw.extend(foreign.raw.0.iter().map(|(name, hex)| (&**name, hex.clone())));

        let (mut errors, mut not_asked) = (Vec::new(), Vec::new());
        for (name, failure) in failures {
            match &failure.0 {
                Reason::NotAsked(why) => not_asked.push((name, why.as_str())),
                _ => errors.push((name, failure)),
            }
        }
        Self {
            info: Table(info),
            errors: Table(errors),
            raw: Table(raw),
            not_asked: Table(not_asked),
        }
    }
}

/// A JSON object whose names keep their order.
struct Table<'a, T>(Vec<(&'a str, T)>);

impl<T> Table<'_, T> {
    fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T: Serialize> Serialize for Table<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}
