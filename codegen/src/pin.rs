//! `spec/pin.txt`: which revision of the registry the bindings come from.

use crate::input::{Input, Result};
use crate::line;
use sha2::{Digest, Sha256};

const HEADER: &str = "\
# The revision of cl.xml that the bindings come from. `cargo xtask regen --tag TAG` moves it.
";

/// A tag of OpenCL-Docs, and the hash of the facts in its cl.xml.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pin {
    /// Where git finds the tags.
    pub repository: String,
    pub(crate) tag: String,
    pub(crate) hash: String,
}

impl Pin {
    /// Reads `spec/pin.txt`.
    pub fn parse(file: &Input) -> Result<Self> {
        let (mut repository, mut tag, mut hash) = (None, None, None);
        line::for_each(file, |line| {
            let field = match line.word("the field")?.as_str() {
                "repository" => &mut repository,
                "tag" => &mut tag,
                "facts-sha256" => &mut hash,
                other => {
                    return Err(line.at.error(format!("`{other}` is not a field of the pin")));
                }
            };
            *field = Some(line.word("the value")?);
            Ok(())
        })?;
        let missing = |name| file.place(1).error(format!("the pin has no {name}"));
        Ok(Pin {
            repository: repository.ok_or_else(|| missing("repository"))?,
            tag: tag.ok_or_else(|| missing("tag"))?,
            hash: hash.ok_or_else(|| missing("facts-sha256"))?,
        })
    }

    pub(crate) fn to_text(&self) -> String {
        let quoted = |word| shlex::try_quote(word).unwrap_or_default();
        let (repository, tag, hash) = (quoted(&self.repository), quoted(&self.tag), &self.hash);
        format!("{HEADER}repository {repository}\ntag {tag}\nfacts-sha256 {hash}\n")
    }
}

pub(crate) fn hash(facts: &str) -> String {
    let digest = Sha256::digest(facts);
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}
