//! Stand-ins for `libcuda.so.1` and `libze_loader.so.1`, for this repository's tests.
//!
//! Each function's name is a place for `faults`. The file of faults also takes `gpus COUNT`, and
//! `FUNCTION-returns CODE` to make a function fail.

mod cuda;
mod level_zero;

use crate::faults;

fn number(setting: &str) -> Option<u32> {
    Some(faults::setting(setting)?.parse().expect("the setting is a decimal number"))
}

fn gpu_count() -> u32 {
    number("gpus").unwrap_or(1)
}

/// Runs `answer`, unless the test wants `function` to fail. Returns the function's result code.
fn serve(function: &str, answer: impl FnOnce()) -> u32 {
    faults::at(function);
    let code = number(&format!("{function}-returns")).unwrap_or(0);
    if code == 0 {
        answer();
    }
    code
}
