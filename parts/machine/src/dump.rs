//! Between an inventory and its dump. Every file, be it a dump or a report, comes in through here.

use crate::cause::Cause;
use crate::device::Device;
use crate::filter::{DeviceClass, DeviceId};
use crate::inventory::{Inventory, OtherBackend, Platform};
use crate::library::Library;
use crate::multiple::Basis;
use crate::object::{NotMade, Object, ObjectKind};
use crate::{prose, size};
use cl_dump::schema::{self, ByteOrder, Dump, FORMAT};
use cl_dump::{Answers, Backend, Error, Kind, Pairs, json, limits};
use cl_info::{Abi, printable};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Value as Json, json};
use std::collections::HashSet;
use std::io::Read;
use std::path::Path;

impl Inventory {
    /// Reads a dump of any release, of up to 64 MiB. With the feature `reports` it also reads a
    /// report of clinfo's or ours, and either may stand within other text.
    pub fn read(file: impl Read) -> Result<Self, Error> {
        let (text, is_garbled) = limits::read_text(file)?;
        #[cfg(feature = "reports")]
        let dump = cl_import::read(&text, is_garbled)?;
        #[cfg(not(feature = "reports"))]
        let dump = match is_garbled {
            true => return Err(Error::invalid_data("it is neither UTF-8 nor UTF-16 with a BOM")),
            false => Dump::from_json(&text)?,
        };
        drop(text);
        Self::from_dump(dump).map_err(Error::invalid_data)
    }

    /// As [`Inventory::read`], from a file that errors name.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        let name = path.as_ref().display().to_string();
        let file = std::fs::File::open(&path)
            .map_err(|cause| Error::io(cause).after(format_args!("cannot read {name}")))?;
        Self::read(file).map_err(|error| error.after(name))
    }

    /// A recording of a machine with one NVIDIA GPU, its UUIDs replaced.
    pub fn sample() -> Self {
        Self::read(&include_bytes!("sample.json")[..]).expect("a test reads the sample")
    }

    /// The dump, ending in a newline.
    pub fn to_json(&self) -> String {
        json::pretty(&self.to_dump())
    }

    fn from_dump(dump: Dump) -> Result<Self, String> {
        if dump.format != FORMAT {
            return Err(format!("format {} is not {FORMAT}", dump.format));
        }
        let abi =
            Abi::new(dump.pointer_bits.unwrap_or(64), dump.byte_order == Some(ByteOrder::Big));
        let abi = abi.ok_or("\"pointer_bits\" is neither 32 nor 64")?;
        let mut reader = Reader {
            abi,
            same_registry: dump.registry == cl_info::REGISTRY,
            values: size::check(&dump)?,
            ids: Some(HashSet::new()),
        };

        let mut machine = Inventory::new("unknown".into(), abi);
        machine.registry = dump.registry;
        machine.origin = dump.source;
        machine.provisional = dump.provisional;
        machine.import = dump.import;
        machine.unknown.0 = dump.unknown;
        for row in machine.import.iter_mut().flat_map(|import| &mut import.unread_rows) {
            *row = printable(row).into();
        }
        if let Some(loader) = dump.loader {
            machine.loader = reader.library(loader, Some(Kind::Loader))?;
        }
        for layer in dump.layers {
            machine.layers.push(reader.library(layer, Some(Kind::Layer))?);
        }
        for driver in dump.drivers {
            machine.drivers.push(reader.library(driver, None)?);
        }
        machine.platforms =
            reader.platforms(dump.platforms, Backend::OpenCl, machine.drivers.len())?;
        for other in dump.backends {
            reader.add_backend(other, &mut machine)?;
        }
        if reader.ids.is_none() {
            machine.number_devices();
        }
        Ok(machine)
    }

    fn to_dump(&self) -> Dump {
        let backends = self.backends.iter().map(|other| schema::OtherBackend {
            name: other.backend.name().into(),
            library: write_library(&other.library),
            first_platform: other.first_platform,
            platforms: other.platforms.iter().map(write_platform).collect(),
        });
        Dump {
            format: FORMAT,
            registry: self.registry.clone(),
            source: self.origin,
            pointer_bits: Some(self.abi.pointer_bits()),
            byte_order: Some(if self.abi.is_big_endian() {
                ByteOrder::Big
            } else {
                ByteOrder::Little
            }),
            provisional: self.provisional,
            import: self.import.clone(),
            loader: Some(write_library(&self.loader)),
            layers: self.layers.iter().map(write_library).collect(),
            drivers: self.drivers.iter().map(write_library).collect(),
            platforms: self.platforms.iter().map(write_platform).collect(),
            backends: backends.chain(self.unknown.1.iter().cloned()).collect(),
            unknown: self.unknown.0.clone(),
        }
    }
}

