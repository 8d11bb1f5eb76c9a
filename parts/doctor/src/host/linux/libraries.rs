//! Finding libraries on disk, in the folders where the dynamic linker would.

use super::{entries, file_name, read_text};
use crate::knowledge::makers_folders;
use cl_collect::{Environment, variable_in};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

const USUAL_FOLDERS: [&str; 3] = ["/usr/lib64", "/usr/lib", "/usr/local/lib"];

pub struct SearchPath {
    folders: Vec<PathBuf>,
    /// Where drivers' makers install them. The linker does not look there by itself.
    makers: Vec<PathBuf>,
}

impl SearchPath {
    pub fn new(environment: &Environment) -> Self {
        let mut folders = Vec::new();
        if let Some(list) = variable_in(environment, "LD_LIBRARY_PATH") {
            folders.extend(env::split_paths(list));
        }
        for file in entries(Path::new("/etc/ld.so.conf.d")) {
            let text = read_text(&file).unwrap_or_default();
            let lines = text.lines().map(str::trim);
            folders.extend(lines.filter(|line| line.starts_with('/')).map(PathBuf::from));
        }
        // A container's runtime may run `ldconfig` on folders that no file names.
        let cache = fs::read("/etc/ld.so.cache").unwrap_or_default();
        for path in cache.split(|&byte| byte == 0).filter(|string| string.starts_with(b"/")) {
            if let Some((folder, _)) = str::from_utf8(path).ok().and_then(|it| it.rsplit_once('/'))
                && !folders.iter().any(|known| known.as_os_str() == folder)
            {
                folders.push(folder.into());
            }
        }
        folders.extend(USUAL_FOLDERS.map(PathBuf::from));
        Self { folders, makers: makers_folders().into_iter().flat_map(matching).collect() }
    }

    /// Each copy of this file that this process could load.
    pub fn copies(&self, file: &str) -> impl Iterator<Item = PathBuf> {
        copies_in(&self.folders, file)
    }

    /// The first copy of a driver's file, on the search path or off it.
    pub fn installed(&self, file: &str) -> Option<PathBuf> {
        self.copies(file).chain(copies_in(&self.makers, file)).next()
    }

    /// A copy of `file` that has the symbol version which it lacks. `driver` may come with one.
    pub fn newer_copy(&self, file: &str, version: &str, driver: &Path) -> Option<PathBuf> {
        let name = file_name(Path::new(file))?;
        let beside = Vec::from_iter(driver.ancestors().skip(1).take(2).map(Path::to_owned));
        let version = format!("\0{version}\0");
        let has_version = |copy: &PathBuf| {
            let code = fs::read(copy).unwrap_or_default();
            code.windows(version.len()).any(|bytes| bytes == version.as_bytes())
        };
        let mut copies = copies_in(&beside, &name).chain(self.copies(&name));
        copies.find(|copy| copy.is_absolute() && copy != Path::new(file) && has_version(copy))
    }

    /// The distinct copies of the OpenCL library, apart from the one at `loaded`.
    pub fn other_loaders(&self, loaded: &Path) -> Vec<PathBuf> {
        let mut seen = vec![loaded.canonicalize().ok()];
        let mut others = Vec::new();
        for copy in self.copies("libOpenCL.so.1").chain(self.copies("libOpenCL.so")) {
            let real_path = copy.canonicalize().ok();
            if !seen.contains(&real_path) {
                seen.push(real_path);
                others.push(copy);
            }
        }
        others
    }
}

fn copies_in(folders: &[PathBuf], file: &str) -> impl Iterator<Item = PathBuf> {
    folders.iter().map(move |folder| folder.join(file)).filter(|path| has_our_width(path))
}

/// The paths that fit a pattern in which a name may end in `*`.
fn matching(pattern: &str) -> Vec<PathBuf> {
    let mut paths = vec![PathBuf::from("/")];
    for name in pattern.split('/').skip(1) {
        match name.strip_suffix('*') {
            Some(start) => {
                paths = paths.iter().flat_map(|folder| entries(folder)).collect();
                paths.retain(|path| file_name(path).is_some_and(|name| name.starts_with(start)));
            }
            None => paths.iter_mut().for_each(|path| path.push(name)),
        }
    }
    paths
}

/// A 64-bit host often has 32-bit copies too. An ELF file's fifth byte tells them apart.
fn has_our_width(library: &Path) -> bool {
    let mut start = [0; 5];
    let read = fs::File::open(library).and_then(|mut file| file.read_exact(&mut start));
    read.is_ok() && u32::from(start[4]) * 32 == usize::BITS
}

/// NVIDIA's libraries are links to files that end in the driver's version.
pub fn nvidia_version(library: &Path) -> Option<String> {
    let name = file_name(&library.canonicalize().ok()?)?;
    let (_, version) = name.split_once(".so.")?;
    is_nvidia_version(version).then(|| version.into())
}

/// Such as `580.178.04` or `565.77`.
pub fn is_nvidia_version(word: &str) -> bool {
    let Some((major, rest)) = word.split_once('.') else { return false };
    major.len() >= 3 && word.chars().all(|c| c.is_ascii_digit() || c == '.') && !rest.is_empty()
}
