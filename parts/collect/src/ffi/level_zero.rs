//! The few functions of Level Zero that describe a device.

use super::backend::{Opened, c_text};
use super::level_zero_types::{
    ComputeProperties, DeviceProperties, DriverProperties, EuCount, MemoryProperties,
    ModuleProperties, PciProperties, Properties, Tagged,
};
use cl_machine::{Backend, BackendError};
use std::ffi::{c_char, c_void};
use std::ptr::null_mut;

pub const LIBRARY: &str = if cfg!(windows) { "ze_loader.dll" } else { "libze_loader.so.1" };

/// `ZE_INIT_FLAG_GPU_ONLY`, with which SYCL starts it too.
const GPU_ONLY: u32 = 1;
/// `ZEL_HANDLE_DRIVER`.
const DRIVER_HANDLE: u32 = 0;
const UNSUPPORTED: BackendError = BackendError::ZE_RESULT_ERROR_UNSUPPORTED_FEATURE;
/// More drivers, devices or memories than any machine has.
const MAX_ITEMS: u32 = 1024;

type Handle = *mut c_void;
type ZeResult = u32;
type Result<T> = std::result::Result<T, BackendError>;
type GetProperties<T> = unsafe extern "C" fn(Handle, *mut Tagged<T>) -> ZeResult;
type GetList<T> = unsafe extern "C" fn(Handle, *mut u32, *mut T) -> ZeResult;
type GetVersionText = unsafe extern "C" fn(Handle, *mut u8, *mut usize) -> ZeResult;

/// The loaded library.
#[derive(Clone, Copy)]
pub struct LevelZero {
    init: unsafe extern "C" fn(u32) -> ZeResult,
    driver_get: unsafe extern "C" fn(*mut u32, *mut Handle) -> ZeResult,
    api_version: unsafe extern "C" fn(Handle, *mut u32) -> ZeResult,
    driver_properties: GetProperties<DriverProperties>,
    extension: unsafe extern "C" fn(Handle, *const c_char, *mut Option<GetVersionText>) -> ZeResult,
    device_get: GetList<Handle>,
    device_properties: GetProperties<DeviceProperties>,
    compute_properties: GetProperties<ComputeProperties>,
    module_properties: GetProperties<ModuleProperties>,
    memory_properties: GetList<Tagged<MemoryProperties>>,
    // Old loaders lack these two.
    pci_properties: Option<GetProperties<PciProperties>>,
    translate_handle: Option<unsafe extern "C" fn(u32, Handle, *mut Handle) -> ZeResult>,
}

/// A driver that the library listed. Its handle is valid until the process ends.
#[derive(Clone, Copy)]
pub struct Driver {
    api: LevelZero,
    handle: Handle,
}

/// A device that a driver listed. Its handle is valid until the process ends.
pub struct Device {
    pub driver: Driver,
    handle: Handle,
}

impl LevelZero {
    pub fn load(library: Opened) -> std::result::Result<Self, libloading::Error> {
        // SAFETY: each field has the type that the headers give the function of that name.
        unsafe {
            Ok(Self {
                init: library.function("zeInit")?,
                driver_get: library.function("zeDriverGet")?,
                api_version: library.function("zeDriverGetApiVersion")?,
                driver_properties: library.function("zeDriverGetProperties")?,
                extension: library.function("zeDriverGetExtensionFunctionAddress")?,
                device_get: library.function("zeDeviceGet")?,
                device_properties: library.function("zeDeviceGetProperties")?,
                compute_properties: library.function("zeDeviceGetComputeProperties")?,
                module_properties: library.function("zeDeviceGetModuleProperties")?,
                memory_properties: library.function("zeDeviceGetMemoryProperties")?,
                pci_properties: library.function("zeDevicePciGetPropertiesExt").ok(),
                translate_handle: library.function("zelLoaderTranslateHandle").ok(),
            })
        }
    }

    pub fn init(&self) -> Result<()> {
        // SAFETY: it takes only flags.
        check(unsafe { (self.init)(GPU_ONLY) })
    }

    /// Old loaders crash here unless [`LevelZero::init`] has succeeded.
    pub fn drivers(&self) -> Result<Vec<Driver>> {
        // SAFETY: `list` gives room for as many handles as the count says.
        let handles = list(null_mut(), |count, out| unsafe { (self.driver_get)(count, out) })?;
        Ok(handles.into_iter().map(|handle| Driver { api: *self, handle }).collect())
    }
}

