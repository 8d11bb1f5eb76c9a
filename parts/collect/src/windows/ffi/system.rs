//! Facts about this process and about what Windows has installed.

use super::libraries::system_function;
use super::strings::{from_wide, to_wide};
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::PathBuf;
use std::ptr::null_mut;
use windows_sys::Win32::Foundation::{ERROR_SUCCESS, MAX_PATH};
use windows_sys::Win32::Security::{
    GetSidSubAuthority, GetTokenInformation, TOKEN_MANDATORY_LABEL, TOKEN_QUERY,
    TokenIntegrityLevel,
};
use windows_sys::Win32::System::SystemInformation::GetSystemDirectoryW;
use windows_sys::Win32::System::Threading::{GetCurrentProcess, IsWow64Process, OpenProcessToken};

const MEDIUM_INTEGRITY: u32 = 0x2000;

/// Whether the process runs above medium integrity, which is what the loader tests.
pub fn is_elevated() -> bool {
    let mut token = null_mut();
    // SAFETY: the call stores a handle that is ours to close.
    let token = unsafe {
        if OpenProcessToken(GetCurrentProcess(), TOKEN_QUERY, &mut token) == 0 {
            return false;
        }
        OwnedHandle::from_raw_handle(token)
    };
    // A label and its SID, aligned as pointers are.
    let mut label = [0_usize; 32];
    let (room, mut size) = (size_of_val(&label) as u32, 0);
    let label = label.as_mut_ptr().cast();
    // SAFETY: the buffer has `room` bytes. On success it starts with a label, whose SID has the
    // level as its one subauthority.
    unsafe {
        GetTokenInformation(token.as_raw_handle(), TokenIntegrityLevel, label, room, &mut size) != 0
            && *GetSidSubAuthority((*label.cast::<TOKEN_MANDATORY_LABEL>()).Label.Sid, 0)
                > MEDIUM_INTEGRITY
    }
}

/// Whether this is a 32-bit program on 64-bit Windows.
pub fn is_wow64() -> bool {
    let mut answer = 0;
    // SAFETY: the call only stores a flag.
    unsafe { IsWow64Process(GetCurrentProcess(), &mut answer) };
    answer != 0
}

/// Usually `C:\Windows\System32`.
pub fn system_folder() -> PathBuf {
    let mut path = [0; MAX_PATH as usize];
    // SAFETY: the buffer is as long as the call is told.
    unsafe { GetSystemDirectoryW(path.as_mut_ptr(), MAX_PATH) };
    from_wide(&path).into()
}

/// The folder of the first installed package of a family. Wine lacks these functions.
pub fn package_folder(family: &str) -> Option<PathBuf> {
    type List =
        unsafe extern "system" fn(*const u16, *mut u32, *mut *mut u16, *mut u32, *mut u16) -> u32;
    type Locate = unsafe extern "system" fn(*const u16, *mut u32, *mut u16) -> u32;
    // SAFETY: those are the signatures that appmodel.h gives the two functions.
    let (list, locate) = unsafe {
        (
            system_function::<List>("kernel32.dll", c"GetPackagesByPackageFamily")?,
            system_function::<Locate>("kernel32.dll", c"GetPackagePathByFullName")?,
        )
    };
    let family = to_wide(family);
    let (mut names, mut text) = ([null_mut(); 16], [0; 4096]);
    let (mut count, mut length) = (names.len() as u32, text.len() as u32);
    // SAFETY: the family is a wide string, and both arrays are as long as the call is told.
    let result = unsafe {
        list(family.as_ptr(), &mut count, names.as_mut_ptr(), &mut length, text.as_mut_ptr())
    };
    if result != ERROR_SUCCESS || count == 0 {
        return None;
    }
    let (mut path, mut length) = ([0; MAX_PATH as usize], MAX_PATH);
    // SAFETY: the name is a wide string in `text`, and the buffer is as long as the call is told.
    let result = unsafe { locate(names[0], &mut length, path.as_mut_ptr()) };
    (result == ERROR_SUCCESS).then(|| from_wide(&path).into())
}
