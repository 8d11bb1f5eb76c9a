//! Finding libraries on disk, in the folders where the dynamic linker would.

use super::{entries, file_name, read_text};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::{env, fs};

const USUAL_FOLDERS: [&str; 4] = ["/usr/lib64", "/usr/lib", "/usr/local/lib", "/opt/rocm/lib"];

pub struct SearchPath {
    folders: Vec<PathBuf>,
}

impl SearchPath {
    pub fn new() -> Self {
        let mut folders = Vec::new();
        if let Some(list) = env::var_os("LD_LIBRARY_PATH") {
            folders.extend(env::split_paths(&list));
        }
        for file in entries(Path::new("/etc/ld.so.conf.d")) {
            let text = read_text(&file).unwrap_or_default();
            let lines = text.lines().map(str::trim);
            folders.extend(lines.filter(|line| line.starts_with('/')).map(PathBuf::from));
        }
        folders.extend(USUAL_FOLDERS.map(PathBuf::from));
        Self { folders }
    }

    /// Each copy of this file that this process could load.
    pub fn copies(&self, file: &str) -> impl Iterator<Item = PathBuf> {
        self.folders.iter().map(move |folder| folder.join(file)).filter(|path| has_our_width(path))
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
