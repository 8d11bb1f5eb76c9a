//! Hiding the words of a driver's message that are plainly a network address or a secret.

use std::net::{Ipv4Addr, Ipv6Addr};

const ADDRESS: &str = "(address)";
const SECRET: &str = "(secret)";

/// How the label of a secret ends, in lower case.
const SECRET_LABELS: [&str; 12] = [
    "pwd",
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "key",
    "credential",
    "credentials",
    "auth",
    "authorization",
    "serial",
];
/// How the tokens of well-known services start.
const TOKEN_PREFIXES: [&str; 10] =
    ["AKIA", "ASIA", "eyJ", "ghp_", "gho_", "github_pat_", "glpat-", "hf_", "sk-", "xox"];
const SHORTEST_TOKEN: usize = 16;

const PRIVATE_DOMAINS: [&str; 7] =
    ["local", "localdomain", "internal", "intranet", "lan", "corp", "cluster"];
const PUBLIC_DOMAINS: &str =
    "com org net edu gov mil io eu uk de fr ch it es nl se fi cn jp kr ca au in ru br";

pub fn hide(text: &str) -> String {
    // A whole text such as 1.2.0.25 is a version.
    if text.trim().chars().all(|c| c.is_ascii_digit() || c == '.') {
        return text.into();
    }
    let is_separator =
        |c: char| c.is_whitespace() || c.is_control() || "\"'`()[]{}<>,;=".contains(c);
    let mut hidden = String::with_capacity(text.len());
    // The last word, with the separators after it.
    let mut label = "";
    let (mut label_start, mut at) = (0, 0);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let length = colour_code_at(rest).or(is_separator(first).then_some(first.len_utf8()));
        if let Some(length) = length {
            hidden += &rest[..length];
            at += length;
        } else {
            let mut word = rest.split(is_separator).next().unwrap_or(rest);
            if word.contains("://") {
                // A URL's query has separators of its own.
                word =
                    rest.split(|c| is_separator(c) && !"=,;[]".contains(c)).next().unwrap_or(rest);
            }
            // A secret in quotes may have several words.
            if let Some(quote) = label.chars().last().filter(|c| "\"'".contains(*c))
                && follows_secret_label(word, label)
            {
                word = rest.split([quote, '\n']).next().unwrap_or(word);
                hidden += SECRET;
            } else {
                hidden += &hide_word(word, label);
            }
            if word.contains(char::is_alphanumeric) && word != "is" {
                label_start = at;
            }
            at += word.len();
        }
        // Only its end matters, and a long run of separators must not be read again for each.
        label = text.get(label_start.max(at.saturating_sub(100))..at).unwrap_or_default();
    }
    hidden
}

/// The length of the terminal's colour code with which `text` starts. The letter that ends it
/// does not belong to the word after it.
pub fn colour_code_at(text: &str) -> Option<usize> {
    let rest =
        text.strip_prefix("\x1b[")?.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
    Some(text.len() - rest.len() + usize::from(rest.starts_with(['m', 'K'])))
}

fn hide_word(whole: &str, label: &str) -> String {
    let word = whole.trim_end_matches(['.', ':']);
    let punctuation = &whole[word.len()..];
    if let Some((scheme, _)) = word.split_once("://").filter(|(scheme, _)| *scheme != "file") {
        return format!("{scheme}://{ADDRESS}");
    }
    if let Some((name, value)) = word.split_once(':')
        && !is_address(word)
        && name.chars().all(|c| c.is_alphabetic() || c == '_')
        && !value.contains(':')
    {
        return format!("{name}:{}{punctuation}", hide_word(value, &word[..=name.len()]));
    }
    let is_token =
        word.len() >= SHORTEST_TOKEN && TOKEN_PREFIXES.iter().any(|it| word.starts_with(it));
    let is_version =
        ["version", "driver", "build"].iter().any(|it| label.to_lowercase().starts_with(it));
    if is_token || follows_secret_label(word, label) {
        format!("{SECRET}{punctuation}")
    } else if is_address(word) && !(is_version && word.parse::<Ipv4Addr>().is_ok()) {
        format!("{ADDRESS}{punctuation}")
    } else {
        whole.into()
    }
}

