//! Finding the names that a report must not give away.

#![allow(unsafe_code)]

use std::env;
#[cfg(unix)]
use std::ffi::CStr;

/// `SUDO_USER` and `DOAS_USER` name the person behind `root`.
const VARIABLES: [&str; 7] =
    ["USER", "LOGNAME", "USERNAME", "SUDO_USER", "DOAS_USER", "HOSTNAME", "COMPUTERNAME"];

/// What the user and the host that run this program are called.
pub fn private_names() -> Vec<String> {
    let mut names: Vec<String> = VARIABLES.iter().filter_map(|name| env::var(name).ok()).collect();
    // A container or a service may set none of the variables.
    names.extend(account_names());
    names
}

/// The names of the real and the effective user, and of the host.
#[cfg(unix)]
fn account_names() -> Vec<String> {
    // SAFETY: neither call takes an argument or fails.
    let users = unsafe { [libc::getuid(), libc::geteuid()] };
    users.into_iter().filter_map(user_name).chain(host_name()).collect()
}

#[cfg(unix)]
fn user_name(id: libc::uid_t) -> Option<String> {
    let mut strings = vec![0; 16 << 10];
    let mut found = std::ptr::null_mut();
    // SAFETY: the buffer is as long as the call is told. If `found` is set, the entry's name is a
    // C string in that buffer.
    unsafe {
        let mut entry: libc::passwd = std::mem::zeroed();
        libc::getpwuid_r(id, &mut entry, strings.as_mut_ptr(), strings.len(), &mut found);
        (!found.is_null()).then(|| CStr::from_ptr(entry.pw_name).to_string_lossy().into_owned())
    }
}

#[cfg(unix)]
fn host_name() -> Option<String> {
    let mut name = [0_u8; 256];
    // SAFETY: the buffer is as long as the call is told.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    let name = CStr::from_bytes_until_nul(&name).ok().filter(|name| !name.is_empty())?;
    Some(name.to_string_lossy().into_owned())
}

/// The profile's folder keeps its name when the account is renamed, or is a Microsoft account.
#[cfg(windows)]
fn account_names() -> Option<String> {
    Some(env::home_dir()?.file_name()?.to_str()?.to_owned())
}
