#!/usr/bin/env python3
"""Fails if a program that follows a release's docs no longer compiles.

    check_release.py [COMMIT]

It takes the release's examples, and the code in its README, its manual and its API reference. It makes the changelog's
upgrade steps in them, and type-checks them against today's crates, from outside the workspace. It also compares the
crates' features. Needs the release in git.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

RELEASE = "319b85c"
# The changelog's upgrade steps since each release that the code in its docs needs: a pattern, and what replaces it.
UPGRADES: dict[str, list[tuple[str, str]]] = {
    RELEASE: [(r"from_fen_lenient\((.*)\)", r"from_fen_with_repairs(\1).map(|(board, _)| board)")],
}

ROOT = Path(__file__).absolute().parents[1]
# The same place each time, so that Cargo checks again only what has changed.
PACKAGE = ROOT / "target" / "released"
CODE_BLOCK = re.compile(r"^```([^\n]*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
DOC_COMMENT = re.compile(r"^ *//[/!] ?(.*)$", re.MULTILINE)


def output(*command: str | Path, **options: Any) -> bytes:
    result: bytes = subprocess.run(command, stdout=subprocess.PIPE, check=True, **options).stdout
    return result


def published(workspace: Path) -> dict[str, Any]:
    """What Cargo says of each published package, by its name."""
    packages = json.loads(output("cargo", "metadata", "--no-deps", "--format-version=1", cwd=workspace))["packages"]
    return {package["name"]: package for package in packages if package["publish"] is None}


def lost_features(released: dict[str, Any], current: dict[str, Any]) -> Iterator[str]:
    for name, package in released.items():
        before, now = package["features"], current[name]["features"]
        for feature, members in before.items():
            if feature not in now:
                yield f"{name} has lost the feature {feature}"
                continue
            for member in set(members) & set(before) - turned_on(now, feature):
                yield f"the feature {feature} of {name} no longer turns on {member}"


def turned_on(features: dict[str, list[str]], feature: str) -> set[str]:
    return {feature}.union(*(turned_on(features, member) for member in features.get(feature, [])))


def as_functions(markdown: str, rust_labels: tuple[str, ...]) -> str:
    """Each block of Rust, with the lines that rustdoc hides, as a closure whose type Rust works out."""
    blocks = [code for label, code in CODE_BLOCK.findall(markdown) if label in rust_labels]
    # Every feature is on, so no block has to ask for one.
    shown = (re.sub(r"^ *#( |$)|#\[cfg\(.*feature.*\)\]", "", code, flags=re.MULTILINE) for code in blocks)
    return "".join(f"fn block_{number}() {{ let _ = || {{\n{code}}}; }}\n" for number, code in enumerate(shown))


def documented_code(release: Path) -> dict[str, str]:
    """The files of a package, by their paths in it."""
    modules = {}
    for page in [release / "README.md", *release.glob("docs/*.md")]:
        modules[f"page_{page.stem.lower()}"] = as_functions(page.read_text(), ("rust", "rust,no_run"))
    for source in release.glob("crates/*/src/**/*.rs"):
        name = re.sub(r"\W", "_", str(source.relative_to(release).with_suffix("")))
        modules[name] = as_functions("\n".join(DOC_COMMENT.findall(source.read_text())), ("", "no_run"))
    files = {f"src/{name}.rs": code for name, code in modules.items() if code}
    files["src/lib.rs"] = "".join(f"mod {name};\n" for name, code in sorted(modules.items()) if code)
    return files | {f"examples/{path.name}": path.read_text() for path in release.glob("examples/examples/*.rs")}


def upgraded(files: dict[str, str], steps: list[tuple[str, str]]) -> dict[str, str]:
    for pattern, replacement in steps:
        if not any(re.search(pattern, code) for code in files.values()):
            sys.exit(f"error: no code of the release needs the upgrade step {pattern}")
        files = {path: re.sub(pattern, replacement, code) for path, code in files.items()}
    return files


def manifest(released: dict[str, Any], current: dict[str, Any]) -> str:
    """It has each library of the release with all the features that it had, but for the browser's clock."""
    lines = ['[package]\nname = "released"\nedition = "2024"\n[workspace]\n[lints.rust]\nunused = "allow"']
    lines += ['[dependencies]\nserde_json = "1"\ntempfile = "3"']
    for name, package in released.items():
        if any("lib" in target["kind"] for target in package["targets"]):
            folder = json.dumps(str(Path(current[name]["manifest_path"]).parent))
            features = json.dumps(sorted(set(package["features"]) - {"web"}))
            lines.append(f"{name} = {{ path = {folder}, features = {features} }}")
    return "\n".join(lines) + "\n"


def compiles(files: dict[str, str]) -> bool:
    shutil.rmtree(PACKAGE, ignore_errors=True)
    for path, text in files.items():
        (PACKAGE / path).parent.mkdir(parents=True, exist_ok=True)
        (PACKAGE / path).write_text(text)
    shutil.copy(ROOT / "Cargo.lock", PACKAGE)
    command = ["cargo", "check", "--quiet", "--keep-going", "--lib", "--examples", f"--target-dir={ROOT / 'target'}"]
    return subprocess.run(command, cwd=PACKAGE, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("commit", nargs="?", default=RELEASE, help=f"the release, by default {RELEASE}")
    commit: str = parser.parse_args().commit
    with tempfile.TemporaryDirectory() as folder:
        output("tar", "-xm", "-C", folder, input=output("git", "archive", commit, cwd=ROOT))
        released, files = published(Path(folder)), documented_code(Path(folder))
    current = published(ROOT)
    faults = [f"the crate {name} is gone" for name in released.keys() - current.keys()]
    faults = faults or list(lost_features(released, current))
    files = upgraded(files, UPGRADES.get(commit, []))
    if not faults and not compiles(files | {"Cargo.toml": manifest(released, current)}):
        faults.append(f"the code of {commit}, which is in {PACKAGE}, does not compile")
    blocks = sum(code.count("fn block_") for code in files.values())
    examples = sum(path.startswith("examples/") for path in files)
    passed = f"{examples} examples and {blocks} blocks of code from {commit} compile"
    print("\n".join(f"error: {fault}" for fault in faults) or passed)
    return 1 if faults or not blocks or not examples else 0


if __name__ == "__main__":
    sys.exit(main())
