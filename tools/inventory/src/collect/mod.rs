//! Taking an inventory of this machine.
//!
//! The `walk` makes every call and reports `event`s, which `assemble` turns into an inventory.
//! `isolate` runs that same walk in a child process.

mod assemble;
mod event;
#[allow(unsafe_code)]
mod handles;
mod home;
mod host;
mod isolate;
#[allow(unsafe_code)]
mod os;
mod registered;
#[allow(unsafe_code)]
mod walk;

use crate::model::{Inventory, Kind, Selector};
use assemble::Assembler;
use event::Plan;
use std::cell::RefCell;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

pub use isolate::serve_if_worker;

/// Takes inventories of this machine.
///
/// By default it loads the drivers into this process, as any OpenCL program does. To be safe from
/// them, name a worker:
///
/// ```no_run
/// cl_inventory::serve_if_worker(); // first thing in `main`
/// let collector = cl_inventory::Collector::new().isolated(std::env::current_exe()?);
/// let machine = collector.collect()?;
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Collector {
    kinds: Vec<Kind>,
    selector: Selector,
    worker: Option<PathBuf>,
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
            kinds: Kind::BASIC.into(),
            selector: Selector::new(),
            worker: None,
            timeout: Self::DEFAULT_TIMEOUT,
            on_wait: Box::new(|_| {}),
        }
    }

    /// Asks just these kinds, and makes only the objects that they need.
    pub fn kinds(mut self, kinds: &[Kind]) -> Self {
        self.kinds = kinds.into();
        self
    }

    /// Makes objects only on the devices that `selector` takes. All devices are still listed.
    pub fn objects_on(self, selector: Selector) -> Self {
        Self { selector, ..self }
    }

    /// Loads drivers only in child processes, so that a crash or a hang is recorded and the rest
    /// still asked. `worker` is `clinfo-gen` or a program that calls [`serve_if_worker`], built
    /// with this release of the crate.
    pub fn isolated(mut self, worker: impl Into<PathBuf>) -> Self {
        self.worker = Some(worker.into());
        self
    }

    /// How long one call may stall when isolated.
    pub fn timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// When isolated, tells `notify` of each call that has taken a second.
    pub fn on_wait(mut self, notify: impl Fn(&str) + Send + Sync + 'static) -> Self {
        self.on_wait = Box::new(notify);
        self
    }

    /// Takes the inventory. It fails only if the worker does not start: a machine with no OpenCL or
    /// with broken drivers has an inventory too.
    pub fn collect(&self) -> io::Result<Inventory> {
        let inventory = match &self.worker {
            Some(worker) => isolate::collect(self, worker)?,
            None => {
                let assembler = RefCell::new(Assembler::new());
                let report = &mut |event| _ = assembler.borrow_mut().apply(event);
                walk::walk(&Plan::new(&self.kinds), report, || {
                    assembler.borrow_mut().chosen(&self.selector)
                });
                assembler.into_inner().inventory
            }
        };
        Ok(assemble::finish(inventory, &self.kinds))
    }
}

impl Default for Collector {
    fn default() -> Self {
        Self::new()
    }
}
