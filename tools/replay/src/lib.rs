//! Shows the machine in the dump or report that `CL_REPLAY` names to a program, in two ways.
//!
//! - As a **driver**, behind an ICD loader or in place of one, it serves all the recorded platforms
//!   and devices, and makes no context. `api` has its functions, and `machine` its handles.
//! - As a **layer**, it lets a real device stand in for one recorded device, so that kernels run.
//!   That is `layer`.
//!
//! Both read the file through `recording`, and follow the C API's conventions through `protocol`.
//! `docs/replay.md` is the manual.

#[allow(unsafe_code)]
mod api;
#[cfg(feature = "test-faults")]
#[allow(unsafe_code)]
mod backends;
#[allow(unsafe_code)]
mod dispatch;
#[cfg(feature = "test-faults")]
#[allow(unsafe_code)]
mod faults;
mod layer;
mod machine;
mod notice;
#[allow(unsafe_code)]
mod protocol;
mod recording;

#[cfg(not(feature = "test-faults"))]
mod faults {
    pub fn at(_place: &str) {}

    pub fn dump() -> Option<std::ffi::OsString> {
        None
    }
}
