//! The public surface, so that a break shows in review. Key enums have their numbers there.

use std::path::Path;
use std::process::Command;

#[test]
#[ignore = "needs the toolchain whose rustdoc JSON `public-api` reads"]
fn public_api() {
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("api");
    for package in ["cl-info", "cl-inventory"] {
        let mut rustdoc = Command::new(env!("CARGO"));
        rustdoc
            .args([
                "rustdoc",
                "--quiet",
                "--lib",
                "--all-features",
                "--package",
                package,
                "--target-dir",
            ])
            .arg(&target);
        rustdoc
            .args(["--", "-Zunstable-options", "--output-format=json"])
            .env("RUSTC_BOOTSTRAP", "1");
        assert!(rustdoc.status().unwrap().success());
        let json = target.join(format!("doc/{}.json", package.replace('-', "_")));
        let builder = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true);
        let api =
            builder.omit_auto_trait_impls(true).omit_auto_derived_impls(true).build().unwrap();
        insta::assert_snapshot!(package, api);
    }
}
