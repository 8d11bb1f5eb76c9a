//! The dump as a driver holds it: handles, and the bytes of each answer.

use crate::dispatch::{TABLE, Table};
use crate::faults;
use cl_info::types::{DeviceType, ErrorCode};
use cl_info::{Abi, DeviceInfo, Info, KeyInfo, PlatformInfo, Value};
use cl_machine::{Answers, Failure, Inventory, Reference};
use std::collections::BTreeSet;
use std::ffi::{CString, c_void};
use std::io::Write;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};

pub type Id = *mut c_void;
pub type Result<T> = std::result::Result<T, ErrorCode>;

pub static MACHINE: LazyLock<Machine> = LazyLock::new(|| {
    let inventory = load().inspect_err(|cause| {
        let _ = writeln!(std::io::stderr(), "cl-replay: {cause}");
    });
    Machine::new(inventory.ok())
});

fn load() -> std::result::Result<Inventory, String> {
    let path = faults::dump().or_else(|| std::env::var_os("CL_REPLAY"));
    Inventory::open(path.ok_or("set CL_REPLAY to a dump from `clinfo-gen --json`")?)
        .map_err(|error| error.to_string())
}

/// A platform or a device. Loaders find the dispatch table at the start of every handle.
#[repr(C)]
pub struct Object {
    dispatch: &'static Table,
    /// Its number in the dump, by which references name it.
    index: usize,
    /// The position of its platform.
    platform: usize,
    answers: Answers,
}

pub struct Machine {
    platforms: Vec<Object>,
    devices: Vec<Object>,
    /// For each platform, its part of `devices`, or the error of listing them.
    device_lists: Vec<Result<Range<usize>>>,
    /// A report lacks keys that its machine had.
    is_report: bool,
}

impl Machine {
    fn new(inventory: Option<Inventory>) -> Self {
        let is_report = inventory.as_ref().is_some_and(|inventory| inventory.import.is_some());
        let mut machine = Machine {
            platforms: Vec::new(),
            devices: Vec::new(),
            device_lists: Vec::new(),
            is_report,
        };
        for (position, platform) in
            inventory.into_iter().flat_map(|inventory| inventory.platforms).enumerate()
        {
            let object =
                |index, answers| Object { dispatch: &TABLE, index, platform: position, answers };
            let start = machine.devices.len();
            machine.platforms.push(object(platform.index, platform.answers));
            machine.devices.extend(
                platform.devices.into_iter().map(|device| object(device.index, device.answers)),
            );
            let listed = platform
                .devices_error
                .as_ref()
                .map_or(Ok(start..machine.devices.len()), |failure| Err(code_for(failure)));
            machine.device_lists.push(listed);
        }
        machine
    }

    pub fn platform_ids(&self) -> Vec<Id> {
        self.platforms.iter().map(Object::id).collect()
    }

    /// Null stands for the first.
    pub fn platform(&self, id: Id) -> Result<&Object> {
        let found = if id.is_null() { self.platforms.first() } else { find(&self.platforms, id) };
        found.ok_or(ErrorCode::INVALID_PLATFORM)
    }

    pub fn device(&self, id: Id) -> Result<&Object> {
        find(&self.devices, id).ok_or(ErrorCode::INVALID_DEVICE)
    }

    pub fn device_ids(&self, platform: &Object, wanted: DeviceType) -> Result<Vec<Id>> {
        let known = DeviceType::DEFAULT
            | DeviceType::CPU
            | DeviceType::GPU
            | DeviceType::ACCELERATOR
            | DeviceType::CUSTOM;
        if wanted != DeviceType::ALL && (wanted.is_empty() || !known.contains(wanted)) {
            return Err(ErrorCode::INVALID_DEVICE_TYPE);
        }
        let devices = &self.devices[self.device_lists[platform.platform].clone()?];
        let has = |device: &Object, bits| {
            let info = Info::<DeviceInfo, _>::new(&device.answers);
            info.device_type().is_ok_and(|own| !(own & bits).is_empty())
        };
        let default =
            devices.iter().find(|device| has(device, DeviceType::DEFAULT)).or(devices.first());
        let is_default = |device| default.is_some_and(|default| std::ptr::eq(default, device));
        let matches = |&device: &&Object| {
            wanted == DeviceType::ALL
                || has(device, wanted)
                || wanted.contains(DeviceType::DEFAULT) && is_default(device)
        };
        Ok(devices.iter().filter(matches).map(Object::id).collect())
    }

