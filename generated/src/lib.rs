//! Typed queries for every key of every OpenCL `clGet*Info` command, generated from the Khronos
//! registry.
//!
//! ```no_run
//! # #[cfg(feature = "opencl3")] {
//! use cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
//! use cl_info::{DeviceInfo, InfoExt, Optional, device};
//!
//! for id in get_all_devices(CL_DEVICE_TYPE_ALL)? {
//!     let device = Device::new(id);
//!     let info = device.info();
//!     let units: u32 = info.max_compute_units()?; // a method for each key
//!     let fp64 = info.get(device::DOUBLE_FP_CONFIG)?; // or a typed constant
//!     let warp = info.warp_size_nv().optional()?; // `None` if the driver lacks the key
//!     println!("{units} {fp64} {warp:?}");
//!
//!     for &key in DeviceInfo::ALL {
//!         if let Ok(value) = info.value(key) {
//!             println!("{key} {value}");
//!         }
//!     }
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Each command has a module with its keys, such as [`device`]. The methods are on [`Info`], which
//! comes from [`InfoExt`] for opencl3's objects, from [`raw`] for handles, and from any [`Source`]
//! of recorded answers. The OpenCL library is loaded at run time.
//!
//! | feature | gives |
//! | --- | --- |
//! | `opencl3` (default) | [`InfoExt`], for the objects of opencl3 0.12; it implies `live` |
//! | `live` | [`raw`], for the handles of any other bindings, with no opencl3 in the build |
//! | `serde` | `Serialize` and `Deserialize` for values, enums and flags, spelt as in dumps |

// Without live queries, nothing reads the parts of the table that say how to fetch.
#![cfg_attr(not(feature = "live"), allow(dead_code))]
#![warn(missing_debug_implementations)]

#[macro_use]
mod macros;
#[macro_use]
mod flags;

mod decode;
#[cfg(feature = "serde")]
mod deserialize;
mod encode;
mod error;
mod extension;
mod info;
#[cfg(feature = "live")]
mod live;
mod names;
mod parse;
mod primitives;
mod properties;
#[allow(deprecated, reason = "it declares the names that the registry has dropped")]
mod registry;
#[cfg(feature = "serde")]
mod serialize;
mod shape;
#[doc(hidden)]
pub mod sys;
mod table;
mod value;
mod value_text;

pub use decode::Decode;
pub use error::{Error, ErrorKind, Malformed, Optional, Result};
pub use extension::Extension;
pub use info::{Info, Key, Query, Source};
#[cfg(feature = "opencl3")]
pub use live::InfoExt;
#[cfg(feature = "live")]
#[doc(hidden)]
pub use live::library;
#[cfg(feature = "live")]
pub use live::{Live, LiveInfo};
pub use names::{Constant, Names};
#[cfg(feature = "opencl3")]
pub use opencl3;
pub use parse::ParseError;
pub use primitives::{Handle, NameVersion, Uuid, Version};
pub use properties::Properties;
pub use registry::*;
pub use shape::Abi;
pub use table::{Command, Input, KeyInfo, Need, Unit};
pub use value::{Value, ValueKind, printable};

use properties::Property;
use shape::{Field, Type, Width};

#[cfg(all(doctest, feature = "opencl3"))]
#[doc = include_str!("../README.md")]
struct Readme;
