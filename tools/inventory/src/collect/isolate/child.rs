//! The parent's side of one worker process.

use super::worker;
use crate::collect::event::{Event, Owner, Plan};
use crate::collect::os;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;
use std::process::{self, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

/// An event holds at most one answer.
const MAX_EVENT: u64 = 32 << 20;
/// How much is kept of what one driver prints.
pub const MAX_LINES: usize = 50;
const MAX_LINE: u64 = 500;
/// How long to wait for a pipe or a status once a worker has ended.
const GRACE: Duration = Duration::from_millis(200);
/// Lets events pile up, as waking for each would cost more than the driver's calls do.
const BATCHING: Duration = Duration::from_micros(200);
/// A path that names no folder and no library, on any loader.
const NOWHERE: &str = "/dev/null/none";

/// Which drivers the loader is to find.
#[derive(Clone, Copy)]
pub enum Drivers<'a> {
    All,
    Only(&'a str),
}

impl Drivers<'_> {
    pub const NONE: Self = Self::Only(NOWHERE);
}

pub enum Heard {
    Events(Vec<Event>),
    Nothing,
    /// How the worker ended, such as `SIGSEGV`.
    End(String),
}

/// A running worker. Dropping it kills it, and does not wait: a wedged driver may never let go.
pub struct Child {
    process: Option<process::Child>,
    lifeline: ChildStdin,
    events: Receiver<Heard>,
    prints: Receiver<(Owner, String)>,
    has_exited: bool,
}

impl Child {
    pub fn spawn(program: &Path, drivers: Drivers, plan: &Plan) -> io::Result<Self> {
        let mut command = Command::new(program);
        command.env(worker::VARIABLE, "1");
        if let Drivers::Only(library) = drivers {
            // ocl-icd reads the first as a library; Khronos's loader reads the second.
            command.env("OCL_ICD_VENDORS", library).env("OCL_ICD_FILENAMES", library);
            command.env("OCL_ICD_PLATFORM_SORT", "none");
            command.env_remove("OPENCL_LAYERS").env("OPENCL_LAYER_PATH", NOWHERE);
        }
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = os::own_group(&mut command).spawn()?;
        let pipes = process.stdin.take().zip(process.stdout.take()).zip(process.stderr.take());
        let ((stdin, stdout), stderr) = pipes.expect("all three are piped");
        let ((event_sender, events), (print_sender, prints)) = (mpsc::channel(), mpsc::channel());
        let mut child =
            Self { process: Some(process), lifeline: stdin, events, prints, has_exited: false };
        thread::Builder::new().spawn(move || read_events(stdout, &event_sender))?;
        thread::Builder::new().spawn(move || read_prints(stderr, &print_sender))?;
        child.tell(plan);
        Ok(child)
    }

    pub fn tell(&mut self, message: &impl serde::Serialize) {
        let line = serde_json::to_string(message).expect("all keys are strings") + "\n";
        // If it is gone already, its pipe's end says so.
        let _ = self.lifeline.write_all(line.as_bytes());
    }

    pub fn listen(&mut self, patience: Duration) -> Heard {
        match self.events.recv_timeout(patience) {
            Ok(heard) => heard,
            // A process that the driver forked may hold the pipe open after the worker's death.
            Err(RecvTimeoutError::Timeout) if !self.has_exited => {
                self.has_exited = self.status().is_some();
                Heard::Nothing
            }
            Err(_) => {
                let mut polls = (0..GRACE.as_millis()).map(|_| {
                    self.status().or_else(|| {
                        thread::sleep(Duration::from_millis(1));
                        None
                    })
                });
                match polls.find_map(|status| status) {
                    Some(status) => Heard::End(os::describe(status)),
                    None => Heard::Nothing,
                }
            }
        }
    }

    fn status(&mut self) -> Option<process::ExitStatus> {
        self.process.as_mut()?.try_wait().ok()?
    }

    /// Ends the worker, and returns what was printed and who was being asked.
    pub fn finish(mut self) -> Vec<(Owner, String)> {
        self.process.iter_mut().for_each(os::kill_group);
        std::iter::from_fn(|| self.prints.recv_timeout(GRACE).ok()).collect()
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            os::kill_group(&mut process);
            // Reaps it whenever it goes, so that a daemon gathers no zombies.
            let _ = thread::Builder::new().spawn(move || process.wait());
        }
    }
}

fn next_line(pipe: &mut impl BufRead, limit: u64) -> Option<String> {
    let mut line = Vec::new();
    pipe.take(limit).read_until(b'\n', &mut line).ok().filter(|&size| size != 0)?;
    Some(String::from_utf8_lossy(&line).trim_end().to_owned())
}

fn read_events(pipe: impl Read, sender: &Sender<Heard>) -> Option<()> {
    let (mut pipe, greeting) = (BufReader::with_capacity(1 << 16, pipe), worker::greeting());
    // The worker's program may print before it reaches the hook.
    while next_line(&mut pipe, MAX_LINE)? != greeting {}
    let mut batch = Vec::new();
    loop {
        let line = next_line(&mut pipe, MAX_EVENT);
        let event = line.as_ref().map(|line| serde_json::from_str(line).ok());
        let is_last = !matches!(event, Some(Some(_)));
        batch.extend(event.flatten());
        if is_last || !pipe.buffer().contains(&b'\n') {
            sender.send(Heard::Events(std::mem::take(&mut batch))).ok()?;
            thread::sleep(BATCHING);
        }
        if is_last {
            return line.and_then(|_| sender.send(Heard::End("a garbled answer".into())).ok());
        }
    }
}

/// Reads all, so that a chatty driver never blocks, and passes on a little more than is kept.
fn read_prints(pipe: impl Read, sender: &Sender<(Owner, String)>) -> Option<()> {
    let (mut pipe, mut speaker) = (BufReader::new(pipe), Owner::Loader);
    let mut heard = std::collections::BTreeMap::new();
    loop {
        let line = next_line(&mut pipe, MAX_LINE)?;
        if let Some(next) = line.strip_prefix(worker::SPEAKER) {
            speaker = serde_json::from_str(next).unwrap_or(speaker);
        } else if !line.is_empty() {
            let heard: &mut Vec<_> = heard.entry(speaker).or_default();
            if heard.len() <= MAX_LINES && !heard.contains(&line) {
                heard.push(line.clone());
                sender.send((speaker, line)).ok()?;
            }
        }
    }
}
