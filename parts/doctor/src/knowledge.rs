//! What is known of drivers, packages and drivers' messages, as read from `knowledge.txt`.

use cl_machine::{Gpu, Vendor};
use std::sync::LazyLock;

type Words = Vec<&'static str>;

/// One `[kind name]` of the file, with its keys and values.
struct Section {
    kind: &'static str,
    name: &'static str,
    entries: Vec<(&'static str, &'static str)>,
}

static SECTIONS: LazyLock<Vec<Section>> = LazyLock::new(|| {
    let mut sections: Vec<Section> = Vec::new();
    let lines = include_str!("../knowledge.txt").lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        if let Some(title) = line.strip_prefix('[') {
            let (kind, name) = title.trim_end_matches(']').split_once(' ').expect(line);
            sections.push(Section { kind, name, entries: Vec::new() });
        } else {
            sections.last_mut().expect(line).entries.push(line.split_once(" = ").expect(line));
        }
    }
    sections
});

fn sections(kind: &str) -> impl Iterator<Item = &'static Section> {
    SECTIONS.iter().filter(move |section| section.kind == kind)
}

/// A name that the file lacks is a mistake in this crate.
fn section(kind: &str, name: &str) -> &'static Section {
    sections(kind).find(|section| section.name == name).expect(name)
}

impl Section {
    fn values(&self, key: &str) -> impl Iterator<Item = &'static str> {
        self.entries.iter().filter(move |(name, _)| *name == key).map(|&(_, value)| value)
    }

    fn value(&self, key: &str) -> &'static str {
        self.values(key).next().expect(key)
    }

    fn words(&self, key: &str) -> Words {
        self.values(key).flat_map(str::split_whitespace).collect()
    }
}

/// What a well-known driver needs of a machine. `knowledge.txt` explains the fields.
#[derive(Debug)]
pub struct KnownDriver {
    /// Its name for [`Distribution::software`].
    pub software: &'static str,
    pub family: Family,
    names: Words,
    #[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux looks for them"))]
    pub files: Words,
    pub vendors: Vec<Vendor>,
    pub modules: Words,
    /// Apart from the GPU's render node.
    pub nodes: Words,
    pub opens_render_node: bool,
    pub masks: Words,
    needs: Words,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// The GPU maker's own driver.
    Vendor,
    /// Mesa's current driver. It serves GPUs and the CPU, but only those that a variable names.
    Rusticl,
    /// Mesa's older driver.
    Clover,
    Pocl,
}

/// The first that fits a GPU is the one to recommend.
pub static KNOWN_DRIVERS: LazyLock<Vec<KnownDriver>> =
    LazyLock::new(|| sections("driver").map(KnownDriver::read).collect());

impl KnownDriver {
    fn read(section: &Section) -> Self {
        use Vendor::{Amd, Apple, Arm, Broadcom, Imagination, Intel, Nvidia, Qualcomm};
        let vendor = |name: &&str| {
            let all = [Amd, Apple, Arm, Broadcom, Imagination, Intel, Nvidia, Qualcomm];
            all.into_iter().find(|vendor| vendor.to_string() == *name).expect(name)
        };
        let (render, nodes): (Words, Words) =
            section.words("nodes").into_iter().partition(|&node| node == "render");
        Self {
            software: section.name,
            family: match section.value("family") {
                "vendor" => Family::Vendor,
                "rusticl" => Family::Rusticl,
                "clover" => Family::Clover,
                "pocl" => Family::Pocl,
                other => panic!("{other} is no family of drivers"),
            },
            names: section.words("names"),
            files: section.words("files"),
            vendors: section.words("vendors").iter().map(vendor).collect(),
            modules: section.words("modules"),
            nodes,
            opens_render_node: !render.is_empty(),
            masks: section.words("masks"),
            needs: section.words("needs"),
        }
    }

    /// The driver that a library's name or path belongs to.
    pub fn find(library: &str) -> Option<&'static Self> {
        KNOWN_DRIVERS.iter().find(|known| known.is(library))
    }

    pub fn family_of(library: &str) -> Option<Family> {
        Self::find(library).map(|known| known.family)
    }

    pub fn is(&self, library: &str) -> bool {
        starts_with_any(&stem(library).to_ascii_lowercase(), &self.names)
    }

    /// Whether it can serve this GPU, under the kernel driver that is bound to the GPU now.
    pub fn fits(&self, gpu: &Gpu) -> bool {
        let has_module = gpu.module.as_deref().is_some_and(|module| self.modules.contains(&module));
        has_module && self.vendors.contains(&gpu.vendor)
    }

    /// Whether it cannot do without this library, which it opens by name.
    pub fn needs(&self, library: &str) -> bool {
        starts_with_any(stem(library), &self.needs)
    }
}

