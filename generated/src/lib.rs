//! Typed queries for every key of every OpenCL `clGet*Info` command, generated from the Khronos
//! registry. The crate needs no OpenCL to build, and loads the library at run time.
//!
//! ```no_run
//! # #[cfg(feature = "opencl3")] {
//! use cl_info::opencl3::device::{CL_DEVICE_TYPE_ALL, Device, get_all_devices};
//! use cl_info::{InfoExt, Optional, device};
//!
//! for id in get_all_devices(CL_DEVICE_TYPE_ALL)? {
//!     let device = Device::new(id);
//!     let info = device.info();
//!     let units: u32 = info.max_compute_units()?; // a method for each key
//!     let fp64 = info.get(device::DOUBLE_FP_CONFIG)?; // or a typed constant
//!     let warp = info.warp_size_nv().optional()?; // `None` if the driver lacks the key
//!     println!("{units} {fp64} {warp:?}");
//!     println!("{info}"); // a line for every key
//! }
//! # }
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # From an object to its keys
//!
//! With [`InfoExt`] in scope, each object of opencl3 gives an [`Info`], which has a method for each
//! key. A command's module lists the same keys as constants, each with its type, its unit, its
//! meaning and what the specification guarantees. A search for a C name finds its method.
//!
//! | call | its keys are in | such as |
//! | --- | --- | --- |
//! | `platform.info()` | [`platform`] | `version()` |
//! | `device.info()`, also on a sub-device | [`device`] | `global_mem_size()` |
//! | `context.info()` | [`context`] | `devices()` |
//! | `queue.info()` | [`command_queue`] | `properties()` |
//! | `buffer.info()`, `image.mem_info()` | [`mem_object`] | `size()` |
//! | `image.info()` | [`image`] | `format()` |
//! | `pipe.info()` | [`pipe`] | `max_packets()` |
//! | `sampler.info()` | [`sampler`] | `filter_mode()` |
//! | `program.info()` | [`program`] | `binaries()` |
//! | `program.build_info(&device)` | [`program_build`] | `log()` |
//! | `kernel.info()` | [`kernel`] | `function_name()` |
//! | `kernel.arg_info(index)` | [`kernel_arg`] | `type_name()` |
//! | `kernel.work_group_info(&device)` | [`kernel_work_group`] | `work_group_size()` |
//! | `kernel.sub_group_info(&device, &input)` | [`kernel_sub_group`] | `max_num_sub_groups()` |
//! | `event.info()` | [`event`] | `command_execution_status()` |
//! | `event.profiling_info()` | [`event_profiling`] | `command_start()` |
//!
//! [`InfoExt`] also has the commands of extensions. The handles of any other bindings give an
//! [`Info`] through [`raw`], and recorded answers give one through a [`Source`].
//!
//! # Values and errors
//!
//! Enums, bitfields and structs are in [`types`], and keep values that have no name. A text that is
//! a list also has a method for its items, such as `extensions_list()`. Code that works with any key
//! gets a [`Value`] from [`Info::value`] or [`Info::iter`], and [`COMMANDS`] describes every key.
//!
//! An [`Error`] names its key, and its [`ErrorKind`] tells a missing library, an unsupported key, a
//! driver's error and a malformed answer apart. [`Optional`] turns an unsupported key into `None`.
//! Safe calls refuse what is known to crash a driver; [`InfoExt`] lists the cases.
//!
//! # Features
//!
//! | feature | gives |
//! | --- | --- |
//! | `opencl3` (default) | [`InfoExt`], for the objects of opencl3 0.12; it implies `live` |
//! | `live` | [`raw`], for the handles of any other bindings, with no opencl3 in the build |
//! | `serde` | `Serialize` for a whole [`Info`], and both directions for values, enums and flags |
//!
//! Beside `ocl` or an older opencl3, turn the default features off, and `live` on. With no feature,
//! the crate has the tables of keys and decodes recorded answers.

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
mod whole;

pub use decode::Decode;
pub use error::{Error, ErrorKind, Malformed, Optional, Result};
pub use extension::Extension;
pub use info::{Info, Key, Query, Source};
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
pub use table::{Command, Fetch, Input, KeyInfo, Member, Need, PropertyInfo, Unit};
pub use value::{Value, ValueKind, printable};
#[cfg(feature = "opencl3")]
pub use {
    live::{AsDevice, LocalSize, SubGroupCount, SubGroupInput},
    registry::objects::InfoExt,
};

use properties::Property;
use shape::{Field, Type, Width};

#[cfg(all(doctest, feature = "opencl3"))]
#[doc = include_str!("../README.md")]
struct Readme;
