//! Finding the names that a report must not give away.

use std::env;

/// `SUDO_USER` and `DOAS_USER` name the person behind `root`.
const VARIABLES: [&str; 7] =
    ["USER", "LOGNAME", "USERNAME", "SUDO_USER", "DOAS_USER", "HOSTNAME", "COMPUTERNAME"];

/// What the user and the host that run this program are called.
pub fn private_names() -> Vec<String> {
    let mut names: Vec<String> = VARIABLES.iter().filter_map(|name| env::var(name).ok()).collect();
    // A container or a service may set none of the variables.
    #[cfg(feature = "live")]
    names.extend(crate::collect::os::account_names());
    #[cfg(not(feature = "live"))]
    names.extend(std::fs::read_to_string("/proc/sys/kernel/hostname"));
    names
}
