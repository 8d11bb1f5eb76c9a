//! One thing that the doctor has to say.

use crate::id::{Id, Role, Severity};
use cl_machine::Vendor;
use serde::{Serialize, Serializer};

/// The most lines that a finding quotes.
pub const MAX_QUOTES: usize = 8;

/// What was seen, what it means and what fixes it.
#[derive(Debug, Clone, Serialize)]
pub struct Finding {
    /// The same in every release. `docs/troubleshooting.md` lists them.
    pub id: Id,
    #[serde(serialize_with = "problem_or_note")]
    pub(super) severity: Severity,
    /// The observation.
    pub seen: String,
    /// The lines of a build log or of a driver's own output that bear on it.
    pub quotes: Vec<String>,
    /// What follows from it.
    pub means: String,
    /// Whether `means` is only the likeliest cause.
    pub guess: bool,
    /// A command or an edit.
    pub fix: String,
    /// The id of the finding that explains this one, which is the nearest unexplained one before it.
    pub explained_by: Option<Id>,
    /// What the fix comes to, if another finding may need the same.
    #[serde(skip)]
    pub(super) remedy: Option<Remedy>,
    #[serde(skip)]
    pub(super) role: Role,
    #[serde(skip)]
    pub(super) subjects: Vec<Subject>,
    #[serde(skip)]
    pub(crate) needs_fix: bool,
    /// Whether all of `fix` can be pasted into a POSIX shell.
    #[serde(skip)]
    pub(crate) fix_is_command: bool,
}

/// What a finding is about. Only findings with a subject in common can explain one another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// The OpenCL library, and whether it gets through its calls.
    Loader,
    /// Which drivers the loader is told of.
    Search,
    /// A registered driver, by its index.
    Driver(usize),
    /// A device, by its platform's number and its own.
    Device(usize, usize),
    /// This vendor's GPUs.
    Gpus(Vendor),
    /// The CPU as an OpenCL device.
    Cpu,
}

/// A fix as a value. Findings about one subject that have the same remedy are one problem.
#[derive(Debug, Clone, PartialEq)]
pub enum Remedy {
    /// The fix of the driver's complaint with this name in `knowledge.txt`.
    Complaint(&'static str),
    /// The usual advice for a device that fails the test in this way.
    FailedTest(Id),
    InstallMissingLibrary,
    ProvideNodes,
    JoinGroup(String),
}

impl Finding {
    /// Whether it fails the diagnosis. If not, it is a note.
    pub fn is_problem(&self) -> bool {
        self.severity == Severity::Problem
    }

    pub(super) fn new(id: Id, seen: impl Into<String>) -> Self {
        Self {
            id,
            severity: id.severity(),
            seen: seen.into(),
            quotes: Vec::new(),
            means: String::new(),
            guess: false,
            fix: String::new(),
            explained_by: None,
            remedy: None,
            role: id.role(),
            subjects: Vec::new(),
            needs_fix: true,
            fix_is_command: false,
        }
    }

    pub(super) fn about(self, subject: Subject) -> Self {
        self.about_all([subject])
    }

    pub(super) fn about_all(mut self, subjects: impl IntoIterator<Item = Subject>) -> Self {
        self.subjects.extend(subjects);
        self
    }

    /// Of too many lines, the last are kept.
    pub(super) fn quoting(self, lines: &[String]) -> Self {
        let last = &lines[lines.len().saturating_sub(MAX_QUOTES)..];
        Self { quotes: last.iter().map(|line| line.trim().into()).collect(), ..self }
    }

    /// Says what is proven to follow from the observation.
    pub(super) fn means(self, means: impl Into<String>) -> Self {
        Self { means: means.into(), guess: false, ..self }
    }

    /// Says what is likely, but not proven.
    pub(super) fn may_mean(self, means: impl Into<String>) -> Self {
        Self { means: means.into(), guess: true, ..self }
    }

    pub(super) fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), fix_is_command: false, remedy: None, ..self }
    }

    /// Says what the fix that was just given comes to.
    pub(super) fn remedy(self, remedy: Remedy) -> Self {
        Self { remedy: Some(remedy), ..self }
    }

    /// A fix that is a shell command, and may be longer than a line.
    pub(super) fn fix_by_running(self, command: String) -> Self {
        Self { fix: command, fix_is_command: true, ..self }
    }

    /// Makes it a note that the short report only counts. `remark` says when it would matter.
    pub(super) fn needs_no_fix(self, remark: impl AsRef<str>) -> Self {
        let finding = self.fix(format!("nothing; {}", remark.as_ref()));
        Self { needs_fix: false, severity: Severity::Note, ..finding }
    }

    /// Makes it a problem even beside a usable device.
    pub(super) fn always_a_problem(self) -> Self {
        Self { severity: Severity::Problem, ..self }
    }

    /// Makes it a problem only if it could be why a device is missing.
    pub(super) fn only_a_suspect(self) -> Self {
        Self { severity: Severity::Suspect, ..self }
    }

    /// Lets another finding explain it, although its id usually names a cause.
    pub(super) fn only_a_clue(self) -> Self {
        Self { role: Role::Clue, ..self }
    }
}

fn problem_or_note<S: Serializer>(severity: &Severity, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(if *severity == Severity::Problem { "problem" } else { "note" })
}
