//! Why a DLL does not load. Windows gives one code for the DLL and for all that it imports, and
//! names no file, so this reads the files.

use super::DllDefect;
use super::ffi::system;
use object::read::pe::{ImageNtHeaders, PeFile, PeFile32, PeFile64};
use object::{Architecture, FileKind, LittleEndian, Object, ReadCache};
use std::env;
use std::fs::File;
use std::path::PathBuf;

/// What a DLL's headers say.
struct Headers {
    machine: &'static str,
    imports: Vec<String>,
}

/// The first thing that keeps the library `name` from loading. It runs none of its code.
pub fn defect(name: &str) -> Option<DllDefect> {
    let mut folders = search_path();
    let Some(library) = find(name, &folders) else {
        return Some(DllDefect::Missing);
    };
    // A driver's own folder takes the place of the program's.
    folders[0] = library.parent()?.into();
    let system = system::system_folder();

    let mut files = vec![library];
    let mut next = 0;
    while let Some(path) = files.get(next) {
        next += 1;
        let file = path.file_name()?.display().to_string();
        // A file that we may not open can still be sound.
        let Ok(opened) = File::open(path) else { continue };
        let Some(Headers { machine, imports }) = headers(&ReadCache::new(opened)) else {
            return Some(DllDefect::Damaged { file });
        };
        if machine != env::consts::ARCH {
            return Some(DllDefect::WrongMachine { file, machine, wanted: env::consts::ARCH });
        }
        for import in imports.into_iter().filter(|import| !is_api_set(import)) {
            match find(&import, &folders) {
                None => return Some(DllDefect::Lacks { dependency: import, needed_by: file }),
                Some(found) if found.starts_with(&system) || files.contains(&found) => {}
                Some(found) => files.push(found),
            }
        }
    }
    None
}

/// The folders in which Windows looks for a DLL, in its order. The first is the program's.
pub fn search_path() -> Vec<PathBuf> {
    let program = env::current_exe().unwrap_or_default();
    let system = system::system_folder();
    let windows = system.parent().unwrap_or(&system).to_owned();
    let mut folders = vec![program.parent().unwrap_or(&program).into(), system, windows];
    folders.extend(env::current_dir());
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    folders
}

fn find(name: &str, folders: &[PathBuf]) -> Option<PathBuf> {
    let mut name = PathBuf::from(name);
    if name.extension().is_none() {
        name.set_extension("dll");
    }
    // Joining an absolute path gives that path.
    folders.iter().map(|folder| folder.join(&name)).find(|path| path.is_file())
}

/// These names are no files: Windows maps them to its own DLLs.
fn is_api_set(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.starts_with("api-") || name.starts_with("ext-")
}

fn headers(file: &ReadCache<File>) -> Option<Headers> {
    match FileKind::parse(file).ok()? {
        FileKind::Pe32 => read_headers(&PeFile32::parse(file).ok()?),
        FileKind::Pe64 => read_headers(&PeFile64::parse(file).ok()?),
        _ => None,
    }
}

fn read_headers<'a>(
    file: &PeFile<'a, impl ImageNtHeaders, &'a ReadCache<File>>,
) -> Option<Headers> {
    // The names are those of `env::consts::ARCH`.
    let machine = match file.architecture() {
        Architecture::I386 => "x86",
        Architecture::X86_64 => "x86_64",
        Architecture::Arm => "arm",
        Architecture::Aarch64 => "aarch64",
        _ => "an unknown processor",
    };
    let mut imports = Vec::new();
    if let Some(table) = file.import_table().ok()? {
        let mut descriptors = table.descriptors().ok()?;
        while let Some(descriptor) = descriptors.next().ok()? {
            let name = table.name(descriptor.name.get(LittleEndian)).ok()?;
            imports.push(String::from_utf8_lossy(name).into_owned());
        }
    }
    Some(Headers { machine, imports })
}
