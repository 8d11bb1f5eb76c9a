//! Reading a worker's two pipes. Each is read by a thread of its own, up to [`marks::END`].

use super::{marks, worker};
use crate::event::{Event, Owner};
use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read};
use std::sync::mpsc::Sender;
use std::thread;
use std::time::Duration;

/// An event holds at most one answer.
const MAX_EVENT: u64 = 32 << 20;
/// How many different lines are kept of what one driver prints, and how long each may be.
pub const MAX_LINES: usize = 50;
const MAX_LINE: u64 = 500;
const MAX_FRAMES: usize = 64;
/// Lets events pile up, as waking for each would cost more than the driver's calls do.
const BATCHING: Duration = Duration::from_micros(200);

/// What came through the pipe of events.
pub enum Received {
    Events(Vec<Event>),
    Garbage,
    /// The worker has exited, and all that it sent has been received.
    End,
}

/// What came through the pipe of prints.
pub enum Printed {
    /// A driver's line, and who was being asked.
    Line(Owner, String),
    Signal(String),
    Frame(String),
}

/// `None` at the end.
fn next_line(pipe: &mut impl BufRead, limit: u64) -> Option<String> {
    let mut line = Vec::new();
    pipe.take(limit).read_until(b'\n', &mut line).ok().filter(|&size| size != 0)?;
    let line = String::from_utf8_lossy(&line).trim_end_matches(['\r', '\n']).to_owned();
    (line != marks::END).then_some(line)
}

pub fn read_events(pipe: impl Read, sender: &Sender<Received>) {
    let mut pipe = BufReader::with_capacity(1 << 16, pipe);
    let greeting = worker::greeting();
    let mut has_greeted = false;
    let mut last_was_broken = false;
    let mut batch = Vec::new();
    // Errors in sending are passed over: the pipe must be emptied even if nobody listens.
    while let Some(line) = next_line(&mut pipe, MAX_EVENT) {
        // The worker's program may print before it reaches the hook.
        if !has_greeted || line.is_empty() {
            has_greeted |= line == greeting;
            continue;
        }
        // A broken last line only shows that the worker died while it was writing.
        if last_was_broken {
            let _ = sender.send(Received::Events(std::mem::take(&mut batch)));
            let _ = sender.send(Received::Garbage);
        }
        match serde_json::from_str(&line) {
            Ok(event) => batch.push(event),
            Err(_) => last_was_broken = true,
        }
        if !pipe.buffer().contains(&b'\n') {
            let _ = sender.send(Received::Events(std::mem::take(&mut batch)));
            thread::sleep(BATCHING);
        }
    }
    let _ = sender.send(Received::Events(batch));
    let _ = sender.send(Received::End);
}

/// Reads all, so that a chatty driver never blocks, and passes on a little more than is kept.
pub fn read_prints(pipe: impl Read, sender: &Sender<Printed>) {
    let mut pipe = BufReader::new(pipe);
    let mut speaker = Owner::Loader;
    let mut seen: BTreeMap<Owner, Vec<String>> = BTreeMap::new();
    let mut crash_marks = 0;
    while let Some(line) = next_line(&mut pipe, MAX_LINE) {
        if let Some(owner) = line.strip_prefix(marks::SPEAKER) {
            speaker = serde_json::from_str(owner).unwrap_or(speaker);
        } else if let Some(mark) = crash_mark(&line) {
            crash_marks += 1;
            if crash_marks <= MAX_FRAMES {
                let _ = sender.send(mark);
            }
        } else {
            let (line, seen) = (line.trim_end().to_owned(), seen.entry(speaker).or_default());
            if !line.is_empty() && seen.len() <= MAX_LINES && !seen.contains(&line) {
                seen.push(line.clone());
                let _ = sender.send(Printed::Line(speaker, line));
            }
        }
    }
}

fn crash_mark(line: &str) -> Option<Printed> {
    match line.strip_prefix(marks::SIGNAL) {
        Some(name) => Some(Printed::Signal(name.into())),
        None => line.strip_prefix(marks::FRAME).map(|path| Printed::Frame(path.into())),
    }
}