/// As a dump.
impl Serialize for Inventory {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.to_dump().serialize(serializer)
    }
}

/// From a dump. Unlike [`Inventory::read`], it takes no report.
impl<'de> Deserialize<'de> for Inventory {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_dump(Dump::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

struct Reader {
    abi: Abi,
    same_registry: bool,
    /// How many values there are so far.
    values: usize,
    /// The filter strings so far. `None` once one is missing or does not fit, as in a report or
    /// after a person has added devices to a dump.
    ids: Option<HashSet<DeviceId>>,
}

impl Reader {
    fn answers(&mut self, mut answers: Answers, kind: Option<Kind>) -> Result<Answers, String> {
        answers.decode(kind, self.abi, self.same_registry)?;
        self.values += size::known_values(&answers);
        limits::VALUES.check(self.values)?;
        Ok(answers)
    }

    fn library(&mut self, library: schema::Library, kind: Option<Kind>) -> Result<Library, String> {
        let causes = read_causes(&library);
        let answers = self.answers(library.answers, kind);
        Ok(Library {
            answers: answers.map_err(|cause| format!("{}: {cause}", library.library))?,
            name: library.library,
            registered_by: library.registered_by.map(Into::into),
            status: library.status,
            causes,
            messages: library.messages,
        })
    }

    fn add_backend(
        &mut self,
        other: schema::OtherBackend,
        machine: &mut Inventory,
    ) -> Result<(), String> {
        let Some(backend) =
            Backend::from_name(&other.name).filter(|it| Backend::OTHERS.contains(it))
        else {
            machine.unknown.1.push(other);
            return Ok(());
        };
        if machine.backends.iter().any(|other| other.backend == backend) {
            return Err(format!("backend {} is there twice", backend.name()));
        }
        let mut platforms = self
            .platforms(other.platforms, backend, 0)
            .map_err(|cause| format!("backend {}: {cause}", backend.name()))?;
        // Numbers go on after the earlier platforms, even if a person has counted from 0 again.
        let next = machine.all_platforms().last().map_or(0, |last| last.index.saturating_add(1));
        let shift = platforms.first().map_or(0, |first| next.saturating_sub(first.index));
        for platform in &mut platforms {
            platform.index = platform.index.saturating_add(shift);
        }
        let library = self.library(other.library, None)?;
        let first_platform = other.first_platform.max(next);
        machine.backends.push(OtherBackend::new(backend, library, first_platform, platforms));
        Ok(())
    }

    fn platforms(
        &mut self,
        all: Vec<schema::Platform>,
        backend: Backend,
        drivers: usize,
    ) -> Result<Vec<Platform>, String> {
        read_by_index(
            all,
            "platform",
            |each| each.index,
            |each| {
                if let Some(driver) = each.driver.filter(|&driver| driver >= drivers) {
                    return Err(format!("there is no driver {driver}"));
                }
                let answers = self.answers(each.answers, Some(Kind::Platform))?;
                let devices = read_by_index(
                    each.devices,
                    "device",
                    |it| it.index,
                    |it| self.device(it, backend),
                )?;
                let platform = Platform::new(each.index, each.driver, answers, devices);
                Ok(Platform { devices_error: each.devices_error, ..platform })
            },
        )
    }

    fn device(&mut self, saved: schema::Device, backend: Backend) -> Result<Device, String> {
        let mut device = Device::new(saved.index, self.answers(saved.answers, Some(Kind::Device))?);
        device.position = saved.position;
        device.class_position = saved.class_position;

        let class = DeviceClass::from_answers(&device);
        let has_place = backend == Backend::OpenCl || saved.class_position.is_some();
        let fits = |id: &DeviceId| {
            id.backend == backend && has_place && (class.is_none() || id.class == class)
        };
        match DeviceId::parse(&saved.filter).filter(fits) {
            Some(id) if self.ids.as_mut().is_some_and(|ids| ids.insert(id)) => device.id = id,
            _ => self.ids = None,
        }

        for (name, object) in saved.objects.0 {
            device
                .objects
                .push(self.object(&name, object).map_err(|cause| format!("{name}: {cause}"))?);
        }
        device.objects.sort_by(|a, b| a.kind.cmp(&b.kind));
        if let Some(pair) = device.objects.windows(2).find(|pair| pair[0].kind == pair[1].kind) {
            return Err(format!("{} is there twice", pair[0].kind));
        }
        Ok(device)
    }

    fn object(&mut self, name: &str, saved: schema::Object) -> Result<Object, String> {
        let kind = ObjectKind::from_name(name);
        let answers = self.answers(saved.answers, kind.known())?;
        let failed_call =
            saved.failed_call.or_else(|| prose::failed_call(saved.not_made.as_ref()?));
        let not_made = failed_call.map(NotMade::Failed).or(saved.not_made.map(NotMade::NotTried));
        Ok(Object { kind, not_made, answers, formats: saved.formats })
    }
}

/// Reads platforms or devices in the order of their indexes. An error says which one is at fault.
fn read_by_index<S, T>(
    mut items: Vec<S>,
    what: &str,
    index_of: fn(&S) -> usize,
    mut read: impl FnMut(S) -> Result<T, String>,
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

fn read_causes(library: &schema::Library) -> Vec<Cause> {
    let mut sentences = library.detail.as_deref().unwrap_or_default().lines();
    if library.causes.is_empty() {
        let read = |line: &str| match prose::cause(&library.library, line) {
            // That is what any unknown sentence is taken for.
            Cause::LoadFailed { .. } if library.status != schema::Status::LoadFailed => {
                Cause::Unknown { json: json!({"cause": "other"}), sentence: Some(line.into()) }
            }
            cause => cause,
        };
        return sentences.map(read).collect();
    }
    let mut causes = Vec::new();
    for json in &library.causes {
        let sentence = sentences.next().map(str::to_owned);
        // A cause counts as known only if it would be saved with nothing lost.
        let known = Cause::deserialize(json).ok().filter(|cause| is_part_of(json, &json!(cause)));
        causes.push(known.unwrap_or_else(|| Cause::Unknown { json: json.clone(), sentence }));
    }
    causes
}

/// Whether `whole` has every field that `part` has, at any depth.
fn is_part_of(part: &Json, whole: &Json) -> bool {
    let Json::Object(fields) = part else { return true };
    fields.iter().all(|(name, field)| whole.get(name).is_some_and(|other| is_part_of(field, other)))
}

fn write_library(library: &Library) -> schema::Library {
    let write_cause = |cause: &Cause| match cause {
        Cause::Unknown { json, .. } => json.clone(),
        known => json!(known),
    };
    let has_sentence = |cause: &Cause| !matches!(cause, Cause::Unknown { sentence: None, .. });
    schema::Library {
        library: library.name.clone(),
        registered_by: library.registered_by.as_ref().map(ToString::to_string),
        status: library.status,
        detail: library.causes.iter().any(has_sentence).then(|| library.detail().join("\n")),
        causes: library.causes.iter().map(write_cause).collect(),
        messages: library.messages.clone(),
        answers: library.answers.clone(),
    }
}

fn write_platform(platform: &Platform) -> schema::Platform {
    schema::Platform {
        index: platform.index,
        driver: platform.driver,
        answers: platform.answers.clone(),
        devices_error: platform.devices_error.clone(),
        devices: platform.devices.iter().map(write_device).collect(),
    }
}

fn write_device(device: &Device) -> schema::Device {
    let multiple = device.work_group_multiple();
    let mut derived = json!({
        "vendor": device.vendor().name(),
        "work_group_multiple": multiple.map(|multiple| multiple.size),
    });
    if multiple.is_some_and(|multiple| multiple.basis == Basis::VendorCustom) {
        derived["work_group_multiple_is_custom"] = true.into();
    }
    let mut objects = Pairs::default();
    for object in &device.objects {
        let saved = schema::Object {
            not_made: object.not_made.as_ref().map(ToString::to_string),
            failed_call: object.failed_call().cloned(),
            answers: object.answers.clone(),
            formats: object.formats.clone(),
        };
        objects.push(&object.kind.to_string(), saved);
    }
    schema::Device {
        index: device.index,
        filter: device.id.to_string(),
        position: device.position,
        class_position: device.class_position,
        derived: (!device.answers.is_empty()).then_some(derived),
        answers: device.answers.clone(),
        objects,
    }
}
