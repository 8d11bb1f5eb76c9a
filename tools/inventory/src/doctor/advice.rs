//! The parts of fixes that differ from one operating system to another.
//!
//! Commands for Windows are for its Command Prompt, and all others for a POSIX shell.

use crate::model::system::Os;
use crate::model::windows::Registrations;
use crate::model::{Cause, Library};

/// What stands before a command that changes the registry.
pub const AS_ADMINISTRATOR: &str = "in an administrator's Command Prompt: ";

impl Os {
    pub(super) fn install_loader(self) -> &'static str {
        match self {
            Os::Windows => "install or reinstall your GPU's driver, which brings OpenCL.dll",
            Os::Macos => "the OpenCL framework is part of macOS, so update or reinstall that",
            Os::Android => "use a device whose maker ships OpenCL; it cannot be added afterwards",
            Os::Linux | Os::Other => {
                "apt install ocl-icd-libopencl1 (elsewhere the package is ocl-icd)"
            }
        }
    }

    pub(super) fn install_gpu_driver(self) -> &'static str {
        match self {
            Os::Windows => "install your GPU's driver from its maker's site",
            Os::Macos => "use Apple's own OpenCL, on a Mac that is no virtual machine",
            Os::Android => "in Termux, pkg install opencl-vendor-driver",
            Os::Linux | Os::Other => "install your GPU's OpenCL driver",
        }
    }

    pub(super) fn install_cpu_driver(self) -> &'static str {
        match self {
            Os::Windows => "install Intel's CPU Runtime for OpenCL Applications",
            Os::Macos => "brew install pocl, and name Homebrew's loader in OPENCL_DYLIB_PATH",
            Os::Android => "install PoCL, which runs OpenCL on the CPU",
            Os::Linux | Os::Other => "install pocl-opencl-icd, which runs OpenCL on the CPU",
        }
    }

    /// How to take a driver out of use, in a way that can be undone.
    pub(super) fn disable(self, driver: &Library) -> String {
        let Some(source) = driver.registered_by.as_deref() else { return "uninstall it".into() };
        if source.ends_with(".icd") {
            // Termux and Homebrew keep their files as the user.
            let sudo = if matches!(self, Os::Android | Os::Macos) { "" } else { "sudo " };
            format!("{sudo}mv {0} {0}.off", self.quoted(source))
        } else if source.ends_with(r"\Vendors") {
            let command = match driver.causes() {
                [Cause::LibraryMissing { .. }] => reg_delete(source, &driver.name),
                _ => reg_add(source, &driver.name, 1),
            };
            format!("{AS_ADMINISTRATOR}{command}")
        } else if source.starts_with("HKLM") || source == Registrations::ADAPTER {
            "roll the GPU's driver back in Device Manager".into()
        } else if source == Registrations::PACKAGE {
            "uninstall that pack in Settings, under Apps".into()
        } else {
            format!("take it out of {source}")
        }
    }

    /// How to run a program with this driver and no other.
    pub(super) fn use_alone(self, library: &str) -> String {
        if self == Os::Windows {
            return format!(r"all but {library} set to 1 in the registry's Khronos\OpenCL\Vendors");
        }
        format!("OCL_ICD_VENDORS={0} OCL_ICD_FILENAMES={0}", self.quoted(library))
    }

    pub(super) fn find_dependencies(self, library: &str) -> String {
        let library = self.quoted(library);
        match self {
            Os::Windows => format!(
                "reinstall the driver, or put the missing DLL beside {library}; those named \
                 msvcp* and vcruntime* come with Microsoft's Visual C++ Redistributable"
            ),
            Os::Macos => format!("install what `otool -L` lists for {library} and is missing"),
            Os::Android => format!("add the folders of what {library} needs to LD_LIBRARY_PATH"),
            Os::Linux | Os::Other => format!(
                "install what `ldd -r` reports for {library}, or add its folder to LD_LIBRARY_PATH"
            ),
        }
    }

    pub(super) fn set(self, variable: &str, value: &str) -> String {
        match self {
            Os::Windows => format!("set {}", self.quoted(&format!("{variable}={value}"))),
            _ => format!("export {variable}={}", self.quoted(value)),
        }
    }

    pub(super) fn unset(self, variable: &str) -> String {
        match self {
            Os::Windows => self.set(variable, ""),
            _ => format!("unset {variable}"),
        }
    }

    /// Where the kernel's drivers report their faults.
    pub(super) fn system_log(self) -> &'static str {
        match self {
            Os::Windows => "Event Viewer's System log",
            Os::Macos => "the Console app",
            Os::Android => "logcat",
            Os::Linux | Os::Other => "dmesg",
        }
    }

    /// `text` as one word of a command, since people paste our fixes.
    pub(super) fn quoted(self, text: &str) -> String {
        if self == Os::Windows { quoted_for_cmd(text) } else { quoted_for_sh(text) }
    }
}

/// The command that registers a library, or turns it on or off.
pub fn reg_add(key: &str, library: &str, number: u32) -> String {
    let (key, library) = (quoted_for_cmd(key), quoted_for_cmd(library));
    format!("reg add {key} /v {library} /t REG_DWORD /d {number} /f")
}

pub fn reg_delete(key: &str, name: &str) -> String {
    let value = if name.is_empty() { "/ve".into() } else { format!("/v {}", quoted_for_cmd(name)) };
    format!("reg delete {} {value} /f", quoted_for_cmd(key))
}

fn quoted_for_sh(text: &str) -> String {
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

fn quoted_for_cmd(text: &str) -> String {
    let (home, rest) = match text.strip_prefix(r"~\") {
        Some(rest) => (r"%USERPROFILE%\", rest),
        None => ("", text),
    };
    // To the program, backslashes escape only where a quote follows them.
    let double_last_backslashes =
        |part: &str| format!("{part}{}", &part[part.trim_end_matches('\\').len()..]);
    let parts: Vec<_> = rest.split('"').map(double_last_backslashes).collect();
    let argument = parts.join("\\\"");
    if !rest.contains(['"', '%']) {
        return format!("\"{home}{argument}\"");
    }
    // To the Command Prompt, a quote inside would end the quoting, and % works even in quotes.
    let mut escaped = String::new();
    for c in argument.chars() {
        if "\"%&|<>()^".contains(c) {
            escaped.push('^');
        }
        escaped.push(c);
    }
    format!("^\"{home}{escaped}^\"")
}

#[test]
fn any_name_is_one_word_to_the_command_prompt() {
    for (name, word) in [
        (r"C:\Program Files (x86)\R&D\a.dll", r#""C:\Program Files (x86)\R&D\a.dll""#),
        (r"~\a.dll", r#""%USERPROFILE%\a.dll""#),
        (r"C:\folder\", r#""C:\folder\\""#),
        (r#""C:\R&D\a.dll""#, r#"^"\^"C:\R^&D\a.dll\^"^""#),
        (r"%SystemRoot%\a.dll", r#"^"^%SystemRoot^%\a.dll^""#),
    ] {
        assert_eq!(quoted_for_cmd(name), word);
    }
}
