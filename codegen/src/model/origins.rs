//! Where a name comes from: core versions and extensions.

use crate::facts::{Fact, Source};

const SITE: &str = "https://registry.khronos.org/OpenCL";

/// `CL_VERSION_1_2` as major and minor.
pub fn version(origin: &str) -> Option<(u8, u8)> {
    let (major, minor) = origin.strip_prefix("CL_VERSION_")?.split_once('_')?;
    Some((major.parse().ok()?, minor.parse().ok()?))
}

/// The first core version that has it.
pub fn since(fact: &Fact) -> Option<(u8, u8)> {
    fact.origins.iter().filter_map(|name| version(name)).min()
}

pub fn extensions(fact: &Fact) -> impl Iterator<Item = &str> {
    let origins = fact.origins.iter().map(String::as_str);
    origins.filter(|origin| version(origin).is_none())
}

/// Orders names that share a number: current before retired, core before extensions, and then
/// older before newer.
pub fn seniority(fact: &Fact) -> impl Ord + use<> {
    let is_khr = extensions(fact).any(|name| name.starts_with("cl_khr_"));
    (fact.source == Source::Retired, since(fact).is_none(), since(fact), !is_khr)
}

/// Such as "OpenCL 1.2, `cl_khr_fp64`".
pub fn describe(fact: &Fact) -> String {
    let mut parts = Vec::new();
    if let Some((major, minor)) = since(fact) {
        parts.push(format!("OpenCL {major}.{minor}"));
    }
    for name in extensions(fact) {
        parts.push(format!("`{name}`"));
    }
    match fact.source {
        Source::Extra => parts.push("not in the registry".into()),
        Source::Retired => parts.push("no longer in the registry".into()),
        Source::Registry if parts.is_empty() => parts.push("no version or extension".into()),
        Source::Registry => {}
    }
    parts.join(", ")
}

/// The command's reference page, or a vendor's extension in the registry's index.
pub fn link(fact: &Fact, command: &str) -> String {
    if since(fact).is_none()
        && let Some(extension) = extensions(fact).find(|name| !name.starts_with("cl_khr_"))
    {
        return format!("{SITE}/#:~:text={extension}");
    }
    format!("{SITE}/sdk/3.0/docs/man/html/{command}.html")
}
