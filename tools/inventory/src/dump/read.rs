//! Reading a dump.

use super::prose;
use super::tables::{Reader, Tables};
use crate::json::Pairs;
use crate::model::{
    self, Backend, Cause, DeviceId, FailedCall, Failure, ImageFormats, Import, Inventory, Kind,
    Origin, Status,
};
use cl_info::{Abi, printable};
use serde::Deserialize;

/// Declares a struct that has the four tables of keys beside its own fields. `serde(flatten)` would
/// do the same, but it copies the whole object first, and fleets are read by the thousand.
macro_rules! with_tables {
    (struct $name:ident { $($fields:tt)* }) => {
        #[derive(Deserialize)]
        struct $name {
            #[serde(default)]
            info: Pairs<serde_json::Value>,
            #[serde(default)]
            errors: Pairs<Failure>,
            #[serde(default)]
            raw: Pairs<String>,
            #[serde(default)]
            not_asked: Pairs<String>,
            $($fields)*
        }

        impl $name {
            fn take_tables(&mut self) -> Tables {
                Tables {
                    info: std::mem::take(&mut self.info),
                    errors: std::mem::take(&mut self.errors),
                    raw: std::mem::take(&mut self.raw),
                    not_asked: std::mem::take(&mut self.not_asked),
                }
            }
        }
    };
}

#[derive(Deserialize)]
pub struct File {
    pub format: u64,
    registry: String,
    source: Origin,
    pointer_bits: Option<u32>,
    byte_order: Option<ByteOrder>,
    #[serde(default)]
    provisional: bool,
    import: Option<Import>,
    loader: Option<Library>,
    #[serde(default)]
    layers: Vec<Library>,
    drivers: Vec<Library>,
    platforms: Vec<Platform>,
    #[serde(default)]
    backends: Vec<OtherBackend>,
}

#[derive(PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum ByteOrder {
    Little,
    Big,
}

with_tables! {
    struct Library {
        library: String,
        registered_by: Option<String>,
        status: Status,
        detail: Option<String>,
        #[serde(default)]
        causes: Vec<Cause>,
        #[serde(default)]
        messages: Vec<String>,
    }
}

#[derive(Deserialize)]
struct OtherBackend {
    name: String,
    #[serde(default)]
    library: String,
    status: Status,
    detail: Option<String>,
    #[serde(default)]
    causes: Vec<Cause>,
    #[serde(default)]
    messages: Vec<String>,
    #[serde(default)]
    first_platform: usize,
    platforms: Vec<Platform>,
}

with_tables! {
    struct Platform {
        index: usize,
        driver: Option<usize>,
        devices_error: Option<Failure>,
        #[serde(default)]
        devices: Vec<Device>,
    }
}

with_tables! {
    struct Device {
        index: usize,
        #[serde(default)]
        filter: String,
        position: Option<usize>,
        class_position: Option<usize>,
        #[serde(default)]
        objects: Pairs<Object>,
    }
}

with_tables! {
    struct Object {
        not_made: Option<String>,
        failed_call: Option<FailedCall>,
        #[serde(default)]
        formats: Vec<ImageFormats>,
    }
}

impl File {
    pub fn read(self) -> Result<Inventory, String> {
        let is_big_endian = self.byte_order == Some(ByteOrder::Big);
        let abi = Abi::new(self.pointer_bits.unwrap_or(64), is_big_endian);
        let abi = abi.ok_or("\"pointer_bits\" is neither 32 nor 64")?;
        let reader = &Reader::new(abi, &self.registry);

        let mut inventory = Inventory::new("unknown".into(), abi);
        inventory.registry = self.registry;
        inventory.origin = self.source;
        inventory.provisional = self.provisional;
        inventory.import = self.import;
        for row in inventory.import.iter_mut().flat_map(|import| &mut import.unread_rows) {
            *row = printable(row).into();
        }
        if let Some(loader) = self.loader {
            inventory.loader = loader.read(Some(Kind::Loader), reader)?;
        }
        for layer in self.layers {
            inventory.layers.push(layer.read(Some(Kind::Layer), reader)?);
        }
        for driver in self.drivers {
            inventory.drivers.push(driver.read(None, reader)?);
        }
        inventory.platforms = read_platforms(self.platforms, inventory.drivers.len(), reader)?;
        for other in self.backends {
            other.add_to(&mut inventory, reader)?;
        }
        if !inventory.is_numbered() {
            inventory.number_devices();
        }
        Ok(inventory)
    }
}

fn read_platforms(
    platforms: Vec<Platform>,
    drivers: usize,
    reader: &Reader,
) -> Result<Vec<model::Platform>, String> {
    read_by_index(platforms, "platform", |each| each.index, |each| each.read(drivers, reader))
}