impl Driver {
    /// The major version is in the high 16 bits, and the minor in the low.
    pub fn api_version(&self) -> Result<u32> {
        let mut version = 0;
        // SAFETY: it takes a driver, and writes one 32-bit enum.
        check(unsafe { (self.api.api_version)(self.handle, &mut version) })?;
        Ok(version)
    }

    pub fn properties(&self) -> Result<DriverProperties> {
        // SAFETY: the function takes a driver.
        unsafe { properties(self.api.driver_properties, self.handle) }
    }

    /// The version as text, from an extension that Intel's newer drivers have.
    pub fn version_text(&self) -> Option<String> {
        let mut get_text = None;
        let name = c"zeIntelGetDriverVersionString";
        // SAFETY: it writes null or the address of the named function, which has that type.
        check(unsafe { (self.api.extension)(self.handle, name.as_ptr(), &mut get_text) }).ok()?;
        let (get_text, translate) = (get_text?, self.api.translate_handle?);

        // The call bypasses the loader, so it needs the driver's own handle.
        let mut own_handle = null_mut();
        // SAFETY: the handle is of the kind that is named, and it writes one handle.
        check(unsafe { translate(DRIVER_HANDLE, self.handle, &mut own_handle) }).ok()?;

        let mut text = [0; 256];
        let mut size = text.len() - 1;
        // SAFETY: it writes at most `size` bytes and a terminator.
        check(unsafe { get_text(own_handle, text.as_mut_ptr(), &mut size) }).ok()?;
        Some(c_text(&text))
    }

    pub fn devices(&self) -> Result<Vec<Device>> {
        let get = self.api.device_get;
        // SAFETY: it takes a driver, and `list` gives room for as many handles as the count says.
        let handles = list(null_mut(), |count, out| unsafe { get(self.handle, count, out) })?;
        Ok(handles.into_iter().map(|handle| Device { driver: *self, handle }).collect())
    }
}

impl Device {
    pub fn name(&self) -> Result<String> {
        Ok(c_text(&self.properties()?.name))
    }

    pub fn properties(&self) -> Result<DeviceProperties> {
        // SAFETY: the function takes a device.
        unsafe { properties(self.driver.api.device_properties, self.handle) }
    }

    /// `None` from a driver that does not know this extension.
    pub fn eu_count(&self) -> Option<u32> {
        let (mut properties, mut count) = (DeviceProperties::blank(), EuCount::blank());
        properties.next = (&raw mut count).cast();
        // SAFETY: the function takes a device, and both structs have the tags of their types.
        check(unsafe { (self.driver.api.device_properties)(self.handle, &mut properties) }).ok()?;
        Some(count.properties.total).filter(|&total| total > 0)
    }

    pub fn compute(&self) -> Result<ComputeProperties> {
        // SAFETY: the function takes a device.
        unsafe { properties(self.driver.api.compute_properties, self.handle) }
    }

    pub fn module(&self) -> Result<ModuleProperties> {
        // SAFETY: the function takes a device.
        unsafe { properties(self.driver.api.module_properties, self.handle) }
    }

    pub fn pci(&self) -> Result<PciProperties> {
        let get = self.driver.api.pci_properties.ok_or(UNSUPPORTED)?;
        // SAFETY: the function takes a device.
        unsafe { properties(get, self.handle) }
    }

    pub fn memories(&self) -> Result<Vec<MemoryProperties>> {
        let (get, blank) = (self.driver.api.memory_properties, MemoryProperties::blank());
        // SAFETY: it takes a device, and `list` gives room for as many structs as the count says.
        let memories = list(blank, |count, out| unsafe { get(self.handle, count, out) })?;
        Ok(memories.into_iter().map(|memory| memory.properties).collect())
    }
}

/// # Safety
/// `handle` must be of the kind that `get` takes.
unsafe fn properties<T: Properties>(get: GetProperties<T>, handle: Handle) -> Result<T> {
    let mut filled = T::blank();
    // SAFETY: the caller vouches for the handle, and the struct's tag is that of its type.
    check(unsafe { get(handle, &mut filled) })?;
    Ok(filled.properties)
}

/// Asks for the number of items, and then for the items.
fn list<T: Copy>(blank: T, get: impl Fn(&mut u32, *mut T) -> ZeResult) -> Result<Vec<T>> {
    let mut count = 0;
    check(get(&mut count, null_mut()))?;
    if count == 0 {
        return Ok(Vec::new());
    }
    count = count.min(MAX_ITEMS);
    let mut items = vec![blank; count as usize];
    check(get(&mut count, items.as_mut_ptr()))?;
    items.truncate(count as usize);
    Ok(items)
}

fn check(code: ZeResult) -> Result<()> {
    BackendError::check(Backend::LevelZero, code)
}
