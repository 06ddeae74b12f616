"""Pages in a real browser, which reaches no network."""

import html
import json
import re
import subprocess


def measure(folder, page):
    """Opens a page that writes JSON into its <pre>, and returns that."""
    (folder / "measure.html").write_text(page)
    browser = [
        "chromium",
        "--headless",
        "--no-sandbox",
        "--disable-gpu",
        "--allow-file-access-from-files",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        f"--user-data-dir={folder / 'profile'}",
        "--dump-dom",
        (folder / "measure.html").as_uri(),
    ]
    dom = subprocess.run(browser, capture_output=True, encoding="utf-8", timeout=180, check=True).stdout
    return json.loads(html.unescape(re.search("<pre>(.*)</pre>", dom)[1]))
