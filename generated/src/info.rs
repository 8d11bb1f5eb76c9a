//! Typed keys, and the view through which they are asked.

use crate::decode::Cell;
use crate::{Abi, Command, Decode, Error, ErrorKind, KeyInfo, Malformed, Result, Value};
use std::fmt;
use std::marker::PhantomData;

/// The enum of one command's keys, such as [`DeviceInfo`](crate::DeviceInfo).
pub trait Query: Copy + Sealed + 'static {
    /// The command, with the table of its keys.
    const COMMAND: &'static Command;

    /// This key's row of the table.
    fn info(self) -> &'static KeyInfo;
}

pub trait Sealed {}

/// A key of the command `Q`, whose value is a `T`. Only an [`Info`] for `Q` takes it:
///
/// ```compile_fail,E0308
/// # fn ask(device: cl_info::opencl3::device::Device) {
/// # use cl_info::InfoExt;
/// device.info().get(cl_info::platform::NAME);
/// # }
/// ```
pub struct Key<Q, T>(&'static KeyInfo, PhantomData<fn(Q) -> T>);

impl<Q, T> Key<Q, T> {
    pub(crate) const fn new(info: &'static KeyInfo) -> Self {
        Self(info, PhantomData)
    }

    /// Its row of the table.
    pub fn info(self) -> &'static KeyInfo {
        self.0
    }
}

impl<Q, T> Clone for Key<Q, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<Q, T> Copy for Key<Q, T> {}

impl<Q, T> fmt::Debug for Key<Q, T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.0.name())
    }
}

/// Where one object's answers come from: a driver, a recording or a fake.
pub trait Source {
    /// Hands the bytes of an answer to `read`.
    ///
    /// No pointer in them is followed. A `char*[]` comes as its strings, each with its terminator,
    /// and `CL_PROGRAM_BINARIES` as its binaries, each after its size as a `cl_ulong`.
    fn answer<T>(&self, key: &KeyInfo, read: impl FnOnce(&[u8]) -> T) -> Result<T, ErrorKind>;

    /// The host that the bytes come from.
    fn abi(&self) -> Abi {
        Abi::NATIVE
    }
}

/// One object's answers to the command `Q`. It has a method for each key.
#[derive(Debug, Clone, Copy)]
pub struct Info<Q, S> {
    pub(crate) source: S,
    command: PhantomData<Q>,
}

impl<Q: Query, S: Source> Info<Q, S> {
    /// A view of recorded or made-up answers.
    pub fn new(source: S) -> Self {
        let command = PhantomData;
        Self { source, command }
    }

    /// The value of a typed key, such as [`device::NAME`](crate::device::NAME).
    pub fn get<T: Decode>(&self, key: Key<Q, T>) -> Result<T> {
        self.decode(key.0)
    }

    /// The value of any key, for code that walks them all.
    pub fn value(&self, key: Q) -> Result<Value> {
        let key = key.info();
        self.read(key, |bytes| key.decode(bytes, self.source.abi()))
    }

    /// The bytes of any key, even one that the registry lacks. They are empty where the driver
    /// says that they mean nothing, as for a LUID that is not valid.
    pub fn bytes(&self, id: u32) -> Result<Vec<u8>> {
        let unknown = KeyInfo::new(id, "", "");
        self.read(Q::COMMAND.key(id).unwrap_or(&unknown), |bytes| Ok(bytes.to_vec()))
    }

    #[inline]
    fn decode<T: Decode>(&self, key: &KeyInfo) -> Result<T> {
        self.read(key, |bytes| T::decode(Cell::new(key.ty, bytes, self.source.abi())))
    }

    #[inline(always)]
    fn read<T>(
        &self,
        key: &KeyInfo,
        decode: impl FnOnce(&[u8]) -> Result<T, Malformed>,
    ) -> Result<T> {
        let is_void = key.gate.is_some_and(|gate| !self.is_set(gate));
        let answer = self.source.answer(
            key,
            #[inline(always)]
            |bytes| decode(if is_void { &[] } else { bytes }),
        );
        let (command, id) = (Q::COMMAND, key.id());
        answer.and_then(|decoded| Ok(decoded?)).map_err(|kind| Error { command, id, kind })
    }

    #[cold]
    fn is_set(&self, id: u32) -> bool {
        let is_true = |bytes: &[u8]| bytes.iter().any(|&byte| byte != 0);
        let key = Q::COMMAND.key(id);
        key.is_some_and(|key| self.source.answer(key, is_true) == Ok(true))
    }
}
