//! What the walk needs to know of a backend, and the values that its tables are made of.

use crate::ffi::backend::Opened;
use cl_info::types::DeviceType;
use cl_info::{Abi, DeviceInfo, PlatformInfo, Uuid, Value, device};
use cl_machine::{Backend, BackendError};

pub type Result<T> = std::result::Result<T, BackendError>;

/// OpenCL keys `K`, each with the way to answer it from a platform or a device `T`.
pub type Table<K, T> = &'static [Group<K, T>];
type Read<T> = fn(&T) -> Result<Value>;

/// The keys that one C function answers. If it crashes, it is blamed and not called again.
pub struct Group<K: 'static, T: 'static> {
    pub function: &'static str,
    pub keys: &'static [(K, Read<T>)],
}

/// In place of a function, for the keys whose answers are constants.
pub const NO_CALL: &str = "no call";

/// A loaded library that has platforms and devices, as SYCL sees it.
pub trait Api: Sized {
    type Platform: 'static;
    type Device: 'static;

    const LIBRARY: &str;
    /// The C functions behind the methods below, which are named when they fail.
    const INIT: &str;
    const LIST_PLATFORMS: &str;
    const LIST_DEVICES: &str;

    const PLATFORM_KEYS: Table<PlatformInfo, Self::Platform>;
    const DEVICE_KEYS: Table<DeviceInfo, Self::Device>;

    fn load(library: Opened) -> std::result::Result<Self, libloading::Error>;
    fn init(&self) -> Result<()>;
    fn platforms(&self) -> Result<Vec<Self::Platform>>;
    fn devices(platform: &Self::Platform) -> Result<Vec<Self::Device>>;
}

pub fn text(text: impl Into<String>) -> Result<Value> {
    Ok(Value::Text(text.into()))
}

pub fn number(number: impl Into<i128>) -> Result<Value> {
    Ok(Value::Integer(number.into()))
}

pub fn numbers<T: Copy + Into<i128>>(numbers: &[T]) -> Result<Value> {
    Ok(Value::List(numbers.iter().map(|&number| Value::Integer(number.into())).collect()))
}

pub fn flag(is_set: bool) -> Result<Value> {
    Ok(Value::Bool(is_set))
}

pub fn uuid(bytes: [u8; 16]) -> Result<Value> {
    Ok(Value::Uuid(Uuid(bytes)))
}

pub fn device_type(bits: DeviceType) -> Result<Value> {
    let value = device::TYPE.info().decode(&bits.as_raw().to_ne_bytes(), Abi::NATIVE);
    Ok(value.expect("a cl_device_type has the size of its key"))
}

pub fn pci_address<T: Into<i128>>(address: [T; 4]) -> Result<Value> {
    let names = ["pci_domain", "pci_bus", "pci_device", "pci_function"];
    let values = address.map(|part| Value::Integer(part.into()));
    Ok(Value::Struct(names.into_iter().zip(values).collect()))
}

/// The OpenCL extensions that stand for SYCL's aspects of these names.
pub fn extensions(fp16: bool, fp64: bool, atomic64: bool) -> Result<Value> {
    let mut names = Vec::new();
    for (name, has_it) in Backend::ASPECTS.into_iter().zip([fp16, fp64, atomic64, atomic64]) {
        if has_it {
            names.push(name);
        }
    }
    text(names.join(" "))
}
