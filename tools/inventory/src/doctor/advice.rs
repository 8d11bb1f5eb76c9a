//! The parts of fixes that differ from one operating system to another.

use crate::model::Library;
use crate::model::system::Os;

impl Os {
    pub(super) fn install_loader(self) -> &'static str {
        "apt install ocl-icd-libopencl1 (elsewhere the package is ocl-icd)"
    }

    pub(super) fn install_gpu_driver(self) -> &'static str {
        "install your GPU's OpenCL driver"
    }

    pub(super) fn install_cpu_driver(self) -> &'static str {
        "install pocl-opencl-icd, which runs OpenCL on the CPU"
    }

    /// How to take a driver out of use, in a way that can be undone.
    pub(super) fn disable(self, driver: &Library) -> String {
        match driver.registered_by.as_deref() {
            Some(file) if file.ends_with(".icd") => {
                format!("sudo mv {0} {0}.off", self.quoted(file))
            }
            Some(variable) => format!("take it out of {variable}"),
            None => "uninstall it".into(),
        }
    }

    /// How to run a program with this driver and no other.
    pub(super) fn use_alone(self, library: &str) -> String {
        format!("OCL_ICD_VENDORS={0} OCL_ICD_FILENAMES={0}", self.quoted(library))
    }

    pub(super) fn find_dependencies(self, library: &str) -> String {
        let library = self.quoted(library);
        format!("install what `ldd -r` reports for {library}, or add its folder to LD_LIBRARY_PATH")
    }

    pub(super) fn set(self, variable: &str, value: &str) -> String {
        format!("export {variable}={}", self.quoted(value))
    }

    pub(super) fn unset(self, variable: &str) -> String {
        format!("unset {variable}")
    }

    /// Where the kernel's drivers report their faults.
    pub(super) fn system_log(self) -> &'static str {
        "dmesg"
    }

    /// `text` as one word of a command, since people paste our fixes.
    pub(super) fn quoted(self, text: &str) -> String {
        // The shell expands a tilde only outside quotes.
        let (home, rest) = match text.strip_prefix("~/") {
            Some(rest) => ("~/", rest),
            None => ("", text),
        };
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._+-:".contains(c);
        if !rest.is_empty() && rest.chars().all(is_plain) {
            return text.into();
        }
        format!("{home}'{}'", rest.replace('\'', r"'\''"))
    }
}