/// After `token=` or `token:` any word is the secret. After a bare `token`, it must look like one.
fn follows_secret_label(word: &str, label: &str) -> bool {
    let name = label.trim_end_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
    let is_told = name.ends_with("password is");
    let name = name.trim_end_matches(" is");
    let is_assigned = label.contains(['=', ':']) || is_told;
    let has_inner_capital = word.chars().skip(1).any(char::is_uppercase) && name == "basic";
    let looks_random =
        word.len() >= 6 && (word.contains(|c: char| c.is_ascii_digit()) || has_inner_capital);
    if word.is_empty()
        || word == "is"
        || word.starts_with("CL_")
        || word.starts_with("0x")
        || matches!(word, "Bearer" | "Basic")
    {
        return false;
    }
    let is_label = SECRET_LABELS.iter().any(|it| name.ends_with(it));
    name == "bearer" || (is_label || name == "basic") && (is_assigned || looks_random)
}

fn is_address(word: &str) -> bool {
    // A symbol's version, as in memcpy@GLIBC_2.14, is no host, and neither is a device tree's node.
    if let Some((user, host)) = word.rsplit_once('@') {
        return !user.is_empty()
            && !user.starts_with('/')
            && !host.is_empty()
            && !host.contains('_');
    }
    let word = word.split('/').next().unwrap_or(word);
    let has_digit = word.contains(|c: char| c.is_ascii_digit());
    let is_byte = |part: &str| part.len() == 2 && u8::from_str_radix(part, 16).is_ok();
    let is_mac = word.len() == 17 && word.split([':', '-']).all(is_byte);
    let without_zone = word.split('%').next().unwrap_or(word);
    if is_mac || has_digit && without_zone.parse::<Ipv6Addr>().is_ok() {
        return true;
    }
    let (host, port) = word.split_once(':').unwrap_or((word, ""));
    let Some((rest, domain)) = host.rsplit_once('.') else { return false };
    // A vendor may call itself X.org.
    let is_public = PUBLIC_DOMAINS.split(' ').any(|it| it == domain)
        && (rest.contains('.') || !port.is_empty());
    // What ends in 0 is a version far more often than a host.
    host.parse::<Ipv4Addr>().is_ok_and(|address| address.octets()[3] != 0)
        || !rest.is_empty() && (is_public || PRIVATE_DOMAINS.contains(&domain))
}

#[test]
fn addresses_and_secrets_are_hidden() {
    for (text, hidden) in [
        ("ask ann@example.org.", "ask (address)."),
        (
            "no server 27000@lic7, 10.1.2.3:27000 or [fe80::1%eth0]:80",
            "no server (address), (address) or [(address)]:80",
        ),
        ("host=lic.corp mac 00:1a:2b:3c:4d:5e", "host=(address) mac (address)"),
        ("node7.hpc.example.edu: refused by peer:10.0.0.1", "(address): refused by peer:(address)"),
        ("GET https://ann:pw@lic/x?t=1 failed", "GET https://(address) failed"),
        (
            "LICENSE_KEY=abc \"password\": \"two\" token a1b2c3d4",
            "LICENSE_KEY=(secret) \"password\": \"(secret)\" token (secret)",
        ),
        ("Authorization: Bearer abc, token:abc", "Authorization: Bearer (secret), token:(secret)"),
        ("pwd=abc, the password is xyz", "pwd=(secret), the password is (secret)"),
        ("secret='two words' Basic YWJjOmRlZg", "secret='(secret)' Basic (secret)"),
        ("\x1b[31mhf_abcdefghijklmnop\x1b[0m", "\x1b[31m(secret)\x1b[0m"),
    ] {
        assert_eq!(hide(text), hidden);
    }
}

#[test]
fn versions_symbols_and_places_in_files_stay() {
    for text in [
        "1.2.0.25",
        "the key is unknown to runtime 2.1.0.0",
        "driver version 7.6.0.10, Mesa/X.org, 31.0.101.5186",
        "libx.so.1.2.3.4: undefined symbol: memcpy@GLIBC_2.14",
        "a.cl:3:10: error: unexpected token after std::bad_alloc at 0000:03:00.0",
        "it answers no key: CL_DEVICE_NAME, CPU @ 3.00GHz",
    ] {
        assert_eq!(hide(text), text);
    }
}
