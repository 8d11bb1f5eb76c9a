//! A machine's OpenCL stack as plain data.
//!
//! - An [`Inventory`] has the machine's [`Library`]s and [`Platform`]s, and each platform has its
//!   [`Device`]s and their [`Object`]s. It is read from a dump or a report, and saved as a dump.
//! - A [`Device`] works out what follows from its answers: its [`Vendor`], its [`PciAddress`], and
//!   whether it [`supports`](Device::supports) an extension, which may be unknown.
//! - A [`Selector`] chooses devices, and a [`DeviceRecord`] is one device apart from its machine.
//! - A [`Cause`] is what went wrong with a library, and a [`KernelTest`] what came of the test
//!   kernel on a device.
//!
//! Nothing here calls a driver, apart from the records of the feature `opencl3`.
//!
//! ```
//! use cl_machine::Inventory;
//!
//! let machine = Inventory::sample().select(&"gpu".parse()?);
//! for device in machine.devices() {
//!     println!("{} has fp64: {:?}", device.name(), device.supports("cl_khr_fp64"));
//! }
//! assert!(Inventory::read(machine.to_json().as_bytes()).is_ok());
//! # Ok::<(), cl_machine::Error>(())
//! ```
//!
//! This crate is an internal part of `cl-inventory`, and may change in any release.

mod cause;
mod device;
mod dump;
mod fault;
mod filter;
mod inventory;
mod kernel_test;
mod library;
#[cfg(feature = "opencl3")]
mod live;
mod multiple;
mod object;
mod pci;
mod prose;
mod record;
mod select;
mod size;
mod system;
mod vendor;

pub use cause::{Cause, LoadedWith};
pub use cl_dump::{
    Answer, Answers, Backend, BackendError, Error, ErrorKind, FailedCall, Failure, ImageFormat,
    ImageFormats, Import, Kind, Origin, Pairs, Reason, Reference, ReportFormat, Status, json,
};
pub use device::{Device, is_ocl_icd, opencl_version};
pub use fault::{Call, Ending, Fault, Thread};
pub use filter::{DeviceClass, DeviceId};
pub use inventory::{Inventory, OtherBackend, Platform};
pub use kernel_test::{KernelTest, TestOutcome, TestStep};
pub use library::{Library, RegisteredBy};
pub use multiple::{Basis, WorkGroupMultiple};
pub use object::{NotMade, Object, ObjectKind};
pub use pci::PciAddress;
pub use record::DeviceRecord;
pub use select::Selector;
pub use system::{Gpu, Os, System};
pub use vendor::Vendor;
