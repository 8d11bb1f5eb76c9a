//! Misbehaviour on demand, for this repository's tests.
//!
//! A copy of the library reads the file of its own name plus `.faults`, so that each of several
//! copies in one process has its own. A line is `dump PATH`, or a place and what to do there.
//! Places are `load`, `platforms`, `devices`, `device-keys`, `context`, `unload` and keys' names.

use std::ffi::{CStr, OsString};
use std::sync::LazyLock;

static FILE: LazyLock<String> = LazyLock::new(|| {
    // SAFETY: `dladdr` succeeds for our own function, and leaves a C string as the name.
    let library = unsafe {
        let mut found: libc::Dl_info = std::mem::zeroed();
        libc::dladdr(at as *const _, &mut found);
        CStr::from_ptr(found.dli_fname).to_string_lossy()
    };
    format!("{library}.faults")
});

static LINES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let text = std::fs::read_to_string(&*FILE).unwrap_or_default();
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    lines.map(|(place, action)| (place.into(), action.into())).collect()
});

fn lines_for(place: &str) -> impl Iterator<Item = &'static str> {
    LINES.iter().filter(move |line| line.0 == place).map(|line| line.1.as_str())
}

pub fn dump() -> Option<OsString> {
    lines_for("dump").next().map(Into::into)
}

pub fn at(place: &str) {
    for action in lines_for(place) {
        // SAFETY: these calls take only constants. Ending the process is their purpose.
        unsafe {
            match action {
                "segfault" => {
                    libc::signal(libc::SIGSEGV, libc::SIG_DFL);
                    libc::raise(libc::SIGSEGV);
                }
                "abort" => libc::abort(),
                "exit" => libc::exit(0),
                "hang" => loop {
                    libc::signal(libc::SIGTERM, libc::SIG_IGN);
                    libc::signal(libc::SIGINT, libc::SIG_IGN);
                    libc::pause();
                },
                "print" => {
                    libc::puts(c"a banner \x1b[31mon stdout".as_ptr());
                    eprintln!("a warning on stderr");
                }
                "flood" => (0..100_000).for_each(|line| println!("line {line}")),
                "wedge" => {
                    std::fs::write(&*FILE, "load abort").expect("the test's folder is writable")
                }
                _ => panic!("no such fault: {action}"),
            }
        }
    }
}

#[cfg(target_os = "linux")]
mod hooks {
    extern "C" fn load() {
        super::at("load");
    }

    extern "C" fn unload() {
        super::at("unload");
    }

    #[used]
    #[unsafe(link_section = ".init_array")]
    static LOAD: extern "C" fn() = load;

    #[used]
    #[unsafe(link_section = ".fini_array")]
    static UNLOAD: extern "C" fn() = unload;
}
