//! A machine as plain data. Nothing here does I/O. The sentences for failures and their causes
//! are in `wording`.

mod answer;
mod answers;
mod backend_error;
mod cause;
mod device_id;
mod error;
mod failure;
mod fault;
pub mod host;
pub mod identity;
mod image_formats;
mod import;
mod inventory;
mod kernel_test;
mod kind;
pub mod known_driver;
mod library;
pub mod policy;
mod reference;
mod scope;
mod select;
pub mod system;
pub mod units;
mod usable;
#[cfg_attr(not(windows), allow(dead_code, reason = "only Windows gathers these facts"))]
pub mod windows;
mod wording;

pub use answer::Answer;
pub use answers::Answers;
pub use backend_error::BackendError;
pub use cause::{Cause, Company};
pub use device_id::{Backend, DeviceClass, DeviceId};
pub use error::{Error, ErrorKind};
pub use failure::{FailedCall, Failure, Reason};
pub use fault::{Call, Ending, Fault, Thread};
pub use identity::{Basis, PciAddress, Vendor, WorkGroupMultiple};
pub use image_formats::ImageFormats;
pub use import::{Import, ReportFormat};
pub use inventory::{Device, Inventory, Object, Origin, OtherBackend, Platform};
pub use kernel_test::{KernelTest, TestOutcome, TestStep};
pub use kind::Kind;
pub use library::{Library, Status};
pub use reference::Reference;
pub use scope::Scope;
pub use select::{DeviceRecord, Selector};
