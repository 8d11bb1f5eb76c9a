//! The signatures of the C functions that clinfo-gen's own tools call or implement, as
//! `spec/functions.txt` lists them. It may change in any release.

use std::ffi::CStr;
use std::marker::PhantomData;

pub use crate::registry::functions::*;

/// The name of a C function whose pointer has the type `F`.
#[derive(Debug, Clone, Copy)]
pub struct Function<F> {
    name: &'static CStr,
    slot: Option<usize>,
    signature: PhantomData<F>,
}

impl<F> Function<F> {
    pub(crate) const fn new(name: &'static CStr, slot: Option<usize>) -> Self {
        Self { name, slot, signature: PhantomData }
    }

    /// The name under which a library exports it.
    pub const fn name(&self) -> &'static CStr {
        self.name
    }

    /// Its position in `cl_icd_dispatch`, the table through which a loader calls a driver.
    pub const fn dispatch_slot(&self) -> Option<usize> {
        self.slot
    }
}

/// The position in `cl_icd_dispatch` of the function with this name, if it is one of this module's.
pub fn dispatch_slot(name: &CStr) -> Option<usize> {
    let (_, slot) = SLOTS.iter().find(|(known, _)| *known == name)?;
    *slot
}
