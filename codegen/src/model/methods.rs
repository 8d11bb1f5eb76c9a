//! The safe method through which an object of opencl3 asks a command.

use super::commands::Parameter;
use super::ty::Type;
use crate::spec::CommandLine;
use heck::ToSnakeCase;
use serde::Serialize;

/// The handles that opencl3 has an object for: the C type, and the object's name in snake case.
const OBJECTS: &[(&str, &str)] = &[
    ("cl_command_buffer_khr", "command_buffer"),
    ("cl_command_queue", "command_queue"),
    ("cl_context", "context"),
    ("cl_device_id", "device"),
    ("cl_event", "event"),
    ("cl_kernel", "kernel"),
    ("cl_mem", "mem"),
    ("cl_platform_id", "platform"),
    ("cl_program", "program"),
    ("cl_sampler", "sampler"),
];

#[derive(Serialize)]
pub struct Method {
    pub name: String,
    /// The object that it is called on, then the other parameters.
    arguments: Vec<Argument>,
    is_unsafe: bool,
    takes_address: bool,
    takes_sub_group_input: bool,
    /// Whether it takes a second object, which must be checked against the first.
    takes_object: bool,
}

#[derive(Serialize)]
struct Argument {
    name: String,
    /// `object`, `number`, `flags`, or one of the kinds in `spec/commands.txt`.
    kind: &'static str,
    /// For an object, its name in snake case.
    object: Option<&'static str>,
    rust: String,
}

pub enum EntryPoint {
    Method(Method),
    /// The object's own `info()` asks it, or opencl3 has no object to ask.
    None,
    /// Nothing says what this parameter is.
    Unexplained(String),
}

fn object_of(parameter: &Parameter) -> Option<&'static str> {
    OBJECTS.iter().find(|(c_type, _)| *c_type == parameter.c_type).map(|(_, object)| *object)
}

/// `is_declared` tells whether the bindings have the bitfield with this C name.
pub fn entry_point(
    key_enum: &str,
    parameters: &[&Parameter],
    line: &CommandLine,
    is_declared: impl Fn(&str) -> bool,
) -> EntryPoint {
    let Some(receiver) = parameters.first().and_then(|first| object_of(first)) else {
        return EntryPoint::None;
    };
    let long_name = key_enum.to_snake_case();
    let short_name = long_name.strip_prefix(&format!("{receiver}_")).unwrap_or(&long_name);
    let name = line.method.as_deref().unwrap_or(short_name);
    if name == "info" {
        return EntryPoint::None;
    }
    let mut arguments = Vec::new();
    for parameter in parameters {
        let (object, mut rust) = (object_of(parameter), parameter.rust.clone());
        let kind = match (line.parameters.get(&parameter.c_name), &parameter.ty) {
            (Some(kind), _) => *kind,
            _ if object.is_some() => "object",
            (None, Type::Handle(_)) => return EntryPoint::Unexplained(parameter.c_name.clone()),
            (None, flags @ Type::Flags(_)) if is_declared(&parameter.c_type) => {
                rust = flags.rust();
                "flags"
            }
            _ => "number",
        };
        arguments.push(Argument { name: parameter.name.clone(), kind, object, rust });
    }
    let takes = |kind| arguments.iter().any(|argument| argument.kind == kind);
    EntryPoint::Method(Method {
        name: name.to_owned(),
        is_unsafe: takes("optional-image-description"),
        takes_address: takes("address"),
        takes_sub_group_input: takes("sub-group-input"),
        takes_object: arguments[1..].iter().any(|argument| argument.object.is_some()),
        arguments,
    })
}