/// Whether drivers try this library on every machine, and do without it.
pub fn is_optional(library: &str) -> bool {
    starts_with_any(stem(library), &section("libraries", "all").words("optional"))
}

/// The folders in which drivers' makers install them, as patterns.
#[cfg(target_os = "linux")]
pub fn makers_folders() -> Words {
    section("libraries", "all").words("folders")
}

fn starts_with_any(name: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| name.starts_with(start))
}

/// Python's wheels give their copy a name such as `libOpenCL-a5a9c2e2.so.1.0.0`.
pub fn is_loader(library: &str) -> bool {
    stem(library).split('-').next() == Some("libOpenCL")
}

/// A library's file name without `.so` and its version, which identifies it under any path.
pub fn stem(library: &str) -> &str {
    let file = library.rsplit(['/', '\\']).next().unwrap_or(library);
    file.split_once(".so").map_or(file, |(stem, _)| stem)
}

/// A Linux distribution. The default is one whose packages are not known.
#[derive(Debug, Default, Clone)]
pub struct Distribution {
    pub id: String,
    pub release: String,
}

impl Distribution {
    /// What to call a piece of software in a fix, with its package here if that is known.
    pub fn software(&self, name: &str) -> String {
        let software = section("software", name);
        let in_release = format!("{} {}", self.id, self.release);
        let id = Some(self.id.as_str()).filter(|&id| id != "name").unwrap_or_default();
        match software.values(&in_release).chain(software.values(id)).next() {
            Some(package) => format!("{} (package {package})", software.value("name")),
            None => software.value("name").into(),
        }
    }

    /// Puts [`Distribution::software`] in place of each `{name}`.
    fn fill_in(&self, text: &str) -> String {
        let parts = text.split(['{', '}']).enumerate();
        parts
            .map(|(at, part)| if at % 2 == 1 { self.software(part) } else { part.into() })
            .collect()
    }
}

/// Something that drivers or their compilers print when a part of them is missing. Their own words
/// are the only sign that they give.
#[derive(Clone, Copy)]
pub struct Message(&'static Section);

impl Message {
    pub fn all() -> impl Iterator<Item = Self> {
        sections("message").map(Self)
    }

    pub fn named(name: &str) -> Self {
        Self(section("message", name))
    }

    pub fn name(self) -> &'static str {
        self.0.name
    }

    pub fn is_in(self, line: &str) -> bool {
        let line = line.to_ascii_lowercase();
        self.0.values("sign").any(|sign| sign.split(" & ").all(|part| line.contains(part)))
    }

    pub fn means(self) -> &'static str {
        self.0.value("means")
    }

    pub fn fix(self, distribution: &Distribution) -> String {
        distribution.fill_in(self.0.value("fix"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_file_has_only_known_keys_and_names() {
        for section in SECTIONS.iter() {
            let keys = match section.kind {
                "driver" => "family names files vendors modules nodes masks needs",
                "libraries" => "optional folders",
                "software" => "name debian ubuntu fedora arch opensuse alpine nixos",
                "message" => "sign means fix",
                other => panic!("{other} is no kind of section"),
            };
            for (key, value) in &section.entries {
                assert!(keys.split(' ').any(|known| key.split(' ').next() == Some(known)), "{key}");
                assert!(*key != "sign" || *value == value.to_lowercase(), "{value}");
            }
        }
        let unknown = Distribution::default();
        for driver in KNOWN_DRIVERS.iter() {
            assert!(!unknown.software(driver.software).contains("package"));
        }
        for message in Message::all() {
            assert!(!message.means().is_empty() && !message.fix(&unknown).contains('{'));
        }
    }

    #[test]
    fn a_package_is_named_only_in_the_releases_that_have_it() {
        let rocm = |id: &str, release: &str| {
            Distribution { id: id.into(), release: release.into() }.software("rocm")
        };
        assert_eq!(rocm("debian", "13"), "ROCm's OpenCL runtime (package rocm-opencl-icd)");
        assert_eq!(rocm("fedora", "42"), "ROCm's OpenCL runtime (package rocm-opencl)");
        assert_eq!(rocm("debian", "12"), "ROCm's OpenCL runtime");
        assert_eq!(rocm("gentoo", ""), "ROCm's OpenCL runtime");
    }
}
