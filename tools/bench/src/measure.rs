//! Timing commands in turn, so that a busy moment costs them all alike.

use crate::Result;
use std::env;
use std::ffi::{OsStr, OsString};
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Case {
    title: String,
    words: Vec<OsString>,
    variables: Vec<(&'static str, OsString)>,
}

impl Case {
    pub fn new(program: impl AsRef<std::path::Path>, arguments: &str) -> Self {
        let program = program.as_ref();
        let title = format!("`{} {arguments}`", program.file_stem().unwrap_or_default().display())
            .replace(" `", "`");
        let words =
            [program.into()].into_iter().chain(arguments.split_whitespace().map(Into::into));
        Self { title, words: words.collect(), variables: Vec::new() }
    }

    pub fn ours(arguments: &str) -> Self {
        Self::new(env::current_exe().unwrap_or_default().with_file_name("clinfo-gen"), arguments)
    }

    pub fn bare(part: &str) -> Self {
        Self { title: part.into(), ..Self::new(env::current_exe().unwrap_or_default(), part) }
    }

    pub fn with(mut self, name: &'static str, value: impl AsRef<OsStr>) -> Self {
        self.variables.push((name, value.as_ref().into()));
        self
    }

    pub fn noting(self, note: &str) -> Self {
        Self { title: format!("{}, {note}", self.title), ..self }
    }

    /// Milliseconds and megabytes. A child's peak memory starts from its parent's, so a small
    /// process stands between.
    fn run(&self) -> Result<[f64; 2]> {
        let mut command = Command::new(env::current_exe()?);
        let output =
            command.arg("measure").args(&self.words).envs(self.variables.clone()).output()?;
        serde_json::from_slice(&output.stdout).map_err(|_| {
            format!("{} failed: {}", self.title, String::from_utf8_lossy(&output.stderr)).into()
        })
    }
}

/// Prints a Markdown table of medians.
pub fn side_by_side(title: &str, cases: &[Case], rounds: usize) -> Result {
    let round = || cases.iter().map(Case::run).collect::<Result<Vec<_>>>();
    round()?;
    let rounds = (0..rounds).map(|_| round()).collect::<Result<Vec<_>>>()?;
    println!("| {title} | ms | MB |\n| --- | ---: | ---: |");
    for (index, case) in cases.iter().enumerate() {
        let [time, memory] = [0, 1].map(|column| {
            let mut figures = Vec::from_iter(rounds.iter().map(|round| round[index][column]));
            figures.sort_by(f64::total_cmp);
            figures[figures.len() / 2]
        });
        println!("| {} | {time:.1} | {memory:.0} |", case.title);
    }
    println!();
    Ok(())
}

pub fn measure(words: &[String]) -> Result {
    let (program, arguments) = words.split_first().ok_or("no command")?;
    let start = Instant::now();
    let status = Command::new(program).args(arguments).stdout(Stdio::null()).status()?;
    let elapsed = start.elapsed();
    // `diff` answers 1.
    status
        .code()
        .filter(|&code| code <= i32::from(arguments.starts_with(&["diff".into()])))
        .ok_or(status.to_string())?;
    println!("[{}, {}]", elapsed.as_secs_f64() * 1e3, peak_of_children());
    Ok(())
}

/// The megabytes of the largest process.
#[cfg(target_os = "linux")]
fn peak_of_children() -> f64 {
    // SAFETY: `getrusage` fills a struct that holds only numbers.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    usage.ru_maxrss as f64 * 1024.0 / 1e6
}

/// Only Linux's is read.
#[cfg(not(target_os = "linux"))]
fn peak_of_children() -> f64 {
    0.0
}
