//! The file that `CL_REPLAY` names, and its answers as the bytes that a driver gives.

use crate::faults;
use crate::protocol::{Id, Result};
use cl_info::types::ErrorCode;
use cl_info::{Abi, KeyInfo, Value};
use cl_machine::{Answer, Failure, Inventory};
use std::collections::BTreeSet;
use std::ffi::CString;
use std::sync::{Mutex, PoisonError};

pub fn open() -> std::result::Result<Inventory, String> {
    let path = faults::dump().or_else(|| std::env::var_os("CL_REPLAY"));
    let path = path.filter(|path| !path.is_empty());
    Inventory::open(path.ok_or("set CL_REPLAY to a dump from `clinfo-gen --json`, or a report")?)
        .map_err(|error| error.to_string())
}

/// `resolve` gives the handle that a reference names.
pub fn bytes(key: &KeyInfo, answer: &Answer, resolve: impl Fn(&str) -> Id) -> Result<Vec<u8>> {
    match (answer.value(), answer.raw()) {
        (Ok(Value::List(strings)), _) if is_list_of_pointers(key) => {
            Ok(strings.iter().flat_map(|text| lasting(text).to_ne_bytes()).collect())
        }
        // Bytes from another kind of host may read otherwise here.
        (value, Some(raw))
            if value.is_err() || key.decode(raw, Abi::NATIVE).ok().as_ref() == value.ok() =>
        {
            Ok(raw.to_vec())
        }
        (Ok(value), _) => {
            let bytes = key.encode(value, Abi::NATIVE, |name| Some(resolve(name) as u64));
            // A 64-bit size may not fit here.
            bytes.ok_or(ErrorCode::OUT_OF_RESOURCES)
        }
        (Err(failure), _) => Err(code_for(failure)),
    }
}

/// Whether a driver answers it with the addresses of strings.
pub fn is_list_of_pointers(key: &KeyInfo) -> bool {
    key.c_type() == Some("char*[]")
}

/// A recorded crash, stall or malformed answer has no code of its own.
pub fn code_for(failure: &Failure) -> ErrorCode {
    failure.code().unwrap_or(ErrorCode::OUT_OF_RESOURCES)
}

/// The address of a C string with this text, which stays valid for the life of the process.
fn lasting(text: &Value) -> usize {
    static STRINGS: Mutex<BTreeSet<CString>> = Mutex::new(BTreeSet::new());
    let text = if let Value::Text(text) = text { text.as_str() } else { "" };
    let text = CString::new(text).unwrap_or_default();
    let mut strings = STRINGS.lock().unwrap_or_else(PoisonError::into_inner);
    strings.insert(text.clone());
    strings.get(&text).map_or(0, |kept| kept.as_ptr() as usize)
}
