//! Finding drivers and layers as the loaders of Unix do. This only reads files and variables.

use crate::registration::{Loader, Registration, variable_in};
use cl_machine::Cause;
use memchr::memmem;
use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// An `.icd` file holds one path.
const MAX_ICD_FILE: u64 = 4096;
/// Loaders are a few hundred KiB.
const MAX_LOADER: u64 = 4 << 20;

/// In the order of loading.
pub fn drivers(loader: &Loader) -> Vec<Registration> {
    if !loader.is_ocl_icd() {
        let mut drivers = listed_in(loader, "OCL_ICD_FILENAMES");
        drivers.extend(registered_in(loader, &looks_in(loader)));
        return drivers;
    }
    match path_in(loader, "OCL_ICD_VENDORS").filter(|named| !named.is_dir()) {
        None => registered_in(loader, &looks_in(loader)),
        Some(file) if has_extension(&file, "icd") => {
            let in_folder = ocl_icds_folder(loader).join(&file);
            vec![read(loader, if in_folder.exists() { &in_folder } else { &file })]
        }
        Some(library) => {
            vec![Registration::new(library.to_string_lossy(), Some("OCL_ICD_VENDORS"))]
        }
    }
}

pub fn layers(loader: &Loader) -> Vec<Registration> {
    let folder =
        path_in(loader, "OPENCL_LAYER_PATH").unwrap_or_else(|| built_in_folder(loader, "layers"));
    let mut files = files_in(&folder, "lay", search_depth(loader));
    files.sort();
    let mut layers: Vec<_> = files.iter().map(|file| read(loader, file)).collect();
    layers.extend(listed_in(loader, "OPENCL_LAYERS"));
    layers
}

/// The libraries in a variable that holds a list of paths.
fn listed_in(loader: &Loader, name: &str) -> Vec<Registration> {
    let paths = std::env::split_paths(variable_in(loader.environment, name).unwrap_or_default());
    let paths = paths.filter(|path| !path.as_os_str().is_empty());
    paths.map(|path| Registration::new(path.to_string_lossy(), Some(name))).collect()
}

/// Where the loader looks for `.icd` files.
pub fn looks_in(loader: &Loader) -> PathBuf {
    if loader.is_ocl_icd() {
        return path_in(loader, "OCL_ICD_VENDORS").unwrap_or_else(|| ocl_icds_folder(loader));
    }
    // To Khronos's loader, an empty variable is not an unset one.
    variable_in(loader.environment, "OCL_ICD_VENDORS")
        .map_or_else(|| built_in_folder(loader, "vendors"), PathBuf::from)
}

pub fn registered_in(loader: &Loader, folder: &Path) -> Vec<Registration> {
    let files = files_in(folder, "icd", search_depth(loader));
    files.iter().map(|file| read(loader, file)).collect()
}

/// The conda environment that the loader belongs to, if it was built to look there.
pub fn conda_prefix<'a>(loader: &Loader<'a>) -> Option<&'a Path> {
    let mut folders = Path::new(loader.path).ancestors().skip(1);
    let prefix = folders.find(|folder| folder.join("conda-meta").is_dir())?;
    let looks_there = !built_in_folder(loader, "vendors").starts_with("/etc");
    looks_there.then_some(prefix)
}

fn ocl_icds_folder(loader: &Loader) -> PathBuf {
    path_in(loader, "OPENCL_VENDOR_PATH").unwrap_or_else(|| built_in_folder(loader, "vendors"))
}

/// The folder is an option of the loader's build, which conda, NixOS, Homebrew, Termux and Android
/// all change. No query tells it, but it is among the strings in the loader's file.
fn built_in_folder(loader: &Loader, name: &str) -> PathBuf {
    let code = read_at_most(Path::new(loader.path), MAX_LOADER).unwrap_or_default();
    let starts = memmem::find_iter(&code, b"\0/").map(|end_of_last| &code[end_of_last + 1..]);
    let mut paths =
        starts.filter_map(|start| CStr::from_bytes_until_nul(start).ok()?.to_str().ok());
    match paths.find(|path| Path::new(path).ends_with(name)) {
        Some(folder) => folder.trim_end_matches('/').into(),
        None => Path::new("/etc/OpenCL").join(name),
    }
}

/// Only conda's ocl-icd looks in subfolders.
fn search_depth(loader: &Loader) -> usize {
    if loader.is_ocl_icd() && conda_prefix(loader).is_some() { 2 } else { 0 }
}

/// In the folder's own order, as loaders take them.
fn files_in(folder: &Path, extension: &str, depth: usize) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in folder.read_dir().into_iter().flatten().flatten() {
        let path = entry.path();
        if !path.is_dir() && has_extension(&path, extension) {
            files.push(path);
        } else if path.is_dir() && depth > 0 {
            files.extend(files_in(&path, extension, depth - 1));
        }
    }
    files
}

fn read(loader: &Loader, file: &Path) -> Registration {
    let registration = |library: &str, defect| Registration {
        library: if library.is_empty() { "(none)" } else { library }.into(),
        registered_by: Some(file.display().to_string()),
        defect,
    };
    // Opening a pipe would block.
    if file.exists() && !file.is_file() {
        return registration("", Some(Cause::FileNotRegular));
    }
    let text = match read_at_most(file, MAX_ICD_FILE) {
        Ok(bytes) => String::from_utf8_lossy(&bytes).into_owned(),
        Err(error) => {
            return registration("", Some(Cause::FileUnreadable { error: error.to_string() }));
        }
    };
    let meant =
        text.trim_start_matches('\u{feff}').trim().lines().next().unwrap_or_default().trim();
    // What the loader hands to dlopen.
    let taken = if loader.is_ocl_icd() {
        text.split('\n').next().unwrap_or_default()
    } else {
        text.strip_suffix('\n').unwrap_or(&text)
    };
    let defect = if meant.is_empty() {
        Some(Cause::FileEmpty)
    } else if taken.contains('\r') {
        Some(Cause::FileHasCarriageReturn)
    } else if taken != meant {
        Some(Cause::FileHasStrayText { taken: taken.into() })
    } else {
        None
    };
    registration(meant, defect)
}

fn read_at_most(file: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(file)?.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|found| found == extension)
}

fn path_in(loader: &Loader, name: &str) -> Option<PathBuf> {
    variable_in(loader.environment, name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
