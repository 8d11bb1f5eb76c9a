//! Facts about a host that no OpenCL call tells. They are plain data, so a test can make them up.

use std::collections::BTreeMap;

pub const SYSTEM_FOLDER: &str = "/etc/OpenCL/vendors";

#[derive(Debug, Default)]
pub struct Host {
    /// Those that are set and steer a loader or a driver.
    pub variables: BTreeMap<&'static str, Variable>,
    /// What each registered driver does in a process of its own, by its index.
    pub alone: BTreeMap<usize, Alone>,
    /// `None` on other systems.
    pub linux: Option<Linux>,
}

#[derive(Debug)]
pub struct Variable {
    pub value: String,
    pub names: Target,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Target {
    Folder,
    File,
    Nothing,
}

#[derive(Debug, Default)]
pub struct Alone {
    pub platforms: usize,
    pub devices: usize,
    /// How it failed when its process ended in the usual way.
    pub at_unload: Option<String>,
}

#[derive(Debug, Default)]
pub struct Linux {
    pub kernel: String,
    pub is_container: bool,
    /// Where the loader looks for `.icd` files.
    pub looks_in: String,
    /// The conda environment that the loader belongs to.
    pub prefix: Option<String>,
    /// The copies of libOpenCL on the search path, other than the one that was loaded.
    pub other_loaders: Vec<String>,
    /// The libraries that the files in `SYSTEM_FOLDER` name.
    pub system_drivers: Vec<String>,
    /// The well-known drivers' libraries that are on disk.
    pub installed_drivers: Vec<String>,
    pub gpus: Vec<Gpu>,
    pub nodes: Vec<Node>,
    pub has_nvidia_uvm: bool,
}

#[derive(Debug)]
pub struct Gpu {
    pub address: String,
    pub vendor_id: u32,
    pub device_id: u32,
    /// The kernel module that is bound to it.
    pub module: Option<String>,
    /// The path that its render node should have.
    pub render_node: Option<String>,
}

#[derive(Debug)]
pub struct Node {
    pub path: String,
    pub group: String,
    pub mode: u32,
    /// Why this user cannot read and write it.
    pub refusal: Option<String>,
}

impl Host {
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(|variable| variable.value.as_str())
    }
}

/// A library's file name without `.so` and its version, which is how to know it under any path.
pub fn stem(library: &str) -> &str {
    let file = library.rsplit('/').next().unwrap_or(library);
    file.split_once(".so").map_or(file, |(stem, _)| stem)
}
