//! Typed keys, and the view through which they are asked.

use crate::decode::{Cell, is_zero};
#[cfg(feature = "live")]
use crate::live::Call;
use crate::primitives::stand_in;
use crate::{
    Abi, Command, Decode, Error, ErrorKind, KeyInfo, Malformed, Result, Type, Value, Width,
};
use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

/// The enum of one command's keys, such as [`DeviceInfo`](crate::DeviceInfo). It is also `Debug`,
/// `Display`, `Ord` and `Hash`. This one bound serves code that works with any command:
///
/// ```
/// use cl_info::{Info, Query, Source};
///
/// fn print_all<Q: Query>(info: &Info<Q, impl Source>) {
///     for &key in Q::ALL {
///         if let Ok(value) = info.value(key) {
///             println!("{key} {value}");
///         }
///     }
/// }
/// ```
pub trait Query: Copy + Sealed + 'static {
    /// The command, with the table of its keys.
    const COMMAND: &'static Command;

    /// Every key once, by number.
    const ALL: &'static [Self];

    /// This key's row of the table.
    fn info(self) -> &'static KeyInfo;
}

/// Keeps other crates from implementing [`Query`], and gives generic code these bounds for free.
pub trait Sealed: Call + fmt::Debug + fmt::Display + Ord + Hash + Send + Sync {}

/// Without live queries, a command needs no C signature.
#[cfg(not(feature = "live"))]
pub trait Call {}

#[cfg(not(feature = "live"))]
impl<Q> Call for Q {}

/// A key of the command `Q`, whose value is a `T`. Only an [`Info`] for `Q` takes it:
///
/// ```compile_fail,E0308
/// fn ask(device: cl_info::Info<cl_info::DeviceInfo, impl cl_info::Source>) {
///     device.get(cl_info::platform::NAME);
/// }
/// ```
pub struct Key<Q, T> {
    info: &'static KeyInfo,
    /// Its type, if it is an unsigned number that can be asked with no check. The table is read at
    /// run time but this is a constant, which keeps the usual getter as fast as a bare call.
    number: Option<&'static Type>,
    types: PhantomData<fn(Q) -> T>,
}

impl<Q, T> Key<Q, T> {
    pub(crate) const fn new(command: &Command, id: u32) -> Self {
        let info = command.key(id).expect("a key and its row are generated together");
        let number = match info.ty {
            _ if info.need.is_some() || info.input.is_some() || info.gate.is_some() => None,
            Type::Unsigned(Width::Bits32) => Some(&Type::Unsigned(Width::Bits32)),
            Type::Unsigned(Width::Bits64) => Some(&Type::Unsigned(Width::Bits64)),
            Type::Unsigned(Width::Pointer) => Some(&Type::Unsigned(Width::Pointer)),
            _ => None,
        };
        Self { info, number, types: PhantomData }
    }

    /// Its row of the table.
    pub fn info(self) -> &'static KeyInfo {
        self.info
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
        f.pad(self.info.name())
    }
}

/// Where one object's answers come from: a driver, a recording or a fake.
pub trait Source {
    /// Hands the bytes of an answer to `read`.
    ///
    /// No pointer in them is followed. A `char*[]` comes as its strings, each with its terminator,
    /// and `CL_PROGRAM_BINARIES` as its binaries, each after its size as a `cl_ulong`.
    fn answer<T>(&self, key: &KeyInfo, read: impl FnOnce(&[u8]) -> T) -> Result<T, ErrorKind>;

