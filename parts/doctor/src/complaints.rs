//! What drivers and their compilers say when a part of them is missing.
//!
//! These are the drivers' own words, which are the only sign that they give.

use crate::finding::{Finding, MAX_QUOTES, Remedy};

struct Complaint {
    /// Parts of lines, in lower case.
    signs: &'static [&'static str],
    means: &'static str,
    fix: &'static str,
}

const COMPLAINTS: [Complaint; 5] = [
    Complaint {
        signs: &["could not create top directory"],
        means: "PoCL offers no device when it cannot create its cache folder",
        fix: "make that folder writable, or set POCL_CACHE_DIR to one that is",
    },
    Complaint {
        signs: &["libnvidia-nvvm", "libnvidia-ptxjitcompiler"],
        means: NVVM_MEANS,
        fix: NVVM_FIX,
    },
    Complaint {
        signs: &[".h' file not found", "opencl-c-base.h", "opencl-c.h"],
        means: "the driver's compiler cannot find its own header files",
        fix: "install the package that has that header; clang's are in libclang-common-*-dev on \
              Debian and Ubuntu. In a sandbox, the header's folder must be visible too",
    },
    Complaint {
        signs: &["libclc", ".bc'", ".bc:", "rocm device library", "kernel library file"],
        means: "the driver cannot load the bitcode library with OpenCL's built-in functions",
        fix: "install that library in the version that matches the driver: libclc for Mesa, \
              rocm-device-libs for ROCm. PoCL's comes with PoCL",
    },
    Complaint {
        signs: &[
            "linker command failed",
            "ld: cannot find",
            "ld: cannot open",
            "unable to find library",
            "unable to execute command",
            "final linking of kernel",
        ],
        means: "the driver links each kernel with the system's linker, which is missing or incomplete",
        fix: "install the linker and the C toolchain's libraries: binutils, gcc and libc6-dev on \
              Debian and Ubuntu",
    },
];

pub const NVVM_MEANS: &str =
    "NVIDIA's driver cannot load its compiler, which is in separate libraries";
pub const NVVM_FIX: &str = "install libnvidia-nvvm and libnvidia-ptxjitcompiler in the driver's \
                            version; a container must be given them along with the driver";

/// Parts of lines that report some other error.
const ERROR_WORDS: [&str; 7] =
    ["error", "fail", "cannot", "could not", "not found", "no such", "unable"];

impl Finding {
    /// Quotes the lines of a driver's output that say what went wrong. If the complaint is a known
    /// one, its meaning and its fix replace those that the finding has.
    pub(super) fn with_output(self, lines: &[String]) -> Self {
        for (position, complaint) in COMPLAINTS.iter().enumerate() {
            let quotes = lines_with(lines, complaint.signs);
            if !quotes.is_empty() {
                return self
                    .quoting(&quotes)
                    .means(complaint.means)
                    .fix(complaint.fix)
                    .remedy(Remedy::Complaint(position));
            }
        }
        let errors = lines_with(lines, &ERROR_WORDS);
        if lines.len() > MAX_QUOTES && !errors.is_empty() {
            return self.quoting(&errors);
        }
        self.quoting(lines)
    }
}

fn lines_with(lines: &[String], parts: &[&str]) -> Vec<String> {
    let mut found = Vec::new();
    for line in lines {
        let lower = line.to_ascii_lowercase();
        if parts.iter().any(|part| lower.contains(part)) && !found.contains(line) {
            found.push(line.clone());
        }
        if found.len() == MAX_QUOTES {
            break;
        }
    }
    found
}
