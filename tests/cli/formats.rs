//! What each format prints.

use crate::machines::*;
use crate::rig::*;
use insta::assert_snapshot;

#[test]
fn overview() {
    assert_snapshot!(from(&recorded(&["nvidia-h200", "mesa-clover"]), &[]));
}

#[test]
fn listing() {
    assert_snapshot!(from(&recorded(&["oclgrind"]), &["--all"]));
}

#[test]
fn listing_of_objects() {
    assert_snapshot!(Rig::new().run(&[
        "--sample",
        "--all",
        "--only",
        "queue,image_formats,pipe,program,profiling"
    ]));
}
