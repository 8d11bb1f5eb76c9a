//! One thing that the doctor has to say.

use serde::Serialize;

/// What was seen, what it means and what fixes it.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The same in every release. `docs/troubleshooting.md` lists them.
    pub id: &'static str,
    severity: Severity,
    /// The observation.
    pub seen: String,
    /// What follows from it.
    pub means: String,
    /// Whether `means` is only the likeliest cause.
    pub guess: bool,
    /// A command or an edit.
    pub fix: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Severity {
    Problem,
    /// A note beside a usable device, and a problem without one.
    #[serde(rename = "note")]
    Suspect,
    Note,
}

impl Finding {
    /// Whether it fails the diagnosis. If not, it is a note.
    pub fn is_problem(&self) -> bool {
        self.severity == Severity::Problem
    }

    pub(super) fn problem(id: &'static str, seen: impl Into<String>) -> Self {
        Self {
            id,
            severity: Severity::Problem,
            seen: seen.into(),
            means: String::new(),
            guess: false,
            fix: String::new(),
        }
    }

    pub(super) fn suspect(id: &'static str, seen: impl Into<String>) -> Self {
        Self { severity: Severity::Suspect, ..Self::problem(id, seen) }
    }

    pub(super) fn note(id: &'static str, seen: impl Into<String>) -> Self {
        Self { severity: Severity::Note, ..Self::problem(id, seen) }
    }

    pub(super) fn means(self, means: impl Into<String>) -> Self {
        Self { means: means.into(), ..self }
    }

    pub(super) fn may_mean(self, means: impl Into<String>) -> Self {
        Self { guess: true, ..self.means(means) }
    }

    pub(super) fn fix(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub(super) fn weigh_with_no_device(&mut self) {
        if self.severity == Severity::Suspect {
            self.severity = Severity::Problem;
        }
    }
}

/// `text` as one word of a shell command, since people paste our fixes.
pub fn quoted(text: &str) -> String {
    let (home, rest) = text.strip_prefix("~/").map_or(("", text), |rest| ("~/", rest));
    match !rest.is_empty()
        && rest.chars().all(|c| c.is_ascii_alphanumeric() || "/._+-:".contains(c))
    {
        true => text.into(),
        false => format!("{home}'{}'", rest.replace('\'', r"'\''")),
    }
}
