//! The layer: the first real device stands in for one recorded device.
//!
//! Programs hold the real driver's own handles, so every call that the layer does not replace goes
//! straight to that driver. What the layer shows and allows is decided in safe code:
//!
//! - `profile` merges the recorded answers with the real ones, as the table of keys says;
//! - `limits` holds launches, allocations and images to those answers;
//! - `prelude` hides from the compiler what the device lacks;
//! - `stand_in` chooses the two devices, and holds all of this for the process.
//!
//! The rest is the C API. `entry` is what a loader calls, `queries`, `programs` and `work` are the
//! functions that the layer replaces, and `real` calls the driver underneath.

#[allow(unsafe_code)]
mod entry;
mod limits;
mod prelude;
mod profile;
#[allow(unsafe_code)]
mod programs;
#[allow(unsafe_code)]
mod queries;
#[allow(unsafe_code)]
mod real;
mod stand_in;
#[allow(unsafe_code)]
mod work;
