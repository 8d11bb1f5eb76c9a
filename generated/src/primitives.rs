//! The value types that are written by hand, as the registry does not say how they read.

use crate::{Type, printable};
use std::ffi::c_void;
use std::fmt;
use std::hash::{DefaultHasher, Hash, Hasher};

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

/// From major and minor, as [`KeyInfo::since`](crate::KeyInfo::since) gives them.
impl From<(u8, u8)> for Version {
    fn from((major, minor): (u8, u8)) -> Self {
        Self::new(major.into(), minor.into(), 0)
    }
}

debug_as_display!(Version);
serde_as_text!(Version);

/// A `cl_name_version`. It prints as `cl_khr_fp64 1.0.0`.
#[doc(alias = "cl_name_version")]
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct NameVersion {
    /// An extension, feature, language or kernel.
    pub name: String,
    /// Its version.
    pub version: Version,
}

impl NameVersion {
    /// A name with its version.
    pub fn new(name: impl Into<String>, version: Version) -> Self {
        Self { name: name.into(), version }
    }
}

serde_as_value!(NameVersion, Type::NameVersion);

impl fmt::Display for NameVersion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&format!("{} {}", printable(&self.name), self.version))
    }
}

/// A UUID. It prints as `00112233-4455-6677-8899-aabbccddeeff`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

impl From<[u8; 16]> for Uuid {
    fn from(bytes: [u8; 16]) -> Self {
        Self(bytes)
    }
}

impl From<Uuid> for [u8; 16] {
    fn from(uuid: Uuid) -> Self {
        uuid.0
    }
}

debug_as_display!(Uuid);
serde_as_text!(Uuid);

/// An object or an address that a driver returned. It owns nothing, and may be null.
///
/// A recording keeps no addresses. Its handles tell whether they are null, and two are equal if
/// the recording has the same name for both. [`Info::value`](crate::Info::value) gives that name.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Handle {
    c_type: &'static str,
    address: u64,
    is_recorded: bool,
}

impl Handle {
    pub(crate) fn new(ty: &Type, address: u64, is_recorded: bool) -> Self {
        let c_type = if let Type::Handle(c_type) = ty { c_type } else { "void*" };
        Self { c_type, address, is_recorded: is_recorded && address != 0 }
    }

    /// Such as `cl_device_id`, or `void*`.
    pub fn c_type(self) -> &'static str {
        self.c_type
    }

    /// The address as a number. For a recorded handle, it is a number that stands for its name.
    pub fn address(self) -> u64 {
        self.address
    }

    /// The handle as C and opencl3 take it. For a recorded handle, it is null.
    pub fn as_ptr(self) -> *mut c_void {
        if self.is_recorded {
            return std::ptr::null_mut();
        }
        self.address as usize as *mut c_void
    }

    /// Whether it refers to nothing.
    pub fn is_null(self) -> bool {
        self.address == 0
    }

    /// Whether it refers to an object of a recording, and so to nothing in this process.
    pub fn is_recorded(self) -> bool {
        self.is_recorded
    }
}

impl From<Handle> for *mut c_void {
    fn from(handle: Handle) -> Self {
        handle.as_ptr()
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if self.is_null() {
            f.pad("null")
        } else if self.is_recorded {
            f.pad(&format!("a recorded {}", self.c_type))
        } else {
            f.pad(&format!("{:#x}", self.address))
        }
    }
}

serde_as_value!(Handle, Type::Handle("void*"));

/// A number for a recorded handle. It fits a pointer of any host, and is not null.
pub(crate) fn stand_in(name: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    name.hash(&mut hasher);
    u64::from(hasher.finish() as u32 | 1)
}
