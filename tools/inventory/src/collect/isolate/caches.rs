//! Keeping the test kernel, which differs in every run, out of the drivers' caches.

use std::path::{Path, PathBuf};
use std::process::{self, Command};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, fs};
use tempfile::TempDir;

/// These drivers work on when their cache is unusable, so turning it off hides no fault.
const CACHES_OFF: [(&str, &str); 3] = [
    ("AMD_COMGR_CACHE", "0"),
    ("MESA_SHADER_CACHE_DISABLE", "true"),
    ("NEO_CACHE_PERSISTENT", "0"),
];

/// The folders in which one worker's drivers compile. Dropping it removes them.
pub struct Scratch {
    pocl: PathBuf,
    _nvidia: Option<TempDir>,
}

pub fn divert(command: &mut Command) -> Scratch {
    command.envs(CACHES_OFF);

    // PoCL cannot work without its cache folder, so it is given one inside the user's own. If that
    // cannot be written, PoCL fails in the test as it does in any program.
    static WORKERS: AtomicUsize = AtomicUsize::new(0);
    let name = format!("test-{}-{}", process::id(), WORKERS.fetch_add(1, Ordering::Relaxed));
    let pocl = pocls_cache().join(name);
    command.env("POCL_CACHE_DIR", &pocl);

    // NVIDIA's driver takes seconds longer with its cache off than with an empty one.
    let nvidia = tempfile::tempdir().ok();
    match &nvidia {
        Some(folder) => command.env("CUDA_CACHE_PATH", folder.path()),
        None => command.env("CUDA_CACHE_DISABLE", "1"),
    };
    Scratch { pocl, _nvidia: nvidia }
}

/// Where PoCL would put its cache.
fn pocls_cache() -> PathBuf {
    let path_in = |name| env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
    if let Some(chosen) = path_in("POCL_CACHE_DIR") {
        return chosen;
    }
    let caches = path_in("XDG_CACHE_HOME").or_else(|| Some(path_in("HOME")?.join(".cache")));
    caches.unwrap_or_else(env::temp_dir).join(Path::new("pocl").join("kcache"))
}

impl Drop for Scratch {
    fn drop(&mut self) {
        // It is there only if PoCL was loaded.
        let _ = fs::remove_dir_all(&self.pocl);
    }
}
