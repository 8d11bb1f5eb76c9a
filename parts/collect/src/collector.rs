//! The way in: what to collect, and in which process.

use crate::assemble::{self, Assembler};
use crate::isolate::{Choice, Drivers, Job, Program};
use crate::plan::{Plan, Request};
use crate::reporter::Reporter;
use crate::{backends, home, isolate, os, walk};
use cl_machine::{Backend, Inventory, Kind, Selector};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;
use std::{fmt, io, thread};

/// Takes inventories of this machine.
///
/// By default it loads the drivers into this process, as any OpenCL program does. To be safe from
/// them, have it start workers:
///
/// ```no_run
/// cl_collect::serve_if_worker(); // first thing in `main`
/// let machine = cl_collect::Collector::new().isolated_in_this_program().collect()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Collector {
    request: Request,
    backends: Vec<Backend>,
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
            backends: Vec::new(),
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

    /// Also lists the devices of these backends, in [`Inventory::backends`]. Any that is not among
    /// [`Backend::OTHERS`] is passed over. Their devices get no objects and no test kernel.
    pub fn backends(mut self, backends: &[Backend]) -> Self {
        self.backends = Backend::OTHERS.to_vec();
        self.backends.retain(|other| backends.contains(other));
        self
    }

    /// Also runs a small kernel on each device, and checks its result on the host.
    /// [`Device::kernel_test`](cl_machine::Device::kernel_test) says what came of it.
    ///
    /// The kernel's source differs in every run. When isolated, it is kept out of the drivers'
    /// caches where it would pile up.
    pub fn test_kernel(mut self) -> Self {
        self.request.tests_kernel = true;
        self
    }

    /// When isolated, lets the worker end as any program does, with the drivers' clean-up. That
    /// spares the doctor a test of its own.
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
        let (mut machine, others) = match self.job() {
            Some(job) => self.collect_in_workers(job)?,
            None => {
                let ask = |&backend| self.collect_in_this_process(Request::for_backend(backend));
                let machine = self.collect_in_this_process(self.request.clone());
                (machine, self.backends.iter().map(ask).collect())
            }
        };
        backends::merge(&mut machine, &self.backends, others);
        Ok(finish(machine, &self.request.kinds))
    }

    /// The job that this collector gives its workers. `None` unless it is isolated.
    pub fn job(&self) -> Option<Job<'_>> {
        static NEVER: AtomicBool = AtomicBool::new(false);
        let program = self.worker.as_ref()?;
        // A program that names itself and forgets the hook would otherwise start itself without end.
        isolate::serve_if_worker();
        Some(Job {
            program,
            request: &self.request,
            choice: Choice::Selected(&self.selector),
            drivers: Drivers::All,
            environment: &[],
            variables: &[],
            scratch: None,
            timeout: self.timeout,
            on_wait: &self.on_wait,
            cancelled: &NEVER,
        })
    }

    /// OpenCL's inventory and the other backends', which are taken at the same time.
    fn collect_in_workers(&self, job: Job) -> io::Result<(Inventory, Vec<Inventory>)> {
        if self.backends.is_empty() {
            return Ok((isolate::collect(job)?, Vec::new()));
        }
        thread::scope(|scope| {
            let others = scope.spawn(|| backends::ask(job, &self.backends));
            Ok((isolate::collect(job)?, others.join().expect("supervising does not panic")?))
        })
    }

    /// Devices are worked on one at a time, since nothing here could recover from a driver that is
    /// not safe in threads.
    fn collect_in_this_process(&self, request: Request) -> Inventory {
        let plan = Plan { request, ..Plan::default() };
        let assembler = Mutex::new(Assembler::new());
        let lock = || assembler.lock().unwrap_or_else(PoisonError::into_inner);
        // Only the events of a restarted walk can fail to fit.
        let send = |event| _ = lock().apply(event);
        let choose = || assemble::chosen(&mut lock().inventory, &self.selector);
        let reporter = Reporter { plan: &plan, send: &send };
        match plan.request.other_backend {
            Some(backend) => backends::walk(&reporter, backend),
            None => walk::walk(&reporter, choose),
        }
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
            .field("backends", &self.backends)
            .field("selector", &self.selector)
            .field("worker", &self.worker)
            .field("timeout", &self.timeout)
            .finish_non_exhaustive()
    }
}