    /// [`Self::answer`] for a key that needs no check, and whose size the caller knows.
    #[doc(hidden)]
    #[inline]
    fn answer_number<T>(
        &self,
        key: &KeyInfo,
        _size: Option<usize>,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, ErrorKind> {
        self.answer(key, read)
    }

    /// The host that the bytes come from.
    fn abi(&self) -> Abi {
        Abi::NATIVE
    }

    /// The key's value, if the source keeps values. It is used where it has a [`Value::Reference`],
    /// which no bytes can hold.
    #[inline]
    fn recorded(&self, _key: &KeyInfo) -> Option<&Value> {
        None
    }
}

/// One object's answers to the command `Q`. It has a method for each key.
///
/// The methods are listed below by command, and each command's module, such as
/// [`device`](crate::device), lists its keys alone.
///
/// `Display` asks every key, and gives a line for each. With the feature `serde`, `Serialize` gives
/// the maps `info`, `errors` and `not_asked`, each by the keys' C names.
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
    #[inline]
    pub fn get<T: Decode>(&self, key: Key<Q, T>) -> Result<T> {
        let Some(ty) = key.number else { return self.decode(key.info) };
        let abi = self.source.abi();
        let answer = self.source.answer_number(
            key.info,
            ty.size(abi),
            #[inline(always)]
            |bytes| T::decode(Cell::new(ty, bytes, abi)),
        );
        Self::settle(key.info, answer)
    }

    /// The value of any key, for code that walks them all.
    pub fn value(&self, key: Q) -> Result<Value> {
        let key = key.info();
        if let Some(value) = self.with_references(key) {
            return Ok(value.clone());
        }
        self.read(key, |bytes| key.decode_whole(bytes, self.source.abi()))
    }

    /// Each key with its value, by number.
    pub fn iter(&self) -> impl Iterator<Item = (Q, Result<Value>)> {
        Q::ALL.iter().map(|&key| (key, self.value(key)))
    }

    pub(crate) fn items(&self, key: Key<Q, String>) -> Result<Vec<String>> {
        let text = self.get(key)?;
        Ok(key.info.split(&text).into_iter().flatten().map(str::to_owned).collect())
    }

    /// The bytes of any key, even one that the registry lacks. They are empty where the driver
    /// says that they mean nothing, as for a LUID that is not valid. A number that is known to do
    /// harm when it is asked gives [`ErrorKind::Unsupported`], and no driver is called.
    pub fn bytes(&self, id: u32) -> Result<Vec<u8>> {
        let unknown = KeyInfo { id, ..KeyInfo::BLANK };
        if Q::COMMAND.forbidden.contains(&id) {
            return Err(Self::error(&unknown, ErrorKind::Unsupported));
        }
        self.read(Q::COMMAND.key(id).unwrap_or(&unknown), |bytes| Ok(bytes.to_vec()))
    }

    #[inline]
    fn decode<T: Decode>(&self, key: &KeyInfo) -> Result<T> {
        let abi = self.source.abi();
        // A recording has only the sizes of a program's binaries, and nothing can stand for them.
        if let Some(value) = self.with_references(key)
            && !matches!(key.ty, Type::Binaries)
            && let Some(bytes) = key.encode(value, abi, |name| Some(stand_in(name)))
        {
            let decoded = T::decode(Cell::new(key.ty, &bytes, abi).recorded());
            return decoded.map_err(|malformed| Self::error(key, malformed.into()));
        }
        self.read(key, |bytes| T::decode(Cell::new(key.ty, bytes, abi)))
    }

    #[inline]
    fn with_references(&self, key: &KeyInfo) -> Option<&Value> {
        self.source.recorded(key).filter(|value| value.has_reference())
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
        Self::settle(key, answer)
    }

    #[inline(always)]
    fn settle<T>(key: &KeyInfo, answer: Result<Result<T, Malformed>, ErrorKind>) -> Result<T> {
        match answer {
            Ok(Ok(value)) => Ok(value),
            Ok(Err(malformed)) => Err(Self::error(key, malformed.into())),
            Err(kind) => Err(Self::error(key, kind)),
        }
    }

    #[cold]
    fn is_set(&self, id: u32) -> bool {
        let Some(key) = Q::COMMAND.key(id) else { return false };
        self.source.answer(key, is_zero) == Ok(false)
    }

    fn error(key: &KeyInfo, kind: ErrorKind) -> Error {
        Error { command: Q::COMMAND, id: key.id(), kind }
    }
}
