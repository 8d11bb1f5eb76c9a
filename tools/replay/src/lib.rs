//! An OpenCL driver that serves the platforms and devices of the dump named by `CL_REPLAY`.
//!
//! It works behind an ICD loader, and in place of one. `docs/replay.md` shows both.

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
mod machine;

#[cfg(not(feature = "test-faults"))]
mod faults {
    pub fn at(_place: &str) {}

    pub fn dump() -> Option<std::ffi::OsString> {
        None
    }
}
