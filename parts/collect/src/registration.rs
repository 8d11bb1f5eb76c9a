//! A loader, and the libraries that are registered with it.

use cl_info::Abi;
use cl_machine::{Cause, Kind, Library, is_ocl_icd};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::env;
use std::ffi::{OsStr, OsString};
use std::sync::LazyLock;

static VARIABLES: LazyLock<HashMap<OsString, OsString>> =
    LazyLock::new(|| env::vars_os().map(|(name, value)| (normal_name(name), value)).collect());

/// Changes to this process's variables: a new value, or `None` for a variable that is unset.
/// Of two for one variable, the later holds.
pub type Environment = [(OsString, Option<OsString>)];

/// Windows ignores the case of a variable's name.
fn normal_name(name: OsString) -> OsString {
    if cfg!(windows) { name.to_ascii_uppercase() } else { name }
}

/// Call this before the loader runs: some builds of Khronos's cut their lists up in place.
pub fn remember_variables() {
    LazyLock::force(&VARIABLES);
}

/// A variable as it was before the loader ran.
pub fn variable(name: &str) -> Option<&'static OsStr> {
    VARIABLES.get(OsStr::new(name)).map(OsString::as_os_str)
}

/// A variable, once `environment` has made its changes.
pub fn variable_in<'a>(environment: &'a Environment, name: &str) -> Option<&'a OsStr> {
    match environment.iter().rfind(|(changed, _)| *changed == name) {
        Some((_, value)) => value.as_deref(),
        None => variable(name),
    }
}

/// The loader that is in use. The two in the wild read the same variables differently.
pub struct Loader<'a> {
    #[cfg_attr(windows, allow(dead_code, reason = "there, every loader looks in the same places"))]
    pub path: &'a str,
    /// `CL_ICDL_VENDOR`, which older builds of Khronos's loader lack.
    pub vendor: Option<String>,
    /// How the variables that it reads differ from this process's.
    pub environment: &'a Environment,
}

impl Loader<'_> {
    pub fn is_ocl_icd(&self) -> bool {
        self.vendor.as_deref().is_some_and(is_ocl_icd)
    }
}

/// A driver or a layer that the loader is told to load.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Registration {
    pub library: String,
    /// A file, a variable or a key of the registry.
    pub registered_by: Option<String>,
    /// What is wrong with the registration itself.
    pub defect: Option<Cause>,
}

impl Registration {
    pub fn new(library: impl Into<String>, registered_by: Option<&str>) -> Self {
        Self { library: library.into(), registered_by: registered_by.map(Into::into), defect: None }
    }

    /// Its entry in an inventory. `kind` is `None` for a driver.
    pub fn to_library(&self, kind: Option<Kind>) -> Library {
        let mut library = Library::new(self.library.clone(), kind, Abi::NATIVE);
        library.registered_by = self.registered_by.clone().map(Into::into);
        if let Some(defect) = &self.defect {
            library.add_cause(defect.clone());
        }
        library
    }
}
