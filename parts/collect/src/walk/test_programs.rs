//! Building the test's programs, with one compilation for each kind of device.
//!
//! The first device of a kind compiles the source, and the others load its binary. A device that
//! cannot load it compiles for itself, so sharing never makes a build fail.

use super::session::{Session, Tracked};
use crate::event::{Event, Owner, Place};
use crate::ffi::{Context, Program};
use cl_info::device;
use cl_machine::{FailedCall, Kind};
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// What decides a binary.
#[derive(PartialEq, Eq, Hash)]
struct Compilation {
    platform: usize,
    device_name: String,
    driver_version: String,
    source: String,
}

/// It is set once the first device has tried, to `None` if that gave no binary.
type Binary = OnceLock<Option<Vec<u8>>>;

pub struct TestPrograms {
    /// A driver's cache would hide a broken compiler, so this makes the sources differ in every run.
    pub salt: u32,
    /// The devices that are tested.
    places: Vec<Place>,
    binaries: Mutex<HashMap<Compilation, Arc<Binary>>>,
}

impl TestPrograms {
    pub fn new(places: Vec<Place>) -> Self {
        Self { salt: RandomState::new().hash_one(()) as u32, places, binaries: Mutex::default() }
    }

    pub fn build<'a>(
        &self,
        session: &Session<'a>,
        owner: Owner,
        context: &Context,
        source: &str,
    ) -> Result<Tracked<'a, Program>, FailedCall> {
        let compile = || {
            let program = session.program(owner, context, source)?;
            session.build(owner, &program, c"")?;
            Ok(program)
        };
        let Some(shared) = self.shared_binary(session, source) else { return compile() };

        session.reporter.report(Event::Waiting(session.place));
        let mut compiled_here = None;
        let binary = shared.get_or_init(|| {
            let program = compiled_here.insert(compile()).as_ref().ok()?;
            binary_of(session, program)
        });
        if let Some(outcome) = compiled_here {
            return outcome;
        }
        let loaded = binary.as_ref().and_then(|binary| load(session, owner, context, binary));
        loaded.map_or_else(compile, Ok)
    }

    /// `None` if no other device can be known to be of the same kind.
    fn shared_binary(&self, session: &Session, source: &str) -> Option<Arc<Binary>> {
        let platform = session.place.platform;
        self.places.iter().filter(|place| place.platform == platform).nth(1)?;
        let compilation = Compilation {
            platform,
            device_name: session.device_says(device::NAME)?,
            driver_version: session.device_says(device::DRIVER_VERSION)?,
            source: source.into(),
        };
        let mut binaries = self.binaries.lock().unwrap_or_else(PoisonError::into_inner);
        Some(binaries.entry(compilation).or_default().clone())
    }
}

fn binary_of(session: &Session, program: &Program) -> Option<Vec<u8>> {
    // A kernel can run without this answer, so a crash here is not the test's.
    let owner = Owner::Object(session.place, Kind::Program);
    let ask = || Ok(program.info().binaries().ok());
    let binaries = session.call(owner, "clGetProgramInfo", ask).ok().flatten()?;
    binaries.into_iter().find(|binary| !binary.is_empty())
}

fn load<'a>(
    session: &Session<'a>,
    owner: Owner,
    context: &Context,
    binary: &[u8],
) -> Option<Tracked<'a, Program>> {
    let make = || Program::from_binary(context, binary);
    let program = session.create(owner, "clCreateProgramWithBinary", make).ok()?;
    session.build(owner, &program, c"").ok()?;
    Some(program)
}
