//! The worker's side: it reads a plan, walks, and streams events.

use super::marks;
use crate::event::{Event, Owner};
use crate::plan::Plan;
use crate::reporter::Reporter;
use crate::{backends, os, walk};
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Mutex, PoisonError};
use std::{panic, thread};

/// Set for a process that is to serve as a worker.
pub const VARIABLE: &str = "CL_INVENTORY_WORKER";

/// A worker's first line. Events are private, so both sides must be the same build of the crate.
pub fn greeting() -> String {
    format!("cl-inventory {} {} protocol 3", env!("CARGO_PKG_VERSION"), cl_info::REGISTRY)
}

/// Returns at once, unless this process was started by [`Collector::isolated`]: then it serves as
/// that collector's worker, and exits. Call it first thing in `main`.
///
/// [`Collector::isolated`]: crate::Collector::isolated
pub fn serve_if_worker() {
    if std::env::var_os(VARIABLE).is_some() {
        serve_and_exit();
    }
}

pub fn serve_and_exit() -> ! {
    // A fork must not unwind into its parent's code.
    let outcome = panic::catch_unwind(serve).unwrap_or_else(|_| os::exit_without_unloading(101));
    if let Err(error) = outcome {
        eprintln!("{VARIABLE} is set, but: {error}");
        os::exit_without_unloading(2);
    }
    os::exit_without_unloading(0);
}

fn serve() -> io::Result<()> {
    let [from_parent, events, prints] = os::take_standard_streams()?;
    let messages = listen_to_parent(from_parent)?;
    os::report_crashes_to(prints.try_clone()?);
    let mut events = BufWriter::new(events);
    writeln!(events, "\n{}", greeting())?;
    events.flush()?;

    // The plan comes through the listening thread, which proves that the thread has started.
    // It could not start later, once a driver hangs in `dlopen`.
    let plan: Plan = serde_json::from_str(&messages.recv().unwrap_or_default())?;

    let pipes = Mutex::new(Pipes { events, prints, speaker: Owner::Loader });
    let send = |event| {
        os::claim_thread();
        if pipes.lock().unwrap_or_else(PoisonError::into_inner).send(&event).is_err() {
            // The parent is gone, and this exit would cut the listening thread's clean-up short.
            remove_all(&plan.scratch);
            os::exit_without_unloading(2);
        }
    };
    let choose = || serde_json::from_str(&messages.recv().unwrap_or_default()).unwrap_or_default();
    let reporter = Reporter { plan: &plan, send: &send };
    cl_info::library::ignore_opencl3();
    match plan.request.other_backend {
        Some(backend) => backends::walk(&reporter, backend),
        None => walk::walk(&reporter, choose),
    }
    send(Event::Finished);
    if plan.request.unloads {
        std::process::exit(0);
    }
    Ok(())
}

/// The parent holds the other end, so this pipe closes however the parent dies.
fn listen_to_parent(pipe: File) -> io::Result<Receiver<String>> {
    let (sender, messages) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut scratch = Vec::new();
        for line in BufReader::new(pipe).lines().map_while(Result::ok) {
            if let Ok(plan) = serde_json::from_str::<Plan>(&line) {
                scratch = plan.scratch;
            }
            let _ = sender.send(line);
        }
        remove_all(&scratch);
        os::kill_own_group();
    })?;
    Ok(messages)
}

fn remove_all(folders: &[String]) {
    for folder in folders {
        // A compiler may still be writing there.
        let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
    }
}

struct Pipes {
    events: BufWriter<File>,
    /// The pipe to which drivers print.
    prints: File,
    /// On whose behalf they are printing.
    speaker: Owner,
}

impl Pipes {
    fn send(&mut self, event: &Event) -> io::Result<()> {
        if let Event::Calling(step) = event
            && step.owner != self.speaker
        {
            self.speaker = step.owner;
            let mark = format!("\n{}{}\n", marks::SPEAKER, serde_json::to_string(&step.owner)?);
            self.prints.write_all(mark.as_bytes())?;
        }
        serde_json::to_writer(&mut self.events, event)?;
        writeln!(self.events)?;
        // Other events can wait for one of these, as this thread calls no driver in between.
        match event {
            Event::Calling(_) | Event::Choosing | Event::Done(..) | Event::Finished => {
                self.events.flush()
            }
            Event::Waiting(_) => self.events.flush(),
            _ => Ok(()),
        }
    }
}