/// Reads platforms or devices in the order of their indexes. An error says which one is at fault.
fn read_by_index<F, T>(
    mut items: Vec<F>,
    what: &str,
    index_of: fn(&F) -> usize,
    read: impl Fn(F) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    items.sort_unstable_by_key(index_of);
    let mut results = Vec::new();
    let mut previous = None;
    for item in items {
        let index = index_of(&item);
        if previous.replace(index) == Some(index) {
            return Err(format!("{what} {index} is there twice"));
        }
        results.push(read(item).map_err(|cause| format!("{what} {index}: {cause}"))?);
    }
    Ok(results)
}

impl Library {
    fn read(mut self, kind: Option<Kind>, reader: &Reader) -> Result<model::Library, String> {
        let answers = reader.read(self.take_tables(), kind);
        let answers = answers.map_err(|cause| format!("{}: {cause}", self.library))?;
        if self.causes.is_empty()
            && let Some(detail) = &self.detail
        {
            for line in detail.lines() {
                reader.budget.spend_on_holder()?;
                self.causes.push(prose::cause(&self.library, line));
            }
        }
        Ok(model::Library {
            name: self.library,
            registered_by: self.registered_by,
            status: self.status,
            detail: self.detail,
            causes: self.causes,
            messages: self.messages,
            answers,
        })
    }
}

impl OtherBackend {
    fn add_to(self, inventory: &mut Inventory, reader: &Reader) -> Result<(), String> {
        // A later release may know more backends.
        let backend = Backend::from_name(&self.name);
        let Some(backend) = backend.filter(|backend| Backend::OTHERS.contains(backend)) else {
            return Ok(());
        };
        if inventory.backends.iter().any(|other| other.backend == backend) {
            return Err(format!("backend {} is there twice", backend.name()));
        }
        let mut platforms = read_platforms(self.platforms, 0, reader)
            .map_err(|cause| format!("backend {}: {cause}", backend.name()))?;

        // Numbers go on after the earlier platforms, even if a person has counted from 0 again.
        let next = inventory.all_platforms().last().map_or(0, |last| last.index.saturating_add(1));
        let shift = platforms.first().map_or(0, |first| next.saturating_sub(first.index));
        for platform in &mut platforms {
            platform.index = platform.index.saturating_add(shift);
        }
        let library = model::Library {
            status: self.status,
            detail: self.detail,
            causes: self.causes,
            messages: self.messages,
            ..model::Library::new(self.library, None, reader.abi)
        };
        let first_platform = self.first_platform.max(next);
        let other = model::OtherBackend::new(backend, library, first_platform, platforms);
        inventory.backends.push(other);
        Ok(())
    }
}

impl Platform {
    fn read(mut self, drivers: usize, reader: &Reader) -> Result<model::Platform, String> {
        if let Some(driver) = self.driver.filter(|&driver| driver >= drivers) {
            return Err(format!("there is no driver {driver}"));
        }
        let answers = reader.read(self.take_tables(), Some(Kind::Platform))?;
        let devices =
            read_by_index(self.devices, "device", |each| each.index, |each| each.read(reader))?;
        let mut platform = model::Platform::new(self.index, self.driver, answers, devices);
        platform.devices_error = self.devices_error;
        Ok(platform)
    }
}

impl Device {
    fn read(mut self, reader: &Reader) -> Result<model::Device, String> {
        let answers = reader.read(self.take_tables(), Some(Kind::Device))?;
        let mut device = model::Device::new(self.index, answers);
        device.position = self.position;
        device.class_position = self.class_position;
        if let Some(id) = DeviceId::parse(&self.filter) {
            device.set_id(id);
        }
        for (kind, object) in self.objects.0 {
            let object = object.read(&kind, reader).map_err(|cause| format!("{kind}: {cause}"))?;
            device.objects.push(object);
        }
        // The kinds that we know come first, in their usual order.
        device.objects.sort_by_cached_key(|object| {
            let kind = Kind::from_name(&object.kind);
            (kind.is_none(), kind, object.kind.clone())
        });
        if let Some(pair) = device.objects.windows(2).find(|pair| pair[0].kind == pair[1].kind) {
            return Err(format!("{} is there twice", pair[0].kind));
        }
        Ok(device)
    }
}

impl Object {
    fn read(mut self, kind: &str, reader: &Reader) -> Result<model::Object, String> {
        let answers = reader.read(self.take_tables(), Kind::from_name(kind))?;
        let mut object = model::Object::new(kind, answers);
        let in_prose = || prose::failed_call(self.not_made.as_ref()?);
        object.failed_call = self.failed_call.or_else(in_prose);
        object.not_made = self.not_made;
        object.formats = self.formats;
        Ok(object)
    }
}
