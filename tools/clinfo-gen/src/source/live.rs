//! Asking this machine.

use crate::output::say;
use cl_collect::Collector;
use cl_machine::{Backend, Kind, Selector};
use clap::builder::{PossibleValue, PossibleValuesParser};
use std::io::{self, IsTerminal};
use std::time::Duration;

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Source")]
pub struct Live {
    /// Also list the devices of these backends, after OpenCL's
    #[arg(long, value_name = "NAMES", value_delimiter = ',', ignore_case = true)]
    #[arg(value_parser = backend_names(), hide_short_help = true)]
    backend: Vec<String>,

    /// How long one driver call may stall
    #[arg(long, value_name = "SECONDS", value_parser = seconds, hide_short_help = true)]
    #[arg(default_value = Collector::DEFAULT_TIMEOUT.as_secs().to_string())]
    timeout: Duration,
}

/// What a command wants to know of a machine.
pub struct Request {
    pub selector: Selector,
    pub kinds: Vec<Kind>,
    pub test_kernel: bool,
    /// The doctor also tests unloading, and says itself why a selector takes nothing.
    pub is_diagnosis: bool,
}

impl Request {
    /// `all` is the flag `--all`, which asks for an object of each kind.
    pub fn new(selector: Selector, all: bool) -> Self {
        let kinds = if all { Kind::ALL } else { Kind::BASIC };
        Self { selector, kinds: kinds.to_vec(), test_kernel: false, is_diagnosis: false }
    }
}

impl Default for Live {
    fn default() -> Self {
        Self { backend: Vec::new(), timeout: Collector::DEFAULT_TIMEOUT }
    }
}

impl Live {
    /// The backends other than OpenCL that `--backend` or a filter names.
    pub fn backends(&self, selector: &Selector) -> Vec<Backend> {
        let is_named = |name: &str| self.backend.iter().any(|it| it.eq_ignore_ascii_case(name));
        let mut backends = Backend::OTHERS.to_vec();
        backends.retain(|&backend| {
            is_named("all")
                || is_named(backend.name())
                || selector.backends().any(|it| it == backend)
        });
        backends
    }

    pub fn collector(&self, request: &Request) -> io::Result<Collector> {
        let mut collector = Collector::new()
            .isolated_in_this_program()
            .timeout(self.timeout)
            .backends(&self.backends(&request.selector))
            .kinds(&request.kinds)
            .objects_on(request.selector.clone());
        if request.test_kernel {
            collector = collector.test_kernel();
        }
        if request.is_diagnosis {
            collector = collector.test_unloading();
        }
        if io::stderr().is_terminal() {
            collector = collector.on_wait(|call| say(&format!("waiting for {call}")));
        }
        Ok(collector)
    }
}

fn backend_names() -> PossibleValuesParser {
    let others = Backend::OTHERS.iter().map(|backend| PossibleValue::new(backend.name()));
    // OpenCL is always asked, and naming it does no harm.
    let opencl = PossibleValue::new(Backend::OpenCl.name()).hide(true);
    PossibleValuesParser::new(others.chain([PossibleValue::new("all"), opencl]))
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    match text.parse().map(Duration::try_from_secs_f64) {
        Ok(Ok(seconds)) if !seconds.is_zero() => Ok(seconds),
        _ => Err("expected a number of seconds above 0"),
    }
}
