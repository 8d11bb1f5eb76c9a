//! The signatures of the C functions in `spec/functions.txt`.

use super::{names, types};
use crate::facts::Facts;
use crate::input::{Place, Result};
use crate::spec::Spec;
use serde::Serialize;

#[derive(Serialize)]
pub struct Function {
    name: String,
    /// An expression of `Option<usize>`.
    slot: String,
    /// Each as `name: type`.
    parameters: Vec<String>,
    returns: Option<String>,
}

pub fn resolve(facts: &Facts, spec: &Spec) -> Result<Vec<Function>> {
    let mut functions = Vec::new();
    for (name, line) in &spec.functions {
        let Some(signature) = facts.functions.get(name) else {
            let cause = format!("the registry has no {name}; spec/extra-facts.txt can supply it");
            return Err(line.at.error(cause));
        };
        let mut parameters = Vec::new();
        for parameter in &signature.parameters {
            let ty = rust_type(&parameter.c_type, &line.at, facts, spec)?;
            parameters.push(format!("{}: {ty}", names::field(&parameter.name)));
        }
        let returns = match signature.returns.as_str() {
            "void" => None,
            c_type => Some(rust_type(c_type, &line.at, facts, spec)?),
        };
        let slot = format!("{:?}", line.slot);
        functions.push(Function { name: name.clone(), slot, parameters, returns });
    }
    Ok(functions)
}

/// A type such as `const cl_device_id*`, as Rust passes it to C.
fn rust_type(c_type: &str, at: &Place, facts: &Facts, spec: &Spec) -> Result<String> {
    let (pointer, unqualified) = match c_type.strip_prefix("const ") {
        Some(rest) => ("*const ", rest),
        None => ("*mut ", c_type),
    };
    let base = unqualified.trim_end_matches('*');
    let stars = unqualified.len() - base.len();
    let scalar = match base {
        "char" => Some("c_char".to_owned()),
        _ => types::peek(base, at, facts, spec).ok().and_then(|ty| ty.abi()),
    };
    match scalar {
        Some(scalar) => Ok(pointer.repeat(stars) + &scalar),
        // What lies behind a pointer to a struct is the caller's to lay out.
        None if stars > 0 => Ok(pointer.repeat(stars) + "c_void"),
        None => Err(at.error(format!("a `{c_type}` cannot be passed by value"))),
    }
}
