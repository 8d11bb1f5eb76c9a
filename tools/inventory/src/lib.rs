#![doc = include_str!("../README.md")]
#![warn(missing_docs)]

// This crate only chooses what is promised. The code is in the crates of `parts/`.

#[cfg(feature = "format")]
pub mod format;

/// Questions that scripts ask: one value, whether conditions hold, what changed, what a key means.
#[cfg(feature = "query")]
pub mod query {
    pub use cl_query::{
        Comparison, Condition, Diff, Explanation, Property, Requirements, Values, Verdict, check,
        explain, get,
    };
}

#[cfg(feature = "collector")]
pub use cl_collect::{Collector, adopt_workers, serve_if_worker};
#[cfg(feature = "doctor")]
pub use cl_doctor::{Diagnosis, Finding, Id as FindingId};
pub use cl_info;
pub use cl_machine::{
    Answer, Answers, Backend, Basis, Cause, Device, DeviceId, DeviceRecord, Error, ErrorKind,
    FailedCall, Failure, ImageFormats, Import, Inventory, KernelTest, Kind, Library, NotMade,
    Object, ObjectKind, Origin, OtherBackend, PciAddress, Platform, ReportFormat, Selector, Status,
    TestOutcome, TestStep, Vendor, WorkGroupMultiple,
};
