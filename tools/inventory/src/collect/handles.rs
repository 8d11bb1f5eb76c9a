//! From live handles to records, and back. All of it runs in this process.

use super::Collector;
use super::walk::{Id, lists};
use crate::model::{Answer, Answers, DeviceRecord, Error, Kind, Platform, Reference};
use cl_info::opencl3::device::Device;
use cl_info::{Abi, Handle, Info, InfoExt, Query, Source, raw};

/// How deep a driver may claim that sub-devices nest.
const MAX_NESTING: usize = 16;

impl Platform {
    /// Asks every key of a platform and of its devices. A null handle is an error.
    ///
    /// # Safety
    /// `platform` must be null or a `cl_platform_id`.
    pub unsafe fn from_raw(platform: Id) -> Result<Self, Error> {
        // SAFETY: the caller vouches for it.
        let (mut record, devices) = unsafe { platform_alone(platform) }?;
        for (device, &id) in record.devices.iter_mut().zip(&devices) {
            device.answers = ask(Kind::Device, Device::new(id).info(), record.index, &devices);
        }
        Ok(record)
    }
}

impl DeviceRecord {
    /// Asks every key of a device and of its platform. A sub-device has its root's numbers.
    pub fn of(device: &Device) -> Result<Self, Error> {
        if device.id().is_null() {
            return Err(Error::new("the device is null"));
        }
        // SAFETY: the device names it as its platform.
        let (platform, devices) = unsafe { platform_alone(device.info().platform()?.as_ptr()) }?;
        let parent = |device: &Device| {
            let parent = device.info().parent_device().ok().filter(|parent| !parent.is_null());
            parent.map(|parent| Device::new(parent.as_ptr()))
        };
        let mut lineage = std::iter::successors(Some(*device), parent).take(MAX_NESTING);
        let root =
            lineage.find_map(|device| platform.devices.get(position(&devices, device.id())?));
        let mut record =
            root.ok_or_else(|| Error::new("its platform does not list the device"))?.clone();
        record.answers = ask(Kind::Device, device.info(), platform.index, &devices);
        Ok((&platform, &record).into())
    }

    /// As [`DeviceRecord::of`], from a handle.
    ///
    /// # Safety
    /// `device` must be null or a `cl_device_id`.
    pub unsafe fn from_raw(device: Id) -> Result<Self, Error> {
        Self::of(&Device::new(device))
    }

    /// The device with this record's numbers, for opencl3. It is an error if this machine has none
    /// there, or one of another name, as it may if the record comes from a dump.
    pub fn live(&self) -> Result<Device, Error> {
        let platforms = lists::platforms().unwrap_or_default();
        // SAFETY: the loader listed it.
        let devices =
            platforms.get(self.platform().index).and_then(|&id| unsafe { lists::devices(id) }.ok());
        let found = devices.and_then(|ids| ids.get(self.index).copied()).map(Device::new);
        let has_the_name =
            |device: &Device| device.info().name().is_ok_and(|name| name.trim() == self.name());
        found.filter(has_the_name).ok_or_else(|| {
            Error::new(format!(
                "this machine has no {:?} at {}:{}",
                self.name(),
                self.platform().index,
                self.index
            ))
        })
    }
}

/// A platform's answers with its devices numbered but not asked, and their handles.
///
/// # Safety
/// `platform` must be null or a platform.
unsafe fn platform_alone(platform: Id) -> Result<(Platform, Vec<Id>), Error> {
    if platform.is_null() {
        return Err(Error::new("the platform is null"));
    }
    let index = position(&lists::platforms().unwrap_or_default(), platform);
    let numbered = Collector::new().kinds(&[]).collect().map_err(Error::new)?;
    let record = index.and_then(|index| numbered.platforms.into_iter().nth(index));
    let mut record = record.ok_or_else(|| Error::new("the loader does not list the platform"))?;
    // SAFETY: the caller vouches for it.
    let (info, devices) =
        unsafe { (raw::platform(platform), lists::devices(platform).unwrap_or_default()) };
    record.answers = ask(Kind::Platform, info, record.index, &devices);
    Ok((record, devices))
}

fn position(handles: &[Id], wanted: Id) -> Option<usize> {
    handles.iter().position(|&handle| handle == wanted)
}

fn ask<Q: Query>(
    kind: Kind,
    info: Info<Q, impl Source>,
    platform: usize,
    devices: &[Id],
) -> Answers {
    let name = |handle: Handle| match handle.c_type() {
        "cl_platform_id" => Some(Reference::Platform(platform)),
        _ => position(devices, handle.as_ptr()).map(Reference::Device),
    };
    let mut answers = Answers::new(Some(kind), Abi::NATIVE);
    for key in Q::COMMAND.keys() {
        if let Some(answer) = Answer::from_query(key, info.bytes(key.id()), name) {
            answers.insert(key.id(), answer);
        }
    }
    answers
}
