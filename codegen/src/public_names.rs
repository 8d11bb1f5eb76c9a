//! `spec/public-names.txt`: what programs can name in the bindings, so that no loss goes unsaid.

use crate::input::{Input, Result};
use crate::line;
use crate::model::{Command, Model};
use std::collections::{BTreeMap, BTreeSet};

/// Items by their Rust path.
#[derive(Default)]
pub struct PublicNames(pub BTreeMap<String, Item>);

pub struct Item {
    pub c_name: String,
    /// What else a program relies on, such as a type or a number.
    pub definition: String,
    pub deprecated: bool,
}

impl PublicNames {
    pub fn of(model: &Model) -> Self {
        let mut names = Self::default();
        for command in &model.commands {
            names.add_command(command);
        }
        for named in &model.named {
            let path = format!("types::{}", named.name);
            for value in named.values.iter().filter(|value| value.has_constant) {
                let path = format!("{path}::{}", value.name);
                names.add(path, &value.c_name, &value.literal, value.retired);
            }
            names.add(path, &named.c_name, &named.base.rust(), named.retired);
        }
        for layout in &model.structs {
            let path = format!("types::{}", layout.name);
            for field in &layout.fields {
                if let Some(name) = &field.name {
                    names.add(format!("{path}.{name}"), &field.c_name, &field.ty.rust(), false);
                }
            }
            for value in layout.values.iter().filter(|value| value.has_constant) {
                let path = format!("{path}::{}", value.name);
                names.add(path, &value.c_name, &value.literal, value.retired);
            }
            names.add(path, &layout.c_name, "struct", layout.retired);
        }
        names
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any item stands for this C name.
    pub fn has(&self, c_name: &str) -> bool {
        self.0.values().any(|item| item.c_name == c_name)
    }

    /// The first name of each key, which is in the definition of its variants.
    pub fn dump_names(&self) -> BTreeSet<String> {
        let words = self.0.values().flat_map(|item| item.definition.split(' '));
        words.filter(|word| word.starts_with("CL_")).map(str::to_owned).collect()
    }

    fn add_command(&mut self, command: &Command) {
        let Command { module, key_enum, .. } = command;
        let parameters = command.subject.iter().chain(&command.input);
        let parameters: Vec<_> = parameters.map(|parameter| parameter.rust.as_str()).collect();
        let signature = format!("fn({})", parameters.join(", "));
        self.add(module.clone(), &command.c_name, &signature, command.retired);
        if let Some(method) = &command.method {
            let path = format!("InfoExt::{}", method.name);
            self.add(path, &command.c_name, key_enum, command.retired);
        }
        for key in &command.keys {
            let rust_type = key.ty.as_ref().map_or("Vec<u8>".into(), |ty| ty.rust());
            // Dumps use the first name, so a key that gets another first name has changed.
            let number = format!("{} {}", key.id, key.names[0].c_name);
            for name in &key.names {
                let (c_name, retired) = (&name.c_name, name.retired);
                self.add(format!("{key_enum}::{}", name.variant), c_name, &number, retired);
                if key.ty.is_some() {
                    self.add(format!("{module}::{}", name.constant), c_name, &rust_type, retired);
                }
                if let Some(method) = name.list_method.as_ref().filter(|_| command.is_query) {
                    self.add(format!("{module}.{method}()"), c_name, "Vec<String>", retired);
                }
                if command.is_query {
                    self.add(format!("{module}.{}()", name.method), c_name, &rust_type, retired);
                }
            }
        }
    }

    fn add(&mut self, path: String, c_name: &str, definition: &str, deprecated: bool) {
        let definition = definition.replace("crate::", "");
        self.0.insert(path, Item { c_name: c_name.to_owned(), definition, deprecated });
    }

    pub fn parse(file: &Input) -> Result<Self> {
        let mut names = Self::default();
        line::for_each(file, |line| {
            let path = line.word("the path")?;
            let c_name = line.name("the C name")?;
            let deprecated = line.flag("deprecated");
            names.add(path, &c_name, &line.rest().join(" "), deprecated);
            Ok(())
        })?;
        Ok(names)
    }

    pub fn to_text(&self) -> String {
        let mut text = String::new();
        for (path, item) in &self.0 {
            let mark = if item.deprecated { " deprecated" } else { "" };
            text += &format!("{path} {} {}{mark}\n", item.c_name, item.definition);
        }
        text
    }
}
