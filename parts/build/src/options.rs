//! How the user wants the files to be built, and what must hold of their kernels.

use cl_query::Condition;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

#[derive(Debug, Clone)]
pub struct Options {
    pub defines: Vec<Define>,
    pub include_folders: Vec<PathBuf>,
    /// More options, as `clBuildProgram` takes them.
    pub compiler_options: String,
    /// The kernels to show and to check. With none, all are.
    pub kernels: Vec<String>,
    pub checks: Vec<Condition>,
    /// Whether to ask and to show every key.
    pub all: bool,
    /// How long one build may take.
    pub timeout: Duration,
    /// How many builds may run at once.
    pub jobs: usize,
}

impl Options {
    /// Large programs take minutes to build for a CPU.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(900);
    /// A compiler can take gigabytes, so more cores than this add no builds by default.
    const MAX_DEFAULT_JOBS: usize = 8;

    /// The folders of `-I` in `compiler_options`, and the words that are left. The compiler works
    /// in another directory than the user, so it cannot be given those folders as they are.
    pub(crate) fn split_compiler_options(&self) -> (Vec<PathBuf>, Vec<&str>) {
        let mut is_quoted = false;
        let words = self.compiler_options.split(|c: char| {
            is_quoted ^= c == '"';
            c.is_whitespace() && !is_quoted
        });
        let mut words = words.filter(|word| !word.is_empty());
        let (mut folders, mut others) = (Vec::new(), Vec::new());
        while let Some(word) = words.next() {
            let folder = if word == "-I" { words.next() } else { word.strip_prefix("-I") };
            match folder {
                Some(folder) => folders.push(folder.replace('"', "").into()),
                None => others.push(word),
            }
        }
        (folders, others)
    }
}

impl Default for Options {
    fn default() -> Self {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            defines: Vec::new(),
            include_folders: Vec::new(),
            compiler_options: String::new(),
            kernels: Vec::new(),
            checks: Vec::new(),
            all: false,
            timeout: Self::DEFAULT_TIMEOUT,
            jobs: cores.min(Self::MAX_DEFAULT_JOBS),
        }
    }
}

/// A macro of `-D`. It parses from `NAME`, `NAME=VALUE` or `NAME(A,B)=VALUE`.
#[derive(Debug, Clone)]
pub struct Define {
    pub(crate) name: String,
    pub(crate) value: String,
}

impl FromStr for Define {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').unwrap_or((text, "1"));
        let identifier = name.split('(').next().unwrap_or(name);
        let is_identifier = identifier.starts_with(|c: char| !c.is_ascii_digit())
            && identifier.chars().all(|c| c.is_alphanumeric() || c == '_');
        if !is_identifier || text.contains(['\n', '\r']) {
            return Err("expected NAME or NAME=VALUE, on one line");
        }
        Ok(Self { name: name.into(), value: value.into() })
    }
}

#[test]
fn folders_are_taken_out_of_the_compilers_options() {
    let text = r#" -Werror -I inc  -I"a b" -DX="c -Id" -I../up -I"#;
    let options = Options { compiler_options: text.into(), ..Options::default() };
    let (folders, others) = options.split_compiler_options();
    assert_eq!(folders, ["inc", "a b", "../up"].map(PathBuf::from));
    assert_eq!(others, ["-Werror", r#"-DX="c -Id""#, "-I"]);
}
