//! Which drivers and layers a loader is told to load. This only reads files and variables.

use super::event::Named;
use std::collections::HashMap;
use std::env;
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// An `.icd` file holds one path.
const MAX_FILE: u64 = 4096;

/// Force this before the loader runs: some of Khronos's cut the lists up in place.
pub static VARIABLES: LazyLock<HashMap<String, OsString>> = LazyLock::new(|| {
    env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value))).collect()
});

/// A registration, with what is wrong with its file.
pub struct Entry {
    pub named: Named,
    pub defect: Option<String>,
}

/// The loader that is in use. The two in the wild read the same variables differently.
pub struct Loader<'a> {
    pub path: &'a str,
    /// `CL_ICDL_VENDOR`, which older Khronos loaders lack.
    pub vendor: Option<String>,
}

impl Loader<'_> {
    pub fn is_ocl_icd(&self) -> bool {
        self.vendor.as_deref().is_some_and(crate::model::identity::is_ocl_icd)
    }

    /// In the order of loading.
    pub fn drivers(&self) -> Vec<Entry> {
        // Windows registers them elsewhere, and macOS has no such thing.
        if cfg!(any(windows, target_os = "macos")) {
            return Vec::new();
        }
        let place = self.looks_in();
        if !self.is_ocl_icd() {
            return listed_in("OCL_ICD_FILENAMES").chain(self.registered_in(&place)).collect();
        }
        match variable("OCL_ICD_VENDORS").filter(|named| !named.is_dir()) {
            None => self.registered_in(&place).collect(),
            Some(file) if has_extension(&file, "icd") => {
                let in_default =
                    Some(self.ocl_icds_folder().join(&file)).filter(|path| path.exists());
                vec![self.read(&in_default.unwrap_or(file))]
            }
            Some(library) => vec![from_variable(&library, "OCL_ICD_VENDORS")],
        }
    }

    pub fn looks_in(&self) -> PathBuf {
        match self.is_ocl_icd() {
            true => variable("OCL_ICD_VENDORS").unwrap_or_else(|| self.ocl_icds_folder()),
            false => VARIABLES
                .get("OCL_ICD_VENDORS")
                .map_or_else(|| self.default_folder("vendors"), PathBuf::from),
        }
    }

    pub fn registered_in(&self, folder: &Path) -> impl Iterator<Item = Entry> {
        self.files(folder, "icd", 0).into_iter().map(|file| self.read(&file))
    }

    fn ocl_icds_folder(&self) -> PathBuf {
        variable("OPENCL_VENDOR_PATH").unwrap_or_else(|| self.default_folder("vendors"))
    }

    pub fn layers(&self) -> Vec<Entry> {
        let folder = variable("OPENCL_LAYER_PATH").unwrap_or_else(|| self.default_folder("layers"));
        let mut files = self.files(&folder, "lay", 0);
        files.sort();
        files.iter().map(|file| self.read(file)).chain(listed_in("OPENCL_LAYERS")).collect()
    }

    /// conda builds its loaders to look in their own prefix.
    pub fn conda_prefix(&self) -> Option<&Path> {
        Path::new(self.path).ancestors().skip(1).find(|folder| folder.join("conda-meta").is_dir())
    }

    fn default_folder(&self, name: &str) -> PathBuf {
        self.conda_prefix().unwrap_or(Path::new("/")).join("etc/OpenCL").join(name)
    }

    /// In the folder's own order, as loaders take them. Only conda's looks in subfolders.
    fn files(&self, folder: &Path, extension: &str, depth: usize) -> Vec<PathBuf> {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let expand = |path: PathBuf| match path.is_dir() {
            true if depth < 2 && self.conda_prefix().is_some() => {
                self.files(&path, extension, depth + 1)
            }
            false if has_extension(&path, extension) => vec![path],
            _ => Vec::new(),
        };
        paths.flat_map(expand).collect()
    }

    fn read(&self, file: &Path) -> Entry {
        let mut bytes = Vec::new();
        // Opening a pipe would block.
        let opened = match file.exists() && !file.is_file() {
            true => Err(std::io::Error::other("it is no regular file")),
            false => File::open(file),
        };
        let read = opened.and_then(|file| file.take(MAX_FILE).read_to_end(&mut bytes));
        let text = String::from_utf8_lossy(&bytes);
        // What the loader hands to dlopen.
        let taken = match self.is_ocl_icd() {
            true => text.split('\n').next().unwrap_or_default(),
            false => text.strip_suffix('\n').unwrap_or(&text),
        };
        let meant =
            text.trim_start_matches('\u{feff}').trim().lines().next().unwrap_or_default().trim();
        let defect = match read {
            Err(error) => Some(format!("the file cannot be read: {error}")),
            Ok(_) if meant.is_empty() => Some("the file is empty".into()),
            Ok(_) if taken.contains('\r') => {
                Some("the file has a stray CR (a Windows line ending); save it with LF".into())
            }
            Ok(_) if taken != meant => Some(format!(
                "the file has stray characters or lines, so the loader looks for {taken:?}"
            )),
            Ok(_) => None,
        };
        let registered_by = file.display().to_string();
        let library = if meant.is_empty() { "(none)" } else { meant }.to_owned();
        Entry { named: Named { library, registered_by: Some(registered_by) }, defect }
    }
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

fn variable(name: &str) -> Option<PathBuf> {
    VARIABLES.get(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

fn listed_in(name: &'static str) -> impl Iterator<Item = Entry> {
    let libraries = VARIABLES.get(name).into_iter().flat_map(env::split_paths);
    let libraries = libraries.filter(|library| !library.as_os_str().is_empty());
    libraries.map(move |library| from_variable(&library, name))
}

fn from_variable(library: &Path, name: &str) -> Entry {
    let named = Named { library: library.display().to_string(), registered_by: Some(name.into()) };
    Entry { named, defect: None }
}
