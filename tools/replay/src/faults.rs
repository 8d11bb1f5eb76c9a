//! Misbehaviour on demand, for this repository's tests.
//!
//! A copy of the library reads the file of its own name plus `.faults`, so that each of several
//! copies in one process has its own. A line is `dump PATH`, or a place and what to do there.
//! Places are `load`, `platforms`, `devices`, `device-keys`, `context`, `unload` and keys' names.
//! On Unix, the action `run COMMAND` starts a shell and waits for it.

use std::ffi::OsString;
use std::sync::LazyLock;

static FILE: LazyLock<String> = LazyLock::new(|| format!("{}.faults", system::own_path()));

static LINES: LazyLock<Vec<(String, String)>> = LazyLock::new(|| {
    let text = std::fs::read_to_string(&*FILE).unwrap_or_default();
    let lines = text.lines().filter_map(|line| line.split_once(' '));
    lines.map(|(place, action)| (place.into(), action.into())).collect()
});

fn lines_for(place: &str) -> impl Iterator<Item = &'static str> {
    LINES.iter().filter(move |line| line.0 == place).map(|line| line.1.as_str())
}

/// The rest of the first line that starts with the word `name`.
pub fn setting(name: &str) -> Option<&'static str> {
    lines_for(name).next()
}

pub fn dump() -> Option<OsString> {
    setting("dump").map(Into::into)
}

pub fn at(place: &str) {
    for action in lines_for(place) {
        // SAFETY: these calls take only constants. Ending the process is their purpose.
        unsafe {
            match action {
                "segfault" => system::segfault(),
                "abort" => std::process::abort(),
                "exit" => libc::exit(0),
                "hang" => loop {
                    libc::signal(libc::SIGTERM, libc::SIG_IGN);
                    libc::signal(libc::SIGINT, libc::SIG_IGN);
                    std::thread::sleep(std::time::Duration::from_secs(3600));
                },
                "print" => {
                    libc::puts(c"a banner \x1b[31mon stdout".as_ptr());
                    eprintln!("a warning on stderr");
                }
                "flood" => (0..100_000).for_each(|line| println!("line {line}")),
                "wedge" => {
                    std::fs::write(&*FILE, "load abort").expect("the test's folder is writable")
                }
                _ => system::act(action),
            }
        }
    }
}

#[cfg(unix)]
mod system {
    use std::process::Command;
    use std::thread;

    pub fn own_path() -> String {
        // SAFETY: `dladdr` succeeds for our own function, and leaves a C string as the name.
        unsafe {
            let mut found: libc::Dl_info = std::mem::zeroed();
            libc::dladdr(own_path as *const _, &mut found);
            std::ffi::CStr::from_ptr(found.dli_fname).to_string_lossy().into_owned()
        }
    }

    pub fn segfault() {
        // SAFETY: these calls take only constants.
        unsafe {
            libc::signal(libc::SIGSEGV, libc::SIG_DFL);
            libc::raise(libc::SIGSEGV);
        }
    }

    /// The actions that only Unix has.
    pub fn act(action: &str) {
        if let Some(command) = action.strip_prefix("run ") {
            Command::new("sh").args(["-c", command]).status().expect("there is a shell");
            return;
        }
        match action {
            // SAFETY: it takes no arguments.
            "read-stdin" => _ = unsafe { libc::getchar() },
            // SAFETY: nothing of this library uses that descriptor.
            "close-stdin" => _ = unsafe { libc::close(0) },
            "lock-stdout" => lock_stdout_for_good(),
            "crash-when-told" => _ = thread::spawn(crash_when_told),
            _ => panic!("no such fault: {action}"),
        }
    }

    fn lock_stdout_for_good() {
        unsafe extern "C" {
            #[cfg_attr(target_vendor = "apple", link_name = "__stdoutp")]
            static stdout: *mut libc::FILE;
            fn ftrylockfile(stream: *mut libc::FILE) -> i32;
        }
        // SAFETY: it is C's own stream. The thread ends while it holds the lock.
        thread::spawn(|| unsafe { ftrylockfile(stdout) }).join().expect("it does not panic");
    }

    /// Crashes once a file called `crash` appears.
    fn crash_when_told() {
        while std::fs::remove_file("crash").is_err() {
            thread::sleep(std::time::Duration::from_millis(5));
        }
        // SAFETY: the first page is never mapped, so this changes no memory.
        unsafe { std::ptr::dangling_mut::<u8>().write_volatile(0) };
    }
}

#[cfg(windows)]
mod system {
    use std::sync::atomic::{AtomicUsize, Ordering};

    const PROCESS_DETACH: u32 = 0;
    const PROCESS_ATTACH: u32 = 1;

    static MODULE: AtomicUsize = AtomicUsize::new(0);

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn GetModuleFileNameW(module: usize, path: *mut u16, room: u32) -> u32;
    }

    #[unsafe(no_mangle)]
    extern "system" fn DllMain(module: usize, reason: u32, _reserved: usize) -> i32 {
        MODULE.store(module, Ordering::Relaxed);
        match reason {
            PROCESS_ATTACH => super::at("load"),
            PROCESS_DETACH => super::at("unload"),
            _ => {}
        }
        1
    }

    pub fn own_path() -> String {
        let (module, mut path) = (MODULE.load(Ordering::Relaxed), [0; 1024]);
        // SAFETY: the buffer is as long as the call is told.
        let length = unsafe { GetModuleFileNameW(module, path.as_mut_ptr(), path.len() as u32) };
        String::from_utf16_lossy(&path[..length as usize])
    }

    pub fn act(action: &str) {
        panic!("no such fault: {action}");
    }

    /// `raise` would only exit here, with no exception.
    pub fn segfault() {
        // SAFETY: the first page is never mapped, so this changes no memory.
        unsafe { std::ptr::dangling_mut::<u8>().write_volatile(0) };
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
