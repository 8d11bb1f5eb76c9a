//! The devices that are present, from Windows's configuration manager.

use super::strings::from_wide;
use std::ptr::{null, null_mut};
use windows_sys::Win32::Devices::DeviceAndDriverInstallation::{
    CM_Get_DevNode_Status, CM_Get_Parent, CM_PROB_NEED_RESTART, DIGCF_PRESENT, DN_HAS_PROBLEM,
    DN_NEED_RESTART, GUID_DEVCLASS_DISPLAY, GUID_DEVCLASS_SOFTWARECOMPONENT, HDEVINFO,
    SP_DEVINFO_DATA, SPDRP_DEVICEDESC, SPDRP_DRIVER, SPDRP_HARDWAREID,
    SetupDiDestroyDeviceInfoList, SetupDiEnumDeviceInfo, SetupDiGetClassDevsW,
    SetupDiGetDeviceRegistryPropertyW,
};
use windows_sys::Win32::Foundation::INVALID_HANDLE_VALUE;
use windows_sys::core::GUID;

/// A node of the device tree.
pub struct Device {
    pub id: u32,
    pub parent: u32,
    pub name: Option<String>,
    /// Such as `PCI\VEN_10DE&DEV_2684&SUBSYS_…`.
    pub hardware_id: Option<String>,
    /// Its software key, under `HKLM\SYSTEM\CurrentControlSet\Control\Class`.
    pub software_key: Option<String>,
    pub problem: Option<u32>,
    pub awaits_restart: bool,
}

pub fn display_devices() -> Vec<Device> {
    present(&GUID_DEVCLASS_DISPLAY)
}

pub fn software_components() -> Vec<Device> {
    present(&GUID_DEVCLASS_SOFTWARECOMPONENT)
}

fn present(class: &GUID) -> Vec<Device> {
    // SAFETY: the class is a GUID, and the other pointers may be null.
    let list = unsafe { SetupDiGetClassDevsW(class, null(), null_mut(), DIGCF_PRESENT) };
    if list == INVALID_HANDLE_VALUE as isize {
        return Vec::new();
    }
    let mut devices = Vec::new();
    let size = size_of::<SP_DEVINFO_DATA>() as u32;
    let mut entry = SP_DEVINFO_DATA { cbSize: size, ..Default::default() };
    // SAFETY: the list is open, and the entry gives its own size.
    while unsafe { SetupDiEnumDeviceInfo(list, devices.len() as u32, &mut entry) } != 0 {
        devices.push(describe(list, &entry));
    }
    // SAFETY: the list is not used again.
    unsafe { SetupDiDestroyDeviceInfoList(list) };
    devices
}

fn describe(list: HDEVINFO, entry: &SP_DEVINFO_DATA) -> Device {
    let id = entry.DevInst;
    let (mut parent, mut status, mut problem) = (0, 0, 0);
    // SAFETY: both calls only store numbers, and leave the zeroes if they fail.
    unsafe {
        CM_Get_Parent(&mut parent, id, 0);
        CM_Get_DevNode_Status(&mut status, &mut problem, id, 0);
    }
    let problem = (status & DN_HAS_PROBLEM != 0).then_some(problem);
    Device {
        id,
        parent,
        name: property(list, entry, SPDRP_DEVICEDESC),
        hardware_id: property(list, entry, SPDRP_HARDWAREID),
        software_key: property(list, entry, SPDRP_DRIVER),
        problem,
        awaits_restart: status & DN_NEED_RESTART != 0 || problem == Some(CM_PROB_NEED_RESTART),
    }
}

/// The property's first string.
fn property(list: HDEVINFO, entry: &SP_DEVINFO_DATA, property: u32) -> Option<String> {
    let mut text = [0_u16; 2048];
    let (buffer, size) = (text.as_mut_ptr().cast(), size_of_val(&text) as u32);
    let unwanted = null_mut();
    // SAFETY: the entry is the open list's, and the buffer has `size` bytes.
    let is_read = unsafe {
        SetupDiGetDeviceRegistryPropertyW(list, entry, property, unwanted, buffer, size, unwanted)
    };
    (is_read != 0).then(|| from_wide(&text))
}
