//! The way in: what to collect, and in which process.

use super::assemble::{self, Assembler};
use super::isolate::{self, Choice, Drivers, Job, Program};
use super::plan::{Plan, Request};
use super::reporter::Reporter;
use super::{home, os, walk};
use crate::model::{Inventory, Kind, Selector};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, io};

/// Takes inventories of this machine.
///
/// By default it loads the drivers into this process, as any OpenCL program does. To be safe from
/// them, have it start workers:
///
/// ```no_run
/// cl_inventory::serve_if_worker(); // first thing in `main`
/// let machine = cl_inventory::Collector::new().isolated_in_this_program().collect()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Collector {
    request: Request,
    selector: Selector,
    worker: Option<Program>,
    timeout: Duration,
    on_wait: Box<dyn Fn(&str) + Send + Sync>,
}

impl Collector {
    /// How long one call may stall, unless [`Collector::timeout`] says otherwise. A cold start of a
    /// machine with several GPUs can take over ten seconds.
    pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

    /// Asks [`Kind::BASIC`], in this process.
    pub fn new() -> Self {
        Self {
            request: Request { kinds: Kind::BASIC.into(), ..Request::default() },
            selector: Selector::new(),
            worker: None,
            timeout: Self::DEFAULT_TIMEOUT,
            on_wait: Box::new(|_| {}),
        }
    }

    /// Asks just these kinds, and makes only the objects that they need.
    pub fn kinds(mut self, kinds: &[Kind]) -> Self {
        self.request.kinds = kinds.into();
        self
    }

    /// Also runs a small kernel on each device, and checks its result on the host.
    /// [`Device::kernel_test`](crate::Device::kernel_test) says what came of it.
    ///
    /// The kernel's source differs in every run. When isolated, the drivers' well-known caches are
    /// turned off, so that it does not pile up in them.
    pub fn test_kernel(mut self) -> Self {
        self.request.tests_kernel = true;
        self
    }

    /// When isolated, lets the worker end as any program does, with the drivers' clean-up. That
    /// spares [`Collector::diagnose`] a test of its own.
    pub fn test_unloading(mut self) -> Self {
        self.request.unloads = true;
        self
    }

    /// Makes objects and runs the test kernel only on the devices that `selector` takes.
    /// All devices are still listed.
    pub fn objects_on(self, selector: Selector) -> Self {
        Self { selector, ..self }
    }

    /// Loads drivers only in child processes, so that a crash or a hang is recorded and the rest
    /// still asked. `worker` is `clinfo-gen` or a program that calls
    /// [`serve_if_worker`](crate::serve_if_worker), built with this release of the crate.
    pub fn isolated(self, worker: impl Into<PathBuf>) -> Self {
        Self { worker: Some(Program::At(worker.into())), ..self }
    }

    /// As [`Collector::isolated`], with the running program as the worker. On Linux that works even
    /// if the program's file is replaced meanwhile.
    pub fn isolated_in_this_program(self) -> Self {
        Self { worker: Some(Program::This), ..self }
    }

    /// How long one call may stall when isolated.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// When isolated, tells `notify` of each call that has taken a second.
    pub fn on_wait(self, notify: impl Fn(&str) + Send + Sync + 'static) -> Self {
        Self { on_wait: Box::new(notify), ..self }
    }

    /// Takes the inventory. It fails only if the worker does not start: a machine with no OpenCL or
    /// with broken drivers has an inventory too.
    pub fn collect(&self) -> io::Result<Inventory> {
        let machine = match self.job() {
            Some(job) => isolate::collect(job)?,
            None => self.collect_in_this_process(),
        };
        Ok(finish(machine, &self.request.kinds))
    }

    /// `None` unless it is isolated.
    pub(super) fn job(&self) -> Option<Job<'_>> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let program = self.worker.as_ref()?;
        // A program that names itself and forgets the hook would otherwise start itself without end.
        isolate::serve_if_worker();
        Some(Job {
            program,
            request: &self.request,
            choice: Choice::Selected(&self.selector),
            drivers: Drivers::All,
            variables: &[],
            timeout: self.timeout,
            on_wait: &self.on_wait,
            cancelled: &NEVER,
        })
    }

    /// Devices are worked on one at a time, since nothing here could recover from a driver that is
    /// not safe in threads.
    fn collect_in_this_process(&self) -> Inventory {
        let plan = Plan { request: self.request.clone(), ..Plan::default() };
        let assembler = Mutex::new(Assembler::new());
        let lock = || assembler.lock().unwrap_or_else(PoisonError::into_inner);
        // Only the events of a restarted walk can fail to fit.
        let send = |event| _ = lock().apply(event);
        let choose = || assemble::chosen(&mut lock().inventory, &self.selector);
        walk::walk(&Reporter { plan: &plan, send: &send }, choose);
        assembler.into_inner().unwrap_or_else(PoisonError::into_inner).inventory
    }
}

/// Numbers the devices, drops what was asked only along the way, and hides the user's name.
pub fn finish(mut machine: Inventory, kinds: &[Kind]) -> Inventory {
    machine.number_devices();
    if !Kind::ALL.iter().all(|kind| kinds.contains(kind)) {
        machine.retain(kinds);
    }
    home::hide_in(&mut machine);
    machine
}

/// Makes this process fully answerable for its workers. It restores the default for `SIGCHLD`, so
/// that their exit statuses are kept. On Linux it also inherits the processes that their drivers
/// leave behind, so that they can be reaped where nothing else would.
///
/// Both hold for the whole process, so this suits a short-lived tool and not a server. Isolation
/// works without it.
pub fn adopt_workers() {
    os::adopt_orphans();
}

impl Default for Collector {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Collector {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Collector")
            .field("request", &self.request)
            .field("selector", &self.selector)
            .field("worker", &self.worker)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
