//! `-o`: what it does to the file that it is given.

use crate::rig::*;
use std::fs::{self, Permissions};
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::path::Path;

const NAME: &str = "NVIDIA H200\n";
const NOBODY: u32 = 65534;

fn write_to(rig: &Rig, name: &str) -> Run {
    rig.run(&["get", "name", "--sample", "-o", name])
}

fn read(rig: &Rig, name: &str) -> String {
    fs::read_to_string(rig.path(name)).unwrap()
}

fn set_mode(path: &Path, mode: u32) {
    fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
}

fn shell(rig: &Rig, script: &str) -> String {
    rig.run_program("sh", &["-c", &format!("g() {{ '{CLI}' \"$@\"; }}; {script}")]).exits(0)
}

#[test]
fn links_are_followed_even_to_a_file_that_is_not_there() {
    let rig = Rig::new();
    rig.file("dumps/old", "old");
    symlink("dumps/latest", rig.path("link")).unwrap();
    for target in ["old", "new"] {
        symlink(target, rig.path("dumps/latest")).unwrap();
        write_to(&rig, "link").exits(0);
        assert_eq!(read(&rig, &format!("dumps/{target}")), NAME);
        assert!(rig.path("link").is_symlink() && rig.path("dumps/latest").is_symlink());
        fs::remove_file(rig.path("dumps/latest")).unwrap();
    }
    symlink("circle", rig.path("circle")).unwrap();
    write_to(&rig, "circle").refuses("too many levels of symbolic links");
}

#[test]
fn a_hard_link_sees_the_new_contents() {
    let rig = Rig::new();
    fs::hard_link(rig.file("one", "a longer text than the new one"), rig.path("other")).unwrap();
    write_to(&rig, "one").exits(0);
    assert_eq!(read(&rig, "other"), NAME);
}

#[test]
fn the_mode_stays_and_a_new_file_follows_the_umask() {
    let rig = Rig::new();
    set_mode(&rig.file("old", ""), 0o604);
    shell(&rig, "umask 027; g --sample -o old; g --sample -o new");
    let mode = |name| rig.path(name).metadata().unwrap().mode() & 0o777;
    assert_eq!([mode("old"), mode("new")], [0o604, 0o640]);
}

#[test]
fn a_read_only_file_and_a_folder_are_refused() {
    let rig = Rig::new();
    set_mode(&rig.file("folder/kept", "keep"), 0o444);
    write_to(&rig, "folder/kept").refuses("cannot write folder/kept: the file is read-only");
    assert_eq!(read(&rig, "folder/kept"), "keep");
    write_to(&rig, "folder").refuses("cannot write folder");
    write_to(&rig, "absent/").refuses("cannot write absent/");
    assert_eq!(rig.path("folder").read_dir().unwrap().count(), 1);
}

#[test]
fn a_write_that_fails_leaves_the_old_file() {
    let rig = Rig::new();
    rig.file("folder/dump", "old");
    let script = "trap '' XFSZ; ulimit -f 1; g --sample --json -o folder/dump; echo $?";
    assert_eq!(shell(&rig, script), "2\n");
    assert_eq!(read(&rig, "folder/dump"), "old");
    assert_eq!(rig.path("folder").read_dir().unwrap().count(), 1);
}

#[test]
fn a_write_that_fails_leaves_a_hard_linked_file() {
    let rig = Rig::new();
    for old in ["old".to_owned(), "a longer old text\n".repeat(10_000)] {
        fs::hard_link(rig.file("dump", &old), rig.path("snapshot")).unwrap();
        let script = "trap '' XFSZ; ulimit -f 1; g --sample --json -o dump; echo $?";
        assert_eq!(shell(&rig, script), "2\n");
        assert!(read(&rig, "snapshot") == old);
        fs::remove_file(rig.path("snapshot")).unwrap();
    }
}

#[test]
fn only_a_result_replaces_the_file() {
    let rig = Rig::new();
    let old = rig.run(&words("--sample --json")).exits(0);
    let is_replaced = |command: &str| {
        rig.file("out", &old);
        rig.run(&words(&format!("{command} -o out")));
        read(&rig, "out") != old
    };
    for command in [
        "--from out --all --json --filter cpu",
        "--from out --format cts-list --filter cpu",
        "--format summary --from missing --from gone",
        "compare missing --format html",
        "compare out --json --filter cpu",
        "get name --from missing --from gone",
        "get name --from out --from out --filter cpu --json",
        "check --from missing --from gone",
        "check -q --from out",
        "diff out out --filter cpu",
    ] {
        assert!(!is_replaced(command), "{command}");
    }
    assert!(is_replaced("check cl_khr_fp16 --from out"));
    assert!(is_replaced("get name --from out --from missing"));
}

#[test]
fn a_pipe_is_written_through() {
    let rig = Rig::new();
    assert_eq!(shell(&rig, "mkfifo pipe; cat pipe & g get name --sample -o pipe; wait"), NAME);
    assert!(rig.path("pipe").metadata().unwrap().file_type().is_fifo());
}

#[test]
fn stdout_by_any_name_keeps_the_lines_around_it() {
    let rig = Rig::new();
    symlink("/dev/stdout", rig.path("link")).unwrap();
    for name in ["-", "/dev/stdout", "link", "/dev/fd/1"] {
        let script =
            format!("{{ echo earlier; g get name --sample -o {name}; echo later; }} > log");
        shell(&rig, &script);
        assert_eq!(read(&rig, "log"), format!("earlier\n{NAME}later\n"), "{name}");
    }
}

#[test]
#[ignore = "needs to be root, to act as two users"]
fn the_owner_stays_and_another_users_rights_are_respected() {
    let rig = Rig::new();
    let owner = |name| rig.path(name).metadata().map(|file| (file.uid(), file.gid())).unwrap();
    chown(rig.file("theirs", ""), Some(NOBODY), Some(NOBODY)).unwrap();
    write_to(&rig, "theirs").exits(0);
    assert_eq!(owner("theirs"), (NOBODY, NOBODY));

    // The build folder may be closed to that user.
    rig.run_program("cp", &[CLI, "cli"]).exits(0);
    let as_nobody = |name| {
        let mut command = rig.command(rig.path("cli"));
        command.args(["get", "name", "--sample", "-o", name]).uid(NOBODY).gid(NOBODY);
        rig.outcome(command.output().unwrap())
    };
    for (name, mode) in [("open/private", 0o644), ("open/shared", 0o666), ("closed/shared", 0o666)]
    {
        set_mode(&rig.file(name, "old"), mode);
    }
    set_mode(&rig.path(""), 0o755);
    set_mode(&rig.path("open"), 0o777);
    as_nobody("open/private").refuses("Permission denied");
    assert_eq!(read(&rig, "open/private"), "old");
    for name in ["open/shared", "closed/shared"] {
        as_nobody(name).exits(0);
        assert_eq!((read(&rig, name).as_str(), owner(name)), (NAME, (0, 0)));
    }
}
