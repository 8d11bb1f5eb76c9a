//! The layout of a dump, apart from the model so that each can change without the other.

use super::prose;
use super::tables::{Reader, Tables};
use crate::json::Pairs;
use crate::model::{
    self, Backend, Cause, DeviceId, FailedCall, Failure, ImageFormats, Import, Inventory, Kind,
    Origin, Status,
};
use cl_info::Abi;
use serde::{Deserialize, Serialize};

/// The newest format, which is the one written.
pub const FORMAT: u64 = 1;

#[derive(Serialize, Deserialize)]
pub struct File {
    pub format: u64,
    registry: String,
    source: Origin,
    #[serde(default = "usual_pointer_bits")]
    pointer_bits: u32,
    #[serde(default)]
    byte_order: ByteOrder,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    provisional: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    import: Option<Import>,
    loader: Option<Library>,
    #[serde(default)]
    layers: Vec<Library>,
    drivers: Vec<Library>,
    platforms: Vec<Platform>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    backends: Vec<OtherBackend>,
}

fn usual_pointer_bits() -> u32 {
    64
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ByteOrder {
    #[default]
    Little,
    Big,
}

#[derive(Serialize, Deserialize)]
struct Library {
    library: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    registered_by: Option<String>,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    causes: Vec<Cause>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    messages: Vec<String>,
    #[serde(flatten, deserialize_with = "always")]
    tables: Option<Tables>,
}

/// A flattened `Option` would otherwise take a damaged table for an absent one.
fn always<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Tables>, D::Error> {
    Tables::deserialize(deserializer).map(Some)
}

#[derive(Serialize, Deserialize)]
struct OtherBackend {
    name: String,
    #[serde(default)]
    library: String,
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    detail: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    causes: Vec<Cause>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    messages: Vec<String>,
    first_platform: Option<usize>,
    platforms: Vec<Platform>,
}

#[derive(Serialize, Deserialize)]
struct Platform {
    index: usize,
    driver: Option<usize>,
    #[serde(flatten)]
    tables: Tables,
    #[serde(skip_serializing_if = "Option::is_none")]
    devices_error: Option<Failure>,
    devices: Vec<Device>,
}

#[derive(Serialize, Deserialize)]
struct Device {
    index: usize,
    #[serde(default)]
    filter: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    class_position: Option<usize>,
    /// Never read, as the rules behind it improve.
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    derived: Option<Derived>,
    #[serde(flatten)]
    tables: Tables,
    #[serde(default)]
    objects: Pairs<Object>,
}

#[derive(Serialize)]
struct Derived {
    vendor: &'static str,
    work_group_multiple: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct Object {
    #[serde(skip_serializing_if = "Option::is_none")]
    not_made: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed_call: Option<FailedCall>,
    #[serde(flatten)]
    tables: Tables,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    formats: Vec<ImageFormats>,
}

impl From<&Inventory> for File {
    fn from(inventory: &Inventory) -> Self {
        let library = |library: &model::Library| Library {
            library: library.name.clone(),
            registered_by: library.registered_by.clone(),
            status: library.status,
            detail: library.detail.clone(),
            causes: library.causes.clone(),
            messages: library.messages.clone(),
            tables: library.answers.command().map(|_| Tables::from(&library.answers)),
        };
        let object = |object: &model::Object| Object {
            not_made: object.not_made.clone(),
            failed_call: object.failed_call.clone(),
            tables: Tables::from(&object.answers),
            formats: object.formats.clone(),
        };
        let device = |device: &model::Device| Device {
            index: device.index,
            filter: device.filter.clone(),
            position: device.position,
            class_position: device.class_position,
            derived: (!device.answers.is_empty()).then(|| Derived {
                vendor: device.vendor().name(),
                work_group_multiple: device.work_group_multiple().map(|multiple| multiple.size),
            }),
            tables: Tables::from(&device.answers),
            objects: Pairs(device.objects.iter().map(|o| (o.kind.clone(), object(o))).collect()),
        };
        let platform = |platform: &model::Platform| Platform {
            index: platform.index,
            driver: platform.driver,
            tables: Tables::from(&platform.answers),
            devices_error: platform.devices_error.clone(),
            devices: platform.devices.iter().map(device).collect(),
        };
        let backend = |other: &model::OtherBackend| OtherBackend {
            name: other.backend.name().into(),
            library: other.library.name.clone(),
            status: other.library.status,
            detail: other.library.detail.clone(),
            causes: other.library.causes.clone(),
            messages: other.library.messages.clone(),
            first_platform: Some(other.first_platform),
            platforms: other.platforms.iter().map(platform).collect(),
        };
        File {
            format: FORMAT,
            registry: inventory.registry.clone(),
            source: inventory.origin,
            pointer_bits: inventory.abi.pointer_bits(),
            byte_order: if inventory.abi.is_big_endian() {
                ByteOrder::Big
            } else {
                ByteOrder::Little
            },
            provisional: inventory.provisional,
            import: inventory.import.clone(),
            loader: Some(library(&inventory.loader)),
            layers: inventory.layers.iter().map(library).collect(),
            drivers: inventory.drivers.iter().map(library).collect(),
            platforms: inventory.platforms.iter().map(platform).collect(),
            backends: inventory.backends.iter().map(backend).collect(),
        }
    }
}

impl TryFrom<File> for Inventory {
    type Error = String;

    fn try_from(file: File) -> Result<Self, String> {
        let abi = Abi::new(file.pointer_bits, file.byte_order == ByteOrder::Big);
        let abi = abi.ok_or("\"pointer_bits\" is neither 32 nor 64")?;
        let reader = Reader { abi, same_registry: file.registry == cl_info::REGISTRY };
        let libraries = |list: Vec<Library>, kind| {
            list.into_iter()
                .map(|library| library.read(kind, reader))
                .collect::<Result<Vec<_>, _>>()
        };
        let drivers = libraries(file.drivers, None)?;
        let platforms =
            in_order(file.platforms, "platform", |p| p.index, |p| p.read(drivers.len(), reader))?;
        let mut inventory = Inventory {
            registry: file.registry,
            origin: file.source,
            layers: libraries(file.layers, Some(Kind::Layer))?,
            drivers,
            provisional: file.provisional,
            import: file.import,
            platforms,
            ..Inventory::new("unknown".into(), abi)
        };
        if let Some(loader) = file.loader {
            inventory.loader = loader.read(Some(Kind::Loader), reader)?;
        }
        for other in file.backends {
            other.add_to(&mut inventory, reader)?;
        }
        if !inventory.is_numbered() {
            inventory.number_devices();
        }
        Ok(inventory)
    }
}

/// Reads platforms or devices by their index, and says in errors which one is at fault.
fn in_order<F, T>(
    mut items: Vec<F>,
    what: &str,
    index: fn(&F) -> usize,
    read: impl Fn(F) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    items.sort_by_key(index);
    if let Some(pair) = items.windows(2).find(|pair| index(&pair[0]) == index(&pair[1])) {
        return Err(format!("{what} {} is there twice", index(&pair[0])));
    }
    let read = |item| {
        let index = index(&item);
        read(item).map_err(|cause| format!("{what} {index}: {cause}"))
    };
    items.into_iter().map(read).collect()
}

impl Library {
    fn read(self, kind: Option<Kind>, reader: Reader) -> Result<model::Library, String> {
        let answers = reader.read(self.tables.unwrap_or_default(), kind);
        let mut causes = self.causes;
        if causes.is_empty()
            && let Some(detail) = &self.detail
        {
            causes = detail.lines().map(|line| prose::cause(&self.library, line)).collect();
        }
        Ok(model::Library {
            causes,
            answers: answers.map_err(|cause| format!("{}: {cause}", self.library))?,
            name: self.library,
            registered_by: self.registered_by,
            status: self.status,
            detail: self.detail,
            messages: self.messages,
        })
    }
}

impl OtherBackend {
    fn add_to(self, inventory: &mut Inventory, reader: Reader) -> Result<(), String> {
        // A later release may know more backends.
        let backend = Backend::from_name(&self.name);
        let Some(backend) = backend.filter(|backend| Backend::OTHERS.contains(backend)) else {
            return Ok(());
        };
        if inventory.backends.iter().any(|other| other.backend == backend) {
            return Err(format!("backend {} is there twice", backend.name()));
        }
        let mut platforms =
            in_order(self.platforms, "platform", |p| p.index, |p| p.read(0, reader))
                .map_err(|cause| format!("backend {}: {cause}", backend.name()))?;

        // Numbers go on after the earlier platforms, even if a person has counted from 0 again.
        let next = inventory.all_platforms().last().map_or(0, |last| last.index.saturating_add(1));
        let shift = platforms.first().map_or(0, |first| next.saturating_sub(first.index));
        for platform in &mut platforms {
            platform.index = platform.index.saturating_add(shift);
        }
        let first_platform = self.first_platform.unwrap_or(0).max(next);

        let library = model::Library {
            status: self.status,
            detail: self.detail,
            causes: self.causes,
            messages: self.messages,
            ..model::Library::new(self.library, None, reader.abi)
        };
        let other = model::OtherBackend::new(backend, library, first_platform, platforms);
        inventory.backends.push(other);
        Ok(())
    }
}

impl Platform {
    fn read(self, drivers: usize, reader: Reader) -> Result<model::Platform, String> {
        if let Some(driver) = self.driver.filter(|&driver| driver >= drivers) {
            return Err(format!("there is no driver {driver}"));
        }
        let answers = reader.read(self.tables, Some(Kind::Platform))?;
        let devices = in_order(self.devices, "device", |d| d.index, |d| d.read(reader))?;
        Ok(model::Platform {
            devices_error: self.devices_error,
            ..model::Platform::new(self.index, self.driver, answers, devices)
        })
    }
}

impl Device {
    fn read(self, reader: Reader) -> Result<model::Device, String> {
        let mut objects = Vec::new();
        for (kind, object) in self.objects.0 {
            let answers = reader.read(object.tables, Kind::from_name(&kind));
            let answers = answers.map_err(|cause| format!("{kind}: {cause}"))?;
            objects.push(model::Object {
                kind,
                failed_call: object
                    .failed_call
                    .or_else(|| prose::failed_call(object.not_made.as_ref()?)),
                not_made: object.not_made,
                answers,
                formats: object.formats,
            });
        }
        objects.sort_by_cached_key(|object| {
            (Kind::from_name(&object.kind).ok_or(()), object.kind.clone())
        });
        if let Some(pair) = objects.windows(2).find(|pair| pair[0].kind == pair[1].kind) {
            return Err(format!("{} is there twice", pair[0].kind));
        }
        let answers = reader.read(self.tables, Some(Kind::Device))?;
        let mut device = model::Device::new(self.index, answers);
        device.position = self.position;
        device.class_position = self.class_position;
        device.objects = objects;
        if let Some(id) = DeviceId::parse(&self.filter) {
            device.set_id(id);
        }
        Ok(device)
    }
}
