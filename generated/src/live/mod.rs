//! Answers from a real driver.

mod fetch;
#[allow(unsafe_code)]
mod function;
#[allow(unsafe_code)]
pub mod library;
#[cfg(feature = "opencl3")]
#[allow(unsafe_code)]
pub(crate) mod objects;
#[allow(unsafe_code)]
mod pointers;
#[cfg(feature = "opencl3")]
mod sub_groups;
#[cfg(feature = "opencl3")]
#[allow(unsafe_code)]
pub(crate) mod support;
#[cfg(test)]
mod tests;

pub use function::Live;
pub(crate) use function::{Call, Function, Out};
#[cfg(feature = "opencl3")]
pub use {
    objects::AsDevice,
    sub_groups::{LocalSize, SubGroupCount, SubGroupInput},
};

/// The answers of a live object that is borrowed for `'a`.
pub type LiveInfo<'a, Q> = crate::Info<Q, Live<'a, Q>>;
