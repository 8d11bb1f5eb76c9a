//! The child's side: it reads a plan, walks, and streams events.

use crate::collect::event::{Call, Event, Owner, Plan, Step, UNLOADING};
use crate::collect::os;
use crate::collect::walk;
use std::io::{self, BufWriter, Write};

/// Set for a process that is to serve as a worker.
pub const VARIABLE: &str = "CL_INVENTORY_WORKER";
/// Starts a line among a driver's prints that says who speaks next.
pub const SPEAKER: &str = "\u{1e}cl-inventory speaker ";

/// A worker's first line. Events are private, so both sides must be the same build of the crate.
pub fn greeting() -> String {
    format!("cl-inventory {} {}", env!("CARGO_PKG_VERSION"), cl_info::REGISTRY)
}

/// Returns at once, unless this process was started by [`Collector::isolated`]: then it serves as
/// that collector's worker, and exits. Call it first thing in `main`.
///
/// [`Collector::isolated`]: crate::Collector::isolated
pub fn serve_if_worker() {
    if std::env::var_os(VARIABLE).is_some() {
        let served = serve().inspect_err(|error| eprintln!("{VARIABLE} is set, but: {error}"));
        os::exit_without_unloading(if served.is_ok() { 0 } else { 2 });
    }
}

fn serve() -> io::Result<()> {
    let mut channel = BufWriter::new(os::take_stdout()?);
    writeln!(channel, "\n{}", greeting())?;
    channel.flush()?;
    // The parent holds our stdin, so its end closes however the parent dies.
    let (sender, replies) = std::sync::mpsc::channel();
    std::thread::Builder::new().spawn(move || {
        io::stdin().lines().map_while(Result::ok).for_each(|line| _ = sender.send(line));
        os::kill_own_group();
    })?;

    // Through that thread, so that it has started: it cannot once a driver hangs in `dlopen`.
    let plan: Plan = serde_json::from_str(&replies.recv().unwrap_or_default())?;

    let mut speaker = Owner::Loader;
    let mut send = |event: Event| -> io::Result<()> {
        match &event {
            Event::Calling(step) => {
                let next = step.owner.platform().map_or(step.owner, Owner::Platform);
                if std::mem::replace(&mut speaker, next) != next {
                    io::stderr()
                        .write_all(
                            format!("\n{SPEAKER}{}\n", serde_json::to_string(&next)?).as_bytes(),
                        )
                        .ok();
                }
            }
            Event::Finished => os::close_stdout_and_stderr(),
            _ => {}
        }
        serde_json::to_writer(&mut channel, &event)?;
        writeln!(channel)?;
        // An answer can wait for the next announcement, as no driver is called in between.
        match event {
            Event::Calling(_) | Event::Choosing | Event::Finished => channel.flush(),
            _ => Ok(()),
        }
    };
    let report = &mut |event| {
        if plan.unloads && matches!(event, Event::Finished) {
            let _ = send(Event::Calling(Step {
                owner: Owner::Loader,
                call: Call::Function(UNLOADING.into()),
            }));
            std::process::exit(0);
        }
        if send(event).is_err() {
            os::exit_without_unloading(2);
        }
    };
    let choose = || serde_json::from_str(&replies.recv().unwrap_or_default()).unwrap_or_default();
    walk::walk(&plan, report, choose);
    Ok(())
}
