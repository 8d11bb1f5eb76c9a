//! The recording as a driver holds it: a handle for each platform and device.

use crate::dispatch::TABLE;
use crate::protocol::{Id, Result, Table, check_type};
use crate::recording::{self, code_for};
use crate::{faults, notice};
use cl_info::types::{DeviceType, ErrorCode};
use cl_info::{Command, DeviceInfo, Info, KeyInfo, PlatformInfo};
use cl_machine::{Answers, Inventory, Reference};
use std::ops::Range;
use std::sync::LazyLock;

pub static MACHINE: LazyLock<Machine> =
    LazyLock::new(|| Machine::new(recording::open().inspect_err(|cause| notice::say(cause)).ok()));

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
        check_type(wanted)?;
        let devices = &self.devices[self.device_lists[platform.platform].clone()?];
        let has = |device: &Object, bits| {
            let info = Info::<DeviceInfo, _>::new(&device.answers);
            info.device_type().is_ok_and(|own| own.intersects(bits))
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

    /// The bytes with which `object` answers the key of `command` that has this number.
    pub fn answer(&self, object: &Object, command: &Command, id: u32) -> Result<Vec<u8>> {
        let Some(key) = command.key(id) else {
            notice::say_unknown_key(command, id);
            return Err(ErrorCode::INVALID_VALUE);
        };
        faults::at(key.name());
        // Loaders drop a platform with no suffix, and Apple's has none.
        if id == PlatformInfo::IcdSuffixKhr.id() && object.answers.value(key).is_none() {
            return Ok(b"REPLAY\0".into());
        }
        match object.answers.get(id) {
            Some(answer) => recording::bytes(key, answer, |name| self.resolve(object, name)),
            None => self.answer_unstated(object, key),
        }
    }

    /// Refuses a key that the file lacks, unless programs cannot do without it.
    fn answer_unstated(&self, object: &Object, key: &KeyInfo) -> Result<Vec<u8>> {
        if key.id() == DeviceInfo::Platform.id() {
            return Ok(self.platforms[object.platform]
                .id()
                .expose_provenance()
                .to_ne_bytes()
                .into());
        }
        let texts = [(PlatformInfo::Extensions, "cl_khr_icd"), (PlatformInfo::Name, "unknown")];
        if let Some((_, text)) =
            texts.iter().find(|(own, _)| self.is_report && own.id() == key.id())
        {
            notice::say_unstated(key.name(), &format!("the answer is {text:?}"));
            return Ok(format!("{text}\0").into());
        }
        // A test's made-up driver refuses what its dump lacks, as a real one does: in silence.
        if faults::dump().is_none() {
            notice::say_unstated(key.name(), notice::CALL_FAILS);
        }
        Err(ErrorCode::INVALID_VALUE)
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
