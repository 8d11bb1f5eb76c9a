//! Gathering the facts of an Android host.

use super::Android;
use cl_collect::os;
use std::path::Path;

const LIB: &str = if cfg!(target_pointer_width = "64") { "lib64" } else { "lib" };
/// How the names of phone makers' OpenCL libraries start.
const LIBRARIES: [&str; 4] = ["libOpenCL", "libGLES_mali", "libmali", "libPVROCL"];
/// Those of Arm's Mali and of Qualcomm's Adreno.
const NODES: [&str; 2] = ["dev/mali0", "dev/kgsl-3d0"];

/// `root` is `/`, but for tests.
pub fn facts(root: &Path) -> Android {
    let mut android = Android { has_adreno: root.join(NODES[1]).exists(), ..Android::default() };
    // On most phones the second partition is a link to the first.
    for partition in ["vendor", "system/vendor"] {
        if android.vendor_libraries.is_empty() {
            android.vendor_libraries = libraries_in(root, &format!("{partition}/{LIB}"));
        }
    }
    for node in NODES {
        if let Err(refusal) = os::may_read_and_write(&root.join(node))
            && refusal.kind() != std::io::ErrorKind::NotFound
        {
            android.closed_nodes.push((format!("/{node}"), refusal.to_string()));
        }
    }
    android
}

fn libraries_in(root: &Path, folder: &str) -> Vec<String> {
    let mut libraries = Vec::new();
    for folder in [folder.to_owned(), format!("{folder}/egl")] {
        for entry in root.join(&folder).read_dir().into_iter().flatten().flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if LIBRARIES.iter().any(|start| name.starts_with(start)) {
                libraries.push(format!("/{folder}/{name}"));
            }
        }
    }
    libraries.sort();
    libraries
}

#[test]
fn the_makers_libraries_are_found_under_their_several_names() {
    let root = tempfile::tempdir().unwrap();
    let folder = format!("system/vendor/{LIB}");
    std::fs::create_dir_all(root.path().join(&folder).join("egl")).unwrap();
    for file in ["libOpenCL-pixel.so", "libc++.so", "egl/libGLES_mali.so", "egl/libEGL.so"] {
        std::fs::write(root.path().join(&folder).join(file), "").unwrap();
    }
    let android = facts(root.path());
    let expected = ["egl/libGLES_mali.so", "libOpenCL-pixel.so"];
    assert_eq!(android.vendor_libraries, expected.map(|file| format!("/{folder}/{file}")));
    assert_eq!(android.closed_nodes, []);
}
