//! What may keep devices from a program's process, and does not bind the doctor's workers.

use super::launcher::doctor_path;
use std::fmt;

#[derive(Debug, Clone, Copy, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux looks for one"))]
pub enum Confinement {
    /// A lower limit than the doctor's, in KiB.
    AddressSpace(u64),
    /// The id of another user.
    User(u32),
    /// It may see other files and device nodes.
    Mounts,
}

impl Confinement {
    /// How a living process is confined, and this one is not.
    #[cfg(target_os = "linux")]
    pub fn of(id: u32) -> Option<Self> {
        use crate::host::linux::{address_space, read_text};
        use rustix::process::geteuid;
        use std::path::Path;

        let (theirs, own) = (&Path::new("/proc").join(id.to_string()), Path::new("/proc/self"));
        let effective_user = |process: &Path| -> Option<u32> {
            let status = read_text(&process.join("status"))?;
            let ids = status.lines().find_map(|line| line.strip_prefix("Uid:"))?;
            ids.split_whitespace().nth(1)?.parse().ok()
        };
        let mounts = |process: &Path| process.join("ns/mnt").read_link().ok();
        let is_lower = |limit: &u64| address_space(own).is_none_or(|own| *limit < own);

        if let Some(user) = effective_user(theirs).filter(|&user| user != geteuid().as_raw()) {
            Some(Self::User(user))
        } else if let Some(limit) = address_space(theirs).filter(is_lower) {
            Some(Self::AddressSpace(limit))
        } else {
            (mounts(theirs)? != mounts(own)?).then_some(Self::Mounts)
        }
    }

    /// How to run the doctor under the same.
    pub fn fix(self) -> String {
        let doctor = format!("{} doctor -- PROGRAM", doctor_path());
        match self {
            Self::AddressSpace(limit) => format!("run `(ulimit -v {limit} && {doctor})`"),
            Self::User(id) => format!("run `sudo -u '#{id}' {doctor}`"),
            Self::Mounts => {
                format!("run `{doctor}` behind the program's wrapper")
            }
        }
    }
}

/// It follows "the program runs".
impl fmt::Display for Confinement {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::AddressSpace(limit) => write!(f, "under `ulimit -v {limit}`"),
            Self::User(id) => write!(f, "as user {id}"),
            Self::Mounts => f.write_str("in a mount namespace of its own"),
        }
    }
}
