//! Who runs this process, and what they may open.

use std::ffi::{CStr, CString};
use std::io;
use std::path::Path;

/// The names of the real and the effective user, and of the host.
pub fn account_names() -> Vec<String> {
    // SAFETY: neither call takes an argument or fails.
    let users = unsafe { [libc::getuid(), libc::geteuid()] };
    users.into_iter().filter_map(user_name).chain(host_name()).collect()
}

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

fn host_name() -> Option<String> {
    let mut name = [0_u8; 256];
    // SAFETY: the buffer is as long as the call is told.
    unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len()) };
    let name = CStr::from_bytes_until_nul(&name).ok().filter(|name| !name.is_empty())?;
    Some(name.to_string_lossy().into_owned())
}

/// Asks without opening, as opening a GPU's node can wake the GPU.
pub fn may_read_and_write(path: &Path) -> io::Result<()> {
    let path = CString::new(path.as_os_str().as_encoded_bytes())?;
    // SAFETY: the path is a C string.
    match unsafe { libc::access(path.as_ptr(), libc::R_OK | libc::W_OK) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    }
}
