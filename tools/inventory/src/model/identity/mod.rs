//! What follows from a device's answers: whose it is, where it sits, how to size its work.

mod device;
mod multiple;
mod pci;
mod product;
mod vendor;

pub use device::{is_ocl_icd, opencl_version};
pub use multiple::{Basis, WorkGroupMultiple};
pub use pci::PciAddress;
pub use vendor::Vendor;
