//! A small repository in which to run the generator.

use super::*;

pub const XML: &str = include_str!("../fixtures/miniature/cl.xml");

/// A repository whose bindings were generated from the miniature registry.
pub struct Project(tempfile::TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(scratch_copy(&repository().join("tests/fixtures/miniature"), &["spec"]));
        project.regen_from(XML, 0);
        project
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.0.path().join(relative)
    }

    #[track_caller]
    pub fn regen(&self, arguments: &[&str], status: i32) -> String {
        regen(self.0.path(), arguments, status)
    }

    #[track_caller]
    pub fn regen_from(&self, xml: impl AsRef<[u8]>, status: i32) -> String {
        write(&self.path("cl.xml"), xml);
        self.regen(&["--registry", "cl.xml"], status)
    }

    pub fn tree(&self) -> BTreeMap<PathBuf, String> {
        read_tree(self.0.path(), &["spec", "generated", "tools"])
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    pub fn append(&self, relative: &str, line: &str) {
        write(&self.path(relative), format!("{}{line}\n", self.read(relative)));
    }

    /// The generated module `name`.
    pub fn module(&self, name: &str) -> String {
        self.read(&format!("generated/src/registry/{name}.rs"))
    }

    /// Regenerates from a checkout that has `xml`, and a specification of one page.
    #[track_caller]
    pub fn regen_from_checkout(&self, xml: &str, page: &str) -> String {
        write(&self.path("checkout/xml/cl.xml"), xml);
        write(&self.path("checkout/api/page.asciidoc"), page);
        self.regen(&["--registry", "checkout"], 0)
    }
}
