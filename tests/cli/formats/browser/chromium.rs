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
        browser.wait_for("location.protocol == 'file:' && document.readyState == 'complete'");
        browser
    }

    /// Waits until `condition` is true in the page. The limit only keeps a failure from hanging.
    pub fn wait_for(&mut self, condition: &str) {
        for _ in 0..3000 {
            // It fails while one document replaces another.
            let answer = self.send("Runtime.evaluate", json!({"expression": condition}));
            if answer["result"]["result"]["value"] == true {
                return;
            }
            std::thread::sleep(std::time::Duration::from_millis(20));
        }
        panic!("never true: {condition}");
    }

    pub fn reload(&mut self) {
        self.evaluate("window.isOld = true");
        self.call("Page.reload", json!({}));
        self.wait_for("!window.isOld && document.readyState == 'complete'");
    }

    pub fn back(&mut self) {
        self.evaluate("window.isBack = false; onpopstate = () => isBack = true; history.back()");
        self.wait_for("isBack");
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen = json!({"width": width, "height": height, "deviceScaleFactor": 1, "mobile": width < 600});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    /// Sends a command, and waits for its result.
    pub fn call(&mut self, method: &str, parameters: Json) -> Json {
        let mut message = self.send(method, parameters);
        assert!(message["error"].is_null(), "{method}: {message}");
        message["result"].take()
    }

    fn send(&mut self, method: &str, parameters: Json) -> Json {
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
            let message: Json = serde_json::from_slice(&bytes).unwrap();
            // A message with no id is an event.
            if message["id"] == 1 {
                return message;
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

    /// Whether the middle of the first element that `selector` finds is on the screen and uncovered.
    pub fn is_in_sight(&mut self, selector: &str) -> bool {
        let (x, y) = self.middle_of(selector);
        let on_top = format!("document.elementFromPoint({x}, {y})");
        self.evaluate(&format!("document.querySelector({selector:?}).contains({on_top})")) == true
    }

    fn middle_of(&mut self, selector: &str) -> (f64, f64) {
        let find = format!("document.querySelector({selector:?}).getBoundingClientRect().toJSON()");
        let place = self.evaluate(&find);
        let [x, y, width, height] =
            ["x", "y", "width", "height"].map(|it| place[it].as_f64().unwrap());
        (x + width / 2.0, y + height / 2.0)
    }

    /// Clicks, with the mouse, on the first element that `selector` finds.
    pub fn click(&mut self, selector: &str) {
        if !self.is_in_sight(selector) {
            self.evaluate(&format!("document.querySelector({selector:?}).scrollIntoView()"));
        }
        let (x, y) = self.middle_of(selector);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// Types `text` in place of what the search box has.
    pub fn search(&mut self, text: &str) {
        self.click("#search");
        self.evaluate("document.getElementById('search').select()");
        self.call("Input.insertText", json!({"text": text}));
    }

    pub fn press_shift_tab(&mut self) {
        for kind in ["rawKeyDown", "keyUp"] {
            let key =
                json!({"type": kind, "key": "Tab", "windowsVirtualKeyCode": 9, "modifiers": 8});
            self.call("Input.dispatchKeyEvent", key);
        }
    }
}

impl Drop for Chromium {
    /// Waiting closes the pipe, at which Chromium exits.
    fn drop(&mut self) {
        let _ = self.process.wait();
    }
}
