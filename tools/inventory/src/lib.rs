//! A machine's whole OpenCL stack as plain data.
//!
//! An [`Inventory`] comes from this machine through a [`Collector`], or from a dump. It answers the
//! typed queries of [`cl_info`] either way, and [`mod@format`] prints it.
//!
//! ```
//! use cl_inventory::{Inventory, format};
//!
//! let machine = Inventory::sample(); // or `Collector::new().collect()?`
//! for device in machine.devices() {
//!     println!("{} has {} bytes", device.info().name()?, device.info().global_mem_size()?);
//! }
//! let saved = machine.to_json();
//! let again = Inventory::read(saved.as_bytes())?;
//! print!("{}", format::overview(&again));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

// Without collecting, nothing builds the parts of an inventory but the reader of dumps.
#![cfg_attr(not(feature = "live"), allow(dead_code))]
#![warn(missing_debug_implementations)]

#[cfg(feature = "live")]
mod collect;
mod doctor;
mod dump;
pub mod format;
mod json;
mod model;
mod peers;
pub mod query;
mod report;

pub use cl_info;
#[cfg(feature = "live")]
pub use collect::{Collector, adopt_workers, serve_if_worker};
pub use doctor::{Diagnosis, Finding};
#[doc(hidden)]
pub use model::Reference;
pub use model::{
    Answer, Answers, Backend, Basis, Device, DeviceRecord, Error, ErrorKind, FailedCall, Failure,
    ImageFormats, Import, Inventory, KernelTest, Kind, Library, Object, Origin, OtherBackend,
    PciAddress, Platform, ReportFormat, Selector, Status, TestOutcome, TestStep, Vendor,
    WorkGroupMultiple,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
