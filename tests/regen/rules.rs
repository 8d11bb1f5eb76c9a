//! What an update of the miniature registry does by itself.

use super::project::{Project, XML};
use super::*;

fn without(name: &str) -> String {
    let name = format!("name=\"{name}\"");
    XML.lines().filter(|line| !line.contains(&name)).collect()
}

#[test]
fn a_removed_name_stays_deprecated_until_it_comes_back() {
    let project = Project::new();
    let fresh = project.tree();
    let xml = without("CL_DEVICE_PLACE_ACME").replace("CL_MOOD_EAGER", "CL_MOOD_KEEN");
    let report = project.regen_from(&xml, 0);
    assert_has(&report, "kept as deprecated: CL_DEVICE_PLACE_ACME");
    assert!(!report.contains("BREAKING"), "{report}");
    assert_has(&project.module("device"), "here\"]\n    pub fn place_acme");
    assert_has(&project.module("types"), "here\"]\n    pub const EAGER");
    assert_has(&project.module("types"), "\"CL_MOOD_KEEN\")]\n    pub const KEEN");
    assert_has(&project.regen(&[], 0), "up to date");

    project.regen_from(XML, 0);
    assert_eq!(project.module("device"), fresh[Path::new("generated/src/registry/device.rs")]);
}

#[test]
fn a_renamed_type_keeps_its_name_and_its_constants() {
    let project = Project::new();
    let report = project.regen_from(XML.replace("cl_device_moods", "cl_device_tempers"), 0);
    assert_has(&report, "kept as deprecated: cl_device_moods");
    assert!(!report.contains("BREAKING"), "{report}");
    assert_has(&project.module("device"), "fn moods(&self) -> Result<types::DeviceMoods>");
    assert_has(&project.module("types"), "pub const CALM");
}

#[test]
fn a_successor_with_another_number_leaves_the_old_rust_name_alone() {
    let project = Project::new();
    project.regen_from(with_key(XML, "CL_WINGS", 0x1004), 0);
    let report = project.regen_from(with_key(XML, "CL_DEVICE_WINGS", 0x1005), 0);
    assert!(!report.contains("BREAKING"), "{report}");
    assert_has(&project.module("device"), "    Wings = 0x1004");
    assert_has(&project.module("device"), "    DeviceWings = 0x1005");
}

