//! From a caller's live devices to records, and back. All of it runs in the caller's process, on
//! the OpenCL library that opencl3 has loaded.

use crate::device::Device;
use crate::inventory::{Inventory, Platform};
use crate::record::DeviceRecord;
use cl_dump::{Answer, Answers, Error, ErrorKind, Failure, Kind, Reference};
use cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device as LiveDevice};
use cl_info::opencl3::platform::{Platform as LivePlatform, get_platforms};
use cl_info::{Abi, DeviceInfo, Info, InfoExt, KeyInfo, Query, Source};
use std::ffi::c_void;

/// How deep a driver may claim that sub-devices nest.
const MAX_NESTING: usize = 16;

impl DeviceRecord {
    /// Asks every key of a device and of its platform. A sub-device has its root's numbers.
    pub fn of(device: &LiveDevice) -> Result<Self, Error> {
        if device.id().is_null() {
            return Err(Error::new("the device is null"));
        }
        let (platform, devices) = numbered_platform(device.info().platform()?.as_ptr())?;
        let root = root_position(device, &devices).and_then(|index| platform.devices.get(index));
        let Some(mut record) = root.cloned() else {
            return Err(Error::with_kind(
                ErrorKind::NotFound,
                "its platform does not list the device",
            ));
        };
        record.answers = ask_all(Kind::Device, device.info(), platform.index, &devices);
        let mut record = Self::from((&platform, &record));
        record.is_sub_device = devices.iter().all(|root| root.id() != device.id());
        Ok(record)
    }

    /// As [`DeviceRecord::of`], from a handle.
    ///
    /// # Safety
    /// `device` must be null or a `cl_device_id`.
    #[allow(unsafe_code)]
    pub unsafe fn from_raw(device: *mut c_void) -> Result<Self, Error> {
        Self::of(&LiveDevice::new(device))
    }

    /// The device with this record's numbers, for opencl3. It is an error if this machine has none
    /// there, or one of another name, as it may if the record comes from a dump. A sub-device has no
    /// numbers of its own, so its record gives an error too.
    pub fn live(&self) -> Result<LiveDevice, Error> {
        if self.is_sub_device {
            let message = "a sub-device cannot be found again from its record; keep its handle";
            return Err(Error::with_kind(ErrorKind::NotFound, message));
        }
        let (platform, index, name) = (self.platform().index, self.index, self.name());
        let platforms = get_platforms().unwrap_or_default();
        let devices = platforms.get(platform).map(devices_of);
        if let Some(device) = devices.unwrap_or_default().get(index)
            && device.info().name().is_ok_and(|live_name| live_name.trim() == name)
        {
            return Ok(LiveDevice::new(device.id()));
        }
        Err(Error::with_kind(
            ErrorKind::NotFound,
            format!("this machine has no {name:?} at {platform}:{index}"),
        ))
    }
}

/// A platform's answers, with its devices numbered but not asked, and their handles.
fn numbered_platform(wanted: *mut c_void) -> Result<(Platform, Vec<LiveDevice>), Error> {
    if wanted.is_null() {
        return Err(Error::new("the platform is null"));
    }
    // A device's number counts those of its type in all earlier platforms.
    let mut machine = Inventory::new(String::new(), Abi::NATIVE);
    for (index, live) in get_platforms().unwrap_or_default().into_iter().enumerate() {
        let devices = devices_of(&live);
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
    Err(Error::with_kind(ErrorKind::NotFound, "the loader does not list the platform"))
}

fn devices_of(platform: &LivePlatform) -> Vec<LiveDevice> {
    let ids = platform.get_devices(CL_DEVICE_TYPE_ALL).unwrap_or_default();
    ids.into_iter().map(LiveDevice::new).collect()
}

fn root_position(device: &LiveDevice, listed: &[LiveDevice]) -> Option<usize> {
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
    devices: &[LiveDevice],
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
    devices: &[LiveDevice],
) {
    let reference = |handle: cl_info::Handle| match handle.c_type() {
        "cl_platform_id" => Some(Reference::Platform(platform)),
        _ => devices.iter().position(|d| d.id() == handle.as_ptr()).map(Reference::Device),
    };
    let answer = match info.bytes(key.id()) {
        Ok(bytes) => Some(Answer::from_bytes(key, bytes, Abi::NATIVE, reference)),
        Err(error) => Failure::from_query(error).map(Answer::from),
    };
    if let Some(answer) = answer {
        answers.insert(key.id(), answer);
    }
}
