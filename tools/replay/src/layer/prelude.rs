//! The lines that go before each program's source, so that its compiler looks like the device's.
//!
//! OpenCL has no option that undefines a macro, and a change to the source serves `clBuildProgram`
//! and `clCompileProgram` alike.

use super::profile::{Profile, version_of};
use cl_info::{Extension, Version, device};
use std::collections::BTreeSet;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
const IMAGE_SHAPES: [&str; 6] = ["1d", "1d_array", "1d_buffer", "2d", "2d_array", "3d"];
const VECTOR_WIDTHS: [&str; 5] = ["2", "3", "4", "8", "16"];

pub fn prelude(profile: &Profile) -> String {
    // A header of `clCompileProgram` gets it too, and must not undo what its includer defined.
    let mut text = String::from("#ifndef CL_REPLAY_PRELUDE\n#define CL_REPLAY_PRELUDE\n");

    // Compilers define more macros than their devices list, so every known name is looked at.
    let mut names: BTreeSet<_> = Extension::all().iter().map(Extension::name).collect();
    for list in [device::EXTENSIONS.info(), device::OPENCL_C_FEATURES.info()] {
        names.extend(profile.real.names(list).unwrap_or_default().into_keys());
    }
    for name in names.into_iter().filter(|name| is_identifier(name) && lacks(profile, name)) {
        text += &format!("#undef {name}\n");
    }
    if profile.lacks(device::IMAGE_SUPPORT.info().name()) {
        text += "#undef __IMAGE_SUPPORT__\n";
        for shape in IMAGE_SHAPES {
            text += &forbid(&format!("image{shape}_t"), "image_support");
        }
    }
    if let Some(version) = version_of(&profile.shown) {
        let number = version.major() * 100 + version.minor() * 10;
        text += &format!("#undef __OPENCL_VERSION__\n#define __OPENCL_VERSION__ {number}\n");
    }
    text += "#ifdef CL_REPLAY_LANGUAGE\n#undef __OPENCL_C_VERSION__\n";
    text += "#define __OPENCL_C_VERSION__ CL_REPLAY_LANGUAGE\n#endif\n";

    // The real compiler still has these types, whatever the macros say. A scalar `half` stays,
    // since every device can load and store it.
    if lacks(profile, "cl_khr_fp64") {
        for width in [""].iter().chain(&VECTOR_WIDTHS) {
            text += &forbid(&format!("double{width}"), "cl_khr_fp64");
        }
    }
    if lacks(profile, "cl_khr_fp16") {
        for width in VECTOR_WIDTHS {
            text += &forbid(&format!("half{width}"), "cl_khr_fp16");
        }
    }
    text + "#endif\n#line 1\n"
}

/// Turns a type into an undeclared name that says what is missing, unless `-D` has replaced it.
fn forbid(type_name: &str, extension: &str) -> String {
    format!("#ifndef {type_name}\n#define {type_name} {type_name}_needs_{extension}\n#endif\n")
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c == '_' || c.is_ascii_alphanumeric())
}

/// Whether the stand-in is known to lack this extension or feature.
fn lacks(profile: &Profile, name: &str) -> bool {
    let shown = &profile.shown;
    let lists_features = shown.value(device::OPENCL_C_FEATURES.info()).is_some();
    if lists_features || !name.starts_with("__opencl_c_") {
        return profile.lacks(name);
    }
    // Devices list features only from OpenCL 3.0, but compilers declare built-in functions by
    // these macros in every version of the language.
    match cl_keys::feature_needs(name) {
        Some(need) => profile.lacks(need),
        None if name == "__opencl_c_int64" => false,
        None => version_of(shown).is_some_and(|version| version < Version::new(2, 0, 0)),
    }
}

/// Where the prelude goes. Compilers take a byte order mark only at the very start.
fn start(source: &[u8]) -> usize {
    if source.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 }
}

pub fn insert(prelude: &str, source: &[u8]) -> Vec<u8> {
    let (mark, rest) = source.split_at(start(source));
    [mark, prelude.as_bytes(), rest].concat()
}

/// The source as the program gave it.
pub fn remove(prelude: &str, source: &[u8]) -> Vec<u8> {
    let (mark, rest) = source.split_at(start(source));
    [mark, rest.strip_prefix(prelude.as_bytes()).unwrap_or(rest)].concat()
}
