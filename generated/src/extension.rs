//! The extensions and OpenCL C features that the bindings know by name.

use crate::registry::meanings::EXTENSIONS;

/// An extension, such as `cl_khr_fp64`, or an OpenCL C feature, such as `__opencl_c_images`.
#[derive(Debug)]
pub struct Extension {
    pub(crate) name: &'static str,
    pub(crate) registered: bool,
    pub(crate) meaning: Option<&'static str>,
}

impl Extension {
    /// The registry's extensions, others that drivers list, and the features, sorted by name.
    pub fn all() -> &'static [Extension] {
        EXTENSIONS
    }

    /// The one with exactly this name.
    pub fn named(name: &str) -> Option<&'static Extension> {
        let index = EXTENSIONS.binary_search_by_key(&name, |extension| extension.name).ok()?;
        Some(&EXTENSIONS[index])
    }

    /// Its name, as a device lists it.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it adds, in one sentence.
    pub fn meaning(&self) -> Option<&'static str> {
        self.meaning
    }

    /// Whether it is an OpenCL C feature, and not an extension.
    pub fn is_feature(&self) -> bool {
        self.name.starts_with("__opencl_c")
    }

    /// Whether the Khronos registry has it. It has no features.
    pub fn is_registered(&self) -> bool {
        self.registered
    }
}
