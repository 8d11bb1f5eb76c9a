//! Keeping the test kernel, which differs in every run, from piling up in the drivers' caches.
//!
//! The test must fail where programs fail and pass where they pass, so no cache moves elsewhere.
//! NVIDIA's is left as it is: the driver bounds its size, and is seconds slower without it.

use crate::registration::{Environment, variable_in};
use std::ffi::OsStr;
use std::fs;
use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

/// These drivers work on when their cache is unusable, so turning it off hides no fault.
const CACHES_OFF: [(&str, &str); 3] = [
    ("AMD_COMGR_CACHE", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("NEO_CACHE_PERSISTENT", "0"),
];

const PREFIX: &str = "clinfo-gen-";
/// No test runs this long, so an older folder was left by a run that was killed with its worker.
const ABANDONED_AFTER: Duration = Duration::from_secs(24 * 60 * 60);

/// The folder in which one worker's PoCL compiles. Dropping it removes the folder.
pub struct Scratch(PathBuf);

/// PoCL never trims its cache and cannot work without it, so it gets a folder inside that cache.
/// PoCL makes the folder itself, and so fails wherever it would fail to make the cache.
pub fn divert(command: &mut Command, environment: &Environment) -> Option<Scratch> {
    command.envs(CACHES_OFF);
    let cache = pocls_cache(environment)?;
    // Programs fail in a closed folder, so the test must meet it too.
    if closed_cache_folder(environment).is_some() {
        return None;
    }
    remove_abandoned_folders(&cache);
    // Containers that share a home folder share process ids too.
    let folder = cache.join(format!("{PREFIX}{:016x}", RandomState::new().hash_one(0)));
    // A worker that builds a user's file changes its working directory.
    let folder = std::path::absolute(folder).ok()?;
    command.env("POCL_CACHE_DIR", &folder);
    Some(Scratch(folder))
}

/// A folder of PoCL's cache that this user cannot write to, as a run under `sudo` leaves behind.
pub fn closed_cache_folder(environment: &Environment) -> Option<PathBuf> {
    let cache = pocls_cache(environment)?;
    // Each kernel goes into one of the subfolders with a name of two letters.
    let entries = cache.read_dir().into_iter().flatten().flatten();
    let subfolders = entries.filter(|entry| entry.file_name().len() == 2).map(|entry| entry.path());
    [cache].into_iter().chain(subfolders).find(|folder| folder.is_dir() && !may_write(folder))
}

#[cfg(unix)]
fn may_write(folder: &Path) -> bool {
    crate::os::may_read_and_write(folder).is_ok()
}

#[cfg(not(unix))]
fn may_write(_: &Path) -> bool {
    true
}

/// The cache, by the rule of `pocl_cache_init_topdir`. `None` where that rule does not apply.
fn pocls_cache(environment: &Environment) -> Option<PathBuf> {
    let variable = |name| variable_in(environment, name).map(OsStr::to_owned);
    if cfg!(any(windows, target_os = "android"))
        || variable("POCL_KERNEL_CACHE").is_some_and(|on| on != "1")
    {
        return None;
    }
    if let Some(chosen) = variable("POCL_CACHE_DIR") {
        return (!chosen.is_empty()).then(|| chosen.into());
    }
    let caches = match (variable("XDG_CACHE_HOME"), variable("HOME")) {
        (Some(caches), _) if !caches.is_empty() => caches,
        (_, Some(mut home)) => {
            home.push("/.cache");
            home
        }
        _ => "/tmp".into(),
    };
    Some(Path::new(&caches).join("pocl/kcache"))
}

fn remove_abandoned_folders(cache: &Path) {
    for entry in cache.read_dir().into_iter().flatten().flatten() {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if entry.file_name().to_string_lossy().starts_with(PREFIX) && age() > Some(ABANDONED_AFTER)
        {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl Scratch {
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // It is there only if PoCL was loaded.
        let _ = fs::remove_dir_all(&self.0);
    }
}
