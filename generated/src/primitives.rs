//! The value types that are written by hand, as the registry does not say how they read.

use crate::{Type, printable};
use std::ffi::c_void;
use std::fmt;

/// A `cl_version`. It prints as `3.0.0`.
#[doc(alias = "cl_version")]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Version(u32);

impl Version {
    const MINOR_BITS: u32 = 10;
    const PATCH_BITS: u32 = 12;

    /// As `CL_MAKE_VERSION`: each part keeps the bits that it has room for.
    pub const fn new(major: u32, minor: u32, patch: u32) -> Self {
        let (minor, patch) = (minor % (1 << Self::MINOR_BITS), patch % (1 << Self::PATCH_BITS));
        Self((major << Self::MINOR_BITS | minor) << Self::PATCH_BITS | patch)
    }

    /// From the packed number.
    pub const fn from_raw(raw: u32) -> Self {
        Self(raw)
    }

    /// The packed number.
    pub const fn as_raw(self) -> u32 {
        self.0
    }

    /// The first part.
    pub const fn major(self) -> u32 {
        self.0 >> (Self::MINOR_BITS + Self::PATCH_BITS)
    }

    /// The second part.
    pub const fn minor(self) -> u32 {
        (self.0 >> Self::PATCH_BITS) % (1 << Self::MINOR_BITS)
    }

    /// The third part.
    pub const fn patch(self) -> u32 {
        self.0 % (1 << Self::PATCH_BITS)
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{}.{}.{}", self.major(), self.minor(), self.patch()))
    }
}

debug_as_display!(Version);

/// A `cl_name_version`. It prints as `cl_khr_fp64 1.0.0`.
#[doc(alias = "cl_name_version")]
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct NameVersion {
    /// An extension, feature, language or kernel.
    pub name: String,
    /// Its version.
    pub version: Version,
}

impl fmt::Display for NameVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{} {}", printable(&self.name), self.version))
    }
}

/// A UUID. It prints as `00112233-4455-6677-8899-aabbccddeeff`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Uuid(pub [u8; 16]);

impl fmt::Display for Uuid {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut text = format!("{:032x}", u128::from_be_bytes(self.0));
        for dash in [8, 13, 18, 23] {
            text.insert(dash, '-');
        }
        f.pad(&text)
    }
}

debug_as_display!(Uuid);

/// An object or an address that a driver returned. It owns nothing, and may be null.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle {
    c_type: &'static str,
    address: u64,
}

impl Handle {
    pub(crate) fn new(ty: &Type, address: u64) -> Self {
        let c_type = if let Type::Handle(c_type) = ty { c_type } else { "void*" };
        Self { c_type, address }
    }

    /// Such as `cl_device_id`, or `void*`.
    pub fn c_type(self) -> &'static str {
        self.c_type
    }

    /// The address as a number.
    pub fn address(self) -> u64 {
        self.address
    }

    /// The handle as C and opencl3 take it.
    pub fn as_ptr(self) -> *mut c_void {
        self.address as usize as *mut c_void
    }

    /// Whether it refers to nothing.
    pub fn is_null(self) -> bool {
        self.address == 0
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.address {
            0 => f.pad("null"),
            address => f.pad(&format!("{address:#x}")),
        }
    }
}