    /// The bytes with which `object` answers `key`.
    pub fn answer(&self, object: &Object, key: Option<&KeyInfo>) -> Result<Vec<u8>> {
        let key = key.ok_or(ErrorCode::INVALID_VALUE)?;
        faults::at(key.name());
        let Some(answer) = object.answers.get(key.id()) else {
            return self.stand_in(object, key).ok_or(ErrorCode::INVALID_VALUE);
        };
        match (answer.value(), answer.raw()) {
            (Ok(Value::List(strings)), _) if key.c_type() == Some("char*[]") => {
                Ok(strings.iter().flat_map(|text| lasting(text).to_ne_bytes()).collect())
            }
            // Bytes from another kind of host may read otherwise here.
            (value, Some(raw))
                if value.is_err() || key.decode(raw, Abi::NATIVE).ok().as_ref() == value.ok() =>
            {
                Ok(raw.to_vec())
            }
            (Ok(value), _) => {
                let bytes =
                    key.encode(value, Abi::NATIVE, |name| Some(self.resolve(object, name) as u64));
                // A 64-bit size may not fit here.
                bytes.ok_or(ErrorCode::OUT_OF_RESOURCES)
            }
            (Err(failure), _) => Err(code_for(failure)),
        }
    }

    /// An answer to a key that the file lacks, and that loaders or programs cannot do without.
    fn stand_in(&self, object: &Object, key: &KeyInfo) -> Option<Vec<u8>> {
        if key.id() == DeviceInfo::Platform.id() {
            return Some(
                self.platforms[object.platform].id().expose_provenance().to_ne_bytes().into(),
            );
        }
        let texts = [
            (PlatformInfo::Extensions, c"cl_khr_icd"),
            (PlatformInfo::IcdSuffixKhr, c"REPLAY"),
            (PlatformInfo::Name, c"unknown"),
        ];
        let (_, text) = texts.iter().find(|(own, _)| self.is_report && own.id() == key.id())?;
        Some(text.to_bytes_with_nul().into())
    }

    /// The handle that a reference names. One that names nothing gets a handle to nothing.
    fn resolve(&self, from: &Object, name: &str) -> Id {
        static NOTHING: &Table = &TABLE;
        let siblings = self.device_lists[from.platform].clone().unwrap_or_default();
        let found = match Reference::from_name(name) {
            Some(Reference::Platform(index)) => numbered(&self.platforms, index),
            Some(Reference::Device(index)) => numbered(&self.devices[siblings], index),
            _ => None,
        };
        found.map_or(std::ptr::from_ref(&NOTHING) as Id, Object::id)
    }
}

impl Object {
    fn id(&self) -> Id {
        std::ptr::from_ref(self) as Id
    }
}

fn numbered(objects: &[Object], index: usize) -> Option<&Object> {
    objects.get(objects.binary_search_by_key(&index, |object| object.index).ok()?)
}

/// Checks a handle by where it points, without following it.
fn find(objects: &[Object], id: Id) -> Option<&Object> {
    let position = id.addr().checked_sub(objects.as_ptr().addr())? / size_of::<Object>();
    objects.get(position).filter(|object| object.id() == id)
}

/// A recorded crash, stall or malformed answer has no code of its own.
fn code_for(failure: &Failure) -> ErrorCode {
    failure.code().unwrap_or(ErrorCode::OUT_OF_RESOURCES)
}

/// The address of a C string with this text, which stays valid for the life of the process.
fn lasting(text: &Value) -> usize {
    static STRINGS: Mutex<BTreeSet<CString>> = Mutex::new(BTreeSet::new());
    let text = if let Value::Text(text) = text { text.as_str() } else { "" };
    let text = CString::new(text).unwrap_or_default();
    let mut strings = STRINGS.lock().unwrap_or_else(PoisonError::into_inner);
    strings.insert(text.clone());
    strings.get(&text).map_or(0, |kept| kept.as_ptr() as usize)
}