#[test]
fn a_key_with_no_line_keeps_its_name_in_dumps() {
    let project = Project::new();
    let xml = with_key(XML, "CL_DEVICE_WINGS_OLD", 0x1004);
    project.regen_from(&xml, 0);
    let report = project.regen_from(with_key(&xml, "CL_DEVICE_WINGS", 0x1004), 0);
    assert!(!report.contains("BREAKING"), "{report}");
    assert_has(&project.module("device"), r#"name: "CL_DEVICE_WINGS_OLD""#);
}

#[test]
fn an_edit_that_drops_or_changes_a_public_name_is_reported() {
    let project = Project::new();
    write(&project.path("spec/types.txt"), "type cl_error_code values=ErrorCodes");
    let keys = project.read("spec/keys.txt").replace("char[]", "cl_uint");
    write(&project.path("spec/keys.txt"), keys);
    let report = project.regen(&[], 0);
    assert_has(&report, "warning: BREAKING: types::DeviceMoods::CALM (CL_MOOD_CALM) is gone");
    assert_has(&report, "warning: BREAKING: device.name() was `String`, and is now `u32`");
}

#[test]
fn tables_give_types_and_units_and_tell_properties_from_keys() {
    let project = Project::new();
    let xml = with_key(XML, "CL_DEVICE_WING_SIZE", 0x1004);
    let xml = with_key(&xml, "CL_DEVICE_HINT", 0x1005);
    let page = "|===\n| Info | Return Type | Description\n\
                | `CL_DEVICE_WING_{zwsp}SIZE` | {cl_DEVICE_shape_TYPE}[] | Sizes\n\
                in bytes. Not in bits.\n\
                |===\n|===\n| Property | Property Value | Description\n\
                | {CL_DEVICE_HINT_ANCHOR} | `cl_uint` | A hint.\n|===\n";
    let report = project.regen_from_checkout(&xml, page);
    assert_has(
        &project.read("spec/keys.txt"),
        "CL_DEVICE_WING_SIZE  cl_device_shape[]  unit=bytes\n",
    );
    assert_has(&report, "warning: guessed: CL_DEVICE_HINT is no key: checkout/api/page.asciidoc:8");
    assert!(!project.module("device").contains("HINT"));
}

#[test]
fn a_key_in_no_table_gets_a_guess_and_a_warning_or_stays_bytes() {
    let project = Project::new();
    let xml = with_key(XML, "CL_DEVICE_PET_NAME_ACME", 0x1004);
    let xml = with_key(&xml, "CL_DEVICE_WINGS_ACME", 0x1005);
    let report = project.regen_from_checkout(&xml, "");
    assert_has(&report, "guessed: CL_DEVICE_PET_NAME_ACME is a `char[]`, like CL_DEVICE_NAME");
    assert_has(&report, "warning: untyped: CL_DEVICE_WINGS_ACME");
    assert_has(&project.module("device"), "fn pet_name_acme(&self) -> Result<String>");
    assert_has(&project.regen_from_checkout(&xml, ""), "up to date");
}

#[test]
fn a_new_command_gets_a_prefix_and_regen_says_whether_it_is_asked() {
    let project = Project::new();
    let xml = with_command(&with_command(XML, "Wing", "cl_device_id"), "Nest", "void*");
    let report = project.regen_from(xml, 0);
    assert_has(&project.module("wing_acme"), "fn span_acme");
    assert_has(&report, "`--all` asks clGetWingInfoACME of the objects that it makes");
    assert_has(&project.module("raw"), r#"("clGetWingInfoACME", &[object])"#);
    assert_has(&report, "warning: new command: `--all` lists clGetNestInfoACME as not made");
    assert!(!project.module("raw").contains(r#"("clGetNestInfoACME", &["#));
}

#[test]
fn a_new_key_for_shared_memory_objects_is_pointed_out() {
    let project = Project::new();
    let xml = XML.replace("cl_device_id", "cl_mem");
    let xml = with_key(&xml, "CL_DEVICE_SURFACE", 0x1004).replace("acme_more", "acme_sharing");
    assert_has(&project.regen_from(xml, 0), "CL_DEVICE_SURFACE is about sharing");
}

#[test]
fn groups_are_read_from_both_of_the_proposed_forms() {
    let on_require = XML
        .replace(r#"comment="cl_device_info""#, r#"group="cl_device_info""#)
        .replace(r#"comment="cl_device_info - "#, r#"group="cl_device_info" comment=""#);
    let on_enums = XML
        .replace("<enums name=", "<enums group=")
        .replace(r#"group="enums.1000""#, "")
        .replace(r#"value="0x1"#, r#"group="cl_device_info" value="0x1"#)
        .replace(r#"comment="cl_device_info"#, r#"comment=""#);
    for xml in [on_require, on_enums] {
        assert_has(&Project::new().regen_from(xml, 0), "up to date");
    }
}

#[test]
fn a_name_that_only_lost_its_group_stays_as_it_was() {
    let project = Project::new();
    let code = || [project.module("device"), project.module("types")];
    let before = code();
    project.regen_from(
        XML.replace("<enums name=", "<enums new=")
            .replace(r#"comment="cl_device_info"#, r#"comment=""#),
        0,
    );
    assert_eq!(code(), before);
    assert_has(&project.regen(&[], 0), "up to date");
}

#[test]
fn a_revision_that_would_retire_many_names_is_refused_with_the_cause() {
    let project = Project::new();
    let many = (0..41).map(|n| format!(r#"<enum value="{n}" name="CL_MANY_{n}"/>"#));
    let block = format!("<enums>{}</enums><commands>", String::from_iter(many));
    project.regen_from(XML.replace("<commands>", &block), 0);
    let before = project.tree();
    let report = project.regen_from(XML, 2);
    assert_has(&report, "would retire 41 names");
    assert_has(&report, "<enum> for 41 of them, such as CL_MANY_0, ");
    assert_eq!(project.tree(), before);
    project.regen(&["--registry", "cl.xml", "--retire-many"], 0);
}

#[test]
fn a_new_command_gets_a_safe_method_once_its_parameters_are_known() {
    let project = Project::new();
    let xml = with_command(XML, "Wing", "cl_device_id");
    assert_has(
        &project.regen_from(&xml, 0),
        "safe method: `wing_info_acme` asks clGetWingInfoACME",
    );
    assert_has(&project.module("objects"), "fn wing_info_acme(&self)");

    let xml = with_command(&xml, "Nest", "cl_device_id <name>device</name></param><param>void*");
    assert_has(&project.regen_from(&xml, 0), "no safe method until spec/commands.txt says");
    assert!(!project.module("objects").contains("nest_info_acme"));
    let commands = project.read("spec/commands.txt");
    let commands = commands.replace("cl_nest_info_acme", "cl_nest_info_acme address=object");
    write(&project.path("spec/commands.txt"), commands);
    project.regen(&[], 0);
    assert_has(&project.module("objects"), "object: *const T");
}
