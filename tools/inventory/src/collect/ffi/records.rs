//! From a caller's live handles to records, and back. All of it runs in the caller's process, and
//! opens no library that the caller's loader has not opened.

use super::call::Id;
use super::handle::Handle;
use super::platform;
use crate::model::{
    Answer, Answers, Device, DeviceRecord, Error, ErrorKind, Inventory, Kind, Platform, Reference,
};
use cl_info::opencl3::device::Device as LiveDevice;
use cl_info::{Abi, DeviceInfo, Info, InfoExt, KeyInfo, Query, Source};

/// How deep a driver may claim that sub-devices nest.
const MAX_NESTING: usize = 16;

impl Platform {
    /// Asks every key of a platform and of its devices. A null handle is an error.
    ///
    /// # Safety
    /// `platform` must be null or a `cl_platform_id`.
    pub unsafe fn from_raw(platform: Id) -> Result<Self, Error> {
        let (mut record, devices) = numbered_platform(platform)?;
        for (device, live) in record.devices.iter_mut().zip(&devices) {
            device.answers = ask_all(Kind::Device, live.info(), record.index, &devices);
        }
        Ok(record)
    }
}

impl DeviceRecord {
    /// Asks every key of a device and of its platform. A sub-device has its root's numbers.
    pub fn of(device: &LiveDevice) -> Result<Self, Error> {
        if device.id().is_null() {
            return Err(Error::new("the device is null"));
        }
        let (platform, devices) = numbered_platform(device.info().platform()?.as_ptr())?;
        let root = root_position(device, &devices).and_then(|index| platform.devices.get(index));
        let Some(mut record) = root.cloned() else {
            return Err(Error::of_kind(
                ErrorKind::NotFound,
                "its platform does not list the device",
            ));
        };
        record.answers = ask_all(Kind::Device, device.info(), platform.index, &devices);
        record.is_sub_device = devices.iter().all(|root| root.id() != device.id());
        Ok((&platform, &record).into())
    }

    /// As [`DeviceRecord::of`], from a handle.
    ///
    /// # Safety
    /// `device` must be null or a `cl_device_id`.
    pub unsafe fn from_raw(device: Id) -> Result<Self, Error> {
        Self::of(&LiveDevice::new(device))
    }

    /// The device with this record's numbers, for opencl3. It is an error if this machine has none
    /// there, or one of another name, as it may if the record comes from a dump. A sub-device has no
    /// numbers of its own, so its record gives an error too.
    pub fn live(&self) -> Result<LiveDevice, Error> {
        if self.is_sub_device {
            let message = "a sub-device cannot be found again from its record; keep its handle";
            return Err(Error::of_kind(ErrorKind::NotFound, message));
        }
        let (platform, index, name) = (self.platform().index, self.index, self.name());
        let platforms = platform::Platform::list().unwrap_or_default();
        let devices = platforms.get(platform).and_then(|platform| platform.devices().ok());
        if let Some(device) = devices.unwrap_or_default().get(index)
            && device.info().name().is_ok_and(|live_name| live_name.trim() == name)
        {
            return Ok(LiveDevice::new(device.id()));
        }
        Err(Error::of_kind(
            ErrorKind::NotFound,
            format!("this machine has no {name:?} at {platform}:{index}"),
        ))
    }
}

/// A platform's answers, with its devices numbered but not asked, and their handles.
fn numbered_platform(wanted: Id) -> Result<(Platform, Vec<platform::Device>), Error> {
    if wanted.is_null() {
        return Err(Error::new("the platform is null"));
    }
    // A device's number counts those of its type in all earlier platforms.
    let mut machine = Inventory::new(String::new(), Abi::NATIVE);
    for (index, live) in platform::Platform::list().unwrap_or_default().into_iter().enumerate() {
        let devices = live.devices().unwrap_or_default();
        let typed = devices.iter().enumerate().map(|(number, device)| {
            let mut answers = Answers::new(Some(Kind::Device), Abi::NATIVE);
            ask(&mut answers, &device.info(), DeviceInfo::Type.info(), index, &devices);
            Device::new(number, answers)
        });
        let blank = Answers::new(Some(Kind::Platform), Abi::NATIVE);
        machine.platforms.push(Platform::new(index, None, blank, typed.collect()));
        if live.id() == wanted {
            machine.number_devices();
            let mut record = machine.platforms.swap_remove(index);
            record.answers = ask_all(Kind::Platform, live.info(), index, &devices);
            return Ok((record, devices));
        }
    }
    Err(Error::of_kind(ErrorKind::NotFound, "the loader does not list the platform"))
}

fn root_position(device: &LiveDevice, listed: &[platform::Device]) -> Option<usize> {
    let mut device = *device;
    for _ in 0..MAX_NESTING {
        if let Some(position) = listed.iter().position(|root| root.id() == device.id()) {
            return Some(position);
        }
        let parent = device.info().parent_device().ok().filter(|parent| !parent.is_null())?;
        device = LiveDevice::new(parent.as_ptr());
    }
    None
}

fn ask_all<Q: Query>(
    kind: Kind,
    info: Info<Q, impl Source>,
    platform: usize,
    devices: &[platform::Device],
) -> Answers {
    let mut answers = Answers::new(Some(kind), Abi::NATIVE);
    for key in Q::COMMAND.keys() {
        ask(&mut answers, &info, key, platform, devices);
    }
    answers
}

fn ask<Q: Query>(
    answers: &mut Answers,
    info: &Info<Q, impl Source>,
    key: &KeyInfo,
    platform: usize,
    devices: &[platform::Device],
) {
    let reference = |handle: cl_info::Handle| match handle.c_type() {
        "cl_platform_id" => Some(Reference::Platform(platform)),
        _ => devices.iter().position(|d| d.id() == handle.as_ptr()).map(Reference::Device),
    };
    if let Some(answer) = Answer::from_query(key, info.bytes(key.id()), reference) {
        answers.insert(key.id(), answer);
    }
}
