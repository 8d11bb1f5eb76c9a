//! A user's file, and the order that makes every driver read it as a C compiler would.

use crate::log::Locations;
use crate::options::Options;
use cl_collect::build::{Order, is_costly};
use cl_info::{printable, program};
use std::fs::File;
use std::hash::{BuildHasher, RandomState};
use std::io::{self, Read};
use std::path::{self, Path, PathBuf};

const SPIRV_MAGIC: u32 = 0x0723_0203;

/// One program: source text or a SPIR-V module.
#[derive(Debug, Clone)]
pub struct Source {
    /// As the user named it.
    path: PathBuf,
    code: Vec<u8>,
    is_spirv: bool,
}

impl Source {
    /// Headers do not count, and the largest files of real projects have under 3 MiB.
    pub const MAX_MIB: u64 = 8;

    /// `-` is standard input. An error names the file.
    pub fn read(path: &Path) -> io::Result<Self> {
        let read = || -> io::Result<Self> {
            let (path, file): (_, Box<dyn Read>) = if path.as_os_str() == "-" {
                (Path::new("<stdin>"), Box::new(io::stdin()))
            } else {
                (path, Box::new(File::open(path)?))
            };
            let mut bytes = Vec::new();
            file.take((Self::MAX_MIB << 20) + 1).read_to_end(&mut bytes)?;
            Self::from_bytes(path, bytes).map_err(io::Error::other)
        };
        read().map_err(|cause| {
            let name = path.to_string_lossy();
            io::Error::new(cause.kind(), format!("cannot read {}: {cause}", printable(&name)))
        })
    }

    fn from_bytes(path: &Path, mut code: Vec<u8>) -> Result<Self, String> {
        let magics = [SPIRV_MAGIC.to_le_bytes(), SPIRV_MAGIC.to_be_bytes()];
        let is_spirv = magics.iter().any(|magic| code.starts_with(magic));
        if code.len() as u64 > Self::MAX_MIB << 20 {
            return Err(format!("it is larger than {} MiB", Self::MAX_MIB));
        }
        match encoding_rs::Encoding::for_bom(&code) {
            // Bytes that are not UTF-8, as in an old comment, are the compiler's to judge.
            Some((encoding, length)) if encoding == encoding_rs::UTF_8 => _ = code.drain(..length),
            Some((encoding, _)) => code = encoding.decode(&code).0.into_owned().into_bytes(),
            None => {}
        }
        // A driver may stop reading there, and report success for a part of the file.
        if !is_spirv && code.contains(&0) {
            return Err("it has a NUL byte, so it is neither source text nor SPIR-V".into());
        }
        Ok(Self { path: path.into(), code, is_spirv })
    }

    pub(crate) fn name(&self) -> String {
        self.path.to_string_lossy().into_owned()
    }

    /// What a worker is to build, and how to read the paths in its log.
    pub(crate) fn order(
        &self,
        options: &Options,
        folders: &mut Folders,
    ) -> io::Result<(Order, Locations)> {
        let own_folder = self.path.parent().unwrap_or(Path::new(""));
        let (more_folders, other_options) = options.split_compiler_options();
        let mut locations = Locations::new(&self.name());
        let (mut words, mut code) = (Vec::new(), Vec::new());

        if !self.is_spirv {
            let named = options.include_folders.iter().chain(&more_folders).map(PathBuf::as_path);
            // The user's own program would find headers in its working directory too.
            for folder in [own_folder].into_iter().chain(named).chain([Path::new("")]) {
                let name = folders.name_for_drivers(folder)?;
                if locations.add_folder(&name, folder) {
                    let quote = if name.contains(char::is_whitespace) { "\"" } else { "" };
                    words.push(format!("-I {quote}{name}{quote}"));
                }
            }
            locations.add_folder(".", own_folder);
            let preamble = preamble(options, &mut words);
            locations.preamble_lines = preamble.lines().count() + 1;
            let name = locations.name_for_line_directive(&folders.name_for_drivers(own_folder)?);
            let name = name.replace('\\', "\\\\").replace('"', "\\\"").replace("??", "?\\?");
            code.extend(format!("{preamble}#line 1 \"{name}\"\n").bytes());
        }
        code.extend(&self.code);
        words.extend(other_options.into_iter().map(str::to_owned));

        let mut costly = program::COMMAND.keys().iter().filter(|key| is_costly(key));
        let is_checked = costly.any(|key| options.checks.iter().any(|check| check.names(key)));
        let order = Order {
            code,
            is_spirv: self.is_spirv,
            options: words.join(" "),
            folder: folders.name_for_drivers(own_folder)?,
            kernels: options.kernels.clone(),
            asks_costly_keys: options.all || is_checked,
            timeout: options.timeout,
        };
        Ok((order, locations))
    }
}

/// The lines to put before a source. Macros that every driver takes as options go into `words`.
fn preamble(options: &Options, words: &mut Vec<String>) -> String {
    let mut lines = String::new();
    for (index, define) in options.defines.iter().enumerate() {
        // As with a C compiler, the last definition holds.
        if options.defines[index + 1..].iter().any(|later| later.name == define.name) {
            continue;
        }
        let word = format!("-D{}={}", define.name, define.value);
        // Each driver has its own rules for quotes in options.
        if word.contains(|c: char| c.is_whitespace() || "\"'\\".contains(c)) {
            lines += &format!("#define {} {}\n", define.name, define.value);
        } else {
            words.push(word);
        }
    }
    // Some drivers' caches know a program by its text alone, and miss an edited header.
    lines + &format!("// {:016x}\n", RandomState::new().hash_one(0))
}

/// Names folders for drivers, which split their options at spaces and may not know quotes.
pub(crate) struct Folders<'a> {
    /// Where to make links.
    scratch: &'a Path,
    linked: Vec<PathBuf>,
}

impl<'a> Folders<'a> {
    pub(crate) fn new(scratch: &'a Path) -> Self {
        Self { scratch, linked: Vec::new() }
    }

    /// An absolute path. On Unix, a folder with any unusual character is reached through a link.
    fn name_for_drivers(&mut self, folder: &Path) -> io::Result<String> {
        // Taking it apart drops a slash at the end.
        let folder: PathBuf = path::absolute(Path::new(".").join(folder))?.components().collect();
        let name = folder.to_string_lossy().into_owned();
        if !cfg!(unix) || name.chars().all(|c| c.is_ascii_alphanumeric() || "/._-+".contains(c)) {
            return Ok(name);
        }
        let known = self.linked.iter().position(|other| *other == folder);
        let link = self.scratch.join(format!("folder-{}", known.unwrap_or(self.linked.len())));
        if known.is_none() {
            #[cfg(unix)]
            std::os::unix::fs::symlink(&folder, &link)?;
            self.linked.push(folder);
        }
        Ok(link.to_string_lossy().into_owned())
    }
}

#[test]
fn a_file_is_the_same_in_any_encoding_that_it_declares() {
    let code = |bytes: &[u8]| Source::from_bytes("k.cl".as_ref(), bytes.into()).map(|it| it.code);
    assert_eq!(code(b"\xef\xbb\xbfk\r\n\xe9").unwrap(), b"k\r\n\xe9");
    assert_eq!(code(b"\xff\xfek\0\xe9\0").unwrap(), "ké".as_bytes());
    assert_eq!(code(b"\xfe\xff\0k").unwrap(), b"k");
    assert_eq!(code(b"\x03\x02\x23\x07\0\0").unwrap(), b"\x03\x02\x23\x07\0\0");
    assert!(code(b"k\0").unwrap_err().contains("NUL"));
}
