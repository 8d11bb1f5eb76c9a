//! Headless Chromium, driven through the DevTools protocol on a pipe.

use serde_json::{Value as Json, json};
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use tempfile::TempDir;

/// Chromium reads commands from descriptor 3, and answers on 4.
const WITH_PIPES: &str = r#"exec chromium "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#;

const FLAGS: [&str; 8] = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
];

pub struct Chromium {
    process: Child,
    answers: BufReader<ChildStdout>,
    /// The tab to which commands go, once there is one.
    session: Option<Json>,
    _profile: TempDir,
}

impl Chromium {
    pub fn open(page: &Path, runs_scripts: bool) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let mut command = Command::new("sh");
        command.args(["-c", WITH_PIPES, "sh"]).args(FLAGS);
        command.arg(format!("--user-data-dir={}", profile.path().display()));
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        if is_root {
            command.arg("--no-sandbox");
        }
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(process.stdout.take().unwrap());
        let mut browser = Self { process, answers, session: None, _profile: profile };

        let tab = browser.call("Target.createTarget", json!({"url": "about:blank"}));
        let tab = json!({"targetId": tab["targetId"], "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", tab)["sessionId"].take());
        browser.call("Emulation.setScriptExecutionDisabled", json!({"value": !runs_scripts}));
        browser.call("Page.navigate", json!({"url": format!("file://{}", page.display())}));
        let is_loaded = "location.protocol == 'file:' && document.readyState == 'complete'";
        while browser.evaluate(is_loaded) != true {
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        browser
    }

    /// Sends a command, and waits for its result.
    pub fn call(&mut self, method: &str, parameters: Json) -> Json {
        let mut command = json!({"id": 1, "method": method, "params": parameters});
        if let Some(session) = &self.session {
            command["sessionId"] = session.clone();
        }
        let pipe = self.process.stdin.as_mut().unwrap();
        pipe.write_all(format!("{command}\0").as_bytes()).expect("chromium, on PATH");
        loop {
            let mut bytes = Vec::new();
            self.answers.read_until(0, &mut bytes).unwrap();
            assert_eq!(bytes.pop(), Some(0), "Chromium ended; is it on PATH?");
            let mut message: Json = serde_json::from_slice(&bytes).unwrap();
            // A message with no id is an event.
            if message["id"] == 1 {
                assert!(message["error"].is_null(), "{method}: {message}");
                return message["result"].take();
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Json {
        let parameters = json!({"expression": expression, "returnByValue": true});
        let mut outcome = self.call("Runtime.evaluate", parameters);
        assert!(outcome["exceptionDetails"].is_null(), "{expression}: {outcome}");
        outcome["result"]["value"].take()
    }

    pub fn visible_text(&mut self) -> String {
        self.evaluate("document.body.innerText").as_str().unwrap().to_owned()
    }

    /// Clicks, with the mouse, on the first element that `selector` finds.
    pub fn click(&mut self, selector: &str) {
        let find = format!("document.querySelector({selector:?}).getBoundingClientRect().toJSON()");
        let place = self.evaluate(&find);
        let [x, y] = ["x", "y"].map(|axis| place[axis].as_f64().unwrap());
        // Near its right end, so that typing goes on after what a box has already.
        let (x, y) = (x + place["width"].as_f64().unwrap() * 0.8, y + 5.0);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    pub fn type_text(&mut self, text: &str) {
        self.call("Input.insertText", json!({"text": text}));
    }
}

impl Drop for Chromium {
    /// Waiting closes the pipe, at which Chromium exits.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
